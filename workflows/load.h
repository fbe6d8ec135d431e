/* workflows/load.h: from a path to a verified module. */
#pragma once

#include "ir/read.h"

typedef struct {
    const Module *module;
    Str for_tools;      /* what an outside tool is to read: the bitcode, or the cleaned text */
    bool is_as_on_disk; /* a tool that opens the path reads just that */
} Input;

/* The newest release on PATH of a program such as clang, or NULL. */
const char *llvm_program_newest(Arena *arena, const char *name);
/* "-" is standard input. Bitcode goes through the llvm-dis that belongs to `llvm_tool`, which may be NULL, or
 * else through the newest on PATH. The input lives in `arena`. False after an error. */
bool input_load(Arena *arena, const char *path, const char *llvm_tool, Input *input, Diag *diag);
/* Only the module, or NULL after an error. */
const Module *module_load(Arena *arena, const char *path, Diag *diag);
/* `input` read again as `opt -mtriple` reads it: with the triple of `model`, and with its data layout unless
 * `input` states one. Just `input` if that changes nothing, or cannot be done. */
const Module *module_retargeted(Arena *arena, const Module *input, const Module *model);
/* The same, but only if `before` names no target: it then had the one that opt was given, which shows only in
 * opt's output. */
static inline const Module *module_with_target_of(Arena *arena, const Module *before, const Module *after) {
    return before->triple.size || before->layout.text.size ? before : module_retargeted(arena, before, after);
}
