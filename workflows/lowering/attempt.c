#include "workflows/lowering/attempt.h"

#include "workflows/lowering/blame.h"
#include "workflows/lowering/jobs.h"
#include "workflows/stored_verdict.h"

#include <assert.h>

/* An unproved verdict that took longer is not sought again just because other functions have changed. */
#define SLOW_SECONDS 0.2

typedef struct {
    Source *text;
    Jobs jobs;
    Record **records; /* for each global of the module; NULL until it is checked */
} Attempt;

typedef struct {
    Arena *arena;
    const LoweringTask *task;
    const Checker *checker;
    LoweringResult *result;
    Diag *diag;
} Lowerer;

static Status read_back(Lowerer *l, Attempt *attempt) {
    const LoweringTask *task = l->task;
    Lowered lowered = {task->compile->target, task->optimized, attempt->text, task->compile->opt.pairing,
                       &l->checker->settings->options};
    Diag failure = {.arena = l->arena};
    if (!lowering_jobs(l->arena, &lowered, &attempt->jobs, &failure)) {
        print_message(failure.message);
        diag_fail(l->diag,
                  "the generator wrote assembly that cannot be read; please report this with its input");
        return STATUS_OUR_FAULT;
    }
    FOR_EACH (job, &attempt->jobs) {
        job->pass = LOWERING_STEP;
        job->step = task->step;
        job->as_written = module_definition(task->input, job->subject->value.name);
    }
    attempt->records = NEW_ARRAY(l->arena, Record *, task->optimized->globals.count);
    return STATUS_OK;
}

static Status generate(Lowerer *l, const StrMap *plain, Attempt *attempt) {
    const LoweringTask *task = l->task;
    GenerateOptions options = task->compile->generate;
    options.plain = plain;
    double started = clock_seconds();
    Arena scratch = {0};
    Text text = {.arena = &scratch};
    Diag failure = {.arena = l->arena};
    bool is_generated = task->compile->target->generate(task->optimized, &options, &text, &failure);
    *attempt = (Attempt){.text = NEW(l->arena, Source)};
    *attempt->text = (Source){task->assembly_name, str_copy(l->arena, text_str(&text))};
    arena_free(&scratch);
    l->result->generating += clock_seconds() - started;
    if (is_generated) return task->compile->opt.skips_checks ? STATUS_OK : read_back(l, attempt);
    blame_input(task->compile, task->input, task->optimized, failure.message, l->diag);
    return STATUS_BAD_INPUT;
}

static Record **record_of(const Attempt *attempt, const Job *job) {
    return &attempt->records[job->subject->value.index];
}

static CacheKey key_of(const Lowerer *l, const Attempt *attempt, const Jobs *jobs) {
    const CheckSettings *settings = l->checker->settings;
    CacheKey key = cache_key_start(LOWERING_STEP);
    cache_key_add_options(&key, &settings->options);
    cache_key_add_number(&key, pair_key(settings->worker_megabytes, settings->solver_megabytes));
    cache_key_add_number(&key, l->task->step);
    const Source *sources[] = {l->task->input->source, l->task->optimized->source, attempt->text};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        cache_key_add(&key, str_of(sources[i]->path));
        cache_key_add(&key, sources[i]->text);
    }
    FOR_EACH (job, jobs) cache_key_add_number(&key, job->subject->value.index);
    return key;
}

/* A record for each job, in order. */
static Str verdicts_on(Lowerer *l, const Attempt *attempt, const Jobs *jobs, bool *is_cached) {
    const CheckSettings *settings = l->checker->settings;
    const char *folder = settings->cache_folder;
    CacheKey key = folder ? key_of(l, attempt, jobs) : (CacheKey){0};
    Str stored;
    *is_cached = folder && cache_get(l->arena, folder, key, &stored) && records_are_sound(stored);
    if (*is_cached) return stored;
    Text relay = {.arena = l->arena};
    Checker relaying = {.arena = l->arena,
                        .settings = settings,
                        .unit = l->checker->unit,
                        .relay = &relay,
                        .always_forks = true};
    checker_run(&relaying, jobs);
    if (folder && !relaying.has_failed && !relaying.outcome_counts[OUTCOME_INVALID])
        cache_put(folder, key, text_str(&relay));
    return text_str(&relay);
}

/* Checks the jobs that have no record yet, and that `only` names unless it is NULL. False after a miscompile.
 */
static bool check(Lowerer *l, Attempt *attempt, const StrMap *only) {
    Jobs jobs = {0};
    FOR_EACH (job, &attempt->jobs)
        if (!*record_of(attempt, job) && (!only || strmap_get(only, job->subject->value.name)))
            VEC_PUSH(l->arena, &jobs, *job);
    if (!jobs.count) return true;
    bool is_cached, is_right = true;
    Str verdicts = verdicts_on(l, attempt, &jobs, &is_cached);
    FOR_EACH (job, &jobs) {
        Record *record = *record_of(attempt, job) = NEW(l->arena, Record);
        bool is_sound = record_decode(&verdicts, record);
        assert(is_sound), (void)is_sound;
        record->is_cached = is_cached;
        is_right &= record->outcome != OUTCOME_INVALID;
        if (!is_cached) l->result->checking += record->seconds;
    }
    return is_right;
}

/* A miscompile is never hidden by going back. Otherwise the faster code stays, unless it would be refused. */
static bool prefers_plain(const Lowerer *l, const Record *first, const Record *plain) {
    return plain->outcome == OUTCOME_VALID || plain->outcome == OUTCOME_INVALID ||
           (plain->outcome < first->outcome && l->checker->settings->requirement == REQUIRE_BOUNDED);
}

/* A proof counts only for the very text that it read, so what was proved beside other code is proved again.
 */
static Status try_plain(Lowerer *l, Attempt *attempt) {
    Attempt first = *attempt, second;
    StrMap unproved = {0}, chosen = {0};
    FOR_EACH (job, &first.jobs)
        if (as_function(&job->subject->value) && record_is_unproved(*record_of(&first, job)))
            strmap_put(l->arena, &unproved, job->subject->value.name, job);
    if (!unproved.count) return STATUS_OK;
    Status status = generate(l, &unproved, &second);
    if (status != STATUS_OK || str_equal(first.text->text, second.text->text)) return status;
    bool is_right = check(l, &second, &unproved);
    FOR_EACH (job, &second.jobs) {
        const Record *plain = *record_of(&second, job);
        if (plain && prefers_plain(l, *record_of(&first, job), plain))
            strmap_put(l->arena, &chosen, job->subject->value.name, job);
    }
    if (!chosen.count) return STATUS_OK;
    *attempt = second;
    if (is_right && chosen.count < unproved.count) status = generate(l, &chosen, attempt);
    if (status != STATUS_OK) return status;
    FOR_EACH (job, &attempt->jobs) {
        Str name = job->subject->value.name;
        if (!*record_of(attempt, job) && strmap_get(&unproved, name) && !strmap_get(&chosen, name) &&
            (*record_of(&first, job))->seconds > SLOW_SECONDS)
            *record_of(attempt, job) = *record_of(&first, job);
    }
    check(l, attempt, NULL);
    return STATUS_OK;
}

Status lowering_attempt(Arena *arena, const LoweringTask *task, const Checker *checker,
                        LoweringResult *result, Diag *diag) {
    *result = (LoweringResult){.verdicts = {.arena = arena}};
    Lowerer l = {arena, task, checker, result, diag};
    Attempt attempt;
    Status status = generate(&l, NULL, &attempt);
    if (status == STATUS_OK && check(&l, &attempt, NULL) && !task->compile->keeps_first_lowering)
        status = try_plain(&l, &attempt);
    if (status != STATUS_OK) return status;
    result->assembly = attempt.text->text;
    FOR_EACH (function, &task->optimized->functions) result->function_count += function_is_defined(*function);
    FOR_EACH (job, &attempt.jobs) record_encode(&result->verdicts, *record_of(&attempt, job));
    return STATUS_OK;
}
