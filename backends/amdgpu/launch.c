/* What a wave starts with: its input registers, its arguments, and the set-up of scratch memory. */
#include "backends/amdgpu/selector.h"

enum { MOST_ARGUMENT_BYTES = 1 << 19 };

#define AS_WORDS(name, words, directive) words,
static const uint32_t input_words[INPUT_COUNT] = {GCN_INPUTS(AS_WORDS)};
#undef AS_WORDS

uint64_t gcn_hidden_offset(const GcnSelector *s) { return (s->explicit_bytes + 7) / 8 * 8; }

static void load_argument(GcnSelector *s, const Argument *argument) {
    const Attr *byref = attrs_find(&argument->attrs, ATTR_BYREF),
               *align = attrs_find(&argument->attrs, ATTR_ALIGN);
    const Type *type = byref ? byref->type : argument->value.type;
    ArgumentPlace *place = &s->arguments[argument->value.index];
    if (!type->is_sized || layout_alloc_size(s->layout, type) > MOST_ARGUMENT_BYTES) {
        gcn_refuse(s, "an argument of this type");
        return;
    }
    place->size = layout_alloc_size(s->layout, type);
    place->align = byref && align ? align->number : layout_abi_align(s->layout, type);
    place->offset = (s->explicit_bytes + place->align - 1) / place->align * place->align;
    s->explicit_bytes = place->offset + place->size;
    if (place->align > s->argument_align) s->argument_align = place->align;
    if (s->explicit_bytes > MOST_ARGUMENT_BYTES) gcn_refuse(s, "arguments of this size");
    if (!s->plan.is_used[argument->value.index]) return;
    gcn_leaves(s, argument->value.type);
    if (s->has_failed) return;
    Number segment = number_in(s->inputs[INPUT_ARGUMENTS]);
    if (byref) {
        if (argument->value.type->address_space != SPACE_CONSTANT)
            gcn_refuse(s, "a byref argument outside address space 4");
        gcn_define(s, &argument->value,
                   gcn_single(s, gcn_with_constant(&s->code, OP_ADD, segment, place->offset)));
        return;
    }
    uint32_t skipped = place->offset % 4,
             count = (uint32_t)(skipped + layout_store_size(s->layout, type) + 3) / 4;
    gcn_define(s, &argument->value,
               gcn_unpack(s, type, gcn_scalar_load(s, segment, place->offset - skipped, count), skipped));
}

void gcn_enter(GcnSelector *s) {
    for (GcnInput input = 0; input < INPUT_COUNT; input++)
        s->inputs[input] =
            gcn_register(&s->code, input < INPUT_ITEM_X ? WORD_SCALAR : WORD_VECTOR, input_words[input]);
    s->arguments = NEW_ARRAY(s->code.arena, ArgumentPlace, s->source->arguments.count);
    s->argument_align = 4;
    FOR_EACH (argument, &s->source->arguments) load_argument(s, *argument);
}

static void add_wave_offset(GcnSelector *s, Word base, Word low, Word high) {
    GCN_EMIT(&s->code, UNIT_SCALAR, "s_add_u32", 1, low, word_part(base, 0), s->inputs[INPUT_WAVE_OFFSET]);
    GCN_EMIT(&s->code, UNIT_SCALAR, "s_addc_u32", 1, high, word_part(base, 1), word_constant(0));
}

static void set_up_memory(GcnSelector *s) {
    GcnCode *code = &s->code;
    Word scratch = s->inputs[INPUT_SCRATCH], flat = s->inputs[INPUT_FLAT_SCRATCH];
    Word low = word_named("flat_scratch_lo"), high = word_named("flat_scratch_hi");
    if (s->uses_scratch) add_wave_offset(s, scratch, word_part(scratch, 0), word_part(scratch, 1));
    if (code->chip == CHIP_GFX900) {
        if (s->uses_flat) add_wave_offset(s, flat, low, high);
        return;
    }
    if (s->uses_flat) {
        Word start = gcn_word_operation(code, OP_ADD, word_part(flat, 0), s->inputs[INPUT_WAVE_OFFSET]);
        GCN_EMIT(code, UNIT_SCALAR, "s_lshr_b32", 1, high, start, word_constant(8));
        gcn_copy(code, low, word_part(flat, 1));
    }
    if (s->uses_flat || s->uses_lds) gcn_copy(code, word_named("m0"), word_constant(UINT32_MAX));
}

static void place_inputs(GcnSelector *s, const bool *is_read) {
    GcnCode *code = &s->code;
    for (GcnInput input = 0; input < INPUT_COUNT; input++)
        for (uint32_t i = 0; i < input_words[input]; i++)
            s->is_enabled[input] |= is_read[s->inputs[input].number + i];
    s->is_enabled[INPUT_WAVE_OFFSET] |= s->private_bytes > 0;
    /* The hardware always gives the first work-item id, and the third only with the second. */
    s->is_enabled[INPUT_SCRATCH] |= s->is_enabled[INPUT_WAVE_OFFSET];
    s->is_enabled[INPUT_GROUP_X] = s->is_enabled[INPUT_ITEM_X] = true;
    s->is_enabled[INPUT_ITEM_Y] |= s->is_enabled[INPUT_ITEM_Z];
    for (GcnInput input = 0; input < INPUT_COUNT; input++)
        for (uint32_t i = 0; s->is_enabled[input] && i < input_words[input]; i++) {
            VirtualWord *word = &code->words.items[s->inputs[input].number + i];
            word->is_input = true;
            word->place = word->bank == WORD_SCALAR ? code->scalar_count++ : code->vector_count++;
        }
}

void gcn_finish_entry(GcnSelector *s) {
    GcnCode *code = &s->code;
    GcnCode body = *code;
    code->list.items = NULL;
    code->list.count = code->list.capacity = code->station = 0;
    set_up_memory(s);
    FOR_EACH (inst, &body.list) VEC_PUSH(code->arena, &code->list, *inst);
    place_inputs(s, gcn_remove_dead_code(code));
}
