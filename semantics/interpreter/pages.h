/* semantics/interpreter/pages.h: the contents of objects. Only the pages that a run touches exist, so an
 * object's size costs nothing. Nothing here checks an access. */
#pragma once

#include "semantics/interpreter/cells.h"
#include "semantics/interpreter/objects.h"

enum { PAGE_CELLS = 8 };

typedef struct Page {
    uint64_t number;
    Cell cells[PAGE_CELLS];
} Page;

typedef struct {
    uint64_t offset;
    Cell *cell;
} PlacedCell;

typedef VEC(PlacedCell) PlacedCells;

typedef enum { WRITER_PLAIN, WRITER_EVENT, WRITER_CALLEE } Writer;

/* Takes in the scenario's bytes. */
bool memory_start(Machine *m);
/* A byte from the outside world, which lies at that offset. */
Cell cell_of_byte(const Machine *m, Byte byte, uint64_t offset);
/* What a byte of the object holds, under that fill, before it is written. */
Cell filled_cell(Machine *m, ObjectId id, Fill fill, uint64_t offset);
/* What a byte holds. It does not count as a read. */
Cell peek_cell(Machine *m, ObjectId id, uint64_t offset);
/* The cell itself, which is all zeros until it is read or written. */
Cell *cell_at(Machine *m, ObjectId id, uint64_t offset);
/* Copies, in the heap. */
Cell *read_cells(Machine *m, Lane pointer, uint64_t size, bool is_plain);
void write_cells(Machine *m, Lane pointer, const Cell *cells, uint64_t size, Writer writer);
/* In order of offset. The list is in the heap. */
PlacedCells written_cells(Machine *m, ObjectId id);
/* Forgets all that the object held, and how it was accessed. */
void refill_object(Machine *m, ObjectId id, Fill fill);
