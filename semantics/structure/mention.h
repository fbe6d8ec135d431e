/* semantics/structure/mention.h: where a module names one of its functions. */
#pragma once

#include "ir/ir.h"

/* Anywhere but in metadata. */
bool function_is_named(const Function *function);
/* Whether only its own module calls it, always by name and with its convention. */
bool keeps_its_convention_to_itself(const Function *function);
