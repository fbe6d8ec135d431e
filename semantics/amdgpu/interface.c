/* Whether a kernel's descriptor and metadata describe its function. Metadata that a file leaves out is taken
 * to be the usual. */
#include "semantics/amdgpu/arguments.h"
#include "semantics/amdgpu/decode.h"

enum { KERNEL_ALIGNMENT = 256 };

/* A line of YAML as LLVM writes it: ["- "] key ":" value */
typedef struct {
    size_t depth; /* the key's column */
    bool starts_item;
    Str key, value;
} Line;

typedef VEC(Line) Lines;

static Str trimmed(Str text, const char *dropped) {
    while (text.size && strchr(dropped, text.data[0])) text = str_after(text, 1);
    while (text.size && strchr(dropped, text.data[text.size - 1])) text.size--;
    return text;
}

static Lines lines_of(Arena *arena, Str text) {
    Lines lines = {0};
    while (text.size) {
        const char *end = memchr(text.data, '\n', text.size);
        Str whole = {text.data, end ? (size_t)(end - text.data) : text.size}, rest = whole;
        text = str_after(text, whole.size + (end != NULL));
        Line line = {.starts_item = gpu_skip(&rest, "- ")};
        const char *colon = memchr(rest.data, ':', rest.size);
        if (!colon) continue;
        line.depth = (size_t)(rest.data - whole.data);
        line.key = (Str){rest.data, (size_t)(colon - rest.data)};
        line.value = trimmed(str_after(rest, line.key.size + 1), " \t\r'\"");
        VEC_PUSH(arena, &lines, line);
    }
    return lines;
}

/* The item of a list that starts at a line. */
static Lines item_at(Lines lines, uint32_t first) {
    uint32_t end = first + 1;
    while (end < lines.count &&
           lines.items[end].depth >= lines.items[first].depth + lines.items[end].starts_item)
        end++;
    return (Lines){lines.items + first, end - first, 0};
}

static Str value_of(Lines item, const char *key) {
    FOR_EACH (line, &item)
        if (line->depth == item.items[0].depth && str_equal(line->key, str_of(key))) return line->value;
    return STR("");
}

/* -1 if there is none. */
static int64_t number_of(Lines item, const char *key) {
    Arena unused = {0};
    Bits number;
    return bits_parse(&unused, 63, value_of(item, key), 10, &number) ? (int64_t)number.word : -1;
}

static const char *hidden_doubt(Arena *arena, const GpuKernel *kernel, const Function *function, Lines item) {
    uint32_t start = gpu_hidden_offset(gpu_argument_offset(function, function->arguments.count));
    GpuPacketFields fields = gpu_packet_fields(kernel);
    Str kind = value_of(item, ".value_kind");
    int64_t offset = number_of(item, ".offset"), size = number_of(item, ".size");
    bool is_misplaced = offset < start;
    for (const GpuPacketField *field = fields.items; field < fields.items + fields.count; field++) {
        if (field->packet != PACKET_HIDDEN || str_equal(kind, STR("hidden_none"))) continue;
        int64_t own = start + field->offset;
        is_misplaced |= str_equal(kind, str_of(field->kind))
                            ? offset != own || size != field->size
                            : offset < own + field->size && own - offset < size;
    }
    return is_misplaced ? arena_printf(arena, "the metadata puts %.*s at an unusual offset", STR_ARG(kind))
                        : NULL;
}

static const char *arguments_doubt(Arena *arena, const GpuKernel *kernel, const Function *function,
                                   Lines entry) {
    uint32_t index = 0;
    for (uint32_t i = 1; i < entry.count; i++) {
        if (!entry.items[i].starts_item) continue;
        Lines item = item_at(entry, i);
        if (str_starts_with(value_of(item, ".value_kind"), STR("hidden_"))) {
            const char *why = hidden_doubt(arena, kernel, function, item);
            if (why) return why;
            continue;
        }
        if (index == function->arguments.count) return "the metadata lists too many arguments";
        uint32_t offset = gpu_argument_offset(function, index), size = gpu_argument_size(function, index);
        index++;
        if (number_of(item, ".offset") != offset || number_of(item, ".size") != size)
            return arena_printf(arena, "the metadata should give argument %u the offset %u and the size %u",
                                index, offset, size);
    }
    return index < function->arguments.count ? "the metadata lists too few arguments" : NULL;
}

static const char *metadata_doubt(Arena *arena, const GpuKernel *kernel, const Function *function) {
    Lines lines = lines_of(arena, kernel->assembly->gpu.metadata), entry = {0};
    Str symbol = str_of(arena_printf(arena, "%.*s.kd", STR_ARG(kernel->symbol->name)));
    for (uint32_t i = 0; i < lines.count; i++)
        if (lines.items[i].starts_item && str_equal(value_of(item_at(lines, i), ".symbol"), symbol))
            entry = item_at(lines, i);
    if (!entry.count) return lines.count ? "the metadata does not list it" : NULL;
    const struct {
        const char *key;
        int64_t least, most;
    } bounds[] = {
        {".group_segment_fixed_size", kernel->group_bytes, kernel->group_bytes},
        {".private_segment_fixed_size", kernel->private_bytes, INT32_MAX},
        {".kernarg_segment_size", gpu_argument_offset(function, function->arguments.count), INT32_MAX},
        {".max_flat_workgroup_size", 1, gpu_most_items(function)},
        {".wavefront_size", WAVE_LANES, WAVE_LANES},
    };
    for (size_t i = 0; i < COUNT_OF(bounds); i++) {
        int64_t number = number_of(entry, bounds[i].key);
        if (number >= 0 && (number < bounds[i].least || number > bounds[i].most))
            return arena_printf(arena, "the metadata's %s should be %lld", bounds[i].key,
                                (long long)(number < bounds[i].least ? bounds[i].least : bounds[i].most));
    }
    return arguments_doubt(arena, kernel, function, entry);
}

/* The denormals that the function needs kept, by "denormal-fp-math"="results[,inputs]". */
static uint32_t denormals_needed(const Function *function, bool is_single) {
    const AttrSet *attrs = &function->global.attrs;
    const Attr *mode = is_single ? attrs_find_string(attrs, STR("denormal-fp-math-f32")) : NULL;
    if (!mode) mode = attrs_find_string(attrs, STR("denormal-fp-math"));
    Str text = mode ? mode->value : STR("");
    bool flushes_results = gpu_skip(&text, "preserve-sign");
    const char *comma = text.size ? memchr(text.data, ',', text.size) : NULL;
    bool flushes_inputs = comma
                              ? str_equal(str_after(text, (size_t)(comma - text.data)), STR(",preserve-sign"))
                              : flushes_results;
    return (flushes_results ? 0 : KEEPS_DENORMAL_RESULTS) | (flushes_inputs ? 0 : KEEPS_DENORMAL_INPUTS);
}

static bool computes_with(const GpuKernel *kernel, const char *types) {
    FOR_EACH (each, &kernel->code->instructions)
        if (each->decoded->row && strpbrk(each->decoded->row->signature, types)) return true;
    return false;
}

static bool is_for_chip(Str target, GpuChip chip) {
    if (!gpu_skip(&target, "amdgcn-")) return false;
    while (target.size && target.data[0] != '-') target = str_after(target, 1);
    if (!gpu_skip(&target, "-amdhsa-")) return false;
    while (target.size && target.data[0] != '-') target = str_after(target, 1);
    return gpu_skip(&target, chip == GPU_KAVERI ? "-gfx700" : "-gfx900") &&
           (!target.size || target.data[0] == ':');
}

static const char *descriptor_doubt(Arena *arena, const GpuKernel *kernel, const Function *function) {
    Str target = kernel->assembly->gpu.target;
    uint32_t needed = gpu_argument_offset(function, function->arguments.count);
    if (target.size && !is_for_chip(target, kernel->chip))
        return arena_printf(arena, "the file is for %.*s", STR_ARG(target));
    if (kernel->symbol->align < KERNEL_ALIGNMENT) return "nothing aligns its code to 256 bytes";
    if (kernel->kernarg_bytes && kernel->kernarg_bytes < needed)
        return arena_printf(arena, "its .amdhsa_kernarg_size should be at least %u", needed);
    if (computes_with(kernel, "f") &&
        gpu_setting(kernel, SET_DENORMALS_32) != denormals_needed(function, true))
        return arena_printf(arena, "its .amdhsa_float_denorm_mode_32 should be %u",
                            denormals_needed(function, true));
    if (computes_with(kernel, "edq") &&
        gpu_setting(kernel, SET_DENORMALS_16_64) != denormals_needed(function, false))
        return arena_printf(arena, "its .amdhsa_float_denorm_mode_16_64 should be %u",
                            denormals_needed(function, false));
    return NULL;
}

GpuDoubt gpu_interface_doubt(Arena *arena, const GpuKernel *kernel, const Function *function) {
    const char *why = descriptor_doubt(arena, kernel, function);
    return (GpuDoubt){why ? why : metadata_doubt(arena, kernel, function), kernel->symbol->statement};
}
