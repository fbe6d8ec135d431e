/* semantics/x86_64/shuffle.c: SSE's moves, and all that only rearranges lanes. Non-temporal stores are left
 * out: they are not ordered as other stores are. */
#include "semantics/x86_64/step.h"

static X86Lanes lanes_of(const X86Step *s, const X86Operand *operand) {
    return x86_split(s->terms, x86_read(s, operand), s->row->lane);
}

static void finish(const X86Step *s, const X86Lanes *lanes) {
    x86_write(s, s->destination, term_zext(s->terms, x86_join(s->terms, lanes), s->destination->width));
}

typedef enum { LOW_HALF, HIGH_HALF } Half;

static void interleave(X86Step *s) {
    X86Lanes a = lanes_of(s, s->destination), b = lanes_of(s, s->source), result = a;
    uint32_t first = s->row->variant == HIGH_HALF ? a.count / 2 : 0;
    for (uint32_t i = 0; i < a.count; i++) result.items[i] = (i % 2 ? &b : &a)->items[first + i / 2];
    finish(s, &result);
}

/* Four lanes are picked from among themselves, and any others are copied. */
static void permute(X86Step *s) {
    X86Lanes a = lanes_of(s, s->source), result = a;
    uint32_t first = s->row->variant == HIGH_HALF ? 4 : 0;
    for (uint32_t i = 0; i < 4; i++)
        result.items[first + i] = a.items[first + (x86_selector(s) >> 2 * i) % 4];
    finish(s, &result);
}

/* The low half is picked from the destination, and the high half from the source. */
static void shuffle(X86Step *s) {
    X86Lanes a = lanes_of(s, s->destination), b = lanes_of(s, s->source), result = a;
    for (uint32_t i = 0, choices = x86_selector(s); i < a.count; i++, choices /= a.count)
        result.items[i] = (i < a.count / 2 ? &a : &b)->items[choices % a.count];
    finish(s, &result);
}

static void duplicate(X86Step *s) {
    X86Lanes a = lanes_of(s, s->source), result = {.count = 128 / s->row->lane};
    for (uint32_t i = 0; i < result.count; i++) result.items[i] = a.items[i - i % 2 + s->row->variant];
    finish(s, &result);
}

static Term looked_up(Terms *t, X86Lanes table, Term index) {
    for (uint32_t place = 0; table.count > 1; place++) {
        Term is_odd = term_extract(t, index, place, 1);
        table.count /= 2;
        for (uint32_t i = 0; i < table.count; i++)
            table.items[i] = term_ite(t, is_odd, table.items[2 * i + 1], table.items[2 * i]);
    }
    return table.items[0];
}

static void look_up_bytes(X86Step *s) {
    Terms *t = s->terms;
    X86Lanes table = lanes_of(s, s->destination), result = lanes_of(s, s->source);
    Term zero = term_u64(t, 8, 0);
    for (uint32_t i = 0; i < result.count; i++) {
        Term found = looked_up(t, table, result.items[i]);
        result.items[i] = term_ite(t, term_is_negative(t, result.items[i]), zero, found);
    }
    finish(s, &result);
}

/* 128 bits of high ++ low, from a byte on. Zeros lie above. */
static void take_window(const X86Step *s, Term high, Term low, uint32_t first) {
    Terms *t = s->terms;
    Term all = term_zext(t, term_concat(t, high, low), 384);
    x86_write(s, s->destination, term_extract(t, all, 8 * (first < 32 ? first : 32), 128));
}

static void align_bytes(X86Step *s) {
    Term low = x86_read(s, s->source);
    take_window(s, x86_read(s, s->destination), low, x86_selector(s));
}

static void bytes_right(X86Step *s) {
    Term a = x86_read(s, s->destination);
    take_window(s, term_u64(s->terms, 128, 0), a, x86_selector(s));
}

static void bytes_left(X86Step *s) {
    Term a = x86_read(s, s->destination);
    take_window(s, a, term_u64(s->terms, 128, 0), x86_selector(s) < 16 ? 16 - x86_selector(s) : 0);
}

static void blend(X86Step *s) {
    X86Lanes a = lanes_of(s, s->destination), b = lanes_of(s, s->source);
    for (uint32_t i = 0; i < a.count; i++)
        if (x86_selector(s) >> i & 1) a.items[i] = b.items[i];
    finish(s, &a);
}

static void blend_by_signs(X86Step *s) {
    Terms *t = s->terms;
    X86Lanes a = lanes_of(s, s->destination), b = lanes_of(s, s->source);
    X86Lanes mask = x86_split(t, x86_get(s, X86_XMM0, 128), s->row->lane);
    for (uint32_t i = 0; i < a.count; i++)
        a.items[i] = term_ite(t, term_is_negative(t, mask.items[i]), b.items[i], a.items[i]);
    finish(s, &a);
}

static void gather_signs(X86Step *s) {
    X86Lanes a = lanes_of(s, s->source);
    for (uint32_t i = 0; i < a.count; i++) a.items[i] = term_is_negative(s->terms, a.items[i]);
    finish(s, &a);
}

static void insert(X86Step *s) {
    X86Lanes a = lanes_of(s, s->destination);
    a.items[x86_selector(s) % a.count] = term_zext(s->terms, x86_read(s, s->source), s->row->lane);
    finish(s, &a);
}

static void extract(X86Step *s) {
    X86Lanes a = lanes_of(s, s->source);
    x86_write(s, s->destination,
              term_zext(s->terms, a.items[x86_selector(s) % a.count], s->destination->width));
}

/* The selector has the source's lane in bits 6 and 7, the destination's in 4 and 5, and below those to clear.
 */
static void insert_float(X86Step *s) {
    X86Lanes a = lanes_of(s, s->destination), b = lanes_of(s, s->source);
    uint32_t selector = x86_selector(s);
    a.items[(selector >> 4) % 4] = b.items[(selector >> 6) % b.count];
    for (uint32_t i = 0; i < a.count; i++)
        if (selector >> i & 1) a.items[i] = term_u64(s->terms, 32, 0);
    finish(s, &a);
}

#define UNPACK(low, high, width)                                               \
    {low, "xa,x", .run = interleave, .lane = (width), .variant = LOW_HALF}, {  \
        high, "xa,x", .run = interleave, .lane = (width), .variant = HIGH_HALF \
    }

const X86Row x86_shuffle_rows[] = {
    {"movaps", "xa,x|x,a", .run = x86_move},
    {"movapd", "xa,x|x,a", .run = x86_move},
    {"movdqa", "xa,x|x,a", .run = x86_move},
    {"movups", "xm,x|x,m128", .run = x86_move},
    {"movupd", "xm,x|x,m128", .run = x86_move},
    {"movdqu", "xm,x|x,m128", .run = x86_move},
    {"lddqu", "m128,x", .run = x86_move},
    {"movss", "x32,xm32|m32,x", .run = x86_move},
    {"movsd", "x64,xm64|m64,x", .run = x86_move},
    {"movd", "rm32,x|x32,rm32|r64,x|x64,r64", .run = x86_move},
    {"movq", "xm64,x|r64,x|x64,rm64", .run = x86_move},
    {"movlps", "m64,x64|x64,m64", .run = x86_move},
    {"movlpd", "m64,x64|x64,m64", .run = x86_move},
    {"movhps", "m64,h|h,m64", .run = x86_move},
    {"movhpd", "m64,h|h,m64", .run = x86_move},
    {"movhlps", "h,x64", .run = x86_move},
    {"movlhps", "x64,h", .run = x86_move},
    {"movddup", "xm64,x", .run = duplicate, .lane = 64, .variant = LOW_HALF},
    {"movsldup", "xa,x", .run = duplicate, .lane = 32, .variant = LOW_HALF},
    {"movshdup", "xa,x", .run = duplicate, .lane = 32, .variant = HIGH_HALF},
    UNPACK("punpcklbw", "punpckhbw", 8),
    UNPACK("punpcklwd", "punpckhwd", 16),
    UNPACK("punpckldq", "punpckhdq", 32),
    UNPACK("punpcklqdq", "punpckhqdq", 64),
    UNPACK("unpcklps", "unpckhps", 32),
    UNPACK("unpcklpd", "unpckhpd", 64),
    {"pshufd", "u,xa,x", .run = permute, .lane = 32, .variant = LOW_HALF},
    {"pshuflw", "u,xa,x", .run = permute, .lane = 16, .variant = LOW_HALF},
    {"pshufhw", "u,xa,x", .run = permute, .lane = 16, .variant = HIGH_HALF},
    {"shufps", "u,xa,x", .run = shuffle, .lane = 32},
    {"shufpd", "u,xa,x", .run = shuffle, .lane = 64},
    {"pshufb", "xa,x", .run = look_up_bytes, .lane = 8},
    {"palignr", "u,xa,x", .run = align_bytes},
    {"psrldq", "u,x", .run = bytes_right},
    {"pslldq", "u,x", .run = bytes_left},
    {"pblendw", "u,xa,x", .run = blend, .lane = 16},
    {"blendps", "u,xa,x", .run = blend, .lane = 32},
    {"blendpd", "u,xa,x", .run = blend, .lane = 64},
    {"pblendvb", "z,xa,x|xa,x", .run = blend_by_signs, .lane = 8},
    {"blendvps", "z,xa,x|xa,x", .run = blend_by_signs, .lane = 32},
    {"blendvpd", "z,xa,x|xa,x", .run = blend_by_signs, .lane = 64},
    {"pmovmskb", "x,r32|x,r64", .run = gather_signs, .lane = 8},
    {"movmskps", "x,r32|x,r64", .run = gather_signs, .lane = 32},
    {"movmskpd", "x,r32|x,r64", .run = gather_signs, .lane = 64},
    {"pinsrb", "u,r32,x|u,m8,x", .run = insert, .lane = 8},
    {"pinsrw", "u,r32,x|u,m16,x", .run = insert, .lane = 16},
    {"pinsrd", "u,rm32,x", .run = insert, .lane = 32},
    {"pinsrq", "u,rm64,x", .run = insert, .lane = 64},
    {"insertps", "u,x,x|u,m32,x", .run = insert_float, .lane = 32},
    {"pextrb", "u,x,r32|u,x,m8", .run = extract, .lane = 8},
    {"pextrw", "u,x,r32|u,x,m16", .run = extract, .lane = 16},
    {"pextrd", "u,x,rm32", .run = extract, .lane = 32},
    {"pextrq", "u,x,rm64", .run = extract, .lane = 64},
    {"extractps", "u,x,rm32", .run = extract, .lane = 32},
    {0},
};
