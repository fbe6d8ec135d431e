/* semantics/interpreter/endless.h: ends a run that has come back to a state that it was in, and so never
 * ends. Values that cannot steer it, such as a counter that is only returned, need not repeat. */
#pragma once

#include "semantics/interpreter/machine.h"

/* Most loops end before a watch would pay. */
enum { UNWATCHED_LAPS = 16 };

void watch_jump(Machine *m, const Block *from, const Block *to, bool goes_back);

/* For each jump of the top frame, before the phis take their values. It may stop the machine. */
static inline void notice_jump(Machine *m, const Block *from, const Block *to) {
    Frame *frame = top_frame(m);
    /* Every cycle has such an edge, whatever the order of the blocks. */
    bool goes_back = to->value.index <= from->value.index;
    frame->laps += goes_back;
    if (frame->laps > UNWATCHED_LAPS) watch_jump(m, from, to, goes_back);
}
