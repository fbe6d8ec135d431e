/* workflows/run_report.h: one run of the interpreter, for people and for scripts. */
#pragma once

#include "semantics/interpreter/interpreter.h"
#include "workflows/display.h"

/* Says how the run ended, and how poison or undefined behaviour came about. The run has its trace. */
void run_report(Text *out, const Format *format, const Scenario *scenario, const Run *run,
                bool shows_every_step);
