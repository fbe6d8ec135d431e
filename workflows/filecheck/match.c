#include "workflows/filecheck/pattern.h"

#include "workflows/filecheck/regex.h"

static const char *undefined(Arena *arena, const PatternVariable *variable) {
    return arena_printf(arena, "undefined variable: %.*s", STR_ARG(variable->name));
}

const char *pattern_evaluate(Arena *arena, const PatternPart *part, Bits *value) {
    Bits *stack = NEW_ARRAY(arena, Bits, part->steps.count);
    uint32_t depth = 0;
    FOR_EACH (step, &part->steps) {
        if (step->kind == STEP_VARIABLE && !step->variable->has_value)
            return undefined(arena, step->variable);
        if (step->kind != STEP_OPERATION) {
            stack[depth++] = step->kind == STEP_VARIABLE ? step->variable->number : step->constant;
            continue;
        }
        depth--;
        if (!number_apply(arena, step->operation, stack[depth - 1], stack[depth], &stack[depth - 1]))
            return step->operation == NUMBER_DIV ? "the expression divides by zero"
                                                 : "the value is too large";
    }
    *value = stack[0];
    return NULL;
}

const char *pattern_add_value(Text *out, const PatternPart *part) {
    if (part->kind != PART_EXPRESSION) {
        if (part->used && !part->used->has_value) return undefined(out->arena, part->used);
        text_add(out, part->used ? part->used->text : part->text);
        return NULL;
    }
    Bits value = {0};
    const char *problem = pattern_evaluate(out->arena, part, &value);
    if (problem || number_write(out, part->format, value)) return problem;
    return arena_printf(out->arena, "the value is %s, which needs the format %%d",
                        bits_to_string(out->arena, value, true));
}

static bool is_plain(const CheckPattern *pattern) {
    FOR_EACH (part, &pattern->parts)
        if (part->kind == PART_REGEX || part->defined) return false;
    return true;
}

/* Much quicker than the search, which may read a long line once for each place to start in it. */
static bool lacks_a_literal(const CheckPattern *pattern, Str subject) {
    FOR_EACH (part, &pattern->parts)
        if (part->kind == PART_LITERAL &&
            !memmem(subject.data, subject.size, part->text.data, part->text.size))
            return true;
    return false;
}

static const char *add_part(Regex *regex, const PatternPart *part) {
    const char *problem = NULL;
    if (part->defined) regex_open_capture(regex);
    if (part->kind == PART_REGEX) {
        problem = regex_add(regex, part->text);
    } else if (part->kind == PART_REPEAT) {
        regex_add_repeat_of(regex, part->capture);
    } else {
        Text value = {.arena = regex->translation.arena};
        problem = pattern_add_value(&value, part);
        regex_add_literal(regex, text_str(&value));
    }
    if (part->defined) regex_close_capture(regex);
    return problem;
}

static const char *assign(PatternVariables *variables, const CheckPattern *pattern, const Regex *regex) {
    uint32_t capture = 0;
    FOR_EACH (part, &pattern->parts) {
        PatternVariable *variable = part->defined;
        if (!variable) continue;
        variable->text = regex->captures.items[capture++].value;
        variable->has_value = !variable->is_numeric || number_read(variables->arena, variable->format,
                                                                   variable->text, &variable->number);
        if (!variable->has_value) return "the number is too large";
    }
    return NULL;
}

PatternMatch pattern_search(Arena *scratch, PatternVariables *variables, const CheckPattern *pattern,
                            Str subject, bool ignores_case) {
    bool needs_regex = ignores_case || !is_plain(pattern);
    Regex regex = {.translation.arena = scratch, .ignores_case = ignores_case};
    Text plain = {.arena = scratch};
    FOR_EACH (part, &pattern->parts) {
        const char *problem = needs_regex ? add_part(&regex, part) : pattern_add_value(&plain, part);
        if (problem) return (PatternMatch){.problem = problem, .place = part->place};
    }
    /* In FileCheck, variables that are all empty match nowhere. */
    if (is_plain(pattern) && !plain.size && !regex.translation.size) return (PatternMatch){0};
    if (!needs_regex)
        return (PatternMatch){
            .match = {memmem(subject.data, subject.size, text_str(&plain).data, plain.size), plain.size}};
    if (!ignores_case && lacks_a_literal(pattern, subject)) return (PatternMatch){0};
    Str match;
    const char *problem = regex_search(&regex, subject, &match);
    if (!problem && match.data) problem = assign(variables, pattern, &regex);
    if (!problem) return (PatternMatch){.match = match};
    return (PatternMatch){.problem = arena_printf(scratch, "this pattern is past a limit: %s", problem),
                          .place = pattern->text.data,
                          .is_past_limit = true};
}
