libcore_a_SOURCES += \
	%D%/asv_conf.c %D%/asv_conf.h \
	%D%/benchmark_entry.c %D%/benchmark_entry.h \
	%D%/config.c %D%/config.h \
	%D%/declaration.c %D%/declaration.h \
	%D%/placeholders.c %D%/placeholders.h \
	%D%/slurm_options.c %D%/slurm_options.h
