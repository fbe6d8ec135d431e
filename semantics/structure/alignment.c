/* semantics/structure/alignment.c: sorts the loops of two functions into families. */
#include "semantics/structure/alignment.h"

#include "semantics/structure/lineup.h"

/* Loops that share less than this are not taken for copies of each other. */
static const double least_likeness = 0.3;

typedef struct {
    Arena *arena;
    Loops sides[2];
    const Loop **origins; /* for each loop of the target, the source's that it came from */
} Sorter;

static bool has_copy(const Sorter *s, const Loop *source) {
    for (uint32_t i = 0; i < s->sides[1].count; i++)
        if (s->origins[i] == source) return true;
    return false;
}

/* Takes the likest two that are both free. Among equals, the first. */
static bool pair_two(Sorter *s, const double *likenesses, double least) {
    uint32_t sources = s->sides[0].count, targets = s->sides[1].count, best = UINT32_MAX;
    for (uint32_t i = 0; i < sources; i++) {
        if (has_copy(s, s->sides[0].items[i])) continue;
        for (uint32_t j = 0; j < targets; j++) {
            double likeness = likenesses[i * targets + j];
            if (!s->origins[j] && likeness >= least && (best == UINT32_MAX || likeness > likenesses[best]))
                best = i * targets + j;
        }
    }
    if (best != UINT32_MAX) s->origins[best % targets] = s->sides[0].items[best / targets];
    return best != UINT32_MAX;
}

static void find_origins(Sorter *s) {
    uint32_t sources = s->sides[0].count, targets = s->sides[1].count;
    double *likenesses = NEW_ARRAY(s->arena, double, (size_t)sources *targets);
    s->origins = NEW_ARRAY(s->arena, const Loop *, targets);
    for (uint32_t i = 0; i < sources; i++)
        for (uint32_t j = 0; j < targets; j++)
            likenesses[i * targets + j] = loop_likeness(s->sides[0].items[i], s->sides[1].items[j]);
    while (pair_two(s, likenesses, sources == targets ? 0 : least_likeness)) continue;
    for (uint32_t j = 0; j < targets; j++) {
        double most = s->origins[j] ? 1 : 0;
        for (uint32_t i = 0; i < sources; i++) {
            if (likenesses[i * targets + j] <= most) continue;
            most = likenesses[i * targets + j];
            s->origins[j] = s->sides[0].items[i];
        }
    }
}

/* One that never repeats is spelled out, in a family of its own. */
static void sort_out_idle(Sorter *s, Alignment *alignment, Loops loops, bool is_in_target) {
    FOR_EACH (loop, &loops) {
        if (!(*loop)->never_repeats) {
            VEC_PUSH(s->arena, &s->sides[is_in_target], *loop);
            continue;
        }
        LoopFamily family = {0};
        Lineup once = {0};
        VEC_PUSH(s->arena, &once,
                 (LoopEdit){*loop, is_in_target, .schedule.stages = {{.peeled = 2, .is_alone = true}}});
        VEC_PUSH(s->arena, &family.lineups, once);
        VEC_PUSH(s->arena, alignment, family);
    }
}

Alignment align_loops(Arena *arena, const Function *source, const Function *target, const StrMap *opened) {
    enum { MAX_LOOPS = 256 };
    Sorter s = {.arena = arena};
    Alignment alignment = {0};
    sort_out_idle(&s, &alignment, loops_of(arena, source, opened), false);
    sort_out_idle(&s, &alignment, loops_of(arena, target, opened), true);
    for (size_t i = 0; i < COUNT_OF(s.sides); i++)
        if (s.sides[i].count > MAX_LOOPS) s.sides[i].count = MAX_LOOPS;
    find_origins(&s);
    uint32_t first = alignment.count;
    FOR_EACH (loop, &s.sides[0]) {
        LoopFamily family = {.source = *loop};
        for (uint32_t j = 0; j < s.sides[1].count; j++)
            if (s.origins[j] == *loop) VEC_PUSH(arena, &family.targets, s.sides[1].items[j]);
        VEC_PUSH(arena, &alignment, family);
    }
    for (uint32_t j = 0; j < s.sides[1].count; j++)
        if (!s.origins[j]) VEC_PUSH(arena, &alignment, (LoopFamily){.targets = {&s.sides[1].items[j], 1, 1}});
    for (uint32_t i = first; i < alignment.count; i++) {
        LoopFamily *family = &alignment.items[i];
        family->has_changed = !family->source || family->targets.count != 1 ||
                              family->source->text != family->targets.items[0]->text;
        list_lineups(arena, family, &s.sides[0]);
    }
    return alignment;
}

/* A head that moves to that of an inner loop follows it from there. */
static const Block *final_head(const IntMap *heads, const Block *head) {
    for (const Block *further; (further = intmap_get_pointer(heads, (uintptr_t)head));) head = further;
    return head;
}

Schedule alignment_schedule(Arena *arena, const Alignment *alignment) {
    Schedule schedule = {0};
    IntMap moves[2] = {0};
    FOR_EACH (family, alignment)
        FOR_EACH (edit, &family->lineups.items[family->taken]) {
            uintptr_t usual = (uintptr_t)edit->loop->region->block;
            if (edit->head) intmap_put(arena, &moves[edit->is_in_target], usual, (uintptr_t)edit->head);
            if (edit->only_moves_head) continue;
            edit->schedule.has_changed = family->has_changed;
            intmap_put_pointer(arena, &schedule.loops[edit->is_in_target], usual, &edit->schedule);
        }
    FOR_EACH (family, alignment)
        FOR_EACH (edit, &family->lineups.items[family->taken])
            if (edit->head)
                intmap_put(arena, &schedule.heads[edit->is_in_target], (uintptr_t)edit->loop->region->block,
                           (uintptr_t)final_head(&moves[edit->is_in_target], edit->head));
    return schedule;
}

bool family_holds(const LoopFamily *family, const Block *usual_head) {
    FOR_EACH (target, &family->targets)
        if ((*target)->region->block == usual_head) return true;
    return family->source && family->source->region->block == usual_head;
}
