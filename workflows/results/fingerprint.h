/* workflows/results/fingerprint.h: what makes a finding the same one in another run. Baselines store these
 * numbers, so a change to them needs a new version of that format. */
#pragma once

#include "workflows/job.h"

/* Of the function's name, the pass, and the code on both sides. It does not depend on the step's number, the
 * file, debug information, the numbers of metadata, or the names of values, blocks and private variables. */
uint64_t job_fingerprint(const Job *job);
