libcore_a_SOURCES += \
	%D%/asv.c \
	%D%/asv_grid.c %D%/asv_grid.h \
	%D%/csv.c \
	%D%/csv_header.c %D%/csv_header.h \
	%D%/csv_reader.c %D%/csv_reader.h \
	%D%/formats.c %D%/formats.h \
	%D%/github_action.c \
	%D%/go.c \
	%D%/google_benchmark.c \
	%D%/hyperfine.c \
	%D%/import_builder.c %D%/import_builder.h \
	%D%/importer.h \
	%D%/nvbench.c \
	%D%/pytest_benchmark.c \
	%D%/receipt.h \
	%D%/receipt_read.c \
	%D%/receipt_write.c \
	%D%/vmaf.c
