/* workflows/results/html_page.h: the fixed parts of the HTML report. Each is a list of pieces that ends with
 * NULL, since C promises no string longer than 4095 bytes. */
#pragma once

#include <stddef.h>

/* CSS or JavaScript as it is written, on one line and without its comments. It must read as C's tokens, so
 * strings take double quotes. */
#define VERBATIM(...) #__VA_ARGS__

extern const char *const html_style[], *const html_body[], *const html_script[];
