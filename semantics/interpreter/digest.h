/* semantics/interpreter/digest.h: hashes of a run's state. Two states that hash alike have the same future,
 * for as long as it makes no choice. What undef is computed from is left out, as each look at it is one. */
#pragma once

#include "semantics/interpreter/content.h"

uint64_t digest_of_content(const Machine *m, const Content *content);
/* Of the live objects and all that was written to them. Adds the pages and objects that it read to `*work`.
 */
uint64_t digest_of_memory(const Machine *m, uint64_t *work);
