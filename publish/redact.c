#include "publish/redact.h"

#include "base/text.h"
#include "model/implausible.h"
#include "model/provenance_diff.h"
#include "model/run_facts.h"

#include <string.h>

/* ---- The allow lists. A change to them needs a new FILE_FORMAT in run_data.c. ---- */

/* A member of a JSON object is named by its keys, with dots between them. `texts` pass whole. Of
 * `numbers`, only the numbers and flags pass, at any depth. */
typedef struct {
    const char *const *texts, *const *numbers;
} AllowList;

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

static const AllowList PROVENANCE = {
    .texts = LIST("bstore", "format", "side", "host.os", "host.kernel", "host.architecture",
                  "host.cpu", "host.governor", "device.backend", "device.model", "device.driver"),
    .numbers =
        LIST("budget", "contexts", "controls", "host.cpus", "host.memory_bytes",
             "device.memory_bytes", "device.fp64", "device.ecc", "device.power_limit_watts")};

static const AllowList DETAILS = {
    .texts = LIST("boundary", "sampling", "throttled"),
    .numbers = LIST("iterations", "on_host", "unlisted", "check", "follows_clock")};

static const AllowList DECLARATION = {.texts = LIST("name", "pretty_name", "params", "defaults",
                                                    "version", "boundary", "cache", "reference"),
                                      .numbers = (const char *const[]){NULL}};

/* The patterns of the names that pass, by NameKind. No machine's does: nothing shows that it is not
 * some host's. A device passes if it is a back end and a model, and an environment if it is made of
 * the names and versions of well-known tools. */
#define WORD "(conda|mamba|virtualenv|rattler|uv|py|python|gcc|clang|icx|nvcc|cuda|debug|release|O)"
static const char *const PUBLIC_NAMES[] = {
    [NAME_MACHINE] = "(*FAIL)",
    [NAME_DEVICE] = "^(unknown|none|(cpu|cuda|hip|opencl|level_zero)(:[a-z0-9-]+(#[0-9a-f]+)?)?)$",
    [NAME_ENVIRONMENT] = "^(default|" WORD "[0-9.]{0,7}(-" WORD "[0-9.]{0,7})*)$"};

/* The reasons for skips and warnings that bstore itself words. Any other reason may quote any
 * output. */
#define AMOUNT "[0-9.e+]+ ([KMGT]?i?B|[pnm]?s|µs|min|h)"
static const char PUBLIC_REASONS[] =
    "^(needs fp64, which this device lacks|asv skipped it"
    "|" IMPLAUSIBLE_RATE "|" IMPLAUSIBLE_CALL "|" IMPLAUSIBLE_GROWTH "|needs " AMOUNT
    ", over [0-9.]+% of this device's " AMOUNT "|needs a buffer of " AMOUNT
    ", over this device's largest of " AMOUNT "|a call would take about " AMOUNT
    ", over its \"timeout\" of " AMOUNT ")$";

enum { MASK_DIGITS = 10 };

struct Redaction {
    bool is_on;
    /* For each NameKind of a context: a name that does not pass -> the one that stands for it. */
    GHashTable *pseudonyms[G_N_ELEMENTS(PUBLIC_NAMES)];
    GRegex *public_reasons;
    char *secret; /* without which a masked value cannot be guessed */
};

/* ---- Names ---- */

static const char *name_in(const Context *context, NameKind kind) {
    return kind == NAME_MACHINE  ? context->machine
           : kind == NAME_DEVICE ? context->device
                                 : context->environment;
}

static GRegex *compile(const char *pattern) {
    return g_regex_new(pattern, G_REGEX_DOLLAR_ENDONLY, 0, NULL);
}

static gboolean has_value(G_GNUC_UNUSED void *name, void *pseudonym, void *wanted) {
    return g_str_equal(pseudonym, wanted);
}

/* Returns a name such as "machine-2". Where a rename has split one name in two, the second is
 * "machine-2.2". */
static char *make_unique(GHashTable *pseudonyms, NameKind kind, guint number) {
    char *pseudonym = g_strdup_printf("%s-%u", NAME_KINDS[kind], number);
    for (guint part = 2; g_hash_table_find(pseudonyms, has_value, pseudonym); part++)
        text_replace(&pseudonym, g_strdup_printf("%s-%u.%u", NAME_KINDS[kind], number, part));
    return pseudonym;
}

/* Numbers the names as they were recorded, in the order in which they came to the store. Neither a
 * new machine, nor a rename, nor a removal then changes a number. `recorded` is in that order, and
 * `shown` maps the ids of the runs that are not removed to those runs. */
static GHashTable *make_pseudonyms(NameKind kind, const GPtrArray *recorded, GHashTable *shown) {
    g_autoptr(GRegex) public_names = compile(PUBLIC_NAMES[kind]);
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTable *pseudonyms = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    EACH(const Run, run, recorded) {
        char *first_name = (char *)name_in(&run->context, kind);
        if (!g_hash_table_contains(numbers, first_name))
            g_hash_table_insert(numbers, first_name,
                                GUINT_TO_POINTER(g_hash_table_size(numbers) + 1));
        const Run *renamed = g_hash_table_lookup(shown, run->id);
        const char *name = renamed ? name_in(&renamed->context, kind) : NULL;
        if (!name || g_hash_table_contains(pseudonyms, name) ||
            g_regex_match(public_names, name, 0, NULL))
            continue;
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, first_name));
        g_hash_table_insert(pseudonyms, g_strdup(name), make_unique(pseudonyms, kind, number));
    }
    return pseudonyms;
}

Redaction *redaction_new(Store *store, const GPtrArray *shown_runs, bool is_on, GError **error) {
    g_autoptr(Redaction) redaction = g_new0(Redaction, 1);
    if (!is_on)
        return g_steal_pointer(&redaction);
    g_autoptr(GPtrArray) recorded = store_list_all_runs(store, error);
    if (!recorded)
        return NULL;
    g_autoptr(GHashTable) shown = g_hash_table_new(g_str_hash, g_str_equal);
    EACH(Run, run, shown_runs)
        g_hash_table_insert(shown, run->id, run);

    redaction->is_on = true;
    for (NameKind kind = NAME_MACHINE; kind <= NAME_ENVIRONMENT; kind++)
        redaction->pseudonyms[kind] = make_pseudonyms(kind, recorded, shown);
    redaction->public_reasons = compile(PUBLIC_REASONS);
    redaction->secret =
        g_strdup(recorded->len > 0 ? ((const Run *)recorded->pdata[0])->sha256 : "");
    return g_steal_pointer(&redaction);
}

void redaction_free(Redaction *redaction) {
    for (NameKind kind = NAME_MACHINE; kind <= NAME_ENVIRONMENT; kind++)
        g_clear_pointer(&redaction->pseudonyms[kind], g_hash_table_unref);
    g_clear_pointer(&redaction->public_reasons, g_regex_unref);
    g_free(redaction->secret);
    g_free(redaction);
}

static char *published_name(const Redaction *redaction, NameKind kind, char *name) {
    char *pseudonym =
        redaction->is_on ? g_hash_table_lookup(redaction->pseudonyms[kind], name) : NULL;
    return pseudonym ? pseudonym : name;
}

Context redaction_context(const Redaction *redaction, const Context *context) {
    return (Context){.machine = published_name(redaction, NAME_MACHINE, context->machine),
                     .device = published_name(redaction, NAME_DEVICE, context->device),
                     .environment =
                         published_name(redaction, NAME_ENVIRONMENT, context->environment)};
}

/* ---- Sentences ---- */

const char *redaction_reason(const Redaction *redaction, const ResultState *state) {
    if (!redaction->is_on || !state->reason ||
        g_regex_match(redaction->public_reasons, state->reason, 0, NULL))
        return state->reason;
    return "the reason is not published";
}

static bool is_private(const Redaction *redaction, const ComparedFact *fact) {
    g_autofree char *path = g_strjoin(".", fact->section, fact->field, NULL);
    return redaction->is_on && !g_strv_contains(PROVENANCE.texts, path);
}

const char *redaction_difference(const Redaction *redaction, const char *sentence) {
    const ComparedFact *fact = provenance_difference_fact(sentence);
    return is_private(redaction, fact) ? fact->anonymous : sentence;
}

cJSON *redaction_compared_facts(const Redaction *redaction) {
    cJSON *facts = cJSON_CreateArray();
    for (const ComparedFact *fact = COMPARED_FACTS; fact->section; fact++) {
        cJSON *object = json_append_object(facts);
        json_put_text(object, "section", fact->section);
        json_put_text(object, "field", fact->field);
        json_put_text(object, "title", fact->title);
        json_put_text(object, "anonymous", is_private(redaction, fact) ? fact->anonymous : NULL);
        json_put_flag(object, "absence_counts", fact->absence_counts);
        json_put_flag(object, "hides_values", fact->hides_values);
    }
    return facts;
}

/* ---- JSON ---- */

/* Returns a copy of the members of an object that pass. `prefix` leads to the object, and
 * `in_numbers` says whether it lies within one of the list's `numbers`. */
static cJSON *copy_allowed(const cJSON *object, const AllowList *list, const char *prefix,
                           bool in_numbers) {
    cJSON *copy = cJSON_CreateObject();
    EACH_JSON(member, cJSON_IsObject(object) ? object : NULL) {
        g_autofree char *path = g_strconcat(prefix, member->string, NULL);
        bool allows_numbers = in_numbers || g_strv_contains(list->numbers, path);
        bool is_number = cJSON_IsNumber(member) || cJSON_IsBool(member);
        if (g_strv_contains(list->texts, path) || (allows_numbers && is_number)) {
            json_put_copy(copy, member->string, member);
            continue;
        }
        g_autofree char *inner_prefix = g_strconcat(path, ".", NULL);
        g_autoptr(cJSON) inner = copy_allowed(member, list, inner_prefix, allows_numbers);
        if (inner->child)
            cJSON_AddItemToObject(copy, member->string, g_steal_pointer(&inner));
    }
    return copy;
}

static void keep_allowed(cJSON **object, const AllowList *list) {
    g_autoptr(cJSON) whole = *object;
    *object = copy_allowed(whole, list, "", false);
}

cJSON *redaction_declaration(const Redaction *redaction, const Benchmark *benchmark) {
    cJSON *declaration = benchmark_to_json(benchmark);
    if (redaction->is_on)
        keep_allowed(&declaration, &DECLARATION);
    return declaration;
}

static char *mask(const Redaction *redaction, const char *text) {
    g_autofree char *hash = g_compute_hmac_for_string(
        G_CHECKSUM_SHA256, (const guchar *)redaction->secret, strlen(redaction->secret), text, -1);
    return g_strndup(hash, MASK_DIGITS);
}

static cJSON *mask_compared_facts(const Redaction *redaction, const cJSON *provenance) {
    g_autoptr(cJSON) parts = provenance_compared_parts(provenance);
    cJSON *masked = cJSON_CreateObject();
    for (const ComparedFact *fact = COMPARED_FACTS; fact->section; fact++) {
        const cJSON *section = json_get(parts, fact->section);
        if (!section || !is_private(redaction, fact))
            continue;
        if (!json_get(masked, fact->section))
            cJSON_AddObjectToObject(masked, fact->section);
        EACH_JSON(member, section) {
            if (fact->field && !g_str_equal(member->string, fact->field))
                continue;
            g_autofree char *name =
                fact->field ? g_strdup(fact->field) : mask(redaction, member->string);
            g_autofree char *value = json_print(member), *hash = mask(redaction, value);
            json_put_text(json_get(masked, fact->section), name, hash);
        }
    }
    return masked;
}

/* Says in the run what it was paired across, as its `whole` provenance does. Environments get the
 * names that the site has for them. */
static void keep_variants(const Redaction *redaction, Run *run, const Run *whole) {
    Variants variants;
    if (!run_variants(whole, &variants))
        return;
    for (Side side = 0; !variants.axis && side < SIDE_COUNT; side++) {
        const char *name = variants.values[side];
        const char *pseudonym = g_hash_table_lookup(redaction->pseudonyms[NAME_ENVIRONMENT], name);
        if (!g_regex_match_simple(PUBLIC_NAMES[NAME_ENVIRONMENT], name, G_REGEX_DOLLAR_ENDONLY, 0))
            variants.values[side] = pseudonym ? pseudonym : "renamed";
    }
    run_set_variants(run, &variants);
}

void redaction_apply(const Redaction *redaction, Run *run) {
    if (!redaction->is_on)
        return;
    g_autoptr(cJSON) whole = run->provenance;
    run->provenance = copy_allowed(whole, &PROVENANCE, "", false);
    cJSON_AddItemToObject(run->provenance, "masked", mask_compared_facts(redaction, whole));
    keep_variants(redaction, run, &(Run){.provenance = whole});
    EACH(Result, result, run->results)
        keep_allowed(&result->details, &DETAILS);
}

bool redaction_allows_receipts(const Redaction *redaction) {
    return !redaction->is_on;
}

bool redaction_allows_profiles(const Redaction *redaction) {
    return !redaction->is_on;
}

const char *redaction_tag(const Redaction *redaction) {
    return redaction->is_on ? " redacted" : "";
}
