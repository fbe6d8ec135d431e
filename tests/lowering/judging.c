#include "tests/lowering/judging.h"

Lowered must_read_lowered(Arena *arena, MachineKind machine, const Module *module, const char *assembly) {
    AsmDialect dialect = machine == MACHINE_X86_64 ? DIALECT_ATT : DIALECT_AMDGPU;
    Diag diag = {.arena = arena};
    const Source *source = assembly_source(arena, "t.s", str_of(assembly), dialect, &diag);
    const Assembly *read = source ? assembly_read(arena, source, dialect, &diag) : NULL;
    const Lowering *lowering = read ? lowering_for(arena, machine, module, read, &diag) : NULL;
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

void assert_only_right_twins_are_proved(Arena *arena, const Twins *twins, size_t count,
                                        TwinJudge verdict_of) {
    for (const Twins *pair = twins; pair < twins + count; pair++) {
        Verdict right = verdict_of(arena, pair, pair->right, RUNG_NONE),
                unsampled = verdict_of(arena, pair, pair->wrong, RUNG_SAMPLES);
        if (right.outcome != OUTCOME_VALID)
            fail_msg("%s: the right one is not proved: %s", pair->name, said(&right));
        if (unsampled.outcome == OUTCOME_VALID) fail_msg("%s: the wrong one is proved", pair->name);
        if (!pair->is_refuted) continue;
        Verdict wrong = verdict_of(arena, pair, pair->wrong, RUNG_NONE);
        if (wrong.outcome != OUTCOME_INVALID)
            fail_msg("%s: the wrong one is not refuted: %s", pair->name, said(&wrong));
    }
}
