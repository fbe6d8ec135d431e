#include "workflows/listing.h"

#include "workflows/calls.h"
#include "workflows/data.h"

enum { WHOLE_RUN_ROWS = 12, CUT_RUN_ROWS = 12, WIDEST_COLUMN = 60, LONGEST_CODE = 160, GUTTER = 3 };
/* Past so many steps a run is mostly loops, and each instruction gets only so many rows. */
enum { LONG_RUN_STEPS = 48, ROWS_OF_AN_INSTRUCTION = 2 };

const char *show_ending(Arena *arena, const Run *run) {
    const Type *type = function_result_type(run->function);
    switch (run->ending) {
    case END_RETURN:
        if (type->kind == TYPE_VOID) return "returns";
        return arena_printf(arena, "returns %s", show_datum(arena, run, type, run->seen.result, false));
    case END_UNWIND: return "unwinds";
    case END_NEVER: return run->cycle ? arena_printf(arena, "never returns: %s", run->why) : "never returns";
    case END_TRAP: return run->trap ? arena_printf(arena, "traps with code %u", run->trap - 1) : "traps";
    case END_UNDEFINED: return arena_printf(arena, "undefined behaviour: %s", run->why);
    case END_OUT_OF_STEPS: return arena_printf(arena, "stopped: %s", run->why);
    case END_UNSUPPORTED: return arena_printf(arena, "unsupported: %s", run->why);
    }
    return "";
}

const char *show_step_value(Arena *arena, const Run *run, uint32_t index) {
    const Step *step = &run->trace.items[index];
    const Block *destination = step_destination(run, index);
    if (step_is_decision(step) && destination)
        return arena_printf(arena, "goes to %s", value_to_string(arena, &destination->value));
    if (!step->result.count || (step->inst->call && step->inst->value.type->kind == TYPE_VOID)) return "";
    if (step->result.count == 1 && step->result.lanes[0].state == LANE_UNDEF) return "depends on undef";
    return show_datum(arena, run, step_type(step), step->result, false);
}

static void point_at_annotation(Arena *arena, Row *row, const PoisonOrigin *origin) {
    const char *annotation = show_annotation(arena, origin);
    if (!annotation) return;
    if (origin->metadata.size) row->code = arena_printf(arena, "%s, %s", row->code, annotation);
    size_t width = strlen(annotation);
    bool is_quoted = false;
    for (const char *at = row->code; *at; at++) {
        is_quoted ^= *at == '"';
        if (is_quoted || *at != ' ' || strncmp(at + 1, annotation, width) != 0) continue;
        if (!strchr(" ,)", at[1 + width])) continue;
        row->caret_column = (uint32_t)(at + 1 - row->code);
        row->caret_width = (uint32_t)width;
        return;
    }
}

/* ": nsw, but ...", ", from %x", or nothing. */
static const char *trace_poison(Arena *arena, const Dependencies *dependencies, Row *row,
                                const PoisonOrigin *origin) {
    const Step *steps = dependencies->run->trace.items;
    const Instruction *inst = steps[row->step].inst;
    uint32_t from = poison_came_from(dependencies, row->step, origin);
    if (from != NO_STEP) {
        const Instruction *giver = steps[from].inst;
        if (giver->opcode == OP_STORE) return ", as it was stored";
        return giver->value.name.size
                   ? arena_printf(arena, ", from %s", value_to_string(arena, &giver->value))
                   : "";
    }
    if (!origin || !origin->value) return "";
    if (origin->value->kind == VALUE_ARGUMENT)
        return arena_printf(arena, ", from %s", value_to_string(arena, origin->value));
    if (origin->value != &inst->value) return "";
    point_at_annotation(arena, row, origin);
    return arena_printf(arena, ": %s", show_cause(arena, origin));
}

static Row row_of(Arena *arena, const Dependencies *dependencies, uint32_t index) {
    const Run *run = dependencies->run;
    const Step *step = &run->trace.items[index];
    Row row = {.step = index, .code = show_instruction(arena, step->inst)};
    const Lane *poison = datum_poison(step->result);
    const Happening *happening = dependencies->happenings[index];
    bool is_last = index + 1 == run->trace.count && run->last == &step->inst->value;
    if (is_last) {
        row.outcome = arena_printf(arena, "%s%s", show_ending(arena, run),
                                   result_varies(run) ? ", by way of undef" : "");
        row.style = run->ending == END_UNDEFINED ? STYLE_BAD : STYLE_STRONG;
        if (run->poison && run->poison->value == run->last) point_at_annotation(arena, &row, run->poison);
    } else {
        row.outcome = show_step_value(arena, run, index);
        if (poison) {
            row.outcome = arena_printf(arena, "%s%s", row.outcome,
                                       trace_poison(arena, dependencies, &row, poison->origin));
            row.style = STYLE_DOUBT;
        }
        if (step->inst->opcode == OP_STORE)
            row.outcome =
                arena_printf(arena, "%s = %s", show_pointee(arena, run, step->address), row.outcome);
    }
    if (happening && !(is_last && run->ending == END_UNDEFINED))
        row.outcome = show_conduct(arena, dependencies->scenario, run, happening, is_last ? "" : row.outcome);
    if (is_last && step->inst->opcode == OP_LANDINGPAD && run->ending == END_UNWIND)
        row.outcome = "no clause takes the exception; unwinds";
    const Function *function = step->inst->block->function;
    if (function != run->function)
        row.note = arena_printf(arena, "in %s", value_to_string(arena, &function->global.value));
    if (strlen(row.code) > LONGEST_CODE && row.caret_column + row.caret_width <= LONGEST_CODE)
        row.code = arena_printf(arena, "%.*s...", LONGEST_CODE, row.code);
    return row;
}

static bool is_plain_jump(const Step *step) { return step->inst->opcode == OP_BR && !step_is_decision(step); }

/* `is_shown` is NULL for all the steps. Plain jumps are left out without a word. */
static Listing listing_of(Arena *arena, const Dependencies *dependencies, const bool *is_shown) {
    const Run *run = dependencies->run;
    Listing listing = {0};
    uint64_t left_out = run->untraced;
    bool has_gap = left_out > 0;
    for (uint32_t i = 0; i < run->trace.count; i++) {
        if (is_shown && !is_shown[i]) {
            left_out++;
            has_gap |= !is_plain_jump(&run->trace.items[i]);
            continue;
        }
        if (has_gap) {
            const char *gap = arena_printf(arena, "... %s", show_count(arena, left_out, "step"));
            VEC_PUSH(arena, &listing, (Row){.step = NO_STEP, .code = gap, .outcome = ""});
        }
        VEC_PUSH(arena, &listing, row_of(arena, dependencies, i));
        left_out = 0;
        has_gap = false;
    }
    return listing;
}

Listing listing_whole(Arena *arena, const Dependencies *dependencies) {
    return listing_of(arena, dependencies, NULL);
}

/* The first `key_count` steps of the slice are shown in any case. */
static void pick_rows(Arena *arena, const Run *run, const Slice *slice, uint32_t key_count, bool *is_shown) {
    bool is_long = run->cycle || run->trace.count > LONG_RUN_STEPS;
    IntMap rows_of = {0};
    memset(is_shown, 0, run->trace.count);
    for (uint32_t i = 0, rows = 0; i < slice->steps.count && rows < CUT_RUN_ROWS; i++) {
        uint32_t step = slice->steps.items[i];
        uintptr_t inst = (uintptr_t)run->trace.items[step].inst;
        uint64_t earlier = intmap_get(&rows_of, inst);
        if (is_long && i >= key_count && earlier >= (run->cycle ? 1 : ROWS_OF_AN_INSTRUCTION)) continue;
        intmap_put(arena, &rows_of, inst, earlier + 1);
        is_shown[step] = true;
        rows++;
    }
}

Listing listing_cut(Arena *arena, const Dependencies *dependencies, const StepList *key_steps) {
    const Run *run = dependencies->run;
    bool *is_shown = NEW_ARRAY(arena, bool, run->trace.count);
    uint32_t rows = 0;
    for (uint32_t i = 0; i < run->trace.count; i++)
        rows += is_shown[i] = !is_plain_jump(&run->trace.items[i]);
    if (rows <= WHOLE_RUN_ROWS && !run->cycle) return listing_of(arena, dependencies, is_shown);

    Slice slice = slice_new(arena, run);
    slice_add(arena, &slice, run->trace.count - 1);
    FOR_EACH (step, key_steps) slice_add(arena, &slice, *step);
    for (uint32_t i = run->trace.count; i-- && slice.steps.count < CUT_RUN_ROWS / 2;)
        if (dependencies->happenings[i] && dependencies->happenings[i]->deed.fate != FATE_RETURNS)
            slice_add(arena, &slice, i);
    uint32_t key_count = slice.steps.count;
    slice_close(arena, &slice, dependencies);
    for (uint32_t i = run->trace.count; i-- && slice.steps.count < CUT_RUN_ROWS;) {
        if (!step_is_decision(&run->trace.items[i])) continue;
        slice_add(arena, &slice, i);
        slice_close(arena, &slice, dependencies);
    }
    pick_rows(arena, run, &slice, key_count, is_shown);
    return listing_of(arena, dependencies, is_shown);
}

uint32_t listing_width(const Listing *listing) {
    size_t width = 0;
    FOR_EACH (row, listing) {
        size_t size = strlen(row->code);
        if (size > width && size <= WIDEST_COLUMN) width = size;
    }
    return (uint32_t)width;
}

static void add_caret(Text *out, const Format *format, const Row *row) {
    char *caret = memset(arena_alloc(out->arena, row->caret_width + 1, 1), '~', row->caret_width);
    caret[0] = '^';
    text_printf(out, "%*s", (int)(FIELD_COLUMN + row->caret_column), "");
    add_styled(out, format, STYLE_BAD, caret);
    text_add_char(out, '\n');
}

void listing_add(Text *out, const Format *format, const char *label, const Listing *listing, uint32_t width) {
    FOR_EACH (row, listing) {
        add_label(out, format, row == listing->items ? label : "");
        add_styled(out, format, row->step == NO_STEP ? STYLE_FAINT : STYLE_PLAIN, row->code);
        size_t size = strlen(row->code);
        if (row->outcome[0] || row->note)
            text_printf(out, "%*s", GUTTER + (int)(size < width ? width - size : 0), "");
        add_styled(out, format, row->style, row->outcome);
        if (row->note) {
            if (row->outcome[0]) text_add_char(out, ' ');
            add_styled(out, format, STYLE_FAINT, arena_printf(out->arena, "(%s)", row->note));
        }
        text_add_char(out, '\n');
        if (row->caret_width) add_caret(out, format, row);
    }
}
