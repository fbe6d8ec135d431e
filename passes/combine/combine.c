#include "passes/analysis/effects.h"
#include "passes/combine/rules.h"

/* Should two rules ever undo each other, the pass still ends. */
enum { MAX_ROUNDS = 4, MAX_VISITS_EACH = 64 };

const RuleGroup *const rule_groups[RULE_GROUP_COUNT] = {&combine_arithmetic_rules, &combine_bitwise_rules,
                                                        &combine_cast_rules,       &combine_comparison_rules,
                                                        &combine_choice_rules,     &combine_memory_rules};

Value *with_operand(Editor *ed, Instruction *inst, uint32_t index, Value *value) {
    set_operand(ed, inst, index, value);
    return &inst->value;
}

Value *unextended(Editor *ed, const Value *constant, Opcode extension, const Type *narrow) {
    uint32_t width = type_scalar(narrow)->width;
    int64_t number;
    if (!is_int_constant(constant, &number)) return NULL;
    bool fits = extension == OP_SEXT ? as_signed((uint64_t)number, width) == number
                                     : as_unsigned(number, width_of(constant)) <= low_mask(width);
    return fits ? int_constant(ed, narrow, number) : NULL;
}

bool apply_rule(Editor *ed, const Rule *rule, Instruction *inst) {
    Value *result = inst->opcode >= rule->first && inst->opcode <= rule->last ? rule->apply(ed, inst) : NULL;
    if (result && result != &inst->value) replace(ed, inst, result);
    return result;
}

static void visit(Editor *ed, Instruction *inst) {
    if (!inst->block || !cfg_is_reachable(cfg_of(ed), inst->block) || simplify(ed, inst)) return;
    for (size_t i = 0; i < RULE_GROUP_COUNT; i++)
        for (size_t j = 0; j < rule_groups[i]->count; j++)
            if (apply_rule(ed, &rule_groups[i]->rules[j], inst)) return;
}

void combine_instructions(Editor *ed) {
    Instructions touched = {0};
    ed->watcher = &touched;
    bool is_settled = false;
    for (uint32_t round = 0; round < MAX_ROUNDS && !is_settled; round++) {
        is_settled = true;
        FOR_EACH_LIVE (inst, instructions_in_order(ed)) {
            visit(ed, inst);
            is_settled &= !touched.count;
            for (uint32_t i = 0; i < touched.count && i < MAX_VISITS_EACH; i++) visit(ed, touched.items[i]);
            touched.count = 0;
        }
    }
    ed->watcher = NULL;
}
