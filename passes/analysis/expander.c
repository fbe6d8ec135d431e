#include "passes/analysis/expander.h"

#include "passes/analysis/sum.h"

enum { MAX_CANDIDATES = 64, MAX_CHAIN = 16 };

uint32_t expansion_cost(const Sum *sum) {
    uint32_t cost = sum->addends.count ? sum->addends.count - !sum->constant : 0;
    FOR_EACH (addend, &sum->addends) {
        cost += addend->factor != 1 && addend->factor != -1;
        cost += addend->atom.kind != ATOM_VALUE;
        for (uint32_t i = 0; i < 2 && addend->atom.operands[i]; i++)
            cost += expansion_cost(addend->atom.operands[i]);
    }
    return cost;
}

static bool is_among(const Values *values, const Value *value) {
    FOR_EACH (listed, values)
        if (*listed == value) return true;
    return false;
}

/* Lists the instructions whose flags could add poison to that of the leaves. False if anything else could. */
static bool list_chain(Editor *ed, Value *value, const Values *leaves, Instructions *chain) {
    if (is_among(leaves, value) || is_well_defined(value)) return true;
    Instruction *inst = as_inst(value);
    if (!inst || chain->count == MAX_CHAIN || can_make_poison(inst)) return false;
    if (must_not_be_poison(ed, inst)) return true;
    VEC_PUSH(ed->arena, chain, inst);
    FOR_EACH (used, &inst->operands)
        if (!list_chain(ed, *used, leaves, chain)) return false;
    return true;
}

static bool make_reusable(Editor *ed, Instruction *inst, const Values *leaves) {
    Instructions chain = {0};
    if (!list_chain(ed, &inst->value, leaves, &chain)) return false;
    if (repeats(ed, FAULT_SCEV_KEEP_FLAGS)) return true;
    /* Operands first, since a flag may be earned only through one that goes. */
    for (uint32_t i = chain.count; i-- > 0;) {
        Instruction *link = chain.items[i];
        Flags kept =
            link->flags & (op_info[link->opcode].form == FORM_BINARY                     ? ensured_flags(link)
                           : link->opcode == OP_ZEXT && is_nonnegative(operand(link, 0)) ? FLAG_NNEG
                                                                                         : FLAG_TAIL);
        if (kept != link->flags) note_change(ed, link);
        link->flags = kept;
    }
    return true;
}

static Value *reused(Evolution *evolution, const Sum *sum, const Instruction *at) {
    Editor *ed = evolution->ed;
    Values leaves = {0};
    add_leaves(ed->arena, sum, &leaves);
    Instructions candidates = leaves.count ? users_of(ed, leaves.items[0]) : (Instructions){0};
    for (uint32_t i = 0; i < candidates.count && i < MAX_CANDIDATES; i++) {
        Instruction *inst = candidates.items[i];
        if (inst->opcode == OP_PHI || !has_evolution(&inst->value) || !is_available(ed, &inst->value, at))
            continue;
        if (sums_are_equal(evolution_of(evolution, &inst->value), sum) && make_reusable(ed, inst, &leaves))
            return &inst->value;
        FOR_EACH_LIVE (user, users_of(ed, &inst->value)) VEC_PUSH(ed->arena, &candidates, user);
    }
    return NULL;
}

static Value *expand_atom(Evolution *evolution, const Type *type, const Atom *atom, Instruction *at) {
    Editor *ed = evolution->ed;
    if (atom->kind == ATOM_VALUE) return atom->value;
    Value *existing = reused(evolution, sum_of_atom(ed, type, *atom), at);
    if (existing) return existing;
    Value *a = expand(evolution, atom->operands[0], at);
    if (atom->kind == ATOM_CAST) return make_cast(ed, at, atom->cast, 0, a, type);
    Value *b = expand(evolution, atom->operands[1], at);
    return atom->kind == ATOM_PRODUCT ? make_binary(ed, at, OP_MUL, 0, a, b)
                                      : make_extreme(ed, at, atom->extreme, a, b);
}

Value *expand(Evolution *evolution, const Sum *sum, Instruction *at) {
    Editor *ed = evolution->ed;
    Value *result = expansion_cost(sum) ? reused(evolution, sum, at) : NULL;
    if (result) return result;
    int64_t constant = sum->constant;
    /* What is subtracted comes last, so that it needs no negation. */
    for (uint32_t subtracts = 0; subtracts < 2; subtracts++)
        FOR_EACH (addend, &sum->addends) {
            if ((addend->factor == -1) != subtracts) continue;
            Value *part = expand_atom(evolution, sum->type, &addend->atom, at);
            if (!subtracts && addend->factor != 1)
                part = make_binary(ed, at, OP_MUL, 0, part, int_constant(ed, sum->type, addend->factor));
            if (subtracts && !result) {
                result = int_constant(ed, sum->type, constant);
                constant = 0;
            }
            result = result ? make_binary(ed, at, subtracts ? OP_SUB : OP_ADD, 0, result, part) : part;
        }
    if (!result) return int_constant(ed, sum->type, constant);
    return constant ? make_binary(ed, at, OP_ADD, 0, result, int_constant(ed, sum->type, constant)) : result;
}
