/* semantics/encoder/local.c: the objects that a run makes. The source may put one anywhere, so where the
 * target has its like, the two are one object. */
#include "semantics/encoder/contract.h"
#include "semantics/encoder/control.h"

static Storage storage_of(const Encoder *e, const KnownObject *local) {
    Terms *t = e->terms;
    if (term_is_true(t, object_is_sealed(t, local->id))) return STORAGE_SEALED;
    return term_is_true(t, object_is_on_stack(t, local->id)) ? STORAGE_STACK : STORAGE_HEAP;
}

static const Pairing *pairing_of(const Encoder *e, Side side, uint64_t making) {
    FOR_EACH (pairing, &e->shared->pairings)
        if (pairing->makings[side] == making) return pairing;
    return NULL;
}

static bool can_stand_for(const Encoder *e, const KnownObject *local, LocalRequest request) {
    /* What a lap does to a sealed local is the same on both sides only if that is one object. */
    bool may_be_paired = request.storage != STORAGE_SEALED || e->options->plan;
    return local->makers[SIDE_SOURCE] && local->placement.id && may_be_paired &&
           storage_of(e, local) == request.storage && local->align[SIDE_SOURCE] <= request.align &&
           local->origin->type->address_space == request.maker->type->address_space &&
           (request.storage == STORAGE_HEAP || term_same(local->size[SIDE_SOURCE], request.size));
}

/* A wish goes first, then a name, then a size, then the order. */
static KnownObject *counterpart(Encoder *e, LocalRequest request, uint64_t making) {
    const Pairing *wish = pairing_of(e, SIDE_TARGET, making);
    KnownObject *best = NULL;
    uint32_t best_merit = 0;
    FOR_EACH (local, &e->world->locals) {
        if (local->makers[SIDE_TARGET] || !can_stand_for(e, local, request)) continue;
        if (pairing_of(e, SIDE_SOURCE, local->makings[SIDE_SOURCE]) != wish) continue;
        const struct Lap *lap = local->laps[SIDE_SOURCE];
        if (request.storage == STORAGE_HEAP ? !is_beside(e->lap, lap) : !chooses_as_often(e, lap)) continue;
        bool has_its_name =
            !request.maker->is_numbered && str_equal(local->origin->name, request.maker->name);
        uint32_t merit = 1U + term_same(local->size[SIDE_SOURCE], request.size) + 2U * has_its_name;
        if (merit <= best_merit) continue;
        best = local;
        best_merit = merit;
    }
    return best;
}

void wish_to_pair(Encoder *e, Term source_object, Term target_object) {
    const KnownObject *first = world_known_object(e->world, source_object);
    const KnownObject *second = world_known_object(e->world, target_object);
    if (!first || !second || !second->makers[SIDE_TARGET] || !second->placement.id) return;
    LocalRequest request = {second->makers[SIDE_TARGET], storage_of(e, second), second->size[SIDE_TARGET],
                            second->align[SIDE_TARGET]};
    Pairing wish = {{first->makings[SIDE_SOURCE], second->makings[SIDE_TARGET]}};
    if (!can_stand_for(e, first, request) || pairing_of(e, SIDE_SOURCE, wish.makings[SIDE_SOURCE]) ||
        pairing_of(e, SIDE_TARGET, wish.makings[SIDE_TARGET]))
        return;
    VEC_PUSH(e->arena, &e->shared->pairings, wish);
    e->shared->wants_other_pairings |= first != second;
}

KnownObject *new_local(Encoder *e, LocalRequest request) {
    static const uint32_t kinds[] = {[STORAGE_SEALED] = 1U << SEALED_BIT, [STORAGE_HEAP] = 1U << HEAP_BIT};
    Terms *t = e->terms;
    World *world = e->world;
    bool is_fixed = term_is_constant(t, request.size, NULL);
    Term exists = is_fixed || term_marks(t, e->reached) & MARK_SOURCE ? term_bool(t, is_fixed) : e->reached;
    if (term_marks(t, request.size) & MARK_SOURCE) refuse(e, "an object whose size rests on a freeze");
    world->changes_to_locals++;
    uint64_t execution = intmap_get(&e->making_counts, (uintptr_t)request.maker) + 1,
             making = hash_combine((uintptr_t)request.maker, execution);
    intmap_put(e->arena, &e->making_counts, (uintptr_t)request.maker, execution);
    KnownObject *shared = e->side == SIDE_TARGET ? counterpart(e, request, making) : NULL;
    if (shared) {
        shared->makings[SIDE_TARGET] = making;
        shared->makers[SIDE_TARGET] = request.maker;
        shared->laps[SIDE_TARGET] = e->lap;
        shared->size[SIDE_TARGET] = request.size;
        shared->align[SIDE_TARGET] = request.align;
        shared->exists = term_or(t, shared->exists, exists);
        world_add_fact(world, is_aligned(e, shared->bits, request.align));
        return shared;
    }
    KnownObject local = {.size = {request.size, request.size},
                         .align = {request.align, request.align},
                         .exists = exists,
                         .origin = request.maker};
    local.id = term_u64(t, OBJECT_WIDTH, (FIRST_LOCAL_OBJECT + world->locals.count) | kinds[request.storage]);
    local.is_read_only = local.is_absent = term_bool(t, false);
    local.makers[e->side] = request.maker;
    local.makings[e->side] = making;
    local.laps[e->side] = e->lap;
    place_object(e, &local, request.maker->type);
    VEC_PUSH(e->arena, &world->locals, local);
    return &world->locals.items[world->locals.count - 1];
}

static Term alloca_size(Encoder *e, const Instruction *inst) {
    Terms *t = e->terms;
    if (inst->flags) refuse(e, "an inalloca or swifterror alloca");
    Term count = inst->operands.count ? well_defined_lane(e, use_operand(e, inst, 0).lanes[0]).bits
                                      : term_u64(t, 1, 1);
    uint32_t wide = term_width(t, count) + 64;
    Term size = term_zext(t, count, wide);
    size = term_mul(t, size, term_u64(t, wide, allocated_size(e, inst->element_type)));
    undefined_if(e, term_ult(t, term_zext(t, largest_size(e), wide), size));
    return term_zext(t, size, e->world->pointer_width);
}

static void fill_with_poison(Encoder *e, Place place) {
    Terms *t = e->terms;
    fill_bytes(e, (Span){.place = place, .align = 1}, NO_TERM,
               (SymLane){term_u64(t, 8, 0), term_bool(t, true), no_object(e)});
}

void end_life(Encoder *e, Term object) {
    set_live(e, object, term_bool(e->terms, false));
    fill_with_poison(e, (Place){object, world_known_object(e->world, object)->address});
}

static SymLane new_stack_slot(Encoder *e, const Function *function, const Value *maker, Term size,
                              uint64_t align) {
    uint32_t exposure = exposure_of(e, function, maker);
    Storage storage = exposure & EXPOSED_ADDRESS ? STORAGE_STACK : STORAGE_SEALED;
    KnownObject *local = new_local(e, (LocalRequest){maker, storage, size, align});
    local->keeps_its_contents = !(exposure & (EXPOSED_ADDRESS | EXPOSED_CONTENTS));
    local->has_markers[e->side] = exposure & EXPOSED_TO_MARKERS;
    if (exposure & EXPOSED_TO_MARKERS) end_life(e, local->id);
    return (SymLane){local->bits, term_bool(e->terms, false), local->id};
}

static void begin_life(Encoder *e, Place start) {
    set_live(e, start.object, term_bool(e->terms, true));
    fill_bytes(e, (Span){.place = start, .align = 1}, NO_TERM, (SymLane){0});
    VEC_PUSH(e->arena, &e->births, (Birth){start.object, e->reached, e->state.status});
}

/* A call that is looked into again finds its frame where it was, as it would once it is inlined. */
SymValue encode_alloca(Encoder *e, const Instruction *inst) {
    uint64_t key = hash_combine(e->frame->path, (uintptr_t)inst);
    Term size = alloca_size(e, inst);
    bool is_static = !inst->block->value.index && term_is_constant(e->terms, size, NULL) &&
                     (!inst->operands.count || as_constant(inst_operand(inst, 0)));
    SymLane *pointer = is_static ? intmap_get_pointer(&e->slots_of_frames, key) : NULL;
    if (pointer) {
        const KnownObject *local = world_known_object(e->world, pointer->object);
        if (!local->has_markers[e->side]) begin_life(e, (Place){local->id, local->address});
    } else {
        pointer =
            single_lane(e, new_stack_slot(e, e->frame->function, &inst->value, size, inst->align)).lanes;
        intmap_put_pointer(e->arena, &e->slots_of_frames, key, pointer);
    }
    VEC_PUSH(e->arena, &e->frame->allocas, pointer->object);
    return (SymValue){pointer, 1};
}

SymLane copy_for_callee(Encoder *e, const Function *callee, const Argument *argument, SymLane pointer) {
    const Attr *align = attrs_find(&argument->attrs, ATTR_ALIGN);
    Term size = flat_number(e, allocated_size(e, attrs_find(&argument->attrs, ATTR_BYVAL)->type));
    SymLane from = flat_pointer(e, well_defined_lane(e, pointer), argument->value.type);
    undefined_if(e, term_not(e->terms, is_dereferenceable(e, from, size)));
    uint64_t type_align = layout_abi_align(e->layout, attrs_find(&argument->attrs, ATTR_BYVAL)->type);
    SymLane copy = new_stack_slot(e, callee, &argument->value, size, align ? align->number : type_align);
    Span to = {.place = place_of(flat_pointer(e, copy, argument->value.type)), .align = 1};
    copy_bytes(e, to, (Span){.place = place_of(from), .align = 1}, size);
    e->encoding->is_approximate = true;
    return copy;
}

void encode_lifetime(Encoder *e, const IntrinsicCall *call) {
    Terms *t = e->terms;
    uint32_t last = call->inst->call->argument_count - 1;
    SymLane pointer = flat_pointer(e, call->arguments[last].lanes[0], inst_operand(call->inst, last)->type);
    if (term_is_true(t, pointer.poison)) return;
    KnownObject *local = world_known_object(e->world, pointer.object);
    bool starts = call->intrinsic == INTRINSIC_LIFETIME_START;

    if (local && term_is_true(t, object_is_on_stack(t, pointer.object)) &&
        term_same(local->address, pointer.bits)) {
        if (starts)
            begin_life(e, place_of(pointer));
        else
            end_life(e, pointer.object);
        return;
    }
    if (!local && !term_is_false(t, object_is_on_stack(t, pointer.object)))
        refuse(e, "a lifetime marker on a choice of allocas");
    pointer = usually(e, pointer);
    fill_with_poison(e, place_of(pointer));
    VEC_PUSH(e->arena, &e->encoding->writes, (Write){place_of(pointer), 1});
    e->encoding->is_approximate = true;
}

Term may_give_away(Encoder *e, Term object) {
    const KnownObject *known = world_known_object(e->world, object);
    return term_bool(e->terms, !known || !known->keeps_its_contents);
}
