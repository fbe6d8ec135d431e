/* semantics/x86_64/operand.c: operands in AT&T syntax. */
#include "semantics/x86_64/decode.h"

#include <ctype.h>
#include <strings.h>

static const char *const general_names[X86_XMM0][4] = {
    {"al", "ax", "eax", "rax"},      {"dl", "dx", "edx", "rdx"},      {"cl", "cx", "ecx", "rcx"},
    {"bl", "bx", "ebx", "rbx"},      {"sil", "si", "esi", "rsi"},     {"dil", "di", "edi", "rdi"},
    {"bpl", "bp", "ebp", "rbp"},     {"spl", "sp", "esp", "rsp"},     {"r8b", "r8w", "r8d", "r8"},
    {"r9b", "r9w", "r9d", "r9"},     {"r10b", "r10w", "r10d", "r10"}, {"r11b", "r11w", "r11d", "r11"},
    {"r12b", "r12w", "r12d", "r12"}, {"r13b", "r13w", "r13d", "r13"}, {"r14b", "r14w", "r14d", "r14"},
    {"r15b", "r15w", "r15d", "r15"},
};
static const char *const high_byte_names[] = {"ah", "dh", "ch", "bh"};
static const char *const vector_names[] = {"xmm0",  "xmm1",  "xmm2",  "xmm3", "xmm4",  "xmm5",
                                           "xmm6",  "xmm7",  "xmm8",  "xmm9", "xmm10", "xmm11",
                                           "xmm12", "xmm13", "xmm14", "xmm15"};

const char *x86_part_name(X86Register reg, uint32_t width) {
    return general_names[reg][__builtin_ctz(width / 8)];
}

const char *x86_register_name(X86Register reg) {
    return reg < X86_XMM0 ? x86_part_name(reg, 64) : vector_names[reg - X86_XMM0];
}

static bool comes_next(Str *text, char c) {
    while (text->size && isspace((unsigned char)text->data[0])) *text = str_after(*text, 1);
    return text->size && text->data[0] == c;
}

static bool take(Str *text, char c) {
    if (!comes_next(text, c)) return false;
    *text = str_after(*text, 1);
    return true;
}

/* "%" name */
static bool take_name(Str *text, const char *name) {
    if (!comes_next(text, '%')) return false;
    size_t end = strlen(name) + 1;
    if (text->size < end || (text->size > end && isalnum((unsigned char)text->data[end])) ||
        strncasecmp(text->data + 1, name, end - 1) != 0)
        return false;
    *text = str_after(*text, end);
    return true;
}

static bool take_register(Str *text, X86Operand *operand) {
    for (X86Register reg = 0; reg < X86_REGISTER_COUNT; reg++) {
        operand->reg = reg;
        operand->kind = reg < X86_XMM0 ? OPERAND_GENERAL : OPERAND_VECTOR;
        operand->width = x86_register_width(reg);
        if (take_name(text, x86_register_name(reg))) return true;
        for (operand->width = 8; reg < X86_XMM0 && operand->width < 64; operand->width *= 2)
            if (take_name(text, x86_part_name(reg, operand->width))) return true;
        if (reg < COUNT_OF(high_byte_names) && take_name(text, high_byte_names[reg])) {
            operand->low = operand->width = 8;
            return true;
        }
    }
    return false;
}

static bool take_address_register(Str *text, X86Register *reg) {
    for (*reg = 0; *reg < X86_XMM0; ++*reg)
        if (take_name(text, x86_register_name(*reg))) return true;
    return false;
}

/* registers = "(" ("%rip" | [base] ["," index ["," scale]]) ")" */
static bool take_registers(Str *text, X86Operand *operand) {
    if (!take(text, '(')) return true;
    operand->is_rip_relative = take_name(text, "rip");
    if (operand->is_rip_relative) return take(text, ')');
    if (!comes_next(text, ',') && !take_address_register(text, &operand->reg)) return false;
    if (!take(text, ',')) return take(text, ')');
    if (!take_address_register(text, &operand->index) || operand->index == X86_RSP) return false;
    if (!take(text, ',')) return take(text, ')');
    for (; operand->scale <= 8; operand->scale *= 2)
        if (take(text, (char)('0' + operand->scale))) return take(text, ')');
    return false;
}

static bool starts_with_registers(Str text) {
    return take(&text, '(') && (comes_next(&text, '%') || comes_next(&text, ','));
}

/* memory = ["%fs:"] [value] [registers]. */
static bool take_memory(const Assembly *assembly, Str *text, X86Operand *operand) {
    operand->kind = OPERAND_MEMORY;
    operand->reg = X86_NO_REGISTER;
    operand->width = 0;
    operand->is_in_fs = take_name(text, "fs");
    if (operand->is_in_fs && !take(text, ':')) return false;
    if (!starts_with_registers(*text) && !assembly_take_value(assembly, text, &operand->value)) return false;
    return take_registers(text, operand) && operand->value.number == (int32_t)operand->value.number;
}

/* operand = "$" value | ["*"] (register | memory) */
static bool take_operand(const Assembly *assembly, Str *text, X86Operand *operand) {
    *operand = (X86Operand){.reg = X86_NO_REGISTER, .index = X86_NO_REGISTER, .scale = 1, .align = 1};
    if (take(text, '$')) {
        operand->kind = OPERAND_IMMEDIATE;
        return assembly_take_value(assembly, text, &operand->value);
    }
    operand->is_starred = take(text, '*');
    return (comes_next(text, '%') && take_register(text, operand)) || take_memory(assembly, text, operand);
}

static bool is_over(Str *text) { return !comes_next(text, ',') && !text->size; }

bool x86_read_operands(const Assembly *assembly, Str text, X86Decoded *decoded) {
    if (is_over(&text)) return true;
    do {
        if (decoded->count == X86_MOST_OPERANDS ||
            !take_operand(assembly, &text, &decoded->operands[decoded->count++]))
            return false;
    } while (take(&text, ','));
    return is_over(&text);
}
