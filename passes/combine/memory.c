#include "passes/analysis/dependence.h"
#include "passes/combine/rules.h"

static Value *constant_step(Editor *ed, Instruction *inst) {
    Address step;
    if (!as_gep(&inst->value) || !step_of(ed, inst, &step) || step.stride_count) return NULL;
    bool is_plain = inst->operands.count == 2 && type_is_integer_of(inst->element_type, 8);
    return is_plain && !is_constant(step.base) ? NULL
                                               : make_offset(ed, inst, inst->flags, step.base, step.offset);
}

static Value *two_constant_steps(Editor *ed, Instruction *inst) {
    const Instruction *inner = as_gep(operand(inst, 0));
    Address first, second;
    if (!inner || !as_gep(&inst->value) || !step_of(ed, inner, &first) || !step_of(ed, inst, &second) ||
        first.stride_count || second.stride_count)
        return NULL;
    return make_offset(ed, inst, inst->flags & inner->flags & (FLAG_INBOUNDS | FLAG_NUW), first.base,
                       (int64_t)((uint64_t)first.offset + (uint64_t)second.offset));
}

static Value *step_into_array(Editor *ed, Instruction *inst) {
    if (!as_gep(&inst->value) || inst->operands.count < 3 || !is_null(operand(inst, 1)) ||
        inst->element_type->kind != TYPE_ARRAY)
        return NULL;
    inst->element_type = inst->element_type->element;
    remove_operands(ed, inst, 1, 1);
    return &inst->value;
}

static Value *known_contents(Editor *ed, Instruction *inst) {
    return is_plain_access(inst) ? loaded_in_block(ed, inst) : NULL;
}

static Value *erased(Editor *ed, Instruction *inst) {
    erase(ed, inst);
    return &inst->value;
}

static Value *stored_poison(Editor *ed, Instruction *inst) {
    return is_plain_access(inst) && operand(inst, 0)->kind == VALUE_POISON ? erased(ed, inst) : NULL;
}

static bool only_writes(Editor *ed, const Instruction *user, const Value *pointer) {
    return is_lifetime_marker(user) ||
           (written_place(ed, user).pointer == pointer && operand(user, user->opcode != OP_STORE) != pointer);
}

static Value *never_read(Editor *ed, Instruction *inst) {
    Instructions doomed = {0};
    VEC_PUSH(ed->arena, &doomed, inst);
    for (uint32_t i = 0; i < doomed.count; i++)
        FOR_EACH_LIVE (user, users_of(ed, &doomed.items[i]->value)) {
            if (inst->flags ||
                (user->opcode != OP_GETELEMENTPTR && !only_writes(ed, user, &doomed.items[i]->value)))
                return NULL;
            VEC_PUSH(ed->arena, &doomed, user);
        }
    FOR_EACH_LIVE (part, doomed) erase(ed, part);
    return &inst->value;
}

static Value *idle_transfer(Editor *ed, Instruction *inst) {
    bool is_idle = (is_copy(inst) || is_fill(inst)) &&
                   (is_null(operand(inst, 2)) || operand(inst, 0) == operand(inst, 1));
    return is_idle ? erased(ed, inst) : NULL;
}

static Value *small_fill(Editor *ed, Instruction *inst) {
    uint32_t exponent;
    if (!is_fill(inst) || !is_power_of_two(operand(inst, 2), &exponent) || exponent > 3) return NULL;
    Value *filling = filled_value(ed, inst, type_integer(ed->types, 8U << exponent));
    const Attr *align = argument_attr(inst, 0, ATTR_ALIGN);
    return filling ? &make_store(ed, inst, filling, operand(inst, 0), align ? align->number : 1)->value
                   : NULL;
}

static Value *returned_argument(Editor *ed, Instruction *inst) {
    for (uint32_t i = 0;
         use_count(ed, &inst->value) && !(inst->flags & FLAG_MUSTTAIL) && i < inst->call->argument_count;
         i++) {
        if (!argument_attr(inst, i, ATTR_RETURNED) || operand(inst, i)->type != inst->value.type ||
            !is_well_defined(operand(inst, i)))
            continue;
        replace_uses(ed, &inst->value, operand(inst, i));
        return &inst->value;
    }
    return NULL;
}

static const Rule rules[] = {
    {"&p[C].field = p + D", ON(GETELEMENTPTR), constant_step},
    {"(p + C) + D = p + (C + D)", ON(GETELEMENTPTR), two_constant_steps},
    {"&p[0][i] = &p[i]", ON(GETELEMENTPTR), step_into_array},
    {"a load gives what is known to be there", ON(LOAD), known_contents},
    {"a store of poison does nothing", ON(STORE), stored_poison},
    {"an alloca that is never read goes, with its stores", ON(ALLOCA), never_read},
    {"a copy of nothing, or onto itself, does nothing", ON(CALL), idle_transfer},
    {"memset of a word = store", ON(CALL), small_fill},
    {"f(returned x) = x", ON(CALL), returned_argument},
};

const RuleGroup combine_memory_rules = {rules, COUNT_OF(rules)};
