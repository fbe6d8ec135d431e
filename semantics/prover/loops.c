#include "semantics/prover/loops.h"

#include "semantics/prover/induction.h"

enum { FIRST_BOUND = 2, USUAL_LAST_BOUND = 16, LAST_BOUND = 512 };
/* A round is taken to cost this many times as much as the one with half its bound. */
enum { GROWTH = 8 };

/* Of the time that is left when each starts. */
static const double likeliest_share = 0.5, first_round_share = 0.2, near_share = 0.3, runs_share = 0.3,
                    search_share = 0.5, least_share = 0.6, hardest_share = 0.6;

static double after_share(const Check *check, double share) {
    double now = meter_now(check->meter);
    return now + (check->deadline - now) * share;
}

static bool is_final(const Verdict *verdict) {
    return verdict->outcome == OUTCOME_VALID || verdict->outcome == OUTCOME_INVALID || verdict->is_our_fault;
}

static bool has_fixed_bounds(const Check *check) {
    return check->options->source_unroll || check->options->target_unroll;
}

static Round first_round(Check *check, Effort effort, double deadline) {
    uint32_t source = check->options->source_unroll, target = check->options->target_unroll;
    if (!source && !target) source = FIRST_BOUND;
    double whole = check->deadline;
    check->deadline = deadline;
    Round round = run_round(check, source ? source : target, target ? target : source, effort);
    check->deadline = whole;
    return round;
}

/* Deeper bounds get less effort, as they only improve on a verdict that is in hand. */
static Verdict deepen(Check *check, Round round) {
    uint32_t bound = FIRST_BOUND;
    while (round.no_run_ends && bound < LAST_BOUND) {
        bound *= 4;
        round = run_round(check, bound, bound, EFFORT_FULL);
    }
    for (double cost = 0; round.verdict.outcome == OUTCOME_BOUNDED && bound < LAST_BOUND;) {
        double start = meter_now(check->meter);
        if (bound >= USUAL_LAST_BOUND && start + GROWTH * cost > after_share(check, first_round_share)) break;
        bound *= 2;
        Round deeper = run_round(check, bound, bound, EFFORT_BRIEF);
        if (deeper.verdict.outcome == OUTCOME_UNKNOWN && !deeper.verdict.is_our_fault) break;
        round = deeper;
        cost = meter_now(check->meter) - start;
    }
    return round.verdict;
}

static bool is_open(const Round *round) {
    return round->verdict.outcome == OUTCOME_UNKNOWN && !round->no_run_ends;
}

/* It says less than a bound of 2, but more than a time limit. */
static Verdict least_round(Check *check, double deadline) {
    double whole = check->deadline;
    check->deadline = deadline;
    check->counts_every_iteration = true;
    Round round = run_round(check, 1, 1, EFFORT_BRIEF);
    check->counts_every_iteration = false;
    check->deadline = whole;
    return round.verdict;
}

static Verdict unroll(Check *check, Round round, Verdict least) {
    if (is_open(&round)) round = first_round(check, EFFORT_FULL, check->deadline);
    if (is_open(&round) && least.outcome == OUTCOME_BOUNDED && !round.verdict.is_our_fault) return least;
    return has_fixed_bounds(check) ? round.verdict : deepen(check, round);
}

static bool is_refuted_by_runs(Check *check, const Induction *induction, const Round *round, double share,
                               Verdict *verdict) {
    if (has_fixed_bounds(check) && round->verdict.outcome == OUTCOME_BOUNDED) return false;
    *verdict = refute_by_long_runs(check, induction_leads(induction), after_share(check, share));
    return verdict->outcome == OUTCOME_INVALID;
}

/* Most pairs are right, and most wrong ones fail early, so the cheap ways to each verdict take turns. */
static Verdict decide_by(Check *check, Induction *induction) {
    Verdict verdict;
    if (induction_prove(induction, REACH_LIKELIEST, after_share(check, likeliest_share), &verdict))
        return verdict;
    Round round = first_round(check, EFFORT_BRIEF, after_share(check, first_round_share));
    if (is_final(&round.verdict)) return round.verdict;
    if (induction_prove(induction, REACH_NEAR, after_share(check, near_share), &verdict) ||
        is_refuted_by_runs(check, induction, &round, runs_share, &verdict) ||
        induction_prove(induction, REACH_ALL, after_share(check, search_share), &verdict))
        return verdict;
    Verdict least = round.verdict;
    if (least.outcome == OUTCOME_UNKNOWN && !has_fixed_bounds(check))
        least = least_round(check, after_share(check, least_share));
    if (is_final(&least)) return least;
    if (is_refuted_by_runs(check, induction, &round, runs_share, &verdict) ||
        induction_prove(induction, REACH_HARDEST, after_share(check, hardest_share), &verdict))
        return verdict;
    verdict = unroll(check, round, least);
    if (!is_final(&verdict)) verdict.lack = induction_lack(induction);
    return verdict;
}

Verdict decide_loops(Check *check) {
    Arena scratch = {0};
    Induction *induction = induction_new(&scratch, check);
    Verdict verdict =
        induction ? decide_by(check, induction) : first_round(check, EFFORT_FULL, check->deadline).verdict;
    arena_free(&scratch);
    return verdict;
}

bool is_proved_briefly(Check *check) {
    Arena scratch = {0};
    Induction *induction = induction_new(&scratch, check);
    Verdict verdict;
    bool is_proved =
        (induction && induction_prove(induction, REACH_LIKELIEST, check->deadline, &verdict)) ||
        run_round(check, FIRST_BOUND, FIRST_BOUND, EFFORT_BRIEF).verdict.outcome == OUTCOME_VALID;
    arena_free(&scratch);
    return is_proved;
}
