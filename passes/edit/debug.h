/* passes/edit/debug.h: metadata on instructions, and the debug records that stand between them. */
#pragma once

#include "passes/edit/editor.h"

void attach(Editor *ed, Instruction *inst, Str kind, const Metadata *node);
void detach(Editor *ed, Instruction *inst, Str kind);
/* Gives `inst` what `model` has of that kind, or nothing. */
void copy_attachment(Editor *ed, Instruction *inst, const Instruction *model, Str kind);
/* For an instruction that now runs where it did not: drops what would make that undefined. */
void drop_promises(Editor *ed, Instruction *inst);
/* For one that now touches other memory, or stands in another function. */
void drop_alias_promises(Editor *ed, Instruction *inst);
/* For an instruction that takes over the uses of another: keeps the flags and metadata that hold of both. */
void keep_common_promises(Editor *ed, Instruction *kept, const Instruction *gone);
/* A tuple with a number of its own. */
Metadata *new_tuple(Editor *ed, Metadata *const *fields, uint32_t count);
Metadata *metadata_of_value(Editor *ed, Value *value);
Metadata *metadata_of_text(Editor *ed, Str text);

bool is_debug_intrinsic(const Instruction *inst);
/* The records stay where they are when their instruction goes. */
void pass_on_debug_records(Instruction *inst);
/* Makes the records speak of the values that took the place of erased ones. */
void mend_debug_records(Editor *ed);
/* Says that the variable which a record declares in memory has this value from `position` on. */
void record_value(Editor *ed, const DebugRecord *declaration, Value *value, Instruction *position);
