#include "semantics/prover/goal.h"

Term any_of(Terms *terms, const TermList *list) {
    Term any = term_bool(terms, false);
    FOR_EACH (term, list) any = term_or(terms, any, *term);
    return any;
}

static uint32_t leader_of(uint32_t *leaders, uint32_t member) {
    while (leaders[member] != member) member = leaders[member] = leaders[leaders[member]];
    return member;
}

Term sliced(Terms *terms, Term premise, Term part) {
    Arena scratch = {0};
    TermList roots = goal_conjuncts(&scratch, terms, premise);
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
    return node.kind == TERM_FLOAT || node.kind == TERM_FLOAT_SYMMETRIC ||
           (multiplies && !term_is_constant(terms, node.operands[1], NULL));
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
