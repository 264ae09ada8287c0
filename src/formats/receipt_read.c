/* Imports receipts, strictly: a missing or unknown key, or a digest that does not match, refuses
 * the whole file. */
#include "formats/receipt_read.h"

#include "base/fields.h"
#include "base/json.h"
#include "formats/importer.h"
#include "formats/receipt.h"
#include "model/benchmark.h"
#include "model/commit.h"
#include "model/digest.h"
#include "model/note.h"
#include "model/profile.h"
#include "model/record.h"
#include "model/record_json.h"

#include <math.h>
#include <string.h>

/* The tree of a line takes about ten times its size. A longer line is parsed one result at a time,
 * which is slower. */
enum { LONG_LINE_BYTES = 4 << 20 };

/* Two of three marks on the first line are enough. A receipt that lacks the third is then refused
 * as a damaged receipt, and not as an unknown format. */
bool receipt_starts_text(const char *text) {
    const char *start = text + strspn(text, " \t\r\n");
    if (*start != '{')
        return false;
    g_autofree char *line = g_strndup(start, (gsize)(strchrnul(start, '\n') - start));
    bool has_version = strstr(line, "\"schema_version\""), has_digest = strstr(line, "\"sha256\"");
    if (has_version == has_digest)
        return has_version;
    return strstr(line, "\"invocation\"") || strstr(line, "\"undoes\"") ||
           strstr(line, "\"profile\":");
}

static bool recognises(const Document *document) {
    return receipt_starts_text(document->text);
}

static bool read_count(const Reader *reader, const cJSON *value, void *target) {
    double count = cJSON_GetNumberValue(value);
    if (!(count >= 0 && count <= G_MAXINT && count == floor(count)))
        return reader_expect(reader, value, "a whole number");
    *(guint *)target = (guint)count;
    return true;
}

static const Field SUMMARY_FIELDS[] = {
    {.key = "value", .read = read_number, .offset = offsetof(Summary, value)},
    {.key = "low", .read = read_number, .offset = offsetof(Summary, low)},
    {.key = "high", .read = read_number, .offset = offsetof(Summary, high)},
    {.key = "rounds", .read = read_count, .offset = offsetof(Summary, rounds), .required = true},
    {.key = "mean", .read = read_number, .offset = offsetof(Summary, linear.mean)},
    {.key = "variance", .read = read_number, .offset = offsetof(Summary, linear.variance)},
    {.key = "log_mean", .read = read_number, .offset = offsetof(Summary, log.mean)},
    {.key = "log_variance", .read = read_number, .offset = offsetof(Summary, log.variance)},
    {0},
};

static bool read_summary(const Reader *reader, const cJSON *object, void *summary) {
    return fields_read(reader, object, SUMMARY_FIELDS, summary);
}

/* What a receipt adds to a result. */
typedef struct {
    guint declaration; /* the index of its benchmark among the run's */
    Summary summary;
} ReceiptResult;

static const Field RECEIPT_RESULT_FIELDS[] = {
    {.key = "declaration",
     .read = read_count,
     .offset = offsetof(ReceiptResult, declaration),
     .required = true},
    {.key = "summary",
     .read = read_summary,
     .offset = offsetof(ReceiptResult, summary),
     .required = true},
    {0},
};

static bool read_results(const Reader *reader, const cJSON *objects, const GPtrArray *benchmarks,
                         Run *run) {
    g_autoptr(GHashTable) seen = g_hash_table_new(series_hash, series_equal);
    EACH_JSON(element, objects) {
        g_autoptr(cJSON) parsed = cJSON_IsRaw(element) ? json_parse_deferred(element) : NULL;
        const cJSON *object = parsed ? parsed : element;
        ReceiptResult additions = {.summary = NO_SUMMARY};
        double position = json_number(object, "declaration");
        Benchmark *benchmark =
            position >= 0 && position < benchmarks->len ? benchmarks->pdata[(guint)position] : NULL;
        Result *result =
            result_from_json(reader, object, benchmark,
                             (FieldSet){.fields = RECEIPT_RESULT_FIELDS, .base = &additions});
        if (!result)
            return false;
        result->summary = summary_complete(additions.summary);
        run_add(run, result);
        if (!g_hash_table_add(seen, result))
            return reader_fail(reader, object, "this run has one result twice");
        bool has_value = additions.summary.rounds > 0 && !isnan(additions.summary.value);
        if (result->status == STATUS_OK ? !has_value : !result->reason)
            return reader_fail(reader, object,
                               "a result needs a value where it is ok, and else a reason");
    }
    return true;
}

/* What a receipt adds to a run. */
typedef struct {
    const cJSON *benchmarks, *results;
} ReceiptRun;

static const Field RECEIPT_RUN_FIELDS[] = {
    {.key = "benchmarks",
     .read = read_list,
     .offset = offsetof(ReceiptRun, benchmarks),
     .required = true},
    {.key = "results",
     .read = read_list,
     .offset = offsetof(ReceiptRun, results),
     .required = true},
    {0},
};

static bool read_run(const Reader *reader, const cJSON *object, void *target) {
    ReceiptRun additions = {0};
    Run *run =
        run_from_json(reader, object, (FieldSet){.fields = RECEIPT_RUN_FIELDS, .base = &additions});
    *(Run **)target = run;
    if (!run)
        return false;
    g_autoptr(GPtrArray) benchmarks =
        g_ptr_array_new_with_free_func((GDestroyNotify)benchmark_unref);
    EACH_JSON(declaration, additions.benchmarks) {
        Benchmark *benchmark = benchmark_new(NULL);
        g_ptr_array_add(benchmarks, benchmark);
        if (!fields_read(reader, declaration, BENCHMARK_FIELDS, benchmark))
            return false;
    }
    return read_results(reader, additions.results, benchmarks, run);
}

static bool read_note(const Reader *reader, const cJSON *object, void *target) {
    Note *note = note_from_json(reader, object);
    *(Note **)target = note;
    return note != NULL;
}

static const Field COMMIT_FIELDS[] = {
    {.key = "hash", .read = read_name, .offset = offsetof(Commit, hash), .required = true},
    {.key = "parents", .read = read_texts, .offset = offsetof(Commit, parents)},
    {.key = "date", .read = read_time, .offset = offsetof(Commit, date), .required = true},
    {.key = "subject", .read = read_text, .offset = offsetof(Commit, subject), .required = true},
    {0},
};

static bool read_commits(const Reader *reader, const cJSON *objects, void *target) {
    EACH_JSON(object, objects) {
        bool is_placeholder = !cJSON_IsArray(json_get(object, "parents"));
        Commit *commit = commit_new("", is_placeholder ? NULL : "", 0, "");
        g_ptr_array_add(*(GPtrArray **)target, commit);
        if (!fields_read(reader, object, COMMIT_FIELDS, commit))
            return false;
        commit->date /= G_USEC_PER_SEC;
    }
    if (!cJSON_IsArray(objects))
        return reader_expect(reader, objects, "a list");
    return true;
}

/* One line of the file, which has a run, a note or a profile. */
typedef struct {
    GPtrArray *commits; /* borrowed from the builder */
    guint version;
    char *sha256;
    Run *run;
    Note *note;
    const char *folded; /* borrowed from the line */
} Receipt;

static void receipt_clear(Receipt *receipt) {
    g_free(receipt->sha256);
    g_clear_pointer(&receipt->run, run_free);
    g_clear_pointer(&receipt->note, note_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Receipt, receipt_clear)

static const Field RECEIPT_FIELDS[] = {
    {.key = "schema_version",
     .read = read_count,
     .offset = offsetof(Receipt, version),
     .required = true},
    {.key = "sha256", .read = read_name, .offset = offsetof(Receipt, sha256), .required = true},
    {0},
};

static const Field RUN_FIELDS[] = {
    {.key = "run", .read = read_run, .offset = offsetof(Receipt, run), .required = true},
    {.key = "commits",
     .read = read_commits,
     .offset = offsetof(Receipt, commits),
     .required = true},
    {0},
};

static const Field NOTE_FIELDS[] = {
    {.key = "note", .read = read_note, .offset = offsetof(Receipt, note), .required = true},
    {0},
};

static bool read_folded(const Reader *reader, const cJSON *value, void *target) {
    g_autoptr(Profile) profile = profile_new("", "");
    *(const char **)target = cJSON_GetStringValue(value);
    return (cJSON_IsString(value) && profile_add_folded(profile, value->valuestring)) ||
           reader_expect(reader, value, "folded stacks");
}

static const Field PROFILE_FIELDS[] = {
    {.key = "profile", .read = read_folded, .offset = offsetof(Receipt, folded), .required = true},
    {0},
};

static const Field *fields_of_kind(const cJSON *json) {
    if (json_get(json, "profile"))
        return PROFILE_FIELDS;
    return json_get(json, "note") ? NOTE_FIELDS : RUN_FIELDS;
}

static char *digest_of(const Receipt *receipt, const cJSON *json) {
    if (receipt->folded)
        return folded_digest(receipt->folded);
    return receipt->run ? run_digest(receipt->run) : json_digest(json_get(json, "note"));
}

/* `profiles` has the folded stacks of the lines so far, by their digests. */
static bool read_receipt(ImportBuilder *builder, const cJSON *json, GHashTable *profiles) {
    const Reader reader = {
        .origin = builder->path, .is_strict = true, .error = &builder->failure, .is_exact = true};
    const Field *fields = fields_of_kind(json);
    int known_version = fields == PROFILE_FIELDS ? PROFILE_RECEIPT_VERSION : RECEIPT_VERSION;
    double version = json_number(json, "schema_version");
    if (!isnan(version) && version != known_version)
        return reader_fail(&reader, json,
                           "this receipt's \"schema_version\" is %g, and this bstore reads %d",
                           version, known_version);
    g_auto(Receipt) receipt = {.commits = builder->commits};
    const FieldSet sets[] = {
        {.fields = RECEIPT_FIELDS, .base = &receipt}, {.fields = fields, .base = &receipt}, {0}};
    if (!fields_read_sets(&reader, json, sets))
        return false;
    g_autofree char *digest = digest_of(&receipt, json);
    if (!g_str_equal(digest, receipt.sha256))
        return reader_fail(&reader, json,
                           "this receipt does not match its \"sha256\", so it was changed; "
                           "export it again. Its digest is now %s",
                           digest);
    if (receipt.run) {
        receipt.run->sha256 = g_steal_pointer(&digest);
        g_ptr_array_add(builder->runs, g_steal_pointer(&receipt.run));
    } else if (receipt.note) {
        g_ptr_array_add(builder->notes, g_steal_pointer(&receipt.note));
    } else {
        g_hash_table_insert(profiles, g_steal_pointer(&digest), g_strdup(receipt.folded));
    }
    return true;
}

bool receipt_read_line(ImportBuilder *builder, const char *text, int line, GHashTable *profiles) {
    if (!text[strspn(text, " \t\r")])
        return true;
    const char *deferred_key = strlen(text) > LONG_LINE_BYTES ? "results" : NULL;
    g_autoptr(cJSON) json =
        json_parse_deferring(text, builder->path, line, deferred_key, &builder->failure);
    return json && read_receipt(builder, json, profiles);
}

void receipt_give_profiles(ImportBuilder *builder, Run *run, GHashTable *profiles) {
    EACH(const Result, result, run->results) {
        const char *digest = result_profile_digest(result);
        const char *folded = digest ? g_hash_table_lookup(profiles, digest) : NULL;
        if (folded)
            run_add_folded(run, digest, folded);
        else if (digest)
            import_remark(builder, "some results come without their profiles; to add those, "
                                   "import a whole file from `bstore export`");
    }
}

static void read_receipts(const Document *document, ImportBuilder *builder) {
    g_autoptr(GHashTable) profiles = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    int line = 1;
    for (const char *at = document->text; *at; line++) {
        gsize length = strcspn(at, "\n");
        g_autofree char *text = g_strndup(at, length);
        if (!receipt_read_line(builder, text, line, profiles))
            return;
        at += length;
        if (*at == '\n')
            at++;
    }
    EACH(Run, run, builder->runs)
        receipt_give_profiles(builder, run, profiles);
}

const Importer RECEIPT_IMPORTER = {
    .name = "receipt",
    .endings = (const char *const[]){".json", ".jsonl", NULL},
    .has_json_lines = true,
    .recognises = recognises,
    .read = read_receipts,
};
