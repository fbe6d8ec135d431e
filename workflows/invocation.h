/* workflows/invocation.h: a command that runs LLVM's passes, and the way to hand LLVM a flag through it. */
#pragma once

#include "workflows/process.h"

typedef enum { HOST_OPT, HOST_CLANG, HOST_RUSTC } Host;

typedef struct {
    Host host;
    Words words;
    Str input; /* its standard input */
} Invocation;

/* A copy that can gain words of its own. */
Invocation invocation_copy(Arena *arena, const Invocation *invocation);
void invocation_add_llvm_flag(Arena *arena, Invocation *invocation, const char *flag);
/* Whether the flag makes LLVM print IR, or chooses what it prints and where. */
bool llvm_flag_steers_dumps(const char *flag);
