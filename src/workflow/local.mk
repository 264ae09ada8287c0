libcore_a_SOURCES += \
	%D%/bisect.c %D%/bisect.h \
	%D%/calibrate.c %D%/calibrate.h \
	%D%/continuous.c %D%/continuous.h \
	%D%/find.c %D%/find.h \
	%D%/missing_cells.c %D%/missing_cells.h \
	%D%/paired_run.c %D%/paired_run.h \
	%D%/run.c %D%/run.h \
	%D%/settle.c %D%/settle.h \
	%D%/variants.c %D%/variants.h
