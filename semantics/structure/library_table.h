/* semantics/structure/library_table.h: the library's functions by name, for the library*.c files. */
#pragma once

#include "semantics/structure/library.h"

/* What a function does as a whole. library_promises.c spells each out as attributes. */
typedef enum {
    CONDUCT_OPAQUE,
    CONDUCT_PURE,
    CONDUCT_SETS_ERRNO,
    CONDUCT_READS_ARGS,
    CONDUCT_WRITES_ARGS,
    CONDUCT_USES_ARGS,
    CONDUCT_READS,  /* the locale too */
    CONDUCT_QUIET,  /* returns, and calls nothing back */
    CONDUCT_CHECKS, /* may abort */
    CONDUCT_ALLOCATES,
    CONDUCT_ZEROES,
    CONDUCT_REALLOCATES,
    CONDUCT_FREES,
    CONDUCT_DUPLICATES,
    CONDUCT_IO,
    CONDUCT_IO_READS,
    CONDUCT_CLOSES,
    CONDUCT_BLOCKS, /* cancelling the thread unwinds it */
    CONDUCT_CALLS_BACK,
    CONDUCT_EXITS,
    CONDUCT_ABORTS,
    CONDUCT_COUNT
} Conduct;

/* A prototype is the result, a colon and the parameters, one letter for each. A final "." lets more follow.
 *
 * Numbers: v void, i int, n any integer, z size_t (any integer, but the same throughout), ? anything, f
 * float, d double, x any float, X the same throughout, F the one that the name's suffix asks for.
 *
 * Pointers: p any, R only read, W only written; r, w and u (read and written) are not captured either; a is
 * the allocation that is freed.
 *
 * Marks stand before a letter: ! always accessed, or a result that is not null; * accessed unless the first z
 * is 0; ^ noalias; = returned; # a factor of the result's size; @ the result's alignment. */
#define PROTOTYPE_MARKS "!*^=#@"

typedef struct {
    const char *name;
    const char *prototype; /* NULL allows any, and promises nothing */
    Conduct conduct;
    LibraryFunction function;
    Intrinsic intrinsic;
} LibraryRow;

/* In the order of strcmp. */
typedef struct {
    const LibraryRow *rows;
    size_t count;
} LibraryTable;

/* A row of the second stands for NAME, NAMEf and NAMEl, and for their __NAME_finite forms. */
extern const LibraryTable library_general, library_math;

/* The row of a function that has a library function's name and type, or NULL. */
const LibraryRow *library_row(const Function *function);
