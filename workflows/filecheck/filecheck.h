/* workflows/filecheck/filecheck.h: LLVM's FileCheck, with its flags and its exit codes. */
#pragma once

#include "workflows/flag_help.h"
#include "workflows/process.h"
#include "workflows/status.h"

typedef enum { DUMP_NEVER, DUMP_ON_FAILURE, DUMP_ALWAYS, DUMP_HELP } InputDump;

typedef struct {
    const char *check_path, *input_path;
    Words prefixes, comment_prefixes, definitions, implicit_nots;
    InputDump dump;
    uint32_t dump_context;
    bool dumps_all;
    bool allows_empty, allows_unused_prefixes, allows_dag_overlap, scopes_variables;
    bool ignores_case, matches_full_lines, keeps_blanks;
    bool is_verbose, is_json, wants_help, wants_version;
} FileCheckFlags;

/* Reads FILECHECK_OPTS, then `words`. False after an error, for which FileCheck exits 1. */
bool filecheck_read_flags(Arena *arena, const Words *words, FileCheckFlags *flags, Diag *diag);
FlagHelps filecheck_flag_helps(Arena *arena);
/* STATUS_INVALID for a mismatch, which is explained on standard error. Other errors go to `diag`. */
Status filecheck_run(Arena *arena, const FileCheckFlags *flags, Diag *diag);
