libcore_a_SOURCES += \
	%D%/asv_conf.c %D%/asv_conf.h \
	%D%/config.c %D%/config.h \
	%D%/slurm_options.c %D%/slurm_options.h
