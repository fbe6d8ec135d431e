/* semantics/lowering/gpu_image.h: the data of an AMDGPU assembly file, as a loader leaves it. Each section
 * and each undefined symbol has 2^32 bytes of its own. */
#pragma once

#include "semantics/assembly/assembly.h"

/* False for a symbol that is neither data nor undefined. */
bool gpu_image_address(const Assembly *assembly, const AsmSymbol *symbol, uint64_t *address);
/* The section whose bytes include the address, or NULL. */
const AsmSection *gpu_image_section(const Assembly *assembly, uint64_t address);
/* False if it lies past its section's end, or is not known. */
bool gpu_image_byte(const Assembly *assembly, uint64_t address, uint8_t *byte);
