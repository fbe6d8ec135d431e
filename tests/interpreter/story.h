/* tests/interpreter/story.h: replays a source and a target in an outside world that is spelled as text.
 *
 * The inputs and objects 1 to 3 are those of harness.h, and object 1 is on the heap. In `outside`, "|" parts
 * items: pair %A %B     the next object, from 4 on, which %A makes in the source and %B in the target N DEED
 * what event N does %NAME DEED     what the source's closed call of that name does and a deed is words:
 *   unwinds, never, caught (by the source's first clause or catchpad), returns=LANE, writes=&O+N:BYTE,
 * frees=O, does=ACT for the call, and N:ACT for its argument N. The acts are reads, writes, frees, keeps,
 * syncs, recurses. A verdict is the kind of the mismatch, such as "value" or "call argument"; or "allowed" if
 * the runs agree or the source's is undefined; or else the reason why the replay is inconclusive. */
#pragma once

#include "semantics/replay/replay.h"
#include "tests/interpreter/harness.h"

/* Any but the source may be NULL. In the texts of IR, "; " ends a line. */
typedef struct {
    const char *prelude,
        *head; /* the head is what stands between "define" and the body: by default "void @f(ptr %p)" */
    const char *inputs; /* by default "&1+0" */
    const char *outside, *source;
    const char *target_prelude, *target_head; /* by default the source's */
} Story;

Replay replay_story(Arena *arena, const Story *story, const char *target);
const char *verdict_text(Arena *arena, const Replay *replay);
void expect_verdict(Arena *arena, const Story *story, const char *target, const char *verdict,
                    const char *file, int line);

/* Any verdict that holds the given one will do if that ends in "*". */
#define EXPECT_VERDICT(story, target, verdict) \
    expect_verdict(*state, &(story), target, verdict, __FILE__, __LINE__)
/* A source that is undefined allows even this. */
#define EXPECT_UNDEFINED(story) EXPECT_VERDICT(story, "unreachable", "allowed")
#define EXPECT_DEFINED(story) EXPECT_VERDICT(story, "unreachable", "ub")
