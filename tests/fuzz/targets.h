/* tests/fuzz/targets.h: each gives any bytes to one reader, and aborts if the reader breaks a promise. A NUL
 * follows the bytes. */
#pragma once

#include "base/text.h"

/* Each says whether the reader took the bytes. */
bool fuzz_ir(Arena *arena, Str bytes);
bool fuzz_assembly(Arena *arena, Str bytes);
bool fuzz_report(Arena *arena, Str bytes);
/* The check file, and after a form feed the input, and after another the flags. Without one it checks itself.
 */
bool fuzz_filecheck(Arena *arena, Str bytes);
