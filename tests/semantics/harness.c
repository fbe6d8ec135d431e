#include "tests/semantics/harness.h"

#include "tests/testing.h"

#include <stdlib.h>

int harness_start(void **state) {
    Harness *harness = *state = calloc(1, sizeof *harness);
    if (!harness) return -1;
    harness->options = (CheckOptions){.timeout = 120, .finds_fix = true};
    harness->options.solver = solver_new(&harness->arena, (SolverOptions){.memory_bytes = (uint64_t)4 << 30});
    return 0;
}

int harness_stop(void **state) {
    Harness *harness = *state;
    solver_stop(harness->options.solver);
    arena_free(&harness->arena);
    free(harness);
    return 0;
}

Verdict harness_check(Harness *harness, const char *text) {
    const Module *module = must_read_as(&harness->arena, "pair.ll", text);
    return check_pair(&harness->arena, function_named(module, "src"), function_named(module, "tgt"),
                      &harness->options);
}

const char *outcome_word(Outcome outcome) {
    static const char *const words[] = {"valid", "bounded", "unknown", "invalid"};
    return words[outcome];
}
