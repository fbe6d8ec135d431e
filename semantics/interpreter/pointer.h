/* semantics/interpreter/pointer.h: arithmetic on pointers. */
#pragma once

#include "semantics/interpreter/content.h"

bool check_getelementptr(Machine *m, const Recipe *recipe);
Lane rule_getelementptr(Use *use, uint32_t lane);
/* ptrtoint and ptrtoaddr. */
Lane kernel_address(Use *use, const Lane *in);
/* Exposes the objects, unless an argument promised that its address is not captured. */
bool check_ptrtoint(Machine *m, const Recipe *recipe);
Lane kernel_inttoptr(Use *use, const Lane *in);
/* Where null is a valid address, a null pointer is inttoptr of 0. Any other pointer stays as it is. */
Lane with_null_provenance(Machine *m, Lane pointer, uint32_t space);
Lane kernel_ptrmask(Use *use, const Lane *in);
/* Sees the addresses unless the comparison gives the same wherever the objects lie. */
void pointers_are_compared(Machine *m, Lane a, Lane b, bool asks_order, bool asks_sign);
