#include "smt/table.h"

#include "smt/sample.h"

#include <assert.h>
#include <inttypes.h>

enum { FIRST_BUCKET_COUNT = 256, FIRST_RECORD_COUNT = 64 };

Terms *terms_new(Arena *arena, bool rewrites) {
    Terms *terms = NEW(arena, Terms);
    *terms = (Terms){
        .arena = arena, .meter = NEW(arena, Meter), .rewrites = rewrites, .bucket_count = FIRST_BUCKET_COUNT};
    terms->buckets = NEW_ARRAY(arena, Term, FIRST_BUCKET_COUNT);
    VEC_PUSH(arena, &terms->entries, (TermEntry){.node.kind = TERM_KIND_COUNT});
    return terms;
}

void terms_use_meter(Terms *terms, Meter *meter) { terms->meter = meter; }
Meter *terms_meter(const Terms *terms) { return terms->meter; }

uint32_t terms_count(const Terms *terms) { return terms->entries.count; }

TermNode term_node(const Terms *terms, Term term) {
    assert(term.id && term.id < terms->entries.count);
    return entry_of(terms, term)->node;
}

uint32_t term_width(const Terms *terms, Term term) { return term_node(terms, term).width; }
Marks term_marks(const Terms *terms, Term term) { return entry_of(terms, term)->node.marks; }

bool term_is_constant(const Terms *terms, Term term, Bits *value) {
    if (!is_constant(terms, term)) return false;
    if (value) *value = constant_of(terms, term);
    return true;
}

bool term_is_true(const Terms *terms, Term term) {
    return is_constant(terms, term) && bits_is_all_ones(constant_of(terms, term));
}

bool term_is_false(const Terms *terms, Term term) {
    return is_constant(terms, term) && bits_is_zero(constant_of(terms, term));
}

static uint32_t mix(uint64_t first, uint64_t second) {
    uint64_t mixed = first * 0x9e3779b97f4a7c15U;
    return (uint32_t)((mixed ^ mixed >> 32 ^ second) * 0xbf58476d1ce4e5b9U >> 32);
}

static uint32_t hash_op(Op op) {
    return mix((uint64_t)op.a.id << 32 | op.b.id,
               (uint64_t)(op.c.id + op.detail * 65599) << 32 | op.width << 5 | op.kind);
}

static uint32_t hash_constant(Bits value) {
    return mix(value.width <= 64 ? value.word : bits_hash(value), value.width);
}

/* The bucket that holds the term, or the empty one where it belongs. */
static Term *bucket_of_op(const Terms *terms, Op op) {
    for (uint32_t at = hash_op(op);; at++) {
        Term *bucket = &terms->buckets[at & (terms->bucket_count - 1)];
        if (!bucket->id || op_equal(op_of(terms, *bucket), op)) return bucket;
    }
}

static Term *bucket_of_constant(const Terms *terms, Bits value) {
    for (uint32_t at = hash_constant(value);; at++) {
        Term *bucket = &terms->buckets[at & (terms->bucket_count - 1)];
        if (!bucket->id || (is_constant(terms, *bucket) && bits_equal(constant_of(terms, *bucket), value)))
            return bucket;
    }
}

static void grow_buckets(Terms *terms) {
    terms->bucket_count *= 4;
    terms->buckets = NEW_ARRAY(terms->arena, Term, terms->bucket_count);
    for (Term term = {1}; term.id < terms->entries.count; term.id++) {
        if (is_constant(terms, term))
            *bucket_of_constant(terms, constant_of(terms, term)) = term;
        else
            *bucket_of_op(terms, op_of(terms, term)) = term;
    }
}

static Term append(Terms *terms, Term *bucket, TermEntry entry) {
    Term term = *bucket = (Term){terms->entries.count};
    VEC_PUSH(terms->arena, &terms->entries, entry);
    terms->meter->steps += STEPS_TO_ADD;
    if (terms->entries.count > terms->bucket_count / 2) grow_buckets(terms);
    if (CHECKS_SAMPLES) sample_new_term(terms, term);
    return term;
}

TermNode table_node(const Terms *terms, Op op) {
    Marks marks = term_marks(terms, op.a) | term_marks(terms, op.b) | term_marks(terms, op.c);
    uint8_t count = op.c.id ? 3 : op.b.id ? 2 : op.a.id != 0;
    return (TermNode){op.kind, op.width, op.detail, marks, count, {op.a, op.b, op.c}};
}

Term table_find(const Terms *terms, Op op) { return *bucket_of_op(terms, op); }

Term table_intern(Terms *terms, Op op, const Facts *facts) {
    Term *bucket = bucket_of_op(terms, op);
    if (bucket->id) return *bucket;
    TermEntry entry = {.node = table_node(terms, op)};
    entry.is_choice =
        op.kind == TERM_ITE && entry_of(terms, op.b)->is_choice && entry_of(terms, op.c)->is_choice;
    if (facts) entry.facts = arena_copy(terms->arena, facts, 1, sizeof *facts);
    return append(terms, bucket, entry);
}

static Rewritten *record_of(const Terms *terms, Op op) {
    for (uint32_t at = hash_op(op);; at++) {
        Rewritten *record = &terms->rewritten[at & (terms->rewritten_capacity - 1)];
        if (!record->result.id || op_equal(record->op, op)) return record;
    }
}

Term table_recall(const Terms *terms, Op op) {
    return terms->rewritten ? record_of(terms, op)->result : NO_TERM;
}

void table_record(Terms *terms, Op op, Term result) {
    if (4 * (uint64_t)++terms->rewritten_count > 3 * (uint64_t)terms->rewritten_capacity) {
        const Rewritten *old = terms->rewritten;
        uint32_t old_capacity = terms->rewritten_capacity;
        terms->rewritten_capacity = old ? 2 * old_capacity : FIRST_RECORD_COUNT;
        terms->rewritten = NEW_ARRAY(terms->arena, Rewritten, terms->rewritten_capacity);
        for (uint32_t i = 0; old && i < old_capacity; i++)
            if (old[i].result.id) *record_of(terms, old[i].op) = old[i];
    }
    *record_of(terms, op) = (Rewritten){op, result};
}

Term term_constant(Terms *terms, Bits value) {
    Term *bucket = bucket_of_constant(terms, value);
    if (bucket->id) return *bucket;
    TermNode node = {.kind = TERM_CONSTANT, .width = value.width, .detail = terms->constants.count};
    VEC_PUSH(terms->arena, &terms->constants, bits_copy(terms->arena, value));
    return append(terms, bucket, (TermEntry){.node = node, .is_choice = true});
}

Term term_variable(Terms *terms, const char *name, uint32_t width, Marks marks) {
    assert(width > 0);
    Op op = {.kind = TERM_VARIABLE, .width = width, .detail = terms->names.count};
    VEC_PUSH(terms->arena, &terms->names, name);
    Term variable = table_intern(terms, op, NULL);
    entry_of(terms, variable)->node.marks = marks;
    return variable;
}

TermSymbol term_symbol(Terms *terms, const char *name, uint32_t result_width) {
    assert(result_width > 0);
    if (!terms->symbols.count) VEC_PUSH(terms->arena, &terms->symbols, (SymbolInfo){0}); /* 0 is no symbol */
    VEC_PUSH(terms->arena, &terms->symbols, (SymbolInfo){name, result_width});
    return (TermSymbol){terms->symbols.count - 1};
}

TermSymbol term_shared_symbol(Terms *terms, const char *name, uint64_t number, uint32_t result_width) {
    Str key = str_of(arena_printf(terms->arena, "%s %" PRIu64 " %" PRIu32, name, number, result_width));
    TermSymbol *symbol = strmap_get(&terms->shared_symbols, key);
    if (symbol) return *symbol;
    strmap_put(terms->arena, &terms->shared_symbols, key, symbol = NEW(terms->arena, TermSymbol));
    return *symbol = term_symbol(terms, name, result_width);
}
