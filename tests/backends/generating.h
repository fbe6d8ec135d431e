/* tests/backends/generating.h: runs the x86-64 generator for the tests. */
#pragma once

#include "backends/x86_64/generate.h"
#include "tests/interpreter/native.h"
#include "tests/ir/reading.h"

typedef struct {
    RelocationModel relocation;
    BackendFaults faults;
    bool is_plain; /* in every function */
} Variant;

/* The assembly, or NULL after an error. */
const char *try_to_generate(Arena *arena, const char *ir, Variant variant, Diag *diag);
const char *must_generate(Arena *arena, const char *ir, Variant variant);
/* As a shared library, which the caller closes. */
void *generate_and_load(Arena *arena, const char *ir, bool is_plain);
/* Copies the address of the library's function into a function pointer. */
void find_function(void *library, const char *name, void *pointer);
/* `text` with `replacement` for each `mark`. */
const char *filled_in(Arena *arena, const char *text, const char *mark, const char *replacement);
