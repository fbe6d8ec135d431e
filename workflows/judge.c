#include "workflows/judge.h"

#include "workflows/display.h"
#include "workflows/lowering/example.h"
#include "workflows/numbering.h"
#include "workflows/own_places.h"
#include "workflows/reproduce/reproducer.h"
#include "workflows/results/paths.h"
#include "workflows/stored_verdict.h"

/* A proof holds for the pairing that it was given; a mismatch may only show that the pairing is wrong. */
static const char *excuse_for_mismatch(const Job *job) {
    return numbering_is_in_doubt(job->source, job->target)
               ? "the modules number their unnamed globals differently, so a mismatch may come from pairing "
                 "the wrong ones"
               : job->excuse;
}

/* Its own two files are its reproducer, and a machine has none but ordinary values. */
static Judgement judge_lowering(Arena *arena, const Court *court, const Job *job) {
    Judgement judgement = {.verdict = check_lowering(arena, job->lowering, job->subject, &court->options)};
    if (!court->options.explains) judgement.verdict.lack = NULL;
    if (judgement.verdict.outcome != OUTCOME_INVALID) return judgement;
    const MachineExample *example = judgement.verdict.machine_example;
    const Function *function = as_function(&job->subject->value);
    uint32_t line = machine_example_fault(example)->line;
    if (line && !path_is_made_up(example->assembly->path))
        judgement.triage.place = (DebugLine){.file = example->assembly->path, .line = line};
    else if (function)
        judgement.triage.place = function_debug_line(arena, function);
    return judgement;
}

Judgement judge_job(Arena *arena, const Court *court, const Job *job) {
    if (job->lowering) return judge_lowering(arena, court, job);
    if (!job->source) return (Judgement){.verdict = {.outcome = OUTCOME_UNKNOWN, .reason = job->obstacle}};
    CheckOptions options = court->options;
    options.finds_fix = true;
    options.may_be_interprocedural = job->may_be_interprocedural;
    options.may_know_globals = job->may_know_globals;
    bool is_cached;
    Verdict verdict =
        check_pair_stored(arena, court->cache_folder, job->source, job->target, &options, &is_cached);
    const char *excuse = verdict.outcome == OUTCOME_INVALID ? excuse_for_mismatch(job) : NULL;
    if (excuse)
        verdict = (Verdict){
            .outcome = OUTCOME_UNKNOWN, .reason = excuse, .stats = verdict.stats, .seconds = verdict.seconds};
    if (!options.explains) verdict.lack = NULL;
    if (verdict.outcome != OUTCOME_INVALID) return (Judgement){.verdict = verdict, .is_cached = is_cached};
    Judgement judgement = {.verdict = verdict};
    options.is_paranoid = false; /* what follows only describes a counterexample */
    judgement.triage = triage_verdict(arena, &options, &judgement.verdict);
    judgement.verdict.counterexample = with_own_places(arena, judgement.verdict.counterexample);
    if (!court->reproducer_folder) return judgement;
    Diag diag = {.arena = arena};
    judgement.reproducer =
        reproducer_write(arena, court->reproducer_folder, job, &judgement, &options, &diag);
    judgement.has_lost_a_file = !judgement.reproducer;
    if (judgement.has_lost_a_file) print_message(diag.message);
    return judgement;
}
