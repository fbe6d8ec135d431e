/* ir/read.h: from the bytes of a .ll file to a verified module. */
#pragma once

#include "ir/ir.h"

/* The text that `bytes` hold, as LLVM's own tools accept it: UTF-8 without a byte order mark, with "\n" for
 * every line ending, and plain spaces for those that web pages put between tokens. Lines stay where they
 * were, and quoted strings keep their contents. The result may share `bytes`, which a NUL must
 * follow. NULL after an error. */
const Source *source_from_bytes(Arena *arena, const char *path, Str bytes, Diag *diag);

/* Where a language has comments and strings, in which less is repaired. */
typedef struct {
    char line_comment;
    bool has_c_literals; /* a backslash escapes a quote, a line ends a string, and 'c' is a character */
} SourceSyntax;

/* The same for another language than IR. */
const Source *source_in_syntax(Arena *arena, const char *path, Str bytes, SourceSyntax syntax, Diag *diag);

/* Parses and verifies. The module lives in `arena`, and refers to `source`. NULL after an error. */
Module *module_read(Arena *arena, const Source *source, Diag *diag);
/* The same, as `opt -mtriple=TRIPLE` reads it: a non-empty `triple` takes the place of the module's own, and
 * so chooses the data layout if the module states none. */
Module *module_read_for_triple(Arena *arena, const Source *source, Str triple, Diag *diag);
