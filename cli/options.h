/* cli/options.h: the command line. One table of flags serves the parser and the help. */
#pragma once

#include "workflows/checker.h"
#include "workflows/flag_help.h"
#include "workflows/pairs.h"

typedef enum {
    FOR_CHECK = 1 << 0,
    FOR_OPT = 1 << 1,
    FOR_RUN = 1 << 2,
    FOR_VERIFY = 1 << 3,
    FOR_CC = 1 << 4,
    FOR_TEST = 1 << 5,
    FOR_FILECHECK = 1 << 6,
    FOR_REPORT = 1 << 7,
    FOR_REDUCE = 1 << 8,
    FOR_SUMMARY = 1 << 9,
    FOR_COMPILE = 1 << 10,
    FOR_DOCUMENTS = 1 << 11,
} CommandBit;
typedef enum { REPLY_TEXT, REPLY_MARKDOWN } ReplyFormat;
typedef enum { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER } ColorChoice;

typedef struct {
    Words operands;             /* for filecheck, every word; for cc, the compiler and all that follows it */
    Words parameters, features; /* of lit */
    ReplyFormat reply_format;
    const char *test_filter;
    double run_timeout, search_seconds; /* 0 for the default */
    uint32_t dump_megabytes;            /* likewise */
    bool is_verbose, skips_cache;
    Words forwarded;      /* to the stock opt, or to be read as the choice of lockstep's own passes */
    Words compiler_flags; /* those of compile that C compilers have, with their values */
    const char *target, *clang;
    const char *grid, *group; /* of a kernel that is run */
    uint32_t pass_work;       /* as in a Compile */
    bool wants_object, wants_assembly;
    Words faults;
    CheckSettings settings;
    Pairing pairing;
    ColorChoice color;
    const char *with, *output, *steps_folder, *pair_folder, *function;
    uint32_t max_steps;
    bool wants_help, prints_module, traces, skips_checks, prints_changes, times_passes;
} Options;

/* Reads the words that follow the command's name. False after an error. */
bool options_parse(Arena *arena, CommandBit command, char *const *words, Options *options, Diag *diag);
/* The flags that the command's help shows. */
FlagHelps options_flag_helps(Arena *arena, CommandBit command);
/* Settles whether the text that goes to `stream` has colour. */
void options_choose_color(Options *options, FILE *stream);
