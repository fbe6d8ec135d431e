/* workflows/launch/signature.h: what the metadata of an AMDGPU assembly file says of a kernel's arguments. */
#pragma once

#include "semantics/assembly/assembly.h"

typedef enum { PARAMETER_VALUE, PARAMETER_BUFFER, PARAMETER_LDS } ParameterKind;

typedef struct {
    Str name, type_name; /* either may be empty */
    ParameterKind kind;
    uint32_t offset, size;
} KernelParameter;

typedef struct {
    VEC(KernelParameter) parameters; /* but for the hidden ones */
    uint32_t size;                   /* where the last ends */
    uint32_t largest_group;
    uint32_t required_group[3]; /* zeros if any will do */
} KernelSignature;

/* False after an error. */
bool kernel_signature_read(Arena *arena, const Assembly *assembly, Str name, KernelSignature *signature,
                           Diag *diag);
