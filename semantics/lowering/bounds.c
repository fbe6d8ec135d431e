/* A code generator may count a loop's laps in another width or direction than the source, which is the same
 * only because no counter wraps. */
#include "semantics/lowering/loop_head.h"

#include "smt/walk.h"

enum { MOST_BOUNDS = 6 };

static Term at_lap(Walk *w, const LoopGuess *guess, Term term, Term lap) {
    Substitution substitution = {0};
    intmap_put(w->arena, &substitution, guess->laps.id, lap.id);
    term_substitute(w->terms, &substitution, MARK_LATER, &term, 1);
    return term;
}

/* All else that the loop makes is younger than its count of laps. */
static bool is_of_laps_alone(Walk *w, const LoopGuess *guess, Term term) {
    TermList cone = term_cone(w->arena, w->terms, &term, 1, MARK_LATER);
    FOR_EACH (part, &cone)
        if (part->id > guess->laps.id && term_node(w->terms, *part).kind == TERM_VARIABLE) return false;
    return cone_find(&cone, guess->laps) != NOT_IN_CONE;
}

static void add_bound(Walk *w, LoopGuess *guess, Term fact) {
    FOR_EACH (known, &guess->bounds)
        if (term_same(known->fact, fact)) return;
    if (!term_is_constant(w->terms, fact, NULL)) VEC_PUSH(w->arena, &guess->bounds, (Bound){fact, false});
}

/* The laps do not go past the one in which the two sides of the comparison first meet. */
static void bound_by(Walk *w, LoopGuess *guess, TermNode comparison) {
    Terms *t = w->terms;
    Term gap = term_sub(t, comparison.operands[0], comparison.operands[1]),
         first = at_lap(w, guess, gap, number(w, 0));
    Bits step;
    if (term_width(t, gap) > ADDRESS_WIDTH ||
        !term_is_constant(t, term_sub(t, at_lap(w, guess, gap, number(w, 1)), first), &step))
        return;
    Bits size = bits_is_negative(step) ? bits_neg(w->arena, step) : step;
    if (bits_is_zero(size)) return;
    Term distance = term_zext(t, bits_is_negative(step) ? first : term_neg(t, first), ADDRESS_WIDTH);
    if (comparison.kind != TERM_EQ) distance = term_add(t, distance, number(w, (int64_t)size.word - 1));
    add_bound(w, guess, term_ule(t, guess->laps, term_udiv(t, distance, number(w, (int64_t)size.word))));
}

bool bounds_guess(Walk *w, LoopGuess *guess, const LoopHead *head, const Path *path) {
    uint32_t count = guess->bounds.count;
    if (!term_same(head->laps, guess->laps) || count > MOST_BOUNDS || guess->wasted_bounds > 1) return false;
    const Fact *common = facts_in_common(path->facts, head->start->facts);
    for (const Fact *fact = path->facts; fact != common; fact = fact->older) {
        TermNode node = term_node(w->terms, fact->term);
        if (node.kind == TERM_NOT) node = term_node(w->terms, node.operands[0]);
        if (node.kind >= TERM_EQ && node.kind <= TERM_SLT && is_of_laps_alone(w, guess, fact->term))
            bound_by(w, guess, node);
    }
    guess->wasted_bounds += guess->bounds.count > count;
    return guess->bounds.count > count;
}

bool bounds_confirm(Walk *w, LoopGuess *guess, const Path *path) {
    bool all_hold = true;
    FOR_EACH (bound, &guess->bounds) {
        if (bound->has_failed) continue;
        Term next = at_lap(w, guess, bound->fact, term_add(w->terms, guess->laps, number(w, 1)));
        bound->has_failed = !proves(w->logic, path->facts, next, TRY_FIRMLY);
        all_hold &= !bound->has_failed;
    }
    return all_hold;
}
