#include "workflows/calls.h"

#include "workflows/contents.h"
#include "workflows/data.h"
#include "workflows/display.h"

enum { MOST_WRITES = 3 };

const char *show_actor(Arena *arena, const Happening *happening) {
    const Instruction *inst = happening->inst;
    if (!inst->call)
        return arena_printf(arena, "the %s%s",
                            inst->flags & FLAG_VOLATILE                           ? "volatile "
                            : inst->opcode == OP_LOAD || inst->opcode == OP_STORE ? "atomic "
                                                                                  : "",
                            op_info[inst->opcode].spelling);
    const Value *callee = call_callee(inst);
    if (callee->kind == VALUE_INLINE_ASM) return "the assembly";
    const Global *reached = as_global(callee);
    if (!reached && happening->callee.size)
        reached = module_find(inst->block->function->global.module, happening->callee);
    return value_to_string(arena, reached ? &reached->value : callee);
}

const Type *happening_argument_type(const Happening *happening, uint32_t index) {
    const Instruction *inst = happening->inst;
    /* The operands of bundles follow the arguments, and the callee is none of them; nor is a catchpad's
     * parent. */
    uint32_t operand =
        index + (inst->call ? index >= inst->call->argument_count : inst->opcode == OP_CATCHPAD);
    return index < happening->arguments.count && operand < inst->operands.count
               ? inst_operand(inst, operand)->type
               : NULL;
}

const char *show_happening(Arena *arena, const Run *run, const Happening *happening) {
    const Instruction *inst = happening->inst;
    if (!inst->call || call_callee(inst)->kind == VALUE_INLINE_ASM)
        return arena_printf(arena, "'%s'", show_instruction(arena, inst));
    Text text = {.arena = arena};
    text_printf(&text, "%s(", show_actor(arena, happening));
    for (uint32_t i = 0; i < inst->call->argument_count && i < happening->arguments.count; i++)
        text_printf(&text, "%s%s", i ? ", " : "",
                    show_datum(arena, run, happening_argument_type(happening, i),
                               happening->arguments.items[i], false));
    text_add_char(&text, ')');
    return text.data;
}

static Text *next_clause(Text *text) {
    if (text->size) text_add(text, STR(", "));
    return text;
}

static void add_writes(Text *text, const Scenario *scenario, const Run *run, const Deed *deed) {
    const PlacedByte *bytes = deed->writes.items;
    for (uint32_t first = 0, stretches = 0, size; first < deed->writes.count; first += size) {
        size = stretch_size(bytes + first, deed->writes.count - first);
        if (stretches++ == MOST_WRITES) {
            text_printf(text, " and %s more", show_count(text->arena, deed->writes.count - first, "byte"));
            return;
        }
        text_printf(next_clause(text), "%s%s to %s", first ? "" : "writes ",
                    show_stretch(text->arena, run, bytes + first, size),
                    show_range(text->arena, scenario, run, bytes[first].object, bytes[first].offset, size));
    }
}

const char *show_conduct(Arena *arena, const Scenario *scenario, const Run *run, const Happening *happening,
                         const char *result) {
    const Deed *deed = &happening->deed;
    Text text = {.arena = arena};
    add_writes(&text, scenario, run, deed);
    FOR_EACH (freed, &deed->frees)
        text_printf(next_clause(&text), "frees %s", show_object(arena, run, *freed));
    const char *fate = deed->fate == FATE_UNWINDS         ? "unwinds"
                       : deed->fate == FATE_NEVER_RETURNS ? "never returns"
                       : happening->inst->call
                           ? arena_printf(arena, "returns%s%s", result[0] ? " " : "", result)
                           : result;
    if (fate[0]) text_printf(&text, "%s%s", text.size ? ", and " : "", fate);
    return text_str(&text).data;
}

const Happening *fatal_happening(const Run *run) {
    for (uint32_t i = run->happenings.count; i--;) {
        const Deed *deed = &run->happenings.items[i].deed;
        if (run->ending == END_NEVER ? deed->fate == FATE_NEVER_RETURNS
                                     : run->ending == END_UNWIND && deed->fate == FATE_UNWINDS &&
                                           deed->exception == run->exception)
            return &run->happenings.items[i];
    }
    return NULL;
}

const char *show_occasion(Arena *arena, const Run *run, const Happening *happening) {
    static const char *const endings[] = {"th", "st", "nd", "rd"};
    const char *actor = show_actor(arena, happening);
    uint32_t count = 0, place = 0;
    FOR_EACH (other, &run->happenings) {
        count += str_equal(other->callee, happening->callee);
        if (other == happening) place = count;
    }
    if (count < 2 || !place || !happening->callee.size) return actor;
    bool is_regular = place % 10 >= COUNT_OF(endings) || place % 100 / 10 == 1;
    return arena_printf(arena, "the %u%s call of %s", place, endings[is_regular ? 0 : place % 10], actor);
}
