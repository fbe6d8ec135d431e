#include "workflows/verdict.h"

#include "semantics/lowering/lowering.h"
#include "workflows/results/diff.h"
#include "workflows/results/fingerprint.h"

static const char *const kind_names[] = {
    [KIND_UB] = "ub",         [KIND_POISON] = "poison",           [KIND_UNDEF] = "undef",
    [KIND_VALUE] = "value",   [KIND_MEMORY] = "memory",           [KIND_CALL] = "call",
    [KIND_UNWIND] = "unwind", [KIND_TERMINATION] = "termination", [KIND_ABI] = "abi",
};

static const char *show_name(Arena *arena, const Value *value, const char **name) {
    const char *shown = value_to_string(arena, value);
    if (!str_equal(str_of(shown + 1), value->name)) *name = str_copy(arena, value->name).data;
    return shown;
}

static void set_place(Record *record, DebugLine place) {
    record->source_file = place.file;
    record->source_line = place.line;
    record->source_column = place.column;
}

static void add_triage(Record *record, const Judgement *judgement) {
    const Triage *triage = &judgement->triage;
    const Verdict *verdict = &judgement->verdict;
    record->fault =
        kind_names[verdict->machine_example ? verdict->machine_example->kind : verdict->counterexample->kind];
    record->need = input_need_name(triage->need);
    record->known = triage->known ? triage->known->label : NULL;
    record->known_description = triage->known ? triage->known->description : NULL;
    record->reproducer = judgement->reproducer;
    set_place(record, triage->place);
}

static void add_identity(Arena *arena, Record *record, const Job *job, const Global *written) {
    record->fingerprint = job_fingerprint(job);
    const Source *source = written->module->source;
    if (strcmp(record->file, source->path) == 0)
        record->file_line = source_position(source, written->value.where).line;
    const Function *function = job->lowering ? as_function(&job->subject->value) : job->source;
    if (record_is_unproved(record) && function) set_place(record, function_debug_line(arena, function));
}

Record verdict_record(Arena *arena, const Job *job, const Judgement *judgement, const char *unit,
                      RecordParts parts) {
    const Verdict *verdict = &judgement->verdict;
    const Global *written = job->as_written ? &job->as_written->global : job->subject;
    Record record = {.outcome = verdict->outcome,
                     .is_our_fault = verdict->outcome == OUTCOME_UNKNOWN && verdict->is_our_fault,
                     .has_lost_a_file = judgement->has_lost_a_file,
                     .is_undone = job->is_undone,
                     .is_reversed = job->is_reversed,
                     .is_cached = judgement->is_cached,
                     .is_of_unit = unit != NULL,
                     .file = unit ? unit : written->module->source->path,
                     .label = job->label,
                     .pass = job->pass,
                     .step = job->step,
                     .detail = verdict_detail(arena, verdict),
                     .seconds = verdict->seconds,
                     .stats = verdict->stats};
    record.shown = show_name(arena, &job->subject->value, &record.name);
    if (job->target && !str_equal(job->target->global.value.name, job->subject->value.name))
        record.target_shown = show_name(arena, &job->target->global.value, &record.target_name);
    if (verdict->outcome == OUTCOME_INVALID) add_triage(&record, judgement);
    if (parts.body) record.body = verdict_body(arena, job, judgement);
    if (parts.json) record.json = verdict_json(arena, verdict);
    if (verdict->outcome == OUTCOME_VALID) return record;
    if (parts.identity) add_identity(arena, &record, job, written);
    if (parts.diff && job->source && job->target)
        record.diff = diff_functions(arena, job->source, job->target, verdict->outcome == OUTCOME_INVALID);
    return record;
}
