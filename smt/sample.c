#include "smt/sample.h"

#include "base/map.h"
#include "smt/operation.h"

/* A term that is wider, or stands on one that is, has samples of width 0. */
enum { SAMPLE_COUNT = 2, WIDEST_SAMPLE = 128 };

static Bits sample_of(const Terms *terms, Term term, uint32_t index) {
    return terms->samples.items[(term.id - 1) * SAMPLE_COUNT + index];
}

static Bits compute_sample(Arena *arena, const Terms *terms, const TermNode *node, uint32_t index) {
    if (node->width > WIDEST_SAMPLE) return (Bits){0};
    if (node->kind == TERM_CONSTANT) return terms->constants.items[node->detail];
    Bits operands[MAX_OPERANDS] = {0};
    Random random = {pair_key(node->detail, index)};
    for (uint32_t i = 0; i < node->operand_count; i++) {
        operands[i] = sample_of(terms, node->operands[i], index);
        if (!operands[i].width) return (Bits){0};
        if (node->kind == TERM_APPLY) random.state = hash_combine(random.state, bits_hash(operands[i]));
    }
    if (node->kind == TERM_VARIABLE || node->kind == TERM_APPLY)
        return bits_random_edgy(arena, node->width, &random);
    return operation_value(arena, node, operands);
}

void sample_new_term(Terms *terms, Term term) {
    for (uint32_t i = 0; i < SAMPLE_COUNT; i++)
        VEC_PUSH(terms->arena, &terms->samples,
                 compute_sample(terms->arena, terms, &entry_of(terms, term)->node, i));
}

bool samples_agree(Terms *terms, Op before, Term after) {
    TermNode node = table_node(terms, before);
    for (uint32_t i = 0; i < SAMPLE_COUNT; i++) {
        Bits expected = compute_sample(&terms->scratch, terms, &node, i), found = sample_of(terms, after, i);
        if (expected.width && found.width && !bits_equal(expected, found)) return false;
    }
    return before.width == width_of(terms, after);
}
