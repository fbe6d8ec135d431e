#include "tests/lowering/judging.h"

Lowered must_read_lowered(Arena *arena, const Module *module, const char *assembly) {
    Diag diag = {.arena = arena};
    const Source *source = assembly_source(arena, "t.s", str_of(assembly), DIALECT_ATT, &diag);
    const Assembly *read = source ? assembly_read(arena, source, DIALECT_ATT, &diag) : NULL;
    const Lowering *lowering = read ? lowering_new(arena, module, read, &diag) : NULL;
    if (!lowering) fail_msg("%s", diag.message);
    return (Lowered){module, lowering};
}

Verdict judged(Arena *arena, Lowered lowered, const Function *function, Rung off) {
    CheckOptions options = {
        .timeout = 120, .work = off == RUNG_NONE ? 2000 : 40, .rung_is_off[RUNG_Z3] = true};
    options.rung_is_off[off] = true;
    return check_lowering(arena, lowered.lowering, &function->global, &options);
}

const char *said(const Verdict *verdict) {
    return verdict->machine_example ? verdict->machine_example->headline
           : verdict->reason        ? verdict->reason
           : verdict->lack          ? verdict->lack
                                    : "";
}
