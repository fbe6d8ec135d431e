/* passes/transform/indvars.c: simplifies a loop's counters. Last values are computed without the loop, twins
 * become one, tests that a counter's direction decides go, and a counter that is extended counts in the wider
 * type. */
#include "passes/analysis/effects.h"
#include "passes/analysis/expander.h"
#include "passes/edit/debug.h"
#include "passes/transform/passes.h"

enum { MAX_EXPANSION_COST = 6 };

/* Whether the use is reached only by leaving the loop along that edge. */
static bool is_past_edge(Editor *ed, const Instruction *user, uint32_t position, const Block *exiting,
                         const Block *exit) {
    const Block *block = user->opcode == OP_PHI ? block_operand(user, position + 1) : user->block;
    return (block == exiting && user->block == exit) ||
           (only_predecessor(ed, exit) && block_dominates(ed, exit, block));
}

static void rewrite_last_value(Evolution *evolution, Instruction *inst, Block *exiting,
                               const Sum *iteration) {
    Editor *ed = evolution->ed;
    Block *exit =
        block_operand(exiting->last, loop_holds(evolution->loop, block_operand(exiting->last, 1)) ? 2 : 1);
    Value *last = NULL;
    FOR_EACH_LIVE (user, users_of(ed, &inst->value))
        for (uint32_t i = 0; i < user->operands.count; i++) {
            if (operand(user, i) != &inst->value || !is_past_edge(ed, user, i, exiting, exit)) continue;
            if (!last) {
                const Sum *sum =
                    sum_in_iteration(evolution, evolution_of(evolution, &inst->value), iteration);
                if (!sum || expansion_cost(sum) > MAX_EXPANSION_COST) return;
                last = expand(evolution, sum, preheader_of(ed, evolution->loop)->last);
            }
            set_operand(ed, user, i, last);
        }
}

static void rewrite_last_values(Editor *ed, const Loop *loop) {
    Evolution evolution = {.ed = ed, .loop = loop};
    FOR_EACH_BLOCK (exiting, loop->blocks) {
        const Sum *iteration = exit_iteration(&evolution, exiting);
        FOR_EACH_LIVE (inst, iteration ? loop_instructions(ed, loop) : (Instructions){0})
            if (has_evolution(&inst->value)) rewrite_last_value(&evolution, inst, exiting, iteration);
    }
}

static void merge_twin(Editor *ed, const Counter *kept, const Counter *twin) {
    if (!are_equal(kept->start, twin->start) || !are_equal(kept->step, twin->step) ||
        kept->next->opcode != twin->next->opcode)
        return;
    keep_common_promises(ed, kept->next, twin->next);
    replace(ed, twin->phi, &kept->phi->value);
    if (is_available(ed, &kept->next->value, twin->next)) replace(ed, twin->next, &kept->next->value);
}

static void decide_tests(Editor *ed, const Counter *counter) {
    int64_t start, step, bound;
    if (counter->next->opcode != OP_ADD || !(counter->next->flags & FLAGS_WRAP) ||
        !is_int_constant(counter->start, &start) || !is_int_constant(counter->step, &step))
        return;
    uint32_t width = width_of(counter->start);
    Span reach = span_of_test(!(counter->next->flags & FLAG_NSW) ? PREDICATE_UGE
                              : step < 0                         ? PREDICATE_SLE
                                                                 : PREDICATE_SGE,
                              start, width);
    FOR_EACH_LIVE (user, users_of(ed, &counter->phi->value)) {
        Truth truth = with_number(&user->value, OP_ICMP, &bound)
                          ? truth_in_span(reach, span_of_test(user->predicate, bound, width))
                          : TRUTH_UNKNOWN;
        if (truth) replace(ed, user, truth_constant(ed, user->value.type, truth));
    }
}

/* The extension that an instruction performs on a counter that does not wrap in that sense; or OP_COUNT. */
static Opcode harmless_extension(const Instruction *user, Flags wrap) {
    if (wrap & FLAG_NSW && (user->opcode == OP_SEXT || (user->opcode == OP_ZEXT && user->flags & FLAG_NNEG)))
        return OP_SEXT;
    return wrap & FLAG_NUW && user->opcode == OP_ZEXT ? OP_ZEXT : OP_COUNT;
}

typedef struct {
    Editor *ed;
    const Loop *loop;
    Instruction *before; /* the end of the preheader */
    Opcode extension;
    Flags wrap;
    const Type *type;
} Widening;

static Value *extended(const Widening *widening, Value *value) {
    return make_cast(widening->ed, widening->before, widening->extension, 0, value, widening->type);
}

static void widen_users(const Widening *widening, Instruction *narrow, Instruction *wide) {
    Editor *ed = widening->ed;
    FOR_EACH_LIVE (user, users_of(ed, &narrow->value)) {
        if (user->value.type == widening->type &&
            harmless_extension(user, widening->wrap) == widening->extension) {
            replace(ed, user, &wide->value);
        } else if (user->opcode == OP_ICMP && loop_holds(widening->loop, user->block) &&
                   (widening->extension == OP_SEXT || !is_signed_predicate(user->predicate))) {
            uint32_t other = operand(user, 0) == &narrow->value;
            if (!is_invariant(widening->loop, operand(user, other))) continue;
            set_operand(ed, user, other, extended(widening, operand(user, other)));
            set_operand(ed, user, !other, &wide->value);
        }
    }
    Value *low = make_cast(ed, wide->opcode == OP_PHI ? first_place(wide->block) : wide->next, OP_TRUNC, 0,
                           &wide->value, narrow->value.type);
    replace(ed, narrow, low);
}

static void widen(Editor *ed, const Loop *loop, Counter counter) {
    Widening widening = {.ed = ed, .loop = loop, .extension = OP_COUNT};
    FOR_EACH_LIVE (user, users_of(ed, &counter.phi->value)) {
        Opcode extension = harmless_extension(user, counter.next->flags);
        if (extension == OP_COUNT || !loop_holds(loop, user->block) ||
            width_of(&user->value) > layout_pointer(ed->layout, 0).width)
            continue;
        widening.extension = extension;
        widening.type = user->value.type;
    }
    if (!widening.type) return;
    widening.wrap = widening.extension == OP_SEXT ? FLAG_NSW : FLAG_NUW;
    widening.before = preheader_of(ed, loop)->last;
    Instruction *phi = make_phi(ed, loop->header, widening.type);
    name_after(ed, &phi->value, &counter.phi->value, ".wide");
    Instruction *next = make(ed, counter.next, counter.next->opcode, NULL,
                             (Value *[]){&phi->value, extended(&widening, counter.step)}, 2);
    name_after(ed, &next->value, &counter.next->value, ".wide");
    next->flags = widening.wrap;
    Value *start = extended(&widening, counter.start);
    FOR_EACH_BLOCK (from, predecessors_of(ed, loop->header))
        add_incoming(ed, phi, loop_holds(loop, from) ? &next->value : start, from);
    widen_users(&widening, counter.next, next);
    widen_users(&widening, counter.phi, phi);
    FOR_EACH_LIVE (user, users_of(ed, &phi->value)) erase_if_dead(ed, &user->value);
    FOR_EACH_LIVE (user, users_of(ed, &next->value)) erase_if_dead(ed, &user->value);
}

static void simplify_counter(Editor *ed, const Loop *loop, const Counter *counter) {
    FOR_EACH_LIVE (phi, phis_of(ed, loop->header)) {
        Counter twin;
        if (phi != counter->phi && is_counter(loop, phi, &twin)) merge_twin(ed, counter, &twin);
    }
    decide_tests(ed, counter);
    if (only_user(ed, &counter->phi->value) == counter->next &&
        only_user(ed, &counter->next->value) == counter->phi)
        erase_with_operands(ed, counter->phi);
    else
        widen(ed, loop, *counter);
}

void run_indvars(Editor *ed) {
    FOR_EACH_BLOCK (header, loop_headers(ed)) {
        const Loop *loop = loop_at(ed, header);
        if (!can_have_preheader(ed, loop)) continue;
        rewrite_last_values(ed, loop);
        FOR_EACH_LIVE (phi, phis_of(ed, header)) {
            Counter counter;
            if (is_counter(loop, phi, &counter)) simplify_counter(ed, loop, &counter);
        }
    }
}
