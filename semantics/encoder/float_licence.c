/* semantics/encoder/float_licence.c: reassoc, contract, arcp and afn allow other results than the exact one.
 * So in the source they rule out a counterexample, and the target must have them from the source. */
#include "semantics/encoder/float_notes.h"

enum { FINGERPRINT_DEPTH = 3 };

static bool may_round(const Instruction *inst) {
    Intrinsic intrinsic = inst_intrinsic(inst);
    if (inst->opcode != OP_CALL) return op_info[inst->opcode].form == FORM_FLOAT;
    return intrinsic_is_of_floats(intrinsic) &&
           (is_transcendental(intrinsic) || (intrinsic >= INTRINSIC_SQRT && intrinsic <= INTRINSIC_FMULADD) ||
            intrinsic == INTRINSIC_REDUCE_FADD || intrinsic == INTRINSIC_REDUCE_FMUL);
}

/* It ignores the order of operands, and signs, since passes move these about and keep the flags. */
static uint64_t fingerprint(const Value *value, uint32_t depth) {
    if (value->kind == VALUE_ARGUMENT) return hash_combine(VALUE_ARGUMENT, value->index);
    if (as_global(value)) return hash_bytes(value->name.data, value->name.size);
    const Instruction *inst = as_instruction(value);
    if (!inst) return 0;
    if (inst->opcode == OP_FNEG && depth) return fingerprint(inst_operand(inst, 0), depth - 1);
    uint64_t sum = 0;
    bool looks_deeper = depth && inst->opcode != OP_PHI && inst->operands.count <= MAX_OPERANDS + 1;
    for (uint32_t i = 0; looks_deeper && i < inst->operands.count; i++)
        sum += fingerprint(inst_operand(inst, i), depth - 1);
    return hash_combine(inst->opcode == OP_FSUB ? OP_FADD : inst->opcode, sum);
}

/* 0 for an instruction that is only numbered. */
static uint64_t name_key(const Instruction *inst) {
    Str name = inst->value.name;
    return name.size && (name.data[0] < '0' || name.data[0] > '9') ? hash_bytes(name.data, name.size) : 0;
}

static void note_flags(Encoder *e, FloatNotes *notes, uint64_t key, Flags flags) {
    if (key) intmap_put(e->arena, &notes->by_likeness, key, intmap_get(&notes->by_likeness, key) | flags);
}

static bool is_set(const Function *function, const char *key) {
    const Attr *attr = attrs_find_string(&function->global.attrs, str_of(key));
    return attr && str_equal(attr->value, STR("true"));
}

/* These stand for flags on all of a function, which the LangRef does not define. */
static void note_function_flags(Encoder *e, FloatNotes *notes) {
    static const char *const keys[] = {"no-signed-zeros-fp-math", "no-nans-fp-math", "no-infs-fp-math",
                                       "unsafe-fp-math"};
    const Function *source = e->world->functions[SIDE_SOURCE];
    notes->ignores_signs_of_zeros = is_set(source, keys[0]);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (is_set(source, keys[i])) drop_promise(e, arena_printf(e->arena, "the attribute \"%s\"", keys[i]));
}

FloatNotes *float_notes(Encoder *e) {
    if (e->encoding->float_notes) return e->encoding->float_notes;
    FloatNotes *notes = e->encoding->float_notes = NEW(e->arena, FloatNotes);
    notes->on_all_that_round = FLAGS_FAST_MATH;
    note_function_flags(e, notes);
    FOR_EACH (block, &e->world->functions[SIDE_SOURCE]->blocks)
        FOR_EACH_INSTRUCTION (inst, *block) {
            Flags flags = inst->flags & FLAGS_FAST_MATH;
            if (may_round(inst)) notes->on_all_that_round &= flags;
            notes->selects_without_nans |= inst->opcode == OP_SELECT && inst->flags & FLAG_NNAN;
            if (!flags) continue;
            notes->on_any |= flags;
            note_flags(e, notes, name_key(inst), flags);
            note_flags(e, notes, fingerprint(&inst->value, FINGERPRINT_DEPTH), flags);
        }
    return notes;
}

Flags earned_flags(Encoder *e, const Instruction *inst) {
    const FloatNotes *notes = float_notes(e);
    if (!may_round(inst)) return notes->on_any;
    return (notes->on_any & notes->on_all_that_round) |
           (Flags)(name_key(inst) ? intmap_get(&notes->by_likeness, name_key(inst)) : 0) |
           (Flags)intmap_get(&notes->by_likeness, fingerprint(&inst->value, FINGERPRINT_DEPTH));
}

void screen_rewriting_flags(Encoder *e, const Instruction *inst) {
    float_notes(e); /* which screens the function's own attributes */
    Flags flags = inst->flags & FLAGS_REWRITING;
    if (flags && e->side == SIDE_TARGET) flags &= ~earned_flags(e, inst);
    if (!flags) return;
    const char *spelling = flag_spelling((Flag)(flags & -flags));
    if (e->side == SIDE_SOURCE)
        drop_promise(e, arena_printf(e->arena, "the flag %s", spelling));
    else if (!e->encoding->dropped_difference)
        e->encoding->dropped_difference =
            located(e, arena_printf(e->arena, "unsupported: the flag %s, which the source lacks,", spelling),
                    inst->value.where);
}
