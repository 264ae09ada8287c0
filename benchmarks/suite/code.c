/* Finds a program's kernels. The Makefile compiles this once for each, with CODE as the start of
 * the paths of its device code. Where there is no code, kernels/compile has left the reason. */
#include "suite.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#ifndef CODE
#define CODE ""
#endif

#define EMBED(name, file)                                                                          \
    __asm__(".section .rodata\n.balign 16\n" #name ": .incbin \"" CODE file "\"\n" #name           \
            "_end:\n.previous");                                                                   \
    extern const char name[], name##_end[] /* NOLINT(bugprone-macro-parentheses): a declaration */

EMBED(opencl_single, ".single.cl");
EMBED(opencl_double, ".double.cl");
EMBED(spirv_single, ".single.spv");
EMBED(spirv_double, ".double.spv");
EMBED(fatbin_single, ".single.fatbin");
EMBED(fatbin_double, ".double.fatbin");
EMBED(hsaco_single, ".single.hsaco");
EMBED(hsaco_double, ".double.hsaco");

static const struct {
    const char *backend;
    const char *starts[2], *ends[2]; /* single, double */
} MODULES[] = {
    {.backend = "opencl",
     .starts = {opencl_single, opencl_double},
     .ends = {opencl_single_end, opencl_double_end}},
    {.backend = "level_zero",
     .starts = {spirv_single, spirv_double},
     .ends = {spirv_single_end, spirv_double_end}},
    {.backend = "cuda",
     .starts = {fatbin_single, fatbin_double},
     .ends = {fatbin_single_end, fatbin_double_end}},
    {.backend = "hip",
     .starts = {hsaco_single, hsaco_double},
     .ends = {hsaco_single_end, hsaco_double_end}},
};

static void end_if_uncompiled(bstore_state *state, const char *code, size_t size) {
    enum { PREFIX = sizeof "skip: " - 1 };
    if (size > PREFIX && memcmp(code, "skip: ", PREFIX) == 0)
        bstore_skip(state, "%.*s", (int)size - PREFIX, code + PREFIX);
    if (size > PREFIX && memcmp(code, "fail: ", PREFIX) == 0)
        bstore_fail(state, "%.*s", (int)size - PREFIX, code + PREFIX);
}

static bstore_kernel *find(bstore_state *state, const char *name, bool wide, const char *form) {
    char symbol[64];
    snprintf(symbol, sizeof symbol, "%s_%s%s", name, wide ? "double" : "single", form);
    for (size_t i = 0; i < sizeof MODULES / sizeof *MODULES; i++) {
        if (strcmp(MODULES[i].backend, bstore_backend(state)) != 0)
            continue;
        size_t size = (uintptr_t)MODULES[i].ends[wide] - (uintptr_t)MODULES[i].starts[wide];
        end_if_uncompiled(state, MODULES[i].starts[wide], size);
        return bstore_load_kernel(state, symbol, MODULES[i].starts[wide], size);
    }
    return bstore_host_kernel(state, (bstore_host_function *)dlsym(RTLD_DEFAULT, symbol));
}

bstore_kernel *find_kernel(bstore_state *state, const char *name) {
    return find(state, name, is_double(state), "");
}

bstore_kernel *find_executor_kernel(bstore_state *state, const char *name) {
    return find(state, name, is_double(state), is_host_executor(state) ? "_plain" : "");
}

bstore_kernel *find_single_kernel(bstore_state *state, const char *name) {
    return find(state, name, false, "");
}
