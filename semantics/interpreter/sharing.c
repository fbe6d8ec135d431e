#include "semantics/interpreter/sharing.h"

#include "semantics/interpreter/company.h"
#include "semantics/interpreter/machine.h"
#include "semantics/interpreter/pages.h"
#include "semantics/interpreter/space.h"

enum { FLAT_BYTES = 8, OFFSET_BYTES = 4 };

static bool is_told(const Machine *m, Lane pointer) {
    const Instruction *inst = as_instruction(m->current);
    return m->options->company && inst &&
           (object_at(m, pointer.object)->object.is_shared || inst->flags & FLAG_VOLATILE ||
            inst->metadata.count);
}

static SharedAccess access_of(Machine *m, Lane pointer, uint64_t size) {
    return (SharedAccess){.inst = as_instruction(m->current),
                          .object = pointer.object,
                          .address = flat_address(m, pointer),
                          .size = (uint32_t)size,
                          .space = pointer.space,
                          .bytes = NEW_ARRAY(&m->heap, SharedByte, size)};
}

static bool tell(Machine *m, const SharedAccess *access) {
    const Company *company = m->options->company;
    return company->access(company->context, access) || unsupported(m, "an access that its company refuses");
}

bool share_load(Machine *m, Lane pointer, Cell *cells, uint64_t size) {
    if (!is_told(m, pointer)) return true;
    SharedAccess access = access_of(m, pointer, size);
    if (!tell(m, &access)) return false;
    for (uint64_t i = 0; i < size && object_at(m, pointer.object)->object.is_shared; i++)
        cells[i] = cell_of_byte(m, access.bytes[i].byte, i);
    return true;
}

/* Whether the cell is in the high half of a flat pointer into an object of group or private memory. */
static bool is_of_aperture(const Machine *m, const Cell *cells, uint64_t size, uint64_t at) {
    const Allocation *object = object_at(m, cells[at].byte.object);
    uint64_t piece = cells[at].lane_bit / 8, address = 0;
    if (piece < OFFSET_BYTES || piece > at || at - piece + FLAT_BYTES > size || !object->origin ||
        !space_has_aperture(m, object->origin->type->address_space))
        return false;
    for (uint64_t i = 0; i < FLAT_BYTES; i++) address |= (uint64_t)cells[at - piece + i].byte.data << 8 * i;
    return address - object->object.address <= object->object.size;
}

static SharedByte shared_byte(const Machine *m, const Cell *cells, uint64_t size, uint64_t at) {
    const Cell *cell = &cells[at];
    uint8_t open = cell->doubt ? UINT8_MAX : cell->byte.poison | cell->undef | cell->varying;
    SharedByte shared = {{cell->byte.data, open, cell->byte.object}, (uint8_t)~open};
    if (object_is_movable(m, cell->byte.object) && !is_of_aperture(m, cells, size, at)) shared.sure = 0;
    if (cell->byte.object > m->scenario->objects.count)
        shared.byte = (Byte){.data = cell->byte.data, .poison = UINT8_MAX};
    return shared;
}

bool share_store(Machine *m, Lane pointer, const Cell *cells, uint64_t size) {
    if (!is_told(m, pointer)) return true;
    SharedAccess access = access_of(m, pointer, size);
    access.is_store = true;
    for (uint64_t i = 0; i < size; i++) access.bytes[i] = shared_byte(m, cells, size, i);
    return tell(m, &access);
}

bool ask_company(Machine *m, const Call *call, Content *result) {
    const Instruction *inst = call->contract.call;
    const Shape *shape = shape_of(m, inst->value.type);
    const Content *first = inst->call->argument_count ? call->arguments : NULL;
    const Lane *argument =
        first && first->count == 1 && first->lanes->state == LANE_DEFINED && !first->lanes->doubt
            ? first->lanes
            : NULL;
    Lane lane = {0};
    if (shape->count)
        lane =
            (Lane){.bits = bits_from_u64(&m->heap, shape->lanes[0].width, 0), .space = shape->lanes[0].space};
    const Company *company = m->options->company;
    CompanyReply reply =
        shape->count > 1 ? REPLY_REFUSES : company->call(company->context, inst, argument, &lane);
    if (reply == REPLY_REFUSES)
        return unsupported(m, "a call of %s", contract_name(&m->heap, &call->contract));
    if (reply == REPLY_WAITS) m->waits_at = inst;
    if (shape->count) *result = content_of_lane(m, lane);
    return true;
}
