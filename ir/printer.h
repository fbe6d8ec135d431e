/* ir/printer.h: what the parts of the printer share. */
#pragma once

#include "ir/details.h"
#include "ir/print.h"
#include "ir/spelling.h"

#include <inttypes.h>

static inline void put(Text *out, const char *text) { text_add(out, str_of(text)); }
/* A comma before each item of a list but the first. */
static inline void put_comma(Text *out, uint64_t index) {
    if (index) put(out, ", ");
}

void print_string(Text *out, Str bytes);
/* In quotes if it needs them. */
void print_name(Text *out, const char *sigil, Str name, bool is_numbered);
void print_typed_value(Text *out, const Value *value);
void print_typed_values(Text *out, const Values *values, uint32_t first, uint32_t count);
/* With a space before it, and nothing if it is the `implied` one. */
void print_address_space(Text *out, const Type *pointer, uint32_t implied);
void print_struct_body(Text *out, const Type *type);
/* Each with a space before it. */
void print_attrs(Text *out, const AttrSet *attrs);
void print_expression(Text *out, const Instruction *inst);

void print_metadata_name(Text *out, Str name);
/* A numbered node by its number. */
void print_metadata(Text *out, const Metadata *node);
void print_metadata_body(Text *out, const Metadata *node);
void print_attachments(Text *out, const Attachments *attachments, const char *separator);
