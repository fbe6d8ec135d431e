/* The addresses of symbols, blocks and the frame's objects. Each symbol's is a variable of its own. */
#include "semantics/lowering/walk.h"

#include "smt/sum.h"

typedef struct {
    const Global *global;
    const AsmSymbol *symbol;
} Owner;

static Term address_for(Walk *w, const void *key, Owner owner, uint64_t align, Marks marks) {
    Terms *t = w->terms;
    Term address = {(uint32_t)intmap_get(&w->addresses, (uintptr_t)key)};
    if (address.id) return address;
    uint32_t width = marks == MARK_UNPLACED && w->subject->kernel ? OFFSET_WIDTH : ADDRESS_WIDTH;
    address = term_variable(t, "address", width, marks);
    intmap_put(w->arena, &w->addresses, (uintptr_t)key, address.id);
    intmap_put_pointer(w->arena, &w->address_owners, address.id,
                       arena_copy(w->arena, &owner, 1, sizeof owner));
    Term axiom = term_is_zero(t, term_and(t, address, term_u64(t, width, align ? align - 1 : 0)));
    if (owner.global && owner.global->linkage != LINKAGE_EXTERN_WEAK)
        axiom = term_and(t, axiom, term_not(t, term_is_zero(t, address)));
    logic_add_axiom(w->logic, address, axiom);
    if (owner.global) VEC_PUSH(w->arena, &w->globals, owner.global);
    return address;
}

Term address_of_global(Walk *w, const Global *global) {
    const AsmSymbol *symbol = symbol_of_global(w->subject->lowering->symbols, global);
    uint64_t align = global->value.kind == VALUE_VARIABLE ? global->align : 1;
    if (symbol && symbol->kind == SYMBOL_DATA && global_has_final_initializer(global)) align = symbol->align;
    return address_for(w, global, (Owner){global, symbol}, align, 0);
}

Term address_of_symbol(Walk *w, const AsmSymbol *symbol) {
    const Lowering *lowering = w->subject->lowering;
    const Global *global = global_of_symbol(lowering->symbols, symbol);
    if (global) return address_of_global(w, global);
    bool is_label = symbol->kind == SYMBOL_CODE && symbol->statement != NO_STATEMENT;
    return address_for(
        w, is_label ? (const void *)&lowering->assembly->statements.items[symbol->statement] : symbol,
        (Owner){NULL, symbol}, symbol->kind == SYMBOL_DATA ? symbol->align : 1, 0);
}

const AsmSymbol *symbol_at(Walk *w, Term address) {
    const Owner *owner = intmap_get_pointer(&w->address_owners, address.id);
    return owner ? owner->symbol : NULL;
}

const Global *global_at(Walk *w, Term address) {
    const Owner *owner = intmap_get_pointer(&w->address_owners, address.id);
    return owner ? owner->global : NULL;
}

/* Where a block lies is the source's choice, so long as no two share a label. */
const AsmSymbol *label_for(Walk *w, const Block *block) {
    const Lowering *lowering = w->subject->lowering;
    const AsmSymbol *label = label_of_block(lowering->symbols, block);
    if (!label)
        label = assembly_find(lowering->assembly,
                              str_of(arena_printf(w->arena, ".Lhint.block.%u.%u",
                                                  block->function->global.value.index, block->value.index)));
    if (!label || label->kind != SYMBOL_CODE || label->statement == NO_STATEMENT) return NULL;
    const Block *owner = intmap_get_pointer(&w->block_labels, label->statement);
    if (!owner) intmap_put_pointer(w->arena, &w->block_labels, label->statement, (void *)block);
    return !owner || owner == block ? label : NULL;
}

FlatLane address_of_value(Walk *w, const Value *value) {
    FlatLane lane = {.poison = term_bool(w->terms, false)};
    const FrameObject *object = frame_object(w->frame, value);
    if (object) {
        lane.root = (uint32_t)(object - w->frame->objects.items) * ROOT_KIND_COUNT + ROOT_FRAME;
        lane.bits = address_of_object(w, object);
    } else if (as_global(value)) {
        lane.root = value->kind == VALUE_VARIABLE ? value->index * ROOT_KIND_COUNT + ROOT_GLOBAL : ROOT_NONE;
        lane.bits = address_of_global(w, as_global(value));
        if (flat_shapes(&w->flat, value->type).count &&
            flat_shapes(&w->flat, value->type).items[0].width != ADDRESS_WIDTH) {
            not_modelled(w, "a variable of this address space that has no fixed size");
            lane.bits = term_u64(w->terms, OFFSET_WIDTH, 0);
        }
    } else {
        const AsmSymbol *label = value->kind == VALUE_BLOCK_ADDRESS
                                     ? label_for(w, as_block(as_constant(value)->parts.items[1]))
                                     : NULL;
        if (!label) not_modelled(w, "an address that no label is known for");
        lane.bits = label ? address_of_symbol(w, label) : number(w, 0);
    }
    return lane;
}

Term address_of_object(Walk *w, const FrameObject *object) {
    if (!object->is_placed) return address_for(w, object, (Owner){0}, 1, MARK_UNPLACED);
    return w->subject->kernel ? term_i64(w->terms, OFFSET_WIDTH, object->offset)
                              : term_add(w->terms, w->frame_base, number(w, object->offset));
}

Term address_past(Walk *w, Term pointer, uint32_t space, uint64_t offset) {
    Terms *t = w->terms;
    uint32_t width = term_width(t, pointer);
    pointer = term_add(t, pointer, term_u64(t, width, offset));
    return width == ADDRESS_WIDTH ? pointer
           : w->flat.gpu          ? term_concat(t, w->gpu.high_halves[space], pointer)
                                  : number(w, 0);
}

/* NO_TERM unless the address is plainly in group or private memory, where offsets wrap at 32 bits. */
static Term aperture_of(Walk *w, Term address) {
    Term high = w->flat.gpu ? term_extract(w->terms, address, OFFSET_WIDTH, OFFSET_WIDTH) : NO_TERM;
    return term_same(high, w->gpu.high_halves[SPACE_GROUP]) ||
                   term_same(high, w->gpu.high_halves[SPACE_PRIVATE])
               ? high
               : NO_TERM;
}

static Span split_address(Walk *w, Term address) {
    const int64_t farthest = INT64_C(1) << 40;
    Terms *t = w->terms;
    Term aperture = aperture_of(w, address);
    uint32_t width = aperture.id ? OFFSET_WIDTH : ADDRESS_WIDTH;
    Term low = term_extract(t, address, 0, width);
    Sum sum;
    int64_t offset = sum_of(t, &sum, low, width) ? bits_to_i64(sum.constant) : 0;
    if (aperture.id && term_is_constant(t, low, NULL)) offset = (uint32_t)offset;
    Term base = term_sub(t, low, term_i64(t, width, offset));
    if (aperture.id) return (Span){term_concat(t, aperture, base), offset, 0};
    return offset > farthest || offset < -farthest || aperture_of(w, base).id ? (Span){address, 0, 0}
                                                                              : (Span){base, offset, 0};
}

Span span_at(Walk *w, Term address, uint32_t size) {
    Span *span = intmap_get_pointer(&w->spans, address.id);
    if (!span) {
        span = NEW(w->arena, Span);
        *span = split_address(w, address);
        intmap_put_pointer(w->arena, &w->spans, address.id, span);
    }
    return (Span){span->base, span->offset, size};
}

Term span_start(Walk *w, Span span) {
    Terms *t = w->terms;
    Term aperture = aperture_of(w, span.base);
    if (!aperture.id) return term_add(t, span.base, number(w, span.offset));
    return term_concat(
        t, aperture,
        term_add(t, term_extract(t, span.base, 0, OFFSET_WIDTH), term_i64(t, OFFSET_WIDTH, span.offset)));
}

bool frame_offset(Walk *w, Term address, int64_t *offset) {
    if (term_width(w->terms, address) != ADDRESS_WIDTH ||
        !(w->subject->kernel || term_marks(w->terms, address) & MARK_FRAME))
        return false;
    Span span = span_at(w, address, 0);
    *offset = span.offset;
    return term_same(span.base, w->frame_base);
}
