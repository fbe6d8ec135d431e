#include "smt/cases.h"

#include "smt/implication.h"
#include "smt/match.h"
#include "smt/walk.h"

typedef VEC(Literal) Literals;

static Literals conjuncts(Arena *arena, const Terms *terms, Term goal, bool negates) {
    Literals pending = {0}, found = {0};
    IntMap seen = {0};
    VEC_PUSH(arena, &pending, literal_of(terms, goal, negates));
    while (pending.count) {
        Literal next = pending.items[--pending.count], halves[2];
        if (intmap_get(&seen, next)) continue;
        intmap_put(arena, &seen, next, true);
        if (!literal_split(terms, next, halves)) {
            VEC_PUSH(arena, &found, next);
            continue;
        }
        VEC_PUSH(arena, &pending, halves[1]);
        VEC_PUSH(arena, &pending, halves[0]);
    }
    return found;
}

static TermList parts_of(Arena *arena, Terms *terms, Term goal, bool is_disjunction) {
    Literals literals = conjuncts(arena, terms, goal, is_disjunction);
    TermList parts = {0};
    FOR_EACH (literal, &literals) {
        Term part = literal_term(terms, is_disjunction ? literal_not(*literal) : *literal);
        if (!term_same(part, term_bool(terms, !is_disjunction))) VEC_PUSH(arena, &parts, part);
    }
    return parts;
}

TermList goal_conjuncts(Arena *arena, Terms *terms, Term goal) { return parts_of(arena, terms, goal, false); }

TermList goal_disjuncts(Arena *arena, Terms *terms, Term goal) { return parts_of(arena, terms, goal, true); }

/* The variable as an extension of its low bits, if the test leaves at most half of them. */
static Term narrowed(Terms *terms, RangeTest test) {
    uint32_t width = width_of(terms, test.subject);
    for (uint32_t bits = 1; bits <= width / 2; bits++) {
        RangeTest small = {test.subject, 0, wide_mask(bits)};
        bool is_unsigned = range_implies(terms, test, small);
        small.start = -wide_sign(bits) & wide_mask(width);
        if (is_unsigned || range_implies(terms, test, small))
            return (is_unsigned ? term_zext : term_sext)(terms, term_extract(terms, test.subject, 0, bits),
                                                         width);
    }
    return NO_TERM;
}

/* Whether the literal lets a word be replaced. It must then stay as it is, to say so. */
static bool replaces_word(Arena *arena, Terms *terms, Substitution *known, Literal literal) {
    Op op = op_of(terms, literal_atom(literal));
    RangeTest test;
    Term word = NO_TERM, replacement = NO_TERM;
    if (op.kind == TERM_EQ && !literal_is_negated(literal) && width_of(terms, op.a) > 1) {
        bool keeps_second = is_constant(terms, op.b);
        word = keeps_second ? op.a : op.b;
        replacement = keeps_second ? op.b : op.a;
    } else if (range_of_literal(terms, literal, &test) &&
               is_one_of(terms, test.subject, KIND(VARIABLE) | KIND(APPLY))) {
        word = test.subject;
        replacement = narrowed(terms, test);
    }
    if (!replacement.id || intmap_get(known, word.id)) return false;
    intmap_put(arena, known, word.id, replacement.id);
    return true;
}

void goal_rewrite_under(Terms *terms, Term premise, Term *roots, uint32_t count) {
    if (is_constant(terms, premise)) return;
    Arena arena = {0};
    Literals literals = conjuncts(&arena, terms, premise, false);
    Substitution known = {0};
    FOR_EACH (literal, &literals) {
        intmap_put(&arena, &known, literal_atom(*literal).id,
                   term_bool(terms, !literal_is_negated(*literal)).id);
        replaces_word(&arena, terms, &known, *literal);
    }
    term_substitute(terms, &known, 0, roots, count);
    arena_free(&arena);
}

static Term focused(Arena *arena, Terms *terms, Term goal) {
    Literals literals = conjuncts(arena, terms, goal, false);
    Substitution known = {0};
    Term(*operands)[MAX_OPERANDS] = arena_alloc(arena, literals.count, sizeof *operands);
    for (uint32_t i = 0; i < literals.count; i++) {
        Literal literal = literals.items[i];
        Term atom = literal_atom(literal);
        if (intmap_get(&known, atom.id)) return term_bool(terms, false); /* so its negation was asserted */
        intmap_put(arena, &known, atom.id, term_bool(terms, !literal_is_negated(literal)).id);
        if (!replaces_word(arena, terms, &known, literal))
            memcpy(operands[i], entry_of(terms, atom)->node.operands, sizeof operands[i]);
    }
    term_substitute(terms, &known, 0, (Term *)operands, MAX_OPERANDS * literals.count);
    Term result = term_bool(terms, true);
    bool has_changed = false;
    for (uint32_t i = 0; i < literals.count; i++) {
        Term atom = literal_atom(literals.items[i]),
             rebuilt = operands[i][0].id ? term_rebuild(terms, atom, operands[i]) : atom;
        has_changed |= !term_same(atom, rebuilt);
        result = term_and(terms, result, negated_if(terms, literal_is_negated(literals.items[i]), rebuilt));
    }
    return has_changed ? result : goal;
}

Term goal_focused(Terms *terms, Term goal) {
    enum { MOST_ROUNDS = 3 };
    Arena arena = {0};
    Term before = NO_TERM;
    for (uint32_t round = 0; round < MOST_ROUNDS && !term_same(before, goal); round++) {
        before = goal;
        goal = focused(&arena, terms, goal);
    }
    arena_free(&arena);
    return goal;
}

Term goal_best_split(Terms *terms, Term goal, uint32_t *size) {
    Arena arena = {0};
    TermList cone = term_cone(&arena, terms, &goal, 1, 0);
    uint64_t *steered = NEW_ARRAY(&arena, uint64_t, cone.count), most = 0;
    Term best = NO_TERM;
    FOR_EACH (term, &cone) {
        Op op;
        if (!match(terms, *term, TERM_ITE, &op) || op.width == 1) continue;
        uint64_t *bits = &steered[cone_find(&cone, op.a)];
        *bits += op.width;
        if (*bits < most) continue;
        most = *bits;
        best = op.a;
    }
    *size = cone.count;
    arena_free(&arena);
    return best;
}
