/* Operands and constants. */
#include "ir/parser.h"
#include "ir/print.h"

static void require_fit(Parser *p, Location where, bool fits, const char *what, const Type *type) {
    if (!fits) parse_error(p, where, "%s cannot have type %s", what, type_to_string(&p->scratch, type));
}

/* parts = [typed constant {"," typed constant}] closer */
static Constant *parse_aggregate(Parser *p, Location where, const Type *type, char closer) {
    uint32_t base = p->stack.count;
    uint64_t count = type_part_count(type), index = 0;
    FOR_LIST (p, closer) {
        Location part_where = here(p);
        if (index == count)
            parse_error(p, part_where, "too many elements for %s", type_to_string(&p->scratch, type));
        const Type *part = parse_type(p);
        require_type(p, part_where, "this element", part, type_part(type, index++));
        push(p, parse_constant(p, part));
    }
    if (index < count) parse_error(p, where, "too few elements for %s", type_to_string(&p->scratch, type));
    Constant *constant = constant_new(p->module, VALUE_AGGREGATE, type);
    constant->parts = pop_values(p, base);
    return constant;
}

static Constant *parse_bracketed(Parser *p, Location where, const Type *type) {
    if (accept_token(p, '[')) {
        require_fit(p, where, type->kind == TYPE_ARRAY, "an array", type);
        return parse_aggregate(p, where, type, ']');
    }
    bool has_angle = accept_token(p, '<');
    if (!accept_token(p, '{')) {
        require_fit(p, where, type->kind == TYPE_VECTOR && !type->is_scalable, "a list of lanes", type);
        return parse_aggregate(p, where, type, '>');
    }
    require_fit(p, where, type->kind == TYPE_STRUCT && !type->is_opaque && type->is_packed == has_angle,
                has_angle ? "a packed struct" : "a struct", type);
    Constant *constant = parse_aggregate(p, where, type, '}');
    if (has_angle) expect(p, '>');
    return constant;
}

/* in range = "inrange" offsets, after the keyword */
static const Range *parse_in_range(Parser *p) {
    Range *range = NEW(p->arena, Range);
    Location where = here(p);
    *range = parse_offsets(p);
    if (!bits_slt(range->low, range->high))
        parse_error(p, where, "the end of 'inrange' must be after its start");
    return range;
}

/* 0 for an instruction that never was a constant expression. */
static uint32_t expression_arity(Opcode opcode) {
    switch (opcode) {
    case OP_FNEG:
    case OP_EXTRACTVALUE:
    case OP_GETELEMENTPTR: return 1;
    case OP_EXTRACTELEMENT:
    case OP_INSERTVALUE: return 2;
    case OP_SELECT:
    case OP_INSERTELEMENT:
    case OP_SHUFFLEVECTOR: return 3;
    default: break;
    }
    Form form = op_info[opcode].form;
    return form == FORM_CAST ? 1 : form == FORM_BINARY || form == FORM_FLOAT || form == FORM_COMPARE ? 2 : 0;
}

static void parse_expression_operands(Parser *p, Instruction *inst) {
    if (inst->opcode == OP_GETELEMENTPTR) {
        inst->element_type = parse_type(p);
        expect(p, ',');
    }
    for (uint32_t i = 0; i < expression_arity(inst->opcode); i++) {
        if (i) expect(p, ',');
        push(p, parse_typed_constant(p));
    }
    if (op_info[inst->opcode].form == FORM_CAST) {
        expect_word(p, "to");
        inst->value.type = parse_type(p);
    }
    while (inst->opcode == OP_GETELEMENTPTR && accept_token(p, ',')) {
        accept_word(p, "inrange"); /* the older form, which LLVM's upgrade drops too */
        push(p, parse_typed_constant(p));
    }
    while ((inst->opcode == OP_EXTRACTVALUE || inst->opcode == OP_INSERTVALUE) && accept_token(p, ',')) {
        uint32_t index = (uint32_t)expect_number(p, UINT32_MAX);
        VEC_PUSH(p->arena, &inst->indices, index);
    }
}

/* expression = opcode flags [predicate] [in range] "(" operands ")" */
Value *parse_expression(Parser *p) {
    Opcode opcode;
    if (!at_opcode(p, &opcode) || !expression_arity(opcode)) expected(p, "a value");
    Instruction *inst = NEW(p->arena, Instruction);
    *inst = (Instruction){.value = {.kind = VALUE_INSTRUCTION, .where = here(p)}, .opcode = opcode};
    uint32_t base = p->stack.count;
    advance(p);
    parse_flags(p, inst);
    if (op_info[opcode].form == FORM_COMPARE) inst->predicate = parse_predicate(p, opcode);
    if (opcode == OP_GETELEMENTPTR && accept_word(p, "inrange")) inst->in_range = parse_in_range(p);
    expect(p, '(');
    parse_expression_operands(p, inst);
    expect(p, ')');
    finish_instruction(p, inst, base);
    p->body.has_retired_expressions |= is_retired_expression(opcode);
    Value *folded = fold_expression(p, inst);
    if (folded) return folded;
    Constant *constant = constant_new(p->module, VALUE_EXPRESSION, inst->value.type);
    constant->value.where = inst->value.where;
    constant->expression = inst;
    return &constant->value;
}

/* What follows the keyword of a pointer that is made from others. */
static Constant *parse_derived_pointer(Parser *p, ValueKind kind, const Type *type) {
    Constant *constant = constant_new(p->module, kind, type);
    uint32_t base = p->stack.count;
    if (kind == VALUE_PTRAUTH || kind == VALUE_BLOCK_ADDRESS) expect(p, '(');
    if (kind == VALUE_PTRAUTH) {
        FOR_LIST (p, ')') push(p, parse_typed_constant(p));
    } else {
        push(p, use_global(p, expect_name(p, TOKEN_GLOBAL, "a function"), type, false));
    }
    if (kind == VALUE_BLOCK_ADDRESS) {
        expect(p, ',');
        BlockAddress address = {constant, expect_name(p, TOKEN_LOCAL, "a block")};
        VEC_PUSH(&p->scratch, &p->block_addresses, address);
        push(p, NULL);
        expect(p, ')');
    }
    constant->parts = pop_values(p, base);
    return constant;
}

/* splat = "splat" "(" typed constant ")", after the keyword */
static Constant *parse_splat(Parser *p, Location where, const Type *type) {
    require_fit(p, where, type->kind == TYPE_VECTOR, "a splat", type);
    Constant *constant = constant_new(p->module, VALUE_SPLAT, type);
    expect(p, '(');
    Value *element = parse_typed_constant(p);
    require_type(p, where, "the splat's element", element->type, type->element);
    VEC_PUSH(p->arena, &constant->parts, element);
    expect(p, ')');
    return constant;
}

/* NULL if no such keyword is next. */
static Constant *parse_keyword_constant(Parser *p, Location where, const Type *type) {
    bool is_true = accept_word(p, "true");
    if (is_true || accept_word(p, "false")) {
        require_fit(p, where, type_is_integer_of(type, 1), "a truth value", type);
        return constant_of_bits(p->module, type, bits_from_u64(p->arena, 1, is_true));
    }
    if (accept_word(p, "null")) {
        require_fit(p, where, type->kind == TYPE_POINTER, "null", type);
        return constant_zero(p->module, type);
    }
    if (accept_word(p, "none")) {
        require_fit(p, where, type->kind == TYPE_TOKEN, "none", type);
        return constant_zero(p->module, type);
    }
    if (accept_word(p, "zeroinitializer")) {
        require_fit(p, where, type->kind != TYPE_X86_AMX, "zeroinitializer", type);
        check_memory(p, where);
        return constant_zero(p->module, type);
    }
    if (accept_word(p, "undef")) return constant_new(p->module, VALUE_UNDEF, type);
    if (accept_word(p, "poison")) return constant_new(p->module, VALUE_POISON, type);
    if (accept_word(p, "splat")) return parse_splat(p, where, type);
    if (accept_word(p, "c")) {
        Constant *string = constant_new(p->module, VALUE_STRING, type);
        string->text = expect_string(p);
        require_type(p, where, "this string",
                     type_array(p->types, type_integer(p->types, 8), string->text.size), type);
        return string;
    }
    uint32_t kind;
    if (!accept_spelling(p, derived_pointer_spellings, &kind)) return NULL;
    require_fit(p, where, type->kind == TYPE_POINTER, "an address", type);
    return parse_derived_pointer(p, (ValueKind)kind, type);
}

/* NULL if what is next can only be an expression. */
static Constant *parse_literal(Parser *p, Location where, const Type *type) {
    if (at(p, TOKEN_INTEGER)) {
        require_fit(p, where, type->kind == TYPE_INTEGER, "an integer", type);
        return constant_of_bits(p->module, type, parse_integer(p, type->width));
    }
    if (at(p, TOKEN_FLOAT)) {
        require_fit(p, where, type_is_float(type), "a float", type);
        return constant_of_bits(p->module, type, parse_float(p, type));
    }
    if (at(p, '[') || at(p, '<') || at(p, '{')) return parse_bracketed(p, where, type);
    return parse_keyword_constant(p, where, type);
}

Value *parse_constant(Parser *p, const Type *type) {
    Name name = p->token.name;
    if (accept_token(p, TOKEN_GLOBAL)) return use_global(p, name, type, false);
    if (at(p, TOKEN_LOCAL)) expected(p, "a constant");
    require_fit(p, name.where, type->kind > TYPE_METADATA && type->kind != TYPE_FUNCTION, "a constant", type);
    nest(p);
    Constant *literal = parse_literal(p, name.where, type);
    if (literal) literal->value.where = name.where;
    Value *value = literal ? &literal->value : parse_expression(p);
    require_type(p, name.where, "this expression", value->type, type);
    p->nesting--;
    return value;
}

Value *parse_value(Parser *p, const Type *type) {
    Name name = p->token.name;
    if (!p->body.function || !accept_token(p, TOKEN_LOCAL)) return parse_constant(p, type);
    require_fit(p, name.where, type->kind != TYPE_FUNCTION && type->kind != TYPE_METADATA, "a value", type);
    return use_local(p, name, type);
}

Value *parse_typed_value(Parser *p) { return parse_value(p, parse_type(p)); }

Value *parse_typed_constant(Parser *p) { return parse_constant(p, parse_type(p)); }

static const Symbols *index_blocks(Parser *p, IntMap *known, const Function *function) {
    Symbols *blocks = intmap_get_pointer(known, function->global.value.index);
    if (blocks) return blocks;
    blocks = NEW(&p->scratch, Symbols);
    FOR_EACH (block, &function->blocks)
        symbols_put(&p->scratch, blocks, value_name(&(*block)->value), *block);
    intmap_put_pointer(&p->scratch, known, function->global.value.index, blocks);
    return blocks;
}

void resolve_block_addresses(Parser *p) {
    IntMap known = {0};
    FOR_EACH (address, &p->block_addresses) {
        Value **parts = address->constant->parts.items;
        const Function *function = as_function(parts[0]);
        parts[1] = function ? symbols_get(index_blocks(p, &known, function), address->block) : NULL;
        if (!parts[1])
            parse_error(p, address->block.where, "%s has no such block",
                        value_to_string(&p->scratch, parts[0]));
    }
}
