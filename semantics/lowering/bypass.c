#include "semantics/lowering/walk.h"

enum { NARROW_WIDTH = 32 };

void bypass_note(Walk *w, const Instruction *inst) {
    if (inst->opcode < OP_UDIV || inst->opcode > OP_SREM ||
        !type_is_integer_of(inst->value.type, ADDRESS_WIDTH) || as_constant(inst_operand(inst, 1)))
        return;
    Division division = {flat_operand(&w->flat, inst_operand(inst, 0)).lanes[0].bits,
                         flat_operand(&w->flat, inst_operand(inst, 1)).lanes[0].bits,
                         inst->opcode == OP_SDIV || inst->opcode == OP_SREM, w->path->divisions};
    w->path->divisions = arena_copy(w->arena, &division, 1, sizeof division);
}

void bypass_undo(Walk *w) {
    static const struct {
        X86Register reg;
        Term (*operations[2])(Terms *, Term, Term);
    } results[] = {{X86_RAX, {term_udiv, term_sdiv}}, {X86_RDX, {term_urem, term_srem}}};
    Terms *t = w->terms;
    for (const Division *division = w->path->divisions; division; division = division->older)
        for (size_t i = 0; i < COUNT_OF(results); i++) {
            Term a = division->dividend, b = division->divisor,
                 *reg = &w->path->cpu.registers[results[i].reg];
            Term narrow = results[i].operations[0](t, term_extract(t, a, 0, NARROW_WIDTH),
                                                   term_extract(t, b, 0, NARROW_WIDTH));
            if (!term_same(*reg, term_zext(t, narrow, ADDRESS_WIDTH))) continue;
            Term fit = term_is_zero(t, term_extract(t, term_or(t, a, b), NARROW_WIDTH, NARROW_WIDTH));
            if (proves(w->logic, w->path->facts, term_and(t, fit, term_not(t, term_is_zero(t, b))),
                       TRY_FIRMLY))
                *reg = results[i].operations[division->is_signed](t, a, b);
        }
}
