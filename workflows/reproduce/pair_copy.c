#include "workflows/reproduce/pair_copy.h"

#include "ir/print.h"
#include "ir/read.h"
#include "semantics/structure/annotation.h"
#include "workflows/reproduce/extract.h"

Module *module_reread(Arena *arena, Str text) {
    Source *source = arena_copy(arena, &(Source){"<extracted>", text}, 1, sizeof *source);
    return module_read(arena, source, &(Diag){.arena = arena});
}

Str module_printed(Arena *arena, const Module *module) {
    Text text = {.arena = arena};
    print_module(&text, module);
    return text_str(&text);
}

Function *editable_function(const Module *module, Str name) {
    const Global *global = module ? module_find(module, name) : NULL;
    const Function *function = global ? as_function(&global->value) : NULL;
    return function && function_is_defined(function) ? (Function *)function : NULL;
}

Editor plain_editor(Arena *arena, Function *function) {
    IntMap *addressed = NEW(arena, IntMap);
    FOR_EACH (block, &function->blocks)
        if ((*block)->last->opcode == OP_INDIRECTBR)
            FOR_EACH (operand, &(*block)->last->operands) set_add(arena, addressed, *operand);
    return editor_start(arena, function, addressed, 0);
}

void global_rename(Global *global, const char *name) {
    ModuleDetails *details = global->module->details;
    Str chosen = str_copy(details->arena, str_of(name));
    for (uint32_t i = 1;; i++) {
        const Global *holder = module_find(global->module, chosen);
        if (!holder || holder == global || !str_equal(holder->value.name, chosen)) break;
        chosen = str_of(arena_printf(details->arena, "%s.%u", name, i));
    }
    value_set_name(&global->value, (Name){.text = chosen});
    symbols_put(details->arena, &details->globals, value_name(&global->value), global);
}

static void link_values(PairCopy *copy, Side side, const Value *original, const Value *twin) {
    intmap_put_pointer(copy->arena, &copy->copies[side], (uintptr_t)original, (void *)twin);
    intmap_put_pointer(copy->arena, &copy->originals, (uintptr_t)twin, (void *)original);
}

static void link_bodies(PairCopy *copy, Side side, const Function *original, const Function *twin) {
    for (uint32_t i = 0; i < twin->arguments.count; i++)
        link_values(copy, side, &original->arguments.items[i]->value, &twin->arguments.items[i]->value);
    for (uint32_t i = 0; i < twin->blocks.count; i++) {
        link_values(copy, side, &original->blocks.items[i]->value, &twin->blocks.items[i]->value);
        const Instruction *inst = original->blocks.items[i]->first;
        FOR_EACH_INSTRUCTION (other, twin->blocks.items[i]) {
            while (is_debug_call(inst)) inst = inst->next;
            link_values(copy, side, &inst->value, &other->value);
            for (uint32_t j = 0; inst->opcode == OP_LANDINGPAD && j < inst->operands.count; j++)
                link_values(copy, side, inst_operand(inst, j), inst_operand(other, j));
            inst = inst->next;
        }
    }
}

bool pair_copy(Arena *arena, const Function *source, const Function *target, PairCopy *copy) {
    *copy = (PairCopy){.arena = arena};
    ExtractedPair pair = pair_extracted(arena, source, target);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Global *subject = &(side == SIDE_SOURCE ? source : target)->global;
        const Module *module = module_reread(arena, pair.texts[side]);
        copy->functions[side] = editable_function(module, subject->value.name);
        if (!copy->functions[side]) return false;
        FOR_EACH (twin, &module->globals) {
            const Global *original =
                symbols_get(&subject->module->details->globals, value_name(&(*twin)->value));
            if (!original || original->value.kind != (*twin)->value.kind) return false;
            link_values(copy, side, &original->value, &(*twin)->value);
            if (as_function(&original->value))
                link_bodies(copy, side, as_function(&original->value), as_function(&(*twin)->value));
        }
    }
    return true;
}

static const Value *image_of(const IntMap *map, const void *value) {
    return value ? intmap_get_pointer(map, (uintptr_t)value) : NULL;
}

/* A value that both sides share, as they may in one module, has two images. */
static Scenario scenario_through(Arena *arena, const IntMap *const maps[SIDE_COUNT],
                                 const Scenario *scenario) {
    Scenario result = *scenario;
    memset(&result.objects, 0, sizeof result.objects);
    memset(&result.deeds, 0, sizeof result.deeds);
    FOR_EACH (object, &scenario->objects) {
        Object image = *object;
        for (Side side = 0; side < SIDE_COUNT; side++)
            image.makers[side] = image_of(maps[side], object->makers[side]);
        VEC_PUSH(arena, &result.objects, image);
    }
    FOR_EACH (deed, &scenario->deeds) {
        Deed image = *deed;
        memset(&image.catchers, 0, sizeof image.catchers);
        FOR_EACH (catcher, &deed->catchers)
            for (Side side = 0; side < SIDE_COUNT; side++)
                if (image_of(maps[side], *catcher))
                    VEC_PUSH(arena, &image.catchers, image_of(maps[side], *catcher));
        if (!deed->site) VEC_PUSH(arena, &result.deeds, image);
        const Value *earlier = NULL;
        for (Side side = 0; deed->site && side < SIDE_COUNT; side++) {
            const Value *site = image_of(maps[side], deed->site);
            image.site = (const Instruction *)site;
            if (site && site != earlier) VEC_PUSH(arena, &result.deeds, image);
            earlier = site;
        }
    }
    return result;
}

Scenario scenario_for_copy(Arena *arena, const PairCopy *copy, const Scenario *scenario) {
    return scenario_through(arena, (const IntMap *[]){&copy->copies[0], &copy->copies[1]}, scenario);
}

Scenario scenario_for_original(Arena *arena, const PairCopy *copy, const Scenario *scenario) {
    return scenario_through(arena, (const IntMap *[]){&copy->originals, &copy->originals}, scenario);
}
