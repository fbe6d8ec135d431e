/* ir/layout.h: a module's data layout: the sizes, alignments and offsets of sized types, in bytes.
 * Scalable vectors count with vscale 1. A size past 64 bits is UINT64_MAX. */
#pragma once

#include "ir/type.h"

typedef struct {
    uint32_t address_space;
    uint32_t width, index_width; /* in bits */
    uint64_t align;
    bool is_non_integral; /* also for unstable pointers, and those with external state */
} PointerLayout;

typedef struct {
    Str text; /* as the module spells it */
    bool is_big_endian;
    uint32_t alloca_address_space, global_address_space, program_address_space;
    struct LayoutRules *rules;
} Layout;

PointerLayout layout_pointer(const Layout *layout, uint32_t address_space);
/* The bits of an integer, a float, a pointer, or a vector of them. */
uint64_t layout_bit_size(const Layout *layout, const Type *type);
/* The bytes that a store writes. */
uint64_t layout_store_size(const Layout *layout, const Type *type);
/* The distance between two elements of an array. */
uint64_t layout_alloc_size(const Layout *layout, const Type *type);
uint64_t layout_abi_align(const Layout *layout, const Type *type);
uint64_t layout_preferred_align(const Layout *layout, const Type *type);
/* What the code generator gives a variable that is defined with no alignment. */
uint64_t layout_variable_align(const Layout *layout, const Type *type);
uint64_t layout_field_offset(const Layout *layout, const Type *type, uint32_t field);
/* Whether every query above gives the same answer under both. */
bool layouts_match(const Layout *a, const Layout *b);

/* Reads a layout string over LLVM's defaults. Returns NULL, or what is wrong with the part `*fault`. */
const char *layout_parse(Arena *arena, Str text, Layout *layout, Str *fault);
/* The address space that the layout calls `name`: "A", "G", "P", or a name of its own. False if none. */
bool layout_named_address_space(const Layout *layout, Str name, uint32_t *address_space);
/* The layout string that `opt` gives a module which names only its target. Empty for an unknown one. */
Str layout_of_triple(Str triple);
/* The offsets of a sized struct, for the type table to keep. */
const struct StructLayout *layout_measure_struct(Arena *arena, const Layout *layout, const Type *type);
