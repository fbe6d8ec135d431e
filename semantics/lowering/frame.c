#include "semantics/lowering/frame.h"

#include "semantics/flat/flat.h"

enum { SAVED_REGISTER_BYTES = 176, LARGEST_OBJECT = 1 << 30 };

FrameObject *frame_object(const Frame *frame, const Value *origin) {
    uint64_t number = intmap_get(&frame->by_origin, (uintptr_t)origin);
    return number ? &frame->objects.items[number - 1] : NULL;
}

static void add_object(Frame *frame, FrameObject object) {
    Arena *arena = frame->subject->arena;
    VEC_PUSH(arena, &frame->objects, object);
    if (object.origin) intmap_put(arena, &frame->by_origin, (uintptr_t)object.origin, frame->objects.count);
}

/* Those that the subject has too, in its order. */
static void add_allocas(Frame *frame) {
    Subject *subject = frame->subject;
    FOR_EACH_INSTRUCTION (inst, subject->function->blocks.items[0]) {
        if (inst->opcode != OP_ALLOCA || type_holds_scalable(inst->element_type)) continue;
        const Value *count = inst->operands.count ? inst_operand(inst, 0) : NULL;
        if (count && count->kind != VALUE_INTEGER) continue;
        uint64_t size = layout_alloc_size(&subject->lowering->module->layout, inst->element_type),
                 times = count ? bits_clamped(as_constant(count)->bits) : 1;
        if (size > LARGEST_OBJECT || times > LARGEST_OBJECT || size * times > LARGEST_OBJECT) continue;
        add_object(frame, (FrameObject){.origin = &inst->value, .size = size * times, .align = inst->align});
        VEC_PUSH(subject->arena, &subject->placements, (Placement){.alloca = inst, .size = size * times});
    }
}

static void add_group_variables(Frame *frame) {
    const Module *module = frame->subject->lowering->module;
    FOR_EACH (item, &module->globals) {
        const Global *global = *item;
        if (global->value.kind != VALUE_VARIABLE || global->value.type->address_space != SPACE_GROUP ||
            !global->initializer)
            continue;
        uint64_t size = layout_alloc_size(&module->layout, global->value_type);
        if (size && size <= LARGEST_OBJECT)
            add_object(frame, (FrameObject){.origin = &global->value,
                                            .size = size,
                                            .is_of_group = true,
                                            .align = global->align ? global->align
                                                                   : layout_abi_align(&module->layout,
                                                                                      global->value_type)});
    }
}

static bool starts_variadics(const Function *function) {
    FOR_EACH (block, &function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block)
            if (inst_intrinsic(inst) == INTRINSIC_VA_START) return true;
    return false;
}

static void follow_hint(Frame *frame, FrameObject *object) {
    const Subject *subject = frame->subject;
    uint32_t function = subject->function->global.value.index;
    const char *name =
        object->origin ? arena_printf(subject->arena, ".Lhint.%s.%u.%u",
                                      object->is_of_group ? "lds" : "alloca", function, object->origin->index)
                       : arena_printf(subject->arena, ".Lhint.varargs.%u", function);
    const AsmSymbol *hint = assembly_find(subject->lowering->assembly, str_of(name));
    if (hint && hint->kind == SYMBOL_EQUATED)
        frame_place(frame, object, hint->value.number + (object->origin ? 0 : frame_unsaved_bytes(frame)),
                    true);
}

Frame *frame_of(Subject *subject) {
    Frame *frame = NEW(subject->arena, Frame);
    *frame =
        (Frame){.subject = subject, .arguments_end = RETURN_ADDRESS_BYTES + subject->signature.stack_bytes};
    frame->aligned_offset = subject->kernel ? 0 : RETURN_ADDRESS_BYTES;
    add_allocas(frame);
    if (subject->kernel) {
        frame->arguments_end = subject->kernel->private_bytes;
        add_group_variables(frame);
    }
    FOR_EACH (piece, &subject->signature.arguments)
        if (piece->place == PLACE_STACK_COPY)
            add_object(frame,
                       (FrameObject){.origin = &subject->function->arguments.items[piece->argument]->value,
                                     .size = piece->width / 8,
                                     .align = 1,
                                     .is_placed = true,
                                     .is_firm = true,
                                     .offset = RETURN_ADDRESS_BYTES + piece->offset});
    if (!subject->kernel && starts_variadics(subject->function)) {
        add_object(frame,
                   (FrameObject){.size = SAVED_REGISTER_BYTES - frame_unsaved_bytes(frame), .align = 8});
        frame->saved_registers = &frame->objects.items[frame->objects.count - 1];
    }
    if (frame->objects.count) frame_find_rivals(frame);
    FOR_EACH (object, &frame->objects)
        if (!object->is_placed) follow_hint(frame, object);
    return frame;
}

static int64_t end_of(const FrameObject *object) { return object->offset + (int64_t)object->size; }

bool frame_is_shared(const Frame *frame, int64_t offset) {
    if (frame->saved_registers && offset >= frame->arguments_end) return true;
    FOR_EACH (object, &frame->objects)
        if (object->is_placed && !object->is_of_group && offset >= object->offset && offset < end_of(object))
            return true;
    return false;
}

int64_t frame_lowest(const Frame *frame) {
    int64_t lowest = 0;
    FOR_EACH (object, &frame->objects)
        if (object->is_placed && object->size && object->offset < lowest) lowest = object->offset;
    return lowest;
}

bool frame_is_all_placed(const Frame *frame) {
    FOR_EACH (object, &frame->objects)
        if (!object->is_placed) return false;
    return true;
}

bool frame_objects_overlap(const FrameObject *a, const FrameObject *b) {
    return a->is_placed && b->is_placed && a->is_of_group == b->is_of_group && a->offset < end_of(b) &&
           b->offset < end_of(a);
}

static bool counts_as_rival(const Frame *frame, const FrameObject *object, const FrameObject *other) {
    size_t index = (size_t)(other - frame->objects.items);
    return object->rivals[index / 64] >> index % 64 & 1;
}

static bool collides(const Frame *frame, const FrameObject *object, const FrameObject *moved,
                     const FrameObject *other) {
    return other != object && frame_objects_overlap(moved, other) &&
           (counts_as_rival(frame, object, other) || counts_as_rival(frame, other, object));
}

static void tell_subject(Frame *frame, const FrameObject *object) {
    size_t index = (size_t)(object - frame->objects.items);
    if (index >= frame->subject->placements.count) return;
    frame->subject->placements.items[index].is_placed = object->is_placed;
    frame->subject->placements.items[index].offset = object->offset;
}

void frame_unplace(Frame *frame, FrameObject *object) {
    VEC_PUSH(frame->subject->arena, &object->failed_offsets, object->offset);
    object->is_placed = object->is_firm = false;
    tell_subject(frame, object);
}

static bool has_room_for(const Frame *frame, const FrameObject *object) {
    const GpuKernel *kernel = frame->subject->kernel;
    int64_t offset = object->offset, farthest = 2 * (int64_t)LARGEST_OBJECT;
    if (offset < -farthest || offset > farthest || (offset - frame->aligned_offset) % (int64_t)object->align)
        return false;
    if (kernel)
        return offset >= 0 &&
               end_of(object) <= (object->is_of_group ? kernel->group_bytes : kernel->private_bytes);
    return object->align <= STACK_ALIGN && (end_of(object) <= 0 || (offset >= RETURN_ADDRESS_BYTES &&
                                                                    end_of(object) <= frame->arguments_end));
}

bool frame_place(Frame *frame, FrameObject *object, int64_t offset, bool is_firm) {
    FrameObject moved = *object;
    moved.is_placed = true;
    moved.offset = offset;
    if (!has_room_for(frame, &moved)) return false;
    FOR_EACH (failed, &object->failed_offsets)
        if (*failed == offset && !is_firm) return false;
    FOR_EACH (other, &frame->objects)
        if (collides(frame, object, &moved, other) && (other->is_firm || !is_firm)) return false;
    FOR_EACH (other, &frame->objects)
        if (collides(frame, object, &moved, other)) frame_unplace(frame, other);
    object->is_placed = true;
    object->is_firm = is_firm;
    object->offset = offset;
    tell_subject(frame, object);
    return true;
}
