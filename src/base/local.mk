libcore_a_SOURCES += \
	%D%/arena.c %D%/arena.h \
	%D%/assets.h \
	%D%/clock.c %D%/clock.h \
	%D%/common.h \
	%D%/error.c %D%/error.h \
	%D%/exit_status.h \
	%D%/fields.c %D%/fields.h \
	%D%/json.c %D%/json.h \
	%D%/json_node.h \
	%D%/json_parse.c \
	%D%/sha256.c %D%/sha256.h \
	%D%/text.c %D%/text.h \
	%D%/timings.c %D%/timings.h \
	%D%/units.c %D%/units.h
