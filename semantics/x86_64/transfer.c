/* semantics/x86_64/transfer.c: moves between general registers and memory, the stack, and control. */
#include "semantics/x86_64/decode.h"
#include "semantics/x86_64/flags.h"

static void move(X86Step *s) {
    const X86Operand *from = s->source, *to = s->destination;
    /* The linker refuses an address that does not fit. */
    if (from->kind == OPERAND_IMMEDIATE && from->value.symbol && from->value.modifier == MODIFIER_NONE &&
        to->kind == OPERAND_GENERAL)
        x86_set(s, to->reg, x86_address(s, from, 64));
    else
        x86_move(s);
}

static void move_signed(X86Step *s) {
    x86_write(s, s->destination, term_sext(s->terms, x86_read(s, s->source), s->destination->width));
}

static void move_reversed(X86Step *s) {
    X86Lanes bytes = x86_split(s->terms, x86_read(s, s->source), 8), reversed = bytes;
    for (uint32_t i = 0; i < bytes.count; i++) reversed.items[i] = bytes.items[bytes.count - 1 - i];
    x86_write(s, s->destination, x86_join(s->terms, &reversed));
}

/* Memory is read, and the high half of a register cleared, whether or not the condition holds. */
static void move_if(X86Step *s) {
    Term value = x86_read(s, s->source), holds = x86_condition(s, s->decoded->code);
    x86_write(s, s->destination, term_ite(s->terms, holds, value, x86_read(s, s->destination)));
}

static void set_if(X86Step *s) {
    x86_write(s, s->destination, term_zext(s->terms, x86_condition(s, s->decoded->code), 8));
}

static void load_address(X86Step *s) {
    x86_write(s, s->destination, quotient_recognized(s->terms, x86_address(s, s->source, s->width)));
}

static void exchange(X86Step *s) {
    Term a = x86_read(s, s->source), b = x86_read(s, s->destination);
    x86_write(s, s->source, b);
    x86_write(s, s->destination, a);
}

static void widen_accumulator(X86Step *s) {
    x86_set(s, X86_RAX, term_sext(s->terms, x86_get(s, X86_RAX, s->row->lane), 2 * s->row->lane));
}

static void spread_sign(X86Step *s) {
    uint32_t width = s->row->lane;
    x86_set(s, X86_RDX,
            term_ashr(s->terms, x86_get(s, X86_RAX, width), term_u64(s->terms, width, width - 1)));
}

static X86Access top_of_stack(const X86Step *s) { return (X86Access){x86_get(s, X86_RSP, 64), 8, 1, false}; }

static void move_stack(const X86Step *s, int64_t bytes) {
    x86_set(s, X86_RSP, term_add(s->terms, x86_get(s, X86_RSP, 64), term_i64(s->terms, 64, bytes)));
}

static void push(X86Step *s) {
    Term value = x86_read(s, s->source);
    move_stack(s, -8);
    s->world->store(s->world->context, top_of_stack(s), value);
}

static Term popped(const X86Step *s) {
    Term value = s->world->load(s->world->context, top_of_stack(s));
    move_stack(s, 8);
    return value;
}

/* An address counts from the new rsp. */
static void pop(X86Step *s) {
    Term value = popped(s);
    if (s->destination->kind == OPERAND_MEMORY) s->address = x86_address(s, s->destination, 64);
    x86_write(s, s->destination, value);
}

static void leave(X86Step *s) {
    x86_set(s, X86_RSP, x86_get(s, X86_RBP, 64));
    x86_set(s, X86_RBP, popped(s));
}

static X86Access next_element(const X86Step *s, X86Register reg) {
    X86Access access = {x86_get(s, reg, 64), s->row->lane / 8, 1, false};
    x86_set(s, reg, term_add(s->terms, access.address, term_u64(s->terms, 64, access.size)));
    return access;
}

typedef enum { FROM_RAX, FROM_MEMORY } StringSource;

/* Upwards, for the ABI keeps the direction flag clear. */
static void write_string(X86Step *s) {
    const X86World *world = s->world;
    for (uint32_t i = 0; i < s->decoded->code; i++) {
        Term value = s->row->variant == FROM_MEMORY ? world->load(world->context, next_element(s, X86_RSI))
                                                    : x86_get(s, X86_RAX, s->row->lane);
        world->store(world->context, next_element(s, X86_RDI), value);
    }
    x86_set(s, X86_RCX, term_u64(s->terms, 64, 0));
}

static void test_condition(X86Step *s) { s->outcome = x86_condition(s, s->decoded->code); }
static void find_target(X86Step *s) { s->outcome = x86_read(s, s->source); }

static void request_thread_local(X86Step *s) {
    x86_require(s, term_is_zero(s->terms, x86_get(s, X86_RSP, 4)));
    for (X86Register reg = X86_RDX; reg < X86_REGISTER_COUNT; reg++) {
        bool is_kept =
            reg == X86_RBX || reg == X86_RBP || reg == X86_RSP || (reg >= X86_R12 && reg <= X86_R15);
        if (!is_kept) x86_set(s, reg, x86_arbitrary(s, x86_register_width(reg)));
    }
    x86_set(s, X86_RAX, x86_address(s, s->first, 64));
    s->state->flags = (X86Flags){0};
}

const X86Row x86_thread_local_request = {"call", "", ADDRESS_ONLY, .run = request_thread_local};

const X86Row x86_transfer_rows[] = {
    {"mov", "ri,rm|m,r", SIZES_BWLQ, .run = move},
    {"mov", "q,r", SIZE_Q, .run = move},
    {"movabs", "q,r", SIZE_Q, .run = move},
    {"movzbw", "rm8,r16", .run = x86_move},
    {"movzbl", "rm8,r32", .run = x86_move},
    {"movzbq", "rm8,r64", .run = x86_move},
    {"movzwl", "rm16,r32", .run = x86_move},
    {"movzwq", "rm16,r64", .run = x86_move},
    {"movzx", "r8,r16|r8,r32|r8,r64|r16,r32|r16,r64", .run = x86_move},
    {"movsbw", "rm8,r16", .run = move_signed},
    {"movsbl", "rm8,r32", .run = move_signed},
    {"movsbq", "rm8,r64", .run = move_signed},
    {"movswl", "rm16,r32", .run = move_signed},
    {"movswq", "rm16,r64", .run = move_signed},
    {"movslq", "rm32,r64", .run = move_signed},
    {"movsx", "r8,r16|r8,r32|r8,r64|r16,r32|r16,r64|r32,r64", .run = move_signed},
    {"movbe", "m,r|r,m", SIZES_WLQ, .run = move_reversed},
    {"bswap", "r", SIZES_LQ, .run = move_reversed},
    {"cmov*", "rm,r", SIZES_WLQ, .run = move_if},
    {"set*", "rm8", .run = set_if},
    {"lea", "m,r", SIZES_WLQ | ADDRESS_ONLY, .run = load_address},
    {"xchg", "r,rm|m,r", SIZES_BWLQ | ALWAYS_LOCKED, .run = exchange},
    {"cbtw", "", .run = widen_accumulator, .lane = 8},
    {"cwtl", "", .run = widen_accumulator, .lane = 16},
    {"cltq", "", .run = widen_accumulator, .lane = 32},
    {"cwtd", "", .run = spread_sign, .lane = 16},
    {"cltd", "", .run = spread_sign, .lane = 32},
    {"cqto", "", .run = spread_sign, .lane = 64},
    {"cbw", "", .run = widen_accumulator, .lane = 8},
    {"cwde", "", .run = widen_accumulator, .lane = 16},
    {"cdqe", "", .run = widen_accumulator, .lane = 32},
    {"cwd", "", .run = spread_sign, .lane = 16},
    {"cdq", "", .run = spread_sign, .lane = 32},
    {"cqo", "", .run = spread_sign, .lane = 64},
    {"push", "rmi", SIZE_Q | KEEPS_OPERANDS, .run = push},
    {"pop", "rm", SIZE_Q, .run = pop},
    {"leave", "", SIZE_Q, .run = leave},
    {"rep movsb", "", REPEATS, .run = write_string, .lane = 8, .variant = FROM_MEMORY},
    {"rep movsw", "", REPEATS, .run = write_string, .lane = 16, .variant = FROM_MEMORY},
    {"rep movsl", "", REPEATS, .run = write_string, .lane = 32, .variant = FROM_MEMORY},
    {"rep movsq", "", REPEATS, .run = write_string, .lane = 64, .variant = FROM_MEMORY},
    {"rep stosb", "", REPEATS, .run = write_string, .lane = 8, .variant = FROM_RAX},
    {"rep stosw", "", REPEATS, .run = write_string, .lane = 16, .variant = FROM_RAX},
    {"rep stosl", "", REPEATS, .run = write_string, .lane = 32, .variant = FROM_RAX},
    {"rep stosq", "", REPEATS, .run = write_string, .lane = 64, .variant = FROM_RAX},

    {"jmp", "t", KEEPS_OPERANDS, X86_JUMPS, .run = NULL},
    {"jmp", "*rm", SIZE_Q | KEEPS_OPERANDS, X86_JUMPS, .run = find_target},
    {"notrack jmp", "*rm", SIZE_Q | KEEPS_OPERANDS, X86_JUMPS, .run = find_target},
    {"j*", "t", KEEPS_OPERANDS, X86_BRANCHES, .run = test_condition},
    {"call", "t|*rm", SIZE_Q | KEEPS_OPERANDS, X86_CALLS, .run = find_target},
    {"ret", "", SIZE_Q, X86_RETURNS, .run = NULL},
    {"rep ret", "", SIZE_Q, X86_RETURNS, .run = NULL},
    {"ud2", "", .control = X86_TRAPS},
    {"int3", "", .control = X86_TRAPS},
    {"mfence", "", .control = X86_FENCES},

    /* The order of ordinary loads, and that of ordinary stores, is kept without these two fences. */
    {"lfence", "", .run = NULL},
    {"sfence", "", .run = NULL},
    {"nop", "", .run = NULL},
    {"nop", "rm", SIZES_WLQ | ADDRESS_ONLY, .run = NULL},
    {"endbr64", "", .run = NULL},
    {"pause", "", .run = NULL},
    {"prefetchnta", "m8", ADDRESS_ONLY, .run = NULL},
    {"prefetcht0", "m8", ADDRESS_ONLY, .run = NULL},
    {"prefetcht1", "m8", ADDRESS_ONLY, .run = NULL},
    {"prefetcht2", "m8", ADDRESS_ONLY, .run = NULL},
    {"prefetchw", "m8", ADDRESS_ONLY, .run = NULL},
    {0},
};
