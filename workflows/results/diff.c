#include "workflows/results/diff.h"

#include "base/map.h"
#include "workflows/display.h"
#include "workflows/results/code.h"

#include <ctype.h>

enum { SOURCE, TARGET, SIDES };
enum { MOST_EDITS = 1000, CONTEXT = 3, WIDE_CONTEXT = 40, MOST_ROWS = 120, MOST_ROWS_AT_LENGTH = 4000 };

typedef struct {
    Arena *arena;
    CodeLines lines[SIDES];
    uint64_t *shapes[SIDES];
    uint32_t *partners; /* for each line of the source, one more than that of the target; or 0 */
    StrMap renumbered;  /* from a token of the source to the target's Str */
} Comparison;

/* A text that is absent has no data. */
typedef struct {
    Str sides[SIDES];
} Row;

typedef VEC(Row) Rows;

static bool is_numbered(Str token) {
    return token.size > 1 && (token.data[0] == '%' || token.data[0] == '!') &&
           isdigit((unsigned char)token.data[1]);
}

/* One new instruction renumbers all that follow, so lines are paired without those numbers. */
static uint64_t shape_of(Str line) {
    uint64_t hash = 0;
    while (line.size) {
        Str token = code_take_token(&line);
        hash = hash_combine(hash, hash_bytes(token.data, is_numbered(token) ? 1 : token.size));
    }
    return hash;
}

/* Myers' algorithm. Of `edits` edits, `added` add a line; fronts[edits][added] is how many lines of the
 * source the best such path gets past. */
static bool comes_by_adding(uint32_t *const *fronts, uint32_t edits, uint32_t added) {
    return added && (added == edits || fronts[edits - 1][added - 1] > fronts[edits - 1][added]);
}

static uint32_t start_of_run(uint32_t *const *fronts, uint32_t edits, uint32_t added) {
    if (!edits) return 0;
    return comes_by_adding(fronts, edits, added) ? fronts[edits - 1][added - 1]
                                                 : fronts[edits - 1][added] + 1;
}

static void pair_along(Comparison *c, uint32_t *const *fronts, uint32_t edits, uint32_t added) {
    for (;; added -= comes_by_adding(fronts, edits, added), edits--) {
        for (uint32_t x = start_of_run(fronts, edits, added); x < fronts[edits][added]; x++)
            c->partners[x] = x + 2 * added - edits + 1;
        if (!edits) return;
    }
}

static void pair_lines(Comparison *c) {
    uint32_t sources = c->lines[SOURCE].count, targets = c->lines[TARGET].count;
    uint32_t **fronts = NEW_ARRAY(c->arena, uint32_t *, MOST_EDITS + 1), best = 0, best_reach = 0;
    for (uint32_t edits = 0; edits <= MOST_EDITS; edits++) {
        fronts[edits] = NEW_ARRAY(c->arena, uint32_t, edits + 1);
        for (uint32_t added = 0; added <= edits; added++) {
            uint32_t x = start_of_run(fronts, edits, added), y = x + 2 * added - edits;
            while (x < sources && y < targets && c->shapes[SOURCE][x] == c->shapes[TARGET][y]) x++, y++;
            fronts[edits][added] = x;
            if (x >= sources && y >= targets) {
                pair_along(c, fronts, edits, added);
                return;
            }
            if (edits == MOST_EDITS && x + y > best_reach) best = added, best_reach = x + y;
        }
    }
    pair_along(c, fronts, MOST_EDITS, best); /* the rest shows as replaced */
}

static Str defined_by(Arena *arena, Str line) {
    line = code_label_as_name(arena, line);
    if (str_starts_with(line, STR("  "))) line = str_after(line, 2);
    return code_take_token(&line);
}

/* Whether two lines of one shape use the same values. Arguments, and values whose definitions have no
 * partner, go by their numbers. */
static bool are_alike(const Comparison *c, Str source, Str target) {
    source = code_label_as_name(c->arena, source);
    target = code_label_as_name(c->arena, target);
    while (source.size && target.size) {
        Str old = code_take_token(&source), token = code_take_token(&target);
        const Str *expected = strmap_get(&c->renumbered, old);
        if (!str_equal(expected ? *expected : old, token) && !(old.data[0] == '!' && is_numbered(old)))
            return false;
    }
    return !source.size && !target.size;
}

static void find_renumbering(Comparison *c) {
    for (uint32_t x = 0; x < c->lines[SOURCE].count; x++) {
        Str old = defined_by(c->arena, c->lines[SOURCE].items[x]);
        if (!c->partners[x] || !is_numbered(old)) continue;
        Str token = defined_by(c->arena, c->lines[TARGET].items[c->partners[x] - 1]);
        strmap_put(c->arena, &c->renumbered, old, arena_copy(c->arena, &token, 1, sizeof token));
    }
}

static Rows make_rows(const Comparison *c) {
    const CodeLines *source = &c->lines[SOURCE], *target = &c->lines[TARGET];
    Rows rows = {0};
    uint32_t y = 0;
    for (uint32_t x = 0; x < source->count; x++) {
        Row row = {{source->items[x]}};
        if (c->partners[x] && are_alike(c, source->items[x], target->items[c->partners[x] - 1])) {
            while (y + 1 < c->partners[x]) VEC_PUSH(c->arena, &rows, (Row){{[TARGET] = target->items[y++]}});
            row.sides[TARGET] = target->items[y++];
        }
        VEC_PUSH(c->arena, &rows, row);
    }
    while (y < target->count) VEC_PUSH(c->arena, &rows, (Row){{[TARGET] = target->items[y++]}});
    return rows;
}

static bool is_change(const Row *row) { return !row->sides[SOURCE].data || !row->sides[TARGET].data; }

static void add_row(Text *out, const Row *row) {
    Str source = row->sides[SOURCE], target = row->sides[TARGET];
    text_add(out, !is_change(row) ? STR(" ") : source.data ? STR("-") : STR("+"));
    text_add(out, source.data ? source : target);
    if (!is_change(row) && !str_equal(source, target)) text_printf(out, "\t%.*s", STR_ARG(target));
    text_add_char(out, '\n');
}

static void add_rows(Text *out, Arena *scratch, const Rows *rows, uint32_t context, uint32_t most) {
    bool *is_shown = NEW_ARRAY(scratch, bool, rows->count);
    for (uint32_t i = 0; i < rows->count; i++) {
        if (i && !is_change(&rows->items[i])) continue;
        for (uint32_t near = i > context ? i - context : 0; near <= i + context && near < rows->count; near++)
            is_shown[near] = true;
    }
    for (uint32_t i = 0, shown = 0; i < rows->count;) {
        uint32_t first = i;
        if (shown == most) {
            text_printf(out, "@%s left out\n", show_count(scratch, rows->count - i, "more line"));
            return;
        }
        while (i < rows->count && !is_shown[i]) i++;
        if (i > first)
            text_printf(out, "@%s\n", show_count(scratch, i - first, "unchanged line"));
        else
            add_row(out, &rows->items[i++]), shown++;
    }
}

const char *diff_functions(Arena *arena, const Function *source, const Function *target, bool at_length) {
    Arena scratch = {0};
    Comparison c = {.arena = &scratch, .lines = {code_lines(&scratch, source), code_lines(&scratch, target)}};
    for (int side = SOURCE; side < SIDES; side++) {
        c.shapes[side] = NEW_ARRAY(&scratch, uint64_t, c.lines[side].count);
        for (uint32_t i = 0; i < c.lines[side].count; i++)
            c.shapes[side][i] = shape_of(code_label_as_name(&scratch, c.lines[side].items[i]));
    }
    c.partners = NEW_ARRAY(&scratch, uint32_t, c.lines[SOURCE].count);
    pair_lines(&c);
    find_renumbering(&c);
    Rows rows = make_rows(&c);
    Text out = {.arena = arena};
    add_rows(&out, &scratch, &rows, at_length ? WIDE_CONTEXT : CONTEXT,
             at_length ? MOST_ROWS_AT_LENGTH : MOST_ROWS);
    arena_free(&scratch);
    return out.data;
}
