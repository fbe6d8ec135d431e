/* call, invoke and callbr. */
#include "ir/parser.h"

enum { MAX_CONVENTION = 1023, DEFAULT_RISCV_VECTOR_BITS = 128 };

/* convention = [keyword | "cc" number | "riscv_vls_cc" ["(" number ")"]] */
Str parse_convention(Parser *p) {
    uint32_t number = 0;
    Location where = here(p);
    if (accept_word(p, "cc")) {
        number = (uint32_t)expect_number(p, MAX_CONVENTION);
    } else if (accept_word(p, "riscv_vls_cc")) {
        uint32_t bits = DEFAULT_RISCV_VECTOR_BITS;
        if (accept_token(p, '(')) {
            bits = (uint32_t)expect_number(p, UINT32_MAX);
            expect(p, ')');
        }
        const Spelling *row =
            spelling_find(convention_spellings, str_of(arena_printf(&p->scratch, "riscv_vls_cc(%u)", bits)));
        if (!row) parse_error(p, where, "riscv_vls_cc takes a power of two from 32 to 65536");
        number = row->number;
    } else if (!at_word(p, "void") && !at_word(p, "ptr")) {
        accept_spelling(p, convention_spellings, &number);
    }
    if (!number) return (Str){0};
    const char *word = spelling_of(convention_spellings, number);
    return str_of(word ? word : arena_printf(p->arena, "cc %u", number));
}

Value *parse_argument(Parser *p, const Type *type) {
    if (type->kind != TYPE_METADATA) return parse_value(p, type);
    MetadataValue *wrapper = NEW(p->arena, MetadataValue);
    wrapper->value = (Value){.kind = VALUE_METADATA, .where = here(p), .type = type};
    wrapper->node = parse_metadata_operand(p);
    return &wrapper->value;
}

/* callee = value | "asm" ["sideeffect"] ["alignstack"] ["inteldialect"] ["unwind"] string "," string */
static Value *parse_callee(Parser *p, const Type *pointer) {
    Name name = p->token.name;
    if (accept_token(p, TOKEN_GLOBAL)) return use_global(p, name, pointer, true);
    if (!accept_word(p, "asm")) return parse_value(p, pointer);
    InlineAsm *assembly = NEW(p->arena, InlineAsm);
    assembly->value = (Value){.kind = VALUE_INLINE_ASM, .where = name.where, .type = pointer};
    assembly->has_side_effects = accept_word(p, "sideeffect");
    assembly->aligns_stack = accept_word(p, "alignstack");
    assembly->is_intel_dialect = accept_word(p, "inteldialect");
    assembly->may_unwind = accept_word(p, "unwind");
    assembly->code = expect_string(p);
    expect(p, ',');
    assembly->constraints = expect_string(p);
    return &assembly->value;
}

/* arguments = "(" [type attributes value {"," type attributes value}] [[","] "..."] ")" */
static void parse_arguments(Parser *p, Instruction *inst, Type *model) {
    VEC(AttrSet) attrs = {0};
    expect(p, '(');
    FOR_LIST (p, ')') {
        if (at(p, TOKEN_ELLIPSIS) && inst->flags & FLAG_MUSTTAIL &&
            p->body.function->global.value_type->is_variadic) {
            advance(p);
            expect(p, ')');
            break;
        }
        const Type *type = parse_type(p);
        AttrSet set = parse_value_attrs(p);
        VEC_PUSH(&p->body_arena, &attrs, set);
        VEC_PUSH(&p->body_arena, &model->members, type);
        push(p, parse_argument(p, type));
    }
    inst->call->argument_count = attrs.count;
    inst->call->argument_attrs = arena_copy(p->arena, attrs.items, attrs.count, sizeof(AttrSet));
}

/* bundles = "[" bundle {"," bundle} "]"; bundle = string "(" [typed value {"," typed value}] ")" */
static void parse_bundles(Parser *p, CallSite *call, uint32_t base) {
    do {
        Bundle bundle = {.tag = expect_string(p), .first = p->stack.count - base};
        expect(p, '(');
        FOR_LIST (p, ')') push(p, parse_argument(p, parse_type(p)));
        bundle.count = p->stack.count - base - bundle.first;
        VEC_PUSH(p->arena, &call->bundles, bundle);
    } while (list_goes_on(p, ']'));
}

/* call = convention attributes [address space] type callee arguments attributes [bundles], and then
 * "to" block "unwind" block for invoke, or "to" block blocks for callbr */
void parse_call(Parser *p, Instruction *inst) {
    CallSite *call = inst->call = NEW(p->arena, CallSite);
    uint32_t base = p->stack.count;
    call->convention = parse_convention(p);
    p->pointee = NULL;
    call->result_attrs = parse_value_attrs(p);
    uint32_t space = parse_address_space(p, p->module->layout.program_address_space);
    Location where = here(p);
    Type model = {.kind = TYPE_FUNCTION, .element = parse_result_type(p)};
    Value *callee = parse_callee(p, type_pointer(p->types, space));
    parse_arguments(p, inst, &model);
    push(p, callee);
    call->function_type =
        model.element->kind == TYPE_FUNCTION ? model.element : make_function_type(p, where, &model);
    parse_function_attrs(p, &call->attrs, NULL);
    if (accept_token(p, '[')) parse_bundles(p, call, base);
    if (inst->opcode == OP_CALL) return;
    expect_word(p, "to");
    push_block(p);
    if (inst->opcode == OP_CALLBR) {
        push_block_list(p);
    } else {
        expect_word(p, "unwind");
        push_block(p);
    }
}
