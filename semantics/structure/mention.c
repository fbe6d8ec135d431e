#include "semantics/structure/mention.h"

static bool names_function(const Value *value, const Function *function) {
    const Constant *constant = value ? as_constant(value) : NULL;
    if (!constant) return value == &function->global.value;
    const Values *parts = constant->expression ? &constant->expression->operands : &constant->parts;
    FOR_EACH (part, parts)
        if (names_function(*part, function)) return true;
    return false;
}

static bool is_named(const Function *function, bool counts_calls) {
    const Module *module = function->global.module;
    FOR_EACH (global, &module->globals)
        if (names_function((*global)->initializer, function)) return true;
    FOR_EACH (user, &module->functions) {
        if (names_function((*user)->personality, function) || names_function((*user)->prefix, function) ||
            names_function((*user)->prologue, function))
            return true;
        FOR_EACH (block, &(*user)->blocks)
            FOR_EACH_INSTRUCTION (inst, *block)
                for (uint32_t i = 0; i < inst->operands.count; i++) {
                    const Value *operand = inst_operand(inst, i);
                    if (!names_function(operand, function)) continue;
                    if (counts_calls || !inst->call || i != inst->call->argument_count ||
                        operand != &function->global.value ||
                        !str_equal(inst->call->convention, function->convention))
                        return true;
                }
    }
    return false;
}

bool function_is_named(const Function *function) { return is_named(function, true); }

bool keeps_its_convention_to_itself(const Function *function) {
    return global_is_local(&function->global) && !is_named(function, false);
}
