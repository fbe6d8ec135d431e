/* workflows/lit/context.h: what all the tests of a run share, and where one of their commands runs. */
#pragma once

#include "workflows/lit/suite.h"
#include "workflows/lit/toolbox.h"

typedef struct {
    const LitSuite *suite;
    Toolbox *toolbox;
    const Checker *checker; /* a copy of it checks each opt command */
    uint32_t check_workers; /* for one such command */
} LitContext;

typedef struct {
    const char *folder;
    Words environment; /* as in a ShellCommand */
} LitPlace;

/* In a child process. False, with errno set, if the folder is gone. */
bool lit_place_enter(const LitPlace *place);
/* `path` as a command in that place means it. */
const char *lit_place_path(Arena *arena, const LitPlace *place, const char *path);
