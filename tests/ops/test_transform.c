#include "support/cook.h"
#include "support/support.h"

static const float *floats_of(const qn_snapshot *geo, const char *name, qn_type type)
{
    return values_of(geo, QN_POINT, name, type);
}

static void it_scales_then_rotates_about_the_pivot_then_translates(void **state)
{
    const qn_snapshot *geo = cook(*state, "points(points: {{1, 2, 0}}) | transform(pivot: {1, 1, 0}, scale: 2, rotate: "
                                          "{90, 90, 0}, translate: {0, 0, 5})");
    assert_memory_equal(floats_of(geo, "P", QN_FLOAT3), ((float[]){3, 1, 5}), sizeof(float[3]));
}

static void attributes_follow_their_meaning(void **state)
{
    const qn_snapshot *geo =
        cook(*state,
             "points(points: {{0, 0, 0}})\n"
             "| attrib_create(name: \"v\", value: {1, 0, 0}) | attrib_create(name: \"plain\", value: {1, 0, 0})\n"
             "| attrib_create(name: \"N\", value: {3, 4, 0}) | attrib_create(name: \"tangent\", value: {1, 0, 0, 1})\n"
             "| attrib_create(name: \"orient\", value: {0, 0, 0, 1})\n"
             "| attrib_create(name: \"transform\", value: {{1,0,0,0}, {0,1,0,0}, {0,0,1,0}, {1,0,0,1}})\n"
             "| transform(scale: {3, 4, 1}, rotate: {0, 0, 90}, translate: {0, 0, 7})");
    assert_vector(floats_of(geo, "v", QN_FLOAT3), 0, 3, 0);
    assert_vector(floats_of(geo, "plain", QN_FLOAT3), 1, 0, 0);
    assert_vector(floats_of(geo, "N", QN_FLOAT3), -5 / sqrtf(2), 5 / sqrtf(2), 0);
    assert_vector(floats_of(geo, "tangent", QN_FLOAT4) + 1, 1, 0, 1);
    assert_vector(floats_of(geo, "orient", QN_FLOAT4) + 1, 0, sqrtf(0.5F), sqrtf(0.5F));
    assert_vector(floats_of(geo, "transform", QN_MATRIX4) + 4, -4, 0, 0);
    assert_vector(floats_of(geo, "transform", QN_MATRIX4) + 12, 0, 3, 7);
}

static void a_mirror_keeps_solids_and_their_normals_pointing_out(void **state)
{
    const qn_snapshot *geo =
        cook(*state, "box() | normals() | attrib_create(name: \"tangent\", value: {1, 0, 0, 1})\n"
                     "| group(name: \"e\", domain: \"edge\", pattern: \"0e0\") | transform(scale: {-2, 1, 1})");
    assert_near(volume_of(geo), 2, 1e-6);
    assert_vector(values_of(geo, QN_VERTEX, "N", QN_FLOAT3), -1, 0, 0);
    assert_near(floats_of(geo, "tangent", QN_FLOAT4)[3], -1, 0);
    assert_int_equal(members_of(geo, QN_EDGE, "e"), 1);
    assert_near(volume_of(cook(*state, "box() | transform(scale: {-1, -1, 1})")), 1, 1e-6);
    assert_near(volume_of(cook(*state, "merge(box(), box(center: 3)) | transform(group: \"8-15\", scale: -2)")), 9,
                1e-4);
}

static void mirroring_twice_restores_everything(void **state)
{
    assert_int_equal(
        hash_of(*state, cook(*state, "sphere() | transform(scale: {1, -1, 1}) | transform(scale: {1, -1, 1})")),
        hash_of(*state, cook(*state, "sphere()")));
}

static void moving_part_of_a_face_recomputes_its_normals_and_keeps_edges_hard(void **state)
{
    const char *const pairs[][2] = {
        {"box() | normals() | transform(group: \"@P.y>0\", translate: {0.3, 0, 0})",
         "box() | transform(group: \"@P.y>0\", translate: {0.3, 0, 0}) | normals()"},
        {"sphere() | normals() | transform(group: \"@P.y>0.5\", rotate: {4, 0, 0})",
         "sphere() | transform(group: \"@P.y>0.5\", rotate: {4, 0, 0}) | normals(cusp: 180)"},
        {"grid() | normals(domain: \"point\") | transform(group: \"60\", translate: 0.03)",
         "grid() | transform(group: \"60\", translate: 0.03) | normals(domain: \"point\")"},
        {"box() | normals(domain: \"prim\") | transform(group: \"0\", translate: 0.2)",
         "box() | transform(group: \"0\", translate: 0.2) | normals(domain: \"prim\")"}};
    const qn_domain domains[] = {QN_VERTEX, QN_VERTEX, QN_POINT, QN_PRIM};
    for (int32_t i = 0; i < COUNT_OF(pairs); i++) {
        const qn_snapshot *refreshed = cook(*state, pairs[i][0]);
        const float *got = values_of(refreshed, domains[i], "N", QN_FLOAT3);
        const float *wanted = values_of(cook(*state, pairs[i][1]), domains[i], "N", QN_FLOAT3);
        for (int32_t k = 0; k < 3 * qn_snapshot_count(refreshed, domains[i]); k++)
            assert_near(got[k], wanted[k], 1e-5);
    }
}

static void flattening_leaves_unit_normals(void **state)
{
    const qn_snapshot *geo = cook(*state, "sphere() | normals(domain: \"point\") | transform(scale: {1, 0, 1})");
    assert_vector(floats_of(geo, "N", QN_FLOAT3) + 3 * 40, 0, 1, 0);
    geo = cook(*state, "box() | normals() | transform(scale: 0)");
    assert_vector(values_of(geo, QN_VERTEX, "N", QN_FLOAT3), 1, 0, 0);
}

static void an_overflow_names_its_operator(void **state)
{
    static const char *const cases[][2] = {
        {"box() | transform(scale: 1e20) | color() | transform(scale: 1e20)", "transform: the result is too large"},
        {"box() | copy(instance: true) | transform(scale: 1e20) | transform(scale: 1e20)", "transform: the result"},
        {"box(size: 3e38) | peak(distance: 3e38, direction: {1, 0, 0})", "peak: the result"},
        {"box(size: 3e38, center: 3e38)", "box: the result"},
        {"box() | copy(count: 110, scale: 2) | transform(scale: 1e8)", "transform: the result"},
        {"box() | copy(group: \"0\", count: 110, scale: 2) | transform(scale: 1e8)", "transform: the result"},
    };
    for (int32_t i = 0; i < COUNT_OF(cases); i++)
        assert_cook_fails(*state, cases[i][0], QN_ERROR_GEOMETRY, cases[i][1]);
    cook(*state, "box() | transform(scale: 1e38) | transform(scale: 1e-20) | transform(scale: 1e20)");
}

static void a_slow_overflow_is_caught_before_the_input_is_lost(void **state)
{
    qn_snapshot *geo = NULL;
    qn_box_params box = qn_box_defaults();
    qn_transform_params doubling = qn_transform_defaults();
    doubling.scale[0] = 2;
    assert_ok(*state, qn_run_box(*state, &geo, &box));
    for (int32_t i = 0; i < 128; i++)
        assert_ok(*state, qn_run_transform(*state, &geo, &doubling));
    assert_fails(*state, qn_run_transform(*state, &geo, &doubling), QN_ERROR_GEOMETRY, "too large");
    assert_near(fabsf(floats_of(keep(geo), "P", QN_FLOAT3)[0]), 0x1p127, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(it_scales_then_rotates_about_the_pivot_then_translates),
        TEST(attributes_follow_their_meaning),
        TEST(a_mirror_keeps_solids_and_their_normals_pointing_out),
        TEST(mirroring_twice_restores_everything),
        TEST(moving_part_of_a_face_recomputes_its_normals_and_keeps_edges_hard),
        TEST(flattening_leaves_unit_normals),
        TEST(an_overflow_names_its_operator),
        TEST(a_slow_overflow_is_caught_before_the_input_is_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
