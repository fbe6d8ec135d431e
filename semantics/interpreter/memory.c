#include "semantics/interpreter/memory.h"

#include "semantics/interpreter/heap.h"
#include "semantics/interpreter/machine.h"
#include "semantics/interpreter/operand.h"
#include "semantics/interpreter/promise.h"
#include "semantics/interpreter/reach.h"
#include "semantics/interpreter/sharing.h"
#include "semantics/interpreter/space.h"
#include "semantics/interpreter/touch.h"

#include <inttypes.h>

enum { BYTES_IN_A_STEP = 64 };

Lane moved_by(Lane pointer, uint64_t bytes) {
    pointer.bits = bits_from_u64(NULL, pointer.bits.width, pointer.bits.word + bytes);
    return pointer;
}

bool check_bounds(Machine *m, const char *verb, Lane pointer, uint64_t size) {
    const Allocation *object = pointer.object ? object_at(m, pointer.object) : NULL;
    if (object && object->storage == STORAGE_LABEL)
        return unsupported(m, "a %s through a block's address", verb);
    if (strays_into_aperture(m, pointer, size)) doubt_source(m, "a global access within an aperture");
    if (object && !object->is_dead && pointer_is_within(m, pointer, size)) return true;
    doubt_bad_access(m, pointer);
    if (!object)
        return undefined(m, NULL, "%s through %s", verb,
                         bits_is_zero(pointer.bits) ? "a null pointer" : "a pointer to no object");
    if (object->object.is_freed) return undefined(m, NULL, "%s in an object that has been freed", verb);
    if (object->is_dead)
        return undefined(m, NULL, "%s in %s, %s", verb, object_name(m, pointer.object),
                         object->is_dormant ? "outside its lifetime" : "whose function has returned");
    return undefined(m, NULL, "%" PRIu64 "-byte %s at offset %" PRId64 " of %s, whose size is %" PRIu64, size,
                     verb, pointer_signed_offset(m, pointer), object_name(m, pointer.object),
                     object->object.size);
}

bool check_alignment(Machine *m, const char *verb, Lane pointer, uint64_t align) {
    const Allocation *object = pointer_is_placed_by_run(m, pointer) ? object_at(m, pointer.object) : NULL;
    /* A function that has not looked at addresses runs alike wherever the alloca lies, a bad place too. */
    if (object && align > object->align && !m->run.saw_stack_address)
        return undefined(m, NULL, "%s with align %" PRIu64 " in %s, which has only align %" PRIu64, verb,
                         align, object_name(m, pointer.object), object->align);
    if (object && align > object->align) address_is_seen(m, pointer.object);
    return pointer.bits.word % align == 0 ||
           undefined(m, NULL, "%s at an address that is not a multiple of %" PRIu64, verb, align);
}

bool afford_bytes(Machine *m, uint64_t size) {
    return size > MEMORY_LIMIT / sizeof(Cell) / 2 ? out_of_memory(m) : spend(m, size / BYTES_IN_A_STEP);
}

Access access_allowed_here(Machine *m, Lane pointer) {
    const Instruction *inst = as_instruction(m->current);
    const Allocation *object = object_at(m, pointer.object);
    if (m->heeds_promises && inst && inst->flags & (FLAG_TAIL | FLAG_MUSTTAIL) &&
        inst->block->function == running_function(m) && object->storage == STORAGE_STACK &&
        object->made_at >= top_frame(m)->entered_at &&
        contract_argument_with(&(Contract){.call = inst}, ATTR_BYVAL) == AT_FUNCTION)
        return ACCESS_NONE;
    return access_allowed(m, pointer);
}

bool can_read(Machine *m, Lane pointer, uint64_t offset) {
    pointer = moved_by(pointer, offset - pointer_offset(m, pointer));
    Touch touch = touch_of(m, pointer, 1, TOUCH_READ);
    return !touch_conflicts(m, &touch) && !reads_as_poison(m, pointer, ACCESS_READ, offset);
}

static bool is_forbidden(Machine *m, const char *verb, Lane pointer) {
    return undefined(m, NULL, "%s in %s, which an attribute forbids", verb, object_name(m, pointer.object));
}

/* Whether the bytes are those of an alloca outside its lifetime. */
static bool is_dormant_room(Machine *m, Lane pointer, uint64_t size) {
    return pointer.object && object_at(m, pointer.object)->is_dormant && pointer_is_within(m, pointer, size);
}

static Cell *dormant_cells(Machine *m, uint64_t size) {
    Cell *cells = NEW_ARRAY(&m->heap, Cell, size);
    const PoisonOrigin *origin =
        plain_poison_origin(m, m->current, "it reads an alloca outside its lifetime");
    for (uint64_t i = 0; i < size; i++) cells[i] = (Cell){.byte.poison = UINT8_MAX, .origin = origin};
    return cells;
}

Cell *load_cells(Machine *m, const char *verb, Lane pointer, uint64_t size, Writer reader) {
    if (!size) return NEW(&m->heap, Cell);
    if (is_dormant_room(m, pointer, size)) return afford_bytes(m, size) ? dormant_cells(m, size) : NULL;
    if (!check_bounds(m, verb, pointer, size) || !afford_bytes(m, size)) return NULL;
    Access allowed = access_allowed_here(m, pointer);
    /* The memory attribute does not speak of constant memory, such as a kernel's hidden arguments. */
    if (m->options->company && object_at(m, pointer.object)->object.is_read_only) allowed = ACCESS_READ;
    if (allowed == ACCESS_NONE) is_forbidden(m, verb, pointer);
    if (m->has_stopped || !make_touch(m, touch_of(m, pointer, size, TOUCH_READ))) return NULL;
    Cell *cells = read_cells(m, pointer, size, reader == WRITER_PLAIN);
    if (!share_load(m, pointer, cells, size)) return NULL;
    for (uint64_t i = 0; (pointer.basis || !(allowed & ACCESS_READ)) && i < size; i++)
        if (reads_as_poison(m, pointer, allowed, pointer_offset(m, pointer) + i))
            cells[i] =
                (Cell){.byte.poison = UINT8_MAX,
                       .origin = plain_poison_origin(m, m->current, "an attribute hides what it reads")};
    return m->has_stopped ? NULL : cells;
}

static bool check_store(Machine *m, const char *verb, Lane pointer, uint64_t size) {
    if (!check_bounds(m, verb, pointer, size)) return false;
    if (object_at(m, pointer.object)->object.is_read_only)
        return undefined(m, NULL, "%s to %s, which is read-only", verb, object_name(m, pointer.object));
    if (!(access_allowed_here(m, pointer) & ACCESS_WRITE)) return is_forbidden(m, verb, pointer);
    return afford_bytes(m, size);
}

bool store_cells(Machine *m, const char *verb, Lane pointer, const Cell *cells, uint64_t size,
                 Writer writer) {
    if (!size) return true;
    if (!check_store(m, verb, pointer, size)) return false;
    Touch touch = touch_of(m, pointer, size, TOUCH_WRITE);
    touch.is_stray = writer == WRITER_CALLEE;
    if (!make_touch(m, touch)) return false;
    for (uint64_t i = 0; i < size; i++)
        if (cells[i].basis && !check_stored(m, cells[i].basis, pointer.object)) return false;
    write_cells(m, pointer, cells, size, writer);
    return !m->has_stopped && share_store(m, pointer, cells, size);
}

bool fill_cells(Machine *m, const char *verb, Lane pointer, Cell cell, uint64_t size, Writer writer) {
    if (size && !check_store(m, verb, pointer, size)) return false;
    Cell *cells = NEW_ARRAY(&m->heap, Cell, size);
    for (uint64_t i = 0; i < size; i++) cells[i] = cell;
    return store_cells(m, verb, pointer, cells, size, writer);
}

/* Checks all that a load and a store have in common, and gives the pointer. */
static bool start_access(Machine *m, const Instruction *inst, const Shape *shape, Lane *pointer) {
    bool stores = inst->opcode == OP_STORE;
    const char *verb = op_info[inst->opcode].spelling;
    Content address;
    if (!evaluate(m, inst_operand(inst, stores), &address)) return false;
    m->step.address = address.lanes[0];
    if (!content_require_defined(m, &address, stores ? "store through" : "load through")) return false;
    *pointer = m->step.address = address.lanes[0];
    /* A fault in the bounds is the one to report, and the access itself finds it. */
    bool is_there = pointer_is_dereferenceable(m, *pointer, shape->size) ||
                    (!stores && is_dormant_room(m, *pointer, shape->size));
    return !shape->size || !is_there || check_alignment(m, verb, *pointer, inst->align);
}

bool execute_load(Machine *m, const Instruction *inst, Content *result) {
    const Shape *shape = shape_of(m, inst->value.type);
    Lane pointer = {0};
    if (!shape || !start_access(m, inst, shape, &pointer)) return false;
    Cell *cells = load_cells(m, "load", pointer, shape->size, WRITER_PLAIN);
    if (!cells) return false;
    *result = content_from_cells(m, shape, cells, &inst->value);
    return keep_promises(m, &(Promises){.holder = &inst->value, .metadata = &inst->metadata},
                         inst->value.type, result);
}

bool execute_store(Machine *m, const Instruction *inst, Content *result) {
    (void)result;
    const Shape *shape = shape_of(m, inst_operand(inst, 0)->type);
    Content content;
    Lane pointer = {0};
    if (!shape || !evaluate(m, inst_operand(inst, 0), &content)) return false;
    m->step.result = datum_of(content);
    if (!start_access(m, inst, shape, &pointer) ||
        !store_cells(m, "store", pointer, cells_from_content(m, shape, content), shape->size, WRITER_PLAIN))
        return false;
    if (shape->size && m->run.saw_stack_address && !is_target(m) && !m->options->company &&
        !is_kept_private(m, pointer.object))
        escape_addresses(m, datum_of(content));
    return true;
}

static bool allocate(Machine *m, const Value *origin, const Type *type, uint64_t count, uint64_t align,
                     Content *pointer) {
    Allocation made = {.origin = origin, .storage = STORAGE_STACK, .align = align, .fill = FILL_UNDEF};
    if (__builtin_mul_overflow(scaled_size(m, type, layout_alloc_size(m->layout, type)), count,
                               &made.object.size))
        made.object.size = UINT64_MAX;
    Lane lane;
    if (!object_make(m, made, NO_OBJECT, &lane)) return false;
    *pointer = content_of_lane(m, lane);
    return true;
}

bool execute_alloca(Machine *m, const Instruction *inst, Content *result) {
    if (inst->flags) return unsupported(m, "an inalloca or swifterror alloca");
    if (!shape_of(m, inst->value.type)) return false;
    uint64_t count = 1;
    if (inst->operands.count) {
        Lane given;
        if (!evaluate_defined(m, inst_operand(inst, 0), "alloca with a count that is", &given)) return false;
        count = bits_clamped(given.bits);
    }
    if (!allocate(m, &inst->value, inst->element_type, count, inst->align, result)) return false;
    Allocation *object = object_at(m, result->lanes[0].object);
    object->is_dead = object->is_dormant = starts_dead(m, inst);
    return true;
}

bool memory_pass_by_value(Machine *m, const Argument *parameter, const Type *type, Content *pointer) {
    if (!content_require_defined(m, pointer, "byval copy through")) return false;
    Lane from = pointer->lanes[0];
    const Attr *given = attrs_find(&parameter->attrs, ATTR_ALIGN);
    uint64_t align = given ? given->number : layout_abi_align(m->layout, type);
    uint64_t size = layout_alloc_size(m->layout, type);
    /* A scenario may give the copy itself, with its bytes. */
    if (from.object && from.object == object_kept_for(m, &parameter->value)) {
        if (!allocate(m, &parameter->value, type, 1, align, pointer)) return false;
        object_at(m, from.object)->fill = FILL_SCENARIO;
        return true;
    }
    if ((size && !check_bounds(m, "byval copy", from, size)) || !afford_bytes(m, size)) return false;
    /* The copy is the caller's doing, and the first function's caller is not in the run. */
    bool has_caller = m->frames.count > 1;
    m->frames.count -= has_caller;
    Cell *cells =
        has_caller ? load_cells(m, "byval copy", from, size, WRITER_PLAIN) : read_cells(m, from, size, true);
    m->frames.count += has_caller;
    if (!cells || !allocate(m, &parameter->value, type, 1, align, pointer)) return false;
    write_cells(m, pointer->lanes[0], cells, size, WRITER_PLAIN);
    return !m->has_stopped;
}
