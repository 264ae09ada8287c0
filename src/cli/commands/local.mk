libcli_a_SOURCES += \
	%D%/cmd_baseline.c \
	%D%/cmd_build.c \
	%D%/cmd_calibrate.c \
	%D%/cmd_check.c \
	%D%/cmd_collect.c \
	%D%/cmd_compare.c \
	%D%/cmd_continuous.c \
	%D%/cmd_devices.c \
	%D%/cmd_exec.c \
	%D%/cmd_explain.c \
	%D%/cmd_export.c \
	%D%/cmd_find.c \
	%D%/cmd_gate.c \
	%D%/cmd_history.c \
	%D%/cmd_import.c \
	%D%/cmd_init.c \
	%D%/cmd_machine.c \
	%D%/cmd_merge.c \
	%D%/cmd_preview.c \
	%D%/cmd_profile.c \
	%D%/cmd_prune.c \
	%D%/cmd_publish.c \
	%D%/cmd_regressions.c \
	%D%/cmd_rename.c \
	%D%/cmd_rm.c \
	%D%/cmd_run.c \
	%D%/cmd_show.c \
	%D%/cmd_verify.c \
	%D%/command.c %D%/command.h \
	%D%/command_table.c %D%/command_table.h \
	%D%/regressed_rows.c %D%/regressed_rows.h \
	%D%/slurm.c %D%/slurm.h
