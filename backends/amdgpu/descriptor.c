/* What the runtime is told of a kernel: its descriptor, and its entry in the metadata. */
#include "backends/amdgpu/selector.h"
#include "backends/x86_64/data_parts.h"

#include <ctype.h>
#include <inttypes.h>
#include <strings.h>

enum { LARGEST_GROUP = 1024 };

Str gcn_attribute(const Function *function, Str key) {
    const Attr *attr = attrs_find_string(&function->global.attrs, key);
    return attr ? attr->value : STR("");
}

static bool mode_flushes(Str mode) {
    return str_starts_with(mode, STR("preserve-sign")) || str_starts_with(mode, STR("positive-zero"));
}

uint32_t gcn_denormal_mode(const Function *function, bool is_of_float) {
    Str output = is_of_float ? gcn_attribute(function, STR("denormal-fp-math-f32")) : STR("");
    if (!output.size) output = gcn_attribute(function, STR("denormal-fp-math"));
    const char *comma = memchr(output.data, ',', output.size);
    Str input = comma ? str_after(output, (size_t)(comma - output.data) + 1) : output;
    return (mode_flushes(output) ? 0 : 2) | (mode_flushes(input) ? 0 : 1);
}

uint32_t gcn_largest_group(const Function *function) {
    Str range = gcn_attribute(function, STR("amdgpu-flat-work-group-size"));
    uint32_t size = 0;
    for (size_t i = 0; i < range.size; i++)
        size = isdigit((unsigned char)range.data[i]) ? size * 10 + (uint32_t)(range.data[i] - '0') : 0;
    return size && size < LARGEST_GROUP ? size : LARGEST_GROUP;
}

static uint64_t argument_bytes(const GcnSelector *s) {
    if (!s->uses_hidden_arguments) return (s->explicit_bytes + 3) / 4 * 4;
    return gcn_hidden_offset(s) + (s->version < 5 ? 56 : 256);
}

void gcn_print_descriptor(const GcnSelector *s, const char *symbol, Text *out) {
#define AS_DIRECTIVE(name, words, directive) directive,
    static const char *const switches[INPUT_COUNT] = {GCN_INPUTS(AS_DIRECTIVE)};
#undef AS_DIRECTIVE
    const struct {
        const char *name;
        uint64_t value;
    } fields[] = {
        {"group_segment_fixed_size", s->group_bytes},
        {"private_segment_fixed_size", s->private_bytes},
        {"kernarg_size", argument_bytes(s)},
        {"system_vgpr_workitem_id", (uint64_t)s->is_enabled[INPUT_ITEM_Y] + s->is_enabled[INPUT_ITEM_Z]},
        {"next_free_vgpr", s->code.vector_count},
        {"next_free_sgpr", s->code.scalar_count},
        {"reserve_vcc", 1},
        {"reserve_flat_scratch", s->uses_flat},
        {"float_round_mode_32", 0},
        {"float_round_mode_16_64", 0},
        {"float_denorm_mode_32", gcn_denormal_mode(s->source, true)},
        {"float_denorm_mode_16_64", gcn_denormal_mode(s->source, false)},
        {"dx10_clamp", 1},
        {"ieee_mode", 1},
    };
    text_printf(out, "\t.section\t.rodata,\"a\",@progbits\n\t.p2align\t6\n\t.amdhsa_kernel %s\n", symbol);
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        text_printf(out, "\t\t.amdhsa_%s %" PRIu64 "\n", fields[i].name, fields[i].value);
    for (GcnInput input = 0; input < INPUT_ITEM_X; input++)
        text_printf(out, "\t\t.amdhsa_%s %d\n", switches[input], s->is_enabled[input]);
    text_add(out, STR("\t.end_amdhsa_kernel\n"));
}

typedef struct {
    const char *kind;
    uint32_t offset, size;
} HiddenArgument;

static const HiddenArgument hidden_in_version_4[] = {
    {"global_offset_x", 0, 8}, {"global_offset_y", 8, 8}, {"global_offset_z", 16, 8},    {"none", 24, 8},
    {"none", 32, 8},           {"none", 40, 8},           {"multigrid_sync_arg", 48, 8}, {0}};
static const HiddenArgument hidden_since_version_5[] = {
    {"block_count_x", 0, 4},    {"block_count_y", 4, 4},      {"block_count_z", 8, 4},
    {"group_size_x", 12, 2},    {"group_size_y", 14, 2},      {"group_size_z", 16, 2},
    {"remainder_x", 18, 2},     {"remainder_y", 20, 2},       {"remainder_z", 22, 2},
    {"global_offset_x", 40, 8}, {"global_offset_y", 48, 8},   {"global_offset_z", 56, 8},
    {"grid_dims", 64, 2},       {"dynamic_lds_size", 120, 4}, {"private_base", 192, 4},
    {"shared_base", 196, 4},    {"queue_ptr", 200, 8},        {0}};

static void print_argument(Text *out, uint64_t offset, uint64_t size, const char *prefix, const char *kind) {
    text_printf(out, "      - .offset: %" PRIu64 "\n        .size: %" PRIu64 "\n        .value_kind: %s%s\n",
                offset, size, prefix, kind);
}

static void print_arguments(const GcnSelector *s, Text *out) {
    static const char *const spaces[] = {"generic", "global", "region", "local", "constant", "private"};
    if (s->source->arguments.count || s->uses_hidden_arguments) text_add(out, STR("    .args:\n"));
    FOR_EACH (argument, &s->source->arguments) {
        const Type *type = (*argument)->value.type;
        ArgumentPlace place = s->arguments[(*argument)->value.index];
        bool is_pointer = type->kind == TYPE_POINTER && !attrs_have(&(*argument)->attrs, ATTR_BYREF);
        bool is_shared = is_pointer && type->address_space == SPACE_GROUP;
        print_argument(out, place.offset, place.size, "",
                       is_shared    ? "dynamic_shared_pointer"
                       : is_pointer ? "global_buffer"
                                    : "by_value");
        if (is_pointer && type->address_space < COUNT_OF(spaces))
            text_printf(out, "        .address_space: %s\n", spaces[type->address_space]);
        const Attr *align = attrs_find(&(*argument)->attrs, ATTR_ALIGN);
        if (is_shared) text_printf(out, "        .pointee_align: %" PRIu64 "\n", align ? align->number : 1);
    }
    for (const HiddenArgument *hidden = s->version < 5 ? hidden_in_version_4 : hidden_since_version_5;
         s->uses_hidden_arguments && hidden->kind; hidden++)
        if (s->code.chip == CHIP_KAVERI || !strstr(hidden->kind, "_base"))
            print_argument(out, gcn_hidden_offset(s) + hidden->offset, hidden->size, "hidden_", hidden->kind);
}

/* The assembler takes an untagged scalar for a number or a truth value if it can. */
static void print_name(Text *out, const char *key, Str name, const char *suffix) {
    static const char *const words[] = {"y",    "n",     "yes",  "no",  "on",  "off",
                                        "true", "false", "null", "nan", "inf", "infinity"};
    bool is_bare = isalpha((unsigned char)name.data[0]) || name.data[0] == '_';
    for (size_t i = 0; i < name.size; i++)
        is_bare &= isalnum((unsigned char)name.data[i]) || name.data[i] == '_' || name.data[i] == '.';
    for (size_t i = 0; i < COUNT_OF(words); i++) is_bare &= *suffix || strcasecmp(name.data, words[i]) != 0;
    text_printf(out, "    .%s: %s", key, is_bare ? "" : "!str '");
    for (size_t i = 0; i < name.size; i++)
        text_printf(out, name.data[i] == '\'' ? "'%c" : "%c", name.data[i]);
    text_printf(out, "%s%s\n", suffix, is_bare ? "" : "'");
}

void gcn_print_metadata(const GcnSelector *s, Text *out) {
    /* vcc, flat_scratch, and on gfx900 the XNACK mask. */
    uint32_t special = (s->code.chip == CHIP_GFX900 ? 4U : 2U) + (s->uses_flat ? 2U : 0U);
    uint64_t align = s->uses_hidden_arguments && s->argument_align < 8 ? 8 : s->argument_align;
    text_printf(out,
                "  - .group_segment_fixed_size: %" PRIu64 "\n    .private_segment_fixed_size: %" PRIu64 "\n",
                s->group_bytes, s->private_bytes);
    text_printf(out, "    .kernarg_segment_align: %" PRIu64 "\n    .kernarg_segment_size: %" PRIu64 "\n",
                align, argument_bytes(s));
    text_printf(out, "    .max_flat_workgroup_size: %u\n    .wavefront_size: 64\n",
                gcn_largest_group(s->source));
    text_printf(out, "    .sgpr_count: %u\n    .vgpr_count: %u\n", s->code.scalar_count + special,
                s->code.vector_count);
    Str name = str_copy(s->code.arena, data_mangled_name(s->code.arena, &s->source->global));
    print_name(out, "name", name, "");
    print_name(out, "symbol", name, ".kd");
    if (s->version >= 5 && str_equal(gcn_attribute(s->source, STR("uniform-work-group-size")), STR("true")))
        text_add(out, STR("    .uniform_work_group_size: 1\n"));
    const Metadata *required = attachments_find(&s->source->global.metadata, STR("reqd_work_group_size"));
    for (uint32_t i = 0; required && i < required->fields.count; i++) {
        const Metadata *size = metadata_field(required, i);
        if (!size || !size->value || size->value->kind != VALUE_INTEGER) break;
        text_printf(out, "%s      - %" PRIu64 "\n", i ? "" : "    .reqd_workgroup_size:\n",
                    bits_clamped(as_constant(size->value)->bits));
    }
    print_arguments(s, out);
}
