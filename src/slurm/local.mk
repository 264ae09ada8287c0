libcore_a_SOURCES += \
	%D%/commands.c %D%/commands.h \
	%D%/spool.c %D%/spool.h \
	%D%/submit.c %D%/submit.h
