#include "semantics/lowering/join.h"

#include "semantics/lowering/memory.h"
#include "semantics/lowering/recipe.h"

enum { CELL_WIDTH = 64, MOST_RESETS = 12 };

typedef enum { KEY_REGISTER, KEY_SLOT, KEY_LANE } KeyKind;

static uint64_t key_of(KeyKind kind, uint32_t high, uint32_t low) {
    return (uint64_t)kind << 62 | pair_key(high, low);
}

static uint64_t lane_key(const Value *value, uint32_t lane, uint32_t bit) {
    return key_of(KEY_LANE, lane << 10 | bit / CELL_WIDTH, value->index);
}

static uint64_t slot_key(const Walk *w, const Slot *slot) {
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
        for (uint32_t bit = 0; bit < whole && (whole >= CELL_WIDTH) == is_wide; bit += CELL_WIDTH) {
            Cell cell = {.key = lane_key(value, lane, bit),
                         .width = whole - bit < CELL_WIDTH ? whole - bit : CELL_WIDTH,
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

static Term slot_in(Walk *w, const Path *path, const Slot *slot) {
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

static bool overlaps(const Walk *w, Slots slots, const Slot *slot) {
    return slots_without(w->arena, w->terms, slots, slot->offset,
                         slot->offset + term_width(w->terms, slot->value) / 8)
               .items != slots.items;
}

static Meeting meeting_of(Walk *w, Path *const *paths, uint32_t count, Slots slots) {
    Meeting m = {.walk = w, .facts = NEW_ARRAY(w->arena, const Fact *, count), .way_count = count};
    for (uint32_t way = 0; way < count; way++) m.facts[way] = paths[way]->facts;
    for (uint32_t is_narrow = 0; is_narrow < 2; is_narrow++)
        FOR_EACH (value, live_at(w, paths[0])) add_value(&m, paths, *value, !is_narrow);
    for (uint32_t reg = 0; reg < X86_REGISTER_COUNT; reg++) {
        FlatLane *ways = NEW_ARRAY(w->arena, FlatLane, count);
        for (uint32_t way = 0; way < count; way++) ways[way].bits = paths[way]->cpu.registers[reg];
        meeting_add(&m, (Cell){.key = key_of(KEY_REGISTER, 0, reg),
                               .width = term_width(w->terms, ways[0].bits),
                               .ways = ways});
    }
    FOR_EACH (slot, &slots) {
        FlatLane *ways = NEW_ARRAY(w->arena, FlatLane, count);
        for (uint32_t way = 0; way < count; way++) ways[way].bits = slot_in(w, paths[way], slot);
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
        for (uint32_t bit = 0; bit < term_width(w->terms, old.lanes[i].bits); bit += CELL_WIDTH) {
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

static Path *merged_path(Meeting *m, Path *const *paths, Slots slots) {
    Walk *w = m->walk;
    meeting_merge(m);
    Path *path = arena_copy(w->arena, paths[0], 1, sizeof *path);
    const LiveValues *live = live_at(w, path);
    FlatValue *values = NEW_ARRAY(w->arena, FlatValue, live->count);
    for (uint32_t i = 0; i < live->count; i++) values[i] = merged_value(m, paths[0], live->items[i]);
    path->source = (SourceState){
        .next = path->source.next, .live = live, .values = values, .touches = path->source.touches};
    for (uint32_t reg = 0; reg < X86_REGISTER_COUNT; reg++)
        path->cpu.registers[reg] = cell_at(m, key_of(KEY_REGISTER, 0, reg))->merged;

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
            if (!overlaps(w, slots, slot))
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

static Slots slots_of_loop(Walk *w, const LoopGuess *guess, const Path *entry) {
    Slots slots = entry->slots;
    FOR_EACH (slot, &guess->late_slots)
        if (!overlaps(w, slots, slot))
            slots = slots_with(w->arena, w->terms, slots, slot->offset, slot->value);
    return slots;
}

static void recall(const LoopGuess *guess, Cell *cell) {
    const Recipe *recipe = intmap_get_pointer(&guess->recipes, cell->key);
    if (recipe) cell->recipe = *recipe;
}

static void remember(Walk *w, LoopGuess *guess, const Cell *cell) {
    intmap_put_pointer(w->arena, &guess->recipes, cell->key,
                       arena_copy(w->arena, &cell->recipe, 1, sizeof cell->recipe));
    FOR_EACH (part, &cell->recipe.parts) {
        guess->counts_laps |= part->kind == PART_STRIDE;
        guess->rests_on_entry |= part->kind == PART_STRIDE && !term_is_constant(w->terms, part->stride, NULL);
    }
}

static void forget_recipes(LoopGuess *guess) {
    guess->recipes = (IntMap){0};
    guess->counts_laps = guess->rests_on_entry = false;
}

void join_set_entry(Walk *w, LoopGuess *guess, const Path *entry, uint64_t way_in) {
    if (guess->way_in == way_in) {
        guess->wasted_bounds = 0;
        return;
    }
    if (guess->rests_on_entry && guess->resets++ < MOST_RESETS) forget_recipes(guess);
    guess->way_in = way_in;
    guess->entry = entry;
    guess->laps = term_variable(w->terms, "laps", ADDRESS_WIDTH, MARK_LATER | MARK_LAPS);
    guess->bounds.count = 0;
}

static bool holds_on_entry(Walk *w, LoopGuess *guess, Meeting *m) {
    FOR_EACH (cell, &m->cells) {
        recall(guess, cell);
        if (recipe_holds(m, cell)) continue;
        if (guess->resets++ < MOST_RESETS) {
            forget_recipes(guess);
            return false;
        }
        recipe_give_up(m, cell);
        remember(w, guess, cell);
    }
    return true;
}

Path *join_enter_loop(Walk *w, LoopGuess *guess, LoopHead *head) {
    Path *entry = arena_copy(w->arena, head->entry, 1, sizeof *entry);
    Meeting m;
    Slots slots = slots_of_loop(w, guess, entry);
    FOR_EACH (slot, &slots)
        entry->slots = slots_with(w->arena, w->terms, entry->slots, slot->offset, slot_in(w, entry, slot));
    head->entry = entry;
    head->slots = slots;
    do {
        m = meeting_of(w, &entry, 1, slots);
        head->settled = NEW_ARRAY(w->arena, FlatLane, m.cells.count);
        for (uint32_t i = 0; i < m.cells.count; i++) head->settled[i] = m.cells.items[i].ways[0];
        m.laps = head->laps = guess->counts_laps ? guess->laps : number(w, 0);
    } while (!holds_on_entry(w, guess, &m));
    Path *path = merged_path(&m, &entry, slots);
    path->cpu.flags = (X86Flags){0};
    path->uses_frame |= guess->uses_frame;
    if (guess->changes_memory) memory_forget(w, path);
    while (guess->most_facts && path->facts && path->facts->depth >= guess->most_facts)
        path->facts = path->facts->older;
    head->start = arena_copy(w->arena, path, 1, sizeof *path);
    FOR_EACH (bound, &guess->bounds)
        if (!bound->has_failed) path_learn(w, path, bound->fact);
    return path;
}

static bool confirm_surroundings(LoopGuess *guess, const Path *start, const Path *path) {
    const Fact *common = facts_in_common(start->facts, path->facts);
    bool loses_memory = !guess->changes_memory && path->memory != start->memory,
         starts_frame = path->uses_frame && !start->uses_frame;
    uint32_t most_facts = (common ? common->depth : 0) + 1;
    guess->changes_memory |= loses_memory;
    guess->uses_frame |= starts_frame;
    if (common != start->facts && (!guess->most_facts || most_facts < guess->most_facts))
        guess->most_facts = most_facts;
    return !loses_memory && !starts_frame && common == start->facts;
}

/* A value that is undef on entry may live in a slot that nothing has set by then. */
static bool adds_late_slots(Walk *w, LoopGuess *guess, const LoopHead *head, const Meeting *m) {
    uint32_t count = guess->late_slots.count;
    FOR_EACH (cell, &m->cells)
        for (uint32_t way = 1; cell->is_source && cell->ways[0].is_undef && way < m->way_count; way++)
            FOR_EACH (slot, &head->returns.items[way - 1]->slots) {
                if (cell->ways[way].is_undef || term_width(w->terms, slot->value) < cell->width ||
                    !term_same(term_extract(w->terms, slot->value, 0, cell->width), cell->ways[way].bits) ||
                    overlaps(w, slots_of_loop(w, guess, head->entry), slot))
                    continue;
                VEC_PUSH(w->arena, &guess->late_slots, *slot);
            }
    return guess->late_slots.count > count;
}

static bool widens(Walk *w, LoopGuess *guess, uint64_t key, Term before, Term after) {
    Recipe *recipe = intmap_get_pointer(&guess->recipes, key);
    if (!recipe || recipe->parts.count < 2 || recipe->revisions > 1 ||
        term_width(w->terms, before) != CELL_WIDTH || recipe->parts.items[0].kind == PART_FREE ||
        term_same(before, after) || term_is_constant(w->terms, before, NULL))
        return false;
    Term stride = term_sub(w->terms, after, before);
    if (!term_is_constant(w->terms, stride, NULL)) return false;
    *recipe = (Recipe){.revisions = recipe->revisions + 1};
    VEC_PUSH(w->arena, &recipe->parts,
             (CellPart){.kind = PART_STRIDE, .width = CELL_WIDTH, .stride = stride});
    return guess->counts_laps = true;
}

bool join_widen_counters(Walk *w, LoopGuess *guess, const LoopHead *head, const Path *path) {
    bool has_widened = false;
    for (X86Register reg = 0; reg < X86_XMM0; reg++)
        has_widened |= widens(w, guess, key_of(KEY_REGISTER, 0, reg), head->start->cpu.registers[reg],
                              path->cpu.registers[reg]);
    FOR_EACH (slot, &head->start->slots)
        has_widened |= widens(w, guess, slot_key(w, slot), slot->value, slot_in(w, path, slot));
    return has_widened;
}

bool join_confirm_loop(Walk *w, LoopGuess *guess, const LoopHead *head) {
    if (!head->returns.count) return true;
    Paths ways = {0};
    bool holds = true;
    VEC_PUSH(w->arena, &ways, (Path *)head->entry);
    FOR_EACH (path, &head->returns) {
        VEC_PUSH(w->arena, &ways, *path);
        holds &= confirm_surroundings(guess, head->start, *path);
        holds &= bounds_confirm(w, guess, *path);
    }
    Meeting m = meeting_of(w, ways.items, ways.count, head->slots);
    m.laps = head->laps;
    m.first_of_loop = guess->laps;
    for (uint32_t i = 0; i < m.cells.count; i++) m.cells.items[i].ways[0] = head->settled[i];
    if (adds_late_slots(w, guess, head, &m)) return false;
    bool has_revised = false;
    FOR_EACH (cell, &m.cells) {
        recall(guess, cell);
        if (recipe_holds(&m, cell)) continue;
        recipe_find(&m, cell);
        has_revised = true;
    }
    if (!has_revised) return holds;
    if (!meeting_link_the_rest(&m) && head->entry->statement != w->graph->dispatch &&
        !w->liveness->heads_loop[head->entry->source.next->block->value.index])
        guess->is_shunned = true;
    FOR_EACH (cell, &m.cells) remember(w, guess, cell);
    return false;
}
