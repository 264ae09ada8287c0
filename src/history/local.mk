libcore_a_SOURCES += \
	%D%/branch_graph.c %D%/branch_graph.h \
	%D%/branches.c %D%/branches.h \
	%D%/change_groups.c %D%/change_groups.h \
	%D%/change_groups_json.c %D%/change_groups_json.h \
	%D%/change_points.c %D%/change_points.h \
	%D%/clock_rate.c %D%/clock_rate.h \
	%D%/common_shifts.c %D%/common_shifts.h \
	%D%/history.c %D%/history.h \
	%D%/paired_steps.c %D%/paired_steps.h \
	%D%/pairings.c %D%/pairings.h \
	%D%/points.c %D%/points.h \
	%D%/regressions.c %D%/regressions.h \
	%D%/scan_plan.c %D%/scan_plan.h \
	%D%/series.c %D%/series.h \
	%D%/step_search.c %D%/step_search.h \
	%D%/stretch.c %D%/stretch.h \
	%D%/timeline.c %D%/timeline.h
