/* backends/x86_64/opcodes.h: the registers, conditions and instructions that the generator uses. */
#pragma once

#include "backends/shared/mir.h"

/* clang-format off */
enum {
    RAX = 1, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15,
    XMM0, XMM_END = XMM0 + 16,
};
enum { BANK_GENERAL, BANK_VECTOR };
#define CALLEE_SAVED (REG_BIT(RBX) | REG_BIT(RBP) | REG_BIT(R12) | REG_BIT(R13) | REG_BIT(R14) | REG_BIT(R15))

/* In pairs of opposites. The last two, for floats, take two instructions to test. */
typedef enum {
    IF_O, IF_NO, IF_B, IF_AE, IF_E, IF_NE, IF_BE, IF_A, IF_S, IF_NS, IF_P, IF_NP, IF_L, IF_GE, IF_LE, IF_G,
    IF_E_AND_NP, IF_NE_OR_P,
} FlagTest;

/* How an instruction is printed. */
enum {
    SIZED = MIR_FIRST_TARGET_TRAIT, /* with a suffix for the size of its last operand */
    SIZED_BY_SOURCE = SIZED << 1,   /* or of its first */
    SCALAR = SIZED << 2,            /* with s or d for the size of its last operand */
    CONDITIONAL = SIZED << 3,       /* with its condition */
    DOUBLED = SIZED << 4,           /* with its operand twice */
    TRANSFERS = SIZED << 5,         /* with a star before an operand that is no symbol */
    LEAVES = SIZED << 6,            /* after the epilogue */
    ARITHMETIC = SIZED | MIR_SETS_FLAGS,
    CALLING = MIR_CALLS | MIR_SETS_FLAGS,
    LOCKED = ARITHMETIC | MIR_HAS_EFFECT,
};

#define GENERATED_OPCODES(X) /* name, spelling, roles in AT&T's order, traits */ \
    X(MOV, "mov", "RW", SIZED | MIR_LOADS) X(MOVABS, "movabs", "rw", SIZED) X(LEA, "lea", "rw", SIZED | MIR_OFFSETS) \
    X(MOVZB, "movzb", "Rw", SIZED | MIR_LOADS) X(MOVZW, "movzw", "Rw", SIZED | MIR_LOADS) \
    X(MOVSB, "movsb", "Rw", SIZED) X(MOVSW, "movsw", "Rw", SIZED) X(MOVSL, "movsl", "Rw", SIZED) \
    X(CLEAR, "xor", "w", ARITHMETIC | DOUBLED) \
    X(ADD, "add", "RX", ARITHMETIC) X(ADC, "adc", "RX", ARITHMETIC | MIR_READS_FLAGS) \
    X(SUB, "sub", "RX", ARITHMETIC) X(SBB, "sbb", "RX", ARITHMETIC | MIR_READS_FLAGS) \
    X(AND, "and", "RX", ARITHMETIC) X(OR, "or", "RX", ARITHMETIC) X(XOR, "xor", "RX", ARITHMETIC) \
    X(NEG, "neg", "X", ARITHMETIC) X(NOT, "not", "X", SIZED) X(BSWAP, "bswap", "x", SIZED) \
    X(SHL, "shl", "rX", ARITHMETIC) X(SHR, "shr", "rX", ARITHMETIC) X(SAR, "sar", "rX", ARITHMETIC) \
    X(ROL, "rol", "rx", ARITHMETIC) X(ROR, "ror", "rx", ARITHMETIC) \
    X(SHLD, "shld", "rrx", ARITHMETIC) X(SHRD, "shrd", "rrx", ARITHMETIC) \
    X(IMUL, "imul", "Rx", ARITHMETIC) X(IMUL_BY, "imul", "rRw", ARITHMETIC) \
    X(MUL_WIDE, "mul", "R", ARITHMETIC) X(IMUL_WIDE, "imul", "R", ARITHMETIC) \
    X(DIV, "div", "R", ARITHMETIC) X(IDIV, "idiv", "R", ARITHMETIC) X(CLTD, "cltd", "", 0) X(CQTO, "cqto", "", 0) \
    X(BSF, "bsf", "rw", ARITHMETIC) X(BSR, "bsr", "rw", ARITHMETIC) \
    X(CMP, "cmp", "RR", ARITHMETIC) X(TEST, "test", "rR", ARITHMETIC) X(BT, "bt", "rr", ARITHMETIC) \
    X(SET, "set", "w", CONDITIONAL | MIR_READS_FLAGS) X(CMOV, "cmov", "Rx", CONDITIONAL | SIZED | MIR_READS_FLAGS) \
    X(XCHG, "xchg", "xx", SIZED | MIR_HAS_EFFECT) X(XADD, "lock xadd", "xx", LOCKED) \
    X(CMPXCHG, "lock cmpxchg", "rx", LOCKED) X(LOCK_ADD, "lock add", "rx", LOCKED) \
    X(LOCK_SUB, "lock sub", "rx", LOCKED) X(LOCK_AND, "lock and", "rx", LOCKED) \
    X(LOCK_OR, "lock or", "rx", LOCKED) X(LOCK_XOR, "lock xor", "rx", LOCKED) \
    X(MFENCE, "mfence", "", MIR_HAS_EFFECT) X(UD2, "ud2", "", MIR_HAS_EFFECT) X(INT3, "int3", "", MIR_HAS_EFFECT) \
    X(PAUSE, "pause", "", MIR_HAS_EFFECT) X(BARRIER, "#MEMBARRIER", "", MIR_HAS_EFFECT) /* a comment */ \
    X(CALL, "callq", "R", CALLING | TRANSFERS) X(JMP, "jmpq", "R", MIR_HAS_EFFECT | TRANSFERS) \
    X(TAIL_CALL, "jmp", "r", MIR_HAS_EFFECT | TRANSFERS | LEAVES) X(RET, "retq", "", MIR_HAS_EFFECT | LEAVES) \
    X(TLS_GENERAL, "TLSGD", "r", CALLING) X(TLS_LOCAL, "TLSLD", "r", CALLING) /* whole sequences */ \
    X(MOVS, "movs", "RW", SCALAR | MIR_LOADS) X(MOVUPS, "movups", "RW", 0) X(MOVAPS, "movaps", "RW", 0) \
    X(MOVD, "movd", "rw", 0) X(MOVQ, "movq", "rw", 0) X(CLEAR_VECTOR, "xorps", "w", DOUBLED) \
    X(PUNPCKLQDQ, "punpcklqdq", "rx", 0) X(PSHUFD, "pshufd", "rrw", 0) \
    X(ADDS, "adds", "Rx", SCALAR) X(SUBS, "subs", "Rx", SCALAR) X(MULS, "muls", "Rx", SCALAR) \
    X(DIVS, "divs", "Rx", SCALAR) X(MINS, "mins", "Rx", SCALAR) X(MAXS, "maxs", "Rx", SCALAR) \
    X(SQRTS, "sqrts", "rx", SCALAR) X(UCOMIS, "ucomis", "Rr", SCALAR | MIR_SETS_FLAGS) \
    X(CVTSS2SD, "cvtss2sd", "rw", 0) X(CVTSD2SS, "cvtsd2ss", "rw", 0) \
    X(CVTSI2SS, "cvtsi2ss", "Rx", SIZED_BY_SOURCE) X(CVTSI2SD, "cvtsi2sd", "Rx", SIZED_BY_SOURCE) \
    X(CVTTSS2SI, "cvttss2si", "Rw", 0) X(CVTTSD2SI, "cvttsd2si", "Rw", 0)

#define AS_GENERATED(name, spelling, roles, traits) I_##name,
typedef enum { I_NONE, GENERATED_OPCODES(AS_GENERATED) I_COUNT } Mnemonic;
#undef AS_GENERATED
/* clang-format on */

extern const MirOpcode generated_opcodes[I_COUNT];

static inline bool is_mnemonic(const MirInst *inst, Mnemonic mnemonic) {
    return inst->opcode == &generated_opcodes[mnemonic];
}
static inline FlagTest opposite_test(FlagTest test) { return (FlagTest)(test ^ 1); }
static inline bool fits_immediate(int64_t number) { return number >= INT32_MIN && number <= INT32_MAX; }
