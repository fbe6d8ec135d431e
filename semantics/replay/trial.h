/* semantics/replay/trial.h: runs one function again and again, under different choices and within a budget.
 */
#pragma once

#include "semantics/replay/compare.h"

/* The answers to a run's choices, in order. They are enough to repeat it. */
typedef VEC(Bits) Script;

typedef struct Trials Trials;
/* Answers the choice that follows those of `trials->answers`. The result may live in `trials->scratch`. */
typedef Bits (*Strategy)(Trials *trials, const Choice *choice);

struct Trials {
    Arena *arena; /* for what outlives one run */
    Setting *setting;
    const Function *function;
    Trials *leader; /* the source's, for the target, which runs against their latest run */
    Strategy strategy;
    void *context; /* of the strategy */
    Random random;
    uint64_t work;    /* so far, in steps */
    uint64_t longest; /* of its runs, in steps */
    double deadline;  /* as in RunOptions */
    Arena scratch;    /* holds the latest run; the owner frees it */
    Run latest;
    Script answers;  /* of the latest run */
    Script previous; /* of a run that is being made again */
    Script best;     /* of the kept run */
};

/* The run lasts until the next one. A global that the scenario lacks is added to it, so that both functions
 * find it at one address and by one id; the leader's latest run is then made again. */
const Run *trials_run(Trials *trials, Strategy strategy);
/* Copies the latest run's answers, so that they outlive it. */
void trials_keep(Trials *trials, Script *script);
bool trials_may_go_on(const Trials *trials);
/* Repeats the kept run, with its trace, in `trials->arena`. The target needs a leader. */
Run trials_show_best(Trials *trials, const Run *leader);

Bits strategy_default(Trials *trials, const Choice *choice);
/* The kept run's answer, or the default where that run has none of this width. */
Bits strategy_repeat(Trials *trials, const Choice *choice);

/* Whether the target's run has ended, or else has made a call that nothing later could make up for. */
bool target_is_settled(const Setting *setting, const Run *target);
