/* Calls: their arguments, bundles, inline assembly and guaranteed tail calls. */
#include "ir/spelling.h"
#include "ir/verifier.h"

static void verify_arguments(Verifier *v, const Instruction *inst) {
    const Type *type = inst->call->function_type;
    uint32_t count = inst->call->argument_count, wanted = type->members.count;
    REQUIRE(v, count == wanted || (count > wanted && type->is_variadic),
            "this call has %u arguments, but its type takes %u", count, wanted);
    for (uint32_t i = 0; i < wanted; i++)
        require_same_type(v, "an argument", operand_type(inst, i), type->members.items[i]);
    bool is_intrinsic = inst_intrinsic(inst);
    for (uint32_t i = 0; i < call_first_block(inst); i++) {
        TypeKind kind = operand_type(inst, i)->kind;
        REQUIRE(v, kind != TYPE_LABEL, "a block cannot be passed");
        REQUIRE(v, is_intrinsic || i >= wanted || (kind != TYPE_METADATA && kind != TYPE_TOKEN),
                "only an intrinsic can take %s", type_text(v, operand_type(inst, i)));
    }
    REQUIRE(v, is_intrinsic || type->element->kind != TYPE_TOKEN, "only an intrinsic can return a token");
}

static void verify_bundles(Verifier *v, const Instruction *inst) {
    /* The tags that may come once, and how many operands each takes. 0 is any number. */
    static const Spelling single[] = {{"deopt", 0},
                                      {"funclet", 1},
                                      {"gc-transition", 0},
                                      {"cfguardtarget", 1},
                                      {"ptrauth", 2},
                                      {"kcfi", 1},
                                      {"preallocated", 1},
                                      {"gc-live", 0},
                                      {"convergencectrl", 1},
                                      {"clang.arc.attachedcall", 0},
                                      {0}};
    bool seen[COUNT_OF(single)] = {0};
    FOR_EACH (bundle, &inst->call->bundles) {
        const Spelling *row = spelling_find(single, bundle->tag);
        if (!row) continue;
        REQUIRE(v, !seen[row - single], "a call can have only one \"%s\" bundle", row->word);
        REQUIRE(v, !row->number || bundle->count == row->number, "a \"%s\" bundle takes %u operands",
                row->word, row->number);
        seen[row - single] = true;
        if (!str_equal(bundle->tag, STR("funclet"))) continue;
        const Instruction *pad = as_instruction(inst_operand(inst, bundle->first));
        REQUIRE(v, pad && (pad->opcode == OP_CATCHPAD || pad->opcode == OP_CLEANUPPAD),
                "a \"funclet\" bundle takes a catchpad or a cleanuppad");
    }
}

/* The constraints say how many values go in and come out. */
static void verify_assembly(Verifier *v, const Instruction *inst, Str constraints) {
    uint32_t inputs = 0, outputs = 0;
    for (size_t i = 0; i < constraints.size; i++) {
        if (i && constraints.data[i - 1] != ',') continue;
        Str rest = str_after(constraints, i);
        bool is_output = rest.data[0] == '=' && !str_starts_with(rest, STR("=*"));
        outputs += is_output;
        inputs += !is_output && rest.data[0] != '~' && rest.data[0] != '!';
    }
    const Type *type = inst->call->function_type, *result = type->element;
    uint64_t results = result->kind == TYPE_STRUCT ? result->members.count : result->kind != TYPE_VOID;
    REQUIRE(v, !type->is_variadic && inputs == type->members.count && outputs == results,
            "the constraints have %u inputs and %u outputs, which does not fit %s", inputs, outputs,
            type_text(v, type));
}

static void verify_must_tail(Verifier *v, const Instruction *inst) {
    const Instruction *result = inst, *next = inst->next;
    if (next->opcode == OP_BITCAST && inst_operand(next, 0) == &inst->value) {
        result = next;
        next = next->next;
    }
    const Value *returned =
        next->opcode == OP_RET && next->operands.count ? inst_operand(next, 0) : &result->value;
    REQUIRE(v,
            next->opcode == OP_RET && (returned == &result->value || returned->kind == VALUE_UNDEF ||
                                       returned->kind == VALUE_POISON),
            "a musttail call must be followed by a 'ret' of its value");
    Str convention = inst->call->convention;
    REQUIRE(v, str_equal(convention, v->function->convention),
            "a musttail call must have its caller's calling convention");
    bool may_differ = str_equal(convention, STR("tailcc")) || str_equal(convention, STR("swifttailcc")) ||
                      inst_intrinsic(inst);
    if (!may_differ)
        require_same_type(v, "a musttail callee", inst->call->function_type, v->function->global.value_type);
}

void verify_call(Verifier *v, const Instruction *inst) {
    const Value *callee = call_callee(inst);
    const Function *function = as_function(callee);
    verify_arguments(v, inst);
    verify_bundles(v, inst);
    verify_attrs(v, function, inst);
    if (callee->kind == VALUE_INLINE_ASM)
        verify_assembly(v, inst, ((const InlineAsm *)callee)->constraints);
    else if (function && function->intrinsic)
        verify_intrinsic_call(v, inst, function);
    else
        REQUIRE(v, inst->opcode != OP_CALLBR, "callbr needs inline assembly or an intrinsic");
    if (inst->flags & FLAG_MUSTTAIL) verify_must_tail(v, inst);
}
