/* passes/transform/gvn.c: computes each value once. An instruction gives way to a like one that dominates it,
 * a load to what every path has left in its place, and a value to what the branches above it have shown it to
 * be. */
#include "passes/analysis/dependence.h"
#include "passes/analysis/simplify.h"
#include "passes/edit/debug.h"
#include "passes/transform/passes.h"

enum { MAX_ROUNDS = 3, MAX_GUARDS = 32, MAX_CALL_DISTANCE = 64 };

static uint64_t shape_hash(const Instruction *inst) {
    uint64_t operands = 0;
    FOR_EACH (used, &inst->operands) operands += hash_combine(0, value_hash(*used));
    return hash_combine(hash_combine(inst->opcode, inst->value.type->id), operands);
}

static bool is_reading_call(const Instruction *inst) {
    return inst->opcode == OP_CALL && memory_access(inst) == ACCESS_READ && is_removable(inst) &&
           is_duplicable(inst) && !result_attr(inst, ATTR_NOALIAS);
}

static bool nothing_writes_between(const Editor *ed, const Instruction *first, const Instruction *second) {
    const Instruction *inst = second;
    for (uint32_t i = 0; inst && inst != first && i < MAX_CALL_DISTANCE; i++) {
        if (memory_access(inst) & ACCESS_WRITE) return false;
        const Block *before = inst->previous ? NULL : only_predecessor(ed, inst->block);
        inst = before ? before->last : inst->previous;
    }
    return inst == first;
}

static bool can_lead(Editor *ed, const Instruction *leader, const Instruction *inst) {
    if (!leader->block || !do_the_same(leader, inst)) return false;
    if (inst->opcode == OP_PHI) return leader->block == inst->block;
    return is_reading_call(inst) ? nothing_writes_between(ed, leader, inst)
                                 : block_dominates(ed, leader->block, inst->block);
}

static Value *leader_of(Editor *ed, IntMap *table, Instruction *inst) {
    if (inst->opcode != OP_PHI && !is_pure(inst) && !is_reading_call(inst)) return NULL;
    Instructions *alike = intmap_get_pointer(table, shape_hash(inst));
    if (!alike) intmap_put_pointer(ed->arena, table, shape_hash(inst), alike = NEW(ed->arena, Instructions));
    for (uint32_t i = alike->count; i-- > 0;) {
        if (!can_lead(ed, alike->items[i], inst)) continue;
        if (!repeats(ed, FAULT_GVN_KEEP_FLAGS)) keep_common_promises(ed, alike->items[i], inst);
        return &alike->items[i]->value;
    }
    VEC_PUSH(ed->arena, alike, inst);
    return NULL;
}

/* Equal pointers may differ in provenance, so only integers are taken for one another. */
static Value *shown_by(Editor *ed, Guard guard, const Value *value) {
    if (!guard.condition) return NULL;
    if (is_boolean(value))
        return truth_constant(ed, value->type, truth_assuming(value, guard.condition, guard.holds));
    const Instruction *test = as_op(guard.condition, OP_ICMP);
    bool is_equation =
        test && test->predicate == (guard.holds ? PREDICATE_EQ : PREDICATE_NE) && operand(test, 0) == value;
    return is_equation && operand(test, 1)->kind == VALUE_INTEGER ? operand(test, 1) : NULL;
}

static Value *shown_in(Editor *ed, const Block *block, const Value *value) {
    if (is_constant(value) || value->type->kind != TYPE_INTEGER) return NULL;
    const Cfg *cfg = cfg_of(ed);
    for (uint32_t i = 0; block && i < MAX_GUARDS; i++, block = cfg->immediate_dominator[block->value.index]) {
        Value *shown = shown_by(ed, guard_of(ed, block), value);
        if (shown) return shown;
    }
    return NULL;
}

static bool number(Editor *ed, IntMap *table, Instruction *inst) {
    bool has_learnt = false;
    for (uint32_t i = 0; inst->opcode != OP_PHI && i < inst->operands.count; i++) {
        Value *old = operand(inst, i), *shown = shown_in(ed, inst->block, old);
        if (!shown) continue;
        has_learnt = true;
        set_operand(ed, inst, i, shown);
        erase_if_dead(ed, old);
    }
    if (simplify(ed, inst)) return true;
    Value *value = inst->opcode == OP_LOAD && is_plain_access(inst) ? loaded_on_all_paths(ed, inst)
                                                                    : leader_of(ed, table, inst);
    if (!value) return has_learnt;
    replace_uses(ed, &inst->value, value);
    erase_with_operands(ed, inst);
    return true;
}

void run_gvn(Editor *ed) {
    bool has_changed = true;
    for (uint32_t round = 0; has_changed && round < MAX_ROUNDS; round++) {
        IntMap table = {0};
        has_changed = false;
        FOR_EACH_LIVE (inst, instructions_in_order(ed)) has_changed |= number(ed, &table, inst);
    }
}
