libcore_a_SOURCES += \
	%D%/accumulator.c %D%/accumulator.h \
	%D%/already_recorded.c %D%/already_recorded.h \
	%D%/cell_pair.c %D%/cell_pair.h \
	%D%/cell_run.c %D%/cell_run.h \
	%D%/device_env.c %D%/device_env.h \
	%D%/extra_rounds.c %D%/extra_rounds.h \
	%D%/invocation.c %D%/invocation.h \
	%D%/journal.c %D%/journal.h \
	%D%/references.c %D%/references.h \
	%D%/round_results.c %D%/round_results.h \
	%D%/run_writer.c %D%/run_writer.h \
	%D%/schedule_paired.c %D%/schedule_paired.h \
	%D%/schedule_single.c %D%/schedule_single.h \
	%D%/settings.c %D%/settings.h \
	%D%/stopping_rule.c %D%/stopping_rule.h \
	%D%/undisturbed_run.c %D%/undisturbed_run.h
