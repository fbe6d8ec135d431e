#include "smt/circuit.h"

#include "smt/wide.h"

#include <stdlib.h>

/* A bit that no diagram is built for costs about this share of a step. */
enum { BITS_PER_STEP = 8 };

Word word_new(Circuit *circuit, uint32_t width) {
    diagrams_spend(&circuit->diagrams, width / BITS_PER_STEP);
    return (Word){width, NEW_ARRAY(circuit->arena, Edge, width)};
}

static Word slice(Word word, uint32_t low, uint32_t width) { return (Word){width, word.bits + low}; }
static Edge sign_of(Word word) { return word.bits[word.width - 1]; }

static Word extended(Circuit *circuit, Word word, uint32_t width, Edge fill) {
    Word result = word_new(circuit, width);
    for (uint32_t i = 0; i < width; i++) result.bits[i] = i < word.width ? word.bits[i] : fill;
    return result;
}

static Word one_bit(Circuit *circuit, Edge edge) { return extended(circuit, (Word){0}, 1, edge); }

/* Adds `addend`, with each bit xored with `inverts`, and `carry` to `sum`. An addend ends in zeros. */
static void accumulate(Circuit *circuit, Word sum, Word addend, Edge inverts, Edge carry) {
    Diagrams *diagrams = &circuit->diagrams;
    diagrams_spend(diagrams, sum.width / BITS_PER_STEP);
    for (uint32_t i = 0; i < sum.width; i++) {
        Edge a = sum.bits[i], b = edge_xor(diagrams, inverts, i < addend.width ? addend.bits[i] : EDGE_FALSE);
        Edge differ = edge_xor(diagrams, a, b);
        sum.bits[i] = edge_xor(diagrams, differ, carry);
        if (i + 1 < sum.width) carry = edge_ite(diagrams, differ, carry, a);
    }
}

static Word negated_if(Circuit *circuit, Edge negates, Word word) {
    Word result = word_new(circuit, word.width);
    accumulate(circuit, result, word, negates, negates);
    return result;
}

static Word choose(Circuit *circuit, Edge condition, Word then, Word otherwise) {
    Word result = word_new(circuit, then.width);
    for (uint32_t i = 0; i < result.width; i++)
        result.bits[i] = edge_ite(&circuit->diagrams, condition, then.bits[i], otherwise.bits[i]);
    return result;
}

static Edge equal(Diagrams *diagrams, Word a, Word b) {
    Edge differ = EDGE_FALSE;
    for (uint32_t i = 0; i < a.width && differ != EDGE_TRUE; i++)
        differ = edge_or(diagrams, differ, edge_xor(diagrams, a.bits[i], b.bits[i]));
    return edge_not(differ);
}

static Edge less(Diagrams *diagrams, Word a, Word b, bool is_signed) {
    Edge result = EDGE_FALSE;
    for (uint32_t i = 0; i < a.width; i++) {
        Edge decides = is_signed && i + 1 == a.width ? a.bits[i] : b.bits[i];
        result = edge_ite(diagrams, edge_xor(diagrams, a.bits[i], b.bits[i]), decides, result);
    }
    return result;
}

/* How many bits are neither constant nor copies of their neighbours. */
static uint32_t freedom(Word word) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < word.width; i++)
        count += !edge_is_constant(word.bits[i]) && (!i || word.bits[i] / 2 != word.bits[i - 1] / 2);
    return count;
}

/* A run of equal bits in the factor costs one addition and one subtraction. */
static Word multiply(Circuit *circuit, Word a, Word b) {
    Diagrams *diagrams = &circuit->diagrams;
    Word factor = freedom(a) < freedom(b) ? a : b, other = factor.bits == a.bits ? b : a;
    Word product = word_new(circuit, a.width), row = word_new(circuit, a.width);
    for (uint32_t low = 0, high; low < a.width && !diagrams->exhausted; low = high) {
        Edge bit = factor.bits[low];
        for (high = low + 1; high < a.width && factor.bits[high] == bit;) high++;
        if (bit == EDGE_FALSE) continue;
        for (uint32_t i = 0; i < a.width - low; i++) row.bits[i] = edge_and(diagrams, bit, other.bits[i]);
        Edge is_run = high > low + 1;
        accumulate(circuit, slice(product, low, a.width - low), row, is_run, is_run);
        if (is_run) accumulate(circuit, slice(product, high, a.width - high), row, EDGE_FALSE, EDGE_FALSE);
    }
    return product;
}

static Edge product_overflows(Circuit *circuit, Word a, Word b, bool is_signed) {
    uint32_t doubled = 2 * a.width;
    Word exact = multiply(circuit, extended(circuit, a, doubled, is_signed ? sign_of(a) : EDGE_FALSE),
                          extended(circuit, b, doubled, is_signed ? sign_of(b) : EDGE_FALSE));
    Word wrapped = slice(exact, 0, a.width);
    wrapped = extended(circuit, wrapped, doubled, is_signed ? sign_of(wrapped) : EDGE_FALSE);
    return edge_not(equal(&circuit->diagrams, exact, wrapped));
}

/* Long division, in which a zero divisor gives SMT-LIB's results by itself. */
static Word divide(Circuit *circuit, Word a, Word b, bool wants_quotient) {
    Diagrams *diagrams = &circuit->diagrams;
    Word quotient = word_new(circuit, a.width), rest = extended(circuit, a, a.width, EDGE_FALSE);
    for (uint32_t low = a.width; low-- > 0 && !diagrams->exhausted;) {
        Word part = slice(rest, low, a.width - low), wide = extended(circuit, part, a.width, EDGE_FALSE);
        Edge fits = quotient.bits[low] = edge_not(less(diagrams, wide, b, false));
        if (!low && wants_quotient) break;
        for (uint32_t i = 0; i < part.width; i++) wide.bits[i] = edge_and(diagrams, fits, b.bits[i]);
        accumulate(circuit, part, wide, EDGE_TRUE, EDGE_TRUE);
    }
    return wants_quotient ? quotient : rest;
}

static Word divide_signed(Circuit *circuit, Word a, Word b, bool wants_quotient) {
    Word size = divide(circuit, negated_if(circuit, sign_of(a), a), negated_if(circuit, sign_of(b), b),
                       wants_quotient);
    Edge negates = wants_quotient ? edge_xor(&circuit->diagrams, sign_of(a), sign_of(b)) : sign_of(a);
    return negated_if(circuit, negates, size);
}

static Word shift(Circuit *circuit, TermKind kind, Word word, Word amount) {
    Edge fill = kind == TERM_ASHR ? sign_of(word) : EDGE_FALSE, is_too_far = EDGE_FALSE;
    for (uint32_t bit = 0; bit < amount.width; bit++) {
        if (bit >= 32 || 1U << bit >= word.width) {
            is_too_far = edge_or(&circuit->diagrams, is_too_far, amount.bits[bit]);
            continue;
        }
        Word moved = word_new(circuit, word.width);
        for (uint32_t i = 0; i < word.width; i++) {
            uint32_t from = kind == TERM_SHL ? i - (1U << bit) : i + (1U << bit);
            moved.bits[i] = from < word.width ? word.bits[from] : fill;
        }
        word = choose(circuit, amount.bits[bit], moved, word);
    }
    return choose(circuit, is_too_far, extended(circuit, (Word){0}, word.width, fill), word);
}

static Word count_bits(Circuit *circuit, TermKind kind, Word word) {
    Word result = word_new(circuit, word.width);
    Word count = slice(result, 0, bit_length(word.width));
    Edge none_yet = EDGE_TRUE;
    /* Always from the bottom up, where each step only adds to the top of the diagrams. */
    for (uint32_t i = 0; i < word.width && !circuit->diagrams.exhausted; i++) {
        Edge is_clear = edge_not(word.bits[i]);
        if (kind == TERM_TRAILING_ZEROS) none_yet = edge_and(&circuit->diagrams, none_yet, is_clear);
        accumulate(circuit, count, (Word){0}, EDGE_FALSE, kind == TERM_POPCOUNT ? word.bits[i] : none_yet);
        for (uint32_t j = 0; kind == TERM_LEADING_ZEROS && j < count.width; j++)
            count.bits[j] = edge_and(&circuit->diagrams, is_clear, count.bits[j]);
    }
    return result;
}

static Word bitwise(Circuit *circuit, Edge (*gate)(Diagrams *, Edge, Edge), Word a, Word b) {
    Word result = word_new(circuit, a.width);
    for (uint32_t i = 0; i < a.width; i++) result.bits[i] = gate(&circuit->diagrams, a.bits[i], b.bits[i]);
    return result;
}

static Word add(Circuit *circuit, Word a, Word b) {
    Word sum = extended(circuit, a, a.width, EDGE_FALSE);
    accumulate(circuit, sum, b, EDGE_FALSE, EDGE_FALSE);
    return sum;
}

static Word concatenate(Circuit *circuit, Word high, Word low) {
    Word result = extended(circuit, low, low.width + high.width, EDGE_FALSE);
    memcpy(result.bits + low.width, high.bits, high.width * sizeof(Edge));
    return result;
}

Word circuit_operation(Circuit *circuit, const TermNode *node, const Word *operands) {
    Word a = operands[0], b = operands[node->operand_count > 1];
    TermKind kind = node->kind;
    switch (kind) {
    case TERM_NOT: return bitwise(circuit, edge_xor, a, extended(circuit, (Word){0}, a.width, EDGE_TRUE));
    case TERM_AND: return bitwise(circuit, edge_and, a, b);
    case TERM_OR: return bitwise(circuit, edge_or, a, b);
    case TERM_XOR: return bitwise(circuit, edge_xor, a, b);
    case TERM_ADD: return add(circuit, a, b);
    case TERM_MUL: return multiply(circuit, a, b);
    case TERM_UDIV:
    case TERM_UREM: return divide(circuit, a, b, kind == TERM_UDIV);
    case TERM_SDIV:
    case TERM_SREM: return divide_signed(circuit, a, b, kind == TERM_SDIV);
    case TERM_SHL:
    case TERM_LSHR:
    case TERM_ASHR: return shift(circuit, kind, a, b);
    case TERM_POPCOUNT:
    case TERM_LEADING_ZEROS:
    case TERM_TRAILING_ZEROS: return count_bits(circuit, kind, a);
    case TERM_CONCAT: return concatenate(circuit, a, b);
    case TERM_EXTRACT: return slice(a, node->detail, node->width);
    case TERM_SEXT: return extended(circuit, a, node->width, sign_of(a));
    case TERM_WITH_NAN:
    case TERM_ITE: return choose(circuit, a.bits[0], b, operands[2]);
    case TERM_EQ: return one_bit(circuit, equal(&circuit->diagrams, a, b));
    case TERM_ULT:
    case TERM_SLT: return one_bit(circuit, less(&circuit->diagrams, a, b, kind == TERM_SLT));
    case TERM_UMUL_OVERFLOWS:
    case TERM_SMUL_OVERFLOWS:
        return one_bit(circuit, product_overflows(circuit, a, b, kind == TERM_SMUL_OVERFLOWS));
    default: abort();
    }
}

/* The bits below the copies of the sign. */
static uint32_t signed_length(Word word) {
    uint32_t length = word.width;
    while (length && word.bits[length - 1] == sign_of(word)) length--;
    return length;
}

/* The bits between a constant's trailing zeros and its copies of the sign. */
static uint32_t constant_length(Word word) {
    uint32_t low = 0, high = signed_length(word);
    while (low < high && word.bits[low] == EDGE_FALSE) low++;
    return high - low;
}

static uint32_t least(uint32_t a, uint32_t b) { return a < b ? a : b; }

uint32_t circuit_hardness(const TermNode *node, const Word *operands) {
    uint32_t left = freedom(operands[0]), right = freedom(operands[1]);
    bool divides = node->kind >= TERM_UDIV && node->kind <= TERM_SREM;
    if (!right) return least(left, constant_length(operands[1]) + (divides ? 8 : 0));
    /* A divisor matters only while it is no longer than the dividend. */
    bool is_short = node->kind >= TERM_SDIV || sign_of(operands[0]) == EDGE_FALSE;
    if (divides) return least(left + right, is_short ? 2 * signed_length(operands[0]) : UINT32_MAX);
    return left ? 2 * least(left, right) : least(right, constant_length(operands[0]));
}
