#include "semantics/lowering/recipe.h"

void meeting_add(Meeting *m, Cell cell) {
    VEC_PUSH(m->walk->arena, &m->cells, cell);
    intmap_put(m->walk->arena, &m->by_key, cell.key, m->cells.count);
}

Cell *part_leader(const Meeting *m, const Cell *cell, const CellPart *part) {
    uint64_t number = intmap_get(&m->by_key, part->leader);
    Cell *leader = number ? &m->cells.items[number - 1] : NULL;
    return leader && leader < cell && leader->width >= part->width ? leader : NULL;
}

bool part_has_leader(const CellPart *part) {
    return part->kind == PART_COPY || part->kind == PART_SHIFTED || part->kind == PART_CARRIED;
}

Term part_bits(const Meeting *m, Term whole, const CellPart *part) {
    return term_extract(m->walk->terms, whole, part->low, part->width);
}

/* The part, given the leader's bits, the cell's bits below it and the number of laps. */
static Term part_term(const Meeting *m, const Cell *cell, const CellPart *part, Term led, Term below,
                      Term laps) {
    Terms *t = m->walk->terms;
    Term first = part_bits(m, cell->ways[0].bits, part), factor = term_i64(t, part->width, part->factor);
    switch (part->kind) {
    case PART_COPY: return term_extract(t, led, 0, part->width);
    case PART_SHIFTED: {
        Term moved = term_sub(t, term_extract(t, led, 0, part->width),
                              term_extract(t, part_leader(m, cell, part)->ways[0].bits, 0, part->width));
        return term_add(t, first, term_mul(t, moved, factor));
    }
    case PART_SIGN: return term_sext(t, term_extract(t, below, part->low - 1, 1), part->width);
    case PART_STRIDE:
        return term_add(t, first, term_mul(t, term_extract(t, laps, 0, part->width), part->stride));
    case PART_CARRIED: {
        Term whole = term_concat(t, first, part_leader(m, cell, part)->ways[0].bits);
        return term_extract(t, term_add(t, whole, term_mul(t, laps, part->stride)), part->width, part->width);
    }
    default: return first;
    }
}

Wide meeting_print(const Meeting *m, Term term, uint32_t index) {
    return fingerprint_of(m->walk->logic, term).values[index];
}

/* On sample values, and without making a term. */
bool part_looks_right(const Meeting *m, const Cell *cell, const CellPart *part, const Cell *leader,
                      uint32_t way) {
    for (uint32_t i = 0; i < PRINT_COUNT && part->kind != PART_CARRIED; i++) {
        Wide whole = meeting_print(m, cell->ways[way].bits, i),
             wanted = meeting_print(m, cell->ways[0].bits, i) >> part->low;
        if (part->kind == PART_COPY) wanted = meeting_print(m, leader->ways[way].bits, i);
        if (part->kind == PART_SIGN) wanted = -(whole >> (part->low - 1) & 1);
        if (part->kind == PART_SHIFTED)
            wanted += (Wide)part->factor * (meeting_print(m, leader->ways[way].bits, i) -
                                            meeting_print(m, leader->ways[0].bits, i));
        if (part->kind == PART_STRIDE && way)
            wanted += meeting_print(m, part->stride, i) * (meeting_print(m, m->laps, i) + 1);
        if ((whole >> part->low ^ wanted) & wide_mask(part->width)) return false;
    }
    return true;
}

static bool is_open(const Cell *cell, const CellPart *part, const Cell *leader, uint32_t way) {
    return part->kind == PART_COPY && leader->ways[way].is_undef && !cell->is_source &&
           part->width == leader->width && leader->recipe.parts.count == 1 &&
           leader->recipe.parts.items[0].kind == PART_FREE;
}

static bool is_proved(const Meeting *m, const Cell *cell, const CellPart *part, const Cell *leader,
                      uint32_t way, Insistence insistence) {
    Walk *w = m->walk;
    Term whole = cell->ways[way].bits, laps = m->laps.id && way ? m->laps : number(w, 0);
    if (part->kind == PART_CARRIED && way) laps = term_add(w->terms, laps, number(w, 1));
    Term wanted = part_term(m, cell, part, leader ? leader->ways[way].bits : NO_TERM, whole, laps),
         actual = part_bits(m, whole, part);
    if (part->kind == PART_STRIDE && way) wanted = term_add(w->terms, wanted, part->stride);
    if (term_same(wanted, actual)) return true;
    /* Bits that merely happen to be the same on small values are common, and seldom matter. */
    if ((part->kind == PART_SAME || part->kind == PART_SIGN) && insistence == TRY_LIGHTLY) return false;
    return proves(w->logic, m->facts[way], term_eq(w->terms, wanted, actual), TRY_FIRMLY);
}

/* Undef in a leader becomes what its first follower has there. With TRY_FIRMLY, samples may disagree, as they
 * know nothing of the facts. */
bool part_holds(Meeting *m, Cell *cell, const CellPart *part, Insistence insistence) {
    Cell *leader = part_has_leader(part) ? part_leader(m, cell, part) : NULL;
    if (part->kind == PART_FREE) return true;
    if (part_has_leader(part) && !leader) return false;
    for (uint32_t way = 0; way < m->way_count; way++)
        if (insistence == TRY_LIGHTLY && !is_open(cell, part, leader, way) &&
            !part_looks_right(m, cell, part, leader, way))
            return false;
    for (uint32_t way = 0; way < m->way_count; way++)
        if (!is_open(cell, part, leader, way) && !is_proved(m, cell, part, leader, way, insistence))
            return false;
    for (uint32_t way = 0; leader && way < m->way_count; way++) {
        if (is_open(cell, part, leader, way))
            leader->ways[way].bits = part_bits(m, cell->ways[way].bits, part);
        leader->ways[way].is_undef = false;
    }
    return true;
}

void cell_note_followers(Meeting *m, const Cell *cell) {
    FOR_EACH (part, &cell->recipe.parts) {
        Cell *leader = part_has_leader(part) ? part_leader(m, cell, part) : NULL;
        if (!leader || leader->is_followed) continue;
        leader->is_followed = true;
        cell_note_followers(m, leader);
    }
}

bool cell_is_unchanged(const Meeting *m, const Cell *cell) {
    for (uint32_t way = 1; way < m->way_count; way++)
        if (!term_same(cell->ways[way].bits, cell->ways[0].bits) ||
            cell->ways[way].is_undef != cell->ways[0].is_undef)
            return false;
    return true;
}

static bool has_same_notes(const Meeting *m, const Cell *cell) {
    for (uint32_t way = 1; way < m->way_count; way++)
        if (!term_same(cell->ways[way].poison, cell->ways[0].poison) ||
            cell->ways[way].root != cell->ways[0].root)
            return false;
    return true;
}

bool recipe_holds(Meeting *m, Cell *cell) {
    if (!cell->recipe.parts.count)
        return cell_is_unchanged(m, cell) && (cell->recipe.drops_notes || has_same_notes(m, cell));
    FOR_EACH (part, &cell->recipe.parts)
        if (!part_holds(m, cell, part, TRY_LIGHTLY) &&
            (part->kind == PART_SAME || !part_holds(m, cell, part, TRY_FIRMLY)))
            return false;
    if (!cell->is_source) cell_note_followers(m, cell);
    return true;
}

static void settle_lane(Meeting *m, Cell *lane, uint32_t way) {
    Terms *t = m->walk->terms;
    FlatLane *held = &lane->ways[way];
    CellPart part = {PART_COPY, 0, lane->width, lane->key, 0, NO_TERM};
    Term settled = NO_TERM;
    FOR_EACH (cell, &m->cells) {
        if (cell->is_source || cell->width < lane->width || !part_looks_right(m, cell, &part, lane, way))
            continue;
        Term bits = part_bits(m, cell->ways[way].bits, &part);
        if (term_same(bits, held->bits)) return;
        if (!settled.id && proves(m->walk->logic, m->facts[way],
                                  term_or(t, held->poison, term_eq(t, bits, held->bits)), TRY_FIRMLY))
            settled = bits;
    }
    if (settled.id) held->bits = settled;
}

void meeting_settle_poison(Meeting *m) {
    Terms *t = m->walk->terms;
    FOR_EACH (lane, &m->cells) {
        if (!lane->is_source || (m->way_count > 1 && cell_is_unchanged(m, lane)) ||
            (m->way_count == 1 && !lane->is_phi))
            continue;
        for (uint32_t way = 0; way < m->way_count; way++) {
            if (term_is_true(t, lane->ways[way].poison)) lane->ways[way].is_undef = true;
            if (!term_is_constant(t, lane->ways[way].poison, NULL)) settle_lane(m, lane, way);
        }
    }
}

static Term new_variable(Meeting *m, const Cell *cell, const CellPart *part) {
    Walk *w = m->walk;
    Term variable = term_variable(w->terms, "merged", part->width, MARK_LATER);
    if (!m->confluence) return variable;
    Term *values = NEW_ARRAY(w->arena, Term, m->way_count);
    for (uint32_t way = 0; way < m->way_count; way++) values[way] = cell->ways[way].bits;
    logic_define(w->logic, variable, m->confluence, values, part->low);
    return variable;
}

void meeting_merge(Meeting *m) {
    Terms *t = m->walk->terms;
    FOR_EACH (cell, &m->cells) {
        cell->merged = cell->ways[0].bits;
        FOR_EACH (part, &cell->recipe.parts) {
            Term led = part_has_leader(part) ? part_leader(m, cell, part)->merged : NO_TERM;
            Term bits = part->kind == PART_FREE ? new_variable(m, cell, part)
                                                : part_term(m, cell, part, led, cell->merged, m->laps);
            cell->merged = part->low ? term_concat(t, bits, cell->merged) : bits;
        }
    }
}
