#include "semantics/interpreter/pages.h"

#include "semantics/interpreter/machine.h"
#include "semantics/interpreter/operand.h"

#include <stdlib.h>

enum { PAGES_TO_SCAN = 8 };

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

Cell *cell_at(Machine *m, ObjectId id, uint64_t offset) {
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
        intmap_put_pointer(&m->fixed, &object_at(m, placed->object)->initial, placed->offset, placed);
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

Cell cell_of_byte(const Machine *m, Byte byte, uint64_t offset) {
    byte.data &= (uint8_t)~byte.poison;
    uint32_t size = m->pointer_width / 8, piece = (uint32_t)(offset % size);
    return (Cell){.byte = byte, .lane_bit = 8 * (m->layout->is_big_endian ? size - 1 - piece : piece)};
}

Cell filled_cell(Machine *m, ObjectId id, Fill fill, uint64_t offset) {
    if (fill != FILL_SCENARIO) return (Cell){.undef = fill == FILL_UNDEF ? UINT8_MAX : 0};
    const Allocation *object = object_at(m, id);
    const PlacedByte *placed = intmap_get_pointer(&object->initial, offset);
    if (placed) {
        Byte byte = placed->byte;
        const Object *pointee = byte.object ? &m->scenario->objects.items[byte.object - 1] : NULL;
        if (pointee && (pointee->makers[0] || pointee->makers[1])) byte.object = NO_OBJECT;
        return cell_of_byte(m, byte, offset);
    }
    const Global *global = variable_of(object);
    if (holds_its_initializer(global) || (global && global->initializer && m->scenario->starts_program))
        return initializer_cell(m, global->initializer, offset);
    const Pattern *pattern = object->object.pattern;
    return pattern ? cell_of_byte(m, pattern_byte(pattern, offset), offset) : (Cell){0};
}

Cell peek_cell(Machine *m, ObjectId id, uint64_t offset) {
    const Page *page = find_page(m, object_at(m, id), offset / PAGE_CELLS);
    if (page && page->cells[offset % PAGE_CELLS].is_known) return page->cells[offset % PAGE_CELLS];
    return filled_cell(m, id, object_at(m, id)->fill, offset);
}

static void note_plain_access(Machine *m, Cell *cell) {
    cell->is_plain = true;
    if (cell->is_unsteady)
        doubt_source(m, "a plain access to bytes that change under a volatile or atomic load");
}

Cell *read_cells(Machine *m, Lane pointer, uint64_t size, bool is_plain) {
    Cell *cells = NEW_ARRAY(&m->heap, Cell, size), *cell = NULL;
    uint64_t start = size ? pointer_offset(m, pointer) : 0;
    for (uint64_t i = 0; i < size && !m->has_stopped; i++) {
        cell = next_cell(m, cell, pointer.object, start + i);
        Fill fill = object_at(m, pointer.object)->fill;
        if (!cell->is_known) *cell = filled_cell(m, pointer.object, fill, start + i);
        if (!cell->is_written && !cell->was_read && fill == FILL_SCENARIO)
            VEC_PUSH(&m->fixed, &m->run.read, (PlacedByte){pointer.object, start + i, cell->byte});
        cell->is_known = cell->was_read = true;
        if (is_plain) note_plain_access(m, cell);
        cells[i] = *cell;
    }
    return cells;
}

void write_cells(Machine *m, Lane pointer, const Cell *cells, uint64_t size, Writer writer) {
    Cell *cell = NULL;
    uint64_t start = size ? pointer_offset(m, pointer) : 0;
    for (uint64_t i = 0; i < size; i++) {
        cell = next_cell(m, cell, pointer.object, start + i);
        Cell old = *cell;
        *cell = cells[i];
        cell->is_known = cell->is_written = true;
        cell->is_stray = writer == WRITER_CALLEE;
        cell->is_plain = old.is_plain;
        cell->is_unsteady = old.is_unsteady;
        cell->writer = pointer.basis;
        cell->written_at = (uint32_t)m->run.steps;
        if (writer == WRITER_PLAIN) note_plain_access(m, cell);
        ObjectId held = cell->stored ? m->objects.all.count : cell->byte.object;
        if (held > pointer.object) object_keep(m, held);
    }
}

static int compare_pages(const void *a, const void *b) {
    uint64_t left = (*(Page *const *)a)->number, right = (*(Page *const *)b)->number;
    return (left > right) - (left < right);
}

PlacedCells written_cells(Machine *m, ObjectId id) {
    Allocation *object = object_at(m, id);
    PlacedCells written = {0};
    if (!object->pages.count) return written;
    qsort(object->pages.items, object->pages.count, sizeof(Page *), compare_pages);
    /* The index catches up with the pages in their order. */
    object->page_index = (IntMap){0};
    FOR_EACH (page, &object->pages)
        for (uint32_t i = 0; i < PAGE_CELLS; i++)
            if ((*page)->cells[i].is_written)
                VEC_PUSH(&m->heap, &written,
                         (PlacedCell){(*page)->number * PAGE_CELLS + i, &(*page)->cells[i]});
    return written;
}

void refill_object(Machine *m, ObjectId id, Fill fill) {
    Allocation *object = object_at(m, id);
    object->fill = fill;
    object->pages.count = object->touches.count = 0;
    object->page_index = (IntMap){0};
}
