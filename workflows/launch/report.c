#include "workflows/launch/report.h"

#include "workflows/data.h"
#include "workflows/fields.h"
#include "workflows/json.h"

enum { MOST_SHOWN = 1024, SHORTEST_REPEAT = 4 };

static const char *const endings[] = {
    [GRID_FINISHED] = "finished",       [GRID_STOPPED] = "stopped", [GRID_OUT_OF_STEPS] = "out of steps",
    [GRID_UNSUPPORTED] = "unsupported", [GRID_TRAPPED] = "trap",    [GRID_UNWAITED] = "fault",
    [GRID_BAD_ACCESS] = "fault",        [GRID_RAN_OFF] = "fault"};

static size_t element_count(const LaunchBuffer *buffer) {
    return buffer->bytes.size / (buffer->element.width / 8);
}

static Bits element_at(const LaunchBuffer *buffer, size_t index) {
    uint32_t size = buffer->element.width / 8;
    uint64_t word = 0;
    for (uint32_t i = 0; i < size; i++)
        word |= (uint64_t)(uint8_t)buffer->bytes.data[index * size + i] << 8 * i;
    return bits_from_u64(NULL, buffer->element.width, word);
}

static const char *show_element(Arena *arena, const Type *type, Bits bits, bool is_signed) {
    if (type->kind == TYPE_INTEGER) return bits_to_string(arena, bits, is_signed);
    return show_lane(arena, &(Run){0}, type, (Lane){.bits = bits});
}

static void add_buffer(Text *out, const Format *format, const LaunchBuffer *buffer) {
    Words items = {0};
    for (size_t i = 0, count = element_count(buffer), run; i < count; i += run) {
        Bits bits = element_at(buffer, i);
        for (run = 1; i + run < count && bits_equal(bits, element_at(buffer, i + run));) run++;
        if (run < SHORTEST_REPEAT) run = 1;
        const char *shown =
            items.count > MOST_SHOWN ? "" : show_element(out->arena, &buffer->element, bits, true);
        VEC_PUSH(out->arena, &items, run > 1 ? arena_printf(out->arena, "%zu x %s", run, shown) : shown);
    }
    if (items.count)
        items.items[0] =
            arena_printf(out->arena, "%s: %s", type_to_string(out->arena, &buffer->element), items.items[0]);
    add_list(out, format, buffer->name, &items, MOST_SHOWN);
}

static json_t *json_of_triple(const uint32_t numbers[3]) {
    return json_pack("[iii]", (int)numbers[0], (int)numbers[1], (int)numbers[2]);
}

static json_t *json_of_buffer(Arena *arena, const LaunchBuffer *buffer) {
    json_t *json = json_object(), *elements = json_array();
    for (size_t i = 0; i < element_count(buffer); i++)
        json_array_append_new(
            elements, json_string(show_element(arena, &buffer->element, element_at(buffer, i), false)));
    json_put(json, "name", json_of_text(arena, buffer->name));
    json_put(json, "address", json_of_u64(arena, buffer->address));
    json_put(json, "type", json_string(type_to_string(arena, &buffer->element)));
    json_put(json, "values", elements);
    return json;
}

static const AsmStatement *statement_of(const GpuKernel *kernel, const GpuOutcome *outcome) {
    const Assembly *assembly = kernel->assembly;
    return outcome->ending != GRID_FINISHED && outcome->place.statement < assembly->statements.count
               ? &assembly->statements.items[outcome->place.statement]
               : NULL;
}

static void add_json(Text *out, const GpuKernel *kernel, const GpuOutcome *outcome,
                     const LaunchValues *values) {
    Arena *arena = out->arena;
    const AsmStatement *statement = statement_of(kernel, outcome);
    json_t *json = json_object(), *buffers = json_array();
    json_put(json, "function", json_of_str(arena, kernel->symbol->name));
    json_put(json, "ending", json_string(endings[outcome->ending]));
    json_put(json, "steps", json_integer((json_int_t)outcome->steps));
    json_put(json, "approximate", json_boolean(outcome->is_approximate));
    if (outcome->ending != GRID_FINISHED) json_put(json, "why", json_of_text(arena, outcome->why));
    if (statement) {
        json_put(json, "line", json_integer(statement->line));
        json_put(json, "instruction", json_of_str(arena, statement->text));
        json_put(json, "group", json_of_triple(outcome->place.group));
        json_put(json, "wave", json_integer(outcome->place.wave));
    }
    if (statement && outcome->place.lane != NO_LANE) {
        json_put(json, "lane", json_integer(outcome->place.lane));
        json_put(json, "work_item", json_of_triple(outcome->place.item));
    }
    FOR_EACH (buffer, &values->buffers) json_array_append_new(buffers, json_of_buffer(arena, buffer));
    json_put(json, "buffers", buffers);
    json_add_line(out, json);
}

void launch_report(Text *out, const Format *format, const GpuKernel *kernel, const GpuOutcome *outcome,
                   const LaunchValues *values) {
    if (format->is_json) {
        add_json(out, kernel, outcome, values);
        return;
    }
    Arena *arena = out->arena;
    bool is_finished = outcome->ending == GRID_FINISHED;
    add_styled(out, format, is_finished ? STYLE_GOOD : STYLE_BAD, endings[outcome->ending]);
    add_styled(out, format, STYLE_PLAIN,
               arena_printf(arena, ": @%.*s: %s", STR_ARG(kernel->symbol->name),
                            is_finished ? show_count(arena, outcome->steps, "step") : outcome->why));
    text_add_char(out, '\n');
    const AsmStatement *statement = statement_of(kernel, outcome);
    const GpuPlace *place = &outcome->place;
    if (statement) {
        add_field(out, format, "at", STYLE_PLAIN,
                  arena_printf(arena, "%s:%u: %.*s %.*s", kernel->assembly->source->path, statement->line,
                               STR_ARG(statement->mnemonic), STR_ARG(statement->operands)));
        const char *lane = place->lane == NO_LANE
                               ? ""
                               : arena_printf(arena, ", lane %u (work-item %u,%u,%u)", place->lane,
                                              place->item[0], place->item[1], place->item[2]);
        add_field(out, format, "in", STYLE_PLAIN,
                  arena_printf(arena, "group %u,%u,%u, wave %u%s", place->group[0], place->group[1],
                               place->group[2], place->wave, lane));
    }
    FOR_EACH (buffer, &values->buffers) add_buffer(out, format, buffer);
    if (outcome->is_approximate)
        add_field(out, format, "note", STYLE_DOUBT,
                  "an approximate instruction ran, or a NaN arose, so a GPU's bits may differ");
}
