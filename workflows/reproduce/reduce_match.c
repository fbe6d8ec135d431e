/* Guesses which values of the two functions stand for each other, from names, from the order and the values
 * of the two traces, and from the operands of what is matched already. A wrong guess costs a try, and no
 * more. */
#include "passes/edit/constant.h"
#include "workflows/counterpart.h"
#include "workflows/reproduce/reduce_parts.h"
#include "workflows/slice.h"
#include "workflows/triage/evidence.h"

enum { MAX_ALIGNED_STEPS = 1000, ROUNDS = 3 };

typedef VEC(const Step *) Firsts;

static bool lanes_agree(Lane a, Lane b) {
    return a.state == b.state && (a.state != LANE_DEFINED || bits_equal(a.bits, b.bits));
}

bool steps_agree(const Step *a, const Step *b) {
    if (!a || !b || a->result.count != b->result.count) return false;
    for (uint32_t i = 0; i < a->result.count; i++)
        if (!lanes_agree(a->result.lanes[i], b->result.lanes[i])) return false;
    return true;
}

static Firsts note_conduct(Arena *arena, const Run *run, Conduct *conducts) {
    Firsts firsts = {0};
    for (uint32_t i = 0; i < run->trace.count; i++) {
        const Step *step = &run->trace.items[i];
        if (step->inst->block->function != run->function) continue;
        Conduct *conduct = &conducts[step->inst->value.index];
        const Block *next = is_terminator(step->inst) ? step_destination(run, i) : NULL;
        if (conduct->first) {
            conduct->varies |= next ? next != conduct->next : !steps_agree(conduct->first, step);
            continue;
        }
        *conduct = (Conduct){.first = step, .next = next};
        if (firsts.count < MAX_ALIGNED_STEPS) VEC_PUSH(arena, &firsts, step);
    }
    return firsts;
}

static void note_slice(Arena *arena, const Matching *matching, Side side) {
    const Counterexample *example = matching->example;
    const Run *run = side == SIDE_SOURCE ? &example->source : &example->target;
    PlacedByte byte = side == SIDE_SOURCE ? example->source_byte : example->target_byte;
    const Happening *happening = side == SIDE_SOURCE ? example->source_happening : example->target_happening;
    Dependencies dependencies = dependencies_of(arena, &example->scenario, run);
    Slice slice = slice_new(arena, run);
    slice_add(arena, &slice, step_of_happening(&dependencies, happening));
    if (byte.object) slice_add(arena, &slice, last_store_to(&dependencies, byte.object, byte.offset));
    if (!byte.object && example->kind != KIND_CALL && (example->kind != KIND_UB || side == SIDE_TARGET))
        slice_add(arena, &slice, run->trace.count - 1);
    slice_close(arena, &slice, &dependencies);
    FOR_EACH (step, &slice.steps) {
        const Instruction *inst = run->trace.items[*step].inst;
        if (inst->block->function == run->function)
            matching->conducts[side][inst->value.index].leads_to_fault = true;
    }
}

static const Value **partner_slot(const Matching *matching, Side side, const Value *value) {
    return value->kind == VALUE_INSTRUCTION ? &matching->conducts[side][value->index].partner : NULL;
}

/* An instruction may also stand for an argument or a constant. */
static void join(const Matching *matching, const Value *before, const Value *after) {
    const Value **first = partner_slot(matching, SIDE_SOURCE, before),
                **second = partner_slot(matching, SIDE_TARGET, after);
    if ((first && *first) || (second && *second) || !types_match(before->type, after->type)) return;
    if (first) *first = after;
    if (second) *second = before;
}

const Instruction *twin_of(const Matching *matching, Side side, const Instruction *inst) {
    const Value *partner = conduct_of(matching, side, inst)->partner;
    return partner ? as_instruction(partner) : NULL;
}

/* Whether the two had the same value, as far as the runs show. */
static bool values_agree(const Matching *matching, const Value *before, const Value *after) {
    const Value *values[] = {before, after};
    Step steps[SIDE_COUNT] = {{0}};
    Lane constants[SIDE_COUNT];
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Step *first =
            as_inst(values[side]) ? conduct_of(matching, side, as_inst(values[side]))->first : NULL;
        if (first) steps[side] = *first;
        if (as_argument(values[side]))
            steps[side].result = matching->example->scenario.arguments.items[values[side]->index];
        if (values[side]->kind != VALUE_INTEGER) continue;
        constants[side] = (Lane){.bits = as_constant(values[side])->bits};
        steps[side].result = (Datum){&constants[side], 1};
    }
    return steps[SIDE_SOURCE].result.count && steps_agree(&steps[SIDE_SOURCE], &steps[SIDE_TARGET]);
}

/* The same operands say more than the same result, above all if that is one bit. */
static uint16_t likeness_of_operations(const Matching *matching, const Step *before, const Step *after) {
    const Instruction *a = before->inst, *b = after->inst;
    bool agrees = steps_agree(before, after), is_alike = a->opcode == b->opcode,
         has_same_operands = a->operands.count == b->operands.count;
    uint16_t variables = 0;
    for (uint32_t i = 0; i < a->operands.count && i < b->operands.count && a->opcode != OP_PHI; i++) {
        bool is_same = values_agree(matching, operand(a, i), operand(b, i));
        has_same_operands &= is_same;
        variables |= is_same && !is_constant(operand(a, i));
    }
    if (has_same_operands && variables && op_info[a->opcode].form == op_info[b->opcode].form)
        return (uint16_t)(2 + is_alike + agrees);
    if (!is_alike) return 0;
    return type_is_integer_of(a->value.type, 1) ? variables : (uint16_t)(agrees ? 2 + variables : 0);
}

static uint16_t likeness(const Matching *matching, const Step *before, const Step *after) {
    const Instruction *a = before->inst, *b = after->inst;
    if (!types_match(step_type(before), step_type(after)) || (a->call != NULL) != (b->call != NULL)) return 0;
    bool agrees = steps_agree(before, after), is_alike = a->opcode == b->opcode;
    if (a->call)
        return str_equal(call_callee(a)->name, call_callee(b)->name) || !as_global(call_callee(a)) ? 6 : 0;
    if (!types_match(a->value.type, b->value.type)) return 0;
    if (!is_terminator(a) && a->opcode != OP_LOAD && a->opcode != OP_STORE)
        return likeness_of_operations(matching, before, after);
    if (!is_alike) return 0;
    if (a->opcode == OP_LOAD || a->opcode == OP_STORE)
        return lanes_agree(before->address, after->address) ? (uint16_t)(4 + agrees)
                                                            : a->opcode == OP_STORE && agrees;
    return (uint16_t)(a->operands.count == b->operands.count ? 1 + (step_is_decision(before) ? 1 + agrees : 0)
                                                             : 0);
}

/* The common subsequence of the greatest likeness. */
static void align_traces(Arena *arena, const Matching *matching, const Firsts *before, const Firsts *after) {
    size_t row = after->count + 1;
    uint16_t *best = NEW_ARRAY(arena, uint16_t, row * (before->count + 1));
    for (size_t i = before->count; i--;)
        for (size_t j = after->count; j--;) {
            uint16_t score = (uint16_t)(likeness(matching, before->items[i], after->items[j]) +
                                        best[(i + 1) * row + j + 1]);
            if (best[(i + 1) * row + j] > score) score = best[(i + 1) * row + j];
            best[i * row + j] = best[i * row + j + 1] > score ? best[i * row + j + 1] : score;
        }
    for (size_t i = 0, j = 0; i < before->count && j < after->count;) {
        uint16_t score = likeness(matching, before->items[i], after->items[j]);
        if (score && best[i * row + j] == score + best[(i + 1) * row + j + 1])
            join(matching, &before->items[i++]->inst->value, &after->items[j++]->inst->value);
        else if (best[i * row + j] == best[(i + 1) * row + j])
            i++;
        else
            j++;
    }
}

/* A pass that swaps the arms of a branch inverts its test. */
static bool are_inverse_tests(const Instruction *a, const Instruction *b) {
    if (a->opcode != b->opcode || op_info[a->opcode].form != FORM_COMPARE) return false;
    return inverse_predicate(a->predicate) == b->predicate ||
           (a->opcode == OP_ICMP && !is_equality(a->predicate) &&
            swapped_predicate(a->predicate) == b->predicate && is_constant(operand(b, 1)));
}

/* Operands that differ are joined only where their users differ too: they may be the reason for that. */
static void join_operands(const Matching *matching, const Instruction *before, const Instruction *after) {
    if (before->opcode != after->opcode || before->opcode == OP_PHI) return;
    uint32_t count = before->operands.count;
    if (count != after->operands.count) count = before->opcode == OP_GETELEMENTPTR;
    bool may_differ =
        before->call || before->value.type->kind == TYPE_VOID ||
        !(values_agree(matching, &before->value, &after->value) || are_inverse_tests(before, after));
    bool is_crossed = count == 2 && op_info[before->opcode].form != FORM_OTHER;
    for (uint32_t i = 0; i < count && is_crossed; i++)
        is_crossed = !values_agree(matching, operand(before, i), operand(after, i));
    is_crossed = is_crossed && (values_agree(matching, operand(before, 0), operand(after, 1)) ||
                                values_agree(matching, operand(before, 1), operand(after, 0)));
    for (uint32_t i = 0; i < count; i++) {
        const Value *first = operand(before, i), *second = operand(after, is_crossed ? 1 - i : i);
        if (first->kind != VALUE_BLOCK && (may_differ || values_agree(matching, first, second)))
            join(matching, first, second);
    }
}

static void join_counterparts(Arena *arena, const Matching *matching, bool only_by_name) {
    const Function *target = matching->functions[SIDE_TARGET];
    Counterparts counterparts = counterparts_of(arena, matching->functions[SIDE_SOURCE], target);
    FOR_EACH (block, &target->blocks)
        FOR_EACH_INSTRUCTION (inst, *block) {
            const Instruction *old = counterparts.in_source[inst->value.index];
            if (old && (!only_by_name || has_lasting_name(&inst->value)))
                join(matching, &old->value, &inst->value);
        }
}

Matching matching_of(Arena *arena, const Counterexample *example) {
    Matching matching = {example, {example->source.function, example->target.function}, {NULL}};
    Firsts firsts[SIDE_COUNT];
    for (Side side = 0; side < SIDE_COUNT; side++) {
        matching.conducts[side] = NEW_ARRAY(arena, Conduct, matching.functions[side]->value_count);
        firsts[side] = note_conduct(arena, side == SIDE_SOURCE ? &example->source : &example->target,
                                    matching.conducts[side]);
        note_slice(arena, &matching, side);
    }
    join_counterparts(arena, &matching, true);
    align_traces(arena, &matching, &firsts[SIDE_SOURCE], &firsts[SIDE_TARGET]);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        for (uint32_t i = firsts[SIDE_SOURCE].count; i--;) {
            const Instruction *inst = firsts[SIDE_SOURCE].items[i]->inst,
                              *twin = twin_of(&matching, SIDE_SOURCE, inst);
            if (twin) join_operands(&matching, inst, twin);
        }
        if (!round) join_counterparts(arena, &matching, false);
    }
    return matching;
}

/* The source's value says nothing if it is poison or undef, or points into memory of the run's own. */
static bool is_comparable(const Matching *matching, const Step *before) {
    return !datum_holds(before->result, LANE_POISON) && !datum_holds(before->result, LANE_UNDEF) &&
           before->inst->opcode != OP_ALLOCA &&
           !(before->result.count &&
             before->result.lanes[0].object > matching->example->scenario.objects.count);
}

uint64_t parting_of(const Matching *matching) {
    uint64_t inversion = 0; /* an inverted test, which is the fault unless the runs go on alike */
    FOR_EACH (step, &matching->example->target.trace) {
        const Instruction *inst = step->inst;
        if (inst->block->function != matching->functions[SIDE_TARGET] || is_terminator(inst)) continue;
        const Instruction *twin = twin_of(matching, SIDE_TARGET, inst);
        const Step *before = twin ? conduct_of(matching, SIDE_SOURCE, twin)->first : NULL;
        if (!before || conduct_of(matching, SIDE_TARGET, inst)->first != step) continue;
        uint64_t hash =
            hash_combine(pair_key(inst->opcode, inst->predicate), pair_key(twin->opcode, twin->predicate));
        if (steps_agree(before, step))
            inversion = 0;
        else if (are_inverse_tests(twin, inst))
            inversion = hash;
        else if (inst->value.type->kind != TYPE_VOID && is_comparable(matching, before))
            return hash;
    }
    return inversion;
}
