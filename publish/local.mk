libcore_a_SOURCES += \
	%D%/commit_data.c %D%/commit_data.h \
	%D%/data_file.c %D%/data_file.h \
	%D%/flame_page.c %D%/flame_page.h \
	%D%/output_dir.c %D%/output_dir.h \
	%D%/overview_data.c %D%/overview_data.h \
	%D%/profile_data.c %D%/profile_data.h \
	%D%/redact.c %D%/redact.h \
	%D%/regression_data.c %D%/regression_data.h \
	%D%/run_data.c %D%/run_data.h \
	%D%/series_data.c %D%/series_data.h \
	%D%/site.c %D%/site.h \
	%D%/site_writer.h \
	%D%/templates.c %D%/templates.h
