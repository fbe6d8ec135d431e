/* semantics/lowering/trial_source.c: the course of the source's run. */
#include "semantics/lowering/trial_source.h"

#include "semantics/assembly/handlers.h"

enum { MOST_SCRATCH = 4 << 20, STEPS_BETWEEN_LOOKS = 4096, UNLISTED_SELECTORS = 1 << 20 };

FlatLane rehearsal_lane(Rehearsal *run, Bits bits, uint32_t root) {
    return (FlatLane){term_constant(run->flat.terms, bits), term_bool(run->flat.terms, false), false, root};
}

FlatValue rehearsal_single(Rehearsal *run, FlatLane lane) {
    return (FlatValue){arena_copy(&run->scratch, &lane, 1, sizeof lane), 1};
}

bool rehearsal_knows(const Rehearsal *run, FlatLane lane, Bits *bits) {
    return term_is_false(run->flat.terms, lane.poison) && term_is_constant(run->flat.terms, lane.bits, bits);
}

FlatLane rehearsal_scalar(Rehearsal *run, const Value *operand, uint64_t *number) {
    FlatValue value = flat_operand(&run->flat, operand);
    Bits bits;
    bool is_known = value.count == 1 && rehearsal_knows(run, value.lanes[0], &bits);
    *number = is_known ? bits_clamped(bits) : 0;
    if (!is_known) rehearsal_stop(run);
    return is_known ? value.lanes[0] : (FlatLane){0};
}

ExpectedValue rehearsal_expected(Rehearsal *run, FlatValue value) {
    Trial *trial = run->trial;
    ExpectedLane *lanes = NEW_ARRAY(trial->arena, ExpectedLane, value.count);
    for (uint32_t i = 0; i < value.count; i++) {
        const TrialRoot *root = value.lanes[i].root ? trial_root(trial, value.lanes[i].root) : NULL;
        Bits bits;
        if (rehearsal_knows(run, value.lanes[i], &bits) &&
            !(root && (root->kind == ORIGIN_LABEL || root->is_dead)))
            lanes[i] = (ExpectedLane){bits_copy(trial->arena, bits), true, value.lanes[i].root};
    }
    return (ExpectedValue){.lanes = lanes, .count = value.count};
}

TrialMark *rehearsal_mark(Rehearsal *run, MarkKind kind, const Instruction *inst) {
    Trial *trial = run->trial;
    VEC_PUSH(trial->arena, &trial->marks, (TrialMark){.kind = kind, .inst = inst, .accesses = run->accesses});
    run->accesses = (OrderedAccesses){0};
    if (kind != MARK_CALL) trial->is_complete = run->has_stopped = true;
    return &trial->marks.items[trial->marks.count - 1];
}

static void leave(Rehearsal *run, MarkKind kind, const Instruction *inst, FlatValue value) {
    if (run->has_stopped || run->flat.unsupported) return;
    FOR_EACH (root, &run->trial->roots) root->is_dead |= root->kind == ORIGIN_LOCAL;
    TrialMark *mark = rehearsal_mark(run, kind, inst);
    mark->values = NEW(run->trial->arena, ExpectedValue);
    *mark->values = rehearsal_expected(run, value);
    rehearsal_show_memory(run, mark);
}

void rehearsal_jump(Rehearsal *run, const Instruction *from, const Value *block) {
    const Instruction *first = ((const Block *)block)->first;
    VEC(FlatValue) incoming = {0};
    for (run->next = first; run->next->opcode == OP_PHI; run->next = run->next->next)
        VEC_PUSH(&run->scratch, &incoming, flat_operand(&run->flat, phi_value_from(run->next, from->block)));
    FOR_EACH (value, &incoming) {
        run->values[first->value.index] = *value;
        first = first->next;
    }
}

void rehearsal_throw(Rehearsal *run, const Instruction *from) {
    if (from->opcode == OP_INVOKE)
        rehearsal_jump(run, from, inst_operand(from, from->operands.count - 1));
    else
        leave(run, MARK_UNWIND, from,
              rehearsal_single(run, rehearsal_lane(run, (Bits){64, {run->exception}}, 0)));
}

/* The numbers are the code generator's to pick, so they are those of its table. */
int64_t rehearsal_selector(Rehearsal *run, const Value *type) {
    const Subject *subject = run->trial->subject;
    const Assembly *assembly = subject->lowering->assembly;
    const UnwindRow *row = assembly->statements.items[subject->entry].unwind;
    const AsmSymbol *symbol =
        as_global(type) ? symbol_of_global(subject->lowering->symbols, as_global(type)) : NULL;
    if (!as_global(type) && type->kind != VALUE_ZERO) rehearsal_stop(run);
    bool may_be_listed = row && row->handler_table && (symbol || !as_global(type));
    int64_t selector =
        may_be_listed ? handler_selector(&run->scratch, assembly, row->handler_table, symbol) : 0;
    return selector ? selector : UNLISTED_SELECTORS + (as_global(type) ? 1 + (int64_t)type->index : 0);
}

static void land(Rehearsal *run, const Instruction *pad) {
    LaneShapes shapes = flat_shapes(&run->flat, pad->value.type);
    const Value *taker = NULL;
    FOR_EACH (clause, &pad->operands) {
        if (taker) break;
        if ((*clause)->type->kind == TYPE_ARRAY) rehearsal_stop(run);
        if (*clause == run->thrown || (*clause)->kind == VALUE_ZERO) taker = *clause;
    }
    if (shapes.count != 2 || shapes.items[0].type->kind != TYPE_POINTER || shapes.items[1].width != 32)
        rehearsal_stop(run);
    if (!taker && !(pad->flags & FLAG_CLEANUP)) rehearsal_throw(run, pad);
    if (run->has_stopped) return;
    uint32_t root = rehearsal_root_at(run, run->exception);
    rehearsal_extend(run, root, run->exception, 1);
    const FlatLane lanes[] = {
        rehearsal_lane(run, (Bits){64, {run->exception}}, root),
        rehearsal_lane(run, bits_from_i64(NULL, 32, taker ? rehearsal_selector(run, taker) : 0), 0)};
    run->values[pad->value.index] = (FlatValue){arena_copy(&run->scratch, lanes, 2, sizeof *lanes), 2};
}

/* NULL if the run stops. */
static const Value *successor_of(Rehearsal *run, const Instruction *inst) {
    if (inst->opcode == OP_BR && inst->operands.count == 1) return inst_operand(inst, 0);
    uint64_t number;
    FlatLane lane = rehearsal_scalar(run, inst_operand(inst, 0), &number);
    if (run->has_stopped) return NULL;
    if (inst->opcode == OP_BR) return inst_operand(inst, number ? 1 : 2);
    if (inst->opcode == OP_INDIRECTBR) {
        for (uint32_t i = 1; i < inst->operands.count; i++)
            if (number == TRIAL_LABELS + inst_operand(inst, i)->index) return inst_operand(inst, i);
        rehearsal_stop(run);
        return NULL;
    }
    Bits bits;
    rehearsal_knows(run, lane, &bits);
    return &case_of(inst, bits)->value;
}

/* What inbounds says of an offset is what the objects' sizes are learnt from. */
static FlatLane kept_in_bounds(Rehearsal *run, FlatLane base, FlatLane result) {
    Bits from, to;
    if (!rehearsal_knows(run, base, &from) || !rehearsal_knows(run, result, &to) || from.word == to.word)
        return result;
    if (!result.root) result.root = rehearsal_root_at(run, from.word);
    if (!rehearsal_extend(run, result.root, from.word, 0) || !rehearsal_extend(run, result.root, to.word, 0))
        result.poison = term_bool(run->flat.terms, true);
    return result;
}

static bool involves_floats(const Instruction *inst) {
    return type_is_float(type_scalar(inst->value.type)) ||
           (inst->operands.count && type_is_float(type_scalar(inst_operand(inst, 0)->type)));
}

/* Whether the lane might as well have had other bits. */
static bool is_chosen(const Rehearsal *run, const Instruction *inst, FlatLane operand, FlatLane result) {
    Bits bits;
    if (inst->opcode == OP_FREEZE) return !term_is_false(run->flat.terms, operand.poison);
    return rehearsal_knows(run, result, &bits) && bits_trailing_zeros(bits) >= bits.width - 1;
}

static FlatValue compute(Rehearsal *run, const Instruction *inst) {
    if (run->rounds_freely && involves_floats(inst)) rehearsal_stop(run);
    Terms *t = run->flat.terms;
    FlatValue value = flat_compute(&run->flat, inst);
    bool is_inbounds = inst->opcode == OP_GETELEMENTPTR && inst->flags & FLAG_INBOUNDS;
    if (!is_inbounds && inst->opcode != OP_FREEZE && !flat_picks_either_zero(inst)) return value;
    FlatValue first = flat_operand(&run->flat, inst_operand(inst, 0));
    FlatLane *lanes = arena_copy(&run->scratch, value.lanes, value.count, sizeof *lanes);
    for (uint32_t i = 0; i < value.count && !run->flat.unsupported; i++) {
        FlatLane operand = first.lanes[first.count == 1 ? 0 : i];
        if (is_inbounds)
            lanes[i] = kept_in_bounds(run, operand, lanes[i]);
        else if (is_chosen(run, inst, operand, lanes[i]))
            lanes[i].bits = term_variable(t, "chosen", term_width(t, lanes[i].bits), 0);
    }
    return (FlatValue){lanes, value.count};
}

static void execute(Rehearsal *run, const Instruction *inst) {
    const Function *function = run->trial->subject->function;
    FlatValue value = {0};
    switch (inst->opcode) {
    case OP_BR:
    case OP_SWITCH:
    case OP_INDIRECTBR: {
        const Value *block = successor_of(run, inst);
        if (block) rehearsal_jump(run, inst, block);
        return;
    }
    case OP_RET:
        if (inst->operands.count) value = flat_operand(&run->flat, inst_operand(inst, 0));
        leave(run, MARK_RETURN, inst,
              rehearsal_pledged(run, value, &(Pledges){.attrs = {&function->result_attrs}}));
        return;
    case OP_RESUME:
        value = flat_operand(&run->flat, inst_operand(inst, 0));
        leave(run, MARK_UNWIND, inst, (FlatValue){value.lanes, value.count > 0});
        return;
    case OP_LANDINGPAD: land(run, inst); return;
    default: break;
    }
    if (flat_computes(inst))
        run->values[inst->value.index] = compute(run, inst);
    else if (inst->opcode == OP_CALL || inst->opcode == OP_INVOKE)
        rehearsal_call(run, inst);
    else
        run->values[inst->value.index] = rehearsal_access(run, inst);
}

static Term moved_term(Terms *to, const Terms *from, Term term) {
    Bits bits;
    return term_is_constant(from, term, &bits) ? term_constant(to, bits)
                                               : term_variable(to, "open", term_width(from, term), 0);
}

/* A long run would otherwise keep every number that it ever computed. */
static void renew_scratch(Rehearsal *run) {
    Arena old = run->scratch;
    const Terms *from = run->flat.terms;
    run->scratch = (Arena){0};
    Terms *to = run->flat.terms = terms_new(&run->scratch, false);
    for (uint32_t i = 0; i < run->trial->subject->function->value_count; i++) {
        FlatValue *value = &run->values[i];
        FlatLane *lanes = arena_copy(&run->scratch, value->lanes, value->count, sizeof *lanes);
        for (uint32_t j = 0; j < value->count; j++) {
            lanes[j].bits = moved_term(to, from, lanes[j].bits);
            lanes[j].poison = moved_term(to, from, lanes[j].poison);
        }
        value->lanes = lanes;
    }
    arena_free(&old);
}

static FlatValue value_in_run(void *context, const Value *value) {
    return ((Rehearsal *)context)->values[value->index];
}

static FlatLane address_in_run(void *context, const Value *value) {
    Rehearsal *run = context;
    if (value->kind == VALUE_BLOCK_ADDRESS) {
        const Value *block = as_constant(value)->parts.items[1];
        if (as_block(block)->function != run->trial->subject->function) rehearsal_stop(run);
        return rehearsal_lane(run, (Bits){64, {TRIAL_LABELS + block->index}}, run->label_root);
    }
    uint32_t root = trial_root_of_global(run->trial, as_global(value));
    const TrialRoot *place = trial_root(run->trial, root);
    /* A numbered global's symbol has a name of the code generator's choice. */
    bool is_lost =
        value->is_numbered && !symbol_of_global(run->trial->subject->lowering->symbols, as_global(value));
    if (place->start == place->end || is_lost) rehearsal_stop(run);
    return rehearsal_lane(run, (Bits){64, {place->start}}, root);
}

static void require_in_run(void *context, Term condition) {
    Rehearsal *run = context;
    if (!term_is_true(run->flat.terms, condition)) rehearsal_stop(run);
}

static bool rounds_freely(const Function *function) {
    static const char *const keys[] = {"unsafe-fp-math",  "approx-func-fp-math", "less-precise-fpmad",
                                       "no-infs-fp-math", "no-nans-fp-math",     "no-signed-zeros-fp-math"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const Attr *attr = attrs_find_string(&function->global.attrs, str_of(keys[i]));
        if (attr && !str_equal(attr->value, STR("false"))) return true;
    }
    return false;
}

static FlatValue copy_on_entry(Rehearsal *run, const Argument *argument, const AbiPiece *piece) {
    const Attr *align = attrs_find(&argument->attrs, ATTR_ALIGN);
    const Type *type = attrs_find(&argument->attrs, ATTR_BYVAL)->type;
    const Layout *layout = &run->flat.module->layout;
    FlatLane pointer = rehearsal_new_local(run, &argument->value, layout_alloc_size(layout, type),
                                           align ? align->number : layout_abi_align(layout, type));
    trial_root(run->trial, pointer.root)->question = TRIAL_RSP + 8 + piece->offset;
    trial_root(run->trial, pointer.root)->is_filled = true;
    return rehearsal_single(run, pointer);
}

static void enter(Rehearsal *run) {
    Trial *trial = run->trial;
    const Function *function = trial->subject->function;
    const AbiSignature *signature = &trial->subject->signature;
    trial->arguments = NEW_ARRAY(trial->arena, ExpectedValue, function->arguments.count);
    for (uint32_t i = 0; i < function->arguments.count && !run->has_stopped; i++) {
        const Argument *argument = function->arguments.items[i];
        Pledges pledges = {.attrs = {&argument->attrs}};
        FlatValue value = {0};
        FOR_EACH (piece, &signature->arguments)
            if (piece->argument == i && piece->place == PLACE_STACK_COPY)
                value = copy_on_entry(run, argument, piece);
        if (!value.count) value = rehearsal_taken(run, argument->value.type, signature, i, &pledges);
        trial->arguments[i] = rehearsal_expected(run, value);
        run->values[i] = rehearsal_pledged(run, value, &pledges);
    }
    run->next = function->blocks.items[0]->first;
}

void trial_run_source(Trial *trial) {
    Subject *subject = trial->subject;
    const Function *function = subject->function;
    Rehearsal run = {.trial = trial, .next_local = TRIAL_LOCALS, .rounds_freely = rounds_freely(function)};
    run.flat = (Flat){.arena = &run.scratch,
                      .terms = terms_new(&run.scratch, false),
                      .module = subject->lowering->module,
                      .context = &run,
                      .value = value_in_run,
                      .address = address_in_run,
                      .require = require_in_run,
                      .function = function,
                      .roots_pass_integers = true,
                      .varies_undef = true};
    run.values = NEW_ARRAY(trial->arena, FlatValue, function->value_count);
    run.label_root = trial_new_root(trial, (TrialRoot){.kind = ORIGIN_LABEL});
    enter(&run);
    for (uint64_t look_at = 0, kept = 0;
         !run.has_stopped && !run.flat.unsupported && trial->steps++ < trial->most_steps;) {
        if (run.scratch.reserved > kept + MOST_SCRATCH) {
            renew_scratch(&run);
            kept = run.scratch.reserved;
        }
        if (trial->steps > look_at + STEPS_BETWEEN_LOOKS) {
            if (meter_has_passed(subject->meter, subject->deadline)) break;
            look_at = trial->steps;
        }
        const Instruction *inst = run.next;
        run.next = inst->next;
        subject->meter->steps += TRIAL_STEP_COST;
        execute(&run, inst);
    }
    arena_free(&run.scratch);
    trial_merge_extents(trial);
}
