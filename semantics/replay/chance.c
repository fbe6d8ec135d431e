#include "semantics/replay/chance.h"

enum { EVEN_DRAWS = 24, EDGY_DRAWS = 8, MAX_EXHAUSTED_WIDTH = 4 };

static const char reason[] = "the difference may depend on a choice that the source makes";

typedef struct {
    uint32_t position; /* of the one answer that is not the kept run's */
    uint32_t draw;
    bool is_address;
} Change;

static Bits strategy_change_one(Trials *trials, const Choice *choice) {
    Change *change = trials->context;
    uint32_t width = choice->value.width;
    if (trials->answers.count != change->position) return strategy_repeat(trials, choice);
    change->is_address = choice->kind == CHOICE_STACK_ADDRESS;
    if (change->is_address) return strategy_repeat(trials, choice);
    if (width <= MAX_EXHAUSTED_WIDTH) return bits_from_u64(&trials->scratch, width, change->draw);
    return (change->draw < EVEN_DRAWS ? bits_random : bits_random_edgy)(&trials->scratch, width,
                                                                        &trials->random);
}

static uint64_t sure_bits_at(const Comparison *comparison, uint64_t place) {
    FOR_EACH (difference, &comparison->differences)
        if (difference->place == place && !difference->gap.doubt) return difference->gap.bits;
    return 0;
}

/* Leaves the differences only the bits that differ in this run too. False if that is none. */
static bool narrow(Trials *source, Trials *target, const Counterexample *example, Comparison *comparison) {
    const Run *run = trials_run(source, strategy_change_one);
    const Run *other =
        example->target.happenings.count ? trials_run(target, strategy_repeat) : &example->target;
    if (fails_alone(run, other)) return true;
    if (!run_has_ended(run) || !run_has_ended(other) || run->estimate || run->licence) return false;
    Comparison changed = compare_runs(&source->scratch, source->setting, run, other);
    /* A run that parts from the target at an earlier call says nothing of what comes after. */
    if (call_progress(&changed) < call_progress(comparison)) return !changed.doubt;
    bool has_sure = false;
    FOR_EACH (difference, &comparison->differences) {
        if (difference->gap.doubt) continue;
        difference->gap.bits &= sure_bits_at(&changed, difference->place);
        if (!difference->gap.bits) difference->gap.doubt = reason;
        has_sure |= !difference->gap.doubt;
    }
    return has_sure;
}

/* A NaN's payload may pass through several operations, each of which must choose it. */
static bool chooses_floats(const Run *run) {
    FOR_EACH (choice, &run->choices) {
        const Instruction *inst = as_instruction(choice->origin);
        if (choice->kind == CHOICE_FIXED && inst && inst->opcode != OP_FREEZE &&
            (type_is_float(type_scalar(inst->value.type)) || intrinsic_is_of_floats(inst_intrinsic(inst))))
            return true;
    }
    return false;
}

/* Most values of a wide float round to zero or overflow, so draws say little of the rest. */
static bool draws_floats(const Run *run) {
    FOR_EACH (choice, &run->choices)
        if (choice->kind == CHOICE_UNDEF && type_is_float(type_scalar(choice->origin->type))) return true;
    return false;
}

static bool may_be_of_floats(const Run *source, const Difference *difference) {
    bool is_of_values =
        difference->site != AT_ENDING && difference->site != AT_FREEING && !difference->poison;
    return is_of_values &&
           (draws_floats(source) || (difference->gap.may_be_of_nans && chooses_floats(source)));
}

/* Whether the target does what the claim says, up to and with `last`, or to its end if that is NULL. */
static bool follows_claim(const Setting *setting, const Run *target, const Happening *last) {
    uint32_t events = 0;
    FOR_EACH (happening, &target->happenings) {
        events += !happening->is_closed;
        if (events > setting->claim->event_arguments.count || distance_from_claimed_event(setting, happening))
            return false;
        if (happening == last) return true;
    }
    return events == setting->claim->event_arguments.count && !distance_from_claimed_ending(setting, target);
}

static bool keep_claimed(const Setting *setting, const Counterexample *example, Comparison *comparison) {
    bool has_sure = false;
    FOR_EACH (difference, &comparison->differences) {
        bool is_claimed = follows_claim(setting, &example->target,
                                        difference->site == AT_CALL ? difference->target_happening : NULL);
        if (!difference->gap.doubt && (!is_claimed || may_be_of_floats(&example->source, difference)))
            difference->gap.doubt = reason;
        has_sure |= !difference->gap.doubt;
    }
    return has_sure;
}

const char *doubt_chance(Trials *source, Trials *target, const Counterexample *example,
                         Comparison *comparison) {
    if (source->setting->claim->rests_on_doubt || !keep_claimed(source->setting, example, comparison))
        return reason;
    Change change = {0};
    source->context = &change;
    bool is_steady = true;
    for (; is_steady && change.position < source->best.count; change.position++) {
        uint32_t width = source->best.items[change.position].width;
        uint32_t draws = width <= MAX_EXHAUSTED_WIDTH ? 1U << width : EVEN_DRAWS + EDGY_DRAWS;
        change.is_address = false;
        for (change.draw = 0; is_steady && !change.is_address && change.draw < draws; change.draw++)
            is_steady = trials_may_go_on(source) && narrow(source, target, example, comparison);
    }
    source->context = NULL;
    return is_steady ? NULL : reason;
}
