/* semantics/x86_64/sequence.c: instructions that are only understood together with their neighbours. */
#include "semantics/x86_64/decode.h"

#include <ctype.h>

/* The linker rewrites these sequences byte by byte, so the padding belongs to them. */
static const struct {
    AsmModifier modifier, callee_modifier;
    const char *lea, *call;
} requests[] = {
    {MODIFIER_TLSGD, MODIFIER_PLT, "data16 lea", "data16 data16 rex64 call"},
    {MODIFIER_TLSGD, MODIFIER_GOTPCREL, "data16 lea", "data16 rex64 call"},
    {MODIFIER_TLSLD, MODIFIER_PLT, "lea", "call"},
    {MODIFIER_TLSLD, MODIFIER_GOTPCREL, "lea", "call"},
};

static bool is_spelled(Arena *arena, const AsmStatement *statement, const char *name) {
    Str mnemonic = x86_mnemonic(arena, statement);
    if (mnemonic.size && mnemonic.data[mnemonic.size - 1] == 'q') mnemonic.size--;
    return !statement->obstacle && str_equal(mnemonic, str_of(name));
}

static bool has_label(const Assembly *assembly, uint32_t statement) {
    for (size_t i = 0; i < assembly->symbols.count; i++) {
        const AsmSymbol *symbol = assembly->symbols.items[i];
        if (symbol->kind == SYMBOL_CODE && symbol->statement == statement) return true;
    }
    return false;
}

/* request = "lea" symbol ("@TLSGD" | "@TLSLD") "(%rip), %rdi" "call" __tls_get_addr */
static bool starts_request(Arena *arena, const Assembly *assembly, uint32_t statement, X86Decoded *lea) {
    const AsmStatement *first = &assembly->statements.items[statement], *second = first + 1;
    X86Decoded call = {0};
    *lea = (X86Decoded){0};
    if (first->next != statement + 1 || !x86_read_operands(assembly, second->operands, &call) ||
        !x86_read_operands(assembly, first->operands, lea) || call.count != 1 || lea->count != 2)
        return false;
    const X86Operand *callee = &call.operands[0], *from = &lea->operands[0], *to = &lea->operands[1];
    bool is_through_got = callee->value.modifier == MODIFIER_GOTPCREL;
    if (callee->kind != OPERAND_MEMORY || !callee->value.symbol || callee->value.number ||
        callee->value.minus || !str_equal(callee->value.symbol->name, STR("__tls_get_addr")) ||
        callee->value.symbol->kind != SYMBOL_UNDEFINED || callee->is_in_fs ||
        callee->reg != X86_NO_REGISTER || callee->index != X86_NO_REGISTER ||
        callee->is_starred != is_through_got || callee->is_rip_relative != is_through_got)
        return false;
    if (!from->is_rip_relative || from->is_in_fs || from->is_starred || from->value.number ||
        !x86_suits_its_section(from->value) || to->kind != OPERAND_GENERAL || to->reg != X86_RDI ||
        to->width != 64 || to->is_starred)
        return false;
    for (size_t i = 0; i < COUNT_OF(requests); i++)
        if (requests[i].modifier == from->value.modifier &&
            requests[i].callee_modifier == callee->value.modifier &&
            is_spelled(arena, first, requests[i].lea) && is_spelled(arena, second, requests[i].call))
            return !has_label(assembly, statement + 1);
    return false;
}

bool x86_decode_request(Arena *arena, const Assembly *assembly, uint32_t statement, X86Instruction *result) {
    static const X86Row waits = {.mnemonic = "lea"};
    const AsmValue *value = &result->decoded->operands[0].value;
    bool is_call = value->symbol && str_equal(value->symbol->name, STR("__tls_get_addr"));
    if (is_call ? !statement : value->modifier != MODIFIER_TLSGD && value->modifier != MODIFIER_TLSLD)
        return false;
    X86Decoded lea;
    if (!starts_request(arena, assembly, statement - is_call, &lea)) return false;
    *result->decoded = lea;
    result->decoded->row = is_call ? &x86_thread_local_request : &waits;
    result->named = value->symbol;
    result->names_thread_local = true;
    result->is_hidden_call = is_call;
    return true;
}

enum { MOST_REPEATS = 512, FURTHEST_COUNT = 8 };

/* The operands that llc spells out, without their spaces. */
static bool has_string_operands(Arena *arena, const AsmStatement *statement, const X86Row *row) {
    Text text = {.arena = arena};
    for (size_t i = 0; i < statement->operands.size; i++)
        if (!isspace((unsigned char)statement->operands.data[i]))
            text_add_char(&text, statement->operands.data[i]);
    const char *usual = strstr(row->mnemonic, "movs")
                            ? "(%rsi),%es:(%rdi)"
                            : arena_printf(arena, "%%%s,%%es:(%%rdi)", x86_part_name(X86_RAX, row->lane));
    return !text.size || str_equal(text_str(&text), str_of(usual));
}

static bool writes_only_its_last_operand(const X86Row *row) {
    static const char *const stems[] = {"mov", "lea", "add", "sub", "xor"};
    for (size_t i = 0; i < COUNT_OF(stems); i++)
        if (str_starts_with(str_of(row->mnemonic), str_of(stems[i]))) return true;
    return false;
}

bool x86_find_repeats(Arena *arena, const Assembly *assembly, uint32_t statement, X86Decoded *decoded) {
    if (!has_string_operands(arena, &assembly->statements.items[statement], decoded->row)) return false;
    for (uint32_t at = statement; at && statement - at < FURTHEST_COUNT; at--) {
        const AsmStatement *text = &assembly->statements.items[at - 1];
        X86Decoded before = {0};
        bool is_known;
        if (text->next != at || text->obstacle || has_label(assembly, at) ||
            !x86_read_operands(assembly, text->operands, &before) ||
            !x86_match_row(x86_mnemonic(arena, text), &before, &is_known) || before.count != 2 ||
            !writes_only_its_last_operand(before.row))
            return false;
        const X86Operand *from = &before.operands[0], *to = &before.operands[1];
        if (to->kind != OPERAND_GENERAL || to->reg != X86_RCX) continue;
        decoded->code = (uint32_t)from->value.number;
        return strcmp(before.row->mnemonic, "mov") == 0 && to->width >= 32 &&
               from->kind == OPERAND_IMMEDIATE && !from->value.symbol && !from->value.minus &&
               (uint64_t)from->value.number <= MOST_REPEATS;
    }
    return false;
}
