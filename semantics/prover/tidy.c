#include "semantics/prover/tidy.h"

#include "semantics/prover/goal.h"

enum { MAX_ROUNDS = 12, LEAST_WIDTH = 32, ROOM_BITS = 15 };

/* From the inputs that read best to the most general. */
typedef enum { TIDY_ALL, TIDY_WITHOUT_POISON, TIDY_PLACES, TIDINESS_COUNT } Tidiness;

typedef struct {
    Decider *decider;
    World *world;
    Arena arena;
    Tidiness tidiness;
    Substitution fixed;
    Term ties; /* what the substitution says, so that a model holds it too */
} Tidier;

Term broken_rules(Decider *decider, Model *model, Term rules) {
    Arena scratch = {0};
    TermList conjuncts = goal_conjuncts(&scratch, decider->terms, rules);
    Term broken = term_bool(decider->terms, true);
    FOR_EACH (rule, &conjuncts)
        if (!model_holds(model, *rule)) broken = term_and(decider->terms, broken, *rule);
    arena_free(&scratch);
    return broken;
}

static uint32_t spacing_bits(const World *world) {
    return world->apertures[0].id ? 32 : world->pointer_width >= 48 ? 24 : 16;
}

static Term start_of(const World *world, Term number) {
    Terms *t = world->terms;
    return term_zext(t, term_concat(t, number, term_u64(t, spacing_bits(world), 0)), world->pointer_width);
}

static void fix(Tidier *tidier, Term term, Term value) {
    Terms *t = tidier->world->terms;
    TermKind kind = term.id ? term_node(t, term).kind : TERM_CONSTANT;
    if ((kind != TERM_VARIABLE && kind != TERM_APPLY) || term_width(t, term) != term_width(t, value)) return;
    intmap_put(&tidier->arena, &tidier->fixed, term.id, value.id);
    tidier->ties = term_and(t, tidier->ties, term_eq(t, term, value));
}

static Term number_term(const World *world, uint64_t number) {
    return term_u64(world->terms, INPUT_OBJECT_WIDTH, number);
}

static void fix_variables(Tidier *tidier) {
    const World *world = tidier->world;
    Term never = term_bool(world->terms, false);
    for (uint32_t i = 0; i < world->globals.count; i++)
        fix(tidier, world->globals.items[i].placement, start_of(world, number_term(world, i + 1)));
    /* Past all the others, if there is room. */
    uint32_t first_local = world->pointer_width > spacing_bits(world) + INPUT_OBJECT_WIDTH
                               ? FIRST_LOCAL_OBJECT
                               : FIRST_LOCAL_OBJECT / 2;
    for (uint32_t i = 0; i < world->locals.count; i++)
        fix(tidier, world->locals.items[i].placement,
            start_of(world, term_u64(world->terms, BASE_WIDTH, first_local + i)));
    uint64_t next = world->globals.count + 1;
    FOR_EACH (input, &world->inputs) {
        if (tidier->tidiness <= TIDY_WITHOUT_POISON) fix(tidier, input->plain.poison, never);
        if (tidier->tidiness > TIDY_ALL || !input->object.id) continue;
        fix(tidier, input->object, number_term(world, next));
        fix(tidier, input->plain.bits, start_of(world, number_term(world, next++)));
    }
}

static bool is_ruled_out(Gives gives, Tidiness tidiness) {
    return tidiness <= TIDY_WITHOUT_POISON &&
           (gives == GIVES_BYTE_POISON || gives == GIVES_LANE_POISON || gives == GIVES_FREED);
}

/* The operands of an application are replaced first, so the cone is walked in order. */
static Term tidied(Tidier *tidier, Term goal) {
    World *world = tidier->world;
    Terms *t = world->terms;
    TermList cone = term_cone(&tidier->arena, t, &goal, 1, 0);
    Term *values = NEW_ARRAY(&tidier->arena, Term, cone.count);
    for (uint32_t i = 0; i < cone.count; i++) {
        TermNode node = term_node(t, cone.items[i]);
        Term operands[MAX_OPERANDS] = {0}, known = {(uint32_t)intmap_get(&tidier->fixed, cone.items[i].id)};
        for (uint32_t j = 0; j < node.operand_count; j++)
            operands[j] = values[cone_find(&cone, node.operands[j])];
        Term term = known.id             ? known
                    : node.operand_count ? term_rebuild(t, cone.items[i], operands)
                                         : cone.items[i];
        Gives gives = known.id ? GIVES_NOTHING : world_meaning(world, node);

        values[i] = gives == GIVES_ADDRESS ? start_of(world, operands[0])
                    : gives == GIVES_SIZE  ? term_zext(t, term_extract(t, term, 0, ROOM_BITS), node.width)
                    : is_ruled_out(gives, tidier->tidiness) ? term_bool(t, false)
                                                            : term;
    }
    return values[cone.count - 1];
}

typedef struct {
    const World *world;
    Tidiness tidiness;
    Model *found;
} Origin;

/* A model of the tidied goal, read as one of the goal itself. */
static Bits untidied_value(void *context, Arena *arena, Term term, const Bits *arguments) {
    const Origin *origin = context;
    Terms *t = origin->world->terms;
    TermNode node = term_node(t, term);
    Term operands[MAX_OPERANDS] = {0};
    for (uint32_t i = 0; i < node.operand_count; i++) operands[i] = term_constant(t, arguments[i]);
    Gives gives = world_meaning(origin->world, node);
    if (gives == GIVES_ADDRESS)
        return bits_copy(arena, model_value(origin->found, start_of(origin->world, operands[0])));

    if (is_ruled_out(gives, origin->tidiness)) return bits_from_u64(arena, 1, 0);
    Bits value = bits_copy(
        arena, model_value(origin->found, node.operand_count ? term_rebuild(t, term, operands) : term));
    return gives == GIVES_SIZE ? bits_from_u64(arena, value.width, value.word % (1U << ROOM_BITS)) : value;
}

static Model *search_with(Tidier *tidier, Term goal, Term rules) {
    static const uint64_t work[] = {
        [EFFORT_QUICK] = 200000, [EFFORT_BRIEF] = 2000000, [EFFORT_FULL] = 10000000};
    Decider *d = tidier->decider;
    fix_variables(tidier);
    Oracle *oracle = oracle_new(&tidier->arena, d->terms);
    oracle_assume(oracle, tidier->ties);
    Term wanted = tidied(tidier, goal);
    for (uint32_t round = 0; round < MAX_ROUNDS && !term_is_false(d->terms, wanted); round++) {
        d->stats->sat_queries++;
        Answer answer = oracle_solve(oracle, d->arena, &wanted, 1, work[d->effort], d->deadline);
        if (!answer.model) return NULL;
        Origin *origin =
            arena_copy(d->arena, &(Origin){tidier->world, tidier->tidiness, answer.model}, 1, sizeof *origin);
        Model *model = model_new(d->arena, d->terms, (Completion){untidied_value, origin});
        Term broken = broken_rules(d, model, rules);
        if (term_is_true(d->terms, broken)) return model_holds(model, goal) ? model : NULL;
        oracle_assume(oracle, tidied(tidier, broken));
    }
    return NULL;
}

Model *tidy_model(Decider *decider, Term goal, Term rules) {
    World *world = &decider->encoding->world;
    if (!world->uses_pointers || world->pointer_width < LEAST_WIDTH ||
        decider->options->rung_is_off[RUNG_SAT])
        return NULL;
    Model *model = NULL;
    for (Tidiness tidiness = 0; !model && tidiness < TIDINESS_COUNT && !is_out_of_time(decider); tidiness++) {
        Tidier tidier = {
            .decider = decider, .world = world, .tidiness = tidiness, .ties = term_bool(world->terms, true)};
        model = search_with(&tidier, goal, rules);
        arena_free(&tidier.arena);
    }
    if (model && decider->stats->decided_by < RUNG_SAT) decider->stats->decided_by = RUNG_SAT;
    return model;
}
