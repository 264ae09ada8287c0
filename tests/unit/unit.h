/* cmocka, with the headers that it needs before it, and shorthands. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>
#include <math.h>

#define TEST(name) static void name(G_GNUC_UNUSED void **state)

/* To a relative 1e-8, which leaves room for the last digits of either side alone. */
#define assert_close(actual, expected)                                                             \
    do {                                                                                           \
        double got = (actual), wanted = (expected);                                                \
        if (!(fabs(got - wanted) <= 1e-8 * fabs(wanted)))                                          \
            fail_msg("%s is %.17g, not %.17g", #actual, got, wanted);                              \
    } while (0)

/* Frees the text. */
#define assert_text(actual, expected)                                                              \
    do {                                                                                           \
        g_autofree char *got = (actual);                                                           \
        assert_string_equal(got, expected);                                                        \
    } while (0)
