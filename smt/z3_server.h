/* smt/z3_server.h: the solver's process, the only place where Z3 is loaded and called. */
#pragma once

#include <stdint.h>

/* The status with which Z3 itself ends a process that has run out of memory. */
enum { EXIT_Z3_OUT_OF_MEMORY = 101 };

/* Answers each query on the socket, as channel.h describes, until the other end closes it.
 * A `memory_bytes` of 0 sets no limit. */
_Noreturn void z3_serve(int socket, uint64_t memory_bytes);
