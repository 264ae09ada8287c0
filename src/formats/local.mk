libcore_a_SOURCES += \
	%D%/asv.c %D%/asv.h \
	%D%/asv_grid.c %D%/asv_grid.h \
	%D%/bencher.c \
	%D%/benchmark_path.c %D%/benchmark_path.h \
	%D%/benchmarkdotnet.c \
	%D%/catch2.c \
	%D%/criterion.c %D%/criterion.h \
	%D%/csv.c \
	%D%/csv_header.c %D%/csv_header.h \
	%D%/csv_reader.c %D%/csv_reader.h \
	%D%/formats.c %D%/formats.h \
	%D%/github_action.c \
	%D%/go.c %D%/go.h \
	%D%/go_names.c %D%/go_names.h \
	%D%/google_benchmark.c %D%/google_benchmark.h \
	%D%/google_benchmark_csv.c \
	%D%/hyperfine.c %D%/hyperfine.h \
	%D%/hyperfine_csv.c \
	%D%/import_builder.c %D%/import_builder.h \
	%D%/import_cache.c %D%/import_cache.h \
	%D%/import_cell.h \
	%D%/import_values.c \
	%D%/importer.h \
	%D%/jmh.c \
	%D%/json_in_log.c %D%/json_in_log.h \
	%D%/json_lines.c %D%/json_lines.h \
	%D%/julia.c \
	%D%/libtest.c \
	%D%/log_text.c %D%/log_text.h \
	%D%/nanobench.c \
	%D%/nvbench.c %D%/nvbench.h \
	%D%/pyperf.c \
	%D%/pytest_benchmark.c \
	%D%/receipt.h \
	%D%/receipt_read.c %D%/receipt_read.h \
	%D%/receipt_stream.c %D%/receipt_stream.h \
	%D%/receipt_write.c \
	%D%/vitest.c \
	%D%/vmaf.c
