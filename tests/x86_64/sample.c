#include "tests/x86_64/sample.h"

#include <stdlib.h>

typedef struct {
    bool is_starred;
    const char *letters;
    uint32_t letter_count, width;
    char letter;
} Slot;

typedef struct {
    Arena *arena;
    Random random;
    Samples samples;
    const X86Row *row;
    const char *name;
    uint32_t width, count;
    Slot slots[X86_MOST_OPERANDS];
} Writer;

/* The ways in which each form is written. Forms with an immediate go round several times. */
typedef enum { PLAIN, NO_SUFFIX, SAME_REGISTERS, HIGH_BYTES, STYLE_COUNT } Style;

static const uint8_t counts[] = {0, 1, 2, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64};

/* These touch no register that an address is made of. */
static const char *const preludes[] = {
    "cmpq %r14, %r15",
    "addq %r14, %r15",
    "subq %r14, %r15",
    "cmpb %r14b, %r15b",
    "addl %r14d, %r15d",
    "testl %r14d, %r15d",
    "ucomisd %xmm14, %xmm15",
    "negq %r14; decq %r15",
    "cmpq %r14, %r15; sbbq %r15, %r14",
    "addq %r14, %r15; adcq %r15, %r14",
};

static X86Register address_register(Writer *w, Style style) {
    X86Register reg = random_below(&w->random, style == HIGH_BYTES ? X86_R8 : X86_R14);
    return reg == X86_RDX || reg == X86_RAX ? X86_RSI : reg;
}

static const char *memory_operand(Writer *w, Style style, Sample *sample) {
    sample->has_memory = true;
    sample->displacement = 8 * ((int32_t)random_below(&w->random, 9) - 4);
    bool is_on_stack = style == SAME_REGISTERS && w->count == 1;
    if (random_one_in(&w->random, 8) && !sample->is_indirect && !is_on_stack) {
        sample->displacement = BUFFER_MIDDLE + 2 * sample->displacement;
        return arena_printf(w->arena, "buffer+%d(%%rip)", sample->displacement);
    }
    sample->base = is_on_stack ? X86_RSP : address_register(w, style);
    /* The index of a bit has to stay small. */
    if (w->row->traits & REACHES_FURTHER && sample->base == sample->first)
        sample->base = sample->first == X86_RSI ? X86_RDI : X86_RSI;
    X86Register index = address_register(w, style);
    const char *base = x86_register_name(sample->base);
    if (index == sample->base || index == X86_RSP || sample->base == X86_RSP || random_one_in(&w->random, 3))
        return arena_printf(w->arena, "%d(%%%s)", sample->displacement, base);
    sample->index = index;
    sample->scale = 1U << random_below(&w->random, 4);
    sample->displacement = (int32_t)bits_to_i64(bits_random_edgy(w->arena, 32, &w->random));
    return arena_printf(w->arena, "%d(%%%s,%%%s,%u)", sample->displacement, base, x86_register_name(index),
                        sample->scale);
}

static bool names_quadword(const Writer *w) {
    for (uint32_t i = 0; i < w->count; i++)
        if (w->slots[i].letter == 'r' && (w->slots[i].width ? w->slots[i].width : w->width) == 64)
            return true;
    return false;
}

static const char *general_operand(Writer *w, Style style, uint32_t width, X86Register *reg) {
    X86Register same = *reg;
    *reg = random_below(&w->random, style == HIGH_BYTES ? X86_RSI : X86_XMM0);
    if (style == SAME_REGISTERS && same < X86_XMM0) *reg = same;
    if (*reg == X86_RSP && (w->row->control != X86_GOES_ON || w->row->traits & REACHES_FURTHER))
        *reg = X86_RBX;
    if (*reg >= X86_R14 && (w->row->control != X86_GOES_ON || w->row->traits & REACHES_FURTHER))
        *reg = X86_R9;
    if (style == HIGH_BYTES && width == 8 && !names_quadword(w) && !random_one_in(&w->random, 4))
        return arena_printf(w->arena, "%%%ch", "adcb"[*reg]);
    return arena_printf(w->arena, "%%%s", x86_part_name(*reg, width));
}

static const char *operand(Writer *w, Slot slot, uint32_t round, Sample *sample) {
    Style style = round % STYLE_COUNT;
    uint32_t width = slot.width ? slot.width : w->width;
    if (!strchr("rxh", slot.letter)) sample->last = X86_NO_REGISTER;
    switch (slot.letter) {
    case 'r': return general_operand(w, style, width, &sample->last);
    case 'x':
    case 'h':
        if (style != SAME_REGISTERS || sample->last < X86_XMM0 || sample->last == X86_NO_REGISTER)
            sample->last = X86_XMM0 + random_below(&w->random, 16);
        sample->vectors |= 1U << (sample->last - X86_XMM0);
        return arena_printf(w->arena, "%%%s", x86_register_name(sample->last));
    case 'c': return "%cl";
    case 'z': return "%xmm0";
    case 't': return "landing";
    case 'u':
        return arena_printf(w->arena, "$%u",
                            round < COUNT_OF(counts) ? counts[round] : random_below(&w->random, 256));
    case 'i':
    case 'q': {
        Bits value = bits_random_edgy(w->arena, slot.letter == 'i' && width == 64 ? 32 : width, &w->random);
        bool is_unsigned = width < 64 && round % 2;
        return arena_printf(w->arena, "$%s", bits_to_string(w->arena, value, !is_unsigned));
    }
    default: return memory_operand(w, style, sample);
    }
}

/* A division takes another route when the high half is known to extend the low one. */
static const char *prelude_of(Writer *w, uint32_t round) {
    static const char *const unsigned_ones[] = {"movzbl %al, %eax", "xorl %edx, %edx"},
                             *const signed_ones[] = {"cbtw", "cwtd", "cltd", "cqto"};
    const char *prelude = preludes[random_below(&w->random, COUNT_OF(preludes))];
    if (w->row->traits & REPEATS) return arena_printf(w->arena, "%s; movl $%u, %%ecx", prelude, 2 * round);
    if (round % 2 || (w->row->operation != term_udiv && w->row->operation != term_sdiv)) return prelude;
    const char *extension = w->row->operation == term_udiv ? unsigned_ones[w->width > 8]
                                                           : signed_ones[__builtin_ctz(w->width / 8)];
    return arena_printf(w->arena, "%s; %s", prelude, extension);
}

static void add_sample(Writer *w, uint32_t round) {
    Sample sample = {w->row,
                     prelude_of(w, round),
                     .width = w->width,
                     .base = X86_NO_REGISTER,
                     .index = X86_NO_REGISTER,
                     .first = X86_NO_REGISTER,
                     .last = X86_NO_REGISTER};
    Text operands = {.arena = w->arena};
    bool needs_suffix = w->width;
    for (uint32_t i = 0; i < w->count; i++) {
        Slot slot = w->slots[i];
        sample.is_indirect |= slot.is_starred;
        text_printf(&operands, "%s%s%s", i ? ", " : "", slot.is_starred ? "*" : "",
                    operand(w, slot, round, &sample));
        if (!i) sample.first = sample.last;
        if (slot.letter == 'r' && !slot.width && round % STYLE_COUNT == NO_SUFFIX) needs_suffix = false;
    }
    bool has_prefix = w->row->traits & LOCKABLE && w->slots[w->count - 1].letter == 'm' && round % 2;
    sample.is_locked = has_prefix || (w->row->traits & ALWAYS_LOCKED && sample.has_memory);
    sample.text = arena_printf(w->arena, "%s%s%.*s %s", has_prefix ? "lock " : "", w->name, needs_suffix,
                               &"bwlq"[w->width ? __builtin_ctz(w->width / 8) : 0], text_str(&operands).data);
    VEC_PUSH(w->arena, &w->samples.list, sample);
}

static void add_letters(Writer *w, uint32_t from) {
    if (from < w->count) {
        for (uint32_t i = 0; i < w->slots[from].letter_count; i++) {
            w->slots[from].letter = w->slots[from].letters[i];
            add_letters(w, from + 1);
        }
        return;
    }
    bool has_selector = w->count && w->slots[0].letter == 'u', is_alias = strchr(w->row->mnemonic, '*');
    uint32_t rounds = has_selector ? COUNT_OF(counts) + 6 : is_alias ? 2 : STYLE_COUNT;
    if (strstr(w->row->mnemonic, "adc") || strstr(w->row->mnemonic, "sbb")) rounds *= 4;
    w->samples.forms++;
    for (uint32_t round = 0; round < rounds; round++) add_sample(w, round);
}

static const char *read_form(Writer *w, const char *form) {
    for (w->count = 0; *form && *form != '|'; form += *form == ',') {
        Slot *slot = &w->slots[w->count++];
        char *end;
        slot->is_starred = *form == '*';
        slot->letters = form + slot->is_starred;
        slot->letter_count = (uint32_t)strspn(slot->letters, "abcdefghijklmnopqrstuvwxyz");
        slot->width = (uint32_t)strtoul(slot->letters + slot->letter_count, &end, 10);
        form = end;
    }
    return form;
}

static void add_mnemonic(Writer *w, const char *name) {
    uint32_t sizes = w->row->traits & SIZES_BWLQ;
    w->name = name;
    w->samples.mnemonics++;
    for (const char *form = w->row->forms;; form++) {
        form = read_form(w, form);
        for (w->width = sizes ? 8 : 0; w->width <= 64; w->width = sizes ? 2 * w->width : UINT32_MAX)
            if (!sizes || sizes & w->width / 8) add_letters(w, 0);
        if (!*form) return;
    }
}

Samples samples_of_all_rows(Arena *arena) {
    Writer w = {.arena = arena};
    for (const X86Row *const *table = x86_tables; *table; table++)
        for (w.row = *table; w.row->mnemonic; w.row++) {
            const char *name = w.row->mnemonic, *mark = strpbrk(name, "*?");
            if (!mark) {
                add_mnemonic(&w, name);
                continue;
            }
            for (const X86Infix *infix = *mark == '*' ? x86_conditions : x86_predicates; infix->name; infix++)
                add_mnemonic(
                    &w, arena_printf(arena, "%.*s%s%s", (int)(mark - name), name, infix->name, mark + 1));
        }
    return w.samples;
}
