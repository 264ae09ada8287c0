libcore_a_SOURCES += \
	%D%/checksum.c %D%/checksum.h \
	%D%/columns.c %D%/columns.h \
	%D%/commits.c \
	%D%/merge.c %D%/merge.h \
	%D%/migrate.c %D%/migrate.h \
	%D%/notes.c \
	%D%/open.c \
	%D%/parallel.c %D%/parallel.h \
	%D%/profiles.c \
	%D%/prune.c %D%/prune.h \
	%D%/read.c \
	%D%/recent.c \
	%D%/result_header.c %D%/result_header.h \
	%D%/scan.c %D%/scan.h \
	%D%/sql.c %D%/sql.h \
	%D%/store.h \
	%D%/verify.c %D%/verify.h \
	%D%/write.c
