/* semantics/x86_64/decode.c: what the text of an instruction says: its prefixes, its symbols, and whether it
 * can be encoded at all. */
#include "semantics/x86_64/row.h"

#include <ctype.h>

/* In lower case, with one space after each prefix. */
static Str mnemonic_of(Arena *arena, const AsmStatement *statement) {
    Text text = {.arena = arena};
    bool is_after_gap = false;
    for (size_t i = 0; i < statement->mnemonic.size; i++) {
        unsigned char c = (unsigned char)statement->mnemonic.data[i];
        if (is_after_gap && !isspace(c) && text.size) text_add_char(&text, ' ');
        is_after_gap = isspace(c);
        if (!is_after_gap) text_add_char(&text, (char)tolower(c));
    }
    return text_str(&text);
}

static X86Instruction unsupported(const char *obstacle) {
    return (X86Instruction){.control = X86_UNSUPPORTED, .obstacle = obstacle};
}

static bool is_extended(X86Register reg) { return reg >= X86_R8 && reg <= X86_R15; }

/* With a REX prefix, the numbers of ah, ch, dh and bh name other registers. */
static bool mixes_high_byte_with_rex(const X86Decoded *decoded) {
    bool has_high_byte = false, has_rex = false;
    for (uint32_t i = 0; i < decoded->count; i++) {
        const X86Operand *operand = &decoded->operands[i];
        has_rex |= is_extended(operand->reg) || is_extended(operand->index);
        if (operand->kind != OPERAND_GENERAL) continue;
        has_high_byte |= operand->low != 0;
        has_rex |= operand->width == 64 || (operand->width == 8 && operand->reg > X86_RBX);
    }
    return has_high_byte && has_rex;
}

static bool is_thread_modifier(AsmModifier modifier) {
    return modifier == MODIFIER_GOTTPOFF || modifier == MODIFIER_TPOFF || modifier == MODIFIER_TLSGD ||
           modifier == MODIFIER_TLSLD || modifier == MODIFIER_DTPOFF;
}

/* A thread-local symbol is named with a modifier of that kind, and no other symbol is. */
static bool suits_its_section(AsmValue value) {
    if (value.minus) return false;
    if (!value.symbol) return value.modifier == MODIFIER_NONE;
    return !value.symbol->section ||
           value.symbol->section->is_thread_local == is_thread_modifier(value.modifier);
}

static bool is_transfer(X86Control control) {
    return control == X86_JUMPS || control == X86_BRANCHES || control == X86_CALLS;
}

static bool make_slot(const X86Decoded *decoded, X86Operand *operand) {
    uint32_t traits = decoded->row->traits;
    bool is_written = operand == &decoded->operands[decoded->count - 1] && !(traits & KEEPS_OPERANDS);
    operand->kind = OPERAND_SLOT;
    return !is_written && !(traits & (ALWAYS_LOCKED | ADDRESS_ONLY | REACHES_FURTHER)) &&
           operand->width <= 64 && !operand->value.number;
}

/* False if the linker would not give the operand the value that x86_step does. */
static bool resolve(const X86Decoded *decoded, X86Operand *operand) {
    AsmValue value = operand->value;
    if (!suits_its_section(value)) return false;
    if (operand->is_in_fs && (operand->is_rip_relative || decoded->row->traits & ADDRESS_ONLY)) return false;
    switch (value.modifier) {
    case MODIFIER_NONE:
        if (operand->is_in_fs && !value.symbol && !value.number && operand->reg == X86_NO_REGISTER &&
            operand->index == X86_NO_REGISTER)
            return make_slot(decoded, operand);
        return value.symbol || !operand->is_rip_relative;
    case MODIFIER_PLT: return is_transfer(decoded->row->control) && !operand->is_starred;
    case MODIFIER_GOTPCREL:
    case MODIFIER_GOTTPOFF: return operand->is_rip_relative && make_slot(decoded, operand);
    case MODIFIER_TPOFF:
    case MODIFIER_DTPOFF: return !operand->is_rip_relative;
    default: return false;
    }
}

static bool name_symbols(X86Instruction *instruction) {
    X86Decoded *decoded = instruction->decoded;
    for (uint32_t i = 0; i < decoded->count; i++) {
        X86Operand *operand = &decoded->operands[i];
        AsmValue value = operand->value;
        if (!resolve(decoded, operand)) return false;
        if (!value.symbol) continue;
        bool is_thread_local = is_thread_modifier(value.modifier);
        if (is_transfer(instruction->control) &&
            (!operand->is_starred || value.modifier == MODIFIER_GOTPCREL)) {
            if (is_thread_local) return false;
            instruction->target = value.symbol;
        } else if (instruction->named) {
            instruction->also_named = value.symbol;
            instruction->also_names_thread_local = is_thread_local;
        } else {
            instruction->named = value.symbol;
            instruction->names_thread_local = is_thread_local;
        }
    }
    return true;
}

/* False if the prefix is not allowed. */
static bool settle_lock(X86Decoded *decoded, bool has_prefix) {
    bool has_memory = false;
    for (uint32_t i = 0; i < decoded->count; i++) has_memory |= decoded->operands[i].kind == OPERAND_MEMORY;
    if (decoded->row->traits & ALWAYS_LOCKED)
        decoded->is_locked = has_memory;
    else if (has_prefix && decoded->row->traits & LOCKABLE)
        decoded->is_locked = decoded->operands[decoded->count - 1].kind == OPERAND_MEMORY;
    return decoded->is_locked || !has_prefix;
}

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
    Str mnemonic = mnemonic_of(arena, statement);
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
        !suits_its_section(from->value) || to->kind != OPERAND_GENERAL || to->reg != X86_RDI ||
        to->width != 64 || to->is_starred)
        return false;
    for (size_t i = 0; i < COUNT_OF(requests); i++)
        if (requests[i].modifier == from->value.modifier &&
            requests[i].callee_modifier == callee->value.modifier &&
            is_spelled(arena, first, requests[i].lea) && is_spelled(arena, second, requests[i].call))
            return !has_label(assembly, statement + 1);
    return false;
}

/* The call does the work of both instructions. */
static bool decode_request(Arena *arena, const Assembly *assembly, uint32_t statement,
                           X86Instruction *result) {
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

X86Instruction x86_decode(Arena *arena, const Assembly *assembly, uint32_t statement) {
    const AsmStatement *text = &assembly->statements.items[statement];
    if (text->obstacle) return unsupported(text->obstacle);
    X86Decoded *decoded = NEW(arena, X86Decoded);
    X86Instruction result = {.decoded = decoded};
    bool is_read = x86_read_operands(assembly, text->operands, decoded), is_known;
    if (is_read && decode_request(arena, assembly, statement, &result)) return result;

    Str whole = mnemonic_of(arena, text), lock = STR("lock ");
    bool has_lock = str_starts_with(whole, lock);
    bool fits = x86_match_row(has_lock ? str_after(whole, lock.size) : whole, decoded, &is_known);
    if (!is_known) return unsupported(arena_printf(arena, "the instruction %.*s", STR_ARG(whole)));
    result.control = decoded->row->control;
    if (is_read && fits && !mixes_high_byte_with_rex(decoded) && settle_lock(decoded, has_lock) &&
        name_symbols(&result))
        return result;
    return unsupported(arena_printf(arena, "the instruction %.*s with the operands '%.*s'", STR_ARG(whole),
                                    STR_ARG(text->operands)));
}
