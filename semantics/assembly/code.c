/* Instructions and their prefixes, and what stands in for all that is not read. */
#include "semantics/assembly/reader.h"

static void add_statement(AsmReader *r, AsmStatement statement) {
    Section *section = r->in.current;
    uint32_t index = r->assembly->statements.count;
    statement.section = &section->section;
    statement.next = NO_STATEMENT;
    statement.follows_padding = section->code_align && section->aligned_offset == section->contents.size;
    statement.unwind = asm_unwind_row(r);
    VEC_PUSH(r->arena, &r->assembly->statements, statement);
    if (section->last_statement != NO_STATEMENT)
        r->assembly->statements.items[section->last_statement].next = index;
    section->last_statement = index;
    section->contents.size++;
    while (section->placed_labels < section->labels.count)
        section->labels.items[section->placed_labels++]->statement = index;
}

static AsmStatement statement_here(const AsmReader *r) {
    return (AsmStatement){.where = location_of(r, r->statement.data), .line = r->line, .text = r->statement};
}

void asm_end_prefix(AsmReader *r) {
    if (!r->prefix.mnemonic.size) return;
    r->prefix.obstacle = arena_printf(r->arena, "the prefix `%.*s` on line %u is parted from its instruction",
                                      STR_ARG(r->prefix.mnemonic), r->prefix.line);
    add_statement(r, r->prefix);
    r->prefix = (AsmStatement){0};
}

static bool skip_rest(AsmReader *r) {
    r->rest = str_after(r->rest, r->rest.size);
    return true;
}

bool asm_obstruct_section(AsmReader *r) {
    AsmSection *section = &r->in.current->section;
    if (section->is_code) {
        asm_end_prefix(r);
        AsmStatement statement = statement_here(r);
        Str rest = r->statement;
        statement.mnemonic = asm_take_word(&rest);
        statement.operands = str_after(rest, rest.size);
        statement.obstacle = asm_describe_unread(r);
        add_statement(r, statement);
    } else if (!section->obstacle) {
        section->obstacle = asm_describe_unread(r);
    }
    return skip_rest(r);
}

bool asm_obstruct_file(AsmReader *r) {
    if (!r->assembly->obstacle) r->assembly->obstacle = asm_describe_unread(r);
    return skip_rest(r);
}

static Str joined(AsmReader *r, Str first, Str second) {
    return first.size ? str_of(arena_printf(r->arena, "%.*s %.*s", STR_ARG(first), STR_ARG(second))) : second;
}

/* instruction = {prefix} [mnemonic operands] */
bool asm_instruction(AsmReader *r) {
    enum { LONGEST_PREFIXES = 64 };
    char first = peek(&r->rest);
    if (!is_letter(first) && first != '{' && first != '_')
        return asm_error(r, r->rest.data, "expected a label, a directive or an instruction");
    if (first == '{' || !r->in.current->section.is_code) return asm_obstruct_section(r);
    AsmStatement statement = r->prefix.mnemonic.size ? r->prefix : statement_here(r);
    if (r->prefix.mnemonic.size) statement.text = joined(r, statement.text, r->statement);
    bool is_prefix = true;
    while (is_prefix && peek(&r->rest)) {
        Str word = asm_lower(r, asm_take_word(&r->rest));
        if (!word.size || statement.mnemonic.size > LONGEST_PREFIXES) return asm_obstruct_section(r);
        is_prefix = word_is_among(word, r->dialect->prefixes);
        statement.mnemonic = joined(r, statement.mnemonic, word);
    }
    peek(&r->rest);
    statement.operands = r->rest;
    r->prefix = is_prefix ? statement : (AsmStatement){0};
    if (is_prefix) return true;
    bool is_fine = asm_note_names(r, r->assembly->dialect == DIALECT_AMDGPU ? asm_gpu_named_part(&statement)
                                                                            : statement.operands);
    add_statement(r, statement);
    return is_fine;
}
