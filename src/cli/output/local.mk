libcli_a_SOURCES += \
	%D%/json_comparison.c %D%/json_comparison.h \
	%D%/junit.c %D%/junit.h \
	%D%/print_bisection.c %D%/print_bisection.h \
	%D%/print_calibration.c %D%/print_calibration.h \
	%D%/print_comparison.c %D%/print_comparison.h \
	%D%/print_data.c %D%/print_data.h \
	%D%/print_gate.c %D%/print_gate.h \
	%D%/print_matrix.c %D%/print_matrix.h \
	%D%/print_regressions.c %D%/print_regressions.h \
	%D%/print_results.c %D%/print_results.h \
	%D%/print_revisions.c %D%/print_revisions.h \
	%D%/print_run.c %D%/print_run.h \
	%D%/print_store.c %D%/print_store.h \
	%D%/print_tasks.c %D%/print_tasks.h \
	%D%/report.c %D%/report.h \
	%D%/terminal.c %D%/terminal.h
