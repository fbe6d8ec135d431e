#include "workflows/lit/layout.h"

#include "ir/read.h"
#include "workflows/filecheck/scan.h"

/* Words that start a line of their own, after the word that starts their instruction. */
static const struct {
    const char *opcode, *word;
} breaks[] = {{" invoke ", " to label "},
              {" callbr ", " to label "},
              {" landingpad ", " cleanup"},
              {" landingpad ", " catch "},
              {" landingpad ", " filter "}};

static void add_instruction(Text *out, Str line) {
    bool is_quoted = false, has_opcode[COUNT_OF(breaks)] = {0};
    for (; line.size; text_add(out, scan_cut(&line, 1))) {
        is_quoted ^= line.data[0] == '"';
        for (size_t i = 0; i < COUNT_OF(breaks) && !is_quoted && line.data[0] == ' '; i++) {
            if (has_opcode[i] && str_starts_with(line, str_of(breaks[i].word)))
                text_add(out, STR("\n         "));
            has_opcode[i] |= str_starts_with(line, str_of(breaks[i].opcode));
        }
    }
}

static bool is_numbered_label(Str line) {
    return scan_while(&line, "0123456789").size && str_equal(line, STR(":"));
}

static Str laid_out(Arena *arena, Str module, bool drops_entry_labels) {
    Text out = {.arena = arena};
    for (Str previous = {0}, line; module.size; previous = line, scan_take(&module, "\n")) {
        line = scan_until(&module, "\n");
        if (drops_entry_labels && str_starts_with(previous, STR("define ")) && is_numbered_label(line))
            continue;
        (str_starts_with(line, STR("  ")) ? add_instruction : text_add)(&out, line);
        text_add_char(&out, '\n');
    }
    return text_str(&out);
}

/* LLVM gives an unnamed entry block no label. It needs one only if its number skips some, and is used. */
Str lit_layout_as_llvm(Arena *arena, Str module) {
    Source bare = {"", laid_out(arena, module, true)};
    return module_read(arena, &bare, &(Diag){.arena = arena}) ? bare.text : laid_out(arena, module, false);
}
