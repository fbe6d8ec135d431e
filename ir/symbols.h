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

/* A zeroed one is empty. Numbers mostly count up from 0, so all but the far ones index an array. */
typedef struct {
    StrMap named;
    IntMap far;
    void **near;
    size_t near_size;
    size_t expected; /* about how many numbers there are; it grows with each */
} Symbols;

/* NULL if absent. */
static inline void *symbols_get(const Symbols *symbols, Name name) {
    if (!name.is_numbered) return strmap_get(&symbols->named, name.text);
    void *meaning = name.number < symbols->near_size ? symbols->near[name.number] : NULL;
    return meaning ? meaning : intmap_get_pointer(&symbols->far, name.number);
}

void symbols_put(Arena *arena, Symbols *symbols, Name name, void *meaning);

Name name_of_number(Arena *arena, uint32_t number, Location where);
/* Numbered if `text` is a number below 2^32 - 1, and otherwise named. */
Name name_of_text(Str text);
