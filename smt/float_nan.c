/* smt/float_nan.c: NaN results. They stand apart from the number, so that an operation which ignores a NaN's
 * bits can look past them, and they list where their payload may come from. */
#include "smt/float_op.h"
#include "smt/match.h"

enum { DEEPEST_CHOICE = 64, DEEPEST_PAYLOAD = 4 };

Float fp_with_nan(Terms *t, Float a, Term nan) {
    Op op = {TERM_WITH_NAN, width_of(t, nan), format_code(a.format), fp_is_nan(t, a), nan, a.bits};
    return (Float){a.format, rewrite(t, op)};
}

static bool is_constant_number(Terms *t, FloatFormat format, Term bits) {
    return is_constant(t, bits) && width_of(t, bits) == format_width(format) &&
           term_is_false(t, fp_is_nan(t, (Float){format, bits}));
}

Float fp_some_nan(Terms *t, Float result, Term a, Term b) {
    /* A number has no payload to give, so x * 2 and x + x give one NaN. */
    if (!b.id || is_constant_number(t, result.format, b)) b = a;
    if (is_constant_number(t, result.format, a)) a = b;
    Term operands[] = {a.id < b.id ? a : b, a.id < b.id ? b : a};
    TermSymbol symbol = term_shared_symbol(t, "nan", width_of(t, a), format_width(result.format));
    Term nan = term_or(t, term_apply(t, symbol, operands, 2), fp_nan(t, result.format).bits);
    return fp_with_nan(t, result, nan);
}

static Term without_nan(Terms *t, uint32_t code, Term bits, uint32_t depth) {
    Op op = op_of(t, bits);
    if (op.kind == TERM_WITH_NAN && op.detail == code) return op.c;
    if (op.kind != TERM_ITE || depth == DEEPEST_CHOICE) return bits;
    Term known = {(uint32_t)intmap_get(&t->without_nans, pair_key(code, bits.id))};
    if (known.id) return known;
    Term then = without_nan(t, code, op.b, depth + 1), otherwise = without_nan(t, code, op.c, depth + 1);
    Term result = term_ite(t, op.a, then, otherwise);
    intmap_put(t->arena, &t->without_nans, pair_key(code, bits.id), result.id);
    return result;
}

Float fp_without_nan(Terms *t, Float a) {
    return (Float){a.format, without_nan(t, format_code(a.format), a.bits, 0)};
}

Float fp_if_nan(Terms *t, Float a) {
    Op op = op_of(t, a.bits);
    return op.kind == TERM_WITH_NAN && op.detail == format_code(a.format) ? (Float){a.format, op.b} : a;
}

/* A payload keeps its top bits in another format. */
static Term payload_in(Terms *t, Term payload, FloatFormat format) {
    uint32_t own = width_of(t, payload), wanted = format.precision - 2;
    return wanted > own ? term_concat(t, payload, zeros(t, wanted - own))
                        : term_extract(t, payload, own - wanted, wanted);
}

/* One that is cut to nothing cannot stay signalling. */
static void add_payload(Terms *t, Payloads *set, Term condition, Payload new) {
    Term bits = payload_in(t, new.bits, set->format);
    uint32_t own = width_of(t, new.bits), kept = width_of(t, bits);
    if (kept < own && !is_zero(t, term_extract(t, new.bits, 0, own - kept)))
        new.may_signal = term_and(t, new.may_signal, term_not(t, term_is_zero(t, bits)));
    new = (Payload){bits, term_and(t, condition, new.may_be_quiet), term_and(t, condition, new.may_signal)};
    if (is_zero(t, new.may_be_quiet) || is_zero(t, bits)) return;
    uint32_t place = 0;
    while (place < set->count && set->items[place].bits.id < bits.id) place++;
    Payload *item = &set->items[place];
    if (place < set->count && term_same(item->bits, bits)) {
        item->may_be_quiet = term_or(t, item->may_be_quiet, new.may_be_quiet);
        item->may_signal = term_or(t, item->may_signal, new.may_signal);
        return;
    }
    memmove(item + 1, item, (set->count++ - place) * sizeof *item);
    *item = new;
}

void fp_add_own_payload(Terms *t, Payloads *set, Term condition, Float a) {
    uint32_t width = a.format.precision - 2;
    Term is_nan = fp_is_nan(t, fp_without_nan(t, a));
    Term signals = term_and(t, is_nan, term_not(t, term_extract(t, a.bits, width, 1)));
    add_payload(t, set, condition, (Payload){term_extract(t, a.bits, 0, width), is_nan, signals});
}

static bool is_pick(const Terms *t, Term term, Op *op) {
    return match(t, term, TERM_FLOAT, op) && float_op_of(op->detail).which == FLOAT_PICK;
}

static Payload payload_of_entry(Terms *t, Term entry) {
    uint32_t width = width_of(t, entry) - 2;
    return (Payload){term_extract(t, entry, 0, width), term_extract(t, entry, width + 1, 1),
                     term_extract(t, entry, width, 1)};
}

/* False, with the set in disarray, if there would be more than `most`. */
static bool add_payloads(Terms *t, Payloads *set, uint32_t most, Term condition, Float a, uint32_t depth) {
    Op op = op_of(t, a.bits);
    if (op.kind == TERM_ITE && depth && !term_same(fp_without_nan(t, a).bits, a.bits))
        return add_payloads(t, set, most, term_and(t, condition, op.a), (Float){a.format, op.b}, depth - 1) &&
               add_payloads(t, set, most, term_and(t, condition, term_not(t, op.a)), (Float){a.format, op.c},
                            depth - 1);
    Float nan = fp_if_nan(t, a);
    Term rest = fp_magnitude(t, nan), preferred = fp_magnitude(t, fp_nan(t, a.format)), end = rest;
    while (is_pick(t, end, &op)) end = op.c;
    if (term_same(nan.bits, a.bits) || !term_same(end, preferred)) {
        fp_add_own_payload(t, set, condition, a);
        return set->count <= most;
    }
    for (; is_pick(t, rest, &op) && set->count <= most; rest = op.c)
        add_payload(t, set, condition, payload_of_entry(t, op.b));
    return set->count <= most;
}

void fp_add_payloads(Terms *t, Payloads *set, Term condition, Float a) {
    Payloads larger = *set;
    if (set->count < MOST_PAYLOADS - MAX_OPERANDS &&
        add_payloads(t, &larger, MOST_PAYLOADS - MAX_OPERANDS, condition, a, DEEPEST_PAYLOAD))
        *set = larger;
    else
        fp_add_own_payload(t, set, condition, a);
}

Float fp_picked_nan(Terms *t, const Payloads *set, Float wanted) {
    FloatFormat format = set->format;
    FloatOp op = {.which = FLOAT_PICK, .from = format, .to = format};
    Term size = fp_magnitude(t, wanted), result = fp_magnitude(t, fp_nan(t, format));
    for (const Payload *item = set->items; item < set->items + set->count; item++) {
        Term entry = term_concat(t, item->may_be_quiet, term_concat(t, item->may_signal, item->bits));
        result = fp_operation(t, op, width_of(t, size), size, entry, result);
    }
    return fp_of_parts(t, format, fp_sign(t, wanted), result);
}

Term fp_pick_circuit(Terms *t, FloatFormat format, const Term *operands) {
    Term wanted = operands[0];
    Payload payload = payload_of_entry(t, operands[1]);
    uint32_t width = format.precision - 2;
    Term has_top_exponent = term_eq(t, bits_from(t, wanted, width + 1), all_ones(t, format.exponent_width));
    Term is_allowed =
        term_ite(t, term_extract(t, wanted, width, 1), payload.may_be_quiet, payload.may_signal);
    Term copies = term_eq(t, term_extract(t, wanted, 0, width), payload.bits);
    return term_ite(t, term_and(t, is_allowed, term_and(t, has_top_exponent, copies)), wanted, operands[2]);
}
