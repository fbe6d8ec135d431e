/* One instruction, from its opcode to its attachments. */
#include "ir/parser.h"
#include "ir/print.h"

void index_opcodes(Parser *p) {
    Opcode *opcodes = NEW_ARRAY(&p->scratch, Opcode, OP_COUNT);
    for (Opcode opcode = 0; opcode < OP_COUNT; opcode++) {
        opcodes[opcode] = opcode;
        strmap_put(&p->scratch, &p->opcodes, str_of(op_info[opcode].spelling), &opcodes[opcode]);
    }
}

bool at_opcode(const Parser *p, Opcode *opcode) {
    const Opcode *found = at(p, TOKEN_WORD) ? strmap_get(&p->opcodes, p->token.name.text) : NULL;
    if (found) *opcode = *found;
    return found != NULL;
}

#define AS_SPELLING(name, spelling) {spelling, FLAG_##name},
static const Spelling flag_spellings[] = {IR_FLAGS(AS_SPELLING){"fast", FLAGS_FAST_MATH}, {0}};

void parse_flags(Parser *p, Instruction *inst) {
    const OpInfo *info = &op_info[inst->opcode];
    for (Name word = p->token.name; at(p, TOKEN_WORD) && !at_word(p, "ptr"); word = p->token.name) {
        Flags flags;
        if (!accept_spelling(p, flag_spellings, &flags)) return;
        if (flags & ~(info->flags & ~(Flags)FLAGS_TAIL))
            parse_error(p, word.where, "'%s' does not take '%.*s'", info->spelling, STR_ARG(word.text));
        inst->flags |= flags;
    }
}

Predicate parse_predicate(Parser *p, Opcode opcode) {
    Predicate end = opcode == OP_ICMP ? PREDICATE_COUNT : PREDICATE_EQ;
    for (Predicate predicate = opcode == OP_ICMP ? PREDICATE_EQ : PREDICATE_FALSE; predicate < end;
         predicate++)
        if (accept_word(p, predicate_spelling(predicate))) return predicate;
    expected(p, opcode == OP_ICMP ? "a predicate, such as 'eq'" : "a predicate, such as 'oeq'");
}

static void push_label(Parser *p) {
    push(p, use_local(p, expect_name(p, TOKEN_LOCAL, "a block's name"), type_plain(p->types, TYPE_LABEL)));
}

/* block = "label" local */
void push_block(Parser *p) {
    expect_word(p, "label");
    push_label(p);
}

void push_operands(Parser *p, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (i) expect(p, ',');
        push(p, parse_typed_value(p));
    }
}

/* pair = type value "," value */
static void push_pair(Parser *p) {
    const Type *type = parse_type(p);
    push(p, parse_value(p, type));
    expect(p, ',');
    push(p, parse_value(p, type));
}

/* branch = block | typed value "," block "," block */
static void parse_branch(Parser *p) {
    if (!at_word(p, "label")) {
        push_operands(p, 1);
        expect(p, ',');
        push_block(p);
        expect(p, ',');
    }
    push_block(p);
}

/* switch = typed value "," block "[" {typed constant "," block} "]" */
static void parse_switch(Parser *p) {
    push_operands(p, 1);
    expect(p, ',');
    push_block(p);
    expect(p, '[');
    while (!accept_token(p, ']')) {
        push(p, parse_typed_constant(p));
        expect(p, ',');
        push_block(p);
    }
}

/* phi = type ["[" value "," local "]" {"," "[" value "," local "]"}] */
static void parse_phi(Parser *p, Instruction *inst) {
    inst->value.type = parse_type(p);
    for (bool more = at(p, '['); more; more = accept_operand_comma(p)) {
        expect(p, '[');
        push(p, parse_value(p, inst->value.type));
        expect(p, ',');
        push_label(p);
        expect(p, ']');
    }
}

/* landingpad = type ["cleanup"] {("catch" | "filter") typed constant} */
static void parse_landing_pad(Parser *p, Instruction *inst) {
    inst->value.type = parse_type(p);
    if (accept_word(p, "cleanup")) inst->flags |= FLAG_CLEANUP;
    while (at_word(p, "catch") || at_word(p, "filter")) {
        bool is_filter = at_word(p, "filter");
        Location where = here(p);
        advance(p);
        Value *clause = parse_typed_constant(p);
        if (clause->type->kind != (is_filter ? TYPE_ARRAY : TYPE_POINTER))
            parse_error(p, where, "'catch' takes a pointer, and 'filter' an array");
        push(p, clause);
    }
}

static void push_token(Parser *p, const char *keyword) {
    expect_word(p, keyword);
    push(p, parse_value(p, type_plain(p->types, TYPE_TOKEN)));
}

/* unwind = "unwind" ("to" "caller" | block) */
static void parse_unwind(Parser *p, Instruction *inst) {
    expect_word(p, "unwind");
    inst->unwinds_to_caller = accept_word(p, "to");
    if (inst->unwinds_to_caller)
        expect_word(p, "caller");
    else
        push_block(p);
}

static void parse_indices(Parser *p, Instruction *inst) {
    while (accept_operand_comma(p)) {
        uint32_t index = (uint32_t)expect_number(p, UINT32_MAX);
        VEC_PUSH(p->arena, &inst->indices, index);
    }
}

static void parse_terminator(Parser *p, Instruction *inst) {
    switch (inst->opcode) {
    case OP_RET: {
        const Type *type = parse_result_type(p);
        if (type->kind != TYPE_VOID) push(p, parse_value(p, type));
        break;
    }
    case OP_BR: parse_branch(p); break;
    case OP_SWITCH: parse_switch(p); break;
    case OP_INDIRECTBR:
        push_operands(p, 1);
        expect(p, ',');
        push_block_list(p);
        break;
    case OP_INVOKE:
    case OP_CALLBR: parse_call(p, inst); break;
    case OP_RESUME: push_operands(p, 1); break;
    case OP_CATCHSWITCH:
        push_token(p, "within");
        push_block_list(p);
        parse_unwind(p, inst);
        break;
    case OP_CATCHRET:
        push_token(p, "from");
        expect_word(p, "to");
        push_block(p);
        break;
    case OP_CLEANUPRET:
        push_token(p, "from");
        parse_unwind(p, inst);
        break;
    default: break;
    }
}

/* blocks = "[" [block {"," block}] "]" */
void push_block_list(Parser *p) {
    expect(p, '[');
    FOR_LIST (p, ']') push_block(p);
}

static void parse_other(Parser *p, Instruction *inst) {
    switch (inst->opcode) {
    case OP_SELECT:
    case OP_INSERTELEMENT:
    case OP_SHUFFLEVECTOR: push_operands(p, 3); break;
    case OP_EXTRACTELEMENT: push_operands(p, 2); break;
    case OP_PHI: parse_phi(p, inst); break;
    case OP_EXTRACTVALUE:
    case OP_INSERTVALUE:
        push_operands(p, inst->opcode == OP_INSERTVALUE ? 2 : 1);
        parse_indices(p, inst);
        break;
    case OP_ALLOCA: parse_alloca(p, inst); break;
    case OP_GETELEMENTPTR:
        inst->element_type = parse_type(p);
        expect(p, ',');
        do push_operands(p, 1);
        while (accept_operand_comma(p));
        break;
    case OP_CALL: parse_call(p, inst); break;
    case OP_VA_ARG:
        push_operands(p, 1);
        expect(p, ',');
        inst->value.type = parse_type(p);
        break;
    case OP_LANDINGPAD: parse_landing_pad(p, inst); break;
    case OP_CATCHPAD:
    case OP_CLEANUPPAD:
        push_token(p, "within");
        expect(p, '[');
        FOR_LIST (p, ']') push(p, parse_argument(p, parse_type(p)));
        break;
    default: parse_access(p, inst);
    }
}

void finish_instruction(Parser *p, Instruction *inst, uint32_t base) {
    inst->operands = pop_values(p, base);
    inst->value.type = inst_result_type(p->module, inst);
    if (inst->value.type && inst->value.type->kind != TYPE_FUNCTION) return;
    const char *opcode = op_info[inst->opcode].spelling;
    if (inst->value.type) parse_error(p, inst->value.where, "'%s' cannot give a function", opcode);
    parse_error(p, inst->value.where, "'%s' cannot take %s with these operands", opcode,
                type_to_string(&p->scratch, inst_operand(inst, 0)->type));
}

/* instruction = ["tail" | "musttail" | "notail"] opcode flags operands {"," attachment} */
void parse_instruction(Parser *p, Instruction *inst) {
    if (!at_opcode(p, &inst->opcode)) {
        const Spelling *prefix = at(p, TOKEN_WORD) ? spelling_find(flag_spellings, p->token.name.text) : NULL;
        if (!prefix || !(prefix->number & FLAGS_TAIL)) expected(p, "an instruction");
        advance(p);
        if (!at_word(p, "call")) expected(p, "'call'");
        inst->flags = prefix->number;
        inst->opcode = OP_CALL;
    }
    advance(p);
    uint32_t base = p->stack.count;
    Form form = op_info[inst->opcode].form;
    parse_flags(p, inst);
    if (form == FORM_COMPARE) inst->predicate = parse_predicate(p, inst->opcode);
    switch (form) {
    case FORM_TERMINATOR: parse_terminator(p, inst); break;
    case FORM_UNARY: push_operands(p, 1); break;
    case FORM_CAST:
        push_operands(p, 1);
        expect_word(p, "to");
        inst->value.type = parse_type(p);
        break;
    case FORM_OTHER: parse_other(p, inst); break;
    default: push_pair(p);
    }
    finish_instruction(p, inst, base);
    while (p->previous_end[-1] == ',' || accept_token(p, ',')) parse_attachment(p, &inst->metadata);
}

bool accept_operand_comma(Parser *p) {
    return p->previous_end[-1] != ',' && accept_token(p, ',') && !at(p, TOKEN_METADATA_NAME);
}
