/* The pairs of instructions that the hardware does not keep apart by itself. */
#include "semantics/amdgpu/alu.h"

enum { LONGEST_HAZARD = 5, LONGEST_CLAUSE = 5 };

static bool writes(const GpuDecoded *d, const GpuOperand *operand) {
    for (GpuRole role = 0; role < IN_A; role++)
        if (operands_overlap(&d->operands[role], operand)) return true;
    return false;
}

/* How many wait states must lie between them. */
static uint32_t distance_needed(GpuChip chip, const GpuDecoded *first, const GpuDecoded *second) {
    const GpuOperand *operands = second->operands;
    if (is_vector_memory(first)) {
        const GpuOperand *data = &first->operands[IN_B], *compared = &first->operands[IN_C];
        bool is_slow = data->count + compared->count > 2 && !is_sgpr(&first->operands[IN_OFFSET]);
        return is_slow && is_vector_alu(second) && (writes(second, data) || writes(second, compared));
    }
    if (first->unit == UNIT_SCALAR && second->unit == UNIT_SCALAR && second->index.mask)
        return chip == GPU_GFX900 && writes(first, &operands[IN_OFFSET]);
    if (!is_vector_alu(first)) return 0;
    if (is_vector_memory(second))
        return chip == GPU_GFX900 &&
                       (writes(first, &operands[IN_BASE]) || writes(first, &operands[IN_OFFSET]))
                   ? 5
                   : 0;
    if (second->unit == UNIT_READ_LANE || second->unit == UNIT_WRITE_LANE)
        return writes(first, &operands[IN_B]) ? 4 : 0;
    return second->row && second->row->traits & READS_VCC && writes(first, &operands[IN_FLAG]) ? 4 : 0;
}

/* An instruction that comes too soon after `first`, by way of `last`; or NULL. */
static const GpuDecoded *too_soon(const GpuKernel *kernel, const GpuDecoded *first, const GpuDecoded *last,
                                  uint32_t passed) {
    for (int i = 0; i < 2 && passed < LONGEST_HAZARD; i++) {
        if (last->successors[i] == NO_STATEMENT) continue;
        const GpuDecoded *next = kernel->code->instructions.items[last->successors[i]].decoded;
        if (passed < distance_needed(kernel->chip, first, next)) return next;
        next = too_soon(kernel, first, next, passed + next->wait_states);
        if (next) return next;
    }
    return NULL;
}

static bool may_replay(const GpuKernel *kernel) {
    Str target = kernel->assembly->gpu.target;
    return kernel->chip == GPU_GFX900 &&
           !(target.size && memmem(target.data, target.size, ":xnack-", strlen(":xnack-")));
}

static bool overwrites_source(const GpuDecoded *writer, const GpuDecoded *reader) {
    for (GpuRole role = IN_A; role < ROLE_COUNT; role++)
        if (writes(writer, &reader->operands[role])) return true;
    return false;
}

/* After a page fault a run of accesses of one kind starts again, so none may overwrite what one of them
 * reads. Gives the one that does, or NULL. */
static const GpuDecoded *spoils_clause(const GpuKernel *kernel, const GpuDecoded *first) {
    bool is_scalar = first->unit == UNIT_SCALAR_MEMORY;
    const GpuDecoded *d = first;
    for (int i = 0;
         i < LONGEST_CLAUSE && (is_scalar || is_vector_memory(first)) && d->successors[0] != NO_STATEMENT;
         i++) {
        d = kernel->code->instructions.items[d->successors[0]].decoded;
        if (is_scalar ? d->unit != UNIT_SCALAR_MEMORY : !is_vector_memory(d)) break;
        bool has_result = first->operands[OUT_RESULT].kind != ARG_NONE;
        if (has_result &&
            (overwrites_source(first, first) || overwrites_source(d, first) || overwrites_source(d, d)))
            return d;
    }
    return NULL;
}

GpuDoubt gpu_hazard_doubt(Arena *arena, const GpuKernel *kernel) {
    FOR_EACH (each, &kernel->code->instructions) {
        const GpuDecoded *first = each->decoded, *second = too_soon(kernel, first, first, 0);
        uint32_t line = kernel->assembly->statements.items[first->statement].line;
        if (second)
            return (GpuDoubt){arena_printf(arena, "too few wait states follow line %u: the hardware needs %u",
                                           line, distance_needed(kernel->chip, first, second)),
                              second->statement};
        second = may_replay(kernel) ? spoils_clause(kernel, first) : NULL;
        if (second)
            return (GpuDoubt){
                arena_printf(
                    arena,
                    "the accesses from line %u on overwrite their own operands, so they cannot be replayed",
                    line),
                second->statement};
    }
    return (GpuDoubt){0};
}
