#include "base/arena.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct ArenaChunk {
    ArenaChunk *older;
    size_t size;
    uint64_t data[];
};

enum { FIRST_CHUNK = 4 << 10, LARGEST_CHUNK = 4 << 20, ALIGNMENT = sizeof(uint64_t) };

/* Under ASan each allocation is followed by bytes that may not be touched. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { RED_ZONE = 8 };
#else
/* clang has that header only where its sanitizer runtime is installed. */
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
enum { RED_ZONE = 0 };
#endif

static _Noreturn void out_of_memory(void) {
    fputs("lockstep: out of memory\n", stderr);
    _Exit(EXIT_INTERNAL_FAILURE);
}

static void start_chunk(Arena *arena, ArenaChunk *chunk) {
    arena->chunks = chunk;
    arena->next = (char *)chunk->data;
    arena->end = arena->next + chunk->size;
    arena->reserved += chunk->size;
    ASAN_POISON_MEMORY_REGION(chunk->data, chunk->size);
}

static void add_chunk(Arena *arena, size_t at_least) {
    size_t size = arena->reserved < LARGEST_CHUNK ? arena->reserved + FIRST_CHUNK : LARGEST_CHUNK;
    if (size < at_least) size = at_least;
    ArenaChunk *chunk = malloc(sizeof(ArenaChunk) + size);
    if (!chunk) out_of_memory();
    chunk->older = arena->chunks;
    chunk->size = size;
    start_chunk(arena, chunk);
}

void *arena_alloc(Arena *arena, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2) out_of_memory();
    size_t taken = (bytes + RED_ZONE + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!arena->next || taken > (size_t)(arena->end - arena->next)) add_chunk(arena, taken);
    char *memory = arena->next;
    arena->next += taken;
    ASAN_UNPOISON_MEMORY_REGION(memory, bytes);
    return memset(memory, 0, bytes);
}

void *arena_copy(Arena *arena, const void *from, size_t count, size_t size) {
    void *copy = arena_alloc(arena, count, size);
    return count ? memcpy(copy, from, count * size) : copy;
}

void arena_reset(Arena *arena) {
    ArenaChunk *newest = arena->chunks;
    if (!newest) return;
    arena->chunks = newest->older;
    arena_free(arena);
    newest->older = NULL;
    start_chunk(arena, newest);
}

void arena_free(Arena *arena) {
    while (arena->chunks) {
        ArenaChunk *chunk = arena->chunks;
        arena->chunks = chunk->older;
        free(chunk);
    }
    *arena = (Arena){0};
}
