/* ir/symbols.h: tables of what IR calls by a name or by a number. %7 and %"7" are different things. */
#pragma once

#include "base/diag.h"
#include "base/map.h"

typedef struct {
    Str text; /* unescaped, without the sigil; the digits of a number; empty for no name */
    bool is_numbered;
    uint32_t number;
    Location where;
} Name;

/* A zeroed one is empty. */
typedef struct {
    StrMap named;
    IntMap numbered;
} Symbols;

/* NULL if absent. */
static inline void *symbols_get(const Symbols *symbols, Name name) {
    return name.is_numbered ? intmap_get_pointer(&symbols->numbered, name.number)
                            : strmap_get(&symbols->named, name.text);
}

static inline void symbols_put(Arena *arena, Symbols *symbols, Name name, void *meaning) {
    if (name.is_numbered)
        intmap_put_pointer(arena, &symbols->numbered, name.number, meaning);
    else
        strmap_put(arena, &symbols->named, name.text, meaning);
}

Name name_of_number(Arena *arena, uint32_t number, Location where);
/* Numbered if `text` is a number below 2^32 - 1, and otherwise named. */
Name name_of_text(Str text);
