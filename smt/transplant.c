#include "smt/transplant.h"

#include "smt/rewrite.h"
#include "smt/walk.h"

static Term copy_of(const Transplant *transplant, Term term) {
    return term.id ? transplant->copies[cone_find(&transplant->cone, term)] : NO_TERM;
}

static Term copied(const Transplant *transplant, Term term) {
    Terms *from = transplant->from, *to = transplant->terms;
    Op op = op_of(from, term);
    if (op.kind == TERM_CONSTANT) return term_constant(to, constant_of(from, term));
    if (op.kind == TERM_VARIABLE) return term_variable(to, "copy", op.width, 0);
    Term operands[] = {copy_of(transplant, op.a), copy_of(transplant, op.b), copy_of(transplant, op.c)};
    if (op.kind == TERM_APPLY)
        return term_apply(to, term_shared_symbol(to, "copy", op.detail, op.width), operands,
                          entry_of(from, term)->node.operand_count);
    return rewrite(to, (Op){op.kind, op.width, op.detail, operands[0], operands[1], operands[2]});
}

Transplant transplant_goal(Arena *arena, Terms *terms, Term goal) {
    Transplant transplant = {.from = terms,
                             .terms = terms_new(arena, terms->rewrites),
                             .cone = term_cone(arena, terms, &goal, 1, 0)};
    terms_use_meter(transplant.terms, terms->meter);
    FOR_EACH (format, &terms->float_formats) VEC_PUSH(arena, &transplant.terms->float_formats, *format);
    transplant.copies = NEW_ARRAY(arena, Term, transplant.cone.count);
    for (uint32_t i = 0; i < transplant.cone.count; i++)
        transplant.copies[i] = copied(&transplant, transplant.cone.items[i]);
    transplant.goal = copy_of(&transplant, goal);
    return transplant;
}

Model *transplant_model_back(Arena *arena, const Transplant *transplant, Model *model) {
    Model *original = model_new(arena, transplant->from, (Completion){0});
    FOR_EACH (term, &transplant->cone) {
        TermKind kind = kind_of(transplant->from, *term);
        if (kind == TERM_VARIABLE || kind == TERM_APPLY)
            model_suggest(original, *term, model_value(model, copy_of(transplant, *term)));
    }
    return original;
}
