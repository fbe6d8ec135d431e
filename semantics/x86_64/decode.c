/* semantics/x86_64/decode.c: what the text of an instruction says: its prefixes, its symbols, and whether it
 * can be encoded at all. */
#include "semantics/x86_64/decode.h"

#include <ctype.h>

Str x86_mnemonic(Arena *arena, const AsmStatement *statement) {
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

bool x86_suits_its_section(AsmValue value) {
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
    if (!x86_suits_its_section(value)) return false;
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

X86Instruction x86_decode(Arena *arena, const Assembly *assembly, uint32_t statement) {
    const AsmStatement *text = &assembly->statements.items[statement];
    if (text->obstacle) return unsupported(text->obstacle);
    X86Decoded *decoded = NEW(arena, X86Decoded);
    X86Instruction result = {.decoded = decoded};
    bool is_read = x86_read_operands(assembly, text->operands, decoded), is_known;
    if (is_read && x86_decode_request(arena, assembly, statement, &result)) return result;

    Str whole = x86_mnemonic(arena, text), lock = STR("lock ");
    /* Win64 marks a tail call so, for its unwinder. */
    if (str_equal(whole, STR("rex64 jmpq"))) whole = STR("jmpq");
    bool has_lock = str_starts_with(whole, lock);
    if (!is_read) *decoded = (X86Decoded){0};
    bool fits = x86_match_row(has_lock ? str_after(whole, lock.size) : whole, decoded, &is_known);
    if (!is_known) return unsupported(arena_printf(arena, "the instruction %.*s", STR_ARG(whole)));
    result.control = decoded->row->control;
    if (fits && !has_lock && decoded->row->traits & REPEATS)
        return x86_find_repeats(arena, assembly, statement, decoded)
                   ? result
                   : unsupported(arena_printf(arena,
                                              "the instruction %.*s with a count that is not a small "
                                              "constant, or with unusual operands",
                                              STR_ARG(whole)));
    if (is_read && fits && !mixes_high_byte_with_rex(decoded) && settle_lock(decoded, has_lock) &&
        name_symbols(&result))
        return result;
    enum { SHOWN_BYTES = 200 };
    bool is_cut = text->operands.size > SHOWN_BYTES;
    return unsupported(arena_printf(arena, "the instruction %.*s with the operands '%.*s%s'", STR_ARG(whole),
                                    is_cut ? SHOWN_BYTES : (int)text->operands.size, text->operands.data,
                                    is_cut ? "..." : ""));
}
