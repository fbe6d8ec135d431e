/* Verdicts and notes on their way out. */
#include "workflows/json.h"
#include "workflows/report/inquiry.h"

Checker report_relay(const Inquiry *inquiry, Text *relayed) {
    const Checker *real = inquiry->checker;
    return (Checker){.arena = inquiry->arena,
                     .settings = real->settings,
                     .unit = real->unit,
                     .relay = relayed,
                     .started = real->started,
                     .job_count = real->job_count};
}

static const char *json_with_assumptions(Arena *arena, const char *text, const Words *assumptions) {
    json_t *json = text ? json_loads(text, JSON_ALLOW_NUL, NULL) : NULL;
    if (!json) json = json_object();
    if (!json_object_get(json, "assumptions")) json_put(json, "assumptions", json_array());
    FOR_EACH (assumption, assumptions)
        json_array_append_new(json_object_get(json, "assumptions"), json_of_text(arena, *assumption));
    Text line = {.arena = arena};
    json_add_line(&line, json);
    return line.data;
}

void report_deliver(Inquiry *inquiry, Record *record, const Remarks *remarks) {
    Arena *arena = inquiry->arena;
    FOR_EACH (note, &remarks->notes) report_tell(inquiry, "%s: %s", record->label, *note);
    if (remarks->assumptions.count && record->outcome != OUTCOME_UNKNOWN) {
        Text body = {.arena = arena};
        text_add(&body, str_of(record->body ? record->body : ""));
        FOR_EACH (assumption, &remarks->assumptions)
            add_field(&body, &(Format){.has_color = true}, "assumes", STYLE_PLAIN, *assumption);
        record->body = body.data;
        record->json = json_with_assumptions(arena, record->json, &remarks->assumptions);
    }
    if (inquiry->request->writes_markdown)
        record_add_text(&inquiry->verdicts, record,
                        &(Format){.shows_stats = inquiry->checker->settings->format.shows_stats});
    Text bytes = {.arena = arena};
    record_encode(&bytes, record);
    checker_absorb(inquiry->checker, text_str(&bytes));
}

/* NULL if it has been said. */
PRINTF_LIKE(2, 0)
static const char *new_message(Inquiry *inquiry, const char *format, va_list arguments) {
    Text raw = {.arena = inquiry->arena}, safe = {.arena = inquiry->arena};
    text_vprintf(&raw, format, arguments);
    if (strmap_get(&inquiry->said, text_str(&raw))) return NULL;
    strmap_put(inquiry->arena, &inquiry->said, text_str(&raw), inquiry);
    add_escaped(&safe, scan_trim_end(text_str(&raw)), "\n");
    return safe.data;
}

void report_tell(Inquiry *inquiry, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *note = new_message(inquiry, format, arguments);
    va_end(arguments);
    if (!note) return;
    text_printf(&inquiry->notes, "%s\n", note);
    if (!inquiry->request->writes_markdown)
        print_message(arena_printf(inquiry->arena, "lockstep: note: %s\n", note));
}

void report_conclude(Inquiry *inquiry, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *conclusion = new_message(inquiry, format, arguments);
    va_end(arguments);
    if (!conclusion) return;
    if (inquiry->request->writes_markdown)
        text_printf(&inquiry->conclusions, "%s\n", conclusion);
    else if (inquiry->checker->settings->format.is_json)
        print_message(arena_printf(inquiry->arena, "lockstep: note: %s\n", conclusion));
    else
        fprintf(inquiry->checker->out, "%s\n", conclusion), fflush(inquiry->checker->out);
}

/* All that comes from the report stands in fences, which are longer than any run of backticks in them. */
static void add_fenced(Text *out, Str text) {
    size_t longest = 2;
    for (size_t i = 0, run = 0; i < text.size; i++) {
        run = text.data[i] == '`' ? run + 1 : 0;
        if (run > longest) longest = run;
    }
    char *fence = NEW_ARRAY(out->arena, char, longest + 2);
    memset(fence, '`', longest + 1);
    text_printf(out, "\n%stext\n%.*s%s\n", fence, STR_ARG(text), fence);
}

static const char *headline(const Checker *checker) {
    const uint32_t *counts = checker->outcome_counts;
    if (counts[OUTCOME_INVALID])
        return "**This is a miscompile.** Each counterexample below was replayed on both sides";
    if (counts[OUTCOME_UNKNOWN]) return "**Undecided.** No miscompile was found, but not all was proved";
    if (counts[OUTCOME_BOUNDED]) return "**No miscompile within the bounds.** That is not a proof";
    return "**No miscompile here.** Each output below is proved to refine its input";
}

void report_write_markdown(const Inquiry *inquiry, FILE *out) {
    const Checker *checker = inquiry->checker;
    Text reply = {.arena = inquiry->arena};
    bool assumes = scan_has(text_str(&inquiry->verdicts), "\n  assumes ");
    text_printf(&reply, "%s%s.\n\nChecked with lockstep", headline(checker),
                assumes ? ", under the assumptions that are listed" : "");
    const char *separator = ": ";
    for (Outcome outcome = OUTCOME_VALID; outcome <= OUTCOME_INVALID; outcome++) {
        if (!checker->outcome_counts[outcome]) continue;
        text_printf(&reply, "%s%u %s", separator, checker->outcome_counts[outcome], outcome_name(outcome));
        separator = ", ";
    }
    text_add(&reply, STR(". Line numbers are those of the report.\n"));
    add_fenced(&reply, text_str(&inquiry->verdicts));
    if (inquiry->conclusions.size) {
        text_add(&reply, STR("\nWith the passes run again:\n"));
        add_fenced(&reply, text_str(&inquiry->conclusions));
    }
    if (inquiry->notes.size) {
        text_add(&reply, STR("\n<details><summary>How the report was read</summary>\n"));
        add_fenced(&reply, text_str(&inquiry->notes));
        text_add(&reply, STR("\n</details>\n"));
    }
    fwrite(reply.data, 1, reply.size, out);
}
