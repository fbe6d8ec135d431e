/* cli/options_table.h: the flags of every command, and what each does with its value. */
#pragma once

#include "cli/options.h"

/* Those for which the kinds that LLVM commits knowingly do not fail a run, unless a flag says so. */
enum { FORGIVING_COMMANDS = FOR_CC | FOR_TEST | FOR_SUMMARY };

typedef struct Option Option;

/* One flag as it was typed. */
typedef struct {
    Arena *arena;
    Options *options;
    const Option *option;
    const char *spelling, *value;
    Diag *diag;
} Use;

struct Option {
    const char *name;
    const char *placeholder; /* NULL if it takes no value */
    uint64_t commands;       /* a set of CommandBit */
    bool (*apply)(const Use *use);
    size_t field;     /* the offset in Options */
    const char *help; /* NULL to keep it out of the help */
    uint32_t least, most;
    char letter;
    bool takes_one_dash; /* as it does in the LLVM tool that it comes from */
    bool may_be_empty;
    bool is_llvms_too; /* with --with, it goes to that opt */
};

/* In the order of the help. The first row that fits a command and a name counts. */
extern const Option option_table[];
extern const size_t option_count;
