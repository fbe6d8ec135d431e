#include "workflows/report/opt_commands.h"

#include "workflows/report/scan.h"

enum { MAX_COMMAND_BYTES = 16 << 10, MAX_BYTES_OF_ALL = 256 << 10, LINES_OF_A_HEAD = 8, LONGEST_TITLE = 300 };

/* What follows the program's name; its data is NULL if `rest` names no opt. */
static Str take_arguments(Str *rest) {
    for (size_t at; (at = scan_find(*rest, "opt")) < rest->size;) {
        bool starts_word = !at || scan_is_one_of(rest->data[at - 1], " \t/\\`($%'\"|*:");
        Str after = *rest = str_after(*rest, at + strlen("opt"));
        if (scan_starts(after, ".exe")) after = str_after(after, strlen(".exe"));
        if (scan_at(after, 0) == '-' && scan_is_digit(scan_at(after, 1)))
            after = str_after(after, scan_span(after, "-.0123456789"));
        if (starts_word && scan_is_space(scan_at(after, 0))) return after;
        if (scan_starts(*rest, "opt")) *rest = str_after(*rest, 1);
    }
    return (Str){0};
}

/* With the lines that continue it. */
static Str whole_command(Arena *arena, const ReportLines *lines, uint32_t at, Str start) {
    Text text = {.arena = arena};
    for (Str piece = start; text.size < MAX_COMMAND_BYTES;) {
        bool goes_on = scan_last(piece) == '\\' && ++at < lines->count;
        piece.size -= goes_on;
        text_add(&text, (Str){piece.data, piece.size < MAX_COMMAND_BYTES ? piece.size : MAX_COMMAND_BYTES});
        if (!goes_on) break;
        piece = lines->items[at].text;
        piece = str_after(piece, scan_span(piece, "; \t"));
        if (scan_starts(piece, "RUN:")) piece = str_after(piece, strlen("RUN:"));
        text_add_char(&text, ' ');
    }
    return text_str(&text);
}

/* Quotes group, and nothing is expanded. Empty at the end of the command. */
static Str take_word(Arena *arena, Str *rest) {
    *rest = scan_trim(*rest);
    Text word = {.arena = arena};
    char quote = '\0';
    int depth = 0; /* people leave the brackets of a pipeline unquoted */
    for (; rest->size; *rest = str_after(*rest, 1)) {
        char c = rest->data[0];
        if (c == '`' || (!quote && (scan_is_space(c) || (depth <= 0 && scan_is_one_of(c, "|;&)"))))) break;
        if (scan_is_one_of(c, "'\"") && (!quote || c == quote)) {
            quote = (char)(quote ? '\0' : c);
        } else if (c != '\\') {
            if (word.size && word.data[0] == '-') depth += scan_is_one_of(c, "(<") - scan_is_one_of(c, ")>");
            text_add_char(&word, c);
        }
    }
    Str taken = text_str(&word);
    while (taken.size > 1 && scan_is_one_of(scan_last(taken), ".,:")) taken.size--;
    return taken;
}

/* A flag and its value become one word. Prose may follow a command, so a conjunction ends it, as do two plain
 * words in a row. */
static Words split_words(Arena *arena, Str rest) {
    Words words = {0};
    uint32_t plain_count = 0;
    for (Str word; plain_count < 2 && (word = take_word(arena, &rest)).size;) {
        if (scan_is_among(word, "and or but while then vs")) break;
        bool is_plain = isalpha((unsigned char)word.data[0]) && !scan_has(word, ".") && !scan_has(word, "/");
        plain_count = is_plain ? plain_count + 1 : 0;
        if (word.data[0] == '-' && report_flag_takes_a_value(word))
            word = str_of(
                arena_printf(arena, "%.*s=%s", STR_ARG(word), str_copy(arena, take_word(arena, &rest)).data));
        VEC_PUSH(arena, &words, str_copy(arena, word).data);
    }
    return words;
}

OptCommands report_find_commands(Arena *arena, const ReportLines *lines) {
    OptCommands commands = {0};
    size_t bytes_read = 0;
    for (uint32_t at = 0; at < lines->count; at++) {
        const ReportLine *line = &lines->items[at];
        bool has_flags = scan_has(line->text, " -") || scan_last(line->text) == '\\';
        for (Str rest = line->text, arguments; has_flags && (arguments = take_arguments(&rest)).data;) {
            if (bytes_read > MAX_BYTES_OF_ALL || commands.count == MAX_REPORT_COMMANDS) return commands;
            Str text = whole_command(arena, lines, at, arguments);
            bytes_read += text.size;
            Words words = split_words(arena, text);
            OptCommand command = {report_harmless_flags(arena, &words), line, at,
                                  scan_starts(scan_trim(line->text), ";")};
            if (command.flags.passes || command.flags.dropped.count) VEC_PUSH(arena, &commands, command);
        }
    }
    return commands;
}

const char *report_pipeline_in_title(Arena *arena, const ReportLines *lines) {
    for (uint32_t at = 0; at < lines->count && at < LINES_OF_A_HEAD; at++) {
        Str rest = lines->items[at].text;
        if (rest.size > LONGEST_TITLE) continue;
        for (scan_take(&rest, '['); rest.size; scan_take(&rest, '[')) {
            const char *pipeline = report_pipeline_of(arena, scan_take(&rest, ']'));
            if (pipeline) return pipeline;
        }
    }
    return NULL;
}
