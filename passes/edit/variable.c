#include "passes/edit/variable.h"

/* The value at the start of a block: a phi of its own, unless it turns out to be the same as something else.
 */
typedef struct Join {
    Block *block;
    Value *value; /* once it is known; from the outset for a definition */
    struct Join *same;
    BlockList froms;
    struct Join **inputs;
} Join;

typedef VEC(Join *) Joins;

static Join *settled(Editor *ed, Value *value) {
    return arena_copy(ed->arena, &(Join){.value = value}, 1, sizeof(Join));
}

void variable_define(Variable *variable, const Block *block, Value *value) {
    intmap_put_pointer(variable->ed->arena, &variable->at_ends, (uintptr_t)block,
                       settled(variable->ed, value));
}

static Join *join_at(Variable *variable, Block *block, Joins *fresh) {
    Editor *ed = variable->ed;
    Join *join = intmap_get_pointer(&variable->at_starts, (uintptr_t)block);
    if (join) return join;
    join = NEW(ed->arena, Join);
    join->block = block;
    intmap_put_pointer(ed->arena, &variable->at_starts, (uintptr_t)block, join);
    VEC_PUSH(ed->arena, fresh, join);
    return join;
}

static Join *resolved(Join *join) {
    Join *last = join;
    while (last->same) last = last->same;
    if (join->same) join->same = last;
    return last;
}

static bool are_same(const Join *a, const Join *b) {
    return a == b || (a->value && b->value && are_equal(a->value, b->value));
}

static bool collapse(Variable *variable, Join *join) {
    Join *only = NULL;
    for (uint32_t i = 0; i < join->froms.count; i++) {
        Join *input = resolved(join->inputs[i]);
        if (input == join) continue;
        if (only && !are_same(only, input)) return false;
        only = input;
    }
    join->same = only ? only
                      : settled(variable->ed, variable->initial ? variable->initial
                                                                : poison_of(variable->ed, variable->type));
    return true;
}

Value *variable_at_start(Variable *variable, Block *block) {
    Editor *ed = variable->ed;
    Joins fresh = {0};
    Join *wanted = join_at(variable, block, &fresh);
    for (uint32_t i = 0; i < fresh.count; i++) {
        Join *join = fresh.items[i];
        join->froms = predecessors_of(ed, join->block);
        join->inputs = NEW_ARRAY(ed->arena, Join *, join->froms.count);
        for (uint32_t j = 0; j < join->froms.count; j++) {
            Join *defined = intmap_get_pointer(&variable->at_ends, (uintptr_t)join->froms.items[j]);
            join->inputs[j] = defined ? defined : join_at(variable, join->froms.items[j], &fresh);
        }
    }
    for (bool has_shrunk = true; has_shrunk;) {
        has_shrunk = false;
        for (uint32_t i = fresh.count; i-- > 0;)
            has_shrunk |= !fresh.items[i]->same && collapse(variable, fresh.items[i]);
    }
    FOR_EACH (join, &fresh) {
        if ((*join)->same) continue;
        Instruction *phi = make_phi(ed, (*join)->block, variable->type);
        name_after(ed, (*join)->value = &phi->value, variable->model, ".");
        VEC_PUSH(ed->arena, &variable->phis, phi);
    }
    FOR_EACH (join, &fresh)
        for (uint32_t i = 0; !(*join)->same && i < (*join)->froms.count; i++)
            add_incoming(ed, as_inst((*join)->value), resolved((*join)->inputs[i])->value,
                         (*join)->froms.items[i]);
    return resolved(wanted)->value;
}

Value *variable_at_end(Variable *variable, Block *block) {
    const Join *defined = intmap_get_pointer(&variable->at_ends, (uintptr_t)block);
    return defined ? defined->value : variable_at_start(variable, block);
}

void variable_take_uses(Variable *variable, Instruction *inst) {
    FOR_EACH_LIVE (user, users_of(variable->ed, &inst->value))
        for (uint32_t i = 0; i < user->operands.count; i++) {
            if (operand(user, i) != &inst->value) continue;
            if (user->opcode == OP_PHI)
                set_operand(variable->ed, user, i, variable_at_end(variable, block_operand(user, i + 1)));
            else if (user->block != inst->block)
                set_operand(variable->ed, user, i, variable_at_start(variable, user->block));
        }
}
