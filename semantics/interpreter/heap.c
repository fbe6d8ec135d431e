#include "semantics/interpreter/heap.h"

#include "semantics/interpreter/machine.h"
#include "semantics/interpreter/memory.h"
#include "semantics/interpreter/space.h"
#include "semantics/structure/object_size.h"

/* The bits of allockind. */
enum { KIND_ALLOC = 1, KIND_REALLOC = 2, KIND_FREE = 4, KIND_UNINITIALIZED = 8, KIND_ZEROED = 16 };

/* Which argument is what, counting from 1; 0 for none. */
typedef struct {
    uint64_t old, size, count, align;
    bool is_zeroed;
} Allocator;

static const Allocator library_allocators[LIBRARY_COUNT] = {
    [LIBRARY_MALLOC] = {.size = 1},
    [LIBRARY_CALLOC] = {.count = 1, .size = 2, .is_zeroed = true},
    [LIBRARY_REALLOC] = {.old = 1, .size = 2},
    [LIBRARY_ALIGNED_ALLOC] = {.align = 1, .size = 2},
    [LIBRARY_FREE] = {.old = 1},
};

static Allocator allocator_of(const Call *call) {
    const Contract *contract = &call->contract;
    const Attr *kind = contract_find(contract, AT_FUNCTION, ATTR_ALLOCKIND);
    if (call->library > LIBRARY_MATH || !kind) return library_allocators[call->library];
    const Attr *size = contract_find(contract, AT_FUNCTION, ATTR_ALLOCSIZE);
    Allocator allocator = {.align = (uint32_t)(contract_argument_with(contract, ATTR_ALLOCALIGN) + 1),
                           .is_zeroed = kind->number & KIND_ZEROED};
    if (!(kind->number & KIND_ALLOC))
        allocator.old = (uint32_t)(contract_argument_with(contract, ATTR_ALLOCPTR) + 1);
    if (kind->number & KIND_FREE)
        return contract->call->value.type->kind == TYPE_VOID ? (Allocator){.old = allocator.old}
                                                             : (Allocator){0};
    if (!size || contract->call->value.type->kind != TYPE_POINTER ||
        (kind->number & KIND_REALLOC && !allocator.old) ||
        !(kind->number & (KIND_ZEROED | KIND_UNINITIALIZED | KIND_REALLOC)))
        return (Allocator){0};
    allocator.size = size->number + 1;
    allocator.count = size->second + 1;
    return allocator;
}

bool is_heap_call(const Call *call) {
    Allocator allocator = allocator_of(call);
    return allocator.old || allocator.size;
}

static bool check_freeable(Machine *m, Lane pointer) {
    const Allocation *object = pointer.object ? object_at(m, pointer.object) : NULL;
    if (object && object->object.is_on_heap && !object->object.is_read_only && !object->is_dead &&
        !pointer_offset(m, pointer))
        return free_is_allowed(m, pointer) ||
               undefined(m, NULL, "free of %s, which an attribute forbids", object_name(m, pointer.object));
    doubt_bad_access(m, pointer);
    return undefined(m, NULL, "free of %s",
                     object && object->object.is_freed ? "an object that has been freed"
                                                       : "what is not the start of a heap object");
}

bool free_object(Machine *m, Lane pointer, bool is_by_callee) {
    if (!check_freeable(m, pointer)) return false;
    Touch touch = touch_of(m, pointer, object_at(m, pointer.object)->object.size, TOUCH_FREE);
    touch.is_stray = is_by_callee;
    if (!make_touch(m, touch)) return false;
    object_end(m, pointer.object);
    object_at(m, pointer.object)->object.is_freed = true;
    return true;
}

static bool read_request(Machine *m, const Call *call, const Allocator *allocator, Allocation *made) {
    uint64_t count = 1, align = 1;
    if (!take_size(m, call, (uint32_t)allocator->size - 1, &made->object.size) ||
        (allocator->count && !take_size(m, call, (uint32_t)allocator->count - 1, &count)) ||
        (allocator->align && !take_size(m, call, (uint32_t)allocator->align - 1, &align)))
        return false;
    if (__builtin_mul_overflow(made->object.size, count, &made->object.size) ||
        __builtin_popcountll(align) != 1)
        made->object.size = UINT64_MAX;
    const Attr *promised = contract_find(&call->contract, AT_RESULT, ATTR_ALIGN);
    made->align = align > HEAP_ALIGN ? align : HEAP_ALIGN;
    if (promised && promised->number > made->align) made->align = promised->number;
    return true;
}

static bool allocation_fails(Machine *m, const Call *call, uint64_t size) {
    Window window = space_window(m, call->contract.call->value.type->address_space);
    if (size > (window.last - window.first) / 2) return true;
    /* Such an allocator does not come back without memory. */
    if (contract_has(&call->contract, AT_RESULT, ATTR_NONNULL) ||
        contract_has(&call->contract, AT_RESULT, ATTR_DEREFERENCEABLE))
        return false;
    bool fails = choose(m, CHOICE_FIXED, m->current, 0, 1).word;
    m->run.allocations++;
    m->run.failures += fails;
    return fails;
}

static bool move_contents(Machine *m, Lane from, Lane to) {
    uint64_t size = object_at(m, from.object)->object.size, room = object_at(m, to.object)->object.size;
    if (room < size) size = room;
    if (!afford_bytes(m, size)) return false;
    write_cells(m, to, read_cells(m, from, size, true), size, WRITER_PLAIN);
    return free_object(m, from, false);
}

bool perform_heap(Machine *m, const Call *call, Content *result) {
    Allocator allocator = allocator_of(call);
    Lane old = {0};
    if (allocator.old && !take_defined(m, call, (uint32_t)allocator.old - 1, &old)) return false;
    bool has_old = allocator.old && !pointer_is_null(m, old);
    if (has_old && !(contract_access(&call->contract, MEMORY_ARGUMENTS) & ACCESS_WRITE))
        doubt_rest(m, "a free whose attributes let it write nothing");
    if (!allocator.size) return !has_old || free_object(m, old, false);
    Allocation made = {
        .origin = m->current, .storage = STORAGE_HEAP, .fill = allocator.is_zeroed ? FILL_ZERO : FILL_UNDEF};
    if (!read_request(m, call, &allocator, &made) || (has_old && !check_freeable(m, old))) return false;
    *result = content_of_lane(m, pointer_in_space(m, m->current->type->address_space, 0, NO_OBJECT));
    if (has_old && !made.object.size) return free_object(m, old, false);
    if (allocation_fails(m, call, made.object.size)) return true;
    return object_make(m, made, NO_OBJECT, result->lanes) &&
           (!has_old || move_contents(m, old, result->lanes[0]));
}

/* Before LLVM 22 a marker could name its alloca through casts. */
static const Value *strip_casts(const Value *value) {
    for (const Instruction *inst; (inst = as_instruction(value)); value = inst_operand(inst, 0)) {
        bool is_cast = inst->opcode == OP_BITCAST || inst->opcode == OP_ADDRSPACECAST ||
                       inst->opcode == OP_GETELEMENTPTR;
        for (uint32_t i = 1; is_cast && i < inst->operands.count; i++)
            is_cast = inst_operand(inst, i)->kind == VALUE_INTEGER &&
                      bits_is_zero(as_constant(inst_operand(inst, i))->bits);
        /* Dead code may use itself. */
        if (!is_cast || inst_operand(inst, 0)->index >= value->index) break;
    }
    return value;
}

bool starts_dead(Machine *m, const Instruction *alloca) {
    const Function *function = alloca->block->function;
    if (!intmap_get(&m->marked, (uintptr_t)function)) {
        intmap_put(&m->fixed, &m->marked, (uintptr_t)function, 1);
        FOR_EACH (block, &function->blocks)
            FOR_EACH_INSTRUCTION (inst, *block)
                if (inst_intrinsic(inst) == INTRINSIC_LIFETIME_START)
                    intmap_put(&m->fixed, &m->marked,
                               (uintptr_t)strip_casts(inst_operand(inst, inst->call->argument_count - 1)), 1);
    }
    return intmap_get(&m->marked, (uintptr_t)alloca);
}

bool perform_lifetime(Machine *m, const Call *call, Content *result) {
    (void)result;
    Lane pointer = call->arguments[call->contract.call->call->argument_count - 1].lanes[0];
    if (pointer.state != LANE_DEFINED || !pointer.object) return true;
    Allocation *object = object_at(m, pointer.object);
    if (object->storage != STORAGE_STACK || !as_instruction(object->origin) || pointer_offset(m, pointer)) {
        if (object->is_dead || object->object.is_read_only) return true;
        Cell poison = {.byte.poison = UINT8_MAX,
                       .origin = plain_poison_origin(m, m->current, "a lifetime marker names its object")};
        return fill_cells(m, "lifetime marker", moved_by(pointer, -pointer_offset(m, pointer)), poison,
                          object->object.size, WRITER_PLAIN);
    }
    if (object->is_dead && !object->is_dormant) return true;
    object->is_dead = object->is_dormant = call->intrinsic == INTRINSIC_LIFETIME_END;
    object->lives += !object->is_dead;
    refill_object(m, pointer.object, FILL_UNDEF);
    return true;
}

bool perform_object_size(Machine *m, const Call *call, Content *result) {
    Lane pointer = call->arguments[0].lanes[0];
    bool wants_least = call->arguments[1].lanes[0].bits.word;
    int64_t size = wants_least ? 0 : -1;
    if (pointer.object && choose(m, CHOICE_FIXED, m->current, 0, 1).word)
        size = pointer_is_within(m, pointer, 0)
                   ? (int64_t)(object_at(m, pointer.object)->object.size - pointer_offset(m, pointer))
                   : 0;
    *result = number_result(m, call, size);
    if (!object_size_is_evident(inst_operand(call->contract.call, 0)))
        doubt_content(m, *result, "unsupported: the bound that llvm.objectsize gives");
    return true;
}
