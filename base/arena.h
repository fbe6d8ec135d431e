/* base/arena.h: memory that is freed all at once. `Arena arena = {0}` is ready to use.
 * Allocation never returns NULL: running out of memory ends the process with EXIT_INTERNAL_FAILURE. */
#pragma once

#include <stddef.h>

enum { EXIT_INTERNAL_FAILURE = 4 };

typedef struct ArenaChunk ArenaChunk;

typedef struct {
    ArenaChunk *chunks;
    char *next, *end;
    size_t reserved; /* bytes taken from the system */
} Arena;

/* Zeroed, and aligned for pointers and 64-bit numbers. */
__attribute__((returns_nonnull)) void *arena_alloc(Arena *arena, size_t count, size_t size);
__attribute__((returns_nonnull)) void *arena_copy(Arena *arena, const void *from, size_t count, size_t size);
/* Frees everything, and keeps the newest chunk for what is allocated next. */
void arena_reset(Arena *arena);
void arena_free(Arena *arena);

#define NEW(arena, Type) ((Type *)arena_alloc(arena, 1, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, count, sizeof(Type)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
