#include "passes/manager/pipeline.h"

#define EARLY "lower-expect,simplifycfg,sroa,instcombine,simplifycfg,"

const char *pipeline_of_level(uint32_t level) {
    static const char *const levels[HIGHEST_LEVEL + 1] = {
        "", EARLY "sccp,dse,dce",
        EARLY "inline,sroa,gvn,instcombine,simplifycfg,loop-simplify,loop-rotate,licm,indvars,loop-deletion,"
              "gvn,sccp,memcpyopt,dse,instcombine,simplifycfg,dce,globaldce"};
    return levels[level];
}

static bool is_one_of(Str word, const char *const *words) {
    for (; *words; words++)
        if (str_equal(word, str_of(*words))) return true;
    return false;
}

static PipelineError error_at(Str word, const char *problem) {
    return (PipelineError){.problem = problem, .word = word};
}

static PipelineError add_item(Arena *arena, Str name, Str parameters, Pipeline *pipeline) {
    static const char *const requests[] = {"require", "invalidate", "verify", NULL};
    /* These choose between ways to the same end, or turn on checks. */
    static const char *const idle_parameters[] = {"",
                                                  "<>",
                                                  "<modify-cfg>",
                                                  "<preserve-cfg>",
                                                  "<no-verify-fixpoint>",
                                                  "<verify-fixpoint>",
                                                  "<allowspeculation>",
                                                  NULL};
    Str whole = {name.data, name.size + parameters.size};
    if (is_one_of(name, requests)) return (PipelineError){0};
    if (str_equal(name, STR("default"))) {
        for (uint32_t level = 0; level <= HIGHEST_LEVEL; level++)
            if (str_equal(parameters, str_of(arena_printf(arena, "<O%u>", level))))
                return pipeline_parse(arena, pipeline_of_level(level), pipeline);
        return error_at(whole, "lockstep's own pipelines are O0, O1 and O2, not");
    }
    const Pass *pass = pass_named(name);
    if (!pass) return (PipelineError){"unknown pass", name, true};
    if (!is_one_of(parameters, idle_parameters))
        return error_at(whole, "lockstep's own passes take no parameters, as in");
    VEC_PUSH(arena, pipeline, pass);
    return (PipelineError){0};
}

/* pipeline = item ("," item)*;  item = name ["<" parameters ">"] ["(" pipeline ")"] */
PipelineError pipeline_parse(Arena *arena, const char *text, Pipeline *pipeline) {
    static const char *const adaptors[] = {"module", "cgscc", "function", "loop", "loop-mssa", NULL};
    uint32_t depth = 0;
    for (const char *at = text; *(at += strspn(at, ", \t\n"));) {
        if (*at == ')') {
            if (!depth--) return error_at(str_of(text), "unbalanced brackets in");
            at++;
            continue;
        }
        Str name = {at, strcspn(at, ",<() \t\n")}, parameters = {at + name.size, 0};
        if (*parameters.data == '<') {
            const char *end = strchr(parameters.data, '>');
            if (!end) return error_at(str_of(text), "unbalanced brackets in");
            parameters.size = (size_t)(end + 1 - parameters.data);
        }
        at = parameters.data + parameters.size;
        if (*at == '(' && !is_one_of(name, adaptors)) return error_at(name, "unknown adaptor");
        PipelineError error = *at == '(' ? (PipelineError){0} : add_item(arena, name, parameters, pipeline);
        if (error.problem) return error;
        depth += *at == '(';
        at += *at == '(';
    }
    return depth ? error_at(str_of(text), "unbalanced brackets in") : (PipelineError){0};
}
