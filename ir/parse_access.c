/* The instructions that make or touch memory. */
#include "ir/parser.h"

/* alloca = type ["," typed value] ["," "align" number] ["," address space] */
void parse_alloca(Parser *p, Instruction *inst) {
    uint32_t space = 0;
    inst->element_type = parse_type(p);
    bool more = accept_operand_comma(p);
    if (more && !at_word(p, "align") && !at_word(p, "addrspace")) {
        push(p, parse_typed_value(p));
        more = accept_operand_comma(p);
    }
    if (more && accept_word(p, "align")) {
        inst->align = expect_alignment(p);
        more = accept_operand_comma(p);
    }
    if (more && !at_word(p, "addrspace")) expected(p, "'align', 'addrspace' or an attachment");
    if (more) space = parse_address_space(p, 0);
    inst->value.type = type_pointer(p->types, space);
}

static Ordering parse_ordering(Parser *p) {
    for (Ordering ordering = ORDERING_UNORDERED; ordering < ORDERING_COUNT; ordering++)
        if (accept_word(p, ordering_spelling(ordering))) return ordering;
    expected(p, "an ordering, such as 'seq_cst'");
}

static RmwOperation parse_rmw_operation(Parser *p) {
    for (RmwOperation operation = 0; operation < RMW_COUNT; operation++)
        if (accept_word(p, rmw_spelling(operation))) return operation;
    expected(p, "an operation, such as 'xchg'");
}

/* atomicity = ["syncscope" "(" string ")"] ordering, and a second ordering for cmpxchg */
static void parse_atomicity(Parser *p, Instruction *inst) {
    if (accept_word(p, "syncscope")) {
        expect(p, '(');
        inst->sync_scope = expect_string(p);
        expect(p, ')');
    }
    inst->ordering = parse_ordering(p);
    if (inst->opcode == OP_CMPXCHG) inst->failure_ordering = parse_ordering(p);
}

/* access = ["atomic"] flags [operation | type ","] operands [atomicity] ["," "align" number] */
void parse_access(Parser *p, Instruction *inst) {
    static const uint32_t operand_counts[OP_COUNT] = {
        [OP_LOAD] = 1, [OP_STORE] = 2, [OP_ATOMICRMW] = 2, [OP_CMPXCHG] = 3};
    bool is_plain = inst->opcode == OP_LOAD || inst->opcode == OP_STORE;
    bool says_atomic = is_plain && accept_word(p, "atomic");
    if (says_atomic) parse_flags(p, inst);
    if (inst->opcode == OP_ATOMICRMW) inst->rmw_operation = parse_rmw_operation(p);
    if (inst->opcode == OP_LOAD) {
        inst->value.type = parse_type(p);
        expect(p, ',');
    }
    push_operands(p, operand_counts[inst->opcode]);
    if (says_atomic || !is_plain) parse_atomicity(p, inst);
    while (inst->opcode != OP_FENCE && accept_operand_comma(p)) {
        expect_word(p, "align");
        inst->align = expect_alignment(p);
    }
    if (says_atomic && !inst->align)
        parse_error(p, inst->value.where, "an atomic load or store must state its alignment");
}

/* The defaults wait until every type has its size. The verifier rejects a type that has none. */
void resolve_alignments(Parser *p) {
    const Layout *layout = &p->module->layout;
    FOR_EACH (item, &p->unaligned) {
        Instruction *inst = *item;
        const Type *type = inst_accessed_type(inst);
        if (!type->is_sized) continue;
        if (inst->opcode == OP_ALLOCA)
            inst->align = layout_preferred_align(layout, type);
        else
            inst->align = inst->ordering ? layout_store_size(layout, type) : layout_abi_align(layout, type);
    }
}
