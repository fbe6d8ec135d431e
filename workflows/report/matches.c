/* What the text itself ties together is paired first: sides, arrows, dumps and names such as @src. The
 * versions of a name that remain are taken two by two, unless the words before them say otherwise. */
#include "workflows/report/matches.h"

#include <stdlib.h>

/* In a larger one, as in a log, a function that is unchanged gets no verdict. */
enum { ENTITIES_OF_A_SMALL_MODULE = 32 };

typedef struct Version {
    const Entity *function;
    struct Version *earlier, *later; /* of the same name */
    uint64_t signature;
    bool is_source, is_target, is_restated;
} Version;

typedef struct {
    Arena *arena;
    Matches matches;
    Version *versions;
    uint32_t count;
    StrMap latest; /* by name */
    IntMap seen_pairs;
    Match idle; /* a step of a log that changed nothing */
} Matcher;

Str report_source_name(Arena *arena, Str name) {
    static const char *const marks[][2] = {{"tgt", "src"}, {"after", "before"},       {"target", "source"},
                                           {"dst", "src"}, {"optimized", "original"}, {"output", "input"}};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        size_t size = strlen(marks[i][0]);
        if (scan_starts(str_after(name, 1), marks[i][0]))
            return str_of(arena_printf(arena, "@%s%.*s", marks[i][1], STR_ARG(str_after(name, 1 + size))));
        if (scan_ends(name, marks[i][0]))
            return str_of(arena_printf(arena, "%.*s%s", (int)(name.size - size), name.data, marks[i][1]));
    }
    return STR("");
}

static bool is_paired(const Version *version) { return version->is_source || version->is_target; }
static const Snippet *snippet_of(const Version *version) { return version->function->snippet; }
static Cue cue_of(const Version *version) { return snippet_of(version)->cue; }
static uint64_t whole_hash(const Entity *function) {
    return hash_combine(function->hash, function->snippet->context_hash);
}

static void add_pair(Matcher *m, Version *source, Version *target, Str pass, const char *assumption) {
    source->is_source = target->is_target = true;
    Match match = {
        .source = source->function, .target = target->function, .pass = pass, .assumption = assumption};
    uint64_t from = whole_hash(match.source), to = whole_hash(match.target), key = hash_combine(from, to);
    const Snippet *snippet = match.target->snippet;
    if (from == to &&
        (snippet->dump || snippet->sides || snippet->entities.count > ENTITIES_OF_A_SMALL_MODULE)) {
        m->idle = match;
    } else if (!intmap_get(&m->seen_pairs, key) && m->matches.pairs.count <= MAX_REPORT_PAIRS) {
        intmap_put(m->arena, &m->seen_pairs, key, 1);
        VEC_PUSH(m->arena, &m->matches.pairs, match);
    }
}

static uint64_t signature_of(const Entity *function) {
    uint64_t hash = 0;
    const Lexeme *body = report_function_body(function);
    for (const Lexeme *at = function->lexemes; at < body; at++) {
        if (lexeme_is_among(at, "range byval sret personality") && at[1].span) at = lexeme_past(at + 1) - 1;
        if (report_is_type_word(at->text))
            hash = hash_combine(hash, hash_bytes(at->text.data, at->text.size));
    }
    return hash;
}

static Version *partner_by_name(Matcher *m, const Version *target) {
    Str name = report_source_name(m->arena, target->function->name);
    return name.size ? strmap_get(&m->latest, name) : NULL;
}

static void pair_in_log(Matcher *m, Version *earlier, Version *version) {
    const Snippet *before = snippet_of(earlier), *after = snippet_of(version);
    if (after->dump == DUMP_AFTER) {
        /* Between two dumps of one kind, other passes may have run unseen. */
        bool is_known =
            before->dump == DUMP_AFTER || !before->pass.size || str_equal(before->pass, after->pass);
        add_pair(m, earlier, version, is_known ? after->pass : STR(""), NULL);
    } else if (before->dump == DUMP_BEFORE) {
        add_pair(m, earlier, version, before->pass, NULL);
    } else if (!earlier->is_target && str_equal(before->pass, after->pass) && !version->later) {
        add_pair(m, version, earlier, before->pass, NULL);
    } else if (earlier->function->hash != version->function->hash) {
        add_pair(m, earlier, version, STR(""), NULL);
    }
}

static void pair_what_is_tied(Matcher *m, Version *version) {
    const Snippet *snippet = snippet_of(version);
    Version *earlier = version->earlier, *partner = partner_by_name(m, version);
    Version *previous = version > m->versions ? version - 1 : NULL;
    if (snippet->is_second_side && earlier && snippet_of(earlier)->sides == snippet->sides) {
        add_pair(m, earlier, version, snippet->is_in_columns ? STR("") : snippet->pass,
                 snippet->is_in_columns
                     ? "the left column is the input, and no line of the columns was cut short"
                     : NULL);
    } else if (snippet->continues_previous && earlier && snippet_of(earlier) == snippet->previous) {
        add_pair(m, earlier, version, STR(""), NULL);
    } else if (snippet->dump && earlier && snippet_of(earlier)->dump) {
        pair_in_log(m, earlier, version);
    } else if (partner && (!partner->is_source || !earlier || !snippet->follows_arrow ||
                           snippet->continues_previous || snippet_of(partner) != snippet_of(earlier))) {
        add_pair(m, partner, version, STR(""), NULL);
    } else if (snippet->continues_previous && previous &&
               previous->function == snippet->previous->last_code &&
               !strmap_get(&snippet->by_name, previous->function->name)) {
        add_pair(m, previous, version, STR(""), NULL);
    }
}

/* The versions of one name that are not yet paired. */
typedef struct {
    Version *pending, *last_source;
    uint32_t left; /* the one at hand included */
    IntMap seen;
} Sequence;

static Version *next_unpaired(Version *version) {
    while (version && is_paired(version)) version = version->later;
    return version;
}

static bool is_firmly(const Version *version, Role role) {
    return cue_of(version).role == role && cue_of(version).is_firm;
}

static bool is_in_reverse(const Sequence *s, const Version *first, const Version *second) {
    Role first_role = cue_of(first).role, second_role = cue_of(second).role;
    if (s->left % 2 == 0 || second_role == ROLE_OUTPUT || snippet_of(second)->follows_arrow) return false;
    if (first_role == ROLE_OUTPUT) return second_role == ROLE_INPUT || cue_of(first).is_firm;
    return first_role == ROLE_NONE && is_firmly(second, ROLE_INPUT);
}

/* Whether the words leave the order in doubt, or say that both are outputs. */
static const char *assumption_on(Arena *arena, const Version *source, const Version *target) {
    uint32_t line = source->function->lines->number;
    if (is_firmly(source, ROLE_EXPECTED) || is_firmly(source, ROLE_OUTPUT))
        return arena_printf(arena, "the version at line %u is right, and the other must refine it", line);
    bool hints_at_reverse = cue_of(source).role == ROLE_OUTPUT || cue_of(target).role == ROLE_INPUT;
    if (source > target || (hints_at_reverse && cue_of(target).role != ROLE_OUTPUT))
        return arena_printf(arena, "the function at line %u is the input", line);
    return NULL;
}

static void pair_in_sequence(Matcher *m, Sequence *s, Version *source, Version *target) {
    add_pair(m, source, target, snippet_of(target)->pass, assumption_on(m->arena, source, target));
    s->last_source = source;
    s->pending = NULL;
}

static void take_version(Matcher *m, Sequence *s, Version *version, const Version *next) {
    Cue cue = cue_of(version);
    bool is_odd = (s->left + (s->pending != NULL)) % 2,
         is_output = cue.role == ROLE_OUTPUT || cue.role == ROLE_EXPECTED;
    bool next_is_output = next && cue_of(next).role == ROLE_OUTPUT;
    if (intmap_get(&s->seen, version->function->hash) && is_odd &&
        !(s->pending && is_firmly(version, ROLE_OUTPUT))) {
        version->is_restated = true;
    } else if (!s->pending) {
        bool is_another_output =
            snippet_of(version)->follows_arrow ||
            (is_output && (is_odd || (cue.is_firm && next_is_output && cue_of(next).is_firm)));
        if (s->last_source && is_another_output && s->last_source->signature == version->signature)
            pair_in_sequence(m, s, s->last_source, version);
        else
            s->pending = version;
    } else if (is_in_reverse(s, s->pending, version)) {
        pair_in_sequence(m, s, version, s->pending);
    } else if ((next && !is_output && is_odd && snippet_of(version)->follows_prose &&
                (next_is_output || cue.role == ROLE_INPUT)) ||
               (is_firmly(version, ROLE_INPUT) && cue_of(s->pending).role == ROLE_INPUT) ||
               (!is_output && s->pending->signature != version->signature)) {
        s->pending = version;
    } else {
        pair_in_sequence(m, s, s->pending, version);
    }
}

static void pair_by_order(Matcher *m, Version *first) {
    Sequence s = {0};
    for (const Version *version = first; version; version = version->later) s.left += !is_paired(version);
    for (Version *version = first; version; version = version->later) {
        if (!is_paired(version)) {
            take_version(m, &s, version, next_unpaired(version->later));
            s.left--;
        } else if (version->is_source && !snippet_of(version)->is_dialect) {
            s.last_source = version;
        }
        intmap_put(m->arena, &s.seen, version->function->hash, 1);
    }
}

/* @tgt above its @src, and neighbours of one signature that the words call an input and an output. */
static void pair_leftovers(Matcher *m) {
    for (Version *version = m->versions; version < m->versions + m->count; version++) {
        if (is_paired(version) || version->is_restated) continue;
        Version *partner = partner_by_name(m, version), *previous = version - (version > m->versions);
        if (partner && !partner->is_source)
            add_pair(m, partner, version, STR(""), NULL);
        else if (!is_paired(previous) && snippet_of(previous) != snippet_of(version) &&
                 cue_of(version).role == ROLE_OUTPUT &&
                 (cue_of(version).is_firm || cue_of(previous).role == ROLE_INPUT) &&
                 previous->signature == version->signature)
            add_pair(m, previous, version, STR(""), "the two functions are one, under two names");
    }
}

static int by_position(const void *a, const void *b) {
    const Match *left = a, *right = b;
    return (left->target->position > right->target->position) -
           (left->target->position < right->target->position);
}

Matches report_match(Arena *arena, const Snippets *snippets) {
    Matcher m = {.arena = arena, .versions = NEW_ARRAY(arena, Version, snippets->code.count + 1)};
    StrMap last = {0};
    FOR_EACH (code, &snippets->code) {
        if ((*code)->kind != LINE_DEFINE) continue;
        Version *version = &m.versions[m.count++];
        *version = (Version){
            .function = *code, .signature = signature_of(*code), .earlier = strmap_get(&last, (*code)->name)};
        if (version->earlier) version->earlier->later = version;
        strmap_put(arena, &last, (*code)->name, version);
    }
    Version *end = m.versions + m.count;
    for (Version *version = m.versions; version < end; version++) {
        pair_what_is_tied(&m, version);
        strmap_put(arena, &m.latest, version->function->name, version);
    }
    for (Version *version = m.versions; version < end; version++)
        if (!version->earlier) pair_by_order(&m, version);
    pair_leftovers(&m);
    for (Version *version = m.versions; version < end; version++)
        if (!is_paired(version) && !version->is_restated) VEC_PUSH(arena, &m.matches.lone, version->function);
    report_match_fragments(arena, snippets, &m.matches);
    if (!m.matches.pairs.count && m.idle.source) VEC_PUSH(arena, &m.matches.pairs, m.idle);
    if (m.matches.pairs.count)
        qsort(m.matches.pairs.items, m.matches.pairs.count, sizeof(Match), by_position);
    return m.matches;
}
