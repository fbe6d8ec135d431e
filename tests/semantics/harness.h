/* tests/semantics/harness.h: reads IR and checks pairs, for tests. Bad IR fails the test. */
#pragma once

#include "semantics/prover/check.h"

typedef struct {
    Arena arena;
    CheckOptions options;
} Harness;

/* A cmocka set-up and tear-down, whose state is a Harness. */
int harness_start(void **state);
int harness_stop(void **state);

const Module *harness_read(Harness *harness, const char *path, const char *text);
const Function *function_named(const Module *module, const char *name);
/* Checks @tgt against @src. */
Verdict harness_check(Harness *harness, const char *text);
const char *outcome_word(Outcome outcome);
