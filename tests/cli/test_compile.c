/* lockstep compile, with the real clang, assembler and linker. */
#include "backends/shared/fault.h"
#include "tests/cli/program.h"
#include "tests/cli/samples.h"

#define print_message lockstep_print_message /* cmocka declares one too */
#include "workflows/lowering/compile.h"
#undef print_message

#define COMPILE(...) LOCKSTEP("compile", "--save-pair=pair", "--no-cache", __VA_ARGS__)
#define RUN(...) RUN_WITH((Setup){0}, __VA_ARGS__)
#define DOUBLES I8_FUNCTION("twice", "%dead = add i8 %x, 3\n  %r = mul i8 %x, 2")
/* The generator lowers this, and the checker does not follow it. */
#define JUMPS_BACK                             \
    "declare i32 @setjmp(ptr) returns_twice\n" \
    "define i32 @saves(ptr %p) {\n  %r = call i32 @setjmp(ptr %p) returns_twice\n  ret i32 %r\n}\n"
#define RUNS_ASSEMBLY "%r = call i8 asm \"nop\", \"=r,r\"(i8 %x)"

/* A compiler's messages go to standard error, whatever its status. */
static void assert_said(Ran ran, int status, const char *part) {
    if (ran.status != status) fail_msg("exit %d, not %d:\n%s%s", ran.status, status, ran.out, ran.err);
    ASSERT_HAS(ran.err, part);
}

static void assert_quiet(Ran ran) {
    assert_string_equal(ran.err, "");
    assert_string_equal(ran.out, "");
    assert_int_equal(ran.status, 0);
}

static void it_is_quiet_and_names_its_output_as_cc_does(void **state) {
    write_file("f.ll", DOUBLES);
    assert_quiet(COMPILE("f.ll", "--target=x86-64", "-O2", "--require=proof"));
    ASSERT_HAS(read_file(state, "f.s"), "twice:");
    ASSERT_RAN(LOCKSTEP("check", "f.ll", "f.s", "--target=x86-64"), 0, "1 valid");
    assert_quiet(COMPILE("-c", "f.ll", "-Wall", "-I", "include"));
    ASSERT_HAS(read_file(state, "f.o"), "\177ELF");
    assert_quiet(COMPILE("f.ll", "-oother.o"));
    ASSERT_HAS(read_file(state, "other.o"), "\177ELF");
    ASSERT_RAN(RUN_WITH((Setup){.input = DOUBLES}, LOCKSTEP_PROGRAM, "compile", "-"), 0, "twice:");
    assert_said(COMPILE("f.ll", "-O1", "-v", "--time-passes"), 0,
                "valid: @twice in f.ll, by lowering (step ");
    assert_said(COMPILE("f.ll", "--no-validate"), 0, "nothing was checked");
}

static void json_has_each_pass_and_then_the_lowering(void **state) {
    write_file("f.ll", DOUBLES);
    const json_t *json = json_lines(state, COMPILE("f.ll", "--passes=dce", "--json", "--save-steps=steps"));
    assert_int_equal(json_array_size(json), 2);
    ASSERT_JSON(json, "0.pass", "dce");
    ASSERT_JSON(json, "1.pass", "lowering");
    ASSERT_JSON(json, "1.step", "2");
    ASSERT_JSON(json, "1.verdict", "valid");
    assert_string_equal(read_file(state, "steps/final.s"), read_file(state, "f.s"));
    ASSERT_RAN(LOCKSTEP("check", "steps/final.ll", "steps/final.s"), 0, "1 valid");
    ASSERT_JSON(json_lines(state, LOCKSTEP("compile", "f.ll", "--json", "--cache-dir=cache")), "0.cached",
                "absent");
    ASSERT_JSON(json_lines(state, LOCKSTEP("compile", "f.ll", "--json", "--cache-dir=cache")), "0.cached",
                "true");
}

static void each_fault_of_the_generator_is_caught_and_nothing_is_written(void **state) {
#define AS_SPELLING(name, spelling, effect) spelling,
    static const char *const faults[] = {X86_FAULTS(AS_SPELLING)};
    Arena *arena = test_arena(state);
    Ran listed = COMPILE("--inject=list");
    ASSERT_RAN(listed, 0, "cgp-keep-nneg");
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        const char *path = arena_printf(arena, CASES_FOLDER "/x86-64/fault-%s.ll", faults[i]);
        ASSERT_HAS(listed.out, faults[i]);
        assert_quiet(COMPILE(path, "-o", "right.s", "--require=proof"));
        Ran ran = COMPILE(path, "-o", "wrong.s", "--inject", faults[i]);
        assert_said(ran, 1, "by lowering");
        ASSERT_HAS(ran.err, "replayed on the machine semantics");
        assert_null(read_file(state, "wrong.s"));
    }
    ASSERT_RAN(LOCKSTEP("check", "pair/final.ll", "pair/final.s"), 1, "invalid");
}

static void a_miscompile_by_a_pass_leaves_the_old_output_alone(void **state) {
    write_file("f.ll", GUARDED_INDEX);
    assert_said(COMPILE("f.ll", "--inject=cgp-keep-nneg"), 1, "invalid: @slot in f.ll, by codegenprepare");
    assert_null(read_file(state, "f.s"));
    write_file("f.o", "old");
    assert_said(COMPILE("f.ll", "--inject=cgp-keep-nneg", "-O2", "-c"), 1, "'f.o' is not written");
    assert_string_equal(read_file(state, "f.o"), "old");
    write_file("f.ll", "target triple = \"x86_64-pc-windows-msvc\"\n" GUARDED_INDEX);
    assert_said(COMPILE("f.ll", "--inject=cgp-keep-nneg"), 1, "by codegenprepare");
    assert_said(COMPILE("f.ll"), 2,
                "f.ll:1:1: error: the triple 'x86_64-pc-windows-msvc' is not for x86-64 Linux");
}

static void an_unproved_lowering_is_named_or_refused(void **state) {
    write_file("f.ll", JUMPS_BACK DOUBLES);
    assert_said(COMPILE("f.ll", "--require=proof"), 3, "unknown: @saves in f.ll, by lowering");
    assert_null(read_file(state, "f.s"));
    Ran ran = COMPILE("f.ll", "--json");
    assert_said(ran, 0, "warning: the lowering of @saves in f.ll is not proved: ");
    assert_int_equal(json_array_size(json_lines(state, ran)), 2);
    assert_non_null(read_file(state, "f.s"));
}

/* Each function returns 0, and its name says how it is lowered at first and then plainly: [r]ight, [w]rong,
 * or in a way that is [u]nknown. */
static bool generate_by_name(const Module *module, const GenerateOptions *options, Text *out, Diag *diag) {
    (void)diag;
    FOR_EACH (function, &module->functions) {
        Str name = (*function)->global.value.name;
        bool is_plain = options->plain && strmap_get(options->plain, name);
        char way = name.data[is_plain];
        text_printf(out, ".globl %.*s\n%.*s: # %s\n%s\nretq\n", STR_ARG(name), STR_ARG(name),
                    is_plain ? "plain" : "fast",
                    way == 'u'   ? "rdtsc"
                    : way == 'r' ? "movl $0, %eax"
                                 : "movl $1, %eax");
    }
    return true;
}

#define ZERO(name) "define i32 @" name "() {\n  ret i32 0\n}\n"

static const char *lowered_by_name(void **state, const char *module, Checker *checker) {
    static const CheckSettings settings = {
        .options.timeout = 10, .requirement = REQUIRE_NONE, .workers = 1, .solver_megabytes = 1024};
    Arena *arena = test_arena(state);
    Diag diag = {.arena = arena};
    Target target = *target_default();
    target.generate = generate_by_name;
    Compile compile = {
        .target = &target, .input = "f.ll", .opt = {.pairing = &(Pairing){0}, .pair_folder = "pair"}};
    Compiled compiled;
    write_file("f.ll", module);
    assert_true(checker_start(checker, arena, &settings, NULL, &diag));
    assert_int_equal(compile_run(arena, &compile, checker, &compiled, &diag), STATUS_OK);
    return compiled.assembly.data;
}

static void the_plain_lowering_is_taken_only_where_it_is_proved(void **state) {
    Checker checker;
    const char *assembly = lowered_by_name(state, ZERO("rw") ZERO("ur") ZERO("uu"), &checker);
    ASSERT_HAS(assembly, "rw: # fast");
    ASSERT_HAS(assembly, "ur: # plain");
    ASSERT_HAS(assembly, "uu: # fast");
    assert_int_equal(checker.job_count, 3);
    assert_int_equal(checker.outcome_counts[OUTCOME_VALID], 2);
    assert_int_equal(checker_status(&checker), STATUS_OK);
    lowered_by_name(state, ZERO("uw") ZERO("uu"), &checker);
    assert_int_equal(checker_status(&checker), STATUS_INVALID);
    lowered_by_name(state, ZERO("wr") ZERO("ur"), &checker);
    assert_int_equal(checker_status(&checker), STATUS_INVALID);
}

static void what_cannot_be_lowered_is_shown_in_the_users_file(void **state) {
    write_file("f.ll", "; a comment\n\n" DOUBLES I8_FUNCTION("f", "%dead = add i8 %x, 3\n  " RUNS_ASSEMBLY));
    assert_said(COMPILE("f.ll", "-O2"), 2, "f.ll:10:3: error: ");
    write_file("f.ll", DOUBLES "module asm \"nop\"\n");
    assert_said(COMPILE("f.ll"), 2, "f.ll:6:1: error: cannot emit module-level assembly");
    write_file("f.ll", "\n@a = global i8 0\n@b = global i64 xor (i64 ptrtoint (ptr @a to i64), i64 1)\n");
    assert_said(COMPILE("f.ll"), 2, "f.ll:3:1: error: cannot emit @b: no relocation");
    write_file("f.c", "int f(int x) {\n    __asm__(\"incl %0\" : \"+r\"(x));\n    return x;\n}\n");
    Ran ran = COMPILE("f.c", "-O2", "-c");
    assert_said(ran, 2, "f.c:2:5: error: ");
    ASSERT_HAS(ran.err, "the instruction, in @f");
    assert_int_equal(count_files("."), 2);
}

static void bad_usage_says_what_to_do(void **state) {
    write_file("f.ll", DOUBLES);
    write_file("f.c", "int f(void) { return missing; }\n");
    ASSERT_RAN(COMPILE("f.ll", "--target=kavery"), 2, "did you mean 'kaveri'");
    ASSERT_RAN(COMPILE("f.ll", "--inject=clobber-flag"), 2, "did you mean 'clobber-flags'?");
    ASSERT_RAN(LOCKSTEP("opt", "f.ll", "-O1", "--inject=clobber-flags"), 2, "for lockstep compile");
    ASSERT_RAN(COMPILE("f.ll", "--requre=proof"), 2, "did you mean '--require'?");
    ASSERT_RAN(COMPILE("f.ll", "-O7"), 2, "unknown level");
    ASSERT_RAN(COMPILE("f.ll", "-bogus"), 2, "no flag '-bogus'");
    ASSERT_RAN(COMPILE("f.ll", "-I"), 2, "-I needs a value");
    ASSERT_RAN(COMPILE("f.ll", "-o", "./f.ll"), 2, "the place of the input");
    ASSERT_RAN(COMPILE("f.ll", "-o", "-", "--json"), 2, "standard output");
    ASSERT_RAN(COMPILE("f.ll", "-o", "no/such/f.s"), 2, "no/such/f.s");
    ASSERT_RAN(COMPILE("f.ll", "-mtriple=riscv64"), 2, "is not for x86-64");
    ASSERT_RAN(COMPILE("f.c", "-o", "program"), 2, "does not link");
    ASSERT_RAN(COMPILE("a.o", "b.o"), 2, "does not link");
    ASSERT_RAN(COMPILE("f.c", "-E"), 2, "run clang itself");
    ASSERT_RAN(COMPILE("f.c", "-c", "--clang=no-such-clang"), 2, "cannot find the program");
    ASSERT_RAN(COMPILE("f.c", "-c"), 2, "f.c:1:22: error: use of undeclared identifier");
}

static void c_becomes_a_program_that_runs(void **state) {
    write_file("limit.h", "enum { LIMIT = COUNT };\n");
    write_file("sum.c", "int printf(const char *, ...);\n"
                        "static const char *const names[] = {\"even\", \"odd\"};\n"
                        "static _Thread_local int sum = 3;\n"
                        "__attribute__((constructor)) static void start(void) { sum += 100; }\n"
                        "int main(void) {\n"
                        "    for (int i = 0; i < LIMIT; i++) sum += i;\n"
                        "    return printf(\"%d is %s\\n\", sum, names[sum & 1]) < 0;\n"
                        "}\n");
    assert_said(COMPILE("-O2", "-std=c11", "-D", "COUNT=5", "-include", "limit.h", "-MMD", "-c", "sum.c"), 0,
                "");
    ASSERT_HAS(read_file(state, "sum.d"), "sum.o: sum.c");
    ASSERT_RAN(RUN("cc", "sum.o", "-o", "sum"), 0, "");
    ASSERT_RAN(RUN("./sum"), 0, "113 is odd");
}

static void an_exception_is_thrown_through_our_code_and_caught_in_it(void **state) {
    write_file("catch.cpp", "extern \"C\" int printf(const char *, ...);\n"
                            "thread_local const char *word = \"unwound\";\n"
                            "struct Guard { ~Guard() { printf(\"%s, \", word); } };\n"
                            "[[gnu::noinline]] void fail(int code) { throw code; }\n"
                            "[[gnu::noinline]] void pass(int code) { Guard guard; fail(code + 1); }\n"
                            "int main(int count, char **) {\n"
                            "    try { pass(count); } catch (long) { return 1; }\n"
                            "    catch (int code) { printf(\"caught %d\\n\", code); }\n"
                            "}\n");
    assert_said(COMPILE("-O2", "-fPIC", "-c", "catch.cpp"), 0, "");
    ASSERT_RAN(RUN("c++", "catch.o", "-o", "catch"), 0, "");
    ASSERT_RAN(RUN("./catch"), 0, "unwound, caught 2");
}

static void every_kind_of_data_is_assembled_and_proved(void **state) {
    write_file(
        "data.ll",
        "$group = comdat any\n"
        "@\"a b\" = global i32 7\n@\"$x\" = hidden global i16 -2\n@\"\\01raw\" = internal global i8 1\n"
        "@0 = private unnamed_addr constant [4 x i8] c\"a\\22\\0A\\00\"\n"
        "@wide = private unnamed_addr constant [2 x i32] [i32 955, i32 0]\n"
        "@pointers = constant [4 x ptr] [ptr getelementptr (i8, ptr @0, i64 1), ptr @wide, ptr @\"$x\", ptr "
        "@maybe]\n"
        "@near = constant i32 trunc (i64 sub (i64 ptrtoint (ptr @\"\\01raw\" to i64), i64 ptrtoint (ptr "
        "@near to i64)) to i32)\n"
        "@mixed = global {<5 x i3>, x86_fp80, i65, <2 x float>} {<5 x i3> <i3 1, i3 2, i3 3, i3 4, i3 5>, "
        "x86_fp80 0xK3FFF8000000000000000, i65 -1, <2 x float> splat (float 1.0)}\n"
        "@shared = common global [3 x i64] zeroinitializer\n"
        "@group = linkonce_odr constant i8 9, comdat\n"
        "@each = thread_local global i32 0\n"
        "@placed = global i8 1, section \"mine\"\n@fixed = constant i8 2, section \"mine\"\n"
        "@high = alias i16, getelementptr (i8, ptr @\"a b\", i64 2)\n"
        "@maybe = extern_weak global i8\n");
    assert_quiet(COMPILE("data.ll", "-c", "--require=proof", "--save-steps=steps"));
    ASSERT_RAN(RUN("llvm-mc-22", "-filetype=obj", "steps/final.s", "-o", "other.o"), 0, "");
    const char *symbols = RUN("nm", "data.o").out;
    static const char *const expected[] = {"D a b",  "D $x",     "d raw",   "C shared", "V group",
                                           "B each", "D placed", "R fixed", "D high",   "w maybe"};
    for (size_t i = 0; i < COUNT_OF(expected); i++) ASSERT_HAS(symbols, expected[i]);
    ASSERT_HAS(read_file(state, "steps/final.s"), ".data.rel.ro");
    ASSERT_HAS(read_file(state, "steps/final.s"), ".rodata.str4.4");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(it_is_quiet_and_names_its_output_as_cc_does),
        IN_A_FOLDER(json_has_each_pass_and_then_the_lowering),
        IN_A_FOLDER(each_fault_of_the_generator_is_caught_and_nothing_is_written),
        IN_A_FOLDER(a_miscompile_by_a_pass_leaves_the_old_output_alone),
        IN_A_FOLDER(an_unproved_lowering_is_named_or_refused),
        IN_A_FOLDER(the_plain_lowering_is_taken_only_where_it_is_proved),
        IN_A_FOLDER(what_cannot_be_lowered_is_shown_in_the_users_file),
        IN_A_FOLDER(bad_usage_says_what_to_do),
        IN_A_FOLDER(c_becomes_a_program_that_runs),
        IN_A_FOLDER(an_exception_is_thrown_through_our_code_and_caught_in_it),
        IN_A_FOLDER(every_kind_of_data_is_assembled_and_proved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
