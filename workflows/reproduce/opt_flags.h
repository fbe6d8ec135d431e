/* workflows/reproduce/opt_flags.h: the command that runs one step again. */
#pragma once

#include "workflows/job.h"

/* What opt needs to run the job's pass alone, in `arena`. `*is_guessed` if no pass is known. */
Words flags_for_pass(Arena *arena, const Job *job, bool *is_guessed);
/* As one word of a POSIX shell, and as many. */
const char *shell_word(Arena *arena, const char *word);
const char *shell_line(Arena *arena, const Words *words);
