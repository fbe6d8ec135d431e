/* semantics/interpreter/strings.h: the library functions that compare and search bytes, and those of
 * integers. */
#pragma once

#include "semantics/interpreter/call.h"

/* memcmp, bcmp, strcmp and strncmp. */
bool perform_compare(Machine *m, const Call *call, Content *result);
/* memchr, strchr, strlen, strnlen and wcslen. */
bool perform_search(Machine *m, const Call *call, Content *result);
/* abs, ffs, isdigit, isascii and toascii. */
bool perform_integer(Machine *m, const Call *call, Content *result);
