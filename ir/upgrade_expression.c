/* Constant expressions that do not stay as they are written. LLVM folds those of literals, and has retired
 * most kinds: as in its bitcode reader, one that is an operand becomes an instruction before its user. */
#include "ir/parser.h"
#include "ir/print.h"

bool is_retired_expression(Opcode opcode) {
    static const bool remains[OP_COUNT] = {[OP_ADD] = true,
                                           [OP_SUB] = true,
                                           [OP_XOR] = true,
                                           [OP_TRUNC] = true,
                                           [OP_PTRTOINT] = true,
                                           [OP_PTRTOADDR] = true,
                                           [OP_INTTOPTR] = true,
                                           [OP_BITCAST] = true,
                                           [OP_ADDRSPACECAST] = true,
                                           [OP_GETELEMENTPTR] = true,
                                           [OP_EXTRACTELEMENT] = true,
                                           [OP_INSERTELEMENT] = true,
                                           [OP_SHUFFLEVECTOR] = true};
    return !remains[opcode];
}

Value *fold_expression(Parser *p, const Instruction *inst) {
    Value *first = inst->operands.items[0];
    const Value *last = inst_operand(inst, inst->operands.count - 1);
    const Type *type = inst->value.type;
    /* What remains of a cast between typed pointers. */
    if (inst->opcode == OP_BITCAST && type->kind == TYPE_POINTER && first->type == type) return first;
    if (first->kind != VALUE_INTEGER || last->kind != VALUE_INTEGER || first->type != last->type ||
        type->kind != TYPE_INTEGER || inst->flags)
        return NULL;
    Bits a = ((const Constant *)first)->bits, b = ((const Constant *)last)->bits, result;
    if (inst->opcode == OP_ADD || inst->opcode == OP_SUB || inst->opcode == OP_XOR)
        result = (inst->opcode == OP_ADD   ? bits_add
                  : inst->opcode == OP_SUB ? bits_sub
                                           : bits_xor)(p->arena, a, b);
    else if (inst->opcode == OP_TRUNC && type->width < a.width)
        result = bits_zext(p->arena, a, type->width);
    else
        return NULL;
    Constant *constant = constant_of_bits(p->module, type, result);
    constant->value.where = inst->value.where;
    return &constant->value;
}

static bool is_division(Opcode opcode) { return opcode >= OP_UDIV && opcode <= OP_SREM; }

static bool holds_expression(const Value *value, bool (*is_sought)(Opcode)) {
    if (value->kind != VALUE_EXPRESSION) return false;
    const Instruction *expression = as_constant(value)->expression;
    FOR_EACH (operand, &expression->operands)
        if (holds_expression(*operand, is_sought)) return true;
    return is_sought(expression->opcode);
}

static Value *expand(Parser *p, Value *value, Instruction *position) {
    if (value->kind != VALUE_EXPRESSION) return value;
    Instruction *inst = ((Constant *)value)->expression;
    bool stays = !is_retired_expression(inst->opcode);
    FOR_EACH (operand, &inst->operands) {
        *operand = expand(p, *operand, position);
        stays &= (*operand)->kind != VALUE_INSTRUCTION;
    }
    if (stays) return value;
    do inst->value.name = str_of(arena_printf(p->arena, "constexpr.%u", p->body.expansions++));
    while (strmap_get(&p->body.locals.named, inst->value.name));
    inst->in_range = NULL;
    block_insert(position->block, position, inst);
    return &inst->value;
}

/* A phi's go at the end of the predecessor, unless they may trap, since other edges may leave it too. */
static void expand_incoming(Parser *p, Instruction *phi) {
    IntMap by_block = {0};
    for (uint32_t i = 0; i < phi->operands.count; i += 2) {
        Value **operand = &phi->operands.items[i];
        const Block *from = as_block(inst_operand(phi, i + 1));
        if (!holds_expression(*operand, is_retired_expression) || holds_expression(*operand, is_division) ||
            from->last->opcode == OP_CATCHSWITCH)
            continue;
        /* Two edges from one block must keep one value. */
        StrMap *by_text = intmap_get_pointer(&by_block, from->value.index);
        if (!by_text)
            intmap_put_pointer(&p->body_arena, &by_block, from->value.index,
                               by_text = NEW(&p->body_arena, StrMap));
        Str text = str_of(value_to_string(&p->body_arena, *operand));
        Value *known = strmap_get(by_text, text);
        *operand = known ? known : expand(p, *operand, from->last);
        strmap_put(&p->body_arena, by_text, text, *operand);
    }
}

void expand_retired_expressions(Parser *p) {
    Function *function = p->body.function;
    FOR_EACH (block, &function->blocks) {
        for (Instruction *inst = (*block)->first; inst; inst = inst->next) {
            if (inst->opcode == OP_PHI)
                expand_incoming(p, inst);
            else if (inst->opcode != OP_LANDINGPAD && inst->opcode != OP_CATCHPAD &&
                     inst->opcode != OP_CLEANUPPAD)
                FOR_EACH (operand, &inst->operands) *operand = expand(p, *operand, inst);
        }
    }
    function->value_count = function->arguments.count;
    FOR_EACH (block, &function->blocks)
        for (Instruction *inst = (*block)->first; inst; inst = inst->next)
            inst->value.index = function->value_count++;
}
