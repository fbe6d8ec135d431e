/* smt/sat_search.c: decisions, learning from conflicts, restarts, and forgetting. */
#include "smt/sat_state.h"

#include <string.h>

enum { TICKS_PER_STEP = 12, TICKS_PER_PAYMENT = 1 << 10 };
enum { LEAST_RESTART_GAP = 32, LASTING_GLUE = 2, LARGEST_GLUE = 63, DEEPEST_REDUNDANCY = 24 };

static float activity_at(const Sat *sat, uint32_t place) { return sat->variables[sat->heap[place]].activity; }

static void heap_put(Sat *sat, uint32_t place, uint32_t variable) {
    sat->heap[place] = variable;
    sat->variables[variable].heap_place = place;
}

static void heap_raise(Sat *sat, uint32_t place, uint32_t variable) {
    for (; place > 1 && activity_at(sat, place / 2) < sat->variables[variable].activity; place /= 2)
        heap_put(sat, place, sat->heap[place / 2]);
    heap_put(sat, place, variable);
}

static uint32_t heap_pop(Sat *sat) {
    uint32_t top = sat->heap[1], last = sat->heap[sat->heap_count--], place = 1;
    for (uint32_t child; (child = 2 * place) <= sat->heap_count; place = child) {
        child += child < sat->heap_count && activity_at(sat, child + 1) > activity_at(sat, child);
        if (activity_at(sat, child) <= sat->variables[last].activity) break;
        heap_put(sat, place, sat->heap[child]);
    }
    heap_put(sat, place, last);
    sat->variables[top].heap_place = 0;
    sat->ticks += 4;
    return top;
}

static void bump(Sat *sat, uint32_t index) {
    SatVariable *variable = &sat->variables[index];
    variable->activity += sat->bump;
    if (variable->heap_place) heap_raise(sat, variable->heap_place, index);
}

static void decay(Sat *sat) {
    const float ceiling = 1e30F, growth = 1.07F;
    sat->bump *= growth;
    if (sat->bump < ceiling) return;
    for (uint32_t i = 0; i < sat->count; i++) sat->variables[i].activity /= ceiling;
    sat->bump /= ceiling;
}

bool sat_is_busy(const Sat *sat, Edge literal) { return sat->variables[literal / 2].activity > 0; }

static void backtrack(Sat *sat, uint32_t level) {
    if (level >= sat->levels.count) return;
    Level undone = sat->levels.items[level];
    while (sat->trail_count > undone.trail_count) {
        Edge literal = sat->trail[--sat->trail_count];
        sat->truths[literal] = sat->truths[edge_not(literal)] = TRUTH_OPEN;
        const SatVariable *variable = &sat->variables[literal / 2];
        if (variable->activity > 0 && !variable->heap_place) heap_raise(sat, ++sat->heap_count, literal / 2);
    }
    sat->propagated = sat->trail_count;
    sat->cursor = undone.cursor;
    sat->levels.count = level;
}

/* False if every variable has a value. */
static bool decide(Sat *sat) {
    uint32_t variable = 0;
    while (sat->heap_count && sat->truths[2 * variable]) variable = heap_pop(sat);
    if (sat->truths[2 * variable]) {
        while (sat->cursor < sat->count && sat->truths[2 * sat->cursor]) sat->cursor++;
        if (sat->cursor == sat->count) return false;
        variable = sat->cursor;
    }
    VEC_PUSH(sat->arena, &sat->levels, (Level){sat->trail_count, sat->cursor, 0});
    sat_assign(sat, 2 * variable + !sat->phases[variable], NO_CLAUSE);
    return true;
}

static uint32_t level_of(const Sat *sat, Edge literal) { return sat->variables[literal / 2].level; }

static void visit(Sat *sat, Edge literal) {
    sat->seen[literal / 2] = true;
    VEC_PUSH(sat->arena, &sat->visited, literal);
}

/* Resolves back to the first literal that alone stands for the last level, and puts it first in the lesson.
 */
static void analyze(Sat *sat, ClauseId conflict) {
    sat->lesson.count = 0;
    VEC_PUSH(sat->arena, &sat->lesson, EDGE_FALSE);
    uint32_t pending = 0, place = sat->trail_count;
    do {
        Clause *clause = clause_at(sat, conflict);
        clause->is_used = true;
        sat->ticks += 2 * clause->size;
        for (uint32_t i = 0; i < clause->size; i++) {
            Edge literal = clause->literals[i];
            if (sat->seen[literal / 2] || !level_of(sat, literal)) continue;
            visit(sat, literal);
            bump(sat, literal / 2);
            if (level_of(sat, literal) == sat->levels.count)
                pending++;
            else
                VEC_PUSH(sat->arena, &sat->lesson, literal);
        }
        while (!sat->seen[sat->trail[--place] / 2]) continue;
        conflict = sat->variables[sat->trail[place] / 2].reason;
    } while (--pending);
    sat->lesson.items[0] = edge_not(sat->trail[place]);
}

static uint64_t *mark_of(const Sat *sat, Edge literal) {
    return &sat->levels.items[level_of(sat, literal) - 1].mark;
}

/* Whether the rest of the lesson implies the literal. Only the levels of the lesson bear this conflict's
 * mark. */
static bool is_redundant(Sat *sat, Edge literal, uint32_t depth) {
    ClauseId reason = sat->variables[literal / 2].reason;
    if (!reason || depth > DEEPEST_REDUNDANCY || *mark_of(sat, literal) != sat->conflicts) return false;
    const Clause *clause = clause_at(sat, reason);
    sat->ticks += clause->size;
    for (uint32_t i = 0; i < clause->size; i++) {
        Edge cause = clause->literals[i];
        if (cause / 2 == literal / 2 || sat->seen[cause / 2] || !level_of(sat, cause)) continue;
        if (!is_redundant(sat, cause, depth + 1)) return false;
        visit(sat, cause);
    }
    return true;
}

/* Drops what is redundant, and puts the latest of the other literals second. Returns the glue. */
static uint32_t shorten_lesson(Sat *sat) {
    Edge *literals = sat->lesson.items;
    uint32_t glue = 1, kept = 1;
    for (uint32_t i = 1; i < sat->lesson.count; i++) {
        glue += *mark_of(sat, literals[i]) != sat->conflicts;
        *mark_of(sat, literals[i]) = sat->conflicts;
    }
    for (uint32_t i = 1; i < sat->lesson.count; i++) {
        Edge literal = literals[i];
        if (is_redundant(sat, literal, 0)) continue;
        bool is_latest = kept > 1 && level_of(sat, literal) > level_of(sat, literals[1]);
        literals[kept++] = is_latest ? literals[1] : literal;
        if (is_latest) literals[1] = literal;
    }
    sat->lesson.count = kept;
    FOR_EACH (literal, &sat->visited) sat->seen[*literal / 2] = false;
    sat->visited.count = 0;
    return glue < LARGEST_GLUE ? glue : LARGEST_GLUE;
}

static void learn(Sat *sat, ClauseId conflict) {
    enum { RECENT = 32, USUAL = 1024 };
    sat->conflicts++;
    analyze(sat, conflict);
    uint32_t glue = shorten_lesson(sat), count = sat->lesson.count;
    const Edge *literals = sat->lesson.items;
    backtrack(sat, count > 1 ? level_of(sat, literals[1]) : 0);
    ClauseId id = count > 1 ? sat_attach(sat, literals, count) : NO_CLAUSE;
    if (id) {
        clause_at(sat, id)->glue = (uint16_t)glue;
        VEC_PUSH(sat->arena, &sat->learnt, id);
    }
    sat_assign(sat, literals[0], id);
    decay(sat);
    sat->recent_glue += (glue - sat->recent_glue) / RECENT;
    sat->usual_glue += (glue - sat->usual_glue) / (sat->learnt.count < USUAL ? sat->learnt.count + 1 : USUAL);
}

static uint32_t median_glue(const Sat *sat) {
    uint32_t counts[LARGEST_GLUE + 1] = {0}, glue = 0;
    FOR_EACH (id, &sat->learnt) counts[clause_at(sat, *id)->glue]++;
    for (uint32_t below = counts[0]; 2 * below < sat->learnt.count;) below += counts[++glue];
    return glue;
}

static bool is_satisfied(const Sat *sat, const Clause *clause) {
    for (uint32_t i = 0; i < clause->size; i++)
        if (sat->truths[clause->literals[i]] == TRUTH_TRUE) return true;
    return false;
}

/* At level 0, where no reason is looked at again, so clauses may move. */
static void forget(Sat *sat) {
    enum { LIMIT_GROWTH = 1500 };
    uint32_t median = median_glue(sat), end = sat->store.count;
    for (Edge literal = 0; literal < 2 * sat->count; literal++) sat->watches[literal].count = 0;
    sat->learnt.count = 0;
    sat->store.count = NO_CLAUSE + 1;
    for (ClauseId id = sat->store.count, size; id < end; id += size) {
        Clause *clause = clause_at(sat, id);
        size = CLAUSE_HEADER + clause->size;
        bool is_idle = clause->glue > LASTING_GLUE && clause->glue >= (clause->is_used ? 2 * median : median);
        if (is_idle || is_satisfied(sat, clause)) continue;
        clause->is_used = false;
        if (clause->glue) VEC_PUSH(sat->arena, &sat->learnt, sat->store.count);
        memmove(clause_at(sat, sat->store.count), clause, size * sizeof(uint32_t));
        sat_watch(sat, sat->store.count);
        sat->store.count += size;
    }
    sat->ticks += end;
    sat->learnt_limit = sat->learnt.count + sat->learnt.count / 4 + LIMIT_GROWTH;
}

static bool pay(Sat *sat, Diagrams *budget) {
    uint64_t steps = sat->ticks / TICKS_PER_STEP;
    sat->ticks %= TICKS_PER_STEP;
    return diagrams_spend(budget, steps);
}

static SatResult search(Sat *sat, Diagrams *budget, uint64_t conflicts) {
    const double margin = 1.1;
    for (uint64_t start = sat->conflicts, restarted = start; !sat->is_refuted;) {
        ClauseId conflict = sat_propagate(sat);
        if (conflict) {
            sat->is_refuted = !sat->levels.count;
            if (!sat->is_refuted) learn(sat, conflict);
            continue;
        }
        if (sat->conflicts - start > conflicts) return SAT_UNKNOWN;
        if (sat->ticks > TICKS_PER_PAYMENT && !pay(sat, budget)) return SAT_UNKNOWN;
        bool is_full = sat->learnt.count > sat->learnt_limit;
        bool is_astray = sat->recent_glue > margin * sat->usual_glue;
        if (is_full || (is_astray && sat->conflicts - restarted >= LEAST_RESTART_GAP)) {
            backtrack(sat, 0);
            restarted = sat->conflicts;
            if (is_full) forget(sat);
        }
        if (!decide(sat)) return SAT_SATISFIED;
    }
    return SAT_REFUTED;
}

SatResult sat_solve(Sat *sat, Diagrams *budget, uint64_t conflicts) {
    SatResult result = search(sat, budget, conflicts);
    backtrack(sat, 0);
    pay(sat, budget);
    return result;
}
