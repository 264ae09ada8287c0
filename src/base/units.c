#include "base/units.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *name;
    double factor;
} Scale;

/* Each table ascends, and ends with an empty row. */
static const Scale TIMES[] = {{.name = "ps", .factor = 1e-12}, {.name = "ns", .factor = 1e-9},
                              {.name = "µs", .factor = 1e-6},  {.name = "ms", .factor = 1e-3},
                              {.name = "s", .factor = 1},      {.name = "min", .factor = 60},
                              {.name = "h", .factor = 3600},   {0}};
static const Scale BINARY_SIZES[] = {
    {.name = "B", .factor = 1},        {.name = "KiB", .factor = 0x1p10},
    {.name = "MiB", .factor = 0x1p20}, {.name = "GiB", .factor = 0x1p30},
    {.name = "TiB", .factor = 0x1p40}, {0}};
static const Scale DECIMAL_SIZES[] = {{.name = "B", .factor = 1},     {.name = "kB", .factor = 1e3},
                                      {.name = "MB", .factor = 1e6},  {.name = "GB", .factor = 1e9},
                                      {.name = "TB", .factor = 1e12}, {0}};
static const Scale COUNTS[] = {{.name = "", .factor = 1},      {.name = "k ", .factor = 1e3},
                               {.name = "M ", .factor = 1e6},  {.name = "G ", .factor = 1e9},
                               {.name = "T ", .factor = 1e12}, {0}};

/* Read, but never written. The "μs" here is spelled with the Greek letter. */
static const Scale OTHER_TIMES[] = {
    {.name = "nanoseconds", .factor = 1e-9},  {.name = "us", .factor = 1e-6},
    {.name = "μs", .factor = 1e-6},           {.name = "microseconds", .factor = 1e-6},
    {.name = "milliseconds", .factor = 1e-3}, {.name = "sec", .factor = 1},
    {.name = "second", .factor = 1},          {.name = "seconds", .factor = 1},
    {.name = "minutes", .factor = 60},        {0}};
static const Scale OTHER_SIZES[] = {{.name = "byte", .factor = 1},
                                    {.name = "bytes", .factor = 1},
                                    {.name = "KB", .factor = 1e3},
                                    {0}};

static const struct {
    const Scale *scales;
    const char *unit;
} SPELLINGS[] = {{.scales = TIMES, .unit = UNIT_SECONDS},
                 {.scales = OTHER_TIMES, .unit = UNIT_SECONDS},
                 {.scales = BINARY_SIZES, .unit = UNIT_BYTES},
                 {.scales = DECIMAL_SIZES, .unit = UNIT_BYTES},
                 {.scales = OTHER_SIZES, .unit = UNIT_BYTES}};

typedef int NameCompare(const char *, const char *);

/* The stored unit that `name` is a multiple of, or NULL. */
static const char *find_unit(const char *name, NameCompare *compare, double *factor) {
    for (gsize i = 0; i < G_N_ELEMENTS(SPELLINGS); i++) {
        for (const Scale *scale = SPELLINGS[i].scales; scale->name; scale++) {
            if (compare(scale->name, name) == 0) {
                *factor = scale->factor;
                return SPELLINGS[i].unit;
            }
        }
    }
    *factor = 1;
    return NULL;
}

/* Case counts here: in a metric's unit, "Mb" may well mean bits. */
char *units_normalise(const char *unit, double *value) {
    g_auto(GStrv) parts = g_strsplit(*unit ? unit : " ", "/", 2);
    double factor = 1;
    const char *numerator = find_unit(g_strstrip(parts[0]), strcmp, &factor);
    *value *= factor;
    if (!parts[1])
        return g_strdup(numerator ? numerator : parts[0]);

    bool is_per_time =
        g_strcmp0(find_unit(g_strstrip(parts[1]), strcmp, &factor), UNIT_SECONDS) == 0;
    if (is_per_time)
        *value /= factor;
    return g_strconcat(numerator ? numerator : parts[0], "/", is_per_time ? "s" : parts[1], NULL);
}

bool units_is_rate(const char *unit) {
    static const char *const RATES[] = {"fps", "qps", "rps", "tps", "iops", "mbps", "gbps", NULL};
    g_autofree char *lower = g_ascii_strdown(unit, -1);
    return g_str_has_suffix(unit, "/s") || g_str_has_suffix(lower, "flops") ||
           g_strv_contains(RATES, lower);
}

double units_parse(const char *text, const char *unit) {
    g_autofree char *plain = g_utf8_normalize(text, -1, G_NORMALIZE_NFKC);
    char *rest = NULL;
    double number = plain ? g_ascii_strtod(plain, &rest) : NAN;
    if (rest == plain)
        return NAN;
    double factor = 1;
    if (*g_strstrip(rest) && g_strcmp0(find_unit(rest, g_ascii_strcasecmp, &factor), unit) != 0)
        return NAN;
    return number * factor;
}

static const Scale *pick_scale(const Scale *scales, double value) {
    const Scale *scale = scales;
    if (value == 0) {
        while (scale->factor != 1)
            scale++;
        return scale;
    }
    /* Step up where rounding would reach the next scale; keep to seconds below two minutes. */
    while (scale[1].name) {
        double step = scale[1].factor / scale->factor;
        if (fabs(value) / scale->factor < (step < 999 ? 2 * step : step - 0.5))
            break;
        scale++;
    }
    return scale;
}

/* The words that follow a number near `value`, and what to divide the number by. */
static char *choose_suffix(double value, const char *unit, double *factor) {
    const char *denominator = unit + strcspn(unit, "/");
    g_autofree char *numerator = g_strndup(unit, (gsize)(denominator - unit));
    const Scale *scales = COUNTS;
    if (g_str_equal(numerator, UNIT_SECONDS))
        scales = TIMES;
    else if (g_str_equal(numerator, UNIT_BYTES))
        scales = units_is_rate(unit) ? DECIMAL_SIZES : BINARY_SIZES;

    const Scale *scale = pick_scale(scales, value);
    *factor = scale->factor;
    g_autofree char *prefix = g_strdup(scale->name);
    return g_strconcat(g_str_equal(unit, "Hz") ? g_strchomp(prefix) : prefix,
                       scales == COUNTS ? unit : denominator, NULL);
}

static char *format_digits(double value, double factor) {
    double size = fabs(value / factor);
    if (factor == 1 && size == floor(size) && size < 1e6)
        return g_strdup_printf("%.0f", value);
    if (size < 0.1 || size >= 1e6)
        return g_strdup_printf("%.3g", value / factor);
    return g_strdup_printf("%.*f", (size < 99.95) + (size < 9.995) + (size < 0.9995),
                           value / factor);
}

char *units_format(double value, const char *unit) {
    double factor = 1;
    g_autofree char *suffix = choose_suffix(value, unit, &factor);
    g_autofree char *digits = format_digits(value, factor);
    return g_strchomp(g_strconcat(digits, " ", suffix, NULL));
}

char *units_format_range(double low, double high, double value, const char *unit) {
    double factor = 1;
    g_autofree char *suffix = choose_suffix(value, unit, &factor);
    g_autofree char *from = format_digits(low, factor);
    g_autofree char *to = format_digits(high, factor);
    return g_strchomp(g_strconcat(from, " to ", to, " ", suffix, NULL));
}
