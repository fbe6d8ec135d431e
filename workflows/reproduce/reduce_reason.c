#include "workflows/reproduce/reduce_parts.h"
#include "workflows/triage/evidence.h"
#include "workflows/triage/known.h"
#include "workflows/triage/ordinary.h"

enum { NEARBY_INPUTS = 48 };

static uint64_t origin_hash(const PoisonOrigin *origin) {
    if (!origin) return 0;
    const Instruction *inst = as_instruction(origin->value);
    uint64_t hash = hash_combine(pair_key(inst ? inst->opcode : OP_COUNT, origin->flag),
                                 origin->attr ? origin->attr->kind + 1 : 0);
    return hash_combine(hash, hash_bytes(origin->metadata.data, origin->metadata.size));
}

uint64_t reason_of(Arena *arena, const Counterexample *example) {
    ObjectId object;
    const Instruction *last = example->kind == KIND_UB ? as_instruction(example->target.last) : NULL;
    uint64_t hash = pair_key(example->kind, example->kind == KIND_CALL ? example->call_fault : 0);
    hash = hash_combine(hash, pair_key(last ? last->opcode : OP_COUNT, example->target.ending));
    hash = hash_combine(
        hash, pair_key(mismatch_is_poison(example), mismatch_is_provenance(arena, example, &object)));
    hash = hash_combine(hash, scenario_need(&example->scenario));
    for (const KnownRow *row = known_rows; row->kind.label; row++)
        hash = hash_combine(hash, row->shows_in(arena, example));
    return hash_combine(hash, origin_hash(example->poison));
}

static Bits nearby_value(Arena *arena, Bits old, uint32_t round, Random *random) {
    Bits one = bits_from_u64(arena, old.width, 1);
    switch (round) {
    case 0: return bits_add(arena, old, one);
    case 1: return bits_not(arena, old);
    case 2: return bits_is_zero(old) ? bits_add(arena, one, one) : bits_from_u64(arena, old.width, 0);
    case 3: return bits_sub(arena, old, one);
    default: return bits_random_edgy(arena, old.width, random);
    }
}

static uint64_t fault_of(Arena *arena, const Counterexample *example) {

    Matching matching = matching_of(arena, example);
    uint64_t parting = parting_of(&matching);
    return parting ? parting : example->poison ? origin_hash(example->poison) : reason_of(arena, example);
}

FaultHashes faults_nearby(Arena *arena, const Counterexample *example) {
    const Function *source = example->source.function;
    FaultHashes faults = {0};
    VEC_PUSH(arena, &faults, fault_of(arena, example));
    VEC(uint32_t) numbers = {0};
    FOR_EACH (argument, &source->arguments)
        if ((*argument)->value.type->kind == TYPE_INTEGER)
            VEC_PUSH(arena, &numbers, (*argument)->value.index);
    Arena scratch = {0};
    Random random = {0};
    for (uint32_t i = 0; numbers.count && i < NEARBY_INPUTS; i++, arena_reset(&scratch)) {
        Scenario scenario = example->scenario;
        scenario.objects.capacity = scenario.objects.count;
        scenario.arguments.items =
            arena_copy(&scratch, scenario.arguments.items, scenario.arguments.count, sizeof(Datum));
        Datum *argument = &scenario.arguments.items[numbers.items[i % numbers.count]];
        Lane lane = {.bits = nearby_value(&scratch, argument->lanes->bits, i / numbers.count, &random)};
        argument->lanes = &lane;
        Replay replay =
            replay_scenario(&scratch, source, example->target.function, &scenario, steps_for_replay(example));
        if (replay.status == REPLAY_CONFIRMED)
            VEC_PUSH(arena, &faults, fault_of(&scratch, &replay.counterexample));
    }
    arena_free(&scratch);
    return faults;
}
