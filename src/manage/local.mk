libcore_a_SOURCES += \
	%D%/edit.c %D%/edit.h \
	%D%/export.c %D%/export.h \
	%D%/import.c %D%/import.h \
	%D%/import_context.c %D%/import_context.h \
	%D%/import_files.c %D%/import_files.h \
	%D%/import_interpreters.c %D%/import_interpreters.h \
	%D%/join_versions.c %D%/join_versions.h \
	%D%/prune.c %D%/prune.h \
	%D%/rescue.c %D%/rescue.h \
	%D%/verify.c %D%/verify.h
