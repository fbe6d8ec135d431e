/* A suite for each file, and in it a case for each verdict and test. */
#include "workflows/results/writers.h"
#include "workflows/verdict.h"

typedef enum { CASE_PASSED, CASE_FAILURE, CASE_ERROR, CASE_SKIPPED, CASE_KIND_COUNT } CaseKind;

typedef struct {
    const char *file;
    VEC(const Record *) cases;
    uint32_t counts[CASE_KIND_COUNT], total;
    double seconds;
} Suite;

/* XML 1.0 has no way to write a control character, U+FFFE or U+FFFF. An attribute would lose its line ends.
 */
static void add_xml(Text *out, const char *text, bool is_attribute) {
    static const char *const entities[][2] = {{"&", "&amp;"},
                                              {"<", "&lt;"},
                                              {">", "&gt;"},
                                              {"\"", "&quot;"},
                                              {"\xEF\xBF\xBE", "\\EF\\BF\\BE"},
                                              {"\xEF\xBF\xBF", "\\EF\\BF\\BF"}};
    Arena scratch = {0};
    Text valid = {.arena = &scratch};
    add_escaped(&valid, str_of(text), "\n\t");
    for (Str rest = text_str(&valid); rest.size;) {
        size_t size = strcspn(rest.data, is_attribute ? "&<>\"\xEF\n\t" : "&<>\xEF"), i = 0;
        text_add(out, (Str){rest.data, size});
        rest = str_after(rest, size);
        if (!rest.size) break;
        while (i < COUNT_OF(entities) && !str_starts_with(rest, str_of(entities[i][0]))) i++;
        if (i < COUNT_OF(entities))
            text_add(out, str_of(entities[i][1]));
        else if (rest.data[0] == '\xEF')
            text_add_char(out, rest.data[0]);
        else
            text_printf(out, "&#%d;", rest.data[0]);
        rest = str_after(rest, i < COUNT_OF(entities) ? strlen(entities[i][0]) : 1);
    }
    arena_free(&scratch);
}

static void add_attribute(Text *out, const char *name, const char *value) {
    text_printf(out, " %s=\"", name);
    add_xml(out, value, true);
    text_add_char(out, '"');
}

static CaseKind kind_of(const Record *record) {
    static const CaseKind of_tests[TEST_OUTCOME_COUNT] = {[TEST_PASSED] = CASE_PASSED,
                                                          [TEST_FAILED] = CASE_FAILURE,
                                                          [TEST_SKIPPED] = CASE_SKIPPED,
                                                          [TEST_BROKEN] = CASE_ERROR};
    if (record->kind == RECORD_TEST) return of_tests[record->test_outcome];
    if (record->fails) return record->is_our_fault ? CASE_ERROR : CASE_FAILURE;
    return record->outcome == OUTCOME_VALID ? CASE_PASSED : CASE_SKIPPED;
}

static void add_outcome(Text *out, Arena *scratch, const Record *record) {
    static const char *const elements[CASE_KIND_COUNT] = {
        [CASE_FAILURE] = "failure", [CASE_ERROR] = "error", [CASE_SKIPPED] = "skipped"};
    const char *element = elements[kind_of(record)], *message = record->detail ? record->detail : "";
    Text text = {.arena = scratch};
    text_printf(out, "      <%s", element);
    if (record->kind == RECORD_VERDICT) {
        const char *standing = record_standing(record);
        message = arena_printf(scratch, "%s%s%s: %s", outcome_name(record->outcome), standing[0] ? ", " : "",
                               standing, message);
        if (record->fails) add_attribute(out, "type", outcome_name(record->outcome));
        if (record->body) record_add_text(&text, record, &(Format){0});
    } else if (record->body) {
        text_add(&text, str_of(record->body));
    }
    add_attribute(out, "message", message);
    text_add_char(out, '>');
    add_xml(out, text_str(&text).data, false);
    text_printf(out, "</%s>\n", element);
}

static void add_case(Text *out, Arena *scratch, const Record *record) {
    Record in_suite = *record;
    in_suite.is_of_unit = false;
    text_add(out, STR("    <testcase"));
    add_attribute(out, "classname", record->file);
    add_attribute(out, "name",
                  record->kind == RECORD_TEST ? record->file : record_subject(scratch, &in_suite));
    text_printf(out, " time=\"%.3f\"", record->seconds);
    if (kind_of(record) == CASE_PASSED) {
        text_add(out, STR("/>\n"));
        return;
    }
    text_add(out, STR(">\n"));
    add_outcome(out, scratch, record);
    text_add(out, STR("    </testcase>\n"));
}

static void count_case(Suite *suite, const Record *record) {
    suite->counts[kind_of(record)]++;
    suite->total++;
    suite->seconds += record->seconds;
}

static void add_counts(Text *out, const Suite *suite) {
    add_attribute(out, "name", suite->file);
    text_printf(out, " tests=\"%u\" failures=\"%u\" errors=\"%u\" time=\"%.3f\"", suite->total,
                suite->counts[CASE_FAILURE], suite->counts[CASE_ERROR], suite->seconds);
}

void junit_add(Text *out, const Results *results) {
    Arena *arena = out->arena, scratch = {0};
    Suite all = {.file = "lockstep"};
    VEC(Suite *) suites = {0};
    StrMap by_file = {0};
    FOR_EACH (record, results->records) {
        Suite *suite = strmap_get(&by_file, str_of(record->file));
        if (!suite) {
            suite = NEW(arena, Suite);
            suite->file = record->file;
            strmap_put(arena, &by_file, str_of(record->file), suite);
            VEC_PUSH(arena, &suites, suite);
        }
        VEC_PUSH(arena, &suite->cases, record);
        count_case(suite, record);
        count_case(&all, record);
    }
    text_add(out, STR("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites"));
    add_counts(out, &all);
    text_add(out, STR(">\n"));
    FOR_EACH (suite, &suites) {
        text_add(out, STR("  <testsuite"));
        add_counts(out, *suite);
        text_printf(out, " skipped=\"%u\">\n", (*suite)->counts[CASE_SKIPPED]);
        FOR_EACH (record, &(*suite)->cases) {
            add_case(out, &scratch, *record);
            arena_reset(&scratch);
        }
        text_add(out, STR("  </testsuite>\n"));
    }
    text_add(out, STR("</testsuites>\n"));
    arena_free(&scratch);
}
