#include "workflows/numbering.h"

#include "ir/details.h"
#include "ir/print.h"
#include "ir/spelling.h"

/* A string, a comment, a global's name, or one other character. A NUL follows the text. */
static size_t piece_size(const char *text) {
    bool is_global = text[0] == '@';
    const char *end = text + is_global;
    if (*end == '"') {
        end = strchrnul(end + 1, '"');
        return (size_t)(end - text) + (*end != 0);
    }
    if (text[0] == ';') return strcspn(text, "\n");
    const char *close = text[0] == '/' && text[1] == '*' ? strstr(text + 2, "*/") : NULL;
    if (close) return (size_t)(close + 2 - text);
    if (!is_global) return 1;
    while (char_is(*end, CHAR_NAME)) end++;
    return (size_t)(end - text);
}

/* `@007` is `@7`. */
static Str without_zeros(Arena *arena, Str name) {
    size_t zeros = strspn(name.data + 1, "0");
    if (!zeros || name.size == 2) return name;
    Str digits = str_after(name, zeros + 1 < name.size ? zeros + 1 : zeros);
    return str_of(arena_printf(arena, "@%.*s", STR_ARG(digits)));
}

static Str respelled(Arena *arena, Str text, const StrMap *spellings) {
    Text out = {.arena = arena};
    while (text.size) {
        Str piece = {text.data, piece_size(text.data)};
        const char *other = piece.data[0] == '@' ? strmap_get(spellings, without_zeros(arena, piece)) : NULL;
        text_add(&out, other ? str_of(other) : piece);
        text = str_after(text, piece.size);
    }
    return text_str(&out);
}

static void respell(Arena *arena, StrMap *spellings, const Global *global, const char *spelling) {
    strmap_put(arena, spellings, str_of(value_to_string(arena, &global->value)), (void *)spelling);
}

static const Global *find_numbered(const Module *module, Str digits) {
    Name name = name_of_text(digits);
    const Global *global = name.is_numbered ? symbols_get(&module->details->globals, name) : NULL;
    return global && str_equal(global->value.name, digits) ? global : NULL;
}

static bool is_a_name(const Module *module, Str digits) {
    return symbols_get(&module->details->globals, (Name){.text = digits}) != NULL;
}

Str numbering_pinned(Arena *arena, const Module *module) {
    StrMap spellings = {0};
    FOR_EACH (global, &module->globals) {
        Str name = (*global)->value.name;
        if (!(*global)->value.is_numbered) continue;
        if (is_a_name(module, name)) return STR("");
        respell(arena, &spellings, *global, arena_printf(arena, "@\"%.*s\"", STR_ARG(name)));
    }
    return spellings.count ? respelled(arena, module->source->text, &spellings) : STR("");
}

Str numbering_released(Arena *arena, const Module *input, const Module *output) {
    StrMap spellings = {0};
    uint32_t next = 0;
    FOR_EACH (global, &output->globals)
        if ((*global)->value.is_numbered || find_numbered(input, (*global)->value.name))
            respell(arena, &spellings, *global, arena_printf(arena, "@%u", next++));
    return respelled(arena, output->source->text, &spellings);
}

static bool numbers_carry_over(const Module *from, const Module *to) {
    bool has_numbers = false;
    FOR_EACH (global, &to->globals) has_numbers |= (*global)->value.is_numbered;
    FOR_EACH (global, &from->globals) {
        const Value *value = &(*global)->value;
        if (!value->is_numbered) continue;
        if (is_a_name(to, value->name)) return false;
        const Global *other = find_numbered(to, value->name);
        if (has_numbers && !(other && other->value.kind == value->kind &&
                             types_match(other->value_type, (*global)->value_type)))
            return false;
    }
    return true;
}

typedef struct {
    Arena arena;
    IntMap seen;
    VEC(const Value *) values;
} Walk;

static void meet(Walk *walk, const Value *value) {
    if (!value || !(as_global(value) || as_constant(value)) || intmap_get(&walk->seen, (uintptr_t)value))
        return;
    intmap_put(&walk->arena, &walk->seen, (uintptr_t)value, true);
    VEC_PUSH(&walk->arena, &walk->values, value);
}

static void meet_all(Walk *walk, const Values *values) {
    FOR_EACH (value, values) meet(walk, *value);
}

static void meet_parts(Walk *walk, const Value *value) {
    const Constant *constant = as_constant(value);
    if (constant) {
        meet_all(walk, constant->expression ? &constant->expression->operands : &constant->parts);
        return;
    }
    meet(walk, as_global(value)->initializer);
    const Function *function = as_function(value);
    if (!function) return;
    meet(walk, function->personality);
    FOR_EACH (block, &function->blocks)
        FOR_EACH_INSTRUCTION (inst, *block) meet_all(walk, &inst->operands);
}

bool numbering_is_in_doubt(const Function *source, const Function *target) {
    const Module *before = source->global.module, *after = target->global.module;
    if (numbers_carry_over(before, after) && numbers_carry_over(after, before)) return false;
    Walk walk = {0};
    meet(&walk, &source->global.value);
    meet(&walk, &target->global.value);
    /* Two functions of different names were paired by the user. */
    uint32_t trusted =
        str_equal(source->global.value.name, target->global.value.name) ? 0 : walk.values.count;
    bool is_in_doubt = false;
    for (uint32_t i = 0; i < walk.values.count && !is_in_doubt; i++) {
        is_in_doubt = i >= trusted && walk.values.items[i]->is_numbered;
        meet_parts(&walk, walk.values.items[i]);
    }
    arena_free(&walk.arena);
    return is_in_doubt;
}
