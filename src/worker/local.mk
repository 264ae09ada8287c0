libcore_a_SOURCES += \
	%D%/client.c %D%/client.h \
	%D%/round.c %D%/round.h
