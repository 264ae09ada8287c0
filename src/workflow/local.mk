libcore_a_SOURCES += \
	%D%/bisect.c %D%/bisect.h \
	%D%/by_hand.c %D%/by_hand.h \
	%D%/calibrate.c %D%/calibrate.h \
	%D%/continuous.c %D%/continuous.h \
	%D%/explain.c %D%/explain.h \
	%D%/explain_choice.c %D%/explain_choice.h \
	%D%/find.c %D%/find.h \
	%D%/measure_peaks.c %D%/measure_peaks.h \
	%D%/missing_cells.c %D%/missing_cells.h \
	%D%/paired_run.c %D%/paired_run.h \
	%D%/profile_revision.c %D%/profile_revision.h \
	%D%/profiled_cells.c %D%/profiled_cells.h \
	%D%/run.c %D%/run.h \
	%D%/run_target.c %D%/run_target.h \
	%D%/settle.c %D%/settle.h \
	%D%/touched_functions.c %D%/touched_functions.h \
	%D%/variants.c %D%/variants.h
