#include "workflows/lowering/example.h"

#include "workflows/fields.h"
#include "workflows/listing.h"

enum { MOST_STEPS = 24, MOST_FACTS = 40 };

const MachineStep *machine_example_fault(const MachineExample *example) {
    return example->culprit.line ? &example->culprit : &example->at;
}

/* With one space for each run of blanks. */
static const char *show_text(Arena *arena, const MachineStep *step) {
    Text text = {.arena = arena};
    bool follows_blank = false;
    for (size_t i = 0; i < step->text.size; i++) {
        char c = step->text.data[i];
        bool is_blank = c == ' ' || c == '\t' || c == '\r';
        if (!is_blank && follows_blank && text.size) text_add_char(&text, ' ');
        if (!is_blank) text_add_char(&text, c);
        follows_blank = is_blank;
    }
    return text_str(&text).data;
}

static void add_facts(Text *out, const Format *format, const char *label, const MachineFacts *facts,
                      const char *joint) {
    Words items = {0};
    FOR_EACH (fact, facts)
        VEC_PUSH(out->arena, &items,
                 fact->value ? arena_printf(out->arena, "%s%s%s", fact->name, joint, fact->value)
                             : fact->name);
    add_list(out, format, label, &items, MOST_FACTS);
}

static void add_steps(Text *out, const Format *format, const MachineExample *example) {
    Arena *arena = out->arena;
    uint32_t first = example->trace.count > MOST_STEPS ? example->trace.count - MOST_STEPS : 0, last_line = 0;
    for (uint32_t i = first; i < example->trace.count; i++)
        if (example->trace.items[i].line > last_line) last_line = example->trace.items[i].line;
    int digits = snprintf(NULL, 0, "%u", last_line);
    Listing listing = {0};
    if (first || example->untraced)
        VEC_PUSH(arena, &listing,
                 (Row){.step = NO_STEP,
                       .code = arena_printf(arena, "... %s",
                                            show_count(arena, first + example->untraced, "earlier step")),
                       .outcome = ""});
    for (uint32_t i = first; i < example->trace.count; i++) {
        const MachineStep *step = &example->trace.items[i];
        VEC_PUSH(
            arena, &listing,
            (Row){.step = i,
                  .code = arena_printf(arena, "%*u  %s", digits, step->line, show_text(arena, step)),
                  .outcome = step->effect ? step->effect : "",
                  .style = step->line == machine_example_fault(example)->line ? STYLE_BAD : STYLE_PLAIN});
    }
    listing_add(out, format, "steps", &listing, listing_width(&listing));
}

static void add_place(Text *out, const Format *format, const char *label, const MachineExample *example,
                      const MachineStep *step) {
    if (!step->line) return;
    const char *text = show_text(out->arena, step);
    add_field(out, format, label, STYLE_PLAIN,
              arena_printf(out->arena, "%s:%u%s%s", example->assembly->path, step->line, text[0] ? ": " : "",
                           text));
}

void machine_example_add(Text *out, const Format *format, const MachineExample *example) {
    add_facts(out, format, "input", &example->inputs, " = ");
    add_facts(out, format, "entry", &example->entry_registers, " = ");
    add_facts(out, format, "memory", &example->memory, " = ");
    add_facts(out, format, "calls", &example->calls, " ");
    add_steps(out, format, example);
    const MachineStep *fault = machine_example_fault(example);
    add_place(out, format, "fault", example, fault);
    if (fault->line != example->at.line) add_place(out, format, "shows", example, &example->at);
    add_facts(out, format, "final", &example->final_registers, " = ");
    if (example->trace.count)
        text_add(out, STR("  replayed on the machine semantics, and the source by the interpreter\n"));
}

static json_t *json_of_facts(Arena *arena, const MachineFacts *facts) {
    json_t *array = json_array();
    FOR_EACH (fact, facts) {
        json_t *json = json_object();
        json_put(json, "name", json_of_text(arena, fact->name));
        json_put(json, "type", json_of_text(arena, fact->type));
        json_put(json, "value", json_of_text(arena, fact->value));
        json_array_append_new(array, json);
    }
    return array;
}

static json_t *put_step(Arena *arena, json_t *json, const MachineStep *step) {
    if (!step->line) return json;
    json_put(json, "line", json_integer(step->line));
    json_put(json, "instruction", json_of_text(arena, show_text(arena, step)));
    json_put(json, "effect", json_of_text(arena, step->effect));
    return json;
}

json_t *json_of_machine_example(Arena *arena, const MachineExample *example) {
    json_t *json = json_object(), *trace = json_array();
    json_put(json, "headline", json_of_text(arena, example->headline));
    json_put(json, "inputs", json_of_facts(arena, &example->inputs));
    json_put(json, "registers", json_of_facts(arena, &example->entry_registers));
    json_put(json, "memory", json_of_facts(arena, &example->memory));
    json_put(json, "calls", json_of_facts(arena, &example->calls));
    if (example->assembly) json_put(json, "file", json_of_text(arena, example->assembly->path));
    put_step(arena, json, &example->at);
    if (example->culprit.line) json_put(json, "culprit", put_step(arena, json_object(), &example->culprit));
    FOR_EACH (step, &example->trace) json_array_append_new(trace, put_step(arena, json_object(), step));
    json_put(json, "trace", trace);
    if (example->untraced) json_put(json, "earlier_steps", json_integer((json_int_t)example->untraced));
    json_put(json, "final_registers", json_of_facts(arena, &example->final_registers));
    json_put(json, "replayed", json_true());
    return json;
}
