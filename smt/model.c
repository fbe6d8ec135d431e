#include "smt/model.h"

#include "smt/operation.h"
#include "smt/table.h"
#include "smt/walk.h"

#include <assert.h>

/* A variable's value, or a function's at one point. */
typedef struct {
    uint64_t hash;
    uint32_t name;           /* the id of the variable or the symbol */
    uint32_t argument_count; /* 0 for a variable */
    const Bits *arguments;
    Bits value;
} Binding;

struct Model {
    Arena *arena;
    Terms *terms;
    Completion completion;
    Binding *bindings; /* a hash table, in which a name of 0 is an empty place */
    uint32_t count, capacity;
    IntMap evaluated; /* from a term's id to its Bits, for model_value */
    TermList pending;
};

Model *model_new(Arena *arena, Terms *terms, Completion completion) {
    Model *model = NEW(arena, Model);
    model->arena = arena;
    model->terms = terms;
    model->completion = completion;
    return model;
}

void model_set_completion(Model *model, Completion completion) { model->completion = completion; }

static Binding key_of(uint32_t name, const Bits *arguments, uint32_t count) {
    Binding key = {.hash = name * 0x9e3779b97f4a7c15U >> 32, .name = name, .argument_count = count};
    key.arguments = arguments;
    for (uint32_t i = 0; i < count; i++) key.hash = hash_combine(key.hash, bits_hash(arguments[i]));
    return key;
}

static bool same_key(const Binding *a, const Binding *b) {
    if (a->hash != b->hash || a->name != b->name || a->argument_count != b->argument_count) return false;
    for (uint32_t i = 0; i < a->argument_count; i++)
        if (!bits_equal(a->arguments[i], b->arguments[i])) return false;
    return true;
}

static Binding *place_of(const Model *model, const Binding *key) {
    for (uint64_t at = key->hash;; at++) {
        Binding *place = &model->bindings[at & (model->capacity - 1)];
        if (!place->name || same_key(place, key)) return place;
    }
}

static void make_room(Model *model, uint32_t count) {
    if (4 * (uint64_t)count <= 3 * (uint64_t)model->capacity) return;
    const Binding *old = model->bindings;
    uint32_t old_capacity = model->capacity;
    for (model->capacity = 4; 4 * (uint64_t)count > 3 * (uint64_t)model->capacity;) model->capacity *= 2;
    model->bindings = NEW_ARRAY(model->arena, Binding, model->capacity);
    for (uint32_t i = 0; i < old_capacity; i++)
        if (old[i].name) *place_of(model, &old[i]) = old[i];
}

/* Returns the model's own copy of the value. */
static Bits bind_value(Model *model, Binding key, Bits value) {
    make_room(model, model->count + 1);
    Binding *place = place_of(model, &key);
    if (place->name) {
        model->evaluated = (IntMap){0};
    } else {
        Bits *arguments = key.argument_count ? NEW_ARRAY(model->arena, Bits, key.argument_count) : NULL;
        for (uint32_t i = 0; i < key.argument_count; i++)
            arguments[i] = bits_copy(model->arena, key.arguments[i]);
        key.arguments = arguments;
        *place = key;
        model->count++;
    }
    return place->value = bits_copy(model->arena, value);
}

Model *model_copy(Arena *arena, const Model *model) {
    Model *copy = model_new(arena, model->terms, model->completion);
    make_room(copy, model->count);
    for (uint32_t i = 0; i < model->capacity; i++)
        if (model->bindings[i].name) bind_value(copy, model->bindings[i], model->bindings[i].value);
    return copy;
}

void model_set(Model *model, Term variable, Bits value) {
    assert(kind_of(model->terms, variable) == TERM_VARIABLE &&
           width_of(model->terms, variable) == value.width);
    bind_value(model, key_of(variable.id, NULL, 0), value);
}

void model_set_point(Model *model, TermSymbol symbol, const Bits *arguments, uint32_t count, Bits value) {
    assert(count > 0 && model->terms->symbols.items[symbol.id].result_width == value.width);
    bind_value(model, key_of(symbol.id, arguments, count), value);
}

static Binding key_of_term(Term term, const TermNode *node, const Bits *arguments) {
    return key_of(node->kind == TERM_APPLY ? node->detail : term.id, arguments, node->operand_count);
}

static const Binding *find(const Model *model, const Binding *key) {
    const Binding *place = model->capacity ? place_of(model, key) : NULL;
    return place && place->name ? place : NULL;
}

void model_suggest(Model *model, Term term, Bits value) {
    TermNode node = term_node(model->terms, term);
    assert((node.kind == TERM_VARIABLE || node.kind == TERM_APPLY) && node.width == value.width);
    Bits arguments[MAX_OPERANDS] = {0};
    for (uint32_t i = 0; i < node.operand_count; i++) arguments[i] = model_value(model, node.operands[i]);
    Binding key = key_of_term(term, &node, arguments);
    if (!find(model, &key)) bind_value(model, key, value);
}

static Bits look_up(Model *model, Term term, const TermNode *node, const Bits *arguments) {
    Binding key = key_of_term(term, node, arguments);
    const Binding *known = find(model, &key);
    if (known) return known->value;
    Completion completion = model->completion;
    Bits value = completion.value ? completion.value(completion.context, model->arena, term, arguments)
                                  : bits_from_u64(model->arena, node->width, 0);
    assert(value.width == node->width);
    return bind_value(model, key, value);
}

static Bits evaluate(Model *model, Term term, const TermNode *node, const Bits *operands) {
    model->terms->meter->steps += STEPS_TO_EVALUATE;
    if (node->kind == TERM_CONSTANT) return constant_of(model->terms, term);
    if (node->kind == TERM_VARIABLE || node->kind == TERM_APPLY) return look_up(model, term, node, operands);
    return operation_value(model->arena, node, operands);
}

/* False if an operand has no value yet, and then it is made pending. */
static bool gather_operands(Model *model, const TermNode *node, Bits *operands) {
    for (uint32_t i = 0; i < node->operand_count; i++) {
        const Bits *value = intmap_get_pointer(&model->evaluated, node->operands[i].id);
        if (!value) {
            VEC_PUSH(model->arena, &model->pending, node->operands[i]);
            return false;
        }
        operands[i] = *value;
    }
    return true;
}

/* A completion may itself evaluate terms, so the stack need not start empty. */
Bits model_value(Model *model, Term term) {
    const Bits *value = intmap_get_pointer(&model->evaluated, term.id);
    if (value) return *value;
    uint32_t base = model->pending.count;
    VEC_PUSH(model->arena, &model->pending, term);
    for (;;) {
        Term next = model->pending.items[model->pending.count - 1];
        TermNode node = term_node(model->terms, next);
        Bits operands[MAX_OPERANDS] = {0};
        if (!gather_operands(model, &node, operands)) continue;
        Bits result = evaluate(model, next, &node, operands);
        intmap_put_pointer(model->arena, &model->evaluated, next.id,
                           arena_copy(model->arena, &result, 1, sizeof result));
        if (--model->pending.count == base) return result;
    }
}

bool model_holds(Model *model, Term condition) { return !bits_is_zero(model_value(model, condition)); }

typedef struct {
    TermNode node;
    uint32_t result, operands[MAX_OPERANDS]; /* places in the cone */
} Step;

struct Evaluator {
    TermList cone;
    Bits *values;
    Step *steps; /* for all but the constants */
    uint32_t step_count, variable_count;
};

Evaluator *evaluator_new(Arena *arena, Terms *terms, const Term *roots, uint32_t count) {
    Evaluator *evaluator = NEW(arena, Evaluator);
    TermList cone = evaluator->cone = term_cone(arena, terms, roots, count, 0);
    evaluator->values = NEW_ARRAY(arena, Bits, cone.count);
    evaluator->steps = NEW_ARRAY(arena, Step, cone.count);
    for (uint32_t i = 0; i < cone.count; i++) {
        if (term_is_constant(terms, cone.items[i], &evaluator->values[i])) continue;
        Step *step = &evaluator->steps[evaluator->step_count++];
        *step = (Step){.node = term_node(terms, cone.items[i]), .result = i};
        evaluator->variable_count += step->node.kind == TERM_VARIABLE;
        for (uint32_t j = 0; j < step->node.operand_count; j++)
            step->operands[j] = cone_find(&cone, step->node.operands[j]);
    }
    return evaluator;
}

const TermList *evaluator_cone(const Evaluator *evaluator) { return &evaluator->cone; }

void evaluator_run(Evaluator *evaluator, Model *model) {
    make_room(model, evaluator->variable_count);
    Bits *values = evaluator->values;
    for (const Step *step = evaluator->steps; step < evaluator->steps + evaluator->step_count; step++) {
        Bits operands[] = {values[step->operands[0]], values[step->operands[1]], values[step->operands[2]]};
        values[step->result] = evaluate(model, evaluator->cone.items[step->result], &step->node, operands);
    }
}

Bits evaluator_value(const Evaluator *evaluator, Term term) {
    uint32_t place = cone_find(&evaluator->cone, term);
    assert(place != NOT_IN_CONE);
    return evaluator->values[place];
}
