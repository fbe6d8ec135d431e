/* backends/x86_64/data_parts.h: what the files behind data.h share. */
#pragma once

#include "backends/x86_64/data.h"
#include "ir/details.h"

/* ---- data_symbol.c ---- */

typedef enum {
    SECTION_WRITABLE = 1,
    SECTION_CODE = 2,
    SECTION_THREAD_LOCAL = 4,
    SECTION_STRINGS = 8,
    SECTION_ZEROED = 16,
} SectionFlag;

typedef struct {
    Str name;
    uint32_t flags;      /* of SectionFlag */
    uint32_t entry_size; /* of SECTION_STRINGS */
    const char *type;    /* or NULL, for @progbits or @nobits */
    const Comdat *comdat;
    uint32_t unique; /* or 0; tells apart sections of one name */
} DataSection;

bool data_is_defined_here(const Global *global);
/* As the object file has it. */
Str data_mangled_name(Arena *arena, const Global *global);
/* One of the usual sections, such as .text, or one of its own if the global is in a comdat. */
DataSection data_section_for(Arena *arena, const Global *global, const char *usual, uint32_t flags);
void data_enter_section(Text *out, const DataSection *section);
void data_emit_visibility(Text *out, const Global *global);
/* Its binding, visibility and type. */
void data_declare(Text *out, const Global *global, const char *type);
void data_emit_alignment(Text *out, uint64_t align);
/* Between double quotes, with the assembler's escapes. */
void data_emit_string(Text *out, Str bytes);

/* ---- data_fold.c ---- */

/* symbol - minus + number. Each of the first two is NULL, a global, a block address or a local equivalent. */
typedef struct {
    const Value *symbol, *minus;
    Bits number;
} LinkValue;

/* The value of a scalar constant, or of one lane of a vector. False if no relocation can give it. */
bool data_fold(Arena *arena, const Layout *layout, const Value *value, uint64_t lane, LinkValue *result);
/* All the bits of a scalar or a vector. False if they depend on an address. */
bool data_fold_bits(Arena *arena, const Layout *layout, const Value *value, Bits *result);

/* ---- data_contents.c ---- */

typedef struct {
    Text text;           /* its directives */
    bool is_zero;        /* in every byte */
    bool needs_loader;   /* holds an address that is not known before the program is loaded */
    const Value *faulty; /* or NULL: the first part that cannot be emitted */
} DataContents;

/* As many bytes as an array gives the constant's type. */
DataContents data_contents(Arena *arena, const Module *module, RelocationModel relocation,
                           const Value *value);
const char *data_expression(Arena *arena, const LinkValue *value);
