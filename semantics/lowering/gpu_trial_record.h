/* semantics/lowering/gpu_trial_record.h: one launch of a kernel, as the parts of a trial share it. */
#pragma once

#include "semantics/amdgpu/grid.h"
#include "semantics/interpreter/company.h"
#include "semantics/lowering/trial_record.h"

/* AMDGPU's address spaces, as the IR numbers them. */
enum { IN_FLAT, IN_GLOBAL, IN_GROUP = 3, IN_CONSTANT, IN_PRIVATE, IN_CONSTANT_32 };

/* So many are small and short. */
enum { EARLY_LAUNCHES = 8 };

typedef enum {
    AREA_GLOBAL,   /* a buffer or a variable, whose contents are drawn as they are read */
    AREA_CONSTANT, /* a variable that holds its initializer */
    AREA_LAUNCH,   /* the arguments, or a packet of the runtime */
    AREA_GROUP,    /* LDS that the launch adds */
    AREA_GROUP_VARIABLE,
    AREA_PRIVATE, /* lent to the one work-item of a kernel that names private memory but has none */
} AreaKind;

/* What the trial knows of one of the scenario's objects. */
typedef struct {
    AreaKind kind;
    const char *name;
    uint64_t origin;        /* the address from which offsets are shown */
    bool seems_global;      /* a compiler may take the flat pointers to it for global ones */
    uint32_t pointer_count; /* that were drawn into it */
} Area;

enum { SEVERAL = INT32_MAX };

/* Who made some accesses, and when the last was made. */
typedef struct {
    uint32_t item, group; /* from 1; 0 for nobody, or SEVERAL */
    uint32_t epoch;       /* the fenced barriers that its group had passed */
} Stamp;

/* A byte of global or group memory. */
typedef struct {
    SharedByte source;
    uint8_t initial, machine;
    bool is_touched, was_drawn, is_invariant, has_plain_store;
    uint32_t owner;               /* of LDS: the group whose contents these are */
    Stamp read, written, tallied; /* the last is of atomic updates that commute */
    uint32_t tally;               /* which kind of those */
    uint32_t volatile_stores, machine_stores;
    uint32_t machine_item, machine_statement; /* of the last store */
    uint64_t machine_step;
} Spot;

enum { ROW_BYTES = 32 };

typedef struct {
    uint64_t address;
    Spot spots[ROW_BYTES];
} SpotRow;

/* A volatile access of the source, which the machine must make too. */
typedef struct {
    const Instruction *inst;
    GpuReach reach;
    uint64_t address; /* as in a GpuGridAccess */
    bool is_movable, is_store;
    uint32_t size;
    const SharedByte *bytes;
    bool *is_made; /* for each byte */
} Duty;

typedef struct {
    uint32_t number; /* in the grid, from 1 */
    uint32_t group[3], id[3];
    uint32_t epoch;      /* the latest that it has acquired */
    bool has_unreleased; /* accesses since its last release */
    VEC(Duty) duties;
    uint32_t duties_done;
    uint32_t last_statement;
} WorkItem;

typedef struct {
    Arena *arena;
    Subject *subject;
    const GpuKernel *kernel;
    GpuGrid grid;
    uint32_t group_items, item_count;
    WorkItem *items;
    uint64_t source_steps; /* that are left */

    Drawer *drawer;
    Random random;
    bool is_wild; /* pointers may be null, or point to nothing */
    bool is_tame; /* numbers are small */
    Scenario scenario;
    VEC(Area) areas;                    /* one for each object */
    ObjectId pools[IN_CONSTANT_32 + 1]; /* what loaded pointers point into, by space */
    ObjectId arguments, packet, lent;
    const Byte *argument_bytes;
    uint32_t constant_high_half;
    uint32_t group_end; /* of the LDS so far */

    IntMap rows_by_address;
    VEC(SpotRow *) rows;
    WorkItem *running;
    uint32_t running_group, epoch;
} Launch;

/* A way in which the machine's run is none of the source's. */
typedef struct {
    MismatchKind kind;
    const char *what; /* NULL if there is none: "stores 1 to %out+4 where the source leaves 2" */
    const WorkItem *item;
    bool is_of_wave;
    uint32_t statement, culprit; /* either may be NO_STATEMENT */
    uint64_t step;               /* of the grid, at which it shows; 0 for the end */
} Discord;

static inline Area *launch_area(const Launch *launch, ObjectId id) { return &launch->areas.items[id - 1]; }
static inline const Object *launch_object(const Launch *launch, ObjectId id) {
    return &launch->scenario.objects.items[id - 1];
}
static inline bool is_in_aperture(uint64_t address, uint64_t aperture) {
    return (address - aperture) >> 32 == 0;
}
static inline const Attr *kernel_attr(const Launch *launch, const char *name) {
    return attrs_find_string(&launch->subject->function->global.attrs, str_of(name));
}

/* False unless that field of the metadata is an integer. */
static inline bool launch_number_in(const Metadata *tuple, uint32_t index, uint64_t *number) {
    const Metadata *field = index < tuple->fields.count ? tuple->fields.items[index].node : NULL;
    if (!field || !field->value || field->value->kind != VALUE_INTEGER) return false;
    *number = bits_clamped(as_constant(field->value)->bits);
    return true;
}

/* gpu_trial_shape.c. False if the kernel's attributes allow no launch. */
bool launch_choose_shape(Launch *launch, uint32_t number);

/* gpu_trial_draw.c. False if an argument is of a type that is not modelled. */
bool launch_draw(Launch *launch, const TrialConstants *constants, uint32_t number);
/* The bytes of a value for the load to find in the object. */
void launch_draw_contents(Launch *launch, const Instruction *load, ObjectId object, Byte *bytes,
                          uint32_t size);

/* gpu_trial_memory.c */
Spot *launch_spot(Launch *launch, uint64_t address);
/* Of global memory, or NO_OBJECT. */
ObjectId launch_object_at(const Launch *launch, uint64_t address);
/* For a Company. False on a race whose outcome may matter. */
bool launch_access(void *context, const SharedAccess *access);

/* gpu_trial_source.c. Whether each work-item is defined, rests on no choice, and meets the others at each
 * barrier. */
bool launch_run_source(Launch *launch);

/* gpu_trial_machine.c. If it runs again for a discord, the steps that lead there go to the example. */
Discord launch_run_machine(Launch *launch, const Discord *shown, Arena *results, MachineExample *example);

/* gpu_trial_example.c */
const char *launch_show_address(const Launch *launch, uint64_t address);
MachineStep launch_step(const Launch *launch, uint32_t statement);
const MachineExample *launch_example(Arena *results, Launch *launch, Discord discord);
