/* passes/transform/memcpyopt.c: takes out the temporaries between copies, and between a call and a copy. */
#include "passes/analysis/dependence.h"
#include "passes/edit/debug.h"
#include "passes/transform/passes.h"

/* A memcpy or memmove, or a load whose one use is a store. */
typedef struct {
    Instruction *read, *write;
    Place from, to;
} Copy;

static uint64_t stated_alignment(const Instruction *call, uint32_t position) {
    const Attr *align = argument_attr(call, position, ATTR_ALIGN);
    return align ? align->number : 1;
}

static bool read_copy(Editor *ed, Instruction *inst, Copy *copy) {
    *copy = (Copy){.read = inst, .write = inst, .to = written_place(ed, inst)};
    if (is_copy(inst)) copy->from = copied_place(inst);
    Instruction *load =
        inst->opcode == OP_STORE && is_plain_access(inst) ? as_op(operand(inst, 0), OP_LOAD) : NULL;
    if (load && is_plain_access(load) && load->block == inst->block && only_user(ed, &load->value) &&
        (is_byte_integer(load->value.type) || load->value.type->kind == TYPE_POINTER ||
         load->value.type->kind == TYPE_FLOAT || load->value.type->kind == TYPE_DOUBLE)) {
        copy->read = load;
        copy->from = accessed_place(ed, load);
    }
    copy->from.tag = copy->to.tag = NULL;
    return copy->from.pointer && copy->from.size != ANY_SIZE;
}

/* The one call that the temporary is given to, just before the copy; or NULL. */
static Instruction *filler_of(Editor *ed, const Instruction *temporary, const Copy *copy) {
    Instruction *call = last_writer(ed, copy->from, copy->read);
    if (!call || call->opcode != OP_CALL || call->block != copy->read->block || inst_intrinsic(call) ||
        call->call->bundles.count)
        return NULL;
    FOR_EACH_LIVE (user, users_of(ed, &temporary->value))
        if (user != call && user != copy->read && !is_lifetime_marker(user)) return NULL;
    for (uint32_t i = 0; i < call->operands.count; i++) {
        if (operand(call, i) != &temporary->value) continue;
        const Attr *captures = i < call->call->argument_count ? argument_attr(call, i, ATTR_CAPTURES) : NULL;
        if (!captures || captures->number || argument_attr(call, i, ATTR_BYVAL)) return NULL;
    }
    return call;
}

/* In a loop, a temporary without a new lifetime still holds what the last call left. */
static bool is_fresh(Editor *ed, const Instruction *temporary, const Instruction *call, Place place) {
    const Instruction *writer = last_writer(ed, place, call);
    if (writer) return inst_intrinsic(writer) == INTRINSIC_LIFETIME_START;
    const Block *block = call->block;
    for (uint32_t i = 0; block && block != temporary->block && i < ed->function->blocks.count; i++)
        block = only_predecessor(ed, block);
    return block == temporary->block;
}

static bool may_be_written_early(Editor *ed, const Instruction *call, const Copy *copy) {
    const Value *object = object_of(copy->to.pointer);
    if (!is_accessible(ed, copy->to.pointer, copy->to.size) ||
        !(is_writable(object) || repeats(ed, FAULT_CALLSLOT_IGNORE_WRITABLE)))
        return false;
    if (effect_between(ed, call, copy->write, copy->to) || parameter_attr(object, ATTR_WRITEONLY) ||
        parameter_attr(object, ATTR_READONLY) || parameter_attr(object, ATTR_READNONE))
        return false;
    const Attr *memory = attrs_find(&ed->function->global.attrs, ATTR_MEMORY);
    if (memory && object->kind == VALUE_ARGUMENT &&
        attr_access(memory, MEMORY_ARGUMENTS) != ACCESS_READ_WRITE)
        return false;
    for (const Instruction *inst = call; inst != copy->write; inst = inst->next)
        if (may_unwind(inst) && !is_dead_on_unwind(ed, object) && !repeats(ed, FAULT_CALLSLOT_IGNORE_UNWIND))
            return false;
    return true;
}

static bool initializes_all(const Instruction *call, const Value *temporary, uint64_t size) {
    for (uint32_t i = 0; i < call->call->argument_count; i++) {
        if (operand(call, i) != temporary) continue;
        const Attr *attr = argument_attr(call, i, ATTR_INITIALIZES);
        if (!attr || !bits_is_zero(attr->ranges.items[0].low) ||
            bits_clamped(attr->ranges.items[0].high) < size)
            return false;
    }
    return true;
}

/* The callee may rely on the temporary's alignment. The copy vouches for the destination's only if it is
 * reached. */
static Value *aligned_destination(Editor *ed, Instruction *call, const Copy *copy, Instruction *temporary) {
    Value *to = copy->to.pointer;
    int64_t offset;
    Instruction *alloca = as_op(constant_base(ed, to, &offset), OP_ALLOCA);
    if (alloca && !((uint64_t)offset % temporary->align) && alloca->align < temporary->align)
        alloca->align = temporary->align;
    if (known_alignment(ed, to) >= temporary->align) return to;
    if ((copy->write->call ? stated_alignment(copy->write, 0) : copy->write->align) < temporary->align)
        return NULL;
    if (all_continue(call, copy->write)) return to;
    Value *masked =
        &make_intrinsic(ed, call, "ptrmask", to->type,
                        (Value *[]){to, int_constant(ed, index_type(ed, to), -(int64_t)temporary->align)}, 2,
                        2)
             ->value;
    return make_select(ed, call, make_compare(ed, call, PREDICATE_EQ, masked, to), to, &temporary->value);
}

static bool use_call_slot(Editor *ed, const Copy *copy) {
    Instruction *temporary = as_op(copy->from.pointer, OP_ALLOCA);
    if (!temporary || !is_static_alloca(temporary) ||
        dereferenceable_bytes(ed, &temporary->value) != copy->from.size ||
        copy->to.pointer->type != temporary->value.type || object_of(copy->to.pointer) == &temporary->value)
        return false;
    Instruction *call = filler_of(ed, temporary, copy), *step = as_op(copy->to.pointer, OP_GETELEMENTPTR);
    if (!call || !is_fresh(ed, temporary, call, copy->from) || !may_be_written_early(ed, call, copy))
        return false;
    if (!is_available(ed, step ? operand(step, 0) : copy->to.pointer, call)) return false;
    if (step && !is_available(ed, &step->value, call)) move_before(ed, step, call);
    Value *destination = aligned_destination(ed, call, copy, temporary);
    if (!destination) return false;
    if (!initializes_all(call, &temporary->value, copy->to.size))
        make_undef_fill(ed, call, destination, copy->to.size, temporary->align);
    replace_operands(ed, call, &temporary->value, destination);
    call->flags &= ~(Flags)FLAG_TAIL;
    drop_alias_promises(ed, call);
    erase_with_operands(ed, copy->write);
    return true;
}

static void replace_transfer(Editor *ed, Instruction *copy, const char *name, Value *source,
                             uint64_t source_align) {
    make_transfer(ed, copy, name, (Value *[]){operand(copy, 0), source, operand(copy, 2)},
                  (uint64_t[]){stated_alignment(copy, 0), source_align});
    erase_with_operands(ed, copy);
}

/* The copy or fill of this block that wrote all of the place, and whose own source is unchanged since; or
 * NULL. */
static const Instruction *origin_of(Editor *ed, Place place, const Instruction *reader, uint64_t *offset) {
    const Instruction *writer = last_writer(ed, place, reader);
    if (!writer || writer->opcode != OP_CALL || writer->block != reader->block ||
        !covers(ed, written_place(ed, writer), place, offset))
        return NULL;
    return is_fill(writer) || !(effect_between(ed, writer, reader, copied_place(writer)) & ACCESS_WRITE)
               ? writer
               : NULL;
}

static bool forward_copy(Editor *ed, const Copy *copy) {
    Instruction *inst = copy->write;
    uint64_t offset;
    const Instruction *origin =
        inst_intrinsic(inst) == INTRINSIC_MEMCPY_INLINE ? NULL : origin_of(ed, copy->from, inst, &offset);
    if (!origin) return false;
    if (is_fill(origin)) {
        replace_transfer(ed, inst, "memset", operand(origin, 1), 0);
        return true;
    }
    const char *name = may_alias(ed, copy->to, copied_place(origin)) ? "memmove" : "memcpy";
    replace_transfer(ed, inst, name, make_offset(ed, inst, 0, operand(origin, 1), (int64_t)offset),
                     align_past(stated_alignment(origin, 1), offset));
    return true;
}

static void forward_to_byval(Editor *ed, Instruction *call) {
    for (uint32_t i = 0; i < call->call->argument_count; i++) {
        const Attr *byval = argument_attr(call, i, ATTR_BYVAL), *align = argument_attr(call, i, ATTR_ALIGN);
        if (!byval || !align || byval->type->holds_scalable) continue;
        uint64_t offset;
        const Instruction *origin = origin_of(
            ed, (Place){operand(call, i), layout_alloc_size(ed->layout, byval->type), NULL}, call, &offset);
        if (origin && is_copy(origin) && !offset && operand(origin, 1)->type == operand(call, i)->type &&
            stated_alignment(origin, 1) >= align->number && !argument_attr(call, i, ATTR_DEREFERENCEABLE)) {
            set_operand(ed, call, i, operand(origin, 1));
            drop_alias_promises(ed, call);
        }
    }
}

void run_memcpyopt(Editor *ed) {
    FOR_EACH_LIVE (inst, instructions_in_order(ed)) {
        Copy copy;
        if (inst->opcode == OP_CALL && !inst_intrinsic(inst)) forward_to_byval(ed, inst);
        if (!read_copy(ed, inst, &copy) || use_call_slot(ed, &copy) || !is_copy(inst) ||
            forward_copy(ed, &copy))
            continue;
        if (inst_intrinsic(inst) == INTRINSIC_MEMMOVE && !may_alias(ed, copy.from, copy.to))
            replace_transfer(ed, inst, "memcpy", copy.from.pointer, stated_alignment(inst, 1));
    }
}
