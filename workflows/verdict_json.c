#include "workflows/json.h"
#include "workflows/verdict.h"

static const char *const kind_names[] = {
    [KIND_UB] = "ub",         [KIND_POISON] = "poison",           [KIND_UNDEF] = "undef",
    [KIND_VALUE] = "value",   [KIND_MEMORY] = "memory",           [KIND_CALL] = "call",
    [KIND_UNWIND] = "unwind", [KIND_TERMINATION] = "termination", [KIND_ABI] = "abi",
};

static const char *const source_choice_names[] = {
    [SOURCE_HAS_NO_CHOICE] = "none",
    [SOURCE_CHOICES_ENUMERATED] = "enumerated",
    [SOURCE_CHOICES_REFUTED_BY_SOLVER] = "refuted_by_solver",
};

static const char *const call_fault_names[] = {[CALL_MISSING] = "missing",
                                               [CALL_ADDED] = "added",
                                               [CALL_OTHER] = "other",
                                               [CALL_ARGUMENT] = "argument",
                                               [CALL_MEMORY] = "memory"};

static json_t *json_of_place_in_calls(const Run *run, const Happening *happening) {
    return happening ? json_integer(happening - run->happenings.items) : NULL;
}

static json_t *json_of_call_fault(const Counterexample *example) {
    json_t *json = json_object();
    json_put(json, "fault", json_string(call_fault_names[example->call_fault]));
    json_put(json, "source", json_of_place_in_calls(&example->source, example->source_happening));
    json_put(json, "target", json_of_place_in_calls(&example->target, example->target_happening));
    if (example->call_fault == CALL_ARGUMENT) {
        json_put(json, "argument", json_integer(example->argument));
        json_put(json, "lane", json_integer(example->lane));
    }
    return json;
}

static json_t *json_of_counterexample(Arena *arena, const Verdict *verdict) {
    const Counterexample *example = verdict->counterexample;
    const Function *target = example->target.function;
    json_t *json = json_object();
    json_put_scenario(arena, json, &example->scenario, &example->target);
    json_put(json, "choices", json_of_choices(arena, &example->target));
    json_put(json, "source", json_of_outcome(arena, &example->scenario, &example->source));
    json_put(json, "target", json_of_outcome(arena, &example->scenario, &example->target));
    bool is_of_call = example->kind == KIND_CALL;
    if (is_of_call) json_put(json, "call", json_of_call_fault(example));
    if (example->differs_in_freeing) {
        json_put(json, "freed_by_one_side", json_integer(example->target_byte.object));
    } else if (example->kind == KIND_MEMORY || (is_of_call && example->call_fault == CALL_MEMORY)) {
        json_put(json, "source_byte", json_of_byte(arena, example->source_byte));
        json_put(json, "target_byte", json_of_byte(arena, example->target_byte));
    } else if (!is_of_call && example->target.ending == END_RETURN && example->target.seen.result.count > 1) {
        json_put(json, "lane", json_integer(example->lane));
    }
    json_put(json, "poison", json_of_origin(arena, target, example->poison));
    json_put(json, "fix", json_of_origin(arena, target, verdict->fix));
    json_put(json, "source_choices", json_string(source_choice_names[example->source_choices]));
    json_put(json, "replayed", json_true());
    return json;
}

static json_t *json_of_stats(const CheckStats *stats) {
    json_t *json = json_object();
    json_put(json, "rung", json_string(rung_name(stats->decided_by)));
    json_put(json, "terms", json_integer(stats->terms));
    json_put(json, "samples", json_integer(stats->samples));
    json_put(json, "bdd_queries", json_integer(stats->bdd_queries));
    json_put(json, "sat_queries", json_integer(stats->sat_queries));
    json_put(json, "z3_queries", json_integer(stats->z3_queries));
    json_put(json, "z3_seconds", json_real(stats->z3_seconds));
    return json;
}

static json_t *json_of_relation(Arena *arena, const LoopRelation *relation) {
    json_t *json = json_object(), *facts = json_array();
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (!relation->heads[side]) continue;
        json_t *loop = json_object();
        json_put(loop, "head", json_of_text(arena, value_to_string(arena, &relation->heads[side]->value)));
        json_put(loop, "peeled", json_integer(relation->peeled[side]));
        json_put(loop, "iterations", json_integer(relation->iterations[side]));
        json_put(json, side == SIDE_SOURCE ? "source" : "target", loop);
    }
    FOR_EACH (fact, &relation->facts) json_array_append_new(facts, json_of_text(arena, *fact));
    json_put(json, "holds", facts);
    json_put(json, "ends", json_of_text(arena, relation->ending));
    return json;
}

void verdict_add_json(Text *out, const Job *job, const Verdict *verdict, const Format *format) {
    Arena *arena = out->arena;
    Outcome outcome = verdict->outcome;
    json_t *json = json_object();
    json_put(json, "function", json_of_str(arena, job->subject->value.name));
    if (job->target && !str_equal(job->target->global.value.name, job->subject->value.name))
        json_put(json, "target_function", json_of_str(arena, job->target->global.value.name));
    if (job->is_reversed) json_put(json, "reversed", json_true());
    json_put(json, "pass", json_of_text(arena, job->pass));
    if (job->pass) json_put(json, "step", json_integer(job->step));
    json_put(json, "verdict", json_string(outcome_name(outcome)));
    if (job->is_undone) json_put(json, "undone", json_true());
    if (outcome == OUTCOME_INVALID)
        json_put(json, "kind", json_string(kind_names[verdict->counterexample->kind]));
    if (outcome == OUTCOME_BOUNDED) json_put(json, "bound", json_integer(verdict->bound));
    if (outcome == OUTCOME_BOUNDED && verdict->bounds_vscale)
        json_put(json, "bound_on", json_string("vscale"));
    if (outcome == OUTCOME_UNKNOWN) json_put(json, "reason", json_of_text(arena, verdict->reason));
    if (outcome == OUTCOME_UNKNOWN && verdict->is_our_fault) json_put(json, "internal_failure", json_true());
    if (verdict->assumptions.count) {
        json_t *assumptions = json_array();
        FOR_EACH (assumption, &verdict->assumptions)
            json_array_append_new(assumptions, json_of_text(arena, *assumption));
        json_put(json, "assumptions", assumptions);
    }
    json_put(json, "warning", json_of_text(arena, verdict->warning));
    if (verdict->relations.count) {
        json_t *loops = json_array();
        FOR_EACH (relation, &verdict->relations)
            json_array_append_new(loops, json_of_relation(arena, relation));
        json_put(json, "loops", loops);
    }
    json_put(json, "lacks", json_of_text(arena, verdict->lack));
    json_put(json, "seconds", json_real(verdict->seconds));
    if (format->shows_stats) json_put(json, "stats", json_of_stats(&verdict->stats));
    if (outcome == OUTCOME_INVALID) json_put(json, "counterexample", json_of_counterexample(arena, verdict));
    json_add_line(out, json);
}
