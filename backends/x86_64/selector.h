/* backends/x86_64/selector.h: what the files of instruction selection share. A value is a list of scalars,
 * and a scalar one of 64-bit words, so vectors, aggregates and wide integers need no pass of their own. */
#pragma once

#include "backends/x86_64/routine.h"
#include "ir/cfg.h"

typedef enum { WORD_NUMBER, WORD_REGISTER, WORD_ADDRESS } WordKind;

/* Numbers and addresses take no register until they are used, and then a new one each time. */
typedef struct {
    WordKind kind;
    uint8_t clear_bits; /* of a register: how many of its 64 are zero for sure, from the top */
    Reg reg;
    uint32_t slot;
    const char *symbol;
    int64_t number; /* also the offset from the slot or symbol */
} Word;

/* What lies above its width is arbitrary. A float or double in a register is in the vector bank; all other
 * floats are held as their bits. A pointer is an integer. */
typedef struct {
    TypeKind kind;
    uint32_t width;
    Word *words; /* least significant first */
} Scalar;

typedef VEC(Scalar) Lanes;

typedef struct {
    Lanes lanes;
    Lanes incoming; /* of a phi: where its predecessors put its value */
    /* Of a getelementptr: the addressing modes that give it, in its own block and in others. */
    MirOperand near, far;
    uint32_t use_count;
    bool is_more_than_address; /* to some user */
} Selected;

typedef struct {
    Arena *arena;
    Routine *routine;
    MirFunction *mir;
    const Layout *layout;
    bool is_plain, has_failed;
    Cfg cfg;
    Selected *values;   /* by index */
    MirBlock **entries; /* by an IR block's index */
    const Instruction *current;
    MirBlock *block;     /* where instructions go; NULL after a tail call */
    Word result_address; /* that sret or a large result brought */
    struct {
        uint32_t general, vector, stack_slot;
    } variadic; /* where the unnamed arguments start */
} Selector;

static inline bool is_in_vector_bank(Scalar x) { return x.kind == TYPE_FLOAT || x.kind == TYPE_DOUBLE; }
static inline uint32_t word_count(Scalar x) { return bits_word_count(x.width); }
/* The size of the instructions that work on an integer's words. */
static inline uint8_t operation_size(uint32_t width) { return width > 32 ? 8 : 4; }
static inline bool is_access_width(uint32_t width) {
    return width == 8 || width == 16 || width == 32 || width == 64;
}
static inline Word number_word(int64_t number) { return (Word){.kind = WORD_NUMBER, .number = number}; }
static inline Word register_word(Reg reg, uint32_t clear_bits) {
    return (Word){.kind = WORD_REGISTER, .reg = reg, .clear_bits = (uint8_t)clear_bits};
}
static inline bool is_number(Scalar x) { return x.width <= WORD_BITS && x.words[0].kind == WORD_NUMBER; }
static inline uint64_t low_mask(uint32_t width) {
    return width >= 64 ? UINT64_MAX : ((uint64_t)1 << width) - 1;
}
static inline int64_t sign_extended(int64_t number, uint32_t width) {
    uint64_t sign = (uint64_t)1 << (width - 1);
    return (int64_t)((((uint64_t)number & low_mask(width)) ^ sign) - sign);
}
static inline uint64_t round_up(uint64_t number, uint64_t align) {
    return (number + align - 1) / align * align;
}
static inline Selected *selected(const Selector *s, const Value *value) { return &s->values[value->index]; }
static inline const Instruction *as_operation(const Value *value, Opcode opcode) {
    const Instruction *inst = as_instruction(value);
    return inst && inst->opcode == opcode ? inst : NULL;
}

/* ---- words.c: instructions, and operations on one word. Putting a word in a register keeps the flags. ----
 */

MirInst *put3(Selector *s, Mnemonic mnemonic, MirOperand a, MirOperand b, MirOperand c);
static inline MirInst *put2(Selector *s, Mnemonic mnemonic, MirOperand a, MirOperand b) {
    return put3(s, mnemonic, a, b, (MirOperand){0});
}
static inline MirInst *put1(Selector *s, Mnemonic mnemonic, MirOperand a) {
    return put2(s, mnemonic, a, (MirOperand){0});
}
static inline MirInst *put0(Selector *s, Mnemonic mnemonic) { return put1(s, mnemonic, (MirOperand){0}); }
void put_copy(Selector *s, Reg from, Reg to, uint8_t size);
/* Reports it at the current instruction. The caller goes on with any value of the right shape. */
void cannot_lower(Selector *s, const char *format, ...) PRINTF_LIKE(2, 3);

static inline Reg new_general(Selector *s) { return mir_add_register(s->mir, BANK_GENERAL); }
static inline Reg new_vector(Selector *s) { return mir_add_register(s->mir, BANK_VECTOR); }
void word_move(Selector *s, Word word, Reg to, uint8_t size);
/* A new register that holds it, to be changed. */
MirOperand word_copy(Selector *s, Word word, uint8_t size);
MirOperand word_in_register(Selector *s, Word word, uint8_t size);
/* An immediate if it can be. */
MirOperand word_as_source(Selector *s, Word word, uint8_t size);
MirOperand word_as_address(Selector *s, Word word);
Word word_of_address(Selector *s, MirOperand address);
Word word_of_physical(Selector *s, Reg reg, uint8_t size);
/* What an instruction of that size left in the register. */
static inline Word word_written(MirOperand to) { return register_word(to.reg, to.size == 4 ? 32 : 0); }
/* mnemonic b, a */
Word word_instruction(Selector *s, Mnemonic mnemonic, uint8_t size, Word a, Word b);
/* A shift, a rotation, or with `filler` a double shift. */
Word word_shift(Selector *s, Mnemonic mnemonic, uint8_t size, Word a, Word amount, const Word *filler);
/* Any binary opcode but a division. */
Word word_binary(Selector *s, Opcode opcode, uint8_t size, Word a, Word b);
/* Gives the high half, and the low one if asked. */
Word word_multiply_wide(Selector *s, bool is_signed, Word a, Word b, Word *low);
Word word_extend(Selector *s, Word word, uint32_t width, bool is_signed, uint8_t size);

/* ---- values.c ---- */

/* Every scalar is zero. */
Lanes lanes_of_type(Selector *s, const Type *type);
uint32_t lane_count(const Type *type);
/* Reports it if not. */
bool can_hold_type(Selector *s, const Type *type);
/* May emit instructions, which need not keep the flags. */
Lanes lanes_of(Selector *s, const Value *value);
static inline Scalar scalar_of(Selector *s, const Value *value) { return lanes_of(s, value).items[0]; }
static inline Word word_of(Selector *s, const Value *value) { return scalar_of(s, value).words[0]; }
static inline Scalar operand_scalar(Selector *s, const Instruction *inst, uint32_t index) {
    return scalar_of(s, inst_operand(inst, index));
}
Lanes one_lane(Selector *s, Scalar x);
Scalar scalar_zero(Selector *s, TypeKind kind, uint32_t width);
Scalar scalar_of_word(Selector *s, TypeKind kind, uint32_t width, Word word);
static inline Scalar int_of_word(Selector *s, uint32_t width, Word word) {
    return scalar_of_word(s, TYPE_INTEGER, width, word);
}
Scalar int_number(Selector *s, uint32_t width, int64_t number);
Scalar int_of_bits(Selector *s, Bits bits);
/* New registers of that shape, and a move into such. */
Lanes lanes_in_registers(Selector *s, const Type *type);
void lanes_move(Selector *s, Lanes from, Lanes to);

/* ---- integers.c and divide.c: integers of any width ---- */

Scalar int_binary(Selector *s, Opcode opcode, Scalar a, Scalar b);
static inline Scalar int_with(Selector *s, Opcode opcode, Scalar a, int64_t number) {
    return int_binary(s, opcode, a, int_number(s, a.width, number));
}
/* Extends or truncates. */
Scalar int_resize(Selector *s, Scalar a, uint32_t width, bool is_signed);
/* The `width` bits from bit `low` up. */
Scalar int_extract(Selector *s, Scalar a, uint32_t low, uint32_t width);
Scalar int_divide(Selector *s, Opcode opcode, Scalar a, Scalar b);

/* ---- conditions.c. The flags that a FlagTest is about must be used at once. ---- */

FlagTest int_compare(Selector *s, Predicate predicate, Scalar a, Scalar b);
FlagTest test_bit(Selector *s, Scalar bit);
/* Of an i1, with the comparison that made it repeated here if that pays. */
FlagTest test_value(Selector *s, const Value *condition);
/* These two keep the flags, but for the first on a test of floats. */
Scalar bit_of_test(Selector *s, FlagTest test);
Scalar choose_if(Selector *s, FlagTest test, Scalar then, Scalar otherwise);
Scalar select_comparison(Selector *s, const Instruction *compare, Scalar a, Scalar b);
Lanes select_choice(Selector *s, const Instruction *select);

/* ---- floats.c ---- */

MirOperand float_in_register(Selector *s, Scalar x);
void float_move(Selector *s, Scalar x, Reg to);
/* The same bits as a scalar of another kind. It keeps the flags. */
Scalar reinterpret(Selector *s, Scalar x, TypeKind kind);
Scalar float_number(Selector *s, TypeKind kind, double number);
Scalar float_instruction(Selector *s, Mnemonic mnemonic, Scalar a, Scalar b);
Scalar float_arithmetic(Selector *s, Opcode opcode, Scalar a, Scalar b);
Scalar float_negate(Selector *s, Scalar a);
FlagTest float_compare(Selector *s, Predicate predicate, Scalar a, Scalar b);
/* Any cast to or from a float but bitcast. Only the shape of `to` counts. */
Scalar float_convert(Selector *s, Opcode opcode, Scalar from, Scalar to);
/* Calls the function of libm that has this name for doubles. */
Scalar float_library(Selector *s, const char *name, Scalar result, const Scalar *arguments, uint32_t count);

/* ---- operations.c ---- */

/* Of an instruction or constant expression that only computes. */
Lanes select_operation(Selector *s, const Instruction *inst);
/* Lanes side by side in one integer, `stride` bits apart, and back into lanes of the shape that they have. */
Scalar lanes_pack(Selector *s, const Scalar *lanes, uint32_t count, uint32_t stride);
void lanes_unpack(Selector *s, Scalar packed, Scalar *lanes, uint32_t count, uint32_t stride);

/* ---- addresses.c ---- */

Word global_address(Selector *s, const Global *global);
Lanes select_element_pointer(Selector *s, const Instruction *gep);
MirOperand mode_of_pointer(Selector *s, const Value *pointer);
MirOperand displaced(Selector *s, MirOperand address, int64_t offset);

/* ---- memory.c and atomics.c ---- */

enum { INLINE_COPY_LIMIT = 128 };
Scalar load_scalar(Selector *s, Scalar shape, MirOperand address);
void store_scalar(Selector *s, Scalar x, MirOperand address);
Lanes load_lanes(Selector *s, const Type *type, MirOperand address);
void store_lanes(Selector *s, const Type *type, Lanes lanes, MirOperand address);
void copy_inline(Selector *s, MirOperand to, MirOperand from, uint64_t size, bool may_overlap);
Lanes select_load(Selector *s, const Instruction *load);
void select_store(Selector *s, const Instruction *store);
Lanes select_alloca(Selector *s, const Instruction *alloca);
/* memcpy, memmove and memset. */
void select_bulk(Selector *s, const Instruction *call);
Lanes select_masked(Selector *s, const Instruction *call);
/* fence, cmpxchg and atomicrmw. */
Lanes select_atomic(Selector *s, const Instruction *inst);

/* ---- calls.c and varargs.c ---- */

void select_arguments(Selector *s);
Lanes select_call(Selector *s, const Instruction *call);
void select_return(Selector *s, const Instruction *ret);
/* Only the shape of `result` counts; its width is 0 for none. */
Scalar call_library(Selector *s, const char *name, Scalar result, const Scalar *arguments, uint32_t count);
/* On entry, while the registers still hold the arguments. */
void save_variadic_registers(Selector *s);
void select_va_start(Selector *s, MirOperand list);
Lanes select_va_arg(Selector *s, const Instruction *inst);

/* ---- control.c and switch.c ---- */

void select_terminator(Selector *s, const Instruction *terminator);
/* From the current IR block. */
void set_phis(Selector *s, const Block *to);
/* A new block that sets the phis of `to`, and jumps there. */
MirBlock *edge_to(Selector *s, const Block *to);
void end_with_jump(Selector *s, MirBlock *to);
void end_with_branch(Selector *s, FlagTest test, MirEdge then, MirEdge otherwise);
/* The weight that !prof gives a successor, or 0. */
double stated_weight(const Instruction *terminator, uint32_t successor);
void select_switch(Selector *s, const Instruction *inst);

/* ---- intrinsics.c, and for one lane intrinsics_integer.c and intrinsics_float.c ---- */

Lanes select_intrinsic(Selector *s, const Instruction *call);
/* Each takes the result's shape, and gives false for an intrinsic that is not its own. */
bool integer_intrinsic(Selector *s, Intrinsic intrinsic, const Scalar *arguments, Scalar *result);
bool float_intrinsic(Selector *s, Intrinsic intrinsic, const Scalar *arguments, Scalar *result);
Scalar int_with_overflow(Selector *s, Intrinsic intrinsic, Scalar a, Scalar b, Scalar *overflow);
