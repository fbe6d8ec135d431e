#include "passes/transform/passes.h"

bool may_change(const ModuleStep *step, const Function *function) {
    const AttrSet *attrs = &function->global.attrs;
    return function_is_defined(function) && !attrs_have(attrs, ATTR_NAKED) &&
           !strmap_get(step->closed, function->global.value.name);
}

void finish_function(ModuleStep *step, Editor *ed) {
    editor_finish(ed);
    if (ed->has_changed)
        strmap_put(step->arena, &step->changed, str_copy(step->arena, ed->function->global.value.name), step);
}
