#include "ir/printer.h"

static void print_mask(Text *out, const Spelling *table, uint64_t mask, const char *separator) {
    if (!mask) put(out, "none");
    for (; mask && table->word; table++) {
        if ((mask & table->number) != table->number) continue;
        mask &= ~(uint64_t)table->number;
        text_printf(out, "%s%s", table->word, mask ? separator : "");
    }
}

static void print_captures(Text *out, const Attr *attr) {
    Captures other = attr_captures(attr, false), returned = attr_captures(attr, true);
    if (other || !returned) print_mask(out, capture_spellings, other, ", ");
    if (other == returned) return;
    put(out, other ? ", ret: " : "ret: ");
    print_mask(out, capture_spellings, returned, ", ");
}

static void print_memory(Text *out, const Attr *attr) {
    Access usual = attr_access(attr, MEMORY_OTHER);
    uint32_t count = usual || !attr->number;
    if (count) put(out, spelling_of(access_spellings, usual));
    for (const Spelling *kind = memory_kind_spellings; kind->word; kind++) {
        Access access = attr_access(attr, (MemoryKind)kind->number);
        if (access == usual) continue;
        put_comma(out, count++);
        text_printf(out, "%s: %s", kind->word, spelling_of(access_spellings, access));
    }
}

static void print_ranges(Text *out, const Attr *attr) {
    Arena scratch = {0};
    for (uint32_t i = 0; i < attr->ranges.count; i++) {
        Range range = attr->ranges.items[i];
        const char *low = bits_to_string(&scratch, range.low, true),
                   *high = bits_to_string(&scratch, range.high, true);
        put_comma(out, i);
        if (attr->kind == ATTR_RANGE)
            text_printf(out, "i%u %s, %s", range.low.width, low, high);
        else
            text_printf(out, "(%s, %s)", low, high);
    }
    arena_free(&scratch);
}

static void print_argument(Text *out, const Attr *attr) {
    switch (attr_syntax(attr->kind)) {
    case SYNTAX_TYPE: print_type(out, attr->type); break;
    case SYNTAX_CAPTURES: print_captures(out, attr); break;
    case SYNTAX_FPCLASS: print_mask(out, float_class_spellings, attr->number, " "); break;
    case SYNTAX_MEMORY: print_memory(out, attr); break;
    case SYNTAX_RANGE:
    case SYNTAX_RANGES: print_ranges(out, attr); break;
    case SYNTAX_UWTABLE: put(out, "sync"); break;
    case SYNTAX_NUMBER: text_printf(out, "%" PRIu64, attr->number); break;
    case SYNTAX_ALLOCKIND:
        put(out, "\"");
        print_mask(out, alloc_kind_spellings, attr->number, ",");
        put(out, "\"");
        break;
    default:
        text_printf(out, "%" PRIu64, attr->number);
        if (attr->second != UINT64_MAX) text_printf(out, ",%" PRIu64, attr->second);
    }
}

void print_attr(Text *out, const Attr *attr) {
    AttrSyntax syntax = attr_syntax(attr->kind);
    put(out, attr_spelling(attr->kind));
    if (syntax == SYNTAX_STRING) {
        print_string(out, attr->key);
        if (!attr->value.size) return;
        put(out, "=");
        print_string(out, attr->value);
    } else if (syntax == SYNTAX_ALIGN) {
        text_printf(out, " %" PRIu64, attr->number);
    } else if (syntax != SYNTAX_NONE && (syntax != SYNTAX_UWTABLE || attr->number == UWTABLE_SYNC)) {
        put(out, "(");
        print_argument(out, attr);
        put(out, ")");
    }
}

void print_attrs(Text *out, const AttrSet *attrs) {
    FOR_EACH (attr, attrs) {
        put(out, " ");
        print_attr(out, attr);
    }
}
