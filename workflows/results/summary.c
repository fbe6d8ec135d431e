#include "workflows/results/summary.h"

#include "workflows/results/code.h"
#include "workflows/verdict.h"

#include <ctype.h>
#include <stdlib.h>

/* A wider cell pushes its own row out, and not the whole column. */
enum { WIDEST_COLUMN = 44 };

/* The verdicts that have one key. */
typedef struct {
    const char *key;
    const Record *first; /* by step */
    uint32_t counts[OUTCOME_INVALID + 1], total;
    double seconds;
} Group;

typedef VEC(Group *) Groups;
/* NULL leaves the verdict out. */
typedef const char *KeyOf(Arena *arena, const Record *record);

static int compare_groups(const void *first, const void *second) {
    const Group *a = *(const Group *const *)first, *b = *(const Group *const *)second;
    uint32_t a_wrong = a->counts[OUTCOME_INVALID], b_wrong = b->counts[OUTCOME_INVALID];
    if (a_wrong != b_wrong) return a_wrong > b_wrong ? -1 : 1;
    if (a->total != b->total) return a->total > b->total ? -1 : 1;
    return strcmp(a->key, b->key);
}

/* In the order of their first verdicts. */
static Groups group_by(Arena *arena, const Records *records, KeyOf *key_of) {
    Groups groups = {0};
    StrMap by_key = {0};
    FOR_EACH (record, records) {
        const char *key = record->kind == RECORD_VERDICT ? key_of(arena, record) : NULL;
        if (!key) continue;
        Group *group = strmap_get(&by_key, str_of(key));
        if (!group) {
            group = arena_copy(arena, &(Group){.key = key, .first = record}, 1, sizeof *group);
            strmap_put(arena, &by_key, str_of(key), group);
            VEC_PUSH(arena, &groups, group);
        }
        if (record->step < group->first->step) group->first = record;
        group->counts[record->outcome]++;
        group->total++;
        group->seconds += record->seconds;
    }
    return groups;
}

/* The size of a " (f.ll:12)" at the start of `text`, or 0. */
static size_t place_size(const char *text) {
    if (text[0] != ' ' || text[1] != '(') return 0;
    size_t end = 2;
    for (int depth = 1; text[end] && (depth += (text[end] == '(') - (text[end] == ')'));) end++;
    size_t digits = end;
    while (isdigit((unsigned char)text[digits - 1])) digits--;
    return text[end] && digits < end && text[digits - 1] == ':' ? end + 1 : 0;
}

const char *reason_in_general(Arena *arena, const char *reason) {
    Text general = {.arena = arena};
    for (Str rest = str_of(reason); rest.size;) {
        const char *closing = str_starts_with(rest, STR(" '")) ? strchr(rest.data + 2, '\'') : NULL;
        size_t skipped = closing ? (size_t)(closing + 1 - rest.data) : place_size(rest.data);
        if (closing) text_add(&general, STR(" '...'"));
        rest = str_after(rest, skipped);
        if (skipped) continue;
        Str token = code_take_token(&rest);
        /* An intrinsic is the reason itself. */
        bool is_name =
            token.size > 1 && strchr("%@", token.data[0]) && !str_starts_with(token, STR("@llvm."));
        if (is_name)
            text_printf(&general, "%c...", token.data[0]);
        else
            text_add(&general, token);
    }
    return text_str(&general).data;
}

static const char *show_number(Arena *arena, uint32_t number) { return arena_printf(arena, "%u", number); }

static const char *pass_of(Arena *arena, const Record *record) {
    (void)arena;
    return record->pass ? record->pass : "(no pass)";
}

static SummaryRow pass_row(Arena *arena, const Group *group) {
    SummaryRow row = {{group->key, [MAX_SUMMARY_COLUMNS - 1] = arena_printf(arena, "%.2f", group->seconds)}};
    for (Outcome outcome = OUTCOME_VALID; outcome <= OUTCOME_INVALID; outcome++)
        row.cells[1 + outcome] = show_number(arena, group->counts[outcome]);
    return row;
}

static const char *reason_of(Arena *arena, const Record *record) {
    if (!record_is_unproved(record)) return NULL;
    return arena_printf(arena, "%s%s", record->is_our_fault ? "lockstep failed: " : "",
                        reason_in_general(arena, record->detail));
}

static SummaryRow reason_row(Arena *arena, const Group *group) {
    return (SummaryRow){{show_number(arena, group->total), outcome_name(group->first->outcome), group->key}};
}

static const char *known_kind_of(Arena *arena, const Record *record) {
    (void)arena;
    return record->known;
}

static SummaryRow known_kind_row(Arena *arena, const Group *group) {
    return (SummaryRow){{show_number(arena, group->total), group->key, group->first->known_description}};
}

/* An excused miscompile must not hide a later one that is not. */
static const char *miscompiled_function_of(Arena *arena, const Record *record) {
    if (record->outcome != OUTCOME_INVALID || record->excuse == EXCUSE_KNOWN_KIND) return NULL;
    return arena_printf(arena, "%d%s", record->excuse, record_function_key(arena, record).data);
}

static SummaryRow miscompile_row(Arena *arena, const Group *group) {
    const Record *record = group->first;
    Text note = {.arena = arena};
    text_printf(&note, "%s", record->fault);
    if (strcmp(record->need, "ordinary") != 0)
        text_printf(&note, ", needs a%s %s input", record->need[0] == 'u' ? "n" : "", record->need);
    if (record->known) text_printf(&note, ", known: %s", record->known);
    if (record->excuse) text_add(&note, STR(", in the baseline"));
    if (record->is_undone) text_add(&note, STR(", undone"));
    if (group->total > 1) text_printf(&note, "; %u more later", group->total - 1);
    const char *place = record->source_file
                            ? show_source_line(arena, record->source_file, record->source_line, 0)
                        : record->label ? record->label
                                        : show_source_line(arena, record->file, record->file_line, 0);
    return (SummaryRow){{record->shown, record->pass ? record->pass : "-",
                         record->pass ? show_number(arena, record->step) : "-", place, note.data}};
}

static const struct {
    const char *title, *alignments;
    SummaryRow headings;
    KeyOf *key_of;
    SummaryRow (*row_of)(Arena *arena, const Group *group);
    bool is_sorted;
} plans[] = {
    {"By pass",
     "lrrrrr",
     {{"pass", "valid", "bounded", "unknown", "invalid", "seconds"}},
     pass_of,
     pass_row,
     true},
    {"Unproved, by reason", "rll", {{"count", "verdict", "reason"}}, reason_of, reason_row, true},
    {"Kinds that LLVM commits knowingly",
     "rll",
     {{"count", "kind", "meaning"}},
     known_kind_of,
     known_kind_row,
     true},
    {"The first pass that went wrong",
     "llrll",
     {{"function", "pass", "step", "where", "kind"}},
     miscompiled_function_of,
     miscompile_row,
     false},
};

const char *test_outcome_name(TestOutcome outcome) {
    static const char *const names[TEST_OUTCOME_COUNT] = {[TEST_PASSED] = "passed",
                                                          [TEST_FAILED] = "failed",
                                                          [TEST_SKIPPED] = "skipped",
                                                          [TEST_BROKEN] = "broken"};
    return names[outcome];
}

static void add_tests(Arena *arena, Summary *summary, const Records *records) {
    uint32_t counts[TEST_OUTCOME_COUNT] = {0}, total = 0;
    FOR_EACH (record, records)
        if (record->kind == RECORD_TEST) counts[record->test_outcome]++, total++;
    if (!total) return;
    SummaryTable table = {.title = "Tests", .alignments = "rrrr"};
    SummaryRow headings = {0}, row = {0};
    for (TestOutcome outcome = 0; outcome < TEST_OUTCOME_COUNT; outcome++) {
        headings.cells[outcome] = test_outcome_name(outcome);
        row.cells[outcome] = show_number(arena, counts[outcome]);
    }
    VEC_PUSH(arena, &table.rows, headings);
    VEC_PUSH(arena, &table.rows, row);
    VEC_PUSH(arena, summary, table);
}

Summary summary_of(Arena *arena, const Records *records) {
    Summary summary = {0};
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        Groups groups = group_by(arena, records, plans[i].key_of);
        if (!groups.count) continue;
        if (plans[i].is_sorted) qsort(groups.items, groups.count, sizeof *groups.items, compare_groups);
        SummaryTable table = {.title = plans[i].title, .alignments = plans[i].alignments};
        VEC_PUSH(arena, &table.rows, plans[i].headings);
        FOR_EACH (group, &groups) VEC_PUSH(arena, &table.rows, plans[i].row_of(arena, *group));
        VEC_PUSH(arena, &summary, table);
    }
    add_tests(arena, &summary, records);
    return summary;
}

static void add_table(Text *out, const SummaryTable *table, const Format *format) {
    size_t columns = strlen(table->alignments), widths[MAX_SUMMARY_COLUMNS] = {0};
    FOR_EACH (row, &table->rows)
        for (size_t i = 0; i < columns; i++) {
            size_t width = strlen(row->cells[i]);
            if (width > widths[i] && width <= WIDEST_COLUMN) widths[i] = width;
        }
    text_add_char(out, '\n');
    add_styled(out, format, STYLE_STRONG, table->title);
    text_add_char(out, '\n');
    FOR_EACH (row, &table->rows) {
        for (size_t i = 0; i < columns; i++) {
            size_t width = strlen(row->cells[i]);
            int padding = width < widths[i] ? (int)(widths[i] - width) : 0;
            bool is_number = table->alignments[i] == 'r';
            text_printf(out, "  %*s", is_number ? padding : 0, "");
            add_styled(out, format, row == table->rows.items ? STYLE_FAINT : STYLE_PLAIN, row->cells[i]);
            if (!is_number && i + 1 < columns) text_printf(out, "%*s", padding, "");
        }
        text_add_char(out, '\n');
    }
}

void summary_add_text(Text *out, const Records *records, const Format *format) {
    Summary summary = summary_of(out->arena, records);
    FOR_EACH (table, &summary) add_table(out, table, format);
    if (summary.count) text_add_char(out, '\n');
}
