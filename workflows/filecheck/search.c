/* PCRE2's usual matcher takes the first alternative that fits, and may take exponential time. Its automaton
 * finds every end of a match in one sweep, but no captures. So the automaton finds the match, and then where
 * each piece ends. Only a back reference needs the usual matcher. */
#include "workflows/filecheck/regex.h"

#include <pcre2.h>

enum { FIRST_WORKSPACE = 1 << 8, MAX_WORKSPACE = 1 << 22, MESSAGE_BYTES = 128 };

typedef struct {
    Arena *arena;
    Regex *regex;
    Str subject;
    pcre2_general_context *memory;
    pcre2_match_context *context;
    pcre2_match_data *found;
    int *workspace;
    size_t workspace_size;
    size_t start, end; /* of the match */
    bool has_end;
    bool *ends; /* or NULL. Where a run has come to its end, counted from `start`. */
    int error;
} Search;

static void *allocate(PCRE2_SIZE size, void *arena) { return arena_alloc(arena, size, 1); }
static void keep(void *block, void *arena) { (void)block, (void)arena; }

/* The pieces from `first` up to `end`, with a callout after them. NULL after an error. */
static pcre2_code *compile(Search *search, uint32_t first, uint32_t end) {
    const Regex *regex = search->regex;
    Text text = {.arena = search->arena};
    text_add(&text, STR("(*LF)"));
    for (uint32_t i = first; i < end; i++) {
        const RegexPiece *piece = &regex->pieces.items[i];
        size_t stop = i + 1 < regex->pieces.count ? piece[1].start : regex->translation.size;
        if (stop > piece->start && (piece->kind != PIECE_PARENTHESIS || regex->refers_back))
            text_add(&text, (Str){regex->translation.data + piece->start, stop - piece->start});
    }
    text_add(&text, STR("(?C)"));
    uint32_t options = PCRE2_MULTILINE | PCRE2_ALT_CIRCUMFLEX | PCRE2_NO_AUTO_POSSESS |
                       (regex->ignores_case ? PCRE2_CASELESS : 0);
    int error;
    PCRE2_SIZE offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)text.data, text.size, options, &error, &offset,
                                     pcre2_compile_context_create(search->memory));
    if (!code) search->error = error;
    return code;
}

static bool has_matched(Search *search, int result) {
    if (result < 0 && result != PCRE2_ERROR_NOMATCH) search->error = result;
    return result >= 0;
}

static bool run_automaton(Search *search, const pcre2_code *code, size_t from, uint32_t options) {
    while (code) {
        int result =
            pcre2_dfa_match(code, (PCRE2_SPTR)search->subject.data, search->subject.size, from, options,
                            search->found, search->context, search->workspace, search->workspace_size);
        if (result != PCRE2_ERROR_DFA_WSSIZE || search->workspace_size >= MAX_WORKSPACE)
            return has_matched(search, result);
        search->workspace_size *= 4;
        search->workspace = NEW_ARRAY(search->arena, int, search->workspace_size);
    }
    return false;
}

static int note_end(pcre2_callout_block *block, void *context) {
    Search *search = context;
    search->has_end |= block->current_position == search->end;
    if (search->ends) search->ends[block->current_position - search->start] = true;
    return 0;
}

/* The furthest that the piece can reach while those after it still come to the end of the match. */
static size_t piece_end(Search *search, uint32_t piece, size_t from) {
    const Regex *regex = search->regex;
    size_t width_after = 0;
    bool is_last = true;
    for (uint32_t i = piece + 1; i < regex->pieces.count && is_last; i++) {
        is_last = regex->pieces.items[i].kind != PIECE_VARIABLE;
        width_after += regex->pieces.items[i].width;
    }
    if (is_last) return search->end - width_after;
    bool *ends = search->ends = NEW_ARRAY(search->arena, bool, search->subject.size - search->start + 1);
    run_automaton(search, compile(search, piece, piece + 1), from, PCRE2_ANCHORED);
    search->ends = NULL;
    const pcre2_code *rest = compile(search, piece + 1, regex->pieces.count);
    for (size_t end = search->end; end > from; end--) {
        search->has_end = false;
        if (ends[end - search->start] && run_automaton(search, rest, end, PCRE2_ANCHORED) && search->has_end)
            return end;
    }
    return from;
}

static void place_captures(Search *search) {
    Regex *regex = search->regex;
    /* One byte more than the match, so that $ and the ends of words mean what they did. */
    if (search->subject.size > search->end) search->subject.size = search->end + 1;
    pcre2_set_callout(search->context, note_end, search);
    size_t at = search->start;
    uint32_t next = 0;
    FOR_EACH (capture, &regex->captures) {
        size_t from = at;
        for (; next < capture->end_piece && !search->error; next++) {
            const RegexPiece *piece = &regex->pieces.items[next];
            if (next == capture->first_piece) from = at;
            at = piece->kind == PIECE_VARIABLE ? piece_end(search, next, at) : at + piece->width;
        }
        capture->value = (Str){search->subject.data + from, at - from};
    }
}

/* Keeps the first way to the furthest end, and asks for the next way unless none can go further. */
static int keep_longest(pcre2_callout_block *block, void *context) {
    Search *search = context;
    if (search->has_end && block->current_position <= search->end) return 1;
    search->has_end = true;
    search->end = block->current_position;
    FOR_EACH (capture, &search->regex->captures) {
        const PCRE2_SIZE *span = block->offset_vector + 2 * (size_t)capture->group;
        capture->value = (Str){search->subject.data + span[0], span[1] - span[0]};
    }
    return search->end < search->subject.size &&
           (search->regex->may_span_lines || search->subject.data[search->end] != '\n');
}

static bool run_backtracking(Search *search, const pcre2_code *code, size_t from, uint32_t options) {
    return code &&
           has_matched(search, pcre2_match(code, (PCRE2_SPTR)search->subject.data, search->subject.size, from,
                                           options, search->found, search->context));
}

const char *regex_search(Regex *regex, Str subject, Str *match) {
    Arena *arena = regex->translation.arena;
    pcre2_general_context *memory = pcre2_general_context_create(allocate, keep, arena);
    Search search = {.arena = arena,
                     .regex = regex,
                     .subject = subject,
                     .memory = memory,
                     .context = pcre2_match_context_create(memory),
                     .found = pcre2_match_data_create(1, memory),
                     .workspace = NEW_ARRAY(arena, int, FIRST_WORKSPACE),
                     .workspace_size = FIRST_WORKSPACE};
    /* The automaton counts each place that it starts from against this limit. */
    if (!regex->refers_back) pcre2_set_match_limit(search.context, UINT32_MAX);
    *match = (Str){0};
    const pcre2_code *code = compile(&search, 0, regex->pieces.count);
    if ((regex->refers_back ? run_backtracking : run_automaton)(&search, code, 0, 0)) {
        const PCRE2_SIZE *span = pcre2_get_ovector_pointer(search.found);
        search.start = span[0];
        search.end = span[1];
        if (regex->refers_back) {
            pcre2_set_callout(search.context, keep_longest, &search);
            run_backtracking(&search, code, search.start, PCRE2_ANCHORED);
        } else {
            place_captures(&search);
        }
        *match = (Str){subject.data + search.start, search.end - search.start};
    }
    if (!search.error) return NULL;
    char *message = arena_alloc(arena, MESSAGE_BYTES, 1);
    pcre2_get_error_message(search.error, (PCRE2_UCHAR *)message, MESSAGE_BYTES);
    return message;
}
