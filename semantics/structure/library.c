/* Recognises library functions by name and type. */
#include "semantics/structure/library_table.h"

#include <stdlib.h>

static int compare_with_row(const void *key, const void *item) {
    Str name = *(const Str *)key, other = str_of(((const LibraryRow *)item)->name);
    int order = memcmp(name.data, other.data, name.size < other.size ? name.size : other.size);
    return order ? order : (name.size > other.size) - (name.size < other.size);
}

static const LibraryRow *find_row(const LibraryTable *table, Str name) {
    return name.size ? bsearch(&name, table->rows, table->count, sizeof *table->rows, compare_with_row)
                     : NULL;
}

/* What the letters z and F stand for in one prototype. */
typedef struct {
    char float_letter;
    const Type *size_type, *float_type;
} Binding;

static bool binds(const Type **bound, const Type *type) {
    if (!*bound) *bound = type;
    return *bound == type;
}

static bool is_of_letter(const Type *type, char letter) {
    switch (letter) {
    case 'v': return type->kind == TYPE_VOID;
    case 'i': return type_is_integer_of(type, 16) || type_is_integer_of(type, 32);
    case 'n':
    case 'z': return type->kind == TYPE_INTEGER;
    case 'f': return type->kind == TYPE_FLOAT;
    case 'd': return type->kind == TYPE_DOUBLE;
    case 'x': return type_is_float(type);
    case '?': return true;
    default: return type->kind == TYPE_POINTER;
    }
}

/* Moves `prototype` past the letter. */
static bool fits_next(const char **prototype, const Type *type, Binding *binding) {
    *prototype += strspn(*prototype, ":" PROTOTYPE_MARKS);
    char letter = **prototype;
    if (!letter || letter == '.') return false;
    ++*prototype;
    if (letter == 'F') return is_of_letter(type, binding->float_letter) && binds(&binding->float_type, type);
    if (letter == 'X') return type_is_float(type) && binds(&binding->float_type, type);
    return is_of_letter(type, letter) && (letter != 'z' || binds(&binding->size_type, type));
}

static bool fits(const Type *type, const char *prototype, char float_letter) {
    if (!prototype) return true;
    Binding binding = {.float_letter = float_letter};
    if (!fits_next(&prototype, type->element, &binding)) return false;
    prototype++;
    FOR_EACH (parameter, &type->members)
        if (!fits_next(&prototype, *parameter, &binding)) return false;
    return strcmp(prototype, type->is_variadic ? "." : "") == 0;
}

/* "exp" for "__exp_finite"; any other name stays. */
static Str without_finite(Str name) {
    Str prefix = STR("__"), suffix = STR("_finite");
    bool is_finite =
        name.size > prefix.size + suffix.size && str_starts_with(name, prefix) && str_ends_with(name, suffix);
    return is_finite ? (Str){name.data + prefix.size, name.size - prefix.size - suffix.size} : name;
}

const LibraryRow *library_row(const Function *function) {
    if (function->intrinsic != INTRINSIC_NONE || global_is_local(&function->global)) return NULL;
    Str name = function->global.value.name;
    char float_letter = 'd';
    const LibraryRow *row = find_row(&library_general, name);
    name = without_finite(name);
    if (!row) row = find_row(&library_math, name);
    if (!row && name.size && (name.data[name.size - 1] == 'f' || name.data[name.size - 1] == 'l')) {
        float_letter = name.data[--name.size] == 'f' ? 'f' : 'x';
        row = find_row(&library_math, name);
    }
    return row && fits(function->global.value_type, row->prototype, float_letter) ? row : NULL;
}

static bool either_has(const Instruction *call, const Function *callee, AttrKind kind) {
    return attrs_have(&call->call->attrs, kind) || attrs_have(&callee->global.attrs, kind);
}

static bool turns_off(const Function *caller, Str name) {
    Str prefix = STR("no-builtin-");
    FOR_EACH (attr, &caller->global.attrs) {
        if (attr->kind != ATTR_STRING) continue;
        if (str_equal(attr->key, STR("no-builtins"))) return true;
        if (str_starts_with(attr->key, prefix) && str_equal(str_after(attr->key, prefix.size), name))
            return true;
    }
    return false;
}

LibraryCall library_call(const Function *caller, const Instruction *call, const Function *callee) {
    const LibraryRow *row = callee ? library_row(callee) : NULL;
    if (!row || !types_match(call->call->function_type, callee->global.value_type) ||
        (either_has(call, callee, ATTR_NOBUILTIN) && !either_has(call, callee, ATTR_BUILTIN)) ||
        turns_off(caller, callee->global.value.name))
        return (LibraryCall){.function = LIBRARY_NONE};
    if (row->function != LIBRARY_MATH) return (LibraryCall){.function = row->function};
    /* The intrinsics take every value, and assume the default rounding. */
    Str name = callee->global.value.name;
    if (without_finite(name).size != name.size || either_has(call, callee, ATTR_STRICTFP))
        return (LibraryCall){.function = LIBRARY_OTHER};
    return (LibraryCall){LIBRARY_MATH, row->intrinsic, row->conduct == CONDUCT_SETS_ERRNO,
                         row->intrinsic == INTRINSIC_MINNUM || row->intrinsic == INTRINSIC_MAXNUM};
}
