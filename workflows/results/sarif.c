/* A result for each miscompile, and for whatever else fails the run. */
#include "workflows/json.h"
#include "workflows/results/paths.h"
#include "workflows/results/writers.h"
#include "workflows/verdict.h"

#include <ctype.h>
#include <inttypes.h>

/* GitHub refuses a run with more. */
enum { MOST_RESULTS = 25000 };

typedef struct {
    const char *id, *summary, *help, *level;
} Rule;

#define MISCOMPILE_HELP                                                                                    \
    "The optimized function does something that the original cannot. lockstep's interpreter has replayed " \
    "the "                                                                                                 \
    "counterexample on both. Rerun with --reproducer=DIR for a test case."

static const Rule rules[] = {
    {"miscompile/ub", "A pass added undefined behaviour", MISCOMPILE_HELP, "error"},
    {"miscompile/poison", "A pass turned a value into poison", MISCOMPILE_HELP, "error"},
    {"miscompile/undef", "A pass turned a value into undef", MISCOMPILE_HELP, "error"},
    {"miscompile/value", "A pass changed a result", MISCOMPILE_HELP, "error"},
    {"miscompile/memory", "A pass changed what a function leaves in memory", MISCOMPILE_HELP, "error"},
    {"miscompile/call", "A pass changed a function's calls", MISCOMPILE_HELP, "error"},
    {"miscompile/unwind", "A pass changed how a function unwinds", MISCOMPILE_HELP, "error"},
    {"miscompile/termination", "A pass changed whether a function ends", MISCOMPILE_HELP, "error"},
    {"miscompile/abi", "The code breaks the calling convention", MISCOMPILE_HELP, "error"},
    {"unproved/bounded", "A change is proved only up to a bound",
     "No miscompile was found, but --require asks for a proof.", "warning"},
    {"unproved/unknown", "A change could not be checked",
     "No miscompile was found, but --require asks for more. The message gives the limit or the unsupported "
     "construct.",
     "warning"},
    {"internal-failure", "lockstep itself failed",
     "The change is not checked. Please report this with its input.", "warning"},
    {"failed-test", "A lit test failed", "Run lockstep test on the file to see the command that failed.",
     "error"},
};

typedef struct {
    Arena *arena;
    const char *root;
    json_t *rules, *results;
    StrMap rule_indices; /* from an id to a uint32_t */
    IntMap occurrences;  /* by fingerprint */
} Log;

static json_t *json_of_message(Arena *arena, const char *text) {
    /* Braces would be placeholders, and [text](target) a link. */
    bool has_link = strstr(text, "](") != NULL;
    Text plain = {.arena = arena}, escaped = {.arena = arena};
    add_escaped(&plain, str_of(text), "\n\t");
    for (const char *c = text_str(&plain).data; *c; c++) {
        if (*c == '{' || *c == '}') text_add_char(&escaped, *c);
        if (has_link && strchr("[]\\", *c)) text_add_char(&escaped, '\\');
        text_add_char(&escaped, *c);
    }
    return json_pack("{s:s}", "text", text_str(&escaped).data);
}

static Rule rule_for(Arena *arena, const Record *record) {
    if (record->known)
        return (Rule){
            arena_printf(arena, "known/%s", record->known), record->known_description,
            "LLVM commits this kind of miscompile knowingly. --allow-known keeps it from failing a run.",
            "note"};
    const char *id = record->kind == RECORD_TEST ? "failed-test"
                     : record->is_our_fault      ? "internal-failure"
                     : record->fault             ? arena_printf(arena, "miscompile/%s", record->fault)
                                     : arena_printf(arena, "unproved/%s", outcome_name(record->outcome));
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (strcmp(rules[i].id, id) == 0) return rules[i];
    return (Rule){id, "A pass miscompiled a function", MISCOMPILE_HELP, "error"};
}

static uint32_t index_of_rule(Log *log, Rule rule) {
    Arena *arena = log->arena;
    uint32_t *index = strmap_get(&log->rule_indices, str_of(rule.id));
    if (index) return *index;
    index = NEW(arena, uint32_t);
    *index = log->rule_indices.count;
    strmap_put(arena, &log->rule_indices, str_of(rule.id), index);
    json_t *json = json_object();
    json_put(json, "id", json_of_text(arena, rule.id));
    json_put(json, "shortDescription", json_of_message(arena, rule.summary));
    json_put(json, "fullDescription",
             json_of_message(arena, arena_printf(arena, "%s. %s", rule.summary, rule.help)));
    json_put(json, "help", json_of_message(arena, rule.help));
    json_put(json, "defaultConfiguration", json_pack("{s:s}", "level", rule.level));
    json_put(json, "properties", json_pack("{s:[s]}", "tags", "correctness"));
    json_array_append_new(log->rules, json);
    return *index;
}

static json_t *json_of_uri(Arena *arena, const char *path) {
    Text uri = {.arena = arena};
    if (path[0] == '/') text_add(&uri, STR("file://"));
    for (; *path; path++) {
        if (isalnum((unsigned char)*path) || strchr("-._~/", *path))
            text_add_char(&uri, *path);
        else
            text_printf(&uri, "%%%02X", (unsigned char)*path);
    }
    return json_string(text_str(&uri).data);
}

static json_t *json_of_location(const Log *log, const Record *record) {
    Arena *arena = log->arena;
    const char *path = record->source_file ? record->source_file : record->file;
    path = path_within(log->root, path_absolute(arena, log->root, path));
    json_t *artifact = json_pack("{s:o}", "uri", json_of_uri(arena, path));
    if (path[0] != '/') json_put(artifact, "uriBaseId", json_string("%SRCROOT%"));
    uint32_t line = record->source_file ? record->source_line : record->file_line;
    json_t *region = json_pack("{s:I}", "startLine", (json_int_t)(line ? line : 1));
    if (line && record->source_column) json_put(region, "startColumn", json_integer(record->source_column));
    json_t *location =
        json_pack("{s:{s:o,s:o}}", "physicalLocation", "artifactLocation", artifact, "region", region);
    if (record->kind == RECORD_VERDICT)
        json_put(
            location, "logicalLocations",
            json_pack("[{s:o,s:s}]", "name", json_of_text(arena, record_name(record)), "kind", "function"));
    return location;
}

static void add_result(Log *log, const Record *record) {
    Arena *arena = log->arena;
    Rule rule = rule_for(arena, record);
    Text text = {.arena = arena};
    uint64_t fingerprint = record->fingerprint;
    if (record->kind == RECORD_TEST) {
        text_printf(&text, "%s: %s", record->file, record->detail ? record->detail : "failed");
        fingerprint = hash_bytes(record->file, strlen(record->file));
    } else {
        record_add_text(&text, record, &(Format){0});
    }
    uint64_t occurrence = intmap_get(&log->occurrences, fingerprint) + 1;
    intmap_put(arena, &log->occurrences, fingerprint, occurrence);
    json_t *json = json_object();
    json_put(json, "ruleId", json_of_text(arena, rule.id));
    json_put(json, "ruleIndex", json_integer(index_of_rule(log, rule)));
    json_put(json, "level", json_string(!record->fails ? "note" : record->known ? "error" : rule.level));
    json_put(json, "message", json_of_message(arena, text.data));
    json_put(json, "locations", json_pack("[o]", json_of_location(log, record)));
    /* GitHub follows an alert by the first of these alone. */
    const char *digits = arena_printf(arena, "%016" PRIx64, fingerprint);
    json_put(json, "partialFingerprints",
             json_pack("{s:s,s:s}", "primaryLocationLineHash",
                       arena_printf(arena, "%s:%" PRIu64, digits, occurrence), "lockstep/v1", digits));
    json_t *suppressions = json_array();
    if (record->excuse)
        json_array_append_new(suppressions, json_pack("{s:s,s:s}", "kind", "external", "justification",
                                                      record_standing(record)));
    json_put(json, "suppressions", suppressions);
    if (record->pass)
        json_put(json, "properties",
                 json_pack("{s:o,s:I}", "pass", json_of_text(arena, record->pass), "step",
                           (json_int_t)record->step));
    json_array_append_new(log->results, json);
}

void sarif_add(Text *out, const Results *results) {
    Arena *arena = out->arena;
    Log log = {.arena = arena,
               .root = path_absolute(arena, NULL, "."),
               .rules = json_array(),
               .results = json_array()};
    uint32_t count = 0;
    bool has_failed = false;
    for (Urgency urgency = 0; urgency < URGENCY_COUNT; urgency++)
        FOR_EACH (record, results->records) {
            if (record_urgency(record) != urgency || (!record->fails && !record->fault)) continue;
            has_failed |= record->is_our_fault;
            if (count++ < MOST_RESULTS) add_result(&log, record);
        }
    json_t *invocation = json_pack("{s:b}", "executionSuccessful", !has_failed);
    if (count > MOST_RESULTS)
        json_put(invocation, "toolExecutionNotifications",
                 json_pack(
                     "[{s:o}]", "message",
                     json_of_message(arena, arena_printf(arena, "Only the first %d of %u results are listed.",
                                                         MOST_RESULTS, count))));
    json_t *run = json_object();
    json_put(run, "tool",
             json_pack("{s:{s:s,s:s*,s:o}}", "driver", "name", "lockstep", "semanticVersion",
                       results->version, "rules", log.rules));
    const char *base = strcmp(log.root, "/") == 0 ? "/" : arena_printf(arena, "%s/", log.root);
    json_put(run, "originalUriBaseIds", json_pack("{s:{s:o}}", "%SRCROOT%", "uri", json_of_uri(arena, base)));
    json_put(run, "invocations", json_pack("[o]", invocation));
    json_put(run, "columnKind", json_string("unicodeCodePoints"));
    json_put(run, "results", log.results);
    json_add_line(out,
                  json_pack("{s:s,s:s,s:[o]}", "$schema", "https://json.schemastore.org/sarif-2.1.0.json",
                            "version", "2.1.0", "runs", run));
}
