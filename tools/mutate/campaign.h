/* tools/mutate/campaign.h: holds the verdicts on the mutants of one proved pair against concrete runs. */
#pragma once

#include "semantics/prover/check.h"
#include "workflows/job.h"

/* Each mutant is checked in both ways. Without samples, only the prover can tell it from its source. */
typedef enum { WAY_USUAL, WAY_WITHOUT_SAMPLES, WAY_COUNT } Way;

typedef struct {
    uint32_t pairs, mutants, outcomes[WAY_COUNT][OUTCOME_INVALID + 1];
    uint32_t told_apart;      /* by runs on inputs that no solver chose */
    uint32_t wrong, failures; /* proved although a run differs; and checks in which lockstep failed */
} Tally;

typedef struct {
    CheckOptions options;
    uint32_t each, seed;     /* mutants of a pair, if it has so many */
    const char *kept_folder; /* or NULL: where each faulty mutant is written, with its source */
    bool keeps_all;
} Campaign;

/* How a mutant fared. */
typedef struct {
    Outcome outcomes[WAY_COUNT];
    bool is_told_apart; /* as in Tally */
    bool is_refuted;    /* by a counterexample that other rungs found, and that was replayed */
    bool has_failed;
} Showing;

/* True if it is a fault in lockstep. */
bool tally_add(Tally *tally, const Showing *showing);
void tally_merge(Tally *total, const Tally *part);
/* Nothing is counted unless the job itself is valid. `number` tells its mutants from those of other jobs.
 * Each fault is described in `faults`. */
Tally campaign_on(const Campaign *campaign, const Job *job, uint32_t number, Text *faults);
