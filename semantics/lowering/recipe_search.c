/* Tries recipes on a cell, the likeliest first. Each part is proved before it is taken. */
#include "semantics/lowering/recipe.h"

#include "smt/facts.h"
#include "smt/walk.h"

/* A recipe that has failed so often loses its bolder choices, and then all. */
enum { BOLD_REVISIONS = 3, MOST_REVISIONS = 7, LONGEST_STRIDE = 1 << 20 };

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
                : !part_has_leader(&leader->recipe.parts.items[0]));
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
    return signed_low((meeting_print(m, cell->ways[way].bits, 0) >> low) -
                          (meeting_print(m, cell->ways[0].bits, 0) >> low),
                      width);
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
    int64_t stride = change_in(m, cell, 1, 0, width) / ((int64_t)meeting_print(m, m->laps, 0) + 1);
    part.stride = term_i64(t, width, stride);
    if (stride && stride < LONGEST_STRIDE && stride > -LONGEST_STRIDE && takes(m, cell, part, TRY_LIGHTLY))
        return true;
    /* Only the first lap shows a stride that is not a constant. */
    if (!term_is_constant(t, m->laps, NULL) || width < 32 || cell->recipe.revisions > 1) return false;
    part.stride =
        term_sub(t, part_bits(m, cell->ways[1].bits, &part), part_bits(m, cell->ways[0].bits, &part));
    return !term_is_constant(t, part.stride, NULL) && is_invariant(m, part.stride) &&
           (term_is_constant(t, cell->ways[0].bits, NULL) ||
            !is_made_of(m->walk->logic, cell->ways[0].bits, part.stride)) &&
           takes(m, cell, part, TRY_LIGHTLY);
}

/* Where registers have 32 bits, the cell before may be the low half of the same pointer. */
static bool takes_carry(Meeting *m, Cell *cell) {
    if (!m->walk->subject->kernel || cell == m->cells.items || cell->width != OFFSET_WIDTH) return false;
    const Cell *low = cell - 1;
    const CellPart *part = low->recipe.parts.count == 1 ? low->recipe.parts.items : NULL;
    return part && part->kind == PART_STRIDE && part->width == OFFSET_WIDTH &&
           takes(m, cell,
                 (CellPart){PART_CARRIED, 0, OFFSET_WIDTH, low->key, 0,
                            term_sext(m->walk->terms, part->stride, ADDRESS_WIDTH)},
                 TRY_LIGHTLY);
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
    if (cell_is_unchanged(m, cell) && revisions < BOLD_REVISIONS) return;
    if (revisions >= MOST_REVISIONS || has_undef(m, cell)) {
        take_free(m, cell, 0, cell->width);
        return;
    }
    bool is_led = takes_copy(m, cell, 0, true) || (revisions < BOLD_REVISIONS && takes_carry(m, cell)) ||
                  (revisions < BOLD_REVISIONS && takes_arithmetic(m, cell, takes_stride)) ||
                  (!cell->is_source && takes_copy(m, cell, 0, false)) ||
                  takes_arithmetic(m, cell, takes_shift);
    if (!is_led && cell->is_source) free_lane(m, cell);
    fill_up(m, cell);
    if (!cell->is_source) cell_note_followers(m, cell);
}

static bool is_loose(const Cell *cell) {
    return cell->is_source && !cell->is_followed && cell->recipe.parts.count &&
           cell->recipe.parts.items[0].kind == PART_FREE;
}

static bool is_copy_somewhere(const Meeting *m, const Cell *cell, const CellPart *part, const Cell *leader) {
    for (uint32_t way = 0; way < m->way_count; way++)
        if (!leader->ways[way].is_undef && part_looks_right(m, cell, part, leader, way)) return true;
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
                (cell->recipe.parts.count && part_has_leader(&cell->recipe.parts.items[0]) &&
                 part_leader(m, cell, &cell->recipe.parts.items[0])->is_source) ||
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
