/* passes/transform/lower_expect.c: turns llvm.expect into the weights of the branches that test it. */
#include "passes/edit/debug.h"
#include "passes/edit/match.h"
#include "passes/transform/passes.h"

enum { LIKELY_WEIGHT = 2000, UNLIKELY_WEIGHT = 1 };

static void weigh_branches(Editor *ed, const Value *condition, bool is_likely) {
    const Type *word = type_integer(ed->types, 32);
    FOR_EACH_LIVE (user, users_of(ed, condition)) {
        if (!is_branch(user)) continue;
        Metadata *fields[] = {
            metadata_of_text(ed, STR("branch_weights")),
            metadata_of_value(ed, int_constant(ed, word, is_likely ? LIKELY_WEIGHT : UNLIKELY_WEIGHT)),
            metadata_of_value(ed, int_constant(ed, word, is_likely ? UNLIKELY_WEIGHT : LIKELY_WEIGHT))};
        attach(ed, user, STR("prof"), new_tuple(ed, fields, COUNT_OF(fields)));
    }
}

static void weigh_tests(Editor *ed, const Instruction *call) {
    Bits expected, compared;
    if (!is_bits(operand(call, 1), &expected)) return;
    weigh_branches(ed, &call->value, !bits_is_zero(expected));
    FOR_EACH_LIVE (user, users_of(ed, &call->value))
        if (user->opcode == OP_ICMP && is_bits(operand(user, 1), &compared))
            weigh_branches(ed, &user->value, predicate_holds(user->predicate, expected, compared));
}

void run_lower_expect(Editor *ed) {
    FOR_EACH_LIVE (inst, instructions_in_order(ed)) {
        if (as_intrinsic(&inst->value, INTRINSIC_EXPECT)) weigh_tests(ed, inst);
        if (as_intrinsic(&inst->value, INTRINSIC_EXPECT) ||
            as_intrinsic(&inst->value, INTRINSIC_EXPECT_WITH_PROBABILITY))
            replace(ed, inst, operand(inst, 0));
    }
}
