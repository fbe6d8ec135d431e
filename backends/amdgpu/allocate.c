/* Register allocation. A vector register lives along the paths of one lane, since writes spare the lanes that
 * wait; a scalar one lives along the paths of the wave. Each bank is described to the shared liveness
 * analysis as a function of its own. */
#include "backends/amdgpu/code.h"
#include "backends/shared/liveness.h"

static const MirOpcode reading = {"read", "r", 0}, writing = {"write", "w", 0};

typedef struct {
    GcnCode *code;
    WordKind bank;
    uint32_t limit;
    MirFunction outline;
    Liveness liveness;
    Occupancy *taken; /* by physical register */
    Regs *partners;   /* by word: the other sides of its copies */
    bool *is_placed;
} Bank;

static void outline_instruction(Bank *b, MirBlock *block, const GcnInst *inst) {
    for (uint32_t i = GCN_OPERAND_LIMIT; i--;) {
        Word word = inst->operands[i];
        for (uint32_t part = 0; word.kind == b->bank && part < word.count; part++) {
            MirInst *mention = NEW(b->code->arena, MirInst);
            mention->opcode = i < inst->written ? &writing : &reading;
            mention->operands[0] = in_register(FIRST_VIRTUAL + word.number + part, sizeof(uint32_t));
            VEC_PUSH(b->code->arena, &block->code, mention);
        }
    }
    /* The words of a result are written at once, so that none may take the place of another that is dead. */
    if (inst->written > 1 || (inst->written && inst->operands[0].count > 1)) {
        GcnInst results = {0};
        memcpy(results.operands, inst->operands, inst->written * sizeof(Word));
        outline_instruction(b, block, &results);
    }
}

static void link_blocks(Bank *b, MirBlock *from, MirBlock *to) {
    VEC_PUSH(b->code->arena, &to->predecessors, from);
}

static void outline_lane(Bank *b) {
    const GcnCode *code = b->code;
    MirBlock **heads = NEW_ARRAY(code->arena, MirBlock *, code->lane_successors.count);
    MirBlock **tails = NEW_ARRAY(code->arena, MirBlock *, code->lane_successors.count);
    FOR_EACH (inst, &code->list) {
        MirBlock **tail = &tails[(*inst)->station];
        if (!*tail) *tail = heads[(*inst)->station] = mir_add_block(&b->outline);
        outline_instruction(b, *tail, *inst);
        if (!(*inst)->bounds_retry) continue;
        MirBlock *next = mir_add_block(&b->outline);
        if (gcn_jumps(*inst)) link_blocks(b, *tail, *tail);
        link_blocks(b, *tail, next);
        *tail = next;
    }
    for (uint32_t i = 0; i < code->lane_successors.count; i++)
        FOR_EACH (to, &code->lane_successors.items[i]) link_blocks(b, tails[i], heads[*to]);
}

static void outline_wave(Bank *b) {
    const GcnCode *code = b->code;
    MirBlock **labelled = NEW_ARRAY(code->arena, MirBlock *, code->label_count);
    MirBlock **homes = NEW_ARRAY(code->arena, MirBlock *, code->list.count);
    MirBlock *block = mir_add_block(&b->outline);
    for (uint32_t at = 0; at < code->list.count; at++) {
        const GcnInst *inst = code->list.items[at], *previous = at ? code->list.items[at - 1] : NULL;
        if (previous && (inst->unit == UNIT_LABEL || gcn_jumps(previous))) {
            block = mir_add_block(&b->outline);
            if (gcn_falls_through(previous)) link_blocks(b, homes[at - 1], block);
        }
        if (inst->unit == UNIT_LABEL) labelled[inst->label] = block;
        homes[at] = block;
        outline_instruction(b, block, inst);
    }
    for (uint32_t at = 0; at < code->list.count; at++)
        if (gcn_jumps(code->list.items[at])) link_blocks(b, homes[at], labelled[code->list.items[at]->label]);
}

/* A wave that skips a write also skips its readers, though its paths do not show that. Whatever goes round a
 * loop is written before the loop, so nothing is live above its first write. */
static void start_at_first_writes(Bank *b) {
    bool *is_written = NEW_ARRAY(b->code->arena, bool, b->outline.registers.count);
    FOR_EACH (block, &b->outline.blocks)
        for (uint32_t i = 0; i < (*block)->code.count; i++) {
            const MirInst *mention = (*block)->code.items[i];
            Reg reg = mention->operands[0].reg;
            if (mention->opcode != &writing || is_written[reg] ||
                b->code->words.items[reg - FIRST_VIRTUAL].is_input)
                continue;
            is_written[reg] = true;
            LiveRange *range = &b->liveness.ranges[reg];
            uint32_t start = read_position(&b->liveness, *block, i) + 1;
            for (; range->items->end <= start; range->count--) range->items++;
            range->items->start = start;
        }
}

static const LiveRange *range_of(const Bank *b, uint32_t word) {
    return &b->liveness.ranges[FIRST_VIRTUAL + word];
}

static bool try_place(Bank *b, uint32_t first, uint32_t place) {
    VirtualWord *words = &b->code->words.items[first];
    uint32_t count = words->count, align = b->bank == WORD_SCALAR ? count : 1;
    if (place >= b->limit || place + count > b->limit || place & (align - 1)) return false;
    for (uint32_t i = 0; i < count; i++)
        if (!occupancy_admits(b->taken[place + i], range_of(b, first + i))) return false;
    for (uint32_t i = 0; i < count; i++) {
        occupancy_add(b->taken[place + i], range_of(b, first + i));
        words[i].place = place + i;
        b->is_placed[first + i] = true;
    }
    return true;
}

static bool place_tuple(Bank *b, uint32_t first) {
    const VirtualWord *words = b->code->words.items;
    for (uint32_t i = 0; i < words[first].count; i++)
        FOR_EACH (partner, &b->partners[first + i])
            if (b->is_placed[*partner] && try_place(b, first, words[*partner].place - i)) return true;
    for (uint32_t place = 0; place < b->limit; place++)
        if (try_place(b, first, place)) return true;
    return false;
}

static bool is_mentioned(const Bank *b, uint32_t first) {
    for (uint32_t i = 0; i < b->code->words.items[first].count; i++)
        if (range_of(b, first + i)->count) return true;
    return false;
}

static bool allocate_bank(GcnCode *code, WordKind bank, uint32_t limit) {
    Arena *arena = code->arena;
    Bank b = {code,
              bank,
              limit,
              mir_start(arena, 0),
              .taken = NEW_ARRAY(arena, Occupancy, limit),
              .partners = NEW_ARRAY(arena, Regs, code->words.count),
              .is_placed = NEW_ARRAY(arena, bool, code->words.count)};
    for (uint32_t i = 0; i < code->words.count; i++) mir_add_register(&b.outline, 0);
    (bank == WORD_VECTOR ? outline_lane : outline_wave)(&b);
    b.liveness = mir_liveness(arena, &b.outline);
    start_at_first_writes(&b);
    for (uint32_t i = 0; i < limit; i++) b.taken[i] = occupancy_new(arena, &b.outline, &b.liveness);
    FOR_EACH (inst, &code->list)
        for (uint32_t side = 0; (*inst)->is_copy && side < 2; side++)
            VEC_PUSH(arena, &b.partners[(*inst)->operands[side].number], (*inst)->operands[!side].number);
    /* Inputs go first, and then the widest. */
    enum { INPUTS = 5 };
    for (uint32_t turn = INPUTS; turn; turn--)
        for (uint32_t first = 0; first < code->words.count; first += code->words.items[first].count) {
            const VirtualWord *word = &code->words.items[first];
            if (word->bank != bank || turn != (word->is_input ? INPUTS : word->count) ||
                !is_mentioned(&b, first))
                continue;
            if (!(word->is_input ? try_place(&b, first, word->place) : place_tuple(&b, first))) return false;
        }
    return true;
}

WordKind gcn_allocate(GcnCode *code, uint32_t vector_limit) {
    if (!allocate_bank(code, WORD_SCALAR, GCN_SCALAR_LIMIT)) return WORD_SCALAR;
    if (!allocate_bank(code, WORD_VECTOR, vector_limit)) return WORD_VECTOR;
    FOR_EACH (inst, &code->list) {
        Word *operands = (*inst)->operands;
        for (Word *word = operands; word < operands + GCN_OPERAND_LIMIT; word++) {
            if (!word_is_register(*word)) continue;
            word->number = code->words.items[word->number].place;
            uint32_t *count = word->kind == WORD_SCALAR ? &code->scalar_count : &code->vector_count;
            if (*count < word->number + word->count) *count = word->number + word->count;
        }
        if ((*inst)->is_copy && operands[0].number == operands[1].number) *inst = NULL;
    }
    gcn_compact(code);
    return WORD_ABSENT;
}
