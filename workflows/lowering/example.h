/* workflows/lowering/example.h: a counterexample on the machine, for people and for scripts. */
#pragma once

#include "semantics/lowering/lowering.h"
#include "workflows/display.h"
#include "workflows/json.h"

/* The lines under its headline. Scratch memory comes from the text's arena. */
void machine_example_add(Text *out, const Format *format, const MachineExample *example);
/* A new reference. */
json_t *json_of_machine_example(Arena *arena, const MachineExample *example);
/* The instruction at fault if one is known, and otherwise where the difference shows. */
const MachineStep *machine_example_fault(const MachineExample *example);
