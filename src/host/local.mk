libcore_a_SOURCES += \
	%D%/changed_lines.c %D%/changed_lines.h \
	%D%/checkout_watch.c %D%/checkout_watch.h \
	%D%/dir_cache.c %D%/dir_cache.h \
	%D%/exec_env.c %D%/exec_env.h \
	%D%/files.c %D%/files.h \
	%D%/foreground.c %D%/foreground.h \
	%D%/git.c %D%/git.h \
	%D%/git_batch.c %D%/git_batch.h \
	%D%/git_commits.c %D%/git_commits.h \
	%D%/git_index.c %D%/git_index.h \
	%D%/git_tool.c %D%/git_tool.h \
	%D%/interrupt.c %D%/interrupt.h \
	%D%/launch.h \
	%D%/machine.c %D%/machine.h \
	%D%/noise.c %D%/noise.h \
	%D%/process.c %D%/process.h \
	%D%/tool.c %D%/tool.h \
	%D%/uncommitted.c %D%/uncommitted.h \
	%D%/worktree.c %D%/worktree.h
