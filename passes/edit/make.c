#include "passes/edit/make.h"

#include "passes/edit/debug.h"

static Instruction *draft(Editor *ed, Opcode opcode, const Type *type, Value *const *operands,
                          uint32_t count) {
    Instruction *inst = inst_new(ed->module, opcode, type, operands, count);
    if (!type) inst->value.type = inst_result_type(ed->module, inst);
    return inst;
}

static Instruction *place(Editor *ed, Instruction *at, Instruction *inst) {
    copy_attachment(ed, inst, at, STR("dbg"));
    return insert(ed, at->block, at, inst);
}

static Value *fold_or_place(Editor *ed, Instruction *at, Instruction *inst) {
    Value *folded = fold(ed, inst, inst->operands.items);
    return folded ? folded : &place(ed, at, inst)->value;
}

Instruction *make(Editor *ed, Instruction *at, Opcode opcode, const Type *type, Value *const *operands,
                  uint32_t count) {
    return place(ed, at, draft(ed, opcode, type, operands, count));
}

Value *make_binary(Editor *ed, Instruction *at, Opcode opcode, Flags flags, Value *a, Value *b) {
    Instruction *inst = draft(ed, opcode, NULL, (Value *[]){a, b}, 2);
    inst->flags = flags & op_info[opcode].flags;
    return fold_or_place(ed, at, inst);
}

Value *make_not(Editor *ed, Instruction *at, Value *value) {
    return make_binary(ed, at, OP_XOR, 0, value, int_constant(ed, value->type, -1));
}

Value *make_cast(Editor *ed, Instruction *at, Opcode opcode, Flags flags, Value *value, const Type *type) {
    if (value->type == type) return value;
    Instruction *inst = draft(ed, opcode, type, &value, 1);
    inst->flags = flags & op_info[opcode].flags;
    return fold_or_place(ed, at, inst);
}

Value *make_resize(Editor *ed, Instruction *at, Opcode extension, Value *value, const Type *type) {
    return make_cast(ed, at, type_scalar(type)->width < width_of(value) ? OP_TRUNC : extension, 0, value,
                     type);
}

Value *make_compare(Editor *ed, Instruction *at, Predicate predicate, Value *a, Value *b) {
    Instruction *inst = draft(ed, predicate < PREDICATE_EQ ? OP_FCMP : OP_ICMP, NULL, (Value *[]){a, b}, 2);
    inst->predicate = predicate;
    return fold_or_place(ed, at, inst);
}

Value *make_select(Editor *ed, Instruction *at, Value *condition, Value *yes, Value *no) {
    if (are_equal(yes, no)) return yes;
    return &make(ed, at, OP_SELECT, NULL, (Value *[]){condition, yes, no}, 3)->value;
}

const Type *index_type(Editor *ed, const Value *pointer) {
    return type_integer(ed->types,
                        layout_pointer(ed->layout, type_scalar(pointer->type)->address_space).index_width);
}

Value *make_offset(Editor *ed, Instruction *at, Flags flags, Value *pointer, int64_t offset) {
    if (!offset) return pointer;
    Instruction *gep = draft(ed, OP_GETELEMENTPTR, NULL,
                             (Value *[]){pointer, int_constant(ed, index_type(ed, pointer), offset)}, 2);
    gep->element_type = type_integer(ed->types, 8);
    gep->flags = flags;
    if (!is_constant(pointer)) return &place(ed, at, gep)->value;
    Constant *constant = constant_new(ed->module, VALUE_EXPRESSION, gep->value.type);
    constant->expression = gep;
    return &constant->value;
}

Instruction *make_load(Editor *ed, Instruction *at, const Type *type, Value *pointer, uint64_t align) {
    Instruction *load = make(ed, at, OP_LOAD, type, &pointer, 1);
    load->align = align;
    return load;
}

Instruction *make_store(Editor *ed, Instruction *at, Value *value, Value *pointer, uint64_t align) {
    Instruction *store = make(ed, at, OP_STORE, NULL, (Value *[]){value, pointer}, 2);
    store->align = align;
    return store;
}

Instruction *make_alloca(Editor *ed, const Type *type, uint64_t align) {
    Block *entry = ed->function->blocks.items[0];
    Instruction *alloca =
                    draft(ed, OP_ALLOCA, type_pointer(ed->types, ed->layout->alloca_address_space), NULL, 0),
                *after = entry->first;
    alloca->element_type = type;
    alloca->align = align;
    while (after->opcode == OP_ALLOCA) after = after->next;
    return insert(ed, entry, after, alloca);
}

Instruction *make_phi(Editor *ed, Block *block, const Type *type) {
    Instruction *after = block->first;
    while (after && after->opcode == OP_PHI) after = after->next;
    return insert(ed, block, after, draft(ed, OP_PHI, type, NULL, 0));
}

Instruction *make_jump(Editor *ed, Block *from, Block *to) {
    return insert(ed, from, NULL, draft(ed, OP_BR, NULL, (Value *[]){&to->value}, 1));
}

static void add_suffix(Text *name, const Type *type) {
    text_add_char(name, '.');
    if (type->kind == TYPE_VECTOR)
        text_printf(name, "%sv%llu", type->is_scalable ? "nx" : "", (unsigned long long)type->length);
    type = type_scalar(type);
    if (type->kind == TYPE_POINTER)
        text_printf(name, "p%u", type->address_space);
    else
        text_printf(name, "i%u", type->width);
}

static Instruction *make_call(Editor *ed, Instruction *at, Str name, const Type *result,
                              Value *const *arguments, uint32_t count) {
    Arena *lasting = lasting_arena(ed);
    Type model = {.kind = TYPE_FUNCTION, .element = result};
    for (uint32_t i = 0; i < count; i++) VEC_PUSH(ed->arena, &model.members, arguments[i]->type);
    const Type *type = type_like(ed->types, &model);
    Global *callee = (Global *)module_find(ed->module, name);
    if (!callee) callee = &module_declare(ed->module, str_copy(lasting, name), type)->global;
    Instruction *call = draft(ed, OP_CALL, result, arguments, count);
    VEC_PUSH(lasting, &call->operands, &callee->value);
    call->call = NEW(lasting, CallSite);
    *call->call =
        (CallSite){type, .argument_count = count, .argument_attrs = NEW_ARRAY(lasting, AttrSet, count)};
    return place(ed, at, call);
}

Instruction *make_intrinsic(Editor *ed, Instruction *at, const char *name, const Type *result,
                            Value *const *arguments, uint32_t count, uint32_t overloads) {
    Text whole = {.arena = ed->arena};
    text_printf(&whole, "llvm.%s", name);
    for (uint32_t i = 0; i < overloads; i++) add_suffix(&whole, arguments[i]->type);
    return make_call(ed, at, text_str(&whole), result, arguments, count);
}

Value *make_extreme(Editor *ed, Instruction *at, Intrinsic extreme, Value *a, Value *b) {
    static const char *const names[] = {[INTRINSIC_SMAX] = "smax",
                                        [INTRINSIC_SMIN] = "smin",
                                        [INTRINSIC_UMAX] = "umax",
                                        [INTRINSIC_UMIN] = "umin"};
    return &make_intrinsic(ed, at, names[extreme], a->type, (Value *[]){a, b}, 2, 1)->value;
}

Instruction *make_transfer(Editor *ed, Instruction *at, const char *name, Value *const operands[3],
                           const uint64_t aligns[2]) {
    Text whole = {.arena = ed->arena};
    text_printf(&whole, "llvm.%s", name);
    for (uint32_t i = 0; i < 3; i++)
        if (i != 1 || operands[i]->type->kind == TYPE_POINTER) add_suffix(&whole, operands[i]->type);
    Value *arguments[] = {operands[0], operands[1], operands[2],
                          int_constant(ed, type_integer(ed->types, 1), 0)};
    Instruction *call =
        make_call(ed, at, text_str(&whole), type_plain(ed->types, TYPE_VOID), arguments, COUNT_OF(arguments));
    for (uint32_t i = 0; i < 2; i++)
        if (aligns[i])
            attrs_put(lasting_arena(ed), &call->call->argument_attrs[i],
                      (Attr){ATTR_ALIGN, .number = aligns[i]});
    return call;
}

void make_undef_fill(Editor *ed, Instruction *at, Value *pointer, uint64_t size, uint64_t align) {
    Value *operands[] = {pointer, undef_of(ed, type_integer(ed->types, 8)),
                         int_constant(ed, index_type(ed, pointer), (int64_t)size)};
    if (size <= sizeof(uint64_t))
        make_store(ed, at, undef_of(ed, type_integer(ed->types, 8 * (uint32_t)size)), pointer, align);
    else
        make_transfer(ed, at, "memset", operands, (uint64_t[]){align, 0});
}

/* Before LLVM 22 a marker also took the size, and a module has one form only. */
void make_lifetime_marker(Editor *ed, Instruction *at, Intrinsic which, Instruction *alloca) {
    bool takes_size = false;
    FOR_EACH (function, &ed->module->functions)
        takes_size |= ((*function)->intrinsic == INTRINSIC_LIFETIME_START ||
                       (*function)->intrinsic == INTRINSIC_LIFETIME_END) &&
                      (*function)->arguments.count == 2;
    Text name = {.arena = ed->arena};
    text_printf(&name, "llvm.lifetime.%s", which == INTRINSIC_LIFETIME_START ? "start" : "end");
    add_suffix(&name, alloca->value.type);
    Value *arguments[] = {int_constant(ed, type_integer(ed->types, 64), -1), &alloca->value};
    make_call(ed, at, text_str(&name), type_plain(ed->types, TYPE_VOID), arguments + !takes_size,
              1 + takes_size);
}

Instruction *copy_of_instruction(Editor *ed, const Instruction *inst) {
    Arena *lasting = lasting_arena(ed);
    Instruction *copy = arena_copy(lasting, inst, 1, sizeof *inst);
    copy->value = (Value){.kind = VALUE_INSTRUCTION, .type = inst->value.type};
    copy->block = NULL;
    copy->previous = copy->next = NULL;
    copy->debug_records = NULL;
    copy->operands = (Values){0};
    copy->metadata = (Attachments){0};
    FOR_EACH (used, &inst->operands) VEC_PUSH(lasting, &copy->operands, *used);
    FOR_EACH (attachment, &inst->metadata) VEC_PUSH(lasting, &copy->metadata, *attachment);
    if (!inst->call) return copy;
    copy->call = arena_copy(lasting, inst->call, 1, sizeof *inst->call);
    copy->call->argument_attrs =
        arena_copy(lasting, inst->call->argument_attrs, inst->call->argument_count, sizeof(AttrSet));
    return copy;
}
