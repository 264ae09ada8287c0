libcore_a_SOURCES += \
	%D%/dir_cache.c %D%/dir_cache.h \
	%D%/exec_env.c %D%/exec_env.h \
	%D%/files.c %D%/files.h \
	%D%/git.c %D%/git.h \
	%D%/git_tool.c %D%/git_tool.h \
	%D%/interrupt.c %D%/interrupt.h \
	%D%/launch.h \
	%D%/machine.c %D%/machine.h \
	%D%/noise.c %D%/noise.h \
	%D%/process.c %D%/process.h \
	%D%/tool.c %D%/tool.h \
	%D%/worktree.c %D%/worktree.h
