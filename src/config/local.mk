libcore_a_SOURCES += \
	%D%/asv_conf.c %D%/asv_conf.h \
	%D%/config.c %D%/config.h \
	%D%/python_command.c %D%/python_command.h \
	%D%/python_matrix.c %D%/python_matrix.h \
	%D%/python_options.c %D%/python_options.h \
	%D%/slurm_options.c %D%/slurm_options.h
