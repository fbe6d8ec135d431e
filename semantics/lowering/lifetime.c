/* Which objects of the frame may share their bytes. One needs them from its first use until its lifetime
 * ends. Once it has been used, a pointer to it may be anywhere, so a later lifetime needs them from its
 * start. */
#include "semantics/lowering/frame.h"

#include "ir/cfg.h"

typedef struct {
    Frame *frame;
    const Cfg *cfg;
    uint32_t words;   /* of a set of objects */
    uint64_t *rivals; /* a set for each object */
} Lifetimes;

static const FrameObject *object_under(const Frame *frame, const Value *value) {
    while (as_instruction(value) && as_instruction(value)->opcode == OP_GETELEMENTPTR)
        value = inst_operand(as_instruction(value), 0);
    return frame_object(frame, value);
}

/* `state` is the set of those that are live, and then the set of those that were used. */
static void note_use(const Lifetimes *l, const FrameObject *object, Intrinsic by, uint64_t *state) {
    size_t index = (size_t)(object - l->frame->objects.items);
    uint64_t bit = UINT64_C(1) << index % 64, *live = &state[index / 64], *used = live + l->words;
    if (by == INTRINSIC_LIFETIME_END) *live &= ~bit;
    if (by == INTRINSIC_LIFETIME_END || (by == INTRINSIC_LIFETIME_START && !(*used & bit))) return;
    *live |= bit;
    *used |= bit;
    for (uint32_t i = 0; i < l->words; i++) l->rivals[index * l->words + i] |= state[i];
}

static void run_block(const Lifetimes *l, const Block *block, uint64_t *state) {
    FOR_EACH_INSTRUCTION (inst, block)
        for (uint32_t i = 0; i < inst->operands.count && inst->opcode != OP_GETELEMENTPTR; i++) {
            /* An offset that no run reaches may be of itself. */
            if (inst->opcode == OP_PHI && i % 2 == 0 &&
                !cfg_is_reachable(l->cfg, as_block(inst_operand(inst, i + 1))))
                continue;
            const FrameObject *object = object_under(l->frame, inst_operand(inst, i));
            if (object) note_use(l, object, inst_intrinsic(inst), state);
        }
}

void frame_find_rivals(Frame *frame) {
    Arena *arena = frame->subject->arena;
    const Function *function = frame->subject->function;
    uint32_t count = frame->objects.count, words = (count + 63) / 64, size = 2 * words;
    Cfg cfg = cfg_build(arena, function);
    Lifetimes l = {frame, &cfg, words, NEW_ARRAY(arena, uint64_t, (size_t)count * words)};
    for (uint32_t i = 0; i < count; i++) {
        FrameObject *object = &frame->objects.items[i];
        object->rivals = l.rivals + i * words;
        if (!object->origin || !as_instruction(object->origin))
            memset(l.rivals + i * words, 0xff, sizeof *l.rivals * words);
    }
    uint64_t *on_entry = NEW_ARRAY(arena, uint64_t, (size_t)function->blocks.count * size),
             *state = NEW_ARRAY(arena, uint64_t, size);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        FOR_EACH (block, &cfg.order) {
            memcpy(state, on_entry + (*block)->value.index * size, sizeof *state * size);
            run_block(&l, *block, state);
            FOR_EACH (successor, &cfg.successors[(*block)->value.index])
                for (uint32_t i = 0; i < size; i++) {
                    uint64_t *word = &on_entry[(*successor)->value.index * size + i];
                    has_grown |= (state[i] & ~*word) != 0;
                    *word |= state[i];
                }
        }
    }
}
