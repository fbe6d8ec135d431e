/* workflows/cache.h: stored results, one file for each key. Any number of processes may share a folder, and
 * be killed at any time. A folder that cannot be used only costs time, so nothing here reports an error. */
#pragma once

#include "base/text.h"

#include <stdint.h>

typedef struct {
    uint64_t halves[2];
} CacheKey;

/* LOCKSTEP_CACHE_DIR, or lockstep under XDG_CACHE_HOME or ~/.cache. NULL if none of them is set. */
const char *cache_default_folder(Arena *arena);

/* Of this build of lockstep and its solver, for the entries of one kind. */
CacheKey cache_key_start(const char *kind);
void cache_key_add(CacheKey *key, Str part);
void cache_key_add_number(CacheKey *key, uint64_t number);

/* False unless the entry is there and whole. */
bool cache_get(Arena *arena, const char *folder, CacheKey key, Str *value);
/* May remove the entries that have gone unused for longest. */
void cache_put(const char *folder, CacheKey key, Str value);
