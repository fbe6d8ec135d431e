#include "semantics/replay/source_search.h"

enum { MAX_ENUMERATED_BITS = 9, MAX_ENUMERATED_RUNS = 1 << MAX_ENUMERATED_BITS, SAMPLES = 64 };

typedef struct {
    Trials *trials, *target_trials;
    const Run *target;
    Script prefix;     /* the answers with which the next enumerated run starts */
    uint32_t position; /* in the prefix */
    uint64_t least;
    Replay outcome;
} Search;

/* The reason may live in a run. */
static bool give_up(Search *search, ReplayStatus status, const char *reason) {
    search->outcome =
        (Replay){.status = status, .reason = str_copy(search->trials->arena, str_of(reason)).data};
    return false;
}

static bool cannot_replay(Search *search, const char *side, const Run *run) {
    Arena *arena = search->trials->arena;
    return give_up(search, REPLAY_INCONCLUSIVE,
                   arena_printf(arena, "the %s could not be replayed: %s", side, run->why));
}

/* Runs that agree contradict only a claim that is exact. */
static bool agree(Search *search, const Run *run, const char *doubt) {
    const Run *target = search->target;
    bool is_approximate = search->trials->setting->claim->is_approximate;
    if (!doubt) doubt = run->doubt;
    if (!doubt && (run->saw_stack_address || target->saw_stack_address) && !is_approximate)
        doubt = "the difference may depend on where an alloca lies";
    if (doubt) return give_up(search, REPLAY_INCONCLUSIVE, doubt);
    if (is_approximate) {
        give_up(search, REPLAY_INCONCLUSIVE, "the functions may differ only in ways that cannot be replayed");
        search->outcome.found_no_difference = true;
        return false;
    }
    if (run->ending == END_UNDEFINED)
        return give_up(
            search, REPLAY_CONTRADICTED,
            arena_printf(search->trials->arena, "the source has undefined behaviour: %s", run->why));
    /* A claim does not say which trap it means. */
    if (target->ending == END_TRAP && target->choices.count)
        return give_up(search, REPLAY_INCONCLUSIVE,
                       "the target's choices in the counterexample were not found");
    return give_up(search, REPLAY_CONTRADICTED, "a run of the source allows the target's");
}

/* False if this run settles the outcome. */
static bool judge(Search *search, const Run *run) {
    Setting *setting = search->trials->setting;
    /* Only its calls make the target's run depend on the source's. */
    if (!search->target || search->target->happenings.count)
        search->target = trials_run(search->target_trials, strategy_repeat);
    const Run *target = search->target;
    if (fails_alone(run, target)) return true;
    if (!run_has_ended(run)) return cannot_replay(search, "source", run);
    if (!target_is_settled(setting, target)) return cannot_replay(search, "target", target);
    const char *doubt = run->estimate ? run->estimate : run->licence ? run->licence : target->estimate;
    if (doubt)
        return give_up(search, REPLAY_INCONCLUSIVE,
                       arena_printf(search->trials->arena, "the difference may depend on %s", doubt));
    if (run->punned)
        return give_up(
            search, REPLAY_INCONCLUSIVE,
            "the difference may depend on what a pointer is when loaded as a number, or the reverse");
    Comparison comparison = compare_runs(&search->trials->scratch, setting, run, target);
    FOR_EACH (difference, &comparison.differences)
        if (difference->gap.unpaired[0] && !setting->unpaired[0])
            memcpy(setting->unpaired, difference->gap.unpaired, sizeof setting->unpaired);
    if (!comparison.distance || comparison.doubt) return agree(search, run, comparison.doubt);
    if (comparison.distance < search->least) {
        search->least = comparison.distance;
        trials_keep(search->trials, &search->trials->best);
    }
    return true;
}

/* What depends on an object's address is in doubt, so those need not vary. */
static Bits strategy_enumerate(Trials *trials, const Choice *choice) {
    Search *search = trials->context;
    if (!trials->answers.count) search->position = 0;
    if (choice->kind == CHOICE_STACK_ADDRESS) return choice->value;
    if (search->position == search->prefix.count)
        VEC_PUSH(trials->arena, &search->prefix, bits_from_u64(trials->arena, choice->value.width, 0));
    return search->prefix.items[search->position++];
}

/* Moves on to the next leaf of the tree of choices. False after the last. */
static bool advance(Search *search) {
    Script *prefix = &search->prefix;
    while (prefix->count && bits_is_all_ones(prefix->items[prefix->count - 1])) prefix->count--;
    if (prefix->count) prefix->items[prefix->count - 1].word++;
    return prefix->count;
}

static uint64_t chosen_bits(const Run *run) {
    uint64_t bits = 0;
    FOR_EACH (choice, &run->choices) bits += choice->kind == CHOICE_STACK_ADDRESS ? 0 : choice->value.width;
    return bits;
}

/* False if there are too many runs. */
static bool enumerate(Search *search) {
    for (uint32_t runs = 0; runs < MAX_ENUMERATED_RUNS && trials_may_go_on(search->trials); runs++) {
        const Run *run = trials_run(search->trials, strategy_enumerate);
        if (!judge(search, run)) return true;
        if (chosen_bits(run) > MAX_ENUMERATED_BITS) return false;
        if (advance(search)) continue;
        search->outcome.counterexample.source_choices =
            runs ? SOURCE_CHOICES_ENUMERATED : SOURCE_HAS_NO_CHOICE;
        return true;
    }
    return false;
}

/* The bytes that the target wrote from one of them on, as an integer. */
static Bits written_value(Trials *trials, const Observation *seen, uint32_t width) {
    uint32_t size = width < 64 ? (width + 7) / 8 : 8;
    uint32_t first = random_below(&trials->random, (seen->written.count + size - 1) / size) * size;
    bool is_big_endian = trials->function->global.module->layout.is_big_endian;
    uint64_t value = 0;
    for (uint32_t i = 0; i < size && first + i < seen->written.count; i++)
        value |= (uint64_t)seen->written.items[first + i].byte.data << 8 * (is_big_endian ? size - 1 - i : i);
    return bits_from_u64(&trials->scratch, width, value);
}

/* The target's result, lane for lane. */
static Bits strategy_imitate(Trials *trials, const Choice *choice) {
    const Run *target = ((const Search *)trials->context)->target;
    bool is_second_look = target->seen_again.result.count && bits_is_all_ones(choice->value);
    Datum result = is_second_look ? target->seen_again.result : target->seen.result;
    if (choice->kind == CHOICE_STACK_ADDRESS || !result.count) return choice->value;
    return bits_zext(&trials->scratch, result.lanes[choice->lane % result.count].bits, choice->value.width);
}

/* What the target chose, in its order, for where the two sides compute alike. */
static Bits strategy_mirror(Trials *trials, const Choice *choice) {
    Search *search = trials->context;
    const Choices *choices = &search->target->choices;
    if (!trials->answers.count) search->position = 0;
    for (uint32_t at = search->position; choice->kind != CHOICE_STACK_ADDRESS && at < choices->count; at++) {
        if (choices->items[at].kind != choice->kind || choices->items[at].value.width != choice->value.width)
            continue;
        search->position = at + 1;
        return choices->items[at].value;
    }
    return choice->value;
}

/* A lane of one of the target's arguments. */
static Bits passed_value(Trials *trials, const Run *target, const Choice *choice) {
    const Happening *happening =
        &target->happenings.items[random_below(&trials->random, target->happenings.count)];
    FOR_EACH (faulty, &target->happenings)
        if (faulty->fault.gap.bits && faulty < happening) happening = faulty;
    if (!happening->arguments.count) return choice->value;
    Datum argument = happening->arguments.items[random_below(&trials->random, happening->arguments.count)];
    if (!argument.count) return choice->value;
    return bits_zext(&trials->scratch, argument.lanes[choice->lane % argument.count].bits,
                     choice->value.width);
}

static Bits strategy_sample(Trials *trials, const Choice *choice) {
    const Run *target = ((const Search *)trials->context)->target;
    Random *random = &trials->random;
    uint32_t width = choice->value.width, kind = random_below(random, 8);
    if (choice->kind == CHOICE_STACK_ADDRESS) return choice->value;
    if (kind < 3) return strategy_repeat(trials, choice);
    if (kind == 3 && target->happenings.count && random_one_in(random, 2))
        return passed_value(trials, target, choice);
    if (kind == 3 && target->seen.result.count) {
        Lane lane = target->seen.result.lanes[random_below(random, target->seen.result.count)];
        return bits_zext(&trials->scratch, lane.bits, width);
    }
    if (kind == 4 && target->choices.count)
        return bits_zext(&trials->scratch,
                         target->choices.items[random_below(random, target->choices.count)].value, width);
    if (kind <= 5 && target->seen.written.count) return written_value(trials, &target->seen, width);
    return bits_random_edgy(&trials->scratch, width, random);
}

static void sample(Search *search) {
    static const Strategy first[] = {strategy_default, strategy_imitate, strategy_mirror};
    search->outcome.counterexample.source_choices = SOURCE_CHOICES_REFUTED_BY_SOLVER;
    for (uint32_t i = 0; i < SAMPLES && trials_may_go_on(search->trials); i++)
        if (!judge(search, trials_run(search->trials, i < COUNT_OF(first) ? first[i] : strategy_sample)))
            return;
}

Replay search_source(Trials *source, Trials *target) {
    Search search = {.trials = source,
                     .target_trials = target,

                     .least = UINT64_MAX,
                     .outcome.status = REPLAY_CONFIRMED};
    source->context = &search;
    bool is_settled = enumerate(&search);
    if (!is_settled && source->setting->claim->trial_steps)
        give_up(&search, REPLAY_INCONCLUSIVE, "the source has too many choices");
    else if (!is_settled)
        sample(&search);
    source->context = NULL;
    if (search.outcome.status == REPLAY_CONFIRMED && search.least == UINT64_MAX)
        give_up(&search, REPLAY_INCONCLUSIVE, "the source could not be replayed: the step limit was reached");
    return search.outcome;
}
