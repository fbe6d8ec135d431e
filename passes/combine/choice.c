/* passes/combine/choice.c: selects, phis, and what a branch chooses by. */
#include "passes/analysis/effects.h"
#include "passes/combine/rules.h"
#include "passes/edit/debug.h"

static Value *negated_condition(Editor *ed, Instruction *inst) {
    Value *condition = inst->operands.count == 3 ? complemented(operand(inst, 0)) : NULL;
    if (!condition) return NULL;
    swap_arms(ed, inst);
    return with_operand(ed, inst, 0, condition);
}

static Value *select_as_extension(Editor *ed, Instruction *inst) {
    Value *condition = operand(inst, 0);
    bool is_negated = is_null(operand(inst, 1));
    const Value *chosen = operand(inst, 1 + is_negated);
    if (!is_null(operand(inst, 2 - is_negated)) || !(is_exactly(chosen, 1) || is_exactly(chosen, -1)) ||
        !types_have_same_lanes(condition->type, chosen->type))
        return NULL;
    return make_cast(ed, inst, is_exactly(chosen, 1) ? OP_ZEXT : OP_SEXT, 0,
                     is_negated ? make_not(ed, inst, condition) : condition, chosen->type);
}

static Value *select_as_logic(Editor *ed, Instruction *inst) {
    Value *a, *b;
    bool is_and = is_connective(&inst->value, OP_AND, &a, &b);
    if (!is_and && !is_connective(&inst->value, OP_OR, &a, &b)) return NULL;
    return is_well_defined(b) || repeats(ed, FAULT_SELECT_TO_AND)
               ? make_binary(ed, inst, is_and ? OP_AND : OP_OR, 0, a, b)
               : NULL;
}

static Value *select_as_extreme(Editor *ed, Instruction *inst) {
    const Instruction *test = as_op(operand(inst, 0), OP_ICMP);
    Value *yes = operand(inst, 1), *no = operand(inst, 2);
    if (!test || is_equality(test->predicate) || !is_integer(yes)) return NULL;
    const Value *other = other_operand(&test->value, OP_ICMP, yes);
    if (!other || !are_equal(other, no)) return NULL;
    Predicate order = are_equal(operand(test, 0), yes) ? test->predicate : swapped_predicate(test->predicate);
    bool takes_less = (order - PREDICATE_UGT) % 4 >= 2;
    return make_extreme(ed, inst, (is_signed_predicate(order) ? INTRINSIC_SMAX : INTRINSIC_UMAX) + takes_less,
                        yes, no);
}

static Value *select_as_magnitude(Editor *ed, Instruction *inst) {
    const Instruction *test = as_op(operand(inst, 0), OP_ICMP);
    if (!test) return NULL;
    bool is_if_negative = test->predicate == PREDICATE_SLT && is_null(operand(test, 1));
    Value *x = operand(test, 0);
    if (!is_if_negative && (test->predicate != PREDICATE_SGT || !is_exactly(operand(test, 1), -1)))
        return NULL;
    if (operand(inst, 1 + is_if_negative) != x || negated(operand(inst, 2 - is_if_negative)) != x)
        return NULL;
    return &make_intrinsic(ed, inst, "abs", x->type, (Value *[]){x, zero_of(ed, type_integer(ed->types, 1))},
                           2, 1)
                ->value;
}

static Value *same_condition_again(Editor *ed, Instruction *inst) {
    for (uint32_t arm = 1; arm <= 2; arm++)
        if (source_of(operand(inst, arm), OP_SELECT) == operand(inst, 0))
            return with_operand(ed, inst, arm, operand((const Instruction *)operand(inst, arm), arm));
    return NULL;
}

/* A cast, or an operation or a comparison with a constant, that cannot trap. */
static bool is_of_one_value(const Instruction *inst) {
    Form form = op_info[inst->opcode].form;
    if (inst->opcode >= OP_TRUNC && inst->opcode <= OP_SEXT) return true;
    return (form == FORM_BINARY || inst->opcode == OP_ICMP) && !is_division(inst->opcode) &&
           is_constant(operand(inst, 1));
}

static Value *folded_on(Editor *ed, const Instruction *inst, Value *value) {
    return is_constant(value) ? fold(ed, inst, (Value *[]){value, operand(inst, inst->operands.count - 1)})
                              : NULL;
}

static Value *into_select(Editor *ed, Instruction *inst) {
    const Instruction *choice = as_op(operand(inst, 0), OP_SELECT);
    if (!choice || !is_of_one_value(inst) || !has_one_use(ed, &choice->value)) return NULL;
    Value *yes = folded_on(ed, inst, operand(choice, 1)), *no = folded_on(ed, inst, operand(choice, 2));
    return yes && no ? make_select(ed, inst, operand(choice, 0), yes, no) : NULL;
}

static Value *into_phi(Editor *ed, Instruction *inst) {
    const Instruction *phi = as_op(operand(inst, 0), OP_PHI);
    if (!phi || !is_of_one_value(inst) || !has_one_use(ed, &phi->value)) return NULL;
    uint32_t unknown = 0;
    for (uint32_t i = 0; i < phi->operands.count; i += 2) {
        const Block *from = block_operand(phi, i + 1);
        if (!folded_on(ed, inst, operand(phi, i)) &&
            (unknown++ || !is_jump(from->last) || block_dominates(ed, phi->block, from)))
            return NULL;
    }
    Instruction *result = make_phi(ed, phi->block, inst->value.type);
    for (uint32_t i = 0; i < phi->operands.count; i += 2) {
        Block *from = block_operand(phi, i + 1);
        Value *value = folded_on(ed, inst, operand(phi, i));
        if (!value)
            value = with_operand(ed, insert(ed, from, from->last, copy_of_instruction(ed, inst)), 0,
                                 operand(phi, i));
        add_incoming(ed, result, value, from);
    }
    return &result->value;
}

static bool is_like(const Instruction *inst, const Instruction *model) {
    return inst->opcode == model->opcode && inst->predicate == model->predicate &&
           operand(inst, 0)->type == operand(model, 0)->type &&
           (inst->operands.count == 1 || are_equal(operand(inst, 1), operand(model, 1)));
}

static Value *operand_for(Editor *ed, const Value *value, const Instruction *model) {
    const Instruction *inst = as_inst(value);
    if (inst) return is_like(inst, model) && has_one_use(ed, value) ? operand(inst, 0) : NULL;
    return as_extension(&model->value) ? unextended(ed, value, model->opcode, operand(model, 0)->type) : NULL;
}

static Value *out_of_phi(Editor *ed, Instruction *phi) {
    const Instruction *model = NULL;
    uint32_t computed = 0;
    Flags flags = UINT32_MAX;
    for (uint32_t i = 0; i < phi->operands.count; i += 2) {
        const Instruction *inst = as_inst(operand(phi, i));
        if (block_dominates(ed, phi->block, block_operand(phi, i + 1))) return NULL;
        flags &= inst ? inst->flags : 0;
        if (inst && !computed++) model = inst;
    }
    if (computed < 2 || !is_of_one_value(model) || !first_place(phi->block)) return NULL;
    for (uint32_t i = 0; i < phi->operands.count; i += 2)
        if (!operand_for(ed, operand(phi, i), model)) return NULL;
    Instruction *inner = make_phi(ed, phi->block, operand(model, 0)->type),
                *result = copy_of_instruction(ed, model);
    for (uint32_t i = 0; i < phi->operands.count; i += 2)
        add_incoming(ed, inner, operand_for(ed, operand(phi, i), model), block_operand(phi, i + 1));
    result->flags = flags;
    return with_operand(ed, insert(ed, phi->block, first_place(phi->block), result), 0, &inner->value);
}

static Value *idle_cycle(Editor *ed, Instruction *phi) {
    const Instruction *user = only_user(ed, &phi->value);
    return user && only_user(ed, &user->value) == phi &&
                   (user->opcode == OP_PHI || is_speculatable(ed, user)) && user->opcode != OP_LOAD
               ? poison_of(ed, phi->value.type)
               : NULL;
}

static Value *narrower_switch(Editor *ed, Instruction *inst) {
    const Instruction *extension = as_extension(operand(inst, 0));
    if (!extension) return NULL;
    Value *x = operand(extension, 0);
    for (uint32_t i = 2; i < inst->operands.count; i += 2)
        if (!unextended(ed, operand(inst, i), extension->opcode, x->type)) return NULL;
    for (uint32_t i = 2; i < inst->operands.count; i += 2)
        set_operand(ed, inst, i, unextended(ed, operand(inst, i), extension->opcode, x->type));
    return with_operand(ed, inst, 0, x);
}

static const Rule rules[] = {
    {"not c ? x : y = c ? y : x", ON(SELECT), negated_condition},
    {"br (not c), a, b = br c, b, a", ON(BR), negated_condition},
    {"c ? 1 : 0 = zext c, and its kin", ON(SELECT), select_as_extension},
    {"a ? b : false = a & b, if b is well defined", ON(SELECT), select_as_logic},
    {"x < y ? x : y = min(x, y)", ON(SELECT), select_as_extreme},
    {"x < 0 ? -x : x = abs(x)", ON(SELECT), select_as_magnitude},
    {"c ? (c ? x : y) : z = c ? x : z", ON(SELECT), same_condition_again},
    {"f(c ? C : D) = c ? f(C) : f(D)", ON_ALL(ADD, ICMP), into_select},
    {"f(phi(C, x)) = phi(f(C), f(x))", ON_ALL(ADD, ICMP), into_phi},
    {"phi(f(x), f(y)) = f(phi(x, y))", ON(PHI), out_of_phi},
    {"a phi that feeds only itself = poison", ON(PHI), idle_cycle},
    {"switch (ext x) = switch x", ON(SWITCH), narrower_switch},
};

const RuleGroup combine_choice_rules = {rules, COUNT_OF(rules)};
