/* base/map.h: hash maps in an arena. A zeroed one is empty. Entries are never removed, and a map has no
 * order to walk, so that no result can depend on an address. */
#pragma once

#include "base/text.h"

#include <stdint.h>

uint64_t hash_bytes(const void *data, size_t size);
/* Long enough to stand for the bytes. */
void hash_bytes_wide(const void *data, size_t size, uint64_t halves[2]);
uint64_t hash_combine(uint64_t hash, uint64_t word);

/* From byte strings to non-NULL pointers. */
typedef struct {
    struct StrMapEntry *entries;
    uint32_t count, capacity;
} StrMap;

/* NULL if the key is absent. */
void *strmap_get(const StrMap *map, Str key);
/* Adds or replaces. The key's bytes are not copied: they must live as long as the map. */
void strmap_put(Arena *arena, StrMap *map, Str key, void *value);

/* From numbers to non-zero numbers, or to non-NULL pointers. */
typedef struct {
    struct IntMapEntry *entries;
    uint32_t count, capacity;
} IntMap;

/* 0 or NULL if the key is absent. */
uint64_t intmap_get(const IntMap *map, uint64_t key);
void *intmap_get_pointer(const IntMap *map, uint64_t key);
void intmap_put(Arena *arena, IntMap *map, uint64_t key, uint64_t value);
void intmap_put_pointer(Arena *arena, IntMap *map, uint64_t key, void *value);

static inline uint64_t pair_key(uint32_t high, uint32_t low) { return (uint64_t)high << 32 | low; }
