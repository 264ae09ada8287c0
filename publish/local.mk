libcore_a_SOURCES += \
	%D%/badge.c %D%/badge.h \
	%D%/branch_series.c %D%/branch_series.h \
	%D%/commit_data.c %D%/commit_data.h \
	%D%/data_file.c %D%/data_file.h \
	%D%/dictionary_data.c %D%/dictionary_data.h \
	%D%/feed.c %D%/feed.h \
	%D%/flame_page.c %D%/flame_page.h \
	%D%/heat_map.c %D%/heat_map.h \
	%D%/output_dir.c %D%/output_dir.h \
	%D%/overview_data.c %D%/overview_data.h \
	%D%/profile_data.c %D%/profile_data.h \
	%D%/redact.c %D%/redact.h \
	%D%/regression_data.c %D%/regression_data.h \
	%D%/roofline_data.c %D%/roofline_data.h \
	%D%/rounding.c %D%/rounding.h \
	%D%/run_data.c %D%/run_data.h \
	%D%/run_file.c %D%/run_file.h \
	%D%/sample_choice.c %D%/sample_choice.h \
	%D%/series_data.c %D%/series_data.h \
	%D%/series_file.c %D%/series_file.h \
	%D%/site.c %D%/site.h \
	%D%/site_branch.c %D%/site_branch.h \
	%D%/site_writer.h \
	%D%/suite_index.c %D%/suite_index.h \
	%D%/templates.c %D%/templates.h
