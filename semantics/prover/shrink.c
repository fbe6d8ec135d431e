#include "semantics/prover/shrink.h"

enum { SHRINK_WORK = 400000, MAX_TRIES = 600, MAX_CELL_BYTES = 8 };

typedef struct {
    Arena *arena;
    World *world;
    Model *model;
    Evaluator *evaluator;
    Term goal;
    uint32_t tries_left;
} Shrinker;

/* Something that a model gives a value: a variable, or a function at one point. */
typedef struct {
    Term variable;
    TermSymbol symbol;
    Bits arguments[MAX_OPERANDS];
    uint32_t argument_count;
} Setting;

/* A number made of settings of equal width, the lowest first. */
typedef struct {
    Setting parts[MAX_CELL_BYTES];
    uint32_t count;
    Bits value;
} Cell;

static void store(Shrinker *s, const Cell *cell, Bits value) {
    uint32_t width = value.width / cell->count;
    for (uint32_t i = 0; i < cell->count; i++) {
        const Setting *part = &cell->parts[i];
        Bits bits = bits_extract(s->arena, value, i * width, width);
        if (part->variable.id)
            model_set(s->model, part->variable, bits);
        else
            model_set_point(s->model, part->symbol, part->arguments, part->argument_count, bits);
    }
}

static bool try_value(Shrinker *s, Cell *cell, Bits value) {
    if (bits_equal(value, cell->value)) return true;
    if (!s->tries_left) return false;
    s->tries_left--;
    store(s, cell, value);
    evaluator_run(s->evaluator, s->model);
    bool holds = evaluator_value(s->evaluator, s->goal).word;
    if (holds)
        cell->value = value;
    else
        store(s, cell, cell->value);
    return holds;
}

static void shrink_number(Shrinker *s, Cell *cell) {
    static const int8_t small[] = {0, 1, -1, 2, -2, 3, 4};
    uint32_t width = cell->value.width;
    for (size_t i = 0; i < COUNT_OF(small); i++)
        if (try_value(s, cell, bits_from_i64(s->arena, width, small[i]))) return;
    if (try_value(s, cell, bits_signed_max(s->arena, width)) ||
        try_value(s, cell, bits_signed_min(s->arena, width)))
        return;
    for (uint32_t step = width / 2; step; step /= 2)
        try_value(s, cell, bits_ashr(s->arena, cell->value, step));
}

static void shrink_variable(Shrinker *s, Term variable) {
    if (term_node(s->world->terms, variable).kind != TERM_VARIABLE) return;
    shrink_number(s, &(Cell){{{.variable = variable}}, 1, model_value(s->model, variable)});
}

/* `point` is an application. */
static Cell point_cell(Shrinker *s, Term point) {
    TermNode node = term_node(s->world->terms, point);
    Cell cell = {
        {{.symbol = {node.detail}, .argument_count = node.operand_count}}, 1, model_value(s->model, point)};
    for (uint32_t i = 0; i < node.operand_count; i++)
        cell.parts[0].arguments[i] = model_value(s->model, node.operands[i]);
    return cell;
}

/* The goal's applications that give this. */
static TermList points_that_give(Shrinker *s, Gives gives) {
    TermList points = {0};
    FOR_EACH (term, evaluator_cone(s->evaluator))
        if (world_meaning(s->world, term_node(s->world->terms, *term)) == gives)
            VEC_PUSH(s->arena, &points, *term);
    return points;
}

static void shrink_points(Shrinker *s, Gives gives) {
    TermList points = points_that_give(s, gives);
    FOR_EACH (point, &points) {
        Cell cell = point_cell(s, *point);
        if (gives == GIVES_SIZE)
            for (uint64_t bytes = 1; bytes < cell.value.word && s->tries_left; bytes *= 2)
                try_value(s, &cell, bits_from_u64(s->arena, cell.value.width, bytes));
        else if (gives == GIVES_ACTS)
            for (uint32_t bit = LICENCE_WIDTH; bit-- > 0;)
                try_value(s, &cell, bits_from_u64(s->arena, LICENCE_WIDTH, cell.value.word & ~(1U << bit)));
        else
            shrink_number(s, &cell);
    }
}

/* A model invents an answer to what the goal does not ask. */
static void drop_idle_frees(Shrinker *s, const Encoding *encoding) {
    TermList roots = {0};
    FOR_EACH (freeing, &encoding->freeings)
        if (model_holds(s->model, freeing->frees)) VEC_PUSH(s->arena, &roots, freeing->frees);
    TermList cone = term_cone(s->arena, s->world->terms, roots.items, roots.count, 0);
    FOR_EACH (term, &cone)
        if (world_meaning(s->world, term_node(s->world->terms, *term)) == GIVES_FREEING) {
            Cell cell = point_cell(s, *term);
            shrink_number(s, &cell);
        }
}

static bool follows(const Cell *cell, const Cell *byte) {
    const Bits *first = cell->parts[0].arguments, *next = byte->parts[0].arguments;
    return cell->count < MAX_CELL_BYTES && first[0].word == next[0].word && first[1].word == next[1].word &&
           first[2].word + cell->count == next[2].word;
}

/* Bytes that were read one after another shrink as one number. */
static void shrink_memory(Shrinker *s) {
    Cell cell = {0};
    TermList points = points_that_give(s, GIVES_BYTE);
    FOR_EACH (point, &points) {
        if (!s->tries_left) return;
        Cell byte = point_cell(s, *point);
        if (cell.count && follows(&cell, &byte)) {
            cell.parts[cell.count++] = byte.parts[0];
            cell.value = bits_concat(s->arena, byte.value, cell.value);
            continue;
        }
        if (cell.count) shrink_number(s, &cell);
        cell = point_cell(s, *point);
    }
    if (cell.count) shrink_number(s, &cell);
}

Model *shrunk_model(Decider *decider, const Model *model, Term goal) {
    World *world = &decider->encoding->world;
    Shrinker s = {decider->arena,
                  world,
                  model_copy(decider->arena, model),
                  evaluator_new(decider->arena, decider->terms, &goal, 1),
                  goal,
                  0};
    s.tries_left = SHRINK_WORK / evaluator_cone(s.evaluator)->count;
    if (s.tries_left > MAX_TRIES) s.tries_left = MAX_TRIES;
    FOR_EACH (input, &world->inputs) {
        shrink_variable(&s, input->plain.poison);
        shrink_variable(&s, input->is_undef);
    }
    FOR_EACH (input, &world->inputs)
        if (!input->object.id) shrink_variable(&s, input->plain.bits);
    static const Gives plainer_first[] = {GIVES_STAYING,     GIVES_UNWINDING,   GIVES_FREEING,
                                          GIVES_LANE_POISON, GIVES_BYTE_POISON, GIVES_READ_ONLY,
                                          GIVES_FREED,       GIVES_ACTS,        GIVES_LANE};
    for (size_t i = 0; i < COUNT_OF(plainer_first); i++) shrink_points(&s, plainer_first[i]);
    drop_idle_frees(&s, decider->encoding);
    shrink_memory(&s);
    shrink_points(&s, GIVES_SIZE);
    FOR_EACH (choice, &world->choices)
        if (s.tries_left && term_marks(world->terms, choice->variable) & MARK_TARGET)
            shrink_variable(&s, choice->variable);
    return s.model;
}
