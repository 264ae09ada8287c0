libcore_a_SOURCES += \
	%D%/axis_numbers.c %D%/axis_numbers.h \
	%D%/benchmark.c %D%/benchmark.h \
	%D%/cell_grouping.c %D%/cell_grouping.h \
	%D%/commit.c %D%/commit.h \
	%D%/digest.c %D%/digest.h \
	%D%/implausible.h \
	%D%/note.c %D%/note.h \
	%D%/peaks.c %D%/peaks.h \
	%D%/profile.c %D%/profile.h \
	%D%/provenance_diff.c %D%/provenance_diff.h \
	%D%/record.c %D%/record.h \
	%D%/record_json.c %D%/record_json.h \
	%D%/result_details.c %D%/result_details.h \
	%D%/results.c %D%/results.h \
	%D%/run_facts.c %D%/run_facts.h \
	%D%/sampling.c %D%/sampling.h
