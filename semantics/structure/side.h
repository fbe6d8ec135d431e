/* semantics/structure/side.h: the two functions of a pair. */
#pragma once

typedef enum { SIDE_SOURCE, SIDE_TARGET, SIDE_COUNT } Side;
