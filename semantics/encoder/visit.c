/* semantics/encoder/visit.c: visits, the edges between them, and the values that reach them. */
#include "semantics/encoder/control.h"
#include "semantics/encoder/memory.h"

enum { MAX_VISITS = 200000, MAX_MERGE_DEPTH = 4096 };

typedef struct Execution {
    Visit *visit;
    struct Execution *earlier;
} Execution;

static Guard both(Terms *t, Guard a, Guard b) {
    Term strict = term_and(t, a.strict, b.strict);
    bool are_alike = term_same(a.strict, a.lax) && term_same(b.strict, b.lax);
    return (Guard){strict, are_alike ? strict : term_and(t, a.lax, b.lax)};
}

static Guard either(Terms *t, Guard a, Guard b) {
    return (Guard){term_or(t, a.strict, b.strict), term_or(t, a.lax, b.lax)};
}

static Guard exactly(Term condition) { return (Guard){condition, condition}; }

static Visit *common_dominator(Visit *a, Visit *b) {
    while (a != b) {
        if (a->number > b->number)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}

static State select_state(Encoder *e, Term condition, State a, State b) {
    Terms *t = e->terms;
    State state = {.memory = memory_merged(e, condition, a.memory, b.memory)};
    state.status = status_merged(e, condition, a.status, b.status);
    state.events = term_ite(t, condition, a.events, b.events);
    state.epoch = term_ite(t, condition, a.epoch, b.epoch);
    state.exception = term_ite(t, condition, a.exception, b.exception);
    state.is_in_funclet = term_ite(t, condition, a.is_in_funclet, b.is_in_funclet);
    return state;
}

/* Conditions are kept relative to the dominator, so that a phi gives the term that a select would. */
void start_visit(Encoder *e, Edges edges) {
    Terms *t = e->terms;
    Visit *visit = e->visit = NEW(e->arena, Visit);
    *visit = (Visit){.number = ++e->visit_count, .edges = edges, .goes_on = exactly(term_bool(t, true))};
    if (visit->number > MAX_VISITS) too_large(e, "the unrolled function is too large");
    for (uint32_t i = 0; i < edges.count; i++)
        visit->dominator = i ? common_dominator(visit->dominator, edges.items[i].from) : edges.items[i].from;
    visit->after_dominator = exactly(term_bool(t, visit->number == 1));
    for (uint32_t i = edges.count; i-- > 0;) {
        Edge *edge = &edges.items[i];
        for (const Visit *on = edge->from; on && on != visit->dominator; on = on->dominator)
            edge->guard = both(t, on->after_dominator, edge->guard);
        visit->after_dominator = either(t, edge->guard, visit->after_dominator);
        e->state =
            i + 1 < edges.count ? select_state(e, edge->guard.lax, edge->state, e->state) : edge->state;
    }
    visit->reached = visit->after_dominator.strict;
    if (visit->dominator) visit->reached = term_and(t, visit->dominator->reached, visit->reached);
    e->reached = visit->reached;
}

void push_edge(Encoder *e, Edges *edges, Term condition) {
    Term is_taken = term_and(e->terms, e->reached, condition);
    if (term_is_false(e->terms, is_taken)) return;
    Guard guard = both(e->terms, e->visit->goes_on, exactly(condition));
    VEC_PUSH(e->arena, edges, (Edge){e->visit, e->frame->block, guard, e->state, is_taken.id});
}

void jump_if(Encoder *e, Term condition, const Value *block) {
    Edges *edges = &e->frame->pending[block->index];
    uint32_t count = edges->count;
    push_edge(e, edges, condition);
    if (!count || edges->count == count || edges->items[count - 1].from != e->visit) return;
    edges->items[count - 1].guard =
        either(e->terms, edges->items[count - 1].guard, edges->items[count].guard);
    edges->count--;
}

void survive_if(Encoder *e, Term condition) {
    e->visit->goes_on.strict = term_and(e->terms, e->visit->goes_on.strict, condition);
    e->reached = term_and(e->terms, e->reached, condition);
}

void go_on_if(Encoder *e, Term condition) {
    survive_if(e, condition);
    e->visit->goes_on.lax = term_and(e->terms, e->visit->goes_on.lax, condition);
}

static uint64_t definition_key(const Encoder *e, const Instruction *inst) {
    return pair_key(e->frame->number, inst->value.index);
}

static Definition *define_in(Encoder *e, Visit *visit, const Instruction *inst, SymValue value) {
    Definition *definition = NEW(e->arena, Definition);
    definition->value = value;
    intmap_put_pointer(e->arena, &visit->definitions, definition_key(e, inst), definition);
    return definition;
}

Definition *define(Encoder *e, const Instruction *inst, SymValue value) {
    Execution **latest = &e->frame->executions[inst->value.index];
    *latest = arena_copy(e->arena, &(Execution){e->visit, *latest}, 1, sizeof(Execution));
    return define_in(e, e->visit, inst, value);
}

/* The instruction's latest execution on the way to `visit`. */
static Definition *find_definition(Encoder *e, Visit *visit, const Instruction *inst) {
    const Execution *latest = e->frame->executions[inst->value.index];
    while (latest && latest->visit->number > visit->number) latest = latest->earlier;
    if (!latest) refuse(e, "a use that its definition does not reach");
    if (!latest->earlier) visit = latest->visit;
    while (visit != latest->visit && visit->dominator->number >= latest->visit->number)
        visit = visit->dominator;
    Definition *definition = intmap_get_pointer(&visit->definitions, definition_key(e, inst));
    if (definition) return definition;
    if (++e->merge_depth > MAX_MERGE_DEPTH) too_large(e, "the unrolled function is too deep");
    SymValue merged = {0};
    for (uint32_t i = visit->edges.count; i-- > 0;) {
        const Edge *edge = &visit->edges.items[i];
        SymValue value = pass_definition(e, find_definition(e, edge->from, inst));
        merged = i + 1 < visit->edges.count ? select_value(e, edge->guard.lax, value, merged) : value;
    }
    e->merge_depth--;
    return define_in(e, visit, inst, merged);
}

/* NULL for a constant. */
static Definition *definition_in(Encoder *e, Visit *visit, const Value *value) {
    if (value->kind == VALUE_ARGUMENT) return &e->frame->arguments[value->index];
    return as_instruction(value) ? find_definition(e, visit, as_instruction(value)) : NULL;
}

SymValue use_in(Encoder *e, Visit *visit, const Value *value) {
    Definition *definition = definition_in(e, visit, value);
    return definition ? take_definition(e, definition) : encode_constant(e, value);
}

SymValue passed_from(Encoder *e, Visit *visit, const Value *value) {
    Definition *definition = definition_in(e, visit, value);
    return definition ? pass_definition(e, definition) : encode_constant(e, value);
}

SymValue use_operand(Encoder *e, const Instruction *inst, uint32_t index) {
    SymValue value = use_in(e, e->visit, inst_operand(inst, index));
    if (index < LAST_USES) e->last_uses[index] = value;
    return value;
}
