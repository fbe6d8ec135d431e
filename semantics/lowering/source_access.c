/* The source's plain loads and stores, and the intrinsics that come down to those. */
#include "semantics/lowering/memory.h"

enum { LONGEST_INLINE_COPY = 256, COPY_CHUNK = 16 };

typedef struct {
    FlatLane lane;
    const Value *value; /* or NULL, in address space 0 */
} Pointer;

static Pointer pointer_of(Walk *w, const Value *operand) {
    if (operand->type->address_space && !w->subject->kernel)
        not_modelled(w, "an access in another address space");
    return (Pointer){source_defined(w, operand), operand};
}

static Touch touch_at(Walk *w, const Instruction *inst, Pointer pointer, uint64_t offset, uint32_t size,
                      uint64_t align) {
    uint64_t both = align | offset;
    Touch touch = {
        .span = span_at(w,
                        address_past(w, pointer.lane.bits,
                                     pointer.value ? pointer.value->type->address_space : 0, offset),
                        size),
        .align = both & -both,
        .tag = inst->call ? (TypeTag){0}
                          : type_tag_read(&w->tags, attachments_find(&inst->metadata, STR("tbaa"))),
        .root = pointer.lane.root,
        .inst = inst};
    if (w->subject->kernel && pointer.value) gpu_describe_touch(w, pointer.value, &touch);
    return touch;
}

/* Only a store of the same type may fill what a load of odd width reads, and that clears the spare bits. */
static FlatLane loaded_lane(Walk *w, Touch load, uint32_t width) {
    Terms *t = w->terms;
    Term bits = term_extract(t, load.value, 0, width);
    return (FlatLane){
        .bits = bits,
        .poison = term_or(t, load.poison, term_ne(t, load.value, term_zext(t, bits, 8 * load.span.size)))};
}

static bool lies_in_bytes(const Type *type, const LaneShape *shape) {
    bool is_packed = type_has_parts(type) && shape->width % 8 && type->kind == TYPE_VECTOR;
    return !is_packed && shape->bit_offset % 8 == 0 && shape->width <= 8 * MOST_SPAN_BYTES;
}

/* An event waits for the machine, but what it says of its address is known at once. */
static bool foresee(Walk *w, const Instruction *inst) {
    bool is_store = inst->opcode == OP_STORE;
    if (!w->subject->kernel || inst->opcode < OP_LOAD || inst->opcode > OP_ATOMICRMW ||
        inst->opcode == OP_FENCE)
        return false;
    const Type *type = inst->opcode == OP_LOAD ? inst->value.type : inst_operand(inst, !is_store)->type;
    uint64_t size = layout_store_size(&w->flat.module->layout, type);
    Pointer pointer = pointer_of(w, inst_operand(inst, is_store));
    if (size <= MOST_SPAN_BYTES && !w->flat.unsupported)
        touch_at(w, inst, pointer, 0, (uint32_t)size, inst->align);
    return false;
}

bool source_access(Walk *w, const Instruction *inst) {
    bool is_store = inst->opcode == OP_STORE;
    if ((!is_store && inst->opcode != OP_LOAD) || inst->ordering) return foresee(w, inst);
    /* Code generators move plain accesses past volatile ones. For a trial, those are events all the same. */
    bool is_volatile = inst->flags & FLAG_VOLATILE;
    if (is_volatile && w->is_exact) return foresee(w, inst);
    if (is_volatile) walk_assume(w, "volatile accesses return, so plain ones may move past them");
    Pointer pointer = pointer_of(w, inst_operand(inst, is_store));
    const Type *type = is_store ? inst_operand(inst, 0)->type : inst->value.type;
    LaneShapes shapes = flat_shapes(&w->flat, type);
    FlatValue stored = is_store ? flat_operand(&w->flat, inst_operand(inst, 0)) : (FlatValue){0};

    FlatLane *lanes = NEW_ARRAY(w->arena, FlatLane, shapes.count);
    for (uint32_t i = 0; i < shapes.count; i++) {
        const LaneShape *shape = &shapes.items[i];
        if (!lies_in_bytes(type, shape)) not_modelled(w, "an access to lanes that do not fill whole bytes");
        if (w->path->is_over || w->flat.unsupported) return true;
        Touch touch = touch_at(w, inst, pointer, shape->bit_offset / 8, (shape->width + 7) / 8, inst->align);
        touch.is_volatile = is_volatile;
        if (!is_store) {
            lanes[i] = loaded_lane(w, memory_load(w, BY_SOURCE, touch), shape->width);
            continue;
        }
        touch.value = term_zext(w->terms, stored.lanes[i].bits, 8 * touch.span.size);
        touch.poison = stored.lanes[i].poison;
        if (stored.lanes[i].is_undef) touch.excuse = term_bool(w->terms, true);
        memory_store(w, BY_SOURCE, touch);
    }
    if (!is_store)
        source_bind(w, &inst->value, flat_loaded(&w->flat, (FlatValue){lanes, shapes.count}, inst));
    return true;
}

static uint64_t align_of_argument(const Instruction *call, uint32_t index) {
    const Attr *attr = attrs_find(&call->call->argument_attrs[index], ATTR_ALIGN);
    return attr ? attr->number : 1;
}

/* All is read before anything is written, as memmove needs. */
static void transfer(Walk *w, const Instruction *call, uint32_t size, bool fills) {
    if (!size) return;
    Pointer to = pointer_of(w, inst_operand(call, 0)),
            from = fills ? to : pointer_of(w, inst_operand(call, 1));
    FlatLane filling = flat_operand(&w->flat, inst_operand(call, 1)).lanes[0];
    if (w->path->is_over) return;
    Touch stores[LONGEST_INLINE_COPY / COPY_CHUNK];
    Copy copy = {touch_at(w, call, from, 0, size, 1).span, touch_at(w, call, to, 0, size, 1).span};
    uint32_t count = 0;
    for (uint32_t at = 0; at < size; at += COPY_CHUNK, count++) {
        uint32_t chunk = size - at < COPY_CHUNK ? size - at : COPY_CHUNK;
        Term value = filling.bits;
        if (fills)
            for (uint32_t i = 1; i < chunk; i++) value = term_concat(w->terms, filling.bits, value);
        else
            value = memory_load(w, BY_SOURCE, touch_at(w, call, from, at, chunk, align_of_argument(call, 1)))
                        .value;
        stores[count] = touch_at(w, call, to, at, chunk, align_of_argument(call, 0));
        stores[count].value = value;
        if (!fills && inst_intrinsic(call) != INTRINSIC_MEMMOVE)
            stores[count].copy = arena_copy(w->arena, &copy, 1, sizeof copy);
        if (fills && filling.is_undef) stores[count].excuse = term_bool(w->terms, true);
    }
    for (uint32_t i = 0; i < count; i++) memory_store(w, BY_SOURCE, stores[i]);
}

static bool transfers_inline(Walk *w, const Instruction *call, bool fills) {
    Bits size;
    if (!term_is_constant(w->terms, source_defined(w, inst_operand(call, 2)).bits, &size) ||
        inst_operand(call, 2)->kind != VALUE_INTEGER || bits_clamped(size) > LONGEST_INLINE_COPY ||
        intmap_get(&w->called_copies, call->value.index) ||
        !bits_is_zero(as_constant(inst_operand(call, 3))->bits))
        return false;
    transfer(w, call, (uint32_t)bits_clamped(size), fills);
    return true;
}

/* What was stored in a dead object need not be there. */
static void end_lifetime(Walk *w, const Instruction *call, const FrameObject *object) {
    if (!object->is_placed) return;
    Span whole = {w->frame_base, object->offset, (uint32_t)object->size};
    for (const Touch *touch = w->path->source.touches; touch; touch = touch->older) {
        if (!touch->is_store || !span_holds(whole, touch->span) || term_is_true(w->terms, touch->excuse))
            continue;
        Touch dead = *touch;
        dead.excuse = term_bool(w->terms, true);
        dead.inst = call;
        dead.idle_bytes = 0;
        dead.is_volatile = false;
        memory_store(w, BY_SOURCE, dead);
    }
}

static const Touch *without_tags(Walk *w, const Touch *touches) {
    if (!touches) return NULL;
    Touch *copy = arena_copy(w->arena, touches, 1, sizeof *touches);
    copy->tag = (TypeTag){0};
    copy->older = without_tags(w, touches->older);
    return copy;
}

/* Accesses to two objects may have any types, although they share their bytes. */
static void hand_over(Walk *w, const FrameObject *object) {
    FOR_EACH (other, &w->frame->objects) {
        if (other == object || !frame_objects_overlap(object, other)) continue;
        w->path->source.touches = without_tags(w, w->path->source.touches);
        return;
    }
}

static void store_word(Walk *w, const Instruction *inst, Pointer pointer, uint32_t offset, Term value,
                       Term excuse) {
    Touch touch = touch_at(w, inst, pointer, offset, term_width(w->terms, value) / 8, 1);
    touch.value = value;
    touch.excuse = excuse;
    touch.tag = (TypeTag){0};
    memory_store(w, BY_SOURCE, touch);
}

static Term saved_registers(Walk *w) {
    return term_sub(w->terms, address_of_object(w, w->frame->saved_registers),
                    number(w, frame_unsaved_bytes(w->frame)));
}

/* The System V va_list: the next general and vector register, the stack arguments, the saved registers. */
static void start_variadics(Walk *w, const Instruction *call) {
    const AbiSignature *signature = &w->subject->signature;
    if (signature->abi != ABI_SYSTEM_V) not_modelled(w, "va_start under Win64");
    Pointer list = pointer_of(w, inst_operand(call, 0));
    Term fields[] = {term_u64(w->terms, 32, 8 * signature->general_registers),
                     term_u64(w->terms, 32, 8 * GENERAL_ARGUMENTS + 16 * signature->vector_registers),
                     term_add(w->terms, w->entry.registers[X86_RSP], number(w, w->frame->arguments_end)),
                     saved_registers(w)};
    for (uint32_t i = 0, offset = 0; i < COUNT_OF(fields); offset += term_width(w->terms, fields[i++]) / 8)
        store_word(w, call, list, offset, fields[i], NO_TERM);
}

void source_save_variadics(Walk *w) {
    const AbiSignature *signature = &w->subject->signature;
    const FrameObject *object = w->frame->saved_registers;
    const Instruction *first = w->path->source.next;
    Pointer area = {.lane.bits = saved_registers(w),
                    .lane.root = (uint32_t)(object - w->frame->objects.items) * ROOT_KIND_COUNT + ROOT_FRAME};
    Term has_no_vectors = term_is_zero(w->terms, term_extract(w->terms, w->entry.registers[X86_RAX], 0, 8));
    for (uint32_t i = signature->general_registers; i < GENERAL_ARGUMENTS; i++)
        store_word(w, first, area, 8 * i, w->entry.registers[abi_argument_register(ABI_SYSTEM_V, i)],
                   NO_TERM);
    for (uint32_t i = signature->vector_registers; i < VECTOR_ARGUMENTS; i++)
        store_word(w, first, area, 8 * GENERAL_ARGUMENTS + 16 * i, w->entry.registers[X86_XMM0 + i],
                   has_no_vectors);
}

void source_bind_bits(Walk *w, const Instruction *inst, Term bits) {
    FlatLane lane = {.bits = bits, .poison = term_bool(w->terms, false)};
    source_bind(w, &inst->value, (FlatValue){arena_copy(w->arena, &lane, 1, sizeof lane), 1});
}

Term source_bytes(Walk *w, const Instruction *inst, const Value *pointer, uint32_t size) {
    return memory_load(w, BY_SOURCE, touch_at(w, inst, pointer_of(w, pointer), 0, size, 1)).value;
}

static void load_relative(Walk *w, const Instruction *call) {
    Terms *t = w->terms;
    Pointer table = pointer_of(w, inst_operand(call, 0)), entry = table;
    if (w->subject->kernel) not_modelled(w, "a relative table");
    if (w->path->is_over) return;
    entry.lane.bits = term_add(t, table.lane.bits,
                               term_sext(t, source_defined(w, inst_operand(call, 1)).bits, ADDRESS_WIDTH));
    Term distance = memory_load(w, BY_SOURCE, touch_at(w, call, entry, 0, 4, 4)).value;
    source_bind_bits(w, call, term_add(t, table.lane.bits, term_sext(t, distance, ADDRESS_WIDTH)));
}

bool source_intrinsic(Walk *w, const Instruction *call) {
    enum { VA_LIST_BYTES = 24 };
    Intrinsic intrinsic = inst_intrinsic(call);
    switch (intrinsic) {
    case INTRINSIC_MEMCPY:
    case INTRINSIC_MEMCPY_INLINE:
    case INTRINSIC_MEMMOVE: return transfers_inline(w, call, false);
    case INTRINSIC_MEMSET:
    case INTRINSIC_MEMSET_INLINE: return transfers_inline(w, call, true);
    case INTRINSIC_LIFETIME_START:
    case INTRINSIC_LIFETIME_END: {
        const FrameObject *object =
            frame_object(w->frame, inst_operand(call, call->call->argument_count - 1));
        if (!object && !as_constant(inst_operand(call, call->call->argument_count - 1)))
            not_modelled(w, "the lifetime of what is not plainly an alloca");
        if (object && intrinsic == INTRINSIC_LIFETIME_END) end_lifetime(w, call, object);
        if (object) hand_over(w, object);
        return true;
    }
    case INTRINSIC_VA_START:
        if (w->frame->saved_registers) start_variadics(w, call);
        return w->frame->saved_registers;
    case INTRINSIC_VA_COPY:
        if (w->subject->lowering->abi != ABI_SYSTEM_V) not_modelled(w, "va_copy under Win64");
        transfer(w, call, VA_LIST_BYTES, false);
        return true;
    case INTRINSIC_VA_END: return true;
    case INTRINSIC_EH_TYPEID_FOR:
        source_bind_bits(w, call, unwind_selector(w, inst_operand(call, 0)));
        return true;
    case INTRINSIC_NONE: return source_library_call(w, call);
    case INTRINSIC_TRAP:
    case INTRINSIC_UBSANTRAP: return false;
    default:
        if (w->subject->kernel && str_starts_with(call_callee(call)->name, STR("llvm.amdgcn.")))
            return gpu_source_call(w, call);
        if (str_starts_with(call_callee(call)->name, STR("llvm.load.relative.")))
            load_relative(w, call);
        else
            not_modelled(w, arena_printf(w->arena, "@%.*s", STR_ARG(call_callee(call)->name)));
        return true;
    }
}
