/* workflows/workers_limits.h: how a task is held to its limits, in a worker or in this process. */
#pragma once

#include "workflows/workers.h"

#include <signal.h>
#include <sys/types.h>

enum { INSPECTION_MILLISECONDS = 50, CRASH_SIGNAL_COUNT = 5 };

extern const int crash_signals[CRASH_SIGNAL_COUNT];

/* Whether a sanitizer handles the signal, and so will say more about a crash than lockstep can. */
static inline bool sanitizer_handles(const struct sigaction *action) { return action->sa_flags & SA_SIGINFO; }

/* The resident memory that no file backs, or 0 if that cannot be told. Unlike a limit on address space, this
 * is not inherited by the solver, and works under ASan. 0 is this process. Safe in a signal handler, for 0.
 */
uint64_t process_private_bytes(pid_t process);
/* Time is counted in inspections, so that none passes while the run is suspended. */
Limit limit_passed(const Watch *watch, uint32_t inspections, uint64_t bytes_before, uint64_t bytes_now);
