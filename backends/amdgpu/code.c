#include "backends/amdgpu/code.h"

#include <assert.h>

Word gcn_register(GcnCode *code, WordKind bank, uint32_t count) {
    uint32_t first = code->words.count;
    for (uint32_t i = 0; i < count; i++)
        VEC_PUSH(code->arena, &code->words, (VirtualWord){bank, first, count, .bits = 32});
    return (Word){bank, (uint8_t)count, .number = first};
}

GcnInst *gcn_emit(GcnCode *code, GcnUnit unit, const char *name, uint32_t written, Words operands) {
    GcnInst *inst = NEW(code->arena, GcnInst);
    *inst = (GcnInst){.unit = unit,
                      .name = name,
                      .written = written,
                      .station = code->station,
                      .has_effect = !written || !word_is_register(operands.items[0]),
                      .vector_wait = GCN_NO_WAIT,
                      .other_wait = GCN_NO_WAIT};
    memcpy(inst->operands, operands.items, sizeof inst->operands);
    VEC_PUSH(code->arena, &code->list, inst);
    return inst;
}

GcnInst *gcn_control(GcnCode *code, GcnUnit unit, const char *name, uint32_t label) {
    GcnInst *inst = gcn_emit(code, unit, name, 0, (Words){0});
    inst->label = label;
    return inst;
}

void gcn_drain(GcnCode *code) { gcn_control(code, UNIT_DRAIN, NULL, 0); }

void gcn_bind(GcnCode *code, uint32_t start) {
    for (uint32_t i = start; i + 1 < code->list.count; i++) {
        code->list.items[i]->serves_next = true;
        code->list.items[i]->has_effect = false;
    }
}

void gcn_copy(GcnCode *code, Word to, Word from) {
    bool is_vector = to.kind == WORD_VECTOR;
    assert(is_vector || from.kind != WORD_VECTOR);
    GCN_EMIT(code, is_vector ? UNIT_VECTOR : UNIT_SCALAR, is_vector ? "v_mov_b32" : "s_mov_b32", 1, to, from)
        ->is_copy = to.kind == from.kind;
}

static bool is_tuple(const GcnCode *code, WordKind bank, const Word *words, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (words[i].kind != bank || words[i].number != words[0].number + i) return false;
    const VirtualWord *start = &code->words.items[words[0].number];
    uint32_t offset = words[0].number - start->first;
    return offset + count <= start->count && (bank == WORD_VECTOR || offset % count == 0);
}

Word gcn_gather(GcnCode *code, WordKind bank, const Word *words, uint32_t count) {
    if (is_tuple(code, bank, words, count)) return (Word){bank, (uint8_t)count, .number = words[0].number};
    Word tuple = gcn_register(code, bank, count);
    for (uint32_t i = 0; i < count; i++) gcn_copy(code, word_part(tuple, i), words[i]);
    return tuple;
}

Word gcn_in_vector(GcnCode *code, Word word) {
    if (word.kind == WORD_VECTOR) return word;
    Word parts[] = {word_part(word, 0),
                    word.kind == WORD_CONSTANT ? word_constant(0 - (word.number >> 31)) : word_part(word, 1)};
    Word moved = gcn_gather(code, WORD_VECTOR, parts, word.count);
    moved.is_negated = word.is_negated;
    return moved;
}

/* The long encoding has no literal, and the constant bus carries one scalar register. */
Words gcn_vector_sources(GcnCode *code, Words sources) {
    Word on_bus = {0};
    for (uint32_t i = GCN_OPERAND_LIMIT; i--;) {
        Word *source = &sources.items[i];
        bool needs_bus = source->kind == WORD_SCALAR || source->kind == WORD_NAMED;
        if (needs_bus && !on_bus.kind) on_bus = *source;
        bool has_bus =
            on_bus.kind == source->kind && on_bus.number == source->number && on_bus.count == source->count;
        if (word_is_literal(*source) || (needs_bus && !has_bus)) *source = gcn_in_vector(code, *source);
    }
    return sources;
}

Words gcn_scalar_sources(GcnCode *code, Words sources) {
    if (word_is_literal(sources.items[0]) && word_is_literal(sources.items[1]))
        sources.items[0] = gcn_gather(code, WORD_SCALAR, sources.items, 1);
    return sources;
}

Word gcn_compute(GcnCode *code, GcnUnit unit, const char *name, WordKind bank, uint32_t count,
                 Words sources) {
    sources = (unit == UNIT_VECTOR ? gcn_vector_sources : gcn_scalar_sources)(code, sources);
    Word result = gcn_register(code, bank, count);
    GCN_EMIT(code, unit, name, 1, result, sources.items[0], sources.items[1], sources.items[2]);
    return result;
}
