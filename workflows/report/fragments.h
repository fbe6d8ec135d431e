/* workflows/report/fragments.h: makes functions of two fragments. */
#pragma once

#include "workflows/report/remarks.h"

/* The values that they use and do not define become arguments. The result is what they return, or else the
 * values that they leave for later code. False, with an obstacle, if they cannot be closed in that way. */
bool report_close_fragments(Remarks *remarks, const Entity *sides[2]);
