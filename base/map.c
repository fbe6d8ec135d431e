#include "base/map.h"

#include <assert.h>

/* The analyzer cannot follow xxHash's inlined code, and needs only its declarations. */
#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

typedef struct StrMapEntry {
    Str key;
    uint64_t hash;
    void *value;
} StrMapEntry;

typedef struct IntMapEntry {
    uint64_t key;
    union {
        uint64_t number;
        void *pointer;
    };
} IntMapEntry;

enum { FIRST_CAPACITY = 16 };

uint64_t hash_bytes(const void *data, size_t size) { return XXH3_64bits(data, size); }

void hash_bytes_wide(const void *data, size_t size, uint64_t halves[2]) {
    XXH128_hash_t hash = XXH3_128bits(data, size);
    halves[0] = hash.low64;
    halves[1] = hash.high64;
}

uint64_t hash_combine(uint64_t hash, uint64_t word) {
    const uint64_t both[] = {hash, word};
    return XXH3_64bits(both, sizeof both);
}

static bool is_crowded(uint32_t count, uint32_t capacity) { return count >= capacity / 2; }

static StrMapEntry *strmap_slot(const StrMap *map, Str key, uint64_t hash) {
    for (uint64_t probe = hash;; probe++) {
        StrMapEntry *entry = &map->entries[probe & (map->capacity - 1)];
        if (!entry->value || (entry->hash == hash && str_equal(entry->key, key))) return entry;
    }
}

void *strmap_get(const StrMap *map, Str key) {
    return map->count ? strmap_slot(map, key, hash_bytes(key.data, key.size))->value : NULL;
}

void strmap_put(Arena *arena, StrMap *map, Str key, void *value) {
    assert(value);
    if (is_crowded(map->count, map->capacity)) {
        StrMap old = *map;
        map->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
        map->entries = NEW_ARRAY(arena, StrMapEntry, map->capacity);
        for (uint32_t i = 0; i < old.capacity; i++)
            if (old.entries[i].value)
                *strmap_slot(map, old.entries[i].key, old.entries[i].hash) = old.entries[i];
    }
    uint64_t hash = hash_bytes(key.data, key.size);
    StrMapEntry *entry = strmap_slot(map, key, hash);
    map->count += !entry->value;
    *entry = (StrMapEntry){key, hash, value};
}

static IntMapEntry *intmap_slot(const IntMap *map, uint64_t key) {
    for (uint64_t probe = XXH3_64bits(&key, sizeof key);; probe++) {
        IntMapEntry *entry = &map->entries[probe & (map->capacity - 1)];
        if (!entry->number || entry->key == key) return entry;
    }
}

uint64_t intmap_get(const IntMap *map, uint64_t key) {
    return map->count ? intmap_slot(map, key)->number : 0;
}

void *intmap_get_pointer(const IntMap *map, uint64_t key) {
    return map->count ? intmap_slot(map, key)->pointer : NULL;
}

static IntMapEntry *intmap_claim(Arena *arena, IntMap *map, uint64_t key) {
    if (is_crowded(map->count, map->capacity)) {
        IntMap old = *map;
        map->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
        map->entries = NEW_ARRAY(arena, IntMapEntry, map->capacity);
        for (uint32_t i = 0; i < old.capacity; i++)
            if (old.entries[i].number) *intmap_slot(map, old.entries[i].key) = old.entries[i];
    }
    IntMapEntry *entry = intmap_slot(map, key);
    map->count += !entry->number;
    entry->key = key;
    return entry;
}

void intmap_put(Arena *arena, IntMap *map, uint64_t key, uint64_t value) {
    assert(value);
    intmap_claim(arena, map, key)->number = value;
}

void intmap_put_pointer(Arena *arena, IntMap *map, uint64_t key, void *value) {
    assert(value);
    intmap_claim(arena, map, key)->pointer = value;
}
