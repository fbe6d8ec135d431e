#include "backends/amdgpu/selector.h"
#include "backends/x86_64/data_parts.h"

enum { NEWEST_VERSION = 6, LANES_OF_ALL_UNITS = 256 };

typedef struct {
    const Module *module;
    const AmdgpuOptions *options;
    uint64_t version;
    Text *out, metadata;
    Diag *diag;
} KernelWriter;

static uint64_t code_object_version(const Module *module) {
    FOR_EACH (named, &module->details->named_metadata) {
        if (!str_equal(named->name, STR("llvm.module.flags"))) continue;
        FOR_EACH (flag, &named->nodes) {
            const Metadata *key = metadata_field(*flag, 1), *value = metadata_field(*flag, 2);
            if (key && value && value->value && value->value->kind == VALUE_INTEGER &&
                str_equal(key->text, STR("amdhsa_code_object_version")))
                return bits_clamped(as_constant(value->value)->bits) / 100;
        }
    }
    return NEWEST_VERSION;
}

/* A work-group's waves share the registers of four SIMD units. */
static uint32_t vector_limit(const Function *kernel) {
    uint32_t waves = (gcn_largest_group(kernel) + LANES_OF_ALL_UNITS - 1) / LANES_OF_ALL_UNITS;
    return GCN_VECTOR_LIMIT / waves / 4 * 4;
}

static void print_kernel(KernelWriter *w, const GcnSelector *s) {
    const Global *global = &s->source->global;
    const char *symbol = x86_symbol(s->code.arena, global);
    text_add(w->out, STR("\n\t.text\n"));
    data_declare(w->out, global, "function");
    text_printf(w->out, "\t.p2align\t8\n%s:\n", symbol);
    gcn_print(&s->code, global->value.index, w->out);
    text_printf(w->out, ".Lfunc_end%u:\n\t.size\t%s, .Lfunc_end%u-%s\n", global->value.index, symbol,
                global->value.index, symbol);
    text_add(w->out, text_str(&s->hints));
    gcn_print_descriptor(s, symbol, w->out);
    gcn_print_metadata(s, &w->metadata);
}

static bool generate_kernel(KernelWriter *w, Arena *arena, const Function *kernel, bool is_plain) {
    GcnSelector s = {.code = {arena, w->options->chip, .faults = w->options->faults},
                     .plan = {arena, .function = gcn_flatten(arena, kernel, w->diag)},
                     .source = kernel,
                     .layout = &w->module->layout,
                     .diag = w->diag,
                     .version = (uint32_t)w->version,
                     .is_plain = is_plain,
                     .hints = {.arena = arena}};
    if (!s.plan.function || !gcn_order_stations(&s.plan, w->diag)) return false;
    gcn_find_divergence(&s.plan, is_plain);
    s.values = NEW_ARRAY(arena, Numbers, s.plan.function->value_count);
    s.incoming = NEW_ARRAY(arena, Numbers, s.plan.function->value_count);
    gcn_place_objects(&s);
    gcn_enter(&s);
    gcn_lower_stations(&s);
    if (s.has_failed) return false;
    s.where = kernel->global.value.where;
    gcn_finish_entry(&s);
    WordKind lacking = gcn_allocate(&s.code, vector_limit(kernel));
    if (lacking == WORD_SCALAR && !is_plain) return generate_kernel(w, arena, kernel, true);
    if (lacking) {
        gcn_refuse(&s, "a kernel that needs more than %u %s registers",
                   lacking == WORD_SCALAR ? GCN_SCALAR_LIMIT : vector_limit(kernel),
                   lacking == WORD_SCALAR ? "scalar" : "vector");
        return false;
    }
    gcn_straighten_jumps(&s.code);
    gcn_insert_waits(&s.code);
    gcn_pad_hazards(&s.code);
    if (gcn_jumps_reach(&s.code))
        print_kernel(w, &s);
    else
        gcn_refuse(&s, "a branch over so much code");
    return !s.has_failed;
}

static bool has_amdgpu_layout(const Layout *layout) {
    static const uint32_t widths[] = {64, 64, 32, 32, 64, 32, 32};
    for (uint32_t space = 0; space < COUNT_OF(widths); space++)
        if (space != SPACE_REGION && layout_pointer(layout, space).width != widths[space]) return false;
    return !layout->is_big_endian;
}

bool amdgpu_generate(const Module *module, const AmdgpuOptions *options, Text *out, Diag *diag) {
    KernelWriter w = {module, options, code_object_version(module), out, {.arena = out->arena}, diag};
    if (!has_amdgpu_layout(&module->layout))
        return diag_fail(diag, "the data layout of %s is not one for AMDGPU", module->source->path);
    if (w.version < 4 || w.version > NEWEST_VERSION)
        return diag_fail(diag, "%s asks for a code object version other than 4, 5 or 6",
                         module->source->path);
    Text data = {.arena = out->arena};
    if (!gcn_emit_data(module, &data, diag)) return false;
    const char *target =
        options->chip == CHIP_KAVERI ? "amdgcn-amd-amdhsa--gfx700" : "amdgcn-amd-amdhsa--gfx900";
    text_printf(out, "\t.amdgcn_target \"%s\"\n\t.amdhsa_code_object_version %u\n", target,
                (uint32_t)w.version);
    Arena scratch = {0};
    bool is_done = true;
    FOR_EACH (function, &module->functions) {
        const Global *global = &(*function)->global;
        if (is_done && data_is_defined_here(global) &&
            str_equal((*function)->convention, STR("amdgpu_kernel")))
            is_done = generate_kernel(&w, &scratch, *function,
                                      options->plain && strmap_get(options->plain, global->value.name));
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    text_add(out, text_str(&data));
    text_printf(out, "\t.amdgpu_metadata\n---\namdhsa.kernels:%s\n%s", w.metadata.size ? "" : " []",
                text_str(&w.metadata).data);
    text_printf(out, "amdhsa.target: %s\namdhsa.version:\n  - 1\n  - %d\n...\n\t.end_amdgpu_metadata\n",
                target, w.version < 5 ? 1 : 2);
    return is_done;
}
