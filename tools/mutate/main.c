/* tools/mutate/main.c: the command line of the mutation campaign. */
#include "base/clock.h"
#include "tools/mutate/campaign.h"
#include "workflows/checker.h"
#include "workflows/files.h"
#include "workflows/load.h"
#include "workflows/lowering/jobs.h"
#include "workflows/workers.h"

#include <getopt.h>
#include <stdlib.h>

static const char usage[] =
    "Usage: lockstep-mutate [FLAGS] FILE...\n\n"
    "Changes the target of each proved pair in many small ways, and checks each mutant with and without the\n"
    "samples rung. Exits 1 if one is valid although a run tells it from its source, or if lockstep fails.\n"
    "A file is NAME.src.ll with NAME.tgt.ll beside it, NAME.s with NAME.ll, or IR with @src and @tgt.\n\n"
    "  --each=N     mutants of each pair (default 40)\n"
    "  --seed=N     draws other mutants\n"
    "  --work=N     the budget of one check (default 100)\n"
    "  --jobs=N     workers (default: one for each core)\n"
    "  --keep=DIR   write the faulty mutants here, as pairs\n"
    "  --keep-all   and the others too\n";

enum { USUAL_EACH = 40, USUAL_WORK = 100, BACKSTOP_SECONDS = 60 };

typedef enum { OF_IR, OF_ASSEMBLY, LANGUAGE_COUNT } Language;

typedef struct {
    Campaign campaign;
    uint32_t workers;
    Jobs jobs;
    Tally totals[LANGUAGE_COUNT];
} Session;

static bool read_flags(Session *session, int argc, char **argv) {
    enum { EACH, SEED, WORK, JOBS, KEEP, KEEP_ALL };
    static const struct option flags[] = {{"each", true, NULL, EACH},
                                          {"seed", true, NULL, SEED},
                                          {"work", true, NULL, WORK},
                                          {"jobs", true, NULL, JOBS},
                                          {"keep", true, NULL, KEEP},
                                          {"keep-all", false, NULL, KEEP_ALL},
                                          {0}};
    Campaign *campaign = &session->campaign;
    uint32_t *const numbers[] = {&campaign->each, &campaign->seed, &campaign->options.work,
                                 &session->workers};
    for (int flag; (flag = getopt_long(argc, argv, "", flags, NULL)) >= 0;) {
        char *end = NULL;
        if (flag < KEEP) *numbers[flag] = (uint32_t)strtoul(optarg, &end, 10);
        if (flag > KEEP_ALL || (end && (*end || !*numbers[flag]))) return false;
        if (flag == KEEP) campaign->kept_folder = optarg;
        campaign->keeps_all |= flag == KEEP_ALL;
    }
    return optind < argc;
}

/* NULL unless the path has that ending. */
static const char *with_ending(Arena *arena, const char *path, const char *ending, const char *other) {
    if (!str_ends_with(str_of(path), str_of(ending))) return NULL;
    return arena_printf(arena, "%.*s%s", (int)(strlen(path) - strlen(ending)), path, other);
}

static bool find_jobs(Arena *arena, const char *path, const CheckOptions *options, Jobs *jobs, Diag *diag) {
    static const Pairing pairing = {.is_silent = true};
    const char *both[] = {with_ending(arena, path, ".s", ".ll"), path};
    if (both[0])
        return lowering_jobs_of_files(arena, &(Words){both, 2, 2}, NULL, &pairing, options, jobs, diag);
    const char *after_path = with_ending(arena, path, ".src.ll", ".tgt.ll");
    const Module *module = module_load(arena, path, diag);
    if (!module || !after_path) return module && pairs_in_module(arena, module, &pairing, jobs, diag);
    const Module *after = module_load(arena, after_path, diag);
    return after &&
           pairs_across(arena, module_with_target_of(arena, module, after), after, &pairing, jobs, diag);
}

/* An answer is the tally, and then the faults in words. */
static Str work(void *context, Arena *scratch, uint32_t index) {
    const Session *session = context;
    Text faults = {.arena = scratch}, answer = {.arena = scratch};
    Tally tally = campaign_on(&session->campaign, &session->jobs.items[index], index, &faults);
    text_add(&answer, (Str){(const char *)&tally, sizeof tally});
    text_add(&answer, text_str(&faults));
    return text_str(&answer);
}

static void deliver(void *context, uint32_t index, Str answer, const char *failure) {
    Session *session = context;
    const Job *job = &session->jobs.items[index];
    Tally tally = {.failures = 1};
    if (failure) {
        printf("%s: lockstep crashes on a mutant of @%.*s: %s\n", job->subject->module->source->path,
               STR_ARG(job->subject->value.name), failure);
    } else {
        memcpy(&tally, answer.data, sizeof tally);
        printf("%.*s", STR_ARG(str_after(answer, sizeof tally)));
    }
    fflush(stdout);
    tally_merge(&session->totals[job->lowering ? OF_ASSEMBLY : OF_IR], &tally);
}

static void retire(void *context) { solver_stop(((Session *)context)->campaign.options.solver); }
static bool is_wanted(void *context, uint32_t index) { return index < ((Session *)context)->jobs.count; }

static void print_totals(const char *language, const Tally *tally) {
    printf("%s: %u mutants of %u pairs; runs alone tell %u apart\n", language, tally->mutants, tally->pairs,
           tally->told_apart);
    for (Way way = 0; way < WAY_COUNT; way++) {
        printf("  %-16s", way == WAY_USUAL ? "as usual" : "without samples");
        for (Outcome outcome = 0; outcome <= OUTCOME_INVALID; outcome++)
            printf(" %6u %s", tally->outcomes[way][outcome], outcome_name(outcome));
        putchar('\n');
    }
    printf("  %u wrong, %u failed\n", tally->wrong, tally->failures);
}

static Status run(Arena *arena, Session *session, char **paths, Diag *diag) {
    Campaign *campaign = &session->campaign;
    campaign->options.solver =
        solver_new(arena, (SolverOptions){.memory_bytes = (uint64_t)DEFAULT_SOLVER_MEGABYTES << 20});
    if (campaign->kept_folder && !folder_make(arena, campaign->kept_folder, diag)) return STATUS_BAD_INPUT;
    for (; *paths; paths++) {
        Jobs jobs = {0};
        if (!find_jobs(arena, *paths, &campaign->options, &jobs, diag)) return STATUS_BAD_INPUT;
        FOR_EACH (job, &jobs)
            if (job->source || (job->lowering && as_function(&job->subject->value)))
                VEC_PUSH(arena, &session->jobs, *job);
    }
    double start = clock_seconds();
    workers_run(&(Tasks){session->jobs.count, session, work, retire, deliver, is_wanted}, session->workers,
                &(Watch){0});
    Tally all = {0};
    for (Language language = 0; language < LANGUAGE_COUNT; language++) {
        print_totals(language == OF_IR ? "IR" : "assembly", &session->totals[language]);
        tally_merge(&all, &session->totals[language]);
    }
    printf("%u mutants in %.0f s: %u wrong, %u failed\n", all.mutants, clock_seconds() - start, all.wrong,
           all.failures);
    if (all.wrong || all.failures) return STATUS_INVALID;
    return all.mutants || diag_fail(diag, "nothing to mutate: no pair is valid") ? STATUS_OK
                                                                                 : STATUS_BAD_INPUT;
}

int main(int argc, char **argv) {
    Session session = {.campaign = {{.timeout = BACKSTOP_SECONDS, .work = USUAL_WORK}, .each = USUAL_EACH},
                       .workers = core_count()};
    if (argc == 2 && strcmp(argv[1], "--help") == 0) {
        fputs(usage, stdout);
        return STATUS_OK;
    }
    if (!read_flags(&session, argc, argv)) {
        fputs(usage, stderr);
        return STATUS_BAD_INPUT;
    }
    Arena arena = {0};
    Diag diag = {.arena = &arena};
    Status status = run(&arena, &session, argv + optind, &diag);
    if (diag.message) print_message(diag.message);
    arena_free(&arena);
    return (int)status;
}
