#include "semantics/lowering/loop_head.h"

#include "semantics/lowering/memory.h"

enum { MOST_RESETS = 12 };

static Slots slots_of_loop(Walk *w, const LoopGuess *guess, const Path *entry) {
    Slots slots = entry->slots;
    FOR_EACH (slot, &guess->late_slots)
        if (!slots_meet(w, slots, slot))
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

void loop_set_entry(Walk *w, LoopGuess *guess, const Path *entry, uint64_t way_in) {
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

Path *loop_enter(Walk *w, LoopGuess *guess, LoopHead *head) {
    Path *entry = arena_copy(w->arena, head->entry, 1, sizeof *entry);
    Meeting m;
    Slots slots = slots_of_loop(w, guess, entry);
    FOR_EACH (slot, &slots)
        entry->slots = slots_with(w->arena, w->terms, entry->slots, slot->offset, path_slot(w, entry, slot));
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
        for (uint32_t way = 1;
             cell->is_source && cell->ways[0].is_undef && head->returns.items && way < m->way_count; way++)
            FOR_EACH (slot, &head->returns.items[way - 1]->slots) {
                if (cell->ways[way].is_undef || term_width(w->terms, slot->value) < cell->width ||
                    !term_same(term_extract(w->terms, slot->value, 0, cell->width), cell->ways[way].bits) ||
                    slots_meet(w, slots_of_loop(w, guess, head->entry), slot))
                    continue;
                VEC_PUSH(w->arena, &guess->late_slots, *slot);
            }
    return guess->late_slots.count > count;
}

static bool widens(Walk *w, LoopGuess *guess, uint64_t key, Term before, Term after) {
    Recipe *recipe = intmap_get_pointer(&guess->recipes, key);
    if (!recipe || recipe->parts.count < 2 || recipe->revisions > 1 ||
        term_width(w->terms, before) != ADDRESS_WIDTH || recipe->parts.items[0].kind == PART_FREE ||
        term_same(before, after) || term_is_constant(w->terms, before, NULL))
        return false;
    Term stride = term_sub(w->terms, after, before);
    if (!term_is_constant(w->terms, stride, NULL)) return false;
    *recipe = (Recipe){.revisions = recipe->revisions + 1};
    VEC_PUSH(w->arena, &recipe->parts,
             (CellPart){.kind = PART_STRIDE, .width = ADDRESS_WIDTH, .stride = stride});
    return guess->counts_laps = true;
}

bool loop_widen_counters(Walk *w, LoopGuess *guess, const LoopHead *head, const Path *path) {
    bool has_widened = false;
    for (X86Register reg = 0; reg < X86_XMM0 && !path->lane; reg++)
        has_widened |=
            widens(w, guess, register_key(reg), head->start->cpu.registers[reg], path->cpu.registers[reg]);
    FOR_EACH (slot, &head->start->slots)
        has_widened |= widens(w, guess, slot_key(w, slot), slot->value, path_slot(w, path, slot));
    return has_widened;
}

bool loop_confirm(Walk *w, LoopGuess *guess, const LoopHead *head) {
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
