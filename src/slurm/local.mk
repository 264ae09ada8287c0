libcore_a_SOURCES += \
	%D%/batch_script.c %D%/batch_script.h \
	%D%/commands.c %D%/commands.h \
	%D%/spool.c %D%/spool.h \
	%D%/submit.c %D%/submit.h \
	%D%/task.c %D%/task.h
