#include "semantics/lowering/memory.h"

#include "smt/cases.h"

Term fresh(Walk *w, uint32_t width) {
    return term_variable(w->terms, "value", width, w->path->memory ? MARK_LATER : 0);
}

Term number(Walk *w, int64_t value) { return term_i64(w->terms, ADDRESS_WIDTH, value); }

static Path *path_copy(Walk *w, const Path *path) { return arena_copy(w->arena, path, 1, sizeof *path); }

Path *path_fork(Walk *w) {
    Path *fork = path_copy(w, w->path);
    VEC_PUSH(w->arena, &w->forks, fork);
    return fork;
}

void path_learn(Walk *w, Path *path, Term fact) {
    path->is_over |= term_is_false(w->terms, fact);
    path->facts = fact_added(w->logic, path->facts, fact);
}

void demand(Walk *w, Term goal, const char *what) {
    if (w->path->is_over || term_is_true(w->terms, goal)) return;
    placing_guess_any(w, goal);
    VEC_PUSH(w->arena, &w->debts, (Debt){path_copy(w, w->path), goal, what});
    w->path->is_over = term_is_false(w->terms, goal);
}

void mismatch(Walk *w, const char *what) { demand(w, term_bool(w->terms, false), what); }

static const char *place_of(Arena *arena, const Walk *w, uint32_t statement) {
    const Assembly *assembly = w->subject->lowering->assembly;
    if (statement >= assembly->statements.count) return assembly->source->path;
    return arena_printf(arena, "%s:%u", assembly->source->path, assembly->statements.items[statement].line);
}

void not_modelled(Walk *w, const char *what) {
    if (!w->obstacle && !w->path->is_over)
        w->obstacle = arena_printf(w->arena, "%s is not modelled (%s)", what,
                                   place_of(w->arena, w, w->path->statement));
    w->path->is_over = true;
}

const char *debt_reason(Arena *arena, const Walk *w, const Debt *debt) {
    const Instruction *inst = debt->path->source.next;
    const Source *source = w->flat.module->source;
    return arena_printf(arena, "no proof %s (%s, beside %s:%u)", debt->what,
                        place_of(arena, w, debt->path->statement), source->path,
                        source_position(source, inst->value.where).line);
}

bool walk_is_stopped(Walk *w) {
    if (!w->obstacle) w->obstacle = w->flat.unsupported;
    if (!w->obstacle && meter_has_passed(w->subject->meter, w->subject->deadline)) {
        w->obstacle = w->subject->meter->counts_work ? "the work limit" : "time limit";
    }
    return w->obstacle || w->starts_over;
}

Walk *walk_new(Arena *arena, Subject *subject, Frame *frame) {
    Walk *w = NEW(arena, Walk);
    Terms *terms = terms_new(arena, true);
    terms_use_meter(terms, subject->meter);
    *w = (Walk){.arena = arena,
                .subject = subject,
                .terms = terms,
                .logic = logic_new(arena, terms, subject),
                .graph = NEW(arena, Graph),
                .frame = frame,
                .liveness = liveness_new(arena, subject->function),
                .tags = {.arena = arena}};
    *w->graph = (Graph){.subject = subject, .dispatch = subject->lowering->assembly->statements.count};
    source_connect(w);
    code_connect(w);
    Term rsp = w->entry.registers[X86_RSP] = term_variable(terms, "rsp", ADDRESS_WIDTH, MARK_FRAME);
    logic_add_axiom(w->logic, rsp,
                    term_eq(terms, term_extract(terms, rsp, 0, 4), term_u64(terms, 4, RETURN_ADDRESS_BYTES)));
    w->last_condition = term_bool(terms, true);
    w->return_address = term_variable(terms, "return", ADDRESS_WIDTH, 0);
    return w;
}

static void receive_arguments(Walk *w) {
    const Function *function = w->subject->function;
    const AbiSignature *signature = &w->subject->signature;
    FlatValue *values = passing_receive(w, signature->arguments.items, signature->arguments.count,
                                        function->global.value_type->members.items, function->arguments.count,
                                        RETURN_ADDRESS_BYTES);
    for (uint32_t i = 0; i < function->arguments.count && !w->flat.unsupported; i++) {
        const Argument *argument = function->arguments.items[i];
        if (frame_object(w->frame, &argument->value)) {
            FlatLane lane = address_of_value(w, &argument->value);
            values[i].lanes = arena_copy(w->arena, &lane, 1, sizeof lane);
        } else if (argument->value.type->kind == TYPE_POINTER) {
            FlatLane lane = values[i].lanes[0];
            lane.root = i * ROOT_KIND_COUNT + ROOT_ARGUMENT;
            values[i].lanes = arena_copy(w->arena, &lane, 1, sizeof lane);
        }
        source_bind(w, &argument->value, flat_promised(&w->flat, values[i], &argument->attrs));
        if (signature->returns_first_argument && i == signature->returned_argument)
            w->result_address = values[i].lanes[0].bits;
    }
}

/* An alloca that only holds an argument may be the argument's own place on the stack. */
static void share_arguments(Walk *w) {
    Path *path = w->path;
    w->argument_stores = NULL;
    FOR_EACH (slot, &path->slots) {
        Touch touch = {
            .span = {w->entry.registers[X86_RSP], slot->offset, term_width(w->terms, slot->value) / 8},
            .value = slot->value};
        if (frame_is_shared(w->frame, slot->offset) && touch.span.size <= MOST_SPAN_BYTES)
            memory_know(w, touch);
        touch.older = w->argument_stores;
        w->argument_stores = arena_copy(w->arena, &touch, 1, sizeof touch);
    }
}

Path *walk_start(Walk *w) {
    Path *path = w->path = NEW(w->arena, Path);
    w->starts_over = false;
    w->debts.count = w->forks.count = 0;
    if (!graph_order(w->graph)) w->obstacle = "the assembly has too many blocks";
    *path =
        (Path){.statement = w->subject->entry, .source.next = w->subject->function->blocks.items[0]->first};
    for (X86Register reg = 0; reg < X86_REGISTER_COUNT; reg++)
        path->cpu.registers[reg] =
            reg == X86_RSP ? w->entry.registers[reg] : fresh(w, x86_register_width(reg));
    path->slots = slots_with(w->arena, w->terms, path->slots, 0, w->return_address);
    receive_arguments(w);
    w->entry = path->cpu;
    epoch_start(w, (Span){0}, NO_TERM, false);
    share_arguments(w);
    if (w->frame->saved_registers) source_save_variadics(w);
    if (!w->flat.unsupported) source_advance(w, ADVANCE_TO_BRANCH);
    return path;
}

void walk_run(Walk *w, Path *path, bool (*parks)(void *context, Path *path, uint32_t block), void *context) {
    enum { STEPS_BETWEEN_LOOKS = 64 };
    VEC_PUSH(w->arena, &w->forks, path_copy(w, path));
    w->forks.items[w->forks.count - 1]->has_arrived = true;
    while (w->forks.count && !walk_is_stopped(w)) {
        path = w->path = w->forks.items[--w->forks.count];
        while (!path->is_over && !w->starts_over && !w->flat.unsupported) {
            uint32_t block = path->has_arrived ? NO_BLOCK : graph_block_at(w->graph, path->statement);
            if (block != NO_BLOCK && parks(context, path, block)) break;
            if (++w->steps % STEPS_BETWEEN_LOOKS == 0 && walk_is_stopped(w)) break;
            path->has_arrived = true;
            code_step(w);
        }
    }
    w->forks.count = 0;
}

bool debt_is_paid(Walk *w, const Debt *debt, Insistence insistence) {
    const Fact *facts = debt->path->facts;
    if (term_is_false(w->terms, debt->goal)) return proves(w->logic, facts, debt->goal, insistence);
    TermList parts = goal_conjuncts(w->arena, w->terms, debt->goal);
    FOR_EACH (part, &parts)
        if (!proves(w->logic, facts, *part, insistence))
            return insistence == TRY_HARD && proves(w->logic, facts, term_bool(w->terms, false), TRY_FIRMLY);
    return true;
}
