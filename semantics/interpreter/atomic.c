#include "semantics/interpreter/atomic.h"

#include "semantics/interpreter/company.h"
#include "semantics/interpreter/float.h"
#include "semantics/interpreter/memory.h"
#include "semantics/interpreter/operand.h"
#include "semantics/interpreter/outside.h"
#include "semantics/interpreter/promise.h"
#include "semantics/interpreter/reach.h"

typedef struct {
    const Instruction *inst;
    const char *verb;
    const Shape *shape;
    Lane pointer;
    bool has_memory; /* a volatile access may be of an address that no object holds */
} Target;

void doubt_volatile(Machine *m) {
    if (function_with(m, ATTR_NOSYNC) || memory_allowed(m, MEMORY_INACCESSIBLE) != ACCESS_READ_WRITE)
        doubt_source(m, "a volatile access under nosync or memory");
}

/* What other threads may do to memory at the instruction. */
static Access access_by_others(const Instruction *inst) {
    Ordering ordering = inst->ordering;
    bool acquires = ordering == ORDERING_ACQUIRE || ordering >= ORDERING_ACQ_REL ||
                    inst->failure_ordering >= ORDERING_ACQUIRE;
    return (acquires && inst->opcode != OP_STORE ? ACCESS_WRITE : ACCESS_NONE) |
           (ordering >= ORDERING_RELEASE && inst->opcode != OP_LOAD ? ACCESS_READ : ACCESS_NONE);
}

static Bits updated(Arena *heap, RmwOperation operation, Bits old, Bits value) {
    Bits zero = bits_from_u64(heap, old.width, 0), one = bits_from_u64(heap, old.width, 1);
    switch (operation) {
    case RMW_ADD: return bits_add(heap, old, value);
    case RMW_SUB: return bits_sub(heap, old, value);
    case RMW_AND: return bits_and(heap, old, value);
    case RMW_NAND: return bits_not(heap, bits_and(heap, old, value));
    case RMW_OR: return bits_or(heap, old, value);
    case RMW_XOR: return bits_xor(heap, old, value);
    case RMW_MAX: return bits_slt(old, value) ? value : old;
    case RMW_MIN: return bits_slt(old, value) ? old : value;
    case RMW_UMAX: return bits_ult(old, value) ? value : old;
    case RMW_UMIN: return bits_ult(old, value) ? old : value;
    case RMW_UINC_WRAP: return bits_ult(old, value) ? bits_add(heap, old, one) : zero;
    case RMW_UDEC_WRAP: return bits_is_zero(old) || bits_ult(value, old) ? value : bits_sub(heap, old, one);
    case RMW_USUB_COND: return bits_ult(old, value) ? old : bits_sub(heap, old, value);
    default: return bits_ult(old, value) ? zero : bits_sub(heap, old, value);
    }
}

static Lane kernel_update(Use *use, const Lane *in) {
    return lane_of(updated(&use->m->heap, use->recipe->inst->rmw_operation, in[0].bits, in[1].bits));
}

static Content update(Machine *m, const Target *target, Content old, Content value) {
    if (target->inst->rmw_operation == RMW_XCHG) return value;
    Content *operands = arena_copy(&m->heap, (Content[]){old, value}, 2, sizeof(Content));
    if (is_float_instruction(target->inst)) return compute_float_instruction(m, target->inst, operands);
    return content_compute(m, &(Recipe){.rule = rule_lanewise,
                                        .kernel = kernel_update,
                                        .inst = target->inst,
                                        .origin = m->current,
                                        .shape = target->shape,
                                        .operands = operands,
                                        .operand_count = 2});
}

/* `*value` has no lanes unless the outside world gives it. */
static bool take_value(Machine *m, const Target *target, Content *value) {
    uint32_t size = target->shape->size;
    Cell *cells = target->has_memory ? load_cells(m, target->verb, target->pointer, size, WRITER_EVENT)
                                     : NEW_ARRAY(&m->heap, Cell, size);
    if (!cells) return false;
    if (!target->has_memory && m->scenario->starts_program)
        return unsupported(m, "a volatile load of no object");
    if (!value->count) {
        *value = content_from_cells(m, target->shape, cells, m->current);
        return !m->has_stopped;
    }
    value->count = target->shape->count;
    const Cell *given = cells_from_content(m, target->shape, *value);
    for (uint32_t i = 0; target->has_memory && i < size; i++)
        if (!cell_is_same(&cells[i], &given[i]))
            cell_at(m, target->pointer.object, pointer_offset(m, target->pointer) + i)->is_unsteady = true;
    return true;
}

static bool put_value(Machine *m, const Target *target, Content value) {
    if (!target->has_memory)
        return !m->scenario->starts_program || unsupported(m, "a volatile store to no object");
    return store_cells(m, target->verb, target->pointer, cells_from_content(m, target->shape, value),
                       target->shape->size, WRITER_EVENT);
}

static bool exchange(Machine *m, const Target *target, const Content *operands, Content *result) {
    bool fails_anyway =
        target->inst->flags & FLAG_WEAK && result->count && bits_is_zero(result->lanes[1].bits);
    Content expected = operands[1];
    if (!take_value(m, target, result)) return false;
    if (result->lanes[0].state != LANE_DEFINED || expected.lanes[0].state != LANE_DEFINED)
        doubt_rest(m, "a cmpxchg of poison or undef");
    if (!content_require_defined(m, result, "cmpxchg of") ||
        !content_require_defined(m, &expected, "cmpxchg with"))
        return false;
    address_is_seen(m, expected.lanes[0].object);
    bool succeeds = !fails_anyway && bits_equal(result->lanes[0].bits, expected.lanes[0].bits);
    *result = (Content){
        arena_copy(&m->heap, (Lane[]){result->lanes[0], lane_of_bool(succeeds)}, 2, sizeof(Lane)), 2, NULL};
    if (target->has_memory && object_at(m, target->pointer.object)->object.is_read_only)
        return undefined(m, NULL, "cmpxchg in %s, which is read-only",
                         object_name(m, target->pointer.object));
    return !succeeds || put_value(m, target, operands[2]);
}

/* Whether no other thread or device could have changed the bytes, or a plain access would then race. */
static bool is_steady(Machine *m, const Target *target) {
    const Allocation *object = object_at(m, target->pointer.object);
    if (is_kept_private(m, target->pointer.object) || object->object.is_read_only ||
        is_noalias_based(m, target->pointer.basis))
        return true;
    for (uint32_t i = 0; i < target->shape->size; i++)
        if (peek_cell(m, target->pointer.object, pointer_offset(m, target->pointer) + i).is_plain)
            return true;
    return false;
}

static bool find_target(Machine *m, Content *operands, Target *target) {
    const Instruction *inst = target->inst;
    bool stores = inst->opcode == OP_STORE;
    target->shape =
        shape_of(m, inst->opcode == OP_LOAD ? inst->value.type : inst_operand(inst, !stores)->type);
    m->step.address = operands[stores].lanes[0];
    if (!target->shape ||
        !content_require_defined(m, &operands[stores], arena_printf(&m->heap, "%s through", target->verb)))
        return false;
    target->pointer = m->step.address = operands[stores].lanes[0];
    target->has_memory =
        target->shape->size && pointer_is_dereferenceable(m, target->pointer, target->shape->size);
    if ((!(inst->flags & FLAG_VOLATILE) || m->options->company) &&
        !check_bounds(m, target->verb, target->pointer, target->shape->size))
        return false;
    if (!target->has_memory && target->pointer.object)
        doubt_source(m, "a volatile access outside its object");
    return check_alignment(m, target->verb, target->pointer, inst->align);
}

bool execute_event_access(Machine *m, const Instruction *inst, Content *result) {
    Content *operands = evaluate_operands(m, inst, inst->operands.count);
    Target target = {.inst = inst, .verb = op_info[inst->opcode].spelling};
    if (!operands || (inst->opcode != OP_FENCE && !find_target(m, operands, &target))) return false;
    bool is_volatile = inst->flags & FLAG_VOLATILE;
    /* LLVM infers willreturn over a volatile load. */
    bool must_return = !is_volatile || inst->opcode == OP_LOAD;
    Event event = {.operands = operands,
                   .operand_count = inst->operands.count,
                   .other = access_by_others(inst),
                   .is_atomic = !is_volatile,
                   .must_return = must_return};
    event.reads_memory = target.has_memory && is_steady(m, &target);
    event.is_optional = target.has_memory && (is_kept_private(m, target.pointer.object) ||
                                              object_at(m, target.pointer.object)->object.is_read_only);
    if (is_volatile) doubt_volatile(m);
    if (m->heeds_promises && event.other && !event.is_optional &&
        !str_equal(inst->sync_scope, STR("singlethread")) && function_with(m, ATTR_NOSYNC))
        return undefined(m, NULL, "%s that synchronizes in a nosync function", target.verb);
    if (!make_event(m, &event, result)) return false;
    switch (inst->opcode) {
    case OP_FENCE:
        if (m->options->company) m->options->company->fence(m->options->company->context, inst);
        return true;
    case OP_STORE: m->step.result = datum_of(operands[0]); return put_value(m, &target, operands[0]);
    case OP_CMPXCHG: return exchange(m, &target, operands, result);
    case OP_ATOMICRMW:
        return take_value(m, &target, result) &&
               put_value(m, &target, update(m, &target, *result, operands[1]));
    default:
        return take_value(m, &target, result) &&
               keep_promises(m, &(Promises){.holder = &inst->value, .metadata = &inst->metadata},
                             inst->value.type, result);
    }
}
