#include "tests/interpreter/harness.h"

#include <inttypes.h>
#include <stdlib.h>

static const Object objects[] = {{.address = 4096, .size = 16},
                                 {.address = 4112, .size = 8, .is_read_only = true},
                                 {.address = 8192, .size = 2}};

const Function *function_named(const Module *module, const char *name) {
    const Global *global = module_find(module, str_of(name));
    assert_non_null(global);
    return as_function(&global->value);
}

Lane parse_lane(Arena *arena, const char **text, uint32_t width) {
    Str word = {*text, strcspn(*text, ",")};
    *text += word.size + strspn(*text + word.size, ", ");
    Lane lane = {.bits = bits_from_u64(arena, width, 0)};
    if (str_equal(word, STR("poison"))) {
        lane.state = LANE_POISON;
    } else if (str_equal(word, STR("undef"))) {
        lane.state = LANE_UNDEF;
    } else if (word.data[0] == '&') {
        lane.object = (ObjectId)(word.data[1] - '0');
        uint64_t offset = (uint64_t)strtoll(word.data + 2, NULL, 10);
        lane.bits = bits_from_u64(arena, width, objects[lane.object - 1].address + offset);
    } else {
        assert_true(word.size);
        lane.bits = bits_from_i64(arena, width, strtoll(word.data, NULL, 10));
    }
    return lane;
}

typedef VEC(Lane) Lanes;

static void parse_lanes(Arena *arena, const Layout *layout, const Type *type, const char **text,
                        Lanes *lanes) {
    if (type_has_parts(type))
        for (uint64_t i = 0; i < type_part_count(type); i++)
            parse_lanes(arena, layout, type_part(type, i), text, lanes);
    else
        VEC_PUSH(arena, lanes, parse_lane(arena, text, (uint32_t)layout_bit_size(layout, type)));
}

Scenario parse_scenario(Arena *arena, const Function *function, const char *inputs) {
    Scenario scenario = {0};
    FOR_EACH (argument, &function->arguments) {
        Lanes lanes = {0};
        parse_lanes(arena, &function->global.module->layout, (*argument)->value.type, &inputs, &lanes);
        VEC_PUSH(arena, &scenario.arguments, (Datum){lanes.items, lanes.count});
    }
    assert_string_equal(inputs, "");
    for (size_t i = 0; i < COUNT_OF(objects); i++) VEC_PUSH(arena, &scenario.objects, objects[i]);
    for (uint32_t i = 0; i < objects[0].size; i++)
        VEC_PUSH(arena, &scenario.memory, (PlacedByte){1, i, {.data = (uint8_t)(i + 1)}});
    for (uint32_t i = 0; i < objects[1].size; i++)
        VEC_PUSH(arena, &scenario.memory, (PlacedByte){2, i, {(uint8_t)(objects[0].address >> 8 * i), 0, 1}});
    VEC_PUSH(arena, &scenario.memory, (PlacedByte){3, 0, {.data = 5, .poison = 0xf0}});
    VEC_PUSH(arena, &scenario.memory, (PlacedByte){3, 1, {.data = 9}});
    return scenario;
}

static void print_place(Text *out, const Run *run, ObjectId id, uint64_t offset) {
    Str global = run->objects.items[id - 1].global;
    if (global.size)
        text_printf(out, "@%.*s%+" PRId64, STR_ARG(global), (int64_t)offset);
    else
        text_printf(out, "&%u%+" PRId64, id, (int64_t)offset);
}

static void print_poison(Text *out, const PoisonOrigin *origin) {
    assert_non_null(origin);
    text_printf(out, "poison(");
    if (origin->flag) text_printf(out, "%s: ", flag_spelling(origin->flag));
    if (origin->attr) text_printf(out, "%s: ", attr_spelling(origin->attr->kind));
    if (origin->metadata.size) text_printf(out, "!%.*s: ", STR_ARG(origin->metadata));
    text_printf(out, "%s)", origin->why);
}

static void print_observation(Text *out, const Run *run, const Observation *seen) {
    for (uint32_t i = 0; i < seen->result.count; i++) {
        Lane lane = seen->result.lanes[i];
        if (i) text_printf(out, ", ");
        if (lane.state == LANE_POISON)
            print_poison(out, lane.origin);
        else if (lane.object)
            print_place(out, run, lane.object, lane.bits.word - run->objects.items[lane.object - 1].address);
        else
            text_printf(out, "%s", bits_to_string(out->arena, lane.bits, lane.bits.width > 1));
    }
    const PlacedByte *previous = NULL;
    FOR_EACH (placed, &seen->written) {
        if (previous && previous->object == placed->object && previous->offset + 1 == placed->offset) {
            text_add_char(out, ' ');
        } else {
            text_printf(out, "; ");
            print_place(out, run, placed->object, placed->offset);
            text_add_char(out, '=');
        }
        text_printf(out, "%02x", placed->byte.data);
        if (placed->byte.poison) text_printf(out, "!%02x", placed->byte.poison);
        if (placed->byte.object) text_printf(out, "&%u", placed->byte.object);
        previous = placed;
    }
}

const char *outcome_text(Arena *arena, const Run *run) {
    static const char *const endings[] = {[END_UNDEFINED] = "ub",
                                          [END_OUT_OF_STEPS] = "out of steps",
                                          [END_UNSUPPORTED] = "unsupported",
                                          [END_NEVER] = "never"};
    if (run->ending == END_TRAP) return arena_printf(arena, "trap %u", run->trap);
    if (run->ending != END_RETURN) return arena_printf(arena, "%s: %s", endings[run->ending], run->why);
    Text out = {.arena = arena};
    print_observation(&out, run, &run->seen);
    return text_str(&out).data;
}

Run run_text(Arena *arena, const char *module, const char *inputs, const RunOptions *options) {
    const Function *function = function_named(must_read(arena, module), "f");
    Scenario scenario = parse_scenario(arena, function, inputs);
    return interpret(arena, function, &scenario, options);
}

enum { ENUMERATED_WIDTH = 3, MAX_RUNS = 1 << 13 };

/* A number in a mixed radix, with a digit for each choice. */
typedef struct {
    uint64_t rest, runs;
} Counter;

static Bits choose_by_digit(void *context, Arena *arena, const Choice *choice) {
    Counter *counter = context;
    uint32_t width = choice->value.width, radix = width <= ENUMERATED_WIDTH ? 1U << width : 2;
    if (choice->kind == CHOICE_STACK_ADDRESS) return choice->value;
    int64_t digit = (int64_t)(counter->rest % radix);
    counter->rest /= radix;
    counter->runs *= radix;
    return bits_from_i64(arena, width, -digit);
}

static int compare_texts(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool matches(const char *text, const char *pattern) {
    if (*pattern == '*')
        return matches(text, pattern + 1) || (*text && *text != '|' && matches(text + 1, pattern));
    return *text == *pattern && (!*text || matches(text + 1, pattern + 1));
}

void expect_outcomes(Arena *arena, const char *module, const char *inputs, const char *pattern,
                     const char *file, int line) {
    const Function *function = function_named(must_read(arena, module), "f");
    Scenario scenario = parse_scenario(arena, function, inputs);
    const char **outcomes = NEW_ARRAY(arena, const char *, MAX_RUNS);
    uint64_t runs = 1;
    for (uint64_t i = 0; i < runs; i++) {
        Counter counter = {i, 1};
        Run run =
            interpret(arena, function, &scenario, &(RunOptions){.chooser = {choose_by_digit, &counter}});
        outcomes[i] = outcome_text(arena, &run);
        if (counter.runs > runs) runs = counter.runs;
        assert_in_range(runs, 1, MAX_RUNS);
    }
    qsort(outcomes, runs, sizeof *outcomes, compare_texts);
    Text all = {.arena = arena};
    for (uint64_t i = 0; i < runs; i++)
        if (!i || strcmp(outcomes[i], outcomes[i - 1]) != 0)
            text_printf(&all, "%s%s", i ? " | " : "", outcomes[i]);
    if (!matches(text_str(&all).data, pattern))
        _assert_string_equal(text_str(&all).data, pattern, file, line);
}

const char *function_text(Arena *arena, const char *parameters, const char *type, const char *body) {
    Text before = {.arena = arena}, within = {.arena = arena};
    for (const char *end; (end = strchr(body, '\n')); body = end + 1) {
        bool is_outside = *body == '@' || *body == '!' || str_starts_with(str_of(body), STR("target"));
        text_add(is_outside ? &before : &within, (Str){body, (size_t)(end + 1 - body)});
    }
    const char *start = arena_printf(arena, "%sdefine %s @f(%s) {\n%s", text_str(&before).data, type,
                                     parameters, text_str(&within).data);
    if (strcmp(type, "void") == 0) return arena_printf(arena, "%s%s\nret void\n}\n", start, body);
    return arena_printf(arena, "%s%%r = %s\nret %s %%r\n}\n", start, body, type);
}
