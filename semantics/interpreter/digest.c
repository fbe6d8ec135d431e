#include "semantics/interpreter/digest.h"

#include "semantics/interpreter/machine.h"
#include "semantics/interpreter/pages.h"

/* Each call makes new bases, which count for little once it has returned. */
static uint64_t digest_of_basis(const Machine *m, uint32_t basis) {
    const Basis *active = basis_active(m, basis);
    return pair_key(active ? (uint32_t)(active - m->bases.items) + 1 : NO_BASIS,
                    2U * is_guessed(m, basis) + is_noalias_based(m, basis));
}

uint64_t digest_of_content(const Machine *m, const Content *content) {
    uint64_t digest = content_is_plain_undef(content);
    for (uint32_t i = 0; i < content->count; i++) {
        const Lane *lane = &content->lanes[i];
        const uint64_t parts[] = {digest, lane->bits.width <= 64 ? lane->bits.word : bits_hash(lane->bits),
                                  pair_key(lane->object, 2U * lane->state + (lane->doubt != NULL)),
                                  digest_of_basis(m, lane->basis)};
        digest = hash_bytes(parts, sizeof parts);
    }
    return digest;
}

static uint64_t digest_of_cell(const Machine *m, ObjectId id, uint64_t offset, const Cell *cell) {
    const uint8_t marks[] = {cell->byte.data,
                             cell->byte.poison,
                             cell->undef,
                             cell->varying,
                             cell->is_stray,
                             cell->is_typed,
                             cell->is_number,
                             cell->is_odd,
                             cell->is_alone,
                             cell->doubt != NULL,
                             cell->stored && content_is_plain_undef(cell->stored)};
    const uint64_t parts[] = {offset,
                              pair_key(id, cell->byte.object),
                              pair_key(cell->lane, cell->lane_bit),
                              hash_bytes(marks, sizeof marks),
                              digest_of_basis(m, cell->basis),
                              digest_of_basis(m, cell->writer)};
    return hash_bytes(parts, sizeof parts);
}

static uint64_t digest_of_object(const Machine *m, ObjectId id) {
    const Allocation *object = object_at(m, id);
    const uint64_t parts[] = {id,
                              object->object.address,
                              object->object.size,
                              pair_key(object->is_dead, object->fill),
                              pair_key(object->is_promised, object->is_exposed),
                              pair_key(object->is_watched, object->escaped),
                              digest_of_basis(m, object->escaped_basis)};
    /* A sum, since the pages change their order. */
    uint64_t digest = hash_bytes(parts, sizeof parts);
    FOR_EACH (page, &object->pages)
        for (uint32_t i = 0; i < PAGE_CELLS; i++)
            if ((*page)->cells[i].is_written)
                digest += digest_of_cell(m, id, (*page)->number * PAGE_CELLS + i, &(*page)->cells[i]);
    return digest;
}

uint64_t digest_of_memory(const Machine *m, uint64_t *work) {
    uint64_t digest = m->exception;
    for (ObjectId id = 1; id <= m->objects.all.count; id++) {
        const Allocation *object = object_at(m, id);
        *work += 1 + object->pages.count;
        if (!object->is_dead || object->is_dormant) digest += digest_of_object(m, id);
    }
    return digest;
}
