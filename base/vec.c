#include "base/vec.h"

#include <string.h>

void *vec_grown(Arena *arena, const void *items, uint32_t *capacity, size_t size) {
    size_t room = *capacity ? 2 * (size_t)*capacity : 4;
    void *grown = arena_alloc(arena, room <= UINT32_MAX ? room : SIZE_MAX, size);
    if (*capacity) memcpy(grown, items, *capacity * size);
    *capacity = (uint32_t)room;
    return grown;
}
