#include "workflows/pairs.h"

#include "workflows/display.h"
#include "workflows/dumps.h"
#include "workflows/suggest.h"

enum { NAMES_IN_A_HINT = 6 };

static Str bare_name(const char *typed) { return str_of(typed + (typed[0] == '@')); }

const Function *module_definition(const Module *module, Str name) {
    const Global *global = module_find(module, name);
    const Function *function = global ? as_function(&global->value) : NULL;
    return function && function_is_defined(function) ? function : NULL;
}

static const char *defined_names(Arena *arena, const Module *module) {
    Text names = {.arena = arena};
    uint32_t count = 0;
    FOR_EACH (function, &module->functions)
        if (function_is_defined(*function) && count++ < NAMES_IN_A_HINT)
            text_printf(&names, "%s%s", names.size ? ", " : "",
                        value_to_string(arena, &(*function)->global.value));
    if (count > NAMES_IN_A_HINT) text_printf(&names, " and %u more", count - NAMES_IN_A_HINT);
    return count ? names.data : "no function";
}

const Function *definition_named(const Module *module, const char *name, Diag *diag) {
    const Function *function = module_definition(module, bare_name(name));
    if (function) return function;
    Suggestion suggestion = {.word = bare_name(name)};
    FOR_EACH (other, &module->functions)
        if (function_is_defined(*other))
            suggestion_consider(&suggestion, str_copy(diag->arena, (*other)->global.value.name).data);
    const char *hint = suggestion.best
                           ? arena_printf(diag->arena, "did you mean @%s?", suggestion.best)
                           : arena_printf(diag->arena, "it defines %s", defined_names(diag->arena, module));
    diag_fail(diag, "'%s' does not define @%s; %s", module->source->path, suggestion.word.data, hint);
    return NULL;
}

const Function *only_definition(const Module *module, Diag *diag) {
    const Function *found = NULL;
    uint32_t count = 0;
    FOR_EACH (function, &module->functions)
        if (function_is_defined(*function) && !count++) found = *function;
    if (count == 1) return found;
    diag_fail(diag, "'%s' defines %s%s", module->source->path, defined_names(diag->arena, module),
              count ? "; name one with --fn" : "");
    return NULL;
}

bool pairing_selects(const Pairing *pairing, Str name) {
    FOR_EACH (wanted, &pairing->only)
        if (str_equal(bare_name(*wanted), name)) return true;
    return pairing->only.count == 0;
}

bool pairing_meets_scope(const Pairing *pairing, Str scope) {
    FOR_EACH (wanted, &pairing->only)
        if (scope_names(scope, bare_name(*wanted))) return true;
    return !pairing->only.count || !scope_is_one_function(scope);
}

bool pairing_fits(const Pairing *pairing, const Module *module, Diag *diag) {
    FOR_EACH (wanted, &pairing->only)
        if (!definition_named(module, *wanted, diag)) return false;
    return true;
}

bool global_is_exported(const Global *global) {
    return !global_is_local(global) && global->linkage != LINKAGE_AVAILABLE_EXTERNALLY &&
           global->linkage != LINKAGE_LINKONCE && global->linkage != LINKAGE_LINKONCE_ODR;
}

static void add_pair(Arena *arena, Jobs *jobs, const Pairing *pairing, const Function *source,
                     const Function *target) {
    if (!pairing_selects(pairing, source->global.value.name) &&
        !pairing_selects(pairing, target->global.value.name))
        return;
    Job job = {.subject = &source->global, .source = source, .target = target, .as_written = source};
    job.may_be_interprocedural =
        source->global.module != target->global.module && !pairing->is_intraprocedural;
    VEC_PUSH(arena, jobs, job);
    if (!pairing->is_bidirectional) return;
    job.subject = &target->global;
    job.source = job.as_written = target;
    job.target = source;
    job.is_reversed = true;
    VEC_PUSH(arena, jobs, job);
}

static void add_unpaired(Arena *arena, Jobs *jobs, const Pairing *pairing, const Function *function,
                         const char *obstacle) {
    if (pairing_selects(pairing, function->global.value.name))
        VEC_PUSH(arena, jobs, (Job){.subject = &function->global, .obstacle = obstacle});
}

static bool add_named_pair(Arena *arena, Jobs *jobs, const Pairing *pairing, const Module *before,
                           const Module *after, Diag *diag) {
    const char *source_name = pairing->source_name, *target_name = pairing->target_name;
    if (!source_name) source_name = before == after ? "src" : target_name;
    if (!target_name) target_name = before == after ? "tgt" : source_name;
    const Function *source = definition_named(before, source_name, diag);
    const Function *target = definition_named(after, target_name, diag);
    if (!source || !target) return false;
    add_pair(arena, jobs, pairing, source, target);
    return jobs->count || diag_fail(diag, "nothing to check: --func leaves out the pair that is named");
}

bool pairs_in_module(Arena *arena, const Module *module, const Pairing *pairing, Jobs *jobs, Diag *diag) {
    if (!pairing_fits(pairing, module, diag)) return false;
    if (pairing->source_name || pairing->target_name)
        return add_named_pair(arena, jobs, pairing, module, module, diag);
    FOR_EACH (function, &module->functions) {
        Str name = (*function)->global.value.name;
        bool is_source = str_starts_with(name, STR("src"));
        if (!function_is_defined(*function) || !(is_source || str_starts_with(name, STR("tgt")))) continue;
        Text other = {.arena = arena};
        text_add(&other, is_source ? STR("tgt") : STR("src"));
        text_add(&other, str_after(name, other.size));
        const Function *partner = module_definition(module, text_str(&other));
        if (!partner)
            add_unpaired(arena, jobs, pairing, *function,
                         arena_printf(arena, "there is no definition of @%s to pair it with", other.data));
        else if (is_source)
            add_pair(arena, jobs, pairing, *function, partner);
    }
    FOR_EACH (job, jobs)
        if (job->source) return true;
    if (jobs->count)
        return diag_error(diag, module->source, jobs->items[0].subject->value.where, "nothing to check: %s",
                          jobs->items[0].obstacle);
    if (pairing->only.count)
        return diag_fail(diag, "nothing to check: --func names no @src or @tgt function");
    return diag_fail(diag,
                     "nothing to check: '%s' has no @src and @tgt; it defines %s\n"
                     "Name two functions with --src-fn and --tgt-fn, or give two files.",
                     module->source->path, defined_names(arena, module));
}

static void note_left_out(Arena *arena, const Pairing *pairing, const Function *function, const char *why) {
    const Value *value = &function->global.value;
    if (!pairing->is_silent && pairing_selects(pairing, value->name))
        print_message(arena_printf(arena, "lockstep: note: %s is not checked: only '%s' defines it%s\n",
                                   value_to_string(arena, value), function->global.module->source->path,
                                   why));
}

bool pairs_across(Arena *arena, const Module *before, const Module *after, const Pairing *pairing, Jobs *jobs,
                  Diag *diag) {
    if (!pairing_fits(pairing, before, diag)) return false;
    if (pairing->source_name || pairing->target_name)
        return add_named_pair(arena, jobs, pairing, before, after, diag);
    FOR_EACH (function, &before->functions) {
        if (!function_is_defined(*function)) continue;
        const Function *target = module_definition(after, (*function)->global.value.name);
        if (target)
            add_pair(arena, jobs, pairing, *function, target);
        else if (global_is_exported(&(*function)->global))
            add_unpaired(
                arena, jobs, pairing, *function,
                arena_printf(arena, "it is exported, and '%s' does not define it", after->source->path));
        else
            note_left_out(arena, pairing, *function, ", and its linkage lets it be dropped");
    }
    FOR_EACH (function, &after->functions)
        if (function_is_defined(*function) && !module_definition(before, (*function)->global.value.name))
            note_left_out(arena, pairing, *function, "");
    return jobs->count || diag_fail(diag, "nothing to check: no function is defined in both '%s' and '%s'",
                                    before->source->path, after->source->path);
}
