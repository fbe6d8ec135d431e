/* The layout of a kernel's arguments, the dispatch packet and the queue. */
#include "semantics/amdgpu/arguments.h"

#define AXES(packet, offset, size, fact, kind)                                                         \
    {packet, offset, size, fact, kind "x"}, {packet, (offset) + (size), size, (fact) + 1, kind "y"}, { \
        packet, (offset) + 2 * (size), size, (fact) + 2, kind "z"                                      \
    }

static const GpuPacketField common_fields[] = {
    {PACKET_DISPATCH, 2, 2, FACT_DIMENSIONS, ""},     AXES(PACKET_DISPATCH, 4, 2, FACT_GROUP_SIZE, ""),
    AXES(PACKET_DISPATCH, 12, 4, FACT_GRID_SIZE, ""), {PACKET_DISPATCH, 24, 4, FACT_PRIVATE_BYTES, ""},
    {PACKET_DISPATCH, 28, 4, FACT_GROUP_BYTES, ""},   {PACKET_DISPATCH, 40, 8, FACT_ARGUMENTS, ""},
    {PACKET_QUEUE, 64, 4, FACT_GROUP_APERTURE, ""},   {PACKET_QUEUE, 68, 4, FACT_PRIVATE_APERTURE, ""},
    {PACKET_DISPATCH, 10, 2, FACT_RESERVED, ""},
};

static const GpuPacketField fields_before_version_5[] = {
    AXES(PACKET_HIDDEN, 0, 8, FACT_GLOBAL_OFFSET, "hidden_global_offset_")};

static const GpuPacketField fields_since_version_5[] = {
    AXES(PACKET_HIDDEN, 0, 4, FACT_GROUP_COUNT, "hidden_block_count_"),
    AXES(PACKET_HIDDEN, 12, 2, FACT_GROUP_SIZE, "hidden_group_size_"),
    AXES(PACKET_HIDDEN, 18, 2, FACT_REMAINDER, "hidden_remainder_"),
    AXES(PACKET_HIDDEN, 40, 8, FACT_GLOBAL_OFFSET, "hidden_global_offset_"),
    {PACKET_HIDDEN, 64, 2, FACT_DIMENSIONS, "hidden_grid_dims"},
    {PACKET_HIDDEN, 120, 4, FACT_DYNAMIC_GROUP_BYTES, "hidden_dynamic_lds_size"},
    {PACKET_HIDDEN, 192, 4, FACT_PRIVATE_APERTURE, "hidden_private_base"},
    {PACKET_HIDDEN, 196, 4, FACT_GROUP_APERTURE, "hidden_shared_base"},
    {PACKET_HIDDEN, 200, 8, FACT_QUEUE, "hidden_queue_ptr"},
};

GpuPacketFields gpu_packet_fields(const GpuKernel *kernel) {
    GpuPacketFields fields = {0};
    for (size_t i = 0; i < COUNT_OF(common_fields); i++) fields.items[fields.count++] = common_fields[i];
    bool is_new = kernel->descriptor->version >= 5;
    for (size_t i = 0; i < (is_new ? COUNT_OF(fields_since_version_5) : COUNT_OF(fields_before_version_5));
         i++) {
        GpuPacketField field = (is_new ? fields_since_version_5 : fields_before_version_5)[i];
        bool is_aperture = field.fact == FACT_GROUP_APERTURE || field.fact == FACT_PRIVATE_APERTURE;
        if (!is_aperture || kernel->chip == GPU_KAVERI) fields.items[fields.count++] = field;
    }
    return fields;
}

uint32_t gpu_filled_bytes(const GpuKernel *kernel, uint32_t argument_bytes) {
    if (!kernel->kernarg_bytes) return gpu_hidden_offset(argument_bytes) + HIDDEN_BYTES;
    return kernel->kernarg_bytes > argument_bytes ? kernel->kernarg_bytes : argument_bytes;
}

static const Type *passed_type(const Argument *argument) {
    const Attr *by_reference = attrs_find(&argument->attrs, ATTR_BYREF);
    return by_reference ? by_reference->type : argument->value.type;
}

uint32_t gpu_argument_size(const Function *function, uint32_t index) {
    enum { FAR_TOO_LARGE = 1 << 20 };
    uint64_t size =
        layout_alloc_size(&function->global.module->layout, passed_type(function->arguments.items[index]));
    return size < FAR_TOO_LARGE ? (uint32_t)size : FAR_TOO_LARGE;
}

uint32_t gpu_argument_offset(const Function *function, uint32_t index) {
    uint64_t offset = 0;
    for (uint32_t i = 0; i < function->arguments.count; i++) {
        const Argument *argument = function->arguments.items[i];
        const Attr *stated =
            attrs_have(&argument->attrs, ATTR_BYREF) ? attrs_find(&argument->attrs, ATTR_ALIGN) : NULL;
        uint64_t align = stated ? stated->number
                                : layout_abi_align(&function->global.module->layout, passed_type(argument));
        offset = (offset + align - 1) / align * align;
        if (i == index) break;
        offset += gpu_argument_size(function, i);
    }
    return offset < INT32_MAX ? (uint32_t)offset : INT32_MAX;
}

uint32_t gpu_required_size(const Function *function, uint32_t axis) {
    const Metadata *field =
        metadata_field(attachments_find(&function->global.metadata, STR("reqd_work_group_size")), axis);
    if (!field || field->kind != METADATA_VALUE || field->value->kind != VALUE_INTEGER) return 0;
    uint64_t size = bits_clamped(as_constant(field->value)->bits);
    return size <= MOST_GROUP_ITEMS ? (uint32_t)size : 0;
}

/* "amdgpu-flat-work-group-size"="least,most" */
uint32_t gpu_most_items(const Function *function) {
    const Attr *sizes = attrs_find_string(&function->global.attrs, STR("amdgpu-flat-work-group-size"));
    uint32_t bounds[2] = {0}, count = 0;
    for (size_t i = 0; sizes && i < sizes->value.size; i++) {
        char c = sizes->value.data[i];
        if (c == ',' && !count)
            count++;
        else if (c >= '0' && c <= '9' && bounds[count] <= MOST_GROUP_ITEMS)
            bounds[count] = 10 * bounds[count] + (uint32_t)(c - '0');
        else if (c != ' ')
            return MOST_GROUP_ITEMS;
    }
    return bounds[0] && bounds[0] <= bounds[1] && bounds[1] <= MOST_GROUP_ITEMS ? bounds[1]
                                                                                : MOST_GROUP_ITEMS;
}
