/* semantics/encoder/call.h: calls, and all else through which a run meets the outside world. */
#pragma once

#include "semantics/encoder/memory.h"
#include "semantics/structure/library.h"

/* callee.c */
typedef struct {
    const Instruction *inst;
    const Function *callee; /* or NULL */
    SymLane pointer;        /* zeroed for an intrinsic and for assembly */
    LibraryCall library;
    Promised whole, result, *arguments;
    SymValue *values; /* of the arguments, under their attributes */
} Call;

Call resolve_call(Encoder *e, const Instruction *inst);
uint64_t promised_memory(const Encoder *e, const Promised *whole);
uint64_t promised_captures(const Encoder *e, const Promised *argument);
Licences licences_by_itself(const Encoder *e, const Promised *whole);
Licences licences_through(const Encoder *e, const Promised *whole, const Promised *argument);
/* Whether the second `memory` attribute forbids something that the first allows, and licences do not show it.
 */
bool narrows_memory_finely(uint64_t wide, uint64_t narrow);
SymValue under_result_promises(Encoder *e, const Call *call, SymValue result);
/* Makes the call undefined if `condition` holds and its attributes forbid this of the argument. */
void need_licence(Encoder *e, const Call *call, uint32_t argument, Licences needed, Term condition);
/* The argument, which must be well defined. A pointer's address is flat. */
SymLane defined_argument(Encoder *e, const Call *call, uint32_t index);

/* describe.c */
/* One that returns, and may do nothing. */
SymCall *new_sym_call(Encoder *e, const Instruction *inst, const char *signature, const Type *result_type);
/* The result moves when another is added. */
CallArgument *add_argument(Encoder *e, SymCall *call, const Value *operand, SymValue value,
                           Licences licences);
void sign_type(Encoder *e, Text *signature, const Type *type);
SymCall *describe_call(Encoder *e, const Call *call);

/* contact.c: makes the call, and gives its result. The run goes on only if it returns. */
SymValue make_call(Encoder *e, SymCall *call);
void make_call_if(Encoder *e, SymCall *call, Term condition);
/* A value from the outside world. */
SymValue foreign_value(Encoder *e, const SymCall *call, Term key, const Type *type);

/* reach.c: what a call of the source does to memory. */
/* The private objects that are known so far. */
TermList private_objects(Encoder *e);
Term call_reaches(Encoder *e, const SymCall *call, Term object, Licences any);
/* Whether the `initializes` of the argument covers the place. */
Term is_initialized_by(Encoder *e, const CallArgument *argument, Place place);
Term call_reads(Encoder *e, const SymCall *call, Place place);
Term call_writes(Encoder *e, const SymCall *call, Place place);
/* Whether it does write the byte, where `call_writes` also holds of one that it may read and leave as it is.
 */
Term call_surely_writes(Encoder *e, const SymCall *call, Place place);
Term move_holds(Encoder *e, const Move *move, Place place);
/* These two take a call of either side. `after` is the memory that it leaves. */
Term call_frees(Encoder *e, const SymCall *call, Term object);
SymLane read_after_call(Encoder *e, const SymCall *call, const Memory *before, const Memory *after,
                        Span span);

/* likeness.c: whether a callee could tell two calls apart. */
/* Whether they may be calls of the same thing; if so, `*alike` says when. */
bool calls_may_be_alike(Encoder *e, const SymCall *a, const SymCall *b, Term *alike);
/* Fills the match's moves, and requires under `guard` that the target's call shows the callee no more. */
void require_same_view(Encoder *e, Requirement *requirement, Term guard, Match *match, const SymCall *call);
/* Whether a closed call is given just what an earlier one was. */
Term repeats_call(Encoder *e, const SymCall *earlier, const SymCall *call);

/* Whether the memory that it may read rests on a choice that the source makes once. */
bool shows_a_frozen_value(Encoder *e, const SymCall *call);

/* observe.c */
typedef struct {
    Encoder *side;
    State state;
    Place place;
} Sight;

SymLane byte_in_sight(Sight sight, uint32_t wants);
/* Requires that the target's byte refines the source's, if that is live. */
void require_same_byte(Encoder *e, Requirement *requirement, Term guard, const SymLane *bytes,
                       Strictness strictness);
/* Adds the requirement on the bytes in two sights. Where they can differ only in a few changed bytes it is
 * stated for each, whose constant distances let the rewriter settle it. */
void require_at_each_change(Encoder *e, Requirement *into, Requirement general, Sight source, Sight target);
void require_same_place(Encoder *e, Requirement *requirement, Term guard, Sight source, Sight target,
                        Strictness strictness);
/* Requires that an object which is live in the source is so in the target, and as large. */
void require_same_extent(Encoder *e, Requirement *requirement, Term guard, Sight source, Sight target);
/* One place in an object, or with NO_TERM, in any that is not private. Each that is not `shared` is a new
 * one. */
Place probe_in(Encoder *e, Term object, bool is_shared);

/* match.c */
/* Finds the calls of the source that a call of the target stands for, and requires that it refines them. */
void match_call(Encoder *e, SymCall *call);
/* Requires that the target has every event of the source. */
void require_all_events(Encoder *e);

/* fault.c: makes the target earn the attributes of its call. */
void check_call_promises(Encoder *e, SymCall *call, const Match *match);
bool promises_no_more(const SymCall *source, const SymCall *target);
/* Of two `initializes`; the outer may be NULL. */
bool ranges_are_within(const Attr *inner, const Attr *outer);

/* modelled.c: notes the attributes of a call of the source, and makes a modelled one of the target earn its.
 */
void weigh_promises(Encoder *e, const Call *call);

/* Each of these gives false for a call that is not its own. */
bool encode_plain_intrinsic(Encoder *e, const Call *call, SymValue *result);  /* intrinsic.c */
bool encode_memory_call(Encoder *e, const Call *call, SymValue *result);      /* bulk.c */
bool encode_elementwise_call(Encoder *e, const Call *call, SymValue *result); /* elementwise.c */
bool encode_masked_access(Encoder *e, const Call *call, SymValue *result);    /* masked.c */
bool encode_heap_call(Encoder *e, const Call *call, SymValue *result);        /* heap.c */
bool encode_string_call(Encoder *e, const Call *call, SymValue *result);      /* string.c */
bool encode_arithmetic_call(Encoder *e, const Call *call, SymValue *result);  /* library.c */
bool encode_narrowed_call(Encoder *e, const Call *call, SymValue *result);    /* float_narrowing.c */
bool encode_routine_call(Encoder *e, const Call *call, SymValue *result);     /* routine.c */
bool encode_variadic_call(Encoder *e, const Call *call, SymValue *result);    /* variadic.c */

/* 0 unless it is a copy or a fill of atomic elements. */
uint64_t atomic_element_size(const Instruction *inst);
/* Those of the source that the target has nothing like. */
void let_elided_allocations_succeed(Encoder *e);
SymValue encode_invariant_marker(Encoder *e, const Call *call);
SymValue encode_va_arg(Encoder *e, const Instruction *inst);
/* ordered.c: a volatile or atomic access, or a fence. */
SymValue encode_ordered_access(Encoder *e, const Instruction *inst);
/* Sees to loads that the target makes only after a release or an acquire, and the source only before it. */
void check_moved_loads(Encoder *e);
/* call.c: a call or an invoke, up to its return. */
SymValue encode_call(Encoder *e, const Instruction *inst);
