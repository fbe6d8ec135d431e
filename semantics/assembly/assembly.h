/* semantics/assembly/assembly.h: an assembly file as the assembler sees it: symbols, data, and instructions
 * that are still text. Comments are dropped. Only the target's own folder knows what an instruction means. */
#pragma once

#include "base/diag.h"
#include "base/map.h"
#include "base/vec.h"

typedef enum { DIALECT_ATT, DIALECT_AMDGPU } AsmDialect;

/* What follows the @ of a symbol. */
typedef enum {
    MODIFIER_NONE,
    MODIFIER_PLT,
    MODIFIER_GOTPCREL,
    MODIFIER_GOTTPOFF,
    MODIFIER_TPOFF,
    MODIFIER_TLSGD,
    MODIFIER_TLSLD,
    MODIFIER_DTPOFF,
    MODIFIER_OTHER,
    /* Of AMDGPU alone: halves of a value of 64 bits. */
    MODIFIER_REL32_LO,
    MODIFIER_REL32_HI,
    MODIFIER_GOTPCREL32_LO,
    MODIFIER_GOTPCREL32_HI,
    MODIFIER_ABS32_LO,
    MODIFIER_ABS32_HI,
} AsmModifier;

typedef struct AsmSymbol AsmSymbol;

/* symbol@modifier - minus + number. Either symbol may be NULL. */
typedef struct {
    const AsmSymbol *symbol, *minus;
    AsmModifier modifier;
    int64_t number;
} AsmValue;

/* Bytes that the linker fills in. */
typedef struct {
    uint64_t offset;
    uint32_t size;
    AsmValue value;
    Location where;
} AsmRelocation;

typedef struct {
    Str name;
    bool is_code, is_writable, is_thread_local; /* what the loader protects, .data.rel.ro, is not writable */
    const char *obstacle; /* or NULL: why its contents are not known, such as a directive that is not read */
    struct AsmContents *contents;
} AsmSection;

typedef enum {
    SYMBOL_UNDEFINED,
    SYMBOL_CODE,
    SYMBOL_DATA,
    SYMBOL_EQUATED, /* by = or .set */
} AsmSymbolKind;

typedef enum { BINDING_LOCAL, BINDING_GLOBAL, BINDING_WEAK, BINDING_COMMON } AsmBinding;

typedef enum { EXPORT_DEFAULT, EXPORT_HIDDEN, EXPORT_PROTECTED } AsmVisibility;

enum { NO_STATEMENT = INT32_MAX };

struct AsmSymbol {
    Str name; /* without quotes */
    uint32_t index;
    AsmSymbolKind kind;
    AsmBinding binding; /* as directives give it: an undefined symbol is external all the same */
    AsmVisibility visibility;
    bool is_indirect; /* @gnu_indirect_function */
    Location where;
    const AsmSection *section;
    uint32_t statement;    /* of code: the instruction that follows it, or NO_STATEMENT */
    uint64_t offset;       /* of data, in its section; of code, equal only for labels of one address */
    uint64_t size;         /* of data: as .size gives it, or else up to the next label or the section's end */
    uint64_t align;        /* the largest that its address is sure to have */
    AsmValue value;        /* if it is equated */
    bool is_named_by_data; /* by a relocation outside the debug and exception tables */
};

enum { UNWIND_REGISTER_COUNT = 17 };

/* What the .cfi directives tell an unwinder that finds the program just after an instruction. Registers have
 * DWARF's numbers. Offsets count from the canonical frame address (CFA). */
typedef struct {
    const char *obstacle; /* or NULL: a directive that is not read */
    uint32_t base_register;
    int64_t base_offset; /* the CFA is the register and this */
    bool is_saved[UNWIND_REGISTER_COUNT];
    int64_t saved_at[UNWIND_REGISTER_COUNT];
    int64_t argument_bytes;         /* DW_CFA_GNU_args_size */
    const AsmSymbol *personality;   /* the function itself, not its DW.ref; or NULL */
    const AsmSymbol *handler_table; /* of .cfi_lsda, or NULL */
    const AsmSymbol *start;         /* a label at .cfi_startproc */
} UnwindRow;

/* One instruction. A prefix on a line or in a statement of its own is part of the mnemonic: "lock xaddl".
 * Mnemonics and registers are in lower case. */
typedef struct {
    Location where;
    uint32_t line;
    const AsmSection *section;
    Str text, mnemonic, operands;
    uint32_t next;           /* the instruction that control falls through to, or NO_STATEMENT */
    const char *obstacle;    /* or NULL: this stands for bytes or a directive in code that are not read */
    const UnwindRow *unwind; /* as it stands before the instruction; NULL outside .cfi_startproc */
    bool follows_padding;
} AsmStatement;

/* A line of an .amdhsa_kernel block. */
typedef struct {
    Str name;       /* without ".amdhsa_" */
    Str expression; /* for assembly_take_value */
} AsmSetting;

typedef struct {
    const AsmSymbol *symbol;
    VEC(AsmSetting) settings;
} AsmKernel;

/* What the directives of AMDGPU say. Each is empty if the file does not say it. */
typedef struct {
    Str target, metadata;
    uint32_t code_object_version;
    VEC(AsmKernel) kernels;
} AsmGpuNotes;

typedef struct {
    const Source *source;
    VEC(AsmStatement) statements;
    VEC(AsmSymbol *) symbols; /* in the order in which they are first named, by instructions too */
    VEC(const AsmSection *) sections;
    StrMap by_name;
    const char *obstacle; /* or NULL: a directive that may change the meaning of everything, such as .macro */
    AsmDialect dialect;
    AsmGpuNotes gpu;
    struct AsmText *text;
} Assembly;

/* As source_from_bytes, which knows only the comments and strings of IR. */
const Source *assembly_source(Arena *arena, const char *path, Str bytes, AsmDialect dialect, Diag *diag);
/* `source` comes from assembly_source. The result lives in `arena`. NULL after an error. */
const Assembly *assembly_read(Arena *arena, const Source *source, AsmDialect dialect, Diag *diag);
/* NULL if the file never names it. */
const AsmSymbol *assembly_find(const Assembly *assembly, Str name);
/* Reads an expression off the front of `text`, which is part of an instruction's operands, and no copy of
 * them. An equated symbol gives way to its value, unless it is global or weak. False if there is no
 * expression of AsmValue's form. */
bool assembly_take_value(const Assembly *assembly, Str *text, AsmValue *value);

/* The byte at an offset in a section, or else, with `*relocation` set, a relocation that covers it. False if
 * it is not known. */
bool section_byte(const AsmSection *section, uint64_t offset, uint8_t *byte,
                  const AsmRelocation **relocation);
