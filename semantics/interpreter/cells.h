/* semantics/interpreter/cells.h: values as bytes, and bytes as values. */
#pragma once

#include "semantics/interpreter/content.h"

/* A byte of memory. Each bit is data, or is in one of the three masks. */
struct Cell {
    Byte byte;
    uint8_t undef;
    uint8_t varying; /* these come from a use of `stored` */
    bool is_known;   /* written, or filled in from the initial memory */
    bool is_written, was_read;
    bool is_stray;              /* written by a callee that is not looked into */
    bool is_plain, is_unsteady; /* a plain access touched it; a volatile or atomic load gave something else */
    bool is_typed, is_number;   /* a store gave it; and not as a pointer */
    bool is_odd;       /* of a big-endian scalar with spare bits, which the LangRef lets lie at either end */
    bool is_alone;     /* it holds one lane, and perhaps spare bits */
    uint16_t lane;     /* of the stored value that gave the lowest bit */
    uint32_t lane_bit; /* which bit of that lane it was */
    uint32_t basis;    /* of the pointer that it is a piece of */
    uint32_t writer;   /* the basis of the pointer that it was written through */
    uint32_t written_at; /* in steps */
    const char *doubt;
    const PoisonOrigin *origin;
    Content *stored; /* one for each store, so that the bytes of a store share a use */
};

/* As many as the shape has bytes, in the heap. Padding is undef. */
Cell *cells_from_content(Machine *m, const Shape *shape, Content content);
/* Takes over the cells, which must be in the heap. */
Content content_from_cells(Machine *m, const Shape *shape, Cell *cells, const Value *load);
/* The cell as `use` sees it: the bits of `mask` are no longer varying. */
Cell cell_resolve(Use *use, Cell cell, uint8_t mask);
static inline bool cell_is_same(const Cell *a, const Cell *b) {
    return !a->varying && !b->varying && a->undef == b->undef && a->byte.data == b->byte.data &&
           a->byte.poison == b->byte.poison && a->byte.object == b->byte.object;
}
/* Or-s at most 64 bits into an array of words. */
void put_bits(uint64_t *words, uint32_t at, uint64_t bits);
