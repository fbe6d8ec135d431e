#include "tools/mutate/campaign.h"

#include "ir/read.h"
#include "semantics/lowering/subject.h"
#include "tools/mutate/mutant.h"
#include "tools/mutate/trials.h"
#include "workflows/display.h"
#include "workflows/files.h"

enum { SCENARIOS = 48, DRAWS_FOR_EACH = 3 };

static const Source *text_under_test(const Job *job) {
    return job->lowering ? job->lowering->assembly->source : job->target->global.module->source;
}

static const char *mutant_text(Arena *arena, Random *random, const Job *job) {
    const Source *source = text_under_test(job);
    if (job->lowering) return assembly_mutant(arena, random, source->text.data, job->subject->value.name);
    const char *head = source_position(source, job->target->global.value.where).line_text.data;
    return ir_mutant(arena, random, source->text.data, (size_t)(head - source->text.data));
}

/* False if the text is malformed. */
static bool put_in_place(Arena *arena, Job *job, const char *text) {
    Diag diag = {.arena = arena};
    Source *source = NEW(arena, Source);
    *source = (Source){text_under_test(job)->path, str_of(text)};
    const Lowering *lowering = job->lowering;
    if (lowering) {
        const Assembly *assembly = assembly_read(arena, source, lowering->assembly->dialect, &diag);
        job->lowering =
            assembly ? lowering_for(arena, lowering->machine, lowering->module, assembly, &diag) : NULL;
        return job->lowering != NULL;
    }
    const Module *module = module_read(arena, source, &diag);
    if (module) job->target = as_function(&module_find(module, job->target->global.value.name)->value);
    return module != NULL;
}

/* `off` is a set of rungs. */
static Verdict verdict_without(Arena *arena, const Campaign *campaign, const Job *job, uint32_t off) {
    CheckOptions options = campaign->options;
    for (Rung rung = RUNG_IDENTICAL; rung < RUNG_COUNT; rung++) options.rung_is_off[rung] = off >> rung & 1;
    return job->lowering ? check_lowering(arena, job->lowering, job->subject, &options)
                         : check_pair(arena, job->source, job->target, &options);
}

static Showing examine(Arena *arena, const Campaign *campaign, const Job *job, const Scenarios *scenarios) {
    enum { SHORT_CUTS = 1 << RUNG_IDENTICAL | 1 << RUNG_PACE | 1 << RUNG_SWEEP | 1 << RUNG_INDUCTION };
    enum { SOLVERS = 1 << RUNG_BDD | 1 << RUNG_SAT | 1 << RUNG_Z3 };
    Showing showing = {0};
    bool is_proved = false;
    for (Way way = 0; way < WAY_COUNT; way++) {
        Verdict verdict =
            verdict_without(arena, campaign, job, way == WAY_WITHOUT_SAMPLES ? 1 << RUNG_SAMPLES : 0);
        showing.outcomes[way] = verdict.outcome;
        showing.has_failed |= verdict.is_our_fault;
        is_proved |= verdict.outcome == OUTCOME_VALID;
    }
    /* Without the solvers too, all that is left of a check of assembly is its trials. */
    showing.is_told_apart =
        job->lowering ? verdict_without(arena, campaign, job, SHORT_CUTS | SOLVERS).outcome == OUTCOME_INVALID
                      : runs_tell_apart(job->source, job->target, scenarios);
    showing.is_refuted =
        is_proved && verdict_without(arena, campaign, job, SHORT_CUTS).outcome == OUTCOME_INVALID;
    return showing;
}

bool tally_add(Tally *tally, const Showing *showing) {
    bool is_proved = false, differs = showing->is_told_apart || showing->is_refuted;
    for (Way way = 0; way < WAY_COUNT; way++) {
        tally->outcomes[way][showing->outcomes[way]]++;
        is_proved |= showing->outcomes[way] == OUTCOME_VALID;
        differs |= showing->outcomes[way] == OUTCOME_INVALID;
    }
    tally->mutants++;
    tally->told_apart += showing->is_told_apart;
    tally->wrong += is_proved && differs;
    tally->failures += showing->has_failed;
    return (is_proved && differs) || showing->has_failed;
}

void tally_merge(Tally *total, const Tally *part) {
    total->pairs += part->pairs;
    total->mutants += part->mutants;
    total->told_apart += part->told_apart;
    total->wrong += part->wrong;
    total->failures += part->failures;
    for (Way way = 0; way < WAY_COUNT; way++)
        for (Outcome outcome = 0; outcome <= OUTCOME_INVALID; outcome++)
            total->outcomes[way][outcome] += part->outcomes[way][outcome];
}

static void keep(Arena *arena, const char *stem, const Job *job, const char *text) {
    const Module *module = job->subject->module;
    bool is_one_file = !job->lowering && job->target->global.module == module;
    const char *own = job->lowering ? ".s"
                      : is_one_file ? ".ll"
                                    : ".tgt.ll",
               *other = job->lowering ? ".ll" : ".src.ll";
    Diag diag = {.arena = arena};
    if (!file_write(arena, arena_printf(arena, "%s%s", stem, own), str_of(text), &diag) ||
        (!is_one_file &&
         !file_write(arena, arena_printf(arena, "%s%s", stem, other), module->source->text, &diag)))
        print_message(diag.message);
}

static void describe(Text *faults, const Job *job, const char *text, const Showing *showing) {
    const Source *source = text_under_test(job);
    size_t same = 0;
    while (text[same] == source->text.data[same]) same++;
    Position changed = source_position(&(Source){source->path, str_of(text)}, location_at(same));
    text_printf(faults, "%s:%u: %s if this line reads: %.*s\n", source->path, changed.line,
                showing->has_failed ? "lockstep fails" : "proved, although a run differs,",
                STR_ARG(changed.line_text));
}

Tally campaign_on(const Campaign *campaign, const Job *job, uint32_t number, Text *faults) {
    Arena arena = {0}, scratch = {0};
    Random random = {hash_combine(campaign->seed, number)};
    Verdict original = verdict_without(&scratch, campaign, job, 0);
    Tally tally = {.pairs = original.outcome == OUTCOME_VALID && !original.warning};
    Scenarios scenarios =
        tally.pairs && job->source ? scenarios_for(&arena, &random, job->source, SCENARIOS) : (Scenarios){0};
    IntMap is_seen = {0};
    intmap_put(&arena, &is_seen, hash_bytes(text_under_test(job)->text.data, text_under_test(job)->text.size),
               true);
    for (uint32_t i = 0; tally.pairs && i < DRAWS_FOR_EACH * campaign->each && tally.mutants < campaign->each;
         i++) {
        arena_reset(&scratch);
        const char *text = mutant_text(&scratch, &random, job);
        uint64_t hash = hash_bytes(text, strlen(text));
        Job mutant = *job;
        if (intmap_get(&is_seen, hash) || !put_in_place(&scratch, &mutant, text)) continue;
        intmap_put(&arena, &is_seen, hash, true);
        Showing showing = examine(&scratch, campaign, &mutant, &scenarios);
        bool is_fault = tally_add(&tally, &showing);
        if (is_fault) describe(faults, job, text, &showing);
        if (campaign->kept_folder && (is_fault || campaign->keeps_all))
            keep(&scratch,
                 arena_printf(&scratch, "%s/%s-%u-%u", campaign->kept_folder, is_fault ? "fault" : "mutant",
                              number, tally.mutants),
                 job, text);
    }
    arena_free(&scratch);
    arena_free(&arena);
    return tally;
}
