#include "tests/semantics/harness.h"

#include "ir/read.h"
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

const Module *harness_read(Harness *harness, const char *path, const char *text) {
    Diag diag = {.arena = &harness->arena};
    const Source *source = source_from_bytes(&harness->arena, path, str_of(text), &diag);
    const Module *module = source ? module_read(&harness->arena, source, &diag) : NULL;
    if (!module) fail_msg("%s", diag.message);
    return module;
}

const Function *function_named(const Module *module, const char *name) {
    const Global *global = module_find(module, str_of(name));
    if (!global) fail_msg("there is no @%s", name);
    return (const Function *)global;
}

Verdict harness_check(Harness *harness, const char *text) {
    const Module *module = harness_read(harness, "pair.ll", text);
    return check_pair(&harness->arena, function_named(module, "src"), function_named(module, "tgt"),
                      &harness->options);
}

const char *outcome_word(Outcome outcome) {
    static const char *const words[] = {"valid", "bounded", "unknown", "invalid"};
    return words[outcome];
}
