/* tests/cli/browser.h: a headless Chromium from PATH, driven over its debugging pipe. Any fault fails the
 * test. */
#pragma once

#include "tests/cli/program.h"

#include <stdio.h>

typedef struct {
    Arena *arena;
    pid_t process;
    int commands;
    FILE *replies;
    const char *session;
    int last_id;
    /* Since the page was opened. A complaint is an exception, a dialog, or an error on the console. */
    int requests, loads;
    Text complaints;
} Browser;

/* Keeps its profile in the current folder. */
void browser_start(Browser *browser, Arena *arena);
void browser_stop(Browser *browser);
/* A command of the DevTools protocol, with its parameters as JSON. Gives the result as JSON. */
const char *browser_command(Browser *browser, const char *method, const char *parameters);
/* Opens a file of the current folder, and waits until it is loaded. */
void browser_open(Browser *browser, const char *name);
/* The value of a JavaScript expression as a string, once the page has handled the events so far. In it, $ and
 * $$ give the first and all of the elements that a selector finds. */
const char *browser_evaluate(Browser *browser, const char *expression);
/* With the mouse, where the element is drawn. */
void browser_click(Browser *browser, const char *selector);
/* A key for each character. "\r" is Enter, "\t" Tab and "\b" Backspace. */
void browser_type(Browser *browser, const char *keys);
