#include "workflows/filecheck/pattern.h"

#include "workflows/filecheck/regex.h"
#include "workflows/filecheck/scan.h"

bool pattern_error(PatternReader *reader, const char *at, const char *format, ...) {
    if (reader->diag->message) return false;
    Text what = {.arena = reader->diag->arena}, message = {.arena = reader->diag->arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&what, format, arguments);
    va_end(arguments);
    document_add_message(&message, reader->document, at, "error", text_str(&what).data);
    reader->diag->message = message.data;
    return false;
}

Str pattern_take_name(Str *rest) {
    size_t size = scan_is_one_of(scan_at(*rest, 0), "$@");
    if (!scan_is_name_part(scan_at(*rest, size)) || scan_is_digit(scan_at(*rest, size)))
        return scan_cut(rest, 0);
    while (scan_is_name_part(scan_at(*rest, size))) size++;
    return scan_cut(rest, size);
}

PatternVariable *pattern_variable(PatternVariables *variables, Str name, bool is_numeric) {
    StrMap *known = is_numeric ? &variables->numbers : &variables->strings;
    PatternVariable *variable = strmap_get(known, name);
    if (variable) return variable;
    variable = NEW(variables->arena, PatternVariable);
    *variable = (PatternVariable){.name = name, .is_numeric = is_numeric, .format.conversion = 'u'};
    strmap_put(variables->arena, known, name, variable);
    VEC_PUSH(variables->arena, &variables->all, variable);
    return variable;
}

static bool is_string_name(PatternReader *reader, Str name) {
    Str rest = name;
    return (pattern_take_name(&rest).size && !rest.size && name.data[0] != '@') ||
           pattern_error(reader, name.data, "'%.*s' is no name for a string variable", STR_ARG(name));
}

PatternVariable *pattern_declare_string(PatternReader *reader, Str name) {
    if (!is_string_name(reader, name)) return NULL;
    if (strmap_get(&reader->variables->numbers, name)) {
        pattern_error(reader, name.data, "'%.*s' is a numeric variable already", STR_ARG(name));
        return NULL;
    }
    PatternVariable *variable = pattern_variable(reader->variables, name, false);
    variable->is_declared = true;
    return variable;
}

static bool is_regex(PatternReader *reader, Str text) {
    Regex regex = {.translation.arena = reader->variables->arena};
    const char *problem = regex_add(&regex, text);
    return !problem || pattern_error(reader, text.data, "invalid regex: %s", problem);
}

/* What stands before the "]]" that no bracket of a regular expression accounts for. */
static bool take_block(PatternReader *reader, Str *rest, Str *block) {
    size_t depth = 0;
    for (size_t i = 0; i < rest->size; i++) {
        char c = rest->data[i];
        if (c == ']' && !depth) {
            reader->has_stray_bracket = scan_at(*rest, i + 1) != ']';
            *block = scan_cut(rest, i);
            return scan_take(rest, "]]") || pattern_error(reader, rest->data, "this ']' closes nothing");
        }
        i += c == '\\';
        depth += c == '[';
        depth -= c == ']';
    }
    return pattern_error(reader, rest->data - 2,
                         "this '[[' has no ']]'; for the brackets themselves, write {{\\[\\[}}");
}

static void read_use(PatternReader *reader, const CheckPattern *pattern, PatternPart *part) {
    part->kind = PART_STRING;
    part->used = pattern_variable(reader->variables, part->text, false);
    uint32_t capture = 0;
    FOR_EACH (earlier, &pattern->parts) {
        if (earlier->defined == part->used) {
            part->kind = PART_REPEAT;
            part->capture = capture;
        }
        capture += earlier->defined != NULL;
    }
}

/* block = "#" numeric | "@LINE" [offset] | name [":" [regex]] */
static bool read_block(PatternReader *reader, const CheckPattern *pattern, Str block, PatternPart *part) {
    part->text = block;
    if (scan_take(&block, "#")) return pattern_read_numeric(reader, block, part);
    Str name = scan_until(&block, ":");
    if (scan_take(&block, ":")) {
        *part = (PatternPart){block.size ? PART_REGEX : PART_LITERAL, block, name.data,
                              .defined = pattern_declare_string(reader, name)};
        return part->defined && (!block.size || is_regex(reader, block));
    }
    if (scan_at(name, 0) == '@') return pattern_read_line_offset(reader, name, part);
    if (!is_string_name(reader, name)) return false;
    read_use(reader, pattern, part);
    return true;
}

/* part = "{{" regex "}}" | "[[" block "]]" | literal */
static bool read_part(PatternReader *reader, const CheckPattern *pattern, Str *rest, PatternPart *part) {
    const char *start = rest->data;
    *part = (PatternPart){.place = start};
    if (scan_take(rest, "{{")) {
        part->kind = PART_REGEX;
        part->text = scan_cut(rest, scan_find(*rest, "}}"));
        if (!scan_take(rest, "}}")) return pattern_error(reader, start, "this '{{' has no '}}'");
        return is_regex(reader, part->text);
    }
    if (scan_at(*rest, 2) != '[' && scan_take(rest, "[[")) {
        Str block = {0};
        part->place = rest->data;
        return take_block(reader, rest, &block) && read_block(reader, pattern, block, part);
    }
    size_t size = 1;
    while (size < rest->size &&
           !(scan_is_one_of(rest->data[size], "{[") && scan_at(*rest, size + 1) == rest->data[size]))
        size++;
    part->text = scan_cut(rest, size);
    return true;
}

bool pattern_read(PatternReader *reader, Str text, CheckPattern *pattern) {
    for (PatternPart part; text.size;) {
        if (!read_part(reader, pattern, &text, &part)) return false;
        VEC_PUSH(reader->variables->arena, &pattern->parts, part);
    }
    return true;
}
