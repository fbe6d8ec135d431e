/* semantics/lowering/gpu_trial_shape.c: how many work-items a launch has, within what the kernel allows. */
#include "semantics/lowering/gpu_trial_record.h"

#include <stdlib.h>

enum { LARGEST_GROUP = 1024, MOST_ITEMS = 1024 };

typedef struct {
    uint32_t size[3], groups[3];
} GridShape;

/* Their count is prime to the other cycles of a draw. */
static const GridShape shapes[] = {
    {{1, 1, 1}, {1, 1, 1}},   {{2, 1, 1}, {1, 1, 1}}, {{7, 1, 1}, {1, 1, 1}},   {{1, 1, 1}, {1, 1, 1}},
    {{3, 1, 1}, {2, 1, 1}},   {{1, 1, 1}, {1, 1, 1}}, {{2, 3, 2}, {1, 2, 1}},   {{4, 1, 1}, {1, 1, 1}},
    {{66, 1, 1}, {1, 1, 1}},  {{1, 1, 1}, {1, 1, 1}}, {{64, 1, 1}, {1, 1, 1}},  {{1, 1, 1}, {2, 3, 4}},
    {{2, 1, 1}, {1, 1, 1}},   {{1, 1, 1}, {1, 1, 1}}, {{128, 1, 1}, {2, 1, 1}}, {{1, 1, 1}, {1, 1, 1}},
    {{35, 1, 1}, {1, 1, 1}},  {{1, 1, 1}, {3, 1, 1}}, {{8, 4, 3}, {1, 1, 1}},   {{1, 1, 1}, {1, 1, 1}},
    {{256, 1, 1}, {1, 1, 1}}, {{3, 1, 1}, {1, 1, 1}}, {{16, 1, 1}, {1, 1, 1}},
};

/* An attribute's numbers, between commas. Those that it lacks stay. */
static void read_numbers(const Launch *launch, const char *name, uint64_t *numbers, uint32_t count) {
    const Attr *attr = kernel_attr(launch, name);
    char *at = attr ? (char *)str_copy(launch->arena, attr->value).data : NULL;
    for (uint32_t i = 0; at && *at && i < count; i++) {
        numbers[i] = strtoull(at, &at, 0);
        at += *at == ',';
    }
}

/* False if it is malformed. */
static bool read_required_size(const Metadata *node, uint32_t size[3]) {
    for (uint32_t i = 0; i < 3; i++) {
        uint64_t number;
        if (!launch_number_in(node, i, &number) || !number || number > LARGEST_GROUP) return false;
        size[i] = (uint32_t)number;
    }
    return true;
}

static uint32_t volume(const uint32_t sides[3]) { return sides[0] * sides[1] * sides[2]; }

static void split(uint32_t number, const uint32_t sides[3], uint32_t place[3]) {
    for (uint32_t i = 0; i < 3; number /= sides[i++]) place[i] = number % sides[i];
}

bool launch_choose_shape(Launch *launch, uint32_t number) {
    GridShape shape = shapes[number % COUNT_OF(shapes)];
    uint64_t range[2] = {1, LARGEST_GROUP}, most_groups[3] = {UINT32_MAX, UINT32_MAX, UINT32_MAX}, high = 0;
    read_numbers(launch, "amdgpu-flat-work-group-size", range, 2);
    read_numbers(launch, "amdgpu-max-num-workgroups", most_groups, 3);
    read_numbers(launch, "amdgpu-32bit-address-high-bits", &high, 1);
    launch->constant_high_half = (uint32_t)high;
    const Metadata *required =
        attachments_find(&launch->subject->function->global.metadata, STR("reqd_work_group_size"));
    if (required && !read_required_size(required, shape.size)) return false;
    uint64_t items = volume(shape.size), allowed = items < range[0]   ? range[0]
                                                   : items > range[1] ? range[1]
                                                                      : items;
    if (!allowed || allowed > LARGEST_GROUP || (required && allowed != items)) return false;
    if (allowed != items) memcpy(shape.size, (uint32_t[]){(uint32_t)allowed, 1, 1}, sizeof shape.size);
    bool is_costly = allowed * volume(shape.groups) > (number < EARLY_LAUNCHES ? WAVE_LANES : MOST_ITEMS);
    for (uint32_t i = 0; i < 3; i++)
        if (is_costly || shape.groups[i] > most_groups[i]) shape.groups[i] = 1;

    memcpy(launch->grid.group_size, shape.size, sizeof shape.size);
    memcpy(launch->grid.groups, shape.groups, sizeof shape.groups);
    launch->group_items = (uint32_t)allowed;
    launch->item_count = launch->group_items * volume(shape.groups);
    launch->items = NEW_ARRAY(launch->arena, WorkItem, launch->item_count);
    for (uint32_t i = 0; i < launch->item_count; i++) {
        launch->items[i].number = i + 1;
        split(i % launch->group_items, shape.size, launch->items[i].id);
        split(i / launch->group_items, shape.groups, launch->items[i].group);
    }
    return true;
}
