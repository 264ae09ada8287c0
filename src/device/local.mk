libcore_a_SOURCES += \
	%D%/allocation.c %D%/allocation.h \
	%D%/backend.c %D%/backend.h \
	%D%/backend_cpu.c \
	%D%/backend_cuda.c \
	%D%/backend_hip.c \
	%D%/backend_level_zero.c \
	%D%/backend_opencl.c \
	%D%/backend_row.h \
	%D%/device.c %D%/device.h \
	%D%/device_pattern.c \
	%D%/identity.c %D%/identity.h \
	%D%/inventory.c %D%/inventory.h \
	%D%/lock.c %D%/lock.h \
	%D%/own_mask.c %D%/own_mask.h \
	%D%/pin.c %D%/pin.h \
	%D%/probe.c %D%/probe.h \
	%D%/selector.c %D%/selector.h \
	%D%/unpinned.c %D%/unpinned.h
