libcore_a_SOURCES += \
	%D%/bisect.c %D%/bisect.h \
	%D%/calibrate.c %D%/calibrate.h \
	%D%/continuous.c %D%/continuous.h \
	%D%/find.c %D%/find.h \
	%D%/run.c %D%/run.h
