/* semantics/encoder/string_search.c: the searches and conversions that a constant argument settles. */
#include "semantics/encoder/library.h"

enum { LONGEST_BACKWARD_SCAN = 256, LARGEST_BASE = 36 };

static bool give_position(Encoder *e, const Call *call, bool is_found, uint64_t index, SymValue *result) {
    ScanResult found = {.index = flat_number(e, index), .is_found = term_bool(e->terms, is_found)};
    *result = single_lane(e, found_pointer(e, call, found));
    return true;
}

static bool give_search(Encoder *e, const Call *call, Term sought, SymValue *result) {
    ScanResult found = scan_memory(e, call, (ScanRequest){.function = LIBRARY_STRCHR, .sought = sought});
    *result = single_lane(e, found_pointer(e, call, found));
    return true;
}

static Term sought_byte(Encoder *e, const Call *call) {
    return term_zext(e->terms, defined_argument(e, call, 1).bits, 8);
}

/* `count` is at most `bound`, or the run is undefined. */
static SymValue search_backwards(Encoder *e, const Call *call, Term count, uint64_t bound) {
    Terms *t = e->terms;
    Span span = reach_bytes(e, call, (Stretch){.length = count});
    Term sought = sought_byte(e, call);
    ScanResult found = {.index = flat_number(e, 0), .is_found = term_bool(t, false)};
    for (uint64_t at = bound; at-- > 0;) {
        SymValue read =
            used_again(e, single_lane(e, memory_read(e, e->state.memory, subspan(e, span, at, 1))));
        Term looks = term_and(t, term_not(t, found.is_found), term_ult(t, flat_number(e, at), count));
        undefined_if(e, term_and(t, looks, read.lanes[0].poison));
        Term hits = term_and(t, looks, term_eq(t, frozen(e, read).lanes[0].bits, sought));
        found.index = term_ite(t, hits, flat_number(e, at), found.index);
        found.is_found = term_or(t, found.is_found, hits);
    }
    return single_lane(e, found_pointer(e, call, found));
}

bool encode_memrchr(Encoder *e, const Call *call, RoutineTraits traits, SymValue *result) {
    (void)traits;
    uint64_t bound = constant_room(e, usually(e, call->values[0].lanes[0])), count;
    if (constant_argument(e, call, 2, &count) && count < bound) bound = count;
    if (bound > LONGEST_BACKWARD_SCAN) return false;
    *result = search_backwards(e, call, size_argument(e, call, 2), bound);
    return true;
}

bool encode_strrchr(Encoder *e, const Call *call, RoutineTraits traits, SymValue *result) {
    (void)traits;
    uint64_t sought;
    Str text;
    if (constant_argument(e, call, 1, &sought) && !(uint8_t)sought)
        return give_search(e, call, sought_byte(e, call), result);
    if (!constant_text(e, call, 0, UP_TO_ZERO, &text)) return false;
    *result = search_backwards(e, call, flat_number(e, text.size + 1), text.size + 1);
    return true;
}

/* The two strings that a search takes. */
typedef struct {
    Str text, pattern;
    bool knows_text, knows_pattern;
} Search;

static Search search_of(Encoder *e, const Call *call) {
    Search search = {0};
    search.knows_text = constant_text(e, call, 0, UP_TO_ZERO, &search.text);
    search.knows_pattern = constant_text(e, call, 1, UP_TO_ZERO, &search.pattern);
    return search;
}

/* Both must be strings, even if the result rests on only one. */
static void read_the_unknown(Encoder *e, const Call *call, const Search *search) {
    if (!search->knows_text) string_length(e, call, 0, NO_TERM);
    if (!search->knows_pattern) string_length(e, call, 1, NO_TERM);
}

static bool is_of_size(const Search *search, size_t size) {
    return search->knows_pattern && search->pattern.size == size;
}

static bool give_search_for_pattern(Encoder *e, const Call *call, const Search *search, SymValue *result) {
    return is_of_size(search, 1) &&
           give_search(e, call, term_u64(e->terms, 8, (uint8_t)search->pattern.data[0]), result);
}

bool encode_strstr(Encoder *e, const Call *call, RoutineTraits traits, SymValue *result) {
    (void)traits;
    Search search = search_of(e, call);
    if (is_of_size(&search, 0) || inst_operand(call->inst, 0) == inst_operand(call->inst, 1)) {
        read_the_unknown(e, call, &search);
        return give_position(e, call, true, 0, result);
    }
    if (!search.knows_text || !search.knows_pattern) return give_search_for_pattern(e, call, &search, result);
    size_t at = 0;
    while (at < search.text.size && !str_starts_with(str_after(search.text, at), search.pattern)) at++;
    return give_position(e, call, at < search.text.size, at, result);
}

/* The length of the text's first run of bytes that are in the pattern, or that are not. */
static bool find_run(Encoder *e, const Call *call, const Search *search, bool are_members, size_t *length) {
    bool is_empty = (search->knows_text && !search->text.size) || (are_members && is_of_size(search, 0));
    if (!is_empty && !(search->knows_text && search->knows_pattern)) return false;
    read_the_unknown(e, call, search);
    *length = 0;
    while (!is_empty && *length < search->text.size &&
           (memchr(search->pattern.data, search->text.data[*length], search->pattern.size) != NULL) ==
               are_members)
        ++*length;
    return true;
}

bool encode_strpbrk(Encoder *e, const Call *call, RoutineTraits traits, SymValue *result) {
    (void)traits;
    Search search = search_of(e, call);
    size_t length;
    if (find_run(e, call, &search, false, &length))
        return give_position(e, call, length < search.text.size, length, result);
    if (!is_of_size(&search, 0)) return give_search_for_pattern(e, call, &search, result);
    read_the_unknown(e, call, &search);
    return give_position(e, call, false, 0, result);
}

static bool encode_span(Encoder *e, const Call *call, bool are_members, SymValue *result) {
    Search search = search_of(e, call);
    size_t length;
    if (find_run(e, call, &search, are_members, &length))
        *result = integer_result(e, call, flat_number(e, length));
    else if (is_of_size(&search, 0))
        *result = integer_result(e, call, string_length(e, call, 0, NO_TERM));
    else
        return false;
    return true;
}

bool encode_strspn(Encoder *e, const Call *call, RoutineTraits traits, SymValue *result) {
    (void)traits;
    return encode_span(e, call, true, result);
}

bool encode_strcspn(Encoder *e, const Call *call, RoutineTraits traits, SymValue *result) {
    (void)traits;
    return encode_span(e, call, false, result);
}

static uint64_t digit_value(char c) {
    return c >= '0' && c <= '9'   ? (uint64_t)c - '0'
           : c >= 'a' && c <= 'z' ? (uint64_t)c - 'a' + 10
           : c >= 'A' && c <= 'Z' ? (uint64_t)c - 'A' + 10
                                  : LARGEST_BASE;
}

/* False unless all of the text is one number, which every locale reads alike. */
static bool read_number(Str text, uint64_t base, uint64_t *magnitude, bool *is_negative) {
    while (text.size && strchr(" \t\n\v\f\r", text.data[0])) text = str_after(text, 1);
    *is_negative = str_starts_with(text, STR("-"));
    if (*is_negative || str_starts_with(text, STR("+"))) text = str_after(text, 1);
    if ((!base || base == 16) && (str_starts_with(text, STR("0x")) || str_starts_with(text, STR("0X")))) {
        text = str_after(text, 2);
        base = 16;
    }
    if (!base) base = str_starts_with(text, STR("0")) ? 8 : 10;
    *magnitude = 0;
    for (size_t i = 0; i < text.size; i++)
        if (digit_value(text.data[i]) >= base || __builtin_mul_overflow(*magnitude, base, magnitude) ||
            __builtin_add_overflow(*magnitude, digit_value(text.data[i]), magnitude))
            return false;
    return text.size && base >= 2 && base <= LARGEST_BASE;
}

static void store_end(Encoder *e, const Call *call, uint64_t length) {
    Terms *t = e->terms;
    const Type *type = inst_operand(call->inst, 0)->type;
    Term is_wanted = term_not(t, term_is_zero(t, defined_argument(e, call, 1).bits));
    if (term_is_false(t, is_wanted)) return;
    uint32_t size = (uint32_t)stored_size(e, type);
    Term written = term_ite(t, is_wanted, flat_number(e, size), flat_number(e, 0));
    Span span = reach_bytes(e, call, (Stretch){.argument = 1, .length = written, .writes = true});
    Term is_misaligned = term_not(t, is_aligned(e, span.place.address, layout_abi_align(e->layout, type)));
    undefined_if(e, term_and(t, is_wanted, is_misaligned));
    const Memory *before = e->state.memory;
    span.size = size;
    store_value(e, span, type, advanced_argument(e, call, 0, flat_number(e, length)));
    e->state.memory = memory_merged(e, is_wanted, e->state.memory, before);
}

bool encode_strtol(Encoder *e, const Call *call, RoutineTraits traits, SymValue *result) {
    uint32_t width = call->inst->value.type->width;
    bool takes_base = call->inst->call->argument_count > 1, is_negative;
    uint64_t base = 10, magnitude;
    Str text;
    /* A target that had the call would have to earn the capture of the end pointer. */
    if (width > 64 || (takes_base && (e->side == SIDE_TARGET || !constant_argument(e, call, 2, &base))) ||
        !constant_text(e, call, 0, UP_TO_ZERO, &text) || !read_number(text, base, &magnitude, &is_negative))
        return false;
    uint64_t largest = UINT64_MAX >> (64 - width);
    if (magnitude > (traits & ROUTINE_IS_UNSIGNED ? largest : largest / 2 + is_negative)) return false;
    if (takes_base) store_end(e, call, text.size);
    *result = integer_result(e, call, term_u64(e->terms, 64, is_negative ? -magnitude : magnitude));
    return true;
}
