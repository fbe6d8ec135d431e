#include "passes/analysis/evolution.h"

#include "passes/analysis/sum.h"

/* Sums share their parts, and a walk of one may take time that doubles with each level. */
enum { MAX_DEPTH = 8, MAX_LEAVES = 16, MAX_GUARDS = 16 };

bool is_counter(const Loop *loop, Instruction *phi, Counter *counter) {
    if (phi->opcode != OP_PHI || phi->block != loop->header || !has_evolution(&phi->value)) return false;
    Value *inputs[2] = {0};
    for (uint32_t i = 0; i < phi->operands.count; i += 2) {
        Value **input = &inputs[loop_holds(loop, block_operand(phi, i + 1))];
        if (*input && !are_equal(*input, operand(phi, i))) return false;
        *input = operand(phi, i);
    }
    if (!inputs[0] || !inputs[1]) return false;
    *counter = (Counter){phi, as_inst(inputs[1]), inputs[0], other_operand(inputs[1], OP_ADD, &phi->value)};
    if (source_of(inputs[1], OP_SUB) == &phi->value)
        counter->step = operand((const Instruction *)inputs[1], 1);
    return counter->step && is_invariant(loop, counter->step);
}

static const Sum *sum_of_counter(Evolution *evolution, const Counter *counter) {
    Editor *ed = evolution->ed;
    /* The first iteration does not read the step, and a product would. */
    if (!is_well_defined(counter->step)) return NULL;
    const Sum *iteration = sum_of_atom(ed, counter->phi->value.type, (Atom){.kind = ATOM_ITERATION});
    return sum_plus(ed, evolution_of(evolution, counter->start), counter->next->opcode == OP_SUB ? -1 : 1,
                    sum_product(ed, evolution_of(evolution, counter->step), iteration));
}

static const Sum *sum_of_result(Evolution *evolution, Instruction *inst) {
    Editor *ed = evolution->ed;
    Counter counter;
    if (is_counter(evolution->loop, inst, &counter)) return sum_of_counter(evolution, &counter);
    bool is_cast = inst->opcode == OP_TRUNC || as_extension(&inst->value);
    if ((!is_cast && op_info[inst->opcode].form != FORM_BINARY && !is_extreme(inst_intrinsic(inst))) ||
        !has_evolution(operand(inst, 0)) || can_make_poison(inst))
        return NULL;
    const Sum *a = evolution_of(evolution, operand(inst, 0));
    if (is_cast) return sum_resized(ed, inst->opcode, a, inst->value.type);
    const Sum *b = evolution_of(evolution, operand(inst, 1));
    switch (inst->opcode) {
    case OP_ADD: return sum_plus(ed, a, 1, b);
    case OP_SUB: return sum_plus(ed, a, -1, b);
    case OP_MUL: return sum_product(ed, a, b);
    case OP_SHL: return sum_product(ed, a, sum_constant(ed, a->type, (int64_t)(UINT64_C(1) << b->constant)));
    case OP_XOR: return complemented(&inst->value) ? sum_plus(ed, b, -1, a) : NULL;
    case OP_CALL: return sum_extreme(ed, inst_intrinsic(inst), a, b);
    default: return NULL;
    }
}

static Values leaves_of(Editor *ed, const Sum *sum) {
    Values leaves = {0};
    add_leaves(ed->arena, sum, &leaves);
    return leaves;
}

const Sum *evolution_of(Evolution *evolution, Value *value) {
    Editor *ed = evolution->ed;
    int64_t number;
    if (is_int_constant(value, &number)) return sum_constant(ed, value->type, number);
    const Sum *sum = intmap_get_pointer(&evolution->sums, (uintptr_t)value);
    if (sum) return sum;
    if (evolution->depth++ < MAX_DEPTH && value->kind == VALUE_INSTRUCTION)
        sum = sum_of_result(evolution, (Instruction *)value);
    evolution->depth--;
    if (!sum || leaves_of(ed, sum).count > MAX_LEAVES)
        sum = sum_of_atom(ed, value->type, (Atom){.kind = ATOM_VALUE, .value = value});
    intmap_put_pointer(ed->arena, &evolution->sums, (uintptr_t)value, (void *)sum);
    return sum;
}

/* With no iteration, the sum must not depend on it. */
static const Sum *atom_in_iteration(Evolution *evolution, const Type *type, Atom atom, const Sum *iteration) {
    Editor *ed = evolution->ed;
    if (atom.kind == ATOM_VALUE)
        return is_invariant(evolution->loop, atom.value) ? sum_of_atom(ed, type, atom) : NULL;
    if (atom.kind == ATOM_ITERATION) return iteration ? sum_resized(ed, OP_ZEXT, iteration, type) : NULL;
    const Sum *a = sum_in_iteration(evolution, atom.operands[0], iteration);
    if (!a || atom.kind == ATOM_CAST) return a ? sum_resized(ed, atom.cast, a, type) : NULL;
    const Sum *b = sum_in_iteration(evolution, atom.operands[1], iteration);
    return !b                          ? NULL
           : atom.kind == ATOM_PRODUCT ? sum_product(ed, a, b)
                                       : sum_extreme(ed, atom.extreme, a, b);
}

const Sum *sum_in_iteration(Evolution *evolution, const Sum *sum, const Sum *iteration) {
    const Sum *result = sum_constant(evolution->ed, sum->type, sum->constant);
    FOR_EACH (addend, &sum->addends) {
        const Sum *part = atom_in_iteration(evolution, sum->type, addend->atom, iteration);
        if (!part) return NULL;
        result = sum_plus(evolution->ed, result, addend->factor, part);
    }
    return result;
}

/* The loop goes on while `first + step * iteration`, by the predicate, stands against the bound. */
typedef struct {
    Predicate predicate;
    const Sum *first, *bound;
    int64_t step;
} ExitTest;

static bool read_test(Evolution *evolution, Predicate predicate, Value *varying, Value *bound,
                      ExitTest *test) {
    Editor *ed = evolution->ed;
    const Sum *sum = evolution_of(evolution, varying);
    *test = (ExitTest){.predicate = predicate,
                       .bound = sum_in_iteration(evolution, evolution_of(evolution, bound), NULL)};
    FOR_EACH (addend, &sum->addends)
        if (addend->atom.kind == ATOM_ITERATION) test->step = addend->factor;
    const Sum *iteration = sum_of_atom(ed, sum->type, (Atom){.kind = ATOM_ITERATION});
    test->first =
        sum_in_iteration(evolution, sum_plus(ed, sum, (int64_t) - (uint64_t)test->step, iteration), NULL);
    return test->step && test->first && test->bound;
}

static bool guard_shows_start(Evolution *evolution, Guard guard, const ExitTest *test) {
    const Instruction *premise = guard.condition ? as_op(guard.condition, OP_ICMP) : NULL;
    if (!premise || operand(premise, 0)->type != test->first->type) return false;
    const Sum *earlier =
        sum_plus(evolution->ed, test->first, -1, sum_constant(evolution->ed, test->first->type, test->step));
    Predicate known = guard.holds ? premise->predicate : inverse_predicate(premise->predicate);
    for (uint32_t side = 0; side < 2; side++, known = swapped_predicate(known)) {
        const Sum *start = evolution_of(evolution, operand(premise, side));
        if (known == test->predicate &&
            sums_are_equal(evolution_of(evolution, operand(premise, !side)), test->bound) &&
            (sums_are_equal(start, test->first) || sums_are_equal(start, earlier)))
            return true;
    }
    return false;
}

/* Whether a branch before the loop shows that the first value is not past the bound. */
static bool starts_in_range(Evolution *evolution, const ExitTest *test) {
    const Cfg *cfg = cfg_of(evolution->ed);
    const Block *block = evolution->loop->header;
    for (uint32_t i = 0; i < MAX_GUARDS && (block = cfg->immediate_dominator[block->value.index]); i++)
        if (guard_shows_start(evolution, guard_of(evolution->ed, block), test)) return true;
    return false;
}

static const Sum *constant_exit(Editor *ed, const ExitTest *test) {
    const Type *type = test->first->type;
    Span stays = span_of_test(test->predicate, test->bound->constant, type->width);
    uint64_t mask = low_mask(type->width), position = ((uint64_t)test->first->constant - stays.low) & mask;
    if (stays.is_empty || position > stays.extent) return sum_constant(ed, type, 0);
    uint64_t stride = test->step > 0 ? (uint64_t)test->step : -(uint64_t)test->step;
    uint64_t count = (test->step > 0 ? stays.extent - position : position) / stride + 1;
    /* A long step may jump over all the values at which the loop ends. */
    return ((position + count * (uint64_t)test->step) & mask) > stays.extent
               ? sum_constant(ed, type, (int64_t)count)
               : NULL;
}

static const Sum *solve(Evolution *evolution, const ExitTest *test) {
    static const struct {
        int64_t step;
        Intrinsic clamp;
    } orders[PREDICATE_COUNT] = {[PREDICATE_ULT] = {1, INTRINSIC_UMAX},
                                 [PREDICATE_SLT] = {1, INTRINSIC_SMAX},
                                 [PREDICATE_UGT] = {-1, INTRINSIC_UMIN},
                                 [PREDICATE_SGT] = {-1, INTRINSIC_SMIN}};
    Editor *ed = evolution->ed;
    if (!test->first->addends.count && !test->bound->addends.count) return constant_exit(ed, test);
    if (test->predicate == PREDICATE_NE ? test->step != 1 && test->step != -1
                                        : test->step != orders[test->predicate].step)
        return NULL;
    const Sum *last = test->bound;
    if (test->predicate != PREDICATE_NE && !starts_in_range(evolution, test)) {
        /* The first value is then read twice. */
        Values leaves = leaves_of(ed, test->first);
        FOR_EACH (leaf, &leaves)
            if (!is_well_defined(*leaf)) return NULL;
        last = sum_extreme(ed, orders[test->predicate].clamp, last, test->first);
    }
    return test->step == 1 ? sum_plus(ed, last, -1, test->first) : sum_plus(ed, test->first, -1, last);
}

const Sum *exit_iteration(Evolution *evolution, const Block *exiting) {
    const Loop *loop = evolution->loop;
    const Instruction *branch = exiting->last,
                      *compare = is_branch(branch) ? as_op(operand(branch, 0), OP_ICMP) : NULL;
    if (!compare || !has_evolution(operand(compare, 0))) return NULL;
    bool stays_if_true = loop_holds(loop, block_operand(branch, 1));
    if (stays_if_true == loop_holds(loop, block_operand(branch, 2))) return NULL;
    FOR_EACH_BLOCK (latch, loop->latches)
        if (!block_dominates(evolution->ed, exiting, latch)) return NULL;
    Predicate stays = stays_if_true ? compare->predicate : inverse_predicate(compare->predicate);
    ExitTest test;
    bool is_read =
        read_test(evolution, stays, operand(compare, 0), operand(compare, 1), &test) ||
        read_test(evolution, swapped_predicate(stays), operand(compare, 1), operand(compare, 0), &test);
    return is_read ? solve(evolution, &test) : NULL;
}
