/* semantics/encoder/bulk.c: copies and fills of any length, as intrinsics and as library functions. */
#include "semantics/encoder/call.h"

/* One run of bytes that the call reads or writes. */
static Span bulk_access(Encoder *e, const Call *call, uint32_t index, Term length, bool writes) {
    Terms *t = e->terms;
    const Instruction *inst = call->inst;
    Term happens = term_not(t, term_is_zero(t, length)), reached = e->reached;
    e->reached = term_and(t, reached, happens);
    SymLane pointer = defined_argument(e, call, index);
    e->reached = reached;
    need_licence(e, call, index, writes ? MAY_WRITE : MAY_READ, happens);
    Span span = checked_access(
        e, (AccessRequest){.inst = inst, .pointer = pointer, .size = length, .align = 1, .writes = writes});
    /* A pointer that lacks its promised alignment is poison, and so the access undefined. */
    const Attr *align = promised(e, &call->arguments[index], ATTR_ALIGN);
    if (align) span.align = align->number < 1U << 16 ? (uint32_t)align->number : 1U << 16;
    if (align) undefined_if(e, term_and(t, happens, is_overclaimed(e, pointer.object, align->number)));
    return span;
}

static Bits field_number(const MetadataField *field) {
    const Metadata *node = field->node;
    return node && node->kind == METADATA_VALUE && node->value->kind == VALUE_INTEGER
               ? as_constant(node->value)->bits
               : (Bits){0};
}

/* Each field that !tbaa.struct names is an access of its own type. */
static void add_typed_fields(Encoder *e, const Instruction *inst, const Span *ends, Term length) {
    const Metadata *fields = attachments_find(&inst->metadata, STR("tbaa.struct"));
    for (uint32_t i = 0; fields && i + 3 <= fields->fields.count; i += 3) {
        uint64_t offset = field_number(&fields->fields.items[i]).word,
                 size = field_number(&fields->fields.items[i + 1]).word;
        Term is_copied = term_ule(e->terms, flat_number(e, offset + size), length);
        for (uint32_t end = 0; end < 2; end++) {
            Place place = subspan(e, ends[end], offset, 0).place;
            Footprint field = {.inst = inst,
                               .pointer = {.bits = place.address, .object = place.object},
                               .writes = !end,
                               .may_be_outside = true,
                               .calls_before = e->behaviour->calls.count};
            field.reached = term_and(e->terms, e->reached, is_copied);
            field.size = flat_number(e, size);
            field.alias = alias_class_of_tag(e, fields->fields.items[i + 2].node);
            VEC_PUSH(e->arena, &e->footprints, field);
        }
    }
}

static Term overlap_in_part(Encoder *e, Place a, Place b, Term length) {
    Terms *t = e->terms;
    Term are_near = term_ult(t, term_sub(t, a.address, b.address), length);
    are_near = term_or(t, are_near, term_ult(t, term_sub(t, b.address, a.address), length));
    are_near = term_and(t, are_near, term_ne(t, a.address, b.address));
    return term_and(t, are_near, objects_are_same(t, a.object, b.object));
}

static Term encode_copy(Encoder *e, const Call *call, bool may_overlap) {
    Term wide = defined_argument(e, call, 2).bits,
         length = term_zext(e->terms, wide, e->world->pointer_width);
    Span from = bulk_access(e, call, 1, wide, false), to = bulk_access(e, call, 0, wide, true);
    if (!may_overlap) undefined_if(e, overlap_in_part(e, to.place, from.place, length));
    add_typed_fields(e, call->inst, (Span[]){to, from}, length);
    copy_bytes(e, to, from, length);
    return length;
}

static void encode_fill(Encoder *e, const Call *call, SymLane byte, uint32_t length_index) {
    Term length = defined_argument(e, call, length_index).bits;
    Span span = bulk_access(e, call, 0, length, true);
    byte = (SymLane){term_zext(e->terms, byte.bits, 8), byte.poison, no_object(e)};
    bool is_undef = call->inst->call->argument_count > 2 && inst_operand(call->inst, 1)->kind == VALUE_UNDEF;
    fill_bytes(e, span, term_zext(e->terms, length, e->world->pointer_width), is_undef ? (SymLane){0} : byte);
}

/* Like a volatile access, it is an event, in which the outside world may touch the bytes as it likes. */
static void encode_volatile(Encoder *e, const Call *call) {
    bool fills = inst_operand(call->inst, 1)->type->kind == TYPE_INTEGER;
    Term happens = term_not(e->terms, term_is_zero(e->terms, usually(e, call->values[2].lanes[0]).bits));
    need_licence(e, call, 0, MAY_WRITE, happens);
    if (!fills) need_licence(e, call, 1, MAY_READ, happens);
    SymCall *event = new_sym_call(e, call->inst, "", NULL);
    event->signature = call->callee->global.value.name;
    event->licences = MAY_READ_INACCESSIBLE | MAY_WRITE_INACCESSIBLE | MAY_SYNCHRONIZE;
    event->may_stay = true;
    for (uint32_t i = 0; i < 3; i++)
        add_argument(e, event, inst_operand(call->inst, i), call->values[i],
                     (i || fills ? MAY_READ : MAY_ACCESS) | MAY_KEEP_ADDRESS);
    if (fills) event->arguments.items[0].licences |= MAY_WRITE;
    make_call(e, event);
}

static bool encode_intrinsic(Encoder *e, const Call *call) {
    Intrinsic intrinsic = inst_intrinsic(call->inst);
    if (intrinsic < INTRINSIC_MEMCPY || intrinsic > INTRINSIC_MEMSET_INLINE) return false;
    if (is_volatile_bulk(call->inst))
        encode_volatile(e, call);
    else if (intrinsic >= INTRINSIC_MEMSET)
        encode_fill(e, call, call->values[1].lanes[0], 2);
    else
        encode_copy(e, call, intrinsic == INTRINSIC_MEMMOVE);
    return true;
}

bool encode_memory_call(Encoder *e, const Call *call, SymValue *result) {
    LibraryFunction function = call->library.function;
    switch (function) {
    case LIBRARY_MEMCPY:
    case LIBRARY_MEMMOVE: encode_copy(e, call, function == LIBRARY_MEMMOVE); break;
    case LIBRARY_MEMSET: encode_fill(e, call, call->values[1].lanes[0], 2); break;
    case LIBRARY_BZERO:
        encode_fill(e, call, (SymLane){term_u64(e->terms, 8, 0), term_bool(e->terms, false), NO_TERM}, 1);
        return true;
    case LIBRARY_MEMPCPY: {
        Term length = encode_copy(e, call, false);
        *result = single_lane(e, pointer_plus(e, used_again(e, call->values[0]).lanes[0], length));
        return true;
    }
    default: return encode_intrinsic(e, call);
    }
    *result = used_again(e, call->values[0]);
    return true;
}
