#include "semantics/amdgpu/flow.h"

/* Only the entry and the targets of branches keep a state. */
typedef struct {
    void *state;
    bool is_target, is_due;
} Station;

static void arrive(Arena *arena, const GpuFlow *flow, Station *station, const void *state) {
    if (station->state) {
        station->is_due |= flow->merge(station->state, state);
    } else {
        station->state = arena_copy(arena, state, 1, flow->size);
        station->is_due = true;
    }
}

void gpu_flow(const GpuKernel *kernel, const GpuFlow *flow) {
    const GpuCode *code = kernel->code;
    Arena arena = {0};
    Station *stations = NEW_ARRAY(&arena, Station, code->instructions.count);
    void *state = arena_alloc(&arena, 1, flow->size);
    FOR_EACH (each, &code->instructions)
        if (each->decoded->successors[1] != NO_STATEMENT)
            stations[each->decoded->successors[1]].is_target = true;
    stations[0].is_target = true;
    arrive(&arena, flow, &stations[0], state);
    for (bool has_run = true; has_run;) {
        has_run = false;
        for (uint32_t start = 0; start < code->instructions.count; start++) {
            if (!stations[start].is_due) continue;
            stations[start].is_due = false;
            has_run = true;
            memcpy(state, stations[start].state, flow->size);
            uint32_t at = start;
            do {
                const uint32_t *successors = code->instructions.items[at].decoded->successors;
                flow->step(flow->context, state, &code->instructions.items[at]);
                if (successors[1] != NO_STATEMENT) arrive(&arena, flow, &stations[successors[1]], state);
                at = successors[0];
            } while (at != NO_STATEMENT && !stations[at].is_target);
            if (at != NO_STATEMENT) arrive(&arena, flow, &stations[at], state);
        }
    }
    arena_free(&arena);
}
