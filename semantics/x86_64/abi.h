/* semantics/x86_64/abi.h: where LLVM's types travel in a call, under System V and under Win64. */
#pragma once

#include "ir/ir.h"
#include "semantics/x86_64/machine.h"

enum { STACK_ALIGN = 16 };
/* System V's registers for arguments. */
enum { GENERAL_ARGUMENTS = 6, VECTOR_ARGUMENTS = 8 };

typedef enum { ABI_SYSTEM_V, ABI_WIN64 } X86Abi;

typedef enum {
    PLACE_REGISTER,
    PLACE_STACK,
    PLACE_STACK_COPY, /* of byval: `width` / 8 bytes that the pointer points to lie at `offset` */
} PlaceKind;

/* Some bits of one lane of a value. Lanes are its scalars in order: vectors, arrays and structs are
 * flattened. */
typedef struct {
    uint32_t argument, lane; /* the argument is 0 in a result */
    uint32_t first_bit, width;
    PlaceKind place;
    X86Register reg;
    uint32_t register_bit; /* where it starts in the register */
    uint32_t offset;       /* on the stack, from rsp as it is just before the call instruction */
    uint32_t
        extended_width; /* if more than `width`, the giver extends it so far and the taker may rely on that */
    bool is_signed;
    bool is_twin; /* the second copy of a variadic float under Win64 */
} AbiPiece;

typedef struct {
    const char *obstacle; /* or NULL: a type, an attribute or a convention that is not modelled */
    X86Abi abi;
    VEC(AbiPiece) arguments, result;
    uint32_t stack_bytes; /* that the callee may overwrite, from offset 0; with Win64's 32 */
    uint32_t general_registers, vector_registers; /* that the arguments take */
    bool counts_vectors_in_al;
    bool returns_first_argument; /* sret: rax holds that pointer */
    uint32_t returned_argument;  /* which one that is */
} AbiSignature;

/* Both live in `arena`. */
AbiSignature abi_of_function(Arena *arena, const Function *function);
AbiSignature abi_of_call(Arena *arena, const Instruction *call);
/* That of the triple, or System V if there is none. False for another architecture, and for x32. */
bool abi_of_triple(Str triple, X86Abi *abi);
/* The general register of an integer argument that has only integers before it. */
X86Register abi_argument_register(X86Abi abi, uint32_t index);
/* Whether a callee keeps the register. It keeps rsp. */
bool abi_keeps(X86Abi abi, X86Register reg);
/* The bytes below rsp that no signal handler changes. */
uint32_t abi_red_zone(X86Abi abi);
