# The device suite. bstore runs this as the "build" of bstore.json, and says where libbstore is.
BSTORE_INCLUDEDIR ?= ../build/include
BSTORE_LIBDIR ?= ../build
OUT ?= build

CFLAGS ?= -O3 -march=native
COMPILE = $(CC) -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Wno-missing-field-initializers $(CFLAGS)
LIBBSTORE = $(BSTORE_LIBDIR)/libbstore.a

# Compilers of device code. Where one is missing or set empty, its back end's cells are skipped, and
# where one fails, they fail. NVCCFLAGS and HIPFLAGS replace the choice of the cards to compile for.
DEVICE_COMPILE = sh kernels/compile
NVCC := $(if $(filter undefined,$(origin NVCC)),$(shell $(DEVICE_COMPILE) find cuda),$(NVCC))
HIPCC := $(if $(filter undefined,$(origin HIPCC)),$(shell $(DEVICE_COMPILE) find hip),$(HIPCC))
comma := ,
FOUND_SPIRV := $(subst $(comma), ,$(shell $(DEVICE_COMPILE) find level_zero))
SPIR_CLANG ?= $(word 1,$(FOUND_SPIRV))
LLVM_SPIRV ?= $(word 2,$(FOUND_SPIRV))
SPIRV_TOOLS = $(and $(SPIR_CLANG),$(LLVM_SPIRV),$(SPIR_CLANG)$(comma)$(LLVM_SPIRV))

# There is also "peaks", which `bstore devices --measure` builds.
PROGRAMS = workloads elementwise linalg random overheads
PRECISIONS = single double
FORMS = o plain.o cl spv fatbin hsaco

all: $(PROGRAMS:%=$(OUT)/%) $(OUT)/table.csv
.PHONY: all always
.SECONDARY:
.DELETE_ON_ERROR:

# Rewritten only when a setting changes, so that such a change rebuilds everything.
SETTINGS = $(COMPILE) $(LIBBSTORE) $(NVCC) $(NVCCFLAGS) $(HIPCC) $(HIPFLAGS) $(SPIRV_TOOLS)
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
%.fatbin: %.cl kernels/compile
	$(DEVICE_COMPILE) cuda '$(NVCC)' $< $@ $(NVCCFLAGS)
%.hsaco: %.cl kernels/compile
	$(DEVICE_COMPILE) hip '$(HIPCC)' $< $@ $(HIPFLAGS)
%.spv: %.cl kernels/compile
	$(DEVICE_COMPILE) level_zero '$(SPIRV_TOOLS)' $< $@

# -rdynamic lets the suite find its host kernels by name, as it does a device's.
$(PROGRAMS:%=$(OUT)/%): $(OUT)/%: suite/%.c suite/suite.c suite/code.c suite/suite.h \
		$(foreach precision,$(PRECISIONS),$(foreach form,$(FORMS),$(OUT)/%.$(precision).$(form))) \
		$(LIBBSTORE)
	$(COMPILE) -I$(BSTORE_INCLUDEDIR) -DCODE='"$@"' $(filter %.c %.o %.a,$^) -o $@ -fopenmp -rdynamic -lm
