/* The jobs of one checker_run, on their way through the workers. */
#include "base/clock.h"
#include "workflows/checker_parts.h"
#include "workflows/files.h"
#include "workflows/workers.h"

#include <assert.h>
#include <ctype.h>

enum { FILE_NAME_PART_LIMIT = 64 };
/* A miscompile takes several checks, for its fix, its triage and its reproducer, each with the time limit. */
enum { TIMEOUTS_TO_A_HANG = 6, GRACE_SECONDS = 10 };

/* Each worker has its own copy, and so its own solver. */
typedef struct {
    Checker *checker;
    const Jobs *jobs;
    uint32_t jobs_before;
    Arena arena;
    Solver *solver;
    uint32_t current, query_count;
    bool has_lost_a_file;
} Batch;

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

/* An answer is the record, then the indices of the opened callees among the target's globals. */
static Str answer_with(const Batch *batch, Arena *arena, const Job *job, const Judgement *judgement) {
    const Verdict *verdict = &judgement->verdict;
    const Checker *checker = batch->checker;
    Job judged = *job;
    judged.is_undone = is_undone(checker->settings, job, verdict->outcome);
    Record record = verdict_record(arena, &judged, judgement, checker->unit, checker_wanted_parts(checker));
    record.has_lost_a_file |= batch->has_lost_a_file;
    Text answer = {.arena = arena};
    record_encode(&answer, &record);
    if (verdict->opened_callees.count && job->target)
        FOR_EACH (function, &job->target->global.module->functions) {
            const Value *callee = &(*function)->global.value;
            if (strmap_get(&verdict->opened_callees, callee->name))
                text_add(&answer, (Str){(const char *)&callee->index, sizeof callee->index});
        }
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
    return answer_with(batch, scratch, job, &judgement);
}

static void stop_solver(void *context) { solver_stop(((Batch *)context)->solver); }

static void tell_observer(Checker *checker, Arena *arena, const Job *job, const Record *record, Str callees) {
    Text text = {.arena = arena};
    record_add_text(&text, record, &(Format){.shows_stats = checker->settings->format.shows_stats});
    Finding finding = {.outcome = record->outcome,
                       .is_undone = record->is_undone,
                       .is_excused = record->excuse != EXCUSE_NONE,
                       .seconds = record->seconds,
                       .text = text_str(&text)};
    for (uint32_t callee; callees.size; callees = str_after(callees, sizeof callee)) {
        memcpy(&callee, callees.data, sizeof callee);
        VEC_PUSH(arena, &finding.opened_callees,
                 job->target->global.module->globals.items[callee]->value.name);
    }
    progress_hide(&checker->progress);
    checker->observe(checker->observer, job, &finding);
}

static void take_answer(const Batch *batch, Arena *scratch, const Job *job, Str answer) {
    Checker *checker = batch->checker;
    Record record;
    bool is_sound = record_decode(&answer, &record);
    assert(is_sound), (void)is_sound;
    checker_take(checker, scratch, &record);
    if (checker->out) fflush(checker->out);
    if (checker->stops_at_invalid && record.outcome == OUTCOME_INVALID && !record.excuse)
        checker->last_step = job->step;
    if (checker->observe) tell_observer(checker, scratch, job, &record, answer);
}

static void give_up(const Batch *batch, Arena *scratch, const Job *job, const char *reason,
                    bool is_our_fault) {
    Judgement lost = {
        .verdict = {.outcome = OUTCOME_UNKNOWN, .reason = reason, .is_our_fault = is_our_fault}};
    batch->checker->always_forks = true; /* this process can afford to abandon one job, but not many */
    take_answer(batch, scratch, job, answer_with(batch, scratch, job, &lost));
}

static void deliver(void *context, uint32_t index, Str answer, const char *failure) {
    const Batch *batch = context;
    const Job *job = &batch->jobs->items[index];
    Arena scratch = {0};
    if (failure)
        give_up(batch, &scratch, job, arena_printf(&scratch, "the worker that had it was lost (%s)", failure),
                true);
    else
        take_answer(batch, &scratch, job, answer);
    arena_free(&scratch);
}

static void deliver_overrun(void *context, uint32_t index, Limit limit) {
    const Batch *batch = context;
    Arena scratch = {0};
    const char *reason =
        limit == LIMIT_TIME ? "the check ran far past the time limit, and was stopped"
                            : arena_printf(&scratch, "the check ran out of memory (--worker-memory is %u MB)",
                                           batch->checker->settings->worker_megabytes);
    give_up(batch, &scratch, &batch->jobs->items[index], reason, false);
    arena_free(&scratch);
}

static bool is_wanted(void *context, uint32_t index) {
    const Batch *batch = context;
    return !batch->checker->last_step || batch->jobs->items[index].step <= batch->checker->last_step;
}

/* "[12/40] 3 s, 1 invalid: @f, by gvn". */
static const char *describe(void *context, Arena *scratch, uint32_t index) {
    const Batch *batch = context;
    const Checker *checker = batch->checker;
    const Job *job = &batch->jobs->items[index];
    Text line = {.arena = scratch};
    text_printf(&line, "[%u/%u] %.0f s", checker->job_count, batch->jobs_before + batch->jobs->count,
                clock_seconds() - checker->started);
    for (Outcome outcome = OUTCOME_BOUNDED; outcome <= OUTCOME_INVALID; outcome++)
        if (checker->outcome_counts[outcome])
            text_printf(&line, ", %u %s", checker->outcome_counts[outcome], outcome_name(outcome));
    text_printf(&line, ": %s", value_to_string(scratch, &job->subject->value));
    if (job->pass) text_printf(&line, ", by %s", job->pass);
    return line.data;
}

void checker_run(Checker *checker, const Jobs *jobs) {
    const CheckSettings *settings = checker->settings;
    Batch batch = {.checker = checker, .jobs = jobs, .jobs_before = checker->job_count};
    batch.solver =
        solver_new(&batch.arena, (SolverOptions){.memory_bytes = (uint64_t)settings->solver_megabytes << 20,
                                                 .dump = settings->smt_folder ? dump_query : NULL,
                                                 .dump_context = &batch});
    Tasks tasks = {jobs->count, &batch, check_job, stop_solver, deliver, is_wanted};
    double timeout = settings->options.timeout;
    Watch watch = {.seconds = timeout > 0 ? TIMEOUTS_TO_A_HANG * timeout + GRACE_SECONDS : 0,
                   .bytes = (uint64_t)settings->worker_megabytes << 20,
                   .deliver_overrun = deliver_overrun,
                   .progress = checker_progress(checker),
                   .describe = describe};
    bool saves_a_fork = jobs->count == 1 && !checker->always_forks && !watch.progress;
    if (!saves_a_fork || !workers_run_here(&tasks, &watch))
        workers_run(&tasks, settings->workers ? settings->workers : core_count(), &watch);
    arena_free(&batch.arena);
}
