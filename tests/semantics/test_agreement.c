/* Holds the encoder equal to the interpreter on random functions that make no choice. */
#include "ir/print.h"
#include "semantics/encoder/encoder.h"
#include "tests/interpreter/random_function.h"
#include "tests/semantics/harness.h"
#include "tests/testing.h"

#include <math.h>
#include <stdio.h>

enum { FUNCTIONS = 60, SCENARIOS = 6, STACK_SPACING = 1 << 12 };

typedef struct {
    Arena *arena;
    Encoding *encoding;
    const Scenario *scenario;
    Model *model;
} Bridge;

/* The encoder numbers the globals that the function names first. */
static uint64_t encoded_object(const Bridge *b, ObjectId object) {
    const World *world = &b->encoding->world;
    if (!object) return 0;
    for (uint32_t i = 0; object <= b->scenario->objects.count && i < world->globals.count; i++)
        if (str_equal(world->globals.items[i].origin->name, b->scenario->objects.items[object - 1].global))
            return i + 1;
    return world->globals.count + object;
}

static void set_number(Bridge *b, Term variable, uint64_t value) {
    TermNode node = term_node(b->encoding->world.terms, variable);
    if (node.kind == TERM_VARIABLE) model_set(b->model, variable, bits_from_u64(b->arena, node.width, value));
}

static void set_point(Bridge *b, Gives gives, uint32_t width, const Term *at, uint64_t value) {
    Term point = world_apply(&b->encoding->world, gives, width, at[0], at[1], at[2]);
    model_suggest(b->model, point, bits_from_u64(b->arena, width, value));
}

static void set_objects(Bridge *b) {
    const World *world = &b->encoding->world;
    uint32_t width = world->pointer_width;
    for (ObjectId id = 1; id <= b->scenario->objects.count; id++) {
        const Object *object = &b->scenario->objects.items[id - 1];
        uint64_t number = encoded_object(b, id);
        const Term at[MAX_OPERANDS] = {term_u64(world->terms, INPUT_OBJECT_WIDTH, number)};
        set_point(b, GIVES_ADDRESS, width, at, object->address);
        set_point(b, GIVES_SIZE, width - 1, at, object->size);
        set_point(b, GIVES_READ_ONLY, 1, at, object->is_read_only);
        if (number <= world->globals.count)
            set_number(b, world->globals.items[number - 1].placement, object->address);
    }
    for (uint32_t i = 0; i < world->locals.count; i++)
        set_number(b, world->locals.items[i].placement, -(uint64_t)STACK_SPACING * (i + 2));
}

static void set_byte(Bridge *b, const PlacedByte *placed) {
    const World *world = &b->encoding->world;
    Terms *t = world->terms;
    uint64_t address = b->scenario->objects.items[placed->object - 1].address + placed->offset;
    const Term at[] = {term_u64(t, KEY_WIDTH, 0), term_u64(t, BASE_WIDTH, encoded_object(b, placed->object)),
                       term_u64(t, world->pointer_width, address)};
    set_point(b, GIVES_BYTE, 8, at, placed->byte.data);
    set_point(b, GIVES_BYTE_POISON, 1, at, placed->byte.poison != 0);
    set_point(b, GIVES_BYTE_CLEAN_BITS, 8, at, ~(uint64_t)placed->byte.poison);
    set_point(b, GIVES_BYTE_OBJECT, FOREIGN_WIDTH, at, encoded_object(b, placed->byte.object));
}

/* False for an input that the encoder leaves out, since the function's attributes make it undefined. */
static bool set_arguments(Bridge *b) {
    const InputLane *input = b->encoding->world.inputs.items;
    FOR_EACH (argument, &b->scenario->arguments)
        for (const Lane *lane = argument->lanes; lane < argument->lanes + argument->count; lane++, input++) {
            if (lane->state == LANE_POISON && term_is_false(b->encoding->world.terms, input->plain.poison))
                return false;
            model_set(b->model, input->plain.bits, lane->bits);
            set_number(b, input->plain.poison, lane->state == LANE_POISON);
            if (input->object.id) set_number(b, input->object, encoded_object(b, lane->object));
        }
    return true;
}

static const char *result_difference(Bridge *b, const Run *run) {
    const SymValue *result = &b->encoding->sides[SIDE_SOURCE].result;
    for (uint32_t i = 0; i < result->count; i++) {
        const Lane *lane = &run->seen.result.lanes[i];
        SymLane encoded = result->lanes[i];
        if (model_holds(b->model, encoded.poison) != (lane->state == LANE_POISON))
            return "the result's poison";
        if (lane->state == LANE_POISON) continue;
        Bits bits = model_value(b->model, encoded.bits);
        if (!bits_equal(bits, lane->bits))
            return arena_printf(b->arena, "lane %u of the result, %s or %s,", i,
                                bits_to_string(b->arena, bits, true),
                                bits_to_string(b->arena, lane->bits, true));
        if (encoded.object.id &&
            model_value(b->model, encoded.object).word != encoded_object(b, lane->object))
            return "the result's object";
    }
    return NULL;
}

static const char *memory_difference(Bridge *b, const Run *run) {
    const Encoding *encoding = b->encoding;
    if (!encoding->sides[SIDE_SOURCE].byte.bits.id)
        return run->seen.written.count ? "whether memory is written" : NULL;
    SymLane byte = encoding->sides[SIDE_SOURCE].byte;
    Term roots[] = {byte.bits, term_sext(encoding->world.terms, byte.poison, 8), byte.object};
    Evaluator *evaluator = evaluator_new(b->arena, encoding->world.terms, roots, COUNT_OF(roots));
    FOR_EACH (initial, &b->scenario->memory) {
        Byte expected = initial->byte;
        FOR_EACH (written, &run->seen.written)
            if (written->object == initial->object && written->offset == initial->offset)
                expected = written->byte;
        set_number(b, encoding->probe.object, encoded_object(b, initial->object));
        set_number(b, encoding->probe.address,
                   b->scenario->objects.items[initial->object - 1].address + initial->offset);
        evaluator_run(evaluator, b->model);
        if (evaluator_value(evaluator, roots[1]).word != expected.poison) return "a byte's poison";
        if ((evaluator_value(evaluator, roots[0]).word ^ expected.data) & (uint8_t)~expected.poison)
            return "a byte";
        if (!expected.poison &&
            evaluator_value(evaluator, roots[2]).word != encoded_object(b, expected.object))
            return "a byte's object";
    }
    return NULL;
}

static const char *difference(Bridge *b, const Run *run) {
    const Behaviour *behaviour = &b->encoding->sides[SIDE_SOURCE];
    set_objects(b);
    FOR_EACH (placed, &b->scenario->memory) set_byte(b, placed);
    /* An argument may point into a constant, whose bytes the scenario does not list. */
    FOR_EACH (placed, &run->read)
        if (b->scenario->objects.items[placed->object - 1].is_read_only) set_byte(b, placed);
    if (!set_arguments(b))
        return run->ending == END_UNDEFINED ? NULL : "whether a poison argument is allowed";
    if (model_holds(b->model, behaviour->undefined) != (run->ending == END_UNDEFINED))
        return "undefined behaviour";
    if (run->ending == END_UNDEFINED) return NULL;
    if (!model_holds(b->model, b->encoding->world.facts)) return "whether this is an input";
    if (model_holds(b->model, behaviour->is_cut)) return "the number of iterations";
    if (bits_is_zero(model_value(b->model, behaviour->trap)) != (run->ending == END_RETURN))
        return "trapping";
    if (run->ending != END_RETURN) return NULL;
    const char *in_result = result_difference(b, run);
    return in_result ? in_result : memory_difference(b, run);
}

/* The number of runs that returned. */
static uint32_t compare_runs(const Function *function, Random *random, const RandomOptions *options) {
    Arena arena = {0};
    EncodeOptions encode = {.unroll = {RANDOM_BACK_EDGES, RANDOM_BACK_EDGES},
                            .has_poison_inputs = true,
                            .vscale = 1,
                            .max_terms = UINT32_MAX,
                            .deadline = INFINITY};
    Encoding *encoding = encode_pair(&arena, terms_new(&arena, true), function, function, &encode);
    if (encoding->unsupported) fail_msg("%s", encoding->unsupported);
    uint32_t returned = 0;
    for (uint32_t i = 0; i < SCENARIOS; i++) {
        Scenario scenario = random_scenario(&arena, random, options, function);
        if (!encoding->world.has_partly_poison_bytes)
            FOR_EACH (placed, &scenario.memory) placed->byte.poison = placed->byte.poison ? UINT8_MAX : 0;
        Run run = interpret(&arena, function, &scenario, &(RunOptions){0});
        if (run.saw_stack_address) continue;
        returned += run.ending == END_RETURN;
        const char *what = difference(
            &(Bridge){&arena, encoding, &scenario, model_new(&arena, encoding->world.terms, (Completion){0})},
            &run);
        if (!what) continue;
        Text text = {.arena = &arena};
        print_function(&text, function);
        fputs(text_str(&text).data, stderr);
        fail_msg("they differ in %s on scenario %u (%s)", what, i, run.why ? run.why : "defined");
    }
    arena_free(&arena);
    return returned;
}

static void compare_functions(Harness *harness, uint32_t features, uint32_t size) {
    Random random = {features};
    RandomOptions options = {.features = features, .size = size};
    const Module *module = must_read_as(&harness->arena, "random.ll",
                                        random_module(&harness->arena, &random, &options, FUNCTIONS).data);
    uint32_t returned = 0;
    FOR_EACH (function, &module->functions)
        if (function_is_defined(*function)) returned += compare_runs(*function, &random, &options);
    assert_true(returned > FUNCTIONS * SCENARIOS / 4);
}

enum { WITHOUT_CHOICES = RANDOM_EVERYTHING & ~(RANDOM_UNDEF | RANDOM_CHOICES) };

static void they_agree_on_integers(void **state) {
    compare_functions(*state, RANDOM_WIDE | RANDOM_POISON, 12);
}

static void they_agree_on_vectors_and_aggregates(void **state) {
    compare_functions(*state, RANDOM_VECTORS | RANDOM_AGGREGATES | RANDOM_POISON, 12);
}

static void they_agree_on_branches_and_loops(void **state) {
    compare_functions(*state, RANDOM_BRANCHES | RANDOM_LOOPS, 16);
}

static void they_agree_on_memory(void **state) {
    compare_functions(*state, WITHOUT_CHOICES, 10);
    compare_functions(*state, WITHOUT_CHOICES | RANDOM_BIG_ENDIAN | RANDOM_NARROW_POINTERS, 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(they_agree_on_integers),
        cmocka_unit_test(they_agree_on_vectors_and_aggregates),
        cmocka_unit_test(they_agree_on_branches_and_loops),
        cmocka_unit_test(they_agree_on_memory),
    };
    return cmocka_run_group_tests(tests, harness_start, harness_stop);
}
