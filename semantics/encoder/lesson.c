/* semantics/encoder/lesson.c: the questions that a lap asks, and what an encoding learns for the next. */
#include "ir/print.h"
#include "semantics/encoder/lap.h"

enum { LAP_WORK = 400000, BRIEF_WORK = 100000 };

void plan_start_encoding(LoopPlan *plan) {
    plan->is_outdated = plan->lacks_alignment = false;
    plan->lack = NULL;
    plan->blamed = NULL;
    plan->progress = plan->relations.count = 0;
}

void plan_reject(LoopPlan *plan, uint64_t guess) {
    plan->is_outdated |= !intmap_get(&plan->lessons, guess);
    plan->source_is_settled = false;
    intmap_put(plan->arena, &plan->lessons, guess, true);
}

void plan_suspect(LoopPlan *plan, const World *world, Model *model) {
    plan->suspects.count = 0;
    FOR_EACH (input, &world->inputs)
        VEC_PUSH(plan->arena, &plan->suspects, bits_copy(plan->arena, model_value(model, input->plain.bits)));
}

uint64_t lesson_key(const Lap *lap, Lesson lesson, uint64_t subject) {
    return hash_combine(hash_combine(lap->key, lesson), subject) | 1;
}

bool knows(const Encoder *e, uint64_t key) {
    return intmap_get(&e->options->plan->lessons, key) || intmap_get(e->options->plan->source_lessons, key);
}

void remember(const Encoder *e, uint64_t key) {
    LoopPlan *plan = e->options->plan;
    intmap_put(plan->arena, &plan->lessons, key, true);
}

void learn(Encoder *e, uint64_t key) {
    LoopPlan *plan = e->options->plan;
    if (knows(e, key)) return;
    plan->is_outdated = true;
    plan->source_is_settled &= e->side != SIDE_SOURCE;
    remember(e, key);
}

void lap_learn(const Lap *lap, Lesson lesson, uint64_t subject) {
    const LoopPlan *plan = lap->e->options->plan;
    learn(lap->e, lesson_key(lap, lesson, subject));
    if (lap->e->side == SIDE_SOURCE)
        intmap_put(plan->lasting, plan->source_lessons, lesson_key(lap, lesson, subject), true);
}

const char *lap_name(const Lap *lap) {
    return arena_printf(lap->e->arena, "the %s's loop at %s",
                        lap->e->side == SIDE_SOURCE ? "source" : "target",
                        value_to_string(lap->e->arena, &lap->region.members.items[0]->value));
}

void give_up(const Lap *lap, Answer answer, bool is_of_alignment, const char *lack) {
    Encoder *e = lap->e;
    LoopPlan *plan = e->options->plan;
    plan->lack = arena_printf(plan->arena, "at %s, %s", lap_name(lap), lack);
    plan->blamed = lap->region.members.items[0];
    plan->lacks_alignment = is_of_alignment;
    if (answer.model) plan_suspect(plan, e->world, answer.model);
    e->encoding->unsupported = plan->lack;
    longjmp(*e->escape, 1);
}

Answer lap_ask(const Lap *lap, Term condition) { return sweep_insist(lap->e, condition, LAP_WORK); }

Answer lap_ask_briefly(const Lap *lap, Term condition) { return sweep_insist(lap->e, condition, BRIEF_WORK); }

void require_later(const Lap *lap, Requirement requirement, uint64_t guess) {
    requirement.guess = guess;
    add_requirement(lap->e, requirement);
}

void insist(const Lap *lap, Term failure, const char *lack) {
    Answer answer = lap_ask(lap, failure);
    if (answer.kind == ANSWER_SATISFIABLE) give_up(lap, answer, true, lack);
    if (answer.kind == ANSWER_UNSATISFIABLE) return;
    Requirement requirement = {0};
    VEC_PUSH(lap->e->arena, &requirement.failures, failure);
    require_later(lap, requirement, INDISPENSABLE_GUESS);
}
