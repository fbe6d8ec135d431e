#include "workflows/compiler/back_end.h"

#include "base/map.h"

#define MACHINE_IR_START "--- |\n"

static const char *const preparations[] = {"loop-simplify", "lcssa", "canon-freeze", NULL};

/* What -debug-pass says of a run. */
typedef struct {
    Words names;  /* as in flags */
    Words titles; /* in the same order */
    StrMap busy_titles;
} Schedule;

static Str line_at(const char *start) { return (Str){start, strcspn(start, "\n")}; }

/* Managers have none, nor has an analysis that runs only inside a pass on the whole module. */
static bool has_name(const Schedule *schedule, Str next_title) {
    static const char *const analyses[][2] = {{"Dominator Tree Construction", "domtree"},
                                              {"Natural Loop Information", "loops"},
                                              {"Post-Dominator Tree Construction", "postdomtree"}};
    uint32_t place = schedule->titles.count;
    for (size_t i = 0; i < COUNT_OF(analyses) && place < schedule->names.count; i++)
        if (str_equal(next_title, str_of(analyses[i][0])))
            return strcmp(schedule->names.items[place], analyses[i][1]) == 0;
    return !memmem(next_title.data, next_title.size, "Pass Manager", strlen("Pass Manager"));
}

static Schedule read_schedule(Arena *arena, const char *messages) {
    Schedule schedule = {0};
    const char *at = strstr(messages, "Pass Arguments: ");
    if (!at) return schedule;
    Str line = line_at(at + strlen("Pass Arguments: "));
    Words flags = words_split(arena, str_copy(arena, line).data, " ");
    FOR_EACH (flag, &flags) VEC_PUSH(arena, &schedule.names, *flag + 1);
    for (at = line.data + line.size; at[0] && at[1] != '['; at = line.data + line.size) {
        line = line_at(at + 1 + strspn(at + 1, " "));
        if (has_name(&schedule, line)) VEC_PUSH(arena, &schedule.titles, str_copy(arena, line).data);
    }
    while ((at = strstr(at, "Made Modification '"))) {
        at += strlen("Made Modification '");
        line = line_at(at);
        const char *end = memmem(line.data, line.size, "' on ", strlen("' on "));
        if (end) strmap_put(arena, &schedule.busy_titles, (Str){at, (size_t)(end - at)}, arena);
    }
    return schedule;
}

static uint32_t place_of(const Words *words, const char *word) {
    uint32_t place = 0;
    while (place < words->count && strcmp(words->items[place], word) != 0) place++;
    return place;
}

/* Machine IR starts with the module, indented as a block of YAML. */
static Str embedded_module(Arena *arena, Str file) {
    Text module = {.arena = arena};
    for (const char *at = file.data + strlen(MACHINE_IR_START); at[0] == ' ' || at[0] == '\n';) {
        Str line = line_at(at);
        text_add(&module, str_after(line, line.size < 2 ? line.size : 2));
        text_add_char(&module, '\n');
        at += line.size + (at[line.size] == '\n');
    }
    return text_str(&module);
}

static bool run_until(Arena *arena, const Rerun *rerun, const char *pass, const char *detail,
                      Schedule *schedule, Contents *modules, Diag *diag) {
    Invocation invocation = rerun_prepare(arena, rerun, pass);
    invocation_add_llvm_flag(arena, &invocation, arena_printf(arena, "-debug-pass=%s", detail));
    Said said;
    if (!tool_hear(arena, &invocation.words, invocation.input, &said, diag)) return false;
    if (said.failure) return diag_fail(diag, "the compiler failed when it was run again (%s)", said.failure);
    *schedule = read_schedule(arena, said.messages.data);
    Arena scratch = {0};
    Contents files = rerun_outputs(&scratch, rerun, STR(MACHINE_IR_START));
    FOR_EACH (file, &files) VEC_PUSH(arena, modules, embedded_module(arena, *file));
    arena_free(&scratch);
    return true;
}

static uint32_t count_among_first(const Words *words, uint32_t first, const char *word) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < first; i++) count += strcmp(words->items[i], word) == 0;
    return count;
}

/* A compiler can stop only at a pass that it registers at its start, which these are in every release. */
static const char *const landmarks[] = {
    "atomic-expand", "gc-lowering", "unreachableblockelim", "indirectbr-expand", "codegenprepare",
    "safe-stack",    NULL};

/* Stops after the pass at `place`, or after an idle one between it and `end`. False unless the compiler did:
 * a pass that runs only because another needs it has no stop. */
static bool stop_after(Arena *arena, const Rerun *rerun, const Schedule *whole, uint32_t place, uint32_t end,
                       Contents *modules) {
    uint32_t stop = place;
    while (stop < end && !name_is_among(str_of(whole->names.items[stop]), landmarks)) stop++;
    if (stop < end) place = stop;
    const char *name = whole->names.items[place];
    uint32_t earlier = count_among_first(&whole->names, place, name);
    Diag ignored = {.arena = arena};
    Schedule part = {0};
    return run_until(arena, rerun, earlier ? arena_printf(arena, "%s,%u", name, earlier) : name, "Arguments",
                     &part, modules, &ignored) &&
           count_among_first(&part.names, part.names.count, name) == earlier + 1 &&
           !count_among_first(&part.names, part.names.count, LAST_BACK_END_PASS);
}

/* A pass that has no name in flags puts the two lists out of step. Then any pass but CodeGenPrepare is named
 * by its title, and gets no stop. */
static uint32_t name_place(const Schedule *schedule, uint32_t title) {
    uint32_t last = place_of(&schedule->names, LAST_BACK_END_PASS);
    if (last < schedule->names.count && last == place_of(&schedule->titles, "Insert stack protectors"))
        return title;
    bool is_known = strcmp(schedule->titles.items[title], "CodeGen Prepare") == 0;
    return is_known ? place_of(&schedule->names, "codegenprepare") : schedule->names.count;
}

bool back_end_stages(Arena *arena, const Rerun *rerun, Stages *stages, Diag *diag) {
    Schedule schedule = {0};
    Contents final = {0};
    if (!run_until(arena, rerun, LAST_BACK_END_PASS, "Executions", &schedule, &final, diag)) return false;
    if (!final.count) return true;
    VEC(uint32_t) busy = {0};
    uint32_t last = place_of(&schedule.titles, "Insert stack protectors");
    for (uint32_t i = 0; i < schedule.titles.count && i <= last; i++)
        if (strmap_get(&schedule.busy_titles, str_of(schedule.titles.items[i]))) VEC_PUSH(arena, &busy, i);
    Text name = {.arena = arena};
    const char *preparation = "an unnamed pass";
    FOR_EACH (title, &busy) {
        uint32_t place = name_place(&schedule, *title);
        bool is_named = place < schedule.names.count;
        const char *pass = is_named ? schedule.names.items[place] : schedule.titles.items[*title];
        if (name_is_among(str_of(pass), preparations)) {
            preparation = pass;
            continue;
        }
        text_printf(&name, "%s%s", name.size ? " or " : "", pass);
        Stage stage = {.name = name.data};
        if (!is_named || title == &busy.items[busy.count - 1]) continue;
        uint32_t next = name_place(&schedule, title[1]);
        if (!stop_after(arena, rerun, &schedule, place, next < schedule.names.count ? next : place,
                        &stage.modules))
            continue;
        VEC_PUSH(arena, stages, stage);
        name = (Text){.arena = arena};
    }
    VEC_PUSH(arena, stages, (Stage){name.size ? name.data : preparation, final});
    return true;
}
