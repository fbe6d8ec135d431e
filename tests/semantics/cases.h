/* tests/semantics/cases.h: the pairs in cases/. The line "; expect: VERDICT [KIND, or part of a reason or
 * assumption]" stands before each target. */
#pragma once

#include "tests/semantics/harness.h"

typedef struct {
    const char *path;
    const Function *source, *target;
    char verdict[16], detail[80];
} Case;

typedef VEC(Case) Cases;

Cases all_cases(Harness *harness);
