libcore_a_SOURCES += \
	%D%/across.c %D%/across.h \
	%D%/baseline.c %D%/baseline.h \
	%D%/baseline_file.c %D%/baseline_file.h \
	%D%/baseline_import.c %D%/baseline_import.h \
	%D%/compare.c %D%/compare.h \
	%D%/gate.c %D%/gate.h \
	%D%/judge.c %D%/judge.h \
	%D%/like_with_like.c %D%/like_with_like.h \
	%D%/noise_history.c %D%/noise_history.h \
	%D%/row.c %D%/row.h \
	%D%/row_noise.c %D%/row_noise.h \
	%D%/warnings.c %D%/warnings.h
