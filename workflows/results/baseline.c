#include "workflows/results/baseline.h"

#include "ir/read.h"
#include "workflows/display.h"
#include "workflows/files.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

#define BLANKS " \t\r"

enum { VERSION = 1, FINGERPRINT_DIGITS = 16, STALE_ENTRIES_SHOWN = 10 };

struct BaselineEntry {
    uint64_t fingerprint;
    bool is_invalid, is_claimed;
    Str description; /* for the reader alone */
    Str comments;    /* the whole lines above it */
    uint32_t line;
};

typedef struct {
    Arena *arena;
    const Source *source;
    const char *at;
    Diag *diag;
} Reader;

static Str take_word(Reader *r) {
    r->at += strspn(r->at, BLANKS);
    Str word = {r->at, strcspn(r->at, BLANKS "\n")};
    r->at += word.size;
    return word;
}

static Str take_rest_of_line(Reader *r) {
    r->at += strspn(r->at, BLANKS);
    Str rest = {r->at, strcspn(r->at, "\n")};
    r->at += rest.size + (r->at[rest.size] != '\0');
    while (rest.size && strchr(BLANKS, rest.data[rest.size - 1])) rest.size--;
    return rest;
}

static bool fail_at(const Reader *r, Str word, const char *message) {
    return diag_error(r->diag, r->source, location_at((size_t)(word.data - r->source->text.data)), "%s",
                      message);
}

/* Skips empty lines too. Counts the lines in `line`. */
static Str take_comments(Reader *r, uint32_t *line) {
    Text comments = {.arena = r->arena};
    for (char first; (first = r->at[strspn(r->at, BLANKS)]) == '\n' || first == '#'; ++*line) {
        Str comment = take_rest_of_line(r);
        if (comment.size) text_printf(&comments, "%.*s\n", STR_ARG(comment));
    }
    r->at += strspn(r->at, BLANKS);
    return text_str(&comments);
}

/* head = "lockstep" "baseline" version */
static bool read_head(Reader *r) {
    Str first = take_word(r), second = take_word(r), version = take_word(r), rest = take_rest_of_line(r);
    if (!str_equal(first, STR("lockstep")) || !str_equal(second, STR("baseline")))
        return fail_at(r, first, "a baseline starts with 'lockstep baseline 1'; --write-baseline makes one");
    if (!str_equal(version, str_of(arena_printf(r->arena, "%d", VERSION))))
        return fail_at(r, version, "this lockstep reads baselines of version 1; --write-baseline makes one");
    return !rest.size || fail_at(r, rest, "expected the end of the line");
}

/* entry = ("invalid" | "unproved") fingerprint description */
static bool read_entry(Reader *r, BaselineEntry *entry) {
    Str kind = take_word(r), digits = take_word(r);
    entry->is_invalid = str_equal(kind, STR("invalid"));
    if (str_starts_with(kind, STR("<<<<<<<"))) return fail_at(r, kind, "a merge left a conflict here");
    if (!entry->is_invalid && !str_equal(kind, STR("unproved")))
        return fail_at(r, kind, "expected 'invalid', 'unproved', or a comment that starts with #");
    if (digits.size != FINGERPRINT_DIGITS || strspn(digits.data, "0123456789abcdefABCDEF") != digits.size)
        return fail_at(r, digits, "expected a fingerprint of 16 hexadecimal digits");
    entry->fingerprint = strtoull(digits.data, NULL, 16);
    entry->description = take_rest_of_line(r);
    return true;
}

static uint64_t key_of(uint64_t fingerprint, bool is_invalid) {
    return hash_combine(fingerprint, is_invalid);
}

static BaselineEntry *find_entry(const Baseline *baseline, uint64_t fingerprint, bool is_invalid) {
    return intmap_get_pointer(&baseline->by_fingerprint, key_of(fingerprint, is_invalid));
}

/* The first of equal entries stays. */
static void add_entry(Arena *arena, Baseline *baseline, BaselineEntry *entry) {
    if (find_entry(baseline, entry->fingerprint, entry->is_invalid)) return;
    intmap_put_pointer(arena, &baseline->by_fingerprint, key_of(entry->fingerprint, entry->is_invalid),
                       entry);
    VEC_PUSH(arena, &baseline->entries, entry);
}

bool baseline_read(Arena *arena, const char *path, Baseline *baseline, Diag *diag) {
    *baseline = (Baseline){.path = file_label(path)};
    Str bytes;
    const Source *source =
        file_read(arena, path, &bytes, diag) ? source_from_bytes(arena, baseline->path, bytes, diag) : NULL;
    if (!source) return false;
    Reader r = {arena, source, source->text.data, diag};
    uint32_t line = 1;
    baseline->opening_comments = take_comments(&r, &line);
    if (!read_head(&r)) return false;
    for (;;) {
        line++;
        Str comments = take_comments(&r, &line);
        if (r.at == source->text.data + source->text.size) {
            baseline->closing_comments = comments;
            return true;
        }
        BaselineEntry *entry = NEW(arena, BaselineEntry);
        *entry = (BaselineEntry){.comments = comments, .line = line};
        if (!read_entry(&r, entry)) return false;
        add_entry(arena, baseline, entry);
    }
}

bool baseline_claim(Baseline *baseline, const Record *record) {
    /* A known miscompile is no worse for having run out of time today. */
    BaselineEntry *entry =
        record_is_unproved(record) ? find_entry(baseline, record->fingerprint, false) : NULL;
    if (!entry) entry = find_entry(baseline, record->fingerprint, true);
    if (entry) entry->is_claimed = true;
    return entry != NULL;
}

void baseline_mention_stale(Arena *arena, const Baseline *baseline) {
    uint32_t count = 0;
    FOR_EACH (entry, &baseline->entries)
        if (!(*entry)->is_claimed && count++ < STALE_ENTRIES_SHOWN)
            print_message(arena_printf(arena,
                                       "%s:%u:1: note: this entry is stale, as no verdict matches it: %.*s\n",
                                       baseline->path, (*entry)->line, STR_ARG((*entry)->description)));
    if (count > STALE_ENTRIES_SHOWN)
        print_message(
            arena_printf(arena, "lockstep: note: '%s' has %u stale entries in all\n", baseline->path, count));
}

static BaselineEntry *entry_for(Arena *arena, const Record *record) {
    Text plain = {.arena = arena}, description = {.arena = arena};
    text_printf(&plain, "%s: %s", record->file, record->shown);
    if (record->pass) text_printf(&plain, ", by %s", record->pass);
    if (record->fault) text_printf(&plain, " (%s)", record->known ? record->known : record->fault);
    add_escaped(&description, text_str(&plain), "");
    BaselineEntry *entry = NEW(arena, BaselineEntry);
    *entry = (BaselineEntry){.fingerprint = record->fingerprint,
                             .is_invalid = record->outcome == OUTCOME_INVALID,
                             .description = text_str(&description)};
    return entry;
}

static int compare_entries(const void *first, const void *second) {
    const BaselineEntry *a = *(const BaselineEntry *const *)first, *b = *(const BaselineEntry *const *)second;
    if (a->is_invalid != b->is_invalid) return a->is_invalid ? -1 : 1;
    int order = strcmp(a->description.data, b->description.data);
    return order ? order : (a->fingerprint > b->fingerprint) - (a->fingerprint < b->fingerprint);
}

void baseline_add(Text *out, const Records *records, const char *earlier_path) {
    Arena *arena = out->arena;
    Baseline earlier = {0}, found = {0}, distinct = {0};
    struct stat info;
    /* What comes before a fault in it is still of use. */
    if (stat(earlier_path, &info) == 0 && S_ISREG(info.st_mode))
        baseline_read(arena, earlier_path, &earlier, &(Diag){.arena = arena});
    FOR_EACH (record, records)
        if (record->is_finding) VEC_PUSH(arena, &found.entries, entry_for(arena, record));
    if (found.entries.count)
        qsort(found.entries.items, found.entries.count, sizeof *found.entries.items, compare_entries);
    FOR_EACH (entry, &found.entries) add_entry(arena, &distinct, *entry);

    text_printf(out, "%.*slockstep baseline %d\n", STR_ARG(earlier.opening_comments), VERSION);
    FOR_EACH (entry, &distinct.entries) {
        const BaselineEntry *old = find_entry(&earlier, (*entry)->fingerprint, (*entry)->is_invalid);
        if (old) text_add(out, old->comments);
        text_printf(out, "%-8s %016" PRIx64 " %s\n", (*entry)->is_invalid ? "invalid" : "unproved",
                    (*entry)->fingerprint, (*entry)->description.data);
    }
    text_add(out, earlier.closing_comments);
}
