/* Places in the compiled program, from !dbg. The fields of debug information are kept as they are spelled. */
#include "workflows/slice.h"
#include "workflows/triage/evidence.h"

#include <ctype.h>
#include <stdlib.h>

/* Scopes and inlinedAt may form a cycle in a file that no compiler wrote. */
enum { MAX_LINKS = 1000 };

static const Metadata *field_named(const Metadata *node, const char *label) {
    if (!node || node->kind != METADATA_SPECIALIZED) return NULL;
    FOR_EACH (field, &node->fields)
        if (str_equal(field->label, str_of(label))) return field->node;
    return NULL;
}

static uint32_t number_field(Arena *arena, const Metadata *node, const char *label) {
    const Metadata *field = field_named(node, label);
    if (!field || field->kind != METADATA_LITERAL) return 0;
    unsigned long long number = strtoull(str_copy(arena, field->text).data, NULL, 10);
    return number <= UINT32_MAX ? (uint32_t)number : 0;
}

static const char *string_field(Arena *arena, const Metadata *node, const char *label) {
    const Metadata *field = field_named(node, label);
    if (!field || field->kind != METADATA_LITERAL || !str_starts_with(field->text, STR("\""))) return "";
    Text text = {.arena = arena};
    for (const char *at = field->text.data + 1; *at != '"'; at++) {
        bool is_code = at[0] == '\\' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
        if (is_code)
            text_add_char(&text, (char)strtol((char[]){at[1], at[2], 0}, NULL, 16));
        else
            text_add_char(&text, *at);
        at += is_code ? 2 : at[0] == '\\' && at[1] == '\\';
    }
    return text_str(&text).data;
}

static bool is_absolute(const char *path) {
    return path[0] == '/' || path[0] == '\\' || (isalpha((unsigned char)path[0]) && path[1] == ':');
}

static const char *file_of_scope(Arena *arena, const Metadata *scope) {
    for (uint32_t i = 0; scope && i < MAX_LINKS && !field_named(scope, "file"); i++)
        scope = field_named(scope, "scope");
    const Metadata *file = field_named(scope, "file");
    const char *name = string_field(arena, file, "filename"),
               *folder = string_field(arena, file, "directory");
    if (!name[0]) return NULL;
    if (is_absolute(name) || !folder[0] || strcmp(folder, ".") == 0) return name;
    while (name[0] == '.' && name[1] == '/') name += 2;
    char last = folder[strlen(folder) - 1];
    return arena_printf(arena, "%s%s%s", folder, last == '/' || last == '\\' ? "" : "/", name);
}

static DebugLine line_of_node(Arena *arena, const Metadata *node) {
    DebugLine place = {.line = number_field(arena, node, "line"),
                       .column = number_field(arena, node, "column")};
    if (place.line) place.file = file_of_scope(arena, node);
    return place.file ? place : (DebugLine){0};
}

DebugLine function_debug_line(Arena *arena, const Function *function) {
    return line_of_node(arena, attachments_find(&function->global.metadata, STR("dbg")));
}

/* Of the calls that it was inlined through, the innermost in the function's own file: a line of a library's
 * header does not say which of its uses went wrong. */
DebugLine instruction_debug_line(Arena *arena, const Instruction *inst) {
    const Metadata *location = inst ? attachments_find(&inst->metadata, STR("dbg")) : NULL;
    const char *own_file = location ? function_debug_line(arena, inst->block->function).file : NULL;
    DebugLine innermost = {0};
    for (uint32_t i = 0; location && i < MAX_LINKS; i++, location = field_named(location, "inlinedAt")) {
        DebugLine place = line_of_node(arena, location);
        if (place.file && own_file && strcmp(place.file, own_file) == 0) return place;
        if (!innermost.file) innermost = place;
    }
    return innermost;
}

static DebugLine nearest_line(Arena *arena, const Run *run, uint32_t step) {
    DebugLine place = {0};
    for (uint32_t distance = 0; !place.file && step != NO_STEP && distance < run->trace.count; distance++) {
        if (distance <= step) place = instruction_debug_line(arena, run->trace.items[step - distance].inst);
        if (!place.file && step + distance < run->trace.count)
            place = instruction_debug_line(arena, run->trace.items[step + distance].inst);
    }
    return place;
}

DebugLine mismatch_debug_line(Arena *arena, const Counterexample *example) {
    const Run *source = &example->source, *target = &example->target;
    DebugLine place = instruction_debug_line(arena, instruction_at_fault(arena, example));
    if (!place.file) place = nearest_line(arena, target, step_at_fault(arena, example));
    if (!place.file) place = nearest_line(arena, source, source->trace.count - 1);
    if (!place.file) place = function_debug_line(arena, target->function);
    return place.file ? place : function_debug_line(arena, source->function);
}
