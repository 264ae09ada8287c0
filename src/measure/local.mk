libcore_a_SOURCES += \
	%D%/accumulator.c %D%/accumulator.h \
	%D%/cell_pair.c %D%/cell_pair.h \
	%D%/cell_run.c %D%/cell_run.h \
	%D%/device_env.c %D%/device_env.h \
	%D%/invocation.c %D%/invocation.h \
	%D%/journal.c %D%/journal.h \
	%D%/run_writer.c %D%/run_writer.h \
	%D%/schedule_paired.c %D%/schedule_paired.h \
	%D%/schedule_single.c %D%/schedule_single.h \
	%D%/suite_run.c %D%/suite_run.h
