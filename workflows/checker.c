#include "workflows/checker.h"

#include "base/clock.h"
#include "workflows/files.h"
#include "workflows/judge.h"
#include "workflows/workers.h"

#include <ctype.h>

enum { FILE_NAME_PART_LIMIT = 64 };

/* The jobs of one call. Each worker has its own copy, and so its own solver. */
typedef struct {
    Checker *checker;
    const Jobs *jobs;
    uint32_t jobs_before;
    Arena arena;
    Solver *solver;
    uint32_t current, query_count;
    bool has_lost_a_file;
} Batch;

/* An answer is this, then the indices of the opened callees among the target's globals, then the text to
 * print. */
typedef struct {
    Outcome outcome;
    bool is_our_fault, has_lost_a_file, is_undone;
    double seconds;
    uint32_t opened_count;
} AnswerHead;

bool checker_start(Checker *checker, Arena *arena, const CheckSettings *settings, FILE *out, Diag *diag) {
    *checker = (Checker){.arena = arena, .settings = settings, .out = out, .started = clock_seconds()};
    return !settings->smt_folder || folder_make(arena, settings->smt_folder, diag);
}

static void add_file_name_part(Text *path, Str name) {
    text_add_char(path, '-');
    for (size_t i = 0; i < name.size && i < FILE_NAME_PART_LIMIT; i++)
        text_add(path, isalnum((unsigned char)name.data[i]) ? (Str){name.data + i, 1} : STR("_"));
}

static void dump_query(void *context, Str script) {
    Batch *batch = context;
    const Job *job = &batch->jobs->items[batch->current];
    Arena scratch = {0};
    Text path = {.arena = &scratch};
    text_printf(&path, "%s/%04u", batch->checker->settings->smt_folder,
                batch->jobs_before + batch->current + 1);
    add_file_name_part(&path, job->subject->value.name);
    if (job->pass) add_file_name_part(&path, str_of(job->pass));
    text_printf(&path, "-%03u.smt2", ++batch->query_count);
    Diag diag = {.arena = &scratch};
    if (!batch->has_lost_a_file && !file_write(&scratch, path.data, script, &diag)) {
        print_message(diag.message);
        batch->has_lost_a_file = true;
    }
    arena_free(&scratch);
}

static bool is_undone(const CheckSettings *settings, const Job *job, Outcome outcome) {
    if (!job->source || outcome == OUTCOME_VALID) return false;
    return outcome == OUTCOME_INVALID ? settings->on_invalid == ON_INVALID_UNDO
                                      : settings->on_unproved == ON_UNPROVED_UNDO;
}

static Str answer_with(const Batch *batch, Arena *arena, const Job *job, const Verdict *verdict) {
    AnswerHead *head = NEW(arena, AnswerHead);
    head->outcome = verdict->outcome;
    head->is_our_fault = verdict->outcome == OUTCOME_UNKNOWN && verdict->is_our_fault;
    head->has_lost_a_file = batch->has_lost_a_file;
    head->seconds = verdict->seconds;
    Job judged = *job;
    head->is_undone = judged.is_undone = is_undone(batch->checker->settings, job, verdict->outcome);
    Text answer = {.arena = arena}, opened = {.arena = arena};
    if (verdict->opened_callees.count && job->target)
        FOR_EACH (function, &job->target->global.module->functions) {
            const Value *callee = &(*function)->global.value;
            if (!strmap_get(&verdict->opened_callees, callee->name)) continue;
            text_add(&opened, (Str){(const char *)&callee->index, sizeof callee->index});
            head->opened_count++;
        }
    text_add(&answer, (Str){(const char *)head, sizeof *head});
    text_add(&answer, text_str(&opened));
    const Format *format = &batch->checker->settings->format;
    (format->is_json ? verdict_add_json : verdict_add_text)(&answer, &judged, verdict, format);
    return text_str(&answer);
}

static Str check_job(void *context, Arena *scratch, uint32_t index) {
    Batch *batch = context;
    const Job *job = &batch->jobs->items[index];
    const CheckSettings *settings = batch->checker->settings;
    batch->current = index;
    batch->query_count = 0;
    Court court = {settings->options, settings->cache_folder, settings->reproducer_folder};
    court.options.solver = batch->solver;
    Judgement judgement = judge_job(scratch, &court, job);
    batch->has_lost_a_file |= judgement.has_lost_a_file;
    return answer_with(batch, scratch, job, &judgement.verdict);
}

static void stop_solver(void *context) { solver_stop(((Batch *)context)->solver); }

static void count_verdict(Checker *checker, const Job *job, AnswerHead head) {
    Arena *arena = checker->arena;
    checker->job_count++;
    checker->outcome_counts[head.outcome]++;
    checker->undone_counts[head.outcome] += head.is_undone;
    if (checker->stops_at_invalid && head.outcome == OUTCOME_INVALID) checker->last_step = job->step;
    checker->has_failed |= head.is_our_fault;
    checker->has_lost_a_file |= head.has_lost_a_file;
    if (job->is_reversed) return;
    Unproved *function = strmap_get(&checker->functions, job->subject->value.name);
    if (!function) {
        function = NEW(arena, Unproved);
        strmap_put(arena, &checker->functions, str_copy(arena, job->subject->value.name), function);
    }
    if ((head.outcome != OUTCOME_BOUNDED && head.outcome != OUTCOME_UNKNOWN) || head.is_undone ||
        function->steps++)
        return;
    function->shown = value_to_string(arena, &job->subject->value);
    function->first_pass = job->pass ? str_copy(arena, str_of(job->pass)).data : NULL;
    VEC_PUSH(arena, &checker->unproved, function);
}

static void deliver(void *context, uint32_t index, Str answer, const char *failure) {
    Batch *batch = context;
    const Job *job = &batch->jobs->items[index];
    if (failure) {
        Verdict lost = {.outcome = OUTCOME_UNKNOWN, .is_our_fault = true};
        lost.reason = arena_printf(&batch->arena, "the worker that had it was lost (%s)", failure);
        answer = answer_with(batch, &batch->arena, job, &lost);
    }
    AnswerHead head;
    memcpy(&head, answer.data, sizeof head);
    answer = str_after(answer, sizeof head);
    Finding finding = {.outcome = head.outcome, .is_undone = head.is_undone, .seconds = head.seconds};
    for (uint32_t i = 0, callee; i < head.opened_count; i++, answer = str_after(answer, sizeof callee)) {
        memcpy(&callee, answer.data, sizeof callee);
        VEC_PUSH(&batch->arena, &finding.opened_callees,
                 job->target->global.module->globals.items[callee]->value.name);
    }
    Checker *checker = batch->checker;
    count_verdict(checker, job, head);
    fwrite(answer.data, 1, answer.size, checker->out);
    fflush(checker->out);
    if (checker->observe) checker->observe(checker->observer, job, &finding);
}

static bool is_wanted(void *context, uint32_t index) {
    const Batch *batch = context;
    return !batch->checker->last_step || batch->jobs->items[index].step <= batch->checker->last_step;
}

void checker_run(Checker *checker, const Jobs *jobs) {
    const CheckSettings *settings = checker->settings;
    Batch batch = {.checker = checker, .jobs = jobs, .jobs_before = checker->job_count};
    batch.solver =
        solver_new(&batch.arena, (SolverOptions){.memory_bytes = (uint64_t)settings->solver_megabytes << 20,
                                                 .dump = settings->smt_folder ? dump_query : NULL,
                                                 .dump_context = &batch});
    if (jobs->count == 1 && !checker->always_forks) {
        deliver(&batch, 0, check_job(&batch, &batch.arena, 0), NULL);
        stop_solver(&batch);
    } else {
        Tasks tasks = {jobs->count, &batch, check_job, stop_solver, deliver, is_wanted};
        workers_run(&tasks, settings->workers ? settings->workers : core_count());
    }
    arena_free(&batch.arena);
}

void checker_summarize(const Checker *checker, uint32_t step_count) {
    const Format *format = &checker->settings->format;
    if (format->is_json) return;
    Text line = {.arena = checker->arena};
    text_add(&line, str_of(show_count(line.arena, checker->functions.count, "function")));
    if (step_count > 1 && checker->job_count) text_printf(&line, ", %u steps", step_count);
    const char *separator = ": ";
    if (!checker->job_count) text_add(&line, STR(" changed"));
    for (Outcome outcome = OUTCOME_VALID; outcome <= OUTCOME_INVALID; outcome++) {
        if (!checker->outcome_counts[outcome]) continue;
        text_printf(&line, "%s%u ", separator, checker->outcome_counts[outcome]);
        add_styled(&line, format, outcome_style(outcome), outcome_name(outcome));
        separator = ", ";
    }
    uint32_t undone = 0;
    for (Outcome outcome = OUTCOME_VALID; outcome <= OUTCOME_INVALID; outcome++)
        undone += checker->undone_counts[outcome];
    if (undone) text_printf(&line, "; %u undone", undone);
    fprintf(checker->out, "%s (%.3f s)\n", line.data, clock_seconds() - checker->started);
    fflush(checker->out);
}

Status checker_status(const Checker *checker) {
    uint32_t counts[OUTCOME_INVALID + 1];
    for (Outcome outcome = OUTCOME_VALID; outcome <= OUTCOME_INVALID; outcome++)
        counts[outcome] = checker->outcome_counts[outcome] - checker->undone_counts[outcome];
    Requirement requirement = checker->settings->requirement;
    if (counts[OUTCOME_INVALID]) return STATUS_INVALID;
    if (checker->has_failed) return STATUS_OUR_FAULT;
    if (checker->has_lost_a_file) return STATUS_BAD_INPUT;
    bool falls_short = (counts[OUTCOME_UNKNOWN] && requirement != REQUIRE_NONE) ||
                       (counts[OUTCOME_BOUNDED] && requirement == REQUIRE_PROOF);
    return falls_short ? STATUS_FALLS_SHORT : STATUS_OK;
}

Status checker_finish(Checker *checker, uint32_t step_count, Diag *diag) {
    (void)diag;
    checker_summarize(checker, step_count);
    return checker_status(checker);
}
