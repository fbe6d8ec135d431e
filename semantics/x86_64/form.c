/* semantics/x86_64/form.c: which row and which form an instruction has. */
#include "semantics/x86_64/decode.h"

#include <stdlib.h>

const X86Row *const x86_tables[] = {x86_transfer_rows, x86_arithmetic_rows, x86_bit_rows,     x86_shift_rows,
                                    x86_float_rows,    x86_packed_rows,     x86_shuffle_rows, NULL};

const X86Infix x86_conditions[] = {
    {"o", 0},   {"no", 1},  {"b", 2},   {"c", 2},   {"nae", 2}, {"ae", 3},   {"nb", 3}, {"nc", 3},
    {"e", 4},   {"z", 4},   {"ne", 5},  {"nz", 5},  {"be", 6},  {"na", 6},   {"a", 7},  {"nbe", 7},
    {"s", 8},   {"ns", 9},  {"p", 10},  {"pe", 10}, {"np", 11}, {"po", 11},  {"l", 12}, {"nge", 12},
    {"ge", 13}, {"nl", 13}, {"le", 14}, {"ng", 14}, {"g", 15},  {"nle", 15}, {0},
};

const X86Infix x86_predicates[] = {{"eq", 0},  {"lt", 1},  {"le", 2},  {"unord", 3}, {"neq", 4},
                                   {"nlt", 5}, {"nle", 6}, {"ord", 7}, {0}};

/* Sets the infix's code, and the width that a suffix gives. */
static bool spells(const char *pattern, Str text, X86Decoded *decoded) {
    for (; *pattern && text.size && *pattern == text.data[0]; pattern++) text = str_after(text, 1);
    if (*pattern == '*' || *pattern == '?') {
        for (const X86Infix *infix = *pattern == '*' ? x86_conditions : x86_predicates; infix->name;
             infix++) {
            Str name = str_of(infix->name);
            decoded->code = infix->code;
            if (str_starts_with(text, name) && spells(pattern + 1, str_after(text, name.size), decoded))
                return true;
        }
        return false;
    }
    if (*pattern || text.size > 1) return false;
    decoded->width = 0;
    for (uint32_t size = 0; text.size && size < 4; size++)
        if (text.data[0] == "bwlq"[size] && decoded->row->traits >> size & 1) decoded->width = 8U << size;
    return !text.size || decoded->width;
}

static bool is_label(const X86Operand *operand) {
    return operand->reg == X86_NO_REGISTER && operand->index == X86_NO_REGISTER && !operand->is_in_fs &&
           !operand->is_rip_relative && operand->value.symbol && !operand->value.number;
}

static bool is_of_letter(const X86Operand *operand, char letter) {
    switch (operand->kind) {
    case OPERAND_GENERAL:
        return letter == 'r' ||
               (letter == 'c' && operand->reg == X86_RCX && operand->width == 8 && !operand->low);
    case OPERAND_VECTOR: return letter == 'x' || letter == 'h' || (letter == 'z' && operand->reg == X86_XMM0);
    case OPERAND_IMMEDIATE: return letter == 'i' || letter == 'q' || letter == 'u';
    default: return letter == 'm' || letter == 'a' || (letter == 't' && is_label(operand));
    }
}

/* Fits an operand to the front of a form, and moves past that. The width stays 0 if it is the size. */
static bool take_letters(const char **form, X86Operand *operand, char *letter, uint32_t *width) {
    if ((**form == '*') != operand->is_starred) return false;
    *form += operand->is_starred;
    *letter = 0;
    for (*width = 0; **form >= 'a' && **form <= 'z'; ++*form) {
        if (is_of_letter(operand, **form)) *letter = **form;
        if (strchr("xaz", **form)) *width = 128;
        if (strchr("ht", **form)) *width = 64;
        if (strchr("cu", **form)) *width = 8;
    }
    if (**form >= '0' && **form <= '9') {
        char *end;
        *width = (uint32_t)strtoul(*form, &end, 10);
        *form = end;
    }
    if (*letter == 'h') operand->low = 64;
    if (*letter == 'a') operand->align = 16;
    return *letter;
}

static bool is_in_range(const X86Operand *operand, char letter) {
    int64_t number = operand->value.number;
    if (operand->value.symbol && operand->width < 32) return false;
    if (letter == 'q') return true;
    if (letter == 'u') return number == (uint8_t)number;
    if (operand->width == 64 || operand->value.symbol) return number == (int32_t)number;
    return number >= -((int64_t)1 << operand->width) / 2 && number < (int64_t)1 << operand->width;
}

static bool has_form(const char *form, X86Decoded *decoded) {
    char letters[X86_MOST_OPERANDS] = {0};
    uint32_t widths[X86_MOST_OPERANDS] = {0}, sizes = decoded->row->traits & SIZES_BWLQ;
    for (uint32_t i = 0; i < decoded->count; i++) {
        X86Operand *operand = &decoded->operands[i];
        if ((i && *form++ != ',') || !take_letters(&form, operand, &letters[i], &widths[i])) return false;
        if (!decoded->width && !widths[i] && letters[i] == 'r') decoded->width = operand->width;
    }
    if (*form && *form != '|') return false;
    if (!decoded->width && !(sizes & (sizes - 1))) decoded->width = 8 * sizes;
    if (sizes && !(sizes & decoded->width / 8)) return false;
    for (uint32_t i = 0; i < decoded->count; i++) {
        X86Operand *operand = &decoded->operands[i];
        uint32_t width = widths[i] ? widths[i] : decoded->width;
        if (operand->kind == OPERAND_GENERAL && operand->width != width) return false;
        operand->width = width;
        if (operand->kind == OPERAND_IMMEDIATE && !is_in_range(operand, letters[i])) return false;
    }
    return true;
}

static bool has_some_form(X86Decoded *decoded) {
    for (const char *form = decoded->row->forms;; form++) {
        X86Decoded fitted = *decoded;
        if (has_form(form, &fitted)) {
            *decoded = fitted;
            return true;
        }
        form = strchr(form, '|');
        if (!form) return false;
    }
}

bool x86_match_row(Str mnemonic, X86Decoded *decoded, bool *is_known) {
    *is_known = false;
    for (const X86Row *const *table = x86_tables; *table; table++)
        for (decoded->row = *table; decoded->row->mnemonic; decoded->row++) {
            if (!spells(decoded->row->mnemonic, mnemonic, decoded)) continue;
            *is_known = true;
            if (has_some_form(decoded)) return true;
        }
    return false;
}
