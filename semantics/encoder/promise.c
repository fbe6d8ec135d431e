/* semantics/encoder/promise.c: what attributes and metadata promise of values, and the screening of those
 * that are not modelled. */
#include "semantics/encoder/float.h"
#include "semantics/encoder/memory.h"
#include "semantics/structure/annotation.h"

/* Metadata is read into the attribute that says the same. */
typedef VEC(Attr) Promises;

static const AttrKind metadata_twins[] = {ATTR_RANGE,   ATTR_NONNULL,         ATTR_ALIGN,
                                          ATTR_NOUNDEF, ATTR_DEREFERENCEABLE, ATTR_DEREFERENCEABLE_OR_NULL};

static bool is_omitted(const Encoder *e, const Attr *attr) {
    return e->side == SIDE_TARGET && attr == e->options->omission.attr;
}

const Attr *find_promise(const Encoder *e, const AttrSet *set, AttrKind kind) {
    const Attr *attr = attrs_find(set, kind);
    return attr && !is_omitted(e, attr) ? attr : NULL;
}

static bool is_about_extent(const Attr *attr) {
    return attr->kind == ATTR_DEREFERENCEABLE || attr->kind == ATTR_DEREFERENCEABLE_OR_NULL ||
           attr->kind == ATTR_SRET || attr->kind == ATTR_BYREF;
}

static bool is_about_value(const Attr *attr) {
    return is_about_extent(attr) || attr->kind == ATTR_RANGE || attr->kind == ATTR_NONNULL ||
           attr->kind == ATTR_ALIGN || attr->kind == ATTR_NOUNDEF || attr->kind == ATTR_NOFPCLASS;
}

const Attr *promised(const Encoder *e, const Promised *promises, AttrKind kind) {
    const Attr *attr = NULL;
    for (uint32_t i = 0; !attr && i < promises->count; i++) attr = find_promise(e, promises->sets[i], kind);
    return attr;
}

/* Beside byval, `align` is that of the copy. */
static void gather_attrs(Encoder *e, Promises *promises, const AttrSet *set, bool is_copied) {
    FOR_EACH (attr, set)
        if (is_about_value(attr) && !is_omitted(e, attr) && !(is_copied && attr->kind == ATTR_ALIGN))
            VEC_PUSH(e->arena, promises, *attr);
}

static Bits metadata_number(Encoder *e, const Metadata *node, uint32_t index) {
    const Metadata *field = index < node->fields.count ? node->fields.items[index].node : NULL;
    if (!field || field->kind != METADATA_VALUE || field->value->kind != VALUE_INTEGER)
        refuse(e, "metadata that lacks its number");
    return ((const Constant *)field->value)->bits;
}

static void gather_metadata(Encoder *e, Promises *promises, const Instruction *inst) {
    const Omission *omission = &e->options->omission;
    for (size_t i = 0; inst && inst->metadata.count && i < COUNT_OF(metadata_twins); i++) {
        Attr attr = {.kind = metadata_twins[i]};
        Str kind = str_of(attr_spelling(attr.kind));
        const Metadata *node = attachments_find(&inst->metadata, kind);
        if (!node || (e->side == SIDE_TARGET && omission->value == &inst->value &&
                      str_equal(omission->metadata, kind)))
            continue;
        if (attr.kind == ATTR_RANGE)
            for (uint32_t j = 0; j < node->fields.count; j += 2)
                VEC_PUSH(e->arena, &attr.ranges,
                         (Range){metadata_number(e, node, j), metadata_number(e, node, j + 1)});
        else if (attr.kind != ATTR_NONNULL && attr.kind != ATTR_NOUNDEF)
            attr.number = bits_clamped(metadata_number(e, node, 0));
        VEC_PUSH(e->arena, promises, attr);
    }
}

static Term is_in_ranges(Encoder *e, Term bits, const Attr *attr) {
    Terms *t = e->terms;
    Term is_within = term_bool(t, false);
    FOR_EACH (range, &attr->ranges) {
        if (range->low.width != term_width(t, bits)) refuse(e, "a range of another type than its value");
        Term length = term_constant(t, bits_sub(e->arena, range->high, range->low));
        is_within =
            term_or(t, is_within, term_ult(t, term_sub(t, bits, term_constant(t, range->low)), length));
    }
    return is_within;
}

static SymLane under_promise(Encoder *e, const Type *scalar, SymLane lane, const Attr *attr) {
    Terms *t = e->terms;
    if (attr->kind == ATTR_NOFPCLASS)
        return poisoned_if(e, lane, is_of_float_class(e, scalar, lane.bits, attr->number));
    if (attr->kind == ATTR_RANGE) return poisoned_if(e, lane, term_not(t, is_in_ranges(e, lane.bits, attr)));
    if (!lane.object.id) return lane;
    if (attr->kind == ATTR_NONNULL) return poisoned_if(e, lane, term_is_zero(t, lane.bits));
    return attr->kind == ATTR_ALIGN
               ? poisoned_if(e, lane, term_not(t, is_aligned(e, lane.bits, attr->number)))
               : lane;
}

static void require_extent(Encoder *e, const Type *type, SymLane pointer, const Attr *attr) {
    Terms *t = e->terms;
    Term holds =
        is_dereferenceable(e, flat_pointer(e, pointer, type),
                           term_u64(t, 64, attr->type ? allocated_size(e, attr->type) : attr->number));
    if (attr->kind == ATTR_DEREFERENCEABLE_OR_NULL) holds = term_or(t, holds, term_is_zero(t, pointer.bits));
    undefined_if(e, term_not(t, holds));
}

SymValue under_promises(Encoder *e, SymValue value, const Type *type, Promised attrs,
                        const Instruction *inst) {
    Promises promises = {0};
    for (uint32_t i = 0; i < attrs.count; i++)
        gather_attrs(e, &promises, attrs.sets[i], promised(e, &attrs, ATTR_BYVAL));
    gather_metadata(e, &promises, inst);
    if (!promises.count) return value;
    value = copy_lanes(e, value, 0, value.count);
    bool must_be_defined = false;
    FOR_EACH (attr, &promises) {
        must_be_defined |= attr->kind == ATTR_NOUNDEF || is_about_extent(attr);
        for (uint32_t i = 0; i < value.count; i++)
            value.lanes[i] = under_promise(e, scalars_of(e, type).scalars[i], value.lanes[i], attr);
    }
    if (must_be_defined) value = well_defined(e, value);
    FOR_EACH (attr, &promises)
        for (uint32_t i = 0; is_about_extent(attr) && i < value.count; i++)
            if (value.lanes[i].object.id)
                require_extent(e, scalars_of(e, type).scalars[i], value.lanes[i], attr);
    return value;
}

/* A promise that is not modelled may be left out of the source, for a proof. The target must earn it. */
static void screen(Encoder *e, Role role, const char *what, Str name) {
    if (role == ROLE_UNLISTED || role == ROLE_MEANING) refuse(e, "%s%.*s", what, STR_ARG(name));
    if (role != ROLE_OTHER_PROMISE) return;
    if (e->side == SIDE_TARGET) refuse(e, "%s%.*s in the target", what, STR_ARG(name));
    drop_promise(e, arena_printf(e->arena, "%s%.*s", what, STR_ARG(name)));
}

void screen_attrs(Encoder *e, const AttrSet *set) {
    FOR_EACH (attr, set) {
        /* A call has these only from its callee. */
        bool is_of_callee = e->at->kind == VALUE_INSTRUCTION &&
                            (attr->kind == ATTR_SPECULATABLE || attr->kind == ATTR_NOCREATEUNDEFORPOISON);
        if (!is_of_callee) screen(e, attr_role(attr), "the attribute ", attr_name(attr));
    }
}

void screen_metadata(Encoder *e, const Attachments *attachments) {
    const Instruction *inst = as_instruction(e->at);
    bool takes_promises =
        inst && (inst->opcode == OP_LOAD || inst->opcode == OP_STORE || inst->opcode == OP_VA_ARG ||
                 inst->opcode == OP_CMPXCHG || inst->opcode == OP_ATOMICRMW || inst->call);
    FOR_EACH (attachment, attachments) {
        Role role = attachment_role(attachment);
        screen(e, role == ROLE_MODELLED_PROMISE && !takes_promises ? ROLE_UNLISTED : role, "the metadata !",
               attachment->kind);
    }
}
