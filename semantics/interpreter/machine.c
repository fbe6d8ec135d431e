#include "semantics/interpreter/machine.h"

#include "ir/print.h"

enum { LONGEST_NAME = 48, WIDEST_PRINTED = 128 };

bool stop(Machine *m, Ending ending, const char *why) {
    if (m->has_stopped) return false;
    m->has_stopped = true;
    m->run.ending = ending;
    m->run.last = m->current;
    m->run.why = why;
    return false;
}

PRINTF_LIKE(3, 0) static void stop_because(Machine *m, Ending ending, const char *format, va_list arguments) {
    Text why = {.arena = m->results};
    text_vprintf(&why, format, arguments);
    stop(m, ending, text_str(&why).data);
}

bool undefined(Machine *m, const PoisonOrigin *poison, const char *format, ...) {
    if (m->has_stopped) return false;
    m->run.poison = poison;
    va_list arguments;
    va_start(arguments, format);
    stop_because(m, END_UNDEFINED, format, arguments);
    va_end(arguments);
    return false;
}

bool unsupported(Machine *m, const char *format, ...) {
    if (m->has_stopped) return false;
    va_list arguments;
    va_start(arguments, format);
    stop_because(m, END_UNSUPPORTED, format, arguments);
    va_end(arguments);
    return false;
}

const char placement_doubt[] = "the difference may depend on where an alloca lies";

const char *doubt_of(Machine *m, const char *format, ...) {
    Text doubt = {.arena = m->results};
    text_add(&doubt, STR("unsupported: "));
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&doubt, format, arguments);
    va_end(arguments);
    return text_str(&doubt).data;
}

static void doubt_after(Machine *m, const char *doubt, uint32_t sure_happenings) {
    if (m->run.doubt && m->run.sure_happenings <= sure_happenings) return;
    m->run.doubt = doubt;
    m->run.sure_happenings = sure_happenings;
}

void doubt_rest(Machine *m, const char *what) {
    if (!m->run.doubt) doubt_after(m, doubt_of(m, "%s", what), m->run.happenings.count);
}

void doubt_source(Machine *m, const char *what) {
    if (is_source(m) && (!m->run.doubt || m->run.sure_happenings)) doubt_after(m, doubt_of(m, "%s", what), 0);
}

void rely_on(Machine *m, const char *doubt) {
    if (doubt) doubt_after(m, doubt, doubt == placement_doubt ? 0 : m->run.happenings.count);
}

void rely_on_content(Machine *m, Content content) {
    for (uint32_t i = 0; m->has_doubtful_lanes && i < content.count; i++) rely_on(m, content.lanes[i].doubt);
}

void doubt_value(Machine *m, const char *doubt) {
    if (!doubt) return;
    m->has_doubtful_lanes = true;
    if (!m->lane_doubt)
        rely_on(m, doubt);
    else if (*m->lane_doubt != placement_doubt)
        *m->lane_doubt = doubt;
}

void doubt_content(Machine *m, Content content, const char *doubt) {
    m->has_doubtful_lanes |= doubt != NULL;
    for (uint32_t i = 0; doubt && i < content.count; i++) content.lanes[i].doubt = doubt;
}

bool out_of_memory(Machine *m) { return stop(m, END_OUT_OF_STEPS, "the run needs too much memory"); }

bool spend(Machine *m, uint64_t steps) {
    if (steps > m->max_steps - m->run.steps) return stop(m, END_OUT_OF_STEPS, "the step limit was reached");
    m->run.steps += steps;
    /* The collector lets the heap grow to twice the limit, and cannot run within an instruction. */
    if (m->heap.reserved > 3 * (size_t)MEMORY_LIMIT) return out_of_memory(m);
    return !m->has_stopped;
}

bool spend_on_product(Machine *m, uint32_t width) {
    uint64_t units = width / 256;
    return !units || spend(m, units * units);
}

Bits ask_chooser(Machine *m, Choice choice) {
    const Chooser *chooser = &m->options->chooser;
    if (!chooser->choose) return choice.value;
    return bits_zext(&m->heap, chooser->choose(chooser->context, &m->heap, &choice), choice.value.width);
}

void record_choice(Machine *m, Choice choice) {
    if (m->run.choices.count == MAX_RECORDED_CHOICES) return;
    choice.value = bits_copy(&m->fixed, choice.value);
    VEC_PUSH(&m->fixed, &m->run.choices, choice);
}

Bits choose(Machine *m, ChoiceKind kind, const Value *origin, uint32_t lane, uint32_t width) {
    int64_t usual = kind == CHOICE_UNDEF && m->is_second_use ? -1 : 0;
    Choice choice = {kind, origin, lane, bits_from_i64(&m->heap, width, usual)};
    if (m->has_stopped) return choice.value;
    m->choice_count++;
    choice.value = ask_chooser(m, choice);
    record_choice(m, choice);
    return choice.value;
}

const char *name_of(Machine *m, const Value *value) {
    Text name = {.arena = &m->heap};
    print_value(&name, value);
    if (name.size <= LONGEST_NAME || !as_constant(value)) return text_str(&name).data;
    return arena_printf(&m->heap, "%.*s...", LONGEST_NAME, name.data);
}

const char *number_of(Machine *m, Bits bits, bool is_signed) {
    Bits low = bits.width > WIDEST_PRINTED ? bits_zext(&m->heap, bits, WIDEST_PRINTED) : bits;
    Bits restored = (is_signed ? bits_sext : bits_zext)(&m->heap, low, bits.width);
    return bits_equal(restored, bits) ? bits_to_string(&m->heap, low, is_signed) : "a very large number";
}
