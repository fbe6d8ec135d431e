/* The row of stations, and where in it lanes may be parked. */
#include "backends/amdgpu/plan.h"

StationSet gcn_stations_copy(Arena *arena, StationSet set) {
    return (StationSet){arena_copy(arena, set.words, set.count, sizeof *set.words), set.count};
}

uint32_t gcn_first_station(StationSet set, uint32_t start) {
    for (uint32_t i = start / 64; i < set.count; i++) {
        uint64_t word = i == start / 64 ? set.words[i] & UINT64_MAX << start % 64 : set.words[i];
        if (word) return i * 64 + (uint32_t)__builtin_ctzll(word);
    }
    return UINT32_MAX;
}

/* Inner loops have been found. `loops` has the innermost of each block. */
static void find_loop(Arena *arena, const Cfg *cfg, const Block *header, StationLoop **loops) {
    Blocks work = {0};
    FOR_EACH (from, &cfg->predecessors[header->value.index])
        if (cfg_is_reachable(cfg, *from) && cfg_dominates(cfg, header, *from)) VEC_PUSH(arena, &work, *from);
    if (!work.count) return;
    StationLoop *loop = loops[header->value.index] = NEW(arena, StationLoop);
    loop->header = header;
    while (work.count) {
        const Block *block = work.items[--work.count];
        StationLoop **outermost = &loops[block->value.index];
        for (; *outermost && *outermost != loop; outermost = &(*outermost)->parent)
            block = (*outermost)->header;
        if (*outermost) continue;
        *outermost = loop;
        FOR_EACH (from, &cfg->predecessors[block->value.index])
            if (cfg_is_reachable(cfg, *from)) VEC_PUSH(arena, &work, *from);
    }
}

/* The blocks of a loop, or of the whole function, from its place in reverse postorder on; and then its latch.
 */
static void place_region(Plan *plan, const Cfg *cfg, StationLoop **loops, StationLoop *region,
                         uint32_t start) {
    if (region) region->first = plan->stations.count;
    for (uint32_t i = start; i < cfg->order.count; i++) {
        const Block *block = cfg->order.items[i];
        StationLoop *loop = loops[block->value.index];
        if (loop == region) {
            plan->station_of[block->value.index] = plan->stations.count;
            VEC_PUSH(plan->arena, &plan->stations, (Station){.block = block, .loop = region});
        } else if (loop && loop->header == block && loop->parent == region) {
            place_region(plan, cfg, loops, loop, i);
        }
    }
    if (region) region->latch = plan->stations.count;
    VEC_PUSH(plan->arena, &plan->stations, (Station){.loop = region});
}

static void add_target(Plan *plan, Station *station, uint32_t target) {
    VEC_PUSH(plan->arena, &station->targets, target);
    plan->stations.items[target].arrivals++;
}

static void link_stations(Plan *plan) {
    uint32_t count = plan->stations.count;
    for (uint32_t index = 0; index < count; index++) {
        Station *station = &plan->stations.items[index];
        station->parked = (StationSet){NEW_ARRAY(plan->arena, uint64_t, count / 64 + 1), count / 64 + 1};
        if (!station->block) {
            if (station->loop) VEC_PUSH(plan->arena, &station->targets, station->loop->first);
            continue;
        }
        FOR_EACH (value, &station->block->last->operands) {
            if ((*value)->kind != VALUE_BLOCK) continue;
            uint32_t target = plan->station_of[(*value)->index];
            add_target(plan, station, target > index ? target : plan->stations.items[target].loop->latch);
        }
        if (!station->targets.count) add_target(plan, station, count - 1);
    }
}

bool gcn_order_stations(Plan *plan, Diag *diag) {
    const Function *function = plan->function;
    Cfg cfg = cfg_build(plan->arena, function);
    bool *is_passed = NEW_ARRAY(plan->arena, bool, function->blocks.count);
    FOR_EACH (block, &cfg.order) {
        is_passed[(*block)->value.index] = true;
        FOR_EACH (to, &cfg.successors[(*block)->value.index])
            if (is_passed[(*to)->value.index] && !cfg_dominates(&cfg, *to, *block))
                return diag_error(diag, function->global.module->source, (*block)->last->value.where,
                                  "cannot lower a loop with several entries for AMDGPU");
    }
    StationLoop **loops = NEW_ARRAY(plan->arena, StationLoop *, function->blocks.count);
    for (uint32_t i = cfg.order.count; i--;) find_loop(plan->arena, &cfg, cfg.order.items[i], loops);
    plan->station_of = NEW_ARRAY(plan->arena, uint32_t, function->blocks.count);
    memset(plan->station_of, UINT8_MAX, function->blocks.count * sizeof *plan->station_of);
    place_region(plan, &cfg, loops, NULL, 0);
    link_stations(plan);
    return true;
}

bool gcn_branch_diverges(const Plan *plan, const Station *station) {
    if (station->targets.count < 2) return false;
    const Value *condition = inst_operand(station->block->last, 0);
    return condition->kind <= VALUE_INSTRUCTION && plan->is_divergent[condition->index];
}

uint32_t gcn_nearest_target(const Station *station) {
    uint32_t nearest = UINT32_MAX;
    FOR_EACH (target, &station->targets)
        if (*target < nearest) nearest = *target;
    return nearest;
}

typedef struct {
    Plan *plan;
    StationSet parked; /* at the point that is being traced */
    bool has_news;
} Trace;

static void note(Trace *trace, bool *fact) {
    trace->has_news |= !*fact;
    *fact = true;
}

static void arrive(Trace *trace, uint32_t target) {
    uint64_t *known = trace->plan->stations.items[target].parked.words;
    for (uint32_t i = 0; i < trace->parked.count; i++) {
        trace->has_news |= (trace->parked.words[i] & ~known[i]) != 0;
        known[i] |= trace->parked.words[i];
    }
}

static void park(Trace *trace, const Station *from, uint32_t target) {
    stations_add(trace->parked, target);
    for (StationLoop *loop = from->loop; loop && !loop_has_station(loop, target); loop = loop->parent)
        note(trace, &loop->is_left_unevenly);
}

static void head_for(Trace *trace, const Station *from, uint32_t target) {
    uint32_t first = gcn_first_station(trace->parked, 0);
    bool was_parked = stations_have(trace->parked, target);
    if (first < target) park(trace, from, target);
    arrive(trace, first < target ? first : target);
    if (!was_parked) stations_remove(trace->parked, target);
}

bool gcn_trace_parking(Plan *plan) {
    Trace trace = {plan, gcn_stations_copy(plan->arena, plan->stations.items->parked), false};
    for (uint32_t index = 0; index < plan->stations.count; index++) {
        const Station *station = &plan->stations.items[index];
        memcpy(trace.parked.words, station->parked.words, trace.parked.count * sizeof(uint64_t));
        stations_remove(trace.parked, index);
        uint32_t next = gcn_first_station(trace.parked, 0);
        if (next != UINT32_MAX && (station->may_be_empty || stations_have(station->parked, index)))
            arrive(&trace, next);
        if (!gcn_branch_diverges(plan, station)) {
            FOR_EACH (target, &station->targets) head_for(&trace, station, *target);
            continue;
        }
        uint32_t nearest = gcn_nearest_target(station);
        FOR_EACH (target, &station->targets)
            if (*target != nearest) park(&trace, station, *target);
        note(&trace, &plan->stations.items[nearest].may_be_empty);
        head_for(&trace, station, nearest);
    }
    return trace.has_news;
}
