#include "workflows/fields.h"

#include "workflows/calls.h"
#include "workflows/contents.h"
#include "workflows/data.h"

#include <inttypes.h>

enum { LINE_ROOM = 100, MOST_ITEMS = 12, MOST_CALLS = 40 };

/* Items after a label, separated by commas and wrapped. Those past `limit` are only counted. */
typedef struct {
    Text *out;
    const Format *format;
    const char *label;
    Text line;
    uint32_t count, limit;
} List;

static List list_start(Text *out, const Format *format, const char *label, const char *lead, uint32_t limit) {
    List list = {out, format, label, {.arena = out->arena}, 0, limit};
    text_add(&list.line, str_of(lead));
    return list;
}

static void list_add(List *list, const char *item) {
    if (list->count++ >= list->limit) return;
    if (list->count > 1) {
        text_add_char(&list->line, ',');
        if (list->line.size + strlen(item) < LINE_ROOM) {
            text_add_char(&list->line, ' ');
        } else {
            add_field(list->out, list->format, list->label, STYLE_PLAIN, list->line.data);
            list->label = "";
            list->line.size = 0;
        }
    }
    text_add(&list->line, str_of(item));
}

static void list_end(List *list) {
    if (list->count > list->limit) text_printf(&list->line, " and %u more", list->count - list->limit);
    if (list->count) add_field(list->out, list->format, list->label, STYLE_PLAIN, list->line.data);
}

void add_list(Text *out, const Format *format, const char *label, const Words *items, uint32_t limit) {
    List list = list_start(out, format, label, "", limit);
    FOR_EACH (item, items) list_add(&list, *item);
    list_end(&list);
}

void add_inputs(Text *out, const Format *format, const Scenario *scenario, const Run *run) {
    Arena *arena = out->arena;
    List list = list_start(out, format, "input", "", UINT32_MAX);
    for (uint32_t i = 0; i < scenario->arguments.count && i < run->function->arguments.count; i++) {
        const Value *argument = &run->function->arguments.items[i]->value;
        list_add(&list,
                 arena_printf(arena, "%s = %s", value_to_string(arena, argument),
                              show_datum(arena, run, argument->type, scenario->arguments.items[i], true)));
    }
    if (scenario->vscale) list_add(&list, arena_printf(arena, "vscale = %u", scenario->vscale));
    list_end(&list);
}

static const char *at_offset(Arena *arena, const char *what, uint64_t offset) {
    return offset ? arena_printf(arena, "%s at offset %" PRIu64, what, offset) : what;
}

/* Whole values where a load saw them. `is_listed` gathers the offsets that have been spoken of. */
static void list_loads(List *list, const Dependencies *dependencies, ObjectId id, IntMap *is_listed) {
    Arena *arena = list->out->arena;
    const Run *run = dependencies->run;
    for (uint32_t i = 0; i < run->trace.count; i++) {
        const Step *step = &run->trace.items[i];
        if (step->address.object != id || !shows_initial_memory(arena, dependencies, i)) continue;
        /* Poison may be the work of the load's own metadata, so the bytes have to speak for themselves. */
        if (datum_poison(step->result) && step->inst->metadata.count) continue;
        const Type *type = step_type(step);
        uint64_t offset = offset_in_object(run_object(run, id), step->address);
        uint64_t size = layout_store_size(&run->function->global.module->layout, type);
        bool is_news = false;
        for (uint64_t byte = offset; byte < offset + size; byte++) {
            is_news |= !intmap_get(is_listed, byte);
            intmap_put(arena, is_listed, byte, true);
        }
        if (!is_news) continue;
        const char *value = show_datum(arena, run, type, step->result, false);
        list_add(list,
                 at_offset(arena, arena_printf(arena, "%s %s", type_to_string(arena, type), value), offset));
    }
}

static void list_bytes_read(List *list, const Run *run, ObjectId id, IntMap *is_listed) {
    Arena *arena = list->out->arena;
    const PlacedByte *bytes = run->read.items;
    for (uint32_t first = 0, size; first < run->read.count; first += size) {
        size = 1;
        if (bytes[first].object != id || intmap_get(is_listed, bytes[first].offset)) continue;
        uint32_t most = stretch_size(bytes + first, run->read.count - first);
        while (size < most && !intmap_get(is_listed, bytes[first + size].offset)) size++;
        for (uint32_t i = 0; i < size; i++) intmap_put(arena, is_listed, bytes[first + i].offset, true);
        const char *text = size > 1
                               ? show_bytes(arena, bytes + first, size)
                               : arena_printf(arena, "byte %s", show_byte(arena, run, bytes[first].byte));
        list_add(list, at_offset(arena, text, bytes[first].offset));
    }
}

static bool points_into(Datum datum, ObjectId id) {
    for (uint32_t i = 0; i < datum.count; i++)
        if (datum.lanes[i].state == LANE_DEFINED && datum.lanes[i].object == id) return true;
    return false;
}

static bool is_mentioned(const Scenario *scenario, const Dependencies *runs, uint32_t run_count,
                         ObjectId id) {
    FOR_EACH (argument, &scenario->arguments)
        if (points_into(*argument, id)) return true;
    for (uint32_t i = 0; i < run_count; i++)
        FOR_EACH (step, &runs[i].run->trace)
            if (points_into(step->result, id)) return true;
    return false;
}

void add_initial_memory(Text *out, const Format *format, const Scenario *scenario, const Dependencies *runs,
                        uint32_t run_count) {
    Arena *arena = out->arena;
    const char *label = "memory";
    for (ObjectId id = 1; id <= scenario->objects.count; id++) {
        const Object *object = &scenario->objects.items[id - 1];
        if (object->makers[0] || object->makers[1]) continue;
        const char *about = arena_printf(arena, "%s: %s%s at 0x%" PRIx64, show_object(arena, runs->run, id),
                                         object->is_freed       ? "freed, "
                                         : object->is_read_only ? "read-only, "
                                                                : "",
                                         show_count(arena, object->size, "byte"), object->address);
        List list = list_start(out, format, label, arena_printf(arena, "%s, holding ", about), MOST_ITEMS);
        IntMap is_listed = {0};
        for (uint32_t i = 0; i < run_count; i++) list_loads(&list, &runs[i], id, &is_listed);
        for (uint32_t i = 0; i < run_count; i++) list_bytes_read(&list, runs[i].run, id, &is_listed);
        list_end(&list);
        if (!list.count && (object->global.size || !is_mentioned(scenario, runs, run_count, id))) continue;
        if (!list.count) add_field(out, format, label, STYLE_PLAIN, about);
        label = "";
    }
}

void add_final_memory(Text *out, const Format *format, const Run *run) {
    Arena *arena = out->arena;
    const PlacedByte *bytes = run->seen.written.items;
    List list = list_start(out, format, "wrote", "", MOST_ITEMS);
    for (uint32_t first = 0, size; first < run->seen.written.count; first += size) {
        size = stretch_size(bytes + first, run->seen.written.count - first);
        list_add(&list, arena_printf(arena, "%s =%s",
                                     show_offset(arena, run, bytes[first].object, bytes[first].offset),
                                     show_bytes(arena, bytes + first, size) + strlen("bytes")));
    }
    list_end(&list);
    list = list_start(out, format, "freed", "", MOST_ITEMS);
    FOR_EACH (id, &run->seen.freed) list_add(&list, show_object(arena, run, *id));
    list_end(&list);
}

void add_calls(Text *out, const Format *format, const Scenario *scenario, const Run *run) {
    Arena *arena = out->arena;
    uint32_t count = 0;
    FOR_EACH (happening, &run->happenings) {
        if (!happening->inst->call || count++ >= MOST_CALLS) continue;
        Datum result = happening->deed.result;
        const char *value =
            result.count ? show_datum(arena, run, happening->inst->value.type, result, false) : "";
        add_field(out, format, count > 1 ? "" : "calls", STYLE_PLAIN,
                  arena_printf(arena, "%s %s", show_happening(arena, run, happening),
                               show_conduct(arena, scenario, run, happening, value)));
    }
    if (count > MOST_CALLS)
        add_field(out, format, "", STYLE_FAINT, arena_printf(arena, "... and %u more", count - MOST_CALLS));
}

/* Whether an allocation fails. */
static bool is_of_allocation(const Choice *choice) {
    const Instruction *inst = choice->origin ? as_instruction(choice->origin) : NULL;
    return choice->kind == CHOICE_FIXED && choice->value.width == 1 && inst && inst->call &&
           !inst_intrinsic(inst) && inst->value.type->kind == TYPE_POINTER;
}

static const char *show_choice(Arena *arena, const Choice *choice) {
    const Value *origin = choice->origin;
    const char *where = origin ? show_subject(arena, origin) : "a constant";
    if (choice->kind == CHOICE_STACK_ADDRESS)
        return arena_printf(arena, "the address 0x%" PRIx64 " for %s", bits_word(choice->value, 0), where);
    if (is_of_allocation(choice)) return arena_printf(arena, "failure for %s", where);
    const char *value = show_integer(arena, choice->value);
    if (origin && origin->kind == VALUE_FUNCTION)
        return arena_printf(arena, "%s for undef in the memory that it leaves", value);
    if (origin && origin->type && type_lane_count(origin->type) > 1 && origin->kind == VALUE_ARGUMENT)
        where = arena_printf(arena, "lane %u of %s", choice->lane, where);
    bool is_within = choice->kind == CHOICE_UNDEF && origin && origin->kind != VALUE_ARGUMENT;
    return arena_printf(arena, "%s for %s%s", value, is_within ? "undef in " : "", where);
}

void add_choices(Text *out, const Format *format, const char *who, const Run *run) {
    List list = list_start(out, format, "choices", arena_printf(out->arena, "%s takes ", who), MOST_ITEMS);
    FOR_EACH (choice, &run->choices)
        if (!is_of_allocation(choice) || choice->value.word) list_add(&list, show_choice(out->arena, choice));
    list_end(&list);
}

void add_origin(Text *out, const Format *format, const PoisonOrigin *origin, const Function *function) {
    if (!origin || !origin->value) return;
    Arena *arena = out->arena;
    Text text = {.arena = arena};
    const char *annotation = show_annotation(arena, origin);
    if (annotation) text_printf(&text, "%s on ", annotation);
    text_add(&text, str_of(show_annotated(arena, origin)));
    if (function) text_printf(&text, " (%s)", show_place(arena, function, origin->value));
    if (origin->why) text_printf(&text, ": %s", origin->why);
    add_field(out, format, "origin", STYLE_PLAIN, text.data);
}
