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
    bool is_coff, has_ended;
    bool lacks_unwind_table; /* .cfi_sections leaves out .eh_frame */
} Reader;

/* Reads what follows its name. `variant` is from its row in the table. */
typedef bool DirectiveReader(Reader *r, uint32_t variant);

/* read.c */
static inline Location location_of(const Reader *r, const char *at) {
    return location_at((size_t)(at - r->code));
}
static inline const char *reader_code_at(const Reader *r, Location where) {
    return r->code + where.after_offset - 1;
}
bool reader_error(Reader *r, const char *at, const char *format, ...) PRINTF_LIKE(3, 4);
bool reader_expect(Reader *r, char c);
/* Lowers the case of a part of the code. */
Str reader_lower(Reader *r, Str word);
/* "`.macro` on line 7 is not read", of the statement. */
const char *reader_describe_unread(Reader *r);

/* symbol.c */
/* Takes a name. NULL after an error. */
SymbolRecord *reader_symbol(Reader *r);
SymbolRecord *reader_symbol_spelled(Reader *r, Str spelling);
/* A label with no name of its own, where the section now ends. */
SymbolRecord *reader_label_here(Reader *r);
bool reader_define_label(Reader *r, Str spelling);
bool reader_define_numeric_label(Reader *r, Str digits);
bool reader_equate(Reader *r, Str spelling);
/* Makes the symbols that some operands name, and checks their numbers. */
bool reader_note_names(Reader *r, Str operands);
/* These two need the names noted. */
bool reader_expression(Reader *r, Evaluation *result, Str *spelling);
/* `*is_known` is cleared, and never set. */
bool reader_number(Reader *r, int64_t *number, bool *is_known);
DirectiveReader read_binding, read_visibility, read_set, read_size, read_type, read_common;

/* section.c */
Section *reader_new_section(Reader *r, Str name);
void reader_enter_section(Reader *r, Str name);
DirectiveReader read_section, read_named_section, read_pop_section, read_previous, read_handler_data;

/* code.c */
bool reader_instruction(Reader *r);
/* Before a label, or anything else that parts a prefix from its instruction. */
void reader_end_prefix(Reader *r);
/* The statement puts something that is not read into the section. Both skip the rest, and give true. */
bool reader_obstruct_section(Reader *r);
bool reader_obstruct_file(Reader *r);

/* data.c */
bool reader_check_fits(Reader *r, const char *at, int64_t number, uint32_t size);
enum { ALIGN_IN_BYTES, ALIGN_IN_BITS };
DirectiveReader read_integers, read_leb128, read_floats, read_strings, read_space, read_fill, read_alignment;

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
DirectiveReader read_cfi_start, read_cfi_sections, read_cfi;
/* For an instruction at the end of the section. NULL outside a procedure. */
const UnwindRow *reader_unwind_row(Reader *r);
bool reader_finish_procedures(Reader *r);

/* directive.c */
void reader_index_directives(Reader *r);
bool reader_directive(Reader *r, Str name);

/* finish.c */
bool reader_finish(Reader *r);
