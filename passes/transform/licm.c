/* passes/transform/licm.c: moves out of a loop what it need not repeat. Values go before it or after it, and
 * a place in memory is kept in a register while it runs. */
#include "passes/analysis/dependence.h"
#include "passes/analysis/loops.h"
#include "passes/edit/debug.h"
#include "passes/edit/variable.h"
#include "passes/transform/passes.h"

/* Past this many, a loop's accesses are not compared with one another. */
enum { MAX_ACCESSES = 256 };

typedef struct {
    Editor *ed;
    const Loop *loop;
    Instructions accesses; /* all that may touch memory */
    bool may_unwind;
} Motion;

static Motion motion_in(Editor *ed, const Block *header) {
    Motion motion = {.ed = ed, .loop = loop_at(ed, header)};
    FOR_EACH_LIVE (inst, loop_instructions(ed, motion.loop)) {
        if (memory_access(inst)) VEC_PUSH(ed->arena, &motion.accesses, inst);
        motion.may_unwind |= may_unwind(inst);
    }
    return motion;
}

static bool reads_the_same_throughout(const Motion *motion, const Instruction *inst) {
    if (is_pure(inst)) return true;
    bool is_load = inst->opcode == OP_LOAD && is_plain_access(inst);
    bool is_reader = inst->opcode == OP_CALL && memory_access(inst) == ACCESS_READ && is_removable(inst) &&
                     is_duplicable(inst) && !inst->call->bundles.count && !result_attr(inst, ATTR_NOALIAS);
    if ((!is_load && !is_reader) || motion->accesses.count > MAX_ACCESSES) return false;
    FOR_EACH_LIVE (other, motion->accesses)
        if (memory_access(other) & ACCESS_WRITE &&
            (is_reader || effect_on(motion->ed, other, accessed_place(motion->ed, inst)) & ACCESS_WRITE))
            return false;
    return true;
}

static void hoist(const Motion *motion, Instruction *inst) {
    Editor *ed = motion->ed;
    FOR_EACH (used, &inst->operands)
        if (!is_invariant(motion->loop, *used)) return;
    if (!reads_the_same_throughout(motion, inst)) return;
    if (!is_sure_to_run(ed, motion->loop, inst)) {
        if (!is_speculatable(ed, inst)) return;
        drop_promises(ed, inst);
    }
    drop_alias_promises(ed, inst);
    move_before(ed, inst, preheader_of(ed, motion->loop)->last);
}

/* The one exit through which all the uses are reached, or NULL. A phi there must have no other value. */
static Block *exit_to_users(const Motion *motion, const Instruction *inst) {
    Editor *ed = motion->ed;
    Instructions users = users_of(ed, &inst->value);
    FOR_EACH_LIVE (user, users)
        if (loop_holds(motion->loop, user->block)) return NULL;
    FOR_EACH_BLOCK (exit, users.count ? loop_exits(ed, motion->loop) : (BlockList){0}) {
        bool leads_to_all = only_predecessor(ed, exit) && !is_pad(first_past_phis(exit)) &&
                            block_dominates(ed, inst->block, exit);
        FOR_EACH_LIVE (user, users) leads_to_all &= block_dominates(ed, exit, user->block);
        if (leads_to_all) return exit;
    }
    return NULL;
}

static void sink(const Motion *motion, Instruction *inst) {
    Editor *ed = motion->ed;
    Block *exit = exit_to_users(motion, inst);
    if (!exit || !reads_the_same_throughout(motion, inst)) return;
    FOR_EACH_LIVE (phi, phis_of(ed, exit))
        if (operand(phi, 0) == &inst->value) replace(ed, phi, &inst->value);
    drop_alias_promises(ed, inst);
    move_before(ed, inst, first_place(exit));
}

/* All the loop's accesses to the place, if they are loads and stores of all of it, as one type. Otherwise
 * none. */
static Instructions accesses_to(const Motion *motion, const Instruction *store) {
    Editor *ed = motion->ed;
    Place place = accessed_place(ed, store);
    Instructions group = {0};
    uint64_t offset;
    FOR_EACH_LIVE (inst, motion->accesses) {
        if (!is_plain_access(inst) || inst_accessed_type(inst) != inst_accessed_type(store) ||
            !covers(ed, accessed_place(ed, inst), place, &offset))
            continue;
        VEC_PUSH(ed->arena, &group, inst);
        if (accessed_place(ed, inst).tag != place.tag) place.tag = NULL;
    }
    uint32_t next = 0;
    FOR_EACH_LIVE (inst, motion->accesses) {
        if (next < group.count && group.items[next] == inst)
            next++;
        else if (effect_on(ed, inst, place))
            return (Instructions){0};
    }
    return group;
}

static bool stores_before_each_exit(const Motion *motion, const Instructions *group) {
    Editor *ed = motion->ed;
    FOR_EACH_BLOCK (block, motion->loop->blocks) {
        bool is_stored = false;
        FOR_EACH_LIVE (inst, *group)
            is_stored |= inst->opcode == OP_STORE && block_dominates(ed, inst->block, block);
        FOR_EACH_BLOCK (next, successors_of(ed, block))
            if (!is_stored && !loop_holds(motion->loop, next)) return false;
    }
    return true;
}

/* A load is poison if any of its bits is, so to store back what was loaded can spread poison. */
static bool survives_round_trip(const Motion *motion, const Instructions *group, Place place) {
    Editor *ed = motion->ed;
    const Instruction *first = group->items[0];
    const Type *type = inst_accessed_type(first);
    if (first->opcode == OP_LOAD && is_byte_integer(type) &&
        attachments_find(&first->metadata, STR("noundef")) && is_sure_to_run(ed, motion->loop, first))
        return true;
    BlockList entries = loop_entries(ed, motion->loop);
    const Instruction *writer = entries.count == 1 && !memory_access(entries.items[0]->last)
                                    ? last_writer(ed, place, entries.items[0]->last)
                                    : NULL;
    uint64_t offset;
    return writer && writer->opcode == OP_STORE && inst_accessed_type(writer) == type &&
           covers(ed, written_place(ed, writer), place, &offset);
}

static bool may_store_on_exit(const Motion *motion, const Instructions *group, Place place) {
    Editor *ed = motion->ed;
    const Value *object = object_of(place.pointer);
    if (motion->may_unwind && !is_dead_on_unwind(ed, object) && !repeats(ed, FAULT_LICM_IGNORE_UNWIND))
        return false;
    FOR_EACH_BLOCK (exit, loop_exits(ed, motion->loop))
        if (!can_dedicate_exit(ed, motion->loop, exit)) return false;
    return stores_before_each_exit(motion, group) ||
           (is_writable(object) && is_confined(ed, object) && survives_round_trip(motion, group, place));
}

/* The alignment with which the place can be loaded before the loop, or 0 if it cannot. */
static uint64_t alignment_on_entry(const Motion *motion, const Instructions *group, Value *pointer) {
    Editor *ed = motion->ed;
    FOR_EACH_LIVE (inst, *group)
        if (is_sure_to_run(ed, motion->loop, inst)) return inst->align;
    return can_load_anywhere(ed, pointer, inst_accessed_type(group->items[0]), 1)
               ? known_alignment(ed, pointer)
               : 0;
}

static void keep_in_register(const Motion *motion, const Instructions *group, Value *pointer,
                             uint64_t align) {
    Editor *ed = motion->ed;
    const Type *type = inst_accessed_type(group->items[0]);
    Block *preheader = preheader_of(ed, motion->loop);
    BlockList exits = loop_exits(ed, motion->loop);
    FOR_EACH (exit, &exits) *exit = dedicated_exit(ed, motion->loop, *exit);
    Instruction *initial = make_load(ed, preheader->last, type, pointer, align);
    name_after(ed, &initial->value, pointer, ".promoted");
    Variable held = {.ed = ed, .model = pointer, .type = type};
    variable_define(&held, preheader, &initial->value);
    FOR_EACH_LIVE (inst, *group)
        if (inst->opcode == OP_STORE) variable_define(&held, inst->block, operand(inst, 0));
    FOR_EACH_BLOCK (exit, exits)
        make_store(ed, first_place(exit), variable_at_start(&held, exit), pointer, align);
    Value **values = NEW_ARRAY(ed->arena, Value *, group->count);
    for (uint32_t i = 0; i < group->count; i++) {
        const Instruction *inst = group->items[i];
        values[i] = inst->opcode == OP_STORE                         ? operand(inst, 0)
                    : i && group->items[i - 1]->block == inst->block ? values[i - 1]
                                                                     : variable_at_start(&held, inst->block);
    }
    for (uint32_t i = 0; i < group->count; i++) {
        if (group->items[i]->opcode == OP_LOAD)
            replace_uses(ed, &group->items[i]->value, current(ed, values[i]));
        erase(ed, group->items[i]);
    }
    erase_if_dead(ed, &initial->value);
}

static bool promote(const Motion *motion, const Instruction *store) {
    Editor *ed = motion->ed;
    Place place = store->opcode == OP_STORE ? written_place(ed, store) : (Place){0};
    if (!place.pointer || !is_invariant(motion->loop, place.pointer) ||
        type_has_parts(inst_accessed_type(store)))
        return false;
    Instructions group = accesses_to(motion, store);
    uint64_t align = group.count ? alignment_on_entry(motion, &group, place.pointer) : 0;
    if (!align || !may_store_on_exit(motion, &group, place)) return false;
    keep_in_register(motion, &group, place.pointer, align);
    return true;
}

static void move_values(const Motion *motion) {
    Instructions all = loop_instructions(motion->ed, motion->loop);
    FOR_EACH_LIVE (inst, all) hoist(motion, inst);
    for (uint32_t i = all.count; i-- > 0;)
        if (all.items[i]->block && loop_holds(motion->loop, all.items[i]->block)) sink(motion, all.items[i]);
}

void run_licm(Editor *ed) {
    FOR_EACH_BLOCK (header, loop_headers(ed)) {
        if (!can_have_preheader(ed, loop_at(ed, header))) continue;
        Motion motion = motion_in(ed, header);
        move_values(&motion);
        motion = motion_in(ed, header);
        bool has_promoted = false;
        FOR_EACH_LIVE (store, motion.accesses.count <= MAX_ACCESSES ? motion.accesses : (Instructions){0})
            has_promoted |= promote(&motion, store);
        if (has_promoted) move_values(&motion);
    }
}
