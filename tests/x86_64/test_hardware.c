/* Every form of every row agrees with this processor, on constants and as terms in unknowns. An argument
 * gives another number of runs for each sample. */
#include "smt/model.h"
#include "tests/testing.h"
#include "tests/x86_64/listing.h"
#include "tests/x86_64/processor.h"

#include <stdlib.h>

enum { DEFAULT_RUNS = 8, RUNS_PER_SYMBOLIC = 8, UNDEFINED_MARK = 1, MOST_FAILURES = 20 };

static uint64_t draw_float(Arena *arena, Random *random, uint32_t width) {
    uint32_t fraction = width == 32 ? 23 : 52;
    uint64_t bias = width == 32 ? 127 : 1023, top = 2 * bias + 1;
    const uint64_t exponents[] = {
        0,          0,         1,        top - 1,   top,       top,       top,       bias - 1,
        bias,       bias + 1,  bias + 2, bias + 30, bias + 31, bias + 62, bias + 63, bias + fraction - 1,
        bias + 127, bias - 127};
    uint64_t sign = (uint64_t)random_below(random, 2) << (width - 1);
    if (random_one_in(random, 6)) return sign;
    bool is_ordinary = random_one_in(random, 3);
    uint64_t exponent = is_ordinary ? bias - 2 + random_below(random, 30)
                                    : exponents[random_below(random, COUNT_OF(exponents))];
    uint64_t digits = (is_ordinary ? bits_random : bits_random_edgy)(arena, fraction, random).word;
    return sign | exponent << fraction | digits;
}

/* 64 bits of lanes. Small numbers serve as counts. */
static uint64_t draw_word(Arena *arena, Random *random, uint32_t lane, bool is_float) {
    uint64_t word = 0;
    for (uint32_t low = 0; low < 64; low += lane)
        word |= (is_float                   ? draw_float(arena, random, lane)
                 : random_one_in(random, 4) ? random_below(random, 70)
                                            : bits_random_edgy(arena, lane, random).word)
                << low;
    return word;
}

static bool is_in(const X86Row *table, const X86Row *row) {
    while (table->mnemonic && table != row) table++;
    return table == row;
}

static void draw_values(Arena *arena, Random *random, const Sample *sample, Snapshot *s) {
    const X86Row *row = sample->row;
    bool is_float =
        is_in(x86_float_rows, row) && !strstr(row->mnemonic, "cvtsi") && !strstr(row->mnemonic, "cvtdq");
    uint32_t lane = row->lane >= 8  ? row->lane
                    : sample->width ? sample->width
                                    : 8U << random_below(random, 4);
    if (is_float && !row->lane) lane = strstr(row->forms, "xm32") ? 32 : 64;
    if (!is_float && random_one_in(random, 4)) lane = 8U << random_below(random, 4);
    uint64_t shared = draw_word(arena, random, lane, is_float), words[BUFFER_SIZE / 8];
    for (size_t i = 0; i < COUNT_OF(words); i++) words[i] = random_next(random);
    for (size_t i = BUFFER_MIDDLE / 8 - 8; sample->has_memory && i < BUFFER_MIDDLE / 8 + 10; i++)
        words[i] = random_one_in(random, 5) ? shared : draw_word(arena, random, lane, is_float);
    memcpy(s->buffer, words, sizeof words);
    for (uint32_t i = 0; i < 16; i++) {
        s->general[i] =
            random_one_in(random, 5) ? shared : draw_word(arena, random, is_float ? 64 : lane, false);
        for (uint32_t half = 0; half < 2; half++)
            s->vectors[i][half] = random_one_in(random, 5)   ? shared
                                  : sample->vectors >> i & 1 ? draw_word(arena, random, lane, is_float)
                                  : i >= 14                  ? draw_float(arena, random, 64)
                                                             : random_next(random);
    }
}

/* Points the stack and the operand in memory into the buffer, and any indirect jump at the landing. */
static void aim(const Processor *processor, Random *random, const Sample *sample, Snapshot *s) {
    uint64_t buffer = (uintptr_t)processor->snapshot->buffer, *general = s->general;
    uint32_t offset = BUFFER_MIDDLE + (random_one_in(random, 6) ? random_below(random, 16) : 0);
    /* A locked access across two cache lines is refused or slowed by some kernels. */
    if (sample->is_locked) offset = BUFFER_MIDDLE;
    general[X86_RSP] = buffer + BUFFER_MIDDLE - 16;
    if (strcmp(sample->row->mnemonic, "leave") == 0) general[X86_RBP] = buffer + offset;
    if (sample->row->traits & REPEATS) {
        general[X86_RSI] = buffer + offset;
        general[X86_RDI] = buffer + BUFFER_MIDDLE - 24 + random_below(random, 48);
    }
    if (sample->row->traits & REACHES_FURTHER && sample->has_memory && sample->first != X86_NO_REGISTER) {
        uint64_t above = sample->width == 64 ? 0 : UINT64_MAX << sample->width;
        general[sample->first] =
            (general[sample->first] & above) | (((uint64_t)random_below(random, 512) - 256) & ~above);
    }
    if (sample->base != X86_NO_REGISTER)
        general[sample->base] =
            buffer + offset - (uint64_t)sample->displacement -
            (sample->index == X86_NO_REGISTER ? 0 : general[sample->index] * sample->scale);
    if (sample->row->control == X86_RETURNS) offset = BUFFER_MIDDLE - 16;
    if (sample->is_indirect && !sample->has_memory)
        general[sample->first] = processor->landing;
    else if (sample->is_indirect || sample->row->control == X86_RETURNS)
        memcpy(s->buffer + offset, &processor->landing, sizeof processor->landing);
}

typedef struct {
    Arena *arena;
    Terms *terms;
    Model *model;
    const Processor *processor;
    const Sample *sample;
    const X86Instruction *instructions, *branches; /* the prelude and the sample; one for each condition */
    uint32_t count;
    bool is_symbolic;
    uint32_t choices; /* the undefined bits that are still to be handed out */
    bool faults, is_lock_wrong;
    uint8_t buffer[BUFFER_SIZE];
} Run;

static Term input(const Run *r, Bits value, Marks marks) {
    if (!r->is_symbolic && !marks) return term_constant(r->terms, value);
    Term variable = term_variable(r->terms, "input", value.width, marks);
    model_set(r->model, variable, value);
    return variable;
}

static Bits value_of(const Run *r, Term term) {
    Bits value;
    return term_is_constant(r->terms, term, &value) ? value : model_value(r->model, term);
}

static uint8_t *place_of(Run *r, X86Access access) {
    uint64_t offset = value_of(r, access.address).word - (uintptr_t)r->processor->snapshot->buffer;
    if (offset > BUFFER_SIZE - access.size) fail_msg("%s: an access is outside the buffer", r->sample->text);
    r->faults |= offset % access.align != 0;
    r->is_lock_wrong |= access.is_locked != r->sample->is_locked;
    return r->buffer + offset;
}

static Term load(void *context, X86Access access) {
    Run *r = context;
    uint64_t words[2] = {0};
    memcpy(words, place_of(r, access), access.size);
    return input(r, bits_from_words(r->arena, 8 * access.size, words, 2), 0);
}

static void store(void *context, X86Access access, Term term) {
    Run *r = context;
    Bits value = value_of(r, term);
    memcpy(place_of(r, access), (uint64_t[]){bits_word(value, 0), bits_word(value, 1)}, access.size);
}

static Term address(void *context, const AsmSymbol *symbol) {
    Run *r = context;
    assert_true(str_equal(symbol->name, STR("buffer")));
    return term_u64(r->terms, 64, (uintptr_t)r->processor->snapshot->buffer);
}

/* The only undefined word is the result of a double shift, which is taken from the processor. */
static Term arbitrary(void *context, uint32_t width) {
    Run *r = context;
    const Snapshot *after = r->processor->snapshot;
    uint64_t value = r->choices;
    r->choices /= 2;
    if (width > 1) {
        assert_true(width == 16 && strstr(r->sample->row->forms, "cu,r,rm"));
        if (r->sample->has_memory) {
            const Sample *s = r->sample;
            uint64_t at = s->base == X86_NO_REGISTER ? (uintptr_t)after->buffer : after->general[s->base];
            at += (uint64_t)s->displacement +
                  (s->index == X86_NO_REGISTER ? 0 : after->general[s->index] * s->scale);
            memcpy(&value, after->buffer + (at - (uintptr_t)after->buffer), 2);
        } else {
            value = after->general[r->sample->last];
        }
    }
    return input(r, bits_from_u64(r->arena, width, value), UNDEFINED_MARK);
}

static void require(void *context, Term condition) {
    Run *r = context;
    r->faults |= !value_of(r, condition).word;
}

/* The rows that the manual lets leave a flag undefined. test_decode.c says which flags. */
static bool may_leave_undefined(const X86Row *row) {
    return is_in(x86_shift_rows, row) || is_in(x86_bit_rows, row) ||
           (is_in(x86_arithmetic_rows, row) &&
            (strstr(row->mnemonic, "mul") || strstr(row->mnemonic, "div")));
}

static Bits register_in(Arena *arena, const Snapshot *s, X86Register reg) {
    return reg < X86_XMM0 ? bits_from_u64(arena, 64, s->general[reg])
                          : bits_from_words(arena, 128, s->vectors[reg - X86_XMM0], 2);
}

/* x86_step leaves the return address to its caller. */
static const char *control_difference(Run *r, X86State *state, Term outcome) {
    const Snapshot *after = r->processor->snapshot;
    X86Control control = r->instructions[r->count - 1].control;
    int64_t moved = control == X86_CALLS ? -8 : control == X86_RETURNS ? 8 : 0;
    state->registers[X86_RSP] = term_add(r->terms, state->registers[X86_RSP], term_i64(r->terms, 64, moved));
    if (control == X86_CALLS) {
        size_t top = after->general[X86_RSP] - (uintptr_t)after->buffer;
        memcpy(r->buffer + top, after->buffer + top, 8);
    }
    if (r->sample->is_indirect && value_of(r, outcome).word != r->processor->landing) return "the target";
    bool lands = control == X86_BRANCHES ? value_of(r, outcome).word : control == X86_JUMPS || moved;
    return lands == after->has_landed ? NULL : "where it goes";
}

/* What the model and the processor disagree on, or NULL. */
static const char *difference(Run *r, const Snapshot *before, bool has_faulted) {
    const Snapshot *after = r->processor->snapshot;
    X86World world = {r->terms, r, load, store, address, arbitrary, require, .has_exact_nans = true};
    X86State state = {0};
    Term outcome = NO_TERM;
    r->model = model_new(r->arena, r->terms, (Completion){0});
    memcpy(r->buffer, before->buffer, BUFFER_SIZE);
    for (X86Register reg = 0; reg < X86_REGISTER_COUNT; reg++)
        state.registers[reg] = input(r, register_in(r->arena, before, reg), 0);
    for (uint32_t i = 0; i < r->count; i++) outcome = x86_step(&world, &state, &r->instructions[i]);
    if (has_faulted != (r->faults || r->instructions[r->count - 1].control == X86_TRAPS)) return "a fault";
    if (has_faulted) return NULL;
    const char *control = control_difference(r, &state, outcome);
    if (control) return control;
    if (r->is_lock_wrong) return "the lock";
    if (memcmp(r->buffer, after->buffer, BUFFER_SIZE) != 0) return "memory";
    for (X86Register reg = 0; reg < X86_REGISTER_COUNT; reg++) {
        Bits own = value_of(r, state.registers[reg]), real = register_in(r->arena, after, reg);
        if (!bits_equal(own, real))
            return arena_printf(r->arena, "%s, which was %s and is %s, not %s", x86_register_name(reg),
                                bits_to_string(r->arena, register_in(r->arena, before, reg), false),
                                bits_to_string(r->arena, real, false), bits_to_string(r->arena, own, false));
    }
    for (uint32_t code = 0; code < CONDITION_COUNT; code++) {
        Term holds = x86_step(&world, &state, &r->branches[code]);
        if (term_marks(r->terms, holds) ? !may_leave_undefined(r->sample->row)
                                        : value_of(r, holds).word != after->conditions[code])
            return arena_printf(r->arena, "the condition %s", condition_names[code]);
    }
    return NULL;
}

typedef struct {
    uint32_t runs_each, runs, symbolic_runs, faults, failures;
    Random random;
} Tally;

static void check_sample(Run plan, size_t index, Tally *tally) {
    for (uint32_t i = 0; i < tally->runs_each; i++) {
        if (i % RUNS_PER_SYMBOLIC == 0) {
            arena_reset(plan.arena);
            plan.terms = terms_new(plan.arena, true);
        }
        Snapshot before = {0};
        draw_values(plan.arena, &tally->random, plan.sample, &before);
        aim(plan.processor, &tally->random, plan.sample, &before);
        *plan.processor->snapshot = before;
        bool has_faulted = !processor_run(plan.processor, index);
        plan.is_symbolic = i % RUNS_PER_SYMBOLIC == 0;
        tally->runs++;
        tally->symbolic_runs += plan.is_symbolic;
        tally->faults += has_faulted;
        /* Some choice of the undefined bits has to give what the processor did. */
        const char *wrong = "";
        for (plan.choices = 0; wrong && plan.choices < 4; plan.choices++) {
            Run run = plan;
            wrong = difference(&run, &before, has_faulted);
        }
        if (!wrong) continue;
        if (tally->failures++ < MOST_FAILURES)
            print_error("%s; %s%s: they differ on %s\n", plan.sample->prelude, plan.sample->text,
                        plan.is_symbolic ? " (symbolic)" : "", wrong);
        return;
    }
}

static void every_form_agrees_with_the_processor(void **state) {
    Arena arena = {0}, scratch = {0};
    Tally *tally = *state;
    Samples samples = samples_of_all_rows(&arena);
    Text text = {.arena = &arena};
    for (uint32_t code = 0; code < CONDITION_COUNT; code++)
        text_printf(&text, "j%s landing\n", condition_names[code]);
    for (size_t i = 0; i < samples.list.count; i++)
        text_printf(&text, "%s; %s\n", samples.list.items[i].prelude, samples.list.items[i].text);
    Listing listing = listing_of(&arena, text_str(&text).data);
    for (uint32_t i = 0; i < listing.count; i++)
        if (listing.items[i].obstacle) fail_msg("unsupported: %s", listing.items[i].obstacle);

    Processor processor = processor_open(&arena, &samples);
    const X86Instruction *next = listing.items + CONDITION_COUNT;
    for (size_t i = 0; i < samples.list.count; i++) {
        Run plan = {&scratch,
                    .processor = &processor,
                    .sample = &samples.list.items[i],
                    .instructions = next,
                    .branches = listing.items,
                    .count = 2};
        for (const char *c = plan.sample->prelude; *c; c++) plan.count += *c == ';';
        next += plan.count;
        check_sample(plan, i, tally);
    }
    processor_close(&processor);
    print_message("%u mnemonics, %u forms, %zu instructions, %u runs (%u symbolic, %u that fault)\n",
                  samples.mnemonics, samples.forms, (size_t)samples.list.count, tally->runs,
                  tally->symbolic_runs, tally->faults);
    assert_int_equal(tally->failures, 0);
    arena_free(&scratch);
    arena_free(&arena);
}

int main(int count, char **arguments) {
    Tally tally = {.runs_each = count > 1 ? (uint32_t)strtoul(arguments[1], NULL, 10) : DEFAULT_RUNS};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(every_form_agrees_with_the_processor, &tally)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
