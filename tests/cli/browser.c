#include "tests/cli/browser.h"

#include "workflows/files.h"
#include "workflows/process.h"
#include "workflows/results/paths.h"

#include <ctype.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Where Chromium expects the two pipes. */
enum { COMMANDS = 3, REPLIES = 4, SPARE_DESCRIPTORS = 10 };

static _Noreturn void become_browser(Arena *arena, int commands, int replies) {
    const char *folder = path_absolute(arena, NULL, ".");
    const char *words[] = {"chromium",
                           "--headless",
                           "--remote-debugging-pipe",
                           "--disable-gpu",
                           "--disable-quic",
                           "--no-first-run",
                           "--disable-background-networking",
                           "--disable-component-update",
                           "--disable-sync",
                           "--host-resolver-rules=MAP * ~NOTFOUND",
                           "--window-size=1280,900",
                           arena_printf(arena, "--user-data-dir=%s/profile", folder),
                           geteuid() == 0 ? "--no-sandbox" : NULL, /* root cannot have the sandbox */
                           NULL};
    setenv("HOME", folder, true);
    commands = fcntl(commands, F_DUPFD_CLOEXEC, SPARE_DESCRIPTORS);
    replies = fcntl(replies, F_DUPFD_CLOEXEC, SPARE_DESCRIPTORS);
    int log = open("browser.log", O_WRONLY | O_CREAT | O_CLOEXEC, 0644);
    if (dup2(log, STDOUT_FILENO) >= 0 && dup2(log, STDERR_FILENO) >= 0 && dup2(commands, COMMANDS) >= 0 &&
        dup2(replies, REPLIES) >= 0)
        execvp(words[0], (char *const *)words);
    perror(words[0]);
    _exit(EXIT_FAILURE);
}

static const char *dumped(Arena *arena, const json_t *json) {
    size_t size = json_dumpb(json, NULL, 0, JSON_COMPACT | JSON_ENCODE_ANY);
    char *text = arena_alloc(arena, size + 1, 1);
    json_dumpb(json, text, size, JSON_COMPACT | JSON_ENCODE_ANY);
    return text;
}

static void note_event(Browser *browser, const char *method, const char *message) {
    browser->requests += strcmp(method, "Network.requestWillBeSent") == 0;
    browser->loads += strcmp(method, "Page.loadEventFired") == 0;
    if (strcmp(method, "Runtime.exceptionThrown") == 0 || strcmp(method, "Log.entryAdded") == 0)
        text_printf(&browser->complaints, "%s\n", message);
    if (strcmp(method, "Page.javascriptDialogOpening") == 0) fail_msg("%s", message);
}

/* The result of the latest command, or NULL for any other message. */
static const char *receive(Browser *browser) {
    Text message = {.arena = browser->arena};
    for (int byte; (byte = getc(browser->replies));) {
        if (byte == EOF) {
            Str log = STR("");
            file_read(browser->arena, "browser.log", &log, &(Diag){.arena = browser->arena});
            fail_msg("the browser ended: %s", log.data);
            return NULL;
        }
        text_add_char(&message, (char)byte);
    }
    json_t *json = json_loads(message.data, 0, NULL);
    const char *method = json_string_value(json_object_get(json, "method"));
    if (method) note_event(browser, method, message.data);
    bool is_reply = json_integer_value(json_object_get(json, "id")) == browser->last_id;
    bool is_error = is_reply && json_object_get(json, "error");
    const char *result = is_reply ? dumped(browser->arena, json_object_get(json, "result")) : NULL;
    json_decref(json);
    if (is_error) fail_msg("%s", message.data);
    return result;
}

const char *browser_command(Browser *browser, const char *method, const char *parameters) {
    Text command = {.arena = browser->arena};
    text_printf(&command, "{\"id\":%d,\"method\":\"%s\",\"params\":%s", ++browser->last_id, method,
                parameters);
    if (browser->session) text_printf(&command, ",\"sessionId\":\"%s\"", browser->session);
    text_add_char(&command, '}');
    descriptor_write(browser->commands, (Str){command.data, command.size + 1});
    const char *result;
    while (!(result = receive(browser))) continue;
    return result;
}

/* The string under `key`, which may in turn be under `outer`. */
static const char *string_in(Arena *arena, const char *text, const char *outer, const char *key) {
    json_t *json = json_loads(text, 0, NULL);
    const char *found = json_string_value(json_object_get(outer ? json_object_get(json, outer) : json, key));
    found = found ? str_copy(arena, str_of(found)).data : NULL;
    json_decref(json);
    if (!found) fail_msg("no %s in %s", key, text);
    return found;
}

void browser_start(Browser *browser, Arena *arena) {
    int commands[2] = {-1, -1}, replies[2] = {-1, -1};
    assert_true(pipe2(commands, O_CLOEXEC) == 0 && pipe2(replies, O_CLOEXEC) == 0);
    signal(SIGPIPE, SIG_IGN);
    prctl(PR_SET_CHILD_SUBREAPER, 1); /* to wait for its helpers too, which write in the profile */
    pid_t process = process_fork();
    assert_true(process >= 0);
    if (!process) become_browser(arena, commands[0], replies[1]);
    close(commands[0]);
    close(replies[1]);
    *browser = (Browser){
        .arena = arena, .process = process, .commands = commands[1], .replies = fdopen(replies[0], "r")};
    const char *target =
        string_in(arena, browser_command(browser, "Target.createTarget", "{\"url\":\"about:blank\"}"), NULL,
                  "targetId");
    const char *attachment = arena_printf(arena, "{\"targetId\":\"%s\",\"flatten\":true}", target);
    browser->session =
        string_in(arena, browser_command(browser, "Target.attachToTarget", attachment), NULL, "sessionId");
    static const char *const domains[] = {"Page.enable", "Runtime.enable", "Network.enable", "Log.enable"};
    for (size_t i = 0; i < COUNT_OF(domains); i++) browser_command(browser, domains[i], "{}");
}

void browser_stop(Browser *browser) {
    close(browser->commands); /* which ends it */
    while (wait(NULL) > 0) continue;
    fclose(browser->replies);
}

void browser_open(Browser *browser, const char *name) {
    browser_evaluate(browser, "0"); /* takes the events of the earlier page */
    browser->requests = browser->loads = 0;
    browser->complaints = (Text){.arena = browser->arena};
    browser_command(
        browser, "Page.navigate",
        arena_printf(browser->arena, "{\"url\":\"file://%s\"}", path_absolute(browser->arena, NULL, name)));
    while (!browser->loads) receive(browser);
}

const char *browser_evaluate(Browser *browser, const char *expression) {
    const char *script =
        arena_printf(browser->arena,
                     "new Promise(resume => requestAnimationFrame(() => setTimeout(resume))).then(() => {"
                     " const $ = s => document.querySelector(s), $$ = s => "
                     "[...document.querySelectorAll(s)]; return String(%s); })",
                     expression);
    json_t *json = json_pack("{s:s,s:b}", "expression", script, "awaitPromise", true);
    const char *parameters = dumped(browser->arena, json);
    json_decref(json);
    return string_in(browser->arena, browser_command(browser, "Runtime.evaluate", parameters), "result",
                     "value");
}

void browser_click(Browser *browser, const char *selector) {
    Arena *arena = browser->arena;
    const char *point = browser_evaluate(
        browser,
        arena_printf(arena,
                     "(e => { e.scrollIntoView({block: 'center'}); const box = e.getBoundingClientRect();"
                     " return `\"x\":${box.x + box.width / 2},\"y\":${box.y + box.height / 2}`; })($(`%s`))",
                     selector));
    for (int is_up = 0; is_up < 2; is_up++)
        browser_command(browser, "Input.dispatchMouseEvent",
                        arena_printf(arena, "{\"type\":\"%s\",%s,\"button\":\"left\",\"clickCount\":1}",
                                     is_up ? "mouseReleased" : "mousePressed", point));
}

void browser_type(Browser *browser, const char *keys) {
    for (; *keys; keys++) {
        const char *name = *keys == '\r'   ? "Enter"
                           : *keys == '\t' ? "Tab"
                           : *keys == '\b' ? "Backspace"
                                           : NULL;
        const char *text = arena_printf(browser->arena, "\\u%04x", *keys);
        int code = name || isalnum((unsigned char)*keys) || *keys == ' ' ? toupper(*keys) : 0;
        for (int is_up = 0; is_up < 2; is_up++)
            browser_command(
                browser, "Input.dispatchKeyEvent",
                arena_printf(browser->arena,
                             "{\"type\":\"%s\",\"key\":\"%s\",\"text\":\"%s\",\"windowsVirtualKeyCode\":%d}",
                             is_up ? "keyUp" : "keyDown", name ? name : text, text, code));
    }
}
