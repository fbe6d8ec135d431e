/* Fences and read-modify-writes. x86 orders all else by itself. */
#include "backends/x86_64/selector.h"

/* Gives what memory held, and leaves in the zero flag whether it was replaced. */
static Word compare_and_exchange(Selector *s, MirOperand address, Word expected, Word wanted) {
    MirOperand source = word_in_register(s, wanted, address.size);
    word_move(s, expected, RAX, address.size);
    MirInst *exchange = put2(s, I_CMPXCHG, source, address);
    exchange->reads = exchange->writes = REG_BIT(RAX);
    return word_of_physical(s, RAX, address.size);
}

static Scalar modified(Selector *s, RmwOperation operation, Scalar old, Scalar x) {
    /* clang-format off */
    static const struct {
        Opcode opcode;
        Intrinsic intrinsic;
    } rows[RMW_COUNT] = {
        [RMW_AND] = {.opcode = OP_AND}, [RMW_OR] = {.opcode = OP_OR}, [RMW_XOR] = {.opcode = OP_XOR},
        [RMW_FADD] = {.opcode = OP_FADD}, [RMW_FSUB] = {.opcode = OP_FSUB},
        [RMW_MAX] = {.intrinsic = INTRINSIC_SMAX}, [RMW_MIN] = {.intrinsic = INTRINSIC_SMIN},
        [RMW_UMAX] = {.intrinsic = INTRINSIC_UMAX}, [RMW_UMIN] = {.intrinsic = INTRINSIC_UMIN},
        [RMW_FMAX] = {.intrinsic = INTRINSIC_MAXNUM}, [RMW_FMIN] = {.intrinsic = INTRINSIC_MINNUM},
        [RMW_FMAXIMUM] = {.intrinsic = INTRINSIC_MAXIMUM}, [RMW_FMINIMUM] = {.intrinsic = INTRINSIC_MINIMUM},
        [RMW_USUB_SAT] = {.intrinsic = INTRINSIC_USUB_SAT},
    };
    /* clang-format on */
    Scalar result = old;
    if (rows[operation].opcode)
        return (old.kind == TYPE_INTEGER ? int_binary : float_arithmetic)(s, rows[operation].opcode, old, x);
    if (rows[operation].intrinsic) {
        (old.kind == TYPE_INTEGER ? integer_intrinsic : float_intrinsic)(s, rows[operation].intrinsic,
                                                                         (Scalar[]){old, x}, &result);
        return result;
    }
    if (operation == RMW_NAND) return int_with(s, OP_XOR, int_binary(s, OP_AND, old, x), -1);
    if (operation == RMW_USUB_COND) {
        result = int_binary(s, OP_SUB, old, x);
        return choose_if(s, int_compare(s, PREDICATE_UGE, old, x), result, old);
    }
    result = int_with(s, OP_ADD, old, operation == RMW_UINC_WRAP ? 1 : -1);
    /* Less one, a zero is the largest number, so it wraps too. */
    if (operation == RMW_UDEC_WRAP) return choose_if(s, int_compare(s, PREDICATE_UGE, result, x), x, result);
    return choose_if(s, int_compare(s, PREDICATE_UGE, old, x), int_number(s, old.width, 0), result);
}

static Scalar modify_in_loop(Selector *s, RmwOperation operation, MirOperand address, Scalar x) {
    Reg guess = new_general(s);
    word_move(s, load_scalar(s, int_number(s, x.width, 0), address).words[0], guess, address.size);
    MirBlock *again = mir_add_block(s->mir), *retry = mir_add_block(s->mir), *done = mir_add_block(s->mir);
    end_with_jump(s, again);
    s->block = again;
    Scalar old = int_of_word(s, x.width, register_word(guess, 0));
    Scalar wanted = reinterpret(s, modified(s, operation, reinterpret(s, old, x.kind), x), TYPE_INTEGER);
    Word found = compare_and_exchange(s, address, old.words[0], wanted.words[0]);
    end_with_branch(s, IF_NE, (MirEdge){retry, 1}, (MirEdge){done, 16});
    s->block = retry;
    word_move(s, found, guess, address.size);
    end_with_jump(s, again);
    s->block = done;
    return int_of_word(s, x.width, found);
}

static Scalar read_modify_write(Selector *s, const Instruction *inst, MirOperand address, Scalar x) {
    static const Mnemonic blind[RMW_COUNT] = {[RMW_ADD] = I_LOCK_ADD,
                                              [RMW_SUB] = I_LOCK_SUB,
                                              [RMW_AND] = I_LOCK_AND,
                                              [RMW_OR] = I_LOCK_OR,
                                              [RMW_XOR] = I_LOCK_XOR};
    RmwOperation operation = inst->rmw_operation;
    if (blind[operation] && !selected(s, &inst->value)->use_count) {
        put2(s, blind[operation], word_as_source(s, x.words[0], address.size), address);
        return x;
    }
    if (operation > RMW_SUB) return modify_in_loop(s, operation, address, x);
    if (operation == RMW_SUB) x = int_binary(s, OP_SUB, int_number(s, x.width, 0), x);
    MirOperand exchanged = word_copy(s, reinterpret(s, x, TYPE_INTEGER).words[0], address.size);
    put2(s, operation == RMW_XCHG ? I_XCHG : I_XADD, exchanged, address);
    return int_of_word(s, x.width, register_word(exchanged.reg, 0));
}

Lanes select_atomic(Selector *s, const Instruction *inst) {
    Lanes result = lanes_of_type(s, inst->value.type);
    if (inst->opcode == OP_FENCE) {
        bool is_global =
            inst->ordering == ORDERING_SEQ_CST && !str_equal(inst->sync_scope, STR("singlethread"));
        put0(s, is_global ? I_MFENCE : I_BARRIER);
        return result;
    }
    Lanes operand = lanes_of(s, inst_operand(inst, 1));
    Scalar x = operand.items[0];
    if (operand.count > 1 || !is_access_width(x.width) || inst->align < x.width / 8) {
        cannot_lower(s, "an atomic access that is wide, misaligned or of a vector");
        return result;
    }
    MirOperand address = sized(mode_of_pointer(s, inst_operand(inst, 0)), (uint8_t)(x.width / 8));
    if (inst->opcode == OP_ATOMICRMW)
        return one_lane(s, reinterpret(s, read_modify_write(s, inst, address, x), x.kind));
    result.items[0].words[0] =
        compare_and_exchange(s, address, x.words[0], word_of(s, inst_operand(inst, 2)));
    result.items[1] = bit_of_test(s, IF_E);
    return result;
}
