#include "semantics/replay/describe.h"

/* How well a difference shows the fault. A lane that varies in the source may differ only for want of the
 * right draw, and where the source's choices were only sampled, the byte that the solver refuted is then the
 * surer. */
typedef enum { IN_DOUBT, SOME_BYTE, LANE_MAY_BE_CHANCE, CLAIMED_BYTE, LANE_DIFFERS, LANE_IS_POISON } Evidence;

static Evidence evidence_of(const Setting *setting, const Counterexample *example,
                            const Difference *difference) {
    if (difference->gap.doubt) return IN_DOUBT;
    const Observation *target = difference->look ? &example->target.seen_again : &example->target.seen;
    if (difference->site == AT_LANE) {
        if (target->result.lanes[difference->lane].state == LANE_POISON) return LANE_IS_POISON;
        return example->source.seen.lane_varies[difference->lane] ? LANE_MAY_BE_CHANCE : LANE_DIFFERS;
    }
    const Observation *claimed = &setting->claim->seen[difference->look];
    bool is_claimed = example->source_choices == SOURCE_CHOICES_REFUTED_BY_SOLVER && claimed->written.count &&
                      claimed->written.items[0].object == difference->source_byte.object &&
                      claimed->written.items[0].offset == difference->source_byte.offset;
    return is_claimed ? CLAIMED_BYTE : SOME_BYTE;
}

static bool lies_before(const PlacedByte *a, const PlacedByte *b) {
    return a->object != b->object ? a->object < b->object : a->offset < b->offset;
}

static const Difference *best_difference(const Setting *setting, const Comparison *comparison,
                                         const Counterexample *example) {
    const Difference *best = comparison->differences.items;
    FOR_EACH (difference, &comparison->differences) {
        Evidence evidence = evidence_of(setting, example, difference),
                 kept = evidence_of(setting, example, best);
        if (kept != IN_DOUBT && difference->look != best->look) continue;
        if (evidence > kept || (evidence == SOME_BYTE && kept == SOME_BYTE &&
                                lies_before(&difference->source_byte, &best->source_byte)))
            best = difference;
    }
    return best;
}

static void describe_call(const Difference *difference, Counterexample *example) {
    example->kind = KIND_CALL;
    example->call_fault = difference->call_fault;
    example->source_happening = difference->source_happening;
    example->target_happening = difference->target_happening;
    if (!difference->target_happening) return;
    const Fault *fault = &difference->target_happening->fault;
    example->argument = fault->argument;
    example->lane = fault->lane;
    example->source_byte = fault->source_byte;
    example->target_byte = fault->target_byte;
    example->differs_in_freeing = fault->differs_in_freeing;
    example->poison = fault->poison;
}

/* Whether the calls differ only since one side stays in a loop, and the other goes on to its end. */
static bool is_left_behind(const Difference *difference, const Run *source, const Run *target) {
    if (!run_has_ended(target) || target->ending == END_UNDEFINED || source->ending == target->ending)
        return false;
    if (difference->call_fault == CALL_MISSING) return source->cycle_has_events || target->cycle;
    return difference->call_fault == CALL_ADDED && !difference->target_happening->is_closed &&
           (source->cycle || target->cycle_has_events);
}

static MismatchKind kind_of_ending(const Run *source, const Run *target) {
    if (target->ending == END_UNDEFINED) return KIND_UB;
    return run_is_seen(source) && run_is_seen(target) ? KIND_UNWIND : KIND_TERMINATION;
}

void describe_mismatch(Arena *arena, const Setting *setting, const Comparison *comparison,
                       Counterexample *example) {
    const Difference *best = best_difference(setting, comparison, example);
    const Observation *target = best->look ? &example->target.seen_again : &example->target.seen;
    example->poison = best->poison;
    example->lane = best->lane;
    example->source_byte = best->source_byte;
    example->target_byte = best->target_byte;
    example->differs_in_freeing = best->site == AT_FREEING;
    switch (best->site) {
    case AT_CALL:
        if (is_left_behind(best, &example->source, &example->target))
            example->kind = KIND_TERMINATION;
        else
            describe_call(best, example);
        return;
    case AT_ENDING: example->kind = kind_of_ending(&example->source, &example->target); return;
    case AT_LANE:
        example->kind = target->result.lanes[best->lane].state == LANE_POISON ? KIND_POISON
                        : target->lane_varies[best->lane]                     ? KIND_UNDEF
                                                                              : KIND_VALUE;
        break;
    default: example->kind = KIND_MEMORY; break;
    }
    /* A claim also takes two looks to name two bytes, and then nothing need vary. */
    if (example->kind != KIND_POISON && run_varies(arena, setting, &example->target))
        example->kind = KIND_UNDEF;
}
