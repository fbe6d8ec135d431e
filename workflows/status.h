/* workflows/status.h: the program's exit codes. Scripts depend on the numbers. */
#pragma once

#include "base/arena.h"

typedef enum {
    STATUS_OK = 0,
    STATUS_INVALID = 1,
    STATUS_BAD_INPUT = 2,
    STATUS_FALLS_SHORT = 3,
    STATUS_OUR_FAULT = EXIT_INTERNAL_FAILURE,
} Status;
