/* The generator's code computes what clang's and the interpreter do, and passes values where clang's expects
 * them. */
#include "tests/backends/generating.h"

#include <dlfcn.h>
#include <stdlib.h>

enum { SLOT_BYTES = 64, SLOT_COUNT = 24, LOWERINGS = 2 };

typedef struct {
    _Alignas(SLOT_BYTES) uint64_t words[SLOT_COUNT][SLOT_BYTES / 8];
} Slots;

#define INTEGERS "i1 i7 i8 i16 i32 i33 i64 i100 i128 i200"
#define DIVISIBLE "i7 i16 i32 i33 i64 i128"
#define FLOATS "half float double fp128"
#define ATOMIC "i8 i16 i32 i64"
#define SMALL                                                                                           \
    "%byte = load i8, ptr %pb %rest = urem i8 %byte, $W %long = zext i8 %rest to i256 %n = trunc i256 " \
    "%long to $T "
#define DIVISOR                                                                  \
    "%half = lshr $T %b, 1 %positive = or $T %half, 2 %odd = trunc $T %b to i1 " \
    "%negative = sub $T 0, %positive %n = select i1 %odd, $T %negative, $T %positive "
#define GIVES(type, expression) "%r = " expression " store " type " %r, ptr %out"
/* Which NaN comes out is left open. */
#define GIVES_FLOAT(type, expression)                                                \
    "%r = " expression " %nan = fcmp uno " type " %r, %r %k = select i1 %nan, " type \
    " zeroinitializer, " type " %r store " type " %k, ptr %out store i1 %nan, ptr %flag"

/* One function for each type $T of width $W and each choice $O. Its operands are %a, %b and %c. */
static const struct {
    const char *types, *choices, *body;
} operations[] = {
    {INTEGERS, "add sub mul", GIVES("$T", "$O $T %a, %b")},
    {"i7 i16 i33 i64 i100 i128 i200", "shl lshr ashr", SMALL GIVES("$T", "$O $T %a, %n")},
    {"i128 i200", "1 64 70", "%l = shl $T %a, $O %s = ashr $T %b, $O " GIVES("$T", "xor $T %l, %s")},
    {DIVISIBLE, "udiv sdiv urem srem", DIVISOR GIVES("$T", "$O $T %a, %n")},
    {"i8 i32 i64", "1 2 3 7 14 16 100 -3 -7 -16 -128",
     "%u = udiv $T %a, $O %s = sdiv $T %a, $O store $T %u, ptr %flag %v = urem $T %b, $O %t = srem $T %c, $O "
     "%x = xor $T %s, %v " GIVES("$T", "add $T %x, %t")},
    {"i1 i8 i33 i128 i200", "eq ugt ule slt sge", GIVES("i1", "icmp $O $T %a, %b")},
    {INTEGERS, "smax umin sadd.sat usub.sat", GIVES("$T", "call $T @llvm.$O($T %a, $T %b)")},
    {"i8 i32 i64 i100", "sadd usub smul umul",
     "%p = call {$T, i1} @llvm.$O.with.overflow($T %a, $T %b) %o = extractvalue {$T, i1} %p, 1 "
     "store i1 %o, ptr %flag " GIVES("$T", "extractvalue {$T, i1} %p, 0")},
    {INTEGERS, "ctlz cttz abs", GIVES("$T", "call $T @llvm.$O($T %a, i1 false)")},
    {"i7 i32 i64 i100", "ctpop bitreverse", GIVES("$T", "call $T @llvm.$O($T %a)")},
    {"i8 i32 i33 i64 i128", "fshl fshr",
     "%t = call $T @llvm.$O($T %a, $T %a, $T %c) store $T %t, ptr %flag " GIVES(
         "$T", "call $T @llvm.$O($T %a, $T %b, $T %c)")},
    {"i8 i64", "xchg sub or nand max uinc_wrap udec_wrap usub_cond",
     "store $T %a, ptr %flag " GIVES("$T", "atomicrmw $O ptr %flag, $T %b seq_cst")},
    {ATOMIC, "%a %b",
     "store atomic $T %a, ptr %flag seq_cst, align 8 %p = cmpxchg ptr %flag, $T $O, $T %c seq_cst seq_cst "
     "fence seq_cst %x = atomicrmw xor ptr %flag, $T %b monotonic " GIVES("i1",
                                                                          "extractvalue {$T, i1} %p, 1")},
    {"float double", "fadd fsub",
     "store $T %a, ptr %flag %x = atomicrmw $O ptr %flag, $T 1.5 seq_cst " GIVES_FLOAT("$T",
                                                                                       "load $T, ptr %flag")},
    {FLOATS, "fadd fdiv frem", GIVES_FLOAT("$T", "$O $T %a, %b")},
    {"float fp128", "oeq ogt ole one ord ueq uge ult une", GIVES("i1", "fcmp $O $T %a, %b")},
    {"double", "oeq olt ogt une", "%x = fcmp $O $T %a, %b " GIVES("$T", "select i1 %x, $T %a, $T %b")},
    {"half float double", "minimum maximum copysign", GIVES_FLOAT("$T", "call $T @llvm.$O($T %a, $T %b)")},
    {"float double", "sqrt floor fabs", GIVES_FLOAT("$T", "call $T @llvm.$O($T %a)")},
    {FLOATS, "1 2 100 408 516", GIVES("i1", "call i1 @llvm.is.fpclass($T %a, i32 $O)")},
    {"i8 i32 i64 i128", "sitofp uitofp",
     "%f = $O $T %a to float store float %f, ptr %flag " GIVES("double", "$O $T %a to double")},
    {"float double", "i8 i32 i64 i128",
     "%u = call $O @llvm.fptoui.sat($T %a) store $O %u, ptr %flag " GIVES("$O",
                                                                          "call $O @llvm.fptosi.sat($T %a)")},
    {"double fp128", "half float", "%x = fptrunc $T %a to $O " GIVES_FLOAT("$T", "fpext $O %x to $T")},
};

static const char *next_word(Arena *arena, const char **list) {
    size_t size = strcspn(*list, " ");
    const char *word = size ? str_copy(arena, (Str){*list, size}).data : NULL;
    *list += size + ((*list)[size] == ' ');
    return word;
}

/* This parser wants each intrinsic declared, so LLVM's reads the module first, and declares them. */
static const char *with_declarations(Arena *arena, const Text *ir) {
    return run_tool(arena, "opt-22 -S -mtriple=x86_64-unknown-linux-gnu", text_str(ir).data);
}

static const char *operation_function(Arena *arena, uint32_t number, const char *body, const char *type,
                                      const char *choice) {
    const char *text = arena_printf(
        arena,
        "define void @f%u(ptr %%in, ptr %%out) { %%pb = getelementptr i8, ptr %%in, i64 64 "
        "%%pc = getelementptr i8, ptr %%in, i64 128 %%flag = getelementptr i8, ptr %%out, i64 64 "
        "%%wa = load $M, ptr %%in %%wb = load $M, ptr %%pb %%wc = load $M, ptr %%pc "
        "%%a = $C $M %%wa to $T %%b = $C $M %%wb to $T %%c = $C $M %%wc to $T\n%s\nret void }\n",
        number, body);
    text = filled_in(arena, text, "$M", type[0] == 'i' ? "i256" : type);
    text = filled_in(arena, text, "$C", type[0] == 'i' ? "trunc" : "bitcast");
    return filled_in(arena, filled_in(arena, filled_in(arena, text, "$T", type), "$W", type + 1), "$O",
                     choice);
}

static Bits draw_operand(Arena *arena, Random *random, const char *type) {
    if (type[0] == 'i') return bits_random_edgy(arena, (uint32_t)strtoul(type + 1, NULL, 10), random);
    if (!strcmp(type, "fp128")) return bits_random_edgy(arena, 128, random);
    return random_float(arena, random,
                        type[0] == 'h'   ? TYPE_HALF
                        : type[0] == 'f' ? TYPE_FLOAT
                                         : TYPE_DOUBLE);
}

/* The bits above an operand are random, as they may be in a register. */
static void draw_operands(Arena *arena, Random *random, const char *type, Slots *in) {
    for (uint32_t slot = 0; slot < 3; slot++) {
        Bits operand = draw_operand(arena, random, type);
        Bits whole = bits_concat(arena, bits_random(arena, 256 - operand.width, random), operand);
        for (uint32_t i = 0; i < 4; i++) in->words[slot][i] = bits_word(whole, i);
    }
}

static void operations_agree_with_clang(void **state) {
    enum { RUNS = 200 };
    Arena *arena = *state;
    Text text = {.arena = arena};
    VEC(const char *) types = {0}, bodies = {0};
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        for (const char *left = operations[i].types, *type; (type = next_word(arena, &left));)
            for (const char *choices = operations[i].choices, *choice;
                 (choice = next_word(arena, &choices));) {
                VEC_PUSH(arena, &bodies,
                         operation_function(arena, types.count, operations[i].body, type, choice));
                text_add(&text, str_of(bodies.items[types.count]));
                VEC_PUSH(arena, &types, type);
            }
    const char *ir = with_declarations(arena, &text);
    void *libraries[] = {generate_and_load(arena, ir, false), generate_and_load(arena, ir, true),
                         compile_and_load(arena, str_of(ir), false)};
    Random random = {1};
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < types.count; i++) {
        void (*functions[COUNT_OF(libraries)])(const Slots *, Slots *);
        for (size_t j = 0; j < COUNT_OF(libraries); j++)
            find_function(libraries[j], arena_printf(arena, "f%u", i), &functions[j]);
        bool agrees = true;
        for (uint32_t run = 0; run < RUNS && agrees; run++) {
            Slots in, out[COUNT_OF(libraries)] = {0};
            draw_operands(arena, &random, types.items[i], &in);
            for (size_t j = 0; j < COUNT_OF(libraries); j++) functions[j](&in, &out[j]);
            agrees =
                !memcmp(&out[0], &out[LOWERINGS], sizeof in) && !memcmp(&out[1], &out[LOWERINGS], sizeof in);
            if (!agrees)
                print_error("%s on %llx and %llx\n", bodies.items[i], (unsigned long long)in.words[0][0],
                            (unsigned long long)in.words[1][0]);
        }
        wrong += !agrees;
    }
    for (size_t j = 0; j < COUNT_OF(libraries); j++) dlclose(libraries[j]);
    assert_int_equal(wrong, 0);
}

/* clang-format off */
static const struct {
    const char *type, *attribute;
} passed[] = {
    {"i8", "signext"}, {"i16", "zeroext"}, {"i32", ""}, {"i64", ""}, {"i128", ""}, {"i72", ""}, {"i256", ""},
    {"float", ""}, {"double", ""}, {"half", ""}, {"fp128", ""}, {"{i64, double}", ""}, {"{float, float}", ""},
    {"{i64, i64, i64}", ""}, {"[5 x i32]", ""}, {"{i128, i8}", ""}, {"<4 x i32>", ""}, {"<2 x float>", ""},
    {"<3 x i16>", ""}, {"<8 x float>", ""}, {"<16 x i8>", ""}, {"<6 x i32>", ""}, {"<8 x i1>", ""},
    {"<1 x i64>", ""}, {"<3 x float>", ""}, {"<5 x i8>", ""}, {"<7 x i16>", ""}, {"<4 x i4>", ""},
    {"<2 x i20>", ""}, {"<8 x i20>", ""}, {"<3 x i24>", ""}, {"<4 x half>", ""}, {"<32 x i1>", ""},
    {"<2 x ptr>", ""}, {"[3 x i64]", "byval"}, {"[21 x i8]", "byval"},
};
/* clang-format on */

/* @calleeN stores its arguments, and returns the first. @callerN loads them, and stores the result. */
static void add_signature(Text *out, Random *random, uint32_t number) {
    Arena *arena = out->arena;
    Text list = {.arena = arena}, loads = {.arena = arena}, stores = {.arena = arena};
    uint32_t count = 1 + random_below(random, SLOT_COUNT / 2);
    for (uint32_t i = 0; i < count; i++) {
        size_t row = i ? random_below(random, COUNT_OF(passed)) : number;
        const char *type = passed[row].type, *step = "getelementptr [64 x i8], ptr";
        text_printf(&loads, "%%p%u = %s %%in, i32 %u %%a%u = load %s, ptr %%p%u\n", i, step, i, i, type, i);
        if (!strcmp(passed[row].attribute, "byval")) {
            text_printf(&list, "ptr byval(%s) %%p%u, ", type, i);
            text_printf(&stores, "%%a%u = load %s, ptr %%p%u\n", i, type, i);
        } else {
            text_printf(&list, "%s %s %%a%u, ", type, passed[row].attribute, i);
        }
        text_printf(&stores, "%%q%u = %s %%out, i32 %u store %s %%a%u, ptr %%q%u\n", i, step, i + 1, type, i,
                    i);
    }
    const char *type = passed[number].type;
    text_printf(out, "define %s @callee%u(%sptr %%out) {\n%sret %s %%a0 }\n", type, number, list.data,
                stores.data, type);
    text_printf(out,
                "define void @caller%u(ptr %%f, ptr %%in, ptr %%out) {\n%s%%r = call %s %%f(%sptr %%out)\n"
                "store %s %%r, ptr %%out ret void }\n",
                number, loads.data, type, list.data, type);
}

static void calls_cross_to_and_from_clang(void **state) {
    Arena *arena = *state;
    const char *seed = getenv("LOCKSTEP_SEED");
    Random random = {seed ? strtoull(seed, NULL, 10) : 1};
    Text text = {.arena = arena};
    for (uint32_t i = 0; i < COUNT_OF(passed); i++) add_signature(&text, &random, i);
    const char *ir = with_declarations(arena, &text);
    void *libraries[] = {compile_and_load(arena, str_of(ir), false), generate_and_load(arena, ir, false),
                         generate_and_load(arena, ir, true)};
    Slots in;
    for (uint32_t slot = 0; slot < SLOT_COUNT; slot++)
        for (uint32_t i = 0; i < SLOT_BYTES / 8; i++)
            in.words[slot][i] = bits_random(arena, 64, &random).word;
    for (uint32_t i = 0; i < COUNT_OF(passed); i++) {
        Slots expected = {0};
        for (size_t pair = 0; pair < COUNT_OF(libraries) * COUNT_OF(libraries); pair++) {
            void (*callee)(void), (*caller)(void (*)(void), const Slots *, Slots *);
            find_function(libraries[pair / COUNT_OF(libraries)], arena_printf(arena, "caller%u", i), &caller);
            find_function(libraries[pair % COUNT_OF(libraries)], arena_printf(arena, "callee%u", i), &callee);
            Slots out = {0};
            caller(callee, &in, pair ? &out : &expected);
            if (pair && memcmp(&out, &expected, sizeof out) != 0)
                fail_msg("signature %u differs in pair %zu", i, pair);
        }
        assert_int_equal(expected.words[0][0] & 0xff, in.words[0][0] & 0xff);
    }
    for (size_t j = 0; j < COUNT_OF(libraries); j++) dlclose(libraries[j]);
}

static Str generate_fast(Arena *arena, Str ir) {
    return str_of(must_generate(arena, ir.data, (Variant){.relocation = RELOCATION_PIC}));
}

static Str generate_plain(Arena *arena, Str ir) {
    return str_of(must_generate(arena, ir.data, (Variant){RELOCATION_PIC, .is_plain = true}));
}

static void random_functions_agree_with_the_interpreter(void **state) {
    const uint32_t integers =
        (RANDOM_EVERYTHING | RANDOM_BLOCKS) & ~(RANDOM_UNDEF | RANDOM_POISON | RANDOM_CHOICES);
    /* Wide floats include x86_fp80. */
    const uint32_t floats = (integers | RANDOM_FLOATS) & ~(uint32_t)RANDOM_WIDE;
    uint32_t functions = getenv("LOCKSTEP_SEED") ? 600 : 60;
    compare_with_native(*state, &(NativeBatch){integers, functions, 20, generate_fast});
    compare_with_native(*state, &(NativeBatch){floats, functions, 20, generate_fast});
    compare_with_native(*state, &(NativeBatch){floats, functions / 2, 20, generate_plain});
}

int main(void) {
    const struct CMUnitTest tests[] = {IR_TEST(operations_agree_with_clang),
                                       IR_TEST(calls_cross_to_and_from_clang),
                                       IR_TEST(random_functions_agree_with_the_interpreter)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
