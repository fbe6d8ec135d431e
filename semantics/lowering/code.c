/* The machine's side of a path on x86-64. */
#include "semantics/lowering/memory.h"

static Term load(void *context, X86Access access) {
    Walk *w = context;
    Term value;
    if (ordered_load(w, access, &value) || lane_pick_load(w, access, &value)) return value;
    const AsmSymbol *table = table_at(w, access.address);
    return table ? table_load(w, w->last_table = table, access) : code_load(w, access, (Touch){0});
}

static void store(void *context, X86Access access, Term value) {
    Walk *w = context;
    w->path->uses_frame |= w->frame->objects.count && term_marks(w->terms, value) & MARK_FRAME;
    if (!ordered_store(w, access, value) && !lane_pick_store(w, access, value))
        code_store(w, access, (Touch){.value = value});
}

static Term address(void *context, const AsmSymbol *symbol) { return address_of_symbol(context, symbol); }
static Term arbitrary(void *context, uint32_t width) { return fresh(context, width); }

/* The source may not have come to its own division yet, so it is given the chance. */
static void require(void *context, Term condition) {
    Walk *w = context;
    if (!proves(w->logic, w->path->facts, condition, TRY_LIGHTLY)) source_advance(w, ADVANCE_PAST_BRANCH);
    demand(w, condition, "that the instruction does not fault");
}

static void connect(Walk *w) {
    Terms *t = w->terms;
    w->frame_base = w->entry.registers[X86_RSP] = term_variable(t, "rsp", ADDRESS_WIDTH, MARK_FRAME);
    logic_add_axiom(w->logic, w->frame_base,
                    term_eq(t, term_extract(t, w->frame_base, 0, 4), term_u64(t, 4, RETURN_ADDRESS_BYTES)));
    w->return_address = term_variable(t, "return", ADDRESS_WIDTH, 0);
    w->world = (X86World){.terms = w->terms,
                          .context = w,
                          .load = load,
                          .store = store,
                          .address = address,
                          .arbitrary = arbitrary,
                          .require = require,
                          .thread_pointer = term_variable(w->terms, "fs", ADDRESS_WIDTH, 0)};
}

void code_jump(Walk *w, uint32_t statement) {
    if (statement == NO_STATEMENT) mismatch(w, "that the machine does not run off the end of its code");
    if (w->path->is_over) return;
    w->path->statement = statement;
    w->path->has_arrived = false;
}

void code_jump_unseen(Walk *w, uint32_t statement) {
    if (statement != NO_STATEMENT && !w->path->is_over &&
        !graph_had_edge(w->graph, w->path->statement, statement))
        w->starts_over = true;
    code_jump(w, statement);
}

static void jump_directly(Walk *w, const X86Instruction *instruction) {
    if (graph_is_outside(w->graph, instruction->target))
        call_step(w, instruction, NO_TERM, true);
    else
        code_jump(w, instruction->target->statement);
}

static void branch(Walk *w, bool is_taken) {
    uint32_t statement = w->path->statement;
    if (is_taken)
        jump_directly(w, subject_instruction(w->subject, statement));
    else
        code_jump(w, w->subject->lowering->assembly->statements.items[statement].next);
}

static void jump_indirectly(Walk *w, const X86Instruction *instruction, Term target) {
    const AsmSymbol *label = intmap_get_pointer(&w->jump_targets, target.id);
    if (!label) label = symbol_at(w, target);
    if (label && !graph_is_outside(w->graph, label) && w->path->source.next->opcode != OP_INDIRECTBR) {
        source_advance(w, ADVANCE_PAST_FORK);
        uint32_t from = w->path->statement;
        code_jump_unseen(w, label->statement);
        if (w->starts_over && w->last_table) graph_add_table(w->graph, from, w->last_table);
        return;
    }
    while (w->path->source.next->opcode != OP_INDIRECTBR && source_advance(w, ADVANCE_PAST_BRANCH)) continue;
    if (w->path->source.next->opcode != OP_INDIRECTBR) {
        call_step(w, instruction, target, true);
        return;
    }
    Term wanted = source_defined(w, inst_operand(w->path->source.next, 0)).bits;
    demand(w, term_eq(w->terms, wanted, target), "that the jump goes to the same address");
    code_jump_unseen(w, w->graph->dispatch);
}

/* The two sides have the same target by now, so each of the source's is followed on both. */
static void dispatch(Walk *w) {
    Path *path = w->path;
    source_advance(w, ADVANCE_TO_EVENT);
    const Instruction *inst = path->source.next;
    if (inst->opcode != OP_INDIRECTBR) mismatch(w, "that the source jumps to an address too");
    if (path->is_over) return;
    Term target = source_defined(w, inst_operand(inst, 0)).bits;

    for (uint32_t i = 1; i < inst->operands.count && !path->is_over; i++) {
        const AsmSymbol *label = label_for(w, as_block(inst_operand(inst, i)));
        if (!label) not_modelled(w, "a computed goto to a block that no label is known for");
        if (!label || (symbol_at(w, target) && !term_same(target, address_of_symbol(w, label)))) continue;
        w->path = path_fork(w);
        w->path->stops = NULL;

        source_enter(w, as_block(inst_operand(inst, i)));
        source_advance(w, ADVANCE_TO_BRANCH);
        code_jump_unseen(w, label->statement);
        w->path = path;
    }
    path->is_over = true;
}

static void trap(Walk *w) {
    source_advance(w, ADVANCE_TO_EVENT);
    Intrinsic intrinsic = inst_intrinsic(w->path->source.next);
    if (intrinsic != INTRINSIC_TRAP && intrinsic != INTRINSIC_UBSANTRAP)
        mismatch(w, "that the source traps too");
    w->has_ended_a_run |= !w->path->is_over;
    w->path->is_over = true;
}

static void note_frame(Walk *w, Term old_rsp) {
    Path *path = w->path;
    if (!term_same(path->cpu.registers[X86_RSP], old_rsp) || w->lowest_store < 0)
        path->slots = slots_without(w->arena, w->terms, path->slots, INT64_MIN, code_floor(w));
    w->lowest_store = 0;
    int64_t old_stack;
    if (path->uses_frame && frame_offset(w, old_rsp, &old_stack) && code_stack(w) > old_stack &&
        code_floor(w) > frame_lowest(w->frame))
        path->has_left_frame = true;
    placing_watch(w);
    for (X86Register reg = 0; reg < X86_REGISTER_COUNT && !path->uses_frame && w->frame->objects.count; reg++)
        path->uses_frame = reg != X86_RSP && term_marks(w->terms, path->cpu.registers[reg]) & MARK_FRAME;
}

static void follow(Walk *w, const X86Instruction *instruction, Term old_rsp, Term result) {
    uint32_t next = w->subject->lowering->assembly->statements.items[w->path->statement].next;
    note_frame(w, old_rsp);
    bypass_undo(w);
    if (w->path->is_over) return;
    bool stays =
        instruction->control == X86_BRANCHES || (instruction->control == X86_JUMPS && instruction->target &&
                                                 !graph_is_outside(w->graph, instruction->target));
    if (stays)
        ordered_fence_if_reached(w);
    else if (instruction->control != X86_GOES_ON)
        ordered_fence(w, instruction->control == X86_FENCES);
    switch (instruction->control) {
    case X86_JUMPS:
        if (instruction->target)
            jump_directly(w, instruction);
        else
            jump_indirectly(w, instruction, result);
        break;
    case X86_BRANCHES: path_split(w, result, branch); break;
    case X86_CALLS: call_step(w, instruction, result, false); break;
    case X86_RETURNS: return_step(w); break;
    case X86_TRAPS: trap(w); break;
    default: code_jump(w, next);
    }
}

static bool is_misnamed(const Walk *w, const AsmSymbol *symbol, bool as_thread_local) {
    const Global *global = symbol ? global_of_symbol(w->subject->lowering->symbols, symbol) : NULL;
    return global && global->is_thread_local != as_thread_local;
}

static void step(Walk *w) {
    if (w->path->statement == w->graph->dispatch) {
        dispatch(w);
        return;
    }
    const X86Instruction *instruction = subject_instruction(w->subject, w->path->statement);
    if (is_misnamed(w, instruction->named, instruction->names_thread_local) ||
        is_misnamed(w, instruction->also_named, instruction->also_names_thread_local))
        mismatch(w, "that the symbol is named as what it is, thread-local or not");
    if (instruction->is_hidden_call) {
        if (w->path->uses_frame && code_stack(w) > frame_lowest(w->frame))
            mismatch(w, "that the callee's stack is clear of the caller's");
        w->path->slots = slots_without(w->arena, w->terms, w->path->slots, INT64_MIN, code_stack(w));
    }
    if (instruction->control == X86_UNSUPPORTED)
        not_modelled(w, instruction->obstacle);
    else
        table_step(w, instruction, follow);
}

const Processor x86_processor = {connect, code_start, step, ADDRESS_WIDTH};
