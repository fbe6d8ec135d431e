/* semantics/assembly/reader.h: the state of assembly_read. For this folder only.
 * A function that gives a bool gives false after an error. */
#pragma once

#include "semantics/assembly/contents.h"
#include "semantics/assembly/syntax.h"

#define MAX_SECTION_BYTES (UINT64_C(1) << 48)

/* From .cfi_startproc to .cfi_endproc. */
typedef struct {
    Location where;
    UnwindRow row;
    const UnwindRow *published; /* a copy of `row` that statements share, or NULL */
    VEC(UnwindRow *) rows;      /* all such copies */
    VEC(UnwindRow) remembered;
    int64_t last_offset; /* that a directive gave the CFA */
    const AsmSymbol *personality, *handler_table;
    bool has_indirect_personality;
    const char *obstacle; /* to every row */
    const char *lasting;  /* an obstacle to the rows from here on */
} Procedure;

typedef struct {
    AsmSection section;
    AsmContents contents;
    VEC(AsmSymbol *) labels;
    uint32_t placed_labels;              /* of code: how many of them have their statement */
    uint32_t last_statement;             /* or NO_STATEMENT */
    uint64_t aligned_offset, code_align; /* of code: where the last padding ends, and what it ensures */
    Procedure *procedure;                /* the open one, or NULL */
} Section;

typedef struct {
    Section *current, *previous;
} SectionChoice;

/* An expression that is worked out once every symbol is known: the value of a chunk, or a symbol's size. */
typedef struct {
    Str expression;
    Section *section;
    uint32_t chunk;
    SymbolRecord *sized;
} Deferred;

/* The labels that `1b` and `1f` mean, or NULL. */
typedef struct {
    SymbolRecord *backward, *forward;
} NumericLabel;

/* The alignment of .comm counts bytes in ELF, and bits of the address in COFF. */
typedef struct {
    Section *section;
    uint64_t alignment;
    const char *at;
} Common;

typedef struct {
    Arena *arena;
    Diag *diag;
    const Dialect *dialect;
    Assembly *assembly;
    char *code;          /* that of the assembly's text */
    Str statement, rest; /* all of it, and what is not yet read */
    uint32_t line;
    AsmStatement prefix; /* its mnemonic is empty unless a prefix waits for its instruction */
    StrMap directives, numeric_labels, sections_by_key;
    VEC(Section *) sections;
    SectionChoice in;
    VEC(SectionChoice) pushed;
    VEC(Deferred) deferred;
    VEC(Common) commons;
    VEC(Procedure *) procedures;
    const char *resume; /* or NULL: the text before this holds no more statements */
    bool is_in_kernel;  /* an .amdhsa_kernel block is open */
    bool is_coff, has_ended;
    bool lacks_unwind_table; /* .cfi_sections leaves out .eh_frame */
} AsmReader;

/* Reads what follows its name. `variant` is from its row in the table. */
typedef bool DirectiveReader(AsmReader *r, uint32_t variant);

/* read.c */
static inline Location location_of(const AsmReader *r, const char *at) {
    return location_at((size_t)(at - r->code));
}
static inline const char *asm_code_at(const AsmReader *r, Location where) {
    return r->code + where.after_offset - 1;
}
bool asm_error(AsmReader *r, const char *at, const char *format, ...) PRINTF_LIKE(3, 4);
bool asm_expect(AsmReader *r, char c);
/* Lowers the case of a part of the code. */
Str asm_lower(AsmReader *r, Str word);
/* "`.macro` on line 7 is not read", of the statement. */
const char *asm_describe_unread(AsmReader *r);

/* symbol.c */
/* Takes a name. NULL after an error. */
SymbolRecord *asm_symbol(AsmReader *r);
SymbolRecord *asm_symbol_spelled(AsmReader *r, Str spelling);
/* A label with no name of its own, where the section now ends. */
SymbolRecord *asm_label_here(AsmReader *r);
bool asm_define_label(AsmReader *r, Str spelling);
bool asm_define_numeric_label(AsmReader *r, Str digits);
bool asm_equate(AsmReader *r, Str spelling);
/* Makes the symbols that some operands name, and checks their numbers. */
bool asm_note_names(AsmReader *r, Str operands);
/* These two need the names noted. */
bool asm_expression(AsmReader *r, Evaluation *result, Str *spelling);
/* `*is_known` is cleared, and never set. */
bool asm_number(AsmReader *r, int64_t *number, bool *is_known);
DirectiveReader directive_binding, directive_visibility, directive_set, directive_size, directive_type,
    directive_common;

/* section.c */
Section *asm_new_section(AsmReader *r, Str name);
void asm_enter_section(AsmReader *r, Str name);
DirectiveReader directive_section, directive_named_section, directive_pop_section, directive_previous,
    directive_handler_data;

/* code.c */
bool asm_instruction(AsmReader *r);
/* Before a label, or anything else that parts a prefix from its instruction. */
void asm_end_prefix(AsmReader *r);
/* The statement puts something that is not read into the section. Both skip the rest, and give true. */
bool asm_obstruct_section(AsmReader *r);
bool asm_obstruct_file(AsmReader *r);

/* data.c */
bool asm_check_fits(AsmReader *r, const char *at, int64_t number, uint32_t size);
enum { ALIGN_IN_BYTES, ALIGN_IN_BITS };
DirectiveReader directive_integers, directive_leb128, directive_floats, directive_strings, directive_space,
    directive_fill, directive_alignment;

/* frame.c */
typedef enum {
    CFI_DEF_CFA,
    CFI_DEF_CFA_REGISTER,
    CFI_DEF_CFA_OFFSET,
    CFI_ADJUST_CFA_OFFSET,
    CFI_OFFSET,
    CFI_REL_OFFSET,
    CFI_RESTORE,
    CFI_REMEMBER_STATE,
    CFI_RESTORE_STATE,
    CFI_ESCAPE,
    CFI_PERSONALITY,
    CFI_LSDA,
    CFI_END,
    CFI_OTHER_RULE,
    CFI_OTHER,
} CfiDirective;
DirectiveReader directive_cfi_start, directive_cfi_sections, directive_cfi;
/* For an instruction at the end of the section. NULL outside a procedure. */
const UnwindRow *asm_unwind_row(AsmReader *r);
bool asm_finish_procedures(AsmReader *r);

/* amdgpu.c */
DirectiveReader directive_gpu_target, directive_gpu_version, directive_gpu_kernel, directive_gpu_setting,
    directive_gpu_kernel_end, directive_gpu_metadata, directive_gpu_lds;
/* The part of an instruction's operands that may name a symbol for the first time. */
Str asm_gpu_named_part(const AsmStatement *statement);

/* directive.c */
void asm_index_directives(AsmReader *r);
bool asm_directive(AsmReader *r, Str name);

/* finish.c */
bool asm_finish(AsmReader *r);
