libcli_a_SOURCES += \
	%D%/asv_compat.c %D%/asv_compat.h \
	%D%/option_table.c %D%/option_table.h \
	%D%/option_values.c %D%/option_values.h \
	%D%/options.c %D%/options.h \
	%D%/parser.c %D%/parser.h
