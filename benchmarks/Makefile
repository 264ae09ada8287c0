# The device suite. bstore runs this as the "build" of bstore.json, and says where libbstore is.
BSTORE_INCLUDEDIR ?= ../build/include
BSTORE_LIBDIR ?= ../build
OUT ?= build

CFLAGS ?= -O3 -march=native
COMPILE = $(CC) -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Wno-missing-field-initializers $(CFLAGS)
LIBBSTORE = $(BSTORE_LIBDIR)/libbstore.a

# Compilers of device code. Where one is missing or set empty, its back end's cells are skipped.
NVCC ?= $(shell command -v nvcc)
NVCCFLAGS ?= -gencode arch=compute_75,code=compute_75 -gencode arch=compute_80,code=sm_80 \
	-gencode arch=compute_90,code=sm_90
LLVM_SPIRV ?= $(shell command -v llvm-spirv-15)
SPIR_CLANG ?= $(shell command -v clang-15)

PROGRAMS = workloads elementwise linalg random overheads
PRECISIONS = single double
FORMS = o plain.o cl spv fatbin

all: $(PROGRAMS:%=$(OUT)/%) $(OUT)/table.csv
.PHONY: all always
.SECONDARY:
.DELETE_ON_ERROR:

# Rewritten only when a setting changes, so that such a change rebuilds everything.
SETTINGS = $(COMPILE) $(LIBBSTORE) $(NVCC) $(NVCCFLAGS) $(LLVM_SPIRV) $(SPIR_CLANG)
$(OUT)/settings: always
	@mkdir -p $(OUT) && echo '*' >$(OUT)/.gitignore
	@echo '$(SETTINGS)' | cmp -s - $@ || echo '$(SETTINGS)' >$@

# The input of xz, which is the same with any awk.
$(OUT)/table.csv: | $(OUT)/settings
	awk 'BEGIN { for (x = 1; i < 20000; i++) { x = x * 16807 % 2147483647; print i + 0 "," x % 1000 } }' >$@

# Each precision of a kernel file becomes one self-contained source, for every compiler below.
define JOIN_SOURCE
{ echo '#define DOUBLE $(1)'; cat kernels/portable.h; grep -v '^#include' $<; } >$@
endef
$(OUT)/%.single.cl: kernels/%.c kernels/portable.h $(OUT)/settings
	$(call JOIN_SOURCE,0)
$(OUT)/%.double.cl: kernels/%.c kernels/portable.h $(OUT)/settings
	$(call JOIN_SOURCE,1)

# glibc offers the vector forms of exp, log and erf only under -ffast-math.
%.o: %.cl
	$(COMPILE) -fopenmp -ffast-math -x c -c $< -o $@
%.plain.o: %.cl
	$(COMPILE) -DPLAIN -Wno-unknown-pragmas -x c -c $< -o $@
%.fatbin: %.cl
	$(if $(NVCC),$(NVCC) $(NVCCFLAGS) -x cu -fatbin $< -o $@,: >$@)
# Optimising is left to the driver: LLVM's passes make instructions that SPIR-V lacks.
%.bc: %.cl
	$(SPIR_CLANG) -x cl -cl-std=CL1.2 -target spir64 -O2 -Xclang -disable-llvm-passes -emit-llvm -c $< -o $@
ifneq ($(and $(LLVM_SPIRV),$(SPIR_CLANG)),)
%.spv: %.bc
	$(LLVM_SPIRV) --spirv-max-version=1.2 $< -o $@
else
%.spv: %.cl
	: >$@
endif

# -rdynamic lets the suite find its host kernels by name, as it does a device's.
$(PROGRAMS:%=$(OUT)/%): $(OUT)/%: suite/%.c suite/suite.c suite/code.c suite/suite.h \
		$(foreach precision,$(PRECISIONS),$(foreach form,$(FORMS),$(OUT)/%.$(precision).$(form))) \
		$(LIBBSTORE)
	$(COMPILE) -I$(BSTORE_INCLUDEDIR) -DCODE='"$@"' $(filter %.c %.o %.a,$^) -o $@ -fopenmp -rdynamic -lm
