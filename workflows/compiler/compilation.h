/* workflows/compiler/compilation.h: one run of a compiler's optimizer, in a form that can be run again
 * without touching the user's files. */
#pragma once

#include "workflows/invocation.h"

typedef struct {
    const char *source;    /* the main file, as the command names it */
    const char *output;    /* what tells it from other compilations of that file */
    Invocation invocation; /* says nowhere to write */
    bool optimizes_at_link_time;
    bool follows_other_jobs; /* of the same command */
} Compilation;

typedef VEC(Compilation) Compilations;

/* A kind of compiler. */
typedef struct {
    /* Those that the user's command made, which may be none. False after an error. */
    bool (*find)(Arena *arena, const Words *command, Str input, Compilations *found, Diag *diag);
    /* Adds what makes the invocation write into `folder` alone. */
    void (*redirect)(Arena *arena, Invocation *invocation, const char *folder);
    /* With these, the files that it writes hold the IR as the front end left it. */
    const char *front_end_flags[3];
    const char *version_flag;
} Driver;

extern const Driver clang_driver, rustc_driver;

/* A flag that is left out of a compilation, spelled as for name_is_among. */
typedef struct {
    const char *spelling;
    bool takes_next_word;
} DroppedFlag;

/* How many words to leave out from `word` on: 0, 1 or 2. */
uint32_t dropped_words(const DroppedFlag *flags, size_t count, const char *word);
/* Whether a flag of the user's for LLVM itself would clash with lockstep's. */
bool llvm_flag_clashes(const char *flag);
