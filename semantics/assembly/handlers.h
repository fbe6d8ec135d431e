/* semantics/assembly/handlers.h: the exception tables of the Itanium C++ ABI. */
#pragma once

#include "semantics/assembly/assembly.h"

typedef enum { ACTION_CLEANUP, ACTION_CATCH, ACTION_FILTER } ActionKind;

typedef struct {
    ActionKind kind;
    int64_t selector;             /* what the landing pad is given if this action takes the exception */
    VEC(const AsmSymbol *) types; /* a catch has one, which is NULL to catch all; never a .DW.stub */
} HandlerAction;

/* What the personality routine finds for one call. */
typedef struct {
    const char *obstacle;       /* or NULL: why the table cannot be read */
    bool is_listed;             /* if not, and there is a table, an exception ends the program */
    const AsmSymbol *pad;       /* or NULL, and the exception passes through */
    VEC(HandlerAction) actions; /* in the order in which they are tried; a pad with none is a cleanup */
} Handler;

/* For the call at `statement`, whose UnwindRow names a table. The result lives in `arena`. */
Handler handler_of_call(Arena *arena, const Assembly *assembly, uint32_t statement);
/* The selector that the table gives a catch of `type`, which may be NULL; 0 if no action catches it. */
int64_t handler_selector(Arena *arena, const Assembly *assembly, const AsmSymbol *table,
                         const AsmSymbol *type);
