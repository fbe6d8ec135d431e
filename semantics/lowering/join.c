#include "semantics/lowering/join.h"

#include "semantics/lowering/memory.h"

typedef enum { KEY_REGISTER, KEY_SLOT, KEY_LANE } KeyKind;

static uint64_t key_of(KeyKind kind, uint32_t high, uint32_t low) {
    return (uint64_t)kind << 62 | pair_key(high, low);
}

uint64_t register_key(uint32_t reg) { return key_of(KEY_REGISTER, 0, reg); }

static uint64_t lane_key(const Value *value, uint32_t lane, uint32_t bit) {
    return key_of(KEY_LANE, lane << 12 | bit / OFFSET_WIDTH, value->index);
}

uint64_t slot_key(const Walk *w, const Slot *slot) {
    return key_of(KEY_SLOT, term_width(w->terms, slot->value), (uint32_t)slot->offset);
}

static const LiveValues *live_at(const Walk *w, const Path *path) {
    return &w->liveness->on_entry[path->source.next->block->value.index];
}

static void add_value(Meeting *m, Path *const *paths, const Value *value, bool is_wide) {
    Walk *w = m->walk;
    FlatValue *held = NEW_ARRAY(w->arena, FlatValue, m->way_count);
    for (uint32_t way = 0; way < m->way_count; way++) held[way] = source_value(&paths[way]->source, value);
    const Instruction *inst = as_instruction(value);
    for (uint32_t lane = 0; lane < held[0].count; lane++) {
        uint32_t whole = term_width(w->terms, held[0].lanes[lane].bits);
        for (uint32_t bit = 0; bit < whole && (whole >= w->processor->word_width) == is_wide;
             bit += w->processor->word_width) {
            Cell cell = {.key = lane_key(value, lane, bit),
                         .width =
                             whole - bit < w->processor->word_width ? whole - bit : w->processor->word_width,
                         .ways = NEW_ARRAY(w->arena, FlatLane, m->way_count),
                         .is_source = true,
                         .is_phi = inst && inst->block == paths[0]->source.next->block};
            for (uint32_t way = 0; way < m->way_count; way++) {
                cell.ways[way] = held[way].lanes[lane];
                cell.ways[way].bits = term_extract(w->terms, cell.ways[way].bits, bit, cell.width);
                if (cell.is_phi) placing_guess(w, paths[way], cell.ways[way].bits);
            }
            meeting_add(m, cell);
        }
    }
}

Term path_slot(Walk *w, const Path *path, const Slot *slot) {
    uint32_t size = term_width(w->terms, slot->value) / 8;
    Term value = NO_TERM;
    for (uint32_t done = 0; done < size;) {
        Term part = slots_read(w->terms, path->slots, slot->offset + done, size - done);
        if (!part.id) part = term_variable(w->terms, "unset", 8 * (size - done), MARK_LATER);
        value = done ? term_concat(w->terms, part, value) : part;
        done += term_width(w->terms, part) / 8;
    }
    return value;
}

bool slots_meet(const Walk *w, Slots slots, const Slot *slot) {
    return slots_without(w->arena, w->terms, slots, slot->offset,
                         slot->offset + term_width(w->terms, slot->value) / 8)
               .items != slots.items;
}

Meeting meeting_of(Walk *w, Path *const *paths, uint32_t count, Slots slots) {
    Meeting m = {.walk = w, .facts = NEW_ARRAY(w->arena, const Fact *, count), .way_count = count};
    for (uint32_t way = 0; way < count; way++) m.facts[way] = paths[way]->facts;
    for (uint32_t is_narrow = 0; is_narrow < 2; is_narrow++)
        FOR_EACH (value, live_at(w, paths[0])) add_value(&m, paths, *value, !is_narrow);
    uint32_t cell_count;
    path_cells(w, paths[0], &cell_count);
    for (uint32_t reg = 0; reg < cell_count; reg++) {
        FlatLane *ways = NEW_ARRAY(w->arena, FlatLane, count);
        for (uint32_t way = 0; way < count; way++)
            ways[way].bits = path_cells(w, paths[way], &cell_count)[reg];
        meeting_add(
            &m, (Cell){.key = register_key(reg), .width = term_width(w->terms, ways[0].bits), .ways = ways});
    }
    FOR_EACH (slot, &slots) {
        FlatLane *ways = NEW_ARRAY(w->arena, FlatLane, count);
        for (uint32_t way = 0; way < count; way++) ways[way].bits = path_slot(w, paths[way], slot);
        meeting_add(
            &m, (Cell){.key = slot_key(w, slot), .width = term_width(w->terms, slot->value), .ways = ways});
    }
    meeting_settle_poison(&m);
    return m;
}

static const Cell *cell_at(const Meeting *m, uint64_t key) {
    return &m->cells.items[intmap_get(&m->by_key, key) - 1];
}

static FlatValue merged_value(const Meeting *m, const Path *first, const Value *value) {
    Walk *w = m->walk;
    FlatValue old = source_value(&first->source, value);
    FlatLane *lanes = arena_copy(w->arena, old.lanes, old.count, sizeof *lanes);
    for (uint32_t i = 0; i < old.count; i++) {
        FlatLane *lane = &lanes[i];
        for (uint32_t bit = 0; bit < term_width(w->terms, old.lanes[i].bits);
             bit += w->processor->word_width) {
            const Cell *cell = cell_at(m, lane_key(value, i, bit));
            lane->bits = bit ? term_concat(w->terms, cell->merged, lane->bits) : cell->merged;
            if (cell->recipe.drops_notes) {
                lane->poison = term_bool(w->terms, false);
                lane->root = ROOT_NONE;
            }
            lane->is_undef = (!bit || lane->is_undef) && cell->ways[0].is_undef && !cell->recipe.parts.count;
        }
    }
    return (FlatValue){lanes, old.count};
}

static bool is_garbage(const Cell *cell) {
    return cell->recipe.parts.count == 1 && cell->recipe.parts.items[0].kind == PART_FREE;
}

static bool is_set_everywhere(const Walk *w, Path *const *paths, uint32_t count, const Slot *slot) {
    for (uint32_t way = 0; way < count; way++)
        if (!slots_read(w->terms, paths[way]->slots, slot->offset, 1).id) return false;
    return true;
}

Path *merged_path(Meeting *m, Path *const *paths, Slots slots) {
    Walk *w = m->walk;
    meeting_merge(m);
    Path *path = arena_copy(w->arena, paths[0], 1, sizeof *path);
    const LiveValues *live = live_at(w, path);
    FlatValue *values = NEW_ARRAY(w->arena, FlatValue, live->count);
    for (uint32_t i = 0; i < live->count; i++) values[i] = merged_value(m, paths[0], live->items[i]);
    path->source = (SourceState){
        .next = path->source.next, .live = live, .values = values, .touches = path->source.touches};
    uint32_t cell_count;
    path_cells(w, path, &cell_count);
    Term *cells = path->lane ? NEW_ARRAY(w->arena, Term, cell_count) : path->cpu.registers;
    for (uint32_t reg = 0; reg < cell_count; reg++) cells[reg] = cell_at(m, register_key(reg))->merged;
    if (path->lane) path->lane = cells;

    Slot *kept = NEW_ARRAY(w->arena, Slot, slots.count);
    path->slots = (Slots){kept, 0};
    FOR_EACH (slot, &slots) {
        const Cell *cell = cell_at(m, slot_key(w, slot));
        if (!is_garbage(cell) || is_set_everywhere(w, paths, m->way_count, slot))
            kept[path->slots.count++] = (Slot){slot->offset, cell->merged};
    }
    return path;
}

Path *join_paths(Walk *w, const Paths *paths, bool may_refuse) {
    Slots slots = paths->items[0]->slots;
    Confluence *confluence = NEW(w->arena, Confluence);
    confluence->common = paths->items[0]->facts;
    FOR_EACH (path, paths) {
        confluence->common = facts_in_common(confluence->common, (*path)->facts);
        FOR_EACH (slot, &(*path)->slots)
            if (!slots_meet(w, slots, slot))
                slots = slots_with(w->arena, w->terms, slots, slot->offset, slot->value);
    }
    Meeting m = meeting_of(w, paths->items, paths->count, slots);
    FOR_EACH (cell, &m.cells)
        if (!recipe_holds(&m, cell)) recipe_find(&m, cell);
    if (!meeting_link_the_rest(&m) && may_refuse) return NULL;
    *confluence =
        (Confluence){confluence->common, m.facts, m.way_count, term_variable(w->terms, "met", 1, 0)};
    m.confluence = confluence;
    Path *merged = merged_path(&m, paths->items, slots);
    if (paths->count > 1) merged->facts = facts_after(w->logic, confluence);
    FOR_EACH (way, paths) {
        const Path *path = *way;
        if (memcmp(&path->cpu.flags, &merged->cpu.flags, sizeof path->cpu.flags) != 0)
            merged->cpu.flags = (X86Flags){0};
        if (path->memory != merged->memory) merged->memory = ++w->memory_count;
        merged->source.touches = memory_known_to_both(w, merged->source.touches, path->source.touches);
        merged->uses_frame |= path->uses_frame;
    }
    return merged;
}
