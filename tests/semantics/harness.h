/* tests/semantics/harness.h: checks pairs, for tests. Bad IR fails the test. */
#pragma once

#include "semantics/prover/check.h"
#include "tests/interpreter/harness.h"

typedef struct {
    Arena arena;
    CheckOptions options;
} Harness;

/* A cmocka set-up and tear-down, whose state is a Harness. */
int harness_start(void **state);
int harness_stop(void **state);

/* Checks @tgt against @src. */
Verdict harness_check(Harness *harness, const char *text);
const char *outcome_word(Outcome outcome);
