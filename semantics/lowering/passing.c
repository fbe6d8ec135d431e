#include "semantics/lowering/walk.h"

static uint32_t filled_width(const AbiPiece *piece) {
    return piece->extended_width > piece->width ? piece->extended_width : piece->width;
}

static Term extended(Terms *t, const AbiPiece *piece, Term lane) {
    return (piece->is_signed ? term_sext : term_zext)(
        t, term_extract(t, lane, piece->first_bit, piece->width), filled_width(piece));
}

static Term with_bits(Terms *t, Term whole, uint32_t low, Term part) {
    uint32_t end = low + term_width(t, part), width = term_width(t, whole);
    if (low) part = term_concat(t, part, term_extract(t, whole, 0, low));
    return end < width ? term_concat(t, term_extract(t, whole, end, width - end), part) : part;
}

FlatValue *passing_receive(Walk *w, const AbiPiece *pieces, uint32_t count, const Type *const *types,
                           uint32_t type_count, int64_t stack) {
    Terms *t = w->terms;
    Path *path = w->path;
    FlatValue *values = NEW_ARRAY(w->arena, FlatValue, type_count);
    for (uint32_t i = 0; i < type_count; i++) {
        LaneShapes shapes = flat_shapes(&w->flat, types[i]);
        FlatLane *lanes = NEW_ARRAY(w->arena, FlatLane, shapes.count);
        for (uint32_t j = 0; j < shapes.count; j++)
            lanes[j] = (FlatLane){.bits = fresh(w, shapes.items[j].width), .poison = term_bool(t, false)};
        values[i] = (FlatValue){lanes, shapes.count};
    }
    for (const AbiPiece *piece = pieces; piece < pieces + count && !w->flat.unsupported; piece++) {
        if (piece->place == PLACE_STACK_COPY) continue;
        Term bits = extended(t, piece, values[piece->argument].lanes[piece->lane].bits);
        if (piece->place == PLACE_REGISTER) {
            path->cpu.registers[piece->reg] =
                with_bits(t, path->cpu.registers[piece->reg], piece->register_bit, bits);
            continue;
        }
        if (filled_width(piece) % 8) bits = term_concat(t, fresh(w, 8 - filled_width(piece) % 8), bits);
        int64_t offset = stack + piece->offset;

        path->slots = slots_with(w->arena, t, path->slots, offset, bits);
    }
    return values;
}

void passing_demand(Walk *w, const AbiPiece *piece, FlatValue value, int64_t stack, const char *what) {
    Terms *t = w->terms;
    const FlatLane *lane = &value.lanes[piece->lane];
    uint32_t width = filled_width(piece);
    Term given = piece->place == PLACE_REGISTER
                     ? term_extract(t, w->path->cpu.registers[piece->reg], piece->register_bit, width)
                     : term_extract(t, code_frame_bytes(w, stack + piece->offset, (width + 7) / 8), 0, width);
    placing_compare(w, *lane, given);
    if (!lane->is_undef)
        demand(w, term_or(t, lane->poison, term_eq(t, given, extended(t, piece, lane->bits))), what);
}
