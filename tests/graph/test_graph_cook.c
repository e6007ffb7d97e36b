#include "support/cook.h"

#include <stdio.h>

static qn_graph *load(qn_context *ctx, const char *text)
{
    qn_graph *graph = NULL;
    assert_ok(ctx, qn_graph_load_text(ctx, "g.quoin", text, strlen(text), &graph));
    return graph;
}

static qn_snapshot *cooked(qn_context *ctx, qn_graph *graph, int32_t output)
{
    qn_snapshot *geo = NULL;
    assert_ok(ctx, qn_graph_cook(ctx, graph, output, &geo));
    return keep(geo);
}

static qn_graph_param param_at(const qn_graph *graph, int32_t id)
{
    qn_graph_param param;
    assert_true(qn_graph_param_at(graph, id, &param));
    return param;
}

static void params_describe_themselves(void **state)
{
    qn_graph *graph = load(*state, "param floors = 4 range(1, 40)  #  How many.  \r\n"
                                   "param width = -floors * 1.5\n# Not beside it.\n"
                                   "param tint = {1, 0.5, 0} as color; # Paint.\n"
                                   "param roof = \"flat\" menu(\"gable\", \"flat\")\n"
                                   "param lit = true\n"
                                   "box()");
    qn_param floors = param_at(graph, 0).def, width = param_at(graph, 1).def, tint = param_at(graph, 2).def;
    assert_string_equal(floors.name, "floors");
    assert_string_equal(floors.help, "How many.");
    assert_true(floors.kind == QN_PARAM_INT && floors.initial[0] == 4 && floors.min == 1 && floors.max == 40);
    assert_true(width.kind == QN_PARAM_FLOAT && width.initial[0] == -6 && width.help[0] == '\0');
    assert_true(tint.kind == QN_PARAM_VECTOR && tint.role == QN_ROLE_COLOR && tint.initial[1] == 0.5);
    assert_string_equal(tint.help, "Paint.");
    qn_param roof = param_at(graph, 3).def;
    assert_true(roof.kind == QN_PARAM_MENU && roof.menu[2] == NULL);
    assert_string_equal(roof.menu[0], "gable");
    assert_string_equal(roof.initial_text, "flat");
    assert_int_equal(param_at(graph, 4).def.kind, QN_PARAM_BOOL);
    assert_false(qn_graph_param_at(graph, 5, &(qn_graph_param){0}));
    qn_graph_destroy(graph);
}

static void a_declaration_must_agree_with_its_default(void **state)
{
    assert_cook_fails(*state, "param n = 0 range(1, 4)", QN_ERROR_ARGUMENT, "'n'");
    assert_cook_fails(*state, "param n = 1 range(4, 1)", QN_ERROR_ARGUMENT, "below its end");
    assert_cook_fails(*state, "param n = 1 range(1)", QN_ERROR_ARGUMENT, "two numbers");
    assert_cook_fails(*state, "param m = 1\nparam n = 1 range(0, m)", QN_ERROR_ARGUMENT, "constants");
    assert_cook_fails(*state, "param n = 1 as color", QN_ERROR_ARGUMENT, "only a vector");
    assert_cook_fails(*state, "param c = {1, 1, 1} as colour", QN_ERROR_NOT_FOUND, "did you mean 'color'");
    assert_cook_fails(*state, "param s = \"c\" menu(\"a\", \"b\")", QN_ERROR_ARGUMENT, "'s'");
    assert_cook_fails(*state, "param g = box()", QN_ERROR_ARGUMENT, "not geometry");
}

static void setting_a_param_reaches_all_that_follows_from_it(void **state)
{
    qn_graph *graph = load(*state, "param w = 2.0\nparam d = w / 2\nh = d + 2\nbox(size: {w, h, d})");
    assert_near(volume_of(cooked(*state, graph, 0)), 2 * 3 * 1, 1e-6);
    assert_ok(*state, qn_graph_set(*state, graph, 0, &(qn_value){QN_INT, 0, &(int32_t){5}}));
    assert_near(volume_of(cooked(*state, graph, 0)), 5 * 4.5 * 2.5, 1e-6);
    assert_ok(*state, qn_graph_set_text(*state, graph, 1, "w - 1"));
    assert_ok(*state, qn_graph_set(*state, graph, 0, &(qn_value){0}));
    assert_near(volume_of(cooked(*state, graph, 0)), 2 * 6 * 4, 1e-6);
    qn_graph_destroy(graph);
}

static void a_refused_value_leaves_the_param_as_it_was(void **state)
{
    qn_graph *graph = load(*state, "param n = 2 range(1, 9)\nparam tint = {1, 1, 1, 1}\na = box(size: n)");
    assert_ok(*state, qn_graph_set_text(*state, graph, 0, "3"));
    assert_fails(*state, qn_graph_set_text(*state, graph, 0, "10"), QN_ERROR_ARGUMENT, "'n'");
    assert_fails(*state, qn_graph_set_text(*state, graph, 0, "2.5"), QN_ERROR_ARGUMENT, "decimal point");
    assert_fails(*state, qn_graph_set_text(*state, graph, 0, "1,5"), QN_ERROR_SYNTAX, "'n'");
    assert_fails(*state, qn_graph_set_text(*state, graph, 0, "4; out sphere()"), QN_ERROR_SYNTAX, "'n'");
    assert_fails(*state, qn_graph_set_text(*state, graph, 0, "a"), QN_ERROR_ARGUMENT, "geometry");
    assert_fails(*state, qn_graph_set_text(*state, graph, 1, "{1, 2}"), QN_ERROR_ARGUMENT, "float4");
    assert_fails(*state, qn_graph_set_text(*state, graph, 2, "1"), QN_ERROR_NOT_FOUND, "id 2");
    assert_near(volume_of(cooked(*state, graph, 0)), 27, 1e-6);
    qn_graph_destroy(graph);
}

static void a_string_param_is_copied_as_data(void **state)
{
    qn_graph *graph = load(*state, "param s = \"\"\nbox() | attrib_create(name: \"s\", value: s + \"!\")");
    char text[] = "\") | delete() # \\n";
    assert_ok(*state, qn_graph_set_text(*state, graph, 0, text));
    text[0] = 'x';
    qn_value value;
    assert_true(qn_snapshot_value(cooked(*state, graph, 0), qn_attrib_id_of(QN_POINT, "s"), 7, &value));
    assert_string_equal(value.data, "\") | delete() # \\n!");
    qn_graph_destroy(graph);
}

static void a_menu_param_holds_its_text(void **state)
{
    qn_graph *graph = load(*state, "param on = \"prim\" as menu(\"prim\", \"point\")\nbox() | color(domain: on)");
    assert_ok(*state, qn_graph_set_text(*state, graph, 0, "point"));
    assert_fails(*state, qn_graph_set_text(*state, graph, 0, "vertex"), QN_ERROR_ARGUMENT, "'on'");
    assert_true(has_attrib(cooked(*state, graph, 0), QN_POINT, "Cd"));
    qn_graph_destroy(graph);
}

static void params_and_outputs_are_found_by_name(void **state)
{
    qn_graph *graph = load(*state, "param a = 1\nparam width = 2\nalias = width\nout ball = sphere()\nout box()");
    int32_t id;
    assert_ok(*state, qn_graph_find_param(*state, graph, "width", &id));
    assert_int_equal(id, 1);
    assert_fails(*state, qn_graph_find_param(*state, graph, "alias", &id), QN_ERROR_NOT_FOUND, "a, width");
    assert_ok(*state, qn_graph_find_output(*state, graph, "ball", &id));
    assert_int_equal(qn_snapshot_count(cooked(*state, graph, id), QN_PRIM), 512);
    assert_string_equal(qn_graph_output_name(graph, 0), "");
    assert_null(qn_graph_output_name(graph, 2));
    assert_fails(*state, qn_graph_find_output(*state, graph, "bal", &id), QN_ERROR_NOT_FOUND, "'ball'");
    assert_fails(*state, qn_graph_cook(*state, graph, 2, &(qn_snapshot *){NULL}), QN_ERROR_NOT_FOUND, "output");
    qn_graph_destroy(graph);
}

static void only_needed_nodes_cook(void **state)
{
    qn_graph *graph = load(*state, "out other = read(path: \"absent.obj\")\nbase = box()\nout base | triangulate()");
    cooked(*state, graph, 0);
    qn_graph_node nodes[3];
    for (int32_t i = 0; i < 3; i++)
        assert_true(qn_graph_node_at(graph, i, &nodes[i]));
    assert_false(qn_graph_node_at(graph, 3, nodes));
    assert_true(!nodes[0].cooked && nodes[1].cooked && nodes[2].cooked);
    assert_string_equal(nodes[1].name, "base");
    assert_string_equal(nodes[2].op->name, "triangulate");
    qn_graph_destroy(graph);
}

static qn_status count_run(qn_cook *run)
{
    ++*(int32_t *)run->user;
    run->output = qn_snapshot_retain(run->inputs[0]);
    return QN_OK;
}

static void a_shared_node_cooks_once_and_no_use_changes_it(void **state)
{
    static int32_t runs;
    static const qn_op probe = {
        .name = "probe", .help = "Counts.", .cook = count_run, .user = &runs, .min_inputs = 1, .max_inputs = 1};
    assert_ok(*state, qn_op_register(*state, &probe));
    const qn_snapshot *geo = cook(*state, "a = box() | probe()\nmerge(a | transform(scale: 2), merge(a, a))");
    assert_near(volume_of(geo), 10, 1e-6);
    assert_int_equal(runs, 1);
}

static void a_chain_works_in_place(void **state)
{
    const uint64_t positions = 301 * 301 * sizeof(float[3]);
    uint64_t alone = peak_of(*state, "grid(rows: 300, columns: 300, uv: false)");
    uint64_t chain = peak_of(*state, "a = grid(rows: 300, columns: 300, uv: false) | transform(scale: 2)\n"
                                     "a | transform(scale: 2) | transform(scale: 2)");
    assert_true(chain < alone + positions / 2);
}

static void a_cook_error_points_at_its_call_or_value(void **state)
{
    assert_cook_fails(*state, "box()\n| delete(group: \"tpo\")", QN_ERROR_NOT_FOUND, "test.quoin:2:3: ");
    qn_graph *graph = load(*state, "param n = 8\nsphere(rows: n - 4)");
    assert_ok(*state, qn_graph_set_text(*state, graph, 0, "0"));
    assert_fails(*state, qn_graph_cook(*state, graph, 0, &(qn_snapshot *){NULL}), QN_ERROR_ARGUMENT, "g.quoin:2:14: ");
    qn_graph_destroy(graph);
}

static const char *open_from_table(void *user, const char *path, qn_file *file)
{
    for (const char *const *entry = user; *entry; entry += 2) {
        if (strcmp(entry[0], path) == 0) {
            *file = (qn_file){.data = entry[1], .size = strlen(entry[1])};
            return NULL;
        }
    }
    return "no such file";
}

static void paths_are_relative_to_the_graph_and_a_file_keeps_its_own_errors(void **state)
{
    (void)state;
    const char *table[] = {
        "lib/g.quoin", "out merge(read(path: 'a.obj'), read(path: '/b.obj'))\nout bad = read(path: 'c.obj')",
        "lib/a.obj",   "v 0 0 0",
        "/b.obj",      "v 1 1 1",
        "lib/c.obj",   "v 0 0 0\nf 1 2 3",
        NULL};
    counter count;
    qn_context *ctx = counted_context(&count, (qn_context_def){.files = {.open = open_from_table, .user = table}});
    qn_graph *graph = NULL;
    qn_snapshot *geo = NULL;
    assert_fails(ctx, qn_graph_load_file(ctx, "absent.quoin", &graph), QN_ERROR_FILE, "absent.quoin");
    assert_ok(ctx, qn_graph_load_file(ctx, "lib/g.quoin", &graph));
    assert_ok(ctx, qn_graph_cook(ctx, graph, 0, &geo));
    assert_int_equal(qn_snapshot_count(geo, QN_POINT), 2);
    assert_fails(ctx, qn_graph_cook(ctx, graph, 1, &geo), QN_ERROR_SYNTAX, "lib/c.obj:2:");
    qn_snapshot_release(geo);
    qn_graph_destroy(graph);
    qn_context_destroy(ctx);
    assert_int_equal(count.live_bytes, 0);
}

static void cancel_at_halfway(void *user, const char *stage, float fraction)
{
    if (strcmp(stage, "merge") == 0 && fraction == 0.5F)
        qn_context_set_cancelled(*(qn_context **)user, 1);
}

static void progress_comes_per_node_and_can_cancel(void **state)
{
    (void)state;
    counter count;
    qn_context *ctx = NULL;
    ctx = counted_context(&count, (qn_context_def){.progress = {cancel_at_halfway, &ctx}});
    assert_cook_fails(ctx, "box() | merge(box()) | triangulate()", QN_ERROR_CANCELLED, "test.quoin:1:9: ");
    qn_context_destroy(ctx);
    assert_int_equal(count.live_bytes, 0);
}

static const char busy_graph[] = "param w = 1.0\nparam s = \"a\" menu(\"a\", \"b\")\na = box(size: {w, 1, w * 2})\n"
                                 "out all = merge(a | transform(scale: w), a) | group(name: s + \"s\", pattern: \"0\")";

static qn_status set_and_cook(qn_context *ctx, qn_graph *graph, int32_t width)
{
    char text[16];
    (void)snprintf(text, sizeof text, "%d + 0.5", width);
    qn_snapshot *geo = NULL;
    qn_status status = qn_graph_set_text(ctx, graph, 0, text);
    if (status == QN_OK)
        status = qn_graph_cook(ctx, graph, 0, &geo);
    qn_snapshot_release(geo);
    return status;
}

static void a_warm_cook_allocates_nothing(void **state)
{
    qn_graph *graph = load(*state, busy_graph);
    int64_t warm = 0;
    for (int32_t frame = 0; frame < 1000; frame++) {
        assert_ok(*state, set_and_cook(*state, graph, frame));
        if (frame == 2)
            warm = test_counter()->allocations;
    }
    assert_int_equal(test_counter()->allocations, warm);
    qn_graph_destroy(graph);
}

static qn_status load_set_and_cook(qn_context *ctx, void *user)
{
    (void)user;
    qn_graph *graph = NULL;
    qn_status status = qn_graph_load_text(ctx, "g.quoin", busy_graph, strlen(busy_graph), &graph);
    if (status == QN_OK)
        status = set_and_cook(ctx, graph, 2);
    qn_graph_destroy(graph);
    return status;
}

static void running_out_of_memory_is_clean(void **state)
{
    (void)state;
    fail_each_allocation(load_set_and_cook, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(params_describe_themselves),
        TEST(a_declaration_must_agree_with_its_default),
        TEST(setting_a_param_reaches_all_that_follows_from_it),
        TEST(a_refused_value_leaves_the_param_as_it_was),
        TEST(a_string_param_is_copied_as_data),
        TEST(a_menu_param_holds_its_text),
        TEST(params_and_outputs_are_found_by_name),
        TEST(only_needed_nodes_cook),
        TEST(a_shared_node_cooks_once_and_no_use_changes_it),
        TEST(a_chain_works_in_place),
        TEST(a_cook_error_points_at_its_call_or_value),
        TEST(paths_are_relative_to_the_graph_and_a_file_keeps_its_own_errors),
        TEST(progress_comes_per_node_and_can_cancel),
        TEST(a_warm_cook_allocates_nothing),
        TEST(running_out_of_memory_is_clean),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
