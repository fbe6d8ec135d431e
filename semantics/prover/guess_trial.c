/* semantics/prover/guess_trial.c: pairs the uses of undef arguments by trying them on values. */
#include "semantics/prover/guess.h"

#include "semantics/prover/goal.h"
#include "smt/float.h"
#include "smt/model.h"

enum { PROBES = 24, MOST_WORK = 400000, MOST_KIN = 8 };

typedef struct {
    Term variable, kin[MOST_KIN];
    uint32_t kin_count, taken, best;
} Use;

typedef struct {
    const World *world;
    Arena *arena;
    Random random;
    uint32_t probe;
    IntMap undef_flags;
    VEC(Use) uses;
    Model *models[PROBES];
    Evaluator *evaluator;
    Term fails;
} Trial;

/* The arguments are undef, no float is special in most probes, and the other choices are the usual ones. */
static Bits probe_value(void *context, Arena *arena, Term term, const Bits *arguments) {
    (void)arguments;
    Trial *trial = context;
    const Terms *t = trial->world->terms;
    const SymChoice *choice = world_choice(trial->world, term);
    uint32_t width = term_width(t, term);
    Bits value;
    if (choice && choice->family == FAMILY_FIXED && term_is_constant(t, choice->usual, &value)) return value;
    if (width == 1 && !choice) return (Bits){1, {intmap_get(&trial->undef_flags, term.id)}};
    FloatDraw how = trial->probe % 3 == 2 ? DRAW_EDGE : DRAW_ORDINARY;
    return fp_draw(arena, t, how, width, &trial->random, &value) ? value
                                                                 : bits_random(arena, width, &trial->random);
}

static void find_uses(Trial *trial, const Unknowns *unknowns) {
    FOR_EACH (variable, &unknowns->variables) {
        const SymChoice *choice = world_choice(trial->world, *variable);
        if (choice->family < FAMILY_FIRST_ARGUMENT) continue;
        Use use = {.variable = *variable};
        TermList kin = kin_of(unknowns, trial->arena, *variable);
        for (; use.kin_count < kin.count && use.kin_count < MOST_KIN; use.kin_count++)
            use.kin[use.kin_count] = kin.items[use.kin_count];
        if (!use.kin_count) use.kin[use.kin_count++] = choice->usual;
        FOR_EACH (earlier, &trial->uses) use.taken += term_same(earlier->kin[0], use.kin[0]);
        use.best = use.taken %= use.kin_count;
        VEC_PUSH(trial->arena, &trial->uses, use);
    }
}

/* Stops counting at `limit`. */
static uint32_t failures(Trial *trial, uint32_t limit, uint64_t *work) {
    uint32_t count = 0;
    for (trial->probe = 0; trial->probe < PROBES && count < limit; trial->probe++) {
        Model *model = trial->models[trial->probe];
        FOR_EACH (use, &trial->uses)
            model_set(model, use->variable, model_value(model, use->kin[use->taken]));
        evaluator_run(trial->evaluator, model);
        count += (uint32_t)evaluator_value(trial->evaluator, trial->fails).word;
        *work += evaluator_cone(trial->evaluator)->count;
    }
    return count;
}

/* False once all have been seen. */
static bool take_next(Trial *trial, const uint32_t *starts) {
    for (uint32_t i = 0; i < trial->uses.count; i++) {
        Use *use = &trial->uses.items[i];
        use->taken = (use->taken + 1) % use->kin_count;
        if (use->taken != starts[i]) return true;
    }
    return false;
}

void pair_uses_by_trial(const Unknowns *unknowns, Arena *arena, Substitution *chosen) {
    Terms *t = unknowns->world->terms;
    Trial trial = {.world = unknowns->world, .arena = arena};
    find_uses(&trial, unknowns);
    if (!trial.uses.count) return;
    FOR_EACH (input, &trial.world->inputs) intmap_put(arena, &trial.undef_flags, input->is_undef.id, true);
    trial.fails = any_of(t, &unknowns->obligation->failures);
    trial.evaluator = evaluator_new(arena, t, &trial.fails, 1);
    for (uint32_t i = 0; i < PROBES; i++)
        trial.models[i] = model_new(arena, t, (Completion){probe_value, &trial});
    uint32_t *starts = NEW_ARRAY(arena, uint32_t, trial.uses.count), fewest = PROBES + 1;
    for (uint32_t i = 0; i < trial.uses.count; i++) starts[i] = trial.uses.items[i].taken;
    uint64_t work = 0;
    do {
        uint32_t count = failures(&trial, fewest, &work);
        if (count >= fewest) continue;
        fewest = count;
        FOR_EACH (use, &trial.uses) use->best = use->taken;
    } while (fewest && work < MOST_WORK && take_next(&trial, starts));
    FOR_EACH (use, &trial.uses) intmap_put(arena, chosen, use->variable.id, use->kin[use->best].id);
}
