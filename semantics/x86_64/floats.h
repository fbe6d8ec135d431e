/* semantics/x86_64/floats.h: SSE's view of a lane as a float. MXCSR is as the ABI leaves it: rounding is to
 * nearest, subnormals are kept, and every exception is masked. */
#pragma once

#include "smt/float.h"

static inline FloatFormat x86_float_format(uint32_t width) {
    return width == 32 ? (FloatFormat){8, 24} : (FloatFormat){11, 53};
}

static inline Float x86_float(const Terms *terms, Term bits) {
    return (Float){x86_float_format(term_width(terms, bits)), bits};
}

static inline Term x86_unordered(Terms *terms, Float a, Float b) {
    Term is_first_nan = fp_is_nan(terms, a);
    return term_or(terms, is_first_nan, fp_is_nan(terms, b));
}
