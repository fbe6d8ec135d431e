/* The page holds the run as JSON, and its script makes elements of that with textContent alone. So no text of
 * the user's is ever read as markup, and only the rows in view cost the browser anything. */
#include "workflows/json.h"
#include "workflows/results/html_page.h"
#include "workflows/results/summary.h"
#include "workflows/results/writers.h"
#include "workflows/verdict.h"

/* Rows refer to texts by number, as most texts repeat. 0 is the empty one. */
typedef struct {
    Arena *arena;
    StrMap numbers; /* to a uint32_t */
    json_t *texts;
} Texts;

static json_t *json_of_safe(Arena *arena, const char *text) {
    Text safe = {.arena = arena};
    add_escaped(&safe, str_of(text), "\n\t");
    return json_string(text_str(&safe).data);
}

/* The styles by number, and after each its text. */
static json_t *json_of_colored(Arena *arena, const char *text) {
    json_t *json = json_array();
    Style style = STYLE_PLAIN;
    for (Str rest = str_of(text); rest.size;) {
        Str stretch = take_stretch(&rest, &style);
        if (!stretch.size) continue;
        json_array_append_new(json, json_integer(style));
        json_array_append_new(json, json_of_safe(arena, str_copy(arena, stretch).data));
    }
    return json;
}

static uint32_t number_of(Texts *texts, const char *text) {
    if (!text || !text[0]) return 0;
    uint32_t *number = strmap_get(&texts->numbers, str_of(text));
    if (number) return *number;
    number = NEW(texts->arena, uint32_t);
    *number = (uint32_t)json_array_size(texts->texts);
    strmap_put(texts->arena, &texts->numbers, str_of(text), number);
    json_array_append_new(texts->texts, json_of_safe(texts->arena, text));
    return *number;
}

static const char *name_of(Arena *arena, const Record *record) {
    if (record->kind == RECORD_TEST) return record->file;
    Record bare = *record;
    bare.is_of_unit = false;
    bare.pass = NULL;
    return record_subject(arena, &bare);
}

static const char *place_of(Arena *arena, const Record *record) {
    if (record->kind == RECORD_TEST) return NULL;
    if (!record->source_file) return show_source_line(arena, record->file, record->file_line, 0);
    const char *line = show_source_line(arena, record->source_file, record->source_line, 0);
    return strcmp(record->source_file, record->file) == 0
               ? line
               : arena_printf(arena, "%s, for %s", line, record->file);
}

static const char *tags_of(Arena *arena, const Record *record) {
    const char *standing = record->is_our_fault ? "lockstep failed" : record_standing(record);
    if (!record->known) return standing;
    bool says_more = standing[0] && record->excuse != EXCUSE_KNOWN_KIND;
    return arena_printf(arena, "known: %s%s%s", record->known, says_more ? ", " : "",
                        says_more ? standing : "");
}

/* The script's `Row` names these. */
static void add_row(Text *out, Texts *texts, json_t *bodies, StrMap *body_numbers, const Record *record) {
    Arena *arena = texts->arena;
    const char *verdict =
        record->kind == RECORD_TEST ? test_outcome_name(record->test_outcome) : outcome_name(record->outcome);
    const char *const columns[] = {
        verdict,        name_of(arena, record), record->pass, place_of(arena, record),
        record->detail, tags_of(arena, record), record->diff};
    text_add_char(out, '[');
    for (size_t i = 0; i < COUNT_OF(columns); i++) text_printf(out, "%u,", number_of(texts, columns[i]));
    Str body = str_of(record->body ? record->body : "");
    uint32_t *number = strmap_get(body_numbers, body);
    if (!number) {
        number = NEW(arena, uint32_t);
        *number = body_numbers->count;
        strmap_put(arena, body_numbers, body, number);
        json_array_append_new(bodies, json_of_colored(arena, body.data));
    }
    text_printf(out, "%u,%u,%.3f,%d]", *number, record->step, record->seconds, record->fails);
}

static json_t *json_of_summary(Arena *arena, const Records *records) {
    json_t *json = json_array();
    Summary summary = summary_of(arena, records);
    FOR_EACH (table, &summary) {
        json_t *rows = json_array();
        FOR_EACH (row, &table->rows) {
            json_t *cells = json_array();
            for (size_t i = 0; table->alignments[i]; i++)
                json_array_append_new(cells, json_of_safe(arena, row->cells[i]));
            json_array_append_new(rows, cells);
        }
        json_array_append_new(json, json_pack("{s:s,s:s,s:o}", "title", table->title, "alignments",
                                              table->alignments, "rows", rows));
    }
    return json;
}

/* Only a < could end the element early, and JSON has one only in a string. */
static void add_member(Text *out, const char *key, json_t *value) {
    Text line = {.arena = out->arena};
    json_add_line(&line, value);
    text_printf(out, ",\"%s\":", key);
    for (const char *rest = line.data; *rest;) {
        size_t size = strcspn(rest, "<");
        text_add(out, (Str){rest, size});
        if (rest[size]) text_add(out, STR("\\u003c"));
        rest += size + (rest[size] != '\0');
    }
}

static void add_data(Text *out, const Results *results) {
    Texts texts = {.arena = out->arena, .texts = json_pack("[s]", "")};
    json_t *bodies = json_array();
    StrMap body_numbers = {0};
    const char *separator = "";
    text_add(out, STR("{\"rows\":["));
    for (Urgency urgency = 0; urgency < URGENCY_COUNT; urgency++)
        FOR_EACH (record, results->records) {
            if (record_urgency(record) != urgency) continue;
            text_add(out, str_of(separator));
            add_row(out, &texts, bodies, &body_numbers, record);
            separator = ",\n";
        }
    text_add(out, STR("]\n"));
    add_member(out, "texts", texts.texts);
    add_member(out, "bodies", bodies);
    add_member(out, "summary", json_of_summary(out->arena, results->records));
    add_member(out, "about", json_pack("{s:s*}", "version", results->version));
    text_add_char(out, '}');
}

static void add_pieces(Text *out, const char *const *pieces) {
    for (; *pieces; pieces++) text_printf(out, "%s\n", *pieces);
}

void html_add(Text *out, const Results *results) {
    text_add(out, STR("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                      "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
                      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                      "<title>lockstep</title>\n<style>\n"));
    add_pieces(out, html_style);
    text_add(out, STR("</style>\n</head>\n<body>\n"));
    add_pieces(out, html_body);
    text_add(out, STR("<script type=\"application/json\" id=\"data\">"));
    add_data(out, results);
    text_add(out, STR("</script>\n<script>\n"));
    add_pieces(out, html_script);
    text_add(out, STR("</script>\n</body>\n</html>\n"));
}
