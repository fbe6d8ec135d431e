/* Constant pools and jump tables: data that only the assembly has. */
#include "semantics/lowering/walk.h"

#include "smt/sum.h"

enum { MOST_ENTRIES = 4096 };

typedef struct {
    Term value, condition;
} Case;

typedef struct TableRead {
    VEC(Case) cases; /* filled by a first run of the instruction */
    Term chosen;     /* for the runs after that */
} TableRead;

const AsmSymbol *table_at(Walk *w, Term address) {
    Sum sum;
    if (!sum_of(w->terms, &sum, address, ADDRESS_WIDTH)) return NULL;
    for (uint32_t i = 0; i < sum.count; i++) {
        const AsmSymbol *symbol = symbol_at(w, sum.parts[i].atom);
        if (symbol && !global_at(w, sum.parts[i].atom) && symbol->kind == SYMBOL_DATA &&
            symbol->binding != BINDING_WEAK && !symbol->section->is_writable)
            return symbol;
    }
    return NULL;
}

/* The linker sees to it that a distance fits, so the label is what it gives when it is added back. */
static Term relocated(Walk *w, const AsmRelocation *relocation) {
    Terms *t = w->terms;
    const AsmValue *value = &relocation->value;
    if (!value->symbol || value->modifier != MODIFIER_NONE || value->number) return NO_TERM;
    Term address = address_of_symbol(w, value->symbol);
    if (!value->minus) return relocation->size == 8 ? address : NO_TERM;
    Term origin = address_of_symbol(w, value->minus), operands[] = {address, origin};
    Term distance = term_apply(t, term_shared_symbol(t, "distance", 0, 8 * relocation->size), operands,
                               COUNT_OF(operands));
    intmap_put_pointer(w->arena, &w->jump_targets,
                       term_add(t, origin, term_sext(t, distance, ADDRESS_WIDTH)).id, (void *)value->symbol);
    return distance;
}

/* NO_TERM if the bytes are not known. `*label` is set if the linker fills them in. */
static Term entry_at(Walk *w, const AsmSymbol *table, uint64_t offset, uint32_t size,
                     const AsmSymbol **label) {
    Term value = NO_TERM;
    for (uint32_t i = 0; i < size; i++) {
        uint8_t byte;
        const AsmRelocation *relocation = NULL;
        if (!section_byte(table->section, table->offset + offset + i, &byte, &relocation)) return NO_TERM;
        if (relocation) {
            *label = relocation->value.symbol;
            return relocation->offset == table->offset + offset && relocation->size == size
                       ? relocated(w, relocation)
                       : NO_TERM;
        }
        Term part = term_u64(w->terms, 8, byte);
        value = i ? term_concat(w->terms, part, value) : part;
    }
    return value;
}

static void add_case(Walk *w, TableRead *read, Term value, Term condition) {
    FOR_EACH (known, &read->cases) {
        if (!term_same(known->value, value)) continue;
        known->condition = term_or(w->terms, known->condition, condition);
        return;
    }
    VEC_PUSH(w->arena, &read->cases, (Case){value, condition});
}

/* The index of the entry, if the distance is plainly a multiple of its size. */
static Term index_of(Walk *w, Term distance, uint32_t size, Term *is_whole) {
    uint32_t shift = (uint32_t)__builtin_ctz(size);
    *is_whole = term_is_zero(w->terms, term_and(w->terms, distance, number(w, size - 1)));
    return term_extract(w->terms, distance, shift, ADDRESS_WIDTH - shift);
}

Term table_load(Walk *w, const AsmSymbol *table, X86Access access) {
    Terms *t = w->terms;
    if (w->table_read->chosen.id) return w->table_read->chosen;
    Term distance = term_sub(t, access.address, address_of_symbol(w, table)), value = NO_TERM, is_inside;
    const AsmSymbol *label = NULL;
    Bits offset;
    if (table->align < access.align) mismatch(w, "that the access is aligned");
    if (term_is_constant(t, distance, &offset)) {
        if (bits_clamped(offset) < table->size && bits_clamped(offset) + access.size <= table->size &&
            bits_clamped(offset) % access.align == 0)
            value = entry_at(w, table, bits_clamped(offset), access.size, &label);
        if (!value.id) mismatch(w, "of what the constant holds");
        return value.id ? value : fresh(w, 8 * access.size);
    }
    uint64_t count = table->size / access.size;
    if (count > MOST_ENTRIES || access.size & (access.size - 1)) count = 0;
    Term index = index_of(w, distance, access.size, &is_inside);
    TableRead all = {0};
    for (uint64_t i = 0; i < count; i++) {
        Term entry = entry_at(w, table, i * access.size, access.size, &label);
        if (!entry.id) count = i;
        if (entry.id) add_case(w, &all, entry, term_eq(t, index, term_u64(t, term_width(t, index), i)));
    }
    demand(w, term_and(t, is_inside, term_ult(t, index, term_u64(t, term_width(t, index), count))),
           "that the index stays in the table");
    value = fresh(w, 8 * access.size);
    if (label) *w->table_read = all;
    if (!label)
        FOR_EACH (entry, &all.cases)
            value =
                entry == all.cases.items ? entry->value : term_ite(t, entry->condition, entry->value, value);
    return value;
}

void table_step(Walk *w, const X86Instruction *instruction,
                void (*then)(Walk *, const X86Instruction *, Term, Term)) {
    Path *path = w->path;
    X86State before = path->cpu;
    TableRead read = {0};
    w->table_read = &read;
    Term result = x86_step(&w->world, &path->cpu, instruction), rsp = before.registers[X86_RSP];
    if (!read.cases.count) then(w, instruction, rsp, result);
    path->cpu = read.cases.count ? before : path->cpu;
    for (uint32_t i = 0; i < read.cases.count && !path->is_over; i++) {
        const Case *entry = &read.cases.items[i];
        if (proves(w->logic, path->facts, term_not(w->terms, entry->condition), TRY_LIGHTLY)) continue;
        w->path = path_fork(w);
        path_learn(w, w->path, entry->condition);
        read.chosen = entry->value;
        then(w, instruction, rsp, x86_step(&w->world, &w->path->cpu, instruction));
        w->path = path;
    }
    path->is_over |= read.cases.count > 0;
    w->table_read = NULL;
}
