libcore_a_SOURCES += \
	%D%/asv_ranges.c %D%/asv_ranges.h \
	%D%/ci_branch.c %D%/ci_branch.h \
	%D%/commit_graph.c %D%/commit_graph.h \
	%D%/filter.c %D%/filter.h \
	%D%/init.c %D%/init.h \
	%D%/main_branch.c %D%/main_branch.h \
	%D%/observer.h \
	%D%/project.c %D%/project.h \
	%D%/python_choice.c %D%/python_choice.h \
	%D%/recorded_gpus.c %D%/recorded_gpus.h \
	%D%/repo_location.c %D%/repo_location.h \
	%D%/revision_name.c %D%/revision_name.h \
	%D%/revision_results.c %D%/revision_results.h \
	%D%/run_query.c %D%/run_query.h \
	%D%/source_revision.c %D%/source_revision.h \
	%D%/target.c %D%/target.h \
	%D%/unknown_names.c %D%/unknown_names.h
