/* workflows/compiler/follow.h: checks each step of one compilation, from the front end's IR to that which
 * instruction selection gets. */
#pragma once

#include "workflows/compiler/rerun.h"
#include "workflows/steps.h"

typedef struct {
    const Pairing *pairing;
    const char *steps_folder; /* or NULL */
    uint64_t max_dump_bytes;
    uint32_t *workers; /* the checker's setting, if it is to follow the machine's load; or NULL */
} FollowOptions;

typedef struct {
    uint32_t step_count;
    bool met_trouble; /* that another try may not meet */
} Followed;

/* What cannot be seen or read is `unknown`, so there is no error. */
Followed compilation_follow(const Rerun *rerun, const FollowOptions *options, Checker *checker);
