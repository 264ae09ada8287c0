libcore_a_SOURCES += \
	%D%/command.c \
	%D%/executor.h \
	%D%/executor_harness.c \
	%D%/executor_worker.c \
	%D%/harness.c %D%/harness.h
