#include "smt/sat_gates.h"

#include <string.h>

enum { FIRST_TABLE = 256, STEPS_PER_GATE = 2, MOST_VARIABLES = 1 << 21 };

static uint32_t *place_of(const Gates *gates, GateInputs inputs) {
    uint64_t mixed = inputs.condition * 0x9e3779b97f4a7c15U + inputs.then * 0xbf58476d1ce4e5b9U +
                     inputs.otherwise * 0x94d049bb133111ebU;
    for (uint64_t at = mixed >> 37;; at++) {
        uint32_t *place = &gates->table.items[at & (gates->table.count - 1)];
        if (!*place || memcmp(&gates->inputs.items[*place], &inputs, sizeof inputs) == 0) return place;
    }
}

static void resize_table(Gates *gates, uint32_t size) {
    if (size > gates->table.capacity) {
        gates->table.items = NEW_ARRAY(gates->arena, uint32_t, size);
        gates->table.capacity = size;
    }
    gates->table.count = size;
    memset(gates->table.items, 0, size * sizeof(uint32_t));
    for (uint32_t variable = 1; variable < gates->inputs.count; variable++)
        if (gates->inputs.items[variable].condition)
            *place_of(gates, gates->inputs.items[variable]) = variable;
}

Edge gates_input(Gates *gates, bool phase) {
    if (gates->inputs.count == MOST_VARIABLES) gates->is_full = gates->circuit.diagrams.exhausted = true;
    if (gates->circuit.diagrams.exhausted) return EDGE_FALSE;
    VEC_PUSH(gates->arena, &gates->inputs, (GateInputs){0});
    return sat_variable(gates->sat, phase);
}

void gates_equate(Gates *gates, Edge a, Edge b) {
    if (a / 2 == b / 2) {
        SAT_ADD(gates->sat, a == b);
        return;
    }
    SAT_ADD(gates->sat, a, edge_not(b));
    SAT_ADD(gates->sat, edge_not(a), b);
}

static bool is_xor(GateInputs inputs) { return inputs.then == edge_not(inputs.otherwise); }

/* A carry or a comparison, `a != b ? c : a`, is the majority of the three, whose clauses propagate more. If
 * `agreed` is such an `a` for the condition `differ`, returns b. */
static Edge third_voter(const Gates *gates, Edge differ, Edge agreed) {
    GateInputs test = gates->inputs.items[differ / 2];
    if (!is_xor(test)) return EDGE_FALSE;
    Edge first = test.condition ^ (differ & 1), second = test.otherwise;
    if (agreed / 2 == first / 2) return second ^ (agreed ^ first);
    return agreed / 2 == second / 2 ? first ^ (agreed ^ second) : EDGE_FALSE;
}

static bool define_majority(Gates *gates, Edge output, Edge differ, Edge c, Edge a) {
    Edge b = third_voter(gates, differ, a);
    if (!b || b / 2 == c / 2) return false;
    for (Edge flip = 0; flip < 2; flip++) {
        SAT_ADD(gates->sat, a ^ flip, b ^ flip, edge_not(output) ^ flip);
        SAT_ADD(gates->sat, a ^ flip, c ^ flip, edge_not(output) ^ flip);
        SAT_ADD(gates->sat, b ^ flip, c ^ flip, edge_not(output) ^ flip);
    }
    return true;
}

static void define(Gates *gates, Edge output, GateInputs inputs) {
    Sat *sat = gates->sat;
    Edge condition = inputs.condition, then = inputs.then, otherwise = inputs.otherwise;
    if (otherwise == EDGE_FALSE) {
        SAT_ADD(sat, edge_not(output), condition);
        SAT_ADD(sat, edge_not(output), then);
        SAT_ADD(sat, edge_not(condition), edge_not(then), output);
        return;
    }
    if (!is_xor(inputs) && (define_majority(gates, output, condition, then, otherwise) ||
                            define_majority(gates, output, edge_not(condition), otherwise, then)))
        return;
    for (Edge flip = 0; flip < 2; flip++) {
        SAT_ADD(sat, edge_not(condition), then ^ flip, edge_not(output) ^ flip);
        SAT_ADD(sat, condition, otherwise ^ flip, edge_not(output) ^ flip);
    }
}

static Edge make_gate(void *context, Edge condition, Edge then, Edge otherwise) {
    Gates *gates = context;
    Sat *sat = gates->sat;
    GateInputs inputs = {sat_simplified(sat, condition), sat_simplified(sat, then),
                         sat_simplified(sat, otherwise)};
    if (inputs.condition != condition || inputs.then != then || inputs.otherwise != otherwise)
        return edge_ite(&gates->circuit.diagrams, inputs.condition, inputs.then, inputs.otherwise);
    if (!diagrams_spend(&gates->circuit.diagrams, STEPS_PER_GATE)) return EDGE_FALSE;
    uint32_t *place = place_of(gates, inputs);
    if (*place) return sat_simplified(sat, 2 * *place);
    Edge output = gates_input(gates, sat_phase(sat, sat_phase(sat, condition) ? then : otherwise));
    if (!output) return EDGE_FALSE;
    gates->inputs.items[ *place = output / 2] = inputs;
    define(gates, output, inputs);
    if (2 * ++gates->gate_count > gates->table.count) resize_table(gates, 4 * gates->table.count);
    return output;
}

void gates_start(Gates *gates, Arena *words, uint64_t work, double deadline) {
    if (!gates->sat) gates->sat = sat_new(gates->arena);
    sat_clear(gates->sat);
    gates->circuit =
        (Circuit){words, {.work = work, .deadline = deadline, .gate = make_gate, .gates = gates}};
    gates->is_full = false;
    gates->inputs.count = gates->gate_count = 0;
    VEC_PUSH(gates->arena, &gates->inputs, (GateInputs){0});
    resize_table(gates, FIRST_TABLE);
}
