/* semantics/interpreter/model.h: the one table of the calls that have a meaning of their own. */
#pragma once

#include "semantics/interpreter/call.h"

/* NULL if the outside world answers the call. */
Model find_model(const Call *call);
