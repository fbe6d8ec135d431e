/* A switch is a balanced tree of comparisons, whose leaves are ranges of cases and jump tables. */
#include "backends/x86_64/selector.h"

#include <stdlib.h>

enum { LEAST_TABLE_RANGES = 4, ENTRIES_PER_RANGE = 10, LONGEST_CHAIN = 3 };

/* The cases from `low` to `high`, which all go to one block, or through a table of `count` ranges. */
typedef struct Cluster {
    uint64_t low, high;
    double weight;
    const Block *to;
    const struct Cluster *ranges;
    uint32_t count;
} Cluster;

typedef VEC(Cluster) Clusters;

typedef struct {
    Scalar value; /* extended with zeros to 32 or 64 bits */
    const Block *fallback;
    double fallback_weight;
} Dispatch;

static int by_low(const void *a, const void *b) {
    return ((const Cluster *)a)->low < ((const Cluster *)b)->low ? -1 : 1;
}

static double weight_of(const Instruction *inst, uint32_t successor) {
    return stated_weight(inst, successor) > 0 ? stated_weight(inst, successor) : 1;
}

static Clusters find_ranges(Selector *s, const Instruction *inst) {
    Clusters cases = {0}, ranges = {0};
    for (uint32_t i = 2; i < inst->operands.count; i += 2) {
        uint64_t number = as_constant(inst_operand(inst, i))->bits.word;
        VEC_PUSH(
            s->arena, &cases,
            (Cluster){number, number, weight_of(inst, i / 2), .to = as_block(inst_operand(inst, i + 1))});
    }
    if (cases.count) qsort(cases.items, cases.count, sizeof *cases.items, by_low);
    FOR_EACH (next, &cases) {
        Cluster *last = ranges.count ? &ranges.items[ranges.count - 1] : NULL;
        if (last && last->to == next->to && last->high + 1 == next->low) {
            last->high = next->high;
            last->weight += next->weight;
        } else {
            VEC_PUSH(s->arena, &ranges, *next);
        }
    }
    return ranges;
}

/* From each range on, takes the longest run that is dense enough. */
static Clusters form_tables(Selector *s, Clusters ranges) {
    Clusters clusters = {0};
    for (uint32_t first = 0; first < ranges.count;) {
        Cluster cluster = ranges.items[first];
        uint32_t count = ranges.count - first;
        while (count >= LEAST_TABLE_RANGES &&
               ranges.items[first + count - 1].high - cluster.low >= (uint64_t)count * ENTRIES_PER_RANGE)
            count--;
        if (count >= LEAST_TABLE_RANGES) {
            cluster = (Cluster){
                cluster.low, ranges.items[first + count - 1].high, 0, NULL, &ranges.items[first], count};
            for (uint32_t i = 0; i < count; i++) cluster.weight += cluster.ranges[i].weight;
        }
        VEC_PUSH(s->arena, &clusters, cluster);
        first += cluster.count ? cluster.count : 1;
    }
    return clusters;
}

static void jump_through_table(Selector *s, const Dispatch *dispatch, const Cluster *cluster, Scalar index) {
    JumpTable table = {.owner = s->block};
    IntMap edges = {0};
    const Cluster *range = cluster->ranges;
    for (uint64_t entry = 0; entry <= cluster->high - cluster->low; entry++) {
        uint64_t number = cluster->low + entry;
        if (number > range->high) range++;
        const Block *to = number >= range->low ? range->to : dispatch->fallback;
        if (!intmap_get(&edges, to->value.index)) {
            mir_add_edge(s->mir, s->block, edge_to(s, to), dispatch->fallback_weight);
            intmap_put(s->arena, &edges, to->value.index, s->block->successors.count);
        }
        uint32_t edge = (uint32_t)intmap_get(&edges, to->value.index) - 1;
        if (number == range->low) s->block->successors.items[edge].weight += range->weight;
        VEC_PUSH(s->arena, &table.edges, edge);
    }
    Word label = {.kind = WORD_ADDRESS, .symbol = routine_label(s->routine, "JTI", s->routine->tables.count)};
    VEC_PUSH(s->arena, &s->routine->tables, table);
    Reg position = word_in_register(s, int_resize(s, index, WORD_BITS, false).words[0], 8).reg;
    MirOperand start = word_in_register(s, label, 8), target = in_register(new_general(s), 8);
    put2(s, I_MOVSL, (MirOperand){MIR_MEMORY, .size = 4, .scale = 4, .reg = start.reg, .index = position},
         target);
    put2(s, I_ADD, start, target);
    put1(s, I_JMP, target);
    s->block->ending = MIR_COMPUTED;
}

static double total_weight(const Dispatch *dispatch, const Cluster *clusters, uint32_t count) {
    double weight = dispatch->fallback_weight;
    for (uint32_t i = 0; i < count; i++) weight += clusters[i].weight;
    return weight;
}

static void test_in_turn(Selector *s, const Dispatch *dispatch, const Cluster *clusters, uint32_t count) {
    Scalar value = dispatch->value;
    for (const Cluster *cluster = clusters; count--; cluster++) {
        MirEdge hit = {cluster->ranges ? mir_add_block(s->mir) : edge_to(s, cluster->to), cluster->weight};
        MirEdge miss = {mir_add_block(s->mir), total_weight(dispatch, cluster + 1, count)};
        bool is_single = cluster->low == cluster->high;
        Scalar index = is_single ? value : int_with(s, OP_ADD, value, (int64_t)-cluster->low);
        Scalar bound =
            int_number(s, value.width, (int64_t)(is_single ? cluster->low : cluster->high - cluster->low));
        end_with_branch(s, int_compare(s, is_single ? PREDICATE_EQ : PREDICATE_ULE, index, bound), hit, miss);
        s->block = hit.to;
        if (cluster->ranges) jump_through_table(s, dispatch, cluster, index);
        s->block = miss.to;
    }
    end_with_jump(s, edge_to(s, dispatch->fallback));
}

static void search(Selector *s, const Dispatch *dispatch, const Cluster *clusters, uint32_t count) {
    if (count <= LONGEST_CHAIN) {
        test_in_turn(s, dispatch, clusters, count);
        return;
    }
    uint32_t half = count / 2;
    MirEdge below = {mir_add_block(s->mir), total_weight(dispatch, clusters, half)};
    MirEdge above = {mir_add_block(s->mir), total_weight(dispatch, clusters + half, count - half)};
    Scalar pivot = int_number(s, dispatch->value.width, (int64_t)clusters[half].low);
    end_with_branch(s, int_compare(s, PREDICATE_ULT, dispatch->value, pivot), below, above);
    s->block = below.to;
    search(s, dispatch, clusters, half);
    s->block = above.to;
    search(s, dispatch, clusters + half, count - half);
}

void select_switch(Selector *s, const Instruction *inst) {
    Scalar value = operand_scalar(s, inst, 0);
    const Block *fallback = (const Block *)inst_operand(inst, 1);
    if (!s->is_plain && value.width <= WORD_BITS) {
        Dispatch dispatch = {int_resize(s, value, operation_size(value.width) * 8u, false), fallback,
                             weight_of(inst, 0)};
        Clusters clusters = form_tables(s, find_ranges(s, inst));
        search(s, &dispatch, clusters.items, clusters.count);
        return;
    }
    for (uint32_t i = 2; i < inst->operands.count; i += 2) {
        MirEdge hit = {edge_to(s, as_block(inst_operand(inst, i + 1))), 1};
        MirEdge miss = {mir_add_block(s->mir), inst->operands.count - i};
        end_with_branch(s, int_compare(s, PREDICATE_EQ, value, operand_scalar(s, inst, i)), hit, miss);
        s->block = miss.to;
    }
    end_with_jump(s, edge_to(s, fallback));
}
