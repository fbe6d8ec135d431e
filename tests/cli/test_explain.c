#include "tests/cli/program.h"
#include "tests/cli/samples.h"

static void new_poison_is_traced_to_its_flag(void **state) {
    write_i8_pair(state, "%nsw = add i8 %x, 1\n  %r = xor i8 %nsw, 1",
                  "%nsw = add nsw i8 %x, 1\n  %r = xor i8 %nsw, 1");
    Ran ran = LOCKSTEP("check", "p.ll");
    ASSERT_RAN(ran, 1, "the target returns poison where the source returns -127\n input %x = 127\n");
    ASSERT_HAS(ran.out, "%nsw = add nsw i8 %x, 1 poison: nsw, but ");
    assert_non_null(strstr(ran.out, "(nsw is new)\n                     ^~~\n"));
    ASSERT_HAS(ran.out, "%r = xor i8 %nsw, 1 poison, from %nsw\n");
    ASSERT_HAS(ran.out, "differ first at %nsw: -128 in the source, poison in the target\n");
    ASSERT_HAS(ran.out, "origin nsw on %nsw (p.ll:7)");
    ASSERT_HAS(ran.out, "fix valid (proved) if nsw is dropped from %nsw\n replayed on both sides");
}

static void numbered_values_are_matched_by_what_they_compute(void **state) {
    write_i8_pair(state, "%1 = xor i8 %x, 5\n %2 = xor i8 %x, 3\n %3 = add i8 %2, 1\n %r = xor i8 %3, 1",
                  "%1 = xor i8 %x, 3\n %2 = add nuw i8 %1, 1\n %r = xor i8 %2, 1");
    Ran ran = LOCKSTEP("check", "p.ll");
    ASSERT_RAN(ran, 1, "first at %2: 0 in the source, poison in the target");
    ASSERT_LACKS(ran.out, "new instruction");
}

static void an_attribute_can_be_the_origin(void **state) {
    write_file("p.ll", "define i8 @src(i8 noundef %x) {\n ret i8 %x\n}\n"
                       "define i8 @tgt(i8 range(i8 0, -1) %x) {\n ret i8 %x\n}\n");
    Ran ran = LOCKSTEP("check", "p.ll");
    ASSERT_RAN(ran, 1, "origin range(i8 0, -1) on %x (p.ll:4)");
    ASSERT_HAS(ran.out, "if range(i8 0, -1) is dropped from %x");
}

static void a_wrong_lane_is_named(void **state) {
    write_file("p.ll", "define <3 x i8> @src() {\n ret <3 x i8> <i8 1, i8 poison, i8 3>\n}\n"
                       "define <3 x i8> @tgt() {\n ret <3 x i8> <i8 1, i8 2, i8 4>\n}\n");
    ASSERT_RAN(LOCKSTEP("check", "p.ll"), 1, "the target returns 4 in lane 2 where the source returns 3");
}

static void a_wrong_store_is_shown_as_a_whole_value(void **state) {
    write_file("p.ll", "@g = global i16 0\n"
                       "define void @src() {\n store i16 258, ptr @g\n ret void\n}\n"
                       "define void @tgt() {\n store i16 770, ptr @g\n ret void\n}\n");
    Ran ran = LOCKSTEP("check", "p.ll");
    ASSERT_RAN(ran, 1, "the caller sees 258 in @g[0..2) in the source, and 770 in the target");
    ASSERT_HAS(ran.out, "[@g] = 770");
}

static void only_objects_that_are_used_are_listed(void **state) {
    write_file("f.ll", "define i8 @f(ptr %p) {\n %v = load i8, ptr %p\n %r = udiv i8 1, %v\n ret i8 %r\n}\n");
    Ran ran = LOCKSTEP("run", "f.ll", "[i8 0, ptr [i8 1]]");
    ASSERT_RAN(ran, 0, "memory A: 16 bytes");
    ASSERT_LACKS(ran.out, "B:");
}

static void undefined_behaviour_and_traps_are_told_apart(void **state) {
    write_file("p.ll", "define i8 @src(i8 noundef %x) {\n ret i8 0\n}\n"
                       "define i8 @tgt(i8 noundef %x) {\n %q = udiv i8 0, %x\n ret i8 %q\n}\n");
    ASSERT_RAN(LOCKSTEP("check", "p.ll"), 1, "the target divides by zero where the source returns 0");
    write_file("p.ll", "declare void @llvm.trap()\ndefine void @src() {\n ret void\n}\n"
                       "define void @tgt() {\n call void @llvm.trap()\n unreachable\n}\n");
    ASSERT_RAN(LOCKSTEP("check", "p.ll"), 1, "the target traps where the source returns\n");
    write_file("p.ll",
               "define void @src(i8 %x) {\n ret void\n}\ndefine void @tgt(i8 noundef %x) {\n ret void\n}\n");
    ASSERT_RAN(LOCKSTEP("check", "p.ll"), 1, "target undefined behaviour: the noundef %x is");
}

static void the_choices_for_undef_are_shown(void **state) {
    write_i8_pair(state, "%r = mul i8 %x, 2", "%r = add i8 %x, %x");
    Ran ran = LOCKSTEP("check", "p.ll");
    ASSERT_RAN(ran, 1, "which the source never does");
    ASSERT_HAS(ran.out, "choices the target takes ");
}

static void a_long_run_is_cut_to_what_matters(void **state) {
    Text noise = {.arena = test_arena(state)};
    for (int i = 0; i < 50; i++) text_printf(&noise, "%%noise%d = xor i8 %%x, %d\n", i, i);
    const char *rest = arena_printf(noise.arena, " i8 %%x, 1\n%s%%r = xor i8 %%a, 1", noise.data);
    write_i8_pair(state, arena_printf(noise.arena, "%%a = add%s", rest),
                  arena_printf(noise.arena, "%%a = add nsw%s", rest));
    Ran ran = LOCKSTEP("check", "p.ll");
    ASSERT_RAN(ran, 1, "source %a = add i8 %x, 1 -128\n ... 50 steps\n %r = xor");
    ASSERT_LACKS(ran.out, "%noise");
}

static void a_late_fault_names_its_iteration(void **state) {
    write_file(
        "p.ll",
        COUNTING_LOOP("src",
                      "%i") "define i32 @tgt(i32 noundef %x) {\nentry:\nbr label %loop\nloop:\n"
                            "%i = phi i32 [ 0, %entry ], [ %next, %loop ]\n%is_late = icmp eq i32 %i, 9000\n"
                            "%next = add i32 %i, 1\n%met = icmp eq i32 %i, %x\n%done = or i1 %met, %is_late\n"
                            "br i1 %done, label %exit, label %loop\nexit:\nret i32 %i\n}\n");
    Ran ran = LOCKSTEP("check", "p.ll");
    ASSERT_RAN(ran, 1, "differ first at %done, in iteration 9001: false in the source, true in the target\n");
    ASSERT_HAS(ran.out, "times; the target enters %loop 9001 times\n");
    assert_true(strlen(ran.out) < 3000);
    ASSERT_JSON(json_lines(state, LOCKSTEP("check", "p.ll", "--json")),
                "0.counterexample.target.loop.iterations", "9001");
}

static void an_endless_loop_is_named(void **state) {
    write_file("p.ll", "define void @src() {\nentry:\nbr label %spin\nspin:\nbr label %spin\n}\n"
                       "define void @tgt() {\nret void\n}\n");
    ASSERT_RAN(LOCKSTEP("check", "p.ll"), 1, "the target returns where the source loops for ever at %spin\n");
    const json_t *json = json_lines(state, LOCKSTEP("check", "p.ll", "--json"));
    ASSERT_JSON(json, "0.kind", "termination");
    ASSERT_JSON(json, "0.counterexample.source.ending", "never");
    ASSERT_JSON(json, "0.counterexample.source.loop.name", "%spin");
    ASSERT_JSON(json, "0.counterexample.source.loop.endless", "true");
    ASSERT_RAN(LOCKSTEP("run", "p.ll", "--fn=src"), 0, "never returns: a loop repeats for ever (p.ll:5)\n");
}

static void a_proof_shows_its_relation(void **state) {
    write_file("p.ll", COUNTING_LOOP("src", "%i") COUNTING_LOOP("tgt", "%x"));
    ASSERT_LACKS(LOCKSTEP("check", "p.ll").out, "holds");
    Ran ran = LOCKSTEP("check", "p.ll", "--explain");
    ASSERT_RAN(ran, 0, "loop source %loop, beside target %loop\n holds target %i refines source %i\n");
    const json_t *json = json_lines(state, LOCKSTEP("check", "p.ll", "--explain", "--json"));
    ASSERT_JSON(json, "0.loops.0.source.head", "%loop");
    ASSERT_JSON(json, "0.loops.0.target.iterations", "1");
    ASSERT_JSON(json, "0.loops.0.holds.0", "target %i refines source %i");
}

static void a_loop_that_is_not_proved_says_what_it_lacks(void **state) {
    write_file("p.ll",
               "define void @src(i32 noundef %x) {\nentry:\nbr label %loop\nloop:\n"
               "%v = phi i32 [ %x, %entry ], [ %w, %loop ]\n%u = mul i32 %v, 5\n%w = add i32 %u, 1\n"
               "%done = icmp eq i32 %w, 0\nbr i1 %done, label %exit, label %loop\nexit:\nret void\n}\n"
               "define void @tgt(i32 noundef %x) {\nret void\n}\n");
    Ran ran = LOCKSTEP("check", "p.ll", "--explain", "--unroll=2");
    ASSERT_HAS(ran.out, "bounded");
    ASSERT_HAS(ran.out, "at the source's loop at %loop, nothing shows that it ends");
    const json_t *json = json_lines(state, LOCKSTEP("check", "p.ll", "--explain", "--unroll=2", "--json"));
    ASSERT_JSON(json, "0.lacks",
                "at the source's loop at %loop, nothing shows that it ends, and the other "
                "function has no loop beside it");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(new_poison_is_traced_to_its_flag),
        IN_A_FOLDER(numbered_values_are_matched_by_what_they_compute),
        IN_A_FOLDER(an_attribute_can_be_the_origin),
        IN_A_FOLDER(a_wrong_lane_is_named),
        IN_A_FOLDER(a_wrong_store_is_shown_as_a_whole_value),
        IN_A_FOLDER(only_objects_that_are_used_are_listed),
        IN_A_FOLDER(undefined_behaviour_and_traps_are_told_apart),
        IN_A_FOLDER(the_choices_for_undef_are_shown),
        IN_A_FOLDER(a_long_run_is_cut_to_what_matters),
        IN_A_FOLDER(a_late_fault_names_its_iteration),
        IN_A_FOLDER(an_endless_loop_is_named),
        IN_A_FOLDER(a_proof_shows_its_relation),
        IN_A_FOLDER(a_loop_that_is_not_proved_says_what_it_lacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
