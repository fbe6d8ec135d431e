#include "semantics/interpreter/float.h"

#include "semantics/interpreter/float_kernel.h"
#include "semantics/interpreter/machine.h"

/* The first scalar type within it. An aggregate that may carry flags or nofpclass has no other. */
static const Type *first_scalar(const Type *type) {
    while (type->kind == TYPE_VECTOR || (type_is_aggregate(type) && type_part_count(type)))
        type = type_part(type, 0);
    return type;
}

static const FloatFormat *format_of(const Type *type) { return float_format(first_scalar(type)->kind); }

static const Value *operand_of(const Instruction *inst, uint32_t index) {
    return inst_operand(inst, inst->opcode == OP_ATOMICRMW ? 1 : index);
}

static FloatStep step_at(Use *use, uint32_t lane) {
    const Instruction *inst = use->recipe->inst;
    return (FloatStep){.use = use,
                       .arena = &use->m->heap,
                       .inst = inst,
                       .lane = lane,
                       .to = format_of(inst->value.type),
                       .width = use->recipe->shape->lanes[use->lane].width};
}

static Lane finish(const FloatStep *step, Lane result) {
    if (!step->to) return result;
    result = step_check_flags(step, step->to, result, NULL);
    return is_poison(result) ? result
                             : lane_of(step_loosen_sign(step, FLOAT_CHOICE_RESULT_SIGN, result.bits));
}

/* No operand is poison. */
static Lane take_step(FloatStep *step, const FloatRow *row, const Lane *in, uint32_t count) {
    step->from = format_of(operand_of(step->inst, 0)->type);
    for (uint32_t i = 0; i < count; i++) {
        const Value *operand =
            operand_of(step->inst, row->reduces ? step->use->recipe->operand_count - 1 : i);
        step->in[i] = in[i].bits;
        if (!format_of(operand->type)) continue;
        Lane checked = step_check_flags(step, step->from, in[i], operand);
        if (is_poison(checked)) return checked;
        if (!row->keeps_bits) step->in[i] = step_read(step, in[i].bits);
        step->float_count++;
    }
    return finish(step, row->kernel(step, row));
}

static Lane rule_float(Use *use, uint32_t lane) {
    const Recipe *recipe = use->recipe;
    FloatStep step = step_at(use, lane);
    /* The exponents of frexp follow its fractions. */
    uint32_t lanes = recipe->operands[0].count;
    if (lane >= lanes) step.to = NULL;
    Lane in[MAX_FLOAT_OPERANDS];
    if (!use_operands(use, lane % lanes, recipe->operand_count, in)) return in[0];
    return take_step(&step, recipe->float_row, in, recipe->operand_count);
}

static Lane rule_float_reduction(Use *use, uint32_t lane) {
    const Recipe *recipe = use->recipe;
    uint32_t vector = recipe->operand_count - 1, count = recipe->operands[vector].count;
    Lane pair[2] = {use_operand(use, 0, lane)};
    if (!vector && count == 1) {
        FloatStep step = step_at(use, lane);
        return finish(&step, pair[0]);
    }
    for (uint32_t i = vector ? 0 : 1; i < count && !is_poison(pair[0]) && spend(use->m, 1); i++) {
        FloatStep step = step_at(use, i);
        pair[1] = use_operand(use, vector, i);
        pair[0] = is_poison(pair[1]) ? pair[1] : take_step(&step, recipe->float_row, pair, 2);
    }
    return pair[0];
}

static Lane kernel_flags(Use *use, const Lane *in) {
    FloatStep step = step_at(use, use->lane);
    return finish(&step, in[0]);
}

static bool is_modelled(Machine *m, const Type *type) {
    return first_scalar(type)->kind != TYPE_PPC_FP128 || unsupported(m, "arithmetic on ppc_fp128");
}

static void note_licence(Machine *m, const Instruction *inst) {
    if (inst->flags & (FLAG_REASSOC | FLAG_CONTRACT | FLAG_ARCP | FLAG_AFN))
        m->run.licence = "what reassoc, contract, arcp or afn allows";
    FOR_EACH (attachment, &inst->metadata)
        if (str_equal(attachment->kind, STR("fpmath"))) m->run.licence = "what !fpmath allows";
}

static Content compute(Machine *m, const Instruction *inst, Recipe recipe) {
    recipe.inst = inst;
    recipe.origin = inst->block ? &inst->value : m->current;
    recipe.shape = shape_of(m, inst->value.type);
    if (!recipe.shape || !is_modelled(m, inst->value.type)) return (Content){0};
    note_licence(m, inst);
    Content result = content_compute(m, &recipe);
    if (m->options->company && m->run.licence && !result.recipe) {
        doubt_content(m, result, m->run.licence);
        m->run.licence = NULL;
    }
    return result;
}

static Content compute_row(Machine *m, const Instruction *inst, const FloatRow *row, Content *operands,
                           uint32_t count) {
    if (!is_modelled(m, operand_of(inst, 0)->type)) return (Content){0};
    return compute(m, inst,
                   (Recipe){.rule = row->reduces ? rule_float_reduction : rule_float,
                            .float_row = row,
                            .operands = operands,
                            .operand_count = count});
}

bool is_float_instruction(const Instruction *inst) { return float_row_of_instruction(inst) != NULL; }

Content compute_float_instruction(Machine *m, const Instruction *inst, Content *operands) {
    return compute_row(m, inst, float_row_of_instruction(inst), operands, inst->operands.count);
}

/* An error of domain or range turns the first argument into a result of another class, which is not normal.
 */
static bool may_be_error(const Instruction *call, Lane argument, Lane result) {
    const FloatFormat *format = format_of(call->value.type);
    if (!format || argument.state != LANE_DEFINED || result.state != LANE_DEFINED) return true;
    uint32_t class = float_class(format, result.bits);
    return class & CLASS_SUBNORMAL ||
           (!(class & CLASS_NORMAL) && class != float_class(format, argument.bits));
}

Content compute_float_call(Machine *m, const Instruction *call, Intrinsic intrinsic, Content *arguments,
                           bool may_set_errno) {
    Content result =
        compute_row(m, call, float_row_of_intrinsic(intrinsic), arguments, call->call->argument_count);
    if (may_set_errno && result.lanes && may_be_error(call, arguments[0].lanes[0], result.lanes[0]))
        m->run.estimate = "errno";
    return result;
}

bool keep_fast_math(Machine *m, const Instruction *inst, Content *result) {
    if (!(inst->flags & FLAGS_FAST_MATH) || !result->count) return !m->has_stopped;
    *result = compute(m, inst,
                      (Recipe){.rule = rule_lanewise,
                               .kernel = kernel_flags,
                               .operands = arena_copy(&m->heap, result, 1, sizeof *result),
                               .operand_count = 1});
    return !m->has_stopped;
}

static const char *class_name(uint32_t class) {
    static const char *const names[] = {
        "a signalling NaN",       "a quiet NaN", "-inf", "negative and normal",
        "negative and subnormal", "-0",          "+0",   "positive and subnormal",
        "positive and normal",    "+inf"};
    return names[__builtin_ctz(class)];
}

Lane kernel_nofpclass(Use *use, const Lane *in) {
    const Promise *promise = &use->recipe->promise;
    const Type *type =
        promise->subject ? promise->subject->type : function_result_type(as_function(use->recipe->origin));
    if (!is_modelled(use->m, type)) return in[0];
    uint32_t class = step_class(&(FloatStep){.use = use}, format_of(type), in[0].bits);
    if (!(class & promise->attr->number)) return in[0];
    return use_poison(use, NO_FLAG, "%s is %s",
                      promise->subject ? use_name(use, promise->subject) : "the result", class_name(class));
}
