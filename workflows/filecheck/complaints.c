#include "workflows/filecheck/complaints.h"

#include "workflows/display.h"
#include "workflows/filecheck/scan.h"
#include "workflows/json.h"

/* Limits on the search for a near miss, and on what is shown. */
enum {
    MISS_REACH = 1 << 16,
    MISS_PATTERN_BYTES = 400,
    MAX_EXPLAINED = 100,
    MAX_REMARKS = 1000,
    LISTED_LINE_BYTES = 400
};
enum { ANYTHING = -1 };

typedef VEC(int) Sketch;

/* The cheapest way to turn some text that ends here into the start of a sketch. */
typedef struct {
    uint32_t edits;
    const char *start;
} Alignment;

/* The bytes that a pattern asks for, with ANYTHING for each regular expression. */
static Sketch sketch_of(Arena *arena, const CheckPattern *pattern, uint32_t *byte_count) {
    Sketch sketch = {0};
    FOR_EACH (part, &pattern->parts) {
        Text value = {.arena = arena};
        if (part->kind == PART_REGEX || part->kind == PART_REPEAT || pattern_add_value(&value, part))
            VEC_PUSH(arena, &sketch, ANYTHING);
        for (size_t i = 0; i < value.size && sketch.count < MISS_PATTERN_BYTES; i++, ++*byte_count)
            VEC_PUSH(arena, &sketch, (unsigned char)value.data[i]);
        if (sketch.count >= MISS_PATTERN_BYTES) break;
    }
    return sketch;
}

static Alignment cheaper(Alignment a, Alignment b, uint32_t edits) {
    return b.edits + edits < a.edits ? (Alignment){b.edits + edits, b.start} : a;
}

/* Sellers's approximate search: the edit distance, where a match may start anywhere in the line. */
static Alignment align(const Sketch *sketch, Str line, Alignment *column) {
    column[0] = (Alignment){0, line.data};
    for (uint32_t i = 0; i < sketch->count; i++)
        column[i + 1] = (Alignment){column[i].edits + (sketch->items[i] != ANYTHING), line.data};
    Alignment best = column[sketch->count];
    for (const char *c = line.data; c < line.data + line.size; c++) {
        Alignment diagonal = column[0];
        column[0].start = c + 1;
        for (uint32_t i = 0; i < sketch->count; i++) {
            uint32_t gap = sketch->items[i] != ANYTHING;
            Alignment left = column[i + 1], next = {left.edits + gap, left.start};
            next = cheaper(next, diagonal, gap && sketch->items[i] != (unsigned char)*c);
            column[i + 1] = cheaper(next, column[i], gap);
            diagonal = left;
        }
        best = cheaper(best, column[sketch->count], 0);
    }
    return best;
}

/* NULL unless some line has half of the pattern. */
static const char *nearest_miss(Arena *arena, const CheckPattern *pattern, Str searched) {
    uint32_t byte_count = 0;
    Sketch sketch = sketch_of(arena, pattern, &byte_count);
    Alignment *column = NEW_ARRAY(arena, Alignment, sketch.count + 1), best = {(byte_count + 1) / 2, NULL};
    if (searched.size > MISS_REACH) searched.size = MISS_REACH;
    for (; searched.size; scan_take(&searched, "\n"))
        best = cheaper(best, align(&sketch, scan_until(&searched, "\n"), column), 0);
    return best.start;
}

static void note(Complaints *complaints, const char *at, const char *message) {
    document_add_message(&complaints->text, complaints->input, at, "note", message);
}

/* NULL if enough have been explained. */
static Complaint *complain(Complaints *complaints, const Directive *directive, const char *place,
                           const char *problem, const char *input_place) {
    Arena *arena = complaints->text.arena;
    if (complaints->all.count == MAX_EXPLAINED) return NULL;
    const char *message = arena_printf(arena, "%.*s: %s", STR_ARG(directive->spelling), problem);
    document_add_message(&complaints->text, directive->pattern.document, place, "error", message);
    VEC_PUSH(arena, &complaints->all, (Complaint){directive, message, place, input_place});
    return &complaints->all.items[complaints->all.count - 1];
}

static void note_values(Complaints *complaints, const CheckPattern *pattern) {
    Text *out = &complaints->text;
    FOR_EACH (part, &pattern->parts) {
        Text value = {.arena = out->arena};
        if ((part->kind != PART_STRING && part->kind != PART_EXPRESSION) || pattern_add_value(&value, part))
            continue;
        text_printf(out, "note: [[%.*s]] is \"", STR_ARG(part->text));
        add_escaped(out, text_str(&value), "");
        text_add(out, STR("\"\n"));
    }
}

void complain_of_absence(Complaints *complaints, const Directive *directive, Str searched,
                         uint32_t found_count, const PatternMatch *attempt) {
    Arena *arena = complaints->text.arena;
    const CheckPattern *pattern = &directive->pattern;
    if (attempt->problem) {
        complain(complaints, directive, attempt->place, attempt->problem, searched.data);
        return;
    }
    const char *problem =
        directive->kind == DIRECTIVE_EMPTY ? "no empty line follows" : "expected string not found in input";
    if (directive->count > 1)
        problem = arena_printf(arena, "%s (found %u of %u)", problem, found_count, directive->count);
    Complaint *complaint = complain(complaints, directive, pattern->text.data, problem, searched.data);
    if (!complaint) return;
    if (searched.size > 1) scan_take(&searched, "\n");
    note(complaints, searched.data, "scanning from here");
    note_values(complaints, pattern);
    size_t odd_space = scan_find(pattern->text, "\xc2\xa0");
    if (odd_space < pattern->text.size)
        document_add_message(&complaints->text, pattern->document, pattern->text.data + odd_space, "note",
                             "this is a no-break space, which matches only itself");
    const char *miss = nearest_miss(arena, pattern, searched);
    complaint->input_place = miss ? miss : searched.data;
    if (miss) note(complaints, miss, "possible intended match here");
}

void complain_of_match(Complaints *complaints, const Directive *directive, const char *problem, Str match,
                       const char *previous) {
    if (!complain(complaints, directive, directive->pattern.text.data, problem, match.data)) return;
    note(complaints, match.data, "found here");
    if (!previous) note_values(complaints, &directive->pattern);
    if (previous) note(complaints, previous, "the previous match ended here");
    const char *newline = previous ? memchr(previous, '\n', (size_t)(match.data - previous)) : NULL;
    if (newline && directive->kind != DIRECTIVE_SAME)
        note(complaints, newline + 1, "this is the line after it");
}

void complaints_note_match(Complaints *complaints, const Directive *directive, Str match) {
    const CheckPattern *pattern = &directive->pattern;
    if (++complaints->match_count > MAX_REMARKS) return;
    document_add_message(&complaints->text, pattern->document, pattern->text.data, "remark",
                         arena_printf(complaints->text.arena, "%.*s: expected string found in input",
                                      STR_ARG(directive->spelling)));
    note(complaints, match.data, "found here");
}

void complaints_list_input(Complaints *complaints, const FileCheckFlags *flags) {
    Text *out = &complaints->text;
    uint32_t count = complaints->all.count, *marked = NEW_ARRAY(out->arena, uint32_t, count);
    if (flags->dump == DUMP_NEVER || (flags->dump == DUMP_ON_FAILURE && !count)) return;
    for (uint32_t i = 0; i < count; i++)
        marked[i] = document_position(complaints->input, complaints->all.items[i].input_place).line;
    text_add(out, STR("\nInput was:\n"));
    Str rest = complaints->input->source.text;
    bool was_listed = true;
    for (uint32_t number = 1; rest.size; number++, scan_take(&rest, "\n")) {
        Str line = scan_until(&rest, "\n");
        uint32_t distance = UINT32_MAX;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t apart = marked[i] > number ? marked[i] - number : number - marked[i];
            if (apart < distance) distance = apart;
        }
        bool is_listed = flags->dumps_all || flags->dump == DUMP_ALWAYS || distance <= flags->dump_context;
        if (was_listed && !is_listed) text_add(out, STR("      ...\n"));
        was_listed = is_listed;
        if (!is_listed) continue;
        line.size -= scan_ends(line, "\r");
        text_printf(out, "%s%6u: ", distance ? "  " : ">>", number);
        add_escaped(out, (Str){line.data, line.size < LISTED_LINE_BYTES ? line.size : LISTED_LINE_BYTES},
                    "\t");
        text_add(out, str_of(line.size > LISTED_LINE_BYTES ? "...\n" : "\n"));
    }
}

void complaints_add_json(Text *out, const Complaints *complaints, const FileCheckFlags *flags) {
    Arena *arena = out->arena;
    json_t *json = json_object(), *errors = json_array();
    FOR_EACH (complaint, &complaints->all) {
        const Document *document = complaint->directive->pattern.document;
        Position position = document_position(document, complaint->place);
        json_t *error = json_object();
        json_put(error, "file", json_of_text(arena, document->source.path));
        json_put(error, "line", json_integer(position.line));
        json_put(error, "column", json_integer(position.column));
        json_put(error, "message", json_of_text(arena, complaint->message));
        json_put(error, "input_line",
                 json_integer(document_position(complaints->input, complaint->input_place).line));
        json_array_append_new(errors, error);
    }
    json_put(json, "check_file", json_of_text(arena, flags->check_path));
    json_put(json, "input", json_of_text(arena, complaints->input->source.path));
    json_put(json, "matches", json_boolean(!complaints->all.count));
    json_put(json, "errors", errors);
    json_add_line(out, json);
}
