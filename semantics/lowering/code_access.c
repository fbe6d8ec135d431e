/* Where the machine's plain accesses go: to a slot of the frame, or to the memory that both sides have. */
#include "semantics/lowering/memory.h"

/* What a load may read past the arguments, in the caller's frame. */
enum { ARGUMENT_SLACK = 8 };

int64_t code_stack(Walk *w) {
    int64_t offset = 0;
    if (!frame_offset(w, w->path->cpu.registers[X86_RSP], &offset))
        not_modelled(w, "a stack pointer that varies");
    return offset;
}

int64_t code_floor(Walk *w) { return code_stack(w) - abi_red_zone(w->subject->signature.abi); }

/* A signal handler may overwrite objects that lie below the red zone. */
static void check_objects_are_kept(Walk *w, Term address) {
    Marks marks = term_marks(w->terms, address);
    w->path->uses_frame |= marks & MARK_FRAME;
    if (w->path->uses_frame && (marks || w->is_exact) &&
        (w->path->has_left_frame || code_floor(w) > frame_lowest(w->frame)))
        mismatch(w, "that the stack pointer still protects the function's objects");
}

static Touch shared_touch(Walk *w, Touch touch, Span span, X86Access access) {
    if (!w->subject->kernel) check_objects_are_kept(w, span.base);
    touch.span = span;
    touch.align = span.size == access.size ? access.align : 1;
    touch.statement = w->path->statement;
    return touch;
}

/* The bytes from `offset` on that are all shared, or all in slots. */
static uint32_t run_length(const Walk *w, int64_t offset, uint32_t most) {
    uint32_t size = 1;
    while (size < most && frame_is_shared(w->frame, offset + size) == frame_is_shared(w->frame, offset))
        size++;
    return size;
}

static void check_frame_access(Walk *w, X86Access access, int64_t offset, int64_t end) {
    if (access.align > STACK_ALIGN || (offset - w->frame->aligned_offset) % access.align)
        mismatch(w, "that the access is aligned");
    if (offset + access.size > end && !frame_is_shared(w->frame, offset))
        mismatch(w, "that the access stays in the frame");
}

static Term load_frame(Walk *w, X86Access access, Touch touch, int64_t offset) {
    check_frame_access(w, access, offset, w->frame->arguments_end + ARGUMENT_SLACK);
    Term value = NO_TERM, rsp = w->frame_base;
    for (uint32_t done = 0; done < access.size;) {
        int64_t at = offset + done;
        uint32_t size = run_length(w, at, access.size - done);
        Term part =
            frame_is_shared(w->frame, at)
                ? memory_load(w, BY_MACHINE, shared_touch(w, touch, (Span){rsp, at, size}, access)).value
                : slots_read(w->terms, w->path->slots, at, size);
        if (!part.id) {
            uint32_t unset = 1;
            while (unset < size && !slots_read(w->terms, w->path->slots, at + unset, 1).id) unset++;
            part = fresh(w, 8 * unset);
        }
        value = value.id ? term_concat(w->terms, part, value) : part;
        done += term_width(w->terms, part) / 8;
    }
    return value;
}

/* A push that only makes room may land in an object, which holds undef until either side has used the frame.
 */
static bool is_padding(const Walk *w, Span span) {
    for (const Touch *touch = w->path->source.touches; touch; touch = touch->older)
        if (spans_meet(touch->span, span).size) return false;
    return !w->path->uses_frame && span.offset < 0;
}

static void store_frame(Walk *w, X86Access access, Touch whole, int64_t offset) {
    Path *path = w->path;
    check_frame_access(w, access, offset, w->frame->arguments_end);
    for (uint32_t done = 0, size; done < access.size; done += size) {
        Span span = {w->frame_base, offset + done, size = run_length(w, offset + done, access.size - done)};
        Term part = term_extract(w->terms, whole.value, 8 * done, 8 * size);
        if (frame_is_shared(w->frame, span.offset)) {
            if (is_padding(w, span)) continue;
            Touch touch = shared_touch(w, whole, span, access);
            touch.value = part;
            memory_store(w, BY_MACHINE, touch);
            continue;
        }
        path->slots = slots_with(w->arena, w->terms, path->slots, span.offset, part);
        w->lowest_store = span.offset < w->lowest_store ? span.offset : w->lowest_store;
        if (!frame_is_all_placed(w->frame))
            path->slot_stores =
                arena_copy(w->arena, &(Touch){.span = span, .value = part, .older = path->slot_stores}, 1,
                           sizeof(Touch));
    }
}

/* In private memory, the source may have constant addresses that are not the frame's. */
static bool is_in_frame(Walk *w, X86Access access, int64_t *offset) {
    return frame_offset(w, access.address, offset) &&
           (!w->subject->kernel || *offset + access.size <= w->frame->arguments_end);
}

Term code_load(Walk *w, X86Access access, Touch touch) {
    int64_t offset;
    if (is_in_frame(w, access, &offset)) return load_frame(w, access, touch, offset);
    return memory_load(w, BY_MACHINE, shared_touch(w, touch, span_at(w, access.address, access.size), access))
        .value;
}

void code_store(Walk *w, X86Access access, Touch touch) {
    int64_t offset;
    if (is_in_frame(w, access, &offset))
        store_frame(w, access, touch, offset);
    else
        memory_store(w, BY_MACHINE, shared_touch(w, touch, span_at(w, access.address, access.size), access));
}

Term code_frame_bytes(Walk *w, int64_t offset, uint32_t size) {
    return load_frame(w, (X86Access){.size = size, .align = 1}, (Touch){0}, offset);
}
