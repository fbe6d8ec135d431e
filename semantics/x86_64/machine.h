/* semantics/x86_64/machine.h: what x86-64 instructions do, as terms. On constants that is a concrete run. */
#pragma once

#include "semantics/assembly/assembly.h"
#include "smt/term.h"

/* The general registers are in DWARF's order. */
typedef enum {
    X86_RAX,
    X86_RDX,
    X86_RCX,
    X86_RBX,
    X86_RSI,
    X86_RDI,
    X86_RBP,
    X86_RSP,
    X86_R8,
    X86_R9,
    X86_R10,
    X86_R11,
    X86_R12,
    X86_R13,
    X86_R14,
    X86_R15,
    X86_XMM0,
    X86_REGISTER_COUNT = X86_XMM0 + 16
} X86Register;

static inline uint32_t x86_register_width(X86Register reg) { return reg < X86_XMM0 ? 64 : 128; }
/* "rax", "xmm3". */
const char *x86_register_name(X86Register reg);

enum { X86_FLAG_TERMS = 6 };

/* The last operation that set the flags, so that only a flag that is read costs anything. Zeroed, all are
 * undefined. It has no padding, so memcmp compares two. */
typedef struct {
    uint32_t origin;
    Term terms[X86_FLAG_TERMS];
} X86Flags;

typedef struct {
    Term registers[X86_REGISTER_COUNT];
    X86Flags flags;
} X86State;

typedef struct {
    Term address;
    uint32_t size;  /* in bytes */
    uint32_t align; /* what the instruction faults without; 1 for most */
    bool is_locked; /* the load and the store of the instruction are one atomic step */
} X86Access;

/* All that is outside the registers. */
typedef struct {
    Terms *terms;
    void *context;
    /* Little-endian, of 8 * size bits. An instruction loads before it stores; rep movs does so for each
     * element. */
    Term (*load)(void *context, X86Access access);
    void (*store)(void *context, X86Access access, Term value);
    /* 64 bits. For a thread-local symbol, that of this thread's copy. */
    Term (*address)(void *context, const AsmSymbol *symbol);
    /* A value of which nothing is known. */
    Term (*arbitrary)(void *context, uint32_t width);
    /* The instruction faults unless this holds. */
    void (*require)(void *context, Term condition);
    Term thread_pointer; /* the base of %fs, which %fs:0 holds too */
    uint32_t *written;   /* or NULL; gets a bit for each register that is written, changed or not */
    bool has_exact_nans; /* otherwise arithmetic gives the NaN of fp_some_nan */
} X86World;

typedef enum {
    X86_GOES_ON,
    X86_JUMPS,
    X86_BRANCHES, /* jumps if the condition holds */
    X86_CALLS,    /* nothing is pushed: the callee and its return are the caller's to model */
    X86_RETURNS,  /* nothing is popped */
    X86_TRAPS,
    X86_FENCES, /* and goes on */
    X86_UNSUPPORTED,
} X86Control;

/* What the text alone says of an instruction. */
typedef struct {
    X86Control control;
    const AsmSymbol *target; /* of a direct jump, branch or call, through the PLT or the GOT too; else NULL */
    const AsmSymbol *named;  /* any other symbol in its operands, or NULL */
    const char *obstacle;    /* with X86_UNSUPPORTED: "the instruction vaddps" */
    const AsmSymbol *also_named; /* a second one, as in `movq $f, g(%rip)`, or NULL */
    /* How each is named. Of a symbol that the file does not define, the caller must check that. */
    bool names_thread_local, also_names_thread_local;
    bool is_hidden_call; /* of __tls_get_addr: as after any call, the stack below rsp is lost */
    struct X86Decoded *decoded;
} X86Instruction;

/* The result lives in `arena`. The two instructions that ask __tls_get_addr for an address together put that
 * address in rax and clobber what a call does; the first is X86_GOES_ON, and so is the call. */
X86Instruction x86_decode(Arena *arena, const Assembly *assembly, uint32_t statement);
/* Runs any instruction but an unsupported one. Gives a branch's condition, the address that an indirect jump
 * or call goes to, or NO_TERM. */
Term x86_step(const X86World *world, X86State *state, const X86Instruction *instruction);
