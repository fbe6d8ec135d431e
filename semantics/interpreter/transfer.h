/* semantics/interpreter/transfer.h: memcpy, memmove, memset and their kin, as intrinsics and in the library.
 */
#pragma once

#include "semantics/interpreter/call.h"

bool perform_copy(Machine *m, const Call *call, Content *result);
bool perform_fill(Machine *m, const Call *call, Content *result);
