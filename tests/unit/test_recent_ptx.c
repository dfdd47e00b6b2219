#include "devices/recent_ptx.h"
#include "support/support.h"

static void only_the_names_of_lines_may_differ(void **state) {
    (void)state;
    StringList flags = {0};
    Text ptx = {0};
    recent_ptx_keep("a;\n#line 1 \"x\"\nb;\n", &flags, "kept");
    assert_false(recent_ptx_find("a;\n#line 1 \"x\"\nc;\n", &flags, &ptx));
    assert_true(recent_ptx_find("a;\n#line 1 \"x.jit\"\nb;\n", &flags, &ptx));
    assert_string_equal(text_string(&ptx), "kept");
    list_add(&flags, "--ftz=true");
    assert_false(recent_ptx_find("a;\n#line 1 \"x\"\nb;\n", &flags, &ptx));
    list_free(&flags);
    text_free(&ptx);
}

TEST_MAIN(TEST(only_the_names_of_lines_may_differ))
