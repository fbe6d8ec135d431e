/* Where one diagram does not decide, lemmas may, or the cases of a condition, each rewritten and decided
 * alone. */
#include "smt/bdd.h"

#include "smt/cases.h"
#include "smt/diagram.h"
#include "smt/enumerate.h"
#include "smt/float.h"
#include "smt/lemma.h"
#include "smt/walk.h"

enum { MOST_LEMMA_ROUNDS = 8, DEEPEST_SPLIT = 12, STEPS_PER_REWRITTEN_TERM = 12 };

typedef struct {
    Arena *arena;
    Terms *terms;
    double deadline;
} Search;

/* Takes at most `share` from `work`. */
static Blast blast_within(const Search *s, BlastGoal goal, uint64_t *work, uint64_t share) {
    *work -= share;
    Blast result = blast(s->arena, s->terms, goal, &share, s->deadline);
    *work += share;
    return result;
}

/* Adds lemmas against each spurious solution in turn, until none is new. */
static Blast refine(const Search *s, BlastGoal goal, Blast result, uint64_t *work) {
    bool leaves_work = result.skipped_some, of_all = false;
    Term last = term_bool(s->terms, true);
    for (uint32_t round = 0; round < MOST_LEMMA_ROUNDS && result.spurious.count; round++) {
        Term lemmas = lemmas_against(s->terms, &result.spurious, of_all);
        Term refined = term_and(s->terms, lemmas, goal.goal);
        if (term_same(lemmas, last) || term_same(refined, goal.goal)) {
            if (of_all) break;
            of_all = true;
            continue;
        }
        last = lemmas;
        goal.goal = refined;
        result = blast_within(s, goal, work, leaves_work ? *work / 4 : *work);
    }
    return result;
}

static Blast solve_whole(const Search *s, BlastGoal goal, uint64_t *work) {
    Blast result = blast(s->arena, s->terms, goal, work, s->deadline);
    bool may_build_more = result.skipped_some, has_fresh_words = result.spurious.count;
    result = refine(s, goal, result, work);
    if (result.kind != ANSWER_UNKNOWN) return result;
    if (has_fresh_words && !goal.quantifier_count) {
        Answer answer = enumerate(s->arena, s->terms, goal.goal, work);
        if (answer.kind != ANSWER_UNKNOWN) return (Blast){.kind = answer.kind, .model = answer.model};
    }
    if (!may_build_more) return result;
    goal.builds_hard_terms = true;
    return blast(s->arena, s->terms, goal, work, s->deadline);
}

static Blast solve_within(const Search *s, Term goal, uint64_t *work, uint64_t share) {
    *work -= share;
    Blast result = solve_whole(s, (BlastGoal){.goal = goal}, &share);
    *work += share;
    return result;
}

static Term case_of(const Search *s, Term goal, Term condition, bool holds) {
    Substitution known = {0};
    intmap_put(s->arena, &known, condition.id, term_bool(s->terms, holds).id);
    term_substitute(s->terms, &known, 0, &goal, 1);
    return goal_focused(s->terms,
                        term_and(s->terms, holds ? condition : term_not(s->terms, condition), goal));
}

typedef struct {
    Term condition; /* NO_TERM if the goal has no cases */
    uint64_t cost;  /* of rewriting the goal for both */
} Split;

static Split best_split(const Search *s, Term goal) {
    uint32_t size;
    Term condition = goal_best_split(s->terms, goal, &size);
    return (Split){condition, 2 * (uint64_t)size * STEPS_PER_REWRITTEN_TERM};
}

static bool is_affordable(Split split, uint64_t work) { return split.condition.id && work > 2 * split.cost; }

static Blast solve_case(const Search *s, Term goal, uint64_t *work, uint32_t depth);

/* Gives up at the first case that it cannot decide. */
static Blast solve_by_cases(const Search *s, Term goal, Split split, uint64_t *work, uint32_t depth) {
    *work -= split.cost;
    Blast result = solve_case(s, case_of(s, goal, split.condition, false), work, depth + 1);
    if (result.kind != ANSWER_UNSATISFIABLE) return result;
    return solve_case(s, case_of(s, goal, split.condition, true), work, depth + 1);
}

static Blast solve_case(const Search *s, Term goal, uint64_t *work, uint32_t depth) {
    Split split = best_split(s, goal);
    bool splits = depth < DEEPEST_SPLIT && is_affordable(split, *work);
    Blast result = solve_within(s, goal, work, splits ? *work / 16 : *work);
    return result.kind == ANSWER_UNKNOWN && splits ? solve_by_cases(s, goal, split, work, depth) : result;
}

/* Cases cost more than a small diagram and less than a large one, so they come between two attempts at the
 * whole. */
static Blast solve_unquantified(const Search *s, Term goal, uint64_t work) {
    goal = goal_focused(s->terms, goal);
    Split split = best_split(s, goal);
    if (!split.condition.id) return solve_within(s, goal, &work, work);
    uint64_t first = work / 4, second = work;
    Blast result = solve_within(s, goal, &first, first);
    if (result.kind != ANSWER_UNKNOWN) return result;
    bool wants_more = !result.spurious.count || result.skipped_some;
    if (is_affordable(split, second)) result = solve_by_cases(s, goal, split, &second, 0);
    return result.kind == ANSWER_UNKNOWN && wants_more ? solve_within(s, goal, &work, work) : result;
}

Answer bdd_solve_until(Arena *arena, Terms *terms, Term goal, const Quantifier *quantifiers, uint32_t count,
                       uint64_t work, double deadline) {
    Arena scratch = {0};
    Search search = {&scratch, terms, deadline};
    goal = floats_lowered(terms, goal, FLOATS_KEPT);
    Blast result = count ? solve_whole(&search, (BlastGoal){goal, quantifiers, count, false}, &work)
                         : solve_unquantified(&search, goal, work);
    Answer answer = {.kind = result.kind, .model = result.model ? model_copy(arena, result.model) : NULL};
    arena_free(&scratch);
    if (answer.kind != ANSWER_UNKNOWN) return answer;
    return meter_has_passed(terms_meter(terms), deadline)
               ? answer_unknown(GAVE_UP_TIME, "the decision diagrams ran out of time")
               : answer_unknown(GAVE_UP_WORK, "the decision diagrams grew too large");
}

Answer bdd_solve(Arena *arena, Terms *terms, Term goal, const Quantifier *quantifiers, uint32_t count,
                 uint64_t work) {
    return bdd_solve_until(arena, terms, goal, quantifiers, count, work, 0);
}
