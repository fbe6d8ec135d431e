/* semantics/lowering/gpu_trial_example.c: a launch that shows a difference, in words. */
#include "ir/print.h"
#include "semantics/lowering/gpu_trial_record.h"

#include <inttypes.h>

enum { WORD_BYTES = 4, MOST_WORDS = 1 << 12 };

const char *launch_show_address(const Launch *launch, uint64_t address) {
    ObjectId id = launch_object_at(launch, address);
    if (!id) return arena_printf(launch->arena, "0x%" PRIx64, address);
    const Area *area = launch_area(launch, id);
    int64_t offset = (int64_t)(address - area->origin);
    return offset ? arena_printf(launch->arena, "%s%+" PRId64, area->name, offset) : area->name;
}

MachineStep launch_step(const Launch *launch, uint32_t statement) {
    const Assembly *assembly = launch->kernel->assembly;
    if (statement >= assembly->statements.count) return (MachineStep){0};
    return (MachineStep){.line = assembly->statements.items[statement].line,
                         .text = assembly->statements.items[statement].text};
}

/* With as many of the three numbers as the sides need. */
static const char *show_triple(Arena *arena, const uint32_t numbers[3], const uint32_t sides[3], char joint) {
    Text text = {.arena = arena};
    text_printf(&text, "%u", numbers[0]);
    for (uint32_t i = 1, count = sides[2] > 1 ? 3 : sides[1] > 1 ? 2 : 1; i < count; i++)
        text_printf(&text, "%c%u", joint, numbers[i]);
    return text_str(&text).data;
}

static const char *headline_of(Arena *results, const Launch *launch, Discord discord) {
    const GpuGrid *grid = &launch->grid;
    Arena *arena = launch->arena;
    const WorkItem *item = discord.item;
    const char *who =
        discord.is_of_wave
            ? arena_printf(arena, "wave %u", (item->number - 1) % launch->group_items / WAVE_LANES)
            : arena_printf(arena, "work-item %s", show_triple(arena, item->id, grid->group_size, ','));
    const char *size = show_triple(arena, grid->group_size, grid->group_size, 'x');
    if (launch->item_count == launch->group_items)
        return arena_printf(results, "in a group of %s, %s %s", size, who, discord.what);
    return arena_printf(results, "in %s groups of %s, %s of group %s %s",
                        show_triple(arena, grid->groups, grid->groups, 'x'), size, who,
                        show_triple(arena, item->group, grid->groups, ','), discord.what);
}

static void add_inputs(Arena *results, const Launch *launch, MachineExample *example) {
    const Function *function = launch->subject->function;
    for (uint32_t i = 0; i < function->arguments.count; i++) {
        const Value *argument = &function->arguments.items[i]->value;
        Datum datum = launch->scenario.arguments.items[i];
        bool has_parts = type_has_parts(argument->type);
        const char *brackets = argument->type->kind == TYPE_VECTOR  ? "<>"
                               : argument->type->kind == TYPE_ARRAY ? "[]"
                                                                    : "{}";
        Text value = {.arena = results};
        if (has_parts) text_add_char(&value, brackets[0]);
        for (uint32_t k = 0; k < datum.count; k++) {
            Bits bits = datum.lanes[k].bits;
            if (k) text_add(&value, STR(", "));
            if (type_scalar(argument->type)->kind == TYPE_POINTER)
                text_printf(&value, "0x%" PRIx64, bits.word);
            else
                text_add(&value, str_of(bits_to_string(launch->arena, bits, false)));
        }
        if (has_parts) text_add_char(&value, brackets[1]);
        VEC_PUSH(results, &example->inputs,
                 (MachineFact){value_to_string(results, argument), type_to_string(results, argument->type),
                               text_str(&value).data});
    }
}

static void add_memory(Arena *results, const Launch *launch, MachineExample *example) {
    FOR_EACH (row, &launch->rows)
        for (uint32_t first = 0; first < ROW_BYTES && example->memory.count < MOST_WORDS;
             first += WORD_BYTES) {
            uint32_t word = 0;
            bool was_drawn = false;
            for (uint32_t i = 0; i < WORD_BYTES; i++) {
                word |= (uint32_t)(*row)->spots[first + i].initial << 8 * i;
                was_drawn |= (*row)->spots[first + i].was_drawn;
            }
            if (was_drawn)
                VEC_PUSH(results, &example->memory,
                         (MachineFact){arena_printf(results, "[%s]",
                                                    launch_show_address(launch, (*row)->address + first)),
                                       NULL, arena_printf(results, "0x%x", word)});
        }
}

static void add_launch(Arena *results, const Launch *launch, MachineExample *example) {
    static const char *const orders[] = {[ORDER_FORWARD] = "first to last",
                                         [ORDER_BACKWARD] = "last to first",
                                         [ORDER_SHUFFLED] = "interleaved"};
    const GpuGrid *grid = &launch->grid;
    MachineFacts *facts = &example->entry_registers;
    VEC_PUSH(results, facts,
             (MachineFact){"groups", NULL, show_triple(results, grid->groups, grid->groups, 'x')});
    VEC_PUSH(
        results, facts,
        (MachineFact){"group size", NULL, show_triple(results, grid->group_size, grid->group_size, 'x')});
    if (launch->group_items > WAVE_LANES)
        VEC_PUSH(results, facts, (MachineFact){"waves", NULL, orders[grid->order]});
    VEC_PUSH(results, facts,
             (MachineFact){"shared_base", NULL, arena_printf(results, "0x%" PRIx64, GRID_GROUP_APERTURE)});
    VEC_PUSH(results, facts,
             (MachineFact){"private_base", NULL, arena_printf(results, "0x%" PRIx64, GRID_PRIVATE_APERTURE)});
}

const MachineExample *launch_example(Arena *results, Launch *launch, Discord discord) {
    MachineExample *example = NEW(results, MachineExample);
    *example = (MachineExample){.kind = discord.kind,
                                .headline = headline_of(results, launch, discord),
                                .assembly = launch->kernel->assembly->source,
                                .at = launch_step(launch, discord.statement),
                                .culprit = launch_step(launch, discord.culprit)};
    add_inputs(results, launch, example);
    add_launch(results, launch, example);
    add_memory(results, launch, example);
    launch_run_machine(launch, &discord, results, example);
    return example;
}
