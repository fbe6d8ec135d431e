#include "semantics/lowering/graph.h"

#include "semantics/assembly/handlers.h"

enum { MOST_BLOCKS = 10000 };

typedef VEC(uint32_t) Numbers;

typedef struct {
    uint32_t statement, predecessor_count;
    Numbers successors; /* statements */
    uint32_t visit;
    bool starts_block;
} Vertex;

typedef struct {
    Graph *graph;
    Arena arena;
    IntMap vertices;
    VEC(Vertex *) stack;
    uint32_t visits;
    VEC(GraphBlock) reversed; /* a head's loop_end is, for now, where its loop starts in this */
} Sorter;

/* What the text says of an instruction. */
typedef struct {
    bool goes_on, jumps;
    const AsmSymbol *target;
} Flow;

bool graph_is_outside(const Graph *graph, const AsmSymbol *target) {
    return target->kind != SYMBOL_CODE || global_of_symbol(graph->subject->lowering->symbols, target);
}

bool graph_had_edge(Graph *graph, uint32_t from, uint32_t to) {
    Arena *arena = graph->subject->arena;
    if (intmap_get(&graph->edges, pair_key(from, to))) return true;
    intmap_put(arena, &graph->edges, pair_key(from, to), true);
    Numbers *targets = intmap_get_pointer(&graph->found_targets, from);
    if (!targets) intmap_put_pointer(arena, &graph->found_targets, from, targets = NEW(arena, Numbers));
    VEC_PUSH(arena, targets, to);
    return false;
}

uint32_t graph_block_at(const Graph *graph, uint32_t statement) {
    uint64_t number = intmap_get(&graph->block_numbers, statement);
    return number ? (uint32_t)number - 1 : NO_BLOCK;
}

static void guess_edges_of_call(Graph *graph, uint32_t statement, const AsmSymbol *target) {
    const Lowering *lowering = graph->subject->lowering;
    const AsmStatement *text = &lowering->assembly->statements.items[statement];
    const Global *callee = target ? global_of_symbol(lowering->symbols, target) : NULL;
    if (text->next != NO_STATEMENT && !(callee && attrs_have(&callee->attrs, ATTR_NORETURN)) &&
        !intmap_get(&lowering->function_entries, text->next))
        graph_had_edge(graph, statement, text->next);
    if (!text->unwind || !text->unwind->handler_table) return;
    Handler handler = handler_of_call(graph->subject->arena, lowering->assembly, statement);
    if (handler.pad && handler.pad->statement != NO_STATEMENT)
        graph_had_edge(graph, statement, handler.pad->statement);
}

void graph_add_table(Graph *graph, uint32_t from, const AsmSymbol *table) {
    const AsmRelocation *relocation = NULL;
    uint8_t byte;
    for (uint64_t at = 0; at < table->size &&
                          section_byte(table->section, table->offset + at, &byte, &relocation) && relocation;
         at += relocation->size) {
        const AsmSymbol *label = relocation->value.symbol;
        if (label && !graph_is_outside(graph, label) && label->statement != NO_STATEMENT)
            graph_had_edge(graph, from, label->statement);
    }
}

static Flow flow_of(Graph *graph, uint32_t statement) {
    if (statement == graph->dispatch) return (Flow){.jumps = true};
    if (graph->subject->kernel) {
        const GpuInstruction *instruction = gpu_instruction(graph->subject->kernel, statement);
        GpuControl control = instruction->control;
        return (Flow){control == GPU_GOES_ON || control == GPU_BRANCHES || control == GPU_WAITS_AT_BARRIER,
                      control == GPU_JUMPS, instruction->target};
    }
    const X86Instruction *instruction = subject_instruction(graph->subject, statement);
    X86Control control = instruction->control;
    if (control == X86_CALLS) guess_edges_of_call(graph, statement, instruction->target);
    return (Flow){control == X86_GOES_ON || control == X86_FENCES || control == X86_BRANCHES,
                  control == X86_JUMPS,
                  control == X86_JUMPS || control == X86_BRANCHES ? instruction->target : NULL};
}

/* Whether it ends its block. */
static bool find_successors(Sorter *o, Vertex *vertex) {
    Graph *graph = o->graph;
    uint32_t statement = vertex->statement;
    Flow flow = flow_of(graph, statement);
    uint32_t next =
        flow.goes_on ? graph->subject->lowering->assembly->statements.items[statement].next : NO_STATEMENT;
    if (next != NO_STATEMENT) VEC_PUSH(&o->arena, &vertex->successors, next);
    if (flow.target && !graph_is_outside(graph, flow.target) && flow.target->statement != NO_STATEMENT)
        VEC_PUSH(&o->arena, &vertex->successors, flow.target->statement);
    const Numbers *found = intmap_get_pointer(&graph->found_targets, statement);
    for (uint32_t i = 0; found && i < found->count; i++)
        VEC_PUSH(&o->arena, &vertex->successors, found->items[i]);
    return flow.jumps || vertex->successors.count != 1;
}

static Vertex *vertex_at(Sorter *o, uint32_t statement) {
    Vertex *vertex = intmap_get_pointer(&o->vertices, statement);
    if (vertex) return vertex;
    intmap_put_pointer(&o->arena, &o->vertices, statement, vertex = NEW(&o->arena, Vertex));
    vertex->statement = statement;
    VEC_PUSH(&o->arena, &o->stack, vertex);
    return vertex;
}

/* Gives the number of blocks. The first vertex of each gets the successors of its last. */
static uint32_t find_blocks(Sorter *o, Vertex *entry) {
    entry->starts_block = true;
    entry->predecessor_count = 1;
    for (uint32_t i = 0; i < o->stack.count; i++) {
        Vertex *vertex = o->stack.items[i];
        bool ends_block = find_successors(o, vertex);
        FOR_EACH (statement, &vertex->successors) {
            Vertex *successor = vertex_at(o, *statement);
            successor->starts_block |= ++successor->predecessor_count > 1 || ends_block;
        }
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < o->stack.count; i++) {
        Vertex *first = o->stack.items[i];
        count += first->starts_block;
        while (first->starts_block && first->successors.count == 1) {
            const Vertex *next = vertex_at(o, first->successors.items[0]);
            if (next->starts_block) break;
            first->successors = next->successors;
        }
    }
    o->stack.count = 0;
    return count;
}

/* Bourdoncle's weak topological order. Gives the earliest visit that the vertex leads back to. */
static uint32_t visit(Sorter *o, Vertex *vertex) {
    VEC_PUSH(&o->arena, &o->stack, vertex);
    uint32_t head = vertex->visit = ++o->visits;
    bool is_in_loop = false;
    FOR_EACH (statement, &vertex->successors) {
        Vertex *successor = vertex_at(o, *statement);
        uint32_t earliest = successor->visit ? successor->visit : visit(o, successor);
        if (earliest > head) continue;
        head = earliest;
        is_in_loop = true;
    }
    if (head != vertex->visit) return head;
    vertex->visit = UINT32_MAX;
    for (Vertex *member; (member = o->stack.items[--o->stack.count]) != vertex;) member->visit = 0;
    uint32_t start = o->reversed.count;
    FOR_EACH (statement, &vertex->successors)
        if (is_in_loop && !vertex_at(o, *statement)->visit) visit(o, vertex_at(o, *statement));
    VEC_PUSH(&o->arena, &o->reversed,
             (GraphBlock){vertex->statement, vertex->predecessor_count > 1, is_in_loop ? start + 1 : 0});
    return head;
}

bool graph_order(Graph *graph) {
    Arena *arena = graph->subject->arena;
    Sorter o = {.graph = graph};
    Vertex *entry = vertex_at(&o, graph->subject->entry);
    bool is_small = find_blocks(&o, entry) <= MOST_BLOCKS;
    if (is_small) visit(&o, entry);
    graph->blocks.count = 0;
    graph->block_numbers = (IntMap){0};
    for (uint32_t i = o.reversed.count; i-- > 0;) {
        GraphBlock block = o.reversed.items[i];
        if (block.loop_end) block.loop_end = o.reversed.count + 1 - block.loop_end;
        VEC_PUSH(arena, &graph->blocks, block);
        intmap_put(arena, &graph->block_numbers, block.statement, graph->blocks.count);
    }
    arena_free(&o.arena);
    return is_small;
}
