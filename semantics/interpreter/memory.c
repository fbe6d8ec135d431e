#include "semantics/interpreter/memory.h"

#include "semantics/interpreter/machine.h"
#include "semantics/interpreter/operand.h"
#include "semantics/interpreter/promise.h"
#include "semantics/interpreter/space.h"

#include <inttypes.h>

enum { PAGES_TO_SCAN = 8, BYTES_IN_A_STEP = 64 };

static Page *find_page(Machine *m, Allocation *object, uint64_t number) {
    if (object->pages.count <= PAGES_TO_SCAN) {
        FOR_EACH (page, &object->pages)
            if ((*page)->number == number) return *page;
        return NULL;
    }
    for (uint32_t i = object->page_index.count; i < object->pages.count; i++)
        intmap_put_pointer(&m->heap, &object->page_index, object->pages.items[i]->number,
                           object->pages.items[i]);
    return intmap_get_pointer(&object->page_index, number);
}

static Cell *cell_at(Machine *m, ObjectId id, uint64_t offset) {
    Allocation *object = object_at(m, id);
    Page *page = find_page(m, object, offset / PAGE_CELLS);
    if (!page) {
        page = NEW(&m->heap, Page);
        page->number = offset / PAGE_CELLS;
        VEC_PUSH(&m->heap, &object->pages, page);
    }
    return &page->cells[offset % PAGE_CELLS];
}

/* The same, given the cell before it or NULL. */
static Cell *next_cell(Machine *m, Cell *previous, ObjectId id, uint64_t offset) {
    return previous && offset % PAGE_CELLS ? previous + 1 : cell_at(m, id, offset);
}

static const Global *variable_of(const Allocation *object) {
    return object->origin && object->origin->kind == VALUE_VARIABLE ? as_global(object->origin) : NULL;
}

static bool holds_its_initializer(const Global *global) {
    return global && global->is_constant && global_has_final_initializer(global);
}

bool memory_start(Machine *m) {
    uint32_t count = m->scenario->objects.count;
    FOR_EACH (placed, &m->scenario->memory) {
        if (placed->object == NO_OBJECT || placed->object > count || placed->byte.object > count)
            return unsupported(m, "initial memory that names an object which the scenario lacks");
        if (holds_its_initializer(variable_of(object_at(m, placed->object)))) continue;
        Cell cell = {.byte = placed->byte, .is_known = true};
        cell.byte.data &= (uint8_t)~cell.byte.poison;
        *cell_at(m, placed->object, placed->offset) = cell;
    }
    return true;
}

/* The part of an aggregate that starts last at or before the offset, which becomes an offset into it. */
static uint64_t enter_part(const Machine *m, const Type *type, uint64_t *offset) {
    if (type->kind == TYPE_ARRAY) {
        uint64_t stride = layout_alloc_size(m->layout, type->element), index = *offset / stride;
        *offset %= stride;
        return index;
    }
    uint32_t low = 0, high = type->members.count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        if (layout_field_offset(m->layout, type, middle) <= *offset)
            low = middle;
        else
            high = middle;
    }
    *offset -= layout_field_offset(m->layout, type, low);
    return low;
}

/* Evaluates only the scalar or the vector that holds the byte, since an initializer may be huge. */
static Cell initializer_cell(Machine *m, const Value *value, uint64_t offset) {
    const Cell undef = {.undef = UINT8_MAX};
    for (;;) {
        if (offset >= layout_store_size(m->layout, value->type) || value->kind == VALUE_UNDEF) return undef;
        if (value->kind == VALUE_ZERO) return (Cell){0};
        if (value->kind == VALUE_POISON) return (Cell){.byte.poison = UINT8_MAX};
        if (value->kind == VALUE_STRING)
            return (Cell){.byte.data = (uint8_t)as_constant(value)->text.data[offset]};
        if (value->kind != VALUE_AGGREGATE || !type_is_aggregate(value->type)) break;
        value = as_constant(value)->parts.items[enter_part(m, value->type, &offset)];
    }
    Content content;
    const Shape *shape = shape_of(m, value->type);
    if (!shape || !evaluate(m, value, &content)) return undef;
    Cell cell = cells_from_content(m, shape, content)[offset];
    if (value->kind == VALUE_EXPRESSION) return cell;
    cell.undef |= cell.varying;
    cell.varying = 0;
    cell.stored = NULL;
    return cell;
}

static Cell initial_cell(Machine *m, ObjectId id, uint64_t offset) {
    const Allocation *object = object_at(m, id);
    if (object->storage == STORAGE_STACK) return (Cell){.undef = UINT8_MAX};
    const Global *global = variable_of(object);
    if (holds_its_initializer(global) || (global && global->initializer && m->scenario->starts_program))
        return initializer_cell(m, global->initializer, offset);
    return (Cell){0};
}

static Cell *read_cells(Machine *m, Lane pointer, uint64_t size) {
    Cell *cells = NEW_ARRAY(&m->heap, Cell, size), *cell = NULL;
    uint64_t start = size ? pointer_offset(m, pointer) : 0;
    for (uint64_t i = 0; i < size && !m->has_stopped; i++) {
        cell = next_cell(m, cell, pointer.object, start + i);
        if (!cell->is_known) *cell = initial_cell(m, pointer.object, start + i);
        if (!cell->is_written && !cell->was_read && !pointer_is_on_stack(m, pointer))
            VEC_PUSH(&m->fixed, &m->run.read, (PlacedByte){pointer.object, start + i, cell->byte});
        cell->is_known = cell->was_read = true;
        cells[i] = *cell;
    }
    return cells;
}

static void write_cells(Machine *m, Lane pointer, const Cell *cells, uint64_t size) {
    Cell *cell = NULL;
    uint64_t start = size ? pointer_offset(m, pointer) : 0;
    for (uint64_t i = 0; i < size; i++) {
        cell = next_cell(m, cell, pointer.object, start + i);
        *cell = cells[i];
        cell->is_known = cell->is_written = true;
        ObjectId held = cell->stored ? m->objects.all.count : cell->byte.object;
        if (held > pointer.object) object_keep(m, held);
    }
}

static bool check_bounds(Machine *m, const char *verb, Lane pointer, uint64_t size) {
    refuse_if_null_is_valid(m, pointer);
    if (pointer.object == NO_OBJECT)
        return undefined(m, NULL, "%s through %s", verb,
                         bits_is_zero(pointer.bits) ? "a null pointer" : "a pointer to no object");
    const Allocation *object = object_at(m, pointer.object);
    if (object->storage == STORAGE_LABEL) return unsupported(m, "a %s through a block's address", verb);
    if (object->object.is_freed) return undefined(m, NULL, "%s in an object that has been freed", verb);
    if (object->is_dead)
        return undefined(m, NULL, "%s in %s, whose function has returned", verb,
                         object_name(m, pointer.object));
    if (pointer_is_within(m, pointer, size)) return true;
    return undefined(m, NULL, "%" PRIu64 "-byte %s at offset %" PRId64 " of %s, whose size is %" PRIu64, size,
                     verb, pointer_signed_offset(m, pointer), object_name(m, pointer.object),
                     object->object.size);
}

static bool check_alignment(Machine *m, const char *verb, Lane pointer, uint64_t align) {
    const Allocation *object = object_at(m, pointer.object);
    /* A function that has not looked at addresses runs alike wherever the alloca lies, a bad place too. */
    if (object->storage == STORAGE_STACK && align > object->align && !m->run.saw_stack_address)
        return undefined(m, NULL, "%s with align %" PRIu64 " in %s, which has only align %" PRIu64, verb,
                         align, object_name(m, pointer.object), object->align);
    return pointer.bits.word % align == 0 ||
           undefined(m, NULL, "%s at an address that is not a multiple of %" PRIu64, verb, align);
}

/* Checks all that a load and a store have in common, and gives the pointer. */
static bool start_access(Machine *m, const Instruction *inst, const Shape *shape, Lane *pointer) {
    bool stores = inst->opcode == OP_STORE;
    const char *verb = op_info[inst->opcode].spelling;
    if (inst->flags & FLAG_VOLATILE) return unsupported(m, "a volatile %s", verb);
    if (inst->ordering != ORDERING_NOT_ATOMIC) return unsupported(m, "an atomic %s", verb);
    Content address;
    if (!evaluate(m, inst_operand(inst, stores), &address)) return false;
    m->step.address = address.lanes[0];
    if (!content_require_defined(m, &address, stores ? "store through" : "load through")) return false;
    *pointer = m->step.address = address.lanes[0];
    if (!shape->size) return true;
    if (!check_bounds(m, verb, *pointer, shape->size) || !check_alignment(m, verb, *pointer, inst->align))
        return false;
    if (stores && object_at(m, pointer->object)->object.is_read_only)
        return undefined(m, NULL, "store to %s, which is read-only", object_name(m, pointer->object));
    return spend(m, shape->size / BYTES_IN_A_STEP);
}

bool execute_load(Machine *m, const Instruction *inst, Content *result) {
    const Shape *shape = shape_of(m, inst->value.type);
    Lane pointer = {0};
    if (!shape || !start_access(m, inst, shape, &pointer)) return false;
    Cell *cells = read_cells(m, pointer, shape->size);
    if (m->has_stopped) return false;
    *result = content_from_cells(m, shape, cells, &inst->value);
    return keep_promises(m, &(Promises){.holder = &inst->value, .metadata = &inst->metadata},
                         inst->value.type, result);
}

bool execute_store(Machine *m, const Instruction *inst) {
    const Shape *shape = shape_of(m, inst_operand(inst, 0)->type);
    Content content;
    Lane pointer = {0};
    if (!shape || !evaluate(m, inst_operand(inst, 0), &content)) return false;
    m->step.result = datum_of(content);
    if (!start_access(m, inst, shape, &pointer)) return false;
    write_cells(m, pointer, cells_from_content(m, shape, content), shape->size);
    return true;
}

static bool allocate(Machine *m, const Value *origin, const Type *type, uint64_t count, uint64_t align,
                     Content *pointer) {
    uint64_t size;
    if (__builtin_mul_overflow(scaled_size(m, type, layout_alloc_size(m->layout, type)), count, &size))
        size = UINT64_MAX;
    Lane *lane = NEW(&m->heap, Lane);
    if (!object_on_stack(m, origin, size, align, lane)) return false;
    *pointer = (Content){lane, 1, NULL};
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
    return allocate(m, &inst->value, inst->element_type, count, inst->align, result);
}

bool memory_pass_by_value(Machine *m, const Argument *parameter, const Type *type, Content *pointer) {
    if (!content_require_defined(m, pointer, "byval copy through")) return false;
    Lane from = pointer->lanes[0];
    uint64_t size = layout_alloc_size(m->layout, type);
    if (size > MEMORY_LIMIT / sizeof(Cell) / 4) return out_of_memory(m);
    if ((size && !check_bounds(m, "byval copy", from, size)) || !spend(m, size / BYTES_IN_A_STEP))
        return false;
    const Attr *given = attrs_find(&parameter->attrs, ATTR_ALIGN);
    uint64_t align = given ? given->number : layout_abi_align(m->layout, type);
    if (!allocate(m, &parameter->value, type, 1, align, pointer)) return false;
    write_cells(m, pointer->lanes[0], read_cells(m, from, size), size);
    return !m->has_stopped;
}
