#include "ir/layout_rules.h"
#include "ir/limits.h"

#define DEFAULT_RULES \
    "p:64:64-i8:8-i16:16-i32:32-i64:32:64-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128-a:0:64"

enum { MAX_NUMBER = (1 << 24) - 1, MAX_ALIGN_BITS = 1 << 15 };

typedef struct {
    Arena *arena;
    Layout *layout;
    Str rest; /* of the part that is being read */
    const char *problem;
    VEC(uint32_t) non_integral;
} LayoutReader;

static void require(LayoutReader *r, bool holds, const char *problem) {
    if (!holds && !r->problem) r->problem = problem;
}

static bool take(LayoutReader *r, char c) {
    if (!r->rest.size || r->rest.data[0] != c) return false;
    r->rest = str_after(r->rest, 1);
    return true;
}

static bool at_digit(const LayoutReader *r) {
    return r->rest.size && r->rest.data[0] >= '0' && r->rest.data[0] <= '9';
}

static uint32_t read_number(LayoutReader *r) {
    require(r, at_digit(r), "expected a number");
    uint32_t number = 0;
    for (; at_digit(r) && number <= MAX_NUMBER; r->rest = str_after(r->rest, 1))
        number = number * 10 + (uint32_t)(r->rest.data[0] - '0');
    require(r, number <= MAX_NUMBER, "a number must be below 2^24");
    return number;
}

static uint32_t read_width(LayoutReader *r) {
    uint32_t width = read_number(r);
    require(r, width > 0, "a size may not be zero");
    return width;
}

static uint64_t read_align(LayoutReader *r, bool may_be_zero) {
    uint32_t bits = read_number(r);
    if (!bits && may_be_zero) return 1;
    require(r, bits >= 8 && bits <= MAX_ALIGN_BITS && !(bits & (bits - 1)),
            "an alignment must be a power of two from 8 to 32768 bits");
    return bits / 8;
}

/* alignments = ":" abi [":" preferred] */
static Alignment read_alignments(LayoutReader *r, bool may_be_zero) {
    require(r, take(r, ':'), "expected ':' and an alignment");
    uint64_t abi = read_align(r, may_be_zero), preferred = take(r, ':') ? read_align(r, may_be_zero) : abi;
    require(r, preferred >= abi, "the preferred alignment is less than the ABI's");
    return (Alignment){abi, preferred};
}

static void read_width_rule(LayoutReader *r, char kind) {
    WidthRule rule = {.kind = kind, .width = read_width(r)};
    rule.alignment = read_alignments(r, false);
    require(r, kind != 'i' || rule.width != 8 || rule.alignment.abi == 1, "i8 must be aligned to 8 bits");
    FOR_EACH (old, &r->layout->rules->widths) {
        if (old->kind != kind || old->width != rule.width) continue;
        *old = rule;
        return;
    }
    VEC_PUSH(r->arena, &r->layout->rules->widths, rule);
}

static void put_pointer_rule(LayoutReader *r, PointerRule rule) {
    FOR_EACH (old, &r->layout->rules->pointers) {
        if (old->layout.address_space != rule.layout.address_space) continue;
        *old = rule;
        return;
    }
    VEC_PUSH(r->arena, &r->layout->rules->pointers, rule);
}

/* pointer = "p" {"u" | "e"} [space] ["(" name ")"] ":" size alignments [":" index size] */
static void read_pointer_rule(LayoutReader *r) {
    PointerRule rule = {0};
    while (take(r, 'u') || take(r, 'e')) rule.layout.is_non_integral = true;
    if (at_digit(r)) rule.layout.address_space = read_number(r);
    require(r, rule.layout.address_space || !rule.layout.is_non_integral, "address space 0 must be integral");
    if (take(r, '(')) {
        const char *end = memchr(r->rest.data, ')', r->rest.size);
        require(r, end != NULL, "expected ')'");
        if (!end) return;
        rule.name = (Str){r->rest.data, (size_t)(end - r->rest.data)};
        r->rest = str_after(r->rest, rule.name.size + 1);
    }
    require(r, take(r, ':'), "expected ':' and a size");
    rule.layout.width = read_width(r);
    Alignment alignment = read_alignments(r, false);
    rule.layout.align = alignment.abi;
    rule.preferred_align = alignment.preferred;
    rule.layout.index_width = take(r, ':') ? read_width(r) : rule.layout.width;
    require(r, rule.layout.index_width <= rule.layout.width, "the index is wider than the pointer");
    put_pointer_rule(r, rule);
}

/* "n" width {":" width} | "ni" ":" space {":" space} */
static void read_native_or_non_integral(LayoutReader *r) {
    bool is_native = !take(r, 'i');
    require(r, is_native || take(r, ':'), "expected ':' and an address space");
    do {
        uint32_t number = read_number(r);
        require(r, number > 0, is_native ? "a size may not be zero" : "address space 0 must be integral");
        if (!is_native) VEC_PUSH(r->arena, &r->non_integral, number);
    } while (take(r, ':'));
    require(r, r->non_integral.count <= MAX_LAYOUT_PARTS, "too many address spaces");
}

static void read_part(LayoutReader *r) {
    require(r, r->rest.size > 0, "a part is empty");
    if (r->problem) return;
    char letter = r->rest.data[0];
    r->rest = str_after(r->rest, 1);
    switch (letter) {
    case 'e':
    case 'E': r->layout->is_big_endian = letter == 'E'; break;
    case 'A': r->layout->alloca_address_space = read_number(r); break;
    case 'G': r->layout->global_address_space = read_number(r); break;
    case 'P': r->layout->program_address_space = read_number(r); break;
    case 'S': read_align(r, true); break;
    case 'i':
    case 'f':
    case 'v': read_width_rule(r, letter); break;
    case 'p': read_pointer_rule(r); break;
    case 'n': read_native_or_non_integral(r); break;
    case 's': return; /* obsolete, and ignored by LLVM */
    case 'a':
        take(r, '0');
        r->layout->rules->aggregate = read_alignments(r, true);
        break;
    case 'F':
        require(r, take(r, 'i') || take(r, 'n'), "expected 'i' or 'n'");
        read_align(r, false);
        break;
    case 'm':
        require(r, take(r, ':') && r->rest.size == 1 && r->rest.data[0] && strchr("elmoxwa", r->rest.data[0]),
                "unknown mangling");
        return;
    default: require(r, false, "unknown specifier");
    }
    require(r, !r->rest.size, "expected '-' before more");
}

static void read_parts(LayoutReader *r, Str text, Str *part) {
    for (uint32_t count = 1; !r->problem; count++) {
        const char *dash = memchr(text.data, '-', text.size);
        r->rest = *part = (Str){text.data, dash ? (size_t)(dash - text.data) : text.size};
        require(r, count <= MAX_LAYOUT_PARTS, "too many parts");
        read_part(r);
        if (!dash) return;
        text = str_after(text, part->size + 1);
    }
}

const char *layout_parse(Arena *arena, Str text, Layout *layout, Str *fault) {
    *layout = (Layout){.text = text, .rules = NEW(arena, LayoutRules)};
    LayoutReader r = {.arena = arena, .layout = layout};
    read_parts(&r, STR(DEFAULT_RULES), fault);
    if (text.size) read_parts(&r, text, fault);
    if (r.problem) return r.problem;
    FOR_EACH (address_space, &r.non_integral) {
        PointerRule rule = *pointer_rule(layout->rules, *address_space);
        rule.layout.address_space = *address_space;
        rule.layout.is_non_integral = true;
        put_pointer_rule(&r, rule);
    }
    return NULL;
}

bool layout_named_address_space(const Layout *layout, Str name, uint32_t *address_space) {
    const struct {
        Str name;
        uint32_t address_space;
    } fixed[] = {{STR("A"), layout->alloca_address_space},
                 {STR("G"), layout->global_address_space},
                 {STR("P"), layout->program_address_space}};
    for (size_t i = 0; i < COUNT_OF(fixed); i++) {
        *address_space = fixed[i].address_space;
        if (str_equal(name, fixed[i].name)) return true;
    }
    FOR_EACH (rule, &layout->rules->pointers) {
        *address_space = rule->layout.address_space;
        if (name.size && str_equal(name, rule->name)) return true;
    }
    return false;
}
