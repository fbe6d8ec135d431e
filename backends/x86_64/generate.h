/* backends/x86_64/generate.h: from a module to AT&T assembly for x86-64 Linux. Nothing here is trusted: the
 * checker reads the text back. */
#pragma once

#include "backends/shared/fault.h"
#include "ir/ir.h"

typedef enum {
    RELOCATION_PIE,    /* for a program, at any address */
    RELOCATION_PIC,    /* for a shared library too */
    RELOCATION_STATIC, /* for a program at a fixed address */
} RelocationModel;

typedef struct {
    RelocationModel relocation;
    BackendFaults faults;
    /* The names of the functions that get the plainer lowering, which is slower and easier to prove; or NULL.
     */
    const StrMap *plain;
} GenerateOptions;

/* Each function's text depends on no other's lowering. False after an error, which points at what cannot be
 * lowered. Scratch memory comes from the text's arena. */
bool x86_generate(const Module *module, const GenerateOptions *options, Text *out, Diag *diag);
