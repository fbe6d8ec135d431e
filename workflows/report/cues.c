#include "workflows/report/cues.h"

#include "workflows/report/scan.h"

enum { WORDS_OF_A_HEADING = 4 };

static const struct {
    Role role;
    bool needs_heading;
    const char *words;
} cue_words[] = {
    {ROLE_INPUT, false, "before input original originally unoptimized unoptimised reproducer given consider"},
    {ROLE_INPUT, true, "src source from in orig old repro reduced testcase"},
    {ROLE_OUTPUT, false,
     "after afterwards output result results resulting gives give produces produce produced yields becomes "
     "became into emits generates optimized optimised transformed get got out"},
    {ROLE_OUTPUT, true, "tgt target to new bad wrong broken actual miscompiled incorrect adds"},
    {ROLE_EXPECTED, false, "expect expected"},
    {ROLE_EXPECTED, true, "good right correct fixed"},
};

static Role role_of_word(Str word, bool is_heading) {
    char buffer[SCAN_WORD_BYTES];
    word = scan_lowered(word, buffer);
    for (size_t i = 0; i < COUNT_OF(cue_words); i++)
        if ((is_heading || !cue_words[i].needs_heading) && scan_is_among(word, cue_words[i].words))
            return cue_words[i].role;
    return ROLE_NONE;
}

static Str last_sentence(Str prose) {
    prose = scan_trim(prose);
    size_t start = prose.size;
    while (start > 1 && !(prose.data[start - 1] == ' ' && scan_is_one_of(prose.data[start - 2], ".!?")))
        start--;
    return start > 1 ? str_after(prose, start) : prose;
}

/* Links, flags and quoted code are skipped: `-o out.ll` says nothing of what follows. */
static Str next_word(Str *rest) {
    while (rest->size) {
        size_t size = 0;
        while (scan_is_alnum(scan_at(*rest, size))) size++;
        bool is_skipped = scan_starts(*rest, "http") || scan_starts(*rest, " -");
        if (size && !is_skipped) {
            Str word = {rest->data, size};
            *rest = str_after(*rest, size);
            return word;
        }
        bool is_code = rest->data[0] == '`';
        *rest = str_after(*rest, 1);
        if (is_code) scan_take(rest, '`');
        if (is_skipped) *rest = str_after(*rest, scan_find(*rest, " "));
    }
    return STR("");
}

Cue report_cue(Str prose) {
    Str sentence = last_sentence(prose);
    if (scan_has(sentence, "opt ") && scan_has(sentence, " -") && !scan_has(sentence, "`")) return (Cue){0};
    size_t word_count = 0;
    for (Str rest = sentence; next_word(&rest).size;) word_count++;
    bool is_heading = word_count <= WORDS_OF_A_HEADING, is_about_time = false, has[ROLE_EXPECTED + 1] = {0};
    Role first = ROLE_NONE, last = ROLE_NONE;
    for (Str rest = sentence, word; (word = next_word(&rest)).size;) {
        Role role = role_of_word(word, is_heading);
        /* "results in", "from opt" and "to reproduce" name no side. */
        bool is_preposition = scan_is_among(word, "in from to To From In");
        if (is_preposition && (first || (word_count > 2 && rest.size > 1) || scan_has(rest, "repro")))
            role = ROLE_NONE;
        if (scan_is(word, "to") && rest.size <= 1) role = ROLE_OUTPUT;
        if (scan_is(word, "from") && rest.size <= strlen(" this:")) role = ROLE_INPUT;
        has[role] = true;
        is_about_time |= !first && scan_is_among(word, "Before After before originally Originally");
        if (!first) first = role;
        if (!scan_is(word, "this")) last = role;
    }
    if (has[ROLE_EXPECTED]) return (Cue){.role = ROLE_EXPECTED, .is_firm = is_heading};
    if (has[ROLE_INPUT] && has[ROLE_OUTPUT])
        return (Cue){last == ROLE_OUTPUT ? ROLE_OUTPUT : ROLE_NONE, false, last == ROLE_OUTPUT};
    return (Cue){first, first && (is_heading || (is_about_time && first == ROLE_INPUT)), last != ROLE_NONE};
}
