/* semantics/x86_64/packed.c: SSE's arithmetic and logic on lanes of integers. */
#include "semantics/x86_64/flags.h"

typedef Term (*Extension)(Terms *terms, Term a, uint32_t width);

static Term like(Terms *t, Term a, int64_t value) { return term_i64(t, term_width(t, a), value); }
static Term doubled(Terms *t, Extension extend, Term a) { return extend(t, a, 2 * term_width(t, a)); }

static Term signed_min(Terms *t, Term a, Term b) { return term_ite(t, term_slt(t, a, b), a, b); }
static Term signed_max(Terms *t, Term a, Term b) { return term_ite(t, term_slt(t, b, a), a, b); }
static Term unsigned_min(Terms *t, Term a, Term b) { return term_ite(t, term_ult(t, a, b), a, b); }
static Term unsigned_max(Terms *t, Term a, Term b) { return term_ite(t, term_ult(t, b, a), a, b); }
static Term equal(Terms *t, Term a, Term b) { return term_sext(t, term_eq(t, a, b), term_width(t, a)); }
static Term greater(Terms *t, Term a, Term b) { return term_sext(t, term_slt(t, b, a), term_width(t, a)); }
static Term and_not(Terms *t, Term a, Term b) { return term_and(t, term_not(t, a), b); }

/* With no blend instruction, each side is masked by a comparison or its negation, and the two are merged. */
static Term merged(Terms *t, Term a, Term b) {
    TermNode x = term_node(t, a), y = term_node(t, b);
    if (x.kind != TERM_ITE || y.kind != TERM_ITE || !term_same(x.operands[0], y.operands[0]))
        return term_or(t, a, b);
    Term then = term_or(t, x.operands[1], y.operands[1]);
    return term_ite(t, x.operands[0], then, term_or(t, x.operands[2], y.operands[2]));
}

/* The end of the signed range on the side of `a`. */
static Term signed_limit(Terms *t, Term a) {
    int64_t most = ((int64_t)1 << (term_width(t, a) - 1)) - 1;
    Term least = like(t, a, -most - 1), greatest = like(t, a, most);
    return term_ite(t, term_is_negative(t, a), least, greatest);
}

static Term signed_sum(Terms *t, Term a, Term b) {
    Term sum = term_add(t, a, b), limit = signed_limit(t, a);
    return term_ite(t, term_sadd_overflows(t, a, b), limit, sum);
}

static Term signed_difference(Terms *t, Term a, Term b) {
    Term difference = term_sub(t, a, b), limit = signed_limit(t, a);
    return term_ite(t, term_ssub_overflows(t, a, b), limit, difference);
}

static Term unsigned_sum(Terms *t, Term a, Term b) {
    Term sum = term_add(t, a, b), limit = like(t, a, -1);
    return term_ite(t, term_uadd_overflows(t, a, b), limit, sum);
}

static Term unsigned_difference(Terms *t, Term a, Term b) {
    Term difference = term_sub(t, a, b), limit = like(t, a, 0);
    return term_ite(t, term_usub_overflows(t, a, b), limit, difference);
}

static Term average(Terms *t, Term a, Term b) {
    Term x = doubled(t, term_zext, a), sum = term_add(t, x, doubled(t, term_zext, b));
    return term_extract(t, term_add(t, sum, like(t, sum, 1)), 1, term_width(t, a));
}

static Term with_sign_of(Terms *t, Term a, Term b) {
    Term zero = like(t, a, 0), negated = term_neg(t, a), kept = term_ite(t, term_is_zero(t, b), zero, a);
    return term_ite(t, term_is_negative(t, b), negated, kept);
}

static Term magnitude(Terms *t, Term a, Term b) {
    (void)a;
    Term negated = term_neg(t, b);
    return term_ite(t, term_is_negative(t, b), negated, b);
}

static Term full_product(Terms *t, Extension extend, Term a, Term b) {
    Term x = doubled(t, extend, a);
    return term_mul(t, x, doubled(t, extend, b));
}

static Term signed_high(Terms *t, Term a, Term b) {
    return term_extract(t, full_product(t, term_sext, a, b), 16, 16);
}
static Term unsigned_high(Terms *t, Term a, Term b) {
    return term_extract(t, full_product(t, term_zext, a, b), 16, 16);
}

static Term rounded_high(Terms *t, Term a, Term b) {
    Term product = full_product(t, term_sext, a, b);
    return term_extract(t, term_add(t, product, like(t, product, 1 << 14)), 15, 16);
}

/* The product of the low or the high halves of two lanes. */
static Term product_of_halves(Terms *t, Extension extend_a, Extension extend_b, Term a, Term b,
                              uint32_t which) {
    uint32_t half = term_width(t, a) / 2;
    Term x = doubled(t, extend_a, term_extract(t, a, which * half, half));
    return term_mul(t, x, doubled(t, extend_b, term_extract(t, b, which * half, half)));
}

static Term signed_lows(Terms *t, Term a, Term b) {
    return product_of_halves(t, term_sext, term_sext, a, b, 0);
}
static Term unsigned_lows(Terms *t, Term a, Term b) {
    return product_of_halves(t, term_zext, term_zext, a, b, 0);
}

static Term dot_words(Terms *t, Term a, Term b) {
    Term low = signed_lows(t, a, b);
    return term_add(t, low, product_of_halves(t, term_sext, term_sext, a, b, 1));
}

static Term dot_bytes(Terms *t, Term a, Term b) {
    Term low = product_of_halves(t, term_zext, term_sext, a, b, 0);
    return signed_sum(t, low, product_of_halves(t, term_zext, term_sext, a, b, 1));
}

static Term distance(Terms *t, Term a, Term b) {
    X86Lanes x = x86_split(t, a, 8), y = x86_split(t, b, 8);
    Term sum = like(t, a, 0);
    for (uint32_t i = 0; i < x.count; i++) {
        Term high = unsigned_max(t, x.items[i], y.items[i]), low = unsigned_min(t, x.items[i], y.items[i]);
        sum = term_add(t, sum, term_zext(t, term_sub(t, high, low), 64));
    }
    return sum;
}

/* The least word, and above it the place where it first stands. */
static void find_minimum(X86Step *s) {
    Terms *t = s->terms;
    X86Lanes lanes = x86_split(t, x86_read(s, s->source), 16);
    Term least = lanes.items[0], place = term_u64(t, 3, 0);
    for (uint32_t i = 1; i < lanes.count; i++) {
        Term is_less = term_ult(t, lanes.items[i], least);
        place = term_ite(t, is_less, term_u64(t, 3, i), place);
        least = term_ite(t, is_less, lanes.items[i], least);
    }
    x86_write(s, s->destination, term_zext(t, term_concat(t, place, least), 128));
}

/* The width of the lowest lane that a vector was put together from, or 0. */
static uint32_t lowest_lane(const Terms *t, Term vector) {
    TermNode node = term_node(t, vector);
    if (node.kind != TERM_CONCAT) return 0;
    while (node.kind == TERM_CONCAT) node = term_node(t, node.operands[1]);
    uint32_t lane = 8;
    while (lane < node.width && lane < 64) lane *= 2;
    return lane;
}

/* Compilers pick among the logic instructions whatever the lanes hold, so the operands have to tell. */
static void logic(X86Step *s) {
    Terms *t = s->terms;
    Term x = x86_read(s, s->destination), y = x86_read(s, s->source);
    uint32_t lane = lowest_lane(t, x) > lowest_lane(t, y) ? lowest_lane(t, x) : lowest_lane(t, y);
    X86Lanes a = x86_split(t, x, lane ? lane : 64), b = x86_split(t, y, lane ? lane : 64);
    for (uint32_t i = 0; i < a.count; i++) a.items[i] = x86_combine(s, a.items[i], b.items[i]);
    x86_write(s, s->destination, x86_join(t, &a));
}

static void test(X86Step *s) {
    Terms *t = s->terms;
    Term a = x86_read(s, s->destination), b = x86_read(s, s->source);
    s->state->flags = x86_flags(FLAGS_OF_ZERO, NO_TERM, NO_TERM, term_and(t, a, b));
    x86_set_flag(&s->state->flags, FLAG_CF, term_is_zero(t, and_not(t, a, b)));
}

/* One count of 64 bits serves all lanes, and is not masked. */
static void shift(X86Step *s) {
    Terms *t = s->terms;
    uint32_t lane = s->row->lane;
    Term count = term_zext(t, x86_read(s, s->source), 64);
    if (lane < 64) count = term_zext(t, unsigned_min(t, count, term_u64(t, 64, lane)), lane);
    X86Lanes a = x86_split(t, x86_read(s, s->destination), lane);
    for (uint32_t i = 0; i < a.count; i++) a.items[i] = x86_combine(s, a.items[i], count);
    x86_write(s, s->destination, x86_join(t, &a));
}

static Term narrowed_signed(const X86Step *s, Term a, uint32_t width) {
    Terms *t = s->terms;
    int64_t most = ((int64_t)1 << (width - 1)) - 1;
    Term raised = signed_max(t, a, like(t, a, -most - 1));
    return term_zext(t, signed_min(t, raised, like(t, a, most)), width);
}

static Term narrowed_unsigned(const X86Step *s, Term a, uint32_t width) {
    Terms *t = s->terms;
    Term raised = signed_max(t, a, like(t, a, 0));
    return term_zext(t, signed_min(t, raised, like(t, a, ((int64_t)1 << width) - 1)), width);
}

static void pack(X86Step *s) {
    Term low = x86_read(s, s->destination), both = term_concat(s->terms, x86_read(s, s->source), low);
    X86Lanes lanes = x86_split(s->terms, both, s->row->lane);
    for (uint32_t i = 0; i < lanes.count; i++)
        lanes.items[i] = s->row->conversion(s, lanes.items[i], s->row->lane / 2);
    x86_write(s, s->destination, x86_join(s->terms, &lanes));
}

static Term zero_extended(const X86Step *s, Term a, uint32_t width) { return term_zext(s->terms, a, width); }
static Term sign_extended(const X86Step *s, Term a, uint32_t width) { return term_sext(s->terms, a, width); }

#define LANES(name, width, function) \
    { name, "xa,x", MAY_DIVIDE, .run = x86_lanewise, .operation = (function), .lane = (width) }
#define LANES_BW(stem, function) LANES(stem "b", 8, function), LANES(stem "w", 16, function)
#define LANES_BWD(stem, function) LANES_BW(stem, function), LANES(stem "d", 32, function)
#define LANES_BWDQ(stem, function) LANES_BWD(stem, function), LANES(stem "q", 64, function)
#define LOGIC(name, function) \
    { name, "xa,x", .run = logic, .operation = (function) }
#define SHIFT(name, width, function) \
    { name, "u,x|xa,x", MAY_DIVIDE, .run = shift, .operation = (function), .lane = (width) }
#define WIDEN(name, forms, from, to, function) \
    { name, forms, .run = x86_convert, .conversion = (function), .lane = (from), .variant = (to) }
#define WIDENINGS(stem, function)                                                                  \
    WIDEN(stem "bw", "xm64,x", 8, 16, function), WIDEN(stem "bd", "xm32,x", 8, 32, function),      \
        WIDEN(stem "bq", "xm16,x", 8, 64, function), WIDEN(stem "wd", "xm64,x", 16, 32, function), \
        WIDEN(stem "wq", "xm32,x", 16, 64, function), WIDEN(stem "dq", "xm64,x", 32, 64, function)

const X86Row x86_packed_rows[] = {
    LANES_BWDQ("padd", term_add),
    LANES_BWDQ("psub", term_sub),
    LANES_BW("padds", signed_sum),
    LANES_BW("psubs", signed_difference),
    LANES_BW("paddus", unsigned_sum),
    LANES_BW("psubus", unsigned_difference),
    LANES_BW("pavg", average),
    LANES_BWD("pmins", signed_min),
    LANES_BWD("pmaxs", signed_max),
    LANES_BWD("pminu", unsigned_min),
    LANES_BWD("pmaxu", unsigned_max),
    LANES_BWD("pabs", magnitude),
    LANES_BWD("psign", with_sign_of),
    LANES_BWDQ("pcmpeq", equal),
    LANES_BWDQ("pcmpgt", greater),
    LANES("pmullw", 16, term_mul),
    LANES("pmulld", 32, term_mul),
    LANES("pmulhw", 16, signed_high),
    LANES("pmulhuw", 16, unsigned_high),
    LANES("pmulhrsw", 16, rounded_high),
    LANES("pmuldq", 64, signed_lows),
    LANES("pmuludq", 64, unsigned_lows),
    LANES("pmaddwd", 32, dot_words),
    LANES("pmaddubsw", 16, dot_bytes),
    LANES("psadbw", 64, distance),
    {"phaddw", "xa,x", .run = x86_pairwise, .operation = term_add, .lane = 16},
    {"phaddd", "xa,x", .run = x86_pairwise, .operation = term_add, .lane = 32},
    {"phaddsw", "xa,x", .run = x86_pairwise, .operation = signed_sum, .lane = 16},
    {"phsubw", "xa,x", .run = x86_pairwise, .operation = term_sub, .lane = 16},
    {"phsubd", "xa,x", .run = x86_pairwise, .operation = term_sub, .lane = 32},
    {"phsubsw", "xa,x", .run = x86_pairwise, .operation = signed_difference, .lane = 16},
    {"phminposuw", "xa,x", .run = find_minimum},
    LOGIC("pand", term_and),
    LOGIC("andps", term_and),
    LOGIC("andpd", term_and),
    LOGIC("pandn", and_not),
    LOGIC("andnps", and_not),
    LOGIC("andnpd", and_not),
    LOGIC("por", merged),
    LOGIC("orps", merged),
    LOGIC("orpd", merged),
    LOGIC("pxor", term_xor),
    LOGIC("xorps", term_xor),
    LOGIC("xorpd", term_xor),
    {"ptest", "xa,x", .run = test},
    SHIFT("psllw", 16, term_shl),
    SHIFT("pslld", 32, term_shl),
    SHIFT("psllq", 64, term_shl),
    SHIFT("psrlw", 16, term_lshr),
    SHIFT("psrld", 32, term_lshr),
    SHIFT("psrlq", 64, term_lshr),
    SHIFT("psraw", 16, term_ashr),
    SHIFT("psrad", 32, term_ashr),
    {"packsswb", "xa,x", .run = pack, .conversion = narrowed_signed, .lane = 16},
    {"packssdw", "xa,x", .run = pack, .conversion = narrowed_signed, .lane = 32},
    {"packuswb", "xa,x", .run = pack, .conversion = narrowed_unsigned, .lane = 16},
    {"packusdw", "xa,x", .run = pack, .conversion = narrowed_unsigned, .lane = 32},
    WIDENINGS("pmovzx", zero_extended),
    WIDENINGS("pmovsx", sign_extended),
    {0},
};
