#include "semantics/interpreter/progress.h"

#include "ir/cfg.h"
#include "semantics/structure/annotation.h"

static bool promises_progress(const Block *block) {
    const Metadata *loop = attachments_find(&block->last->metadata, STR("llvm.loop"));
    return loop && loop_property(loop, STR("llvm.loop.mustprogress"));
}

static bool is_back_edge(const Cfg *cfg, const Block *from, const Block *to) {
    return cfg_is_reachable(cfg, from) && cfg_dominates(cfg, to, from);
}

/* Whether the natural loop of that header holds all of the marked blocks. */
static bool loop_holds(Arena *arena, const Cfg *cfg, const Block *header, const bool *is_marked) {
    bool *is_in_loop = NEW_ARRAY(arena, bool, cfg->function->blocks.count);
    Blocks pending = {0};
    is_in_loop[header->value.index] = true;
    FOR_EACH (from, &cfg->predecessors[header->value.index])
        if (is_back_edge(cfg, *from, header)) VEC_PUSH(arena, &pending, *from);
    while (pending.count) {
        uint32_t index = pending.items[--pending.count]->value.index;
        if (is_in_loop[index]) continue;
        is_in_loop[index] = true;
        FOR_EACH (from, &cfg->predecessors[index]) VEC_PUSH(arena, &pending, *from);
    }
    for (uint32_t i = 0; i < cfg->function->blocks.count; i++)
        if (is_marked[i] && !is_in_loop[i]) return false;
    return true;
}

static bool is_stray_promise(const Cfg *cfg, const Block *block) {
    FOR_EACH (to, &cfg->successors[block->value.index])
        if (is_back_edge(cfg, block, *to)) return false;
    return promises_progress(block);
}

/* A loop's promise is sure only for a cycle through its header: an inner loop may be `while (1)`. */
static Progress progress_of_loops(Arena *arena, const Function *function, const bool *is_marked) {
    Cfg cfg = cfg_build(arena, function);
    Progress progress = PROGRESS_NOT_PROMISED;
    FOR_EACH (header, &cfg.order) {
        uint32_t latches = 0, promises = 0;
        FOR_EACH (from, &cfg.predecessors[(*header)->value.index]) {
            if (!is_back_edge(&cfg, *from, *header)) continue;
            latches++;
            promises += promises_progress(*from);
        }
        if (is_stray_promise(&cfg, *header)) progress = PROGRESS_DISPUTED;
        if (!promises || !loop_holds(arena, &cfg, *header, is_marked)) continue;
        if (promises == latches && is_marked[(*header)->value.index]) return PROGRESS_OF_LOOP;
        progress = PROGRESS_DISPUTED;
    }
    return progress;
}

static bool is_called_under_promise(Arena *arena, const Frame *caller, const Instruction *call) {
    bool *is_marked = NEW_ARRAY(arena, bool, caller->contract.callee->blocks.count);
    is_marked[call->block->value.index] = true;
    return contract_has(&caller->contract, AT_FUNCTION, ATTR_MUSTPROGRESS) ||
           progress_of_loops(arena, caller->contract.callee, is_marked) != PROGRESS_NOT_PROMISED;
}

Progress progress_promised(Machine *m, const bool *is_in_cycle) {
    if (contract_has(&top_frame(m)->contract, AT_FUNCTION, ATTR_MUSTPROGRESS)) return PROGRESS_OF_FUNCTION;
    Arena scratch = {0};
    Progress progress = progress_of_loops(&scratch, running_function(m), is_in_cycle);
    /* A caller's promise holds for its call sites, and yet not for its callees. */
    for (uint32_t i = 1; progress == PROGRESS_NOT_PROMISED && i < m->frames.count; i++) {
        arena_reset(&scratch);
        if (is_called_under_promise(&scratch, &m->frames.items[i - 1], m->frames.items[i].contract.call))
            progress = PROGRESS_DISPUTED;
    }
    arena_free(&scratch);
    return progress;
}
