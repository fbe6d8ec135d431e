#include "semantics/structure/lineup.h"

#include "semantics/structure/recurrence.h"

enum { MAX_TRIPS = 130, MAX_SPELLED_OUT = 6000, MAX_STRIDE = 64, MAX_PEELED = 3, MAX_OTHER_HEADS = 3 };
enum { FEW_TRIPS = 4, SOME_TRIPS = 17 };

typedef struct {
    Arena *arena;
    LoopFamily *family;
    Lineup common; /* what each lineup from here on starts with */
} Lister;

static void offer(Lister *l, const LoopEdit *edits, uint32_t count) {
    Lineup lineup = {0};
    FOR_EACH (edit, &l->common) VEC_PUSH(l->arena, &lineup, *edit);
    for (uint32_t i = 0; i < count; i++) VEC_PUSH(l->arena, &lineup, edits[i]);
    FOR_EACH (target, &l->family->targets) {
        bool is_scheduled = false;
        FOR_EACH (edit, &lineup) is_scheduled |= edit->loop == *target && !edit->only_moves_head;
        if (!is_scheduled) VEC_PUSH(l->arena, &lineup, (LoopEdit){*target, .is_in_target = true});
    }
    VEC_PUSH(l->arena, &l->family->lineups, lineup);
}

static void offer_source(Lister *l, const Block *head, LoopStage stage) {
    offer(l, &(LoopEdit){l->family->source, .head = head, .schedule.stages = {stage}}, 1);
}

/* 0 unless it has a constant trip count and is small enough. One more lets the last test fold. */
static uint32_t trips_to_spell_out(const Loop *loop) {
    uint32_t trips = constant_trip_count(loop->region, MAX_TRIPS);
    return trips && trips * loop->size <= MAX_SPELLED_OUT ? trips + 1 : 0;
}

/* With `peeled` of 0, each is spelled out if it can be. */
static void offer_all_alone(Lister *l, uint32_t peeled, bool spells_out) {
    Lineup edits = {0};
    bool is_new = !spells_out;
    if (l->family->source) VEC_PUSH(l->arena, &edits, (LoopEdit){.loop = l->family->source});
    FOR_EACH (target, &l->family->targets)
        VEC_PUSH(l->arena, &edits, (LoopEdit){*target, .is_in_target = true});
    FOR_EACH (edit, &edits) {
        uint32_t trips = spells_out ? trips_to_spell_out(edit->loop) : peeled;
        edit->schedule.stages[0] = (LoopStage){.peeled = trips, .is_alone = true};
        is_new |= trips != 0;
    }
    if (is_new) offer(l, edits.items, edits.count);
}

static void offer_ways_alone(Lister *l) {
    offer_all_alone(l, 0, false);
    offer_all_alone(l, FEW_TRIPS, false);
    offer_all_alone(l, SOME_TRIPS, false);
}

/* One head with several back edges may be two nested loops on the other side. */
static LoopEdit merged_with(const Loop *outer, const Loop *inner, bool is_in_target) {
    return (LoopEdit){outer, is_in_target, .only_moves_head = true, .head = inner->region->block};
}

static bool leaves(const Loop *loop, const Block *block) {
    FOR_EACH (next, &loop->cfg->successors[block->value.index])
        if (!region_holds(loop->region, *next)) return true;
    return false;
}

/* With its test at the end, its last lap shows all that the loop has done. */
static void offer_rotated_alone(Lister *l) {
    const Loop *loop = l->family->source;
    const Block *head = loop->region->block;
    FOR_EACH (next, &loop->cfg->successors[head->value.index])
        if (loop->effects && leaves(loop, head) && *next != head && region_holds(loop->region, *next))
            offer_source(l, *next, (LoopStage){.is_alone = true});
}

static void list_for_a_lost_loop(Lister *l, const Loops *sources) {
    const Loop *loop = l->family->source;
    offer_all_alone(l, 0, true);
    FOR_EACH (inner, sources) {
        if ((*inner)->outer != loop) continue;
        offer(l, (LoopEdit[]){{.loop = loop}, merged_with(loop, *inner, false)}, 2);
    }
    if (loop->outer) offer(l, (LoopEdit[]){{.loop = loop}, merged_with(loop->outer, loop, false)}, 2);
    offer_rotated_alone(l);
    offer_ways_alone(l);
    offer_source(l, NULL, (LoopStage){0});
}

static bool is_on_every_lap(const Loop *loop, const Block *block) {
    FOR_EACH (from, &loop->cfg->predecessors[loop->region->block->value.index])
        if (region_holds(loop->region, *from) && !cfg_dominates(loop->cfg, block, *from)) return false;
    return true;
}

/* The blocks that may stand where the other loop's head does, from the likest. */
static Blocks other_heads(Arena *arena, const Loop *loop, const Loop *other) {
    Blocks heads = {0};
    const Block *wanted = other->region->block;
    FOR_EACH (part, &loop->region->parts) {
        if (part->block == loop->region->block || part->parts.count) continue;
        if (block_likeness(part->block, wanted) < 1 && !is_on_every_lap(loop, part->block)) continue;
        VEC_PUSH(arena, &heads, part->block);
        for (const Block **at = &heads.items[heads.count - 1];
             at > heads.items && block_likeness(at[0], wanted) > block_likeness(at[-1], wanted); at--) {
            at[0] = at[-1];
            at[-1] = part->block;
        }
    }
    if (heads.count > MAX_OTHER_HEADS) heads.count = MAX_OTHER_HEADS;
    return heads;
}

/* Whether the loop may be left from its head before the end of an iteration, and whether from a latch. */
static uint32_t exits_at_ends(const Loop *loop) {
    const Block *head = loop->region->block;
    bool from_head = leaves(loop, head), from_latch = false;
    FOR_EACH (latch, &loop->cfg->predecessors[head->value.index]) {
        from_head &= *latch != head;
        from_latch |= region_holds(loop->region, *latch) && leaves(loop, *latch);
    }
    return 2U * from_head + from_latch;
}

static const Block *likeliest_head(const Blocks *heads, const Loop *loop, const Loop *other) {
    const Block *wanted = other->region->block;
    if (!heads->count) return NULL;
    double likeness = block_likeness(heads->items[0], wanted);
    bool may_be_rotated = likeness == 1 || exits_at_ends(loop) > exits_at_ends(other);
    return may_be_rotated && likeness > block_likeness(loop->region->block, wanted) ? heads->items[0] : NULL;
}

static uint64_t least_step(const Loop *loop) {
    uint64_t least = 0;
    FOR_EACH_INSTRUCTION (inst, loop->region->block) {
        Increment step = increment_of(loop->region, inst);
        uint64_t size = step.constant < 0 ? -(uint64_t)step.constant : (uint64_t)step.constant;
        if (step.is_known && size && (!least || size < least)) least = size;
    }
    return least;
}

typedef struct {
    uint32_t items[4], count;
} Strides;

/* How many iterations of the source one of the target may stand for, from the likeliest. */
static Strides strides_between(const Loop *source, const Loop *target) {
    const uint64_t measures[][2] = {{source->effects, target->effects},
                                    {least_step(source), least_step(target)},
                                    {source->loads, target->loads},
                                    {1, least_step(target)}};
    Strides strides = {0};
    for (size_t i = 0; i < COUNT_OF(measures); i++) {
        uint64_t stride = measures[i][0] ? (measures[i][1] + measures[i][0] / 2) / measures[i][0] : 0;
        for (uint32_t j = 0; j < strides.count; j++) stride *= strides.items[j] != stride;
        if (stride && stride <= MAX_STRIDE) strides.items[strides.count++] = (uint32_t)stride;
    }
    if (!strides.count) strides.items[strides.count++] = 1;
    return strides;
}

/* The target's loops in turn, and then perhaps a few iterations that it has spelled out. */
static void offer_stages(Lister *l, const Block *head, bool ends_spelled_out) {
    const Loops *targets = &l->family->targets;
    if (targets->count + ends_spelled_out > MAX_STAGES) return;
    LoopEdit edit = {l->family->source, .head = head,
                     .schedule.last_stage = targets->count - !ends_spelled_out};
    uint32_t stride = 1;
    for (uint32_t i = 0; i < targets->count; i++) {
        stride = strides_between(l->family->source, targets->items[i]).items[0];
        edit.schedule.stages[i].extra = stride - 1;
    }
    if (ends_spelled_out) edit.schedule.stages[targets->count] = (LoopStage){.peeled = stride};
    if (edit.schedule.last_stage) offer(l, &edit, 1);
}

/* How many copies of its body seem to have come to stand before the loop. */
static uint32_t likely_peeled(const Loop *source, const Loop *target) {
    if (!source->deeds || target->deeds > source->deeds || target->deeds_before <= source->deeds_before)
        return 0;
    uint64_t hoisted = source->deeds - target->deeds, gained = target->deeds_before - source->deeds_before;
    uint64_t copies = gained > hoisted ? (gained + source->deeds / 3) / source->deeds : 0;
    return copies <= MAX_STRIDE ? (uint32_t)copies : 0;
}

static void list_for_copies(Lister *l, const Loop *target) {
    const Loop *source = l->family->source;
    Blocks heads = other_heads(l->arena, source, target),
           target_heads = other_heads(l->arena, target, source);
    const Block *head = likeliest_head(&heads, source, target);
    const Block *target_head = head ? NULL : likeliest_head(&target_heads, target, source);
    Strides strides = strides_between(source, target);
    bool is_unrolled = false;
    FOR_EACH (copy, &l->family->targets) is_unrolled |= strides_between(source, *copy).items[0] > 1;
    if (is_unrolled) offer_stages(l, head, false);
    if (strides.items[0] > 1) offer_source(l, head, (LoopStage){.extra = strides.items[0] - 1});
    if (head) offer_source(l, head, (LoopStage){0});
    uint32_t copies = l->family->targets.count == 1 && !target_head ? likely_peeled(source, target) : 0;
    if (copies) offer_source(l, head, (LoopStage){.peeled = copies});
    if (target_head) offer(l, (LoopEdit[]){{.loop = source}, {target, true, .head = target_head}}, 2);
    offer_source(l, NULL, (LoopStage){0});
    offer_stages(l, head, true);
    if (!is_unrolled) offer_stages(l, head, false);
    if (copies != 1) offer_source(l, head, (LoopStage){.peeled = 1});
    FOR_EACH (other, &heads)
        if (*other != head) offer_source(l, *other, (LoopStage){0});
    for (uint32_t i = 1; i < strides.count; i++)
        if (strides.items[i] > 1) offer_source(l, head, (LoopStage){.extra = strides.items[i] - 1});
    for (uint32_t peeled = 2; peeled <= MAX_PEELED; peeled++)
        if (copies != peeled) offer_source(l, head, (LoopStage){.peeled = peeled});
    FOR_EACH (other, &target_heads)
        if (*other != target_head)
            offer(l, (LoopEdit[]){{.loop = source}, {target, true, .head = *other}}, 2);
    offer(l, (LoopEdit[]){{.loop = source}, {target, true, .schedule.stages = {{.peeled = 1}}}}, 2);
}

/* A nest of the target for one loop of the source. Gives its outermost loop, or else the first. */
static const Loop *merge_nests(Lister *l) {
    const Loops *targets = &l->family->targets;
    FOR_EACH (inner, targets)
        FOR_EACH (outer, targets)
            if ((*inner)->outer == *outer) VEC_PUSH(l->arena, &l->common, merged_with(*outer, *inner, true));
    return targets->items[0];
}

static uint32_t count_bulk_calls(const Loop *loop) {
    uint32_t count = 0;
    FOR_EACH (block, &loop->cfg->order)
        FOR_EACH_INSTRUCTION (inst, *block)
            count += inst_intrinsic(inst) >= INTRINSIC_MEMCPY && inst_intrinsic(inst) <= INTRINSIC_MEMSET;
    return count;
}

static bool has_become_one_call(const Loop *source, const Loop *target) {
    return source->effects > target->effects && count_bulk_calls(target) > count_bulk_calls(source);
}

void list_lineups(Arena *arena, LoopFamily *family, const Loops *sources) {
    Lister l = {.arena = arena, .family = family};
    if (!family->targets.count) {
        list_for_a_lost_loop(&l, sources);
        return;
    }
    if (family->source) {
        const Loop *target = merge_nests(&l);
        if (l.common.count) offer_source(&l, NULL, (LoopStage){0});
        l.common.count = 0;
        if (has_become_one_call(family->source, target))
            offer_source(&l, NULL, (LoopStage){.is_summed_up = true});
        list_for_copies(&l, target);
    }
    offer_all_alone(&l, 0, true);
    offer_ways_alone(&l);
}
