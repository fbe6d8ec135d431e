#include "workflows/filecheck/document.h"

static bool is_blank(char c) { return c == ' ' || c == '\t'; }

/* Whether the byte has no counterpart in the text. */
static bool is_dropped(const Document *document, size_t offset) {
    const char *at = document->source.text.data + offset;
    if (*at == '\r') return at[1] == '\n';
    return !document->keeps_blanks && offset && is_blank(*at) && is_blank(at[-1]);
}

const Document *document_make(Arena *arena, const char *label, Str bytes, bool keeps_blanks) {
    Document *document = NEW(arena, Document);
    char *text = arena_alloc(arena, bytes.size + 1, 1);
    *document = (Document){{label, bytes}, {text, 0}, keeps_blanks};
    size_t size = 0;
    for (size_t i = 0; i < bytes.size; i++)
        if (!is_dropped(document, i))
            text[size++] = (char)(bytes.data[i] == '\t' && !keeps_blanks ? ' ' : bytes.data[i]);
    document->text.size = size;
    return document;
}

static Location as_written(const Document *document, const char *at) {
    size_t offset = 0;
    for (size_t kept = 0; offset < document->source.text.size; offset++)
        if (!is_dropped(document, offset) && document->text.data + kept++ == at) break;
    return location_at(offset);
}

Position document_position(const Document *document, const char *at) {
    return source_position(&document->source, as_written(document, at));
}

void document_add_message(Text *out, const Document *document, const char *at, const char *kind,
                          const char *message) {
    Diag diag = {.arena = out->arena};
    diag_error(&diag, &document->source, as_written(document, at), "%s", message);
    const char *label = strstr(diag.message + strlen(document->source.path), "error");
    text_printf(out, "%.*s%s%s", (int)(label - diag.message), diag.message, kind, label + strlen("error"));
}
