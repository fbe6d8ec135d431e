#include "semantics/replay/target_search.h"

enum { MAX_RUNS = 4000, MAX_APPROXIMATE_RUNS = 256, HINTS_IN_A_STEP = 16 };

/* How much of a choice a hint must share, beside its width. */
typedef enum { SAME_LANE, SAME_ORIGIN, SAME_WIDTH, KINSHIP_COUNT } Kinship;

typedef struct {
    IntMap taken;      /* by origin and lane: the hints that this run has used */
    uint32_t odds;     /* against changing an answer of the best run so far */
    bool is_backwards; /* take the hints from the last */
} Search;

static bool is_akin(const Choice *hint, const Choice *choice, Kinship kinship) {
    if (hint->value.width != choice->value.width) return false;
    if (kinship == SAME_WIDTH) return true;
    return hint->origin == choice->origin && hint->kind == choice->kind &&
           (kinship == SAME_ORIGIN || hint->lane == choice->lane);
}

static uint32_t count_hints(Trials *trials, const Choice *choice, Kinship kinship) {
    const Choices *hints = &trials->setting->claim->hints;
    uint32_t count = 0;
    FOR_EACH (hint, hints) count += is_akin(hint, choice, kinship);
    trials->work += hints->count / HINTS_IN_A_STEP;
    return count;
}

static Bits nth_hint(const Trials *trials, const Choice *choice, Kinship kinship, uint32_t n) {
    FOR_EACH (hint, &trials->setting->claim->hints)
        if (is_akin(hint, choice, kinship) && n-- == 0) return hint->value;
    return choice->value;
}

static Bits strategy_hints_in_order(Trials *trials, const Choice *choice) {
    Search *search = trials->context;
    if (!trials->answers.count) search->taken = (IntMap){0};
    uint32_t count = count_hints(trials, choice, SAME_LANE);
    if (!count) return choice->value;
    uint64_t key = hash_combine((uintptr_t)choice->origin, pair_key(choice->kind, choice->lane));
    uint64_t taken = intmap_get(&search->taken, key);
    intmap_put(&trials->scratch, &search->taken, key, taken + 1);
    uint32_t n = (uint32_t)(taken % count);
    return nth_hint(trials, choice, SAME_LANE, search->is_backwards ? count - 1 - n : n);
}

/* For choices that the hints leave out: what is claimed is often what was chosen. */
static Bits guess(Trials *trials, const Choice *choice) {
    Random *random = &trials->random;
    const Observation *seen =
        &trials->setting->claim->seen[random_below(random, look_count(trials->setting))];
    uint32_t width = choice->value.width, kind = random_below(random, 6);
    if (kind < 2) return bits_from_i64(&trials->scratch, width, -(int64_t)kind);
    if (kind == 2 && seen->written.count) {
        uint64_t byte = seen->written.items[0].byte.data;
        return bits_from_u64(&trials->scratch, width,
                             byte << 8 * random_below(random, width < 64 ? (width + 7) / 8 : 8));
    }
    if (kind < 5 && seen->result.count) {
        bool takes_own = kind == 3 && choice->lane < seen->result.count;
        Lane lane = seen->result.lanes[takes_own ? choice->lane : random_below(random, seen->result.count)];
        if (lane.state == LANE_DEFINED) return bits_zext(&trials->scratch, lane.bits, width);
    }
    return bits_random_edgy(&trials->scratch, width, random);
}

/* Climbs from the best run so far, so that the lanes of a vector can be put right one at a time. */
static Bits strategy_mutate(Trials *trials, const Choice *choice) {
    const Search *search = trials->context;
    if (!random_one_in(&trials->random, search->odds)) return strategy_repeat(trials, choice);
    for (Kinship kinship = SAME_LANE; kinship < KINSHIP_COUNT; kinship++) {
        uint32_t count = count_hints(trials, choice, kinship);
        if (count && !random_one_in(&trials->random, kinship == SAME_LANE ? 8 : 2))
            return nth_hint(trials, choice, kinship, random_below(&trials->random, count));
    }
    return guess(trials, choice);
}

static Replay not_found(Arena *arena, const Run *run) {
    if (!run_has_ended(run))
        return (Replay){.status = REPLAY_INCONCLUSIVE,
                        .reason = arena_printf(arena, "the target could not be replayed: %s", run->why)};
    if (run->estimate)
        return (Replay){.status = REPLAY_INCONCLUSIVE,
                        .reason = arena_printf(arena, "the difference may depend on %s", run->estimate)};
    if (run->doubt)
        return (Replay){.status = REPLAY_INCONCLUSIVE, .reason = str_copy(arena, str_of(run->doubt)).data};
    return (Replay){.status = REPLAY_CONTRADICTED,
                    .reason = "the target's only run is not the one that was claimed"};
}

const Run *guess_target(Trials *trials, uint32_t attempt) {
    Search search = {.is_backwards = attempt == 2,
                     .odds = attempt % 2 ? 1 : 1 + random_below(&trials->random, trials->best.count)};
    trials->context = &search;
    const Run *run = trials_run(trials, attempt == 0   ? strategy_default
                                        : attempt <= 2 ? strategy_hints_in_order
                                                       : strategy_mutate);
    trials->context = NULL;
    return run;
}

Replay search_target(Trials *trials) {
    Replay outcome = {.status = REPLAY_INCONCLUSIVE,
                      .reason = "the target's choices in the counterexample were not found"};
    Script undefined = {0};
    uint64_t least = UINT64_MAX;
    uint32_t most_runs = trials->setting->claim->is_approximate ? MAX_APPROXIMATE_RUNS : MAX_RUNS;
    for (uint32_t attempt = 0; attempt < most_runs && least && trials_may_go_on(trials); attempt++) {
        const Run *run = guess_target(trials, attempt);
        uint64_t distance = run_has_ended(run) ? distance_from_claim(trials->setting, run) : UINT64_MAX;
        if (distance <= least) {
            least = distance;
            trials_keep(trials, &trials->best);
        }
        if (distance && (!run->choices.count || run->estimate)) return not_found(trials->arena, run);
        if (run->ending == END_UNDEFINED && !undefined.count) trials_keep(trials, &undefined);
    }
    if (least && undefined.count) trials->best = undefined;
    return !least || undefined.count ? (Replay){.status = REPLAY_CONFIRMED} : outcome;
}
