/* workflows/compiler/purpose.h: the passes whose job is not to refine. */
#pragma once

/* Why a mismatch after the pass is no miscompile, or NULL. `passes` is a name, or "a or b". */
const char *pass_excuse(const char *passes);
