/* backends/shared/flow.h: the order, loops and likely frequencies of machine blocks, and their final layout.
 */
#pragma once

#include "backends/shared/mir.h"

/* Drops the blocks that cannot be reached, lists the rest in reverse postorder, and finds predecessors. */
void mir_order_blocks(MirFunction *function);
/* That, and then loops, probabilities and frequencies. A cycle with several entries is some loop too. */
void mir_analyze_flow(MirFunction *function);
bool mir_loop_holds(const MirLoop *loop, const MirBlock *block);

/* After allocation: bypasses empty blocks, lists the rest so that likely edges fall through and cold code
 * comes last, and marks the tops of hot loops as aligned. */
void mir_place_blocks(MirFunction *function);
