/* tests/testing.h: cmocka, with the headers that it needs before it. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* The sanitizers look for faults of memory, which a part of a long campaign shows as well as the whole. */
#ifdef __SANITIZE_ADDRESS__
enum { THINNING = 4 };
#else
enum { THINNING = 1 };
#endif
