libcore_a_SOURCES += \
	%D%/benchmark.c %D%/benchmark.h \
	%D%/commit.c %D%/commit.h \
	%D%/digest.c %D%/digest.h \
	%D%/gather.c \
	%D%/note.c %D%/note.h \
	%D%/record.c %D%/record.h \
	%D%/record_json.c %D%/record_json.h \
	%D%/results.c %D%/results.h
