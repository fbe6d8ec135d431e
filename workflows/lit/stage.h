/* workflows/lit/stage.h: one command of a pipeline, in a process of its own. */
#pragma once

#include "workflows/lit/shell.h"

typedef struct {
    const ShellCommand *command;
    Words words; /* with wildcards expanded */
    LitPlace place;
    LitTool tool;
    OptCall call; /* for an opt or an llc; it has a copy if it is to be checked */
    pid_t process;
    int status; /* as waitpid gives it */
} Stage;

/* The words that one word stands for in that place. One that matches no file stays. */
void stage_expand_word(Arena *arena, const LitPlace *place, ShellWord word, Words *words);
/* `number` tells the stages of a line apart. */
Stage stage_prepare(const Shell *shell, const ShellCommand *command, bool follows_pipe, uint32_t number);
/* With its three streams in place. `is_unstarted` lies in shared memory, and is set if the command could not
 * be run, which no `not` turns into a success. */
_Noreturn void stage_become(const Shell *shell, const Stage *stage, bool *is_unstarted);
/* By its status, and the `not`s before it. */
bool stage_succeeded(const Stage *stage);
