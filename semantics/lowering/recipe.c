#include "semantics/lowering/recipe.h"

#include "smt/facts.h"
#include "smt/walk.h"

/* A recipe that has failed so often loses its bolder choices, and then all. */
enum { BOLD_REVISIONS = 3, MOST_REVISIONS = 7, LONGEST_STRIDE = 1 << 20 };

void meeting_add(Meeting *m, Cell cell) {
    VEC_PUSH(m->walk->arena, &m->cells, cell);
    intmap_put(m->walk->arena, &m->by_key, cell.key, m->cells.count);
}

static Cell *leader_of(const Meeting *m, const Cell *cell, const CellPart *part) {
    uint64_t number = intmap_get(&m->by_key, part->leader);
    Cell *leader = number ? &m->cells.items[number - 1] : NULL;
    return leader && leader < cell && leader->width >= part->width ? leader : NULL;
}

static bool has_leader(const CellPart *part) { return part->kind == PART_COPY || part->kind == PART_SHIFTED; }

static Term bits_of(const Meeting *m, Term whole, const CellPart *part) {
    return term_extract(m->walk->terms, whole, part->low, part->width);
}

/* The part, given the leader's bits, the cell's bits below it and the number of laps. */
static Term part_term(const Meeting *m, const Cell *cell, const CellPart *part, Term led, Term below,
                      Term laps) {
    Terms *t = m->walk->terms;
    Term first = bits_of(m, cell->ways[0].bits, part), factor = term_i64(t, part->width, part->factor);
    switch (part->kind) {
    case PART_COPY: return term_extract(t, led, 0, part->width);
    case PART_SHIFTED: {
        Term moved = term_sub(t, term_extract(t, led, 0, part->width),
                              term_extract(t, leader_of(m, cell, part)->ways[0].bits, 0, part->width));
        return term_add(t, first, term_mul(t, moved, factor));
    }
    case PART_SIGN: return term_sext(t, term_extract(t, below, part->low - 1, 1), part->width);
    case PART_STRIDE:
        return term_add(t, first, term_mul(t, term_extract(t, laps, 0, part->width), part->stride));
    default: return first;
    }
}

static Wide print_of(const Meeting *m, Term term, uint32_t index) {
    return fingerprint_of(m->walk->logic, term).values[index];
}

/* On sample values, and without making a term. */
static bool looks_right(const Meeting *m, const Cell *cell, const CellPart *part, const Cell *leader,
                        uint32_t way) {
    for (uint32_t i = 0; i < PRINT_COUNT; i++) {
        Wide whole = print_of(m, cell->ways[way].bits, i),
             wanted = print_of(m, cell->ways[0].bits, i) >> part->low;
        if (part->kind == PART_COPY) wanted = print_of(m, leader->ways[way].bits, i);
        if (part->kind == PART_SIGN) wanted = -(whole >> (part->low - 1) & 1);
        if (part->kind == PART_SHIFTED)
            wanted += (Wide)part->factor *
                      (print_of(m, leader->ways[way].bits, i) - print_of(m, leader->ways[0].bits, i));
        if (part->kind == PART_STRIDE && way)
            wanted += print_of(m, part->stride, i) * (print_of(m, m->laps, i) + 1);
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
    Term wanted = part_term(m, cell, part, leader ? leader->ways[way].bits : NO_TERM, whole, laps),
         actual = bits_of(m, whole, part);
    if (part->kind == PART_STRIDE && way) wanted = term_add(w->terms, wanted, part->stride);
    if (term_same(wanted, actual)) return true;
    /* Bits that merely happen to be the same on small values are common, and seldom matter. */
    if ((part->kind == PART_SAME || part->kind == PART_SIGN) && insistence == TRY_LIGHTLY) return false;
    return proves(w->logic, m->facts[way], term_eq(w->terms, wanted, actual), TRY_FIRMLY);
}

/* Undef in a leader becomes what its first follower has there. With TRY_FIRMLY, samples may disagree, as they
 * know nothing of the facts. */
static bool part_holds(Meeting *m, Cell *cell, const CellPart *part, Insistence insistence) {
    Cell *leader = has_leader(part) ? leader_of(m, cell, part) : NULL;
    if (part->kind == PART_FREE) return true;
    if (has_leader(part) && !leader) return false;
    for (uint32_t way = 0; way < m->way_count; way++)
        if (insistence == TRY_LIGHTLY && !is_open(cell, part, leader, way) &&
            !looks_right(m, cell, part, leader, way))
            return false;
    for (uint32_t way = 0; way < m->way_count; way++)
        if (!is_open(cell, part, leader, way) && !is_proved(m, cell, part, leader, way, insistence))
            return false;
    for (uint32_t way = 0; leader && way < m->way_count; way++) {
        if (is_open(cell, part, leader, way)) leader->ways[way].bits = bits_of(m, cell->ways[way].bits, part);
        leader->ways[way].is_undef = false;
    }
    return true;
}

static void note_followers(Meeting *m, const Cell *cell) {
    FOR_EACH (part, &cell->recipe.parts) {
        Cell *leader = has_leader(part) ? leader_of(m, cell, part) : NULL;
        if (!leader || leader->is_followed) continue;
        leader->is_followed = true;
        note_followers(m, leader);
    }
}

static bool has_same_bits(const Meeting *m, const Cell *cell) {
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
        return has_same_bits(m, cell) && (cell->recipe.drops_notes || has_same_notes(m, cell));
    FOR_EACH (part, &cell->recipe.parts)
        if (!part_holds(m, cell, part, TRY_LIGHTLY) &&
            (part->kind == PART_SAME || !part_holds(m, cell, part, TRY_FIRMLY)))
            return false;
    if (!cell->is_source) note_followers(m, cell);
    return true;
}

static bool takes(Meeting *m, Cell *cell, CellPart part, Insistence insistence) {
    if (!part.width || part.low + part.width > cell->width || !part_holds(m, cell, &part, insistence))
        return false;
    VEC_PUSH(m->walk->arena, &cell->recipe.parts, part);
    return true;
}

static bool may_lead(const Cell *leader) {
    return leader->recipe.parts.count && leader->recipe.parts.items[0].kind != PART_SAME &&
           (leader->is_source
                ? leader->recipe.parts.items[0].kind != PART_COPY || leader->recipe.parts.count > 1
                : !has_leader(&leader->recipe.parts.items[0]));
}

static bool takes_copy(Meeting *m, Cell *cell, uint32_t low, bool of_source) {
    for (uint32_t narrows = 0; narrows < 2; narrows++)
        for (const Cell *leader = m->cells.items; leader < cell; leader++) {
            if (leader->is_source != of_source || !may_lead(leader)) continue;
            uint32_t width = leader->width < cell->width - low ? leader->width : cell->width - low;
            if (narrows && leader->recipe.parts.items[0].width < width)
                width = leader->recipe.parts.items[0].width;
            else if (narrows)
                width = width == 64 ? 32 : 0;
            if (low && (!width || low % width || narrows)) continue;
            if (!of_source && width < 32) continue;
            if (takes(m, cell, (CellPart){PART_COPY, low, width, leader->key, 0, NO_TERM}, TRY_LIGHTLY))
                return true;
        }
    return false;
}

static int64_t signed_low(Wide value, uint32_t width) {
    return (int64_t)((uint64_t)value << (64 - width)) >> (64 - width);
}

static int64_t change_in(const Meeting *m, const Cell *cell, uint32_t way, uint32_t low, uint32_t width) {
    return signed_low(
        (print_of(m, cell->ways[way].bits, 0) >> low) - (print_of(m, cell->ways[0].bits, 0) >> low), width);
}

static bool is_invariant(const Meeting *m, Term term) {
    Terms *t = m->walk->terms;
    TermList cone = term_cone(m->walk->arena, t, &term, 1, 0);
    FOR_EACH (part, &cone)
        if (part->id >= m->first_of_loop.id && term_node(t, *part).kind == TERM_VARIABLE) return false;
    return true;
}

static bool takes_stride(Meeting *m, Cell *cell, uint32_t width) {
    Terms *t = m->walk->terms;
    if (!m->laps.id || m->way_count < 2 || width > 64 || width > cell->width || width < 8) return false;
    CellPart part = {PART_STRIDE, 0, width, 0, 0, NO_TERM};
    int64_t stride = change_in(m, cell, 1, 0, width) / ((int64_t)print_of(m, m->laps, 0) + 1);
    part.stride = term_i64(t, width, stride);
    if (stride && stride < LONGEST_STRIDE && stride > -LONGEST_STRIDE && takes(m, cell, part, TRY_LIGHTLY))
        return true;
    /* Only the first lap shows a stride that is not a constant. */
    if (!term_is_constant(t, m->laps, NULL) || width < 32 || cell->recipe.revisions > 1) return false;
    part.stride = term_sub(t, bits_of(m, cell->ways[1].bits, &part), bits_of(m, cell->ways[0].bits, &part));
    return !term_is_constant(t, part.stride, NULL) && is_invariant(m, part.stride) &&
           (term_is_constant(t, cell->ways[0].bits, NULL) ||
            !is_made_of(m->walk->logic, cell->ways[0].bits, part.stride)) &&
           takes(m, cell, part, TRY_LIGHTLY);
}

static bool takes_shift(Meeting *m, Cell *cell, uint32_t width) {
    enum { LARGEST_FACTOR = 4096 };
    if (width > 64 || width > cell->width || width < 8) return false;
    for (const Cell *leader = m->cells.items; leader < cell; leader++) {
        if (!may_lead(leader) || leader->width < width || leader->recipe.parts.items[0].kind == PART_SHIFTED)
            continue;
        uint32_t way = 1;
        while (way < m->way_count && !change_in(m, leader, way, 0, width)) way++;
        if (way == m->way_count) continue;
        int64_t moved = change_in(m, cell, way, 0, width),
                factor = moved == INT64_MIN ? 0 : moved / change_in(m, leader, way, 0, width);
        if (factor && factor < LARGEST_FACTOR && factor > -LARGEST_FACTOR &&
            takes(m, cell, (CellPart){PART_SHIFTED, 0, width, leader->key, factor, NO_TERM}, TRY_LIGHTLY))
            return true;
    }
    return false;
}

static bool takes_arithmetic(Meeting *m, Cell *cell, bool (*taker)(Meeting *, Cell *, uint32_t)) {
    if (cell->is_source) return taker(m, cell, cell->width);
    return cell->width <= 64 && (taker(m, cell, 64) || taker(m, cell, 32) ||
                                 (m->laps.id && (taker(m, cell, 16) || taker(m, cell, 8))));
}

static uint32_t covered(const Cell *cell) {
    const Recipe *recipe = &cell->recipe;
    return recipe->parts.count ? recipe->parts.items[recipe->parts.count - 1].low +
                                     recipe->parts.items[recipe->parts.count - 1].width
                               : 0;
}

/* The next bit at which a register's part or a vector's lane may start. */
static uint32_t next_boundary(const Cell *cell, uint32_t bit) {
    uint32_t next = cell->width > 64 ? (bit / 8 + 1) * 8 : bit < 8 ? 8 : bit < 16 ? 16 : bit < 32 ? 32 : 64;
    return next < cell->width ? next : cell->width;
}

static bool takes_filling(Meeting *m, Cell *cell, uint32_t low) {
    for (uint32_t end = cell->width; end > low && end >= 8; end = end > 64 ? end - 32 : end / 2)
        if (takes(m, cell, (CellPart){PART_SAME, low, end - low, 0, 0, NO_TERM}, TRY_LIGHTLY) ||
            (low && cell->width <= 64 &&
             takes(m, cell, (CellPart){PART_SIGN, low, end - low, 0, 0, NO_TERM}, TRY_LIGHTLY)))
            return true;
    return false;
}

static void take_free(Meeting *m, Cell *cell, uint32_t low, uint32_t end) {
    Recipe *recipe = &cell->recipe;
    if (recipe->parts.count && recipe->parts.items[recipe->parts.count - 1].kind == PART_FREE)
        recipe->parts.items[recipe->parts.count - 1].width += end - low;
    else
        takes(m, cell, (CellPart){PART_FREE, low, end - low, 0, 0, NO_TERM}, TRY_LIGHTLY);
}

/* Code generators know the leading bits of a value that comes from earlier blocks. */
static void free_lane(Meeting *m, Cell *cell) {
    Terms *t = m->walk->terms;
    uint32_t widths[2] = {1, 1};
    for (uint32_t way = 0; way < m->way_count; way++)
        for (uint32_t is_signed = 0; is_signed < 2; is_signed++) {
            uint32_t bits = m->laps.id || cell->ways[way].is_undef
                                ? cell->width
                                : significant_bits(t, cell->ways[way].bits, is_signed);
            if (bits > widths[is_signed]) widths[is_signed] = bits;
        }
    bool is_signed = widths[1] < widths[0];
    take_free(m, cell, 0, widths[is_signed]);
    CellPart rest = {
        is_signed ? PART_SIGN : PART_SAME, widths[is_signed], cell->width - widths[is_signed], 0, 0, NO_TERM};
    if (rest.width && !takes(m, cell, rest, TRY_FIRMLY)) take_free(m, cell, rest.low, cell->width);
}

static bool has_undef(const Meeting *m, const Cell *cell) {
    for (uint32_t way = 0; way < m->way_count; way++)
        if (cell->ways[way].is_undef) return true;
    return false;
}

static void fill_up(Meeting *m, Cell *cell) {
    for (uint32_t low; (low = covered(cell)) < cell->width;)
        if (!(cell->width > 64 && low && takes_copy(m, cell, low, true)) && !takes_filling(m, cell, low))
            take_free(m, cell, low,
                      low                ? next_boundary(cell, low)
                      : cell->width > 64 ? 8
                      : cell->width < 32 ? cell->width
                                         : 32);
}

void recipe_give_up(Meeting *m, Cell *cell) {
    cell->recipe = (Recipe){.drops_notes = true, .revisions = MOST_REVISIONS + 1};
    take_free(m, cell, 0, cell->width);
}

void recipe_find(Meeting *m, Cell *cell) {
    uint32_t revisions = cell->recipe.revisions;
    cell->recipe = (Recipe){.drops_notes = true, .revisions = revisions + 1};
    if (has_same_bits(m, cell) && revisions < BOLD_REVISIONS) return;
    if (revisions >= MOST_REVISIONS || has_undef(m, cell)) {
        take_free(m, cell, 0, cell->width);
        return;
    }
    bool is_led = takes_copy(m, cell, 0, true) ||
                  (revisions < BOLD_REVISIONS && takes_arithmetic(m, cell, takes_stride)) ||
                  (!cell->is_source && takes_copy(m, cell, 0, false)) ||
                  takes_arithmetic(m, cell, takes_shift);
    if (!is_led && cell->is_source) free_lane(m, cell);
    fill_up(m, cell);
    if (!cell->is_source) note_followers(m, cell);
}

static bool is_loose(const Cell *cell) {
    return cell->is_source && !cell->is_followed && cell->recipe.parts.count &&
           cell->recipe.parts.items[0].kind == PART_FREE;
}

static bool is_copy_somewhere(const Meeting *m, const Cell *cell, const CellPart *part, const Cell *leader) {
    for (uint32_t way = 0; way < m->way_count; way++)
        if (!leader->ways[way].is_undef && looks_right(m, cell, part, leader, way)) return true;
    return false;
}

bool meeting_link_the_rest(Meeting *m) {
    bool is_linked = true;
    FOR_EACH (leader, &m->cells) {
        FOR_EACH (cell, &m->cells) {
            if (!is_loose(leader)) break;
            CellPart part = {PART_COPY, 0, leader->width, leader->key, 0, NO_TERM};
            if (cell->is_source || cell->width < part.width || cell->recipe.revisions > MOST_REVISIONS ||
                !is_copy_somewhere(m, cell, &part, leader) ||
                (cell->recipe.parts.count && has_leader(&cell->recipe.parts.items[0]) &&
                 leader_of(m, cell, &cell->recipe.parts.items[0])->is_source) ||
                !part_holds(m, cell, &part, TRY_FIRMLY))
                continue;
            cell->recipe = (Recipe){.revisions = cell->recipe.revisions + 1};
            VEC_PUSH(m->walk->arena, &cell->recipe.parts, part);
            fill_up(m, cell);
            leader->is_followed = true;
        }
        is_linked &= !is_loose(leader);
    }
    return is_linked;
}

static void settle_lane(Meeting *m, Cell *lane, uint32_t way) {
    Terms *t = m->walk->terms;
    FlatLane *held = &lane->ways[way];
    CellPart part = {PART_COPY, 0, lane->width, lane->key, 0, NO_TERM};
    Term settled = NO_TERM;
    FOR_EACH (cell, &m->cells) {
        if (cell->is_source || cell->width < lane->width || !looks_right(m, cell, &part, lane, way)) continue;
        Term bits = bits_of(m, cell->ways[way].bits, &part);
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
        if (!lane->is_source || (m->way_count > 1 && has_same_bits(m, lane)) ||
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
            Term led = has_leader(part) ? leader_of(m, cell, part)->merged : NO_TERM;
            Term bits = part->kind == PART_FREE ? new_variable(m, cell, part)
                                                : part_term(m, cell, part, led, cell->merged, m->laps);
            cell->merged = part->low ? term_concat(t, bits, cell->merged) : bits;
        }
    }
}
