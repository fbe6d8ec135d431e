/* semantics/encoder/bound.c: guesses at the range of a quantity, from its first value and the loop's tests.
 */
#include "semantics/encoder/lap.h"
#include "smt/facts.h"

enum { MAX_TESTS = 12, WIDEST_NUMBER = 128, MAX_NUMBERS = 24, MAX_ARM_DEPTH = 8 };

typedef struct {
    const char *sign;
    Binary holds;
    bool swaps, is_signed, is_strict;
} Order;

static const Order orders[] = {
    {"<u", term_ult, false, false, true}, {"<=u", term_ule, false, false, false},
    {">u", term_ult, true, false, true},  {">=u", term_ule, true, false, false},
    {"<s", term_slt, false, true, true},  {"<=s", term_sle, false, true, false},
    {">s", term_slt, true, true, true},   {">=s", term_sle, true, true, false},
};

bool is_number(const Quantity *q) {
    return q->holder == HOLDS_VALUE &&
           (q->scalar->kind == TYPE_POINTER ||
            (q->scalar->kind == TYPE_INTEGER && q->scalar->width <= WIDEST_NUMBER));
}

bool mentions(Encoder *e, Term term, Term variable) {
    Arena scratch = {0};
    TermList cone = term_cone(&scratch, e->terms, &term, 1, MARK_FORMAL);
    bool is_there = cone_find(&cone, variable) != NOT_IN_CONE;
    arena_free(&scratch);
    return is_there;
}

static void add_test(Lap *lap, Tests *tests, Test test) {
    FOR_EACH (known, tests)
        if (term_same(known->lanes[0].bits, test.lanes[0].bits) &&
            term_same(known->lanes[1].bits, test.lanes[1].bits) && known->predicate == test.predicate)
            return;
    /* The last is kept, as it is mostly the one that repeats the loop. */
    if (tests->count == MAX_TESTS) tests->count--;
    VEC_PUSH(lap->e->arena, tests, test);
}

static void add_tests_made(Lap *lap, Tests *tests) {
    Encoder *e = lap->e;
    for (uint32_t i = lap->start.results; i < lap->end.results; i++) {
        LapResult result = e->results.items[i];
        if (result.inst->opcode != OP_ICMP || !is_expressed(lap, &result.operands[0]) ||
            !is_expressed(lap, &result.operands[1]))
            continue;
        for (uint32_t first = 0; first < 2; first++)
            if (term_marks(e->terms, result.operands[first].bits) & MARK_FORMAL)
                add_test(lap, tests,
                         (Test){{result.operands[first], result.operands[!first]},
                                {value_name_on(e, inst_operand(result.inst, first)),
                                 value_name_on(e, inst_operand(result.inst, !first))},
                                result.inst->predicate});
    }
}

bool outer_value(Lap *lap, const Value *value, SymLane *lane) {
    const Instruction *inst = as_instruction(value);
    if (type_has_parts(value->type) || value->kind == VALUE_EXPRESSION ||
        (inst && (region_holds(&lap->region, inst->block) ||
                  !cfg_dominates(&lap->frame->cfg, inst->block, lap->region.block))))
        return false;
    *lane = usually(lap->e, use_in(lap->e, lap->e->visit, value).lanes[0]);
    return !lap->partner || (is_expressed(lap->partner, lane) && !has_formals(lap->e, *lane));
}

static void add_tests_written(Lap *lap, Tests *tests, const Instruction *compare) {
    for (uint32_t i = 0; i < 2; i++) {
        SymLane limit;
        const Value *counter = counter_under(&lap->region, inst_operand(compare, i));
        if (!counter || !outer_value(lap, inst_operand(compare, !i), &limit)) continue;
        FOR_EACH (q, &lap->quantities)
            if (is_number(*q) && &(*q)->inst->value == counter)
                add_test(lap, tests,
                         (Test){{(*q)->formal, limit},
                                {(*q)->name, value_name_on(lap->e, inst_operand(compare, !i))},
                                compare->predicate});
    }
}

Tests tests_of(Lap *lap) {
    Tests tests = {0};
    if (lap->end.terms) add_tests_made(lap, &tests);
    FOR_EACH (block, &lap->region.members)
        FOR_EACH_INSTRUCTION (inst, *block)
            if (!lap->end.terms && inst->opcode == OP_ICMP) add_tests_written(lap, &tests, inst);
    return tests;
}

static Term in_order(Terms *t, const Order *order, SymLane a, SymLane b) {
    Term holds = order->swaps ? order->holds(t, b.bits, a.bits) : order->holds(t, a.bits, b.bits);
    return term_or(t, term_or(t, a.poison, b.poison), holds);
}

/* A loop that is entered without its test keeps a bound only from the second lap on. */
static void guess_orders(Lap *lap, const Test *test, const Quantity *counter) {
    Terms *t = lap->e->terms;
    SymLane a = test->lanes[0], b = test->lanes[1], first = {0};
    Term is_first =
        counter && first_value(counter, &first) ? term_eq(t, counter->formal.bits, first.bits) : NO_TERM;
    bool is_equality = test->predicate == PREDICATE_EQ || test->predicate == PREDICATE_NE;
    for (size_t i = 0; i <= COUNT_OF(orders); i++) {
        static const Order differ = {"!=", term_ne, false, false, true};
        const Order *order = i < COUNT_OF(orders) ? &orders[i] : &differ;
        if (order != &differ && !is_equality && order->is_signed != (test->predicate >= PREDICATE_SGT))
            continue;
        Term holds = in_order(t, order, a, b);
        conjecture(lap, holds, "%s %s %s", test->names[0], order->sign, test->names[1]);
        if (is_first.id && order->is_strict)
            conjecture(lap, term_or(t, is_first, holds), "%s %s %s, unless %s has its first value",
                       test->names[0], order->sign, test->names[1], counter->name);
    }
    if (!is_first.id || !is_equality || !term_same(a.bits, counter->formal.bits) || has_formals(lap->e, b))
        return;
    for (uint32_t falls = 0; falls < 2; falls++) {
        Term gone = term_sub(t, a.bits, first.bits), whole = term_sub(t, b.bits, first.bits);
        if (falls) gone = term_neg(t, gone), whole = term_neg(t, whole);
        conjecture(lap, term_ule(t, gone, whole), "%s has not counted %s past %s", counter->name,
                   falls ? "down" : "up", test->names[1]);
        conjecture(lap, term_ule(t, gone, term_sub(t, whole, term_u64(t, term_width(t, whole), 1))),
                   "%s has not counted %s to %s", counter->name, falls ? "down" : "up", test->names[1]);
    }
}

static void guess_from_test(Lap *lap, const Test *test) {
    Encoder *e = lap->e;
    Terms *t = e->terms;
    uint32_t width = term_width(t, test->lanes[1].bits);
    const Quantity *counter = NULL;
    FOR_EACH (quantity, &lap->quantities) {
        const Quantity *q = *quantity;
        if (!is_number(q) || !mentions(e, test->lanes[0].bits, q->formal.bits)) continue;
        counter = q;
        Test own = {{q->formal, test->lanes[1]}, {q->name, test->names[1]}, test->predicate};
        uint32_t own_width = term_width(t, q->formal.bits);
        for (uint32_t is_signed = 0; is_signed <= (own_width != width); is_signed++) {
            uint32_t narrow = own_width > width;
            Test wide = own;
            wide.lanes[narrow].bits =
                (is_signed ? term_sext : term_zext)(t, own.lanes[narrow].bits, narrow ? own_width : width);
            if (own_width != width)
                wide.names[narrow] =
                    arena_printf(e->arena, "%s(%s)", is_signed ? "sext" : "zext", own.names[narrow]);
            guess_orders(lap, &wide, q);
        }
    }
    if (term_width(t, test->lanes[0].bits) == width) guess_orders(lap, test, counter);
}

static Interval joined(Interval a, Interval b) {
    return (Interval){smaller(a.low, b.low), larger(a.high, b.high)};
}

/* A bare variable is passed over, as it is mostly the quantity itself, or its like in an inner loop. */
static void join_arms(Terms *t, Facts *known, Term term, uint32_t depth) {
    TermNode node = term_node(t, term);
    for (uint32_t arm = 1; node.kind == TERM_ITE && depth && arm <= 2; arm++)
        join_arms(t, known, node.operands[arm], depth - 1);
    if ((node.kind == TERM_ITE && depth) || node.kind == TERM_VARIABLE) return;
    Facts more = facts_of(t, term);
    *known = (Facts){known->zeros & more.zeros, known->ones & more.ones,
                     joined(known->as_unsigned, more.as_unsigned), joined(known->as_signed, more.as_signed)};
}

/* What the rewriter knows of the values that come in and come round. */
static void guess_known_bits(Lap *lap, const Quantity *q, SymLane first) {
    Terms *t = lap->e->terms;
    uint32_t width = term_width(t, first.bits);
    if (width > 64 || !q->at[AT_BACK].bits.id) return;
    Facts known = facts_of(t, first.bits);
    if (lap->outer && term_node(t, first.bits).kind == TERM_VARIABLE)
        known = facts_of(t, term_u64(t, width, 0));
    join_arms(t, &known, q->at[AT_BACK].bits, MAX_ARM_DEPTH);
    unsigned long long mask = (uint64_t)(known.zeros | known.ones), ones = (uint64_t)known.ones;
    conjecture(lap,
               term_eq(t, term_and(t, q->formal.bits, term_u64(t, width, mask)), term_u64(t, width, ones)),
               "%s & %#llx is %#llx", q->name, mask, ones);
    for (uint32_t is_signed = 0; is_signed < 2; is_signed++) {
        Interval range = is_signed ? known.as_signed : known.as_unsigned;
        uint64_t sign = is_signed ? (uint64_t)wide_sign(width) : 0;
        Bits least = bits_from_u64(NULL, width, (uint64_t)range.low ^ sign),
             most = bits_from_u64(NULL, width, (uint64_t)range.high ^ sign);
        Term above = term_sub(t, q->formal.bits, term_constant(t, least));
        conjecture(lap, term_ule(t, above, term_u64(t, width, (uint64_t)(range.high - range.low))),
                   "%s is from %s to %s", q->name, bits_to_string(lap->e->arena, least, is_signed),
                   bits_to_string(lap->e->arena, most, is_signed));
    }
}

static void guess_own_range(Lap *lap, const Quantity *q) {
    Encoder *e = lap->e;
    Terms *t = e->terms;
    SymLane lane = q->formal, first,
            zero = {term_u64(t, term_width(t, lane.bits), 0), term_bool(t, false), NO_TERM};
    bool has_first = first_value(q, &first);
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        const Order *order = &orders[i];
        if (has_first && !order->is_strict && !(lane.object.id && order->is_signed))
            conjecture(lap, in_order(t, order, lane, first), "%s %s its first value", q->name, order->sign);
        if (!(lane.object.id && order->is_signed))
            conjecture(lap, in_order(t, order, lane, zero), "%s %s 0", q->name, order->sign);
    }
    if (has_first) guess_known_bits(lap, q, first);
    if (!lane.object.id || q->scalar->address_space) return;
    conjecture(
        lap,
        term_or(t, lane.poison, term_implies(t, term_is_zero(t, lane.bits), term_is_zero(t, lane.object))),
        "%s has no object if it is null", q->name);
    if (!has_first || !term_same(first.object, q->at[AT_HEAD].object)) return;
    SymLane pointer = {lane.bits, lane.poison, first.object};
    Term is_first = term_eq(t, lane.bits, first.bits);
    conjecture(lap,
               term_or(t, term_or(t, lane.poison, is_first), is_in_bounds(e, pointer, flat_number(e, 0))),
               "%s is in bounds once it has moved", q->name);
}

void guess_bounds(Lap *lap) {
    Terms *t = lap->e->terms;
    uint32_t numbers = 0;
    FOR_EACH (quantity, &lap->quantities) {
        const Quantity *q = *quantity;
        SymLane first;
        if (q->holder != HOLDS_VALUE || q->has_like) continue;
        conjecture(lap, term_not(t, q->formal.poison), "%s is not poison", q->name);
        if (first_value(q, &first)) {
            conjecture(lap, term_implies(t, q->formal.poison, first.poison),
                       "%s is poison only if its first value is", q->name);
            conjecture(lap, term_implies(t, first.poison, q->formal.poison),
                       "%s is poison if its first value is", q->name);
        }
        if (is_number(q) && numbers++ < MAX_NUMBERS) guess_own_range(lap, q);
    }
    Tests tests = tests_of(lap);
    FOR_EACH (test, &tests) guess_from_test(lap, test);
}
