/* workflows/stored_verdict.h: the verdict on one pair, in the cache. A miscompile is never stored, so each is
 * found and replayed afresh. */
#pragma once

#include "semantics/prover/check.h"
#include "workflows/cache.h"

/* All the options that bear on a verdict. */
void cache_key_add_options(CacheKey *key, const CheckOptions *options);

/* As check_pair, through the cache in `folder`, which may be NULL. */
Verdict check_pair_stored(Arena *arena, const char *folder, const Function *source, const Function *target,
                          const CheckOptions *options, bool *is_cached);
