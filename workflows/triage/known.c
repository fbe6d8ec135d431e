#include "workflows/triage/known.h"

#include "passes/edit/make.h"
#include "semantics/structure/library.h"
#include "workflows/data.h"
#include "workflows/triage/evidence.h"

enum { MAX_COPIED_BYTES = 4096 };

typedef uint64_t StepWeight(const Step *step);

static uint64_t weight_of(const Run *run, StepWeight *weight) {
    uint64_t sum = 0;
    FOR_EACH (step, &run->trace) sum += weight(step);
    return sum;
}

static bool target_has_more(const Counterexample *example, StepWeight *weight) {
    return weight_of(&example->target, weight) > weight_of(&example->source, weight);
}

static bool target_has_less(const Counterexample *example, StepWeight *weight) {
    return weight_of(&example->target, weight) < weight_of(&example->source, weight);
}

static bool spreads_poison(const Counterexample *example) {
    return mismatch_is_poison(example) && source_meets_poison(example);
}

static bool loses_provenance(Arena *arena, const Counterexample *example) {
    ObjectId object;
    return mismatch_is_provenance(arena, example, &object) && object == NO_OBJECT;
}

/* 0 unless it is a small copy of a constant length. */
static uint64_t copied_size(const Instruction *inst) {
    const Function *callee = inst->opcode == OP_CALL ? as_function(call_callee(inst)) : NULL;
    if (!callee || inst->call->argument_count < 3) return 0;
    Intrinsic intrinsic = inst_intrinsic(inst);
    LibraryFunction library = library_call(inst->block->function, inst, callee).function;
    bool copies = intrinsic == INTRINSIC_MEMCPY || intrinsic == INTRINSIC_MEMCPY_INLINE ||
                  intrinsic == INTRINSIC_MEMMOVE || library == LIBRARY_MEMCPY || library == LIBRARY_MEMMOVE ||
                  library == LIBRARY_MEMPCPY;
    int64_t size;
    return copies && is_int_constant(inst_operand(inst, 2), &size) && size > 0 && size <= MAX_COPIED_BYTES
               ? (uint64_t)size
               : 0;
}

static uint64_t bytes_copied(const Step *step) { return copied_size(step->inst); }

static bool shows_copy_as_integer(Arena *arena, const Counterexample *example) {
    return !source_leaves_undef(example) && target_has_less(example, bytes_copied) &&
           (spreads_poison(example) || loses_provenance(arena, example));
}

/* The call stays, for what it promises of its operands. */
static void copy_through_integers(Editor *ed) {
    FOR_EACH_LIVE (inst, instructions_in_order(ed)) {
        uint64_t size = copied_size(inst);
        if (!size) continue;
        const Type *type = type_integer(ed->types, (uint32_t)size * 8);
        make_store(ed, inst->next, &make_load(ed, inst, type, operand(inst, 1), 1)->value, operand(inst, 0),
                   1);
    }
}

static bool joins_lanes(const Instruction *inst) {
    if (inst->opcode != OP_BITCAST || inst_operand(inst, 0)->type->kind != TYPE_VECTOR) return false;
    const Type *type = inst->value.type;
    return type->kind != TYPE_VECTOR || type->length < inst_operand(inst, 0)->type->length;
}

/* The zext or the mask that makes a value a field of a wider integer, or NULL. */
static Instruction *field_maker(const Value *value) {
    const Instruction *shift = as_op(value, OP_SHL);
    if (shift && is_constant(operand(shift, 1))) return as_op(operand(shift, 0), OP_ZEXT);
    Instruction *mask = as_op(value, OP_AND);
    return mask && is_constant(operand(mask, 1)) ? mask : as_op(value, OP_ZEXT);
}

static bool joins_fields(const Instruction *inst) {
    if (inst->opcode != OP_OR || inst->value.type->kind != TYPE_INTEGER) return false;
    for (uint32_t i = 0; i < 2; i++) {
        const Value *part = operand(inst, i);
        if (!field_maker(part) && !is_constant(part) && !as_op(part, OP_OR)) return false;
    }
    return true;
}

static uint64_t joins_poison(const Step *step) {
    return (joins_lanes(step->inst) || joins_fields(step->inst)) && datum_holds(step->result, LANE_POISON);
}

static uint64_t accesses_memory(const Step *step) {
    return step->inst->opcode == OP_LOAD || step->inst->opcode == OP_STORE || copied_size(step->inst);
}

static bool shows_wide_integer(Arena *arena, const Counterexample *example) {
    (void)arena;
    return spreads_poison(example) && target_has_more(example, joins_poison) &&
           target_has_less(example, accesses_memory);
}

static void freeze_operand(Editor *ed, Instruction *inst) {
    if (inst) set_operand(ed, inst, 0, &make(ed, inst, OP_FREEZE, NULL, inst->operands.items, 1)->value);
}

static void freeze_what_is_joined(Editor *ed) {
    FOR_EACH_LIVE (inst, instructions_in_order(ed)) {
        if (joins_lanes(inst)) freeze_operand(ed, inst);
        for (uint32_t i = 0; i < 2 && joins_fields(inst); i++)
            freeze_operand(ed, field_maker(operand(inst, i)));
    }
}

static uint64_t makes_number_of_pointer(const Step *step) { return step->inst->opcode == OP_PTRTOINT; }

static uint64_t stores_pointer(const Step *step) {
    return step->inst->opcode == OP_STORE && type_scalar(operand(step->inst, 0)->type)->kind == TYPE_POINTER;
}

static bool shows_pointer_as_integer(Arena *arena, const Counterexample *example) {
    return target_has_more(example, makes_number_of_pointer) &&
           (target_has_less(example, accesses_memory) || target_has_less(example, stores_pointer)) &&
           loses_provenance(arena, example);
}

static bool is_on_the_stack(const Value *pointer) {
    while (as_op(pointer, OP_GETELEMENTPTR)) pointer = operand(as_inst(pointer), 0);
    return as_op(pointer, OP_ALLOCA);
}

/* Not in the function's own slots: a check doubts every mismatch once a number is loaded as a pointer. */
static void store_pointers_as_integers(Editor *ed) {
    FOR_EACH_LIVE (inst, instructions_in_order(ed)) {
        const Type *type = inst->opcode == OP_STORE ? operand(inst, 0)->type : NULL;
        if (!type || type_scalar(type)->kind != TYPE_POINTER || is_on_the_stack(operand(inst, 1))) continue;
        const Type *number =
            type_integer(ed->types, (uint32_t)layout_bit_size(ed->layout, type_scalar(type)));
        set_operand(
            ed, inst, 0,
            &make(ed, inst, OP_PTRTOINT, type_with_lanes_of(ed->types, number, type), inst->operands.items, 1)
                 ->value);
    }
}

static bool picks_a_value(const Instruction *inst) {
    return inst->opcode == OP_PHI || inst->opcode == OP_SELECT;
}

static uint64_t picks_undef(const Step *step) {
    return (picks_a_value(step->inst) || step->inst->opcode == OP_LOAD) &&
           datum_holds(step->result, LANE_UNDEF);
}

static bool shows_undef_as_poison(Arena *arena, const Counterexample *example) {
    (void)arena;
    return spreads_poison(example) && (source_leaves_undef(example) || target_has_less(example, picks_undef));
}

static void poison_contents(Editor *ed, Instruction *alloca, const Instruction *after) {
    if (!alloca || alloca->operands.count || alloca->element_type->holds_scalable) return;
    uint64_t size = layout_alloc_size(ed->layout, alloca->element_type);
    if (size && size <= MAX_COPIED_BYTES)
        make_store(ed, after->next, poison_of(ed, type_integer(ed->types, (uint32_t)size * 8)),
                   &alloca->value, 1);
}

static void take_undef_for_poison(Editor *ed) {
    FOR_EACH_LIVE (inst, instructions_in_order(ed)) {
        for (uint32_t i = 0; picks_a_value(inst) && i < inst->operands.count; i++)
            if (operand(inst, i)->kind == VALUE_UNDEF && operand(inst, i)->type == inst->value.type &&
                (i || inst->opcode == OP_PHI))
                set_operand(ed, inst, i, poison_of(ed, inst->value.type));
        if (inst->opcode == OP_ALLOCA) poison_contents(ed, inst, inst);
        if (inst_intrinsic(inst) == INTRINSIC_LIFETIME_START)
            poison_contents(ed, as_op(operand(inst, inst->call->argument_count - 1), OP_ALLOCA), inst);
    }
}

/* The uses of values that depend on undef, beyond the first of each. */
static uint64_t repeated_uses(Arena *arena, const Counterexample *example, const Run *run) {
    enum { UNUSED = 1, USED };
    IntMap states = {0};
    uint64_t count = 0;
    for (uint32_t i = 0; i < example->scenario.arguments.count && i < run->function->arguments.count; i++)
        if (datum_holds(example->scenario.arguments.items[i], LANE_UNDEF))
            intmap_put(arena, &states, (uintptr_t)run->function->arguments.items[i], UNUSED);
    FOR_EACH (step, &run->trace) {
        FOR_EACH (used, &step->inst->operands) {
            uint64_t state = intmap_get(&states, (uintptr_t)*used);
            count += state == USED;
            if (state) intmap_put(arena, &states, (uintptr_t)*used, USED);
        }
        if (datum_holds(step->result, LANE_UNDEF)) intmap_put(arena, &states, (uintptr_t)step->inst, UNUSED);
    }
    return count;
}

static bool shows_undef_used_twice(Arena *arena, const Counterexample *example) {
    return example->kind != KIND_UB && scenario_need(&example->scenario) == NEEDS_UNDEF &&
           repeated_uses(arena, example, &example->target) > repeated_uses(arena, example, &example->source);
}

/* Which operand is the constant, of a test whether two pointers are equal; or -1. */
static int constant_side(const Instruction *inst) {
    if (inst->opcode != OP_ICMP || !is_equality(inst->predicate) ||
        operand(inst, 0)->type->kind != TYPE_POINTER ||
        is_constant(operand(inst, 0)) == is_constant(operand(inst, 1)))
        return -1;
    return is_constant(operand(inst, 1));
}

/* LLVM takes care not to put one variable pointer for another, so that is no known kind. */
static bool shows_equal_constant(Arena *arena, const Counterexample *example) {
    ObjectId object;
    if (!mismatch_is_provenance(arena, example, &object)) return false;
    const Object *placed = run_object(&example->target, object);
    if (placed && !placed->global.size) return false;
    FOR_EACH (step, &example->source.trace) {
        int side = constant_side(step->inst);
        if (side < 0 || !step->result.count ||
            bits_is_zero(step->result.lanes[0].bits) == (step->inst->predicate == PREDICATE_EQ))
            continue;
        const Value *constant = operand(step->inst, (uint32_t)side);
        while (constant->kind == VALUE_EXPRESSION) constant = operand(as_constant(constant)->expression, 0);
        if (placed ? as_global(constant) && str_equal(constant->name, placed->global) : is_null(constant))
            return true;
    }
    return false;
}

static void put_constants_for_equals(Editor *ed) {
    FOR_EACH_LIVE (test, instructions_in_order(ed)) {
        int side = constant_side(test);
        if (side < 0) continue;
        Value *constant = operand(test, (uint32_t)side), *pointer = operand(test, !side);
        bool is_equal = test->predicate == PREDICATE_EQ;
        Instructions users = users_of(ed, pointer);
        Value *operands[] = {&test->value, is_equal ? constant : pointer, is_equal ? pointer : constant};
        Value *either = &make(ed, test->next, OP_SELECT, NULL, operands, COUNT_OF(operands))->value;
        FOR_EACH_LIVE (user, users)
            for (uint32_t i = 0; i < user->operands.count; i++)
                if (operand(user, i) == pointer &&
                    is_available(ed, either,
                                 user->opcode == OP_PHI ? block_operand(user, i + 1)->last : user))
                    set_operand(ed, user, i, either);
    }
}

const KnownRow known_rows[] = {
    {{"memcpy-as-integer", "a small copy became a load and a store, which spread one byte's poison to its "
                           "neighbours and drop a pointer's provenance"},
     shows_copy_as_integer,
     copy_through_integers,
     SIDE_SOURCE},
    {{"wide-integer",
      "a vector or an aggregate is forwarded through one wide integer, which spreads one part's "
      "poison to the others"},
     shows_wide_integer,
     freeze_what_is_joined,
     SIDE_TARGET},
    {{"pointer-as-integer", "a pointer is stored or forwarded as an integer, which drops its provenance"},
     shows_pointer_as_integer,
     store_pointers_as_integers,
     SIDE_SOURCE},
    {{"undef-to-poison",
      "the undef of a phi, a select or uninitialized memory gave way to a value that may be "
      "poison"},
     shows_undef_as_poison,
     take_undef_for_poison,
     SIDE_SOURCE},
    {{"equal-constant-pointer", "a pointer that equals null or a global gave way to that constant, which has "
                                "another provenance"},
     shows_equal_constant,
     put_constants_for_equals,
     SIDE_SOURCE},
    {{"undef-used-twice", "a value is used more often than before, and each use of undef may see another"},
     shows_undef_used_twice,
     NULL,
     SIDE_SOURCE},
    {{NULL, NULL}, NULL, NULL, SIDE_SOURCE},
};

void concede_kind(const KnownRow *row, const Counterexample *example, PairCopy *copy) {
    IntMap seen = {0};
    FOR_EACH (step, row->side == SIDE_SOURCE ? &example->source.trace : &example->target.trace) {
        const Function *entered = step->inst->block->function;
        Function *function = intmap_get_pointer(&copy->copies[row->side], (uintptr_t)entered);
        if (!function || !set_add(copy->arena, &seen, entered)) continue;
        Editor ed = plain_editor(copy->arena, function);
        row->concede(&ed);
        editor_finish(&ed);
    }
}
