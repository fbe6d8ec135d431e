/* semantics/interpreter/rearrange.h: the operations that move lanes and bits without changing them. */
#pragma once

#include "semantics/interpreter/content.h"

Lane rule_select(Use *use, uint32_t lane);
Lane rule_bitcast(Use *use, uint32_t lane);
Lane rule_extractelement(Use *use, uint32_t lane);
Lane rule_insertelement(Use *use, uint32_t lane);
Lane rule_shufflevector(Use *use, uint32_t lane);
Lane rule_extractvalue(Use *use, uint32_t lane);
Lane rule_insertvalue(Use *use, uint32_t lane);

/* Intrinsics. */
Lane rule_first_operand(Use *use, uint32_t lane);
Lane rule_vector_insert(Use *use, uint32_t lane);
Lane rule_vector_extract(Use *use, uint32_t lane);
Lane rule_vector_reverse(Use *use, uint32_t lane);
Lane rule_vector_splice(Use *use, uint32_t lane);
Lane rule_interleave(Use *use, uint32_t lane);
Lane rule_deinterleave(Use *use, uint32_t lane);
