/* tools/mutate/cut.h: a text that is cut round one of its lines, and the changes that suit any language. */
#pragma once

#include "base/random.h"
#include "base/text.h"

/* The line has no line ending. */
typedef struct {
    Arena *arena;
    Random *random;
    Str before, line;
    const char *after;
} Cut;

typedef struct {
    const char *from, *to;
} Change;

/* `apply` gives the whole text, or NULL for a line that it does not suit. */
typedef struct {
    const char *(*apply)(const Cut *cut);
    uint32_t weight;
} Mutation;

#define PICK(cut, array) ((array)[random_below((cut)->random, COUNT_OF(array))])

static inline const char *find_in(Str line, const char *part) {
    return memmem(line.data, line.size, part, strlen(part));
}

const char *with_line(const Cut *cut, const char *line);
const char *spliced(const Cut *cut, const char *at, size_t removed, const char *added);
/* One of the changes that fit. Each may reach into the line's ending. */
const char *with_change(const Cut *cut, const Change *changes, size_t count);
/* A number that stands after one of `openers` is moved a little. */
const char *with_other_number(const Cut *cut, const char *openers);
/* Past a few lines, perhaps into another block. */
const char *moved_down(const Cut *cut);
const char *moved_up(const Cut *cut);

/* Applies one mutation to one of the whole lines of `region`, which is part of `text`. NULL if none suits. */
const char *any_mutation(Arena *arena, Random *random, const char *text, Str region,
                         const Mutation *mutations, size_t count);
