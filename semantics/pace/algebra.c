#include "semantics/pace/algebra.h"

#include "semantics/pace/formula.h"
#include "smt/bdd.h"

enum {
    MAX_NODES = 48, /* of one side's tree */
    MAX_TARGET_USES = 256,
    FACT_DEPTH = 5,
    FACTS_LOOKED_AT = 64,
    MAX_FACTS = 8,
    SLACK = 3, /* how far a second try looks into what is in common */
    DIAGRAM_WORK = 20000,

    WORK_OF_A_CLAIM = 200, /* beside what the meter counts */
};

typedef enum { IN_SOURCE = 1, IN_TARGET = 2, IS_OPEN = 4, WAS_USED = 8, IS_DEFINED = 16 } Mark;

typedef VEC(const Symbol *) Symbols;

typedef struct {
    const Reasoner *reasoner;
    const AlgebraClaim *claim;
    Terms *terms;
    Arena arena;
    IntMap marks, formulas; /* by a symbol's id */
    VEC(const Fact *) facts;
    Term premise;
    uint32_t target_uses;
} Query;

static uint64_t marks_of(const Query *q, const Symbol *symbol) { return intmap_get(&q->marks, symbol->id); }
static void mark(Query *q, const Symbol *symbol, Mark mark) {
    intmap_put(&q->arena, &q->marks, symbol->id, marks_of(q, symbol) | mark);
}

/* A more poisonous operand makes a more poisonous result, so the source's may stand for it. */
static const Symbol *partner_or_self(const Query *q, const Symbol *symbol) {
    const Symbol *partner = q->claim->partners ? intmap_get_pointer(q->claim->partners, symbol->id) : NULL;
    return partner ? partner : symbol;
}

/* The nodes of a tree, from the top down. Those that have `stop` are not looked into. */
static Symbols nodes_of(Query *q, const Symbol *root, Mark side, Mark stop) {
    Symbols nodes = {0};
    IntMap seen = {0};
    if (root) VEC_PUSH(&q->arena, &nodes, root);
    for (uint32_t i = 0; i < nodes.count; i++) {
        const Symbol *node = nodes.items[i];
        if (nodes.count >= MAX_NODES || !has_formula(node) || marks_of(q, node) & stop) continue;
        for (uint32_t j = 0; j < node->count; j++) {
            const Symbol *operand =
                side == IN_TARGET ? partner_or_self(q, node->operands[j]) : node->operands[j];
            if (operand->kind == SYMBOL_INTEGER || intmap_get(&seen, operand->id)) continue;
            intmap_put(&q->arena, &seen, operand->id, true);
            VEC_PUSH(&q->arena, &nodes, operand);
        }
    }
    return nodes;
}

static void mark_tree(Query *q, const Symbol *root, Mark side) {
    Symbols nodes = nodes_of(q, root, side, 0);
    FOR_EACH (node, &nodes) mark(q, *node, side);
}

static void open_down(Query *q, const Symbol *symbol, uint32_t depth) {
    if (!depth || !has_formula(symbol)) return;
    mark(q, symbol, IS_OPEN);
    for (uint32_t i = 0; i < symbol->count; i++) open_down(q, symbol->operands[i], depth - 1);
}

/* Opens what only this side has, and `slack` levels of the rest. */
static void open_tree(Query *q, const Symbol *root, Mark side, uint32_t slack) {
    Mark other = side == IN_SOURCE ? IN_TARGET : IN_SOURCE;
    Symbols nodes = nodes_of(q, root, side, other);
    FOR_EACH (node, &nodes) open_down(q, *node, marks_of(q, *node) & other ? slack : 1);
}

/* Opens the way from a fact's subject to what the claim speaks of. Gives whether there is one. */
static bool open_toward_claim(Query *q, const Symbol *symbol, uint32_t depth) {
    if (symbol->kind == SYMBOL_INTEGER || symbol_is_spelled(symbol, VALUE_ZERO)) return false;
    if (marks_of(q, symbol) & (IN_SOURCE | IN_TARGET)) return true;
    bool leads_there = false;
    for (uint32_t i = 0; depth && has_formula(symbol) && i < symbol->count; i++)
        leads_there |= open_toward_claim(q, symbol->operands[i], depth - 1);
    if (leads_there) mark(q, symbol, IS_OPEN);
    return leads_there;
}

static void gather_facts(Query *q) {
    const Fact *fact = q->reasoner->facts;
    for (uint32_t age = 0; fact && age < FACTS_LOOKED_AT && q->facts.count < MAX_FACTS;
         age++, fact = fact->older) {
        if (!open_toward_claim(q, fact->subject, FACT_DEPTH)) continue;
        mark(q, fact->subject, IS_DEFINED);
        if (fact->number && fact->number->bits.width <= 64) VEC_PUSH(&q->arena, &q->facts, fact);
    }
}

static const AttrSet *attrs_of_leaf(const Symbol *leaf) {
    return leaf->kind == SYMBOL_ARGUMENT ? &((const Argument *)leaf->spellings[SIDE_SOURCE])->attrs : NULL;
}

static bool is_well_defined(const Query *q, const Symbol *leaf) {
    return marks_of(q, leaf) & IS_DEFINED || leaf->kind == SYMBOL_OBJECT ||
           (leaf->kind == SYMBOL_ARGUMENT && attrs_have(attrs_of_leaf(leaf), ATTR_NOUNDEF));
}

/* A symbol has the same variables in each claim, so that a claim which comes again is the same term. */
static Formula leaf_formula(Query *q, const Symbol *leaf, uint32_t width) {
    Terms *t = q->terms;
    SymbolTable *table = q->reasoner->table;
    Formula *kept = intmap_get_pointer(&table->leaves, pair_key(leaf->id, width));
    if (!kept) {
        kept = NEW(table->arena, Formula);
        *kept = (Formula){term_variable(t, "leaf", width, 0), term_variable(t, "poison", 1, 0)};
        intmap_put_pointer(table->arena, &table->leaves, pair_key(leaf->id, width), kept);
    }
    Formula formula = {kept->value, is_well_defined(q, leaf) ? term_bool(t, false) : kept->is_poison};
    const Attr *range = leaf->kind == SYMBOL_ARGUMENT ? attrs_find(attrs_of_leaf(leaf), ATTR_RANGE) : NULL;
    if (!range) return formula;
    Term low = term_constant(t, range->ranges.items[0].low),
         high = term_constant(t, range->ranges.items[0].high);
    Term is_inside = term_ult(t, term_sub(t, formula.value, low), term_sub(t, high, low));
    q->premise = term_and(t, q->premise, term_or(t, formula.is_poison, is_inside));
    return formula;
}

static bool constant_formula(Terms *t, const Symbol *symbol, uint32_t width, Formula *formula) {
    if (symbol->kind != SYMBOL_INTEGER && !symbol_is_spelled(symbol, VALUE_ZERO)) return false;
    *formula =
        (Formula){symbol->kind == SYMBOL_INTEGER ? term_constant(t, symbol->bits) : term_u64(t, width, 0),
                  term_bool(t, false)};
    return true;
}

static Formula source_formula(Query *q, const Symbol *symbol, uint32_t width) {
    Formula formula, operands[MAX_FORMULA_OPERANDS];
    if (constant_formula(q->terms, symbol, width, &formula)) return formula;
    if (!(marks_of(q, symbol) & IS_OPEN)) return leaf_formula(q, symbol, width);
    const Formula *known = intmap_get_pointer(&q->formulas, symbol->id);
    if (known) return *known;
    for (uint32_t i = 0; i < symbol->count; i++)
        operands[i] = source_formula(q, symbol->operands[i], formula_operand_width(symbol, i));
    formula = formula_of(q->terms, symbol, operands);
    intmap_put_pointer(&q->arena, &q->formulas, symbol->id,
                       arena_copy(&q->arena, &formula, 1, sizeof formula));
    return formula;
}

static Formula target_formula(Query *q, const Symbol *symbol, uint32_t width) {
    Terms *t = q->terms;
    Formula formula, operands[MAX_FORMULA_OPERANDS];
    if (constant_formula(t, symbol, width, &formula)) return formula;
    if (is_well_defined(q, symbol)) return source_formula(q, symbol, width);
    uint64_t marks = marks_of(q, symbol);
    if (++q->target_uses > MAX_TARGET_USES || (marks & WAS_USED && !(marks & IS_OPEN)))
        return (Formula){term_variable(t, "use", width, 0), term_variable(t, "poison", 1, 0)};
    mark(q, symbol, WAS_USED);
    if (!(marks & IS_OPEN)) return leaf_formula(q, symbol, width);
    for (uint32_t i = 0; i < symbol->count; i++) {
        const Symbol *operand = symbol->operands[i];
        /* Under a partner, all is the source's own. */
        operands[i] = target_formula(q, marks & IN_SOURCE ? operand : partner_or_self(q, operand),
                                     formula_operand_width(symbol, i));
    }
    return formula_of(t, symbol, operands);
}

static Term failure_of_claim(Query *q) {
    Terms *t = q->terms;
    const AlgebraClaim *claim = q->claim;
    if (claim->kind == CLAIM_NO_PATH) return term_bool(t, true);
    Formula source = source_formula(q, claim->source, claim->width);
    Term fails =
        claim->kind == CLAIM_NOT_ZERO ? term_is_zero(t, source.value) : term_is_negative(t, source.value);
    if (claim->target) {
        Formula target = target_formula(q, claim->target, claim->width);
        Term value = claim->kind == CLAIM_NEGATES ? term_not(t, target.value) : target.value;
        fails = term_or(t, target.is_poison, term_ne(t, source.value, value));
    }
    return term_and(t, term_not(t, source.is_poison), fails);
}

static bool is_unsatisfiable(Query *q, Term goal) {
    SymbolTable *table = q->reasoner->table;
    if (term_is_constant(q->terms, goal, NULL)) return term_is_false(q->terms, goal);
    uint64_t known = intmap_get(&table->answers, goal.id);
    if (!known) {
        known = 1U + bdd_solve(&q->arena, q->terms, goal, NULL, 0, DIAGRAM_WORK).kind;
        intmap_put(table->arena, &table->answers, goal.id, known);
    }
    return known == 1U + ANSWER_UNSATISFIABLE;
}

static bool try_claim(Query *q, uint32_t slack, bool uses_facts) {
    Terms *t = q->terms;
    const AlgebraClaim *claim = q->claim;
    const Symbol *source = claim->kind == CLAIM_NO_PATH ? q->reasoner->facts->subject : claim->source;
    mark_tree(q, source, IN_SOURCE);
    mark_tree(q, claim->target, IN_TARGET);
    /* What a branch of the target is compared with lies in the facts. */
    if (source->kind == SYMBOL_INTEGER || !claim->target) {
        open_down(q, claim->target ? claim->target : source, 1 + slack);
    } else {
        open_tree(q, source, IN_SOURCE, slack);
        open_tree(q, claim->target, IN_TARGET, slack);
    }
    if (uses_facts) gather_facts(q);
    q->premise = term_bool(t, true);
    Term goal = failure_of_claim(q);
    FOR_EACH (fact, &q->facts) {
        Bits number = (*fact)->number->bits;
        Formula subject = source_formula(q, (*fact)->subject, number.width);
        Term holds = ((*fact)->differs ? term_ne : term_eq)(t, subject.value, term_constant(t, number));
        goal = term_and(t, goal, term_and(t, term_not(t, subject.is_poison), holds));
    }
    return is_unsatisfiable(q, term_and(t, goal, q->premise));
}

bool algebra_proves(const Reasoner *reasoner, AlgebraClaim claim) {
    static const struct {
        uint32_t slack;
        bool uses_facts;
    } tries[] = {{0, false}, {1, true}, {SLACK, true}};
    SymbolTable *table = reasoner->table;
    if (claim.width > 64 || table->algebra_work >= table->algebra_limit ||
        (claim.kind == CLAIM_NO_PATH && !reasoner->facts))
        return false;
    if (!table->terms) table->terms = terms_new(table->arena, true);
    uint64_t before = terms_meter(table->terms)->steps;
    bool is_proved = false;
    for (size_t i = !claim.target || claim.source->kind == SYMBOL_INTEGER; i < COUNT_OF(tries) && !is_proved;
         i++) {
        Query q = {.reasoner = reasoner, .claim = &claim, .terms = table->terms};
        is_proved = try_claim(&q, tries[i].slack, tries[i].uses_facts);
        arena_free(&q.arena);
        table->algebra_work += WORK_OF_A_CLAIM;
    }
    table->algebra_work += terms_meter(table->terms)->steps - before;
    return is_proved;
}
