#include "tools/mutate/cut.h"

#include "base/vec.h"

#include <ctype.h>
#include <stdlib.h>

enum { DRAWS = 400, FURTHEST_MOVE = 4 };

const char *with_line(const Cut *cut, const char *line) {
    return arena_printf(cut->arena, "%.*s%s%s", STR_ARG(cut->before), line, cut->after);
}

const char *spliced(const Cut *cut, const char *at, size_t removed, const char *added) {
    return arena_printf(cut->arena, "%.*s%s%s", (int)(at - cut->before.data), cut->before.data, added,
                        at + removed);
}

const char *with_change(const Cut *cut, const Change *changes, size_t count) {
    Str line = {cut->line.data, cut->line.size + 1};
    const Change *picked = NULL;
    for (uint32_t i = 0, seen = 0; i < count; i++)
        if (find_in(line, changes[i].from) && random_one_in(cut->random, ++seen)) picked = &changes[i];
    return picked ? spliced(cut, find_in(line, picked->from), strlen(picked->from), picked->to) : NULL;
}

const char *with_other_number(const Cut *cut, const char *openers) {
    static const long long steps[] = {1, -1, 1, -1, 4, 8, -8};
    const char *picked = NULL;
    uint32_t seen = 0;
    for (const char *at = cut->line.data + 1; at < cut->after; at++)
        if (strchr(openers, at[-1]) && isdigit((unsigned char)at[*at == '-']) &&
            random_one_in(cut->random, ++seen))
            picked = at;
    if (!picked) return NULL;
    char *end;
    unsigned long long number = strtoull(picked, &end, 0) + (unsigned long long)PICK(cut, steps);
    return spliced(cut, picked, (size_t)(end - picked), arena_printf(cut->arena, "%lld", (long long)number));
}

const char *moved_down(const Cut *cut) {
    const char *to = cut->after;
    for (uint32_t lines = 1 + random_below(cut->random, FURTHEST_MOVE); to && lines; lines--)
        to = strchr(to + 1, '\n');
    if (!to) return NULL;
    return arena_printf(cut->arena, "%.*s%.*s\n%.*s%s", STR_ARG(cut->before), (int)(to - cut->after),
                        cut->after, STR_ARG(cut->line), to);
}

const char *moved_up(const Cut *cut) {
    const char *start = cut->before.data, *to = cut->before.size ? cut->line.data - 1 : NULL;
    for (uint32_t lines = 1 + random_below(cut->random, FURTHEST_MOVE); to && lines; lines--)
        to = memrchr(start, '\n', (size_t)(to - start));
    if (!to) return NULL;
    return arena_printf(cut->arena, "%.*s\n%.*s%.*s%s", (int)(to - start), start, STR_ARG(cut->line),
                        (int)(cut->line.data - to), to, cut->after);
}

const char *any_mutation(Arena *arena, Random *random, const char *text, Str region,
                         const Mutation *mutations, size_t count) {
    VEC(Str) lines = {0};
    for (const char *end; (end = memchr(region.data, '\n', region.size));) {
        VEC_PUSH(arena, &lines, (Str){region.data, (size_t)(end - region.data)});
        region = str_after(region, (size_t)(end - region.data) + 1);
    }
    uint32_t total = 0;
    for (size_t i = 0; i < count; i++) total += mutations[i].weight;
    const char *result = NULL;
    for (uint32_t i = 0; i < DRAWS && lines.count && !result; i++) {
        Str line = lines.items[random_below(random, lines.count)];
        const Mutation *mutation = mutations;
        for (uint32_t lot = random_below(random, total); lot >= mutation->weight; mutation++)
            lot -= mutation->weight;
        result = mutation->apply(
            &(Cut){arena, random, {text, (size_t)(line.data - text)}, line, line.data + line.size});
    }
    return result;
}
