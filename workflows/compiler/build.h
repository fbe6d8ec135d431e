/* workflows/compiler/build.h: runs a compiler as a build asks, and then checks what its optimizer did. */
#pragma once

#include "workflows/compiler/follow.h"

/* Whether the word, in the place of a command, is a compiler's: cargo and CMake put nothing before it. */
bool names_a_compiler(Arena *arena, const char *word);

/* The compiler's status, or -1 after an error. `input` is what it read from standard input. */
int compiler_run(Arena *arena, const Words *command, Str *input, Diag *diag);

/* Gives the checker the verdicts on each compilation that the command made, and adds their steps to
 * `step_count`. False after an error. */
bool compiler_check(Arena *arena, const Words *command, Str input, const FollowOptions *options,
                    Checker *checker, uint32_t *step_count, Diag *diag);
