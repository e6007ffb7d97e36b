#include "support/cooking.h"

#include <stdio.h>

#define SAME "def same(geo) { out geo }\n"
#define LIFT "def lift(geo, index: 0) { out geo | transform(translate: {0, index, 0}) }\n"
#define ROW "points(points: {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}})"

static void assert_positions(const qn_snapshot *geo, int32_t axis, const float *wanted, int32_t count)
{
    const float *positions = values_of(geo, QN_POINT, "P", QN_FLOAT3);
    assert_int_equal(qn_snapshot_count(geo, QN_POINT), count);
    for (int32_t i = 0; i < count; i++)
        assert_near(positions[3 * i + axis], wanted[i], 0);
}

static void each_primitive_is_a_piece_in_order(void **state)
{
    const qn_snapshot *geo = cook(*state, LIFT "grid(rows: 31, columns: 33) | foreach(body: lift)");
    static float heights[4 * 31 * 33];
    for (int32_t i = 0; i < COUNT_OF(heights); i++)
        heights[i] = (float)(i >> 2);
    assert_positions(geo, 1, heights, COUNT_OF(heights));
}

static void numbers_rise_and_strings_come_as_first_used(void **state)
{
    const char *codes[] = {"i@k = array(5, -1, 5, 2)[@ptnum];", "f@k = array(0.0, -1.5, -0.0, -0.5)[@ptnum];",
                           "s@k = array('z', 'a', 'z', '')[@ptnum];"};
    const float orders[][4] = {{1, 3, 0, 2}, {1, 3, 0, 2}, {0, 2, 1, 3}};
    const float pieces[][4] = {{0, 1, 2, 2}, {0, 1, 2, 2}, {0, 0, 1, 2}};
    for (int32_t i = 0; i < COUNT_OF(codes); i++) {
        char text[512];
        (void)sprintf(text, LIFT ROW " | wrangle(code: \"%s\") | foreach(body: lift, by: \"k\")", codes[i]);
        const qn_snapshot *geo = cook(*state, text);
        assert_positions(geo, 0, orders[i], 4);
        assert_positions(geo, 1, pieces[i], 4);
    }
}

static void a_piece_keeps_its_shared_points_attributes_and_groups(void **state)
{
#define PARTS                                                                                          \
    "merge(box(), sphere(center: 4)) | wrangle(code: \"s@k = itoa(@P.x > 2); s@name = itoa(@elemnum);" \
    "i[]@list = array(@elemnum, 1);\", over: over) | group(name: \"odd\", pattern: \"1-500:2\")"       \
    "| group(name: \"rim\", domain: \"edge\", pattern: \"@P.y>0.2\") | group(name: \"none\", pattern: \"!*\")"
    assert_same_result(*state, SAME "over = \"prim\"\n" PARTS "| foreach(body: same, by: \"k\")",
                       "over = \"prim\"\n" PARTS);
    assert_same_result(*state, SAME "over = \"point\"\n" PARTS "| foreach(body: same, by: \"k\")",
                       "over = \"point\"\n" PARTS);
}

static void with_many_groups_a_body_may_still_name_any_and_none_is_lost(void **state)
{
#define GROUPED                                                                                          \
    "def paint(g) { g | color(group: \"g7\", color: 0.5) | transform(group: \"none g1?\", scale: 2) }\n" \
    "def inner(g) { g | foreach(body: paint) }\n"                                                        \
    "grid() | foreach(body: same) | group(name: \"none\", pattern: \"!*\")"                              \
    "| group(name: \"rim\", domain: \"edge\", pattern: \"@P.x>0.3\")"                                    \
    "| group(name: \"low\", domain: \"vertex\", pattern: \"0-9\")"                                       \
    "| wrangle(over: \"prim\", code: \"setprimgroup(0, sprintf('g%d', @primnum), @primnum, 1);\")"
    assert_same_result(*state, SAME GROUPED "| foreach(body: paint)", SAME GROUPED "| paint()");
    assert_same_result(*state, SAME GROUPED "| foreach(body: inner)", SAME GROUPED "| paint()");
    assert_cook_fails(*state, SAME "def f(g) { g | delete(group: \"g100\") }\n" GROUPED "| foreach(body: f)",
                      QN_ERROR_NOT_FOUND, "g100");
}

static void each_point_of_a_cloud_is_a_piece(void **state)
{
    assert_positions(cook(*state, LIFT ROW " | foreach(body: lift)"), 1, (float[]){0, 1, 2, 3}, 4);
}

static void points_in_no_piece_follow_unchanged(void **state)
{
#define MIXED                                         \
    "def up(geo) { geo | transform(translate: 1) }\n" \
    "merge(points(points: {{7, 7, 7}}), polygon(points: {{0, 0, 0}, {1, 0, 0}, {0, 0, 1}}))"
    assert_positions(cook(*state, MIXED "| foreach(body: up)"), 1, (float[]){1, 1, 1, 7}, 4);
    assert_positions(cook(*state, MIXED "| attrib_create(name: \"k\", domain: \"prim\", value: 1)"
                                        "| foreach(body: up, by: \"k\")"),
                     1, (float[]){1, 1, 1, 7}, 4);
}

static void a_loop_with_nothing_to_do_gives_its_input(void **state)
{
#define FAILING "def fail(geo) { read(path: \"absent.obj\") }\n"
    assert_same_result(*state, FAILING "box() | repeat(body: fail, count: 0)", "box()");
    assert_same_result(*state, FAILING "box() | delete() | foreach(body: fail, by: \"k\")", "box() | delete()");
}

/* Many pieces are merged in two steps, which must not show. */
static void foreach_equals_one_merge_however_the_results_differ(void **state)
{
    const char *bodies[] = {
        "switch(cube, cube | normals(), cube | color(domain: \"prim\"), index: index / 100 % 3)",
        ("switch(cube, cube | delete(), " ROW " | color(color: index), index: index / 7 % 3)"),
        "cube | color(domain: \"detail\", color: index / 150)",
        ("switch(cube | attrib_create(name: \"a\", domain: \"detail\", value: index),"
         "       cube | attrib_create(name: \"a\", value: 0.5), index: index > 390)"),
        "cube | group(name: sprintf(\"g%d\", index % 5), pattern: \"1-2\")",
    };
    static char looped[512], merged[16384];
    for (int32_t i = 0; i < COUNT_OF(bodies); i++) {
        (void)sprintf(looped, "def part(geo, index: 0) { cube = box(center: index)\n%s }\n", bodies[i]);
        char *end = merged + sprintf(merged, "%sg = box()\nmerge(", looped);
        for (int32_t piece = 0; piece < 400; piece++)
            end += sprintf(end, "part(g, index: %d),", piece);
        (void)sprintf(end, ")");
        (void)sprintf(strchr(looped, '\0'), "grid(rows: 20, columns: 20) | foreach(body: part)");
        assert_same_result(*state, looped, merged);
    }
}

static void repeat_feeds_each_result_back(void **state)
{
    assert_positions(cook(*state, LIFT "points(points: {{0, 0, 0}}) | repeat(body: lift, count: 5)"), 1, (float[]){10},
                     1);
}

static void a_body_gets_other_geometry_arguments_and_the_names_of_its_file(void **state)
{
    register_tally(*state);
    assert_same_result(*state,
                       "param gap = 2.0\nfloor = grid() | tally(tag: \"f\")\n"
                       "def add(geo, extra, step: 1.0, index: 0.0) {\n"
                       "    shared = extra | tally(tag: \"s\") | transform(scale: step)\n"
                       "    out merge(geo, shared | transform(translate: index * gap) | tally(tag: \"t\"), floor)\n"
                       "}\nball = sphere()\nball | repeat(ball, body: add, count: 2, step: 3)",
                       "big = sphere() | transform(scale: 3)\n"
                       "merge(sphere(), big | transform(), grid(), big | transform(translate: 2), grid())");
    assert_string_equal(tallied(), "fstt");
}

static const char nested_loops[] =
    "param step = 0.5\n" LIFT "def dress(face, index: 0) {\n"
    "    out face | triangulate() | foreach(body: lift) | repeat(body: lift, count: index % 3)\n"
    "             | wrangle(code: \"@P.x += ch('step') * ch('index');\")\n}\n"
    "def row(geo, index: 0) { out geo | foreach(body: dress) | transform(rotate: index) }\n"
    "grid(rows: 3, columns: 300) | wrangle(over: \"prim\", code: \"i@row = @primnum / 300;\")\n"
    "| foreach(body: row, by: \"row\")";

static uint64_t hash_of_nested_loops(qn_context *ctx)
{
    return hash_of_text(ctx, nested_loops);
}

static void nested_loops_give_the_same_bits_everywhere(void **state)
{
    assert_int_equal(qn_snapshot_count(cook(*state, nested_loops), QN_POINT), 900 * 6);
    assert_same_bits(hash_of_nested_loops);
}

static void run_backwards(void *user, void (*task)(void *data, int32_t index), void *data, int32_t count)
{
    (void)user;
    while (count-- > 0)
        task(data, count);
}

static void loops_run_on_the_hosts_scheduler(void **state)
{
    counter count;
    qn_context *ctx = counted_context(&count, (qn_context_def){.threads = 5, .scheduler.run = run_backwards});
    assert_int_equal(hash_of_nested_loops(ctx), hash_of_nested_loops(*state));
    qn_context_destroy(ctx);
}

static void mistakes_with_loops_are_explained(void **state)
{
    assert_cook_fails(*state, "box() | foreach()", QN_ERROR_ARGUMENT, "'body:'");
    assert_cook_fails(*state, "box() | foreach(body: reverse)", QN_ERROR_ARGUMENT, "'reverse' is an operator");
    assert_cook_fails(*state, SAME "box() | foreach(body: sam)", QN_ERROR_NOT_FOUND, "did you mean 'same'");
    assert_cook_fails(*state, SAME "box() | foreach(body: same, by: \"part\")", QN_ERROR_NOT_FOUND, "'part'");
    assert_cook_fails(*state, SAME "box() | foreach(body: same, by: \"P\")", QN_ERROR_ARGUMENT, "an int, a float");
    assert_cook_fails(*state, SAME "box() | foreach(box(), body: same)", QN_ERROR_ARGUMENT, "input");
    assert_cook_fails(*state, SAME "box() | repeat(body: same)", QN_ERROR_ARGUMENT, "'count' is required");
    assert_cook_fails(*state, SAME "box() | repeat(body: same, count: -1)", QN_ERROR_ARGUMENT, "'count'");
    assert_cook_fails(*state, LIFT "box() | foreach(body: lift, index: 1)", QN_ERROR_ARGUMENT, "itself");
    assert_cook_fails(*state, "def f(g) { g | foreach(body: f) }\nf(box())", QN_ERROR_LIMIT, "nested");
}

static void the_first_piece_that_fails_is_named(void **state)
{
    assert_cook_fails(*state,
                      "def f(g, index: 0) { sphere(rows: index % 400 == 399 ? -1 : 2, columns: 3) }\n"
                      "grid(rows: 40, columns: 40) | foreach(body: f)",
                      QN_ERROR_ARGUMENT, "in 'f' with index 399");
}

static qn_status cook_text(qn_context *ctx, void *text)
{
    qn_graph *graph = NULL;
    qn_snapshot *geo = NULL;
    qn_status status = qn_graph_load_text(ctx, "test.quoin", text, strlen(text), &graph);
    if (status == QN_OK)
        status = qn_graph_cook(ctx, graph, 0, &geo);
    qn_snapshot_release(geo);
    qn_graph_destroy(graph);
    return status;
}

static void deep_calls_and_loops_fit_a_small_stack(void **state)
{
    run_on_small_stack(*state, cook_text,
                       "def down(g, n: 0) { switch(g, g | transform() | down(n: n - 1), index: n > 0) }\n"
                       "box() | down(n: 999)");
    run_on_small_stack(*state, cook_text,
                       "def down(g, n: 0, index: 0) {\n"
                       "    leaf = g | wrangle(code: sprintf(\"@P.y += noise(@P * %d);\", n)) | tessellate()\n"
                       "    out switch(leaf, merge(g, g) | foreach(body: down, n: n - 1), index: n > 0 && index == 0)\n"
                       "}\ngrid(rows: 1, columns: 1) | down(n: 32)");
}

static void expressions_at_the_nesting_limit_fit_a_small_stack(void **state)
{
    const char *forms[][2] = {
        {"(a + ", ")"}, {"abs(", ")"}, {"a ? a : ", ""}, {"- ", ""}, {"npoints(box(size: ", "))"}};
    for (int32_t i = 0; i < COUNT_OF(forms); i++) {
        static char text[8192];
        qn_status status = QN_ERROR_LIMIT;
        for (int32_t depth = 130; status == QN_ERROR_LIMIT; depth--) {
            char *end = text + sprintf(text, "param a = 1.0\nbox(center: ");
            for (int32_t k = 0; k <= 2 * depth; k++)
                end += sprintf(end, "%s", k == depth ? "a" : forms[i][k > depth]);
            (void)sprintf(end, ")");
            status = cook_text(*state, text);
        }
        run_on_small_stack(*state, cook_text, text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_primitive_is_a_piece_in_order),
        TEST(numbers_rise_and_strings_come_as_first_used),
        TEST(a_piece_keeps_its_shared_points_attributes_and_groups),
        TEST(with_many_groups_a_body_may_still_name_any_and_none_is_lost),
        TEST(each_point_of_a_cloud_is_a_piece),
        TEST(points_in_no_piece_follow_unchanged),
        TEST(a_loop_with_nothing_to_do_gives_its_input),
        TEST(foreach_equals_one_merge_however_the_results_differ),
        TEST(repeat_feeds_each_result_back),
        TEST(a_body_gets_other_geometry_arguments_and_the_names_of_its_file),
        TEST(nested_loops_give_the_same_bits_everywhere),
        TEST(loops_run_on_the_hosts_scheduler),
        TEST(mistakes_with_loops_are_explained),
        TEST(the_first_piece_that_fails_is_named),
        TEST(deep_calls_and_loops_fit_a_small_stack),
        TEST(expressions_at_the_nesting_limit_fit_a_small_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
