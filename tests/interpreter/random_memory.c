/* Pointers and accesses. An access usually stays within what is known of its pointer. */
#include "tests/interpreter/random_builder.h"

enum { ACCESS_TAGS = 3 };

Operand *emit_alloca(Builder *b) {
    const char *type = one_in(b, 2) ? "[4 x i64]" : "i16, i8 16";
    Operand *slot = emit(b, pointer_sort(b), "alloca %s, align %u", type, RANDOM_ALIGN);
    slot->reach = (Reach){RANDOM_ROOM, RANDOM_ALIGN, .is_private = true};
    return slot;
}

void fill_with_constant(Builder *b, Operand *pointer) {
    Operand *content = any_constant(b, integer_sort(b, 64, RANDOM_ROOM / 8));
    emit_line(b, "store %s, %s, align %u", typed(content), typed(pointer), pointer->reach.align);
}

static Operand *new_alloca(Builder *b) {
    Operand *slot = emit_alloca(b);
    if (!has(b, RANDOM_UNDEF) || !one_in(b, 4)) fill_with_constant(b, slot);
    return slot;
}

Operand *any_pointer(Builder *b, bool is_written) {
    Operand *found = find_value(b, SORT_POINTER);
    if (found && ((found->reach.room && !(is_written && found->reach.is_read_only)) || one_in(b, 16)))
        return found;
    return new_alloca(b);
}

static void add_alloca(Builder *b) { new_alloca(b); }

/* `pointer`, moved on by a multiple of `step` that is at most `most`. */
static Reach moved(const Operand *pointer, uint32_t step, uint32_t most) {
    Reach reach = pointer->reach;
    reach.room = reach.room > most ? reach.room - most : 0;
    while (step % reach.align) reach.align /= 2;
    return reach;
}

static const char *gep_flags(Builder *b) {
    static const char *const flags[] = {"",     " inbounds",     " inbounds", " nusw",
                                        " nuw", " inbounds nuw", " nusw nuw"};
    return PICK(b, flags);
}

static void add_stepping_gep(Builder *b) {
    Operand *base = any_pointer(b, false), *index = any_scalar(b);
    uint32_t step = 1U << below(b, 4), mask = below(b, 4);
    if (!one_in(b, 12)) index = tamed(b, "and", index, index->sort->width > 2 ? mask : 0);
    emit(b, base->sort, "getelementptr%s i%u, %s, %s", gep_flags(b), 8 * step, typed(base), typed(index))
        ->reach = moved(base, step, step * mask);
}

static void add_field_gep(Builder *b) {
    static const struct {
        const char *type, *path;
        uint32_t offset;
    } rows[] = {
        {"{ i8, i32, i16 }", "i32 0, i32 1", 4},
        {"{ i8, i32, i16 }", "i64 1, i32 2", 20},
        {"<{ i8, i32, i16 }>", "i32 0, i32 2", 5},
        {"[2 x { i16, [3 x i8] }]", "i64 0, i8 1, i32 1, i64 2", 10},
        {"[4 x i32]", "i64 1, i64 -2", 8},
        {"i24", "i64 3", 12},
        {"[0 x i8]", "i64 5, i32 0", 0},
        {"i8", "i64 32", 32},
        {"i8", "i64 33", 33},
    };
    Operand *base = any_pointer(b, false);
    uint32_t row = below(b, COUNT_OF(rows));
    emit(b, base->sort, "getelementptr%s %s, %s, %s", gep_flags(b), rows[row].type, typed(base),
         rows[row].path)
        ->reach = moved(base, rows[row].offset, rows[row].offset);
}

static void add_vector_gep(Builder *b) {
    Operand *base = any_pointer(b, false);
    Operand *indices = tamed(b, "and", operand_of(b, integer_sort(b, 16, 2)), 3);
    const char *name = new_name(b, "pointers");
    emit_line(b, "%s = getelementptr%s i16, %s, %s", name, gep_flags(b), typed(base), typed(indices));
    emit(b, base->sort, "extractelement <2 x ptr> %s, i32 %u", name, below(b, 2))->reach = moved(base, 2, 6);
}

static uint32_t access_align(Builder *b, const Operand *pointer) {
    if (one_in(b, 40)) return 2 * pointer->reach.align;
    return one_in(b, 2) ? pointer->reach.align : 1;
}

static const Sort *access_sort(Builder *b, const Operand *pointer, bool may_have_padding, bool may_be_odd) {
    bool is_aggregate = has(b, RANDOM_AGGREGATES) && may_have_padding && one_in(b, 6);
    const Sort *sort = is_aggregate ? new_aggregate_sort(b) : new_integer_sort(b);
    if (has(b, RANDOM_FLOATS) && one_in(b, 3)) sort = new_float_sort(b);
    /* Few strings of 80 bits are a well-formed x86_fp80. */
    bool suits = sort->float_kind != TYPE_X86_FP80 && (sort->size <= pointer->reach.room || one_in(b, 16)) &&
                 (may_be_odd || !sort->has_spare_bits);
    return suits ? sort : integer_sort(b, 8, 0);
}

/* The tags are of char, which aliases all, and of two types that do not alias each other. */
static const char *access_tag(Builder *b) {
    if (!has(b, RANDOM_ALIASING) || !one_in(b, 3)) return "";
    if (!b->module.first_access_tag) {
        uint32_t root = b->module.metadata_count;
        text_printf(&b->module.declarations, "!%u = !{!\"root\"}\n", root);
        for (uint32_t i = 0; i < ACCESS_TAGS; i++) {
            uint32_t type = root + 1 + i;
            text_printf(&b->module.declarations,
                        "!%u = !{!\"type%u\", !%u, i64 0}\n!%u = !{!%u, !%u, i64 0}\n", type, i,
                        root + (i > 0), type + ACCESS_TAGS, type, type);
        }
        b->module.first_access_tag = root + 1 + ACCESS_TAGS;
        b->module.metadata_count = b->module.first_access_tag + ACCESS_TAGS;
    }
    return arena_printf(b->arena, ", !tbaa !%u", b->module.first_access_tag + below(b, ACCESS_TAGS));
}

static Operand *emit_load(Builder *b, const Sort *sort, Operand *pointer) {
    Text metadata = {.arena = b->arena};
    if (sort->kind == SORT_INTEGER && one_in(b, 8)) {
        const char *bounds = wide_range(b, sort->width, integer_sort(b, sort->width, 0)->text);
        text_printf(&b->module.declarations, "!%u = !{%s}\n", b->module.metadata_count, bounds);
        text_printf(&metadata, ", !range !%u", b->module.metadata_count++);
    }
    if (sort->kind == SORT_POINTER && one_in(b, 4)) text_printf(&metadata, ", !nonnull !{}");
    if (one_in(b, 12)) text_printf(&metadata, ", !noundef !{}");
    text_printf(&metadata, "%s", access_tag(b));
    return emit(b, sort, "load %s, %s, align %u%s", sort->text, typed(pointer), access_align(b, pointer),
                text_str(&metadata).data);
}

static void emit_store(Builder *b, Operand *value, Operand *pointer) {
    const char *tag = access_tag(b);
    emit_line(b, "store %s, %s, align %u%s", typed(value), typed(pointer), access_align(b, pointer), tag);
}

static void add_load(Builder *b) {
    Operand *pointer = any_pointer(b, false);
    emit_load(b, access_sort(b, pointer, true, has(b, RANDOM_ODD_LOADS)), pointer);
}

static void add_store(Builder *b) {
    Operand *pointer = any_pointer(b, true);
    bool leaves_undef = has(b, RANDOM_UNDEF) && one_in(b, 2);
    Operand *value = operand_of(b, access_sort(b, pointer, leaves_undef, leaves_undef));
    emit_store(b, value, pointer);
    if (one_in(b, 4)) emit_load(b, value->sort, pointer);
}

static void add_pointer_in_memory(Builder *b) {
    Operand *slot = any_pointer(b, true), *held = one_in(b, 3) ? NULL : any_pointer(b, false);
    if (slot->reach.room < slot->sort->size) return;
    if (held && held->reach.is_private && !has(b, RANDOM_ADDRESSES) && !has(b, RANDOM_CALLS)) held = NULL;
    if (held) emit_store(b, held, slot);
    Operand *loaded = emit_load(b, slot->sort, slot);
    if (held) loaded->reach = held->reach;
}

static void add_pointer_comparison(Builder *b) {
    Operand *left = any_pointer(b, false), *right = operand_of(b, left->sort);
    uint32_t count = has(b, RANDOM_ADDRESSES) ? PREDICATE_COUNT - PREDICATE_EQ : 2;
    emit(b, integer_sort(b, 1, 0), "icmp %s %s, %s", predicate_spelling(PREDICATE_EQ + below(b, count)),
         typed(left), bare(right));
}

static void add_address(Builder *b) {
    Operand *pointer = any_pointer(b, false);
    uint32_t kind = below(b, 3);
    const Sort *sort = integer_sort(b, kind ? pointer->sort->width : any_width(b, 0), 0);
    if (kind < 2) {
        emit(b, sort, "%s %s to %s", kind ? "ptrtoaddr" : "ptrtoint", typed(pointer), sort->text);
        return;
    }
    const char *name = arena_printf(b->arena, "ptrmask.p0.%s", sort->suffix);
    Operand *const arguments[] = {pointer, numeral(b, sort, -(1 << below(b, 5))), NULL};
    emit_intrinsic(b, pointer->sort, name, arguments, "")->reach = pointer->reach;
}

static void add_pointer_assumption(Builder *b) {
    Operand *pointer = any_pointer(b, false);
    const char *const bundles[] = {
        arena_printf(b->arena, " [\"nonnull\"(%s)]", typed(pointer)),
        arena_printf(b->arena, " [\"align\"(%s, i64 %u)]", typed(pointer), access_align(b, pointer)),
        arena_printf(b->arena, " [\"dereferenceable\"(%s, i64 %u)]", typed(pointer),
                     1 + below(b, pointer->reach.room + 1)),
    };
    Operand *const arguments[] = {numeral(b, integer_sort(b, 1, 0), 1), NULL};
    emit_intrinsic(b, NULL, "assume", arguments, PICK(b, bundles));
}

const Statement memory_statements[] = {
    {add_alloca, 2, .features = RANDOM_MEMORY},
    {add_stepping_gep, 7, .features = RANDOM_MEMORY},
    {add_field_gep, 5, .features = RANDOM_MEMORY},
    {add_vector_gep, 1, .features = RANDOM_MEMORY | RANDOM_VECTORS},
    {add_load, 16, .features = RANDOM_MEMORY},
    {add_store, 16, .features = RANDOM_MEMORY},
    {add_pointer_in_memory, 3, .features = RANDOM_MEMORY},
    {add_pointer_comparison, 2, .features = RANDOM_MEMORY},
    {add_address, 3, .features = RANDOM_MEMORY | RANDOM_ADDRESSES},
    {add_pointer_assumption, 1, .features = RANDOM_MEMORY},
    {0},
};
