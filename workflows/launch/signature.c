#include "workflows/launch/signature.h"

#include "workflows/filecheck/scan.h"

#include <stdlib.h>

enum { LARGEST_GROUP = 1024, MOST_ARGUMENT_BYTES = 1 << 20 };

/* A line of YAML in block style. */
typedef struct {
    size_t column; /* of its key, or of its value if it has none */
    bool starts_item;
    Str key, value;
} Entry;

typedef VEC(Entry) Entries;

static Entries entries_of(Arena *arena, Str text) {
    Entries entries = {0};
    while (text.size) {
        Str line = scan_until(&text, "\r\n"), whole = line;
        scan_while(&text, "\r\n");
        scan_while(&line, " \t");
        Entry entry = {.starts_item = scan_take(&line, "- ")};
        scan_while(&line, " \t");
        entry.column = whole.size - line.size;
        if (!line.size) continue;
        if (memchr(line.data, ':', line.size)) entry.key = scan_until(&line, ":");
        scan_while(&line, ": \t'\"");
        entry.value = scan_until(&line, "'\"");
        VEC_PUSH(arena, &entries, entry);
    }
    return entries;
}

static bool has_key(const Entry *entry, const char *key) { return str_equal(entry->key, str_of(key)); }

static uint32_t number_of(Arena *arena, const Entry *entry) {
    unsigned long number = strtoul(str_copy(arena, entry->value).data, NULL, 0);
    return number < UINT32_MAX ? (uint32_t)number : UINT32_MAX;
}

/* Where the item that starts at `first` ends. */
static const Entry *end_of_item(const Entry *first, const Entry *end) {
    const Entry *entry = first + 1;
    while (entry < end && entry->column >= first->column + entry->starts_item) entry++;
    return entry;
}

static const Entry *find_key(const Entry *first, const Entry *end, const char *key) {
    for (const Entry *entry = first; entry < end; entry++)
        if (entry->column == first->column && has_key(entry, key)) return entry;
    return NULL;
}

static bool add_parameter(Arena *arena, const Entry *first, const Entry *end, KernelSignature *signature) {
    KernelParameter parameter = {0};
    for (const Entry *entry = first; entry < end; entry++) {
        if (has_key(entry, ".name")) parameter.name = entry->value;
        if (has_key(entry, ".type_name")) parameter.type_name = entry->value;
        if (has_key(entry, ".offset")) parameter.offset = number_of(arena, entry);
        if (has_key(entry, ".size")) parameter.size = number_of(arena, entry);
        if (!has_key(entry, ".value_kind")) continue;
        if (str_starts_with(entry->value, STR("hidden_"))) return true;
        if (str_equal(entry->value, STR("global_buffer"))) parameter.kind = PARAMETER_BUFFER;
        if (str_equal(entry->value, STR("dynamic_shared_pointer"))) parameter.kind = PARAMETER_LDS;
    }
    if (!parameter.size || (uint64_t)parameter.offset + parameter.size > MOST_ARGUMENT_BYTES) return false;
    /* A pointer of 32 bits, to private or constant memory, can only be given as a number. */
    if (parameter.kind == PARAMETER_BUFFER && parameter.size != sizeof(uint64_t))
        parameter.kind = PARAMETER_VALUE;
    if (parameter.offset + parameter.size > signature->size)
        signature->size = parameter.offset + parameter.size;
    VEC_PUSH(arena, &signature->parameters, parameter);
    return true;
}

static bool read_kernel(Arena *arena, const Entry *first, const Entry *end, KernelSignature *signature) {
    const Entry *largest = find_key(first, end, ".max_flat_workgroup_size"),
                *required = find_key(first, end, ".reqd_workgroup_size"),
                *list = find_key(first, end, ".args");
    *signature = (KernelSignature){.largest_group = LARGEST_GROUP};
    if (largest && number_of(arena, largest) < LARGEST_GROUP)
        signature->largest_group = number_of(arena, largest);
    for (uint32_t i = 0; required && end - required > 3 && !required->value.size && i < 3; i++)
        signature->required_group[i] = number_of(arena, required + 1 + i);
    if (list && list->value.size && !str_equal(list->value, STR("[]"))) return false;
    for (const Entry *item = list ? list + 1 : end; item < end && item->starts_item;
         item = end_of_item(item, end))
        if (!add_parameter(arena, item, end_of_item(item, end), signature)) return false;
    return true;
}

bool kernel_signature_read(Arena *arena, const Assembly *assembly, Str name, KernelSignature *signature,
                           Diag *diag) {
    Entries entries = entries_of(arena, assembly->gpu.metadata);
    FOR_EACH (list, &entries) {
        const Entry *end = entries.items + entries.count;
        if (!has_key(list, "amdhsa.kernels")) continue;
        for (const Entry *item = list + 1; item < end && item->starts_item; item = end_of_item(item, end)) {
            const Entry *named = find_key(item, end_of_item(item, end), ".name");
            if (named && str_equal(named->value, name))
                return read_kernel(arena, item, end_of_item(item, end), signature) ||
                       diag_fail(diag,
                                 "the metadata of '%.*s' does not give each argument an offset and a size",
                                 STR_ARG(name));
        }
    }
    return diag_fail(diag, "'%s' has no metadata for '%.*s', by which to lay out its arguments",
                     assembly->source->path, STR_ARG(name));
}
