#include "stats/profile_diff.h"

#include "stats/descriptive.h"
#include "stats/verdict.h"

#include <math.h>
#include <string.h>

static const double MIN_CANCELLED_SHARE = 0.5, MAX_SHARE = 100;

/* A function, while its costs are being added up. */
typedef struct {
    FunctionChange *change;
    double *rounds[2]; /* its cost in each profile of each side */
    const char *stack; /* the one that changed most */
    double stack_change;
} FunctionSum;

typedef struct {
    const GPtrArray *sides[2];
    GHashTable *sums; /* the name of a function -> FunctionSum */
} DiffBuilder;

static void function_change_free(FunctionChange *change) {
    g_free(change->name);
    g_strfreev(change->callers);
    g_ptr_array_unref(change->inlined);
    g_free(change);
}

static void function_sum_free(FunctionSum *sum) {
    g_clear_pointer(&sum->change, function_change_free);
    g_free(sum->rounds[0]);
    g_free(sum->rounds[1]);
    g_free(sum);
}

static FunctionSum *find_or_add_sum(const DiffBuilder *builder, const char *name) {
    FunctionSum *sum = g_hash_table_lookup(builder->sums, name);
    if (sum)
        return sum;
    sum = g_new0(FunctionSum, 1);
    sum->change = g_new0(FunctionChange, 1);
    sum->change->name = g_strdup(name);
    sum->change->inlined = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    for (int side = 0; side < 2; side++)
        sum->rounds[side] = g_new0(double, builder->sides[side]->len);
    g_hash_table_insert(builder->sums, g_strdup(name), sum);
    return sum;
}

static void add_side(const DiffBuilder *builder, int side) {
    const GPtrArray *profiles = builder->sides[side];
    for (guint i = 0; i < profiles->len; i++) {
        const Profile *profile = profiles->pdata[i];
        EACH_ENTRY(const char, stack, const double, count, profile->stacks) {
            FunctionSum *sum = find_or_add_sum(builder, stack_function(stack));
            double cost = *count * profile->scale;
            sum->rounds[side][i] += cost;
            *(side == 0 ? &sum->change->old : &sum->change->new) += cost / profiles->len;
        }
    }
}

static double cost_of_stack(const Profile *profile, const char *stack) {
    const double *count = g_hash_table_lookup(profile->stacks, stack);
    return count ? *count * profile->scale : 0;
}

/* A stack counts in the direction in which its function changed. Ties go to the first by name. */
static void choose_stacks(const DiffBuilder *builder, Profile *const means[2], int side) {
    EACH_ENTRY(const char, stack, const double, count, means[side]->stacks) {
        FunctionSum *sum = find_or_add_sum(builder, stack_function(stack));
        double change = copysign(1, function_growth(sum->change)) *
                        (cost_of_stack(means[1], stack) - cost_of_stack(means[0], stack));
        if (!sum->stack || change > sum->stack_change ||
            (change == sum->stack_change && strcmp(stack, sum->stack) < 0)) {
            sum->stack = stack;
            sum->stack_change = change;
        }
    }
}

static GStrv callers_of(const char *stack) {
    g_auto(GStrv) names = g_strsplit(stack, ";", -1);
    g_autoptr(GStrvBuilder) callers = g_strv_builder_new();
    for (guint i = g_strv_length(names); i > 1; i--)
        g_strv_builder_add(callers, names[i - 2]);
    return g_strv_builder_end(callers);
}

static bool is_on_one_side(const FunctionChange *change) {
    return (change->old == 0) != (change->new == 0);
}

/* Returns the function's caller if that seems to hold the function on the other side. */
static FunctionSum *find_inlining_caller(const DiffBuilder *builder, const FunctionChange *change) {
    const char *name = is_on_one_side(change) ? change->callers[0] : NULL;
    FunctionSum *caller = name ? g_hash_table_lookup(builder->sums, name) : NULL;
    if (!caller || !caller->change || is_on_one_side(caller->change))
        return NULL;
    double cancelled = -function_growth(caller->change) / function_growth(change);
    return cancelled >= MIN_CANCELLED_SHARE ? caller : NULL;
}

static void join_with_caller(const DiffBuilder *builder, FunctionSum *sum, FunctionSum *caller) {
    caller->change->old += sum->change->old;
    caller->change->new += sum->change->new;
    for (int side = 0; side < 2; side++)
        for (guint i = 0; i < builder->sides[side]->len; i++)
            caller->rounds[side][i] += sum->rounds[side][i];
    g_ptr_array_add(caller->change->inlined, g_strdup(sum->change->name));
    g_clear_pointer(&sum->change, function_change_free);
}

/* The processes of a side differ at least as much as their numbers of samples must by chance. */
static double margin_of(const DiffBuilder *builder, double *const rounds[2]) {
    double variance = 0, df = 0;
    for (int side = 0; side < 2; side++) {
        const GPtrArray *profiles = builder->sides[side];
        const Moments moments = stats_moments(rounds[side], profiles->len);
        double one_sample = ((const Profile *)profiles->pdata[0])->scale;
        variance += fmax(moments.variance, moments.mean * one_sample) / profiles->len;
        df += profiles->len - 1;
    }
    return uncertainty_of(variance, fmax(df, 1), VERDICT_ALPHA).half_width;
}

static double margin_of_totals(const DiffBuilder *builder) {
    g_autofree double *old = g_new(double, builder->sides[0]->len);
    g_autofree double *new = g_new(double, builder->sides[1]->len);
    double *const totals[] = {old, new};
    for (int side = 0; side < 2; side++)
        for (guint i = 0; i < builder->sides[side]->len; i++)
            totals[side][i] = profile_total(builder->sides[side]->pdata[i]);
    return margin_of(builder, totals);
}

static int order_changes(const FunctionChange *a, const FunctionChange *b, double first,
                         double second) {
    int order = order_numbers(second, first);
    return order != 0 ? order : strcmp(a->name, b->name);
}

static int largest_growth_first(gconstpointer first, gconstpointer second) {
    const FunctionChange *a = *(const FunctionChange *const *)first,
                         *b = *(const FunctionChange *const *)second;
    return order_changes(a, b, function_growth(a), function_growth(b));
}

static int largest_change_first(gconstpointer first, gconstpointer second) {
    const FunctionChange *a = (*(const FunctionSum *const *)first)->change,
                         *b = (*(const FunctionSum *const *)second)->change;
    return order_changes(a, b, fabs(function_growth(a)), fabs(function_growth(b)));
}

ProfileDiff *profile_diff_new(const GPtrArray *old, const GPtrArray *new, bool is_sampled) {
    g_autoptr(GHashTable) by_name =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)function_sum_free);
    const DiffBuilder builder = {.sides = {old, new}, .sums = by_name};
    ProfileDiff *diff = g_new(ProfileDiff, 1);
    *diff = (ProfileDiff){.means = {profile_mean(old), profile_mean(new)},
                          .margin = is_sampled ? margin_of_totals(&builder) : NAN,
                          .touched = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          .functions =
                              g_ptr_array_new_with_free_func((GDestroyNotify)function_change_free)};
    diff->growth = profile_total(diff->means[1]) - profile_total(diff->means[0]);
    for (int side = 0; side < 2; side++)
        add_side(&builder, side);
    for (int side = 0; side < 2; side++)
        choose_stacks(&builder, diff->means, side);

    g_autoptr(GPtrArray) sums = g_ptr_array_new();
    EACH_ENTRY(const char, name, FunctionSum, sum, by_name) {
        sum->change->callers = callers_of(sum->stack);
        g_ptr_array_add(sums, sum);
    }
    g_ptr_array_sort(sums, largest_change_first);
    EACH(FunctionSum, sum, sums) {
        FunctionSum *caller = find_inlining_caller(&builder, sum->change);
        if (caller)
            join_with_caller(&builder, sum, caller);
    }
    EACH(FunctionSum, sum, sums) {
        if (!sum->change)
            continue;
        sum->change->margin = is_sampled ? margin_of(&builder, sum->rounds) : NAN;
        g_ptr_array_add(diff->functions, g_steal_pointer(&sum->change));
    }
    g_ptr_array_sort(diff->functions, largest_growth_first);
    return diff;
}

void profile_diff_free(ProfileDiff *diff) {
    profile_free(diff->means[0]);
    profile_free(diff->means[1]);
    g_ptr_array_unref(diff->functions);
    g_hash_table_unref(diff->touched);
    g_free(diff);
}

double profile_diff_share(const ProfileDiff *diff, const FunctionChange *function) {
    double share = function_growth(function) / diff->growth;
    return fabs(share) <= MAX_SHARE ? share : NAN;
}

const SourceRange *profile_diff_source(const ProfileDiff *diff, const FunctionChange *function) {
    const SourceRange *range = g_hash_table_lookup(diff->means[1]->sources, function->name);
    return range ? range : g_hash_table_lookup(diff->means[0]->sources, function->name);
}

ProfileDiff *profile_diff_from_nothing(const Profile *profile) {
    g_autoptr(GPtrArray) old = profile_array_new(), new = g_ptr_array_new();
    g_ptr_array_add(old, profile_new(profile->tool, profile->unit));
    g_ptr_array_add(new, (void *)profile);
    return profile_diff_new(old, new, false);
}
