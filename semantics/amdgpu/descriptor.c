/* The .amdhsa_kernel block. */
#include "semantics/amdgpu/code.h"

enum { REQUIRED = -1, NEWEST_VERSION = 6, MOST_USER_SGPRS = 16 };

static const struct {
    const char *name;
    int32_t preset;
    uint32_t most;
    uint32_t registers; /* that it enables */
} settings[SETTING_COUNT] = {
    [SET_SCRATCH_BUFFER] = {"user_sgpr_private_segment_buffer", 0, 1, 4},
    [SET_DISPATCH_POINTER] = {"user_sgpr_dispatch_ptr", 0, 1, 2},
    [SET_QUEUE_POINTER] = {"user_sgpr_queue_ptr", 0, 1, 2},
    [SET_ARGUMENT_POINTER] = {"user_sgpr_kernarg_segment_ptr", 0, 1, 2},
    [SET_DISPATCH_ID] = {"user_sgpr_dispatch_id", 0, 1, 2},
    [SET_FLAT_SCRATCH_INIT] = {"user_sgpr_flat_scratch_init", 0, 1, 2},
    [SET_PRIVATE_SIZE] = {"user_sgpr_private_segment_size", 0, 1, 1},
    [SET_GROUP_X] = {"system_sgpr_workgroup_id_x", 1, 1, 1},
    [SET_GROUP_Y] = {"system_sgpr_workgroup_id_y", 0, 1, 1},
    [SET_GROUP_Z] = {"system_sgpr_workgroup_id_z", 0, 1, 1},
    [SET_GROUP_INFO] = {"system_sgpr_workgroup_info", 0, 1, 1},
    [SET_WAVE_OFFSET] = {"system_sgpr_private_segment_wavefront_offset", 0, 1, 1},
    [SET_ITEM_IDS] = {"system_vgpr_workitem_id", 0, 2, 0},
    [SET_USER_SGPRS] = {"user_sgpr_count", 0, MOST_USER_SGPRS, 0},
    [SET_GROUP_BYTES] = {"group_segment_fixed_size", 0, 1 << 16, 0},
    [SET_PRIVATE_BYTES] = {"private_segment_fixed_size", 0, 1 << 17, 0},
    [SET_ARGUMENT_BYTES] = {"kernarg_size", 0, 1 << 20, 0},
    [SET_DYNAMIC_STACK] = {"uses_dynamic_stack", 0, 1, 0},
    [SET_NEXT_VGPR] = {"next_free_vgpr", REQUIRED, VGPR_COUNT, 0},
    [SET_NEXT_SGPR] = {"next_free_sgpr", REQUIRED, REG_FLAT_SCRATCH, 0},
    [SET_RESERVE_VCC] = {"reserve_vcc", 1, 1, 0},
    [SET_RESERVE_FLAT_SCRATCH] = {"reserve_flat_scratch", 1, 1, 0},
    [SET_RESERVE_XNACK] = {"reserve_xnack_mask", 0, 1, 0},
    [SET_DENORMALS_32] = {"float_denorm_mode_32", 0, 3, 0},
    [SET_DENORMALS_16_64] = {"float_denorm_mode_16_64", 3, 3, 0},
    [SET_ROUNDING_32] = {"float_round_mode_32", 0, 3, 0},
    [SET_ROUNDING_16_64] = {"float_round_mode_16_64", 0, 3, 0},
    [SET_DX10_CLAMP] = {"dx10_clamp", 1, 1, 0},
    [SET_IEEE_MODE] = {"ieee_mode", 1, 1, 0},
    [SET_HALF_OVERFLOW] = {"fp16_overflow", 0, 1, 0},
    [SET_FIRST_EXCEPTION] = {"exception_fp_ieee_invalid_op", 0, 1, 0},
    {"exception_fp_denorm_src", 0, 1, 0},
    {"exception_fp_ieee_div_zero", 0, 1, 0},
    {"exception_fp_ieee_overflow", 0, 1, 0},
    {"exception_fp_ieee_underflow", 0, 1, 0},
    {"exception_fp_ieee_inexact", 0, 1, 0},
    {"exception_int_div_zero", 0, 1, 0},
};

static const char *read_settings(Arena *arena, const GpuKernel *kernel, const AsmKernel *block,
                                 bool *is_given) {
    GpuDescriptor *descriptor = kernel->descriptor;
    FOR_EACH (setting, &block->settings) {
        uint32_t which = 0;
        while (which < SETTING_COUNT && !str_equal(setting->name, str_of(settings[which].name))) which++;
        Str text = setting->expression;
        AsmValue value;
        bool is_number =
            assembly_take_value(kernel->assembly, &text, &value) && !value.symbol && !value.minus;
        const char *fault = which == SETTING_COUNT                          ? "is not modelled"
                            : is_given[which]                               ? "is given twice"
                            : !is_number                                    ? "has no known value"
                            : (uint64_t)value.number > settings[which].most ? "is out of range"
                                                                            : NULL;
        if (fault) return arena_printf(arena, "its .amdhsa_%.*s %s", STR_ARG(setting->name), fault);
        descriptor->settings[which] = (uint32_t)value.number;
        is_given[which] = true;
    }
    for (uint32_t i = 0; i < SETTING_COUNT; i++) {
        if (!is_given[i] && settings[i].preset == REQUIRED)
            return arena_printf(arena, "its descriptor lacks .amdhsa_%s", settings[i].name);
        if (!is_given[i]) descriptor->settings[i] = (uint32_t)settings[i].preset;
        if (i >= SET_ROUNDING_32 && descriptor->settings[i] != (uint32_t)settings[i].preset)
            descriptor->odd_mode =
                arena_printf(arena, ".amdhsa_%s %u", settings[i].name, descriptor->settings[i]);
    }
    return NULL;
}

const char *gpu_read_descriptor(Arena *arena, GpuKernel *kernel) {
    const AsmGpuNotes *notes = &kernel->assembly->gpu;
    GpuDescriptor *descriptor = kernel->descriptor;
    descriptor->version = notes->code_object_version ? notes->code_object_version : NEWEST_VERSION;
    const AsmKernel *block = NULL;
    FOR_EACH (each, &notes->kernels)
        if (each->symbol == kernel->symbol) block = each;
    if (!block) return "it has no .amdhsa_kernel block";
    bool is_given[SETTING_COUNT] = {0};
    const char *obstacle = read_settings(arena, kernel, block, is_given);
    if (obstacle) return obstacle;
    for (uint32_t i = 0, next = 0; i < PRELOAD_COUNT; i++) {
        if (i == SET_GROUP_X && is_given[SET_USER_SGPRS]) {
            if (descriptor->settings[SET_USER_SGPRS] < next)
                return "it enables more user SGPRs than it counts";
            next = descriptor->settings[SET_USER_SGPRS];
        }
        descriptor->preloads[i].first = next;
        next += descriptor->preloads[i].count = descriptor->settings[i] * settings[i].registers;
    }
    kernel->group_bytes = descriptor->settings[SET_GROUP_BYTES];
    kernel->private_bytes = descriptor->settings[SET_PRIVATE_BYTES];
    kernel->kernarg_bytes = descriptor->settings[SET_ARGUMENT_BYTES];
    return NULL;
}
