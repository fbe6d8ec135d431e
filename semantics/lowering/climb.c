#include "semantics/lowering/climb.h"

#include "smt/cases.h"
#include "smt/walk.h"

enum { LARGEST_CONE = 1500 };

typedef struct {
    Arena *arena;
    Terms *terms;
    Model *model;
    Evaluator *evaluator;
    TermList conjuncts;
    TermList *cones; /* of each conjunct, once it was needed */
    Random random;
} Climber;

/* Counts them, and picks one. */
static uint32_t broken_conjuncts(Climber *c, uint32_t *picked) {
    uint32_t count = 0;
    evaluator_run(c->evaluator, c->model);
    for (uint32_t i = 0; i < c->conjuncts.count; i++)
        if (bits_is_zero(evaluator_value(c->evaluator, c->conjuncts.items[i])) &&
            random_one_in(&c->random, ++count))
            *picked = i;
    return count;
}

static Term any_of_kind(Climber *c, const TermList *cone, TermKind kind) {
    Term picked = NO_TERM;
    uint32_t count = 0;
    FOR_EACH (term, cone)
        if (term_node(c->terms, *term).kind == kind && random_one_in(&c->random, ++count)) picked = *term;
    return picked;
}

static Bits resized_value(Climber *c, Term term, uint32_t width) {
    return bits_sext(c->arena, evaluator_value(c->evaluator, term), width);
}

/* Often the variable moves by as much as the two sides of a comparison are apart. */
static Bits next_value(Climber *c, const TermList *cone, Term variable) {
    Arena *arena = c->arena;
    uint32_t width = term_width(c->terms, variable), way = random_below(&c->random, 8);
    Term comparison = any_of_kind(c, cone, TERM_EQ + random_below(&c->random, 3));
    for (TermKind kind = TERM_EQ; !comparison.id && kind <= TERM_SLT; kind++)
        comparison = any_of_kind(c, cone, kind);
    if (way == 0) return bits_random_edgy(arena, width, &c->random);
    if (way == 1 || !comparison.id)
        return bits_from_u64(arena, width, random_next(&c->random) >> (52 + random_below(&c->random, 12)));
    TermNode node = term_node(c->terms, comparison);
    Bits gap = bits_sub(arena, resized_value(c, node.operands[way & 1], width),
                        resized_value(c, node.operands[~way & 1], width));
    if (node.kind != TERM_EQ || way == 2)
        gap = bits_add(arena, gap, bits_from_i64(arena, width, (int64_t)random_below(&c->random, 3) - 1));
    return bits_add(arena, evaluator_value(c->evaluator, variable), gap);
}

static bool climb(Climber *c, uint32_t changes) {
    uint32_t picked = 0, broken = broken_conjuncts(c, &picked);
    for (; broken && changes; changes--) {
        TermList *cone = &c->cones[picked];
        if (!cone->count) *cone = term_cone(c->arena, c->terms, &c->conjuncts.items[picked], 1, 0);
        Term variable = any_of_kind(c, cone, TERM_VARIABLE);
        if (!variable.id) return false;
        Bits old = evaluator_value(c->evaluator, variable);
        model_set(c->model, variable, next_value(c, cone, variable));
        uint32_t now = broken_conjuncts(c, &picked);
        if (now > broken && !random_one_in(&c->random, 4)) {
            model_set(c->model, variable, old);
            now = broken_conjuncts(c, &picked);
        }
        broken = now;
    }
    return !broken;
}

Model *climb_to_model(Arena *arena, Terms *terms, Term goal, uint32_t changes) {
    Arena scratch = {0};
    Climber c = {&scratch, terms, model_new(&scratch, terms, (Completion){0}),
                 .conjuncts = goal_conjuncts(&scratch, terms, goal)};
    c.evaluator = evaluator_new(&scratch, terms, c.conjuncts.items, c.conjuncts.count);
    c.cones = NEW_ARRAY(&scratch, TermList, c.conjuncts.count);
    Model *model = evaluator_cone(c.evaluator)->count <= LARGEST_CONE && climb(&c, changes)
                       ? model_copy(arena, c.model)
                       : NULL;
    arena_free(&scratch);
    return model;
}
