/* semantics/lowering/memory.h: the memory that both sides have. It is the same at the start of an epoch, and
 * each side lists what it has done since. All is of the walk's running path. */
#pragma once

#include "semantics/lowering/walk.h"

typedef enum { BY_SOURCE, BY_MACHINE } Toucher;
typedef VEC(const Touch *) Touches;

/* `touch` has its span, and what else its side knows. A load fills in the value and the poison. */
Touch memory_load(Walk *w, Toucher side, Touch touch);
void memory_store(Walk *w, Toucher side, Touch touch);
/* At the start of an epoch: the span holds the value. */
void memory_know(Walk *w, Touch load);
/* The byte at an address when the epoch began, in an exact walk. */
Term memory_initial_byte(Walk *w, uint32_t memory, Term address);

Touch *touch_prepended(Walk *w, Touch touch, const Touch *older);
Touches stores_over(Walk *w, const Touch *newest, const Touch *oldest, Span span);
bool proves_each(Walk *w, Term goal);
Term memory_exact_byte(Walk *w, const Touch *touches, Span byte);
uint32_t count_volatile(const Touch *touches);

/* agreement.c */
/* Whether it can be shown now that the machine has done just what the source's `touches` did. */
bool memory_agrees(Walk *w, const Touch *touches);
/* Demands that it has done all that the source did. On leaving, the frame does not count. */
void memory_demand_agreement(Walk *w, bool is_leaving);
/* After memory_agrees: starts an epoch, in which the loads that still hold are known. */
void memory_carry_over(Walk *w, const Touch *touches);
/* Starts an epoch of which nothing is known. */
void memory_forget(Walk *w, Path *path);
/* What both lists of known loads have. */
const Touch *memory_known_to_both(Walk *w, const Touch *a, const Touch *b);

/* overlap.c */
static inline int64_t span_end(Span span) { return span.offset + span.size; }
/* Of the same base; otherwise, and if they do not meet, of size 0. */
Span spans_meet(Span a, Span b);
static inline bool span_holds(Span span, Span part) { return spans_meet(span, part).size == part.size; }
/* Whether the source is undefined if they overlap, given that it writes one of them. */
bool spans_are_apart(Walk *w, Span a, Span b);
/* On a base that the other side has used, if the facts show that it is the same place. */
Span span_aligned_with(Walk *w, const Touch *own, const Touch *others, Span span);
/* Whether the machine's access is plainly allowed by the source's `touches`, or by the object that it is in.
 */
bool touch_is_safe(Walk *w, const Touch *touch, const Touch *touches);
/* The condition under which it is. */
Term touch_safety(Walk *w, const Touch *touch);

/* effect.c */
/* The bytes of `part`, which the touch holds. */
Term touch_bytes(Walk *w, const Touch *touch, Span part);
/* The condition under which the machine's stores, newest first, leave what the source's do. False if they are
 * not the same stores in an order that makes no difference, and then `unmatched` may be set to one of the
 * source's. */
Term effects_agree(Walk *w, const Touches *source, const Touches *machine, Span *unmatched);
