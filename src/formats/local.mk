libcore_a_SOURCES += \
	%D%/asv.c %D%/asv.h \
	%D%/asv_grid.c %D%/asv_grid.h \
	%D%/csv.c \
	%D%/csv_header.c %D%/csv_header.h \
	%D%/csv_reader.c %D%/csv_reader.h \
	%D%/formats.c %D%/formats.h \
	%D%/github_action.c \
	%D%/go.c %D%/go.h \
	%D%/google_benchmark.c %D%/google_benchmark.h \
	%D%/hyperfine.c \
	%D%/import_builder.c %D%/import_builder.h \
	%D%/import_cache.c %D%/import_cache.h \
	%D%/importer.h \
	%D%/nvbench.c %D%/nvbench.h \
	%D%/pytest_benchmark.c \
	%D%/receipt.h \
	%D%/receipt_read.c \
	%D%/receipt_write.c \
	%D%/vmaf.c
