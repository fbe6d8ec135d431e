#include "semantics/prover/guess.h"

#include "smt/float.h"
#include "smt/operation.h"

enum { MAX_MATCH_DEPTH = 2000, MAX_CHAIN = 256 };

typedef struct {
    const Unknowns *unknowns;
    World *world;
    Terms *terms;
    Arena arena;
    bool solves;
    VEC(Counterpart) pairs;
    Substitution chosen;
    IntMap shapes, matched;
} Matcher;

/* Equal for terms that differ only in which choices of a family they hold, and in the order of operands. */
static uint64_t shape_of_term(const Matcher *m, Term term) {
    uint64_t shape = intmap_get(&m->shapes, term.id);
    return shape ? shape : hash_combine(0, term.id);
}

static void find_shapes(Matcher *m) {
    TermList roots = {0};
    FOR_EACH (pair, &m->pairs) {
        VEC_PUSH(&m->arena, &roots, pair->source);
        VEC_PUSH(&m->arena, &roots, pair->target);
    }
    TermList cone = term_cone(&m->arena, m->terms, roots.items, roots.count, MARK_SOURCE | MARK_TARGET);
    FOR_EACH (term, &cone) {
        TermNode node = term_node(m->terms, *term);
        const SymChoice *choice = world_choice(m->world, *term);
        uint64_t shape = hash_combine(pair_key(node.kind, node.width), choice ? choice->family : node.detail),
                 sum = 0;
        for (uint32_t i = 0; i < node.operand_count; i++)
            sum += hash_combine(operation_commutes(node.kind) ? 0 : i, shape_of_term(m, node.operands[i]));
        intmap_put(&m->arena, &m->shapes, term->id, hash_combine(shape, sum) | 1);
    }
}

static Term settled(Matcher *m, Term term, Guess guess);

static void settle(Matcher *m, Term variable, Guess guess) {
    if (intmap_get(&m->chosen, variable.id)) return;
    TermList kin = guess == GUESS_USUAL ? (TermList){0} : kin_of(m->unknowns, &m->arena, variable);
    Term value = kin.count ? kin.items[guess == GUESS_LAST_OF_KIN ? kin.count - 1 : 0]
                           : settled(m, world_choice(m->world, variable)->usual, guess);
    if (!may_take(m->terms, variable, value)) value = term_u64(m->terms, term_width(m->terms, variable), 0);
    intmap_put(&m->arena, &m->chosen, variable.id, value.id);
}

/* The term with all its choices made, in the default way if they were still open. */
static Term settled(Matcher *m, Term term, Guess guess) {
    if (!has_source_choice(m->terms, term)) return term;
    TermList variables = marked_variables(&m->arena, m->terms, &(TermList){&term, 1, 1}, MARK_SOURCE, 0);
    FOR_EACH (variable, &variables) settle(m, *variable, guess);
    term_substitute(m->terms, &m->chosen, MARK_SOURCE, &term, 1);
    return term;
}

static void match(Matcher *m, Term source, Term target, uint32_t depth);

static void gather_chain(Matcher *m, TermList *links, Term term, TermKind kind) {
    TermNode node = term_node(m->terms, term);
    while (node.kind == kind && links->count < MAX_CHAIN) {
        VEC_PUSH(&m->arena, links, node.operands[term_node(m->terms, node.operands[1]).kind != kind]);
        term = node.operands[term_node(m->terms, node.operands[1]).kind == kind];
        node = term_node(m->terms, term);
    }
    VEC_PUSH(&m->arena, links, term);
}

/* Pairs links of equal shape first, then those of one kind, then the rest. */
static void match_links(Matcher *m, TermList sources, TermList targets, uint32_t depth) {
    for (uint32_t pass = 0; pass < 3; pass++)
        FOR_EACH (source, &sources)
            FOR_EACH (target, &targets) {
                if (!source->id || !target->id) continue;
                if (pass == 0 && shape_of_term(m, *source) != shape_of_term(m, *target)) continue;
                if (pass > 0 && !(has_source_choice(m->terms, *source) && term_marks(m->terms, *target)))
                    continue;
                if (pass == 1 && term_node(m->terms, *source).kind != term_node(m->terms, *target).kind)
                    continue;
                match(m, *source, *target, depth);
                *source = *target = NO_TERM;
            }
}

static void match_operands(Matcher *m, Term source, Term target, uint32_t depth) {
    TermNode from = term_node(m->terms, source), to = term_node(m->terms, target);
    if (!operation_commutes(from.kind)) {
        for (uint32_t i = 0; i < from.operand_count && i < to.operand_count; i++)
            match(m, from.operands[i], to.operands[i], depth);
    } else if (from.kind > TERM_MUL) {
        match_links(m, (TermList){from.operands, 2, 2}, (TermList){to.operands, 2, 2}, depth);
    } else {
        TermList sources = {0}, targets = {0};
        gather_chain(m, &sources, source, from.kind);
        gather_chain(m, &targets, target, from.kind);
        match_links(m, sources, targets, depth);
    }
}

/* What operand `which` should be, for the operation to give `wanted` if it can. */
static Term inverse(Terms *t, TermNode node, uint32_t which, Term other, Term wanted) {
    switch (node.kind) {
    case TERM_ADD: return term_sub(t, wanted, other);
    case TERM_XOR: return term_xor(t, wanted, other);
    case TERM_MUL:
        return term_is_true(t, term_eq(t, other, term_i64(t, node.width, -1))) ? term_neg(t, wanted)
                                                                               : term_udiv(t, wanted, other);
    case TERM_UDIV:
    case TERM_SDIV: return which ? term_u64(t, node.width, 1) : term_mul(t, wanted, other);
    case TERM_SHL: return which ? term_u64(t, node.width, 0) : term_lshr(t, wanted, other);
    case TERM_LSHR:
    case TERM_ASHR: return which ? term_u64(t, node.width, 0) : term_shl(t, wanted, other);
    case TERM_EQ: return term_ite(t, wanted, other, term_not(t, other));
    case TERM_ULT:
    case TERM_SLT: {
        uint32_t width = term_width(t, other);
        Term least = node.kind == TERM_ULT
                         ? term_u64(t, width, 0)
                         : term_shl(t, term_u64(t, width, 1), term_u64(t, width, width - 1));
        return term_ite(t, wanted, which ? term_not(t, least) : least, other);
    }
    default: return term_width(t, other) == node.width ? wanted : other;
    }
}

/* Passes the wanted value down to a choice. */
static void solve(Matcher *m, TermNode node, Term wanted, uint32_t depth) {
    Terms *t = m->terms;
    uint32_t width = term_width(t, node.operands[0]);
    if (node.kind == TERM_ITE) {
        match(m, node.operands[1], wanted, depth);
        match(m, node.operands[2], wanted, depth);
        if (m->solves && has_source_choice(t, node.operands[0]))
            match(m, node.operands[0], term_eq(t, settled(m, node.operands[1], GUESS_FIRST_OF_KIN), wanted),
                  depth);
    } else if (node.kind == TERM_NOT) {
        match(m, node.operands[0], term_not(t, wanted), depth);
    } else if (node.kind == TERM_SEXT || node.kind == TERM_EXTRACT) {
        uint32_t low = node.kind == TERM_EXTRACT ? node.detail : 0;
        match(m, node.operands[0], term_shl(t, term_zext(t, wanted, width), term_u64(t, width, low)), depth);
    } else if (node.kind == TERM_CONCAT) {
        match(m, node.operands[0], term_extract(t, wanted, node.width - width, width), depth);
        match(m, node.operands[1], term_extract(t, wanted, 0, node.width - width), depth);
    } else if (node.kind == TERM_AND || node.kind == TERM_OR) {
        match(m, node.operands[0], wanted, depth);
        match(m, node.operands[1], wanted, depth);
    } else if (node.operand_count == 2 && node.kind != TERM_APPLY && node.kind < TERM_FLOAT) {
        Term first = node.operands[0], second = node.operands[1];
        uint32_t which = !has_source_choice(t, first) ||
                         (operation_commutes(node.kind) && term_node(t, second).kind == TERM_VARIABLE &&
                          has_source_choice(t, second));
        Term other = settled(m, node.operands[!which], GUESS_FIRST_OF_KIN);
        match(m, node.operands[which], inverse(t, node, which, other, wanted), depth);
    }
}

/* NO_TERM if no choice of the term's own width is under it. */
static Term last_whole_choice(Matcher *m, Term term, Marks side) {
    TermList variables = marked_variables(&m->arena, m->terms, &(TermList){&term, 1, 1}, side, 0);
    Term last = NO_TERM;
    FOR_EACH (variable, &variables) {
        const SymChoice *choice = world_choice(m->world, *variable);
        if (choice && choice->family == FAMILY_FIXED &&
            term_width(m->terms, *variable) == term_width(m->terms, term))
            last = *variable;
    }
    return last;
}

/* Whether two NaNs are one term once the source's choice is the target's, which it then is. */
static bool takes_same_nan(Matcher *m, Term source, Term target) {
    Term own = last_whole_choice(m, source, MARK_SOURCE), other = last_whole_choice(m, target, MARK_TARGET);
    if (!own.id || !other.id) return false;
    Substitution same = {0};
    intmap_put(&m->arena, &same, own.id, other.id);
    term_substitute(m->terms, &same, MARK_SOURCE, &source, 1);
    if (!term_same(settled(m, source, GUESS_FIRST_OF_KIN), target)) return false;
    match(m, own, other, 0);
    return true;
}

/* A NaN is picked by a choice of its own width, whose sign the source may have flipped since. */
static void match_nan(Matcher *m, Term nan, Term wanted) {
    Terms *t = m->terms;
    uint32_t width = term_width(t, nan);
    Term sign = term_is_negative(t, nan);
    if (term_node(t, sign).kind == TERM_NOT)
        wanted =
            term_concat(t, term_not(t, term_is_negative(t, wanted)), term_extract(t, wanted, 0, width - 1));
    TermList variables = marked_variables(&m->arena, t, &(TermList){&nan, 1, 1}, MARK_SOURCE, 0);
    FOR_EACH (variable, &variables) {
        const SymChoice *choice = world_choice(m->world, *variable);
        if (choice->family == FAMILY_FIXED && term_is_constant(t, choice->usual, NULL))
            match(m, *variable, wanted, 0);
    }
}

static void match(Matcher *m, Term source, Term target, uint32_t depth) {
    Terms *t = m->terms;
    if (!has_source_choice(t, source) || depth > MAX_MATCH_DEPTH ||
        term_width(t, source) != term_width(t, target))
        return;
    TermNode node = term_node(t, source);
    if (node.kind == TERM_VARIABLE) {
        if (!intmap_get(&m->chosen, source.id) && may_take(t, source, target))
            intmap_put(&m->arena, &m->chosen, source.id, target.id);
        return;
    }
    if (intmap_get(&m->matched, source.id)) return;
    intmap_put(&m->arena, &m->matched, source.id, true);
    bool is_alike = shape_of_term(m, source) == shape_of_term(m, target);
    bool is_same_kind = node.kind == term_node(t, target).kind;
    if (node.kind == TERM_WITH_NAN && !is_alike) {
        TermNode other = term_node(t, target);
        match(m, node.operands[2], is_same_kind ? other.operands[2] : target, depth + 1);
        if (is_same_kind && shape_of_term(m, node.operands[1]) == shape_of_term(m, other.operands[1]))
            match(m, node.operands[1], other.operands[1], depth + 1);
        else if (!is_same_kind || !takes_same_nan(m, node.operands[1], other.operands[1]))
            match_nan(m, node.operands[1], target);
        return;
    }
    if (is_same_kind && (is_alike || !m->solves))
        match_operands(m, source, target, depth + 1);
    else if (m->solves || (node.kind == TERM_ITE && term_node(t, node.operands[1]).kind == TERM_VARIABLE &&
                           !term_marks(t, target)))
        solve(m, node, target, depth + 1);
}

/* Where one side holds a whole term of the other's shape, wherever it stands, they belong together. */
static void match_equal_shapes(Matcher *m, Counterpart pair, TermKind first_kind) {
    TermList targets = term_cone(&m->arena, m->terms, &pair.target, 1, MARK_TARGET);
    TermList sources = term_cone(&m->arena, m->terms, &pair.source, 1, MARK_SOURCE);
    IntMap by_shape = {0}, next_alike = {0};
    FOR_EACH (target, &targets) {
        uint64_t shape = shape_of_term(m, *target), earlier = intmap_get(&by_shape, shape);
        if (earlier) intmap_put(&m->arena, &next_alike, target->id, earlier);
        intmap_put(&m->arena, &by_shape, shape, target->id);
    }
    for (uint32_t i = sources.count; i-- > 0;) {
        Term source = sources.items[i];
        uint64_t shape = shape_of_term(m, source), target = intmap_get(&by_shape, shape);
        if (term_node(m->terms, source).kind < first_kind) continue;
        if (!target || intmap_get(&m->matched, source.id) || intmap_get(&m->chosen, source.id)) continue;
        match(m, source, (Term){(uint32_t)target}, 0);
        if (intmap_get(&next_alike, target))
            intmap_put(&m->arena, &by_shape, shape, intmap_get(&next_alike, target));
    }
}

Instance guess_instance(const Unknowns *unknowns, Guess guess) {
    World *world = unknowns->world;
    Matcher m = {
        .unknowns = unknowns, .world = world, .terms = world->terms, .solves = guess != GUESS_BY_SHAPE};
    if (guess == GUESS_BY_TRIAL && terms_have_floats(m.terms))
        pair_uses_by_trial(unknowns, &m.arena, &m.chosen);
    if (guess <= GUESS_BY_SOLVING) {
        FOR_EACH (pair, &unknowns->obligation->counterparts) {
            Counterpart rest = *pair;
            if (m.chosen.count) term_substitute(m.terms, &m.chosen, MARK_SOURCE, &rest.source, 1);
            VEC_PUSH(&m.arena, &m.pairs, rest);
        }
        find_shapes(&m);
        FOR_EACH (pair, &m.pairs) {
            /* Tests of floats are made of many small terms, among which places mislead. */
            if (terms_have_floats(m.terms) &&
                shape_of_term(&m, pair->source) != shape_of_term(&m, pair->target))
                match_equal_shapes(&m, *pair, TERM_FLOAT);
            match(&m, pair->source, pair->target, 0);
            match_equal_shapes(&m, *pair, TERM_CONSTANT);
        }
    }
    Instance instance = NEW_ARRAY(world->arena, Term, unknowns->variables.count);
    for (uint32_t i = 0; i < unknowns->variables.count; i++) {
        settle(&m, unknowns->variables.items[i], guess);
        instance[i] = (Term){(uint32_t)intmap_get(&m.chosen, unknowns->variables.items[i].id)};
    }
    arena_free(&m.arena);
    return instance;
}
