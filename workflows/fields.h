/* workflows/fields.h: the labelled lines that say what runs were given, chose and left behind. Each function
 * adds whole lines, or none if there is nothing to say. */
#pragma once

#include "workflows/display.h"
#include "workflows/process.h"
#include "workflows/slice.h"

/* Separated by commas, and wrapped. Those past the limit are only counted. */
void add_list(Text *out, const Format *format, const char *label, const Words *items, uint32_t limit);
void add_inputs(Text *out, const Format *format, const Scenario *scenario, const Run *run);
/* The objects that the arguments point to or the runs use, and what the runs read of their first contents. */
void add_initial_memory(Text *out, const Format *format, const Scenario *scenario, const Dependencies *runs,
                        uint32_t run_count);
/* The bytes that the caller finds changed, and the objects that it finds freed. */
void add_final_memory(Text *out, const Format *format, const Run *run);
/* The calls that leave the module, with what each did. */
void add_calls(Text *out, const Format *format, const Scenario *scenario, const Run *run);
/* The values taken for undef and by freeze. `who` is "the target", for instance. */
void add_choices(Text *out, const Format *format, const char *who, const Run *run);
/* What made the poison. `origin` may be NULL, and so may `function`, to cite no line. */
void add_origin(Text *out, const Format *format, const PoisonOrigin *origin, const Function *function);
