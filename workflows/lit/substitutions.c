#include "workflows/lit/substitutions.h"

#include "workflows/filecheck/scan.h"
#include "workflows/lit/condition.h"
#include "workflows/lit/syntax.h"

enum { MAX_DEPTH = 100, MAX_WORK = 1 << 22 };

typedef struct {
    const Substitutions *substitutions;
    Text *out;
    uint32_t depth;
    size_t work; /* bytes read and written */
    const char *problem;
} Expansion;

static LitSubstitution *named(const Substitutions *substitutions, Str name) {
    FOR_EACH (substitution, &substitutions->all)
        if (str_equal(substitution->name, name)) return substitution;
    return NULL;
}

static void set(Substitutions *substitutions, Str name, Str text, bool is_path) {
    LitSubstitution *known = named(substitutions, name), fresh = {name, text, is_path};
    if (known) *known = fresh;
    if (!known) VEC_PUSH(substitutions->arena, &substitutions->all, fresh);
}

/* Those for Windows's sake mean the same here. */
static void set_path(Substitutions *substitutions, char letter, Str path) {
    static const char *const forms[][2] = {{"%", ""}, {"%/", ""}, {"%{", ":real}"}, {"%{/", ":real}"}};
    Arena *arena = substitutions->arena;
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        set(substitutions, str_of(arena_printf(arena, "%s%c%s", forms[i][0], letter, forms[i][1])), path,
            true);
    set(substitutions, str_of(arena_printf(arena, "%%:%c", letter)), path, true);
    Text for_sed = {.arena = arena};
    for (size_t i = 0; i < path.size; i++)
        text_printf(&for_sed, "%s%c", scan_is_one_of(path.data[i], "&@") ? "\\" : "", path.data[i]);
    set(substitutions, str_of(arena_printf(arena, "%%{/%c:regex_replacement}", letter)), text_str(&for_sed),
        true);
}

Substitutions substitutions_for(Arena *arena, Toolbox *toolbox, const char *test, const char *output_folder,
                                const Words *given) {
    static const char *const fixed[][2] = {
        {"%{pathsep}", ":"}, {"%{fs-sep}", "/"},   {"%{fs-src-root}", "/"}, {"%{fs-tmp-root}", "/"},
        {"%exeext", ""},     {"%shlibext", ".so"}, {"%pluginext", ".so"},   {"%python", "python3"},
        {"%lli", "lli"},     {"%llc_dwarf", "llc"}};
    Substitutions substitutions = {.arena = arena, .toolbox = toolbox};
    const char *name = basename(test);
    Str folder = {test, name - test > 1 ? (size_t)(name - test) - 1 : 1};
    set_path(&substitutions, 's', str_of(test));
    set_path(&substitutions, 'S', folder);
    set_path(&substitutions, 'p', folder);
    set_path(&substitutions, 't', str_of(arena_printf(arena, "%s/%s.tmp", output_folder, name)));
    set_path(&substitutions, 'T', str_of(output_folder));
    set(&substitutions, STR("%basename_t"), str_of(name), true);
    set(&substitutions, STR("%{s:basename}"), str_of(name), true);
    set(&substitutions, STR("%{t:stem}"), str_of(name), true);
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        set(&substitutions, str_of(fixed[i][0]), str_of(fixed[i][1]), false);
    FOR_EACH (word, given) {
        Str text = str_of(arena_printf(arena, "%%%s", *word + (**word == '%'))), key = scan_until(&text, "=");
        scan_take(&text, "=");
        set(&substitutions, key, text, false);
    }
    return substitutions;
}

const char *substitutions_define(Substitutions *substitutions, Str definition, bool is_redefinition) {
    Str name = scan_trim(scan_until(&definition, "=")), rest = name;
    bool is_name = scan_take(&rest, "%{") && scan_is_name_part(scan_at(rest, 0));
    while (scan_is_name_part(scan_at(rest, 0)) || scan_is_one_of(scan_at(rest, 0), "-:")) scan_cut(&rest, 1);
    if (!scan_take(&definition, "=") || !is_name || !str_equal(rest, STR("}")))
        return "expected %{name} = text";
    if ((named(substitutions, name) != NULL) != is_redefinition)
        return arena_printf(substitutions->arena, "%.*s is %s", STR_ARG(name),
                            is_redefinition ? "not defined; use DEFINE:" : "defined already; use REDEFINE:");
    set(substitutions, name, scan_trim(definition), false);
    return NULL;
}

static bool refuse(Expansion *expansion, const char *problem) {
    if (!expansion->problem) expansion->problem = problem;
    return false;
}

static bool expand(Expansion *expansion, Str *rest, bool is_branch);

static bool expand_branch(Expansion *expansion, Str *rest, bool is_taken) {
    Text *out = expansion->out, dropped = {.arena = out->arena};
    scan_blanks(rest);
    if (!scan_take(rest, "%{")) return refuse(expansion, "expected '%{' after %if CONDITION and after %else");
    if (!is_taken) expansion->out = &dropped;
    bool ok = expand(expansion, rest, true);
    expansion->out = out;
    return ok;
}

/* choice = "%if " condition "%{" text "%}" ["%else" "%{" text "%}"] */
static bool expand_choice(Expansion *expansion, Str *rest) {
    const Substitutions *substitutions = expansion->substitutions;
    bool holds;
    const char *problem = lit_condition_evaluate(substitutions->arena, scan_cut(rest, scan_find(*rest, "%{")),
                                                 toolbox_features(substitutions->toolbox), &holds);
    if (problem) return refuse(expansion, problem);
    if (!expand_branch(expansion, rest, holds)) return false;
    Str after = *rest;
    scan_blanks(&after);
    if (!scan_take(&after, "%else")) return true;
    *rest = after;
    return expand_branch(expansion, rest, !holds);
}

/* `rest` starts with a %. The longest name holds, and what is no name stays. */
static bool expand_name(Expansion *expansion, Str *rest) {
    if (scan_take(rest, "%if ")) return expand_choice(expansion, rest);
    if (scan_take(rest, "%target_triple")) {
        text_add(expansion->out, str_of(toolbox_triple(expansion->substitutions->toolbox)));
        return true;
    }
    LitSubstitution found = {.name = str_starts_with(*rest, STR("%%")) ? STR("%%") : STR("%")};
    FOR_EACH (substitution, &expansion->substitutions->all)
        if (substitution->name.size >= found.name.size && str_starts_with(*rest, substitution->name))
            found = *substitution;
    scan_cut(rest, found.name.size);
    expansion->work += found.text.size;
    if (found.is_path)
        text_printf(expansion->out, "%c%.*s%c", VERBATIM_START, STR_ARG(found.text), VERBATIM_END);
    if (!found.text.data) text_add_char(expansion->out, '%');
    return found.is_path || expand(expansion, &found.text, false);
}

static bool expand(Expansion *expansion, Str *rest, bool is_branch) {
    if (++expansion->depth > MAX_DEPTH)
        return refuse(expansion, "a substitution holds itself, or they nest too deeply");
    while (!is_branch || !scan_take(rest, "%}")) {
        if (!rest->size && is_branch) return refuse(expansion, "a '%{' has no '%}'");
        if (!rest->size) break;
        if (++expansion->work > MAX_WORK) return refuse(expansion, "the line grows past 4 MiB");
        if (rest->data[0] != '%')
            text_add(expansion->out, scan_until(rest, "%"));
        else if (!expand_name(expansion, rest))
            return false;
    }
    expansion->depth--;
    return true;
}

const char *substitutions_apply(const Substitutions *substitutions, Str text, Text *out) {
    Expansion expansion = {.substitutions = substitutions, .out = out};
    expand(&expansion, &text, false);
    return expansion.problem;
}

void substitutions_add_with_line(Text *out, Str text, uint32_t line) {
    while (text.size) {
        Str rest = text;
        unsigned long offset = 0;
        bool is_line = scan_take(&rest, "%(line");
        scan_blanks(&rest);
        bool goes_back = scan_take(&rest, "-");
        if (goes_back || scan_take(&rest, "+")) {
            scan_blanks(&rest);
            is_line &= scan_count(&rest, INT32_MAX, &offset);
        }
        if (is_line && scan_take(&rest, ")")) {
            text_printf(out, "%ld", (long)line + (goes_back ? -(long)offset : (long)offset));
            text = rest;
        } else {
            text_add(out, scan_cut(&text, str_starts_with(text, STR("%%")) ? 2 : 1));
            text_add(out, scan_until(&text, "%"));
        }
    }
}
