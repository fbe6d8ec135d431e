#include "passes/edit/debug.h"

#include "passes/edit/constant.h"

void detach(Editor *ed, Instruction *inst, Str kind) {
    uint32_t kept = 0;
    FOR_EACH (attachment, &inst->metadata)
        if (!str_equal(attachment->kind, kind)) inst->metadata.items[kept++] = *attachment;
    ed->has_changed |= kept != inst->metadata.count;
    inst->metadata.count = kept;
}

void attach(Editor *ed, Instruction *inst, Str kind, const Metadata *node) {
    detach(ed, inst, kind);
    if (node) VEC_PUSH(lasting_arena(ed), &inst->metadata, (Attachment){kind, (Metadata *)node});
}

void copy_attachment(Editor *ed, Instruction *inst, const Instruction *model, Str kind) {
    attach(ed, inst, kind, attachments_find(&model->metadata, kind));
}

static bool only_makes_poison(Str kind) {
    return str_equal(kind, STR("range")) || str_equal(kind, STR("nonnull")) || str_equal(kind, STR("align"));
}

static void drop_call_promises(Editor *ed, AttrSet *set) {
    static const AttrKind kinds[] = {ATTR_NOUNDEF, ATTR_DEREFERENCEABLE, ATTR_DEREFERENCEABLE_OR_NULL};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) attrs_remove(lasting_arena(ed), set, kinds[i]);
}

void drop_promises(Editor *ed, Instruction *inst) {
    uint32_t kept = 0;
    FOR_EACH (attachment, &inst->metadata)
        if (only_makes_poison(attachment->kind) || str_equal(attachment->kind, STR("dbg")))
            inst->metadata.items[kept++] = *attachment;
    inst->metadata.count = kept;
    if (!inst->call) return;
    drop_call_promises(ed, &inst->call->result_attrs);
    for (uint32_t i = 0; i < inst->call->argument_count; i++)
        drop_call_promises(ed, &inst->call->argument_attrs[i]);
}

void drop_alias_promises(Editor *ed, Instruction *inst) {
    static const char *const kinds[] = {"alias.scope", "noalias", "llvm.access.group",
                                        "llvm.mem.parallel_loop_access"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) detach(ed, inst, str_of(kinds[i]));
}

void keep_common_promises(Editor *ed, Instruction *kept, const Instruction *gone) {
    if (kept->opcode == gone->opcode) {
        bool keeps_nusw =
            kept->flags & (FLAG_INBOUNDS | FLAG_NUSW) && gone->flags & (FLAG_INBOUNDS | FLAG_NUSW);
        kept->flags &= gone->flags;
        if (keeps_nusw && !(kept->flags & FLAG_INBOUNDS)) kept->flags |= FLAG_NUSW;
    }
    /* With !noundef, a broken promise has already made the run undefined. */
    if (attachments_find(&kept->metadata, STR("noundef"))) return;
    uint32_t count = 0;
    FOR_EACH (attachment, &kept->metadata) {
        bool binds_users = only_makes_poison(attachment->kind) || str_equal(attachment->kind, STR("fpmath"));
        if (!binds_users || attachments_find(&gone->metadata, attachment->kind) == attachment->node)
            kept->metadata.items[count++] = *attachment;
    }
    kept->metadata.count = count;
    note_change(ed, kept);
}

Metadata *new_tuple(Editor *ed, Metadata *const *fields, uint32_t count) {
    ModuleDetails *details = ed->module->details;
    Metadata *tuple = NEW(lasting_arena(ed), Metadata);
    *tuple = (Metadata){.kind = METADATA_TUPLE, .is_numbered = true};
    FOR_EACH (node, &details->numbered_metadata)
        if ((*node)->number >= tuple->number) tuple->number = (*node)->number + 1;
    for (uint32_t i = 0; i < count; i++)
        VEC_PUSH(lasting_arena(ed), &tuple->fields, (MetadataField){.node = fields[i]});
    VEC_PUSH(lasting_arena(ed), &details->numbered_metadata, tuple);
    return tuple;
}

Metadata *metadata_of_value(Editor *ed, Value *value) {
    return arena_copy(lasting_arena(ed), &(Metadata){.kind = METADATA_VALUE, .value = value}, 1,
                      sizeof(Metadata));
}

Metadata *metadata_of_text(Editor *ed, Str text) {
    return arena_copy(lasting_arena(ed), &(Metadata){.kind = METADATA_STRING, .text = text}, 1,
                      sizeof(Metadata));
}

bool is_debug_intrinsic(const Instruction *inst) { return inst_intrinsic(inst) >= INTRINSIC_DBG_DECLARE; }

void pass_on_debug_records(Instruction *inst) {
    Instruction *heir = inst->next                                        ? inst->next
                        : inst->previous && is_terminator(inst->previous) ? inst->previous
                                                                          : NULL;
    if (inst->debug_records && heir && heir->opcode != OP_PHI && !is_pad(heir)) {
        DebugRecord **end = &inst->debug_records;
        while (*end) end = &(*end)->next;
        *end = heir->debug_records;
        heir->debug_records = inst->debug_records;
    }
    inst->debug_records = NULL;
}

static void mend(Editor *ed, Metadata *node) {
    if (!node || node->is_numbered) return;
    FOR_EACH (field, &node->fields) mend(ed, field->node);
    if (node->kind == METADATA_VALUE) node->value = current(ed, node->value);
}

void mend_debug_records(Editor *ed) {
    FOR_EACH (block, &ed->function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block) {
            for (DebugRecord **record = &((Instruction *)inst)->debug_records; *record;) {
                FOR_EACH (node, &(*record)->operands) mend(ed, *node);
                const Metadata *place = (*record)->operands.items[0];
                bool is_void = str_equal((*record)->kind, STR("dbg_declare")) && place &&
                               place->kind == METADATA_VALUE && place->value->kind == VALUE_POISON;
                if (is_void)
                    *record = (*record)->next;
                else
                    record = &(*record)->next;
            }
            FOR_EACH (used, &inst->operands)
                if ((*used)->kind == VALUE_METADATA) mend(ed, ((MetadataValue *)*used)->node);
        }
}

void record_value(Editor *ed, const DebugRecord *declaration, Value *value, Instruction *position) {
    DebugRecord *record = NEW(lasting_arena(ed), DebugRecord), **end = &position->debug_records;
    record->kind = STR("dbg_value");
    FOR_EACH (node, &declaration->operands)
        VEC_PUSH(lasting_arena(ed), &record->operands,
                 node == declaration->operands.items ? metadata_of_value(ed, value) : *node);
    while (*end) end = &(*end)->next;
    *end = record;
}
