/* Dominators of random graphs, held against their definition. */
#include "ir/cfg.h"
#include "tests/ir/reading.h"

enum { GRAPHS = 300, MOST_BLOCKS = 14 };

static void reach(const Cfg *cfg, const Block *block, const Block *avoided, bool *reached) {
    if (block == avoided || reached[block->value.index]) return;
    reached[block->value.index] = true;
    FOR_EACH (next, &cfg->successors[block->value.index]) reach(cfg, *next, avoided, reached);
}

static void a_block_dominates_what_cannot_be_reached_without_it(void **state) {
    Random random = {1};
    for (int graph = 0; graph < GRAPHS; graph++) {
        uint32_t count = 2 + random_below(&random, MOST_BLOCKS - 1);
        Text text = {.arena = *state};
        text_add(&text, STR("define void @f() {"));
        for (uint32_t i = 0; i < 2 * count; i++)
            text_printf(&text, "%s, label %%%u\n", i % 2 ? "" : "br i1 true",
                        1 + random_below(&random, count - 1));
        text_add(&text, STR("}"));
        const Function *function = must_read(*state, text.data)->functions.items[0];
        Cfg cfg = cfg_build(*state, function);
        FOR_EACH (dominator, &function->blocks) {
            bool reached[MOST_BLOCKS] = {0};
            reach(&cfg, function->blocks.items[0], *dominator, reached);
            FOR_EACH (block, &function->blocks)
                assert_int_equal(cfg_dominates(&cfg, *dominator, *block), !reached[(*block)->value.index]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {IR_TEST(a_block_dominates_what_cannot_be_reached_without_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
