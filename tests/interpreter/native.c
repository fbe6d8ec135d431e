#include "tests/interpreter/native.h"

#include "ir/print.h"
#include "tests/interpreter/harness.h"

#include <dlfcn.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#define ALLOWING_LEAKS(call) (__lsan_disable(), (call), __lsan_enable())
#else
#define ALLOWING_LEAKS(call) (call)
#endif

enum { SIZE = 12, SCENARIOS = 10, MAX_OBJECTS = 8, SLOT_WORDS = 16, MAX_SLOTS = 256 };

/* Each lane of the arguments, and of the result, is passed zero-extended in a slot of its own. */
typedef struct {
    uint64_t words[SLOT_WORDS];
} Slot;
typedef void (*Entry)(const Slot *arguments, Slot *result);

typedef struct {
    Text *out;
    uint32_t names, slots;
} Wrapper;

PRINTF_LIKE(2, 3) static uint32_t define(Wrapper *w, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_printf(w->out, "  %%w%u = ", w->names);
    text_vprintf(w->out, format, arguments);
    text_add_char(w->out, '\n');
    va_end(arguments);
    return w->names++;
}

static uint32_t slot_width(const Type *type) { return 64 * bits_word_count(type->width + 1); }
static uint32_t next_slot(Wrapper *w, const char *array) {
    assert_true(w->slots < MAX_SLOTS);
    return define(w, "getelementptr [%u x i64], ptr %%%s, i32 %u", SLOT_WORDS, array, w->slots++);
}

static uint32_t read_value(Wrapper *w, const Type *type) {
    const char *name = type_to_string(w->out->arena, type);
    if (type->kind == TYPE_POINTER) return define(w, "load ptr, ptr %%w%u", next_slot(w, "in"));
    if (!type_has_parts(type)) {
        uint32_t wide = define(w, "load i%u, ptr %%w%u, align 8", slot_width(type), next_slot(w, "in"));
        uint32_t bits = define(w, "trunc i%u %%w%u to i%u", slot_width(type), wide, type->width);
        return define(w, "bitcast i%u %%w%u to %s", type->width, bits, name);
    }
    uint32_t whole = define(w, "freeze %s zeroinitializer", name);
    bool is_vector = type->kind == TYPE_VECTOR;
    for (uint32_t i = 0; i < type_part_count(type); i++) {
        uint32_t part = read_value(w, type_part(type, i));
        whole = define(w, "insert%s %s %%w%u, %s %%w%u, %s%u", is_vector ? "element" : "value", name, whole,
                       type_to_string(w->out->arena, type_part(type, i)), part, is_vector ? "i32 " : "", i);
    }
    return whole;
}

static void write_value(Wrapper *w, const Type *type, uint32_t value) {
    const char *name = type_to_string(w->out->arena, type);
    if (!type_has_parts(type)) {
        uint32_t slot = next_slot(w, "out"), width = slot_width(type);
        if (type_is_float(type)) {
            value = define(w, "bitcast %s %%w%u to i%u", name, value, type->width);
            name = arena_printf(w->out->arena, "i%u", type->width);
        }
        value = define(w, "%s %s %%w%u to i%u", type->kind == TYPE_POINTER ? "ptrtoint" : "zext", name, value,
                       width);
        text_printf(w->out, "  store i%u %%w%u, ptr %%w%u, align 8\n", width, value, slot);
        return;
    }
    bool is_vector = type->kind == TYPE_VECTOR;
    for (uint32_t i = 0; i < type_part_count(type); i++)
        write_value(w, type_part(type, i),
                    define(w, "extract%s %s %%w%u, %s%u", is_vector ? "element" : "value", name, value,
                           is_vector ? "i32 " : "", i));
}

/* Defines @enter.NAME, which is an Entry. */
static void add_wrapper(Text *out, const Function *function) {
    Wrapper w = {.out = out};
    Str name = function->global.value.name;
    Text arguments = {.arena = out->arena};
    text_printf(out, "define void @enter.%.*s(ptr %%in, ptr %%out) {\n", STR_ARG(name));
    FOR_EACH (argument, &function->arguments) {
        const Type *type = (*argument)->value.type;
        text_printf(&arguments, "%s%s %%w%u", arguments.size ? ", " : "", type_to_string(out->arena, type),
                    read_value(&w, type));
    }
    const Type *result = function_result_type(function);
    w.slots = 0;
    write_value(
        &w, result,
        define(&w, "call %s @%.*s(%s)", type_to_string(out->arena, result), STR_ARG(name), arguments.data));
    text_printf(out, "  ret void\n}\n");
}

/* The library asks for a fixed address, so that runs which look at addresses are the same each time. */
void *compile_and_load(Arena *arena, Str text, bool is_assembly) {
    const char *parent = getenv("TMPDIR");
    char *folder = (char *)arena_printf(arena, "%s/lockstep-native-XXXXXX", parent ? parent : "/tmp");
    assert_non_null(mkdtemp(folder));
    const char *input = arena_printf(arena, "%s/all.%s", folder, is_assembly ? "s" : "ll"),
               *output = arena_printf(arena, "%s/all.so", folder);
    FILE *file = fopen(input, "w");
    assert_non_null(file);
    assert_int_equal(fwrite(text.data, 1, text.size, file), text.size);
    assert_int_equal(fclose(file), 0);
    const char *const command[] = {is_assembly ? "cc" : "clang-22",
                                   "-O0",
                                   "-w",
                                   is_assembly ? "-w" : "-fno-crash-diagnostics",
                                   "-shared",
                                   "-fPIC",
                                   "-Wl,-Ttext-segment=0x20000000",
                                   input,
                                   "-lm",
                                   "-o",
                                   output,
                                   NULL};
    pid_t process = 0;
    int status = -1;
    if (posix_spawnp(&process, command[0], NULL, NULL, (char *const *)command, environ) == 0)
        waitpid(process, &status, 0);
    void *library = status == 0 ? dlopen(output, RTLD_NOW) : NULL;
    unlink(input);
    unlink(output);
    rmdir(folder);
    if (!library) fail_msg("%s", status ? "the compiler is missing, or it failed" : dlerror());
    return library;
}

typedef struct {
    Arena *arena;
    void *library;
    uint8_t *objects[MAX_OBJECTS + 1]; /* by id */
} Native;

static void *symbol(const Native *native, const char *prefix, Str name) {
    void *address = dlsym(native->library, arena_printf(native->arena, "%s%.*s", prefix, STR_ARG(name)));
    assert_non_null(address);
    return address;
}

static uint64_t place(void *context, ObjectId id, const Object *object) {
    Native *native = context;
    assert_in_range(id, 1, MAX_OBJECTS);
    native->objects[id] = object->global.size ? symbol(native, "", object->global)
                                              : (uint8_t *)symbol(native, "", STR("objects")) +
                                                    (id - 1) * RANDOM_LARGEST_OBJECT;
    return (uintptr_t)native->objects[id];
}

static void run_natively(const Native *native, const Function *function, const Scenario *scenario,
                         Slot *result) {
    Slot arguments[MAX_SLOTS], *slot = arguments;
    FOR_EACH (argument, &scenario->arguments)
        for (uint32_t lane = 0; lane < argument->count; lane++, slot++)
            for (uint32_t i = 0; i < SLOT_WORDS; i++)
                slot->words[i] = bits_word(argument->lanes[lane].bits, i);
    FOR_EACH (placed, &scenario->memory) native->objects[placed->object][placed->offset] = placed->byte.data;
    void *address = symbol(native, "enter.", function->global.value.name);
    Entry entry;
    memcpy(&entry, &address, sizeof entry);
    /* A random function need not free what it allocates. */
    ALLOWING_LEAKS(entry(arguments, result));
}

typedef struct {
    uint32_t runs, lanes, written_bytes;
} Tally;

/* NULL, or what differs. */
static const char *compare(const Native *native, const Scenario *scenario, const Run *run, Tally *tally) {
    Slot result[MAX_SLOTS];
    run_natively(native, run->function, scenario, result);
    tally->runs++;
    for (uint32_t i = 0; i < run->seen.result.count; i++) {
        Lane lane = run->seen.result.lanes[i];
        if (lane.state == LANE_POISON) continue;
        Bits actual = bits_from_words(native->arena, lane.bits.width, result[i].words,
                                      bits_word_count(lane.bits.width));
        if (!bits_equal(actual, lane.bits))
            return arena_printf(native->arena, "lane %u is %s", i,
                                bits_to_string(native->arena, actual, true));
        tally->lanes++;
    }
    FOR_EACH (initial, &scenario->memory) {
        Byte byte = initial->byte;
        FOR_EACH (written, &run->seen.written)
            if (written->object == initial->object && written->offset == initial->offset)
                byte = written->byte;
        uint8_t actual = native->objects[initial->object][initial->offset];
        if ((actual ^ byte.data) & ~byte.poison)
            return arena_printf(native->arena, "&%u+%u holds %02x", initial->object,
                                (uint32_t)initial->offset, actual);
    }
    tally->written_bytes += run->seen.written.count;
    return NULL;
}

static void print_difference(Arena *arena, const Run *run, const char *difference) {
    Text text = {.arena = arena};
    print_function(&text, run->function);
    FOR_EACH (step, &run->trace) {
        print_instruction(&text, step->inst);
        for (uint32_t i = 0; i < step->result.count; i++) {
            Lane lane = step->result.lanes[i];
            text_printf(&text, "%s %s", i ? "," : " ;",
                        lane.state == LANE_POISON ? "poison" : bits_to_string(arena, lane.bits, true));
        }
        text_add_char(&text, '\n');
    }
    fprintf(stderr, "%sinterpreted: %s\nnatively: %s\n", text.data, outcome_text(arena, run), difference);
}

/* A small allocation succeeds, natively and by default. */
static bool has_one_outcome(const Run *run) {
    FOR_EACH (choice, &run->choices) {
        const Instruction *origin = as_instruction(choice->origin);
        bool allocates = origin && origin->call && !inst_intrinsic(origin);
        if (choice->kind != CHOICE_FIXED || !allocates) return false;
    }
    return true;
}

void compare_with_native(Arena *arena, const NativeBatch *batch) {
    Native native = {.arena = arena};
    const char *seed = getenv("LOCKSTEP_SEED");
    Random random = {seed ? strtoull(seed, NULL, 10) : 1};
    /* What a load such as i7 makes of other bytes is lockstep's own choice. */
    RandomOptions options = {(batch->features & ~(uint32_t)RANDOM_ODD_LOADS) | RANDOM_COMPILABLE, SIZE, place,
                             &native};
    Text text = {.arena = arena};
    Str functions = random_module(arena, &random, &options, batch->functions);
    const Module *module = must_read(arena, functions.data);
    text_add(&text, functions);
    text_printf(&text, "@objects = global [%u x i8] zeroinitializer, align %u\n",
                MAX_OBJECTS * RANDOM_LARGEST_OBJECT, RANDOM_ALIGN);
    FOR_EACH (function, &module->functions)
        if (function_is_defined(*function)) add_wrapper(&text, *function);
    Str code = batch->generate ? batch->generate(arena, text_str(&text)) : text_str(&text);
    native.library = compile_and_load(arena, code, batch->generate != NULL);
    Tally tally = {0};
    uint32_t differences = 0;
    FOR_EACH (function, &module->functions) {
        const char *difference = NULL;
        for (uint32_t i = 0; i < SCENARIOS && function_is_defined(*function) && !difference; i++) {
            Scenario scenario = random_scenario(arena, &random, &options, *function);
            Run run = interpret(arena, *function, &scenario, &(RunOptions){.traces = true});
            if (run.ending == END_RETURN && has_one_outcome(&run))
                difference = compare(&native, &scenario, &run, &tally);
            if (difference) print_difference(arena, &run, difference);
        }
        differences += difference != NULL;
    }
    dlclose(native.library);
    print_message("compared %u runs, %u lanes and %u written bytes\n", tally.runs, tally.lanes,
                  tally.written_bytes);
    assert_int_equal(differences, 0);
    assert_true(100 * tally.runs >= batch->least_percent_compared * batch->functions * SCENARIOS);
    assert_true(tally.lanes > 2 * tally.runs && tally.written_bytes > tally.runs);
}
