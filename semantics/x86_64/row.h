/* semantics/x86_64/row.h: the tables of instructions, and an instruction as it is matched against them. */
#pragma once

#include "semantics/x86_64/machine.h"

typedef enum {
    OPERAND_GENERAL,
    OPERAND_VECTOR,
    OPERAND_IMMEDIATE,
    OPERAND_MEMORY,
    OPERAND_SLOT, /* memory that holds `value` for good: an entry of the GOT, or %fs:0 */
} X86OperandKind;

#define X86_NO_REGISTER X86_REGISTER_COUNT

typedef struct {
    X86OperandKind kind;
    uint32_t low, width; /* the bits of the register that it names; memory has a width too */
    X86Register reg;     /* or the base of an address */
    X86Register index;
    uint32_t scale, align;
    AsmValue value; /* an immediate or a displacement */
    bool is_starred, is_in_fs, is_rip_relative;
} X86Operand;

typedef enum {
    SIZE_B = 1 << 0,
    SIZE_W = 1 << 1,
    SIZE_L = 1 << 2,
    SIZE_Q = 1 << 3,
    SIZES_LQ = SIZE_L | SIZE_Q,
    SIZES_WLQ = SIZE_W | SIZES_LQ,
    SIZES_BWLQ = SIZE_B | SIZES_WLQ,
    LOCKABLE = 1 << 4,
    ALWAYS_LOCKED = 1 << 5, /* and it writes both operands */
    KEEPS_OPERANDS = 1 << 6,
    ADDRESS_ONLY = 1 << 7,    /* its memory operand is not accessed */
    REACHES_FURTHER = 1 << 8, /* a register may move the access away from that operand */
    MAY_DIVIDE = 1 << 9,      /* it may be the last step of a division by a constant */
    REPEATS = 1 << 10,        /* as often as the instructions before it put in rcx */
} X86Trait;

typedef struct X86Step X86Step;

/* A mnemonic may take the suffix of any of its sizes. In it, * stands for a condition and ? for a predicate
 * of floats. Forms are parted by |, and the first that fits counts. Each operand is the letters of what it
 * may be, and then its width, unless that is the instruction's size or a whole vector: r  a general register
 * x  a vector register      m  memory                 a  memory aligned to 16 c  %cl                    h the
 * high half of an x  z  %xmm0                  t  a label i  an immediate of at most 32 bits q  one of 64
 * bits         u  an unsigned byte
 *   *  marks the operand of an indirect jump */
typedef struct {
    const char *mnemonic, *forms;
    uint32_t traits;
    X86Control control;
    void (*run)(X86Step *step); /* NULL if no register and no memory changes */
    /* The rest is for `run` to read. */
    Term (*operation)(Terms *terms, Term a, Term b);
    Term (*in_lane)(const X86Step *step, Term a, Term b);
    Term (*conversion)(const X86Step *step, Term a, uint32_t width);
    uint32_t lane, variant;
} X86Row;

/* Each ends in a row without a mnemonic, and the list of them in NULL. */
extern const X86Row x86_transfer_rows[], x86_arithmetic_rows[], x86_bit_rows[], x86_shift_rows[],
    x86_float_rows[], x86_packed_rows[], x86_shuffle_rows[];
extern const X86Row *const x86_tables[];

/* What * and ? stand for, with the number that encodes it. Each list ends in a NULL name. */
typedef struct {
    const char *name;
    uint32_t code;
} X86Infix;
extern const X86Infix x86_conditions[], x86_predicates[];

enum { X86_MOST_OPERANDS = 3 };

typedef struct X86Decoded {
    const X86Row *row;
    uint32_t width; /* its size in bits, or 0 if the row has no sizes */
    uint32_t code;  /* of the infix; or how often it repeats */
    bool is_locked;
    uint32_t count;
    X86Operand operands[X86_MOST_OPERANDS]; /* as written: the destination is last */
} X86Decoded;

/* The name of the low 8, 16, 32 or 64 bits of a general register. */
const char *x86_part_name(X86Register reg, uint32_t width);
