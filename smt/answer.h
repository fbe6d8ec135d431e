/* smt/answer.h: what a decision procedure says of a Boolean goal. */
#pragma once

#include "smt/model.h"

typedef enum { ANSWER_UNKNOWN, ANSWER_UNSATISFIABLE, ANSWER_SATISFIABLE } AnswerKind;

typedef enum {
    GAVE_UP_WORK, /* the budget of work ran out; more might decide */
    GAVE_UP_TIME,
    GAVE_UP_MEMORY,
    GAVE_UP_FAILURE, /* the solver is missing, crashed, or gave a model that does not hold */
} GaveUp;

typedef struct {
    AnswerKind kind;
    Model *model;       /* if satisfiable; it invents zeros for what the goal does not mention */
    GaveUp gave_up;     /* if unknown */
    const char *reason; /* if unknown, for the user */
} Answer;

static inline Answer answer_unknown(GaveUp gave_up, const char *reason) {
    return (Answer){.kind = ANSWER_UNKNOWN, .gave_up = gave_up, .reason = reason};
}
