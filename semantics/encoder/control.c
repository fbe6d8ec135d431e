/* semantics/encoder/control.c: walks the blocks, unrolling loops into a graph of visits with no cycle. */
#include "semantics/encoder/float.h"
#include "semantics/encoder/region.h"

#include <assert.h>

enum { MAX_VISITS = 200000, MAX_CONSTANT_VISITS = 4096, MAX_MERGE_DEPTH = 4096 };

/* `condition` is that of taking the edge from `from`, and later, that of coming this way from the dominator.
 */
typedef struct {
    Visit *from;
    Term condition;
} Edge;

typedef VEC(Edge) Edges;

/* One copy of a block. */
struct Visit {
    const Block *block;
    uint32_t number; /* edges go from lower numbers to higher ones */
    Visit *dominator, *earlier_copy;
    Term after_dominator; /* that it is reached, given that its dominator is */
    Term reached;
    Edges edges;
    const Memory *memory; /* at its end */
    IntMap definitions;   /* by the instruction's index; its own, and merges of those before it */
};

typedef struct Unroller {
    Edges *pending;    /* for each block, the edges into its next visit */
    Visit **last_copy; /* for each block */
    Edges returns;
    VEC(SymValue) returned; /* along each of `returns` */
    uint32_t visit_count, merge_depth;
    bool has_trapped;
} Unroller;

static Visit *common_dominator(Visit *a, Visit *b) {
    while (a != b) {
        if (a->number > b->number)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}

/* Conditions are kept relative to the dominator, so that a phi gives the term that a select would. */
static void start_visit(Encoder *e, Edges edges) {
    Terms *t = e->terms;
    Visit *visit = e->visit = NEW(e->arena, Visit);
    *visit = (Visit){.number = ++e->unroller->visit_count, .edges = edges, .reached = term_bool(t, true)};
    if (visit->number > MAX_VISITS) too_large(e, "the unrolled function is too large");
    for (uint32_t i = 0; i < edges.count; i++)
        visit->dominator = i ? common_dominator(visit->dominator, edges.items[i].from) : edges.items[i].from;
    visit->after_dominator = term_bool(t, !edges.count);
    for (uint32_t i = edges.count; i-- > 0;) {
        Edge *edge = &edges.items[i];
        assert(edge->from);
        for (const Visit *on = edge->from; on && on != visit->dominator; on = on->dominator)
            edge->condition = term_and(t, on->after_dominator, edge->condition);
        visit->after_dominator = term_or(t, edge->condition, visit->after_dominator);
        e->memory = i + 1 < edges.count ? memory_merged(e, edge->condition, edge->from->memory, e->memory)
                                        : edge->from->memory;
    }
    if (visit->dominator) visit->reached = term_and(t, visit->dominator->reached, visit->after_dominator);
    e->reached = visit->reached;
}

static Definition *define(Encoder *e, Visit *visit, const Instruction *inst, SymValue value) {
    Definition *definition = NEW(e->arena, Definition);
    definition->value = value;
    intmap_put_pointer(e->arena, &visit->definitions, inst->value.index, definition);
    return definition;
}

/* The instruction's latest execution on the way to `visit`. */
static Definition *find_definition(Encoder *e, Visit *visit, const Instruction *inst) {
    Visit *copy = e->unroller->last_copy[inst->block->value.index];
    while (copy && copy->number > visit->number) copy = copy->earlier_copy;
    if (!copy) refuse(e, "a use that its definition does not reach");
    if (!copy->earlier_copy) visit = copy;
    while (visit != copy && visit->dominator->number >= copy->number) visit = visit->dominator;
    Definition *definition = intmap_get_pointer(&visit->definitions, inst->value.index);
    if (definition) return definition;
    if (++e->unroller->merge_depth > MAX_MERGE_DEPTH) too_large(e, "the unrolled function is too deep");
    SymValue merged = {0};
    for (uint32_t i = visit->edges.count; i-- > 0;) {
        const Edge *edge = &visit->edges.items[i];
        SymValue value = take_definition(e, find_definition(e, edge->from, inst));
        merged = i + 1 < visit->edges.count ? select_value(e, edge->condition, value, merged) : value;
    }
    e->unroller->merge_depth--;
    return define(e, visit, inst, merged);
}

static SymValue use_in(Encoder *e, Visit *visit, const Value *value) {
    if (value->kind == VALUE_ARGUMENT) return take_definition(e, &e->arguments[value->index]);
    if (value->kind == VALUE_INSTRUCTION)
        return take_definition(e, find_definition(e, visit, (const Instruction *)value));
    return encode_constant(e, value);
}

SymValue use_operand(Encoder *e, const Instruction *inst, uint32_t index) {
    return use_in(e, e->visit, inst_operand(inst, index));
}

static SymValue encode_phi(Encoder *e, const Instruction *phi) {
    const Edges *edges = &e->visit->edges;
    SymValue merged = {0};
    for (uint32_t i = edges->count; i-- > 0;) {
        const Edge *edge = &edges->items[i];
        SymValue value = use_in(e, edge->from, phi_value_from(phi, edge->from->block));
        merged = i + 1 < edges->count ? select_value(e, edge->condition, value, merged) : value;
    }
    return under_fast_math(e, phi, merged);
}

static void add_edge(Encoder *e, const Value *block, Term condition) {
    if (term_is_false(e->terms, term_and(e->terms, e->reached, condition))) return;
    Edges *edges = &e->unroller->pending[block->index];
    if (edges->count && edges->items[edges->count - 1].from == e->visit)
        condition = term_or(e->terms, edges->items[--edges->count].condition, condition);
    VEC_PUSH(e->arena, edges, (Edge){e->visit, condition});
}

static SymLane branch_operand(Encoder *e, const Instruction *inst) {
    return well_defined_lane(e, use_operand(e, inst, 0).lanes[0]);
}

static void encode_br(Encoder *e, const Instruction *inst) {
    if (inst->operands.count == 1) {
        add_edge(e, inst_operand(inst, 0), term_bool(e->terms, true));
        return;
    }
    Term condition = branch_operand(e, inst).bits;
    add_edge(e, inst_operand(inst, 1), condition);
    add_edge(e, inst_operand(inst, 2), term_not(e->terms, condition));
}

static void encode_switch(Encoder *e, const Instruction *inst) {
    Terms *t = e->terms;
    Term value = branch_operand(e, inst).bits, matched = term_bool(t, false);
    for (uint32_t i = 2; i < inst->operands.count; i += 2) {
        Term matches = term_eq(t, value, use_operand(e, inst, i).lanes[0].bits);
        add_edge(e, inst_operand(inst, i + 1), matches);
        matched = term_or(t, matched, matches);
    }
    add_edge(e, inst_operand(inst, 1), term_not(t, matched));
}

static void encode_indirectbr(Encoder *e, const Instruction *inst) {
    Terms *t = e->terms;
    SymLane address = branch_operand(e, inst);
    Term matched = term_bool(t, false);
    for (uint32_t i = 1; i < inst->operands.count; i++) {
        SymLane label = label_pointer(e, (const Block *)inst_operand(inst, i));
        Term matches =
            term_and(t, term_eq(t, address.object, label.object), term_eq(t, address.bits, label.bits));
        add_edge(e, inst_operand(inst, i), matches);
        matched = term_or(t, matched, matches);
    }
    undefined_if(e, term_not(t, matched));
}

static void encode_ret(Encoder *e, const Instruction *inst) {
    SymValue value = inst->operands.count ? use_operand(e, inst, 0) : new_value(e, 0);
    value =
        under_promises(e, e->function->global.value_type->element, value, &e->function->result_attrs, NULL);
    if (has_promise(e, &e->function->global.attrs, ATTR_NORETURN)) undefined_if(e, term_bool(e->terms, true));
    VEC_PUSH(e->arena, &e->unroller->returns, (Edge){e->visit, term_bool(e->terms, true)});
    VEC_PUSH(e->arena, &e->unroller->returned, value);
}

void end_by_trap(Encoder *e, Term code) {
    if (has_promise(e, &e->function->global.attrs, ATTR_WILLRETURN))
        undefined_if(e, term_bool(e->terms, true));
    e->behaviour->trap = term_ite(e->terms, e->reached, code, e->behaviour->trap);
    e->unroller->has_trapped = true;
}

static void encode_step(Encoder *e, const Instruction *inst) {
    e->at = &inst->value;
    switch (inst->opcode) {
    case OP_BR: encode_br(e, inst); break;
    case OP_SWITCH: encode_switch(e, inst); break;
    case OP_INDIRECTBR: encode_indirectbr(e, inst); break;
    case OP_RET: encode_ret(e, inst); break;
    case OP_UNREACHABLE: undefined_if(e, term_bool(e->terms, true)); break;
    case OP_PHI: define(e, e->visit, inst, encode_phi(e, inst)); break;
    default: define(e, e->visit, inst, encode_instruction(e, inst)); break;
    }
    screen_metadata(e, &inst->metadata);
}

static Edges take_pending(Encoder *e, const Block *block) {
    Edges edges = e->unroller->pending[block->value.index];
    e->unroller->pending[block->value.index] = (Edges){0};
    return edges;
}

static void encode_block(Encoder *e, const Block *block) {
    Edges edges = take_pending(e, block);
    if (!edges.count && block->value.index) return;
    check_limits(e);
    start_visit(e, edges);
    e->visit->block = block;
    e->visit->earlier_copy = e->unroller->last_copy[block->value.index];
    e->unroller->last_copy[block->value.index] = e->visit;
    e->unroller->has_trapped = false;
    for (const Instruction *inst = block->first; inst && !e->unroller->has_trapped; inst = inst->next) {
        encode_step(e, inst);
        e->visit->memory = e->memory;
        if (terms_count(e->terms) > e->options->max_terms) check_limits(e);
    }
}

static Term any_edge_taken(Encoder *e, const Edges *edges) {
    Term taken = term_bool(e->terms, false);
    FOR_EACH (edge, edges)
        taken = term_or(e->terms, taken, term_and(e->terms, edge->from->reached, edge->condition));
    return taken;
}

static void encode_region(Encoder *e, const Region *region) {
    if (!region->parts.count) {
        encode_block(e, region->block);
        return;
    }
    const Edges *into_head = &e->unroller->pending[region->block->value.index];
    Term entered = any_edge_taken(e, into_head);
    for (uint32_t counted = 0;;) {
        FOR_EACH (part, &region->parts) encode_region(e, part);
        if (!into_head->count) return;
        Term repeats = any_edge_taken(e, into_head);
        bool is_free = e->options->follows_constant_loops && term_same(repeats, entered) &&
                       e->unroller->visit_count < MAX_CONSTANT_VISITS;
        entered = repeats;
        if (is_free || counted++ < e->options->unroll[e->side]) continue;
        e->behaviour->is_cut = term_or(e->terms, e->behaviour->is_cut, repeats);
        take_pending(e, region->block);
        return;
    }
}

static void merge_returns(Encoder *e) {
    const Unroller *u = e->unroller;
    Shape shape = scalars_of(e, function_result_type(e->function));
    SymValue result = new_value(e, shape.count);
    for (uint32_t i = 0; i < shape.count; i++) result.lanes[i] = poison_lane(e, shape.scalars[i]);
    start_visit(e, u->returns);
    for (uint32_t i = u->returns.count; i-- > 0;) {
        SymValue value = u->returned.items[i];
        result =
            i + 1 < u->returns.count ? select_value(e, u->returns.items[i].condition, value, result) : value;
    }
    e->behaviour->result = result;
}

void encode_body(Encoder *e) {
    e->at = &e->function->global.value;
    Unroller *u = e->unroller = NEW(e->arena, Unroller);
    u->pending = NEW_ARRAY(e->arena, Edges, e->function->blocks.count);
    u->last_copy = NEW_ARRAY(e->arena, Visit *, e->function->blocks.count);
    Cfg cfg = cfg_build(e->arena, e->function);
    Region whole;
    if (!regions_find(e->arena, &cfg, &whole)) refuse(e, "loops that nest too deeply");
    encode_region(e, &whole);
    e->at = &e->function->global.value;
    merge_returns(e);
}
