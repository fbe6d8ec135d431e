/* The machine's side of a path: where its accesses go, and its control flow. */
#include "semantics/lowering/memory.h"

#include "smt/facts.h"

/* What a load may read past the arguments, in the caller's frame. */
enum { ARGUMENT_SLACK = 8 };
enum { MOST_LANE_OFFSETS = 64 };

int64_t code_stack(Walk *w) {
    int64_t offset = 0;
    if (!frame_offset(w, w->path->cpu.registers[X86_RSP], &offset))
        not_modelled(w, "a stack pointer that varies");
    return offset;
}

static int64_t stack_floor(Walk *w) { return code_stack(w) - abi_red_zone(w->subject->signature.abi); }

/* A signal handler may overwrite objects that lie below the red zone. */
static void check_objects_are_kept(Walk *w, Term address) {
    Marks marks = term_marks(w->terms, address);
    w->path->uses_frame |= marks & MARK_FRAME;
    if (w->path->uses_frame && (marks || w->is_exact) &&
        (w->path->has_left_frame || stack_floor(w) > frame_lowest(w->frame)))
        mismatch(w, "that the stack pointer still protects the function's objects");
}

static Touch shared_touch(Walk *w, Span span, X86Access access) {
    check_objects_are_kept(w, span.base);
    return (Touch){
        .span = span, .align = span.size == access.size ? access.align : 1, .statement = w->path->statement};
}

/* The bytes from `offset` on that are all shared, or all in slots. */
static uint32_t run_length(const Walk *w, int64_t offset, uint32_t most) {
    uint32_t size = 1;
    while (size < most && frame_is_shared(w->frame, offset + size) == frame_is_shared(w->frame, offset))
        size++;
    return size;
}

static void check_frame_access(Walk *w, X86Access access, int64_t offset, int64_t end) {
    if (access.align > STACK_ALIGN || (offset - RETURN_ADDRESS_BYTES) % access.align)
        mismatch(w, "that the access is aligned");
    if (offset + access.size > end && !frame_is_shared(w->frame, offset))
        mismatch(w, "that the access stays in the frame");
}

static Term load_frame(Walk *w, X86Access access, int64_t offset) {
    check_frame_access(w, access, offset, w->frame->arguments_end + ARGUMENT_SLACK);
    Term value = NO_TERM, rsp = w->entry.registers[X86_RSP];
    for (uint32_t done = 0; done < access.size;) {
        int64_t at = offset + done;
        uint32_t size = run_length(w, at, access.size - done);
        Term part = frame_is_shared(w->frame, at)
                        ? memory_load(w, BY_MACHINE, shared_touch(w, (Span){rsp, at, size}, access)).value
                        : slots_read(w->terms, w->path->slots, at, size);
        if (!part.id) {
            uint32_t unset = 1;
            while (unset < size && !slots_read(w->terms, w->path->slots, at + unset, 1).id) unset++;
            part = fresh(w, 8 * unset);
        }
        value = value.id ? term_concat(w->terms, part, value) : part;
        done += term_width(w->terms, part) / 8;
    }
    return value;
}

/* A push that only makes room may land in an object, which holds undef until either side has used the frame.
 */
static bool is_padding(const Walk *w, Span span) {
    for (const Touch *touch = w->path->source.touches; touch; touch = touch->older)
        if (spans_meet(touch->span, span).size) return false;
    return !w->path->uses_frame && span.offset < 0;
}

static void store_frame(Walk *w, X86Access access, int64_t offset, Term value) {
    Path *path = w->path;
    check_frame_access(w, access, offset, w->frame->arguments_end);
    for (uint32_t done = 0, size; done < access.size; done += size) {
        Span span = {w->entry.registers[X86_RSP], offset + done,
                     size = run_length(w, offset + done, access.size - done)};
        Term part = term_extract(w->terms, value, 8 * done, 8 * size);
        if (frame_is_shared(w->frame, span.offset)) {
            if (is_padding(w, span)) continue;
            Touch touch = shared_touch(w, span, access);
            touch.value = part;
            memory_store(w, BY_MACHINE, touch);
            continue;
        }
        path->slots = slots_with(w->arena, w->terms, path->slots, span.offset, part);
        w->lowest_store = span.offset < w->lowest_store ? span.offset : w->lowest_store;
        if (!frame_is_all_placed(w->frame))
            path->slot_stores =
                arena_copy(w->arena, &(Touch){.span = span, .value = part, .older = path->slot_stores}, 1,
                           sizeof(Touch));
    }
}

/* The offsets that an access may have, if it picks a lane of a vector that the machine has put in its slots.
 */
static uint32_t lane_offsets(Walk *w, X86Access access, int64_t *offsets) {
    if (!(term_marks(w->terms, access.address) & MARK_FRAME)) return 0;
    Span span = span_at(w, access.address, access.size);
    Wide possible = possible_bits(w->terms, term_sub(w->terms, span.base, w->entry.registers[X86_RSP]));
    if (possible >= MOST_LANE_OFFSETS) return 0;
    for (const Touch *touch = w->path->source.touches; touch; touch = touch->older)
        if (term_marks(w->terms, touch->span.base) & MARK_UNPLACED) return 0;
    uint32_t count = 0;
    for (uint32_t index = 0; index <= possible; index++) {
        if (index & ~possible) continue;
        for (uint32_t i = 0; i < access.size; i++)
            if (frame_is_shared(w->frame, span.offset + index + i)) return 0;
        offsets[count++] = span.offset + index;
    }
    return count;
}

static Term is_at(Walk *w, X86Access access, int64_t offset) {
    return term_eq(w->terms, access.address,
                   term_add(w->terms, w->entry.registers[X86_RSP], number(w, offset)));
}

static Term load(void *context, X86Access access) {
    Walk *w = context;
    int64_t offset;
    Term value;
    if (ordered_load(w, access, &value)) return value;
    if (frame_offset(w, access.address, &offset)) return load_frame(w, access, offset);
    int64_t offsets[MOST_LANE_OFFSETS];
    uint32_t count = lane_offsets(w, access, offsets);
    for (uint32_t i = 0; i < count; i++) {
        Term lane = load_frame(w, access, offsets[i]);
        value = i ? term_ite(w->terms, is_at(w, access, offsets[i]), lane, value) : lane;
    }
    if (count) return value;
    const AsmSymbol *table = table_at(w, access.address);
    if (table) return table_load(w, w->last_table = table, access);
    return memory_load(w, BY_MACHINE, shared_touch(w, span_at(w, access.address, access.size), access)).value;
}

static void store(void *context, X86Access access, Term value) {
    Walk *w = context;
    int64_t offset;
    w->path->uses_frame |= w->frame->objects.count && term_marks(w->terms, value) & MARK_FRAME;
    if (ordered_store(w, access, value)) return;
    if (frame_offset(w, access.address, &offset)) {
        store_frame(w, access, offset, value);
        return;
    }
    int64_t offsets[MOST_LANE_OFFSETS];
    uint32_t count = lane_offsets(w, access, offsets);
    for (uint32_t i = 0; i < count; i++)
        store_frame(
            w, access, offsets[i],
            term_ite(w->terms, is_at(w, access, offsets[i]), value, load_frame(w, access, offsets[i])));
    if (count) return;
    Touch touch = shared_touch(w, span_at(w, access.address, access.size), access);
    touch.value = value;
    memory_store(w, BY_MACHINE, touch);
}

Term code_frame_bytes(Walk *w, int64_t offset, uint32_t size) {
    return load_frame(w, (X86Access){.size = size, .align = 1}, offset);
}

static Term address(void *context, const AsmSymbol *symbol) { return address_of_symbol(context, symbol); }
static Term arbitrary(void *context, uint32_t width) { return fresh(context, width); }

/* The source may not have come to its own division yet, so it is given the chance. */
static void require(void *context, Term condition) {
    Walk *w = context;
    if (!proves(w->logic, w->path->facts, condition, TRY_LIGHTLY)) source_advance(w, ADVANCE_PAST_BRANCH);
    demand(w, condition, "that the instruction does not fault");
}

void code_connect(Walk *w) {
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

static void branch(Walk *w, const X86Instruction *instruction, Term condition, uint32_t next) {
    Path *path = w->path;
    Term opposite = term_not(w->terms, w->last_condition = condition);
    bool never_falls = proves(w->logic, path->facts, condition, TRY_LIGHTLY),
         never_jumps = !never_falls && proves(w->logic, path->facts, opposite, TRY_LIGHTLY);
    Advance how = never_falls || never_jumps ? ADVANCE_PAST_BRANCH : ADVANCE_PAST_FORK;
    if (!never_falls) {
        if (!never_jumps) w->path = path_fork(w);
        path_learn(w, w->path, opposite);
        source_advance(w, how);
        code_jump(w, next);
        w->path = path;
    }
    if (never_jumps) return;
    path_learn(w, path, condition);
    source_advance(w, how);
    jump_directly(w, instruction);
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
    w->path->is_over = true;
}

static void note_frame(Walk *w, Term old_rsp) {
    Path *path = w->path;
    if (!term_same(path->cpu.registers[X86_RSP], old_rsp) || w->lowest_store < 0)
        path->slots = slots_without(w->arena, w->terms, path->slots, INT64_MIN, stack_floor(w));
    w->lowest_store = 0;
    int64_t old_stack;
    if (path->uses_frame && frame_offset(w, old_rsp, &old_stack) && code_stack(w) > old_stack &&
        stack_floor(w) > frame_lowest(w->frame))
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
    if (instruction->control != X86_GOES_ON) ordered_fence(w, instruction->control == X86_FENCES);
    switch (instruction->control) {
    case X86_JUMPS:
        if (instruction->target)
            jump_directly(w, instruction);
        else
            jump_indirectly(w, instruction, result);
        break;
    case X86_BRANCHES: branch(w, instruction, result, next); break;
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

void code_step(Walk *w) {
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
