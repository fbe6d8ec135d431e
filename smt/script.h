/* smt/script.h: a goal as an SMT-LIB 2 script, whose size is linear in the goal's terms and their widths. */
#pragma once

#include "smt/term.h"

/* `cone` is the goal's. The script declares a constant for each variable and each application, whose name
 * ends in SCRIPT_ID_MARK and the term's id. Terms of width 1 are Bools. */
Str script_of_goal(Arena *arena, const Terms *terms, TermList cone, Term goal);

enum { SCRIPT_ID_MARK = '!' };
