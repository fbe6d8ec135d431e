/* semantics/encoder/requirement.c: refinement of one lane, as ways in which it can fail. */
#include "semantics/encoder/internal.h"

void require_not(Encoder *e, Requirement *requirement, Term guard, Term failure) {
    failure = term_and(e->terms, guard, failure);
    if (!term_is_false(e->terms, failure)) VEC_PUSH(e->arena, &requirement->failures, failure);
}

void require_refinement(Encoder *e, Requirement *requirement, Term guard, SymLane source, SymLane target,
                        Strictness strictness) {
    Terms *t = e->terms;
    Term is_plain = term_not(t, source.poison);
    require_not(e, requirement, guard, term_not(t, term_is_zero(t, term_and(t, is_plain, target.poison))));
    if (term_width(t, source.poison) == 1) {
        require_not(e, requirement, guard, term_and(t, is_plain, term_ne(t, source.bits, target.bits)));
    } else if (!term_same(source.bits, target.bits)) {
        Term kept = term_and(t, is_plain, source.bits);
        require_not(e, requirement, guard, term_ne(t, kept, term_and(t, is_plain, target.bits)));
    }
    if (source.object.id && !term_same(source.object, target.object)) {
        static const uint32_t widths[] = {BASE_WIDTH, IDENTITY_WIDTH, OBJECT_WIDTH};
        uint32_t width = widths[strictness];
        Term before = term_extract(t, source.object, 0, width),
             after = term_extract(t, target.object, 0, width);
        Term had_object = term_not(t, term_is_zero(t, object_base(t, source.object)));
        Term loses_object = term_and(t, had_object, term_ne(t, before, after));
        require_not(e, requirement, guard, term_and(t, term_is_zero(t, source.poison), loses_object));
    }
    VEC_PUSH(e->arena, &requirement->counterparts, (Counterpart){source.bits, target.bits});
    VEC_PUSH(e->arena, &requirement->counterparts, (Counterpart){source.poison, target.poison});
}

void add_requirement(Encoder *e, Requirement requirement) {
    if (requirement.failures.count) VEC_PUSH(e->arena, &e->encoding->requirements, requirement);
}

Term requirement_fails(Encoder *e, const Requirement *requirement) {
    Term fails = term_bool(e->terms, false);
    FOR_EACH (failure, &requirement->failures) fails = term_or(e->terms, fails, *failure);
    return fails;
}
