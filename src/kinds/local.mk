libcore_a_SOURCES += \
	%D%/benchmark_entry.c %D%/benchmark_entry.h \
	%D%/benchmark_list.c %D%/benchmark_list.h \
	%D%/declaration.c %D%/declaration.h \
	%D%/executor.c %D%/executor.h \
	%D%/executor_harness.c %D%/executor_harness.h \
	%D%/executor_worker.c %D%/executor_worker.h \
	%D%/harness.c %D%/harness.h \
	%D%/harness_execution.c %D%/harness_execution.h \
	%D%/kind.c %D%/kind.h \
	%D%/kind_command.c \
	%D%/kind_google_benchmark.c \
	%D%/kind_harness.c \
	%D%/kind_nvbench.c \
	%D%/kind_program.c \
	%D%/kind_python.c \
	%D%/kind_table.c %D%/kind_table.h \
	%D%/placeholders.c %D%/placeholders.h \
	%D%/short_sampling.c %D%/short_sampling.h \
	%D%/worker_repetition.c %D%/worker_repetition.h \
	%D%/worker_start.c %D%/worker_start.h
