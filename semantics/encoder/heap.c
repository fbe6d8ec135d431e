/* semantics/encoder/heap.c: allocation and freeing, by the C library and by functions with `allockind`. */
#include "semantics/encoder/contract.h"

enum { KIND_ALLOC = 1, KIND_REALLOC = 2, KIND_FREE = 4, KIND_UNINITIALIZED = 8, KIND_ZEROED = 16 };
enum { NO_ARGUMENT = UINT16_MAX, WIDE = 128 };

/* Which arguments play which part. */
typedef struct {
    uint32_t kind;
    uint64_t size, count, align, pointer;
} Allocator;

static const Allocator library_allocators[LIBRARY_COUNT] = {
    [LIBRARY_MALLOC] = {KIND_ALLOC, 0, NO_ARGUMENT, NO_ARGUMENT, NO_ARGUMENT},
    [LIBRARY_CALLOC] = {KIND_ALLOC | KIND_ZEROED, 0, 1, NO_ARGUMENT, NO_ARGUMENT},
    [LIBRARY_ALIGNED_ALLOC] = {KIND_ALLOC, 1, NO_ARGUMENT, 0, NO_ARGUMENT},
    [LIBRARY_REALLOC] = {KIND_REALLOC, 1, NO_ARGUMENT, NO_ARGUMENT, 0},
    [LIBRARY_FREE] = {KIND_FREE, NO_ARGUMENT, NO_ARGUMENT, NO_ARGUMENT, 0},
};

/* Its kind is 0 unless the attributes say all that it does. */
static Allocator declared_allocator(Encoder *e, const Call *call) {
    const Attr *kind = promised(e, &call->whole, ATTR_ALLOCKIND),
               *size = promised(e, &call->whole, ATTR_ALLOCSIZE);
    uint32_t count = call->inst->call->argument_count;
    if (!kind || call->inst->opcode != OP_CALL || !promised(e, &call->whole, ATTR_NOUNWIND))
        return (Allocator){0};
    Allocator allocator = {(uint32_t)kind->number, size ? size->number : NO_ARGUMENT, NO_ARGUMENT,
                           NO_ARGUMENT, NO_ARGUMENT};
    if (size && size->second < count) allocator.count = size->second;
    for (uint32_t i = 0; i < count; i++) {
        if (promised(e, &call->arguments[i], ATTR_ALLOCALIGN))
            allocator.align = i;
        else if (promised(e, &call->arguments[i], ATTR_ALLOCPTR))
            allocator.pointer = i;
        else if (i != allocator.size && i != allocator.count && allocator.kind & KIND_ALLOC)
            return (Allocator){0};
    }
    bool gives_pointer = call->inst->value.type->kind == TYPE_POINTER && allocator.size < count;
    bool is_whole = allocator.kind & KIND_FREE ? call->inst->value.type->kind == TYPE_VOID : gives_pointer;
    if (allocator.kind & KIND_ALLOC ? !(allocator.kind & (KIND_UNINITIALIZED | KIND_ZEROED))
                                    : allocator.pointer >= count)
        is_whole = false;
    return is_whole ? allocator : (Allocator){0};
}

static Term requested_size(Encoder *e, const Call *call, const Allocator *allocator) {
    Term size = term_zext(e->terms, defined_argument(e, call, (uint32_t)allocator->size).bits, WIDE);
    if (allocator->count == NO_ARGUMENT) return size;
    return term_mul(e->terms, size,
                    term_zext(e->terms, defined_argument(e, call, (uint32_t)allocator->count).bits, WIDE));
}

static uint64_t alignment(Encoder *e, const Call *call, const Allocator *allocator) {
    if (allocator->align == NO_ARGUMENT) return call->library.function ? e->world->pointer_width / 4 : 1;
    Bits align;
    if (!term_is_constant(e->terms, defined_argument(e, call, (uint32_t)allocator->align).bits, &align) ||
        bits_is_zero(align) || bits_clamped(align) & (bits_clamped(align) - 1))
        refuse(e, "an allocation whose alignment is no constant power of two");
    return bits_clamped(align);
}

/* An allocation of the source fails just when the target's like does. */
static Term chooses_to_fail(Encoder *e, KnownObject *local) {
    Terms *t = e->terms;
    SymChoice choice = {.usual = term_bool(t, false), .family = FAMILY_FIXED, .origin = e->at};
    if (term_is_false(t, local->is_absent))
        local->is_absent = world_add_choice(e->world, 1, MARK_TARGET, choice);
    world_rename_choice(e->world, local->is_absent, e->at);
    return local->is_absent;
}

void let_elided_allocations_succeed(Encoder *e) {
    FOR_EACH (local, &e->world->locals)
        if (!local->makers[SIDE_TARGET] && !local->filler)
            world_add_fact(e->world, term_not(e->terms, local->is_absent));
}

typedef struct {
    SymLane pointer;
    Place start;
    Term fails;
} Allocation;

static Allocation allocate(Encoder *e, const Call *call, const Allocator *allocator, Term size,
                           Term must_fail) {
    Terms *t = e->terms;
    LocalRequest request = {&call->inst->value, STORAGE_HEAP, term_zext(t, size, e->world->pointer_width),
                            alignment(e, call, allocator)};
    KnownObject *local = new_local(e, request);
    local->may_share_address |= e->has_freed;
    Term fails = term_or(t, must_fail, term_ult(t, term_zext(t, largest_size(e), WIDE), size));
    fails = term_or(t, fails, chooses_to_fail(e, local));
    SymLane pointer = {local->bits, term_bool(t, false), local->id};
    Place start = {local->id, local->address};
    VEC_PUSH(e->arena, &e->births, (Birth){local->id, e->reached, e->state.status});
    if (allocator->kind & KIND_ZEROED)
        fill_bytes(e, (Span){.place = start, .align = 1}, NO_TERM,
                   (SymLane){term_u64(t, 8, 0), term_bool(t, false), no_object(e)});
    VEC_PUSH(e->arena, &e->encoding->writes, (Write){start, 1});
    SymLane null = plain_lane(e, call->inst->value.type, term_u64(t, term_width(t, pointer.bits), 0));
    return (Allocation){select_lane(e, fails, null, pointer), start, fails};
}

static SymLane check_freeable(Encoder *e, const Call *call, uint32_t index) {
    Terms *t = e->terms;
    SymLane pointer = defined_argument(e, call, index);
    Term is_null = term_is_zero(t, pointer.bits), is_there = term_not(t, is_null);
    Extent extent = world_extent(e->world, e->side, pointer.object);
    Term may_go = term_and(t, term_eq(t, pointer.bits, extent.address), term_not(t, extent.is_read_only));
    may_go = term_and(t, may_go, is_on_heap(e, pointer.object));
    may_go = term_and(t, may_go, is_live(e, e->state.status, pointer.object));
    undefined_if(e, term_and(t, is_there, term_not(t, may_go)));
    need_licence(e, call, index, MAY_FREE, is_there);
    keep_contract(e, pointer.object, MAY_FREE, is_there);
    return pointer;
}

static void release(Encoder *e, SymLane pointer, Term condition) {
    Terms *t = e->terms;
    const Status *before = e->state.status;
    set_live(e, pointer.object, term_bool(t, false));
    e->state.status = status_merged(e, term_and(t, condition, term_not(t, term_is_zero(t, pointer.bits))),
                                    e->state.status, before);
    e->has_freed = true;
    e->releases++;
}

static SymLane reallocate(Encoder *e, const Call *call, const Allocator *allocator) {
    Terms *t = e->terms;
    SymLane old = check_freeable(e, call, (uint32_t)allocator->pointer);
    Term size = requested_size(e, call, allocator), is_there = term_not(t, term_is_zero(t, old.bits));
    Term only_frees = term_and(t, is_there, term_is_zero(t, size));
    e->has_freed = true;
    Allocation fresh = allocate(e, call, allocator, size, only_frees);
    Term old_size =
        term_ite(t, is_there, world_extent(e->world, e->side, old.object).size, flat_number(e, 0));
    Term new_size = term_zext(t, size, e->world->pointer_width);
    copy_bytes(e, (Span){.place = fresh.start, .align = 1}, (Span){.place = place_of(old), .align = 1},
               term_ite(t, term_ult(t, old_size, new_size), old_size, new_size));
    release(e, old, term_or(t, term_not(t, fresh.fails), only_frees));
    return fresh.pointer;
}

/* Memory must go back to the allocator that it came from, which the objects do not record. */
static void check_family(Encoder *e, const Call *call) {
    const Attr *named =
        call->callee ? attrs_find_string(&call->callee->global.attrs, STR("alloc-family")) : NULL;
    Str family = library_allocators[call->library.function].kind ? STR("malloc")
                 : named                                         ? named->value
                                                                 : STR("");
    if (e->side == SIDE_SOURCE)
        strmap_put(e->arena, &e->heap_families, family, e);
    else if (!strmap_get(&e->source->heap_families, family))
        doubt_if(e, term_bool(e->terms, e->source->heap_families.count), "an allocator of another family");
}

bool encode_heap_call(Encoder *e, const Call *call, SymValue *result) {
    Allocator allocator = library_allocators[call->library.function];
    if (!allocator.kind && call->library.function <= LIBRARY_OTHER) allocator = declared_allocator(e, call);
    if (!allocator.kind) return false;
    e->encoding->is_approximate = true;
    check_family(e, call);
    if (e->source->contract.by_itself & ~e->contract.by_itself &
        (MAY_READ_INACCESSIBLE | MAY_WRITE_INACCESSIBLE))
        doubt_if(e, term_bool(e->terms, true),
                 "an allocator in a function that may not touch inaccessible memory");
    if (allocator.kind & KIND_FREE)
        release(e, check_freeable(e, call, (uint32_t)allocator.pointer), term_bool(e->terms, true));
    else if (allocator.kind & KIND_REALLOC)
        *result = single_lane(e, reallocate(e, call, &allocator));
    else
        *result = single_lane(
            e, allocate(e, call, &allocator, requested_size(e, call, &allocator), term_bool(e->terms, false))
                   .pointer);
    return true;
}
