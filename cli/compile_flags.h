/* cli/compile_flags.h: the flags that `compile` shares with C compilers. */
#pragma once

#include "cli/options.h"
#include "workflows/lowering/compile.h"

/* Whether the flag of a C compiler has its value in the next word, as in -I include. */
bool compiler_flag_takes_next_word(const char *flag);

typedef struct {
    Compile compile;
    const char *output;
    bool wants_object;
} CompileRequest;

/* False after an error. The request refers to the options. */
bool compile_request_read(Arena *arena, Options *options, CompileRequest *request, Diag *diag);
