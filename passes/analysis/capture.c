#include "passes/analysis/capture.h"

#include "passes/analysis/effects.h"

/* From the least to the most. */
typedef enum { EXPOSURE_UNASKED, EXPOSURE_NONE, EXPOSURE_RETURNED, EXPOSURE_CAPTURED } Exposure;

static bool passes_pointer_on(const Instruction *user) {
    Opcode opcode = user->opcode;
    return opcode == OP_GETELEMENTPTR || opcode == OP_ADDRSPACECAST || opcode == OP_BITCAST ||
           opcode == OP_PHI || opcode == OP_SELECT;
}

static Exposure exposure_by(const Instruction *user, uint32_t position) {
    if (user->call)
        return position < user->call->argument_count && !may_capture(user, position) ? EXPOSURE_NONE
                                                                                     : EXPOSURE_CAPTURED;
    if (user->opcode == OP_RET) return EXPOSURE_RETURNED;
    if (passes_pointer_on(user))
        return user->value.type->kind == TYPE_POINTER ? EXPOSURE_NONE : EXPOSURE_CAPTURED;
    return user->opcode == OP_ICMP || (is_plain_access(user) && position == pointer_position(user))
               ? EXPOSURE_NONE
               : EXPOSURE_CAPTURED;
}

static Exposure exposure_of(Editor *ed, const Value *object) {
    Exposure worst = (Exposure)intmap_get(&ed->captures, (uintptr_t)object);
    if (worst) return worst;
    worst = EXPOSURE_NONE;
    IntMap seen = {0};
    VEC(const Value *) pending = {0};
    VEC_PUSH(ed->arena, &pending, object);
    while (pending.count && worst != EXPOSURE_CAPTURED) {
        const Value *pointer = pending.items[--pending.count];
        FOR_EACH_LIVE (user, users_of(ed, pointer)) {
            for (uint32_t i = 0; i < user->operands.count; i++)
                if (operand(user, i) == pointer && exposure_by(user, i) > worst) worst = exposure_by(user, i);
            if (passes_pointer_on(user) && set_add(ed->arena, &seen, user))
                VEC_PUSH(ed->arena, &pending, &user->value);
        }
    }
    intmap_put(ed->arena, &ed->captures, (uintptr_t)object, worst);
    return worst;
}

bool is_confined(Editor *ed, const Value *object) {
    return is_private_object(object) && exposure_of(ed, object) != EXPOSURE_CAPTURED;
}

static bool is_in_frame(const Value *object) {
    return as_op(object, OP_ALLOCA) || parameter_attr(object, ATTR_BYVAL);
}

bool is_dead_on_unwind(Editor *ed, const Value *object) {
    return is_in_frame(object) || parameter_attr(object, ATTR_DEAD_ON_UNWIND) ||
           (as_inst(object) && is_confined(ed, object));
}

bool is_dead_on_return(Editor *ed, const Value *object) {
    return is_in_frame(object) || parameter_attr(object, ATTR_DEAD_ON_RETURN) ||
           (as_inst(object) && is_private_object(object) && exposure_of(ed, object) == EXPOSURE_NONE);
}

/* `writable` speaks of the function's entry, and noalias carries that to later points. */
bool is_writable(const Value *object) {
    return is_in_frame(object) ||
           (parameter_attr(object, ATTR_WRITABLE) && parameter_attr(object, ATTR_NOALIAS));
}
