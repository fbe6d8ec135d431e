/* passes/analysis/capture.h: who else can see an object, now or once the function has ended. */
#pragma once

#include "passes/analysis/pointer.h"

/* Private, and nowhere in the function does a pointer to it get away. The answer is kept for the editor's
 * life. */
bool is_confined(Editor *ed, const Value *object);
/* Whether nobody reads it after the function unwinds, and after it returns. */
bool is_dead_on_unwind(Editor *ed, const Value *object);
bool is_dead_on_return(Editor *ed, const Value *object);
/* Whether a store to its dereferenceable bytes is defined where the function had none. */
bool is_writable(const Value *object);
