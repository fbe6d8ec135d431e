/* smt/model.h: values for variables and uninterpreted functions, and the evaluation of terms under them. */
#pragma once

#include "smt/term.h"

typedef struct Model Model;

/* Invents the value of a variable, or of an application on these arguments, that the model lacks. */
typedef struct {
    Bits (*value)(void *context, Arena *arena, Term term, const Bits *arguments);
    void *context;
} Completion;

/* A model keeps each value that it invents, so it always answers alike. A zeroed Completion invents zeros.
 * The model, its values and its results live in `arena`. */
Model *model_new(Arena *arena, Terms *terms, Completion completion);
Model *model_copy(Arena *arena, const Model *model);
void model_set_completion(Model *model, Completion completion);
void model_set(Model *model, Term variable, Bits value);
void model_set_point(Model *model, TermSymbol symbol, const Bits *arguments, uint32_t count, Bits value);
/* Gives a value to a variable, or to an application at its arguments' present values, unless it has one. */
void model_suggest(Model *model, Term term, Bits value);
Bits model_value(Model *model, Term term);
bool model_holds(Model *model, Term condition);

/* Some terms, prepared to be evaluated under many models. */
typedef struct Evaluator Evaluator;

Evaluator *evaluator_new(Arena *arena, Terms *terms, const Term *roots, uint32_t count);
/* The terms that it evaluates, in id order. */
const TermList *evaluator_cone(const Evaluator *evaluator);
void evaluator_run(Evaluator *evaluator, Model *model);
/* The value of any term in the cone on the last run. It lives as long as that run's model. */
Bits evaluator_value(const Evaluator *evaluator, Term term);
