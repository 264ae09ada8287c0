#include "model/axis_numbers.h"

#include "base/units.h"

#include <math.h>
#include <string.h>

/* Up to here, a double holds every integer. */
static const double LARGEST = 0x1p53;

double axis_number(const char *value) {
    char *rest = NULL;
    double number = units_read_number(value, &rest);
    return *rest ? NAN : number;
}

bool axis_value_matches(const char *value, const char *pattern) {
    if (g_str_equal(value, pattern))
        return true;
    const char *dots = strstr(pattern, "..");
    if (!dots)
        return (strchr(value, '^') || strchr(pattern, '^')) &&
               axis_number(value) == axis_number(pattern);
    g_autofree char *first = g_strndup(pattern, (gsize)(dots - pattern));
    double number = axis_number(value);
    return number >= axis_number(first) && number <= axis_number(dots + 2);
}

static bool read_power(const Reader *reader, const cJSON *value, void *target) {
    double number =
        cJSON_IsString(value) ? axis_number(value->valuestring) : cJSON_GetNumberValue(value);
    *(double *)target = number;
    return fabs(number) <= LARGEST ||
           reader_fail(reader, value, "give a number or a power such as \"2^20\", up to 2^53");
}

static char *spell(double number) {
    return g_strdup_printf(number == floor(number) ? "%.0f" : "%.12g", number);
}

/* A number that was not given is NaN. */
typedef struct {
    double from, to, step, times;
    const cJSON *numbers;
} AxisObject;

static const Field FIELDS[] = {
    {.key = "from", .read = read_power, .offset = offsetof(AxisObject, from)},
    {.key = "to", .read = read_power, .offset = offsetof(AxisObject, to)},
    {.key = "step", .read = read_power, .offset = offsetof(AxisObject, step)},
    {.key = "times", .read = read_power, .offset = offsetof(AxisObject, times)},
    {.key = "numbers", .read = read_list, .offset = offsetof(AxisObject, numbers)},
    {0},
};

static bool read_listed(const Reader *reader, const cJSON *numbers, GStrv *values) {
    *values = g_new0(char *, cJSON_GetArraySize(numbers) + 1);
    char **next = *values;
    EACH_JSON(each, numbers) {
        double number = 0;
        if (!read_power(reader, each, &number))
            return false;
        *next++ = spell(number);
    }
    return true;
}

/* Returns what is wrong with a range, or NULL. */
static const char *fault_of(const AxisObject *range) {
    if (isnan(range->from) || isnan(range->to))
        return "needs \"from\" and \"to\", or else \"numbers\"";
    if (range->from > range->to)
        return "has a \"from\" above its \"to\"; swap them";
    if (isnan(range->times))
        return range->step <= 0 ? "needs a \"step\" above 0" : NULL;
    if (!isnan(range->step))
        return "has both \"step\" and \"times\"; keep one";
    return range->times > 1 && range->from > 0
               ? NULL
               : "needs a \"times\" above 1, and a \"from\" above 0";
}

static bool expand_range(const Reader *reader, const cJSON *object, const AxisObject *range,
                         GStrv *values) {
    /* Rounding must not lose the last value of a range such as 0 to 0.3 in steps of 0.1. */
    static const double SLACK = 1e-9;
    const char *fault = fault_of(range);
    if (fault)
        return reader_fail(reader, object, "axis \"%s\" %s", object->string, fault);
    bool multiplies = !isnan(range->times);
    double step = isnan(range->step) ? 1 : range->step;
    double steps = multiplies ? log(range->to / range->from) / log(range->times)
                              : (range->to - range->from) / step;
    double count = floor(steps + SLACK) + 1;
    if (count > LIMIT_CELLS)
        return reader_fail(reader, object,
                           "axis \"%s\" has %.0f values, over the limit of %d; give it a larger "
                           "\"step\", or a \"times\" such as 2",
                           object->string, count, LIMIT_CELLS);
    *values = g_new0(char *, (gsize)count + 1);
    for (int i = 0; i < count; i++) {
        double value = multiplies ? range->from * pow(range->times, i) : range->from + i * step;
        bool is_nearly_zero = !multiplies && fabs(value) < SLACK * step;
        (*values)[i] = spell(is_nearly_zero ? 0 : value);
    }
    return true;
}

bool read_axis_numbers(const Reader *reader, const cJSON *value, void *target) {
    AxisObject axis = {.from = NAN, .to = NAN, .step = NAN, .times = NAN};
    if (!fields_read(reader, value, FIELDS, &axis))
        return false;
    if (!axis.numbers)
        return expand_range(reader, value, &axis, target);
    if (cJSON_GetArraySize(value) > 1)
        return reader_fail(reader, value, "axis \"%s\" has both \"numbers\" and a range; keep one",
                           value->string);
    return read_listed(reader, axis.numbers, target);
}
