/* workflows/launch/values.h: the words that a user types for a kernel's arguments.
 *
 *   argument = [type] number | "<" items ">" | "{" items "}" | pointer | "lds:" bytes
 *   pointer  = "null" | "[" items "]" | "&" letter ["+" offset]
 *   item     = [count "x"] [type] (number | number ".." number | "from" path)
 */
#pragma once

#include "ir/type.h"
#include "workflows/launch/signature.h"
#include "workflows/process.h"

typedef struct {
    const char *name;
    uint64_t address;
    Text bytes;
    Type element; /* of its first item, by which it is shown */
} LaunchBuffer;

typedef struct {
    uint8_t *arguments;
    VEC(LaunchBuffer) buffers;
    uint32_t group_bytes; /* the kernel's own on the way in, and with those of the arguments on the way out */
} LaunchValues;

/* One word for each parameter. False after an error. */
bool launch_values_read(Arena *arena, const KernelSignature *signature, const Words *words,
                        LaunchValues *values, Diag *diag);
