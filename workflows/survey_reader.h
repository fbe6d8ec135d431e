/* workflows/survey_reader.h: takes the dumps that a survey asked for out of their folder, as the tool runs.
 */
#pragma once

#include "workflows/survey.h"

/* Start with `{.survey = survey, .plain.stream = the standard error of the second run}`. */
typedef struct {
    Survey *survey;
    DumpReader plain; /* reads the dumps too, if the survey has no pipelines; dumps_close ends it */
    bool has_begun;
    bool has_strayed; /* the second run did not run the passes of the first */
    SurveyedPipeline *pipeline;
    char module_hash[32]; /* in the names of that pipeline's files */
    uint32_t started;     /* the pass whose dump is the next to look for, or 0 at the end */
    uint32_t accounted;   /* so many of the pipeline's runs lie before the last dump */
} SurveyReader;

/* As dumps_next. */
bool survey_next_dump(SurveyReader *reader, Arena *arena, Dump *dump);
/* The module that the last pipeline left, as the dump that follows all others. */
Dump survey_last_dump(SurveyReader *reader, Arena *arena, Str text);

/* The 7 of " Running pass 7 SROAPass on f", or 0 for any other line. `rest` is what follows it. */
unsigned long started_pass(const char *line, const char **rest);
