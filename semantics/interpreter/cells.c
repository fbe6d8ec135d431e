#include "semantics/interpreter/cells.h"

#include "semantics/interpreter/machine.h"
#include "semantics/interpreter/pointer.h"

/* The part of a lane that lies in one byte. */
typedef struct {
    uint32_t cell;
    uint32_t shift, size; /* in bits of the byte */
    uint8_t mask;
} Piece;

static uint8_t mask_of(uint32_t shift, uint32_t size) { return (uint8_t)(((1U << size) - 1) << shift); }
static uint32_t least(uint32_t a, uint32_t b) { return a < b ? a : b; }

/* The piece that starts at a bit of the lane. */
static Piece piece_at(const Machine *m, const LaneShape *lane, uint32_t bit) {
    uint32_t at = lane->low + bit, size = least(8 - at % 8, lane->width - bit);
    uint32_t byte = m->layout->is_big_endian ? lane->unit_size - 1 - at / 8 : at / 8;
    return (Piece){lane->unit_offset + byte, at % 8, size, mask_of(at % 8, size)};
}

static void fill_piece(Cell *cell, Piece piece, Lane lane, uint32_t bit) {
    if (lane.doubt) cell->doubt = lane.doubt;
    if (is_poison(lane)) {
        cell->byte.poison |= cell->is_alone ? UINT8_MAX : piece.mask;
        cell->undef &= (uint8_t)~cell->byte.poison;
        cell->origin = lane.origin;
        return;
    }
    cell->byte.data |= (uint8_t)(bits_extract(NULL, lane.bits, bit, piece.size).word << piece.shift);
    cell->byte.object = lane.object;
    cell->basis = lane.basis;
}

Cell *cells_from_content(Machine *m, const Shape *shape, Content content) {
    Cell *cells = NEW_ARRAY(&m->heap, Cell, shape->size);
    Content *stored = content.recipe ? arena_copy(&m->heap, &content, 1, sizeof content) : NULL;
    for (uint32_t i = 0; i < shape->size; i++) cells[i].undef = UINT8_MAX;
    for (uint32_t i = 0; i < shape->count; i++) {
        for (uint32_t bit = 0; bit < shape->lanes[i].width;) {
            Piece piece = piece_at(m, &shape->lanes[i], bit);
            Cell *cell = &cells[piece.cell];
            cell->undef &= (uint8_t)~piece.mask;
            cell->is_alone = shape->lanes[i].is_alone;
            cell->is_typed = true;
            cell->is_odd = m->layout->is_big_endian && shape->lanes[i].is_alone && shape->lanes[i].width % 8;
            cell->is_number = !shape->lanes[i].is_pointer;
            if (piece.shift == 0) {
                cell->lane = (uint16_t)i;
                cell->lane_bit = bit;
            }
            if (content.lanes[i].state == LANE_UNDEF) {
                cell->varying |= piece.mask;
                cell->stored = stored;
            } else {
                fill_piece(cell, piece, content.lanes[i], bit);
            }
            bit += piece.size;
        }
    }
    return cells;
}

Cell cell_resolve(Use *use, Cell cell, uint8_t mask) {
    uint32_t lane = cell.lane, bit = cell.lane_bit;
    for (uint32_t shift = 0; (cell.varying & mask) >> shift; bit = 0) {
        uint32_t size = least(8 - shift, cell.stored->lanes[lane].bits.width - bit);
        Piece piece = {0, shift, size, mask_of(shift, size)};
        if (piece.mask & cell.varying & mask) {
            fill_piece(&cell, piece, use_pull(use, cell.stored, lane), bit);
            cell.varying &= (uint8_t)~piece.mask;
        }
        shift += size;
        lane = use->m->layout->is_big_endian ? lane - 1 : lane + 1;
    }
    return cell;
}

void put_bits(uint64_t *words, uint32_t at, uint64_t bits) {
    words[at / 64] |= bits << at % 64;
    uint64_t spilled = at % 64 ? bits >> (64 - at % 64) : 0;
    if (spilled) words[at / 64 + 1] |= spilled;
}

static Lane poison_of(Use *use, const Cell *cell) {
    if (cell->origin) return (Lane){.state = LANE_POISON, .origin = cell->origin};
    return use_poison(use, NO_FLAG, "the memory that it reads holds poison");
}

/* The objects of a lane's pieces, as they are met. */
typedef struct {
    ObjectId object;
    uint32_t basis;
    bool is_mixed, is_out_of_order;
} Provenance;

static void meet_piece(Machine *m, Provenance *provenance, const Cell *cell, uint32_t bit) {
    if (bit == 0) provenance->object = cell->byte.object;
    if (bit == 0) provenance->basis = cell->basis;
    provenance->is_out_of_order |= cell->lane_bit != bit;
    if (cell->byte.object == provenance->object) return;
    provenance->is_mixed = true;
    address_is_seen(m, cell->byte.object);
}

static Lane rule_load(Use *use, uint32_t lane) {
    Machine *m = use->m;
    const LaneShape *shape = &use->recipe->shape->lanes[lane];
    const Cell *cells = use->recipe->cells;
    for (uint32_t bit = 0; bit < shape->width;) {
        Piece piece = piece_at(m, shape, bit);
        doubt_value(m, cells[piece.cell].doubt);
        if (cells[piece.cell].byte.poison & (shape->is_alone ? UINT8_MAX : piece.mask))
            return poison_of(use, &cells[piece.cell]);
        bit += piece.size;
    }
    uint32_t word_count = bits_word_count(shape->width);
    uint64_t *data = NEW_ARRAY(&m->heap, uint64_t, 2 * word_count), *undef = data + word_count;
    Provenance provenance = {0};
    bool has_undef = false;
    for (uint32_t bit = 0; bit < shape->width;) {
        Piece piece = piece_at(m, shape, bit);
        uint8_t heeded = shape->is_alone || cells[piece.cell].is_alone ? UINT8_MAX : piece.mask;
        Cell cell = cell_resolve(use, cells[piece.cell], heeded);
        if (cell.byte.poison & heeded) return poison_of(use, &cell);
        m->run.punned |= cell.is_typed && cell.byte.data && cell.is_number == shape->is_pointer;
        put_bits(data, bit, (uint64_t)(cell.byte.data & piece.mask) >> piece.shift);
        put_bits(undef, bit, (uint64_t)(cell.undef & piece.mask) >> piece.shift);
        has_undef |= (cell.undef & piece.mask) != 0;
        meet_piece(m, &provenance, &cell, bit);
        bit += piece.size;
    }
    if (has_undef) {
        Bits drawn = use_draw(use, shape->width);
        for (uint32_t i = 0; i < word_count; i++) data[i] |= bits_word(drawn, i) & undef[i];
    }
    Lane result = lane_of(bits_from_words(&m->heap, shape->width, data, word_count));
    if (shape->is_pointer && !provenance.is_mixed) result.object = provenance.object;
    if (result.object) result.basis = provenance.basis;
    if (shape->is_pointer && !result.object && !has_undef)
        result = with_null_provenance(m, result, shape->space);
    if (result.object != provenance.object || provenance.is_out_of_order)
        address_is_seen(m, provenance.object);
    return result;
}

Content content_from_cells(Machine *m, const Shape *shape, Cell *cells, const Value *load) {
    Recipe recipe = {.rule = rule_load, .origin = load, .shape = shape, .cells = cells};
    for (uint32_t i = 0; i < shape->size; i++)
        if (cells[i].stored && cells[i].stored->recipe->depth >= recipe.depth)
            recipe.depth = cells[i].stored->recipe->depth + 1;
    return content_compute(m, &recipe);
}
