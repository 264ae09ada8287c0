lib_LIBRARIES = libbstore.a
include_HEADERS = src/lib/bstore.h
libbstore_a_SOURCES = \
	src/lib/backends.c src/lib/backends.h src/lib/benchmark.c src/lib/benchmark.h src/lib/cell.c \
	src/lib/cell.h src/lib/check.c src/lib/controls.c src/lib/controls.h \
	src/lib/cuda_hip.c src/lib/cuda_hip.h src/lib/cuda_hip_api.h \
	src/lib/device.c src/lib/device.h src/lib/driver.c src/lib/driver.h src/lib/kernels.c \
	src/lib/kernels.h src/lib/main.c src/lib/nvml.c src/lib/nvml.h src/lib/region.c src/lib/region.h src/lib/runner.c \
	src/lib/runner.h src/lib/runtime.h src/lib/runtime_cpu.c src/lib/runtime_cuda.c \
	src/lib/runtime_cuda.h src/lib/runtime_hip.c \
	src/lib/rocm_smi.c src/lib/rocm_smi.h src/lib/rocm_smi_api.h \
	src/lib/same_cpu.h src/lib/standalone.c src/lib/standalone.h src/lib/timed_loop.c \
	src/lib/util.c src/lib/util.h src/lib/wire.c src/lib/wire.h src/lib/worker.c src/lib/worker.h \
	src/lib/worker_samples.c src/lib/worker_samples.h
if HAVE_LEVEL_ZERO
libbstore_a_SOURCES += src/lib/runtime_level_zero.c src/lib/sysman.c src/lib/sysman.h
endif
if HAVE_OPENCL
libbstore_a_SOURCES += src/lib/runtime_opencl.c
endif
libbstore_a_CFLAGS = $(AM_CFLAGS) -fPIC

# The same objects as a shared library. Its interface only grows, so its name stays.
shareddir = $(libdir)
shared_PROGRAMS = libbstore.so.1
libbstore_so_1_SOURCES =
libbstore_so_1_LDFLAGS = -shared -Wl,-soname,libbstore.so.1
libbstore_so_1_LDADD = $(libbstore_a_OBJECTS) -lm
libbstore_so_1_DEPENDENCIES = $(libbstore_a_OBJECTS)

# BSTORE_LIBDIR is pkglibdir, where -lbstore finds the static library alone.
install-data-hook:
	$(MKDIR_P) '$(DESTDIR)$(pkglibdir)'
	$(LN_S) -f ../libbstore.a '$(DESTDIR)$(pkglibdir)/libbstore.a'
	$(LN_S) -f libbstore.so.1 '$(DESTDIR)$(libdir)/libbstore.so'
uninstall-hook:
	rm -f '$(DESTDIR)$(pkglibdir)/libbstore.a' '$(DESTDIR)$(libdir)/libbstore.so'

pkglibexec_PROGRAMS += bstore-probe
bstore_probe_SOURCES = src/lib/probe_main.c
bstore_probe_LDADD = libbstore.a -lm
