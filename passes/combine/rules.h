/* passes/combine/rules.h: the rules of instcombine. In an equation, C and D are constants. No rule reads a
 * value more often than the code that it replaces, since the value may be undef. */
#pragma once

#include "passes/analysis/simplify.h"
#include "passes/edit/flow.h"

typedef struct {
    const char *equation;
    Opcode first, last; /* the opcodes on which it is tried */
    /* NULL if it does not apply, and then nothing has changed. Otherwise what takes the instruction's place,
     * or the instruction itself if that was changed or erased. */
    Value *(*apply)(Editor *ed, Instruction *inst);
} Rule;

typedef struct {
    const Rule *rules;
    size_t count;
} RuleGroup;

#define ON(opcode) OP_##opcode, OP_##opcode
#define ON_ALL(first, last) OP_##first, OP_##last

extern const RuleGroup combine_arithmetic_rules, combine_bitwise_rules, combine_cast_rules,
    combine_comparison_rules, combine_choice_rules, combine_memory_rules;

enum { RULE_GROUP_COUNT = 6 };
extern const RuleGroup *const rule_groups[RULE_GROUP_COUNT];

/* Gives whether the rule applied. */
bool apply_rule(Editor *ed, const Rule *rule, Instruction *inst);
/* Simplifies, and applies rules, until neither does anything. */
void combine_instructions(Editor *ed);

static inline bool has_one_use(const Editor *ed, const Value *value) { return use_count(ed, value) == 1; }
static inline Value *with_constant(Editor *ed, Instruction *at, Opcode opcode, Flags flags, Value *value,
                                   uint64_t word) {
    return make_binary(ed, at, opcode, flags, value, int_constant(ed, value->type, (int64_t)word));
}
/* Changes the instruction in place, and gives it. */
Value *with_operand(Editor *ed, Instruction *inst, uint32_t index, Value *value);
/* The constant of the narrower type that the extension turns into this one, or NULL. */
Value *unextended(Editor *ed, const Value *constant, Opcode extension, const Type *narrow);
