/* Checking arguments, handing inputs over, and a host's own operators. */
#include "support/cook.h"
#include "support/support.h"

static void bad_arguments_name_their_parameter(void **state)
{
    qn_snapshot *geo = NULL;
    assert_fails(*state, qn_run_sphere(*state, &geo, &(qn_sphere_params){.radius = 1, .rows = -3, .columns = 3}),
                 QN_ERROR_ARGUMENT, "sphere: 'rows' is -3, but must be at least 2");
    assert_fails(*state, qn_run_sphere(*state, &geo, &(qn_sphere_params){.radius = NAN}), QN_ERROR_ARGUMENT,
                 "'radius' must be finite");
    assert_fails(*state, qn_run_polygon(*state, &geo, NULL), QN_ERROR_ARGUMENT, "'points' is required");
    assert_fails(*state, qn_run_normals(*state, &geo, NULL), QN_ERROR_ARGUMENT, "takes 1 geometry input, but has 0");
    const qn_value args[QN_MAX_PARAMS] = {[1] = {QN_FLOAT, 1, &(float){2.5F}}};
    assert_fails(*state, qn_op_run(*state, qn_op_find(*state, "sphere"), &geo, NULL, 0, args), QN_ERROR_ARGUMENT,
                 "'rows' is 2.5, but must be a whole");
    assert_null(geo);

    geo = cook(*state, "box()");
    assert_fails(*state, qn_run_normals(*state, &geo, &(qn_normals_params){.domain = "prims"}), QN_ERROR_ARGUMENT,
                 "did you mean 'prim'");
}

static void every_operator_and_parameter_has_help(void **state)
{
    const qn_op *op;
    int32_t count = 0;
    for (; (op = qn_op_at(*state, count)); count++) {
        assert_true(strlen(op->help) > 10);
        for (int32_t i = 0; i < op->param_count; i++)
            assert_true(strlen(op->params[i].help) > 5);
    }
    assert_true(count >= 15);
}

static void an_unshared_input_changes_in_place_and_a_shared_one_does_not(void **state)
{
    const qn_transform_params up = {.translate = {0, 1, 0}, .scale = {1, 1, 1}};
    qn_snapshot *geo;
    assert_ok(*state, qn_run_box(*state, &geo, NULL));
    const float *positions = values_of(geo, QN_POINT, "P", QN_FLOAT3);
    assert_ok(*state, qn_run_transform(*state, &geo, &up));
    assert_ptr_equal(values_of(geo, QN_POINT, "P", QN_FLOAT3), positions);

    const qn_snapshot *original = keep(qn_snapshot_retain(geo));
    assert_ok(*state, qn_run_transform(*state, &geo, &up));
    assert_vector(positions, -0.5F, 0.5F, -0.5F);
    assert_vector(values_of(keep(geo), QN_POINT, "P", QN_FLOAT3), -0.5F, 1.5F, -0.5F);
    assert_ptr_equal(values_of(geo, QN_VERTEX, "uv", QN_FLOAT2), values_of(original, QN_VERTEX, "uv", QN_FLOAT2));
}

static qn_status cook_cube(qn_cook *cook)
{
    float side = *(const float *)cook->args[0].data * *(const float *)cook->user;
    if (side > 100)
        return qn_context_fail(cook->ctx, QN_ERROR_ARGUMENT, "too large");
    return qn_run_box(cook->ctx, &cook->output, &(qn_box_params){.size = {side, side, side}, .divisions = {1, 1, 1}});
}

static void a_host_operator_works_in_graphs(void **state)
{
    static float unit = 2;
    static const qn_param side = {.name = "side", .kind = QN_PARAM_FLOAT, .initial = {1}};
    static const qn_op cube = {.name = "cube", .params = &side, .param_count = 1, .cook = cook_cube, .user = &unit};
    qn_snapshot *geo;
    assert_ok(*state, qn_op_register(*state, &cube));
    assert_fails(*state, qn_op_register(*state, &cube), QN_ERROR_ARGUMENT, "already");
    assert_near(volume_of(cook(*state, "merge(cube(), cube(side: 2))")), 8 + 64, 1e-4);
    assert_fails(*state, try_cook(*state, "cube(side: 51)", &geo), QN_ERROR_ARGUMENT, "cube: too large");
}

static const char busy_box[] =
    "merge(box(divisions: 2), points(points: {{3, 0, 0}})) | normals() | color(group: \"0\", color: 0.5)\n"
    "| group(name: \"top\", pattern: \"@N.y>0.5\") | group(name: \"rim\", domain: \"edge\", pattern: \"top\")\n"
    "| attrib_create(name: \"tag\", domain: \"prim\", value: \"a\", group: \"top\")";

static qn_status run_step(qn_context *ctx, qn_snapshot **geo, int32_t step)
{
    switch (step) {
    case 0:
        return qn_run_transform(ctx, geo, &(qn_transform_params){.scale = {1, 2, 3}});
    case 1:
        return qn_run_transform(ctx, geo, &(qn_transform_params){.group = "top", .scale = {-1, 2, 3}});
    case 2:
        return qn_run_color(ctx, geo, &(qn_color_params){.group = "3", .color = {1, 0, 0}});
    case 3:
        return qn_run_color(ctx, geo, &(qn_color_params){.group = "top"});
    case 4:
        return qn_run_normals(ctx, geo, &(qn_normals_params){.group = "0-9", .cusp = 100, .hard = "rim", .by = "tag"});
    case 5:
        return qn_run_attrib_create(ctx, geo, &(qn_attrib_create_params){"tag", "prim", {QN_STRING, 1, "b"}, "0-3"});
    case 6:
        return qn_run_group(ctx, geo, &(qn_group_params){.name = "low", .pattern = "@P.y<0 !rim"});
    case 7:
        return qn_run_merge(ctx, geo, (const qn_snapshot *[]){*geo}, 1);
    default:
        return qn_run_delete(ctx, geo, &(qn_delete_params){.group = "top", .domain = "point"});
    }
}

static void an_operator_that_runs_out_of_memory_leaves_its_input_alone(void **state)
{
    for (int32_t step = 0; step <= 8; step++) {
        qn_status status = QN_ERROR_MEMORY;
        for (int64_t allowed = 0; status != QN_OK; allowed++) {
            qn_snapshot *geo;
            assert_ok(*state, try_cook(*state, busy_box, &geo));
            uint64_t before = hash_of(*state, geo);
            qn_context_trim(*state);
            test_counter()->refuse_from = test_counter()->allocations + allowed;
            status = run_step(*state, &geo, step);
            test_counter()->refuse_from = 0;
            assert_true(status == QN_OK || status == QN_ERROR_MEMORY);
            assert_ok(*state, qn_snapshot_validate(*state, geo));
            assert_int_equal(hash_of(*state, geo) == before, status != QN_OK);
            qn_snapshot_release(geo);
        }
    }
}

static void empty_and_degenerate_geometry_flows_through_every_operator(void **state)
{
    const char *const chain = " | group(name: \"top\") | group(name: \"rim\", domain: \"edge\") | attrib_create(name: "
                              "\"tag\", domain: \"prim\", value: \"\")";
    const char *const starts[] = {"merge()", "box(size: 0)", "polygon(points: {{0,0,0}})",
                                  "polygon(points: {{0,0,0}, {1,0,0}})", "points(points: {{0,0,0}})"};
    for (int32_t i = 0; i < COUNT_OF(starts); i++) {
        char text[256];
        stpcpy(stpcpy(text, starts[i]), chain);
        qn_snapshot *geo = qn_snapshot_retain(cook(*state, text));
        for (int32_t step = 0; step <= 8; step++) {
            assert_ok(*state, run_step(*state, &geo, step));
            assert_ok(*state, qn_snapshot_validate(*state, geo));
        }
        assert_int_equal(qn_snapshot_count(keep(geo), QN_PRIM), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(bad_arguments_name_their_parameter),
        TEST(every_operator_and_parameter_has_help),
        TEST(an_unshared_input_changes_in_place_and_a_shared_one_does_not),
        TEST(a_host_operator_works_in_graphs),
        TEST(an_operator_that_runs_out_of_memory_leaves_its_input_alone),
        TEST(empty_and_degenerate_geometry_flows_through_every_operator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
