/* workflows/reproduce/reproducer.h: the files with which someone else can see a miscompile. */
#pragma once

#include "workflows/judge.h"

/* Writes the pair, a regression test and, where values differ, a driver, into a folder of their own under
 * `parent`. Gives that folder, or NULL after an error. Many processes may share `parent`. */
const char *reproducer_write(Arena *arena, const char *parent, const Job *job, const Judgement *judgement,
                             const CheckOptions *options, Diag *diag);
