libcore_a_SOURCES += \
	%D%/instrument.h \
	%D%/stages.c %D%/stages.h
