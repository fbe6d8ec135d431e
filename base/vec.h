/* base/vec.h: growable arrays in an arena. A zeroed one is empty. Growth moves the items. */
#pragma once

#include "base/arena.h"

#include <stdint.h>

#define VEC(Type)                 \
    struct {                      \
        Type *items;              \
        uint32_t count, capacity; \
    } /* NOLINT(bugprone-macro-parentheses) */

/* The items in an array of twice the room. For VEC_PUSH. */
__attribute__((returns_nonnull)) void *vec_grown(Arena *arena, const void *items, uint32_t *capacity,
                                                 size_t size);

/* `vec` is a pointer, and is evaluated more than once. The item must not itself push onto `vec`. */
#define VEC_PUSH(arena, vec, ...)                                                                  \
    do {                                                                                           \
        if ((vec)->count == (vec)->capacity)                                                       \
            (vec)->items = vec_grown(arena, (vec)->items, &(vec)->capacity, sizeof *(vec)->items); \
        (vec)->items[(vec)->count] = (__VA_ARGS__);                                                \
        (vec)->count++;                                                                            \
    } while (0)

/* `item` points at each item in turn. The body must not push onto `vec`. */
#define FOR_EACH(item, vec)                                                                                \
    for (__typeof__(*(vec)->items) *(item) = (vec)->items; (item) && (item) < (vec)->items + (vec)->count; \
         (item)++)
