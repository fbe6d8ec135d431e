/* Symbols: where they are named, defined and described. */
#include "semantics/assembly/reader.h"

static SymbolRecord *new_symbol(AsmReader *r, Str name, const char *at) {
    SymbolRecord *record = NEW(r->arena, SymbolRecord);
    record->symbol = (AsmSymbol){.name = name, .index = r->assembly->symbols.count, .align = 1};
    record->symbol.where = location_of(r, at);
    record->symbol.statement = NO_STATEMENT;
    VEC_PUSH(r->arena, &r->assembly->symbols, &record->symbol);
    return record;
}

SymbolRecord *asm_symbol_spelled(AsmReader *r, Str spelling) {
    Str name = spelling;
    bool has_escapes = memchr(spelling.data, '\\', spelling.size) != NULL;
    if (has_escapes) {
        Text unescaped = {.arena = r->arena};
        for (Str rest = spelling; rest.size;) {
            char character = '\\';
            if (!asm_take_character(&rest, &character)) rest = str_after(rest, 1);
            text_add_char(&unescaped, character);
        }
        name = text_str(&unescaped);
    }
    SymbolRecord *record = strmap_get(&r->assembly->by_name, name);
    if (!record) {
        record = new_symbol(r, name, spelling.data);
        strmap_put(r->arena, &r->assembly->by_name, name, record);
    }
    if (has_escapes) strmap_put(r->arena, &r->assembly->text->by_spelling, spelling, record);
    return record;
}

SymbolRecord *asm_symbol(AsmReader *r) {
    Str spelling;
    if (asm_take_name(&r->rest, &spelling)) return asm_symbol_spelled(r, spelling);
    asm_error(r, r->rest.data, "expected a symbol");
    return NULL;
}

static void place(AsmReader *r, Section *section, SymbolRecord *record, const char *at) {
    AsmSymbol *symbol = &record->symbol;
    symbol->kind = section->section.is_code ? SYMBOL_CODE : SYMBOL_DATA;
    symbol->where = location_of(r, at);
    symbol->section = &section->section;
    symbol->offset = section->contents.size;
    if (section->code_align && section->aligned_offset == symbol->offset) symbol->align = section->code_align;
    VEC_PUSH(r->arena, &section->labels, symbol);
}

SymbolRecord *asm_label_here(AsmReader *r) {
    SymbolRecord *record = new_symbol(r, STR("."), r->statement.data);
    place(r, r->in.current, record, r->statement.data);
    return record;
}

static bool check_is_new(AsmReader *r, const AsmSymbol *symbol, const char *at) {
    if (symbol->kind == SYMBOL_UNDEFINED) return true;
    return !r->assembly->obstacle &&
           asm_error(r, at, "'%.*s' is already defined on line %u", STR_ARG(symbol->name),
                     source_position(r->assembly->source, symbol->where).line);
}

bool asm_define_label(AsmReader *r, Str spelling) {
    if (str_equal(spelling, STR("."))) return asm_error(r, spelling.data, "'.' cannot be a label");
    SymbolRecord *record = asm_symbol_spelled(r, spelling);
    if (!check_is_new(r, &record->symbol, spelling.data)) return false;
    place(r, r->in.current, record, spelling.data);
    return true;
}

static NumericLabel *numeric_label(AsmReader *r, Str digits) {
    NumericLabel *label = strmap_get(&r->numeric_labels, digits);
    if (!label) strmap_put(r->arena, &r->numeric_labels, digits, label = NEW(r->arena, NumericLabel));
    return label;
}

static SymbolRecord *next_numeric_label(AsmReader *r, Str digits) {
    NumericLabel *label = numeric_label(r, digits);
    if (!label->forward) label->forward = new_symbol(r, digits, digits.data);
    label->forward->is_numeric = true;
    return label->forward;
}

bool asm_define_numeric_label(AsmReader *r, Str digits) {
    for (size_t i = 0; i < digits.size; i++)
        if (!is_decimal(digits.data[i])) return asm_error(r, digits.data, "a name cannot start with a digit");
    if (digits.size > 1 && digits.data[0] == '0') return asm_obstruct_file(r); /* octal to some */
    SymbolRecord *record = next_numeric_label(r, digits);
    *numeric_label(r, digits) = (NumericLabel){.backward = record};
    place(r, r->in.current, record, digits.data);
    return true;
}

static void bind(AsmReader *r, const char *at, SymbolRecord *record) {
    intmap_put_pointer(r->arena, &r->assembly->text->bound, (uint64_t)(at - r->code), record);
}

static bool note_number(AsmReader *r, Str *text) {
    uint64_t number;
    if (asm_take_number(text, &number)) return true;
    Str word = asm_take_word(text);
    if (!word.size) return asm_error(r, word.data, "this is no character");
    if (!is_numeric_reference(word))
        return asm_error(r, word.data, "'%.*s' is no number of at most 64 bits", STR_ARG(word));
    Str digits = {word.data, word.size - 1};
    SymbolRecord *record =
        word.data[digits.size] == 'f' ? next_numeric_label(r, digits) : numeric_label(r, digits)->backward;
    if (!record) return asm_error(r, word.data, "no label '%.*s' comes before this", STR_ARG(digits));
    record->is_used = true;
    bind(r, word.data, record);
    return true;
}

static void note_name(AsmReader *r, const char *at, Str spelling) {
    bool is_here = str_equal(spelling, STR("."));
    SymbolRecord *record = is_here ? asm_label_here(r) : asm_symbol_spelled(r, spelling);
    if (is_here || record->symbol.kind == SYMBOL_EQUATED) bind(r, at, record);
    if (record->symbol.kind == SYMBOL_UNDEFINED) {
        if (!record->is_used) record->symbol.where = location_of(r, at);
        record->is_used_early = true;
    }
    record->is_used = true;
}

bool asm_note_names(AsmReader *r, Str operands) {
    for (char c, previous = 0; (c = peek(&operands)); previous = c) {
        const char *at = operands.data;
        Str spelling;
        if (is_decimal(c) || c == '\'') {
            if (!note_number(r, &operands)) return false;
        } else if ((c == '$' && previous != '(' && r->statement.data[0] != '.') ||
                   !(is_name_part(c) || c == '"' || c == '@') || !asm_take_name(&operands, &spelling)) {
            if (operands.data == at) operands = str_after(operands, 1);
            bool names_no_symbol = c == '@' || c == '{' || c == r->dialect->register_sigil;
            if (!names_no_symbol || !operands.size || !is_letter(operands.data[0])) continue;
            Str word = asm_take_word(&operands);
            if (c != '@') asm_lower(r, word);
        } else {
            note_name(r, at, spelling);
        }
    }
    return true;
}

bool asm_expression(AsmReader *r, Evaluation *result, Str *spelling) {
    peek(&r->rest);
    const char *start = r->rest.data;
    *result = asm_take_expression(r->assembly, &r->rest);
    *spelling = (Str){start, (size_t)(r->rest.data - start)};
    return !result->is_malformed || asm_error(r, r->rest.data, "expected an expression");
}

bool asm_number(AsmReader *r, int64_t *number, bool *is_known) {
    Evaluation result;
    Str spelling;
    if (!asm_expression(r, &result, &spelling)) return false;
    *is_known &= evaluation_is_number(result);
    *number = result.value.number;
    return true;
}

bool asm_equate(AsmReader *r, Str spelling) {
    if (str_equal(spelling, STR("."))) return asm_obstruct_file(r);
    Evaluation result;
    Str definition;
    if (!asm_note_names(r, r->rest) || !asm_expression(r, &result, &definition)) return false;
    SymbolRecord *record = asm_symbol_spelled(r, spelling);
    if (record->symbol.kind == SYMBOL_EQUATED) {
        /* Assemblers differ on which value an earlier use has. */
        if (record->is_used_early || record->symbol.binding != BINDING_LOCAL) return asm_obstruct_file(r);
        record = new_symbol(r, record->symbol.name, spelling.data);
        record->is_redefined = true;
        strmap_put(r->arena, &r->assembly->by_name, record->symbol.name, record);
    }
    if (!check_is_new(r, &record->symbol, spelling.data)) return false;
    record->symbol.kind = SYMBOL_EQUATED;
    record->symbol.where = location_of(r, spelling.data);
    record->symbol.value = result.value;
    record->is_pending = !evaluation_is_number(result);
    record->definition = definition;
    return true;
}

/* ".set" name "," expression */
bool directive_set(AsmReader *r, uint32_t variant) {
    (void)variant;
    Str spelling;
    if (!asm_take_name(&r->rest, &spelling)) return asm_error(r, r->rest.data, "expected a symbol");
    return asm_expect(r, ',') && asm_equate(r, spelling);
}

/* ".globl" name {"," name} */
bool directive_binding(AsmReader *r, uint32_t variant) {
    do {
        SymbolRecord *record = asm_symbol(r);
        if (!record) return false;
        AsmBinding *binding = &record->symbol.binding;
        if (*binding == BINDING_COMMON && variant != BINDING_GLOBAL) return asm_obstruct_file(r);
        if (variant != BINDING_GLOBAL || *binding == BINDING_LOCAL) *binding = (AsmBinding)variant;
        record->is_declared_local = variant == BINDING_LOCAL;
    } while (take_char(&r->rest, ','));
    return true;
}

/* ".hidden" name {"," name} */
bool directive_visibility(AsmReader *r, uint32_t variant) {
    do {
        SymbolRecord *record = asm_symbol(r);
        if (!record) return false;
        record->symbol.visibility = (AsmVisibility)variant;
    } while (take_char(&r->rest, ','));
    return true;
}

/* ".size" name "," expression */
bool directive_size(AsmReader *r, uint32_t variant) {
    (void)variant;
    Deferred size = {.sized = asm_symbol(r)};
    Evaluation result;
    if (!size.sized || !asm_expect(r, ',')) return false;
    /* Nothing runs it, so it may name a label that an editor dropped. */
    if (size.sized->symbol.kind == SYMBOL_CODE) {
        r->rest = str_after(r->rest, r->rest.size);
        return true;
    }
    if (!asm_note_names(r, r->rest) || !asm_expression(r, &result, &size.expression)) return false;
    VEC_PUSH(r->arena, &r->deferred, size);
    return true;
}

/* ".type" name "," type, or in COFF ".type" number */
bool directive_type(AsmReader *r, uint32_t variant) {
    (void)variant;
    uint64_t number;
    if (asm_take_number(&r->rest, &number)) return true;
    SymbolRecord *record = asm_symbol(r);
    if (!record) return false;
    take_char(&r->rest, ',');
    Str type;
    if (!take_char(&r->rest, '@')) take_char(&r->rest, '%');
    if (!asm_take_name(&r->rest, &type)) return asm_error(r, r->rest.data, "expected a symbol's type");
    record->symbol.is_indirect |= word_is_among(type, " gnu_indirect_function STT_GNU_IFUNC ");
    if (str_equal(type, STR("gnu_unique_object"))) record->symbol.binding = BINDING_WEAK;
    return true;
}

/* ".comm" name "," size ["," alignment]. The variant is the binding. */
bool directive_common(AsmReader *r, uint32_t variant) {
    peek(&r->rest);
    const char *at = r->rest.data;
    SymbolRecord *record = asm_symbol(r);
    int64_t size, alignment = 0;
    bool is_known = true;
    if (!record || !asm_expect(r, ',') || !asm_note_names(r, r->rest)) return false;
    if (!asm_number(r, &size, &is_known)) return false;
    if (take_char(&r->rest, ',') && !asm_number(r, &alignment, &is_known)) return false;
    if (!is_known || record->symbol.binding == BINDING_WEAK) return asm_obstruct_file(r);
    if ((uint64_t)size > MAX_SECTION_BYTES) return asm_error(r, at, "its size is out of range");
    if (!check_is_new(r, &record->symbol, at)) return false;
    Section *section = asm_new_section(r, STR(".bss"));
    place(r, section, record, at);
    contents_add(r->arena, &section->contents, (Chunk){CHUNK_FILL, .period = 1, .size = (uint64_t)size});
    record->symbol.size = (uint64_t)size;
    record->has_size = true;
    if (variant == BINDING_COMMON && !record->is_declared_local) record->symbol.binding = BINDING_COMMON;
    VEC_PUSH(r->arena, &r->commons, (Common){section, (uint64_t)alignment, at});
    return true;
}
