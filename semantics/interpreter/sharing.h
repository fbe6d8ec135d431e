/* semantics/interpreter/sharing.h: what a thread tells its company, and what it hears from it. */
#pragma once

#include "semantics/interpreter/call.h"
#include "semantics/interpreter/cells.h"

/* Each does nothing in a run without a company. The first replaces the cells of a shared object. */
bool share_load(Machine *m, Lane pointer, Cell *cells, uint64_t size);
bool share_store(Machine *m, Lane pointer, const Cell *cells, uint64_t size);
/* A Model. */
bool ask_company(Machine *m, const Call *call, Content *result);
