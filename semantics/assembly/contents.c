/* The chunks of a section. */
#include "semantics/assembly/contents.h"

void contents_add(Arena *arena, AsmContents *contents, Chunk chunk) {
    if (!chunk.size) return;
    chunk.offset = contents->size;
    chunk.elastic_count = contents->elastic_count;
    contents->size += chunk.size;
    contents->elastic_count += chunk_is_elastic(&chunk);
    VEC_PUSH(arena, &contents->chunks, chunk);
}

void contents_add_bytes(Arena *arena, AsmContents *contents, Str bytes) {
    uint32_t count = contents->chunks.count;
    if (count && contents->chunks.items[count - 1].kind == CHUNK_BYTES) {
        contents->chunks.items[count - 1].size += bytes.size;
        contents->size += bytes.size;
    } else {
        contents_add(arena, contents,
                     (Chunk){CHUNK_BYTES, .size = bytes.size, .first_byte = contents->bytes.size});
    }
    text_add(&contents->bytes, bytes);
}

const Chunk *contents_chunk_at(const AsmContents *contents, uint64_t offset) {
    if (offset >= contents->size || !contents->chunks.count) return NULL;
    uint32_t low = 0, high = contents->chunks.count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(contents->chunks.items[middle].offset <= offset ? &low : &high) = middle;
    }
    return &contents->chunks.items[low];
}

uint8_t chunk_byte(const AsmContents *contents, const Chunk *chunk, uint64_t offset) {
    uint64_t within = offset - chunk->offset;
    if (chunk->kind == CHUNK_FILL) return (uint8_t)(chunk->pattern >> 8 * (within % chunk->period));
    return (uint8_t)contents->bytes.data[chunk->first_byte + within];
}

static uint32_t elastic_count_before(const AsmContents *contents, uint64_t offset) {
    const Chunk *chunk = contents_chunk_at(contents, offset);
    return chunk ? chunk->elastic_count : contents->elastic_count;
}

bool contents_are_rigid(const AsmContents *contents, uint64_t from, uint64_t to) {
    return !contents->elastic_count ||
           elastic_count_before(contents, from) == elastic_count_before(contents, to);
}

bool section_byte(const AsmSection *section, uint64_t offset, uint8_t *byte,
                  const AsmRelocation **relocation) {
    *byte = 0;
    *relocation = NULL;
    const Chunk *chunk = section && !section->obstacle ? contents_chunk_at(section->contents, offset) : NULL;
    if (!chunk || chunk->elastic_count || chunk_is_elastic(chunk)) return false;
    if (chunk->kind == CHUNK_RELOCATION)
        *relocation = chunk->relocation;
    else
        *byte = chunk_byte(section->contents, chunk, offset);
    return true;
}

const AsmSymbol *symbol_pointed_to(const AsmSymbol *label) {
    uint8_t byte;
    const AsmRelocation *held;
    if (label->kind != SYMBOL_DATA || !section_byte(label->section, label->offset, &byte, &held) || !held)
        return NULL;
    bool is_address = !held->value.minus && !held->value.modifier && !held->value.number;
    return is_address && held->offset == label->offset && held->size == 8 ? held->value.symbol : NULL;
}
