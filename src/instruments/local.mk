libcore_a_SOURCES += \
	%D%/call_contexts.c %D%/call_contexts.h \
	%D%/call_tree.c %D%/call_tree.h \
	%D%/callgrind_file.c %D%/callgrind_file.h \
	%D%/inlined_frames.c %D%/inlined_frames.h \
	%D%/instrument.h \
	%D%/perf_script.c %D%/perf_script.h \
	%D%/profiler.c %D%/profiler.h \
	%D%/profiler_callgrind.c \
	%D%/profiler_counters.c %D%/profiler_counters.h \
	%D%/profiler_cprofile.c \
	%D%/profiler_perf.c \
	%D%/profiler_py_spy.c \
	%D%/profiler_table.c %D%/profiler_table.h \
	%D%/python_profiles.c %D%/python_profiles.h \
	%D%/stages.c %D%/stages.h
