libcore_a_SOURCES += \
	%D%/comparison_count.c %D%/comparison_count.h \
	%D%/crowding.c %D%/crowding.h \
	%D%/descriptive.c %D%/descriptive.h \
	%D%/estimator.c %D%/estimator.h \
	%D%/levels.c %D%/levels.h \
	%D%/pairs.c %D%/pairs.h \
	%D%/recorded.c %D%/recorded.h \
	%D%/run_shift.c %D%/run_shift.h \
	%D%/run_variance.c %D%/run_variance.h \
	%D%/segment.c %D%/segment.h \
	%D%/shifted_steps.c %D%/shifted_steps.h \
	%D%/steps.c %D%/steps.h \
	%D%/student.c %D%/student.h \
	%D%/suite_change.c %D%/suite_change.h \
	%D%/summary.c %D%/summary.h \
	%D%/undisturbed.c %D%/undisturbed.h \
	%D%/verdict.c %D%/verdict.h
