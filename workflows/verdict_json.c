#include "workflows/json.h"
#include "workflows/lowering/example.h"
#include "workflows/verdict.h"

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
    if (verdict->machine_example) return json_of_machine_example(arena, verdict->machine_example);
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

const char *verdict_json(Arena *arena, const Verdict *verdict) {
    Outcome outcome = verdict->outcome;
    json_t *json = json_object();
    if (outcome == OUTCOME_BOUNDED) json_put(json, "bound", json_integer(verdict->bound));
    if (outcome == OUTCOME_BOUNDED && verdict->bounds_vscale)
        json_put(json, "bound_on", json_string("vscale"));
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
    if (outcome == OUTCOME_INVALID) json_put(json, "counterexample", json_of_counterexample(arena, verdict));
    Text line = {.arena = arena};
    if (json_object_size(json))
        json_add_line(&line, json);
    else
        json_decref(json);
    return line.data;
}

static json_t *json_of_location(Arena *arena, const Record *record) {
    json_t *json = json_object();
    json_put(json, "file", json_of_text(arena, record->source_file));
    json_put(json, "line", json_integer(record->source_line));
    if (record->source_column) json_put(json, "column", json_integer(record->source_column));
    return json;
}

static json_t *json_if(bool holds) { return holds ? json_true() : NULL; }

void record_add_json(Text *out, const Record *record, const Format *format) {
    Arena *arena = out->arena;
    json_t *json = json_object();
    json_put(json, "function", json_of_text(arena, record_name(record)));
    if (record->target_shown)
        json_put(json, "target_function",
                 json_of_text(arena, record->target_name ? record->target_name : record->target_shown + 1));
    json_put(json, "reversed", json_if(record->is_reversed));
    json_put(json, "label", json_of_text(arena, record->label));
    if (record->is_of_unit) json_put(json, "file", json_of_text(arena, record->file));
    json_put(json, "pass", json_of_text(arena, record->pass));
    if (record->pass) json_put(json, "step", json_integer(record->step));
    json_put(json, "verdict", json_string(outcome_name(record->outcome)));
    json_put(json, "undone", json_if(record->is_undone));
    json_put(json, "kind", json_of_text(arena, record->fault));
    json_put(json, "needs", json_of_text(arena, record->need));
    json_put(json, "known", json_of_text(arena, record->known));
    if (record->excuse)
        json_put(json, "excused", json_string(record->excuse == EXCUSE_BASELINE ? "baseline" : "known"));
    if (record->fault && record->source_file) json_put(json, "location", json_of_location(arena, record));
    json_put(json, "reproducer", json_of_text(arena, record->reproducer));
    if (record->outcome == OUTCOME_UNKNOWN) json_put(json, "reason", json_of_text(arena, record->detail));
    json_put(json, "internal_failure", json_if(record->is_our_fault));
    json_put(json, "cached", json_if(record->is_cached));
    json_put(json, "seconds", json_real(record->seconds));
    if (format->shows_stats) json_put(json, "stats", json_of_stats(&record->stats));
    json_t *rest = record->json ? json_loads(record->json, JSON_ALLOW_NUL, NULL) : NULL;
    json_object_update_missing(json, rest);
    json_decref(rest);
    json_add_line(out, json);
}
