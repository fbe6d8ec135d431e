/* ir/read.h: from the bytes of a .ll file to a verified module. */
#pragma once

#include "ir/ir.h"

/* The text that `bytes` hold, as LLVM's own tools accept it: UTF-8 without a byte order mark, with "\n" for
 * every line ending, and plain spaces for those that web pages put between tokens. Lines stay where they
 * were, and quoted strings keep their contents. The result may share `bytes`, which a NUL must
 * follow. NULL after an error. */
const Source *source_from_bytes(Arena *arena, const char *path, Str bytes, Diag *diag);

/* Parses and verifies. The module lives in `arena`, and refers to `source`. NULL after an error. */
Module *module_read(Arena *arena, const Source *source, Diag *diag);
/* The same, as `opt -mtriple=TRIPLE` reads it: a non-empty `triple` takes the place of the module's own, and
 * so chooses the data layout if the module states none. */
Module *module_read_for_triple(Arena *arena, const Source *source, Str triple, Diag *diag);
