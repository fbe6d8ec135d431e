#include "semantics/structure/opening.h"

#include "ir/details.h"

enum { MAX_DEPTH = 8, MAX_INSTRUCTIONS = 200000, MAX_ROUNDS = 8 };

bool body_is_final(const Function *function) {
    const Global *global = &function->global;
    return function_is_defined(function) && global->linkage != LINKAGE_WEAK &&
           global->linkage != LINKAGE_LINKONCE &&
           (global_is_local(global) || global->link_details->is_dso_local ||
            !global->module->details->has_semantic_interposition);
}

bool calls_itself(const Function *function, bool counts_direct_calls) {
    Arena arena = {0};
    IntMap seen = {0};
    VEC(const Function *) pending = {0};
    VEC_PUSH(&arena, &pending, function);
    bool does = false;
    while (pending.count && !does) {
        const Function *caller = pending.items[--pending.count];
        FOR_EACH (block, &caller->blocks)
            FOR_EACH_INSTRUCTION (inst, *block) {
                const Function *callee = inst->call ? as_function(call_callee(inst)) : NULL;
                does |= callee == function && (counts_direct_calls || caller != function);
                if (!callee || callee == function || intmap_get(&seen, (uintptr_t)callee)) continue;
                intmap_put(&arena, &seen, (uintptr_t)callee, true);
                VEC_PUSH(&arena, &pending, callee);
            }
    }
    arena_free(&arena);
    return does;
}

bool call_can_be_opened(const Instruction *call, const Function *callee) {
    const Global *global = &callee->global;
    FOR_EACH (bundle, &call->call->bundles)
        if (!str_equal(bundle->tag, STR("funclet"))) return false;
    return body_is_final(callee) && !global->value_type->is_variadic && !callee->prologue &&
           types_match(global->value_type, call->call->function_type) &&
           !attrs_have(&global->attrs, ATTR_NAKED) &&
           attrs_have(&global->attrs, ATTR_NULL_POINTER_IS_VALID) ==
               attrs_have(&call->block->function->global.attrs, ATTR_NULL_POINTER_IS_VALID);
}

typedef struct {
    Str name;
    int64_t surplus; /* of the source's calls over the target's */
} Tally;

typedef struct {
    Arena *arena;
    StrMap opened, by_name;
    VEC(Tally *) tallies;
    uint32_t work;
} Census;

static void count_calls(Census *census, const Function *function, int64_t sign, uint32_t depth) {
    FOR_EACH (block, &function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block) {
            const Function *callee = inst->call ? as_function(call_callee(inst)) : NULL;
            if (++census->work > MAX_INSTRUCTIONS || !callee || !call_can_be_opened(inst, callee)) continue;
            Str name = callee->global.value.name;
            if (strmap_get(&census->opened, name)) {
                if (depth < MAX_DEPTH && callee != function) count_calls(census, callee, sign, depth + 1);
                continue;
            }
            Tally *tally = strmap_get(&census->by_name, name);
            if (!tally) {
                tally = arena_copy(census->arena, &(Tally){name, 0}, 1, sizeof *tally);
                strmap_put(census->arena, &census->by_name, name, tally);
                VEC_PUSH(census->arena, &census->tallies, tally);
            }
            tally->surplus += sign;
        }
}

StrMap callees_to_open(Arena *arena, const Function *source, const Function *target, Opening opening) {
    StrMap opened = {0}, direct = {0};
    for (uint32_t round = 0; opening != OPEN_NONE && round < MAX_ROUNDS; round++) {
        Census census = {.arena = arena, .opened = opened};
        count_calls(&census, source, 1, 0);
        count_calls(&census, target, -1, 0);
        uint32_t before = opened.count;
        if (!round) direct = census.by_name;
        bool takes_any = opening == OPEN_CHANGED && round;
        FOR_EACH (tally, &census.tallies) {
            bool was_inlined = (*tally)->surplus > 0 && strmap_get(&direct, (*tally)->name);
            if (opening == OPEN_ALL || was_inlined || (takes_any && (*tally)->surplus))
                strmap_put(arena, &opened, (*tally)->name, *tally);
        }
        if (opened.count == before && (round || opening != OPEN_CHANGED)) break;
    }
    return opened;
}
