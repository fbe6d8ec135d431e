/* Comparisons and choices: through scc if all lanes agree, and through masks otherwise. */
#include "backends/amdgpu/numbers.h"

enum { LESS = 1, EQUAL = 2, GREATER = 4 };

static const struct {
    const char *scalar, *vector;
    uint32_t outcomes;
    char type;
    Predicate of_low_words;
} relations[PREDICATE_COUNT] = {
    [PREDICATE_EQ] = {"eq", "eq", EQUAL, 'u', PREDICATE_EQ},
    [PREDICATE_NE] = {"lg", "ne", LESS | GREATER, 'u', PREDICATE_NE},
    [PREDICATE_UGT] = {"gt", "gt", GREATER, 'u', PREDICATE_UGT},
    [PREDICATE_UGE] = {"ge", "ge", GREATER | EQUAL, 'u', PREDICATE_UGE},
    [PREDICATE_ULT] = {"lt", "lt", LESS, 'u', PREDICATE_ULT},
    [PREDICATE_ULE] = {"le", "le", LESS | EQUAL, 'u', PREDICATE_ULE},
    [PREDICATE_SGT] = {"gt", "gt", GREATER, 'i', PREDICATE_UGT},
    [PREDICATE_SGE] = {"ge", "ge", GREATER | EQUAL, 'i', PREDICATE_UGE},
    [PREDICATE_SLT] = {"lt", "lt", LESS, 'i', PREDICATE_ULT},
    [PREDICATE_SLE] = {"le", "le", LESS | EQUAL, 'i', PREDICATE_ULE},
};

void gcn_set_scc(GcnCode *code, Number condition) {
    const GcnInst *test =
        condition.low.kind == WORD_SCALAR ? code->words.items[condition.low.number].test : NULL;
    GcnInst *inst = test && test->station == code->station
                        ? GCN_EMIT(code, UNIT_SCALAR, test->name, 0, test->operands[0], test->operands[1])
                        : GCN_EMIT(code, UNIT_SCALAR, "s_cmp_lg_u32", 0, condition.low, word_constant(0));
    inst->has_effect = false;
    inst->serves_next = true;
}

static Number compare_scalars(GcnCode *code, Predicate predicate, Word a, Word b) {
    Words sources = gcn_scalar_sources(code, (Words){{a, b}});
    uint32_t start = code->list.count;
    const char *name =
        arena_printf(code->arena, "s_cmp_%s_%c32", relations[predicate].scalar, relations[predicate].type);
    const GcnInst *test = gcn_emit(code, UNIT_SCALAR, name, 0, sources);
    Word truth = GCN_SCALAR(code, "s_cselect_b32", 1, word_constant(1), word_constant(0));
    gcn_bind(code, start);
    code->words.items[truth.number].test = test;
    return (Number){1, truth, word_constant(0)};
}

Number gcn_compare(GcnCode *code, Predicate predicate, Number a, Number b) {
    bool is_signed = relations[predicate].type == 'i';
    uint32_t width = a.width > 32 ? 64 : 32;
    a = gcn_resize(code, a, width, is_signed);
    b = gcn_resize(code, b, width, is_signed);
    if (number_is_constant(a) && number_is_constant(b)) {
        uint64_t bias = (uint64_t)is_signed << (width - 1), x = number_bits(a) ^ bias,
                 y = number_bits(b) ^ bias;
        return number_constant(1, (relations[predicate].outcomes & (x < y    ? LESS
                                                                    : x == y ? EQUAL
                                                                             : GREATER)) != 0);
    }
    if (!number_is_scalar(a) || !number_is_scalar(b)) {
        Word first = gcn_whole(code, a), second = gcn_whole(code, b);
        const char *name = arena_printf(code->arena, "v_cmp_%s_%c%u", relations[predicate].vector,
                                        relations[predicate].type, width);
        return number_of_mask(GCN_MASK(code, name, first, second));
    }
    if (width == 32) return compare_scalars(code, predicate, a.low, b.low);
    if (predicate == PREDICATE_EQ || predicate == PREDICATE_NE) {
        Number change = gcn_binary(code, OP_XOR, a, b);
        return compare_scalars(code, predicate, gcn_word_operation(code, OP_OR, change.low, change.high),
                               word_constant(0));
    }
    Number low = gcn_compare(code, relations[predicate].of_low_words, number_in(a.low), number_in(b.low));
    Number high = gcn_compare(code, predicate, number_in(a.high), number_in(b.high));
    return gcn_select(code, gcn_compare(code, PREDICATE_EQ, number_in(a.high), number_in(b.high)), low, high);
}

Word gcn_as_mask(GcnCode *code, Number condition) {
    Word word = condition.low;
    if (number_is_mask(condition)) return word;
    if (word.kind == WORD_CONSTANT) return (Word){WORD_CONSTANT, 2, .number = 0 - word.number};
    if (word.kind == WORD_VECTOR) return GCN_MASK(code, "v_cmp_ne_u32", word_constant(0), word);
    gcn_set_scc(code, condition);
    return GCN_SCALAR(code, "s_cselect_b64", 2, word_constant(UINT32_MAX), word_constant(0));
}

Number gcn_unmasked(GcnCode *code, Number a) {
    if (number_is_mask(a))
        a.low = GCN_VECTOR(code, "v_cndmask_b32", 1, word_constant(0), word_constant(1), a.low);
    return a;
}

static Number select_masks(GcnCode *code, Number condition, Number then, Number otherwise) {
    if (word_is(otherwise.low, 0)) return gcn_binary(code, OP_AND, condition, then);
    if (word_is(then.low, 1)) return gcn_binary(code, OP_OR, condition, otherwise);
    Number taken = gcn_binary(code, OP_AND, condition, then);
    return gcn_binary(code, OP_OR, taken,
                      gcn_binary(code, OP_AND, gcn_with_constant(code, OP_XOR, condition, 1), otherwise));
}

Number gcn_select(GcnCode *code, Number condition, Number then, Number otherwise) {
    if (number_is_constant(condition)) return condition.low.number ? then : otherwise;
    bool is_scalar = number_is_scalar(condition) && number_is_scalar(then) && number_is_scalar(otherwise);
    if (!is_scalar && then.width == 1) return select_masks(code, condition, then, otherwise);
    uint32_t count = then.width > 32 ? 2 : 1;
    Word mask = is_scalar ? (Word){0} : gcn_as_mask(code, condition);
    Word result = gcn_register(code, is_scalar ? WORD_SCALAR : WORD_VECTOR, count);
    for (uint32_t i = 0; i < count; i++) {
        Word a = i ? then.high : then.low, b = i ? otherwise.high : otherwise.low;
        Words sources = is_scalar ? gcn_scalar_sources(code, (Words){{a, b}})
                                  : gcn_vector_sources(code, (Words){{b, a, mask}});
        if (is_scalar) gcn_set_scc(code, condition);
        GCN_EMIT(code, is_scalar ? UNIT_SCALAR : UNIT_VECTOR, is_scalar ? "s_cselect_b32" : "v_cndmask_b32",
                 1, word_part(result, i), sources.items[0], sources.items[1], mask);
    }
    Number chosen = number_in(result);
    chosen.width = then.width;
    return chosen;
}
