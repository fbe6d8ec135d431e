/* The benchmark and the campaign, from C to their tables. A script stands in for Alive2. */
#include "tests/cli/program.h"

static const char benchmark[] = PROJECT_FOLDER "/tools/benchmark";
#define BENCHMARK(...)                                                                                   \
    RUN_WITH((Setup){.setting = "PYTHONDONTWRITEBYTECODE=1"}, benchmark, "--lockstep", LOCKSTEP_PROGRAM, \
             __VA_ARGS__)

static void make_pairs(void **state, const char *release) {
    write_file(
        "my code.c",
        "struct box { int low, high; };\n"
        "int clamp(const struct box *b, int x) { return x < b->low ? b->low : x > b->high ? b->high : x; }\n"
        "void widen(struct box *b, int by) { b->low -= by * 2; b->high += by * SCALE; }\n");
    ASSERT_RAN(BENCHMARK("my code.c", release, "--cflags=-DSCALE=4", "--count=4", "--pairs=pairs",
                         "--assembly", "--no-run"),
               0, "4 pairs made");
}

static void the_benchmark_compares_and_names_a_disagreement(void **state) {
    make_pairs(state, "--llvm=22");
    write_script("agrees",
                 "#!/bin/sh\necho '  1 correct transformations'; echo '  0 incorrect transformations'\n");
    write_script("objects",
                 "#!/bin/sh\necho '  0 correct transformations'; echo '  1 incorrect transformations'\n");
    Ran ran = BENCHMARK("--pairs=pairs", "--alive2=./agrees");
    ASSERT_RAN(ran, 0, "On the 4 pairs that both decide");
    ASSERT_HAS(ran.out, "lockstep 4 0 0 0 0 ");
    ASSERT_RAN(BENCHMARK("--pairs=pairs", "--alive2=./objects"), 1,
               "lockstep says valid, and Alive2 invalid");
    ASSERT_RAN(BENCHMARK("my code.c"), 2, "undeclared identifier 'SCALE'");
}

static void the_campaign_mutates_ir_and_assembly(void **state) {
    make_pairs(state, "--llvm=22");
    Ran ran = RUN_WITH((Setup){0}, "sh", "-c",
                       "\"$0\" --each=5 --keep=kept --keep-all pairs/*.src.ll pairs/*.s", MUTATE_PROGRAM);
    ASSERT_RAN(ran, 0, "IR: 20 mutants of 4 pairs");
    ASSERT_HAS(ran.out, "assembly: 10 mutants of 2 pairs");
    ASSERT_LACKS(ran.out, "tell 0 apart");
    assert_int_equal(count_files("kept"), 60);
    ASSERT_RAN(RUN_WITH((Setup){0}, MUTATE_PROGRAM, "--help"), 0, "--keep-all");
}

static void llvm_14_s_steps_and_assembly_are_proved_too(void **state) {
    make_pairs(state, "--llvm=14");
    ASSERT_HAS(read_file(state, "pairs/0-my code-clamp.ll"), "%struct.box*");
    ASSERT_RAN(BENCHMARK("--pairs=pairs"), 0, "lockstep 4 0 0 0 0 ");
    ASSERT_RAN(LOCKSTEP("check", "pairs/0-my code-clamp.ll", "pairs/0-my code-clamp.s"), 0, "1 valid");
    ASSERT_RAN(LOCKSTEP("compile", "pairs/0-my code-clamp.ll", "-O2", "--require=proof"), 0, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_A_FOLDER(the_benchmark_compares_and_names_a_disagreement),
                                       IN_A_FOLDER(the_campaign_mutates_ir_and_assembly),
                                       IN_A_FOLDER(llvm_14_s_steps_and_assembly_are_proved_too)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
