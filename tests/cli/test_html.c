#include "tests/cli/browser.h"
#include "tests/cli/samples.h"
#include "workflows/results/store.h"

#include <stdlib.h>

#define ASSERT_PAGE(expression, expected) assert_string_equal(browser_evaluate(browser, expression), expected)
#define NAMES "$$('.row .name').map(name => name.textContent)"
#define FOCUSED_ROW "document.activeElement.closest('.row').querySelector('.name').textContent"

/* One browser serves all the tests, as it takes long to start. */
typedef struct {
    void *folder;
    Browser browser;
} Fixture;

static int start_browser(void **group) {
    Fixture *fixture = *group = calloc(1, sizeof *fixture);
    if (!fixture || enter_folder(&fixture->folder)) return -1;
    browser_start(&fixture->browser, test_arena(&fixture->folder));
    return 0;
}

static int stop_browser(void **group) {
    Fixture *fixture = *group;
    if (fixture->browser.replies) browser_stop(&fixture->browser);
    int failure = leave_folder(&fixture->folder);
    free(fixture);
    return failure;
}

static void **state_of(void **group) { return &((Fixture *)*group)->folder; }

static Browser *open_page(void **group, const char *name) {
    Browser *browser = &((Fixture *)*group)->browser;
    browser_open(browser, name);
    return browser;
}

static void assert_page_kept_to_itself(const Browser *browser) {
    assert_string_equal(text_str(&browser->complaints).data, "");
    assert_int_equal(browser->requests, 1);
}

static Browser *open_small_report(void **group) {
    void **state = state_of(group);
    write_file("f.ll", I8_FUNCTION("plain", "%r = add i8 %x, 0")
                           GUARDED_INDEX I8_FUNCTION("twice", "%r = mul i8 %x, 1"));
    ASSERT_RAN(LOCKSTEP("opt", "f.ll", "--passes=instsimplify,codegenprepare", "--inject=cgp-keep-nneg",
                        "--save-pair=pair", "--html=small.html"),
               1, "2 valid, 1 invalid");
    return open_page(group, "small.html");
}

static void the_page_shows_the_summary_the_counterexample_and_the_diff(void **group) {
    Browser *browser = open_small_report(group);
    ASSERT_PAGE("$('#headline').innerText", "1 result fails the run: 1 invalid, 2 valid");
    ASSERT_HAS(browser_evaluate(browser, "$('#summary').innerText"), "instsimplify\t2\t0\t0\t0");
    ASSERT_PAGE(NAMES, "@slot,@plain,@twice");
    ASSERT_HAS(browser_evaluate(browser, "$('.row pre').innerText"), "undefined behaviour: branch on poison");
    ASSERT_PAGE("$$('.diff th').map(cell => cell.innerText)", "source,target");
    ASSERT_PAGE("$('.diff td:nth-child(2).added').innerText", "+  %wide = zext nneg i32 %pos to i64");
    ASSERT_HAS(browser_evaluate(browser, "$$('.diff .removed mark').map(mark => mark.innerText)"), "%pos,");
    browser_evaluate(browser, "$('#layout').focus()");
    browser_type(browser, "u");
    ASSERT_PAGE("$$('.diff td:nth-child(2)').length + ' ' + $('.diff .added').innerText",
                "0 +  %wide = zext nneg i32 %pos to i64");
    browser_click(browser, ".row > summary");
    ASSERT_PAGE("$$('.diff').length", "0");
    assert_page_kept_to_itself(browser);
}

static void filters_and_keys_choose_the_rows(void **group) {
    Browser *browser = open_small_report(group);
    browser_click(browser, "[value=invalid]");
    ASSERT_PAGE(NAMES, "@plain,@twice");
    browser_type(browser, "/TWI");
    ASSERT_PAGE(NAMES, "@twice");
    browser_type(browser, "j");
    ASSERT_PAGE("$('#count').innerText", "Nothing matches.");
    browser_type(browser, "\b\b\b\b\rj");
    ASSERT_PAGE(FOCUSED_ROW, "@twice");
    browser_type(browser, "k\r");
    ASSERT_PAGE(FOCUSED_ROW " + $$('.row').map(row => row.open)", "@plaintrue,false");
    browser_click(browser, "[value=invalid]");
    browser_type(browser, "\t\tc");
    ASSERT_PAGE("$('#pass').value + " NAMES, "codegenprepare@slot");
    assert_page_kept_to_itself(browser);
}

static void the_colours_follow_the_system_unless_one_is_chosen(void **group) {
    Browser *browser = open_small_report(group);
    const char *background = "getComputedStyle(document.body).backgroundColor";
    for (int is_dark = 0; is_dark < 2; is_dark++) {
        browser_command(browser, "Emulation.setEmulatedMedia",
                        arena_printf(browser->arena,
                                     "{\"features\":[{\"name\":\"prefers-color-scheme\",\"value\":\"%s\"}]}",
                                     is_dark ? "dark" : "light"));
        ASSERT_PAGE(background, is_dark ? "rgb(20, 24, 29)" : "rgb(255, 255, 255)");
    }
    browser_evaluate(browser, "$('#theme').focus()");
    browser_type(browser, "l");
    ASSERT_PAGE(background, "rgb(255, 255, 255)");
}

#define MARKUP "</script><!--<script><img src=x onerror=alert(1)>]]>&amp;'"

static void markup_in_names_stays_text(void **group) {
    void **state = state_of(group);
    const char *path = "<img src=x>&\"\x01\xFF\xEF\xBF\xBF\xC3\xA9.ll";
    write_file(path, I8_FUNCTION("\"src" MARKUP "\"", WRAPS) "define i8 @\"tgt" MARKUP "\"(i8 %\"" MARKUP
                                                             "\") {\n  ret i8 %\"" MARKUP "\"\n}\n");
    ASSERT_RAN(LOCKSTEP("check", path, "--html=names.html", "--junit=names.xml"), 1, "invalid");
    Browser *browser = open_page(group, "names.html");
    ASSERT_PAGE(NAMES, "@\"src" MARKUP "\" -> @\"tgt" MARKUP "\"");
    ASSERT_HAS(browser_evaluate(browser, "$('#summary').innerText"), "<img src=x>&\"\\01\\FF");
    ASSERT_HAS(browser_evaluate(browser, "$('.row pre').innerText"), MARKUP);
    ASSERT_HAS(browser_evaluate(browser, "$('.diff').innerText"), MARKUP);
    ASSERT_PAGE("$$('img').length + ' ' + $$('script').length", "0 2");
    assert_page_kept_to_itself(browser);

    /* The browser is also a strict parser of XML. */
    browser_open(browser, "names.xml");
    ASSERT_PAGE("$$('parsererror').length", "0");
    ASSERT_PAGE("$('testcase').getAttribute('classname')", "<img src=x>&\"\\01\\FF\\EF\\BF\\BF\xC3\xA9.ll");
    ASSERT_HAS(browser_evaluate(browser, "$('failure').textContent"), "@\"src" MARKUP);
}

static void fifty_thousand_verdicts_come_a_page_at_a_time(void **group) {
    void **state = state_of(group);
    Diag diag = {.arena = test_arena(state)};
    Records records = {0};
    for (uint32_t i = 0; i < 50000; i++) {
        Record record = {.file = "a.c",
                         .shown = arena_printf(diag.arena, "@f%u_", i / 10),
                         .pass = i % 2 ? "gvn" : "licm",
                         .step = i};
        if (i % 100 == 99)
            record.outcome = OUTCOME_UNKNOWN, record.detail = "time",
            record.diff = "-a\n+b\n@9 unchanged lines\n";
        VEC_PUSH(diag.arena, &records, record);
    }
    assert_true(store_prepare(diag.arena, "r", &diag) && store_write("r", &records, NULL, NULL, &diag));
    ASSERT_RAN(LOCKSTEP("summary", "r", "--html=large.html"), 0, "49500 valid");
    Browser *browser = open_page(group, "large.html");
    ASSERT_PAGE("$('#count').innerText", "50,000 rows, of which the first 200 are shown");
    browser_click(browser, "#more");
    ASSERT_PAGE("$$('.row').length + " FOCUSED_ROW, "400@f2009_");
    browser_type(browser, "/4999_ gvn");
    ASSERT_PAGE("$$('.row > summary > :first-child').map(cell => cell.innerText) + $('#more').hidden",
                "unknown,valid,valid,valid,validtrue");
    browser_click(browser, ".row > summary");
    ASSERT_PAGE("$('.gap').innerText", "9 unchanged lines");
    assert_page_kept_to_itself(browser);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_page_shows_the_summary_the_counterexample_and_the_diff),
        cmocka_unit_test(filters_and_keys_choose_the_rows),
        cmocka_unit_test(the_colours_follow_the_system_unless_one_is_chosen),
        cmocka_unit_test(markup_in_names_stays_text),
        cmocka_unit_test(fifty_thousand_verdicts_come_a_page_at_a_time),
    };
    return cmocka_run_group_tests(tests, start_browser, stop_browser);
}
