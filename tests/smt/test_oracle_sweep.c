/* The oracle on the questions of a sweep: a made-up function with branches, loads, stores and calls gives the
 * facts, and each question is about a small rewrite on top of it. Budgets are in steps, so they hold its
 * cost. */
#include "smt/oracle.h"
#include "tests/smt/generator.h"
#include "tests/testing.h"

enum { PROOF_WORK = 1000000, MODEL_WORK = 500000, RECENT = 12 };

typedef struct {
    Term address, object, poison;
} Pointer;

typedef struct {
    Term reached, value;
    Pointer place;
} Store;

typedef struct {
    Arena arena;
    Terms *terms;
    Random random;
    Oracle *oracle;
    TermSymbol start, size, byte, byte_object;
    Term premise, reached, event;
    TermList numbers;
    VEC(Pointer) pointers;
    VEC(Store) stores; /* since the last call */
    uint32_t steps_left;
} Program;

static uint32_t below(Program *p, uint32_t limit) { return random_below(&p->random, limit); }
static uint32_t recent(Program *p, uint32_t count) {
    return count - 1 - below(p, count < RECENT ? count : RECENT);
}
static Term some_number(Program *p) { return p->numbers.items[recent(p, p->numbers.count)]; }
static Term quad(Program *p, uint64_t value) { return term_u64(p->terms, 64, value); }

static void promise(Program *p, Term condition) {
    Term fact = term_implies(p->terms, p->reached, condition);
    p->premise = term_and(p->terms, p->premise, fact);
    oracle_assume(p->oracle, fact);
}

static AnswerKind ask(Program *p, Term condition, uint64_t work) {
    Arena models = {0};
    Answer answer = oracle_solve(p->oracle, &models, (Term[]){p->reached, condition}, 2, work, 0);
    assert_int_not_equal(answer.kind, ANSWER_UNKNOWN);
    if (answer.kind == ANSWER_SATISFIABLE)
        assert_true(model_holds(answer.model, p->premise) && model_holds(answer.model, p->reached) &&
                    model_holds(answer.model, condition));
    arena_free(&models);
    return answer.kind;
}

static void refute(Program *p, Term condition) {
    assert_int_equal(ask(p, condition, PROOF_WORK), ANSWER_UNSATISFIABLE);
}

static Term is_outside(Program *p, Pointer pointer, uint64_t length) {
    Terms *t = p->terms;
    Term size = term_zext(t, term_apply(t, p->size, &pointer.object, 1), 64);
    Term offset = term_sub(t, pointer.address, term_apply(t, p->start, &pointer.object, 1));
    return term_or(t, term_ult(t, size, quad(p, length)),
                   term_ult(t, term_sub(t, size, quad(p, length)), offset));
}

static Pointer moved(Program *p, Pointer from, Term distance) {
    Terms *t = p->terms;
    Pointer to = {term_add(t, from.address, distance), from.object, from.poison};
    to.poison = term_or(t, to.poison, term_or(t, is_outside(p, from, 0), is_outside(p, to, 0)));
    return to;
}

static Pointer accessed(Program *p, uint64_t length) {
    Terms *t = p->terms;
    Pointer base = p->pointers.items[recent(p, p->pointers.count)];
    Term index = term_mul(t, term_sext(t, some_number(p), 64), quad(p, length));
    Pointer place = moved(p, base, below(p, 5) ? quad(p, length * below(p, 8)) : index);
    Term is_aligned = term_is_zero(t, term_and(t, place.address, quad(p, length - 1)));
    promise(p, term_and(t, is_aligned, term_not(t, term_or(t, place.poison, is_outside(p, place, length)))));
    return place;
}

static Term bytes_at(Program *p, Pointer place, uint32_t count) {
    Terms *t = p->terms;
    Term word = NO_TERM;
    for (uint32_t i = 0; i < count; i++) {
        Term byte = term_apply(t, p->byte,
                               (Term[]){p->event, place.object, term_add(t, place.address, quad(p, i))}, 3);
        word = i ? term_concat(t, byte, word) : byte;
    }
    return word;
}

static void load_number(Program *p) {
    Terms *t = p->terms;
    Pointer place = accessed(p, 4);
    Term value = bytes_at(p, place, 4);
    FOR_EACH (store, &p->stores) {
        Term aliases = term_and(t, term_eq(t, store->place.object, place.object),
                                term_eq(t, store->place.address, place.address));
        value = term_ite(t, term_and(t, store->reached, aliases), store->value, value);
    }
    VEC_PUSH(&p->arena, &p->numbers, value);
    if (!below(p, 4)) refute(p, place.poison);
}

static void load_pointer(Program *p) {
    Pointer place = accessed(p, 8);
    Term object = term_apply(p->terms, p->byte_object, (Term[]){p->event, place.object, place.address}, 3);
    Pointer loaded = {bytes_at(p, place, 8), object, term_variable(p->terms, "poison", 1, 0)};
    VEC_PUSH(&p->arena, &p->pointers, loaded);
}

static void store_number(Program *p) {
    Store store = {p->reached, some_number(p), accessed(p, 4)};
    VEC_PUSH(&p->arena, &p->stores, store);
}

static void call(Program *p) {
    p->event = term_ite(p->terms, p->reached, term_u64(p->terms, 16, p->steps_left + 1), p->event);
    p->stores.count = 0;
    VEC_PUSH(&p->arena, &p->numbers, term_variable(p->terms, "result", 32, 0));
}

static void add_without_overflow(Program *p) {
    Terms *t = p->terms;
    Term a = some_number(p), b = below(p, 2) ? some_number(p) : term_u64(t, 32, 1 + below(p, 9));
    Term sum = term_add(t, a, b);
    promise(p, term_not(t, term_sadd_overflows(t, a, b)));
    refute(p, term_ne(t, term_sext(t, sum, 64), term_add(t, term_sext(t, a, 64), term_sext(t, b, 64))));
    ask(p, term_ne(t, sum, some_number(p)), MODEL_WORK);
    VEC_PUSH(&p->arena, &p->numbers, sum);
}

static void run(Program *p, uint32_t steps);

static void branch(Program *p) {
    Terms *t = p->terms;
    Term before = p->reached, x = some_number(p), y = some_number(p), limit = term_u64(t, 32, below(p, 100));
    bool bounds_x = below(p, 2);
    Term test = bounds_x ? term_slt(t, limit, x) : term_eq(t, y, limit), arms[2], ends[2];
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t numbers = p->numbers.count, pointers = p->pointers.count;
        ends[side] = p->reached = term_and(t, before, side ? term_not(t, test) : test);
        ask(p, term_bool(t, true), MODEL_WORK);
        run(p, below(p, 8));
        if (bounds_x && !side) refute(p, term_ne(t, term_sext(t, x, 64), term_zext(t, x, 64)));
        arms[side] = some_number(p);
        p->numbers.count = numbers;
        p->pointers.count = pointers;
    }
    p->reached = before;
    Term phi = term_ite(t, ends[1], arms[1], arms[0]), select = term_ite(t, test, arms[0], arms[1]);
    refute(p, term_ne(t, term_mul(t, phi, x), term_mul(t, select, x)));
    refute(p, term_ne(t, phi, select));
    VEC_PUSH(&p->arena, &p->numbers, phi);
}

static void run(Program *p, uint32_t steps) {
    static void (*const kinds[])(Program *) = {load_number,  load_number,  load_number,
                                               load_pointer, store_number, store_number,
                                               call,         branch,       add_without_overflow};
    for (; steps && p->steps_left; steps--) {
        p->steps_left--;
        kinds[below(p, COUNT_OF(kinds))](p);
    }
}

static void each_question_of_a_sweep_is_answered_within_its_budget(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 2 * test_rounds(); seed++) {
        Program p = {.random = {seed}, .steps_left = 150};
        Terms *t = p.terms = terms_new(&p.arena, true);
        p.oracle = oracle_new(&p.arena, t);
        p.start = term_symbol(t, "start", 64);
        p.size = term_symbol(t, "size", 63);
        p.byte = term_symbol(t, "byte", 8);
        p.byte_object = term_symbol(t, "object", 16);
        p.premise = p.reached = term_bool(t, true);
        p.event = term_u64(t, 16, 0);
        for (uint32_t i = 0; i < 2; i++) {
            Pointer argument = {term_variable(t, "address", 64, 0), term_variable(t, "object", 16, 0),
                                term_variable(t, "poison", 1, 0)};
            VEC_PUSH(&p.arena, &p.pointers, argument);
            VEC_PUSH(&p.arena, &p.numbers, term_variable(t, "number", 32, 0));
        }
        run(&p, UINT32_MAX);
        arena_free(&p.arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_question_of_a_sweep_is_answered_within_its_budget)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
