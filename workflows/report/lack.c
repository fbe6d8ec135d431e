/* What to say when a report has nothing to check. */
#include "workflows/report/inquiry.h"

enum { LONGEST_SHOWN_WORD = 200, RUN_TOGETHER_FROM_BYTES = 1000 };

typedef struct {
    Str link, attachment;
    bool has_c, has_rust, has_patch, has_llc;
    const ReportLine *run_together;
} Clues;

static Str word_around(Str text, size_t at) {
    size_t from = at, to = at;
    while (from && !scan_is_one_of(text.data[from - 1], " \t([<\"'`") && at - from < LONGEST_SHOWN_WORD)
        from--;
    while (to < text.size && !scan_is_one_of(text.data[to], " \t)]>\"'`,") && to - at < LONGEST_SHOWN_WORD)
        to++;
    return (Str){text.data + from, to - from};
}

static void look_for(Str *found, Str text, const char *parts) {
    for (Str rest = str_of(parts); !found->size && rest.size;) {
        Str part = scan_take(&rest, ' ');
        const char *at = text.size ? memmem(text.data, text.size, part.data, part.size) : NULL;
        if (at) *found = word_around(text, (size_t)(at - text.data));
    }
}

static Clues find_clues(const Inquiry *inquiry) {
    Clues clues = {0};
    FOR_EACH (line, &inquiry->document.lines) {
        Str text = line->text;
        look_for(&clues.link, text, "godbolt.org/ alive2.llvm.org/ compiler-explorer.com/ gist.github.com/");
        look_for(&clues.attachment, text, ".ll.gz .ll.txt .ll.zip .tar.gz .bc.gz /files/ attachment.cgi");
        clues.has_rust |= scan_has(text, "fn main(") || scan_has(text, "pub fn ");
        clues.has_c |= scan_starts(text, "#include") || scan_has(text, " main(") ||
                       (scan_has(text, "return ") && scan_has(text, ";"));
        clues.has_patch |= scan_starts(text, "diff --git") || scan_starts(text, "@@ -") ||
                           scan_starts(text, "+; CHECK") || scan_starts(text, " ; CHECK");
        clues.has_llc |= scan_has(text, "llc -");
        if (text.size > RUN_TOGETHER_FROM_BYTES && scan_has(text, "define ") && scan_has(text, "ret "))
            clues.run_together = line;
    }
    if (inquiry->document.unread_parts.count)
        clues.attachment = str_of(inquiry->document.unread_parts.items[0]);
    return clues;
}

static void explain_one_side(const Inquiry *inquiry, const Clues *clues, Text *out) {
    const Entity *function = inquiry->matches.lone.items[0];
    const char *place = report_show_line(inquiry->arena, function->lines, inquiry->document.path);
    const char *passes = report_flag_value(&inquiry->request->flags, "-passes=");
    FOR_EACH (command, &inquiry->commands)
        if (!passes) passes = command->flags.passes;
    if (!passes) passes = inquiry->title_passes;
    if (report_is_an_output(inquiry, function)) {
        text_printf(out,
                    "shows only an output, %.*s at %s\nAdd the input to the report. If this is the input, "
                    "give --with and --passes.",
                    STR_ARG(function->name), place);
        return;
    }
    text_printf(out, "shows one side only, %.*s at %s\n", STR_ARG(function->name), place);
    if (passes)
        text_printf(out,
                    "To run its passes, %s, and check what they do, add --with=opt-22 or another LLVM opt.",
                    passes);
    else
        text_printf(
            out,
            "It names no pass that can be run. Add %s--passes=PIPELINE, or add the output to the report.",
            inquiry->request->program ? "" : "--with=opt-22 and ");
    if (clues->has_llc && !passes)
        text_add(out, STR(" Its llc command is not run; lockstep test runs such files."));
}

bool report_explain_lack(const Inquiry *inquiry, Diag *diag) {
    Clues clues = find_clues(inquiry);
    Text out = {.arena = inquiry->arena};
    const Entities *code = &inquiry->snippets.code;
    if (inquiry->matches.lone.count) {
        explain_one_side(inquiry, &clues, &out);
    } else if (code->count) {
        text_printf(&out,
                    "has only loose instructions, from %s, and no input with its output\n"
                    "Paste both, under \"Before:\" and \"After:\", or with => between them.",
                    report_show_line(inquiry->arena, code->items[0]->lines, inquiry->document.path));
    } else if (clues.run_together) {
        text_printf(&out,
                    "has IR that lost its line breaks, in line %u\nComments can no longer be told from code. "
                    "Paste it again as it was.%s",
                    clues.run_together->number,
                    clues.has_llc ? " It is a test of llc, which lockstep test runs." : "");
    } else {
        text_add(&out, inquiry->document.lines.count ? STR("holds no LLVM IR") : STR("is empty"));
    }
    if (clues.has_patch)
        text_add(
            &out,
            STR("\nIt has a patch, which changes a compiler or its tests, and is not the output of a pass."));
    else if (clues.has_rust && !inquiry->matches.lone.count)
        text_add(
            &out,
            STR("\nIt has Rust source. Save that, and check each pass with: lockstep cc rustc -O FILE.rs"));
    else if (clues.has_c && !inquiry->matches.lone.count)
        text_add(&out, STR("\nIt has C or C++ source. Save that, and check each pass with: lockstep cc clang "
                           "-O2 -c FILE.c"));
    if (clues.attachment.size)
        text_printf(&out,
                    "\nIt has an attachment, %.*s. Save and unpack that, and run: lockstep opt FILE.ll "
                    "--with=opt-22 --passes=...",
                    STR_ARG(clues.attachment));
    if (clues.link.size)
        text_printf(&out,
                    "\nIt links to %.*s. Links are never opened: copy the IR from there into the report.",
                    STR_ARG(clues.link));
    return diag_fail(diag, "nothing to check: '%s' %s", inquiry->document.path, out.data);
}
