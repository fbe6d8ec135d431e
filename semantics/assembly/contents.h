/* semantics/assembly/contents.h: what a section holds. For this folder only. */
#pragma once

#include "semantics/assembly/assembly.h"

/* Only the assembler knows the size of a LEB128 that holds a symbol, and of padding after one. Such a chunk
 * is elastic, and counts as one byte: offsets past it keep their order, but are not the real ones. */
typedef enum { CHUNK_BYTES, CHUNK_FILL, CHUNK_RELOCATION, CHUNK_ULEB, CHUNK_SLEB, CHUNK_PADDING } ChunkKind;

typedef struct {
    ChunkKind kind;
    uint32_t period;        /* of a fill: the bytes of `pattern` that repeat */
    uint32_t elastic_count; /* of the chunks before it */
    uint64_t offset, size;
    union {
        size_t first_byte; /* in the section's `bytes` */
        uint64_t pattern;
        AsmRelocation *relocation; /* also of a LEB128 */
    };
} Chunk;

static inline bool chunk_is_elastic(const Chunk *chunk) { return chunk->kind >= CHUNK_ULEB; }

typedef enum {
    ROLE_PROGRAM,
    ROLE_UNWINDING, /* exception tables */
    ROLE_NOTES,     /* for debuggers and linkers: its data is skipped */
} SectionRole;

typedef struct AsmContents {
    VEC(Chunk) chunks; /* in order, with no gaps */
    Text bytes;
    uint64_t size; /* of code: how many instructions and paddings it has */
    uint64_t align;
    uint32_t elastic_count;
    SectionRole role;
    bool is_zeroed;      /* @nobits */
    bool holds_strings;  /* entries end with a zero character */
    uint64_t entry_size; /* if not 0, the linker moves and merges entries, or characters, of this size */
    Str group;           /* the comdat, or empty */
} AsmContents;

/* At the end. It sets the chunk's `offset` and `elastic_count`. */
void contents_add(Arena *arena, AsmContents *contents, Chunk chunk);
void contents_add_bytes(Arena *arena, AsmContents *contents, Str bytes);
/* NULL past the end. */
const Chunk *contents_chunk_at(const AsmContents *contents, uint64_t offset);
/* Of CHUNK_BYTES or CHUNK_FILL, at an offset in the section. */
uint8_t chunk_byte(const AsmContents *contents, const Chunk *chunk, uint64_t offset);
/* Whether the distance between two offsets is the real one. */
bool contents_are_rigid(const AsmContents *contents, uint64_t from, uint64_t to);
/* The symbol whose address the eight bytes at a label hold, or NULL. */
const AsmSymbol *symbol_pointed_to(const AsmSymbol *label);
