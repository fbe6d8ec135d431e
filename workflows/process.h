/* workflows/process.h: child processes. None outlives lockstep, and no command passes through a shell. */
#pragma once

#include "base/diag.h"
#include "base/vec.h"

#include <stdio.h>
#include <sys/types.h>

typedef VEC(const char *) Words;

/* As fork, but the child is killed when its parent ends. */
pid_t process_fork(void);
/* Waits. NULL if the process exited with 0; otherwise "exit status 1" or "signal 11, Segmentation fault". */
const char *process_wait(Arena *arena, pid_t process);

/* The parts between any of the separators, without the empty ones. */
Words words_split(Arena *arena, const char *text, const char *separators);

/* The list ends with NULL. A name that ends in * stands for all that start so. */
bool name_is_among(Str name, const char *const *names);
/* Followed by NULL. */
char **words_argv(Arena *arena, const Words *command);
/* Files in memory never fill up as pipes do, and leave nothing behind. Negative on failure. */
int file_holding(Str bytes);

/* The folders of PATH, in order. */
Words path_folders(Arena *arena);
/* Where the shell would find the program, or NULL. */
const char *program_find(Arena *arena, const char *name);

/* An outside program at work. */
typedef struct {
    const char *name;
    pid_t process;
    int output;     /* a file in memory that gathers its standard output */
    FILE *messages; /* its standard error, as it is written */
} Tool;

/* `command` is the program and its arguments. After a start, tool_finish or tool_abandon must follow. */
bool tool_start(Arena *arena, Tool *tool, const Words *command, Str input, Diag *diag);
/* Reads the messages that remain, and waits. False, with those messages, unless the tool exits with 0. */
bool tool_finish(Arena *arena, Tool *tool, Str *output, Diag *diag);
void tool_abandon(Arena *arena, Tool *tool);
/* Starts and finishes. */
bool tool_run(Arena *arena, const Words *command, Str input, Str *output, Diag *diag);

/* All that a tool wrote, each followed by a NUL. */
typedef struct {
    Str output, messages;
    const char *failure; /* as process_wait gives it */
} Said;

/* False only if the tool cannot be started. */
bool tool_hear(Arena *arena, const Words *command, Str input, Said *said, Diag *diag);

/* Starts a program on lockstep's own streams, or on `input` if that is not NULL. Negative after an error. */
pid_t program_start(Arena *arena, const Words *command, const Str *input, Diag *diag);
/* Its status, as a shell would give it. */
int program_wait(pid_t process);
