/* semantics/encoder/contract.h: what the attributes of the function that is checked promise of its runs. */
#pragma once

#include "semantics/encoder/call.h"

/* contract.c */
/* Reads both sides' attributes, and gives the arguments their views and tags. */
void read_contracts(Encoder *source, Encoder *target);
/* The argument's value as the body sees it. */
SymValue enter_argument(Encoder *e, const Argument *argument);
/* Of LICENCE_WIDTH: what the side may not do through a pointer to the object. */
Term forbidden_through(Encoder *side, Term object);
/* Makes it undefined to do this when the attributes forbid it. */
void keep_contract(Encoder *e, Term object, Licences needed, Term condition);
/* The pointer is put where others may find it. */
void give_away(Encoder *e, Term object, Term condition);
/* In the target: others may come to do through the pointer one of these that only the target forbids. */
void doubt_giving_away(Encoder *e, Term object, Term condition, Licences any);
void look_at_address(Encoder *e, SymLane pointer, bool only_at_nullness);
Term is_based_on(Encoder *e, Term object, uint32_t argument);
/* Whether what is accessed through the argument is memory of its own. */
bool argument_has_view(const Encoder *e, uint32_t argument);
/* NULL if the side's argument lacks it. */
const Attr *argument_promise(const Encoder *side, uint32_t argument, AttrKind kind);

/* exit.c */
void encode_exits(Encoder *e, const Frame *frame);
/* Requires that the target ends as the source does. */
void require_same_exits(Encoder *e);
/* That the target has so far written a byte through a dead_on_unwind or dead_on_return argument which the
 * source leaves alive. */
Term kills_more_bytes(Encoder *e);

/* outlasting.c. Each doubts the target only. */
/* Comes at an exit. */
void doubt_freed_arguments(Encoder *e);
void doubt_returned_provenance(Encoder *e, uint32_t argument, SymLane passed, SymLane result);
void note_resumed_selector(Encoder *e, SymLane selector);
void doubt_tail_markers(Encoder *e, const Instruction *source, const Instruction *target, Term guard);
