/* Names, types, constants and metadata. */
#include "ir/float_format.h"
#include "ir/printer.h"

#include <stdio.h>
#include <stdlib.h>

static void print_escape(Text *out, char c) { text_printf(out, "\\%02X", (uint8_t)c); }

void print_string(Text *out, Str bytes) {
    put(out, "\"");
    for (size_t i = 0; i < bytes.size; i++) {
        char c = bytes.data[i];
        (c < ' ' || c > '~' || c == '"' || c == '\\' ? print_escape : text_add_char)(out, c);
    }
    put(out, "\"");
}

void print_name(Text *out, const char *sigil, Str name, bool is_numbered) {
    bool is_plain = name.size && (is_numbered || !char_is(name.data[0], CHAR_DIGIT));
    for (size_t i = 0; i < name.size; i++) is_plain &= char_is(name.data[i], CHAR_NAME);
    put(out, sigil);
    (is_plain ? text_add : print_string)(out, name);
}

void print_address_space(Text *out, const Type *pointer, uint32_t implied) {
    if (pointer->address_space != implied) text_printf(out, " addrspace(%u)", pointer->address_space);
}

static void print_members(Text *out, const Type *type) {
    for (uint32_t i = 0; i < type->members.count; i++) {
        put_comma(out, i);
        print_type(out, type->members.items[i]);
    }
}

void print_struct_body(Text *out, const Type *type) {
    const char *padding = type->members.count ? " " : "";
    text_printf(out, "%s{%s", type->is_packed ? "<" : "", padding);
    print_members(out, type);
    text_printf(out, "%s}%s", padding, type->is_packed ? ">" : "");
}

void print_type(Text *out, const Type *type) {
    switch (type->kind) {
    case TYPE_INTEGER: text_printf(out, "i%u", type->width); break;
    case TYPE_POINTER:
        put(out, "ptr");
        print_address_space(out, type, 0);
        break;
    case TYPE_VECTOR:
    case TYPE_ARRAY:
        text_printf(out, "%s%" PRIu64 " x ",
                    type->kind == TYPE_ARRAY ? "["
                    : type->is_scalable      ? "<vscale x "
                                             : "<",
                    type->length);
        print_type(out, type->element);
        put(out, type->kind == TYPE_ARRAY ? "]" : ">");
        break;
    case TYPE_STRUCT:
        if (type->name.size)
            print_name(out, "%", type->name, type->is_numbered);
        else
            print_struct_body(out, type);
        break;
    case TYPE_FUNCTION:
        print_type(out, type->element);
        put(out, " (");
        print_members(out, type);
        put(out, !type->is_variadic ? ")" : type->members.count ? ", ...)" : "...)");
        break;
    case TYPE_TARGET:
        put(out, "target(");
        print_string(out, type->name);
        put_comma(out, type->members.count);
        print_members(out, type);
        FOR_EACH (number, &type->numbers) text_printf(out, ", %u", *number);
        put(out, ")");
        break;
    default: put(out, spelling_of(plain_type_spellings, type->kind));
    }
}

static void print_integer(Text *out, Bits bits) {
    if (bits.width == 1) {
        put(out, bits.word ? "true" : "false");
        return;
    }
    /* Conversion takes time by the width, so the copies of the sign go first. */
    Arena scratch = {0};
    uint32_t spare = bits_leading_zeros(bits_is_negative(bits) ? bits_not(&scratch, bits) : bits) - 1;
    put(out, bits_to_string(&scratch, bits_zext(&scratch, bits, bits.width - spare), true));
    arena_free(&scratch);
}

/* In decimal where six places are exact. */
static void print_double(Text *out, uint64_t bits) {
    double value;
    char decimal[32];
    memcpy(&value, &bits, sizeof value);
    snprintf(decimal, sizeof decimal, "%e", value);
    if (__builtin_isfinite(value) && strtod(decimal, NULL) == value)
        put(out, decimal);
    else
        text_printf(out, "0x%016" PRIX64, bits);
}

static void print_float(Text *out, TypeKind kind, Bits bits) {
    uint64_t low = bits_word(bits, 0), high = bits_word(bits, 1);
    const char *letter = spelling_of(float_letter_spellings, kind);
    if (!letter)
        print_double(out, float_to_double(kind, low));
    else if (bits.width == 16)
        text_printf(out, "0x%s%04" PRIX64, letter, low);
    else if (kind == TYPE_X86_FP80)
        text_printf(out, "0x%s%04" PRIX64 "%016" PRIX64, letter, high, low);
    else
        text_printf(out, "0x%s%016" PRIX64 "%016" PRIX64, letter, low, high);
}

void print_typed_value(Text *out, const Value *value) {
    print_type(out, value->type);
    put(out, " ");
    print_value(out, value);
}

void print_typed_values(Text *out, const Values *values, uint32_t first, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        put_comma(out, i);
        print_typed_value(out, values->items[first + i]);
    }
}

static void print_parts(Text *out, const char *opener, const Constant *constant, const char *closer) {
    put(out, opener);
    print_typed_values(out, &constant->parts, 0, constant->parts.count);
    put(out, closer);
}

static void print_aggregate(Text *out, const Constant *constant) {
    const Type *type = constant->value.type;
    if (type->kind == TYPE_ARRAY)
        print_parts(out, "[", constant, "]");
    else if (type->kind == TYPE_VECTOR)
        print_parts(out, "<", constant, ">");
    else
        print_parts(out, type->is_packed ? "<{ " : "{ ", constant, type->is_packed ? " }>" : " }");
}

static void print_constant(Text *out, const Constant *constant) {
    TypeKind type = constant->value.type->kind;
    switch (constant->value.kind) {
    case VALUE_INTEGER: print_integer(out, constant->bits); break;
    case VALUE_FLOAT: print_float(out, type, constant->bits); break;
    case VALUE_ZERO:
        put(out, type == TYPE_POINTER ? "null" : type == TYPE_TOKEN ? "none" : "zeroinitializer");
        break;
    case VALUE_UNDEF: put(out, "undef"); break;
    case VALUE_POISON: put(out, "poison"); break;
    case VALUE_AGGREGATE: print_aggregate(out, constant); break;
    case VALUE_STRING:
        put(out, "c");
        print_string(out, constant->text);
        break;
    case VALUE_SPLAT: print_parts(out, "splat (", constant, ")"); break;
    case VALUE_PTRAUTH: print_parts(out, "ptrauth (", constant, ")"); break;
    case VALUE_EXPRESSION: print_expression(out, constant->expression); break;
    case VALUE_BLOCK_ADDRESS:
        put(out, "blockaddress(");
        print_value(out, constant->parts.items[0]);
        put(out, ", ");
        print_value(out, constant->parts.items[1]);
        put(out, ")");
        break;
    default:
        text_printf(out, "%s ", spelling_of(derived_pointer_spellings, constant->value.kind));
        print_value(out, constant->parts.items[0]);
    }
}

static void print_assembly(Text *out, const InlineAsm *assembly) {
    text_printf(out, "asm %s%s%s%s", assembly->has_side_effects ? "sideeffect " : "",
                assembly->aligns_stack ? "alignstack " : "",
                assembly->is_intel_dialect ? "inteldialect " : "", assembly->may_unwind ? "unwind " : "");
    print_string(out, assembly->code);
    put(out, ", ");
    print_string(out, assembly->constraints);
}

void print_value(Text *out, const Value *value) {
    if (as_constant(value))
        print_constant(out, (const Constant *)value);
    else if (value->kind == VALUE_INLINE_ASM)
        print_assembly(out, (const InlineAsm *)value);
    else if (value->kind == VALUE_METADATA)
        print_metadata(out, ((const MetadataValue *)value)->node);
    else
        print_name(out, as_global(value) ? "@" : "%", value->name, value->is_numbered);
}

void print_metadata_name(Text *out, Str name) {
    put(out, "!");
    for (size_t i = 0; i < name.size; i++) {
        char c = name.data[i];
        (char_is(c, CHAR_NAME) && (i || !char_is(c, CHAR_DIGIT)) ? text_add_char : print_escape)(out, c);
    }
}

void print_metadata_body(Text *out, const Metadata *node) {
    bool is_tuple = node->kind == METADATA_TUPLE;
    if (node->is_distinct) put(out, "distinct ");
    if (!node->is_bare) print_metadata_name(out, node->text);
    put(out, is_tuple ? "{" : "(");
    for (uint32_t i = 0; i < node->fields.count; i++) {
        const MetadataField *field = &node->fields.items[i];
        put_comma(out, i);
        if (field->label.size) {
            print_name(out, "", field->label, false);
            put(out, ": ");
        }
        print_metadata(out, field->node);
    }
    put(out, is_tuple ? "}" : ")");
}

void print_metadata(Text *out, const Metadata *node) {
    if (!node) {
        put(out, "null");
    } else if (node->is_numbered) {
        text_printf(out, "!%u", node->number);
    } else if (node->kind == METADATA_STRING) {
        put(out, "!");
        print_string(out, node->text);
    } else if (node->kind == METADATA_VALUE) {
        print_typed_value(out, node->value);
    } else if (node->kind == METADATA_LITERAL) {
        text_add(out, node->text);
    } else {
        print_metadata_body(out, node);
    }
}

void print_attachments(Text *out, const Attachments *attachments, const char *separator) {
    FOR_EACH (attachment, attachments) {
        put(out, separator);
        print_metadata_name(out, attachment->kind);
        put(out, " ");
        print_metadata(out, attachment->node);
    }
}

const char *type_to_string(Arena *arena, const Type *type) {
    Text text = {.arena = arena};
    print_type(&text, type);
    return text_str(&text).data;
}

const char *value_to_string(Arena *arena, const Value *value) {
    Text text = {.arena = arena};
    print_value(&text, value);
    return text_str(&text).data;
}
