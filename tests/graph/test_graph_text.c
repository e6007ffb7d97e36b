#include "support/cooking.h"

#include <stdio.h>

#define assert_same(a, b) assert_int_equal(hash_of(*state, cook(*state, a)), hash_of(*state, cook(*state, b)))
#define assert_refused(text, status, words) assert_fails(*state, load(*state, text, strlen(text)), status, words)

static qn_status load(qn_context *ctx, const char *text, size_t size)
{
    qn_graph *graph = NULL;
    qn_status status = qn_graph_load_text(ctx, "g.quoin", text, size, &graph);
    qn_graph_destroy(graph);
    return status;
}

/* Appends `count` copies of `piece`, and returns the new end. */
static char *repeat(char *end, const char *piece, int32_t count)
{
    while (count-- > 0)
        end = stpcpy(end, piece);
    return end;
}

static char long_text[4 << 20];

static void a_pipe_passes_the_first_input(void **state)
{
    assert_same("box() | merge(sphere()) | triangulate()", "triangulate(merge(box(), sphere()))");
}

static void layout_does_not_change_the_result(void **state)
{
    const char *plain = "box(size: 2) | triangulate()";
    assert_same(plain, "quoin 1; a = box(size: 2,);; out a | triangulate();");
    assert_same(plain, "box(\n size: 1\n + 1, # two\n)\n\n# then\n\t| triangulate()\n");
    assert_same(plain, "a =\n box(size: 2) |\n triangulate()");
    assert_same(plain, "\xef\xbb\xbfquoin 1\r\n# Дом \xe9\r\na\xc2\xa0= box(size: 2)\r\n\t| triangulate()\r\nout a");
    assert_same(plain, "a = box(size: 2) # old Mac\rout a | triangulate()\r");
}

static void a_name_holds_a_value(void **state)
{
    assert_same("h = 3 * 2\ns = {1, h, h / 4.0}\nbox(size: s, center: s.zxy)",
                "box(size: {1, 6, 1.5}, center: {1.5, 1, 6})");
}

static void three_points_are_a_list_and_not_a_matrix(void **state)
{
    const qn_snapshot *geo = cook(*state, "a = {0, 0, 0}\npoints(points: true ? {a, a + 1, a + 2} : {a})");
    assert_int_equal(qn_snapshot_count(geo, QN_POINT), 3);
    assert_int_equal(qn_snapshot_count(cook(*state, "points(points: {})"), QN_POINT), 0);
}

static void a_list_of_numbers_equals_one_of_expressions(void **state)
{
    assert_same("points(points: {{-0, -0.0, true}, # first\n {-2147483648, 0xffffffff, -1e-3,},})\n",
                "points(points: {{-0, -0.0, true}, {-2147483648, 0xffffffff, (-1e-3)}})");
    assert_same("points(points: {{1, 2, 3}, {4, 5, 6} * 2})", "points(points: {{1, 2, 3}, {8, 10, 12}})");
    assert_same("box(size: {1, 1} * {{1, 2}, {3, 4}}.yx * {1, 1, 0} + 1)", "box(size: {4, 4, 1})");
    assert_refused("points(points: {{1, 2, 3}, {4, 5}})", QN_ERROR_ARGUMENT, "no type in common");
    assert_refused("points(points: {{1, 2, 3} {4, 5, 6}})", QN_ERROR_SYNTAX, "1:27");
    assert_refused("points(points: {{1, 2, -}})", QN_ERROR_SYNTAX, "1:25");
}

static void a_long_list_takes_little_more_memory_than_its_text(void **state)
{
    char *end = repeat(repeat(repeat(long_text, "points(points: {", 1), "{1.5, -2, 3},\n", 100000), "})", 1);
    int64_t before = test_counter()->live_bytes;
    assert_int_equal(qn_snapshot_count(cook(*state, long_text), QN_POINT), 100000);
    assert_true(test_counter()->live_bytes - before < 10 * (end - long_text));
}

static void the_main_output_is_out_or_else_the_last_geometry(void **state)
{
    assert_same("out box()\nsphere()", "box()");
    assert_same("sphere()\na = box()\nb = 1", "box()");
    assert_same("out first = box()\nout second = sphere()\nspare = grid()", "box()");
    assert_same("out extra = sphere()\nbox()", "box()");
}

static void an_error_has_a_place_a_caret_and_a_suggestion(void **state)
{
    assert_refused("# é\r\na = box() | normls()\r\n", QN_ERROR_NOT_FOUND,
                   "g.quoin:2:13: error: unknown operator 'normls'; did you mean 'normals'?\n"
                   "a = box() | normls()\n"
                   "            ^");
    assert_refused("\xef\xbb\xbfsphere(radious: 2)", QN_ERROR_NOT_FOUND, "g.quoin:1:8: ");
    assert_refused("sphere(radious: 2)", QN_ERROR_NOT_FOUND, "did you mean 'radius'");
    assert_refused("box() | extrude(dist: 1)", QN_ERROR_NOT_FOUND, "did you mean 'distance'");
    assert_refused("a = box()\nout z", QN_ERROR_NOT_FOUND, "define a name");
    assert_refused("tower = box()\nout towr", QN_ERROR_NOT_FOUND, "did you mean 'tower'");
    assert_refused("parm a = 1", QN_ERROR_SYNTAX, "did you mean 'param'");
}

static void loading_checks_calls_that_no_output_needs(void **state)
{
    assert_refused("a = sphere(rows: -3)\nbox()", QN_ERROR_ARGUMENT, "g.quoin:1:18: ");
    assert_refused("a = box(size: \"big\")\nbox()", QN_ERROR_ARGUMENT, "size");
    assert_refused("a = box(size: 1, size: 2)\nbox()", QN_ERROR_ARGUMENT, "'size' is given twice");
    assert_refused("a = triangulate()\nbox()", QN_ERROR_ARGUMENT, "input");
    assert_refused("a = read()\nbox()", QN_ERROR_ARGUMENT, "path");
    assert_refused("box(2)", QN_ERROR_ARGUMENT, "size");
    assert_refused("box(size: box())", QN_ERROR_ARGUMENT, "not geometry");
}

static void malformed_statements_are_explained(void **state)
{
    assert_refused("# nothing\n", QN_ERROR_SYNTAX, "no output");
    assert_refused("a = box()\na = sphere()", QN_ERROR_SYNTAX, "'a' is already defined");
    assert_refused("out a = box()\nout a = sphere()", QN_ERROR_SYNTAX, "'a' is already defined");
    assert_refused("out box()\nout sphere()", QN_ERROR_SYNTAX, "main output already");
    assert_refused("out 1", QN_ERROR_SYNTAX, "must be geometry");
    assert_refused("a = 1\n- 2\nbox()", QN_ERROR_SYNTAX, "not used");
    assert_refused("box() sphere()", QN_ERROR_SYNTAX, "found 'sphere'");
    assert_refused("box(size: 1\n\n", QN_ERROR_SYNTAX, "g.quoin:1:4: error: this '(' is never closed");
    assert_refused("box(size = 1)", QN_ERROR_SYNTAX, "size: ");
    assert_refused("box() | normals", QN_ERROR_SYNTAX, "expected '('");
    assert_refused("out box", QN_ERROR_NOT_FOUND, "box()");
}

static void a_newer_version_is_refused_before_its_syntax(void **state)
{
    assert_refused("# new\nquoin 2\n$$$", QN_ERROR_SYNTAX, "version 2");
    assert_refused("box()\nquoin 1", QN_ERROR_SYNTAX, "first");
}

static void other_encodings_are_named(void **state)
{
    assert_fails(*state, load(*state, "\xff\xfex\0", 4), QN_ERROR_SYNTAX, "UTF-16");
    assert_fails(*state, load(*state, "\0b\0o\0x", 6), QN_ERROR_SYNTAX, "UTF-16");
    assert_fails(*state, load(*state, "box()\0#", 7), QN_ERROR_SYNTAX, "zero byte");
}

static void every_truncation_loads_or_fails_in_place(void **state)
{
    const char *text = "quoin 1\nparam w = 0x2 range(1, 4e0) # é\nparam m = 'a\\u00e9' as menu(\"aé\", \"\"\"b\"\"\")\n"
                       "out a = box(size: w >= 2 && m != \"\" ? {1, w, .5}.zyx : -w)\n| merge(box())";
    assert_ok(*state, load(*state, text, strlen(text)));
    for (size_t size = 0; size < strlen(text); size++)
        if (load(*state, text, size) != QN_OK)
            assert_true(qn_context_error(*state)->line > 0);
}

static qn_status load_long_text(qn_context *ctx, void *text)
{
    return load(ctx, text, strlen(text));
}

static void nesting_up_to_the_limit_fits_a_small_stack(void **state)
{
    repeat(repeat(repeat(long_text, "merge(", 127), "box()", 1), ")", 127);
    run_on_small_stack(*state, load_long_text, long_text);
}

static void nesting_past_the_limit_is_refused(void **state)
{
    const char *pieces[] = {"(", "{", "merge(", "-", "1 ? 1 : ", "1 ? ", "box() | merge("};
    for (int32_t i = 0; i < COUNT_OF(pieces); i++) {
        repeat(long_text, pieces[i], 100000);
        assert_refused(long_text, QN_ERROR_LIMIT, "nested deeper than the limit");
    }
}

static void long_chains_are_ordinary(void **state)
{
    repeat(repeat(repeat(long_text, "param one = 1\npoints(points: {{0, 0, 0", 1), " + one", 50000), "}})", 1);
    repeat(strchr(long_text, '\0'), "\n| transform(translate: {1, 0, 0})", 20000);
    assert_vector(values_of(cook(*state, long_text), QN_POINT, "P", QN_FLOAT3), 20000, 0, 50000);

    char *end = repeat(long_text, "n0 = points(points: {{0, 0, 0}})\nup = {0, 1, 0}\n", 1);
    for (int32_t i = 0; i < 50000; i++)
        end += sprintf(end, "n%d = n%d | transform(translate: up)\n", i + 1, i);
    assert_vector(values_of(cook(*state, long_text), QN_POINT, "P", QN_FLOAT3), 0, 50000, 0);
}

static void a_string_cannot_double_without_end(void **state)
{
    char *end = repeat(long_text, "s0 = \"x\"\n", 1);
    for (int32_t i = 0; i < 60; i++)
        end += sprintf(end, "s%d = s%d + s%d\n", i + 1, i, i);
    assert_refused(long_text, QN_ERROR_LIMIT, "limit");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_pipe_passes_the_first_input),
        TEST(layout_does_not_change_the_result),
        TEST(a_name_holds_a_value),
        TEST(three_points_are_a_list_and_not_a_matrix),
        TEST(a_list_of_numbers_equals_one_of_expressions),
        TEST(a_long_list_takes_little_more_memory_than_its_text),
        TEST(the_main_output_is_out_or_else_the_last_geometry),
        TEST(an_error_has_a_place_a_caret_and_a_suggestion),
        TEST(loading_checks_calls_that_no_output_needs),
        TEST(malformed_statements_are_explained),
        TEST(a_newer_version_is_refused_before_its_syntax),
        TEST(other_encodings_are_named),
        TEST(every_truncation_loads_or_fails_in_place),
        TEST(nesting_up_to_the_limit_fits_a_small_stack),
        TEST(nesting_past_the_limit_is_refused),
        TEST(long_chains_are_ordinary),
        TEST(a_string_cannot_double_without_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
