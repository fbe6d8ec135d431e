#include "workflows/run_report.h"

#include "workflows/data.h"
#include "workflows/fields.h"
#include "workflows/json.h"
#include "workflows/listing.h"

/* The poison that ended the run, or else the first that the caller sees. */
typedef struct {
    bool exists;
    const PoisonOrigin *origin;
    const PlacedByte *byte; /* if it is in memory */
} Culprit;

static Culprit culprit_of(const Run *run) {
    if (run->ending != END_RETURN) return (Culprit){.exists = run->poison != NULL, .origin = run->poison};
    const Lane *lane = datum_poison(run->seen.result);
    if (lane) return (Culprit){.exists = true, .origin = lane->origin};
    for (uint32_t i = 0; i < run->seen.written.count; i++)
        if (run->seen.written.items[i].byte.poison)
            return (Culprit){true, run->seen.byte_origins[i], &run->seen.written.items[i]};
    return (Culprit){0};
}

static void add_json(Text *out, const Scenario *scenario, const Run *run, bool shows_every_step) {
    Arena *arena = out->arena;
    json_t *json = json_object();
    json_put(json, "function", json_of_str(arena, run->function->global.value.name));
    json_object_update_new(json, json_of_outcome(arena, scenario, run));
    if (result_varies(run)) json_put(json, "depends_on_undef", json_true());
    json_put(json, "poison", json_of_origin(arena, run->function, culprit_of(run).origin));
    json_put(json, "steps", json_integer((json_int_t)run->untraced + run->trace.count));
    json_put_scenario(arena, json, scenario, run);
    json_put(json, "choices", json_of_choices(arena, run));
    if (shows_every_step) json_put(json, "trace", json_of_trace(arena, run));
    json_add_line(out, json);
}

static void add_headline(Text *out, const Format *format, const Run *run, Culprit culprit) {
    Arena *arena = out->arena;
    const Type *type = function_result_type(run->function);
    if (run->ending == END_RETURN && type->kind != TYPE_VOID) {
        const char *value = show_datum(arena, run, type, run->seen.result, true);
        add_styled(out, format, culprit.exists ? STYLE_DOUBT : STYLE_PLAIN,
                   arena_printf(arena, "returns %s %s%s", type_to_string(arena, type), value,
                                result_varies(run) ? ", which depends on undef" : ""));
    } else {
        add_styled(out, format, run->ending == END_UNDEFINED ? STYLE_BAD : STYLE_PLAIN,
                   show_ending(arena, run));
    }
    if (run->ending != END_RETURN && run->last)
        add_styled(out, format, STYLE_PLAIN,
                   arena_printf(arena, " (%s)", show_place(arena, run->function, run->last)));
    text_add_char(out, '\n');
}

void run_report(Text *out, const Format *format, const Scenario *scenario, const Run *run,
                bool shows_every_step) {
    if (format->is_json) {
        add_json(out, scenario, run, shows_every_step);
        return;
    }
    Arena *arena = out->arena;
    Culprit culprit = culprit_of(run);
    add_headline(out, format, run, culprit);
    if (shows_every_step || culprit.exists || run->ending == END_UNDEFINED || run->cycle) {
        Dependencies dependencies = dependencies_of(arena, scenario, run);
        StepList keys = {0};
        VEC_PUSH(arena, &keys, step_that_made(run, culprit.origin));
        if (culprit.byte)
            VEC_PUSH(arena, &keys, last_store_to(&dependencies, culprit.byte->object, culprit.byte->offset));
        Listing listing =
            shows_every_step ? listing_whole(arena, &dependencies) : listing_cut(arena, &dependencies, &keys);
        add_inputs(out, format, scenario, run);
        add_initial_memory(out, format, scenario, &dependencies, 1);
        listing_add(out, format, "steps", &listing, listing_width(&listing));
    }
    add_calls(out, format, scenario, run);
    add_choices(out, format, "this run", run);
    add_origin(out, format, culprit.origin, run->function);
    if (run->ending == END_RETURN || run->ending == END_UNWIND) add_final_memory(out, format, run);
    if (!scenario->starts_program)
        add_field(out, format, "assumes", STYLE_PLAIN,
                  "callees that are only declared return zeros and do nothing");
}
