#include "semantics/pace/fact.h"

#include "semantics/pace/address.h"

/* The newest facts are compared in depth, and the others by identity. */
enum { MAX_DEPTH = 24, NUMBER_DEPTH = 8, RECENT_FACTS = 4, MAX_WORK_AT_ONCE = 20000 };

typedef struct {
    const Reasoner *reasoner;
    uint32_t budget;
} Question;

static const Symbol *number_at(Question *q, Side side, const Symbol *symbol, uint32_t depth);
static bool refines_at(Question *q, const Symbol *source, const Symbol *target, uint32_t depth);

static const Symbol *boolean(SymbolTable *table, bool truth) {
    return symbol_integer(table, bits_from_u64(NULL, 1, truth));
}

Fact *fact_new(Arena *arena, Fact fact) {
    ((Symbol *)fact.subject)->is_subject = true;
    return arena_copy(arena, &fact, 1, sizeof fact);
}

static void add_fact(Reasoner *reasoner, const Symbol *subject, const Symbol *number, bool differs) {
    if (subject->kind != SYMBOL_INTEGER)
        reasoner->facts = fact_new(reasoner->table->arena, (Fact){subject, number, differs, reasoner->facts});
}

void learn_different(Reasoner *reasoner, const Symbol *subject, const Symbol *number) {
    while (number && symbol_is(subject, OP_ZEXT) && bits_is_zero(number->bits)) {
        number = symbol_integer(reasoner->table,
                                bits_from_u64(reasoner->table->arena, subject->operation->operand_width, 0));
        add_fact(reasoner, subject,
                 symbol_integer(reasoner->table,
                                bits_from_u64(reasoner->table->arena, subject->operation->width, 0)),
                 true);
        subject = subject->operands[0];
    }
    if (number && number->bits.width == 1)
        learn_equal(reasoner, subject, boolean(reasoner->table, !number->bits.word));
    else
        add_fact(reasoner, subject, number, true);
}

static void learn_of_operands(Reasoner *reasoner, const Symbol *subject, const Symbol *number) {
    const Symbol *const *operands = subject->operands;
    bool truth = number->bits.word;
    Opcode opcode = subject->operation->opcode;
    Predicate predicate = subject->operation->predicate;
    if (opcode == OP_XOR && symbol_is_number(operands[1], 1))
        learn_equal(reasoner, operands[0], boolean(reasoner->table, !truth));
    if (opcode == (truth ? OP_AND : OP_OR))
        for (uint32_t i = 0; i < 2; i++) learn_equal(reasoner, operands[i], number);
    for (uint32_t arm = 1; opcode == OP_SELECT && arm <= 2; arm++) {
        if (!symbol_is_number(operands[3 - arm], !truth)) continue;
        learn_equal(reasoner, operands[0], boolean(reasoner->table, arm == 1));
        learn_equal(reasoner, operands[arm], number);
    }
    /* That it never equals the number does not make it well defined. */
    if (opcode != OP_ICMP || operands[1]->kind != SYMBOL_INTEGER ||
        (predicate != PREDICATE_EQ && predicate != PREDICATE_NE))
        return;
    const Symbol *flag = operands[0];
    while (symbol_is(flag, OP_ZEXT) && flag->operation->operand_width > 1) flag = flag->operands[0];
    if (truth == (predicate == PREDICATE_EQ))
        learn_equal(reasoner, operands[0], operands[1]);
    else if (symbol_is(flag, OP_ZEXT) && bits_is_zero(operands[1]->bits))
        learn_different(reasoner, operands[0], operands[1]);
}

void learn_equal(Reasoner *reasoner, const Symbol *subject, const Symbol *number) {
    for (const Fact *fact = reasoner->facts; fact; fact = fact->older, ++*reasoner->work)
        if (fact->subject == subject && fact->number == number && !fact->differs) return;
    if (subject->operation && number->bits.width == 1) learn_of_operands(reasoner, subject, number);
    if (subject->operation && symbol_is(subject, OP_ZEXT))
        learn_equal(reasoner, subject->operands[0],
                    symbol_integer(reasoner->table, bits_zext(reasoner->table->arena, number->bits,
                                                              subject->operation->operand_width)));
    add_fact(reasoner, subject, number, false);
}

static bool compares(Predicate predicate, Bits a, Bits b) {
    switch (predicate) {
    case PREDICATE_EQ: return bits_equal(a, b);
    case PREDICATE_NE: return !bits_equal(a, b);
    case PREDICATE_ULT: return bits_ult(a, b);
    case PREDICATE_ULE: return !bits_ult(b, a);
    case PREDICATE_UGT: return bits_ult(b, a);
    case PREDICATE_UGE: return !bits_ult(a, b);
    case PREDICATE_SLT: return bits_slt(a, b);
    case PREDICATE_SLE: return !bits_slt(b, a);
    case PREDICATE_SGT: return bits_slt(b, a);
    default: return !bits_slt(a, b);
    }
}

/* A set of the truths that a test can have. */
enum { CAN_BE_FALSE = 1, CAN_BE_TRUE = 2, CAN_BE_EITHER = 3 };

/* Of `a test b`, where `a premise b` is as given. These pairs stand in every order that two numbers can. */
static uint32_t truths_of_order(Predicate test, bool is_swapped, Predicate premise, bool holds) {
    static const uint64_t pairs[][2] = {{0, 0}, {0, 1}, {1, 0}, {0, 3}, {3, 0}};
    uint32_t truths = 0;
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        Bits a = bits_from_u64(NULL, 2, pairs[i][0]), b = bits_from_u64(NULL, 2, pairs[i][1]);
        if (compares(premise, a, b) == holds)
            truths |= compares(test, is_swapped ? b : a, is_swapped ? a : b) ? CAN_BE_TRUE : CAN_BE_FALSE;
    }
    return truths;
}

/* Of `x test bound`, where `x premise limit` is as given. Neither changes but next to these four numbers. */
static uint32_t truths_of_bound(Predicate test, Bits bound, Predicate premise, Bits limit, bool holds) {
    if (bound.width > 64 || limit.width != bound.width) return CAN_BE_EITHER;
    const uint64_t turns[] = {bound.word, limit.word, 0, UINT64_C(1) << (bound.width - 1)};
    uint32_t truths = 0;
    for (size_t i = 0; i < COUNT_OF(turns); i++)
        for (uint64_t step = 0; step < 3; step++) {
            Bits x = bits_from_u64(NULL, bound.width, turns[i] + step - 1);
            if (compares(premise, x, limit) == holds)
                truths |= compares(test, x, bound) ? CAN_BE_TRUE : CAN_BE_FALSE;
        }
    return truths;
}

static bool stands_for(Question *q, const Symbol *known, const Symbol *asked, uint32_t depth) {
    return known == asked ||
           (depth && known->kind != SYMBOL_CONSTANT && refines_at(q, known, asked, depth - 1));
}

static uint32_t truths_by(Question *q, const Fact *fact, const Symbol *test, uint32_t depth) {
    const Symbol *premise = fact->subject, *a = test->operands[0], *b = test->operands[1];
    Predicate predicate = test->operation->predicate;
    if (fact->differs)
        return fact->number && b->kind == SYMBOL_INTEGER && stands_for(q, premise, a, depth)
                   ? truths_of_bound(predicate, b->bits, PREDICATE_NE, fact->number->bits, true)
                   : CAN_BE_EITHER;
    if (!symbol_is(premise, OP_ICMP) || premise->operation->operand_width != test->operation->operand_width)
        return CAN_BE_EITHER;
    bool holds = fact->number->bits.word;
    if (b->kind == SYMBOL_INTEGER && premise->operands[1]->kind == SYMBOL_INTEGER)
        return stands_for(q, premise->operands[0], a, depth)
                   ? truths_of_bound(predicate, b->bits, premise->operation->predicate,
                                     premise->operands[1]->bits, holds)
                   : CAN_BE_EITHER;
    for (uint32_t swap = 0; swap < 2; swap++)
        if (stands_for(q, premise->operands[swap], a, depth) &&
            stands_for(q, premise->operands[!swap], b, depth))
            return truths_of_order(predicate, swap, premise->operation->predicate, holds);
    return CAN_BE_EITHER;
}

static const Symbol *number_by_facts(Question *q, Side side, const Symbol *symbol, uint32_t depth) {
    bool is_test =
        symbol_is(symbol, OP_ICMP) && symbol->operation->width && (side == SIDE_SOURCE || !symbol->flags);
    uint32_t age = 0;
    for (const Fact *fact = symbol->is_subject ? q->reasoner->facts : NULL; fact;
         fact = fact->older, ++*q->reasoner->work)
        if (fact->subject == symbol && !fact->differs) return fact->number;
    for (const Fact *fact = symbol->operation ? q->reasoner->facts : NULL;
         fact && q->budget && (is_test || age < RECENT_FACTS); fact = fact->older, age++) {
        uint32_t reach = age < RECENT_FACTS ? depth : 0,
                 truths = is_test ? truths_by(q, fact, symbol, reach) : CAN_BE_EITHER;
        if (truths != CAN_BE_EITHER) return boolean(q->reasoner->table, truths == CAN_BE_TRUE);
        if (!is_test && !fact->differs && fact->subject->operation == symbol->operation &&
            stands_for(q, fact->subject, symbol, reach))
            return fact->number;
    }
    return NULL;
}

static const Symbol *computed(SymbolTable *table, const Operation *operation, Bits a, Bits b) {
    static Bits (*const arithmetic[OP_COUNT])(Arena *, Bits, Bits) = {
        [OP_ADD] = bits_add, [OP_SUB] = bits_sub, [OP_MUL] = bits_mul,
        [OP_AND] = bits_and, [OP_OR] = bits_or,   [OP_XOR] = bits_xor};
    static Bits (*const shifts[OP_COUNT])(Arena *, Bits, uint64_t) = {
        [OP_SHL] = bits_shl, [OP_LSHR] = bits_lshr, [OP_ASHR] = bits_ashr};
    Opcode opcode = operation->opcode;
    if (arithmetic[opcode]) return symbol_integer(table, arithmetic[opcode](table->arena, a, b));
    if (shifts[opcode])
        return bits_clamped(b) < a.width
                   ? symbol_integer(table, shifts[opcode](table->arena, a, bits_clamped(b)))
                   : NULL;
    if (opcode == OP_ICMP) return boolean(table, compares(operation->predicate, a, b));
    if (opcode < OP_TRUNC || opcode > OP_SEXT) return NULL;
    return symbol_integer(table,
                          (opcode == OP_SEXT ? bits_sext : bits_zext)(table->arena, a, operation->width));
}

static const Symbol *number_at(Question *q, Side side, const Symbol *symbol, uint32_t depth) {
    if (symbol->kind == SYMBOL_INTEGER) return symbol;
    if (!q->budget) return NULL;
    q->budget--;
    const Symbol *known = number_by_facts(q, side, symbol, depth);
    if (known || !depth || !symbol->operation || !symbol->operation->width || !symbol->count ||
        (side == SIDE_TARGET && symbol->flags))
        return known;
    const Symbol *a =
        symbol->operation->operand_width ? number_at(q, side, symbol->operands[0], depth - 1) : NULL;
    if (!a) return NULL;
    if (symbol_is(symbol, OP_SELECT))
        return number_at(q, side, symbol->operands[a->bits.word ? 1 : 2], depth - 1);
    const Symbol *b = symbol->count == 2 ? number_at(q, side, symbol->operands[1], depth - 1) : a;
    return b ? computed(q->reasoner->table, symbol->operation, a->bits, b->bits) : NULL;
}

static bool is_idle_step(const Symbol *gep) {
    for (uint32_t i = 1; i < gep->count; i++)
        if (!symbol_is_number(gep->operands[i], 0)) return false;
    return true;
}

/* The operand that the symbol just hands on, or NULL. */
static const Symbol *handed_on(Question *q, Side side, const Symbol *symbol, uint32_t depth) {
    if (symbol_is(symbol, OP_GETELEMENTPTR)) return is_idle_step(symbol) ? symbol->operands[0] : NULL;
    if ((symbol_is(symbol, OP_ADD) || symbol_is(symbol, OP_SUB)) && symbol_is_number(symbol->operands[1], 0))
        return symbol->operands[0];
    if (symbol_is(symbol, OP_ADD) && symbol_is_number(symbol->operands[0], 0)) return symbol->operands[1];
    const Symbol *condition =
        symbol_is(symbol, OP_SELECT)
            ? number_at(q, side, symbol->operands[0], depth < NUMBER_DEPTH ? depth : NUMBER_DEPTH)
            : NULL;
    return condition ? symbol->operands[condition->bits.word ? 1 : 2] : NULL;
}

static bool is_symmetric(const Operation *operation) {
    Opcode opcode = operation->opcode;
    return opcode == OP_ADD || opcode == OP_MUL || opcode == OP_AND || opcode == OP_OR || opcode == OP_XOR ||
           (opcode == OP_ICMP &&
            (operation->predicate == PREDICATE_EQ || operation->predicate == PREDICATE_NE));
}

/* Each operation gives a more defined result for more defined operands, and with fewer flags. */
static bool operation_refines(Question *q, const Symbol *source, const Symbol *target, uint32_t depth) {
    if (!source->operation || source->operation != target->operation || target->flags & ~source->flags)
        return false;
    bool all_do = true;
    for (uint32_t i = 0; i < source->count && all_do; i++)
        all_do = refines_at(q, source->operands[i], target->operands[i], depth);
    return all_do || (is_symmetric(source->operation) &&
                      refines_at(q, source->operands[0], target->operands[1], depth) &&
                      refines_at(q, source->operands[1], target->operands[0], depth));
}

static bool refines_at(Question *q, const Symbol *source, const Symbol *target, uint32_t depth) {
    if (source == target || symbol_is_spelled(source, VALUE_POISON)) return true;
    if (!depth-- || !q->budget) return false;
    q->budget--;
    if (operation_refines(q, source, target, depth)) return true;
    Anchor a = anchor_of(source), b = anchor_of(target);
    if ((a.base != source || b.base != target) && anchor_follows(a, b))
        return refines_at(q, a.base, b.base, depth);
    const Symbol *inner = handed_on(q, SIDE_TARGET, target, depth);
    if (inner) return refines_at(q, source, inner, depth);
    inner = handed_on(q, SIDE_SOURCE, source, depth);
    if (inner) return refines_at(q, inner, target, depth);
    if (source->kind != SYMBOL_INTEGER && target->kind != SYMBOL_INTEGER) return false;
    const Symbol *number = number_at(q, SIDE_TARGET, target, depth < NUMBER_DEPTH ? depth : NUMBER_DEPTH);
    return number &&
           (symbol_is_spelled(source, VALUE_UNDEF) ||
            number_at(q, SIDE_SOURCE, source, depth < NUMBER_DEPTH ? depth : NUMBER_DEPTH) == number);
}

static void charge(const Question *q) { *q->reasoner->work += MAX_WORK_AT_ONCE - q->budget; }

const Symbol *known_number(const Reasoner *reasoner, Side side, const Symbol *symbol) {
    Question q = {reasoner, MAX_WORK_AT_ONCE};
    const Symbol *number = number_at(&q, side, symbol, MAX_DEPTH);
    charge(&q);
    return number;
}

bool is_known_to_differ(const Reasoner *reasoner, const Symbol *symbol, const Symbol *number) {
    Question q = {reasoner, MAX_WORK_AT_ONCE};
    bool is_defined = symbol->kind == SYMBOL_ARGUMENT &&
                      attrs_have(&((const Argument *)symbol->spellings[SIDE_SOURCE])->attrs, ATTR_NOUNDEF),
         differs = !number;
    for (const Fact *fact = reasoner->facts; fact && !(is_defined && differs); fact = fact->older) {
        const Symbol *test = fact->subject;
        if (fact->differs && (!is_defined || fact->number == number) &&
            stands_for(&q, test, symbol, NUMBER_DEPTH)) {
            is_defined = true;
            differs |= fact->number == number;
        }
        if (number && !fact->differs && symbol_is(test, OP_ICMP) && test->operands[0] == symbol &&
            test->operands[1]->kind == SYMBOL_INTEGER)
            differs |= compares(test->operation->predicate, number->bits, test->operands[1]->bits) !=
                       fact->number->bits.word;
    }
    charge(&q);
    return is_defined && differs;
}

bool symbol_refines(const Reasoner *reasoner, const Symbol *source, const Symbol *target) {
    Question q = {reasoner, MAX_WORK_AT_ONCE};
    bool does = refines_at(&q, source, target, MAX_DEPTH);
    charge(&q);
    return does;
}
