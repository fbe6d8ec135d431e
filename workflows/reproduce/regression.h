/* workflows/reproduce/regression.h: a lit test that fails for as long as a pass makes the target. */
#pragma once

#include "workflows/job.h"

/* What opt needs to run the job's pass alone. `*is_guessed` if no pass is known. */
Words regression_flags(Arena *arena, const Job *job, bool *is_guessed);
/* `before` is the text of the source's module. */
Str regression_test(Arena *arena, const Job *job, const Function *source, const Function *target, Str before);
/* As one word of a POSIX shell. */
const char *shell_word(Arena *arena, const char *word);
const char *shell_line(Arena *arena, const Words *words);
