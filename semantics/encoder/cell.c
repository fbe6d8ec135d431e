/* semantics/encoder/cell.c: the places in memory that a relation may name: those that the functions access.
 */
#include "ir/build.h"
#include "ir/print.h"
#include "semantics/encoder/lap.h"

enum { MAX_CELLS = 160, MAX_CELL_LANES = 16, MAX_CELL_BYTES = 1 << 16 };

static bool is_forgotten(const Lap *lap, Term object) {
    Encoder *e = lap->e;
    FOR_EACH (havoc, &lap->havocs)
        if (!term_is_false(e->terms, havoc_covers(e, *havoc, object))) return true;
    /* The target has not forgotten its own yet. */
    for (uint32_t i = 0; e->side == SIDE_TARGET && i < special_object_count(e); i++) {
        Havoc own = {.object = private_object(e, i)};
        if (lap_knows(lap, LESSON_WRITES, i) && !term_is_false(e->terms, havoc_covers(e, &own, object)))
            return true;
    }
    return lap->partner && is_forgotten(lap->partner, object);
}

static const char *cell_name(Lap *lap, const Encoder *side, const Footprint *footprint, const Type *type) {
    Arena *arena = lap->e->arena;
    const Instruction *inst = footprint->inst;
    const char *name = arena_printf(arena, "%s at %s", type ? type_to_string(arena, type) : "bytes",
                                    value_name_on(side, inst_operand(inst, inst->opcode == OP_STORE)));
    uint32_t namesakes = 0;
    FOR_EACH (cell, &lap->cells) namesakes += str_starts_with(str_of((*cell)->name), str_of(name));
    return namesakes ? arena_printf(arena, "%s (%u)", name, namesakes + 1) : name;
}

static void add_cell(Lap *lap, const Encoder *side, const Footprint *footprint, bool is_in_lap) {
    Encoder *e = lap->e;
    Terms *t = e->terms;
    const Instruction *inst = footprint->inst;
    Bits size;
    if (!inst || !inst->operands.count || lap->cells.count == MAX_CELLS || footprint->may_be_outside ||
        !term_is_constant(t, footprint->size, &size) || size.word - 1 >= MAX_CELL_BYTES ||
        !is_forgotten(lap, footprint->pointer.object))
        return;
    Lap *basis = lap->partner ? lap->partner : lap;
    Place place = {expressed(basis, footprint->pointer.object), expressed(basis, footprint->pointer.bits)};
    if (!place.object.id || !place.address.id) return;
    bool is_fixed = !((term_marks(t, place.object) | term_marks(t, place.address)) & MARK_FORMAL);
    if (!is_fixed && !is_in_lap) return;
    bool is_access = inst->opcode == OP_LOAD || inst->opcode == OP_STORE;
    const Type *type = is_access && scalars_of(e, inst_accessed_type(inst)).count <= MAX_CELL_LANES
                           ? inst_accessed_type(inst)
                           : NULL;
    FOR_EACH (known, &lap->cells) {
        Cell *cell = *known;
        if (!term_same(cell->span.place.address, place.address) ||
            !term_same(cell->span.place.object, place.object) || cell->span.size != size.word ||
            (type && (!cell->type || !types_match(type, cell->type))))
            continue;
        cell->is_written |= is_in_lap && footprint->writes;
        cell->is_accessed_before |= !is_in_lap;
        return;
    }
    Cell cell = {.span = {.place = place, .size = (uint32_t)size.word, .align = 1, .alias = footprint->alias},
                 .type = type,
                 .name = cell_name(lap, side, footprint, type),
                 .is_fixed = is_fixed,
                 .is_written = is_in_lap && footprint->writes,
                 .is_accessed_before = !is_in_lap};
    cell.key = hash_bytes(cell.name, strlen(cell.name));
    if (is_access && inst->align < MAX_CELL_BYTES) cell.span.align = (uint32_t)inst->align;
    cell.is_aligned = is_aligned(e, place.address, cell.span.align);
    Cell *kept = arena_copy(e->arena, &cell, 1, sizeof cell);
    VEC_PUSH(e->arena, &lap->cells, kept);
}

void find_cells(Lap *lap) {
    const Lap *source = lap->partner;
    for (uint32_t i = source ? source->start.footprints : 0; source && i < source->end.footprints; i++)
        add_cell(lap, source->e, &source->e->footprints.items[i], true);
    for (const Lap *side = lap; side; side = side->partner)
        for (uint32_t i = side->start.footprints; i-- > 0;)
            add_cell(lap, side->e, &side->e->footprints.items[i], false);
}

/* Whether a load and a store of the bytes as one number would leave them as they are. */
static SymValue is_one_number(Encoder *e, Span span) {
    Terms *t = e->terms;
    span.wants = WANTS_POISON_MASK;
    Term poison = memory_read(e, e->state.memory, span).poison;
    Term is_plain = term_is_zero(t, poison);
    for (uint32_t i = 0; i < span.size; i++) {
        Span byte = subspan(e, span, i, 1);
        byte.wants = WANTS_OBJECT;
        is_plain = term_and(t, is_plain, term_is_zero(t, memory_read(e, e->state.memory, byte).object));
    }
    SymValue answer = new_value(e, 1);
    answer.lanes[0] = (SymLane){
        .bits = term_zext(t, term_or(t, is_plain, term_is_zero(t, term_not(t, poison))), 8 * span.size),
        .poison = term_bool(t, false)};
    return used_again(e, answer);
}

/* It means nothing unless the place is aligned. */
static SymValue read_cell(Lap *holder, const Cell *cell, Moment moment, const Substitution *lanes) {
    Encoder *e = holder->e;
    Span span = cell->span;
    span.alias = NULL;
    span.place = (Place){instance_of(holder, lanes, span.place.object),
                         instance_of(holder, lanes, span.place.address)};
    State state = e->state;
    Term reached = e->reached;
    e->state = holder->states[moment];
    e->reached = term_bool(e->terms, false);
    SymValue value = cell->asks_wholeness ? is_one_number(e, span) : load_value(e, span, cell->type);
    e->state = state;
    e->reached = reached;
    return value;
}

static void read_quantities(Lap *lap, Quantity **first, Moment moment) {
    const Cell *cell = (*first)->cell;
    Substitution lanes = cell->is_fixed ? (Substitution){0} : lanes_at(lap, moment);
    SymValue value = read_cell((*first)->lap, cell, moment, &lanes);
    for (uint32_t i = 0; i < value.count; i++) first[i]->at[moment] = value.lanes[i];
}

Quantities watch_cell(Lap *lap, Lap *holder, const Cell *cell) {
    Encoder *e = lap->e;
    Quantities watched = {0};
    FOR_EACH (quantity, &lap->quantities)
        if ((*quantity)->cell == cell && (*quantity)->lap == holder) VEC_PUSH(e->arena, &watched, *quantity);
    if (watched.count || !cell->type) return watched;
    Substitution lanes = cell->is_fixed ? (Substitution){0} : lanes_at(lap, AT_ENTRY);
    SymValue entry = read_cell(holder, cell, AT_ENTRY, &lanes);
    Shape shape = scalars_of(e, cell->type);
    for (uint32_t i = 0; i < entry.count; i++) {
        const char *name =
            arena_printf(e->arena, "the %s's %s%s", holder->e->side == SIDE_SOURCE ? "source" : "target",
                         cell->name, entry.count > 1 ? arena_printf(e->arena, "[%u]", i) : "");
        Quantity *q = new_quantity(lap, HOLDS_CELL, shape.scalars[i], entry.lanes[i], name);
        q->lap = holder;
        q->cell = cell;
        q->lane = i;
        VEC_PUSH(e->arena, &watched, q);
    }
    if (!watched.count) return watched;
    read_quantities(lap, watched.items, AT_HEAD);
    if (holder->e->side == SIDE_SOURCE) read_quantities(lap, watched.items, AT_BACK);
    return watched;
}

void read_cells_at_back(Lap *lap) {
    FOR_EACH (quantity, &lap->quantities)
        if ((*quantity)->cell && !(*quantity)->lane && (*quantity)->lap == lap)
            read_quantities(lap, quantity, AT_BACK);
}
