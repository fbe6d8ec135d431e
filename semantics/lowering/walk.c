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
                .processor = subject->kernel ? &gpu_processor : &x86_processor,
                .subject = subject,
                .terms = terms,
                .logic = logic_new(arena, terms, subject),
                .graph = NEW(arena, Graph),
                .frame = frame,
                .liveness = liveness_new(arena, subject->function),
                .tags = {.arena = arena}};
    *w->graph = (Graph){.subject = subject, .dispatch = subject->lowering->assembly->statements.count};
    source_connect(w);
    w->processor->connect(w);
    w->last_condition = term_bool(terms, true);
    return w;
}

void walk_assume(Walk *w, const char *assumption) {
    FOR_EACH (known, &w->assumptions)
        if (strcmp(*known, assumption) == 0) return;
    VEC_PUSH(w->arena, &w->assumptions, assumption);
}

const Term *path_cells(const Walk *w, const Path *path, uint32_t *count) {
    *count = path->lane ? gpu_cell_count(w->subject->kernel) : X86_REGISTER_COUNT;
    return path->lane ? path->lane : path->cpu.registers;
}

bool path_is_active(const Walk *w, const Path *path) {
    return !path->lane || !term_is_false(w->terms, path->lane[gpu_active_cell(w->subject->kernel)]);
}

void path_split(Walk *w, Term condition, void (*then)(Walk *w, bool holds)) {
    Path *path = w->path;
    Term opposite = term_not(w->terms, w->last_condition = condition);
    bool always = proves(w->logic, path->facts, condition, TRY_LIGHTLY),
         never = !always && proves(w->logic, path->facts, opposite, TRY_LIGHTLY);
    Advance how = !path_is_active(w, path) ? ADVANCE_TO_BRANCH
                  : always || never        ? ADVANCE_PAST_BRANCH
                                           : ADVANCE_PAST_FORK;
    if (!always) {
        if (!never) w->path = path_fork(w);
        path_learn(w, w->path, opposite);
        source_advance(w, how);
        then(w, false);
        w->path = path;
    }
    if (never) return;
    path_learn(w, path, condition);
    source_advance(w, how);
    then(w, true);
}

void source_bind_argument(Walk *w, uint32_t index, FlatValue value) {
    const Argument *argument = w->subject->function->arguments.items[index];
    if (argument->value.type->kind == TYPE_POINTER) {
        FlatLane lane = value.lanes[0];
        lane.root = index * ROOT_KIND_COUNT + ROOT_ARGUMENT;
        if (frame_object(w->frame, &argument->value)) lane = address_of_value(w, &argument->value);
        value.lanes = arena_copy(w->arena, &lane, 1, sizeof lane);
    }
    source_bind(w, &argument->value, flat_promised(&w->flat, value, &argument->attrs));
}

Path *walk_start(Walk *w) {
    Path *path = w->path = NEW(w->arena, Path);
    w->starts_over = false;
    w->debts.count = w->forks.count = 0;
    if (!graph_order(w->graph)) w->obstacle = "the assembly has too many blocks";
    *path =
        (Path){.statement = w->subject->entry, .source.next = w->subject->function->blocks.items[0]->first};
    w->processor->start(w);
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
            w->processor->step(w);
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
