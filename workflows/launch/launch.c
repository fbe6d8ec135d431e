#include "workflows/launch/launch.h"

#include "semantics/lowering/gpu_image.h"
#include "workflows/files.h"
#include "workflows/launch/report.h"
#include "workflows/lowering/target.h"

#include <ctype.h>
#include <stdlib.h>

enum { DEFAULT_STEPS = 10000000, WIDEST_SCALAR_LOAD = 64 };

typedef struct {
    Arena *arena;
    const Assembly *assembly;
    LaunchValues values;
    IntMap written; /* by address, in the file's own data: one more than the byte */
} Device;

static char *buffer_byte(const Device *device, uint64_t address) {
    FOR_EACH (buffer, &device->values.buffers)
        if (address - buffer->address < buffer->bytes.size)
            return &buffer->bytes.data[address - buffer->address];
    return NULL;
}

static bool read_byte(const Device *device, uint64_t address, uint8_t *byte) {
    const char *held = buffer_byte(device, address);
    uint64_t written = held ? 0 : intmap_get(&device->written, address);
    *byte = held ? (uint8_t)*held : written ? (uint8_t)(written - 1) : 0;
    return held || written || gpu_image_byte(device->assembly, address, byte);
}

/* A compiler may widen a load of a narrow value to its whole word, and one of three words to four. */
static bool read_device(void *context, uint64_t address, uint32_t size, uint8_t *bytes) {
    bool is_there = read_byte(context, address, bytes);
    for (uint32_t i = 1; i < size; i++)
        is_there &=
            read_byte(context, address + i, &bytes[i]) || (address % size == 0 && size <= WIDEST_SCALAR_LOAD);
    return is_there;
}

static bool write_device(void *context, uint64_t address, uint32_t size, const uint8_t *bytes) {
    Device *device = context;
    for (uint32_t i = 0; i < size; i++) {
        char *held = buffer_byte(device, address + i);
        const AsmSection *section = gpu_image_section(device->assembly, address + i);
        uint8_t old;
        if (held)
            *held = (char)bytes[i];
        else if (section && section->is_writable && gpu_image_byte(device->assembly, address + i, &old))
            intmap_put(device->arena, &device->written, address + i, bytes[i] + 1U);
        else
            return false;
    }
    return true;
}

static bool place_symbol(void *context, const AsmSymbol *symbol, uint64_t *address) {
    return symbol->kind == SYMBOL_DATA &&
           gpu_image_address(((const Device *)context)->assembly, symbol, address);
}

static const AsmSymbol *choose_kernel(const Assembly *assembly, const char *name, Diag *diag) {
    Text names = {.arena = diag->arena};
    FOR_EACH (kernel, &assembly->gpu.kernels) {
        if (name ? str_equal(kernel->symbol->name, str_of(name + (name[0] == '@')))
                 : assembly->gpu.kernels.count == 1)
            return kernel->symbol;
        text_printf(&names, "%s%.*s", names.size ? ", " : "", STR_ARG(kernel->symbol->name));
    }
    if (!names.size)
        diag_fail(diag, "'%s' has no kernel", assembly->source->path);
    else
        diag_fail(diag, "name one of the kernels of '%s' with --fn: %s", assembly->source->path, names.data);
    return NULL;
}

/* The sides stay as they are if the flag is absent. */
static bool read_sides(const char *flag, const char *text, uint32_t sides[3], Diag *diag) {
    if (!text) return true;
    char *end = (char *)text;
    sides[0] = sides[1] = sides[2] = 1;
    for (uint32_t i = 0; i < 3 && isdigit((unsigned char)*end); i++) {
        unsigned long long side = strtoull(end, &end, 10);
        sides[i] = (uint32_t)side;
        if (!side || side > UINT32_MAX || (*end && *end != ',')) break;
        if (!*end++) return true;
    }
    return diag_fail(diag, "%s takes one to three positive numbers, as in 64 or 16,16, not '%s'", flag, text);
}

static bool choose_shape(const LaunchRequest *request, const KernelSignature *signature, GpuGrid *grid,
                         Diag *diag) {
    const uint32_t *required = signature->required_group;
    uint32_t items[3] = {1, 1, 1}, *group = grid->group_size;
    if (!read_sides("--grid", request->grid, items, diag)) return false;
    memcpy(group, required[0] ? required : items, sizeof items);
    if (!read_sides("--group", request->group, group, diag)) return false;
    if (!request->grid) memcpy(items, group, sizeof items);
    if (required[0] && memcmp(required, group, sizeof items) != 0)
        return diag_fail(diag, "the kernel requires --group=%u,%u,%u", required[0], required[1], required[2]);
    uint64_t size = 1;
    for (uint32_t i = 0; i < 3; i++) {
        size *= group[i];
        if (!size || size > signature->largest_group)
            return diag_fail(diag,
                             "a group of this kernel has at most %u work-items; choose one with --group",
                             signature->largest_group);
        if (items[i] % group[i])
            return diag_fail(diag, "--grid counts work-items, and %u is no multiple of the group's %u",
                             items[i], group[i]);
        grid->groups[i] = items[i] / group[i];
    }
    return true;
}

static const GpuKernel *load_kernel(Arena *arena, const LaunchRequest *request, Diag *diag) {
    const Target *target = NULL;
    const char *label = file_label(request->path);
    Str bytes;
    if ((request->target && !(target = target_named(request->target, diag))) ||
        !file_read(arena, request->path, &bytes, diag) || !target_of_assembly(bytes, label, &target, diag))
        return NULL;
    if (!target || !target->processor) {
        diag_fail(diag, "run takes IR, or the assembly of a kernel for gfx900 or kaveri%s",
                  target ? "" : "; name its chip with --target");
        return NULL;
    }
    const Source *source = assembly_source(arena, label, bytes, target->dialect, diag);
    const Assembly *assembly = source ? assembly_read(arena, source, target->dialect, diag) : NULL;
    const AsmSymbol *symbol = assembly ? choose_kernel(assembly, request->kernel, diag) : NULL;
    return symbol ? gpu_kernel_read(arena, assembly, symbol,
                                    target->machine == MACHINE_KAVERI ? GPU_KAVERI : GPU_GFX900)
                  : NULL;
}

Status launch_run(const LaunchRequest *request, const Format *format, Text *out, Diag *diag) {
    Arena *arena = out->arena;
    const GpuKernel *kernel = load_kernel(arena, request, diag);
    if (!kernel) return STATUS_BAD_INPUT;
    KernelSignature signature;
    Device device = {arena, kernel->assembly, .values.group_bytes = kernel->group_bytes};
    GpuGrid grid = {.step_limit = request->max_steps ? request->max_steps : DEFAULT_STEPS};
    if (!kernel_signature_read(arena, kernel->assembly, kernel->symbol->name, &signature, diag) ||
        !choose_shape(request, &signature, &grid, diag) ||
        !launch_values_read(arena, &signature, &request->arguments, &device.values, diag))
        return STATUS_BAD_INPUT;
    grid.arguments = device.values.arguments;
    grid.argument_bytes = signature.size;
    grid.dynamic_group_bytes = device.values.group_bytes - kernel->group_bytes;
    GpuHost host = {&device, read_device, write_device, .address = place_symbol};
    GpuOutcome outcome =
        kernel->obstacle ? (GpuOutcome){GRID_UNSUPPORTED, kernel->obstacle, .place.statement = NO_STATEMENT}
                         : gpu_grid_run(arena, kernel, &grid, &host);
    launch_report(out, format, kernel, &outcome, &device.values);
    if (outcome.ending == GRID_OUT_OF_STEPS || outcome.ending == GRID_UNSUPPORTED) return STATUS_FALLS_SHORT;
    return outcome.ending == GRID_FINISHED ? STATUS_OK : STATUS_INVALID;
}
