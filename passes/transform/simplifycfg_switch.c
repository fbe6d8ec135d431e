#include "passes/transform/simplifycfg.h"

enum { FIRST_CASE = 2 };

static bool is_possible(const Value *chooser, const Value *label) {
    KnownBits known = known_bits(chooser);
    int64_t number;
    return !is_int_constant(label, &number) ||
           !(known.zeros & (uint64_t)number || known.ones & ~(uint64_t)number);
}

bool prune_cases(Reshaping *reshaping, Block *block) {
    Editor *ed = reshaping->ed;
    Instruction *last = block->last;
    uint32_t count = last->operands.count;
    if (last->opcode != OP_SWITCH) return false;
    for (uint32_t i = count; i > FIRST_CASE; i -= 2) {
        const Block *to = block_operand(last, i - 1);
        if (to != block_operand(last, 1) && !is_dead_end(to) &&
            is_possible(operand(last, 0), operand(last, i - 2)))
            continue;
        forget_edge(ed, block, to);
        remove_operands(ed, last, i - 2, 2);
        detach(ed, last, STR("prof"));
    }
    return last->operands.count < count;
}

/* Whether all the cases lead to one block, and their values leave no gap. */
static bool is_one_run(const Instruction *last, int64_t *least, uint32_t *count) {
    int64_t most = INT64_MIN, number;
    *least = INT64_MAX;
    *count = (last->operands.count - FIRST_CASE) / 2;
    for (uint32_t i = FIRST_CASE; i < last->operands.count; i += 2) {
        if (operand(last, i + 1) != operand(last, FIRST_CASE + 1) ||
            !is_int_constant(operand(last, i), &number))
            return false;
        if (number < *least) *least = number;
        if (number > most) most = number;
    }
    return *count && (uint64_t)most - (uint64_t)*least == *count - 1 &&
           *count <= low_mask(width_of(operand(last, 0)));
}

/* A default that cannot be taken gives its place to the last case. */
static bool reuse_dead_default(Editor *ed, Instruction *last) {
    enum { MAX_OPERANDS = FIRST_CASE + 4 };
    uint32_t count = last->operands.count;
    if (count == FIRST_CASE || count > MAX_OPERANDS || !is_dead_end(block_operand(last, 1))) return false;
    forget_edge(ed, last->block, block_operand(last, 1));
    set_operand(ed, last, 1, operand(last, count - 1));
    remove_operands(ed, last, count - 2, 2);
    detach(ed, last, STR("prof"));
    return true;
}

bool switch_to_branch(Reshaping *reshaping, Block *block) {
    Editor *ed = reshaping->ed;
    Instruction *last = block->last;
    int64_t least;
    uint32_t count;
    if (last->opcode != OP_SWITCH) return false;
    if (!is_one_run(last, &least, &count)) return reuse_dead_default(ed, last);
    Value *x = operand(last, 0);
    if (count > 1 && least) x = make_binary(ed, last, OP_SUB, 0, x, int_constant(ed, x->type, least));
    Value *test = make_compare(ed, last, count > 1 ? PREDICATE_ULT : PREDICATE_EQ, x,
                               int_constant(ed, x->type, count > 1 ? count : least));
    for (uint32_t i = 1; i < count; i++) forget_edge(ed, block, block_operand(last, FIRST_CASE + 1));
    make(ed, last, OP_BR, NULL, (Value *[]){test, operand(last, FIRST_CASE + 1), operand(last, 1)}, 3);
    erase(ed, last);
    return true;
}

/* The operands of the switch that would do what the terminator does; or none. */
static Values as_switch(Editor *ed, const Instruction *last) {
    if (last->opcode == OP_SWITCH) return last->operands;
    const Instruction *test = is_branch(last) ? as_op(operand(last, 0), OP_ICMP) : NULL;
    if (!test || !is_equality(test->predicate) || operand(test, 1)->kind != VALUE_INTEGER ||
        !only_user(ed, &test->value))
        return (Values){0};
    uint32_t on_match = test->predicate == PREDICATE_EQ ? 1 : 2;
    Value *operands[] = {operand(test, 0), operand(last, 3 - on_match), operand(test, 1),
                         operand(last, on_match)};
    return (Values){arena_copy(ed->arena, operands, COUNT_OF(operands), sizeof *operands), COUNT_OF(operands),
                    COUNT_OF(operands)};
}

static bool has_case(const Values *cases, const Value *label) {
    for (uint32_t i = FIRST_CASE; i < cases->count; i += 2)
        if (are_equal(cases->items[i], label)) return true;
    return false;
}

/* A block that only tests again what its predecessor did not match adds its cases to that one's. */
bool extend_switch(Reshaping *reshaping, Block *block) {
    Editor *ed = reshaping->ed;
    Block *before = only_predecessor(ed, block);
    Values second = as_switch(ed, block->last);
    if (!before || before == block || !second.count || is_addressed(ed, block) ||
        attachments_find(&block->last->metadata, STR("llvm.loop")))
        return false;
    if (block->first != block->last &&
        (&block->first->value != operand(block->last, 0) || block->first->next != block->last))
        return false;
    Instruction *old = before->last;
    Values first = as_switch(ed, old);
    if (!first.count || first.items[0] != second.items[0] || first.items[1] != &block->value) return false;
    /* A comparison may be well defined where its operand is not. */
    if (old->opcode != OP_SWITCH && !is_well_defined(first.items[0])) return false;
    BlockList shared = successors_of(ed, before);
    FOR_EACH_BLOCK (next, successors_of(ed, block))
        if (list_holds(&shared, next) && !phis_agree(ed, next, before, block)) return false;
    Instruction *whole = make(ed, old, OP_SWITCH, NULL, first.items, first.count);
    set_operand(ed, whole, 1, second.items[1]);
    copy_edge(ed, before, block, (Block *)second.items[1]);
    for (uint32_t i = FIRST_CASE; i < second.count; i += 2) {
        if (has_case(&first, second.items[i])) continue;
        add_operand(ed, whole, second.items[i]);
        add_operand(ed, whole, second.items[i + 1]);
        copy_edge(ed, before, block, (Block *)second.items[i + 1]);
    }
    erase_with_operands(ed, old);
    Value *chooser = operand(block->last, 0);
    cut_off(ed, block->last);
    erase_if_dead(ed, chooser);
    erase_block(ed, block);
    return true;
}
