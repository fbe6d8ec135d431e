#include "semantics/prover/goal.h"

enum { PROPAGATION_ROUNDS = 3 };

typedef struct {
    Term atom;
    bool holds;
} Literal;
typedef VEC(Literal) Literals;

/* The literals that all hold exactly when `first` does. */
static Literals literals_of(Arena *arena, Terms *terms, Literal first) {
    Literals pending = {0}, found = {0};
    IntMap seen = {0};
    VEC_PUSH(arena, &pending, first);
    while (pending.count) {
        Literal next = pending.items[--pending.count];
        uint64_t key = pair_key(next.atom.id, next.holds);
        if (intmap_get(&seen, key)) continue;
        intmap_put(arena, &seen, key, true);
        TermNode node = term_node(terms, next.atom);
        if (node.kind == TERM_NOT) {
            VEC_PUSH(arena, &pending, (Literal){node.operands[0], !next.holds});
        } else if (node.kind == (next.holds ? TERM_AND : TERM_OR)) {
            VEC_PUSH(arena, &pending, (Literal){node.operands[1], next.holds});
            VEC_PUSH(arena, &pending, (Literal){node.operands[0], next.holds});
        } else if (!term_same(next.atom, term_bool(terms, next.holds))) {
            VEC_PUSH(arena, &found, next);
        }
    }
    return found;
}

static TermList split(Arena *arena, Terms *terms, Term goal, bool is_conjunction) {
    Literals literals = literals_of(arena, terms, (Literal){goal, is_conjunction});
    TermList list = {0};
    FOR_EACH (literal, &literals)
        VEC_PUSH(arena, &list,
                 literal->holds == is_conjunction ? literal->atom : term_not(terms, literal->atom));
    return list;
}

TermList conjuncts_of(Arena *arena, Terms *terms, Term goal) { return split(arena, terms, goal, true); }

TermList disjuncts_of(Arena *arena, Terms *terms, Term goal) { return split(arena, terms, goal, false); }

Term all_of(Terms *terms, const TermList *list) {
    Term all = term_bool(terms, true);
    FOR_EACH (term, list) all = term_and(terms, all, *term);
    return all;
}

Term any_of(Terms *terms, const TermList *list) {
    Term any = term_bool(terms, false);
    FOR_EACH (term, list) any = term_or(terms, any, *term);
    return any;
}

/* Whether it was an equation, by which its younger side now gives way to the older or the constant. */
static bool learn(Arena *arena, Terms *terms, Substitution *known, Literal literal) {
    intmap_put(arena, known, literal.atom.id, term_bool(terms, literal.holds).id);
    TermNode node = term_node(terms, literal.atom);
    if (node.kind != TERM_EQ || !literal.holds) return false;
    Term kept = node.operands[0], replaced = node.operands[1];
    if (term_is_constant(terms, replaced, NULL) ||
        (!term_is_constant(terms, kept, NULL) && replaced.id < kept.id)) {
        kept = node.operands[1];
        replaced = node.operands[0];
    }
    if (intmap_get(known, replaced.id)) return false;
    intmap_put(arena, known, replaced.id, kept.id);
    return true;
}

void rewrite_under(Terms *terms, Term premise, Term *roots, uint32_t count) {
    Arena scratch = {0};
    Substitution known = {0};
    Literals literals = literals_of(&scratch, terms, (Literal){premise, true});
    FOR_EACH (literal, &literals) learn(&scratch, terms, &known, *literal);
    if (literals.count) term_substitute(terms, &known, 0, roots, count);
    arena_free(&scratch);
}

/* A literal is rewritten only below its top, and an equation that rewrites others not at all, so none is
 * lost. */
static Term propagated_once(Arena *scratch, Terms *terms, Term goal, bool *has_changed) {
    Literals literals = literals_of(scratch, terms, (Literal){goal, true});
    Substitution known = {0};
    Term *operands = NEW_ARRAY(scratch, Term, MAX_OPERANDS * literals.count);
    for (uint32_t i = 0; i < literals.count; i++) {
        Literal literal = literals.items[i];
        if (intmap_get(&known, literal.atom.id) == term_bool(terms, !literal.holds).id)
            return term_bool(terms, false);
        if (learn(scratch, terms, &known, literal)) continue;
        TermNode node = term_node(terms, literal.atom);
        for (uint32_t j = 0; j < node.operand_count; j++) operands[MAX_OPERANDS * i + j] = node.operands[j];
    }
    term_substitute(terms, &known, 0, operands, MAX_OPERANDS * literals.count);
    for (uint32_t i = 0; i < literals.count; i++) {
        Literal *literal = &literals.items[i];
        if (!operands[MAX_OPERANDS * i].id) continue;
        Term rebuilt = term_rebuild(terms, literal->atom, &operands[MAX_OPERANDS * i]);
        *has_changed |= !term_same(rebuilt, literal->atom);
        literal->atom = rebuilt;
    }
    if (!*has_changed) return goal;
    Term result = term_bool(terms, true);
    FOR_EACH (literal, &literals)
        result = term_and(terms, result, literal->holds ? literal->atom : term_not(terms, literal->atom));
    return result;
}

Term propagated(Terms *terms, Term goal) {
    Arena scratch = {0};
    bool has_changed = true;
    for (uint32_t round = 0;
         has_changed && round < PROPAGATION_ROUNDS && !term_is_constant(terms, goal, NULL); round++) {
        has_changed = false;
        goal = propagated_once(&scratch, terms, goal, &has_changed);
    }
    arena_free(&scratch);
    return goal;
}

static uint32_t leader_of(uint32_t *leaders, uint32_t member) {
    while (leaders[member] != member) member = leaders[member] = leaders[leaders[member]];
    return member;
}

Term sliced(Terms *terms, Term premise, Term part) {
    Arena scratch = {0};
    TermList roots = conjuncts_of(&scratch, terms, premise);
    VEC_PUSH(&scratch, &roots, part);
    TermList cone = term_cone(&scratch, terms, roots.items, roots.count, 0);
    uint32_t *leaders = NEW_ARRAY(&scratch, uint32_t, cone.count);
    for (uint32_t i = 0; i < cone.count; i++) {
        TermNode node = term_node(terms, cone.items[i]);
        leaders[i] = i;
        for (uint32_t j = 0; j < node.operand_count; j++)
            if (!term_is_constant(terms, node.operands[j], NULL))
                leaders[leader_of(leaders, cone_find(&cone, node.operands[j]))] = i;
    }
    uint32_t wanted = leader_of(leaders, cone_find(&cone, part));
    Term result = term_bool(terms, true);
    FOR_EACH (root, &roots)
        if (term_is_false(terms, *root) || leader_of(leaders, cone_find(&cone, *root)) == wanted)
            result = term_and(terms, result, *root);
    arena_free(&scratch);
    return result;
}

static bool is_hard(const Terms *terms, TermNode node) {
    bool multiplies = (node.kind >= TERM_MUL && node.kind <= TERM_SREM) || node.kind == TERM_UMUL_OVERFLOWS ||
                      node.kind == TERM_SMUL_OVERFLOWS;
    return multiplies && !term_is_constant(terms, node.operands[1], NULL);
}

static bool is_connective(TermNode node) {
    return node.width == 1 && ((node.kind >= TERM_NOT && node.kind <= TERM_XOR) || node.kind == TERM_ITE);
}

/* These only move bits, so hiding one saves nothing and loses its tie to its operand. */
static bool is_wiring(TermNode node) {
    return node.kind == TERM_EXTRACT || node.kind == TERM_SEXT || node.kind == TERM_NOT;
}

Term abstracted(Terms *terms, Term premise, Term part, Abstraction abstraction) {
    Arena scratch = {0};
    Term roots[] = {premise, part};
    TermList cone = term_cone(&scratch, terms, &part, 1, 0);
    uint32_t *users = NEW_ARRAY(&scratch, uint32_t, cone.count),
             *depths = NEW_ARRAY(&scratch, uint32_t, cone.count);
    for (uint32_t i = 0; i + 1 < cone.count; i++) depths[i] = UINT32_MAX;
    Substitution hidden = {0};
    for (uint32_t i = cone.count; i-- > 0;) {
        TermNode node = term_node(terms, cone.items[i]);
        if (depths[i] == UINT32_MAX || !node.operand_count) continue;
        uint32_t depth = depths[i] + (users[i] > 1 && !is_connective(node) && !is_wiring(node));
        if (depth > abstraction.depth || (abstraction.hides_hard_terms && is_hard(terms, node))) {
            intmap_put(&scratch, &hidden, cone.items[i].id, term_variable(terms, "hidden", node.width, 0).id);
            continue;
        }
        for (uint32_t j = 0; j < node.operand_count; j++) {
            uint32_t operand = cone_find(&cone, node.operands[j]);
            users[operand]++;
            if (depth < depths[operand]) depths[operand] = depth;
        }
    }
    if (hidden.count) term_substitute(terms, &hidden, 0, roots, COUNT_OF(roots));
    arena_free(&scratch);
    return sliced(terms, roots[0], roots[1]);
}

Str goal_signature(Arena *arena, Terms *terms, Term goal) {
    Arena scratch = {0};
    TermList cone = term_cone(&scratch, terms, &goal, 1, 0);
    uint32_t *names = NEW_ARRAY(&scratch, uint32_t, cone.count), next_name = 0;
    Text signature = {.arena = arena};
    for (uint32_t i = 0; i < cone.count; i++) {
        TermNode node = term_node(terms, cone.items[i]);
        bool is_constant = node.kind == TERM_CONSTANT;
        names[i] = is_constant ? 2 * cone.items[i].id : 2 * next_name++ + 1;
        if (is_constant && cone.count > 1) continue;
        uint32_t row[3 + MAX_OPERANDS] = {node.kind, node.width,
                                          node.kind == TERM_VARIABLE ? 0 : node.detail};
        for (uint32_t j = 0; j < node.operand_count; j++)
            row[3 + j] = names[cone_find(&cone, node.operands[j])];
        text_add(&signature, (Str){(const char *)row, sizeof row});
    }
    arena_free(&scratch);
    return text_str(&signature);
}
