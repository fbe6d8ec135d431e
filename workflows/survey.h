/* workflows/survey.h: a first run of opt, which finds the passes that change something.
 *
 * To show its changes with their module, opt prints the whole module around every pass, changed or not. So a
 * survey has it print only what each pass runs on, and the real run prints the module just where that
 * changed. A change that the survey misses is still checked, as a part of the next step. */
#pragma once

#include "workflows/dumps.h"
#include "workflows/temporary.h"

typedef struct {
    const char *class_name;
    Str scope; /* as in a Dump */
    bool is_idle;
    bool follows_dump;
} PassRun;

typedef struct {
    VEC(PassRun) runs; /* opt numbers them from 1 */
    TemporaryFolder
        folder;        /* dumps go through files, for opt writes them to standard error a word at a time */
    uint32_t finished; /* of the runs: so many dumps are whole, if they were asked for */
    uint32_t taken;    /* and so many have been read */
} Survey;

/* `command` runs opt on `input`, and gains the flags that make it print the module on each side of each
 * change. It stays, and the survey has no runs, if this opt or these flags do not allow that. */
Survey survey_take(Arena *arena, Words *command, Str input);
/* As dumps_next, where `messages` is the standard error of the real run. */
bool survey_next_dump(Survey *survey, FILE *messages, Arena *arena, Dump *dump);
/* The real run's output, as the dump that follows all others. */
Dump survey_last_dump(const Survey *survey, Arena *arena, Str output);
void survey_close(Arena *arena, Survey *survey);
