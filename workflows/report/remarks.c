#include "workflows/report/remarks.h"

enum { MAX_REMARKS = 24, LONGEST_REMARK = 400 };

PRINTF_LIKE(4, 0)
static void add_remark(Remarks *remarks, Words *list, const char *more, const char *format,
                       va_list arguments) {
    if (list->count > MAX_REMARKS) return;
    Text text = {.arena = remarks->arena};
    text_vprintf(&text, format, arguments);
    if (strmap_get(&remarks->said, text_str(&text))) return;
    strmap_put(remarks->arena, &remarks->said, text_str(&text), remarks);
    const char *remark = list->count < MAX_REMARKS ? text.data : more;
    if (strlen(remark) > LONGEST_REMARK)
        remark = arena_printf(remarks->arena, "%.*s...", LONGEST_REMARK, remark);
    VEC_PUSH(remarks->arena, list, remark);
}

void report_note(Remarks *remarks, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_remark(remarks, &remarks->notes, "supplied or dropped more of that kind", format, arguments);
    va_end(arguments);
}

void report_assume(Remarks *remarks, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_remark(remarks, &remarks->assumptions, "the like of all else that the report leaves out", format,
               arguments);
    va_end(arguments);
}

bool report_give_up(Remarks *remarks, const ReportLine *line, const char *format, ...) {
    if (remarks->obstacle) return false;
    Text text = {.arena = remarks->arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    text_printf(&text, " (%s)", report_show_line(remarks->arena, line, remarks->home));
    remarks->obstacle = text.data;
    return false;
}
