/* semantics/lowering/frame.h: the stack frame. Some of its bytes are the source's objects, and belong to the
 * memory that both sides have. The rest are slots, which no valid pointer of the source can reach. Offsets
 * count from rsp on entry. */
#pragma once

#include "semantics/lowering/subject.h"

typedef struct {
    const Value *origin; /* an alloca or a byval argument; NULL for the registers that va_start saves */
    uint64_t size, align;
    bool is_of_group; /* a variable in AMDGPU's group memory, which has offsets of its own */
    bool is_placed;
    bool is_firm; /* the place is more than a guess */
    int64_t offset;
    VEC(int64_t) failed_offsets;
    const uint64_t *rivals; /* a bit for each object that may be live together with it */
} FrameObject;

typedef struct {
    Subject *subject;
    VEC(FrameObject) objects;
    IntMap by_origin;
    FrameObject *saved_registers; /* or NULL */
    int64_t arguments_end;        /* on AMDGPU, the end of the frame, which starts at 0 */
    int64_t aligned_offset;       /* one that is as aligned as the stack */
} Frame;

enum { RETURN_ADDRESS_BYTES = 8 };

/* With the places that the generator's hints give, where those are possible. */
Frame *frame_of(Subject *subject);
/* NULL for a value that is no object of the frame, such as an alloca of varying size. */
FrameObject *frame_object(const Frame *frame, const Value *origin);
/* Whether the byte belongs to a placed object, or to the variadic arguments. */
bool frame_is_shared(const Frame *frame, int64_t offset);
/* The registers of the named arguments are not saved, so the object starts so far into va_list's area. */
static inline uint32_t frame_unsaved_bytes(const Frame *frame) {
    return 8 * frame->subject->signature.general_registers;
}
/* That of the lowest placed object; 0 if there is none. */
int64_t frame_lowest(const Frame *frame);
bool frame_is_all_placed(const Frame *frame);
/* False if the object cannot lie there. A firm place drives out guesses. */
bool frame_place(Frame *frame, FrameObject *object, int64_t offset, bool is_firm);
void frame_unplace(Frame *frame, FrameObject *object);
/* lifetime.c: sets each object's rivals. */
void frame_find_rivals(Frame *frame);
bool frame_objects_overlap(const FrameObject *a, const FrameObject *b);

typedef struct {
    int64_t offset;
    Term value;
} Slot;

/* In order, with no overlap. It never changes. */
typedef struct {
    const Slot *items;
    uint32_t count;
} Slots;

Slots slots_with(Arena *arena, Terms *terms, Slots slots, int64_t offset, Term value);
/* Without the bytes from `start` up to `end`. */
Slots slots_without(Arena *arena, Terms *terms, Slots slots, int64_t start, int64_t end);
/* The longest run of bytes from `offset` that one slot holds, up to `size`; NO_TERM if none holds the first.
 */
Term slots_read(Terms *terms, Slots slots, int64_t offset, uint32_t size);
