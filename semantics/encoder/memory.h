/* semantics/encoder/memory.h: objects, what they hold, and the instructions that reach into them. Pointers
 * and places here have flat addresses, unless they are an instruction's operands. */
#pragma once

#include "semantics/encoder/internal.h"

typedef struct Memory Memory;
typedef struct Status Status;
typedef struct AliasClass AliasClass;
struct Havoc;

/* space.c */
SymLane flat_pointer(Encoder *e, SymLane pointer, const Type *type);
/* The object of an argument lies within its address space, and fills less than half of it. */
void keep_input_to_space(Encoder *e, SymLane pointer, const Type *type);
/* The operand, which must be well defined. */
SymLane pointer_operand(Encoder *e, const Instruction *inst, uint32_t index);
/* A pointer with the provenance that its address alone gives it. */
SymLane pointer_at(Encoder *e, SymLane address, const Type *type);
SymLane null_pointer(Encoder *e, const Type *type);
SymLane cast_address_space(Encoder *e, SymLane pointer, const Type *from, const Type *to);

/* global.c */
SymLane global_pointer(Encoder *e, const Global *global);
SymLane label_pointer(Encoder *e, const Block *block);
/* Gives the object an aligned address in the space of `pointer`, at which it fits. */
void place_object(Encoder *e, KnownObject *object, const Type *pointer);
Term largest_size(Encoder *e);

/* local.c */
typedef enum { STORAGE_STACK, STORAGE_SEALED, STORAGE_HEAP } Storage;

typedef struct {
    const Value *maker; /* its type is the pointer's */
    Storage storage;
    Term size;
    uint64_t align;
} LocalRequest;

/* In the target it may be a local of the source's. The result moves when another is added. */
KnownObject *new_local(Encoder *e, LocalRequest request);
/* Asks that the next encoding take these two, if they are locals, for one. */
void wish_to_pair(Encoder *e, Term source_object, Term target_object);
SymValue encode_alloca(Encoder *e, const Instruction *inst);
/* A private copy of what a byval argument points to. */
SymLane copy_for_callee(Encoder *e, const Function *callee, const Argument *argument, SymLane pointer);
/* The object is a constant that names a local. */
void end_life(Encoder *e, Term object);
void encode_lifetime(Encoder *e, const IntrinsicCall *call);
/* Whether a pointer that is stored there may come to be seen by others. */
Term may_give_away(Encoder *e, Term object);

/* exposure.c: what the text of a function shows of a pointer and those computed from it. */
typedef enum { EXPOSED_ADDRESS = 1, EXPOSED_CONTENTS = 2, EXPOSED_TO_MARKERS = 4 } Exposure;

/* A set of Exposure. */
uint32_t exposure_of(Encoder *e, const Function *function, const Value *pointer);

/* status.c */
void let_call_free(Encoder *e, const SymCall *call);
const Status *status_merged(Encoder *e, Term condition, const Status *a, const Status *b);
void set_live(Encoder *e, Term object, Term is_live);
/* The object may now be reached by callees and by the caller. */
void let_escape(Encoder *e, Term object, Term condition);
Term is_live(Encoder *e, const Status *status, Term object);
/* Outside its lifetime an alloca can still be loaded, and gives poison. */
Term may_be_read(Encoder *e, Term object);
Term has_escaped(Encoder *e, const Status *status, Term object);
Term is_on_heap(Encoder *e, Term object);

/* pointer.c */
SymValue encode_getelementptr(Encoder *e, const Instruction *inst);
/* Whether the pointer is a choice of two, perhaps with a constant added; if so, gives the condition and both.
 */
bool pointer_has_cases(Encoder *e, SymLane pointer, Term *condition, SymLane *cases);
Term is_in_bounds(Encoder *e, SymLane pointer, Term size);
Term is_dereferenceable(Encoder *e, SymLane pointer, Term size);
Term is_aligned(Encoder *e, Term address, uint64_t align);
SymLane pointer_plus(Encoder *e, SymLane pointer, Term offset);

/* memory.c. Bytes travel as one lane, in the order of the layout, whose poison is one bit for them all or a
 * mask, and whose object is that of the pointer that they are all pieces of. */
typedef struct {
    Place place;
    uint32_t size;
    uint32_t align;          /* that the address has unless the run is undefined */
    uint32_t wants;          /* WANTS_... */
    const AliasClass *alias; /* or NULL */
} Span;

enum {
    WANTS_OBJECT = 1,
    WANTS_POISON_MASK = 2,
    WANTS_NO_CONSTANTS = 4,
    WANTS_BLANKS =
        8, /* a byte that was never given a value is of `blank_object`: zeros, or ones if it is padding */
    WANTS_NO_RANGES = 16, /* as if the changes that `gather_ranges` finds had not been made */
};

static inline Place place_of(SymLane pointer) { return (Place){pointer.object, pointer.bits}; }
Span subspan(Encoder *e, Span span, uint64_t offset, uint32_t size);
void write_bytes(Encoder *e, Span span, SymLane bytes);
/* These ignore the spans' sizes. A zeroed byte is undef, and a length of NO_TERM is the whole object. */
void fill_bytes(Encoder *e, Span span, Term length, SymLane byte);
void copy_bytes(Encoder *e, Span to, Span from, Term length);
void let_call_write(Encoder *e, const SymCall *call);
/* The bytes are as laps may have left them: `length` of them, or with NO_TERM all that `havoc` covers. */
void let_laps_write(Encoder *e, struct Havoc *havoc, Span span, Term length);
/* Whether a change since `earlier` may be to the object. */
bool is_changed_since(Encoder *e, const Memory *earlier, const Memory *memory, Term object);
const Memory *memory_merged(Encoder *e, Term condition, const Memory *a, const Memory *b);
SymLane memory_read(Encoder *e, const Memory *memory, Span span);
SymLane read_in_two(Encoder *e, const Memory *memory, Span span, uint32_t first_size);

typedef struct {
    Place start;
    Term length;
} ChangedRange;

typedef VEC(ChangedRange) ChangedRanges;

/* Adds the ranges of the function's own changes that a read of the place may meet. */
void gather_ranges(Encoder *e, const Memory *memory, Place place, ChangedRanges *ranges);

/* havoc.c */
Term havoc_covers(Encoder *e, const struct Havoc *havoc, Term object);
SymLane havoc_read(Encoder *e, struct Havoc *havoc, Span span);

/* provenance.c */
void note_stored_pointer(Encoder *e, Term container, SymLane pointer);

/* bytes.c */
/* Part of some bytes, and two parts joined, in the form that `span` wants. */
SymLane bytes_within(Encoder *e, SymLane bytes, uint32_t offset, Span span);
SymLane bytes_joined(Encoder *e, SymLane first, SymLane second, Span span);
/* The bytes that a store of a scalar or a vector writes. */
SymLane bytes_of_value(Encoder *e, SymValue value);
SymLane undef_bytes(Encoder *e, Span span);
Term blank_object(Encoder *e);

/* initial.c */
SymLane initial_read(Encoder *e, Span span);
/* What the outside world put there: in `call`, or if that is NULL, at the start. */
SymLane foreign_read(Encoder *e, const SymCall *call, Span span);
/* The object of a pointer from outside. */
Term foreign_object(Encoder *e, const SymCall *call, Term foreign);
/* Adds to the layout that an input pointer into a constant reads its initializer. */
void tie_constants_to_inputs(Encoder *e);

/* access.c */
typedef struct {
    const Instruction *inst;
    SymLane pointer; /* well defined */
    Term size;
    uint64_t align;
    bool writes;
    bool needs_no_object;
} AccessRequest;

/* Makes a tail call undefined if, under `condition`, it touches an alloca. */
void keep_off_the_stack(Encoder *e, const Instruction *inst, Term object, Term condition);
/* Makes a faulty access undefined, and records it. The span's size is left at zero. */
Span checked_access(Encoder *e, AccessRequest request);
/* Whether the object is an alloca that need not have this alignment. */
Term is_overclaimed(Encoder *e, Term object, uint64_t align);
SymValue load_value(Encoder *e, Span span, const Type *type);
void store_value(Encoder *e, Span span, const Type *type, SymValue value);
SymValue encode_load(Encoder *e, const Instruction *inst);
SymValue encode_store(Encoder *e, const Instruction *inst);
void screen_odd_stores(Encoder *target);

/* alias.c */
/* NULL if the instruction promises nothing. */
const AliasClass *alias_class(Encoder *e, const Instruction *inst);
/* That of an access with this !tbaa tag and no other promise. */
const AliasClass *alias_class_of_tag(Encoder *e, const Metadata *tag);
/* Whether two accesses, one of them a write, would be undefined if they overlapped. */
bool promise_to_be_apart(const AliasClass *a, const AliasClass *b);
/* Whether `weak` promises nothing that `strong` does not. */
bool alias_class_implies(Encoder *e, const AliasClass *strong, const AliasClass *weak);
bool alias_class_is_invariant(const AliasClass *alias);
bool alias_class_is_typed(const AliasClass *alias);
bool alias_class_is_grouped(const AliasClass *alias);
void declare_scopes(Encoder *e, const Instruction *inst);
/* Doubts a scope that starts anew in each lap of the source, and not of the target. */
void check_scopes_of_laps(Encoder *e);

/* footprint.c */
Term footprints_overlap(Encoder *e, const Footprint *a, const Footprint *b);
Term footprint_holds(Encoder *e, const Footprint *footprint, Place place);
/* That the source accesses the first and the last of these bytes, which then lie in their object. */
Term source_shows_room(Encoder *e, SymLane pointer, Term size);
/* Makes the target earn what it promises of its accesses. */
void check_footprints(Encoder *e);
/* That the source's accesses keep their promises. */
Term footprints_keep_apart(Encoder *source);

/* invariant.c */
/* Bytes that keep the value that they had in `memory`. */
typedef struct Invariant {
    Term holds;
    SymLane pointer;
    Term size;
    const Memory *memory;
    const Value *group; /* the pointer of an access under !invariant.group, which alone it binds */
} Invariant;

/* Comes after an access, and uses in the source what is promised of it. */
void assume_invariants(Encoder *e, const Instruction *inst, Span span);

/* layout.c */
void tie_globals_to_inputs(World *world);
/* The source puts a local that the target lacks where it equals nothing that it is compared with. */
void place_own_locals(Encoder *source);
/* Two locals that may share an address in the target may do so in the source. */
void require_own_addresses(Encoder *e);
/* Adds to the world what holds of all its objects together. */
void lay_out_objects(Encoder *source, Encoder *target);
/* space.c: the source's access through a pointer to AMDGPU's global memory meets no group or private memory,
 * and the target does not store to its constant memory. */
void keep_to_space(Encoder *e, const Type *type, Span span, bool writes);
