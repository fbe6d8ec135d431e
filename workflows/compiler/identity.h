/* workflows/compiler/identity.h: all that the steps of a compilation depend on, found without optimizing. */
#pragma once

#include "workflows/cache.h"
#include "workflows/compiler/rerun.h"

/* Adds the compiler, its flags, the files that they name, and the IR that the front end makes. False if that
 * cannot be had. */
bool cache_key_add_compilation(CacheKey *key, const Rerun *rerun);
