/* Stations, phis and branches, as the plan has them. A station's label is its index. */
#include "backends/amdgpu/selector.h"

static Word exec_mask(void) { return word_named("exec"); }

static Word mask_of(GcnSelector *s, uint32_t station) {
    if (!s->masks[station].kind) s->masks[station] = gcn_register(&s->code, WORD_SCALAR, 2);
    return s->masks[station];
}

/* Each phi has registers for its predecessors to fill, from which it copies. So they can be filled before a
 * branch, for all lanes, and in any order. */
static Numbers incoming_of(GcnSelector *s, const Instruction *phi) {
    Numbers *incoming = &s->incoming[phi->value.index];
    if (incoming->count) return *incoming;
    *incoming = gcn_zeros(s, phi->value.type);
    FOR_EACH (number, incoming) {
        WordKind bank = s->plan.is_divergent[phi->value.index] ? WORD_VECTOR : WORD_SCALAR;
        Number registers = number_in(gcn_register(&s->code, bank, number->width > 32 ? 2 : 1));
        *number = (Number){number->width, registers.low, registers.high};
    }
    return *incoming;
}

static Numbers lower_phi(GcnSelector *s, const Instruction *phi) {
    Numbers incoming = incoming_of(s, phi), result = {0};
    FOR_EACH (number, &incoming) {
        Number own = number_in(gcn_register(&s->code, number->low.kind, number->width > 32 ? 2 : 1));
        own.width = number->width;
        gcn_copy_number(&s->code, own, *number);
        VEC_PUSH(s->code.arena, &result, own);
    }
    return result;
}

static void feed_phis(GcnSelector *s, const Block *block) {
    IntMap is_fed = {0};
    FOR_EACH (operand, &block->last->operands) {
        const Block *target = as_block(*operand);
        if (!target || intmap_get(&is_fed, target->value.index)) continue;
        intmap_put(s->code.arena, &is_fed, target->value.index, true);
        for (const Instruction *phi = target->first; phi->opcode == OP_PHI; phi = phi->next) {
            Numbers incoming = incoming_of(s, phi), value = gcn_value(s, phi_value_from(phi, block));
            for (uint32_t i = 0; i < incoming.count && !s->has_failed; i++)
                gcn_copy_number(&s->code, incoming.items[i], value.items[i]);
        }
    }
}

/* Empties the masks that the target will read, and that mean nothing here. */
static void jump(GcnSelector *s, StationSet parked, GcnUnit unit, uint32_t target) {
    StationSet expected = s->plan.stations.items[target].parked;
    for (uint32_t i = gcn_first_station(expected, 0); i != UINT32_MAX; i = gcn_first_station(expected, i + 1))
        if (!stations_have(parked, i))
            GCN_EMIT(&s->code, UNIT_SCALAR, "s_mov_b64", 1, mask_of(s, i), word_constant(0));
    gcn_control(&s->code, unit, unit == UNIT_JUMP ? "s_branch" : "s_cbranch_execz", target);
}

/* The active lanes in which the condition is `when`. */
static void park(GcnSelector *s, StationSet parked, uint32_t target, Word condition, bool when) {
    GcnCode *code = &s->code;
    const char *taking = when ? "s_and_b64" : "s_andn2_b64";
    Word mask = mask_of(s, target);
    if (stations_have(parked, target))
        GCN_EMIT(code, UNIT_SCALAR, "s_or_b64", 1, mask, mask,
                 GCN_SCALAR(code, taking, 2, exec_mask(), condition));
    else
        GCN_EMIT(code, UNIT_SCALAR, taking, 1, mask, exec_mask(), condition);
    GCN_EMIT(code, UNIT_SCALAR, when ? "s_andn2_b64" : "s_and_b64", 1, exec_mask(), exec_mask(), condition);
    stations_add(parked, target);
}

/* For all active lanes. */
static void head_for(GcnSelector *s, StationSet parked, uint32_t target) {
    uint32_t first = gcn_first_station(parked, 0);
    if (first < target) {
        parked = gcn_stations_copy(s->code.arena, parked);
        park(s, parked, target, exec_mask(), true);
    }
    jump(s, parked, UNIT_JUMP, first < target ? first : target);
}

/* A branch has arms, of which a lane meets at most one, and a default. */
static uint32_t arm_target(const Station *station, uint32_t arm) {
    return station->targets.items[station->block->last->opcode == OP_SWITCH ? arm + 1 : arm];
}

static uint32_t default_target(const Station *station) {
    return station->targets.items[station->block->last->opcode == OP_SWITCH ? 0 : station->targets.count - 1];
}

static Number arm_condition(GcnSelector *s, const Instruction *branch, uint32_t arm) {
    Number value = gcn_operand(s, branch, 0);
    if (branch->opcode != OP_SWITCH) return value;
    return gcn_compare(&s->code, PREDICATE_EQ, value, gcn_operand(s, branch, 2 * arm + 2));
}

static void branch_together(GcnSelector *s, const Station *station, StationSet parked) {
    for (uint32_t arm = 0; arm + 1 < station->targets.count; arm++) {
        uint32_t next_test = s->code.label_count++;
        gcn_set_scc(&s->code, arm_condition(s, station->block->last, arm));
        gcn_control(&s->code, UNIT_BRANCH, "s_cbranch_scc0", next_test);
        head_for(s, parked, arm_target(station, arm));
        gcn_control(&s->code, UNIT_LABEL, NULL, next_test);
    }
    head_for(s, parked, default_target(station));
}

static void branch_apart(GcnSelector *s, const Station *station, StationSet parked) {
    uint32_t nearest = gcn_nearest_target(station), otherwise = default_target(station);
    Number stays = {0};
    for (uint32_t arm = 0; arm + 1 < station->targets.count; arm++) {
        uint32_t target = arm_target(station, arm);
        if (target == otherwise) continue;
        Number condition = arm_condition(s, station->block->last, arm);
        if (target == nearest)
            stays = stays.width ? gcn_binary(&s->code, OP_OR, stays, condition) : condition;
        else
            park(s, parked, target, gcn_as_mask(&s->code, condition), true);
    }
    if (stays.width) park(s, parked, otherwise, gcn_as_mask(&s->code, stays), false);
    head_for(s, parked, nearest);
}

static void lower_block(GcnSelector *s, const Station *station, StationSet parked) {
    const Instruction *last = station->block->last;
    for (const Instruction *inst = station->block->first; inst != last && !s->has_failed; inst = inst->next) {
        s->where = inst->value.where;
        Numbers result = inst->opcode == OP_PHI ? lower_phi(s, inst) : gcn_lower(s, inst);
        if (!s->has_failed) gcn_define(s, &inst->value, result);
    }
    s->where = last->value.where;
    if (last->opcode != OP_BR && last->opcode != OP_SWITCH && last->opcode != OP_RET &&
        last->opcode != OP_UNREACHABLE)
        gcn_refuse(s, "'%s'", op_info[last->opcode].spelling);
    if (s->has_failed) return;
    feed_phis(s, station->block);
    (gcn_branch_diverges(&s->plan, station) ? branch_apart : branch_together)(s, station, parked);
}

void gcn_lower_stations(GcnSelector *s) {
    GcnCode *code = &s->code;
    code->label_count = s->plan.stations.count;
    s->masks = NEW_ARRAY(code->arena, Word, s->plan.stations.count);
    for (uint32_t index = 0; index < s->plan.stations.count && !s->has_failed; index++) {
        const Station *station = &s->plan.stations.items[index];
        VEC_PUSH(code->arena, &code->lane_successors, station->targets);
        code->station = index;
        gcn_control(code, UNIT_LABEL, NULL, index);
        StationSet parked = gcn_stations_copy(code->arena, station->parked);
        bool picks_up = stations_have(parked, index);
        stations_remove(parked, index);
        if (picks_up && !(station->block && gcn_repeats(code, BACKEND_FAULT_EXEC_NOT_RESTORED)))
            GCN_EMIT(code, UNIT_SCALAR, "s_or_b64", 1, exec_mask(), exec_mask(), mask_of(s, index));
        /* If no lane is parked any more, all are here. */
        uint32_t next = gcn_first_station(parked, 0);
        if (next != UINT32_MAX && (picks_up || station->may_be_empty)) jump(s, parked, UNIT_BRANCH, next);
        if (station->block)
            lower_block(s, station, parked);
        else if (station->loop)
            head_for(s, parked, station->loop->first);
        else
            gcn_control(code, UNIT_END, "s_endpgm", 0);
    }
}
