/* semantics/lowering/gpu_trial_machine.c: runs the assembly on a launch, and holds it against the source. No
 * instruction says that it is volatile, and one access may be made in pieces, so a work-item's volatile
 * accesses must be found, byte by byte and in order, among all that it makes. */
#include "semantics/lowering/gpu_image.h"
#include "semantics/lowering/gpu_trial_record.h"

#include <inttypes.h>

/* A load may be widened past the end of a variable. */
enum { SLACK_BYTES = 64, TRACED_STEPS = 24, WORD_BYTES = 4, WIDEST_SHOWN = 16 };

typedef struct {
    Launch *launch;
    bool is_in_doubt;
    uint64_t steps;
    const Discord *shown; /* or NULL */
    bool is_watching;     /* the running wave is that of the discord */
    Arena *results;
    MachineExample *example;
} Witness;

static WorkItem *item_at(const Launch *launch, const GpuPlace *place) {
    const uint32_t *groups = launch->grid.groups;
    uint32_t group = place->group[0] + groups[0] * (place->group[1] + groups[1] * place->group[2]);
    uint32_t first = place->wave * WAVE_LANES, item = first + place->lane % WAVE_LANES;
    /* A wrong mask may wake a lane that was not launched. What it does is put down to its wave. */
    return &launch->items[group * launch->group_items + (item < launch->group_items ? item : first)];
}

static uint32_t lanes_of_wave(const Launch *launch, const GpuPlace *place) {
    uint32_t left = launch->group_items - place->wave * WAVE_LANES;
    return left < WAVE_LANES ? left : WAVE_LANES;
}

static bool read_global(void *context, uint64_t address, uint32_t size, uint8_t *bytes) {
    Witness *w = context;
    const Assembly *assembly = w->launch->kernel->assembly;
    for (uint32_t i = 0; i < size; i++) {
        ObjectId id = launch_object_at(w->launch, address + i);
        const AsmSection *section = gpu_image_section(assembly, address + i);
        bytes[i] = 0;
        if (id && launch_area(w->launch, id)->kind == AREA_GLOBAL)
            bytes[i] = launch_spot(w->launch, address + i)->machine;
        else if (section || id)
            w->is_in_doubt |= !gpu_image_byte(assembly, address + i, &bytes[i]) && id;
        else if (!launch_object_at(w->launch, (address + i) / SLACK_BYTES * SLACK_BYTES))
            return false;
    }
    return true;
}

static bool write_global(void *context, uint64_t address, uint32_t size, const uint8_t *bytes) {
    Witness *w = context;
    for (uint32_t i = 0; i < size; i++) {
        ObjectId id = launch_object_at(w->launch, address + i);
        if (!id || launch_area(w->launch, id)->kind != AREA_GLOBAL ||
            launch_object(w->launch, id)->is_read_only)
            return false;
        launch_spot(w->launch, address + i)->machine = bytes[i];
    }
    return true;
}

static bool find_address(void *context, const AsmSymbol *symbol, uint64_t *address) {
    Witness *w = context;
    const Global *global = module_find(w->launch->subject->lowering->module, symbol->name);
    bool is_found = !(global && global->value.type->address_space == IN_GROUP) &&
                    gpu_image_address(w->launch->kernel->assembly, symbol, address);
    w->is_in_doubt |= !is_found;
    return is_found;
}

static bool agrees(SharedByte expected, uint8_t byte) {
    return !((expected.byte.data ^ byte) & expected.sure);
}

static bool makes_byte(const Duty *duty, uint32_t index, const GpuGridAccess *access) {
    if (duty->reach != access->reach || duty->is_store != access->is_store) return false;
    for (uint32_t i = 0; i < access->size; i++)
        if ((duty->is_movable || access->address + i == duty->address + index) &&
            (!duty->is_store || agrees(duty->bytes[index], access->bytes[i])))
            return true;
    return false;
}

/* A store of what may be anything may be left out. */
static bool is_done(const Duty *duty) {
    for (uint32_t i = 0; i < duty->size; i++)
        if (!duty->is_made[i] && (!duty->is_store || duty->bytes[i].sure)) return false;
    return true;
}

static Duty *next_duty(WorkItem *item) {
    while (item->duties_done < item->duties.count && is_done(&item->duties.items[item->duties_done]))
        item->duties_done++;
    return item->duties_done < item->duties.count ? &item->duties.items[item->duties_done] : NULL;
}

static void discharge(WorkItem *item, const GpuGridAccess *access) {
    Duty *duty = next_duty(item);
    for (uint32_t i = 0; duty && i < duty->size; i++) duty->is_made[i] |= makes_byte(duty, i, access);
}

static const char *show_bytes(Arena *arena, const uint8_t *bytes, uint32_t size) {
    Text text = {.arena = arena};
    text_add(&text, size > WIDEST_SHOWN ? STR("0x...") : STR("0x"));
    for (uint32_t i = size > WIDEST_SHOWN ? WIDEST_SHOWN : size; i--;) text_printf(&text, "%02x", bytes[i]);
    return text_str(&text).data;
}

/* Bits that may be anything are shown as zeros, and such digits as question marks. */
static const char *show_expected(Arena *arena, const SharedByte *bytes, uint32_t size) {
    Text text = {.arena = arena};
    text_add(&text, size > WIDEST_SHOWN ? STR("0x...") : STR("0x"));
    for (uint32_t i = size > WIDEST_SHOWN ? WIDEST_SHOWN : size; i--;)
        if (bytes[i].sure)
            text_printf(&text, "%02x", bytes[i].byte.data & bytes[i].sure);
        else
            text_add(&text, STR("??"));
    return text_str(&text).data;
}

static const char *show_place(const Launch *launch, GpuReach reach, uint64_t address) {
    return reach == REACH_GLOBAL ? launch_show_address(launch, address)
                                 : arena_printf(launch->arena, "%s at 0x%" PRIx64,
                                                reach == REACH_GROUP ? "LDS" : "private memory", address);
}

static bool see_access(void *context, const GpuGridAccess *access) {
    Witness *w = context;
    Launch *launch = w->launch;
    WorkItem *first = item_at(launch, &access->place);
    uint32_t count = access->place.lane == NO_LANE ? lanes_of_wave(launch, &access->place) : 1;
    for (uint32_t i = 0; i < count; i++) discharge(first + i, access);
    for (uint32_t i = 0; access->is_store && access->reach == REACH_GLOBAL && i < access->size; i++) {
        Spot *spot = launch_spot(launch, access->address + i);
        spot->machine_stores++;
        spot->machine_step = w->steps;
        spot->machine_item = first->number;
        spot->machine_statement = access->place.statement;
    }
    if (w->is_watching && access->is_store && w->shown->item >= first && w->shown->item < first + count)
        w->example->trace.items[w->example->trace.count - 1].effect = arena_printf(
            w->results, "stores %s to %s", show_bytes(launch->arena, access->bytes, access->size),
            show_place(launch, access->reach, access->address));
    return true;
}

static bool see_step(void *context, const GpuPlace *place, uint64_t exec) {
    Witness *w = context;
    WorkItem *first = item_at(w->launch, place);
    first->last_statement = place->statement;
    w->steps++;
    if (!w->shown) return true;
    if (w->shown->step && w->steps > w->shown->step) return false;
    w->is_watching = w->shown->item >= first && w->shown->item < first + lanes_of_wave(w->launch, place);
    if (!w->is_watching) return true;
    MachineExample *example = w->example;
    if (example->trace.count == TRACED_STEPS) {
        memmove(example->trace.items, example->trace.items + 1, --example->trace.count * sizeof(MachineStep));
        example->untraced++;
    }
    MachineStep step = launch_step(w->launch, place->statement);
    if (!(exec >> (w->shown->item - first) & 1)) step.effect = "the lane is off";
    VEC_PUSH(w->results, &example->trace, step);
    example->final_registers.count = 0;
    VEC_PUSH(w->results, &example->final_registers,
             (MachineFact){"exec", NULL, arena_printf(w->results, "0x%" PRIx64, exec)});
    return true;
}

static void see_register(void *context, const GpuPlace *place, const char *name, uint32_t value,
                         bool is_result) {
    Witness *w = context;
    (void)place;
    if (!w->is_watching) return;
    MachineStep *step = &w->example->trace.items[w->example->trace.count - 1];
    if (is_result)
        step->effect = arena_printf(w->results, "%s%s%s = 0x%x", step->effect ? step->effect : "",
                                    step->effect ? ", " : "", name, value);
    else
        VEC_PUSH(w->results, &w->example->final_registers,
                 (MachineFact){str_copy(w->results, str_of(name)).data, NULL,
                               arena_printf(w->results, "0x%x", value)});
}

static uint32_t end_of(const Launch *launch, const WorkItem *item) {
    return (item - (item->number - 1) % launch->group_items % WAVE_LANES)->last_statement;
}

static Discord discord_of_spot(Launch *launch, const SpotRow *row, uint32_t index) {
    const Spot *spot = &row->spots[index], *word = &row->spots[index / WORD_BYTES * WORD_BYTES];
    bool is_wrong = !agrees(spot->source, spot->machine);
    if (!is_wrong &&
        (!spot->volatile_stores || spot->has_plain_store || spot->machine_stores <= spot->volatile_stores))
        return (Discord){0};
    uint32_t writer = spot->machine_stores ? spot->machine_item : spot->written.item;
    const WorkItem *item = writer && writer != SEVERAL ? &launch->items[writer - 1] : launch->items;
    uint8_t found[WORD_BYTES];
    SharedByte expected[WORD_BYTES];
    for (uint32_t i = 0; i < WORD_BYTES; i++) {
        found[i] = word[i].machine;
        expected[i] = word[i].source;
    }
    Arena *arena = launch->arena;
    const char *place = launch_show_address(launch, row->address + (uint64_t)(word - row->spots)),
               *wanted = show_expected(arena, expected, WORD_BYTES),
               *value = show_bytes(arena, found, WORD_BYTES);
    const char *what =
        !is_wrong ? arena_printf(arena, "stores to the volatile %s more often than the source", place)
        : !spot->machine_stores
            ? arena_printf(arena, "leaves %s at %s where the source stores %s", value, place, wanted)
        : spot->written.item || spot->tallied.item
            ? arena_printf(arena, "stores %s to %s where the source stores %s", value, place, wanted)
            : arena_printf(arena, "stores %s to %s where the source leaves %s", value, place, wanted);
    uint32_t store = spot->machine_stores ? spot->machine_statement : NO_STATEMENT;
    return (Discord){KIND_MEMORY,
                     what,
                     item,
                     false,
                     spot->machine_stores ? store : end_of(launch, item),
                     store,
                     spot->machine_stores ? spot->machine_step : 0};
}

static bool outlives_the_kernel(uint64_t address) {
    return !is_in_aperture(address, GRID_GROUP_APERTURE) && !is_in_aperture(address, GRID_PRIVATE_APERTURE);
}

static Discord compare(Launch *launch) {
    FOR_EACH (row, &launch->rows)
        for (uint32_t i = 0; i < ROW_BYTES && outlives_the_kernel((*row)->address); i++) {
            Discord discord = discord_of_spot(launch, *row, i);
            if (discord.what) return discord;
        }
    Arena *arena = launch->arena;
    for (WorkItem *item = launch->items; item < launch->items + launch->item_count; item++) {
        const Duty *duty = next_duty(item);
        if (!duty) continue;
        const char *place = !duty->is_movable            ? show_place(launch, duty->reach, duty->address)
                            : duty->reach == REACH_GROUP ? "LDS"
                                                         : "private memory";
        const char *deed = duty->is_store ? arena_printf(arena, "store of %s to",
                                                         show_expected(arena, duty->bytes, duty->size))
                                          : "load from";
        Position position =
            source_position(launch->subject->lowering->module->source, duty->inst->value.where);
        return (Discord){KIND_MEMORY,
                         arena_printf(arena,
                                      "does not make, in its turn, the source's volatile %s %s on line %u",
                                      deed, place, position.line),
                         item,
                         false,
                         end_of(launch, item),
                         NO_STATEMENT,
                         0};
    }
    return (Discord){0};
}

static void reset(Launch *launch) {
    FOR_EACH (row, &launch->rows)
        for (Spot *spot = (*row)->spots; spot < (*row)->spots + ROW_BYTES; spot++) {
            spot->machine = spot->initial;
            spot->machine_stores = 0;
        }
    for (WorkItem *item = launch->items; item < launch->items + launch->item_count; item++) {
        item->duties_done = 0;
        FOR_EACH (duty, &item->duties) memset(duty->is_made, 0, duty->size);
    }
}

Discord launch_run_machine(Launch *launch, const Discord *shown, Arena *results, MachineExample *example) {
    Witness witness = {.launch = launch, .shown = shown, .results = results, .example = example};
    GpuHost host = {&witness,           read_global, write_global, find_address, .on_access = see_access,
                    .on_step = see_step};
    if (shown) {
        host.on_register = see_register;
        host.shown_lane = (shown->item->number - 1) % launch->group_items % WAVE_LANES;
    }
    reset(launch);
    GpuOutcome outcome = gpu_grid_run(launch->arena, launch->kernel, &launch->grid, &host);
    launch->subject->meter->steps += outcome.steps;
    if (shown || witness.is_in_doubt || (outcome.is_approximate && outcome.ending != GRID_UNWAITED) ||
        outcome.ending == GRID_OUT_OF_STEPS || outcome.ending == GRID_UNSUPPORTED)
        return (Discord){0};
    if (outcome.ending == GRID_FINISHED) return compare(launch);
    return (Discord){KIND_UB,
                     arena_printf(launch->arena, "goes wrong where the source is defined: %s", outcome.why),
                     item_at(launch, &outcome.place),
                     outcome.place.lane == NO_LANE,
                     outcome.place.statement,
                     NO_STATEMENT,
                     0};
}
