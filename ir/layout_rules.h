/* ir/layout_rules.h: a data layout string, taken apart. Only the layout's own sources read this. */
#pragma once

#include "ir/layout.h"

/* In bytes. */
typedef struct {
    uint64_t abi, preferred;
} Alignment;

/* For the integers ('i'), floats ('f') or vectors ('v') of `width` bits. */
typedef struct {
    char kind;
    uint32_t width;
    Alignment alignment;
} WidthRule;

typedef struct {
    PointerLayout layout;
    uint64_t preferred_align;
    Str name;
} PointerRule;

typedef struct LayoutRules {
    VEC(WidthRule) widths;
    VEC(PointerRule) pointers; /* address space 0 is first */
    Alignment aggregate;
} LayoutRules;

/* Address space 0's rule stands in for those that have none. */
const PointerRule *pointer_rule(const LayoutRules *rules, uint32_t address_space);
