#include "support/cook.h"

#define SOURCE                                                            \
    "source = polygon(points: {{0,0,0}, {4,0,0}, {0,4,0}})"               \
    "| attrib_create(name: \"heat\", value: 8.0, group: \"1\")"           \
    "| attrib_create(name: \"bone\", value: 8, group: \"1\")"             \
    "| attrib_create(name: \"tag\", value: \"new\", domain: \"prim\")"    \
    "| attrib_create(name: \"height\", value: 7.0, domain: \"detail\")\n" \
    "probes = points(points: {{1,1,2}, {3,0.5,2}, {0,0,9}})\n"

static void assert_floats(const qn_snapshot *geo, qn_domain domain, const char *name, float a, float b, float c)
{
    assert_vector(values_of(geo, domain, name, QN_FLOAT), a, b, c);
}

static void floats_blend_and_integers_do_not(void **state)
{
    const qn_snapshot *geo = cook(*state, SOURCE "probes | attrib_transfer(source, names: \"heat, bone\")");
    assert_floats(geo, QN_POINT, "heat", 2, 6, 0);
    assert_memory_equal(values_of(geo, QN_POINT, "bone", QN_INT), ((int32_t[]){0, 8, 0}), 12);
    assert_false(has_attrib(geo, QN_POINT, "tag"));
}

static void wildcards_take_every_domain_but_never_positions(void **state)
{
    const qn_snapshot *geo = cook(*state, SOURCE "probes | attrib_transfer(source, names: \"* ^b*\")");
    assert_floats(geo, QN_POINT, "height", 7, 7, 7);
    assert_true(has_attrib(geo, QN_POINT, "tag"));
    assert_false(has_attrib(geo, QN_POINT, "bone"));
    assert_vector(values_of(geo, QN_POINT, "P", QN_FLOAT3), 1, 1, 2);
}

static void a_name_that_matches_nothing_gets_a_suggestion(void **state)
{
    assert_cook_fails(*state, SOURCE "probes | attrib_transfer(source, names: \"bone haet\")", QN_ERROR_NOT_FOUND,
                      "did you mean 'heat'");
    assert_cook_fails(*state, SOURCE "probes | attrib_transfer(source, names: \"x*\")", QN_ERROR_NOT_FOUND, "'x*'");
    assert_cook_fails(*state, SOURCE "probes | attrib_transfer(source, names: \"P\")", QN_ERROR_ARGUMENT, "'P'");
    assert_cook_fails(*state, SOURCE "probes | attrib_transfer(source, names: \" \")", QN_ERROR_ARGUMENT, "empty");
}

static void what_is_out_of_reach_keeps_its_value_or_gets_the_default(void **state)
{
    const qn_snapshot *geo = cook(*state, SOURCE "probes | attrib_create(name: \"heat\", value: 5)"
                                                 "| attrib_create(name: \"tag\", value: \"old\")"
                                                 "| attrib_transfer(source, names: \"*\", max_distance: 2)");
    assert_floats(geo, QN_POINT, "heat", 2, 6, 5);
    assert_floats(geo, QN_POINT, "height", 7, 7, 0);
    geo = cook(*state, SOURCE "probes | attrib_create(name: \"tag\", value: \"old\")"
                              "| attrib_transfer(source, names: \"tag\", max_distance: 2)"
                              "| group(name: \"old\", domain: \"point\", pattern: \"@tag=old\")"
                              "| group(name: \"new\", domain: \"point\", pattern: \"@tag=new\")");
    assert_int_equal(members_of(geo, QN_POINT, "old"), 1);
    assert_int_equal(members_of(geo, QN_POINT, "new"), 2);
}

#define FACE \
    "polygon(points: {{1,1,2}, {3,0.5,2}, {2,0,9}}) | attrib_create(name: \"heat\", value: 5.0, domain: \"vertex\")"

static void a_finer_domain_does_not_hide_the_new_values(void **state)
{
    const qn_snapshot *geo = cook(*state, SOURCE FACE "| attrib_transfer(source, names: \"heat\")");
    assert_false(has_attrib(geo, QN_VERTEX, "heat"));
    assert_floats(geo, QN_POINT, "heat", 2, 6, 4);
    geo = cook(*state, SOURCE FACE "| attrib_transfer(source, names: \"heat\", max_distance: 3)");
    assert_floats(geo, QN_VERTEX, "heat", 2, 6, 5);
}

static void primitives_and_the_detail_look_from_their_middle(void **state)
{
    const qn_snapshot *geo = cook(*state, SOURCE FACE "| attrib_transfer(source, names: \"heat\", domain: \"prim\")");
    assert_near(*(const float *)values_of(geo, QN_PRIM, "heat", QN_FLOAT), 4, 1e-6);
    geo = cook(*state, SOURCE "probes | attrib_transfer(source, names: \"heat\", domain: \"detail\")");
    assert_near(*(const float *)values_of(geo, QN_DETAIL, "heat", QN_FLOAT), 3, 1e-6);
}

static void seams_survive_between_meshes_that_coincide(void **state)
{
    const qn_snapshot *source = cook(*state, "sphere(center: {900, 0, 0})");
    const qn_snapshot *geo =
        cook(*state, "sphere(center: {900, 0, 0}, uv: false)"
                     "| attrib_transfer(sphere(center: {900, 0, 0}), names: \"uv\", domain: \"vertex\")");
    assert_memory_equal(values_of(geo, QN_VERTEX, "uv", QN_FLOAT2), values_of(source, QN_VERTEX, "uv", QN_FLOAT2),
                        8 * (size_t)qn_snapshot_count(geo, QN_VERTEX));

    source = cook(*state, "box(divisions: 3) | normals()");
    geo = cook(*state, "box(divisions: 3) | attrib_transfer(box() | normals(), names: \"N\", domain: \"vertex\")");
    const float *got = values_of(geo, QN_VERTEX, "N", QN_FLOAT3),
                *wanted = values_of(source, QN_VERTEX, "N", QN_FLOAT3);
    for (int32_t i = 0; i < 3 * qn_snapshot_count(geo, QN_VERTEX); i++)
        assert_near(got[i], wanted[i], 1e-6);
}

static void normals_out_of_reach_come_from_the_faces(void **state)
{
    const qn_snapshot *geo =
        cook(*state, "grid(center: 9) | attrib_transfer(box() | normals(), names: \"N\", max_distance: 1)");
    assert_vector(values_of(geo, QN_POINT, "N", QN_FLOAT3), 0, 1, 0);
}

static void loose_points_give_their_values(void **state)
{
    const qn_snapshot *geo =
        cook(*state, SOURCE "lone = points(points: {{0,0,8}}) | attrib_create(name: \"heat\", value: 1.0)\n"
                            "probes | attrib_transfer(merge(source, lone), names: \"heat\")");
    assert_floats(geo, QN_POINT, "heat", 2, 6, 1);
}

static void either_input_may_be_empty(void **state)
{
    const qn_snapshot *geo = cook(*state, SOURCE "probes | attrib_create(name: \"heat\", value: 5.0)"
                                                 "| attrib_transfer(source | delete(), names: \"heat\")");
    assert_floats(geo, QN_POINT, "heat", 5, 5, 5);
    geo = cook(*state, SOURCE "box() | delete() | attrib_transfer(source, names: \"*\", domain: \"vertex\")");
    assert_int_equal(qn_snapshot_count(geo, QN_POINT), 0);
}

static qn_status transfer(qn_context *ctx, void *user)
{
    qn_snapshot *geo = NULL;
    qn_status status = try_cook(ctx, user, &geo);
    qn_snapshot_release(geo);
    return status;
}

static void it_survives_running_out_of_memory(void **state)
{
    (void)state;
    fail_each_allocation(transfer, SOURCE FACE
                         "| attrib_transfer(merge(source, probes), names: \"*\", domain: \"vertex\", max_distance: 1)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(floats_blend_and_integers_do_not),
        TEST(wildcards_take_every_domain_but_never_positions),
        TEST(a_name_that_matches_nothing_gets_a_suggestion),
        TEST(what_is_out_of_reach_keeps_its_value_or_gets_the_default),
        TEST(a_finer_domain_does_not_hide_the_new_values),
        TEST(primitives_and_the_detail_look_from_their_middle),
        TEST(seams_survive_between_meshes_that_coincide),
        TEST(normals_out_of_reach_come_from_the_faces),
        TEST(loose_points_give_their_values),
        TEST(either_input_may_be_empty),
        TEST(it_survives_running_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
