/* Pairs for fragments. A fragment that changes lines of a function shown earlier is applied to it, as that
 * keeps the context on which the change may rest. Others are paired with each other. */
#include "workflows/report/matches.h"

/* Each try reads a whole function. Past this many bytes in all, fragments stay fragments. */
enum { MAX_PATCHED_BYTES = 4 << 20 };

typedef struct {
    Arena *arena;
    Matches *matches;
    const Entity *function; /* the latest that is in no pair, or NULL */
    uint32_t patched;       /* one more than the index of its pair, or 0 */
    size_t bytes_read;
} Patcher;

typedef VEC(uint64_t) Hashes;

static ReportLines code_lines(Arena *arena, const Entity *entity, Hashes *hashes) {
    ReportLines lines = {0};
    for (uint32_t i = 0; i < entity->line_count; i++) {
        uint64_t hash = report_hash_line(entity->lines[i].text);
        if (!hash) continue;
        VEC_PUSH(arena, &lines, entity->lines[i]);
        VEC_PUSH(arena, hashes, hash);
    }
    return lines;
}

static const Entity *patched_so_far(const Patcher *p) {
    return p->patched ? p->matches->pairs.items[p->patched - 1].target : p->function;
}

static bool may_try(Patcher *p) {
    const Entity *function = patched_so_far(p);
    for (uint32_t i = 0; i < function->line_count && p->bytes_read <= MAX_PATCHED_BYTES; i++)
        p->bytes_read += function->lines[i].text.size;
    return p->bytes_read <= MAX_PATCHED_BYTES;
}

static void keep_patch(Patcher *p, const ReportLines *lines, const Entity *fragment, const char *assumption) {
    Entity *target = report_entity_like(p->arena, p->function, lines);
    target->position = fragment->position;
    if (!p->patched) {
        VEC_PUSH(p->arena, &p->matches->pairs,
                 (Match){.source = p->function,
                         .target = target,
                         .pass = fragment->snippet->pass,
                         .assumption = assumption});
        p->patched = p->matches->pairs.count;
    }
    p->matches->pairs.items[p->patched - 1].target = target;
}

/* False unless the function has the old lines, once. */
static bool apply_hunk(Patcher *p, const Entity *old, const Entity *new) {
    if (!p->function || old->gap || new->gap || !may_try(p)) return false;
    Hashes all = {0}, wanted = {0};
    ReportLines lines = code_lines(p->arena, patched_so_far(p), &all), patched = {0};
    code_lines(p->arena, old, &wanted);
    if (!all.count || !wanted.count) return false;
    size_t size = wanted.count * sizeof(uint64_t);
    const char *start = (const char *)all.items, *end = (const char *)(all.items + all.count);
    const char *found = memmem(start, (size_t)(end - start), wanted.items, size);
    if (!found || memmem(found + 1, (size_t)(end - found - 1), wanted.items, size)) return false;
    uint32_t at = (uint32_t)((size_t)(found - start) / sizeof(uint64_t));
    for (uint32_t i = 0; i < lines.count; i++) {
        for (uint32_t j = 0; i == at && j < new->line_count; j++)
            VEC_PUSH(p->arena, &patched, report_line_like(&lines.items[at], new->lines[j].text, MARK_NONE));
        if (i < at || i >= at + wanted.count) VEC_PUSH(p->arena, &patched, lines.items[i]);
    }
    keep_patch(p, &patched, new, "the function changed only in the lines that are shown");
    return true;
}

/* Empty unless the line defines a value whose name passes keep. */
static Str name_defined_by(Str line) {
    Lexeme name = report_next_lexeme(&line), sign = report_next_lexeme(&line);
    bool defines =
        name.kind == LEXEME_LOCAL && lexeme_is(&sign, "=") && !scan_is_number(str_after(name.text, 1));
    return defines ? name.text : STR("");
}

/* False unless each line of the fragment gives a value of the function a new definition. */
static bool apply_definitions(Patcher *p, const Entity *fragment) {
    if (!p->function || p->patched || fragment->gap || !may_try(p)) return false;
    Hashes ignored = {0};
    ReportLines lines = code_lines(p->arena, p->function, &ignored),
                new = code_lines(p->arena, fragment, &ignored);
    StrMap definitions = {0};
    FOR_EACH (line, &lines)
        if (name_defined_by(line->text).size)
            strmap_put(p->arena, &definitions, name_defined_by(line->text), line);
    bool changes = false;
    FOR_EACH (line, &new) {
        ReportLine *old = strmap_get(&definitions, name_defined_by(line->text));
        if (!old) return false;
        changes |= report_hash_line(old->text) != report_hash_line(line->text);
        old->text = line->text;
    }
    if (changes)
        keep_patch(
            p, &lines, fragment,
            arena_printf(p->arena,
                         "the output is the input with the definitions at line %u, and no other change",
                         fragment->lines->number));
    return changes;
}

static bool is_tied(const Entity *old, const Entity *new) {
    const Snippet *before = old->snippet, *after = new->snippet;
    if (after->is_second_side) return before->sides == after->sides && !before->is_second_side;
    return after->previous == before && (after->follows_arrow || (before->dump && after->dump == DUMP_AFTER));
}

static bool share_a_name(const Entity *a, const Entity *b) {
    Arena scratch = {0};
    StrMap names = {0};
    for (const Lexeme *at = a->lexemes; at->kind; at++)
        if (at->kind == LEXEME_LOCAL || at->kind == LEXEME_GLOBAL)
            strmap_put(&scratch, &names, at->text, &names);
    const Lexeme *at = b->lexemes;
    while (at->kind && !strmap_get(&names, at->text)) at++;
    arena_free(&scratch);
    return at->kind != LEXEME_END;
}

static bool are_called_sides(const Entity *input, const Entity *output) {
    Cue before = input->snippet->cue, after = output->snippet->cue;
    return input->snippet != output->snippet && after.role == ROLE_OUTPUT &&
           !(before.role == ROLE_OUTPUT && (before.is_firm || input->position > output->position)) &&
           (after.is_firm || share_a_name(input, output));
}

static void add_match(Patcher *p, const Entity *old, const Entity *new, const char *excuse) {
    if (old->hash == new->hash || apply_hunk(p, old, new)) return;
    bool is_in_columns = new->snippet->is_in_columns;
    Match match = {
        .source = old,
        .target = new,
        .pass = is_in_columns ? STR("") : new->snippet->pass,
        .excuse = excuse,
        .assumption =
            is_in_columns ? "the left column is the input, and no line of the columns was cut short" : NULL};
    if (p->matches->pairs.count <= MAX_REPORT_PAIRS) VEC_PUSH(p->arena, &p->matches->pairs, match);
}

/* Whether a fragment of the hunk next to this one may be of the same function. */
static bool is_related(const Entity *fragment, const Entity *other) {
    uint32_t own = fragment->snippet->sides, its = other->snippet->sides;
    return other->kind == LINE_INSTRUCTION && its &&
           (its == own + 1 ? !other->header : its + 1 == own && !fragment->header);
}

/* A hunk that runs from one function into the next has several fragments on each side. */
static uint32_t match_sides(Patcher *p, const Entities *code, uint32_t first) {
    Entities sides[2] = {0};
    uint32_t number = code->items[first]->snippet->sides, at = first;
    for (; at < code->count && code->items[at]->snippet->sides == number; at++)
        if (code->items[at]->kind == LINE_INSTRUCTION)
            VEC_PUSH(p->arena, &sides[code->items[at]->snippet->is_second_side], code->items[at]);
    if (sides[0].count != sides[1].count && p->matches->pairs.count <= MAX_REPORT_PAIRS) {
        const Entity *shown = sides[!sides[0].count].items[0];
        VEC_PUSH(
            p->arena, &p->matches->pairs,
            (Match){.source = shown, .target = shown, .obstacle = "the hunk shows too little of one side"});
    }
    for (uint32_t i = 0; sides[0].count == sides[1].count && i < sides[0].count; i++) {
        const Entity *old = sides[0].items[i], *above = first && !i ? code->items[first - 1] : NULL;
        const Entity *below = at < code->count && i + 1 == sides[0].count ? code->items[at] : NULL;
        bool is_a_part = (above && is_related(old, above) && share_a_name(old, above)) ||
                         (below && is_related(old, below) && share_a_name(old, below));
        add_match(p, old, sides[1].items[i],
                  is_a_part
                      ? "the sides differ, but the hunk next to this one may be a part of the same change"
                      : NULL);
    }
    return at;
}

static void forget_patched(Matches *matches, Arena *arena) {
    IntMap sources = {0};
    FOR_EACH (match, &matches->pairs) intmap_put(arena, &sources, match->source->position, 1);
    uint32_t kept = 0;
    FOR_EACH (function, &matches->lone)
        if (!intmap_get(&sources, (*function)->position)) matches->lone.items[kept++] = *function;
    matches->lone.count = kept;
}

void report_match_fragments(Arena *arena, const Snippets *snippets, Matches *matches) {
    Patcher p = {.arena = arena, .matches = matches};
    const Entities *code = &snippets->code;
    /* Beside whole pairs, loose lines only point at parts of them. */
    bool heeds_words = !matches->pairs.count;
    for (uint32_t at = 0, lone = 0; at < code->count;) {
        const Entity *entity = code->items[at], *next = code->items[at + (at + 1 < code->count)];
        if (entity->snippet->sides) {
            at = match_sides(&p, code, at);
            continue;
        }
        at++;
        while (lone < matches->lone.count && matches->lone.items[lone]->position <= entity->position) {
            p.function = matches->lone.items[lone++];
            p.patched = 0;
        }
        if (entity->kind != LINE_INSTRUCTION) continue;
        bool has_next = next != entity && next->kind == LINE_INSTRUCTION && !next->snippet->sides;
        bool are_alone = code->count == 2 && entity->snippet != next->snippet;
        if (has_next && heeds_words && next->snippet->cue.role == ROLE_INPUT &&
            are_called_sides(next, entity))
            add_match(&p, code->items[at++], entity, NULL);
        else if (has_next && (is_tied(entity, next) ||
                              (heeds_words && (are_called_sides(entity, next) ||
                                               (are_alone && entity->snippet->cue.role == ROLE_INPUT)))))
            add_match(&p, entity, code->items[at++], NULL);
        else if (heeds_words && entity->snippet->cue.role != ROLE_EXPECTED)
            apply_definitions(&p, entity);
    }
    forget_patched(matches, arena);
}
