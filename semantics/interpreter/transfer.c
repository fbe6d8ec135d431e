#include "semantics/interpreter/transfer.h"

#include "semantics/interpreter/alias.h"
#include "semantics/interpreter/atomic.h"
#include "semantics/interpreter/machine.h"
#include "semantics/interpreter/memory.h"
#include "semantics/interpreter/outside.h"

enum { VOLATILE_ARGUMENT = 3 };

/* False if the run ends there. */
static bool make_event_if_volatile(Machine *m, const Call *call, Writer *writer) {
    bool is_volatile = call->intrinsic && call->arguments[VOLATILE_ARGUMENT].lanes[0].bits.word;
    *writer = is_volatile ? WRITER_EVENT : WRITER_PLAIN;
    if (!is_volatile) return true;
    doubt_volatile(m);
    for (uint32_t i = 0;
         i < (call->intrinsic == INTRINSIC_MEMSET || call->intrinsic == INTRINSIC_MEMSET_INLINE ? 1U : 2U);
         i++)
        if (!call->arguments[i].lanes[0].object) doubt_rest(m, "a volatile transfer without provenance");
    Content nothing;
    return make_event(m, &(Event){.operands = call->arguments, .operand_count = VOLATILE_ARGUMENT}, &nothing);
}

/* The attributes of the call itself hold of its accesses too. */
static bool pointer_argument(Machine *m, const Call *call, uint32_t index, Access access, Lane *pointer) {
    if (!take_defined(m, call, index, pointer)) return false;
    Access allowed =
        contract_argument_access(&call->contract, index) & contract_access(&call->contract, MEMORY_ARGUMENTS);
    return allowed & access || undefined(m, NULL, "%s accesses argument %u, which an attribute forbids",
                                         contract_name(&m->heap, &call->contract), index + 1);
}

/* !tbaa.struct gives each field a tag, as an offset, a size and the tag. */
static bool touch_fields(Machine *m, Lane pointer, uint64_t size, TouchKind kind) {
    const Metadata *fields = attachments_find(&as_instruction(m->current)->metadata, STR("tbaa.struct"));
    for (uint32_t i = 0; fields && i + 2 < fields->fields.count; i += 3) {
        uint64_t start = metadata_number(fields, i), length = metadata_number(fields, i + 1);
        if (start >= size || length > size - start || !tbaa_is_understood(metadata_field(fields, i + 2)))
            continue;
        Touch touch = touch_of(m, moved_by(pointer, start), length, kind);
        touch.tbaa = metadata_field(fields, i + 2);
        if (!make_touch(m, touch)) return false;
    }
    return true;
}

static void give_destination(Machine *m, const Call *call, uint64_t size, Content *result) {
    if (call->contract.call->value.type->kind != TYPE_POINTER) return;
    *result = call->arguments[0];
    if (call->library == LIBRARY_MEMPCPY && size)
        *result = content_of_lane(m, moved_by(content_use(m, *result).lanes[0], size));
}

bool perform_copy(Machine *m, const Call *call, Content *result) {
    uint64_t size;
    Writer writer;
    if (!take_size(m, call, 2, &size) || !make_event_if_volatile(m, call, &writer)) return false;
    give_destination(m, call, size, result);
    if (!size) return true;
    Lane to, from;
    bool may_overlap = call->intrinsic == INTRINSIC_MEMMOVE || call->library == LIBRARY_MEMMOVE;
    const char *verb = may_overlap ? "memmove" : "memcpy";
    if (!pointer_argument(m, call, 0, ACCESS_WRITE, &to) ||
        !pointer_argument(m, call, 1, ACCESS_READ, &from) || !check_bounds(m, verb, from, size) ||
        !check_bounds(m, verb, to, size))
        return false;
    uint64_t distance = pointer_offset(m, to) - pointer_offset(m, from);
    if (!may_overlap && to.object == from.object && distance && (distance < size || -distance < size))
        return undefined(m, NULL, "memcpy between bytes that overlap");
    const Cell *cells = load_cells(m, verb, from, size, writer);
    return cells && touch_fields(m, from, size, TOUCH_READ) &&
           store_cells(m, verb, to, cells, size, writer) && touch_fields(m, to, size, TOUCH_WRITE);
}

bool perform_fill(Machine *m, const Call *call, Content *result) {
    bool has_value = call->library != LIBRARY_BZERO;
    uint64_t size;
    Writer writer;
    if (!take_size(m, call, 1 + has_value, &size) || !make_event_if_volatile(m, call, &writer)) return false;
    give_destination(m, call, size, result);
    if (!size) return true;
    Lane to;
    Cell cell = {0};
    if (has_value) {
        const Shape *shape = shape_of(m, inst_operand(call->contract.call, 1)->type);
        cell =
            cells_from_content(m, shape, call->arguments[1])[m->layout->is_big_endian ? shape->size - 1 : 0];
    }
    return pointer_argument(m, call, 0, ACCESS_WRITE, &to) && fill_cells(m, "memset", to, cell, size, writer);
}
