#include "semantics/interpreter/likeness.h"

#include "semantics/interpreter/basis.h"
#include "semantics/structure/annotation.h"

/* Each kind of difference has bits of its own, as far as a word allows. */
static const uint64_t poison_bits = UINT64_MAX, provenance_bit = UINT64_C(1) << 63;

Gap pairing_gap(const Pointee *source, const Pointee *target) {
    Gap gap = {.bits = provenance_bit,
               .doubt = "unsupported: private objects of the two functions that may be paired in another way",
               .is_of_pairing = true};
    if (source->is_made && target->is_made && !source->is_paired && !target->is_paired) {
        gap.unpaired[0] = source->origin;
        gap.unpaired[1] = target->origin;
    }
    return gap;
}

static const Global *mergeable_constant(const Pointee *pointee) {
    const Global *global = pointee->origin ? as_global(pointee->origin) : NULL;
    bool is_fixed = global && (global->is_constant || as_function(&global->value));
    return is_fixed && (global_is_local(global) || global->significance != ADDRESS_SIGNIFICANT) ? global
                                                                                                : NULL;
}

/* A pass may merge, rename and shorten such constants. Strings of which neither ends the other stay apart. */
static bool may_be_merged(const Pointee *source, const Pointee *target) {
    if (!mergeable_constant(source) || !target->origin || !as_global(target->origin)) return false;
    const Value *a = as_global(source->origin)->initializer, *b = as_global(target->origin)->initializer;
    if (!a || !b) return source->origin->kind == target->origin->kind && !a == !b;
    if (a->kind != VALUE_STRING || b->kind != VALUE_STRING) return true;
    Str first = as_constant(a)->text, second = as_constant(b)->text;
    size_t shared = first.size < second.size ? first.size : second.size;
    return str_equal(str_after(first, first.size - shared), str_after(second, second.size - shared));
}

/* For a pointer of the source that has provenance. `bits` are those in which the two differ as numbers. */
static Gap pointer_gap(ObjectId source_id, const Pointee *source, ObjectId target_id, const Pointee *target,
                       uint64_t bits) {
    if (source_id == target_id && (!source->is_made || source->is_paired)) {
        bool may_be_another_part = source->is_made && !source->had_escaped && source->size != target->size;
        if (bits && (may_be_another_part || source->address != target->address))
            return pairing_gap(source, target);
        return (Gap){.bits = bits};
    }
    if (source->is_made && target->is_made && !(source->had_escaped && source->is_paired) &&
        !(target->had_escaped && target->is_paired))
        return pairing_gap(source, target);
    Gap gap = {.bits = bits | provenance_bit};
    if (!bits && (source->is_guessed || target->is_guessed)) gap.doubt = provenance_doubt;
    if (may_be_merged(source, target)) gap.doubt = "unsupported: constants that may have been merged";
    return gap;
}

static Gap with_doubts(Gap gap, const Note *source, const Note *target) {
    if (gap.bits && !gap.doubt) gap.doubt = source->doubt ? source->doubt : target->doubt;
    return gap;
}

static uint64_t differing_bits(Bits a, Bits b) {
    uint64_t bits = a.width != b.width;
    for (uint32_t i = 0; i < bits_word_count(a.width); i++) bits |= bits_word(a, i) ^ bits_word(b, i);
    return bits;
}

/* Every format has a sign, and then an exponent of at least five bits. */
static bool may_be_nan(Bits bits) {
    enum { EXPONENT_BITS = 5 };
    return bits.width > EXPONENT_BITS + 1 &&
           bits_is_all_ones(bits_extract(NULL, bits, bits.width - 1 - EXPONENT_BITS, EXPONENT_BITS));
}

Gap lane_gap(Lane source, const Note *source_note, Lane target, const Note *target_note) {
    if (source.state == LANE_POISON) return (Gap){0};
    Gap gap = {.bits = poison_bits};
    if (target.state == LANE_POISON)
        return with_doubts(gap, source_note->is_dangling ? &(Note){0} : source_note, target_note);
    if (source_note->undef) return (Gap){0};
    if (target_note->undef && !source_note->varies) return with_doubts(gap, source_note, target_note);
    gap.bits = differing_bits(source.bits, target.bits);
    gap.may_be_of_nans = may_be_nan(source.bits) && may_be_nan(target.bits);
    if (source.object == NO_OBJECT) return with_doubts(gap, source_note, target_note);
    Pointee pointee = target_note->pointee;
    /* One of two paired objects may have had to lie elsewhere. */
    if (source.object == target.object && pointee.is_made) {
        gap.bits = source_note->offset ^ target_note->offset;
        pointee.address = source_note->pointee.address;
    }
    return with_doubts(pointer_gap(source.object, &source_note->pointee, target.object, &pointee, gap.bits),
                       source_note, target_note);
}

Gap byte_gap(Byte source, const Note *source_note, Byte target, const Note *target_note) {
    uint8_t unlike = (uint8_t)((source.data ^ target.data) | (source_note->varies ? 0 : target_note->undef));
    Gap gap = {.bits = (uint8_t)(((unlike & ~source_note->undef) | target.poison) & ~source.poison)};
    gap.may_be_of_nans = !target.poison;
    if (source.object == NO_OBJECT || source.poison || target.poison)
        return with_doubts(gap, source_note, target_note);
    bool is_written_back = !gap.bits && source_note->is_initial && target.object == NO_OBJECT;
    gap = pointer_gap(source.object, &source_note->pointee, target.object, &target_note->pointee, gap.bits);
    if (is_written_back) gap.doubt = "unsupported: a piece of a pointer that is written back as a number";
    return with_doubts(gap, source_note, target_note);
}

static bool has_meaning_beyond(const AttrSet *set, const AttrSet *other) {
    FOR_EACH (attr, set) {
        if (attr->kind == ATTR_STRING || attr_role(attr) == ROLE_HINT) continue;
        const Attr *twin = attrs_find(other, attr->kind);
        if (!twin || !attrs_match(attr, twin)) return true;
    }
    return false;
}

static bool sets_differ(const AttrSet *a, const AttrSet *b) {
    return has_meaning_beyond(a, b) || has_meaning_beyond(b, a);
}

const char *redeclaration_doubt(Arena *arena, const Function *callee, const Module *other) {
    if (!callee || callee->global.module == other || callee->intrinsic > INTRINSIC_OTHER) return NULL;
    const Global *global = module_find(other, callee->global.value.name);
    const Function *twin = global ? as_function(&global->value) : NULL;
    if (!twin) return NULL;
    bool differs = !types_match(callee->global.value_type, global->value_type) ||
                   !str_equal(callee->convention, twin->convention) ||
                   sets_differ(&callee->global.attrs, &global->attrs) ||
                   sets_differ(&callee->result_attrs, &twin->result_attrs);
    for (uint32_t i = 0; !differs && i < callee->arguments.count; i++)
        differs = sets_differ(&callee->arguments.items[i]->attrs, &twin->arguments.items[i]->attrs);
    return differs ? arena_printf(arena, "unsupported: a change to the declaration of @%.*s",
                                  STR_ARG(callee->global.value.name))
                   : NULL;
}
