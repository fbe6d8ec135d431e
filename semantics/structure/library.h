/* semantics/structure/library.h: which calls are of the C and C++ libraries, and what their standards
 * promise. */
#pragma once

#include "ir/ir.h"

/* clang-format off */
#define LIBRARY_FUNCTIONS(X) /* those whose meaning is modelled */ \
    X(MALLOC) X(CALLOC) X(REALLOC) X(ALIGNED_ALLOC) X(FREE) \
    X(MEMCPY) X(MEMMOVE) X(MEMSET) X(MEMPCPY) X(BZERO) X(MEMCMP) X(BCMP) X(MEMCHR) \
    X(STRLEN) X(STRNLEN) X(WCSLEN) X(STRCMP) X(STRNCMP) X(STRCHR) \
    X(ABS) X(FFS) X(ISDIGIT) X(ISASCII) X(TOASCII)

#define AS_LIBRARY_FUNCTION(name) LIBRARY_##name,
typedef enum {
    LIBRARY_NONE,  /* an optimizer may assume nothing of it */
    LIBRARY_OTHER, /* an optimizer may know what it does */
    LIBRARY_MATH,  /* it gives what an intrinsic does, and may set errno */
    LIBRARY_FUNCTIONS(AS_LIBRARY_FUNCTION)
    LIBRARY_COUNT
} LibraryFunction;
#undef AS_LIBRARY_FUNCTION
/* clang-format on */

typedef struct {
    LibraryFunction function;
    Intrinsic intrinsic; /* with LIBRARY_MATH */
    bool may_set_errno;  /* with LIBRARY_MATH */
    bool has_nsz; /* with LIBRARY_MATH: as if the call had that flag, for fmin and fmax take either zero */
} LibraryCall;

/* LIBRARY_NONE under `nobuiltin` and "no-builtins", and for a callee that is local or has another type. */
LibraryCall library_call(const Function *caller, const Instruction *call, const Function *callee);

/* The attributes that hold of a library function whether or not it is declared with them. */
typedef struct {
    AttrSet attrs, result_attrs;
    AttrSet *argument_attrs; /* one for each of the callee's parameters */
} LibraryPromises;

/* `library_call` has recognised the callee. `call` is read only for a size. The sets live in `arena`. */
LibraryPromises library_promises(Arena *arena, const Instruction *call, const Function *callee);
/* Whether the callee needs a pointer to lead somewhere only if a size is not zero, as snprintf does. */
bool library_has_deciding_size(const Instruction *call, const Function *callee);
/* The same, where that size is no constant. */
bool library_needs_depend_on_size(const Instruction *call, const Function *callee);
