#include "ir/symbols.h"

enum { NEAR_AT_LEAST = 256, NEAR_SPARSENESS = 4 };

void symbols_put(Arena *arena, Symbols *symbols, Name name, void *meaning) {
    if (!name.is_numbered) {
        strmap_put(arena, &symbols->named, name.text, meaning);
        return;
    }
    symbols->expected++;
    if (name.number >= symbols->near_size &&
        name.number < NEAR_AT_LEAST + NEAR_SPARSENESS * symbols->expected) {
        size_t size = 2 * (size_t)name.number + NEAR_SPARSENESS;
        void **grown = NEW_ARRAY(arena, void *, size);
        if (symbols->near_size) memcpy(grown, symbols->near, symbols->near_size * sizeof *grown);
        symbols->near = grown;
        symbols->near_size = size;
    }
    if (name.number < symbols->near_size)
        symbols->near[name.number] = meaning;
    else
        intmap_put_pointer(arena, &symbols->far, name.number, meaning);
}

Name name_of_number(Arena *arena, uint32_t number, Location where) {
    char digits[10];
    size_t start = sizeof digits;
    uint32_t rest = number;
    do {
        digits[--start] = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    return (Name){str_copy(arena, (Str){digits + start, sizeof digits - start}), true, number, where};
}

Name name_of_text(Str text) {
    uint64_t number = 0;
    for (size_t i = 0; i < text.size; i++) {
        number = number * 10 + (uint64_t)(text.data[i] - '0');
        if (text.data[i] < '0' || text.data[i] > '9' || number >= UINT32_MAX) return (Name){.text = text};
    }
    return (Name){.text = text, .is_numbered = text.size > 0, .number = (uint32_t)number};
}
