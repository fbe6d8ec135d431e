/* semantics/flat/compute.c: which instructions only compute, and who computes each. */
#include "semantics/flat/internal.h"

enum { USUAL_OPERANDS = 4 };

bool flat_computes(const Instruction *inst) {
    switch (inst->opcode) {
    case OP_SELECT:
    case OP_EXTRACTELEMENT:
    case OP_INSERTELEMENT:
    case OP_SHUFFLEVECTOR:
    case OP_EXTRACTVALUE:
    case OP_INSERTVALUE:
    case OP_GETELEMENTPTR: return true;
    case OP_CALL:
        return intrinsic_only_hints(inst_intrinsic(inst)) || intrinsic_only_computes(inst_intrinsic(inst));
    default: return op_info[inst->opcode].form != FORM_TERMINATOR && op_info[inst->opcode].form != FORM_OTHER;
    }
}

FlatLane computed_lane(const Computation *c, uint32_t lane, Term bits) {
    FlatLane result = {.bits = bits, .poison = operand_lane(c, 0, lane).poison};
    for (uint32_t i = 1; i < c->operand_count; i++)
        result = lane_poisoned_if(c->t, result, operand_lane(c, i, lane).poison);
    return result;
}

static FlatLane frozen(const Computation *c, uint32_t lane) {
    FlatLane operand = operand_lane(c, 0, lane);
    return (FlatLane){operand.bits, term_bool(c->t, false), false, operand.root};
}

typedef FlatLane (*LaneMaker)(const Computation *, uint32_t);

/* NULL unless each lane of the result comes from that lane of the operands. */
static LaneMaker lane_maker(const Computation *c) {
    switch (c->inst->opcode) {
    case OP_FREEZE: return frozen;
    case OP_ICMP: return flat_icmp;
    case OP_GETELEMENTPTR: return flat_offset;
    case OP_ADDRSPACECAST: return flat_space_cast;
    case OP_BITCAST: return NULL;
    default: break;
    }
    Form form = op_info[c->inst->opcode].form;
    if (form == FORM_OTHER) return NULL;
    if (type_is_float(operand_scalar(c, 0)) || type_is_float(type_scalar(c->inst->value.type)))
        return flat_float_lane;
    return form == FORM_BINARY ? flat_binary : flat_integer_cast;
}

FlatValue flat_compute(Flat *flat, const Instruction *inst) {
    const CallSite *call = inst->call;
    Computation c = {.flat = flat, .t = flat->terms, .inst = inst, .intrinsic = inst_intrinsic(inst)};
    if (call && intrinsic_only_hints(c.intrinsic)) return flat_uniform(flat, VALUE_ZERO, inst->value.type);
    c.operand_count = call ? call->argument_count : inst->operands.count;
    FlatValue usual[USUAL_OPERANDS] = {0};
    FlatValue *operands =
        c.operand_count > USUAL_OPERANDS ? NEW_ARRAY(flat->arena, FlatValue, c.operand_count) : usual;
    for (uint32_t i = 0; i < c.operand_count; i++) {
        operands[i] = flat_operand(flat, inst_operand(inst, i));
        flat_lane_count(flat, inst_operand(inst, i)->type);
        if (call) operands[i] = flat_promised(flat, operands[i], &call->argument_attrs[i]);
    }
    c.operands = operands;
    c.count = flat_lane_count(flat, inst->value.type);
    c.result = NEW_ARRAY(flat->arena, FlatLane, c.count);
    LaneMaker make = c.operand_count ? lane_maker(&c) : NULL;
    for (uint32_t i = 0; make && i < c.count && !flat->unsupported; i++) c.result[i] = make(&c, i);
    if (!make && !flat->unsupported) (call ? flat_intrinsic : flat_move_lanes)(&c);
    if (flat->unsupported) return flat_uniform(flat, VALUE_ZERO, inst->value.type);
    FlatValue result = {c.result, c.count};
    return call ? flat_promised(flat, result, &call->result_attrs) : result;
}

bool keeps_denormals(const Attr *mode) {
    return !mode || str_equal(mode->value, STR("ieee")) || str_equal(mode->value, STR("ieee,ieee"));
}

const char *flat_setting_obstacle(Arena *arena, const Function *function) {
    const Layout *layout = &function->global.module->layout;
    PointerLayout pointer = layout_pointer(layout, 0);
    if (layout->is_big_endian || pointer.width != FLAT_POINTER_WIDTH ||
        pointer.index_width != FLAT_POINTER_WIDTH)
        return "a data layout that is not little-endian with 64-bit pointers";
    static const AttrKind unmodelled[] = {ATTR_STRICTFP, ATTR_NAKED, ATTR_PRESPLITCOROUTINE};
    for (size_t i = 0; i < COUNT_OF(unmodelled); i++)
        if (attrs_have(&function->global.attrs, unmodelled[i]))
            return arena_printf(arena, "the attribute %s", attr_spelling(unmodelled[i]));
    return NULL;
}

const char *flat_obstacle(Arena *arena, const Function *function) {
    static const char *const modes[] = {"denormal-fp-math", "denormal-fp-math-f32"};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        const Attr *mode = attrs_find_string(&function->global.attrs, str_of(modes[i]));
        if (!keeps_denormals(mode))
            return arena_printf(arena, "the denormal mode \"%.*s\"", STR_ARG(mode->value));
    }
    return flat_setting_obstacle(arena, function);
}
