/* semantics/encoder/counter.c: guesses at how the quantities that each lap adds to move together. */
#include "semantics/encoder/lap.h"

enum { MAX_COUNTERS = 10 };

typedef struct {
    Quantity *quantity;
    SymLane first;
    Term step;
    bool is_constant;
    int64_t by; /* if it is */
} Counter;

typedef VEC(Counter) Counters;

/* The target's body is yet to be encoded, so its text must tell. */
static Term written_step(Quantity *q) {
    Lap *lap = q->lap;
    Terms *t = lap->e->terms;
    uint32_t width = term_width(t, q->formal.bits);
    Increment increment = increment_of(&lap->region, q->inst);
    SymLane amount = {.bits = term_u64(t, width, 0)};
    if (!increment.is_known || (increment.amount && !outer_value(lap, increment.amount, &amount)))
        return NO_TERM;
    Term step = term_mul(t, term_sext(t, amount.bits, width), term_i64(t, width, increment.scale));
    step = term_add(t, step, term_i64(t, width, increment.constant));
    return term_mul(t, step, term_u64(t, width, 1 + lap->stage.extra));
}

/* In formals. */
static Term step_of(Quantity *q) {
    Encoder *e = q->lap->e;
    if (!q->at[AT_BACK].bits.id) return written_step(q);
    Term step = term_sub(e->terms, usually(e, q->at[AT_BACK]).bits, usually(e, q->at[AT_HEAD]).bits);
    return expressed(q->lap, step);
}

static void add_counters(Lap *lap, Counters *counters) {
    Terms *t = lap->e->terms;
    uint32_t limit = counters->count + MAX_COUNTERS;
    FOR_EACH (quantity, &lap->quantities) {
        Counter counter = {.quantity = *quantity};
        if (!is_number(*quantity) || counters->count == limit || !first_value(*quantity, &counter.first))
            continue;
        counter.step = step_of(*quantity);
        if (!counter.step.id || term_marks(t, counter.step) & MARK_FORMAL ||
            term_is_true(t, term_is_zero(t, counter.step)))
            continue;
        Bits by;
        counter.is_constant = term_is_constant(t, counter.step, &by) &&
                              term_same(term_i64(t, by.width, bits_to_i64(by)), counter.step) &&
                              bits_to_i64(by) != INT64_MIN;
        if (counter.is_constant) counter.by = bits_to_i64(by);
        VEC_PUSH(lap->e->arena, counters, counter);
    }
}

static uint64_t magnitude(int64_t number) { return number < 0 ? -(uint64_t)number : (uint64_t)number; }

static uint64_t common_divisor(uint64_t a, uint64_t b) { return b ? common_divisor(b, a % b) : a; }

typedef Term (*Extension)(Terms *, Term, uint32_t);

static Term distance_gone(Terms *t, const Counter *c, Extension extend, uint32_t width) {
    return term_sub(t, extend(t, c->quantity->formal.bits, width), extend(t, c->first.bits, width));
}

/* No solver finds in time how a product or a quotient grows with its operand, so laws tell it. They speak of
 * this new name for `now + step`, which the rewriter does not see through. */
static Term one_step_on(Lap *lap, Term now, Term step) {
    Terms *t = lap->e->terms;
    Term next = term_variable(t, "lap.next", term_width(t, now), 0);
    VEC_PUSH(lap->e->arena, &lap->laws, term_eq(t, next, term_add(t, now, step)));
    return next;
}

static void add_law(Lap *lap, Term applies, Term next, Term now, Term growth) {
    Terms *t = lap->e->terms;
    VEC_PUSH(lap->e->arena, &lap->laws, term_implies(t, applies, term_eq(t, next, term_add(t, now, growth))));
}

/* A product that is assumed makes each later question harder. */
static bool is_worth_a_product(const Lap *lap, const Counter *other) {
    return lap->stage.is_alone || lap->stage.extra || other->quantity->lap != lap ||
           lap->e->options->plan->guesses & GUESS_EVERYWHERE;
}

static void guess_multiples(Lap *lap, const Counter *c) {
    Terms *t = lap->e->terms;
    const Quantity *q = c->quantity;
    uint32_t width = term_width(t, c->step);
    uint64_t size = magnitude(c->by), power = size & -size;
    Term gone = distance_gone(t, c, term_zext, width);
    if (c->by < 0) gone = term_neg(t, gone);
    const uint64_t divisors[] = {power, size};
    for (size_t i = 0; c->is_constant && i < COUNT_OF(divisors); i++) {
        Term divisor = term_u64(t, width, divisors[i]), rest = term_urem(t, gone, divisor);
        if (divisors[i] != power) {
            if (!is_worth_a_product(lap, c)) continue;
            add_law(lap, term_not(t, term_uadd_overflows(t, gone, divisor)),
                    term_urem(t, one_step_on(lap, gone, divisor), divisor), rest, term_u64(t, width, 0));
        }
        conjecture(lap, term_is_zero(t, rest), "%s has moved by a multiple of %llu", q->name,
                   (unsigned long long)divisors[i]);
    }
}

/* A loop that takes several iterations at a time may have been left a multiple of that many. */
static void guess_steps_left(Lap *lap, const Counter *c) {
    Terms *t = lap->e->terms;
    const Quantity *q = c->quantity;
    uint64_t size = magnitude(c->by), power = size & -size;
    Tests tests = lap->stage.extra && power > 1 ? tests_of(lap) : (Tests){0};
    FOR_EACH (test, &tests) {
        Term limit = test->lanes[1].bits;
        uint32_t width = term_width(t, limit);
        if (test->predicate > PREDICATE_NE || has_formals(lap->e, test->lanes[1]) ||
            !mentions(lap->e, test->lanes[0].bits, q->formal.bits))
            continue;
        Term left = term_sub(t, limit, term_zext(t, q->formal.bits, width));
        conjecture(lap, term_is_zero(t, term_and(t, left, term_u64(t, width, power - 1))),
                   "%s is a multiple of %llu from %s", q->name, (unsigned long long)power, test->names[1]);
    }
}

static Term scaled_distance(Lap *lap, const Counter *c, Extension extend, Term scale) {
    Terms *t = lap->e->terms;
    uint32_t width = term_width(t, scale);
    Term gone = distance_gone(t, c, extend, width), product = term_mul(t, scale, gone),
         step = term_sext(t, c->step, width);
    if (!term_is_constant(t, scale, NULL))
        add_law(lap, term_bool(t, true), term_mul(t, scale, one_step_on(lap, gone, step)), product,
                term_mul(t, scale, step));
    return product;
}

/* That each has gone as many steps as the other, counted in `width` bits. */
static void guess_in_step(Lap *lap, const Counter *a, const Counter *b, uint32_t width, bool is_signed) {
    Encoder *e = lap->e;
    Terms *t = e->terms;
    Term steps[] = {term_sext(t, a->step, width), term_sext(t, b->step, width)};
    if (a->is_constant && b->is_constant) {
        int64_t divisor = (int64_t)common_divisor(magnitude(a->by), magnitude(b->by)) * (b->by < 0 ? -1 : 1);
        steps[0] = term_i64(t, width, a->by / divisor);
        steps[1] = term_i64(t, width, b->by / divisor);
    } else if (term_same(steps[0], steps[1])) {
        steps[0] = steps[1] = term_u64(t, width, 1);
    } else if ((!a->is_constant && !b->is_constant) || !is_worth_a_product(lap, b)) {
        return;
    }
    Extension extend = is_signed ? term_sext : term_zext;
    bool extends = term_width(t, a->step) < width || term_width(t, b->step) < width;
    const char *how = !extends ? "" : is_signed ? ", as signed numbers" : ", as unsigned numbers";
    Term due = scaled_distance(lap, b, extend, steps[0]);
    Term poison = term_or(t, b->quantity->formal.poison, a->first.poison);
    if (lap->partner && b->quantity->lap != lap && !a->quantity->has_like &&
        term_width(t, a->step) == width && term_same(steps[1], term_u64(t, width, 1))) {
        SymLane model = {term_add(t, a->first.bits, due), poison, a->first.object};
        guess_model(a->quantity, model, NULL,
                    arena_printf(e->arena, "a counter in step with %s%s", b->quantity->name, how));
    }
    Term holds = term_eq(t, scaled_distance(lap, a, extend, steps[1]), due);
    if (extends)
        holds = term_or(t, holds, term_or(t, a->quantity->formal.poison, b->quantity->formal.poison));
    Fact *fact = conjecture(lap, holds, "%s and %s keep step%s", a->quantity->name, b->quantity->name, how);
    if (fact) fact->is_firm = !extends;
    if (lap->partner)
        conjecture(lap, term_implies(t, a->quantity->formal.poison, poison),
                   "%s is poison only if its first value or %s is", a->quantity->name, b->quantity->name);
}

/* Where the other counter's step is not 1, only a quotient says how many laps it has gone. */
static void guess_by_quotient(Lap *lap, const Counter *a, const Counter *b) {
    Terms *t = lap->e->terms;
    uint32_t width = term_width(t, b->step), own_width = term_width(t, a->step);
    if (!lap->stage.is_alone || !b->is_constant || magnitude(b->by) == 1) return;
    Term gone = distance_gone(t, b, term_zext, width), size = term_u64(t, width, magnitude(b->by));
    if (b->by < 0) gone = term_neg(t, gone);
    Term laps = term_udiv(t, gone, size), resized = term_zext(t, laps, own_width),
         one = term_u64(t, own_width, 1);
    Term due = term_mul(t, resized, a->step);
    add_law(lap, term_not(t, term_uadd_overflows(t, gone, size)),
            term_udiv(t, one_step_on(lap, gone, size), size), laps, term_u64(t, width, 1));
    add_law(lap, term_bool(t, true), term_mul(t, one_step_on(lap, resized, one), a->step), due, a->step);
    conjecture(lap, term_eq(t, distance_gone(t, a, term_zext, own_width), due),
               "%s has taken a step for each of %s", a->quantity->name, b->quantity->name);
}

static void guess_pair(Lap *lap, const Counter *a, const Counter *b) {
    guess_by_quotient(lap, a, b);
    guess_by_quotient(lap, b, a);
    uint32_t first = term_width(lap->e->terms, a->step), second = term_width(lap->e->terms, b->step);
    if (first != second) {
        guess_in_step(lap, a, b, first > second ? first : second, true);
        guess_in_step(lap, a, b, first > second ? first : second, false);
    }
    guess_in_step(lap, a, b, first < second ? first : second, false);
}

static Term with_value(Lap *lap, Term term, const Quantity *q, Term value) {
    Substitution one = {0};
    intmap_put(lap->e->arena, &one, q->formal.bits.id, value.id);
    return instance_of(lap, &one, term);
}

/* The product is one bit wider, so that it can be halved. */
static Term pairs_among(Terms *t, Term count) {
    uint32_t width = term_width(t, count);
    Term one_less = term_sub(t, count, term_u64(t, width, 1));
    return term_extract(t, term_mul(t, term_zext(t, count, width + 1), term_zext(t, one_less, width + 1)), 1,
                        width);
}

/* A sum of a counter's values. */
static void guess_sum(Lap *lap, Quantity *q, const Counter *c) {
    Terms *t = lap->e->terms;
    uint32_t width = term_width(t, q->formal.bits);
    SymLane first;
    Term step = step_of(q);
    if (!step.id || magnitude(c->by) != 1 || term_width(t, c->step) != width || !first_value(q, &first) ||
        !mentions(lap->e, step, c->quantity->formal.bits))
        return;
    Term next = with_value(lap, step, c->quantity, term_add(t, c->quantity->formal.bits, c->step));
    Term growth = term_sub(t, next, step), first_step = with_value(lap, step, c->quantity, c->first.bits);
    if ((term_marks(t, growth) | term_marks(t, first_step)) & MARK_FORMAL) return;
    Term laps = term_mul(t, distance_gone(t, c, term_zext, width), c->step);
    Term one = term_u64(t, width, 1), next_laps = one_step_on(lap, laps, one), pairs = pairs_among(t, laps);
    Term linear = term_mul(t, laps, first_step), square = term_mul(t, pairs, growth),
         always = term_bool(t, true);
    add_law(lap, term_not(t, term_is_zero(t, next_laps)), pairs_among(t, next_laps), pairs, laps);
    add_law(lap, always, term_mul(t, next_laps, first_step), linear, first_step);
    add_law(lap, always, term_mul(t, one_step_on(lap, pairs, laps), growth), square,
            term_mul(t, laps, growth));
    Term sum = term_add(t, first.bits, term_add(t, linear, square));
    Fact *fact = conjecture(lap, term_eq(t, q->formal.bits, sum), "%s is the closed form of its sum over %s",
                            q->name, c->quantity->name);
    if (fact) fact->is_firm = true;
}

/* What comes round may be a function of the counter, or of nothing that changes. */
static void guess_last_value(Lap *lap, const Quantity *q, const Counter *c) {
    Encoder *e = lap->e;
    Terms *t = e->terms;
    SymLane back = q->at[AT_BACK], first;
    if (!back.bits.id || !is_expressed(lap, &back) || !first_value(q, &first)) return;
    Term is_first =
        c ? term_eq(t, c->quantity->formal.bits, c->first.bits) : term_eq(t, q->formal.bits, first.bits);
    if (term_marks(t, c ? with_value(lap, back.bits, c->quantity, c->first.bits) : back.bits) & MARK_FORMAL)
        return;
    if (c)
        back.bits = with_value(lap, back.bits, c->quantity, term_sub(t, c->quantity->formal.bits, c->step));
    Term is_last = term_eq(t, q->formal.bits, back.bits);
    if (!(term_marks(t, back.poison) & MARK_FORMAL))
        is_last = term_and(t, is_last, term_eq(t, q->formal.poison, back.poison));
    conjecture(lap, term_or(t, is_first, is_last),
               "%s is what the last iteration gave it, unless %s has its first value", q->name,
               c ? c->quantity->name : "it");
    if (c)
        conjecture(lap, term_implies(t, is_first, term_eq(t, q->formal.bits, first.bits)),
                   "%s has its first value if %s has", q->name, c->quantity->name);
}

void guess_recurrences(Lap *lap) {
    Counters counters = {0};
    add_counters(lap, &counters);
    uint32_t own = counters.count;
    if (lap->partner) add_counters(lap->partner, &counters);
    for (uint32_t i = 0; i < own; i++) {
        const Counter *a = &counters.items[i];
        if (!a->quantity->has_like) guess_multiples(lap, a);
        if (!a->quantity->has_like) guess_steps_left(lap, a);
        /* The source's come first, as a model among them saves the most. */
        for (uint32_t j = counters.count; --j > i;)
            if (!a->quantity->has_like || j < own) guess_pair(lap, a, &counters.items[j]);
    }
    FOR_EACH (quantity, &lap->quantities) {
        bool is_counter = false;
        FOR_EACH (counter, &counters) is_counter |= counter->quantity == *quantity;
        if (is_counter || (*quantity)->holder != HOLDS_VALUE || !(*quantity)->at[AT_BACK].bits.id) continue;
        guess_last_value(lap, *quantity, NULL);
        FOR_EACH (counter, &counters) {
            guess_last_value(lap, *quantity, counter);
            if (is_number(*quantity) && is_worth_a_product(lap, counter)) guess_sum(lap, *quantity, counter);
        }
    }
}

void assume_laws(Lap *lap) {
    Substitution lanes = lap->laws.count ? lanes_at(lap, AT_HEAD) : (Substitution){0};
    FOR_EACH (law, &lap->laws) sweep_assume(lap->e, instance_of(lap, &lanes, *law));
}
