#include "semantics/lowering/logic.h"

#include "semantics/lowering/query.h"
#include "smt/cases.h"
#include "smt/walk.h"

typedef struct {
    const Confluence *confluence;
    const Term *values; /* NULL if the variable says that one of the ways was taken */
    uint32_t low;
    Term equation; /* once it was needed */
} Definition;

typedef struct {
    const Terms *terms;
    uint64_t seed;
} Printer;

struct Logic {
    Arena *arena;
    Terms *terms;
    Queries *queries;
    Model *prints[PRINT_COUNT];
    IntMap supports, axioms, definitions;
};

/* How much of what is known goes into a query, and how much work. */
typedef struct {
    Insistence insistence;
    uint32_t hops, most_facts, definition_hops;
    Strength strength;
} Stage;

static const Stage stages[] = {
    {TRY_LIGHTLY, 1, 2, 0, STRENGTH_SLIGHT}, {TRY_LIGHTLY, 1, 10, 0, STRENGTH_SLIGHT},
    {TRY_FIRMLY, 0, 0, 0, STRENGTH_MEDIUM},  {TRY_FIRMLY, 2, 32, 0, STRENGTH_MEDIUM},
    {TRY_FIRMLY, 2, 32, 1, STRENGTH_MEDIUM}, {TRY_HARD, 4, 200, 3, STRENGTH_MEDIUM},
    {TRY_HARD, 0, 0, 0, STRENGTH_GREAT},     {TRY_HARD, 2, 32, 0, STRENGTH_GREAT},
    {TRY_HARD, 4, 200, 3, STRENGTH_GREAT},   {TRY_HARD, 2, 32, 0, STRENGTH_ALL},
};

static Bits small_value(void *context, Arena *arena, Term term, const Bits *arguments) {
    const Printer *printer = context;
    uint32_t width = term_width(printer->terms, term);
    Random random = {printer->seed + PRINT_COUNT * (uint64_t)term.id};
    (void)arguments;
    if (width > 64) return bits_random(arena, width, &random);
    uint32_t bits = width >= 32 ? 13 : width >= 8 ? width / 2 + 2 : width;
    return bits_from_u64(arena, width, random_next(&random) >> (64 - bits));
}

Logic *logic_new(Arena *arena, Terms *terms, Subject *subject) {
    Logic *logic = NEW(arena, Logic);
    *logic = (Logic){.arena = arena, .terms = terms, .queries = queries_new(arena, terms, subject)};
    for (uint32_t i = 0; i < PRINT_COUNT; i++) {
        void *context = arena_copy(arena, &(Printer){terms, i}, 1, sizeof(Printer));
        logic->prints[i] = model_new(arena, terms, (Completion){small_value, context});
    }
    return logic;
}

Fingerprint fingerprint_of(Logic *logic, Term term) {
    Fingerprint print;
    for (uint32_t i = 0; i < PRINT_COUNT; i++) print.values[i] = wide_of(model_value(logic->prints[i], term));
    return print;
}

static bool is_listed(const Fact *facts, Term term) {
    for (; facts; facts = facts->older)
        if (term_same(facts->term, term)) return true;
    return false;
}

static uint32_t depth_of(const Fact *facts) { return facts ? facts->depth : 0; }

const Fact *fact_added(Logic *logic, const Fact *facts, Term fact) {
    if (term_is_true(logic->terms, fact) || is_listed(facts, fact)) return facts;
    TermList parts = goal_conjuncts(logic->arena, logic->terms, fact);
    FOR_EACH (part, &parts) {
        if (parts.count > 1 && is_listed(facts, *part)) continue;
        facts = arena_copy(logic->arena, &(Fact){*part, depth_of(facts) + 1, facts}, 1, sizeof(Fact));
    }
    return facts;
}

const Fact *facts_in_common(const Fact *a, const Fact *b) {
    while (a && b && a != b) {
        if (a->depth >= b->depth)
            a = a->older;
        else
            b = b->older;
    }
    return a == b ? a : NULL;
}

void logic_add_axiom(Logic *logic, Term variable, Term axiom) {
    intmap_put(logic->arena, &logic->axioms, variable.id, axiom.id);
}

void logic_define(Logic *logic, Term variable, const Confluence *confluence, const Term *values,
                  uint32_t low) {
    Definition *definition = NEW(logic->arena, Definition);
    *definition = (Definition){confluence, values, low, NO_TERM};
    intmap_put_pointer(logic->arena, &logic->definitions, variable.id, definition);
    /* So that what holds on every way shows in the fingerprints. */
    for (uint32_t i = 0; values && i < PRINT_COUNT; i++) {
        Bits value = model_value(logic->prints[i], values[i ? confluence->count - 1 : 0]);
        model_set(logic->prints[i], variable,
                  bits_extract(logic->arena, value, low, term_width(logic->terms, variable)));
    }
}

const Fact *facts_after(Logic *logic, const Confluence *confluence) {
    const Fact *facts = confluence->common;
    /* A path may learn a fact again that an earlier meeting lost, so equal facts need not be shared ones. */
    for (const Fact *fact = confluence->ways[0]; fact != confluence->common; fact = fact->older) {
        uint32_t way = 1;
        while (way < confluence->count && is_listed(confluence->ways[way], fact->term)) way++;
        if (way == confluence->count) facts = fact_added(logic, facts, fact->term);
    }
    logic_define(logic, confluence->met, confluence, NULL, 0);
    return fact_added(logic, facts, confluence->met);
}

static Term guard_of(Logic *logic, const Confluence *confluence, uint32_t way) {
    Term guard = term_bool(logic->terms, true);
    for (const Fact *fact = confluence->ways[way]; fact != confluence->common; fact = fact->older)
        guard = term_and(logic->terms, guard, fact->term);
    return guard;
}

/* It claims nothing of a run that did not come through the meeting. */
static Term equation_of(Logic *logic, Term variable, Definition *definition) {
    if (definition->equation.id) return definition->equation;
    Terms *t = logic->terms;
    const Confluence *confluence = definition->confluence;
    Term any = term_bool(t, false);
    for (uint32_t way = 0; way < confluence->count; way++) {
        Term guard = guard_of(logic, confluence, way);
        if (definition->values)
            guard = term_and(
                t, guard,
                term_eq(t, variable,
                        term_extract(t, definition->values[way], definition->low, term_width(t, variable))));
        any = term_or(t, any, guard);
    }
    return definition->equation = term_implies(t, confluence->met, any);
}

/* The variables and the applications under a term. */
static const TermList *support_of(Logic *logic, Term term) {
    TermList *support = intmap_get_pointer(&logic->supports, term.id);
    if (support) return support;
    support = NEW(logic->arena, TermList);
    Arena scratch = {0};
    TermList cone = term_cone(&scratch, logic->terms, &term, 1, 0);
    FOR_EACH (part, &cone) {
        TermKind kind = term_node(logic->terms, *part).kind;
        if (kind == TERM_VARIABLE || kind == TERM_APPLY) VEC_PUSH(logic->arena, support, *part);
    }
    arena_free(&scratch);
    intmap_put_pointer(logic->arena, &logic->supports, term.id, support);
    return support;
}

bool is_made_of(Logic *logic, Term a, Term b) {
    const TermList *whole = support_of(logic, b);
    FOR_EACH (leaf, support_of(logic, a))
        if (cone_find(whole, *leaf) == NOT_IN_CONE) return false;
    return true;
}

typedef struct {
    Logic *logic;
    const Fact *facts;
    Arena arena;
    IntMap is_near, is_taken;
    TermList near; /* the leaves, in the order in which they were reached */
    Term premise;
    uint32_t taken;
} Slice;

static void reach(Slice *slice, Term term) {
    FOR_EACH (leaf, support_of(slice->logic, term)) {
        if (intmap_get(&slice->is_near, leaf->id)) continue;
        intmap_put(&slice->arena, &slice->is_near, leaf->id, true);
        VEC_PUSH(&slice->arena, &slice->near, *leaf);
    }
}

static void take(Slice *slice, Term fact, TermList *taken) {
    intmap_put(&slice->arena, &slice->is_taken, fact.id, true);
    slice->premise = term_and(slice->logic->terms, slice->premise, fact);
    VEC_PUSH(&slice->arena, taken, fact);
}

/* Facts that bring no new leaf go first. */
static void take_neighbours(Slice *slice, uint32_t most) {
    TermList taken = {0};
    for (uint32_t strangers = 0; strangers < 2; strangers++)
        for (const Fact *fact = slice->facts; fact && slice->taken < most; fact = fact->older) {
            const TermList *support = support_of(slice->logic, fact->term);
            uint32_t shared = 0;
            FOR_EACH (leaf, support) shared += intmap_get(&slice->is_near, leaf->id) != 0;
            if ((strangers ? !shared : shared < support->count) ||
                intmap_get(&slice->is_taken, fact->term.id))
                continue;
            take(slice, fact->term, &taken);
            slice->taken++;
        }
    FOR_EACH (fact, &taken) reach(slice, *fact);
}

static void take_definitions(Slice *slice) {
    enum { MOST_DEFINITIONS = 24, MOST_WAYS = 64 };
    Logic *logic = slice->logic;
    TermList taken = {0};
    FOR_EACH (leaf, &slice->near) {
        Definition *definition = intmap_get_pointer(&logic->definitions, leaf->id);
        if (!definition || definition->confluence->count > MOST_WAYS || taken.count == MOST_DEFINITIONS)
            continue;
        Term equation = equation_of(logic, *leaf, definition);
        if (!intmap_get(&slice->is_taken, equation.id)) take(slice, equation, &taken);
    }
    FOR_EACH (fact, &taken) reach(slice, *fact);
}

static void take_axioms(Slice *slice) {
    FOR_EACH (leaf, &slice->near) {
        Term axiom = {(uint32_t)intmap_get(&slice->logic->axioms, leaf->id)};
        if (axiom.id) slice->premise = term_and(slice->logic->terms, slice->premise, axiom);
    }
}

static Term premise_for(Logic *logic, const Fact *facts, Term goal, const Stage *stage) {
    enum { SEEDS = 4, MEETINGS = 2 };
    Slice slice = {.logic = logic, .facts = facts, .premise = term_bool(logic->terms, true)};
    reach(&slice, goal);
    uint32_t seeds = slice.near.count ? 0 : SEEDS, meetings = stage->definition_hops ? MEETINGS : 0;
    for (const Fact *fact = facts; fact && (seeds || meetings); fact = fact->older) {
        bool is_meeting = meetings && intmap_get(&logic->definitions, fact->term.id);
        if (seeds || is_meeting) reach(&slice, fact->term);
        seeds -= seeds > 0;
        meetings -= is_meeting;
    }
    for (uint32_t hop = 0; hop < stage->hops; hop++) {
        if (hop < stage->definition_hops) take_definitions(&slice);
        take_neighbours(&slice, stage->most_facts);
    }
    take_axioms(&slice);
    arena_free(&slice.arena);
    return slice.premise;
}

bool proves(Logic *logic, const Fact *facts, Term goal, Insistence insistence) {
    Terms *t = logic->terms;
    if (term_is_true(t, goal) || is_listed(facts, goal)) return true;
    Term opposite = term_not(t, goal);
    if (insistence < TRY_HARD && is_listed(facts, opposite)) return false;
    for (const Stage *stage = stages; stage < stages + COUNT_OF(stages) && stage->insistence <= insistence;
         stage++) {
        Term query = term_and(t, premise_for(logic, facts, goal, stage), opposite);
        bool is_refuted = false;
        for (uint32_t i = 0; i < PRINT_COUNT; i++) is_refuted |= model_holds(logic->prints[i], query);
        if (!is_refuted && query_is_unsatisfiable(logic->queries, query, stage->strength)) return true;
    }
    return false;
}

Model *model_near(Logic *logic, const Fact *facts, Term term) {
    return query_model(logic->queries, premise_for(logic, facts, term, &stages[1]), STRENGTH_MEDIUM);
}

Model *model_of_all(Logic *logic, const Fact *facts, Term condition) {
    Slice slice = {.logic = logic, .premise = condition};
    for (; facts; facts = facts->older) slice.premise = term_and(logic->terms, slice.premise, facts->term);
    reach(&slice, slice.premise);
    take_axioms(&slice);
    arena_free(&slice.arena);
    return query_model(logic->queries, slice.premise, STRENGTH_GREAT);
}
