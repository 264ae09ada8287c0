# The device suite. bstore runs this as the "build" of bstore.json, and says where libbstore is.
BSTORE_INCLUDEDIR ?= ../build/include
BSTORE_LIBDIR ?= ../build
OUT ?= build

CFLAGS ?= -O3 -march=native
COMPILE = $(CC) -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Wno-missing-field-initializers $(CFLAGS)
LIBBSTORE = $(BSTORE_LIBDIR)/libbstore.a

# glibc offers the vector forms of exp, log and erf only under -ffast-math.
HOST_KERNEL_FLAGS = -fopenmp -ffast-math

PROGRAMS = workloads

all: $(PROGRAMS:%=$(OUT)/%)
.PHONY: all always
.SECONDARY:
.DELETE_ON_ERROR:

# Rewritten only when the flags change, so that a change of them rebuilds everything.
$(OUT)/flags: always
	@mkdir -p $(OUT)
	@echo '$(COMPILE) $(LIBBSTORE)' | cmp -s - $@ || echo '$(COMPILE) $(LIBBSTORE)' >$@

$(OUT)/%.single.o: kernels/%.c kernels/portable.h $(OUT)/flags
	$(COMPILE) $(HOST_KERNEL_FLAGS) -DDOUBLE=0 -c $< -o $@
$(OUT)/%.double.o: kernels/%.c kernels/portable.h $(OUT)/flags
	$(COMPILE) $(HOST_KERNEL_FLAGS) -DDOUBLE=1 -c $< -o $@

# -rdynamic lets the suite find its host kernels by name, as it does a device's.
$(PROGRAMS:%=$(OUT)/%): $(OUT)/%: suite/%.c suite/suite.c $(OUT)/%.single.o $(OUT)/%.double.o \
		suite/suite.h $(LIBBSTORE)
	$(COMPILE) -I$(BSTORE_INCLUDEDIR) $(filter-out %.h,$^) -o $@ -fopenmp -rdynamic -lm
