#include "semantics/lowering/search.h"

#include "semantics/lowering/memory.h"
#include "semantics/lowering/trial.h"
#include "smt/cases.h"

enum { MOST_TRIALS = 12 };

typedef struct {
    Walk *walk;
    uint32_t bound;
    Paths queue;
    Search result;
} Searcher;

typedef struct {
    Walk *walk;
    Model *model;
    const Epoch *last;
} Witness;

static const Epoch *epoch_numbered(const Witness *witness, uint32_t number) {
    const Epoch *epoch = witness->last;
    while (epoch && epoch->number != number) epoch = epoch->older;
    return epoch;
}

static Bits register_in(void *context, Arena *arena, uint32_t number, X86Register reg) {
    const Witness *witness = context;
    const Epoch *epoch = epoch_numbered(witness, number);
    return epoch ? bits_copy(arena, model_value(witness->model, epoch->registers[reg]))
                 : bits_from_u64(arena, x86_register_width(reg), 0);
}

static uint8_t byte_in(void *context, uint32_t number_of_epoch, uint64_t address) {
    const Witness *witness = context;
    Walk *w = witness->walk;
    const Epoch *epoch = epoch_numbered(witness, number_of_epoch),
                *next = epoch_numbered(witness, number_of_epoch + 1);
    if (!epoch) return 0;
    Term byte =
        number_of_epoch ? NO_TERM : slots_read(w->terms, epoch->slots, (int64_t)(address - TRIAL_RSP), 1);
    for (const Epoch *reader = next; reader && reader->read.size; reader = reader == next ? epoch : NULL) {
        uint64_t offset = address - model_value(witness->model, span_start(w, reader->read)).word;
        if (offset < reader->read.size && !byte.id)
            byte = term_extract(w->terms, reader->value, 8 * (uint32_t)offset, 8);
    }
    if (!byte.id) byte = memory_initial_byte(w, epoch->memory, number(w, (int64_t)address));
    return (uint8_t)model_value(witness->model, byte).word;
}

static bool unwinds_in(void *context, uint32_t number) {
    const Epoch *epoch = epoch_numbered(context, number);
    return epoch && epoch->unwinds;
}

static Term are_plausible(Walk *w, const Touch *touches) {
    Terms *t = w->terms;
    Term wish = term_bool(t, true);
    for (const Touch *touch = touches; touch; touch = touch->older) {
        Term address = span_start(w, touch->span);
        if (touch->root % ROOT_KIND_COUNT > ROOT_ARGUMENT) continue;
        wish = term_and(
            t, wish,
            term_is_zero(t, term_and(t, address, number(w, touch->align ? (int64_t)touch->align - 1 : 0))));
        wish = term_and(t, wish,
                        term_ult(t, term_sub(t, address, number(w, 2 * TRIAL_LOWEST_ADDRESS)),
                                 number(w, TRIAL_HIGHEST_ADDRESS / 2)));
    }
    return wish;
}

/* That all lies where a trial has it. */
static Term is_laid_out(Walk *w, const Path *path) {
    Terms *t = w->terms;
    Term wish = term_and(t, term_eq(t, w->entry.registers[X86_RSP], number(w, TRIAL_RSP)),
                         term_eq(t, w->world.thread_pointer, number(w, TRIAL_THREAD_POINTER)));
    FOR_EACH (global, &w->globals)
        wish = term_and(t, wish,
                        term_eq(t, address_of_global(w, *global),
                                number(w, (int64_t)trial_address(w->subject, *global))));
    for (const Epoch *epoch = path->epochs; epoch; epoch = epoch->older)
        wish = term_and(t, wish, are_plausible(w, epoch->touches));
    return term_and(t, wish, are_plausible(w, path->source.touches));
}

static const MachineExample *try_debt(Arena *results, Walk *w, const Debt *debt) {
    Term failure = term_and(w->terms, term_not(w->terms, debt->goal), is_laid_out(w, debt->path));
    Witness witness = {w, model_of_all(w->logic, debt->path->facts, failure), debt->path->epochs};
    return witness.model
               ? trial_run(results, w->subject, &(TrialInput){&witness, register_in, byte_in, unwinds_in})
               : NULL;
}

static bool parks(void *context, Path *path, uint32_t block) {
    Searcher *s = context;
    Walk *w = s->walk;
    const GraphBlock *place = &w->graph->blocks.items[block];
    if (!place->is_join) return false;
    uint32_t laps = 0;
    for (const Lap *lap = path->laps; lap; lap = lap->older) laps += lap->block == block;
    if (place->loop_end) path->laps = arena_copy(w->arena, &(Lap){block, path->laps}, 1, sizeof(Lap));
    if (laps <= s->bound) VEC_PUSH(w->arena, &s->queue, path);
    /* A machine that loops on its own has not been followed up to the bound. */
    if (laps > s->bound && path->source_laps < laps && path_is_active(w, path))
        mismatch(w, "that the loop keeps step with the source");
    s->result.was_cut |= laps > s->bound;
    return true;
}

/* False once nothing more is to be gained. */
static bool pay_debts(Arena *results, Searcher *s, uint32_t *trials) {
    Walk *w = s->walk;
    FOR_EACH (debt, &w->debts) {
        if (debt_is_paid(w, debt, TRY_FIRMLY)) continue;
        if (!w->subject->kernel) s->result.example = try_debt(results, w, debt);
        if (s->result.example) return false;
        if (s->result.is_complete && debt_is_paid(w, debt, TRY_HARD)) continue;
        s->result.is_complete = false;
        if (++*trials == MOST_TRIALS) return false;
    }
    w->debts.count = 0;
    return true;
}

Search search_paths(Arena *results, Walk *w, uint32_t bound, uint64_t most_steps) {
    Searcher s;
    uint32_t trials = 0;
    w->is_exact = true;
    w->obstacle = NULL;
    w->steps = 0;
    do {
        s = (Searcher){.walk = w, .bound = bound, .result.is_complete = true};
        w->has_ended_a_run = false;
        VEC_PUSH(w->arena, &s.queue, walk_start(w));
        for (uint32_t next = 0; next < s.queue.count && !w->starts_over; next++) {
            walk_run(w, s.queue.items[next], parks, &s);
            if (w->starts_over ||
                (pay_debts(results, &s, &trials) && !walk_is_stopped(w) && w->steps < most_steps))
                continue;
            s.result.is_complete = false;
            return s.result;
        }
    } while (w->starts_over);
    return s.result;
}
