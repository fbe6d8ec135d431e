/* A function's blocks, and the names of its values. A value that is used before its definition is made at
 * once and filled in later, so that no operand is ever patched. */
#include "ir/parser.h"
#include "ir/print.h"

static bool is_defined(const Value *local) {
    if (local->kind == VALUE_BLOCK) return ((const Block *)local)->function != NULL;
    return local->kind == VALUE_ARGUMENT || ((const Instruction *)local)->block;
}

static void bind_local(Parser *p, Name name, Value *value) {
    value_set_name(value, name);
    value->where = name.where;
    symbols_put(&p->body_arena, &p->body.locals, name, value);
}

Value *use_local(Parser *p, Name name, const Type *type) {
    Value *value = symbols_get(&p->body.locals, name);
    if (value) {
        if (value->type != type)
            require_type(p, name.where, value_to_string(&p->scratch, value), value->type, type);
        return value;
    }
    value = type->kind == TYPE_LABEL ? &block_new(p->module)->value
                                     : &inst_new(p->module, OP_UNREACHABLE, type, NULL, 0)->value;
    bind_local(p, name, value);
    VEC_PUSH(&p->body_arena, &p->body.forward, value);
    return value;
}

/* What earlier uses made of `name`, or NULL if there were none. */
static Value *claim(Parser *p, Name name, const Type *type) {
    Value *value = symbols_get(&p->body.locals, name);
    if (!value) return NULL;
    if (is_defined(value))
        parse_error(p, name.where, "%s is defined twice", value_to_string(&p->scratch, value));
    if (value->type != type)
        parse_error(p, name.where, "%s has type %s, but line %u uses it as %s",
                    value_to_string(&p->scratch, value), type_to_string(&p->scratch, type),
                    source_position(p->source, value->where).line, type_to_string(&p->scratch, value->type));
    return value;
}

void define_argument(Parser *p, Argument *argument, Name name) {
    name = take_number(p, name, &p->body.next_number);
    claim(p, name, argument->value.type);
    bind_local(p, name, &argument->value);
}

static Instruction *define_instruction(Parser *p, Name name, const Instruction *parsed) {
    TypeKind kind = parsed->value.type->kind;
    if (kind == TYPE_LABEL || kind == TYPE_METADATA)
        parse_error(p, name.where, "an instruction cannot give a label or metadata");
    if (kind == TYPE_VOID) {
        if (name.text.size)
            parse_error(p, name.where, "an instruction that gives no value cannot have a name");
        return arena_copy(p->arena, parsed, 1, sizeof *parsed);
    }
    name = take_number(p, name, &p->body.next_number);
    Instruction *inst = (Instruction *)claim(p, name, parsed->value.type);
    if (!inst) inst = NEW(p->arena, Instruction);
    *inst = *parsed;
    bind_local(p, name, &inst->value);
    return inst;
}

/* statement = {record} [local "="] instruction */
static Instruction *parse_statement(Parser *p) {
    Instruction parsed = {.value.kind = VALUE_INSTRUCTION};
    for (DebugRecord **last = &parsed.debug_records; at(p, TOKEN_RECORD); last = &(*last)->next)
        *last = parse_debug_record(p);
    Name name = at(p, TOKEN_LOCAL) ? p->token.name : (Name){.where = here(p)};
    if (accept_token(p, TOKEN_LOCAL)) expect(p, '=');
    parsed.value.where = name.where;
    parse_instruction(p, &parsed);
    Instruction *inst = define_instruction(p, name, &parsed);
    inst->value.index = p->body.function->value_count++;
    if (!inst->align && inst_accessed_type(inst)) VEC_PUSH(&p->scratch, &p->unaligned, inst);
    if (inst->call && as_global(call_callee(inst)) && is_intrinsic_name(call_callee(inst)->name))
        VEC_PUSH(&p->scratch, &p->intrinsic_calls, inst);
    return inst;
}

/* block = [label] {statement}, up to a terminator */
static void parse_block(Parser *p) {
    Name name = at(p, TOKEN_LABEL) ? p->token.name : (Name){.where = here(p)};
    accept_token(p, TOKEN_LABEL);
    name = take_number(p, name, &p->body.next_number);
    Block *block = (Block *)claim(p, name, type_plain(p->types, TYPE_LABEL));
    if (!block) block = block_new(p->module);
    bind_local(p, name, &block->value);
    function_append(p->body.function, block);
    do {
        if (at(p, TOKEN_LABEL) || at(p, '}'))
            expected(p, "a terminator, such as 'br' or 'ret', to end the block");
        block_insert(block, NULL, parse_statement(p));
    } while (op_info[block->last->opcode].form != FORM_TERMINATOR);
}

/* order = ("uselistorder" typed value | "uselistorder_bb" global "," local) "," "{" number {"," number} "}"
 * It has no meaning, and is dropped. */
void parse_use_list_order(Parser *p) {
    if (accept_word(p, "uselistorder")) {
        parse_typed_value(p);
    } else {
        expect_word(p, "uselistorder_bb");
        expect_name(p, TOKEN_GLOBAL, "a function");
        expect(p, ',');
        expect_name(p, TOKEN_LOCAL, "a block");
    }
    expect(p, ',');
    expect(p, '{');
    do expect_number(p, UINT32_MAX);
    while (list_goes_on(p, '}'));
}

/* body = "{" block {block} {order} "}" */
void parse_body(Parser *p) {
    expect(p, '{');
    do {
        if (at(p, TOKEN_END)) expected(p, "'}'");
        parse_block(p);
    } while (!at(p, '}') && !at_word(p, "uselistorder"));
    while (at_word(p, "uselistorder")) parse_use_list_order(p);
    expect(p, '}');
    FOR_EACH (value, &p->body.forward)
        if (!is_defined(*value))
            parse_error(p, (*value)->where, "%s is never defined", value_to_string(&p->scratch, *value));
    if (p->body.has_retired_expressions) expand_retired_expressions(p);
}
