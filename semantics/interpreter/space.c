#include "semantics/interpreter/space.h"

#include "semantics/interpreter/company.h"
#include "semantics/interpreter/machine.h"

enum { AMDGPU_GLOBAL = 1, AMDGPU_GROUP = 3, AMDGPU_CONSTANT = 4, AMDGPU_PRIVATE = 5, AMDGPU_CONSTANT_32 = 6 };
/* Above the addresses that a run gives its flat objects. */
enum { DEFAULT_APERTURE = 0x10000 };

static bool is_amdgpu(const Machine *m) {
    return str_starts_with(m->module->triple, STR("amdgcn")) && m->pointer_width == 64;
}

bool space_has_aperture(const Machine *m, uint32_t space) {
    return (space == AMDGPU_GROUP || space == AMDGPU_PRIVATE) && is_amdgpu(m) &&
           layout_pointer(m->layout, space).width == 32;
}

static bool is_short_constant(const Machine *m, uint32_t space) {
    return space == AMDGPU_CONSTANT_32 && m->options->company && is_amdgpu(m);
}

static bool has_known_place(const Machine *m, uint32_t space) {
    if (is_short_constant(m, space)) return true;
    bool is_flat = !space || space == AMDGPU_GLOBAL || space == AMDGPU_CONSTANT;
    return space_has_aperture(m, space) ||
           (is_flat && is_amdgpu(m) && layout_pointer(m->layout, space).width == 64);
}

static uint64_t aperture(const Machine *m, bool is_private) {
    const uint32_t *given = m->scenario->apertures;
    if (given[is_private]) return given[is_private];
    uint32_t usual = DEFAULT_APERTURE + is_private;
    return given[!is_private] == usual ? usual + 2 : usual;
}

Window space_window(const Machine *m, uint32_t space) {
    uint32_t width = space ? layout_pointer(m->layout, space).width : m->pointer_width;
    uint64_t first = space_has_aperture(m, space) ? aperture(m, space == AMDGPU_PRIVATE) << 32 : 0;
    if (is_short_constant(m, space)) first = (uint64_t)m->options->company->constant_high_half << 32;
    return (Window){first, width >= 64 ? UINT64_MAX : first + (UINT64_C(1) << width) - 1, width};
}

uint64_t flat_address(const Machine *m, Lane pointer) {
    return pointer.bits.word + (pointer.space ? space_window(m, pointer.space).first : 0);
}

bool strays_into_aperture(const Machine *m, Lane pointer, uint64_t size) {
    if (pointer.space != AMDGPU_GLOBAL && pointer.space != AMDGPU_CONSTANT) return false;
    for (uint32_t space = AMDGPU_GROUP; space <= AMDGPU_PRIVATE; space++) {
        Window window = space_window(m, space);
        if (space_has_aperture(m, space) && pointer.bits.word <= window.last &&
            pointer.bits.word + size > window.first)
            return true;
    }
    return false;
}

Lane pointer_in_space(const Machine *m, uint32_t space, uint64_t address, ObjectId object) {
    uint32_t width = space_window(m, space).width;
    return (Lane){
        .object = object, .bits = bits_from_u64(NULL, width < 64 ? width : 64, address), .space = space};
}

void mark_spaces(Machine *m, const Type *type, Content content) {
    if (!type_scalar(type)->address_space && !type_is_aggregate(type)) return;
    const Shape *shape = content.count ? shape_of(m, type) : NULL;
    for (uint32_t i = 0; shape && shape->has_other_spaces && i < content.count; i++)
        content.lanes[i].space = shape->lanes[i].space;
}

static bool is_null_of_its_space(const Machine *m, Lane pointer) {
    return space_has_aperture(m, pointer.space) ? bits_is_all_ones(pointer.bits) : bits_is_zero(pointer.bits);
}

static bool is_faithful_cast(const Machine *m, Lane from, Lane to) {
    if (from.space && to.space && (space_has_aperture(m, from.space) || space_has_aperture(m, to.space)))
        return false;
    if (is_null_of_its_space(m, from)) return !is_short_constant(m, from.space);
    return flat_address(m, from) == flat_address(m, to) && !strays_into_aperture(m, from, 1) &&
           !strays_into_aperture(m, to, 1);
}

Lane kernel_space_cast(Use *use, const Lane *in) {
    Machine *m = use->m;
    Lane from = in[0];
    from.space = type_scalar(inst_operand(use->recipe->inst, 0)->type)->address_space;
    uint32_t space = use->recipe->shape->lanes[0].space;
    if (!has_known_place(m, from.space) || !has_known_place(m, space))
        m->run.estimate = "where an address space lies";
    uint64_t address = flat_address(m, from);
    if (!pointer_is_within(m, from, 0) || !window_holds(space_window(m, space), address, 0))
        address_is_seen(m, from.object);
    if (space_has_aperture(m, from.space) && bits_is_all_ones(from.bits)) address = 0;
    if (space_has_aperture(m, space) && !address) address = UINT64_MAX;
    Lane to = pointer_in_space(m, space, address, from.object);
    if (m->options->company && !is_faithful_cast(m, from, to))
        doubt_value(m, "unsupported: a cast to a space that lacks the address");
    to.basis = from.basis;
    return to;
}

uint32_t machine_vscale(Machine *m) {
    const Attr *range = attrs_find(&m->run.function->global.attrs, ATTR_VSCALE_RANGE);
    uint64_t least = range && range->number ? range->number : 1;
    uint64_t most = !range || !range->second      ? UINT32_MAX
                    : range->second == UINT64_MAX ? least
                                                  : range->second;
    uint32_t vscale = m->scenario->vscale ? m->scenario->vscale : (uint32_t)least;
    if (vscale < least || vscale > most)
        undefined(m, NULL, "vscale is %u, which vscale_range forbids", vscale);
    return vscale;
}

uint64_t scaled_size(Machine *m, const Type *type, uint64_t size) {
    if (!type_holds_scalable(type)) return size;
    return __builtin_mul_overflow(size, machine_vscale(m), &size) ? UINT64_MAX : size;
}

Lane rule_vscale(Use *use, uint32_t lane) {
    uint32_t vscale = machine_vscale(use->m);
    Bits bits = bits_from_u64(&use->m->heap, use->recipe->shape->lanes[lane].width, vscale);
    return bits_clamped(bits) == vscale
               ? lane_of(bits)
               : use_poison(use, NO_FLAG, "vscale is %u, which does not fit", vscale);
}
