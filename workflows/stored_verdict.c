#include "workflows/stored_verdict.h"

#include "workflows/reproduce/extract.h"

/* Only this build reads it. The reason, the warning and the assumptions follow, each with its NUL. */
typedef struct {
    Outcome outcome;
    uint32_t bound, assumption_count;
    bool bounds_vscale;
    CheckStats stats;
} Head;

void cache_key_add_options(CacheKey *key, const CheckOptions *options) {
    const uint64_t numbers[] = {options->work,
                                options->source_unroll,
                                options->target_unroll,
                                options->no_undef_inputs,
                                options->no_poison_inputs,
                                options->explains,
                                options->may_be_interprocedural,
                                options->may_know_globals};
    cache_key_add(key, (Str){(const char *)numbers, sizeof numbers});
    cache_key_add(key, (Str){(const char *)&options->timeout, sizeof options->timeout});
    cache_key_add(key, (Str){(const char *)options->rung_is_off, sizeof options->rung_is_off});
}

typedef struct {
    Arena *arena;
    const char *folder;
    const Function *source, *target;
    const CheckOptions *options;
    CacheKey key;
    bool was_asked, was_found;
} Lookup;

static CacheKey key_of(const Lookup *lookup) {
    const Function *source = lookup->source, *target = lookup->target;
    CacheKey key = cache_key_start("pair");
    cache_key_add_options(&key, lookup->options);
    cache_key_add_number(&key, source->global.module == target->global.module);
    cache_key_add(&key, source->global.value.name);
    cache_key_add(&key, target->global.value.name);
    Arena scratch = {0};
    ExtractedPair pair = pair_extracted(&scratch, source, target);
    for (Side side = 0; side < SIDE_COUNT; side++) cache_key_add(&key, pair.texts[side]);
    arena_free(&scratch);
    return key;
}

/* NULL for an empty one. */
static const char *take_text(Str *bytes) {
    const char *text = bytes->data;
    *bytes = str_after(*bytes, strlen(text) + 1);
    return text[0] ? text : NULL;
}

static bool recall(void *context, Verdict *verdict) {
    Lookup *lookup = context;
    Arena *arena = lookup->arena;
    lookup->key = key_of(lookup);
    lookup->was_asked = true;
    Str bytes;
    Head head;
    if (!cache_get(arena, lookup->folder, lookup->key, &bytes)) return false;
    memcpy(&head, bytes.data, sizeof head);
    bytes = str_after(bytes, sizeof head);
    *verdict = (Verdict){.outcome = head.outcome,
                         .bound = head.bound,
                         .bounds_vscale = head.bounds_vscale,
                         .stats = head.stats,
                         .met_its_limit = head.outcome == OUTCOME_UNKNOWN};
    verdict->reason = take_text(&bytes);
    verdict->warning = take_text(&bytes);
    for (uint32_t i = 0; i < head.assumption_count; i++)
        VEC_PUSH(arena, &verdict->assumptions, take_text(&bytes));
    while (bytes.size) strmap_put(arena, &verdict->opened_callees, str_of(take_text(&bytes)), arena);
    return lookup->was_found = true;
}

static void add_text(Text *out, const char *text) {
    text_add(out, str_of(text ? text : ""));
    text_add_char(out, '\0');
}

static void store(const char *folder, CacheKey key, const Function *target, const Verdict *verdict) {
    /* The other reasons cite lines, which may have moved, or are quick to find again. */
    if (verdict->outcome == OUTCOME_INVALID ||
        (verdict->outcome == OUTCOME_UNKNOWN && !verdict->met_its_limit))
        return;
    Arena scratch = {0};
    Head *head = NEW(&scratch, Head);
    head->outcome = verdict->outcome;
    head->bound = verdict->bound;
    head->assumption_count = verdict->assumptions.count;
    head->bounds_vscale = verdict->bounds_vscale;
    head->stats = verdict->stats;
    Text bytes = {.arena = &scratch};
    text_add(&bytes, (Str){(const char *)head, sizeof *head});
    add_text(&bytes, verdict->reason);
    add_text(&bytes, verdict->warning);
    FOR_EACH (assumption, &verdict->assumptions) add_text(&bytes, *assumption);
    FOR_EACH (function, &target->global.module->functions) {
        Str name = (*function)->global.value.name;
        if (strmap_get(&verdict->opened_callees, name)) add_text(&bytes, str_copy(&scratch, name).data);
    }
    cache_put(folder, key, text_str(&bytes));
    arena_free(&scratch);
}

Verdict check_pair_stored(Arena *arena, const char *folder, const Function *source, const Function *target,
                          const CheckOptions *options, bool *is_cached) {
    Lookup lookup = {arena, folder, source, target, .options = options};
    CheckOptions recalling = *options;
    /* A new convention is right only if all the callers take it too, and the key does not hold those. */
    if (folder && !options->explains && str_equal(source->convention, target->convention))
        recalling.recall = recall;
    recalling.recall_context = &lookup;
    Verdict verdict = check_pair(arena, source, target, &recalling);
    if (lookup.was_asked && !lookup.was_found) store(folder, lookup.key, target, &verdict);
    *is_cached = lookup.was_found;
    return verdict;
}
