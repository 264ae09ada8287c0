libcore_a_SOURCES += \
	%D%/client.c %D%/client.h \
	%D%/fork_pool.c %D%/fork_pool.h \
	%D%/round.c %D%/round.h
