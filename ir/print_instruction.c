#include "ir/printer.h"

static void print_flags(Text *out, Flags flags) {
    if ((flags & FLAGS_FAST_MATH) == FLAGS_FAST_MATH) {
        put(out, " fast");
        flags &= ~(Flags)FLAGS_FAST_MATH;
    }
    for (; flags; flags &= flags - 1) text_printf(out, " %s", flag_spelling((Flag)(flags & -flags)));
}

static void print_opcode(Text *out, const Instruction *inst) {
    if (inst->flags & FLAGS_TAIL) text_printf(out, "%s ", flag_spelling((Flag)(inst->flags & FLAGS_TAIL)));
    put(out, op_info[inst->opcode].spelling);
    if (inst->ordering && (inst->opcode == OP_LOAD || inst->opcode == OP_STORE)) put(out, " atomic");
    print_flags(out, inst->flags & ~(Flags)(FLAGS_TAIL | FLAG_CLEANUP));
    if (op_info[inst->opcode].form == FORM_COMPARE)
        text_printf(out, " %s", predicate_spelling(inst->predicate));
    if (inst->opcode == OP_ATOMICRMW) text_printf(out, " %s", rmw_spelling(inst->rmw_operation));
}

/* `before`, then the operands from `first` up to `end`, with their types. */
static void print_operands(Text *out, const char *before, const Instruction *inst, uint32_t first,
                           uint32_t end) {
    put(out, before);
    print_typed_values(out, &inst->operands, first, end - first);
}

static void print_bare_operand(Text *out, const char *before, const Instruction *inst, uint32_t index) {
    put(out, before);
    print_value(out, inst_operand(inst, index));
}

static void print_type_after(Text *out, const char *before, const Type *type) {
    put(out, before);
    print_type(out, type);
}

/* The form that most instructions and all expressions have. */
static void print_plain(Text *out, const Instruction *inst) {
    const Type *first = inst->opcode == OP_LOAD ? inst->value.type : inst->element_type;
    if (first) print_type(out, first);
    print_operands(out, first && inst->operands.count ? ", " : "", inst, 0, inst->operands.count);
    if (op_info[inst->opcode].form == FORM_CAST) print_type_after(out, " to ", inst->value.type);
    if (inst->opcode == OP_VA_ARG) print_type_after(out, ", ", inst->value.type);
    FOR_EACH (index, &inst->indices) text_printf(out, ", %u", *index);
}

void print_expression(Text *out, const Instruction *inst) {
    print_opcode(out, inst);
    if (inst->in_range)
        text_printf(out, " inrange(%" PRId64 ", %" PRId64 ")", bits_to_i64(inst->in_range->low),
                    bits_to_i64(inst->in_range->high));
    put(out, " (");
    print_plain(out, inst);
    put(out, ")");
}

static void print_bundles(Text *out, const Instruction *inst) {
    for (uint32_t i = 0; i < inst->call->bundles.count; i++) {
        const Bundle *bundle = &inst->call->bundles.items[i];
        put(out, i ? ", " : " [ ");
        print_string(out, bundle->tag);
        print_operands(out, "(", inst, bundle->first, bundle->first + bundle->count);
        put(out, i + 1 < inst->call->bundles.count ? ")" : ") ]");
    }
}

static void print_call(Text *out, const Instruction *inst) {
    const CallSite *call = inst->call;
    const Global *caller = inst->block ? &inst->block->function->global : NULL;
    if (call->convention.size) text_printf(out, " %.*s", STR_ARG(call->convention));
    print_attrs(out, &call->result_attrs);
    print_address_space(out, call_callee(inst)->type,
                        caller ? caller->module->layout.program_address_space : 0);
    print_type_after(out, " ", call->function_type->is_variadic ? call->function_type : inst->value.type);
    print_bare_operand(out, " ", inst, call->argument_count);
    put(out, "(");
    for (uint32_t i = 0; i < call->argument_count; i++) {
        print_type_after(out, i ? ", " : "", inst_operand(inst, i)->type);
        print_attrs(out, &call->argument_attrs[i]);
        print_bare_operand(out, " ", inst, i);
    }
    if (inst->flags & FLAG_MUSTTAIL && caller && caller->value_type->is_variadic)
        put(out, call->argument_count ? ", ..." : "...");
    put(out, ")");
    print_attrs(out, &call->attrs);
    print_bundles(out, inst);
    if (inst->opcode == OP_CALL) return;
    uint32_t first = call_first_block(inst);
    print_operands(out, " to ", inst, first, first + 1);
    print_operands(out, inst->opcode == OP_INVOKE ? " unwind " : " [", inst, first + 1, inst->operands.count);
    if (inst->opcode == OP_CALLBR) put(out, "]");
}

static void print_funclet_instruction(Text *out, const Instruction *inst) {
    Opcode opcode = inst->opcode;
    uint32_t count = inst->operands.count;
    bool leaves = opcode == OP_CATCHRET || opcode == OP_CLEANUPRET,
         unwinds = opcode == OP_CATCHSWITCH || opcode == OP_CLEANUPRET;
    uint32_t end = count - (unwinds && !inst->unwinds_to_caller);
    print_bare_operand(out, leaves ? " from " : " within ", inst, 0);
    if (opcode != OP_CLEANUPRET) print_operands(out, leaves ? " to " : " [", inst, 1, end);
    if (!leaves) put(out, "]");
    if (unwinds)
        print_operands(out, inst->unwinds_to_caller ? " unwind to caller" : " unwind ", inst, end, count);
}

static void print_access_tail(Text *out, const Instruction *inst) {
    if (inst->sync_scope.size) {
        put(out, " syncscope(");
        print_string(out, inst->sync_scope);
        put(out, ")");
    }
    if (inst->ordering) text_printf(out, " %s", ordering_spelling(inst->ordering));
    if (inst->failure_ordering) text_printf(out, " %s", ordering_spelling(inst->failure_ordering));
    if (inst->align) text_printf(out, ", align %" PRIu64, inst->align);
    if (inst->opcode == OP_ALLOCA && inst->value.type->address_space) {
        put(out, ",");
        print_address_space(out, inst->value.type, 0);
    }
}

static void print_usual(Text *out, const Instruction *inst) {
    Form form = op_info[inst->opcode].form;
    if (form == FORM_BINARY || form == FORM_FLOAT || form == FORM_COMPARE) {
        print_operands(out, " ", inst, 0, 1);
        print_bare_operand(out, ", ", inst, 1);
        return;
    }
    if (inst->operands.count || inst->element_type) put(out, " ");
    print_plain(out, inst);
    print_access_tail(out, inst);
}

void print_instruction(Text *out, const Instruction *inst) {
    uint32_t count = inst->operands.count;
    if (inst->value.name.size) {
        print_value(out, &inst->value);
        put(out, " = ");
    }
    print_opcode(out, inst);
    switch (inst->opcode) {
    case OP_RET: print_operands(out, count ? " " : " void", inst, 0, count); break;
    case OP_SWITCH:
        print_operands(out, " ", inst, 0, 2);
        put(out, " [");
        for (uint32_t i = 2; i < count; i += 2) print_operands(out, " ", inst, i, i + 2);
        put(out, " ]");
        break;
    case OP_INDIRECTBR:
        print_operands(out, " ", inst, 0, 1);
        print_operands(out, ", [", inst, 1, count);
        put(out, "]");
        break;
    case OP_PHI:
        print_type_after(out, " ", inst->value.type);
        for (uint32_t i = 0; i < count; i += 2) {
            print_bare_operand(out, i ? ", [ " : " [ ", inst, i);
            print_bare_operand(out, ", ", inst, i + 1);
            put(out, " ]");
        }
        break;
    case OP_LANDINGPAD:
        print_type_after(out, " ", inst->value.type);
        print_flags(out, inst->flags);
        for (uint32_t i = 0; i < count; i++)
            print_operands(out, inst_operand(inst, i)->type->kind == TYPE_ARRAY ? " filter " : " catch ",
                           inst, i, i + 1);
        break;
    case OP_CALL:
    case OP_INVOKE:
    case OP_CALLBR: print_call(out, inst); break;
    case OP_CATCHSWITCH:
    case OP_CATCHRET:
    case OP_CLEANUPRET:
    case OP_CATCHPAD:
    case OP_CLEANUPPAD: print_funclet_instruction(out, inst); break;
    default: print_usual(out, inst);
    }
}
