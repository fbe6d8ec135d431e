#include "workflows/counterpart.h"

#include "ir/print.h"
#include "workflows/display.h"

/* The source's instructions that have one key, in order. */
typedef struct {
    VEC(const Instruction *) instructions;
    uint32_t claimed;
} Candidates;

/* `counterparts` is NULL for an operand in the source, so that both sides get the source's numbers. */
static void add_operand_key(Text *key, const Counterparts *counterparts, const Value *operand) {
    const Instruction *inst = as_instruction(operand);
    if (inst && counterparts) inst = counterparts->in_source[operand->index];
    text_add_char(key, ' ');
    if (operand->kind == VALUE_ARGUMENT || inst)
        text_printf(key, "#%u", inst ? inst->value.index : operand->index);
    else if (operand->kind != VALUE_INSTRUCTION && operand->kind != VALUE_BLOCK)
        print_value(key, operand);
}

/* What is left over is matched loosely: a store by its address alone, and a call by its callee. */
typedef enum { MATCH_EXACTLY, MATCH_LOOSELY } Strictness;

static Str key_of(Arena *arena, const Counterparts *counterparts, const Instruction *inst,
                  Strictness strictness) {
    Text key = {.arena = arena};
    print_type(&key, inst->value.type);
    if (has_lasting_name(&inst->value)) {
        text_add(&key, STR(" %"));
        text_add(&key, inst->value.name);
    } else if (inst == inst->block->last && has_lasting_name(&inst->block->value)) {
        text_printf(&key, " %s ends %.*s", op_info[inst->opcode].spelling, STR_ARG(inst->block->value.name));
    } else {
        text_printf(&key, " %s %d", op_info[inst->opcode].spelling, inst->predicate);
        uint32_t first = 0, end = inst->operands.count;
        if (strictness == MATCH_LOOSELY && (inst->opcode == OP_STORE || inst->call)) {
            first = inst->call ? inst->call->argument_count : 1;
            end = first + 1;
        }
        /* A phi may read what is yet to be matched. */
        for (uint32_t i = first; i < end; i++)
            if (inst->opcode != OP_PHI || inst_operand(inst, i)->kind != VALUE_INSTRUCTION)
                add_operand_key(&key, counterparts, inst_operand(inst, i));
    }
    return text_str(&key);
}

/* `is_claimed` is by the index of a source's instruction. */
static void match_rest(Arena *arena, const Function *source, const Function *target, Strictness strictness,
                       bool *is_claimed, Counterparts *counterparts) {
    StrMap by_key = {0};
    FOR_EACH (block, &source->blocks)
        FOR_EACH_INSTRUCTION (inst, *block) {
            if (is_claimed[inst->value.index]) continue;
            Str key = key_of(arena, NULL, inst, strictness);
            Candidates *candidates = strmap_get(&by_key, key);
            if (!candidates) strmap_put(arena, &by_key, key, candidates = NEW(arena, Candidates));
            VEC_PUSH(arena, &candidates->instructions, inst);
        }
    FOR_EACH (block, &target->blocks)
        FOR_EACH_INSTRUCTION (inst, *block) {
            if (counterparts->in_source[inst->value.index]) continue;
            Candidates *candidates = strmap_get(&by_key, key_of(arena, counterparts, inst, strictness));
            if (!candidates || candidates->claimed == candidates->instructions.count) continue;
            const Instruction *old = candidates->instructions.items[candidates->claimed++];
            is_claimed[old->value.index] = true;
            counterparts->in_source[inst->value.index] = old;
            counterparts->has_common_values |= inst->value.name.size && old->opcode == inst->opcode;
        }
}

Counterparts counterparts_of(Arena *arena, const Function *source, const Function *target) {
    Counterparts counterparts = {.in_source = NEW_ARRAY(arena, const Instruction *, target->value_count)};
    bool *is_claimed = NEW_ARRAY(arena, bool, source->value_count);
    match_rest(arena, source, target, MATCH_EXACTLY, is_claimed, &counterparts);
    match_rest(arena, source, target, MATCH_LOOSELY, is_claimed, &counterparts);
    return counterparts;
}

static const Instruction *find_as_written(const Function *as_written, const Instruction *old) {
    if (old->block->function == as_written) return old;
    if (!as_written || !has_lasting_name(&old->value)) return NULL;
    FOR_EACH (block, &as_written->blocks)
        FOR_EACH_INSTRUCTION (inst, *block)
            if (!inst->value.is_numbered && str_equal(inst->value.name, old->value.name)) return inst;
    return NULL;
}

/* What `old` read in the first place where `inst` reads something else, or NULL. */
static const Value *replaced_operand(Arena *arena, const Counterparts *counterparts, const Instruction *old,
                                     const Instruction *inst) {
    if (inst->opcode == OP_PHI || old->operands.count != inst->operands.count) return NULL;
    for (uint32_t i = 0; i < inst->operands.count; i++) {
        Text before = {.arena = arena}, after = {.arena = arena};
        add_operand_key(&before, NULL, inst_operand(old, i));
        add_operand_key(&after, counterparts, inst_operand(inst, i));
        if (!str_equal(text_str(&before), text_str(&after))) return inst_operand(old, i);
    }
    return NULL;
}

static Text *next_clause(Text *text) {
    if (text->size) text_add(text, STR("; "));
    return text;
}

const char *describe_change(Arena *arena, const Counterparts *counterparts, const Instruction *inst,
                            const Function *as_written) {
    const Instruction *old = counterparts->in_source[inst->value.index];
    if (!old) return counterparts->has_common_values && inst != inst->block->last ? "new instruction" : NULL;
    Text change = {.arena = arena};
    const Value *from = &old->block->value, *to = &inst->block->value;
    if (has_lasting_name(from) && has_lasting_name(to) && !str_equal(from->name, to->name))
        text_printf(&change, "moved from %s to %s", value_to_string(arena, from), value_to_string(arena, to));
    if (old->opcode != inst->opcode || old->predicate != inst->predicate) {
        text_printf(next_clause(&change), "was %s", op_info[old->opcode].spelling);
        if (op_info[old->opcode].form == FORM_COMPARE)
            text_printf(&change, " %s", predicate_spelling(old->predicate));
    } else {
        for (Flags added = inst->flags & ~old->flags; added; added &= added - 1)
            text_printf(next_clause(&change), "%s is new", flag_spelling((Flag)(added & -added)));
        const Value *operand = replaced_operand(arena, counterparts, old, inst);
        if (!operand) return change.data;
        text_printf(next_clause(&change), "%s %s",
                    old->opcode == OP_STORE && operand == inst_operand(old, 0) ? "stored" : "read",
                    value_to_string(arena, operand));
    }
    text_add(&change, STR(" in the source"));
    const Instruction *written = find_as_written(as_written, old);
    if (written) text_printf(&change, ", %s", show_place(arena, as_written, &written->value));
    return change.data;
}
