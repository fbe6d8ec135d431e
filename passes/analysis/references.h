/* passes/analysis/references.h: which globals a module needs, and how often each is named. */
#pragma once

#include "passes/edit/editor.h"

/* From each global that is needed to the number of times that such globals name it. One that others may
 * link against counts as named once more. */
IntMap count_references(Arena *arena, const Module *module);
/* The blocks that a blockaddress names. */
IntMap addressed_blocks(Arena *arena, const Module *module);
/* Takes the globals that nothing needs off the module's lists, or just the local functions among them. The
 * module must be read again before it is changed further. Gives whether any went. */
bool remove_unneeded_globals(Arena *arena, Module *module, bool only_local_functions);
