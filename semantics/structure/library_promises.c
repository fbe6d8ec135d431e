/* Spells a library function's row out as attributes. */
#include "semantics/structure/library_table.h"

#include "ir/spelling.h"

typedef enum {
    NO_UNWIND = 1 << 0,
    NO_FREE = 1 << 1,
    RETURNS = 1 << 2,
    NO_CALLBACK = 1 << 3,
    NO_SYNC = 1 << 4,
    NO_RETURN = 1 << 5,
    WELL_DEFINED = 1 << 6, /* its arguments and its result */
    LIMITS_MEMORY = 1 << 7,
    QUIET = NO_UNWIND | NO_FREE | RETURNS | NO_CALLBACK,
    CLOSED = QUIET | NO_SYNC | LIMITS_MEMORY,
    ON_HEAP = NO_UNWIND | RETURNS | WELL_DEFINED | LIMITS_MEMORY,
} Trait;

static const struct {
    Trait trait;
    AttrKind kind;
} trait_attrs[] = {{NO_UNWIND, ATTR_NOUNWIND},   {NO_FREE, ATTR_NOFREE},         {RETURNS, ATTR_WILLRETURN},
                   {RETURNS, ATTR_MUSTPROGRESS}, {NO_CALLBACK, ATTR_NOCALLBACK}, {NO_SYNC, ATTR_NOSYNC},
                   {NO_RETURN, ATTR_NORETURN}};

#define MAY(access, kind) ((uint64_t)ACCESS_##access << 2 * MEMORY_##kind)
#define HEAP (MAY(READ_WRITE, INACCESSIBLE) | MAY(WRITE, ERRNO))

typedef struct {
    Trait traits;
    Access everywhere;
    uint64_t memory;
    const char *alloc_kind, *contents; /* words of allockind */
} ConductRow;

static const ConductRow conducts[CONDUCT_COUNT] = {
    [CONDUCT_PURE] = {.traits = CLOSED},
    [CONDUCT_SETS_ERRNO] = {CLOSED, .memory = MAY(WRITE, ERRNO)},
    [CONDUCT_READS_ARGS] = {CLOSED, .memory = MAY(READ, ARGUMENTS)},
    [CONDUCT_WRITES_ARGS] = {CLOSED, .memory = MAY(WRITE, ARGUMENTS)},
    [CONDUCT_USES_ARGS] = {CLOSED, .memory = MAY(READ_WRITE, ARGUMENTS)},
    [CONDUCT_READS] = {QUIET | LIMITS_MEMORY, .everywhere = ACCESS_READ},
    [CONDUCT_QUIET] = {.traits = QUIET},
    [CONDUCT_CHECKS] = {.traits = NO_UNWIND | NO_FREE},
    [CONDUCT_ALLOCATES] = {ON_HEAP | NO_FREE, .memory = HEAP, "alloc", "uninitialized"},
    [CONDUCT_ZEROES] = {ON_HEAP | NO_FREE, .memory = HEAP, "alloc", "zeroed"},
    [CONDUCT_REALLOCATES] = {ON_HEAP, .memory = HEAP | MAY(READ_WRITE, ARGUMENTS), "realloc"},
    [CONDUCT_FREES] = {ON_HEAP, .memory = MAY(READ_WRITE, INACCESSIBLE) | MAY(READ_WRITE, ARGUMENTS), "free"},
    [CONDUCT_DUPLICATES] = {ON_HEAP | NO_FREE, .memory = HEAP | MAY(READ, ARGUMENTS)},
    [CONDUCT_IO] = {.traits = NO_UNWIND | NO_FREE | WELL_DEFINED},
    [CONDUCT_IO_READS] = {NO_UNWIND | NO_FREE | WELL_DEFINED | LIMITS_MEMORY, .everywhere = ACCESS_READ},
    [CONDUCT_CLOSES] = {.traits = NO_UNWIND | WELL_DEFINED},
    [CONDUCT_BLOCKS] = {.traits = NO_FREE | WELL_DEFINED},
    [CONDUCT_CALLS_BACK] = {.traits = WELL_DEFINED},
    [CONDUCT_EXITS] = {.traits = NO_RETURN},
    [CONDUCT_ABORTS] = {.traits = NO_RETURN | NO_UNWIND | NO_FREE},
};

/* What a mark or a letter says of a parameter. `dereferenceable` implies `nonnull` exactly where null is no
 * address, which depends on the caller. */
static const struct {
    const char *symbols;
    AttrKind kind;
    uint64_t number;
} parameter_attrs[] = {
    {"rR", ATTR_READONLY, 0}, {"wW", ATTR_WRITEONLY, 0},      {"rwua", ATTR_CAPTURES, CAPTURES_NONE},
    {"a", ATTR_ALLOCPTR, 0},  {"!", ATTR_DEREFERENCEABLE, 1}, {"!", ATTR_NOUNDEF, 0},
    {"^", ATTR_NOALIAS, 0},   {"=", ATTR_RETURNED, 0},        {"@", ATTR_ALLOCALIGN, 0},
};

static void put(Arena *arena, AttrSet *set, AttrKind kind, uint64_t number) {
    attrs_put_in_place(arena, set, (Attr){.kind = kind, .number = number});
}

static uint64_t alloc_kind_bit(const char *word) {
    return word ? spelling_find(alloc_kind_spellings, str_of(word))->number : 0;
}

static AttrSet function_attrs(Arena *arena, const LibraryRow *row) {
    const ConductRow *conduct = &conducts[row->conduct];
    AttrSet set = {0};
    for (size_t i = 0; i < COUNT_OF(trait_attrs); i++)
        if (conduct->traits & trait_attrs[i].trait) put(arena, &set, trait_attrs[i].kind, 0);
    if (conduct->traits & LIMITS_MEMORY)
        put(arena, &set, ATTR_MEMORY, conduct->memory | memory_everywhere(conduct->everywhere));
    if (conduct->alloc_kind)
        put(arena, &set, ATTR_ALLOCKIND,
            alloc_kind_bit(conduct->alloc_kind) | alloc_kind_bit(conduct->contents) |
                alloc_kind_bit(strchr(row->prototype, '@') ? "aligned" : NULL));
    if (conduct->memory & memory_of_kind(MEMORY_INACCESSIBLE))
        attrs_put_in_place(arena, &set,
                           (Attr){.kind = ATTR_STRING, .key = STR("alloc-family"), .value = STR("malloc")});
    return set;
}

/* The operand on which the parameters that are marked * depend, or NULL. */
static const Value *deciding_size(const Instruction *call, const LibraryRow *row) {
    if (!row || !row->prototype || !strchr(row->prototype, '*')) return NULL;
    uint32_t index = 0;
    for (const char *symbol = strchr(row->prototype, ':') + 1; *symbol != 'z'; symbol++)
        index += !strchr(PROTOTYPE_MARKS, *symbol);
    return inst_operand(call, index);
}

bool library_has_deciding_size(const Instruction *call, const Function *callee) {
    return deciding_size(call, library_row(callee)) != NULL;
}

bool library_needs_depend_on_size(const Instruction *call, const Function *callee) {
    const Value *size = deciding_size(call, library_row(callee));
    return size && size->kind != VALUE_INTEGER;
}

static void promise_of_parameters(Arena *arena, const Function *callee, const char *symbol, bool has_size,
                                  LibraryPromises *promises) {
    Attr size = {.kind = ATTR_ALLOCSIZE, .number = UINT64_MAX, .second = UINT64_MAX};
    for (uint32_t index = 0; index < callee->arguments.count; symbol++) {
        if (*symbol == '#') *(size.number == UINT64_MAX ? &size.number : &size.second) = index;
        /* Pointers of two address spaces cannot be the same value. */
        if (*symbol == '=' && callee->arguments.items[index]->value.type != function_result_type(callee))
            continue;
        for (size_t i = 0; i < COUNT_OF(parameter_attrs); i++)
            if (strchr(parameter_attrs[i].symbols, *symbol == '*' && has_size ? '!' : *symbol))
                put(arena, &promises->argument_attrs[index], parameter_attrs[i].kind,
                    parameter_attrs[i].number);
        index += !strchr(PROTOTYPE_MARKS, *symbol);
    }
    if (size.number != UINT64_MAX) attrs_put_in_place(arena, &promises->attrs, size);
}

LibraryPromises library_promises(Arena *arena, const Instruction *call, const Function *callee) {
    LibraryPromises promises = {.argument_attrs = NEW_ARRAY(arena, AttrSet, callee->arguments.count)};
    const LibraryRow *row = library_row(callee);
    if (!row || !row->prototype) return promises;
    promises.attrs = function_attrs(arena, row);
    const char *symbol = row->prototype;
    for (; *symbol != ':'; symbol++)
        if (*symbol == '^' || *symbol == '!')
            put(arena, &promises.result_attrs, *symbol == '^' ? ATTR_NOALIAS : ATTR_NONNULL, 0);
    const Value *size = deciding_size(call, row);
    bool has_size = size && size->kind == VALUE_INTEGER && !bits_is_zero(((const Constant *)size)->bits);
    promise_of_parameters(arena, callee, symbol + 1, has_size, &promises);
    if (conducts[row->conduct].traits & WELL_DEFINED) {
        if (row->prototype[0] != 'v') put(arena, &promises.result_attrs, ATTR_NOUNDEF, 0);
        for (uint32_t i = 0; i < callee->arguments.count; i++)
            put(arena, &promises.argument_attrs[i], ATTR_NOUNDEF, 0);
    }
    return promises;
}
