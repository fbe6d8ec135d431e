#include "tests/interpreter/random_builder.h"

const char *bare(Operand *operand) {
    operand->is_used = true;
    return operand->text;
}

const char *typed(Operand *operand) {
    operand->is_used = true;
    return operand->typed_text;
}

static const Sort *keep_sort(Builder *b, Sort sort) { return arena_copy(b->arena, &sort, 1, sizeof sort); }

const Sort *integer_sort(Builder *b, uint32_t width, uint32_t lanes) {
    uint32_t bits = width * (lanes ? lanes : 1);
    Sort sort = {SORT_INTEGER, width, lanes, .size = (bits + 7) / 8, .has_spare_bits = bits % 8};
    sort.text =
        lanes ? arena_printf(b->arena, "<%u x i%u>", lanes, width) : arena_printf(b->arena, "i%u", width);
    sort.suffix = lanes ? arena_printf(b->arena, "v%ui%u", lanes, width) : sort.text;
    return keep_sort(b, sort);
}

const Sort *pointer_sort(Builder *b) {
    uint32_t width = has(b, RANDOM_NARROW_POINTERS) ? 32 : 64;
    return keep_sort(b, (Sort){SORT_POINTER, width, .size = width / 8, .text = "ptr", .suffix = "p0"});
}

static const Sort *aggregate_sort(Builder *b, Sort sort) {
    uint32_t largest = 1;
    for (uint32_t i = 0; i < sort.part_count; i++) {
        while (largest < sort.parts[i]->size) largest *= 2;
        sort.has_spare_bits |= sort.parts[i]->has_spare_bits;
    }
    sort.kind = SORT_AGGREGATE;
    sort.size = largest * sort.part_count;
    return keep_sort(b, sort);
}

const Sort *struct_sort(Builder *b, const Sort *first, const Sort *second) {
    const char *text = arena_printf(b->arena, "{ %s, %s }", first->text, second->text);
    return aggregate_sort(b, (Sort){.parts = {first, second}, .part_count = 2, .text = text});
}

/* LLVM 22 sign-extends a vector such as <1 x i9> at the end of a block, and takes it for zero-extended in the
 * next. */
uint32_t any_lanes(Builder *b) { return has(b, RANDOM_COMPILABLE) ? 2 + below(b, 3) : 1 + below(b, 4); }

uint32_t any_width(Builder *b, uint32_t lanes) {
    static const uint32_t usual[] = {8, 8, 16, 32, 32, 64}, odd[] = {1, 2, 3, 4, 5, 7, 9, 13, 24, 33, 48, 63};
    static const uint32_t wide[] = {65, 80, 127, 128, 129, 192};
    if (!lanes && has(b, RANDOM_WIDE) && one_in(b, 6)) return PICK(b, wide);
    return one_in(b, 3) ? PICK(b, odd) : PICK(b, usual);
}

const Sort *new_integer_sort(Builder *b) {
    uint32_t lanes = has(b, RANDOM_VECTORS) && one_in(b, 4) ? any_lanes(b) : 0;
    return integer_sort(b, any_width(b, lanes), lanes);
}

const Sort *new_aggregate_sort(Builder *b) {
    const Sort *first = one_in(b, 5) ? new_aggregate_sort(b) : new_integer_sort(b);
    if (!one_in(b, 3)) return struct_sort(b, first, new_integer_sort(b));
    Sort array = {.parts = {first, first, first}, .part_count = 1 + below(b, MAX_PARTS)};
    array.text = arena_printf(b->arena, "[%u x %s]", array.part_count, first->text);
    return aggregate_sort(b, array);
}

Operand *new_operand(Builder *b, const Sort *sort, const char *text) {
    Operand *operand = NEW(b->arena, Operand);
    *operand = (Operand){sort, text, arena_printf(b->arena, "%s %s", sort->text, text), .reach.align = 1};
    return operand;
}

static const char *literal(Builder *b, Bits bits) {
    if (bits.width == 1) return bits.word ? "true" : "false";
    return bits_to_string(b->arena, bits, true);
}

Operand *numeral(Builder *b, const Sort *sort, int64_t value) {
    const char *text = literal(b, bits_from_i64(b->arena, sort->width, value));
    return new_operand(b, sort,
                       sort->lanes ? arena_printf(b->arena, "splat (i%u %s)", sort->width, text) : text);
}

Operand *any_constant(Builder *b, const Sort *sort) {
    if (has(b, RANDOM_UNDEF) && one_in(b, 16)) return new_operand(b, sort, "undef");
    if (has(b, RANDOM_POISON) && one_in(b, 32)) return new_operand(b, sort, "poison");
    if (sort->kind == SORT_POINTER || one_in(b, 32)) return new_operand(b, sort, "zeroinitializer");
    if (sort->kind == SORT_INTEGER && !sort->lanes)
        return new_operand(b, sort, literal(b, bits_random_edgy(b->arena, sort->width, b->random)));
    if (sort->kind == SORT_FLOAT && !sort->lanes)
        return new_operand(b, sort, float_literal(b, sort->float_kind));
    const char *brackets = sort->lanes ? "<>" : sort->text[0] == '[' ? "[]" : "{}";
    Text text = {.arena = b->arena};
    text_add_char(&text, brackets[0]);
    for (uint32_t i = 0; i < sort->lanes + sort->part_count; i++) {
        const Sort *part = !sort->lanes               ? sort->parts[i]
                           : sort->kind == SORT_FLOAT ? float_sort(b, sort->float_kind, 0)
                                                      : integer_sort(b, sort->width, 0);
        text_printf(&text, "%s%s", i ? ", " : "", typed(any_constant(b, part)));
    }
    text_add_char(&text, brackets[1]);
    return new_operand(b, sort, text_str(&text).data);
}

/* Of one of the kinds, and of the very sort if there is one. */
static Operand *find(Builder *b, uint32_t kinds, const Sort *sort) {
    Operand *found = NULL;
    uint32_t total = 0;
    const Operand *avoided = one_in(b, 6) ? NULL : b->latest;
    FOR_EACH (value, &b->scope) {
        if (*value == avoided) continue;
        if (!((*value)->sort->kind & kinds) || (sort && strcmp(sort->text, (*value)->sort->text) != 0))
            continue;
        uint32_t weight = (*value)->is_used ? 1 : 4;
        total += weight;
        if (below(b, total) < weight) found = *value;
    }
    if (found) b->latest = found;
    return found;
}

Operand *find_value(Builder *b, uint32_t kinds) { return find(b, kinds, NULL); }

static Operand *converted(Builder *b, Operand *from, const Sort *sort) {
    const Sort *lane = integer_sort(b, from->sort->width, 0);
    if (from->sort->lanes && from->sort->lanes != sort->lanes)
        from = emit(b, lane, "extractelement %s, i32 %u", typed(from), below(b, from->sort->lanes));
    if (lane->width != sort->width) {
        const char *opcode = lane->width > sort->width ? "trunc" : one_in(b, 2) ? "zext" : "sext";
        const Sort *to = integer_sort(b, sort->width, from->sort->lanes);
        from = emit(b, to, "%s %s to %s", opcode, typed(from), to->text);
    }
    if (from->sort->lanes == sort->lanes) return from;
    uint32_t index = below(b, sort->lanes);
    return emit(b, sort, "insertelement %s, %s, i32 %u", typed(any_constant(b, sort)), typed(from), index);
}

Operand *operand_of(Builder *b, const Sort *sort) {
    if (one_in(b, sort->kind == SORT_POINTER ? 32 : 4)) return any_constant(b, sort);
    bool converts = sort->kind == SORT_INTEGER;
    Operand *found = converts && one_in(b, 3) ? NULL : find(b, SORT_ANY, sort);
    if (found) return found;
    found = converts ? find_value(b, SORT_INTEGER) : NULL;
    return found ? converted(b, found, sort) : any_constant(b, sort);
}

Operand *any_integers(Builder *b) {
    Operand *found = one_in(b, 5) ? NULL : find_value(b, SORT_INTEGER);
    return found ? found : operand_of(b, new_integer_sort(b));
}

Operand *any_value(Builder *b) {
    Operand *found = find_value(b, SORT_ANY);
    return found ? found : any_integers(b);
}

Operand *any_scalar(Builder *b) {
    Operand *found = any_integers(b);
    return found->sort->lanes ? converted(b, found, integer_sort(b, found->sort->width, 0)) : found;
}

Operand *any_vector(Builder *b) {
    Operand *found = any_integers(b);
    if (found->sort->lanes) return found;
    uint32_t lanes = any_lanes(b);
    return converted(b, found, integer_sort(b, any_width(b, lanes), lanes));
}

Operand *any_condition(Builder *b) {
    static const char *const predicates[] = {"ult", "uge", "slt", "sgt", "ne"};
    Operand *left = any_scalar(b), *right = operand_of(b, left->sort);
    if (left->sort->width == 1) return left;
    return emit(b, integer_sort(b, 1, 0), "icmp %s %s, %s", PICK(b, predicates), typed(left), bare(right));
}

Operand *tamed(Builder *b, const char *opcode, Operand *operand, int64_t value) {
    return emit(b, operand->sort, "%s %s, %s", opcode, typed(operand),
                bare(numeral(b, operand->sort, value)));
}

Reach common_reach(Reach a, Reach b) {
    return (Reach){a.room < b.room ? a.room : b.room, a.align < b.align ? a.align : b.align,
                   a.is_read_only || b.is_read_only, a.is_private || b.is_private};
}

const char *wide_range(Builder *b, uint32_t width, const char *prefix) {
    Bits high = bits_random_edgy(b->arena, width, b->random);
    Bits low = bits_add(b->arena, high, bits_one_hot(b->arena, width, below(b, width)));
    return arena_printf(b->arena, "%s %s, %s %s", prefix, bits_to_string(b->arena, low, width > 1), prefix,
                        bits_to_string(b->arena, high, width > 1));
}

const char *new_name(Builder *b, const char *stem) {
    return arena_printf(b->arena, "%%%s%u", stem, b->name_count++);
}

const char *new_global_name(Builder *b, const char *stem) {
    return arena_printf(b->arena, "@f%u.%s%u", b->module.function_number, stem, b->module.global_count++);
}

void declare_once(Builder *b, const char *line) {
    if (strmap_get(&b->module.declared, str_of(line))) return;
    strmap_put(b->arena, &b->module.declared, str_of(line), b);
    text_printf(&b->module.declarations, "%s\n", line);
}

void start_block(Builder *b, const char *name) {
    text_printf(&b->body, "%s:\n", name + 1);
    b->block = name;
}

PRINTF_LIKE(3, 0) static void add_line(Builder *b, const char *name, const char *format, va_list arguments) {
    text_printf(&b->body, "  %s%s", name, *name ? " = " : "");
    text_vprintf(&b->body, format, arguments);
    text_add_char(&b->body, '\n');
}

void emit_line(Builder *b, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_line(b, "", format, arguments);
    va_end(arguments);
}

Operand *emit(Builder *b, const Sort *sort, const char *format, ...) {
    Operand *result = new_operand(b, sort, new_name(b, "v"));
    b->latest = NULL;
    va_list arguments;
    va_start(arguments, format);
    add_line(b, result->text, format, arguments);
    va_end(arguments);
    VEC_PUSH(b->arena, &b->scope, result);
    return result;
}

static Operand *emit_known_call(Builder *b, const Sort *result, const char *name, Operand *const *arguments,
                                const char *bundles) {
    Text types = {.arena = b->arena}, values = {.arena = b->arena};
    for (uint32_t i = 0; arguments[i]; i++) {
        text_printf(&types, "%s%s", i ? ", " : "", arguments[i]->sort->text);
        text_printf(&values, "%s%s", i ? ", " : "", typed(arguments[i]));
    }
    const char *head = arena_printf(b->arena, "%s @%s", result ? result->text : "void", name);
    declare_once(b, arena_printf(b->arena, "declare %s(%s)", head, text_str(&types).data));
    if (!result) {
        emit_line(b, "call %s(%s)%s", head, text_str(&values).data, bundles);
        return NULL;
    }
    if (result->kind == SORT_INTEGER && one_in(b, 12))
        head =
            arena_printf(b->arena, "range(i%u%s) %s", result->width, wide_range(b, result->width, ""), head);
    const char *flags = result->kind == SORT_FLOAT ? fast_math_flags(b) : "";
    return emit(b, result, "call%s %s%s(%s)%s", flags, sometimes(b, 24, "noundef "), head,
                text_str(&values).data, bundles);
}

Operand *emit_intrinsic(Builder *b, const Sort *result, const char *name, Operand *const *arguments,
                        const char *bundles) {
    return emit_known_call(b, result, arena_printf(b->arena, "llvm.%s", name), arguments, bundles);
}

Operand *emit_overloaded(Builder *b, const Sort *result, const char *stem, const Sort *first,
                         const Sort *second, Operand *const *arguments) {
    const char *name = arena_printf(b->arena, "%s.%s%s%s", stem, first->suffix, second ? "." : "",
                                    second ? second->suffix : "");
    return emit_intrinsic(b, result, name, arguments, "");
}

Operand *emit_library_call(Builder *b, const Sort *result, const char *name, Operand *const *arguments) {
    return emit_known_call(b, result, name, arguments, b->bundle);
}
