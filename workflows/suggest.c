#include "workflows/suggest.h"

enum { LONGEST_WORD = 32 };

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

/* Letters added, dropped, changed, or swapped with a neighbour. */
static size_t edit_distance(Str a, Str b) {
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a.size; i++)
        for (size_t j = 0; j <= b.size; j++) {
            cost[i][j] = i + j;
            if (!i || !j) continue;
            size_t changed = cost[i - 1][j - 1] + (a.data[i - 1] != b.data[j - 1]);
            cost[i][j] = least(changed, least(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a.data[i - 1] == b.data[j - 2] && a.data[i - 2] == b.data[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    return cost[a.size][b.size];
}

void suggestion_consider(Suggestion *suggestion, const char *candidate) {
    Str word = suggestion->word, name = str_of(candidate);
    if (word.size > LONGEST_WORD || name.size > LONGEST_WORD) return;
    size_t distance = edit_distance(word, name), allowed = word.size > 5 ? 2 : word.size > 2;
    bool is_near = distance <= allowed || (word.size > 3 && str_starts_with(name, word));
    if (!is_near || (suggestion->best && suggestion->distance <= distance)) return;
    suggestion->best = candidate;
    suggestion->distance = distance;
}
