/* The places of arguments and results, against what llc's code does on this processor. */
#include "semantics/x86_64/abi.h"
#include "tests/assembly/assembling.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

#define TRIPLE "target triple = \"x86_64-linux-gnu\"\n"

enum { STACK_BYTES = 512 };

/* Each is passed after every number of fillers that matters, and returned unless it starts with a dash. */
/* clang-format off */
static const char *const anywhere[] = {
    "i1", "signext i1", "zeroext i1", "signext i5", "signext i8", "zeroext i8", "signext i12", "signext i16",
    "signext i24", "signext i32", "signext i40", "i64", "signext i65", "i128", "i129", "-i256", "ptr",
    "ptr addrspace(270)", "half", "bfloat", "float", "double", "{}", "{i1, i16, i32}", "{i64, i128}",
    "{float, {i8, [1 x double]}, ptr}", "-[3 x float]", "<1 x i1>", "<1 x i32>", "<1 x double>", "<1 x i128>",
    "<3 x i8>", "<3 x i16>", "<3 x i64>", "-<5 x float>", "-<6 x i32>", "-<7 x i8>",
};
/* Win64 passes these by pointer. */
static const char *const by_system_v[] = {
    "fp128", "-x86_fp80", "<2 x i8>", "<4 x i16>", "<9 x i8>", "<7 x i16>", "<3 x i32>", "<3 x float>", "<2 x float>",
    "<2 x ptr>", "<1 x half>", "<3 x half>", "<8 x half>", "<2 x bfloat>", "<16 x half>", "<8 x i32>", "<8 x double>",
    "<2 x i1>", "<4 x i1>", "<8 x i1>", "<16 x i1>", "{double, <4 x float>, <2 x i64>}",
    "-byval([3 x i8]) ptr", "-byval([5 x i32]) align 16 ptr", "-byval({i8, i128}) ptr",
};
/* clang-format on */

/* What `record` saw, in the order of X86Register. */
typedef struct {
    uint8_t registers[X86_REGISTER_COUNT][16];
    uint8_t stack[STACK_BYTES];
} Snapshot;

typedef VEC(Bits) Lanes;

typedef struct {
    const char *description;
    bool is_result;
    VEC(Lanes) values; /* by argument */
} Probe;

typedef struct {
    Arena *arena;
    Random random;
    Text ir;
    VEC(Probe) probes;
} Probes;

static const char copied[] = "the bytes that a byval copies, and more";

/* Each lane is negative, so that an extension shows. */
static void add_constant(Probes *p, const Layout *layout, const Type *type, Lanes *lanes) {
    if (type_has_parts(type)) {
        const char *brackets = type->kind == TYPE_STRUCT ? "{}" : type->kind == TYPE_ARRAY ? "[]" : "<>";
        text_add_char(&p->ir, brackets[0]);
        for (uint64_t i = 0; i < type_part_count(type); i++) {
            text_printf(&p->ir, "%s%s ", i ? ", " : "", type_to_string(p->arena, type_part(type, i)));
            add_constant(p, layout, type_part(type, i), lanes);
        }
        text_add_char(&p->ir, brackets[1]);
        return;
    }
    uint32_t width = (uint32_t)layout_bit_size(layout, type);
    Bits bits = bits_random(p->arena, width, &p->random);
    if (width > 1 || !lanes->count) bits = bits_or(p->arena, bits, bits_signed_min(p->arena, width));
    if (type->kind == TYPE_X86_FP80) bits = bits_or(p->arena, bits, bits_one_hot(p->arena, width, 63));
    VEC_PUSH(p->arena, lanes, bits);
    const char *number = bits_to_string(p->arena, bits, true);
    if (type->kind == TYPE_INTEGER)
        text_add(&p->ir, str_of(number));
    else
        text_printf(&p->ir, "%s (i%u %s to %s)", type->kind == TYPE_POINTER ? "inttoptr" : "bitcast", width,
                    number, type_to_string(p->arena, type));
}

/* A sample is spelled as a result is: its attributes, then its type. */
typedef struct {
    const Module *module;
    const Type *type;
    Str attributes;
} Sample;

static Sample sample_of(Arena *arena, const char *spelling) {
    const char *type =
        strstr(spelling, "ext ") || strstr(spelling, "byval") ? strrchr(spelling, ' ') : spelling;
    const Module *module = must_read(arena, arena_printf(arena, TRIPLE "declare %s @f()", type));
    return (Sample){
        module, function_result_type(module->functions.items[0]), {spelling, (size_t)(type - spelling)}};
}

static void add_argument(Probes *p, Probe *probe, Sample sample) {
    Lanes lanes = {0};
    text_printf(&p->ir, "%s%s %.*s ", probe->values.count ? ", " : "", type_to_string(p->arena, sample.type),
                STR_ARG(sample.attributes));
    if (str_starts_with(sample.attributes, STR("byval")))
        text_add(&p->ir, STR("@copied"));
    else
        add_constant(p, &sample.module->layout, sample.type, &lanes);
    VEC_PUSH(p->arena, &probe->values, lanes);
}

static void add_probes(Probes *p, const char *convention, const char *spelling) {
    static const struct {
        uint32_t integers, floats;
        const char *type;
    } fillers[] = {{0, 0, "void"}, {5, 7, "void"}, {7, 8, "void"}, {1, 0, "void (i64, ...)"}};
    bool is_returned = spelling[0] != '-';
    Sample sample = sample_of(p->arena, spelling + !is_returned);
    Sample integer = sample_of(p->arena, "i64"), real = sample_of(p->arena, "double");
    for (size_t i = 0; i < COUNT_OF(fillers); i++) {
        Probe probe = {.description = arena_printf(p->arena, "%s %s after %u", convention, spelling,
                                                   fillers[i].integers)};
        text_printf(&p->ir, "define void @p%u() { call %s %s @record(", p->probes.count, convention,
                    fillers[i].type);
        for (uint32_t k = 0; k < fillers[i].integers + fillers[i].floats; k++)
            add_argument(p, &probe, k < fillers[i].integers ? integer : real);
        add_argument(p, &probe, sample);
        add_argument(p, &probe, integer);
        add_argument(p, &probe, real);
        text_add(&p->ir, STR(")\nret void }\n"));
        VEC_PUSH(p->arena, &p->probes, probe);
    }
    if (!is_returned) return;
    Probe probe = {arena_printf(p->arena, "%s result %s", convention, spelling), true, {0}};
    Lanes lanes = {0};
    text_printf(&p->ir, "define %s %s @p%u() { ret %s ", convention, spelling, p->probes.count,
                type_to_string(p->arena, sample.type));
    add_constant(p, &sample.module->layout, sample.type, &lanes);
    text_add(&p->ir, STR(" }\n"));
    VEC_PUSH(p->arena, &probe.values, lanes);
    VEC_PUSH(p->arena, &p->probes, probe);
}

/* `record` takes the snapshot. `record_result` calls its argument first. */
static void add_recorder(Text *ir) {
    text_printf(ir,
                "@copied = private constant [%zu x i8] c\"%s\", align 16\ndeclare hidden void @record()\n",
                strlen(copied), copied);
    text_printf(ir, "module asm \".bss; .globl snapshot; snapshot: .Lseen: .zero %zu; .text\"\n",
                sizeof(Snapshot));
    text_add(
        ir,
        STR("module asm \".globl record_result; record_result: subq $40, %rsp; call *%rdi; addq $40, %rsp\"\n"
            "module asm \"record:\"\n"));
    for (X86Register reg = 0; reg < X86_REGISTER_COUNT; reg++)
        text_printf(ir, "module asm \"%s %%%s, .Lseen+%u(%%rip)\"\n", reg < X86_XMM0 ? "movq" : "movups",
                    x86_register_name(reg), reg * 16);
    for (size_t at = 0; at < STACK_BYTES; at += 8)
        text_printf(ir, "module asm \"movq %zu(%%rsp), %%rax; movq %%rax, .Lseen+%zu(%%rip)\"\n", at + 8,
                    offsetof(Snapshot, stack) + at);
    text_add(ir, STR("module asm \"ret\"\n"));
}

static void check_piece(const Probe *probe, const AbiPiece *piece, const Snapshot *seen) {
    const uint8_t *bytes =
        piece->place == PLACE_REGISTER ? seen->registers[piece->reg] : seen->stack + piece->offset;
    if (piece->place == PLACE_STACK_COPY) {
        assert_memory_equal(bytes, copied, piece->width / 8);
        return;
    }
    Bits lane = probe->values.items[piece->argument].items[piece->lane];
    for (uint32_t i = 0; i < piece->width || i < piece->extended_width; i++) {
        bool expected = i < piece->width ? bits_test(lane, piece->first_bit + i) : piece->is_signed;
        uint32_t bit = piece->register_bit + i;
        if ((bytes[bit / 8] >> bit % 8 & 1) != expected)
            fail_msg("%s: bit %u of lane %u of argument %u", probe->description, i, piece->lane,
                     piece->argument);
    }
}

static void check_probe(Arena *arena, const Probe *probe, const Function *function, const Snapshot *seen) {
    AbiSignature signature = probe->is_result ? abi_of_function(arena, function)
                                              : abi_of_call(arena, function->blocks.items[0]->first);
    if (signature.obstacle) fail_msg("%s: %s", probe->description, signature.obstacle);
    const AbiPiece *pieces = probe->is_result ? signature.result.items : signature.arguments.items;
    uint64_t unplaced = 0;
    FOR_EACH (lanes, &probe->values)
        FOR_EACH (lane, lanes) unplaced += lane->width;
    for (uint32_t i = 0; i < (probe->is_result ? signature.result.count : signature.arguments.count); i++) {
        check_piece(probe, &pieces[i], seen);
        if (!pieces[i].is_twin && pieces[i].place != PLACE_STACK_COPY) unplaced -= pieces[i].width;
    }
    assert_int_equal(unplaced, 0);
    if (signature.counts_vectors_in_al)
        assert_int_equal(seen->registers[X86_RAX][0], signature.vector_registers);
}

static void *load_library(Arena *arena, const char *ir) {
    char path[] = "/tmp/lockstep-abi-XXXXXX";
    assert_int_equal(close(mkstemp(path)), 0);
    run_tool(arena,
             arena_printf(arena, "llc-22 -O1 -relocation-model=pic | cc -shared -x assembler - -o %s", path),
             ir);
    void *library = dlopen(path, RTLD_NOW);
    unlink(path);
    assert_non_null(library);
    return library;
}

static void every_piece_is_where_llc_puts_it(void **state) {
    Probes p = {.arena = *state, .random = {1}, .ir = {.arena = *state}};
    text_add(&p.ir, STR(TRIPLE));
    add_recorder(&p.ir);
    for (size_t i = 0; i < COUNT_OF(anywhere); i++) {
        add_probes(&p, "ccc", anywhere[i]);
        add_probes(&p, "win64cc", anywhere[i]);
    }
    for (size_t i = 0; i < COUNT_OF(by_system_v); i++) add_probes(&p, "ccc", by_system_v[i]);
    const Module *module = must_read(p.arena, text_str(&p.ir).data);
    void *library = load_library(p.arena, text_str(&p.ir).data);
    void (*record_result)(void (*)(void)), (*code)(void);
    *(void **)&record_result = dlsym(library, "record_result");
    for (uint32_t i = 0; i < p.probes.count; i++) {
        const char *name = arena_printf(p.arena, "p%u", i);
        *(void **)&code = dlsym(library, name);
        if (p.probes.items[i].is_result)
            record_result(code);
        else
            code();
        check_probe(p.arena, &p.probes.items[i], as_function(&module_find(module, str_of(name))->value),
                    dlsym(library, "snapshot"));
    }
    dlclose(library);
}

static AbiSignature signature_of(Arena *arena, const char *ir) {
    return abi_of_function(arena, must_read(arena, ir)->functions.items[0]);
}

static void extensions_reach_as_far_as_llc_relies_on_them(void **state) {
    AbiSignature s = signature_of(*state, "declare signext i8 @f(i8 zeroext, i8, i32 signext, i1 zeroext)");
    static const uint32_t widths[] = {32, 0, 0, 32};
    for (size_t i = 0; i < COUNT_OF(widths); i++)
        assert_int_equal(s.arguments.items[i].extended_width, widths[i]);
    assert_int_equal(s.result.items[0].extended_width, 0);
    s = signature_of(
        *state, "target triple = \"x86_64-pc-windows-msvc\"\ndeclare zeroext i1 @f(i8 zeroext, i1 zeroext)");
    assert_true(s.abi == ABI_WIN64 && s.stack_bytes == 32);
    assert_int_equal(s.arguments.items[0].extended_width, 0);
    assert_int_equal(s.arguments.items[1].extended_width, 8);
    assert_int_equal(s.result.items[0].extended_width, 8);
}

static void a_call_has_the_attributes_of_its_callee(void **state) {
    const Module *module =
        must_read(*state, "define void @f(ptr %p) { call void @g(i8 1, ptr %p)\nret void }\n"
                          "declare void @g(i8 signext, ptr sret(i8))");
    AbiSignature s = abi_of_call(*state, module->functions.items[0]->blocks.items[0]->first);
    assert_true(s.arguments.items[0].is_signed && s.arguments.items[0].extended_width == 32);
    assert_true(s.returns_first_argument && s.returned_argument == 1);
}

static void what_is_not_modelled_says_so(void **state) {
    static const char *const rows[][2] = {
        {"coldcc void @f()", "convention coldcc"},
        {"void @f(ptr nest)", "attribute nest"},
        {"void @f() \"no_caller_saved_registers\"", "no_caller_saved_registers"},
        {"i256 @f()", "result of type i256"},
        {"[3 x float] @f()", "x87"},
        {"void @f(<4 x i7>)", "argument of type <4 x i7>"},
        {"void @f(<32 x i1>)", "<32 x i1>"},
        {"void @f([1000000000 x i8])", "so many parts"},
        {"void @f(<8 x float>) \"target-features\"=\"+sse2,+avx\"", "with AVX"},
        {"void @f(<8 x float>) \"target-cpu\"=\"haswell\"", "with AVX"},
        {"void @f(float) \"target-features\"=\"-sse\"", "without SSE2"},
        {"win64cc void @f(<4 x float>)", "by pointer"},
        {"win64cc void @f(ptr byval(i8))", "byval"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *obstacle = signature_of(*state, arena_printf(*state, "declare %s", rows[i][0])).obstacle;
        assert_contains(obstacle ? obstacle : "", rows[i][1]);
    }
    X86Abi abi;
    assert_false(abi_of_triple(STR("x86_64-linux-gnux32"), &abi) ||
                 abi_of_triple(STR("aarch64-linux"), &abi));
    assert_null(
        signature_of(*state, "declare fastcc void @f(<4 x float>) \"target-cpu\"=\"haswell\"").obstacle);
}

/* llc saves just those when a function says that it changes all. */
static void kept_registers_are_those_that_llc_saves(void **state) {
    static const char *const triples[] = {"x86_64-linux-gnu", "x86_64-pc-windows-msvc"};
    Text ir = {.arena = *state};
    text_add(&ir, STR("define void @f() nounwind { call void asm sideeffect \"\", \"~{memory}"));
    for (X86Register reg = 0; reg < X86_REGISTER_COUNT; reg++)
        if (reg != X86_RSP) text_printf(&ir, ",~{%s}", x86_register_name(reg));
    text_add(&ir, STR("\"()\nret void }"));
    for (size_t i = 0; i < COUNT_OF(triples); i++) {
        X86Abi abi;
        assert_true(abi_of_triple(str_of(triples[i]), &abi));
        const char *text =
            run_tool(*state, arena_printf(*state, "llc-22 -mtriple=%s", triples[i]), text_str(&ir).data);
        for (X86Register reg = 0; reg < X86_REGISTER_COUNT; reg++) {
            const char *save = arena_printf(*state, reg < X86_XMM0 ? "pushq\t%%%s\n" : "movaps\t%%%s,",
                                            x86_register_name(reg));
            assert_int_equal(abi_keeps(abi, reg), reg == X86_RSP || strstr(text, save));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IR_TEST(every_piece_is_where_llc_puts_it),
        IR_TEST(extensions_reach_as_far_as_llc_relies_on_them),
        IR_TEST(a_call_has_the_attributes_of_its_callee),
        IR_TEST(what_is_not_modelled_says_so),
        IR_TEST(kept_registers_are_those_that_llc_saves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
