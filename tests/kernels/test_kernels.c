/* Whole kernels through the AMDGPU generator, run over a grid. */
#include "tests/kernels/launching.h"
#include "tests/kernels/random_kernel.h"

#include <stddef.h>

#define FOR_EACH_CHIP(chip) for (AmdgpuChip chip = CHIP_KAVERI; (chip) <= CHIP_GFX900; (chip)++)

enum { ITEMS = 200, GROUP = 128, WIDTH = 20, HEIGHT = ITEMS / WIDTH, BINS = 64, LIMIT = 12 };

typedef struct {
    uint32_t out[ITEMS], a[ITEMS], b[ITEMS];
} Buffers;

static void add_vectors(Buffers *m) {
    for (uint32_t i = 0; i < ITEMS; i++) m->out[i] = m->a[i] + m->b[i];
}

static void saxpy(Buffers *m) {
    for (uint32_t i = 0; i < ITEMS; i++) {
        float x, y;
        memcpy(&x, &m->a[i], sizeof x);
        memcpy(&y, &m->out[i], sizeof y);
        y += 2 * x;
        memcpy(&m->out[i], &y, sizeof y);
    }
}

static void reduce(Buffers *m) {
    m->out[0] = m->out[1] = 0;
    for (uint32_t i = 0; i < ITEMS; i++) m->out[i / GROUP] += m->a[i];
}

static void transpose(Buffers *m) {
    for (uint32_t i = 0; i < ITEMS; i++) m->out[i % WIDTH * HEIGHT + i / WIDTH] = m->a[i];
}

static void count_bytes(Buffers *m) {
    for (uint32_t i = 0; i < ITEMS; i++) m->out[((const uint8_t *)m->a)[i] % BINS]++;
}

static void count_steps(Buffers *m) {
    for (uint32_t i = 0; i < ITEMS; i++) {
        m->out[i] = 0;
        for (uint32_t x = m->b[i]; x > 1 && m->out[i] < LIMIT; m->out[i]++) x = x % 2 ? 3 * x + 1 : x / 2;
    }
}

enum { A = offsetof(Buffers, a), B = offsetof(Buffers, b), TWO_AS_FLOAT = 0x40000000 };

static const struct {
    const char *file;
    void (*reference)(Buffers *);
    Launch launch;
} opencl_kernels[] = {
    {"vector-add", add_vectors, {"vector_add", .pointer_count = 3, {0, A, B}, {ITEMS}, {2}, {GROUP}}},
    {"saxpy", saxpy, {"saxpy", .pointer_count = 2, {0, A}, {TWO_AS_FLOAT, ITEMS}, {2}, {GROUP}}},
    {"reduction", reduce, {"reduction", .pointer_count = 2, {0, A}, {ITEMS}, {2}, {GROUP}}},
    {"transpose", transpose, {"transpose", .pointer_count = 2, {0, A}, {WIDTH, HEIGHT}, {2, 1}, {16, 16}}},
    {"histogram", count_bytes, {"histogram", .pointer_count = 2, {0, A}, {ITEMS}, {2}, {GROUP}}},
    {"divergent-loop",
     count_steps,
     {"divergent_loop", .pointer_count = 2, {0, B}, {LIMIT, ITEMS}, {2}, {GROUP}}},
};

static void run_opencl_kernels(const Program *program) {
    Random random = {1};
    Buffers start;
    for (uint32_t i = 0; i < ITEMS; i++) {
        start.out[i] = TWO_AS_FLOAT + random_below(&random, 1 << 26);
        start.a[i] = TWO_AS_FLOAT + random_below(&random, 1 << 26);
        start.b[i] = i;
    }
    for (size_t i = 0; i < COUNT_OF(opencl_kernels); i++) {
        Buffers expected = start, actual = start;
        Launch launch = opencl_kernels[i].launch;
        launch.bytes = &actual;
        launch.size = sizeof actual;
        opencl_kernels[i].reference(&expected);
        must_launch(program, &launch);
        if (memcmp(&expected, &actual, sizeof actual) != 0)
            fail_msg("%s is wrong on %s", launch.kernel, chip_name(program->chip));
    }
}

static const char *opencl_ir(Arena *arena, AmdgpuChip chip, const char *options) {
    Text source = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(opencl_kernels); i++)
        text_printf(&source, "#include \"cases/amdgpu/%s.cl\"\n", opencl_kernels[i].file);
    return run_tool(arena,
                    arena_printf(arena,
                                 "clang-22 -x cl -target amdgcn-amd-amdhsa -mcpu=%s -nogpulib "
                                 "-I. %s -S -emit-llvm -o - -",
                                 chip_name(chip), options),
                    text_str(&source).data);
}

static void opencl_kernels_give_the_results_of_the_host(void **state) {
    FOR_EACH_CHIP(chip) {
        const char *ir = opencl_ir(*state, chip, "-O2");
        for (Compiler compiler = 0; compiler < COMPILER_COUNT; compiler++) {
            Program program = must_compile(*state, ir, chip, compiler);
            run_opencl_kernels(&program);
            if (compiler == BY_GENERATOR) must_assemble_and_link(&program);
        }
    }
}

static void unoptimized_kernels_run_with_code_object_4(void **state) {
    Program program = must_compile(*state, opencl_ir(*state, CHIP_KAVERI, "-O0 -mcode-object-version=4"),
                                   CHIP_KAVERI, BY_GENERATOR);
    assert_contains(program.text, ".amdhsa_code_object_version 4");
    run_opencl_kernels(&program);
}

static void random_control_flow_agrees_with_llc(void **state) {
    enum { KERNELS = 8, LANES = 40 };
    Arena *arena = *state;
    Text text = {.arena = arena};
    Random random = {7};
    for (uint32_t i = 0; i < KERNELS; i++) add_random_kernel(&text, arena_printf(arena, "k%u", i), &random);
    const char *ir =
        run_tool(arena, "opt-22 -mtriple=amdgcn-amd-amdhsa -passes=mem2reg -S", text_str(&text).data);
    Program programs[] = {must_compile(arena, ir, CHIP_GFX900, BY_LLC),
                          must_compile(arena, ir, CHIP_GFX900, BY_GENERATOR),
                          must_compile(arena, ir, CHIP_KAVERI, BY_GENERATOR),
                          must_compile(arena, ir, CHIP_GFX900, BY_PLAIN_LOWERING)};
    for (uint32_t i = 0; i < 2 * KERNELS; i++) {
        uint32_t results[COUNT_OF(programs)][LANES] = {0}, seed = random_below(&random, 1000);
        for (size_t p = 0; p < COUNT_OF(programs); p++) {
            must_launch(&programs[p],
                        &(Launch){arena_printf(arena, "k%u", i / 2), results[p], sizeof results[p], 1,
                                  .words = {seed}, .group_size = {LANES}});
            if (memcmp(results[p], results[0], sizeof results[0]) != 0)
                fail_msg("k%u differs in program %zu", i / 2, p);
        }
    }
}

static void each_feature_writes_what_it_should(void **state) {
    static const struct {
        const char *kernel;
        uint32_t words[5];
    } features[] = {{"arguments", {0xffffff82, 1, 7, 0x1234, 1}},
                    {"globals", {30, 77, UINT32_MAX, 0}},
                    {"spaces", {1, 2, 3, 1, UINT32_MAX}},
                    {"bytes", {0x03020101, 0x08070605, 0x0c0b0a09, 0x110f0e0d, 0x111111}},
                    {"atomics", {2, 1, 9, (uint32_t)-4, 7}},
                    {"vectors", {7, 2, 9, 4, 27}}};
    const char *ir = file_text(*state, "tests/kernels/features.ll");
    const char *older = arena_printf(
        *state, "%s!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"amdhsa_code_object_version\", i32 400}\n",
        ir);
    FOR_EACH_CHIP(chip)
    for (Compiler compiler = 0; compiler < BY_LLC; compiler++) {
        Program program = must_compile(*state, compiler == BY_GENERATOR ? ir : older, chip, compiler);
        if ((compiler == BY_GENERATOR) == (chip == CHIP_GFX900)) must_assemble_and_link(&program);
        for (size_t i = 0; i < COUNT_OF(features); i++) {
            uint32_t words[5] = {0};
            must_launch(&program, &(Launch){features[i].kernel, words, sizeof words, 1,
                                            .words = {0x07060182, 0x12345678}});
            assert_memory_equal(words, features[i].words, sizeof words);
        }
    }
}

static void updates_that_the_hardware_lacks_are_retried_until_each_lane_has_won(void **state) {
    FOR_EACH_CHIP(chip) {
        Program program =
            must_compile(*state, file_text(*state, "tests/kernels/features.ll"), chip, BY_GENERATOR);
        uint32_t words[3] = {0, 0x44f02211, 0}, expected[] = {0x41a00000, 0x44042211, 20 * 19 / 2};
        must_launch(&program, &(Launch){"retries", words, sizeof words, 1, .group_size = {20}});
        assert_memory_equal(words, expected, sizeof words);
    }
}

static void each_fault_miscompiles_its_case(void **state) {
#define AS_SPELLING(name, spelling, effect) spelling,
    static const char *const spellings[] = {BACKEND_FAULTS(AS_SPELLING)};
    FOR_EACH_CHIP(chip)
    for (uint32_t fault = X86_FAULT_COUNT; fault < BACKEND_FAULT_COUNT; fault++) {
        const char *ir =
            file_text(*state, arena_printf(*state, "cases/amdgpu/fault-%s.ll", spellings[fault]));
        uint32_t right[8] = {0}, wrong[8] = {0};
        Program sound = must_compile(*state, ir, chip, BY_GENERATOR);
        Program faulty =
            try_to_compile(*state, ir, chip, BY_GENERATOR, 1U << fault, &(Diag){.arena = *state});
        Launch launch = {"f", right, sizeof right, 1, .words = {1}, .group_size = {4}};
        must_launch(&sound, &launch);
        launch.bytes = wrong;
        GpuEnding ending = try_to_launch(&faulty, &launch).ending;
        assert_true(ending == GRID_UNWAITED || ending == GRID_BAD_ACCESS ||
                    (ending == GRID_FINISHED && memcmp(right, wrong, sizeof right) != 0));
    }
}

static void shared_values_stay_in_the_scalar_unit(void **state) {
    const char *ir =
        "define amdgpu_kernel void @f(ptr addrspace(1) %out, ptr addrspace(1) MARK %in) {\n"
        "  %n = load i32, ptr addrspace(1) %in\n  %c = icmp eq i32 %n, 3\n  br i1 %c, label %yes, label %no\n"
        "yes:\n  store i32 1, ptr addrspace(1) %out\n  br label %no\nno:\n  ret void\n}\n";
    const char *text =
        must_compile(*state, filled_in(*state, ir, "MARK", "noalias readonly"), CHIP_GFX900, BY_GENERATOR)
            .text;
    assert_contains(text, "s_cbranch_scc");
    assert_null(strstr(text, "exec"));
    assert_contains(must_compile(*state, filled_in(*state, ir, "MARK", ""), CHIP_GFX900, BY_GENERATOR).text,
                    "global_load_dword");
}

static void what_cannot_be_lowered_is_an_error_with_its_line(void **state) {
    static const char *const rows[][2] = {
        {"call void @elsewhere()", "a call of @elsewhere"},
        {"call void %p()", "an indirect call"},
        {"call void @again()", "a recursive call"},
        {"%x = zext i32 %n to i128", "a value of type i128"},
        {"%x = frem float 1.0, 2.0", "this 'frem'"},
        {"%x = call float @llvm.sin.f32(float 1.0)", "a call of @llvm.sin.f32"},
        {"%x = alloca i32, i32 %n, addrspace(5)", "a dynamic alloca"},
        {"%x = alloca [200000 x i8], addrspace(5)", "more than 131056 bytes of private memory"},
        {"call void @llvm.memset.p0.i32(ptr %p, i8 0, i32 %n, i1 false)", "@llvm.memset.p0.i32 with a size"},
        {"%x = atomicrmw fadd ptr %p, half 1.0 monotonic", "this atomic 'fadd'"},
        {"br i1 %c, label %a, label %b a: br label %b b: br i1 %c, label %a, label %d d:",
         "a loop with several entries"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Diag diag = {.arena = *state};
        const char *ir = arena_printf(
            *state,
            "define amdgpu_kernel void @f(ptr %%p, i32 %%n, i1 %%c) {\n"
            "%s ret void } declare void @elsewhere() define void @again() { call void @again() ret void }\n",
            rows[i][0]);
        assert_null(try_to_compile(*state, ir, CHIP_GFX900, BY_GENERATOR, 0, &diag).text);
        assert_contains(diag.message, "t.ll:2:");
        assert_contains(diag.message, arena_printf(*state, "cannot lower %s", rows[i][1]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IR_TEST(opencl_kernels_give_the_results_of_the_host),
        IR_TEST(unoptimized_kernels_run_with_code_object_4),
        IR_TEST(random_control_flow_agrees_with_llc),
        IR_TEST(each_feature_writes_what_it_should),
        IR_TEST(updates_that_the_hardware_lacks_are_retried_until_each_lane_has_won),
        IR_TEST(each_fault_miscompiles_its_case),
        IR_TEST(shared_values_stay_in_the_scalar_unit),
        IR_TEST(what_cannot_be_lowered_is_an_error_with_its_line)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
