/* semantics/lowering/gpu_trial_source.c: has the interpreter run each work-item, from barrier to barrier. */
#include "semantics/lowering/gpu_trial_record.h"

typedef enum {
    ASKS_ITEM,
    ASKS_GROUP,
    ASKS_PACKET,
    ASKS_ARGUMENTS,
    ASKS_HIDDEN,
    ASKS_IF_GROUP,
    ASKS_IF_PRIVATE,
    ASKS_TO_WAIT,
    ASKS_NOTHING,
} Request;

typedef struct {
    const char *name; /* after llvm.amdgcn. */
    Request request;
    uint32_t axis;
    const char *denial; /* the attribute by which a kernel promises not to ask, or NULL */
} Service;

/* A kernel has the ids along x whatever its attributes say. */
/* clang-format off */
static const Service services[] = {
    {"workitem.id.x", ASKS_ITEM, 0, NULL},
    {"workitem.id.y", ASKS_ITEM, 1, "amdgpu-no-workitem-id-y"},
    {"workitem.id.z", ASKS_ITEM, 2, "amdgpu-no-workitem-id-z"},
    {"workgroup.id.x", ASKS_GROUP, 0, NULL},
    {"workgroup.id.y", ASKS_GROUP, 1, "amdgpu-no-workgroup-id-y"},
    {"workgroup.id.z", ASKS_GROUP, 2, "amdgpu-no-workgroup-id-z"},
    {"dispatch.ptr", ASKS_PACKET, 0, "amdgpu-no-dispatch-ptr"},
    {"implicitarg.ptr", ASKS_HIDDEN, 0, "amdgpu-no-implicitarg-ptr"},
    {"kernarg.segment.ptr", ASKS_ARGUMENTS, 0, NULL},
    {"is.shared", ASKS_IF_GROUP, 0, NULL},
    {"is.private", ASKS_IF_PRIVATE, 0, NULL},
    {"s.barrier", ASKS_TO_WAIT, 0, NULL},
    {"wave.barrier", ASKS_NOTHING, 0, NULL},
    {"sched.barrier", ASKS_NOTHING, 0, NULL},
    {"s.waitcnt", ASKS_NOTHING, 0, NULL},
};
/* clang-format on */

static const Service *service_of(const Instruction *call) {
    Str name = call_callee(call)->name, start = STR("llvm.amdgcn.");
    if (!as_function(call_callee(call)) || !str_starts_with(name, start)) return NULL;
    name = (Str){name.data + start.size, name.size - start.size};
    for (const Service *service = services; service < services + COUNT_OF(services); service++)
        if (str_equal(name, str_of(service->name))) return service;
    return NULL;
}

/* A compiler may answer by where the pointer came from, so only one to a plain object counts. */
static bool test_aperture(const Launch *launch, const Lane *pointer, uint64_t aperture, uint64_t *answer) {
    if (!pointer || !pointer->object || pointer->bits.width != 64) return false;
    *answer = is_in_aperture(pointer->bits.word, aperture);
    return pointer->object > launch->areas.count || !launch_area(launch, pointer->object)->seems_global;
}

static CompanyReply answer_call(void *context, const Instruction *call, const Lane *argument, Lane *result) {
    const Launch *launch = context;
    const Service *service = service_of(call);
    if (!service || (service->denial && kernel_attr(launch, service->denial))) return REPLY_REFUSES;
    uint64_t answer = 0;
    switch (service->request) {
    case ASKS_TO_WAIT: return REPLY_WAITS;
    case ASKS_NOTHING: return REPLY_GOES_ON;
    case ASKS_ITEM: answer = launch->running->id[service->axis]; break;
    case ASKS_GROUP: answer = launch->running->group[service->axis]; break;
    case ASKS_PACKET:
        result->object = launch->packet;
        answer = GRID_DISPATCH_PACKET;
        break;
    case ASKS_ARGUMENTS:
    case ASKS_HIDDEN:
        /* Without arguments, their address may be null. */
        if (service->request == ASKS_ARGUMENTS && !launch->grid.argument_bytes) return REPLY_REFUSES;
        result->object = launch->arguments;
        answer = GRID_ARGUMENTS +
                 (service->request == ASKS_HIDDEN ? (launch->grid.argument_bytes + 7) / 8 * 8 : 0);
        break;
    default:
        if (!test_aperture(launch, argument,
                           service->request == ASKS_IF_GROUP ? GRID_GROUP_APERTURE : GRID_PRIVATE_APERTURE,
                           &answer))
            return REPLY_REFUSES;
    }
    if (!result->bits.width || result->bits.width > 64) return REPLY_REFUSES;
    result->bits = bits_from_u64(NULL, result->bits.width, answer);
    return REPLY_GOES_ON;
}

static void pass_fence(void *context, const Instruction *fence) {
    Launch *launch = context;
    if (str_starts_with(fence->sync_scope, STR("singlethread")) ||
        str_starts_with(fence->sync_scope, STR("wavefront")))
        return;
    if (fence->ordering != ORDERING_ACQUIRE) launch->running->has_unreleased = false;
    if (fence->ordering != ORDERING_RELEASE) launch->running->epoch = launch->epoch;
}

static bool is_sure(const Run *run) {
    FOR_EACH (choice, &run->choices)
        if (choice->kind != CHOICE_STACK_ADDRESS) return false;
    return run->ending == END_RETURN && !run->doubt && !run->estimate && !run->licence;
}

/* A barrier orders accesses only between a release before it and an acquire after it. */
static bool run_group(Launch *launch, Arena *arena, WorkItem *items, const RunOptions *options) {
    Thread **threads = NEW_ARRAY(arena, Thread *, launch->group_items);
    const Instruction *barrier = NULL;
    bool holds = true;
    launch->epoch = 0;
    do {
        bool is_released = true;
        for (uint32_t i = 0; holds && i < launch->group_items; i++) {
            launch->running = &items[i];
            if (!threads[i])
                threads[i] = thread_start(arena, launch->subject->function, &launch->scenario, options);
            const Instruction *stop = thread_advance(threads[i], &launch->source_steps);
            if (!i) barrier = stop;
            holds = stop == barrier;
            is_released &= !items[i].has_unreleased;
            if (stop) continue;
            Run run = thread_finish(threads[i]);
            threads[i] = NULL;
            holds &= is_sure(&run);
        }
        launch->epoch += is_released;
    } while (holds && barrier);
    for (uint32_t i = 0; i < launch->group_items; i++)
        if (threads[i]) thread_finish(threads[i]);
    return holds;
}

bool launch_run_source(Launch *launch) {
    Company company = {launch, launch->constant_high_half, launch_access, pass_fence, answer_call};
    bool holds = true;
    for (uint32_t first = 0; holds && first < launch->item_count; first += launch->group_items) {
        Arena arena = {0};
        launch->running_group++;
        holds = run_group(launch, &arena, launch->items + first,
                          &(RunOptions){.consensus = &(Consensus){.arena = &arena}, .company = &company});
        arena_free(&arena);
    }
    return holds;
}
