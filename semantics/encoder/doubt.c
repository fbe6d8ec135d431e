/* semantics/encoder/doubt.c: the ways in which an encoding falls short: it refuses, or rules out a proof or a
 * counterexample on some inputs. */
#include "base/clock.h"
#include "semantics/encoder/internal.h"

const char *located(const Encoder *e, const char *what, Location where) {
    const Source *source = current_function(e)->global.module->source;
    Position position = source_position(source, where);
    return position.line ? arena_printf(e->arena, "%s (%s:%u)", what, source->path, position.line) : what;
}

void refuse(Encoder *e, const char *format, ...) {
    Text text = {.arena = e->arena};
    text_add(&text, STR("unsupported: "));
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    e->encoding->unsupported = located(e, text_str(&text).data, e->at->where);
    longjmp(*e->escape, 1);
}

void too_large(Encoder *e, const char *what) {
    e->encoding->is_too_large = true;
    e->encoding->unsupported = what;
    longjmp(*e->escape, 1);
}

void check_limits(Encoder *e) {
    if (terms_count(e->terms) > e->options->max_terms) too_large(e, "the encoding is too large");
    if (meter_now(terms_meter(e->terms)) > e->options->deadline) too_large(e, "time limit");
}

void doubt_if(Encoder *e, Term condition, const char *what) {
    Term arises = term_and(e->terms, e->reached, condition);
    if (e->side == SIDE_SOURCE || term_is_false(e->terms, arises)) return;
    e->encoding->is_approximate = true;
    VEC_PUSH(e->arena, &e->encoding->doubts,
             (Doubt){arises, located(e, arena_printf(e->arena, "unsupported: %s", what), e->at->where)});
}

void dispute(Encoder *e, Term condition, const char *what) {
    if (term_is_false(e->terms, condition)) return;
    e->world->replayable = term_and(e->terms, e->world->replayable, term_not(e->terms, condition));
    if (!e->encoding->dispute)
        e->encoding->dispute =
            located(e, arena_printf(e->arena, "the functions may differ only on %s", what), e->at->where);
}

void disputed_if(Encoder *e, Term condition, const char *what) {
    dispute(e, term_and(e->terms, e->reached, condition), what);
}

void drop_promise(Encoder *e, const char *what) {
    if (!e->encoding->dropped_promise) e->encoding->dropped_promise = located(e, what, e->at->where);
}
