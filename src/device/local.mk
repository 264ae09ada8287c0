libcore_a_SOURCES += \
	%D%/backend.c %D%/backend.h \
	%D%/device.c %D%/device.h \
	%D%/identity.c %D%/identity.h \
	%D%/inventory.c %D%/inventory.h \
	%D%/lock.c %D%/lock.h \
	%D%/probe.c %D%/probe.h \
	%D%/selector.c %D%/selector.h
