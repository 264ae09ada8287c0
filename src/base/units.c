#include "base/units.h"

#include <math.h>
#include <string.h>

/* A multiple of a stored unit: its name, and how many of the stored unit it is. */
struct Scale {
    const char *name;
    double factor;
};

/* The scales that values are shown in. Each table ascends, and ends with a row of zeros. */
static const Scale TIMES[] = {
    {.name = "ps", .factor = 1e-12}, {.name = "ns", .factor = 1e-9},
    {.name = "µs", .factor = 1e-6},  {.name = "ms", .factor = 1e-3},
    {.name = "s", .factor = 1},      {.name = "min", .factor = 60},
    {.name = "h", .factor = 3600},   {0},
};
static const Scale BINARY_SIZES[] = {
    {.name = "B", .factor = 1},        {.name = "KiB", .factor = 0x1p10},
    {.name = "MiB", .factor = 0x1p20}, {.name = "GiB", .factor = 0x1p30},
    {.name = "TiB", .factor = 0x1p40}, {0},
};
static const Scale DECIMAL_SIZES[] = {
    {.name = "B", .factor = 1},    {.name = "kB", .factor = 1e3},  {.name = "MB", .factor = 1e6},
    {.name = "GB", .factor = 1e9}, {.name = "TB", .factor = 1e12}, {0},
};
static const Scale COUNTS[] = {
    {.name = "", .factor = 1},     {.name = "k ", .factor = 1e3},  {.name = "M ", .factor = 1e6},
    {.name = "G ", .factor = 1e9}, {.name = "T ", .factor = 1e12}, {0},
};

/* Further spellings, which are read but never written. This "μs" has the Greek letter, and the one
 * above has the micro sign. */
static const Scale OTHER_TIMES[] = {
    {.name = "nanoseconds", .factor = 1e-9},  {.name = "us", .factor = 1e-6},
    {.name = "μs", .factor = 1e-6},           {.name = "microseconds", .factor = 1e-6},
    {.name = "milliseconds", .factor = 1e-3}, {.name = "sec", .factor = 1},
    {.name = "second", .factor = 1},          {.name = "seconds", .factor = 1},
    {.name = "minutes", .factor = 60},        {0},
};
static const Scale OTHER_SIZES[] = {
    {.name = "byte", .factor = 1},
    {.name = "bytes", .factor = 1},
    {.name = "KB", .factor = 1e3},
    {0},
};

static const struct {
    const Scale *scales;
    const char *unit;
} SPELLINGS[] = {
    {.scales = TIMES, .unit = UNIT_SECONDS},      {.scales = OTHER_TIMES, .unit = UNIT_SECONDS},
    {.scales = BINARY_SIZES, .unit = UNIT_BYTES}, {.scales = DECIMAL_SIZES, .unit = UNIT_BYTES},
    {.scales = OTHER_SIZES, .unit = UNIT_BYTES},
};

typedef int NameCompare(const char *, const char *);

/* Returns the stored unit that `name` is a multiple of, and sets `*factor` to that multiple. An
 * unknown name gives NULL and a factor of 1. */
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

/* Case matters here, unlike in units_parse(): in a metric's unit, "Mb" may well mean bits. */
char *units_normalise(const char *unit, double *value) {
    g_auto(GStrv) parts = g_strsplit(*unit ? unit : " ", "/", 2);
    double factor = 1;
    const char *numerator = find_unit(g_strstrip(parts[0]), strcmp, &factor);
    *value *= factor;
    if (!parts[1])
        return g_strdup(numerator ? numerator : parts[0]);

    const char *denominator = find_unit(g_strstrip(parts[1]), strcmp, &factor);
    bool is_per_time = g_strcmp0(denominator, UNIT_SECONDS) == 0;
    if (is_per_time)
        *value /= factor;
    return g_strconcat(numerator ? numerator : parts[0], "/", is_per_time ? "s" : parts[1], NULL);
}

bool units_is_rate(const char *unit) {
    static const char PATTERN[] =
        "(/ ?|(^|[ _-])per[ _-]?|(?-i:Per))([mnuµμ]?s|m?secs?|seconds?|mins?|minutes?|hr?|hours?)$"
        "|flops$|^([kmgt]?(bps|iops|hz)|[kmgt]ips|[kmgt]ops|[fqrt]ps|[rt]pm)$";
    static GRegex *rate;
    if (g_once_init_enter(&rate))
        g_once_init_leave(&rate, g_regex_new(PATTERN, G_REGEX_CASELESS, 0, NULL));
    return !g_str_equal(unit, UNIT_SECONDS) && g_regex_match(rate, unit, 0, NULL);
}

bool units_metric_is_rate(const char *name, const char *unit) {
    if (*unit)
        return units_is_rate(unit);
    /* Unlike "FLOPS" or "gflops", "flops" may be a count of operations. */
    bool may_be_count =
        strstr(name, "flops") && g_regex_match_simple("(^|[^a-z])flops$", name, 0, 0);
    return units_is_rate(name) && !may_be_count;
}

double units_read_number(const char *text, char **rest) {
    double number = g_ascii_strtod(text, rest);
    if (*rest == text)
        return NAN;
    if (**rest == '^' && g_ascii_isdigit((*rest)[1]))
        number = pow(number, (double)g_ascii_strtoll(*rest + 1, rest, 10));
    return number;
}

double units_parse(const char *text, const char *unit) {
    g_autofree char *plain = g_utf8_normalize(text, -1, G_NORMALIZE_NFKC);
    char *rest = NULL;
    double number = plain ? units_read_number(plain, &rest) : NAN;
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
    /* Go to the next scale once the number would round to it, as 999.5 does. Minutes and hours
     * start only at two of them. */
    while (scale[1].name) {
        double step = scale[1].factor / scale->factor;
        if (fabs(value) / scale->factor < (step < 999 ? 2 * step : step - 0.5))
            break;
        scale++;
    }
    return scale;
}

const Scale *units_scales(const char *unit) {
    g_autofree char *numerator = g_strndup(unit, strcspn(unit, "/"));
    if (g_str_equal(numerator, UNIT_SECONDS))
        return TIMES;
    if (g_str_equal(numerator, UNIT_BYTES))
        return units_is_rate(unit) ? DECIMAL_SIZES : BINARY_SIZES;
    return COUNTS;
}

/* Returns the words that follow a number near `value`, and sets what to divide the number by. */
static char *choose_suffix(double value, const char *unit, double *factor) {
    const char *denominator = unit + strcspn(unit, "/");
    const Scale *scales = units_scales(unit);
    const Scale *scale = pick_scale(scales, value);
    *factor = scale->factor;
    g_autofree char *prefix = g_strdup(scale->name);
    return g_strconcat(g_str_equal(unit, "Hz") ? g_strchomp(prefix) : prefix,
                       scales == COUNTS ? unit : denominator, NULL);
}

static int decimals_for_three_digits(double size) {
    if (size < 0.9995)
        return 3;
    if (size < 9.995)
        return 2;
    return size < 99.95 ? 1 : 0;
}

static char *format_digits(double value, double factor) {
    double size = fabs(value / factor);
    if (factor == 1 && size == floor(size) && size < 1e6)
        return g_strdup_printf("%.0f", value);
    if (size < 0.1 || size >= 1e6)
        return g_strdup_printf("%.3g", value / factor);
    return g_strdup_printf("%.*f", decimals_for_three_digits(size), value / factor);
}

double units_rounding_margin(double value, const Scale *scales) {
    double factor = pick_scale(scales, value)->factor, size = fabs(value / factor);
    if (size == 0 || !isfinite(size))
        return INFINITY;
    /* In units of the last digit shown, the text changes at each half. A whole number is shown
     * without decimals, so another must not become one. */
    double digits = size < 10 ? size * 100 : size < 100 ? size * 10 : size;
    if (size < 1 || size >= 1e6)
        digits = size * pow(10, 2 - floor(log10(size)));
    double distance = fabs(digits - floor(digits) - 0.5);
    if (factor == 1 && size != floor(size))
        distance = fmin(distance, 0.5 - distance);
    return distance / digits;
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
