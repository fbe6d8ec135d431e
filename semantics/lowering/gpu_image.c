#include "semantics/lowering/gpu_image.h"

#define IMAGE_START UINT64_C(0x0000600000000000)

bool gpu_image_address(const Assembly *assembly, const AsmSymbol *symbol, uint64_t *address) {
    uint64_t slot = 0;
    while (slot < assembly->sections.count && assembly->sections.items[slot] != symbol->section) slot++;
    if (symbol->kind == SYMBOL_UNDEFINED)
        *address = IMAGE_START + (((uint64_t)assembly->sections.count + symbol->index) << 32);
    else
        *address = IMAGE_START + (slot << 32) + symbol->offset;
    return symbol->kind == SYMBOL_UNDEFINED ||
           (symbol->kind == SYMBOL_DATA && slot < assembly->sections.count);
}

const AsmSection *gpu_image_section(const Assembly *assembly, uint64_t address) {
    uint64_t slot = (address - IMAGE_START) >> 32;
    return slot < assembly->sections.count ? assembly->sections.items[slot] : NULL;
}

bool gpu_image_byte(const Assembly *assembly, uint64_t address, uint8_t *byte) {
    const AsmSection *section = gpu_image_section(assembly, address);
    const AsmRelocation *relocation = NULL;
    uint64_t offset = (uint32_t)address, value = 0;
    if (!section || !section_byte(section, offset, byte, &relocation)) return false;
    if (!relocation) return true;
    AsmValue named = relocation->value;
    if (!named.symbol || named.minus || named.modifier || !gpu_image_address(assembly, named.symbol, &value))
        return false;
    *byte = (uint8_t)((value + (uint64_t)named.number) >> 8 * (offset - relocation->offset));
    return true;
}
