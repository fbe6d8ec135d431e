#include "semantics/lowering/proof.h"

#include "semantics/lowering/loop_head.h"
#include "semantics/lowering/memory.h"

enum {
    MOST_LAPS = 6,
    MOST_MISSES = 7,
    MOST_ROUNDS = 60,
    MOST_REFUSED = 8,
    MOST_ARRIVALS = 2000,
    MOST_LOOKS_AHEAD = 24
};

typedef struct Waiting {
    const Path *path;
    const struct Waiting *older;
} Waiting;

typedef struct {
    LoopHead head;
    LoopGuess *guess;
    uint32_t confirmed; /* of its returns */
} OpenHead;

/* One walk through a loop. */
typedef struct {
    IntMap heads; /* by statement and block */
    VEC(OpenHead *) open;
    uint32_t lap_doubts; /* the walk's, at its start */
} Round;

typedef struct {
    Walk *walk;
    const Waiting **waiting; /* by the graph's block */
    IntMap guesses;          /* as Round.heads */
} Proof;

/* A path, and the blocks at whose start the source has done what the machine has, from the earliest on. */
typedef struct {
    const Path *parked;
    Path *path;
    VEC(const Stop *) stops;
    bool is_taken;
} Arrival;

typedef VEC(Arrival) Arrivals;

static bool parks(void *context, Path *path, uint32_t block) {
    Proof *p = context;
    if (!p->walk->graph->blocks.items[block].is_join && !path->seeks) return false;
    p->waiting[block] = arena_copy(p->walk->arena, &(Waiting){path, p->waiting[block]}, 1, sizeof(Waiting));
    return true;
}

static const Block *block_of(const Stop *stop) { return stop->source.next->block; }

static void add_stops(Walk *w, Arrival *arrival, const Stop *stop, const Stop *end) {
    if (stop == end) return;
    add_stops(w, arrival, stop->older, end);
    if (memory_agrees(w, stop->source.touches)) VEC_PUSH(w->arena, &arrival->stops, stop);
}

static Arrival arrive(Walk *w, const Path *path) {
    Arrival arrival = {.parked = path, .path = w->path = arena_copy(w->arena, path, 1, sizeof *path)};
    placing_survey(w, w->path);
    if (path->lane) gpu_settle_bits(w);
    const Stop *seen = NULL;
    for (uint32_t look = 0; look < MOST_LOOKS_AHEAD && !w->path->is_over && !w->starts_over; look++) {
        add_stops(w, &arrival, w->path->stops, seen);
        seen = w->path->stops;
        if (arrival.stops.count || !source_advance(w, ADVANCE_FURTHER)) break;
    }
    arrival.is_taken =
        w->path->is_over ||
        (!arrival.stops.count && proves(w->logic, w->path->facts, term_bool(w->terms, false), TRY_LIGHTLY));
    return arrival;
}

static const Stop *stop_at(const Arrival *arrival, const Block *block) {
    FOR_EACH (stop, &arrival->stops)
        if (block_of(*stop) == block) return *stop;
    return NULL;
}

static Path *brought_to(Walk *w, const Arrival *arrival, const Block *block) {
    Path *path = w->path = arena_copy(w->arena, arrival->path, 1, sizeof *path);
    const Stop *stop = stop_at(arrival, block);
    memory_carry_over(w, stop->source.touches);
    const Touch *known = path->source.touches;
    path->source = stop->source;
    path->source.touches = known;
    path->stops = NULL;
    path->seeks = NULL;
    return path;
}

static void run(Proof *p, Path *path) {
    p->walk->path = path;
    /* A lane that is not active waits where it is, for as many meetings as the others need. */
    if (!path_is_active(p->walk, path))
        path->stops = arena_copy(p->walk->arena, &(Stop){path->source, NULL}, 1, sizeof(Stop));
    source_advance(p->walk, ADVANCE_TO_BRANCH);
    walk_run(p->walk, path, parks, p);
}

static bool are_alike(const Walk *w, const Path *a, const Path *b) {
    return path_is_active(w, a) == path_is_active(w, b) &&
           term_same(a->cpu.registers[X86_RSP], b->cpu.registers[X86_RSP]) &&
           a->has_left_frame == b->has_left_frame;
}

static bool can_meet(const Walk *w, const Arrival *first, const Arrival *other, const Block *block) {
    return !other->is_taken && stop_at(other, block) && are_alike(w, first->path, other->path);
}

static uint64_t place_key(const Walk *w, const Path *path, const Block *block) {
    return pair_key(path->statement, 2 * block->value.index + path_is_active(w, path));
}

/* The block that the most arrivals can meet at. In a loop, one that heads a loop is better still. */
static const Block *best_block(const Proof *p, const Arrivals *arrivals, const Arrival *first, bool is_loop) {
    const Walk *w = p->walk;
    const Block *best = NULL;
    uint32_t best_score = 0;
    FOR_EACH (stop, &first->stops) {
        uint32_t index = block_of(*stop)->value.index,
                 score = 1 + (w->liveness->cfg.predecessors[index].count > 1);
        const LoopGuess *guess = intmap_get_pointer(&p->guesses, place_key(w, first->path, block_of(*stop)));
        if (guess && guess->is_shunned) continue;
        if (is_loop && w->liveness->heads_loop[index]) score += 2;
        FOR_EACH (other, arrivals) score += can_meet(w, first, other, block_of(*stop)) ? 4 : 0;
        if (score <= best_score) continue;
        best = block_of(*stop);
        best_score = score;
    }
    return best;
}

static bool returns_to_head(Walk *w, Round *round, Arrival *arrival) {
    FOR_EACH (stop, &arrival->stops) {
        OpenHead *open = intmap_get_pointer(&round->heads, place_key(w, arrival->path, block_of(*stop)));
        if (!open || !are_alike(w, open->head.entry, arrival->path)) continue;
        VEC_PUSH(w->arena, &open->head.returns, brought_to(w, arrival, block_of(*stop)));
        if (!path_is_active(w, w->path)) gpu_demand_company(w);
        return true;
    }
    return false;
}

static Path *open_head(Proof *p, Round *round, const Path *entry, uint64_t way_in) {
    Walk *w = p->walk;
    uint64_t key = place_key(w, entry, entry->source.next->block);
    OpenHead *open = NEW(w->arena, OpenHead);
    LoopGuess *guess = open->guess = intmap_get_pointer(&p->guesses, key);
    if (!guess)
        intmap_put_pointer(w->arena, &p->guesses, key, guess = open->guess = NEW(w->arena, LoopGuess));
    loop_set_entry(w, guess, entry, way_in);
    open->head.entry = guess->entry;
    intmap_put_pointer(w->arena, &round->heads, key, open);
    VEC_PUSH(w->arena, &round->open, open);
    return loop_enter(w, guess, &open->head);
}

/* Merges `first` with those that can meet it, and runs on. False if there is no good place for that. */
static bool meet(Proof *p, Round *round, Arrivals *arrivals, const Arrival *first, bool is_loop) {
    Walk *w = p->walk;
    const Block *block = best_block(p, arrivals, first, is_loop);
    if (!block) return false;
    Paths paths = {0};
    FOR_EACH (other, arrivals)
        if (can_meet(w, first, other, block)) VEC_PUSH(w->arena, &paths, brought_to(w, other, block));
    Path *path = join_paths(w, &paths,
                            !is_loop && arrivals->count < MOST_REFUSED &&
                                first->path->statement != w->graph->dispatch);
    if (!path) return false;
    uint64_t way_in = 0;
    FOR_EACH (other, arrivals) {
        if (!can_meet(w, first, other, block)) continue;
        way_in = hash_combine(way_in, (uintptr_t)other->parked);
        other->is_taken = true;
    }
    if (!w->starts_over) run(p, is_loop ? open_head(p, round, path, way_in) : path);
    return true;
}

static void visit(Proof *p, Round *round, uint32_t block, bool is_head) {
    Walk *w = p->walk;
    Arrivals arrivals = {0};
    bool is_loop = is_head;

    for (const Waiting *waiting = p->waiting[block]; waiting && !walk_is_stopped(w);
         waiting = waiting->older) {
        VEC_PUSH(w->arena, &arrivals, arrive(w, waiting->path));
        is_loop |= round && waiting->path->seeks == round;
        if (arrivals.count > MOST_ARRIVALS) not_modelled(w, "so many paths that do not meet");
    }
    p->waiting[block] = NULL;
    FOR_EACH (arrival, &arrivals)
        if (round && !arrival->is_taken && returns_to_head(w, round, arrival)) arrival->is_taken = true;
    FOR_EACH (arrival, &arrivals) {
        if (arrival->is_taken || walk_is_stopped(w) || meet(p, round, &arrivals, arrival, is_loop)) continue;
        arrival->is_taken = true;
        arrival->path->seeks = is_loop ? round : NULL;
        w->path = arrival->path;
        if (++w->path->missed_meetings > MOST_MISSES) mismatch(w, "that the two sides are in step here");
        walk_run(w, arrival->path, parks, p);
    }
}

static void take_returns(Proof *p, Round *round, uint32_t head) {
    const Waiting *waiting = p->waiting[head];
    for (p->waiting[head] = NULL; waiting && !walk_is_stopped(p->walk); waiting = waiting->older) {
        Arrival arrival = arrive(p->walk, waiting->path);
        if (!arrival.is_taken && !returns_to_head(p->walk, round, &arrival))
            parks(p, (Path *)waiting->path, head);
    }
}

static void walk_blocks(Proof *p, Round *round, uint32_t first, uint32_t end);

static bool is_waited_at(const Proof *p, uint32_t first, uint32_t end) {
    while (first < end && !p->waiting[first]) first++;
    return first < end;
}

static bool is_confirmed(Proof *p, Round *round, uint32_t head) {
    Walk *w = p->walk;
    bool holds = true;
    FOR_EACH (item, &round->open) {
        OpenHead *open = *item;
        bool has_widened = false;
        for (const Waiting *waiting = p->waiting[head]; waiting; waiting = waiting->older)
            has_widened |= waiting->path->statement == open->head.start->statement &&
                           loop_widen_counters(w, open->guess, &open->head, waiting->path);
        if (has_widened) return false;
    }
    take_returns(p, round, head);
    FOR_EACH (item, &round->open) {
        OpenHead *open = *item;
        if (open->confirmed == open->head.returns.count || walk_is_stopped(w)) continue;
        holds &= loop_confirm(w, open->guess, &open->head);
        open->confirmed = open->head.returns.count;
    }
    for (const Waiting *waiting = p->waiting[head]; waiting && holds; waiting = waiting->older)
        FOR_EACH (open, &round->open)
            holds &= !bounds_guess(w, (*open)->guess, &(*open)->head, waiting->path);
    FOR_EACH (open, &round->open)
        FOR_EACH (path, &(*open)->head.returns)
            if (holds && w->lap_doubts > round->lap_doubts)
                holds = !bounds_guess(w, (*open)->guess, &(*open)->head, *path);
    return holds;
}

/* Whether all that it supposed was confirmed. A path that comes round to no open head starts another lap. */
static bool walk_round(Proof *p, uint32_t head, uint32_t end) {
    Walk *w = p->walk;
    Round *round = NEW(w->arena, Round);
    round->lap_doubts = w->lap_doubts;
    for (uint32_t lap = 0; is_waited_at(p, head, end) && !walk_is_stopped(w); lap++) {
        for (; lap >= MOST_LAPS && p->waiting[head]; p->waiting[head] = p->waiting[head]->older) {
            w->path = arena_copy(w->arena, p->waiting[head]->path, 1, sizeof(Path));
            mismatch(w, "that the loop keeps step with the source");
        }
        visit(p, round, head, true);
        walk_blocks(p, round, head + 1, end);
        if (!is_confirmed(p, round, head)) return false;
    }
    return true;
}

static void walk_loop(Proof *p, uint32_t head, uint32_t end) {
    Walk *w = p->walk;
    if (!is_waited_at(p, head, end)) return;
    uint32_t count = w->graph->blocks.count, debts = w->debts.count;
    const Waiting **before = arena_copy(w->arena, p->waiting, count, sizeof *before);
    for (uint32_t rounds = 1; !walk_round(p, head, end) && !walk_is_stopped(w); rounds++) {
        if (rounds == MOST_ROUNDS) w->obstacle = "no invariant was found for a loop";
        memcpy(p->waiting, before, count * sizeof *before);
        w->debts.count = debts;
    }
}

static void walk_blocks(Proof *p, Round *round, uint32_t first, uint32_t end) {
    for (uint32_t block = first; block < end && !walk_is_stopped(p->walk);) {
        uint32_t loop_end = p->walk->graph->blocks.items[block].loop_end;
        if (loop_end)
            walk_loop(p, block, loop_end);
        else if (p->waiting[block])
            visit(p, round, block, false);
        block = loop_end ? loop_end : block + 1;
    }
}

void proof_walk(Walk *w) {
    do {
        Path *path = walk_start(w);
        if (w->obstacle) return;
        Proof p = {.walk = w, .waiting = NEW_ARRAY(w->arena, const Waiting *, w->graph->blocks.count)};
        if (w->graph->blocks.items[0].is_join)
            parks(&p, path, 0);
        else
            walk_run(w, path, parks, &p);
        walk_blocks(&p, NULL, 0, w->graph->blocks.count);
        if (!walk_is_stopped(w) && is_waited_at(&p, 0, w->graph->blocks.count))
            w->obstacle = "a path of the assembly was not followed";
    } while (w->starts_over && !w->obstacle);
}
