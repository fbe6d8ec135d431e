/* semantics/interpreter/float_host.h: the transcendental functions, as the host's math library has them. No
 * standard fixes their last bits. The library is loaded on first use, so that other runs start sooner. */
#pragma once

#include "semantics/interpreter/float_number.h"

/* `name` is that of the function of doubles, which takes `count` of them: 1 or 2. False if it is missing. */
bool host_function(Arena *arena, const char *name, const FloatFormat *format, const Real *in, uint32_t count,
                   Real *result);
