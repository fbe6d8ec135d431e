/* The wait states that the hardware does not insert by itself. */
#include "backends/amdgpu/code.h"

static bool writes_what_it_reads(const GcnInst *writer, const GcnInst *reader, WordKind bank) {
    for (uint32_t w = 0; w < writer->written; w++)
        for (uint32_t r = reader->written; r < GCN_OPERAND_LIMIT; r++)
            if (reader->operands[r].kind == bank && words_overlap(writer->operands[w], reader->operands[r]))
                return true;
    return false;
}

static bool is_vector_access(const GcnInst *inst) {
    return inst->unit == UNIT_VECTOR_MEMORY || inst->unit == UNIT_FLAT;
}

static bool feeds_access(const GcnInst *early, const GcnInst *late) {
    return early->unit == UNIT_VECTOR && writes_what_it_reads(early, late, WORD_SCALAR);
}

static bool sets_vcc(const GcnInst *early, const GcnInst *late) {
    (void)late;
    return early->unit == UNIT_VECTOR && early->written == 2 && early->operands[1].kind == WORD_NAMED;
}

static bool still_reads_wide_data(const GcnInst *early, const GcnInst *late) {
    for (uint32_t i = early->written; is_vector_access(early) && i < GCN_OPERAND_LIMIT; i++)
        if (early->operands[i].count > 2 && words_overlap(early->operands[i], late->operands[0])) return true;
    return false;
}

typedef struct {
    const GcnCode *code;
    const Stations *jumps; /* by label: the places of the jumps to it */
    const GcnInst *late;
    bool (*conflicts)(const GcnInst *early, const GcnInst *late);
} Search;

/* How many of `needed` states are missing, on the worst path that leads up to the place `at`. */
static uint32_t missing_states(const Search *search, uint32_t at, uint32_t needed) {
    uint32_t worst = 0;
    while (needed && at--) {
        const GcnInst *early = search->code->list.items[at];
        if (search->conflicts(early, search->late)) return needed > worst ? needed : worst;
        if (!gcn_falls_through(early)) break;
        if (early->unit != UNIT_LABEL) {
            needed--;
            continue;
        }
        FOR_EACH (jump, &search->jumps[early->label]) {
            uint32_t missing = missing_states(search, *jump, needed - 1);
            if (missing > worst) worst = missing;
        }
    }
    return worst;
}

/* With XNACK a run of accesses may be replayed, so none may overwrite what one of them reads. */
static bool must_break_clause(const GcnCode *code, uint32_t at) {
    GcnInst *const *list = code->list.items;
    bool is_scalar = list[at]->unit == UNIT_SCALAR_MEMORY, has_result = false;
    if (code->chip != CHIP_GFX900 || (!is_scalar && !is_vector_access(list[at]))) return false;
    uint32_t start = at;
    while (start && !list[start]->idle_states && list[start]->vector_wait == GCN_NO_WAIT &&
           list[start]->other_wait == GCN_NO_WAIT &&
           (is_scalar ? list[start - 1]->unit == UNIT_SCALAR_MEMORY : is_vector_access(list[start - 1])))
        has_result |= list[--start]->written > 0;
    if (!has_result) return false;
    for (uint32_t w = start; w <= at; w++)
        for (uint32_t r = start; r <= at; r++)
            if (writes_what_it_reads(list[w], list[r], is_scalar ? WORD_SCALAR : WORD_VECTOR)) return true;
    return list[at]->has_effect;
}

void gcn_pad_hazards(GcnCode *code) {
    Stations *jumps = NEW_ARRAY(code->arena, Stations, code->label_count);
    for (uint32_t at = 0; at < code->list.count; at++)
        if (gcn_jumps(code->list.items[at])) VEC_PUSH(code->arena, &jumps[code->list.items[at]->label], at);
    for (uint32_t at = 0; at < code->list.count; at++) {
        GcnInst *inst = code->list.items[at];
        const struct {
            bool applies;
            bool (*conflicts)(const GcnInst *, const GcnInst *);
            uint32_t states;
        } hazards[] = {{is_vector_access(inst), feeds_access, 5},
                       {inst->reads_vcc, sets_vcc, 4},
                       {inst->unit == UNIT_VECTOR, still_reads_wide_data, 1}};
        inst->idle_states = must_break_clause(code, at);
        for (uint32_t i = 0; i < COUNT_OF(hazards); i++) {
            if (!hazards[i].applies) continue;
            uint32_t missing =
                missing_states(&(Search){code, jumps, inst, hazards[i].conflicts}, at, hazards[i].states);
            if (missing > inst->idle_states) inst->idle_states = (uint8_t)missing;
        }
    }
}
