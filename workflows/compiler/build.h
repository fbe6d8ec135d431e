/* workflows/compiler/build.h: runs a compiler as a build asks, and then checks what its optimizer did. */
#pragma once

#include "workflows/compiler/follow.h"

/* Whether the word, in the place of a command, is a compiler's: cargo and CMake put nothing before it. */
bool names_a_compiler(Arena *arena, const char *word);

typedef struct {
    int compiler_status;
    uint32_t step_count;
} Built;

/* If the compiler succeeds, the checker gets the verdicts on each compilation that it made. False after an
 * error. */
bool compiler_build(Arena *arena, const Words *command, const FollowOptions *options, Checker *checker,
                    Built *built, Diag *diag);
