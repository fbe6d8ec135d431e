/* The ways in which a report can be written and sent. */
#include "tests/cli/reports.h"

#include <stdio.h>

static void code_is_found_whatever_encloses_it(void **state) {
    ASSERT_VERDICTS("```lllvm\n" PLAIN "```\n~~~ console\n" STRICT "~~~\n", "invalid lines 2 and 8");
    ASSERT_VERDICTS("<details><summary>IR</summary>\n" FENCED(PLAIN) "</details>" STRICT,
                    "invalid lines 3 and 8");
    ASSERT_VERDICTS("    define i8 @f() {\n      ret i8 1\n    }\nIt says \"so.\n> > define i8 @f() {\n> >   "
                    "ret i8 2\n> > }```",
                    "invalid lines 1 and 5");
    ASSERT_VERDICTS("It makes `define i8 @f() { ret i8 1 }` into `define i8 @f() { ret i8 2 }`.",
                    "invalid line 1");
    ASSERT_VERDICTS("7 | define i8 @f() {\n8 |   ret i8 1\n9 | }\n10 | define i8 @f() {\n11 |   ret i8 2 <-- "
                    "here\n12 | }\n",
                    "invalid lines 1 and 4");
}

static void what_viewers_do_is_undone(void **state) {
    ASSERT_VERDICTS(FUNCTION("a::f(signed char)", "add i8 %x, 1")
                        FUNCTION("a::f(signed char)", "add nsw i8 %x, 1"),
                    "invalid lines 1 and 5");
    Ran ran = READ(PLAIN "define i8 @f(i8 %x) {\n  %0 = add i8 1, %x\n  ret i8 %0\n}\n");
    ASSERT_RAN(ran, 0, "valid");
    ASSERT_HAS(ran.err, "supplied the label of the first block");
}

static void a_page_loses_its_tags_and_entities(void **state) {
    ASSERT_VERDICTS("<html><script>define i8 @f() { ret i8 0 }</script>\n"
                    "<p>define &lt;1 x i8&gt; &#64;&#8203;f() { ; a <b>note</b><br>&nbsp;ret &lt;1 x i8&gt; "
                    "&lt;i8 1&gt;<br/>}</p>\n"
                    "<pre><code>define <1 x i8> @<span class=\"n\">f</span>() { ; <-- raw\n ret <1 x i8> <i8 "
                    "&#x32;>\n}</code></pre>",
                    "invalid lines 2 and 3");
}

static void a_code_span_may_have_several_lines(void **state) {
    ASSERT_VERDICTS(
        "<p>From <code>define i8 @f() {<br>ret i8 1<br>}</code></p>\nI get `define i8 @f() {\nret i8 2\n}`.",
        "invalid lines 1 and 2");
}

static void a_string_keeps_what_looks_like_markup(void **state) {
    ASSERT_VERDICTS(
        "@s = constant [8 x i8] c\"<b>&amp;\"\n"
        "define i8 @src() {\n  %v = load i8, ptr @s\n  ret i8 %v\n}\ndefine i8 @tgt() {\n  ret i8 60\n}\n",
        "valid lines 2 and 6");
}

static void wide_characters_and_any_line_ending_are_read(void **state) {
    FILE *file = fopen("wide.md", "wb");
    assert_non_null(file);
    fputs("\xFF\xFE", file);
    for (const char *at = FENCED(PLAIN) FENCED(STRICT); *at; at++) {
        if (*at == '\n') fwrite("\r", 1, 2, file);
        fwrite((char[]){*at, 0}, 1, 2, file);
    }
    fclose(file);
    ASSERT_RAN(LOCKSTEP("report", "wide.md", "--no-cache"), 1, "nsw on %r (wide.md:9)");
    ASSERT_VERDICTS("define i8 @f() {\r\xC2\xA0ret i8 1\r}\rdefine i8 @\xE2\x80\x8B"
                    "f() {\rret i8 2\r}",
                    "invalid lines 1 and 4");
}

#define MAIL "From: a@example.org\nSubject: wrong\n code\n"

static void a_mail_is_decoded(void **state) {
    ASSERT_VERDICTS(
        MAIL "Content-Type: text/plain; charset=ISO-8859-1\nContent-Transfer-Encoding: Quoted-Printable\n\n"
             "Gr=FC=DFe\ndefine i8 @f(i8 %x) {\n=A0 %r =3D add i8 %x, 1=\n0\n  ret i8 %r\n}\n" FUNCTION(
                 "f", "add i8 10, %x"),
        "valid lines 8 and 13");
    ASSERT_VERDICTS(MAIL "Content-Type: text/plain; format=flowed; delsp=yes\n\n"
                         "> define i8 @f(i8 %x) { ; a long  \n> comment\n>   %r = ad \n> d i8 %x, 1\n>   ret "
                         "i8 %r\n> }\n" STRICT,
                    "invalid lines 6 and 12");
    ASSERT_VERDICTS(MAIL "\ndefine i8\n@f(i8 %x) {\n  br label %b\nb: ; preds =\n%0\n  %r = add i8\n%x, 1\n  "
                         "ret i8 %r\n}\n" STRICT,
                    "invalid lines 5 and 14");
}

static void the_parts_of_a_mail_are_read_once(void **state) {
    Ran ran = READ(
        MAIL "Content-Type: multipart/mixed;\n boundary=\"outer\"\n\n"
             "--outer\nContent-Type: application/octet-stream; name=after.ll\nContent-Transfer-Encoding: "
             "base64\n\n"
             "ZGVmaW5lIGk4IEBmKGk4ICV4KSB7CiAgJXIgPSBhZGQgbnN3IGk4ICV4LCAxCiAg\ncmV0IGk4ICVyCn0K\n"
             "--outer\nContent-Type: multipart/alternative; boundary=inner\n\n"
             "--inner\n\n" PLAIN "--inner\nContent-Type: text/html\n\n<pre>" FUNCTION(
                 "f", "or i8 %x, 1") "</pre>\n--inner--\n"
                                     "--outer\nContent-Disposition: attachment; "
                                     "filename=\"big.ll.gz\"\nContent-Transfer-Encoding: base64\n\nH4sIAAAA\n"
                                     "--outer--\n");
    ASSERT_RAN(ran, 1, "1 function: 1 invalid");
    ASSERT_HAS(ran.out, "nsw on %r (r.md[after.ll]:2)");
    ASSERT_HAS(ran.err, "not read, as it is not text: big.ll.gz");
}

static void two_columns_are_two_sides(void **state) {
    Ran ran = READ("*** IR Dump Before GVNPass on f ***\t*** IR Dump After GVNPass on f ***\n"
                   "define i8 @f(i8 %x) {                   define i8 @f(i8 %x) {\n"
                   "  %unused = or i8 %x, 1               <\n"
                   "  %r = add i8 %x, 1                   |   %r = add nsw i8 %x, 1\n"
                   "                                      >   %new = or i8 %x, 2\n"
                   "  ret i8 %r                               ret i8 %r\n"
                   "}                                       }\n");
    ASSERT_RAN(ran, 1, "nsw on %r (r.md:4)");
    ASSERT_HAS(ran.out, "assumes the left column is the input");
}

static void a_diff_is_two_sides(void **state) {
    ASSERT_RAN(READ("--- a.ll\n+++ b.ll\n@@ -1,4 +1,4 @@\n define i8 @f(i8 %x) {\n-  %r = add i8 %x, 1\n+  "
                    "%r = add nsw i8 %x, 1\n   ret i8 %r\n }\n"),
               1, "nsw on %r (r.md:6)");
    ASSERT_RAN(READ("-; CHECK: add\n define i8 @f(i8 %x) {\n-  %r = add i8 %x, 1\n+  %r = add i8 %x, 2\n   "
                    "ret i8 %r\n }\n"),
               2, "nothing to check");
}

#define WIDEN "-  %r = sext i8 %a to i16\n+  %r = zext i8 %a to i16\n"

static void a_hunk_is_applied_to_its_function_if_that_is_shown(void **state) {
    ASSERT_RAN(READ(FENCED(WIDEN)), 1, "assumes the code around the fragment tells nothing");
    ASSERT_RAN(
        READ(
            "define i16 @f(i8 %x) {\n  %a = and i8 %x, 7\n  %r = sext i8 %a to i16\n  ret i16 %r\n}\n" FENCED(
                WIDEN)),
        0, "valid: @f");
    ASSERT_RAN(READ(" define i16 @f(i8 range(i8 0, 9) %a) {\n" WIDEN), 0, "valid");
    ASSERT_RAN(READ(PLAIN "The pass makes that\n" FENCED("%r = add nuw i8 %x, 1\n")), 1,
               "assumes the output is the input with the definitions at line 7");
}

static void a_hunk_is_not_refuted_for_what_lies_outside_it(void **state) {
    ASSERT_RAN(READ("   %c = icmp sgt i8 %a, 0\n   br i1 %c, label %yes, label %no\n yes:\n" WIDEN), 3,
               "the blocks above the change tell something about %a");
    ASSERT_RAN(READ("-  store i8 0, ptr %p\n   call void @g()\n   store i8 1, ptr %p\n"), 3,
               "the rest of the function may allow that");
    ASSERT_VERDICTS("@@ -3 +3 @@\n-  %a = sub i8 %x, 1\n+  %a = sub i8 %x, 2\n@@ -9 +9 @@\n-  %b = add i8 "
                    "%a, 1\n+  %b = add i8 %a, 2\n",
                    "unknown lines 2 and 3; unknown lines 5 and 6");
}

static void fragments_become_functions(void **state) {
    ASSERT_VERDICTS("%1 = xor <2 x i8> %v, <i8 -1, i8 -1>\n%2 = icmp slt <2 x i8> %1, %w\n=>\n%2 = icmp sgt "
                    "<2 x i8> %w, %1\n",
                    "valid lines 1 and 4");
    ASSERT_VERDICTS("Before:\n%r = select i1 %a, i1 %b, i1 false\nAfter:\n%s = and i1 %a, %b\n",
                    "invalid lines 2 and 4");
    ASSERT_VERDICTS("It folds `%r = mul i8 %x, 2` into `ret i8 %x`.", "invalid line 1");
    ASSERT_VERDICTS("%c = icmp eq i8 %x, 0\nbr i1 %c, label %a, label %b\n=>\n%c = icmp ne i8 %x, 0\nbr i1 "
                    "%c, label %b, label %a\n",
                    "valid lines 1 and 4");
    ASSERT_VERDICTS("%c = icmp eq i8 %x, 0\nbr i1 %c, label %a, label %b\n=>\n%c = icmp ne i8 %x, 0\nbr i1 "
                    "%c, label %a, label %b\n",
                    "invalid lines 1 and 4");
    ASSERT_RAN(READ("Look at\n%a = add i8 %x, 1\nand also at\n%b = add i8 %y, 2\n"), 2,
               "only loose instructions");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(code_is_found_whatever_encloses_it),
        IN_A_FOLDER(what_viewers_do_is_undone),
        IN_A_FOLDER(a_page_loses_its_tags_and_entities),
        IN_A_FOLDER(a_code_span_may_have_several_lines),
        IN_A_FOLDER(a_string_keeps_what_looks_like_markup),
        IN_A_FOLDER(wide_characters_and_any_line_ending_are_read),
        IN_A_FOLDER(a_mail_is_decoded),
        IN_A_FOLDER(the_parts_of_a_mail_are_read_once),
        IN_A_FOLDER(two_columns_are_two_sides),
        IN_A_FOLDER(a_diff_is_two_sides),
        IN_A_FOLDER(a_hunk_is_applied_to_its_function_if_that_is_shown),
        IN_A_FOLDER(a_hunk_is_not_refuted_for_what_lies_outside_it),
        IN_A_FOLDER(fragments_become_functions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
