/* semantics/encoder/internal.h: the state of one side's encoding, and what the encoder's files share. */
#pragma once

#include "semantics/encoder/encoder.h"

#include <setjmp.h>

typedef struct Memory Memory;
typedef struct Visit Visit;
typedef Term (*Binary)(Terms *, Term, Term);

/* The value of one execution of an instruction. Its first use takes its open choices, and later ones copy. */
typedef struct {
    SymValue value;
    bool is_taken;
} Definition;

typedef struct {
    Encoding *encoding;
    World *world;
    Arena *arena;
    Terms *terms;
    const EncodeOptions *options;
    jmp_buf *escape;

    Side side;
    const Function *function;
    const Layout *layout;
    Behaviour *behaviour;
    Definition *arguments;
    struct Unroller *unroller;
    IntMap shapes;

    const Value *at; /* the instruction or argument in hand */
    Visit *visit;
    Term reached;
    const Memory *memory;
    StrMap reads;
    uint32_t read_depth;
    bool accesses_outside;
    VEC(const Instruction *) outside_stores;
    bool has_stored_pointer; /* to the stack, whose address a load may then reveal */
} Encoder;

/* encoder.c. The first two end the encoding. */
_Noreturn void refuse(Encoder *e, const char *format, ...) PRINTF_LIKE(2, 3);
_Noreturn void too_large(Encoder *e, const char *what);
void check_limits(Encoder *e);
/* `what`, followed by the file and line of `where`. */
const char *located(const Encoder *e, const char *what, Location where);
void undefined_if(Encoder *e, Term condition);
bool has_flag(const Encoder *e, const Instruction *inst, Flag flag);

/* value.c */
typedef struct {
    const Type **scalars;
    uint32_t count;
} Shape;

Shape scalars_of(Encoder *e, const Type *type);
uint32_t scalar_width(Encoder *e, const Type *scalar);
SymValue new_value(Encoder *e, uint32_t count);
SymValue single_lane(Encoder *e, SymLane lane);
SymValue copy_lanes(Encoder *e, SymValue value, uint32_t first, uint32_t count);
/* A scalar operand serves every lane. */
static inline SymLane lane_or_scalar(SymValue value, uint32_t lane) {
    return value.lanes[value.count > 1 ? lane : 0];
}
/* Not poison, and with no provenance if `scalar` is a pointer. */
SymLane plain_lane(Encoder *e, const Type *scalar, Term bits);
SymLane poison_lane(Encoder *e, const Type *scalar);
SymLane poisoned_if(Encoder *e, SymLane lane, Term condition);
SymLane select_lane(Encoder *e, Term condition, SymLane a, SymLane b);
SymValue select_value(Encoder *e, Term condition, SymValue a, SymValue b);
Term no_object(Encoder *e);
/* A vector's lanes as one integer, in the order of the layout. With `of_poison`, a mask of its poison. */
Term pack_lanes(Encoder *e, SymValue value, bool of_poison);
/* The lowest bit of lane `index` of `count` in such an integer. */
uint32_t packed_position(const Encoder *e, uint32_t index, uint32_t count, uint32_t width);

/* choice.c */
Term new_undef(Encoder *e, uint32_t width, uint32_t lane);
Term new_fixed_choice(Encoder *e, Term usual, uint32_t lane);
SymValue argument_value(Encoder *e, uint32_t index);
/* The same value with new open choices. */
SymValue used_again(Encoder *e, SymValue value);
SymValue take_definition(Encoder *e, Definition *definition);
SymValue frozen(Encoder *e, SymValue value);
/* Makes it undefined behaviour for the value to be poison or to vary, and gives what it otherwise is. */
SymValue well_defined(Encoder *e, SymValue value);
SymLane well_defined_lane(Encoder *e, SymLane lane);
/* For an operand of which some value is undefined behaviour: undef itself then is, with no need to choose. */
SymLane without_bare_undef(Encoder *e, SymLane lane);

/* control.c */
void encode_body(Encoder *e);
/* One use of a value. The lanes are shared, so they must not be changed. */
SymValue use_operand(Encoder *e, const Instruction *inst, uint32_t index);
void end_by_trap(Encoder *e, Term code);

/* constant.c */
SymValue encode_constant(Encoder *e, const Value *value);

/* instruction.c: any instruction but a phi or a terminator. */
SymValue encode_instruction(Encoder *e, const Instruction *inst);

/* arithmetic.c */
SymLane encode_binary(Encoder *e, const Instruction *inst, SymLane a, SymLane b);
SymLane encode_compare(Encoder *e, const Instruction *inst, SymLane a, SymLane b);
SymLane encode_cast(Encoder *e, const Instruction *inst, SymLane a);

/* lanes.c: instructions that move lanes about. */
SymValue encode_bitcast(Encoder *e, const Instruction *inst);
SymValue encode_select(Encoder *e, const Instruction *inst);
SymValue encode_extractelement(Encoder *e, const Instruction *inst);
SymValue encode_insertelement(Encoder *e, const Instruction *inst);
SymValue encode_shufflevector(Encoder *e, const Instruction *inst);
SymValue encode_extractvalue(Encoder *e, const Instruction *inst);
SymValue encode_insertvalue(Encoder *e, const Instruction *inst);

/* call.c, and the intrinsics. Each of the last two gives false for an intrinsic that is not its own. */
typedef struct {
    const Instruction *inst;
    Intrinsic intrinsic;
    const SymValue *arguments;
} IntrinsicCall;

SymValue encode_call(Encoder *e, const Instruction *inst);
bool encode_integer_intrinsic(Encoder *e, const IntrinsicCall *call, SymValue *result);
bool encode_vector_intrinsic(Encoder *e, const IntrinsicCall *call, SymValue *result);
Term min_or_max(Terms *t, Intrinsic which, Term a, Term b);
/* The value of an argument that the verifier holds to be an integer constant. */
Bits immediate(const Instruction *call, uint32_t index);

/* promise.c */
/* The value under the promises made of it by attributes and by an instruction's metadata. Either may be NULL.
 */
SymValue under_promises(Encoder *e, const Type *type, SymValue value, const AttrSet *attrs,
                        const Instruction *inst);
bool has_promise(const Encoder *e, const AttrSet *set, AttrKind kind);
/* These refuse or record the annotations that are not modelled. */
void screen_call_attrs(Encoder *e, const AttrSet *set);
void screen_metadata(Encoder *e, const Attachments *attachments);
void screen_signature(Encoder *e);

/* object.c */
SymLane global_pointer(Encoder *e, const Global *global);
SymLane label_pointer(Encoder *e, const Block *block);
SymValue encode_alloca(Encoder *e, const Instruction *inst);

/* pointer.c */
SymValue encode_getelementptr(Encoder *e, const Instruction *inst);
Term is_dereferenceable(Encoder *e, SymLane pointer, Term size);
Term is_aligned(Encoder *e, Term address, uint64_t align);

/* access.c */
SymValue encode_load(Encoder *e, const Instruction *inst);
SymValue encode_store(Encoder *e, const Instruction *inst);
void screen_odd_stores(Encoder *source, const Encoder *target);

/* memory.c. NULL is the initial memory. Bytes travel as one lane, in the order of the layout, whose poison is
 * one bit for them all or a mask, and whose object is that of the pointer that they are all pieces of. */
typedef struct {
    Place place;
    uint32_t size;
    uint32_t align; /* that the address has unless the run is undefined */
    uint32_t wants; /* WANTS_... */
} Span;

enum { WANTS_OBJECT = 1, WANTS_POISON_MASK = 2, WANTS_NO_CONSTANTS = 4 };

Span subspan(Encoder *e, Span span, uint64_t offset, uint32_t size);
const Memory *memory_written(Encoder *e, const Memory *before, Span span, SymLane bytes);
const Memory *memory_merged(Encoder *e, Term condition, const Memory *a, const Memory *b);
SymLane memory_read(Encoder *e, const Memory *memory, Span span);
/* Part of some bytes, and two parts joined, in the form that `span` wants. */
SymLane bytes_within(Encoder *e, SymLane bytes, uint32_t offset, Span span);
SymLane bytes_joined(Encoder *e, SymLane first, SymLane second, Span span);
/* The bytes that a store of a scalar or a vector writes. */
SymLane bytes_of_value(Encoder *e, SymValue value);
SymLane undef_bytes(Encoder *e, uint32_t size);

/* initial.c */
SymLane initial_read(Encoder *e, Span span);
/* Adds to the layout that an input pointer into a constant reads its initializer. */
void tie_constants_to_inputs(Encoder *e);
