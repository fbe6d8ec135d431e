#include "passes/manager/manager.h"

#include "base/clock.h"
#include "ir/print.h"
#include "ir/read.h"
#include "passes/analysis/references.h"
#include "passes/transform/passes.h"

typedef struct {
    const PassRun *run;
    Diag *diag;
    Module *module;
    IntMap addressed;
    Str text; /* of the module, as the reviewer last saw it */
    Arena module_arena, text_arena;
} Manager;

static Str printed(Arena *arena, const Module *module) {
    Text text = {.arena = arena};
    print_module(&text, module);
    return text_str(&text);
}

static Module *read_text(Arena *arena, Str text, Diag *diag) {
    Source *source = NEW(arena, Source);
    *source = (Source){"<output>", str_copy(arena, text)};
    return module_read(arena, source, diag);
}

static bool start_from(Manager *manager, Str text) {
    arena_reset(&manager->module_arena);
    manager->module = read_text(&manager->module_arena, text, manager->diag);
    if (manager->module) manager->addressed = addressed_blocks(&manager->module_arena, manager->module);
    return manager->module;
}

static void remember_text(Manager *manager, Str text) {
    arena_reset(&manager->text_arena);
    manager->text = str_copy(&manager->text_arena, text);
}

/* A blockaddress in another global goes by the block's name, and a number would change with each edit. */
static void name_addressed_blocks(Manager *manager, Arena *scratch) {
    FOR_EACH (function, &manager->module->functions) {
        Editor ed = editor_start(scratch, *function, &manager->addressed, 0);
        FOR_EACH (block, &(*function)->blocks) {
            if (!is_addressed(&ed, *block) || !(*block)->value.is_numbered) continue;
            name_after(&ed, &(*block)->value, &(Value){.name = STR("label"), .type = (*block)->value.type},
                       "");
            ed.has_changed = true;
        }
        editor_finish(&ed);
    }
}

static bool run_on_functions(const Pass *pass, ModuleStep *step) {
    Arena scratch = {0};
    for (uint32_t i = 0; i < step->module->functions.count; i++, arena_reset(&scratch)) {
        Function *function = step->module->functions.items[i];
        if (!may_change(step, function) ||
            (!pass->is_required && attrs_have(&function->global.attrs, ATTR_OPTNONE)))
            continue;
        Editor ed = editor_start(&scratch, function, step->addressed, step->faults);
        pass->run(&ed);
        finish_function(step, &ed);
    }
    arena_free(&scratch);
    return step->changed.count;
}

/* The printer goes by names and numbers, which last, so it can print a function of one module in the place of
 * another's. */
static Str with_functions_restored(Manager *manager, const PassStep *step) {
    const Module *before = read_text(step->arena, step->before, manager->diag);
    if (!before) return step->before;
    FOR_EACH (global, &manager->module->globals)
        if (strmap_get(&step->undone, (*global)->value.name))
            *global = (Global *)module_find(before, (*global)->value.name);
    return printed(step->arena, manager->module);
}

static bool submit(Manager *manager, const Pass *pass, ModuleStep *done, Arena *pass_arena) {
    const PassRun *run = manager->run;
    if (!run->review && !pass->step) return true;
    PassStep step = {.pass = pass,
                     .before = manager->text,
                     .after = printed(done->arena, manager->module),
                     .changed = &done->changed,
                     .arena = done->arena};
    if (run->review && !str_equal(step.before, step.after) && !run->review(run->context, &step)) return false;
    FOR_EACH (function, &manager->module->functions) {
        Str name = (*function)->global.value.name;
        if (strmap_get(&step.undone, name))
            strmap_put(pass_arena, done->closed, str_copy(pass_arena, name), manager);
    }
    remember_text(manager, step.undone.count ? with_functions_restored(manager, &step) : step.after);
    return (!step.undone.count && !pass->step) || start_from(manager, manager->text);
}

static bool run_pass(Manager *manager, const Pass *pass) {
    const PassRun *run = manager->run;
    Arena pass_arena = {0}, step_arena = {0};
    StrMap closed = {0};
    FOR_EACH (function, &manager->module->functions) {
        Str name = (*function)->global.value.name;
        if (run->closed && strmap_get(run->closed, name))
            strmap_put(&pass_arena, &closed, str_copy(&pass_arena, name), manager);
    }
    bool goes_on = true;
    bool has_more = true;
    for (uint32_t number = 0; goes_on && has_more; number++, arena_reset(&step_arena)) {
        ModuleStep step = {.arena = &step_arena,
                           .module = manager->module,
                           .addressed = &manager->addressed,
                           .faults = run->faults,
                           .number = number,
                           .closed = &closed};
        double start = clock_seconds();
        bool has_changed = pass->step ? pass->step(&step) : run_on_functions(pass, &step);
        if (run->work) {
            run->work[pass - all_passes].seconds += clock_seconds() - start;
            run->work[pass - all_passes].changes += step.changed.count;
        }
        goes_on = !has_changed || submit(manager, pass, &step, &pass_arena);
        has_more = has_changed && pass->step;
    }
    arena_free(&step_arena);
    arena_free(&pass_arena);
    return goes_on;
}

const Module *passes_run(Arena *arena, const PassRun *run, const Module *input, Diag *diag) {
    Manager manager = {.run = run, .diag = diag};
    Arena scratch = {0};
    bool goes_on = start_from(&manager, printed(&scratch, input));
    if (goes_on && manager.addressed.count) name_addressed_blocks(&manager, &scratch);
    if (goes_on) remember_text(&manager, printed(&scratch, manager.module));
    FOR_EACH (pass, &run->pipeline) goes_on = goes_on && run_pass(&manager, *pass);
    const Module *output =
        goes_on ? read_text(arena, run->review ? manager.text : printed(&scratch, manager.module), diag)
                : NULL;
    arena_free(&scratch);
    arena_free(&manager.module_arena);
    arena_free(&manager.text_arena);
    return output;
}
