/* ir/verify.h: the rules that a well-formed module keeps beyond its grammar. */
#pragma once

#include "ir/ir.h"

/* False after an error, which is the first that is found. */
bool module_verify(const Module *module, Diag *diag);
