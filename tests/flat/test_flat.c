/* Holds each operation against the interpreter, on constants and as a term of variables. */
#include "semantics/flat/flat.h"
#include "smt/float.h"
#include "tests/interpreter/harness.h"
#include "tests/interpreter/random_function.h"

#include <stdlib.h>

enum { FUNCTIONS = 120, SIZE = 12 };

/* One instruction, on the operands that the interpreter gave it. */
typedef struct {
    Flat flat;
    const Run *run;
    const Datum *values;
    bool is_symbolic;
    IntMap meanings; /* by term: the constant that it stands for */
    Term required;
} Probe;

static Term term_for(Probe *probe, Bits bits) {
    Term constant = term_constant(probe->flat.terms, bits);
    if (!probe->is_symbolic) return constant;
    Term variable = term_variable(probe->flat.terms, "x", bits.width, 0);
    intmap_put(probe->flat.arena, &probe->meanings, variable.id, constant.id);
    return variable;
}

static FlatValue value_of(void *context, const Value *value) {
    Probe *probe = context;
    Datum datum = probe->values[value->index];
    FlatLane *lanes = NEW_ARRAY(probe->flat.arena, FlatLane, datum.count);
    for (uint32_t i = 0; i < datum.count; i++) {
        lanes[i].bits = term_for(probe, datum.lanes[i].bits);
        lanes[i].poison = term_for(probe, (Bits){1, {datum.lanes[i].state == LANE_POISON}});
    }
    return (FlatValue){lanes, datum.count};
}

static FlatLane address_of(void *context, const Value *value) {
    Probe *probe = context;
    uint64_t address = 0;
    for (uint32_t i = 0; probe->run && i < probe->run->objects.count; i++)
        if (probe->run->object_origins.items[i] == value) address = probe->run->objects.items[i].address;
    return (FlatLane){.bits = term_for(probe, (Bits){64, {address}}),
                      .poison = term_bool(probe->flat.terms, false)};
}

static void require(void *context, Term condition) {
    Probe *probe = context;
    probe->required = term_and(probe->flat.terms, probe->required, condition);
}

static Probe *probe_new(Arena *arena, const Module *module, const Datum *values, bool is_symbolic) {
    Probe *probe = NEW(arena, Probe);
    *probe = (Probe){.values = values, .is_symbolic = is_symbolic};
    probe->flat = (Flat){.arena = arena,
                         .terms = terms_new(arena, true),
                         .module = module,
                         .context = probe,
                         .value = value_of,
                         .address = address_of,
                         .require = require};
    probe->required = term_bool(probe->flat.terms, true);
    return probe;
}

static Term evaluated(Probe *probe, Term term) {
    Term known = {(uint32_t)intmap_get(&probe->meanings, term.id)}, operands[MAX_OPERANDS];
    if (known.id) return known;
    TermNode node = term_node(probe->flat.terms, term);
    for (uint32_t i = 0; i < node.operand_count; i++) operands[i] = evaluated(probe, node.operands[i]);
    known = term_rebuild(probe->flat.terms, term, operands);
    intmap_put(probe->flat.arena, &probe->meanings, term.id, known.id);
    return known;
}

static bool made_a_choice(const Run *run, const Instruction *inst) {
    FOR_EACH (choice, &run->choices)
        if (choice->origin == &inst->value) return true;
    return false;
}

typedef struct {
    uint32_t equal, poison, undefined;
} Tally;

static void expect(Probe *probe, const Instruction *inst, bool holds, const char *what) {
    Text text = {.arena = probe->flat.arena};
    if (holds) return;
    print_instruction(&text, inst);
    fail_msg("%s, %s: %s", text_str(&text).data, probe->is_symbolic ? "on variables" : "on constants", what);
}

static void compare_step(Probe *probe, const Step *step, Tally *tally) {
    const Instruction *inst = step->inst;
    Terms *t = probe->flat.terms;
    FlatValue value = flat_compute(&probe->flat, inst);
    if (probe->flat.unsupported) return;
    bool holds = term_is_true(t, evaluated(probe, probe->required));
    if (probe->run->ending == END_UNDEFINED && probe->run->last == &inst->value) {
        tally->undefined += !holds;
        return;
    }
    if (made_a_choice(probe->run, inst) || (probe->run->estimate && inst->call)) return;
    expect(probe, inst, holds, "it is undefined");
    assert_int_equal(value.count, step->result.count);
    bool has_exact_poison = inst->opcode != OP_GETELEMENTPTR && inst->opcode != OP_CALL;
    for (uint32_t i = 0; i < value.count; i++) {
        Lane lane = step->result.lanes[i];
        Term poison = evaluated(probe, value.lanes[i].poison);
        if (lane.state == LANE_POISON) {
            expect(probe, inst, !has_exact_poison || term_is_true(t, poison), "it is not poison");
            tally->poison++;
            continue;
        }
        expect(probe, inst, term_is_false(t, poison), "it is poison");
        Term difference = term_xor(t, evaluated(probe, value.lanes[i].bits), term_constant(t, lane.bits));
        if (flat_picks_either_zero(inst) && bits_trailing_zeros(lane.bits) >= lane.bits.width - 1)
            difference = term_zext(t, difference, lane.bits.width - 1);
        expect(probe, inst, term_is_true(t, term_is_zero(t, difference)), "the bits differ");
        tally->equal++;
    }
}

static void compare_function(Arena *arena, Random *random, const RandomOptions *options,
                             const Function *function, Tally *tally) {
    Scenario scenario = random_scenario(arena, random, options, function);
    Run run = interpret(arena, function, &scenario, &(RunOptions){.traces = true});
    Datum *values = NEW_ARRAY(arena, Datum, function->value_count);
    Arena scratch = {0};
    for (uint32_t i = 0; i < scenario.arguments.count; i++) values[i] = scenario.arguments.items[i];
    FOR_EACH (step, &run.trace) {
        /* The trace does not show what an argument's attributes made of it. */
        bool is_plain = true;
        FOR_EACH (operand, &step->inst->operands)
            is_plain &= !as_argument(*operand) || !as_argument(*operand)->attrs.count;
        for (int is_symbolic = 0; is_symbolic < 2 && is_plain && flat_computes(step->inst); is_symbolic++) {
            Probe *probe = probe_new(&scratch, function->global.module, values, is_symbolic);
            probe->run = &run;
            compare_step(probe, step, tally);
            arena_reset(&scratch);
        }
        values[step->inst->value.index] = step->result;
    }
    arena_free(&scratch);
}

static void each_operation_gives_what_the_interpreter_does(void **state) {
    static const uint32_t feature_sets[] = {
        RANDOM_POISON,
        RANDOM_WIDE | RANDOM_VECTORS | RANDOM_AGGREGATES | RANDOM_POISON | RANDOM_CHOICES,
        RANDOM_MEMORY | RANDOM_ADDRESSES | RANDOM_VECTORS,
        RANDOM_FLOATS | RANDOM_BFLOAT | RANDOM_VECTORS,
    };
    const char *seed = getenv("LOCKSTEP_SEED");
    Tally all = {0};
    for (size_t set = 0; set < COUNT_OF(feature_sets); set++) {
        Random random = {set + (seed ? 16 * strtoull(seed, NULL, 10) : 0)};
        RandomOptions options = {.features = feature_sets[set], .size = SIZE};
        const Module *module = must_read(*state, random_module(*state, &random, &options, FUNCTIONS).data);
        uint32_t before = all.equal;
        for (uint32_t i = 0; i < FUNCTIONS; i++)
            compare_function(*state, &random, &options,
                             function_named(module, arena_printf(*state, "f%u", i)), &all);
        assert_true(all.equal - before > 10 * FUNCTIONS);
    }
    assert_true(all.poison > FUNCTIONS && all.undefined > 0);
}

/* Floats come from integers here, and from beside those, so that they lie at the edges of the conversions. */
static void the_steps_that_llc_takes_give_what_the_interpreter_does(void **state) {
    enum { RUNS = 120 };
    static const char *const rows[][2] = {
        {"i128", "mul i128 %a, %b"},
        {"i24", "sdiv i24 %a, %b"},
        {"<7 x i8>", "call i8 @llvm.vector.reduce.smax.v7i8(<7 x i8> %a)"},
        {"i136", "add i136 %a, %b\nsub i136 %a, %b"},
        {"i96", "mul i96 %a, %b"},
        {"<2 x i64>", "mul <2 x i64> %a, %b"},
        {"<3 x i64>", "call i64 @llvm.vector.reduce.mul.v3i64(<3 x i64> %a)"},
        {"i128", "call i128 @llvm.ctpop.i128(i128 %a)"},
        {"i128", "call {i128, i1} @llvm.umul.with.overflow.i128(i128 %a, i128 %b)"},
        {"i128", "and i128 %b, 127\n%y = lshr i128 -1, %x\n%z = udiv i128 -1, %y\n%w = add i128 %z, 1\n"
                 "call {i128, i1} @llvm.umul.with.overflow.i128(i128 %y, i128 %z)\n"
                 "call {i128, i1} @llvm.umul.with.overflow.i128(i128 %w, i128 %y)"},
        {"<2 x i32>", "and <2 x i32> %b, splat (i32 31)\nshl <2 x i32> %a, %x"},
        {"i64", "uitofp i64 %a to double\n%y = fsub double %x, 0.75\nfptoui double %y to i64\n"
                "call i64 @llvm.fptoui.sat.i64.f64(double %y)"},
        {"i64", "uitofp i64 %a to float\nfptoui float %x to i64"},
        {"<2 x i64>", "uitofp <2 x i64> %a to <2 x double>\nfptoui <2 x double> %x to <2 x i64>"},
        {"<2 x i32>", "uitofp <2 x i32> %a to <2 x float>\nfptoui <2 x float> %x to <2 x i32>"},
        {"<2 x i32>", "uitofp <2 x i32> %a to <2 x double>\n%y = fsub <2 x double> %x, splat (double 0.5)\n"
                      "fptoui <2 x double> %y to <2 x i32>"},
        {"float", "call float @llvm.minimum.f32(float %a, float %b)\n"
                  "call float @llvm.maximumnum.f32(float %a, float %b)"},
        {"half",
         "call half @llvm.maximum.f16(half %a, half %b)\ncall half @llvm.minimumnum.f16(half %a, half %b)"},
    };
    Random random = {1};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *text = arena_printf(*state, "define void @f(%s %%a, %s %%b) {\n%%x = %s\nret void\n}",
                                        rows[i][0], rows[i][0], rows[i][1]);
        const Function *function = function_named(must_read(*state, text), "f");
        Tally tally = {0};
        for (uint32_t run = 0; run < RUNS; run++)
            compare_function(*state, &random, &(RandomOptions){0}, function, &tally);
        assert_true(tally.equal >= RUNS / 2);
    }
}

/* The first instruction of a function of %a and %b, and the variables that stand for them. */
typedef struct {
    Terms *t;
    Term a, b;
    FlatLane result;
    const char *unsupported;
} Shaped;

static FlatValue shaped_operand(void *context, const Value *value) {
    return (FlatValue){(FlatLane *)context + value->index, 1};
}
static void ignore(void *context, Term condition) { (void)context, (void)condition; }

static Shaped shaped(void **state, const char *type, const char *instruction) {
    const Module *module =
        must_read(*state, arena_printf(*state, "define void @f(%s %%a, %s %%b) {\n%%r = %s\nret void\n}",
                                       type, type, instruction));
    const Function *function = function_named(module, "f");
    Terms *t = terms_new(*state, true);
    FlatLane operands[2];
    for (uint32_t i = 0; i < 2; i++)
        operands[i] = (FlatLane){
            .bits = term_variable(
                t, "x", (uint32_t)layout_bit_size(&module->layout, function->arguments.items[i]->value.type),
                0),
            .poison = term_bool(t, false),
            .root = 7};
    Flat flat = {.arena = *state,
                 .terms = t,
                 .module = module,
                 .context = operands,
                 .value = shaped_operand,
                 .require = ignore};
    FlatLane result = flat_compute(&flat, function->blocks.items[0]->first).lanes[0];
    return (Shaped){t, operands[0].bits, operands[1].bits, result, flat.unsupported};
}

static void terms_have_the_shape_of_the_machines(void **state) {
    Shaped s = shaped(state, "i32", "shl i32 %a, %b");
    assert_int_equal(s.result.bits.id, term_shl(s.t, s.a, term_and(s.t, s.b, term_u64(s.t, 32, 31))).id);
    s = shaped(state, "i64", "urem i64 %a, 10");
    Term ten = term_u64(s.t, 64, 10);
    assert_int_equal(s.result.bits.id, term_sub(s.t, s.a, term_mul(s.t, ten, term_udiv(s.t, s.a, ten))).id);
    s = shaped(state, "double", "fsub double %a, %b");
    Float a = {{11, 53}, s.a}, b = {{11, 53}, s.b};
    assert_int_equal(s.result.bits.id,
                     fp_some_nan(s.t, fp_add(s.t, a, fp_negated(s.t, b)), s.a, s.b).bits.id);
    s = shaped(state, "double", "fmul double %a, 2.0");
    assert_int_equal(s.result.bits.id, fp_some_nan(s.t, fp_add(s.t, a, a), s.a, s.a).bits.id);
    s = shaped(state, "double", "fcmp olt double %a, %b");
    Term is_unordered = term_or(s.t, fp_is_nan(s.t, a), fp_is_nan(s.t, b));
    assert_int_equal(s.result.bits.id, term_and(s.t, term_not(s.t, is_unordered), fp_less(s.t, a, b)).id);
}

static void a_routine_gives_the_term_of_its_operation(void **state) {
    static const char *const rows[][3] = {
        {"fmod", "double", "frem double %a, %b"},
        {"floorf", "float", "call float @llvm.floor.f32(float %a)"},
        {"pow", "double", "call double @llvm.pow.f64(double %a, double %b)"},
        {"__modti3", "i128", "srem i128 %a, %b"},
        {"__floatuntidf", "i128", "uitofp i128 %a to double"},
        {"__fixsfti", "float", "fptosi float %a to i128"},
        {"__extendhfsf2", "half", "fpext half %a to float"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Shaped s = shaped(state, rows[i][1], rows[i][2]);
        Term is_defined,
            result = routine_result(s.t, routine_named(str_of(rows[i][0])), (Term[]){s.a, s.b}, &is_defined);
        assert_int_equal(result.id, s.result.bits.id);
    }
    assert_null(routine_named(STR("printf")));
}

static void undef_survives_only_a_copy_and_a_root_only_an_offset(void **state) {
    assert_true(shaped(state, "i8", "extractelement <2 x i8> <i8 1, i8 undef>, i32 1").result.is_undef);
    assert_false(shaped(state, "i8", "add i8 undef, 0").result.is_undef);
    Shaped frozen = shaped(state, "i8", "freeze i8 poison");
    assert_true(!frozen.result.is_undef && term_is_false(frozen.t, frozen.result.poison));
    assert_int_equal(shaped(state, "ptr", "getelementptr i32, ptr %a, i64 3").result.root, 7);
    assert_int_equal(shaped(state, "i64", "add i64 %a, 4").result.root, 0);
}

static void what_is_not_modelled_is_named(void **state) {
    assert_contains(shaped(state, "x86_fp80", "fadd x86_fp80 %a, %b").unsupported, "x86_fp80");
    assert_contains(shaped(state, "ptr", "addrspacecast ptr %a to ptr addrspace(256)").unsupported,
                    "address space 256");
    const Module *module =
        must_read(*state, "define void @f() \"denormal-fp-math\"=\"preserve-sign\" { ret void }\n"
                          "define void @g() { ret void }");
    assert_contains(flat_obstacle(*state, function_named(module, "f")), "preserve-sign");
    assert_null(flat_obstacle(*state, function_named(module, "g")));
}

static void an_initializer_gives_its_bytes_but_not_its_padding(void **state) {
    const Module *module =
        must_read(*state, "@g = constant { i8, i16, [2 x i8], <4 x i4>, i8 } { i8 1, i16 770, [2 x i8] "
                          "c\"ab\", <4 x i4> <i4 1, i4 2, i4 3, i4 4>, i8 undef }");
    static const int bytes[] = {1, -1, 2, 3, 'a', 'b', 0x21, 0x43, -1, -1, -1};
    Probe *probe = probe_new(*state, module, NULL, false);
    for (size_t i = 0; i < COUNT_OF(bytes); i++) {
        Term byte;
        bool is_there = flat_initial_byte(&probe->flat, module_find(module, STR("g")), i, &byte);
        assert_int_equal(is_there, bytes[i] >= 0);
        if (is_there) assert_int_equal(byte.id, term_u64(probe->flat.terms, 8, (uint64_t)bytes[i]).id);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IR_TEST(each_operation_gives_what_the_interpreter_does),
        IR_TEST(the_steps_that_llc_takes_give_what_the_interpreter_does),
        IR_TEST(terms_have_the_shape_of_the_machines),
        IR_TEST(a_routine_gives_the_term_of_its_operation),
        IR_TEST(undef_survives_only_a_copy_and_a_root_only_an_offset),
        IR_TEST(what_is_not_modelled_is_named),
        IR_TEST(an_initializer_gives_its_bytes_but_not_its_padding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
