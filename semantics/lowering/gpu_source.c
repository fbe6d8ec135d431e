/* What a kernel's source does that a function's does not: its intrinsics, and accesses in several spaces. */
#include "semantics/lowering/memory.h"

#include <stdlib.h>

static bool is_named(const Instruction *inst, const char *name) {
    return inst->opcode == OP_CALL && str_equal(call_callee(inst)->name, str_of(name));
}

bool is_barrier(const Instruction *inst) { return is_named(inst, "llvm.amdgcn.s.barrier"); }

bool is_within_a_group(const Instruction *inst) {
    return str_starts_with(inst->sync_scope, STR("workgroup")) ||
           str_starts_with(inst->sync_scope, STR("wavefront")) ||
           str_starts_with(inst->sync_scope, STR("singlethread"));
}

bool fits_one_wave(const Walk *w) {
    const Attr *sizes =
        attrs_find_string(&w->subject->function->global.attrs, STR("amdgpu-flat-work-group-size"));
    const char *comma = sizes ? strchr(str_copy(w->arena, sizes->value).data, ',') : NULL;
    return comma && strtoul(comma + 1, NULL, 10) <= WAVE_LANES;
}

bool is_unseen_barrier(const Walk *w, const Instruction *inst) {
    return is_named(inst, "llvm.amdgcn.wave.barrier") || (is_barrier(inst) && fits_one_wave(w));
}

bool gpu_source_call(Walk *w, const Instruction *call) {
    Terms *t = w->terms;
    Term value = gpu_launch_value(w->gpu_world.launch, call_callee(call)->name);
    bool asks_group = is_named(call, "llvm.amdgcn.is.shared");
    if (is_barrier(call) || is_unseen_barrier(w, call)) return false;
    if ((asks_group || is_named(call, "llvm.amdgcn.is.private")) && call->call->argument_count == 1) {
        Term pointer =
            term_zext(t, flat_operand(&w->flat, inst_operand(call, 0)).lanes[0].bits, ADDRESS_WIDTH);
        value = term_eq(t, term_extract(t, pointer, OFFSET_WIDTH, OFFSET_WIDTH),
                        w->gpu.high_halves[asks_group ? SPACE_GROUP : SPACE_PRIVATE]);
    }
    LaneShapes shapes = flat_shapes(&w->flat, call->value.type);
    if (!value.id || shapes.count != 1 || shapes.items[0].width != term_width(t, value)) {
        not_modelled(w, arena_printf(w->arena, "@%.*s", STR_ARG(call_callee(call)->name)));
        return true;
    }
    source_bind_bits(w, call, value);
    source_bind(
        w, &call->value,
        flat_promised(&w->flat, source_value(&w->path->source, &call->value), &call->call->result_attrs));
    return true;
}

/* Through offsets, and through casts to the flat space. */
static const Value *underlying(const Value *pointer) {
    enum { MOST_STEPS = 64 };
    for (uint32_t i = 0; i < MOST_STEPS; i++) {
        const Instruction *inst =
            pointer->kind == VALUE_EXPRESSION ? as_constant(pointer)->expression : as_instruction(pointer);
        if (!inst || !(inst->opcode == OP_GETELEMENTPTR ||
                       (inst->opcode == OP_ADDRSPACECAST && !pointer->type->address_space)))
            break;
        pointer = inst_operand(inst, 0);
    }
    return pointer;
}

static GpuReach reach_of(const Value *pointer) {
    static const GpuReach reaches[SPACE_COUNT] = {[SPACE_GLOBAL] = REACH_GLOBAL,
                                                  [SPACE_CONSTANT] = REACH_GLOBAL,
                                                  [SPACE_CONSTANT32] = REACH_GLOBAL,
                                                  [SPACE_GROUP] = REACH_GROUP,
                                                  [SPACE_PRIVATE] = REACH_PRIVATE};
    uint32_t space = type_scalar(underlying(pointer)->type)->address_space;
    return space < SPACE_COUNT ? reaches[space] : REACH_FLAT;
}

/* NULL if it writes nothing. */
static const Value *written_by(const Instruction *inst) {
    Intrinsic intrinsic = inst_intrinsic(inst);
    if (inst->opcode == OP_STORE) return inst_operand(inst, 1);
    bool writes = inst->opcode == OP_ATOMICRMW || inst->opcode == OP_CMPXCHG ||
                  (intrinsic >= INTRINSIC_MEMCPY && intrinsic <= INTRINSIC_MEMSET_INLINE);
    return writes ? inst_operand(inst, 0) : NULL;
}

static bool is_noalias(const Value *object) {
    return as_argument(object) && attrs_have(&as_argument(object)->attrs, ATTR_NOALIAS);
}

static bool may_clobber(const Instruction *inst, const Value *object) {
    const Value *written = written_by(inst);
    if (!written || reach_of(written) > REACH_GLOBAL) return false;
    const Value *other = underlying(written);
    bool are_identified =
        (as_argument(other) || as_global(other)) && (as_argument(object) || as_global(object));
    return other == object || !(are_identified && (is_noalias(other) || is_noalias(object) ||
                                                   (as_global(other) && as_global(object))));
}

/* Whether some lane may have written the object earlier in the kernel. The scalar cache would not know. */
static bool is_clobbered(Walk *w, const Instruction *load, const Value *object) {
    for (const Instruction *inst = load->previous; inst; inst = inst->previous)
        if (may_clobber(inst, object)) return true;
    const Cfg *cfg = &w->liveness->cfg;
    Blocks pending = {0};
    bool *is_seen = NEW_ARRAY(w->arena, bool, cfg->function->blocks.count);
    VEC_PUSH(w->arena, &pending, load->block);
    while (pending.count) {
        const Block *block = pending.items[--pending.count];
        FOR_EACH (predecessor, &cfg->predecessors[block->value.index]) {
            if (is_seen[(*predecessor)->value.index]) continue;
            is_seen[(*predecessor)->value.index] = true;
            FOR_EACH_INSTRUCTION (inst, *predecessor)
                if (may_clobber(inst, object)) return true;
            VEC_PUSH(w->arena, &pending, *predecessor);
        }
    }
    return false;
}

static Term is_in_space(Walk *w, Term address, uint32_t space) {
    return term_eq(w->terms, term_extract(w->terms, address, OFFSET_WIDTH, OFFSET_WIDTH),
                   w->gpu.high_halves[space]);
}

/* No caller has private memory, so the allocas are all that there is. */
static Term is_in_an_alloca(Walk *w, Term address, const Touch *touch) {
    Terms *t = w->terms;
    Term any = term_bool(t, false), offset = term_extract(t, address, 0, OFFSET_WIDTH);
    for (uint32_t i = 0; i < w->frame->objects.count; i++) {
        const FrameObject *object = &w->frame->objects.items[i];
        if (object->is_of_group || object->size < touch->span.size ||
            (touch->root % ROOT_KIND_COUNT == ROOT_FRAME && touch->root / ROOT_KIND_COUNT != i))
            continue;
        any = term_or(t, any,
                      term_ule(t, term_sub(t, offset, address_of_object(w, object)),
                               term_u64(t, OFFSET_WIDTH, object->size - touch->span.size)));
    }
    return any;
}

/* What the machine's flat and scratch instructions need to know of an address that the source may access. */
static void learn_validity(Walk *w, const Value *pointer, const Touch *touch) {
    Terms *t = w->terms;
    Term address = span_start(w, touch->span), is_private = is_in_space(w, address, SPACE_PRIVATE);
    if (!pointer->type->address_space &&
        !attrs_have(&w->subject->function->global.attrs, ATTR_NULL_POINTER_IS_VALID))
        path_learn(w, w->path, term_not(t, term_is_zero(t, flat_operand(&w->flat, pointer).lanes[0].bits)));
    if (touch->reach == REACH_GLOBAL) {
        path_learn(w, w->path, term_not(t, term_or(t, is_private, is_in_space(w, address, SPACE_GROUP))));
        return;
    }
    if (touch->align > 1)
        path_learn(w, w->path, term_is_zero(t, term_and(t, address, number(w, (int64_t)touch->align - 1))));
    if (touch->reach == REACH_GROUP) return;
    if (w->subject->kernel->private_bytes)
        path_learn(w, w->path, term_implies(t, is_private, is_in_an_alloca(w, address, touch)));
    else if (touch->reach == REACH_PRIVATE)
        walk_assume(w, "private memory can be reached, although the kernel has none");
}

void gpu_describe_touch(Walk *w, const Value *pointer, Touch *touch) {
    const Instruction *inst = touch->inst;
    const Value *object = underlying(pointer);
    uint32_t space = type_scalar(object->type)->address_space;
    touch->reach = reach_of(pointer);
    if (touch->span.size) learn_validity(w, pointer, touch);
    if (touch->reach > REACH_GLOBAL || written_by(inst) == pointer) return;
    touch->is_scalar = space == SPACE_CONSTANT || space == SPACE_CONSTANT32 ||
                       attachments_find(&inst->metadata, STR("invariant.load")) ||
                       (!(inst->flags & FLAG_VOLATILE) && !is_clobbered(w, inst, object));
}

static bool is_flat_argument(const Touch *touch) {
    return touch->root % ROOT_KIND_COUNT == ROOT_ARGUMENT && !touch->reach;
}

bool gpu_touch_fits(Walk *w, const Touch *touch) {
    if (!w->subject->kernel) return true;
    bool has_met = false;
    for (const Touch *other = w->path->source.touches; other; other = other->older) {
        if (!spans_meet(other->span, touch->span).size || (other->is_store && !touch->is_store)) continue;
        has_met = true;
        if (touch->is_scalar && !other->is_scalar) return false;
        if (touch->reach != REACH_GLOBAL || other->reach == REACH_GLOBAL) continue;
        if (!is_flat_argument(other)) return false;
        walk_assume(w, "a flat pointer that the kernel is given points into global memory");
    }
    return has_met || !(touch->is_scalar || touch->reach == REACH_GLOBAL) ||
           (global_at(w, touch->span.base) && global_at(w, touch->span.base)->is_constant);
}
