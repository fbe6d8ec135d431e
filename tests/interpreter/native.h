/* tests/interpreter/native.h: runs random functions on this machine, and in the interpreter. */
#pragma once

#include "tests/interpreter/random_function.h"

typedef struct {
    uint32_t features; /* a set of RandomFeature */
    uint32_t functions;
    uint32_t least_percent_compared;           /* of the runs; only those with one outcome are */
    Str (*generate)(Arena *arena, Str module); /* gives assembly; NULL leaves the module to clang */
} NativeBatch;

/* A shared library, from IR by clang or from assembly by cc. The caller closes it. */
void *compile_and_load(Arena *arena, Str text, bool is_assembly);
/* Fails the test if a result or a byte of memory differs. */
void compare_with_native(Arena *arena, const NativeBatch *batch);
