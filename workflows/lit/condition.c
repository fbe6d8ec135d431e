#include "workflows/lit/condition.h"

#include "workflows/filecheck/scan.h"

#include <pcre2.h>

enum { MAX_NESTING = 200, MESSAGE_BYTES = 128 };

typedef struct {
    Arena *arena;
    Str rest;
    const Words *features;
    uint32_t depth;
    const char *problem;
} Parser;

const char *lit_regex_finds(Arena *arena, Str regex, const Words *subjects, bool *is_found) {
    int error;
    PCRE2_SIZE offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)regex.data, regex.size, 0, &error, &offset, NULL);
    *is_found = false;
    if (!code) {
        char message[MESSAGE_BYTES] = "";
        pcre2_get_error_message(error, (PCRE2_UCHAR *)message, sizeof message);
        return arena_printf(arena, "invalid regex: %s", message);
    }
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    FOR_EACH (subject, subjects)
        *is_found |= pcre2_match(code, (PCRE2_SPTR)*subject, PCRE2_ZERO_TERMINATED, 0, 0, match, NULL) >= 0;
    pcre2_match_data_free(match);
    pcre2_code_free(code);
    return NULL;
}

static bool expected(Parser *p, const char *what) {
    if (!p->problem)
        p->problem = p->rest.size
                         ? arena_printf(p->arena, "expected %s before '%.*s'", what, STR_ARG(p->rest))
                         : arena_printf(p->arena, "expected %s at the end of the condition", what);
    return false;
}

static bool take(Parser *p, const char *word) {
    scan_blanks(&p->rest);
    return !p->problem && scan_take(&p->rest, word);
}

/* feature = "true" | (letter | digit | "-" | "+" | "=" | "." | "_" | "{{" regex "}}")+ */
static bool parse_feature(Parser *p) {
    Text regex = {.arena = p->arena};
    const char *start = p->rest.data;
    while (p->rest.size) {
        char next = p->rest.data[0];
        if (scan_take(&p->rest, "{{")) {
            Str inner = scan_cut(&p->rest, scan_find(p->rest, "}}"));
            text_printf(&regex, "(?:%.*s)", STR_ARG(inner));
            if (!scan_take(&p->rest, "}}")) return expected(p, "'}}'");
        } else if (scan_is_name_part(next) || scan_is_one_of(next, "-+=.")) {
            text_printf(&regex, "[%c]", scan_cut(&p->rest, 1).data[0]);
        } else {
            break;
        }
    }
    if (!regex.size) return expected(p, "a feature");
    if (str_equal((Str){start, (size_t)(p->rest.data - start)}, STR("true"))) return true;
    bool is_present;
    const char *problem = lit_regex_finds(p->arena, str_of(arena_printf(p->arena, "^%s$", regex.data)),
                                          p->features, &is_present);
    if (!p->problem) p->problem = problem;
    return is_present;
}

static bool parse_any(Parser *p);

/* factor = {"!"} ("(" any ")" | feature) */
static bool parse_factor(Parser *p) {
    bool is_negated = false;
    while (take(p, "!")) is_negated = !is_negated;
    if (!take(p, "(")) return parse_feature(p) != is_negated;
    if (++p->depth > MAX_NESTING) return expected(p, "fewer parentheses");
    bool holds = parse_any(p);
    p->depth--;
    return (take(p, ")") || expected(p, "')'")) && holds != is_negated;
}

/* any = all {"||" all}, all = factor {"&&" factor} */
static bool parse_any(Parser *p) {
    bool any = false;
    do {
        bool all = true;
        do all &= parse_factor(p);
        while (take(p, "&&"));
        any |= all;
    } while (take(p, "||"));
    return any;
}

const char *lit_condition_evaluate(Arena *arena, Str text, const Words *features, bool *holds) {
    Parser p = {.arena = arena, .rest = text, .features = features};
    *holds = parse_any(&p);
    if (p.rest.size) expected(&p, "'&&', '||' or ','");
    return p.problem;
}
