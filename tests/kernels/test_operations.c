/* Each operation, in the vector unit and in the scalar unit, against the same function on this CPU. */
#include "tests/kernels/launching.h"

#include <dlfcn.h>
#include <inttypes.h>

enum { LANES = 32, SCALAR_SAMPLES = 4 };

/* Each makes %r of type T from %a, %b and %c. %d is a divisor that is safe, and %s a shift amount. */
#define CALL(name, arguments) "%r = call T @llvm." name "(" arguments ")"
#define TEST(test) "%t = " test "\n%r = select i1 %t, T %a, T %c"
#define CHECKED(name) \
    "%p = call {T, i1} @llvm." name ".with.overflow(T %a, T %b)\n" TEST("extractvalue {T, i1} %p, 1")
static const char *const integer_operations[] = {"%r = add T %a, %b",
                                                 "%r = sub T %a, %b",
                                                 "%r = mul T %a, %b",
                                                 "%r = udiv T %a, %d",
                                                 "%r = sdiv T %a, %d",
                                                 "%r = urem T %a, %d",
                                                 "%r = srem T %a, %d",
                                                 "%r = udiv T %a, 7",
                                                 "%r = urem T %a, 10",
                                                 "%r = sdiv T %a, -6",
                                                 "%r = srem T %a, 8",
                                                 "%r = udiv T %a, -3",
                                                 "%r = shl T %a, %s",
                                                 "%r = lshr T %a, %s",
                                                 "%r = ashr T %a, %s",
                                                 TEST("icmp slt T %a, %b"),
                                                 TEST("icmp uge T %a, %b"),
                                                 TEST("icmp ne T %a, %b"),
                                                 CALL("abs", "T %a, i1 false"),
                                                 CALL("smax", "T %a, T %b"),
                                                 CALL("umin", "T %a, T %b"),
                                                 CALL("ctpop", "T %a"),
                                                 CALL("ctlz", "T %a, i1 false"),
                                                 CALL("cttz", "T %a, i1 false"),
                                                 CALL("bitreverse", "T %a"),
                                                 CALL("fshl", "T %a, T %b, T %c"),
                                                 CALL("fshr", "T %a, T %b, T %c"),
                                                 CALL("sadd.sat", "T %a, T %b"),
                                                 CALL("ssub.sat", "T %a, T %b"),
                                                 CALL("uadd.sat", "T %a, T %b"),
                                                 CALL("usub.sat", "T %a, T %b"),
                                                 CALL("scmp", "T %a, T %b"),
                                                 CHECKED("smul"),
                                                 CHECKED("umul")};
#define THROUGH(kind, type, low, high)                                                        \
    "%m = call T @llvm.maxnum(T %a, T " low ")\n%n = call T @llvm.minnum(T %m, T " high ")\n" \
    "%i = fpto" kind "i T %n to " type "\n%j = xor " type " %i, 3\n%r = " kind "itofp " type " %j to T"
static const char *const float_operations[] = {"%r = fadd T %a, %b",
                                               "%r = fsub T %a, %b",
                                               "%r = fmul T %a, %b",
                                               "%r = fdiv T %a, %b",
                                               "%r = fneg T %a",
                                               TEST("fcmp ult T %a, %b"),
                                               TEST("fcmp one T %a, %b"),
                                               TEST("fcmp oge T %a, %b"),
                                               TEST("fcmp ueq T %a, %b"),
                                               TEST("call i1 @llvm.is.fpclass(T %a, i32 148)"),
                                               CALL("sqrt", "T %a"),
                                               CALL("fma", "T %a, T %b, T %c"),
                                               CALL("copysign", "T %a, T %b"),
                                               CALL("maximum", "T %a, T %b"),
                                               CALL("floor", "T %a"),
                                               CALL("round", "T %a"),
                                               "%r = sitofp i64 %x to T",
                                               "%r = uitofp i64 %x to T",
                                               THROUGH("s", "i64", "-1.0e10", "1.0e10"),
                                               THROUGH("u", "i64", "0.0", "1.0e10"),
                                               THROUGH("s", "i16", "-1.0e4", "1.0e4")};

static const char integer_frame[] =
    "%a = trunc i64 %x to T\n%b = trunc i64 %y to T\n%c = trunc i64 %z to T\n%s = urem T %b, WIDTH\n"
    "%b1 = add T %b, 1\n%unsafe = icmp ult T %b1, 2\n%d = select i1 %unsafe, T 3, T %b\nBODY\n%result = zext "
    "T %r to i64\n";
static const char float_frame[] =
    "%ai = trunc i64 %x to iWIDTH\n%bi = trunc i64 %y to iWIDTH\n%ci = trunc i64 %z to iWIDTH\n"
    "%a = bitcast iWIDTH %ai to T\n%b = bitcast iWIDTH %bi to T\n%c = bitcast iWIDTH %ci to T\nBODY\n"
    "%nan = fcmp uno T %r, %r\n%ri = bitcast T %r to iWIDTH\n%bits = zext iWIDTH %ri to i64\n"
    "%result = select i1 %nan, i64 -1, i64 %bits\n";

/* By work-item ids the operands are divergent, and by work-group ids they are not. */
static const char kernel_frame[] =
    "define amdgpu_kernel void @NAME.ID(ptr addrspace(1) %out, ptr addrspace(4) %in) {\n"
    "%id = call i32 @llvm.amdgcn.ID.id.x()\n%from = getelementptr [3 x i64], ptr addrspace(4) %in, i32 %id\n"
    "%all = load [3 x i64], ptr addrspace(4) %from\n%x = extractvalue [3 x i64] %all, 0\n"
    "%y = extractvalue [3 x i64] %all, 1\n%z = extractvalue [3 x i64] %all, 2\n%r = call i64 @NAME(i64 %x, "
    "i64 %y, i64 %z)\n"
    "%to = getelementptr i64, ptr addrspace(1) %out, i32 %id\nstore i64 %r, ptr addrspace(1) %to\nret "
    "void\n}\n";

typedef struct {
    const char *name, *body;
    uint32_t width;
    bool is_float;
} Operation;

typedef struct {
    Arena *arena;
    Text functions;
    VEC(Operation) operations;
} Batch;

static void add_operation(Batch *batch, const char *body, uint32_t width, bool is_float) {
    Arena *arena = batch->arena;
    const char *name = arena_printf(arena, "f%u", batch->operations.count);
    const char *text = filled_in(arena, is_float ? float_frame : integer_frame, "BODY", body);
    text = filled_in(arena, text, "WIDTH", arena_printf(arena, "%u", width));
    text = filled_in(arena, text, "T",
                     !is_float     ? arena_printf(arena, "i%u", width)
                     : width == 32 ? "float"
                                   : "double");
    text = filled_in(arena, filled_in(arena, text, "trunc i64 %x to i64", "freeze i64 %x"),
                     "trunc i64 %y to i64", "freeze i64 %y");
    text = filled_in(arena, filled_in(arena, text, "trunc i64 %z to i64", "freeze i64 %z"), "zext i64",
                     "bitcast i64");
    text_printf(&batch->functions, "define i64 @%s(i64 %%x, i64 %%y, i64 %%z) {\n%sret i64 %%result\n}\n",
                name, text);
    VEC_PUSH(arena, &batch->operations, (Operation){name, body, width, is_float});
}

static uint64_t sample(Arena *arena, const Operation *operation, Random *random) {
    uint32_t width = operation->width;
    if (random_one_in(random, 2)) return bits_random_edgy(arena, width, random).word;
    uint64_t bits = random_next(random);
    if (!operation->is_float) return bits >> random_below(random, 64);
    /* An exponent near zero, where there are both whole and fractional digits. */
    uint32_t digits = width == 32 ? 23 : 52, bias = width == 32 ? 127 : 1023;
    return random_one_in(random, 3) ? bits
                                    : (bits & ~((2 * (uint64_t)bias + 1) << digits)) |
                                          (uint64_t)(bias - 4 + random_below(random, 40)) << digits;
}

static void compare(const Program *program, const Operation *operation, void *library, Random *random) {
    uint64_t (*native)(uint64_t, uint64_t, uint64_t);
    find_function(library, operation->name, &native);
    for (uint32_t is_scalar = 0; is_scalar < 2; is_scalar++) {
        struct {
            uint64_t out[LANES], in[LANES][3];
        } memory = {0};
        uint32_t count = is_scalar ? SCALAR_SAMPLES : LANES;
        for (uint32_t i = 0; i < 3 * count; i++)
            memory.in[i / 3][i % 3] = sample(program->arena, operation, random);
        const char *kernel =
            arena_printf(program->arena, "%s.%s", operation->name, is_scalar ? "workgroup" : "workitem");
        must_launch(program, &(Launch){kernel,
                                       &memory,
                                       sizeof memory,
                                       2,
                                       {0, sizeof memory.out},
                                       .groups = {is_scalar ? count : 1},
                                       {is_scalar ? 1 : count}});
        for (uint32_t i = 0; i < count; i++) {
            const uint64_t *in = memory.in[i];
            if (memory.out[i] != native(in[0], in[1], in[2]))
                fail_msg("%s on %s, %u bits of %" PRIx64 ", %" PRIx64 " and %" PRIx64 " gave %" PRIx64
                         ":\n%s",
                         kernel, chip_name(program->chip), operation->width, in[0], in[1], in[2],
                         memory.out[i], operation->body);
        }
    }
}

/* The chips differ in their carries, wide shifts and high products. They take turns at the rest. */
static bool runs_on(const Batch *batch, uint32_t index, AmdgpuChip chip) {
    const Operation *operation = &batch->operations.items[index];
    return (operation->width == 64 && !operation->is_float) || index % 2 == chip;
}

static void each_operation_agrees_with_this_cpu(void **state) {
    Batch batch = {*state, {.arena = *state}, {0}};
    static const uint32_t odd_widths[] = {8, 16, 24, 40};
    for (size_t i = 0; i < COUNT_OF(integer_operations); i++)
        add_operation(&batch, integer_operations[i], odd_widths[i % COUNT_OF(odd_widths)], false);
    for (uint32_t width = 32; width <= 64; width += 32) {
        for (size_t i = 0; i < COUNT_OF(integer_operations); i++)
            add_operation(&batch, integer_operations[i], width, false);
        for (size_t i = 0; i < COUNT_OF(float_operations); i++)
            add_operation(&batch, float_operations[i], width, true);
        add_operation(&batch, CALL("bswap", "T %a"), width, false);
    }
    void *library = compile_and_load(*state, text_str(&batch.functions), false);
    Random random = {1};
    for (AmdgpuChip chip = CHIP_KAVERI; chip <= CHIP_GFX900; chip++) {
        Text ir = {.arena = *state};
        text_add(&ir, text_str(&batch.functions));
        for (uint32_t i = 0; i < batch.operations.count; i++) {
            if (!runs_on(&batch, i, chip)) continue;
            const char *kernel = filled_in(*state, kernel_frame, "NAME", batch.operations.items[i].name);
            text_printf(&ir, "%s%s", filled_in(*state, kernel, "ID", "workitem"),
                        filled_in(*state, kernel, "ID", "workgroup"));
        }
        Program program = must_compile(*state, text_str(&ir).data, chip, BY_GENERATOR);
        must_assemble_and_link(&program);
        for (uint32_t i = 0; i < batch.operations.count; i++)
            if (runs_on(&batch, i, chip)) compare(&program, &batch.operations.items[i], library, &random);
    }
    dlclose(library);
}

int main(void) {
    const struct CMUnitTest tests[] = {IR_TEST(each_operation_agrees_with_this_cpu)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
