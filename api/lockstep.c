#pragma GCC visibility push(default)
#include "api/lockstep.h"
#pragma GCC visibility pop

#include "workflows/checker.h"
#include "workflows/files.h"
#include "workflows/load.h"
#include "workflows/lowering/jobs.h"

#include <stdlib.h>

_Static_assert((int)LOCKSTEP_MISCOMPILE == STATUS_INVALID && (int)LOCKSTEP_BAD_INPUT == STATUS_BAD_INPUT &&
                   (int)LOCKSTEP_UNPROVED == STATUS_FALLS_SHORT && (int)LOCKSTEP_FAILED == STATUS_OUR_FAULT,
               "a status is its exit code");
_Static_assert((int)LOCKSTEP_BOUNDED == OUTCOME_BOUNDED && (int)LOCKSTEP_UNKNOWN == OUTCOME_UNKNOWN &&
                   (int)LOCKSTEP_INVALID == OUTCOME_INVALID,
               "a verdict is its outcome");

struct Lockstep {
    CheckSettings settings;
    Pairing pairing;
    Arena arena; /* of the latest check */
    Diag diag;
    VEC(LockstepResult) results;
};

const char *lockstep_version(void) { return LOCKSTEP_VERSION; }

Lockstep *lockstep_new(void) {
    Lockstep *lockstep = malloc(sizeof *lockstep);
    if (!lockstep) return NULL;
    *lockstep = (Lockstep){.settings = {.options.timeout = DEFAULT_TIMEOUT_SECONDS,
                                        .workers = 1,
                                        .solver_megabytes = DEFAULT_SOLVER_MEGABYTES,
                                        .worker_megabytes = DEFAULT_WORKER_MEGABYTES,
                                        .version = LOCKSTEP_VERSION},
                           .pairing.is_silent = true};
    return lockstep;
}

void lockstep_free(Lockstep *lockstep) {
    if (lockstep) arena_free(&lockstep->arena);
    free(lockstep);
}

bool lockstep_set_timeout(Lockstep *lockstep, double seconds) {
    bool is_fit = seconds > 0 && seconds <= MAX_SECONDS;
    if (is_fit) lockstep->settings.options.timeout = seconds;
    return is_fit;
}

void lockstep_set_jobs(Lockstep *lockstep, unsigned jobs) { lockstep->settings.workers = jobs; }
void lockstep_set_paranoid(Lockstep *lockstep, bool is_on) { lockstep->settings.options.is_paranoid = is_on; }
void lockstep_set_intraprocedural(Lockstep *lockstep, bool is_on) {
    lockstep->pairing.is_intraprocedural = is_on;
}

static Arena *start_check(Lockstep *lockstep) {
    arena_free(&lockstep->arena);
    lockstep->diag = (Diag){.arena = &lockstep->arena};
    lockstep->results.count = lockstep->results.capacity = 0;
    return &lockstep->arena;
}

/* The readers want a NUL after the bytes. */
static bool take_text(Lockstep *lockstep, LockstepText text, const char *usual_name, const char **name,
                      Str *bytes) {
    *name = str_copy(&lockstep->arena, str_of(text.name ? text.name : usual_name)).data;
    if (text.size > MAX_FILE_BYTES)
        return diag_fail(&lockstep->diag, "'%s' is past the limit of %d MiB", *name, MAX_FILE_BYTES >> 20);
    *bytes = str_copy(&lockstep->arena, (Str){text.data, text.size});
    return true;
}

static const Module *read_module(Lockstep *lockstep, LockstepText text, const char *usual_name) {
    const char *name;
    Str bytes = {0};
    if (!take_text(lockstep, text, usual_name, &name, &bytes)) return NULL;
    const Source *source = source_from_bytes(&lockstep->arena, name, bytes, &lockstep->diag);
    return source ? module_read(&lockstep->arena, source, &lockstep->diag) : NULL;
}

/* It always forks, since a check in this process would take over the caller's signals. */
static LockstepStatus run_jobs(Lockstep *lockstep, const Jobs *jobs) {
    Arena *arena = &lockstep->arena;
    Checker checker;
    Text relayed = {.arena = arena};
    if (!checker_start(&checker, arena, &lockstep->settings, NULL, &lockstep->diag))
        return LOCKSTEP_BAD_INPUT;
    checker.relay = &relayed;
    checker.always_forks = true;
    checker_run(&checker, jobs);
    Str rest = text_str(&relayed);
    for (Record record; rest.size && record_decode(&rest, &record);) {
        Text text = {.arena = arena}, json = {.arena = arena};
        record_add_text(&text, &record, &(Format){0});
        record_add_json(&json, &record, &(Format){.is_json = true});
        VEC_PUSH(arena, &lockstep->results,
                 (LockstepResult){(LockstepVerdict)record.outcome, record_name(&record),
                                  record.detail ? record.detail : "", text.data, json.data});
    }
    return (LockstepStatus)checker_status(&checker);
}

LockstepStatus lockstep_check_pair(Lockstep *lockstep, LockstepText module) {
    Arena *arena = start_check(lockstep);
    const Module *both = read_module(lockstep, module, "<pair>");
    Jobs jobs = {0};
    bool is_read = both && pairs_in_module(arena, both, &lockstep->pairing, &jobs, &lockstep->diag);
    return is_read ? run_jobs(lockstep, &jobs) : LOCKSTEP_BAD_INPUT;
}

LockstepStatus lockstep_check_modules(Lockstep *lockstep, LockstepText before, LockstepText after) {
    Arena *arena = start_check(lockstep);
    const Module *source = read_module(lockstep, before, "<before>");
    const Module *target = source ? read_module(lockstep, after, "<after>") : NULL;
    Jobs jobs = {0};
    bool is_read = target && pairs_across(arena, module_with_target_of(arena, source, target), target,
                                          &lockstep->pairing, &jobs, &lockstep->diag);
    return is_read ? run_jobs(lockstep, &jobs) : LOCKSTEP_BAD_INPUT;
}

LockstepStatus lockstep_check_assembly(Lockstep *lockstep, LockstepText module, LockstepText assembly,
                                       const char *target) {
    Arena *arena = start_check(lockstep);
    Diag *diag = &lockstep->diag;
    Lowered lowered = {.module = read_module(lockstep, module, "<module>"),
                       .pairing = &lockstep->pairing,
                       .options = &lockstep->settings.options};
    const char *name;
    Str bytes = {0};
    Jobs jobs = {0};
    bool is_read = lowered.module && (!target || (lowered.target = target_named(target, diag))) &&
                   take_text(lockstep, assembly, "<assembly>", &name, &bytes) &&
                   lowering_jobs_of_bytes(arena, lowered, name, bytes, &jobs, diag);
    return is_read ? run_jobs(lockstep, &jobs) : LOCKSTEP_BAD_INPUT;
}

const LockstepResult *lockstep_result(const Lockstep *lockstep, size_t index) {
    return index < lockstep->results.count ? &lockstep->results.items[index] : NULL;
}

const char *lockstep_error(const Lockstep *lockstep) { return lockstep->diag.message; }
