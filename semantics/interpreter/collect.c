#include "semantics/interpreter/collect.h"

#include "semantics/interpreter/machine.h"
#include "semantics/interpreter/pages.h"

/* Sets `*is_new` if the copy was made now, and still refers to the old heap. */
static void *copy_once(Copier *copier, const void *from, size_t count, size_t size, bool *is_new) {
    void *copy = intmap_get_pointer(&copier->copies, (uintptr_t)from);
    *is_new = !copy;
    if (copy) return copy;
    copy = arena_copy(copier->to, from, count, size);
    intmap_put_pointer(&copier->scratch, &copier->copies, (uintptr_t)from, copy);
    return copy;
}

const PoisonOrigin *copy_origin(Copier *copier, const PoisonOrigin *origin) {
    if (!origin) return NULL;
    bool is_new;
    PoisonOrigin *copy = copy_once(copier, origin, 1, sizeof *origin, &is_new);
    if (is_new) copy->why = str_copy(copier->to, str_of(origin->why)).data;
    return copy;
}

Lane copy_lane(Copier *copier, Lane lane) {
    lane.bits = bits_copy(copier->to, lane.bits);
    lane.origin = is_poison(lane) ? copy_origin(copier, lane.origin) : NULL;
    return lane;
}

Datum copy_datum(Copier *copier, Datum datum) {
    if (!datum.count) return (Datum){0};
    bool is_new = true;
    Lane *lanes = datum.count == 1 ? NEW(copier->to, Lane)
                                   : copy_once(copier, datum.lanes, datum.count, sizeof *lanes, &is_new);
    for (uint32_t i = 0; is_new && i < datum.count; i++) lanes[i] = copy_lane(copier, datum.lanes[i]);
    return (Datum){lanes, datum.count};
}

static Content copy_content(Copier *copier, Content content);

static void move_cells(Copier *copier, Cell *cells, size_t count) {
    for (Cell *cell = cells; cell < cells + count; cell++) {
        cell->origin = copy_origin(copier, cell->origin);
        bool is_new = false;
        if (cell->stored) cell->stored = copy_once(copier, cell->stored, 1, sizeof *cell->stored, &is_new);
        if (is_new) *cell->stored = copy_content(copier, *cell->stored);
    }
}

static Recipe *copy_recipe(Copier *copier, const Recipe *recipe) {
    bool is_new;
    Recipe *copy = copy_once(copier, recipe, 1, sizeof *recipe, &is_new);
    if (!is_new) return copy;
    copy->operands = NEW_ARRAY(copier->to, Content, recipe->operand_count);
    for (uint32_t i = 0; i < recipe->operand_count; i++)
        copy->operands[i] = copy_content(copier, recipe->operands[i]);
    if (recipe->settled) copy->settled = NEW_ARRAY(copier->to, Bits, recipe->settled_count);
    for (uint32_t i = 0; recipe->settled && i < recipe->settled_count; i++)
        copy->settled[i] = bits_copy(copier->to, recipe->settled[i]);
    if (recipe->cells) {
        copy->cells = arena_copy(copier->to, recipe->cells, recipe->shape->size, sizeof(Cell));
        move_cells(copier, copy->cells, recipe->shape->size);
    }
    return copy;
}

static Content copy_content(Copier *copier, Content content) {
    Content copy = content_of(copy_datum(copier, datum_of(content)));
    if (content.recipe) copy.recipe = copy_recipe(copier, content.recipe);
    return copy;
}

static void move_pages(Copier *copier, Allocation *object) {
    Page **pages = object->pages.count ? NEW_ARRAY(copier->to, Page *, object->pages.count) : NULL;
    for (uint32_t i = 0; pages && i < object->pages.count; i++) {
        pages[i] = arena_copy(copier->to, object->pages.items[i], 1, sizeof(Page));
        move_cells(copier, pages[i]->cells, PAGE_CELLS);
    }
    object->pages.items = pages;
    object->pages.capacity = object->pages.count;
    object->page_index = (IntMap){0};
}

void collect_garbage(Machine *m) {
    Arena heap = {0};
    Copier copier = {.to = &heap};
    FOR_EACH (frame, &m->frames) {
        Content *registers = NEW_ARRAY(&heap, Content, frame->register_count);
        for (uint32_t i = 0; i < frame->register_count; i++)
            registers[i] = copy_content(&copier, frame->registers[i]);
        frame->registers = registers;
    }
    FOR_EACH (object, &m->objects.all) move_pages(&copier, object);
    FOR_EACH (step, &m->trace) {
        step->result = copy_datum(&copier, step->result);
        step->address = copy_lane(&copier, step->address);
    }
    arena_free(&copier.scratch);
    arena_free(&m->heap);
    m->heap = heap;
    size_t in_use = heap.reserved + m->fixed.reserved;
    m->collect_at = heap.reserved + in_use + FIRST_COLLECTION;
    if (in_use > MEMORY_LIMIT) out_of_memory(m);
}
