/* What can be worked out only when the whole file is read. */
#include "ir/limits.h"
#include "semantics/assembly/reader.h"

static const char *describe_opaque(AsmReader *r, Str expression) {
    r->statement = expression;
    r->line = source_position(r->assembly->source, location_of(r, expression.data)).line;
    return asm_describe_unread(r);
}

/* With a stack of its own, since a chain of equated symbols may be long. */
static bool resolve(AsmReader *r, SymbolRecord *first) {
    VEC(SymbolRecord *) waiting = {0};
    for (SymbolRecord *record = first; record;) {
        Str definition = record->definition;
        Evaluation result = asm_take_expression(r->assembly, &definition);
        record->is_resolving = true;
        if (result.awaited) {
            VEC_PUSH(r->arena, &waiting, record);
            record = (SymbolRecord *)r->assembly->symbols.items[result.awaited->index];
            if (!record->is_resolving) continue;
            return asm_error(r, asm_code_at(r, record->symbol.where), "'%.*s' is defined by itself",
                             STR_ARG(record->symbol.name));
        }
        if ((result.is_opaque || result.is_malformed) && !r->assembly->obstacle)
            r->assembly->obstacle = describe_opaque(r, record->definition);
        record->symbol.value = result.value;
        record->is_pending = false;
        record = waiting.count ? waiting.items[--waiting.count] : NULL;
    }
    return true;
}

static bool finish_symbol(AsmReader *r, SymbolRecord *record) {
    const AsmSymbol *symbol = &record->symbol;
    if (record->is_pending) return resolve(r, record);
    if (symbol->kind != SYMBOL_UNDEFINED || !record->is_used) return true;
    const char *at = asm_code_at(r, symbol->where);
    if (record->is_numeric)
        return asm_error(r, at, "no label '%.*s' comes after this", STR_ARG(symbol->name));
    return symbol->binding != BINDING_LOCAL || !str_starts_with(symbol->name, STR(".L")) ||
           asm_error(r, at, "the label '%.*s' is not defined", STR_ARG(symbol->name));
}

static void mark_named_by_data(AsmReader *r, const AsmSymbol *symbol) {
    if (symbol) r->assembly->symbols.items[symbol->index]->is_named_by_data = true;
}

static bool finish_deferred(AsmReader *r, const Deferred *deferred) {
    Str expression = deferred->expression;
    Evaluation result = asm_take_expression(r->assembly, &expression);
    if (deferred->sized) {
        if (!evaluation_is_number(result)) return true;
        deferred->sized->has_size = true;
        deferred->sized->symbol.size = (uint64_t)result.value.number;
        return true;
    }
    Section *section = deferred->section;
    if (result.is_opaque || result.is_malformed) {
        if (!section->section.obstacle) section->section.obstacle = describe_opaque(r, deferred->expression);
        return true;
    }
    Chunk *chunk = &section->contents.chunks.items[deferred->chunk];
    chunk->relocation->value = result.value;
    if (section->contents.role == ROLE_PROGRAM) {
        mark_named_by_data(r, result.value.symbol);
        mark_named_by_data(r, result.value.minus);
    }
    if (chunk->kind != CHUNK_RELOCATION || !value_is_number(result.value)) return true;
    chunk->kind = CHUNK_FILL;
    chunk->period = (uint32_t)chunk->size;
    chunk->pattern = (uint64_t)result.value.number;
    return asm_check_fits(r, deferred->expression.data, result.value.number, chunk->period);
}

static bool align_common(AsmReader *r, const Common *common) {
    uint64_t align = common->alignment;
    if (r->is_coff && common->section->labels.items[0]->binding == BINDING_COMMON)
        align = align < 64 ? UINT64_C(1) << align : UINT64_MAX;
    if (align > MAX_ALIGNMENT || (align & (align - 1)))
        return asm_error(r, common->at, "an alignment must be a power of two up to 2^32");
    if (align) common->section->contents.align = align;
    return true;
}

static void measure_labels(const Section *section) {
    const AsmContents *contents = &section->contents;
    uint64_t start = contents->size, end = contents->size;
    for (uint32_t i = section->labels.count; i-- > 0;) {
        AsmSymbol *label = section->labels.items[i];
        if (!label->offset) label->align = contents->align;
        if (section->section.is_code) continue;
        uint64_t bits = label->offset | contents->align;
        if (contents_are_rigid(contents, 0, label->offset)) label->align = bits & (0 - bits);
        if (str_equal(label->name, STR("."))) continue;
        if (label->offset < start) end = start;
        start = label->offset;
        if (!record_of(label)->has_size) label->size = end - start;
    }
}

static bool finish_parts(AsmReader *r) {
    FOR_EACH (symbol, &r->assembly->symbols)
        if (!finish_symbol(r, (SymbolRecord *)*symbol)) return false;
    FOR_EACH (deferred, &r->deferred)
        if (!finish_deferred(r, deferred)) return false;
    FOR_EACH (common, &r->commons)
        if (!align_common(r, common)) return false;
    FOR_EACH (section, &r->sections) measure_labels(*section);
    return asm_finish_procedures(r);
}

bool asm_finish(AsmReader *r) {
    bool is_finished = !r->assembly->obstacle && finish_parts(r);
    const char *obstacle = r->assembly->obstacle;
    if (!obstacle) return is_finished;
    FOR_EACH (statement, &r->assembly->statements) statement->obstacle = obstacle;
    FOR_EACH (section, &r->sections) (*section)->section.obstacle = obstacle;
    FOR_EACH (symbol, &r->assembly->symbols)
        if (record_of(*symbol)->is_pending) (*symbol)->value = (AsmValue){0};
    return true;
}
