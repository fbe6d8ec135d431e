#include "semantics/prover/long_run.h"

#include "semantics/prover/long_run_caveat.h"
#include "semantics/prover/long_run_lead.h"
#include "semantics/replay/screen.h"

/* A plan whose runs grew long at one level goes on to the next, ahead of new ones. */
typedef struct {
    uint32_t trips;
    uint32_t new_plans;
    uint64_t max_steps; /* of one run */
    uint64_t work;      /* after which it starts no more */
} Level;

static const Level levels[] = {
    {20, 400, 1 << 12, 300000},  {300, 200, 1 << 16, 800000}, {1000, 16, 1 << 18, 400000},
    {10001, 0, 1 << 20, 900000}, {70000, 0, 1 << 21, 900000},
};

enum { MOST_LEADS = 8, PLANS_OF_A_LEAD = 6, MOST_REPLAYS = 4, LEAST_STEPS_OF_A_TRIP = 3 };

/* A run that is cut off after so many is unlikely to end after more. */
enum { MOST_STEPS_OF_A_GUESS = 1 << 20 };

/* What the meter is charged. */
enum { STEPS_TO_PLAN = 1000, STEPS_TO_INTERPRET = 6 };

typedef VEC(Plan) Plans;

typedef struct {
    Check *check;
    double deadline;
    Arena arena, scratch; /* the second is for one scenario */
    Ingredients ingredients;
    IntMap is_tried; /* by a scenario's key: 1 if its runs ended, or else the steps that they had */
    uint32_t next_plan, replays;
    Plans long_plans, cut_plans; /* whose runs ended after many steps, and did not end */
    uint64_t work;
    Verdict verdict;
    bool makes_plans, is_over;
} Hunt;

static void confirm(Hunt *hunt, const Scenario *scenario, uint64_t max_steps) {
    Check *check = hunt->check;
    Replay *replay = NEW(check->results, Replay);
    *replay = replay_scenario(check->results, check->source, check->target, scenario, max_steps);
    hunt->is_over = replay->status == REPLAY_CONFIRMED || ++hunt->replays == MOST_REPLAYS;
    if (replay->status != REPLAY_CONFIRMED) return;
    const char *caveat = long_run_caveat(check, &replay->counterexample, hunt->deadline);
    hunt->verdict = caveat ? verdict_unknown(check, caveat)
                           : (Verdict){.outcome = OUTCOME_INVALID, .counterexample = &replay->counterexample};
}

static Datum lasting_datum(Arena *arena, Datum datum) {
    datum.lanes = arena_copy(arena, datum.lanes, datum.count, sizeof(Lane));
    for (uint32_t i = 0; i < datum.count; i++) datum.lanes[i].bits = bits_copy(arena, datum.lanes[i].bits);
    return datum;
}

/* A counterexample outlives the hunt, and the leads. */
static Scenario lasting_copy(Arena *arena, Scenario scenario) {
#define COPY_VEC(vec) \
    ((vec).items = arena_copy(arena, (vec).items, (vec).capacity = (vec).count, sizeof *(vec).items))
    COPY_VEC(scenario.arguments);
    COPY_VEC(scenario.objects);
    COPY_VEC(scenario.memory);
    COPY_VEC(scenario.deeds);
    COPY_VEC(scenario.variadic_arguments);
    FOR_EACH (deed, &scenario.deeds) {
        COPY_VEC(deed->argument_acts);
        COPY_VEC(deed->writes);
        COPY_VEC(deed->frees);
        COPY_VEC(deed->catchers);
        deed->result = lasting_datum(arena, deed->result);
    }
#undef COPY_VEC
    FOR_EACH (object, &scenario.objects) object->global = str_copy(arena, object->global);
    FOR_EACH (datum, &scenario.arguments) *datum = lasting_datum(arena, *datum);
    FOR_EACH (datum, &scenario.variadic_arguments) *datum = lasting_datum(arena, *datum);
    return scenario;
}

static void try_plan(Hunt *hunt, const Level *level, Plan plan) {
    Check *check = hunt->check;
    if (hunt->is_over || hunt->work >= level->work) return;
    hunt->is_over = meter_now(check->meter) > hunt->deadline;
    arena_reset(&hunt->scratch);
    Input input = (plan.lead ? input_from_lead : input_from_plan)(&hunt->scratch, &hunt->ingredients, plan,
                                                                  level->trips);
    uint64_t tried = intmap_get(&hunt->is_tried, input.key);
    if (hunt->is_over || !input.is_legal || tried == 1 || tried == level->max_steps) return;
    Screening screening =
        screen_scenario(&hunt->scratch, check->source, check->target, &input.scenario, level->max_steps,
                        meter_clock_deadline(check->meter, hunt->deadline));
    check->meter->steps += STEPS_TO_PLAN + screening.work * STEPS_TO_INTERPRET;
    hunt->work += screening.work;
    bool is_cut = screening.result == SCREEN_WANTS_STEPS;
    intmap_put(&hunt->arena, &hunt->is_tried, input.key, is_cut ? level->max_steps : 1);
    uint64_t steps_of_a_trip = screening.steps / level->trips;
    if (screening.result == SCREEN_DIFFERS) {
        Scenario scenario = lasting_copy(check->results, screening.scenario);
        confirm(hunt, &scenario, level->max_steps);
    } else if (level + 1 == levels + COUNT_OF(levels)) {
        return;
    } else if (is_cut && level->max_steps < MOST_STEPS_OF_A_GUESS) {
        VEC_PUSH(&hunt->arena, &hunt->cut_plans, plan);
    } else if (!is_cut && steps_of_a_trip >= LEAST_STEPS_OF_A_TRIP &&
               steps_of_a_trip * level[1].trips <= level[1].max_steps) {
        VEC_PUSH(&hunt->arena, &hunt->long_plans, plan);
    }
}

static void try_level(Hunt *hunt, const Level *level) {
    Plans long_plans = hunt->long_plans, cut_plans = hunt->cut_plans;
    hunt->long_plans = hunt->cut_plans = (Plans){0};
    hunt->work = 0;
    FOR_EACH (plan, &long_plans) try_plan(hunt, level, *plan);
    FOR_EACH (plan, &cut_plans) try_plan(hunt, level, *plan);
    for (uint32_t i = 0; hunt->makes_plans && i < level->new_plans; i++)
        try_plan(hunt, level, (Plan){.number = hunt->next_plan++});
}

Verdict refute_by_long_runs(Check *check, const Leads *leads, double deadline) {
    Hunt hunt = {.check = check,
                 .deadline = deadline,
                 .verdict = verdict_unknown(check, "no long run shows a difference")};
    hunt.ingredients = ingredients_of(&hunt.arena, check);
    hunt.is_over = check->omission.value || !hunt.ingredients.has_loop || !hunt.ingredients.is_runnable;
    hunt.makes_plans = check->long_run_vscale != hunt.ingredients.vscale;
    check->long_run_vscale = hunt.ingredients.vscale;
    for (uint32_t number = 0; number < PLANS_OF_A_LEAD; number++)
        for (uint32_t i = 0; leads && i < leads->count && i < MOST_LEADS; i++)
            VEC_PUSH(&hunt.arena, &hunt.long_plans, (Plan){number, &leads->items[i]});
    for (size_t i = 0; i < COUNT_OF(levels); i++) try_level(&hunt, &levels[i]);
    arena_free(&hunt.scratch);
    arena_free(&hunt.arena);
    return hunt.verdict;
}
