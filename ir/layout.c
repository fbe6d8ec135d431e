#include "ir/layout_rules.h"

enum { AMX_BITS = 8192, AMX_ALIGN = 64 };

typedef struct StructLayout {
    const Layout *layout; /* under which it holds */
    uint64_t size, align; /* the rule for aggregates is not applied to either */
    uint64_t *offsets;
} StructLayout;

static uint64_t larger(uint64_t a, uint64_t b) { return a > b ? a : b; }

static uint64_t saturated_sum(uint64_t a, uint64_t b) { return a > UINT64_MAX - b ? UINT64_MAX : a + b; }

static uint64_t saturated_product(uint64_t a, uint64_t b) {
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

static uint64_t aligned(uint64_t size, uint64_t align) { return saturated_sum(size, -size & (align - 1)); }

const PointerRule *pointer_rule(const LayoutRules *rules, uint32_t address_space) {
    FOR_EACH (rule, &rules->pointers)
        if (rule->layout.address_space == address_space) return rule;
    return &rules->pointers.items[0];
}

PointerLayout layout_pointer(const Layout *layout, uint32_t address_space) {
    PointerLayout pointer = pointer_rule(layout->rules, address_space)->layout;
    pointer.address_space = address_space;
    return pointer;
}

static Alignment integer_alignment(const LayoutRules *rules, uint64_t width) {
    WidthRule next_wider = {.width = UINT32_MAX}, widest = {0};
    FOR_EACH (rule, &rules->widths) {
        if (rule->kind != 'i') continue;
        if (rule->width >= width && rule->width < next_wider.width) next_wider = *rule;
        if (rule->width > widest.width) widest = *rule;
    }
    return next_wider.kind ? next_wider.alignment : widest.alignment;
}

static Alignment width_alignment(const LayoutRules *rules, char kind, uint64_t width) {
    if (kind == 'i') return integer_alignment(rules, width);
    FOR_EACH (rule, &rules->widths)
        if (rule->kind == kind && rule->width == width) return rule->alignment;
    uint64_t natural = 1;
    while (natural < (width + 7) / 8) natural *= 2;
    return (Alignment){natural, natural};
}

/* Lays out the first `count` fields. The size is where the next would start, or the whole if none is left. */
static StructLayout measure(const Layout *layout, const Type *type, uint32_t count, uint64_t *offsets) {
    StructLayout result = {layout, 0, 1, offsets};
    for (uint32_t i = 0; i < type->members.count; i++) {
        uint64_t align = type->is_packed ? 1 : layout_abi_align(layout, type->members.items[i]);
        result.size = aligned(result.size, align);
        if (i == count) return result;
        if (offsets) offsets[i] = result.size;
        result.size = saturated_sum(result.size, layout_alloc_size(layout, type->members.items[i]));
        result.align = larger(result.align, align);
    }
    result.size = aligned(result.size, result.align);
    return result;
}

const StructLayout *layout_measure_struct(Arena *arena, const Layout *layout, const Type *type) {
    StructLayout *result = NEW(arena, StructLayout);
    *result = measure(layout, type, type->members.count, NEW_ARRAY(arena, uint64_t, type->members.count));
    return result;
}

static bool is_measured(const Layout *layout, const Type *type) {
    return type->struct_layout && layouts_match(type->struct_layout->layout, layout);
}

static StructLayout struct_layout(const Layout *layout, const Type *type) {
    return is_measured(layout, type) ? *type->struct_layout
                                     : measure(layout, type, type->members.count, NULL);
}

uint64_t layout_variable_align(const Layout *layout, const Type *type) {
    enum { LARGE_VARIABLE_BYTES = 16 };
    uint64_t align = layout_preferred_align(layout, type);
    return align < LARGE_VARIABLE_BYTES && layout_store_size(layout, type) > LARGE_VARIABLE_BYTES
               ? LARGE_VARIABLE_BYTES
               : align;
}

uint64_t layout_field_offset(const Layout *layout, const Type *type, uint32_t field) {
    return is_measured(layout, type) ? type->struct_layout->offsets[field]
                                     : measure(layout, type, field, NULL).size;
}

static Alignment alignment_of(const Layout *layout, const Type *type) {
    const LayoutRules *rules = layout->rules;
    switch (type->kind) {
    case TYPE_INTEGER: return width_alignment(rules, 'i', type->width);
    case TYPE_VECTOR: return width_alignment(rules, 'v', layout_bit_size(layout, type));
    case TYPE_ARRAY: return alignment_of(layout, type->element);
    case TYPE_X86_AMX: return (Alignment){AMX_ALIGN, AMX_ALIGN};
    case TYPE_TARGET:
        return type->representation ? alignment_of(layout, type->representation) : (Alignment){1, 1};
    case TYPE_POINTER: {
        const PointerRule *rule = pointer_rule(rules, type->address_space);
        return (Alignment){rule->layout.align, rule->preferred_align};
    }
    case TYPE_STRUCT: {
        uint64_t of_fields = struct_layout(layout, type).align;
        return (Alignment){type->is_packed ? 1 : larger(of_fields, rules->aggregate.abi),
                           larger(of_fields, rules->aggregate.preferred)};
    }
    default: return width_alignment(rules, 'f', type->width);
    }
}

uint64_t layout_abi_align(const Layout *layout, const Type *type) { return alignment_of(layout, type).abi; }

uint64_t layout_preferred_align(const Layout *layout, const Type *type) {
    return alignment_of(layout, type).preferred;
}

uint64_t layout_bit_size(const Layout *layout, const Type *type) {
    switch (type->kind) {
    case TYPE_POINTER: return pointer_rule(layout->rules, type->address_space)->layout.width;
    case TYPE_VECTOR: return saturated_product(type->length, layout_bit_size(layout, type->element));
    case TYPE_ARRAY:
    case TYPE_STRUCT: return saturated_product(layout_store_size(layout, type), 8);
    case TYPE_X86_AMX: return AMX_BITS;
    case TYPE_TARGET: return type->representation ? layout_bit_size(layout, type->representation) : 0;
    default: return type->width;
    }
}

uint64_t layout_store_size(const Layout *layout, const Type *type) {
    if (type->kind == TYPE_ARRAY)
        return saturated_product(type->length, layout_alloc_size(layout, type->element));
    if (type->kind == TYPE_STRUCT) return struct_layout(layout, type).size;
    uint64_t bits = layout_bit_size(layout, type);
    return bits == UINT64_MAX ? UINT64_MAX : bits / 8 + (bits % 8 != 0);
}

uint64_t layout_alloc_size(const Layout *layout, const Type *type) {
    uint64_t size = layout_store_size(layout, type);
    return type->kind == TYPE_ARRAY ? size : aligned(size, layout_abi_align(layout, type));
}

static bool alignments_match(Alignment a, Alignment b) {
    return a.abi == b.abi && a.preferred == b.preferred;
}

/* Whether `other` agrees wherever `rules` has a rule. An integer's rule also ends the span of the next. */
static bool agrees_with(const LayoutRules *rules, const LayoutRules *other) {
    FOR_EACH (rule, &rules->widths)
        for (uint64_t width = rule->width; width <= rule->width + 1; width++)
            if (!alignments_match(width_alignment(rules, rule->kind, width),
                                  width_alignment(other, rule->kind, width)))
                return false;
    FOR_EACH (rule, &rules->pointers) {
        const PointerRule *twin = pointer_rule(other, rule->layout.address_space);
        if (rule->layout.width != twin->layout.width ||
            rule->layout.index_width != twin->layout.index_width ||
            rule->layout.align != twin->layout.align || rule->preferred_align != twin->preferred_align ||
            rule->layout.is_non_integral != twin->layout.is_non_integral)
            return false;
    }
    return alignments_match(rules->aggregate, other->aggregate);
}

bool layouts_match(const Layout *a, const Layout *b) {
    if (a->rules == b->rules || str_equal(a->text, b->text)) return true;
    return a->is_big_endian == b->is_big_endian && a->alloca_address_space == b->alloca_address_space &&
           a->global_address_space == b->global_address_space &&
           a->program_address_space == b->program_address_space && agrees_with(a->rules, b->rules) &&
           agrees_with(b->rules, a->rules);
}
