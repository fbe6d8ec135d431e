/* Memory as whole objects: copies and fills, lifetimes, the heap, and the accesses that are events. */
#include "tests/interpreter/random_builder.h"

/* Usually within the room. */
static Operand *any_length(Builder *b, uint32_t room) {
    const Sort *sort = integer_sort(b, pointer_sort(b)->width, 0);
    if (one_in(b, 2)) return numeral(b, sort, below(b, room + 1));
    Operand *length = operand_of(b, sort);
    return tamed(b, "urem", length, room + 1 + one_in(b, 8));
}

static void add_fill(Builder *b) {
    Operand *to = any_pointer(b, true), *byte = operand_of(b, integer_sort(b, 8, 0));
    Operand *length = any_length(b, to->reach.room), *plain = numeral(b, integer_sort(b, 1, 0), 0);
    emit_overloaded(b, NULL, "memset", to->sort, length->sort, ARGUMENTS(to, byte, length, plain));
}

static void add_copy(Builder *b) {
    Operand *to = any_pointer(b, true), *from = any_pointer(b, false);
    Operand *length = any_length(b, common_reach(to->reach, from->reach).room);
    Operand *plain = numeral(b, integer_sort(b, 1, 0), 0);
    emit_overloaded(b, NULL, one_in(b, 2) ? "memcpy.p0" : "memmove.p0", to->sort, length->sort,
                    ARGUMENTS(to, from, length, plain));
}

/* Runs statements while the object lives. Afterwards, the pointers made meanwhile are seldom used. */
static void use_for_a_while(Builder *b, Operand *object) {
    if (!has(b, RANDOM_UNDEF) || !one_in(b, 4)) fill_with_constant(b, object);
    uint32_t first = b->scope.count;
    add_region(b, 1 + below(b, 3));
    object->reach.room = 0;
    for (uint32_t i = first; i < b->scope.count; i++) b->scope.items[i]->reach.room = 0;
}

static void add_lifetime(Builder *b) {
    Operand *slot = emit_alloca(b);
    emit_overloaded(b, NULL, "lifetime.start", slot->sort, NULL, ARGUMENTS(slot));
    use_for_a_while(b, slot);
    emit_overloaded(b, NULL, "lifetime.end", slot->sort, NULL, ARGUMENTS(slot));
}

/* A source that does not test for failure would be undefined on every input. */
static Operand *allocate(Builder *b, const char *name, Operand *const *arguments) {
    Operand *object = emit_library_call(b, pointer_sort(b), name, arguments);
    object->reach = (Reach){RANDOM_ROOM, 1, .is_private = true};
    end_if(b, emit(b, integer_sort(b, 1, 0), "icmp eq %s, null", typed(object)), ENDS_IN_TRAP);
    return object;
}

static void add_heap_object(Builder *b) {
    const Sort *size_sort = integer_sort(b, pointer_sort(b)->width, 0);
    Operand *size = numeral(b, size_sort, RANDOM_ROOM);
    Operand *object = one_in(b, 3) ? allocate(b, "calloc", ARGUMENTS(numeral(b, size_sort, 1), size))
                                   : allocate(b, "malloc", ARGUMENTS(size));
    use_for_a_while(b, object);
    uint32_t fate = below(b, 4);
    if (fate == 0) object->reach.room = RANDOM_ROOM;
    if (fate == 1) allocate(b, "realloc", ARGUMENTS(object, size));
    if (fate > 1) emit_library_call(b, NULL, "free", ARGUMENTS(object));
}

static void add_free_of_anything(Builder *b) {
    Operand *pointer = find_value(b, SORT_POINTER);
    if (!pointer || pointer->reach.is_private) return;
    emit_library_call(b, NULL, "free", ARGUMENTS(pointer));
    pointer->reach.room = 0;
}

static void add_ordered_access(Builder *b) {
    static const char *const loads[] = {"unordered", "monotonic", "acquire", "seq_cst"};
    static const char *const stores[] = {"unordered", "monotonic", "release", "seq_cst"};
    static const char *const updates[] = {"monotonic", "acquire", "release", "acq_rel", "seq_cst"};
    Operand *pointer = any_pointer(b, true);
    uint32_t size = pointer->reach.room >= 4 && pointer->reach.align >= 4 ? 4 : 1, kind = below(b, 7);
    const Sort *sort = integer_sort(b, 8 * size, 0);
    Operand *value = operand_of(b, sort);
    const char *address = typed(pointer), *update = PICK(b, updates);
    if (kind == 0) emit(b, sort, "load volatile %s, %s, align 1", sort->text, address);
    if (kind == 1) emit_line(b, "store volatile %s, %s, align 1", typed(value), address);
    if (kind == 2)
        emit(b, sort, "load atomic %s, %s %s, align %u", sort->text, address, PICK(b, loads), size);
    if (kind == 3)
        emit_line(b, "store atomic %s, %s %s, align %u", typed(value), address, PICK(b, stores), size);
    if (kind == 4)
        emit(b, sort, "atomicrmw %s %s, %s %s, align %u", rmw_spelling(below(b, RMW_FADD)), address,
             typed(value), update, size);
    if (kind == 5)
        emit(b, struct_sort(b, sort, integer_sort(b, 1, 0)), "cmpxchg %s, %s, %s %s monotonic, align %u",
             address, typed(any_constant(b, sort)), typed(value), update, size);
    if (kind == 6) emit_line(b, "fence %s", updates[1 + below(b, COUNT_OF(updates) - 1)]);
}

const Statement object_statements[] = {
    {add_fill, 12, .features = RANDOM_MEMORY | RANDOM_BLOCKS},
    {add_copy, 20, .features = RANDOM_MEMORY | RANDOM_BLOCKS},
    {add_lifetime, 8, RANDOM_MEMORY | RANDOM_BLOCKS, .nests = true},
    {add_heap_object, 16, RANDOM_MEMORY | RANDOM_HEAP, .nests = true},
    {add_free_of_anything, 2, .features = RANDOM_MEMORY | RANDOM_HEAP | RANDOM_CALLS},
    {add_ordered_access, 20, .features = RANDOM_MEMORY | RANDOM_ATOMICS},
    {0},
};
