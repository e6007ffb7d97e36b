/* Merging, and painting, which combines domains in the same way. */
#include "support/cook.h"
#include "support/support.h"

static const float *color_at(const qn_snapshot *geo, qn_domain domain, int32_t element)
{
    return (const float *)values_of(geo, domain, "Cd", QN_FLOAT3) + 3 * element;
}

static const char *string_at(const qn_snapshot *geo, qn_domain domain, const char *name, int32_t element)
{
    qn_value value = {0};
    assert_true(qn_snapshot_value(geo, qn_attrib_id_of(domain, name), element, &value));
    return value.data;
}

static void topology_and_groups_follow_in_order(void **state)
{
    const qn_snapshot *geo = cook(
        *state,
        "a = box() | group(name: \"g\", pattern: \"5\") | group(name: \"e\", domain: \"edge\", pattern: \"p0-1\")\n"
        "b = box(size: 2) | group(name: \"g\", pattern: \"0\") | group(name: \"e\", domain: \"edge\", pattern: "
        "\"p0-1\")\n"
        "merge(a, b, polygon(points: {{0,0,0}, {1,0,0}}, closed: false))");
    qn_group group;
    qn_mesh mesh;
    qn_snapshot_mesh(geo, &mesh);
    assert_near(volume_of(geo), 9, 1e-5);
    assert_true(!mesh.open[11] && mesh.open[12]);
    assert_true(qn_snapshot_group(geo, QN_PRIM, "g", &group));
    assert_true(group.count == 1 && group.runs[0].begin == 5 && group.runs[0].end == 7);
    assert_true(qn_snapshot_group(geo, QN_EDGE, "e", &group));
    assert_memory_equal(group.edges, ((qn_edge[]){{0, 1}, {8, 9}}), 2 * sizeof(qn_edge));
}

static void point_and_prim_colours_meet_on_vertices(void **state)
{
    const qn_snapshot *geo =
        cook(*state, "merge(box() | color(domain: \"prim\", color: {1,0,0}), box() | color(color: {0,0,1}), box())");
    assert_false(has_attrib(geo, QN_POINT, "Cd") || has_attrib(geo, QN_PRIM, "Cd"));
    assert_vector(color_at(geo, QN_VERTEX, 23), 1, 0, 0);
    assert_vector(color_at(geo, QN_VERTEX, 24), 0, 0, 1);
    assert_vector(color_at(geo, QN_VERTEX, 48), 1, 1, 1);
}

static void loose_points_keep_their_colour(void **state)
{
    const qn_snapshot *geo = cook(
        *state, "merge(box() | color(domain: \"prim\", color: 0.5), points(points: {{0,0,0}}) | color(color: 0.25))");
    assert_vector(color_at(geo, QN_VERTEX, 0), 0.5F, 0.5F, 0.5F);
    assert_vector(color_at(geo, QN_POINT, 8), 0.25F, 0.25F, 0.25F);
    geo = cook(*state, "merge(box(), points(points: {{0,0,0}})) | color(domain: \"prim\", color: 0.5) | color(group: "
                       "\"8\", color: 0)");
    assert_vector(color_at(geo, QN_VERTEX, 0), 0.5F, 0.5F, 0.5F);
    assert_vector(color_at(geo, QN_POINT, 8), 0, 0, 0);
}

static void a_detail_value_is_the_first_unless_it_is_a_look_that_differs(void **state)
{
    const qn_snapshot *geo =
        cook(*state,
             "a = box() | attrib_create(name: \"material\", domain: \"detail\", value: \"wood\")\n"
             "| attrib_create(name: \"by\", domain: \"detail\", value: \"a\") | color(domain: \"detail\", color: 0.5)\n"
             "b = a | attrib_create(name: \"material\", domain: \"detail\", value: \"iron\") | attrib_create(name: "
             "\"by\", domain: \"detail\", value: \"b\")\n"
             "merge(a, merge(), b)");
    assert_string_equal(string_at(geo, QN_DETAIL, "by", 0), "a");
    assert_string_equal(string_at(geo, QN_PRIM, "material", 5), "wood");
    assert_string_equal(string_at(geo, QN_PRIM, "material", 6), "iron");
    assert_vector(color_at(geo, QN_DETAIL, 0), 0.5F, 0.5F, 0.5F);
    assert_vector(color_at(cook(*state, "merge(box() | color(domain: \"detail\", color: 0), box())"), QN_PRIM, 6), 1, 1,
                  1);
}

static void missing_normals_are_the_ones_it_was_drawn_with(void **state)
{
    const qn_snapshot *geo = cook(*state, "merge(sphere() | normals(domain: \"point\"), grid())");
    assert_vector((const float *)values_of(geo, QN_POINT, "N", QN_FLOAT3) + 3 * 500, 0, 1, 0);
    geo = cook(*state, "merge(box(), sphere() | normals(domain: \"point\"))");
    assert_vector(values_of(geo, QN_VERTEX, "N", QN_FLOAT3), 1, 0, 0);
}

static void numbers_widen_and_other_clashes_are_errors(void **state)
{
    qn_snapshot *geo = cook(*state, "p = points(points: {{0,0,0}})\n"
                                    "merge(p | attrib_create(name: \"a\", value: 2), p | attrib_create(name: \"a\", "
                                    "value: {3, 4}), p | attrib_create(name: \"a\", value: {5, 6, 7}), p)");
    assert_memory_equal(values_of(geo, QN_POINT, "a", QN_FLOAT3), ((float[12]){2, 2, 2, 3, 4, 0, 5, 6, 7}),
                        sizeof(float[12]));
    assert_fails(
        *state,
        try_cook(
            *state,
            "merge(box() | attrib_create(name: \"a\", value: 1), box() | attrib_create(name: \"a\", value: \"x\"))",
            &geo),
        QN_ERROR_GEOMETRY, "'a' is string in input 2, but int");
}

static void paint_takes_the_domain_of_its_group_and_always_shows(void **state)
{
    const qn_snapshot *geo = cook(*state, "box() | group(name: \"g\", pattern: \"1\") | color(group: \"g\", color: 0)");
    assert_vector(color_at(geo, QN_PRIM, 0), 1, 1, 1);
    assert_vector(color_at(geo, QN_PRIM, 1), 0, 0, 0);
    geo = cook(*state, "box() | color(color: 0.5) | color(group: \"1\", domain: \"prim\", color: 0) | color(group: "
                       "\"2\", domain: \"prim\", color: 0.25)");
    assert_false(has_attrib(geo, QN_POINT, "Cd") || has_attrib(geo, QN_PRIM, "Cd"));
    assert_vector(color_at(geo, QN_VERTEX, 3), 0.5F, 0.5F, 0.5F);
    assert_vector(color_at(geo, QN_VERTEX, 4), 0, 0, 0);
    assert_vector(color_at(geo, QN_VERTEX, 8), 0.25F, 0.25F, 0.25F);
    assert_vector(
        color_at(cook(*state, "box() | color(color: 0.5) | color(domain: \"detail\", color: 0)"), QN_POINT, 7), 0, 0,
        0);
}

static void setting_part_of_an_attribute_keeps_the_rest(void **state)
{
    qn_snapshot *geo = cook(*state, "box() | attrib_create(name: \"a\", value: 3, group: \"0-1\") | "
                                    "attrib_create(name: \"a\", value: 0.5, group: \"1\")");
    assert_vector(values_of(geo, QN_POINT, "a", QN_FLOAT), 3, 0.5F, 0);
    geo = cook(*state, "box() | attrib_create(name: \"a\", value: 3) | attrib_create(name: \"a\", value: \"x\")");
    assert_string_equal(string_at(geo, QN_POINT, "a", 7), "x");
    assert_fails(
        *state,
        try_cook(
            *state,
            "box() | attrib_create(name: \"a\", value: 3) | attrib_create(name: \"a\", value: \"x\", group: \"0\")",
            &geo),
        QN_ERROR_ARGUMENT, "'a' is int, not string");
}

static void missing_normals_do_not_depend_on_earlier_edits(void **state)
{
    const qn_snapshot *with_normals = cook(*state, "grid() | normals(domain: \"point\")");
    qn_snapshot *edited = qn_snapshot_retain(cook(*state, "grid()")), *merged;
    /* A spike rises and sinks again, and normals are asked for at each step. */
    for (int32_t rise = 1; rise >= -1; rise -= 2) {
        assert_ok(*state, qn_run_transform(*state, &edited,
                                           &(qn_transform_params){
                                               .group = "60", .translate = {0, (float)rise, 0}, .scale = {1, 1, 1}}));
        merged = qn_snapshot_retain(edited);
        assert_ok(*state, qn_run_merge(*state, &merged, &with_normals, 1));
        keep(merged);
    }
    keep(edited);
    assert_int_equal(hash_of(*state, merged),
                     hash_of(*state, cook(*state, "merge(grid(), grid() | normals(domain: \"point\"))")));
}

static void an_emptied_input_does_not_colour_the_others(void **state)
{
    const qn_snapshot *geo = cook(*state, "merge(box() | color(domain: \"detail\", color: 0) | delete(), box())");
    assert_false(has_attrib(geo, QN_DETAIL, "Cd"));
    assert_vector(color_at(geo, QN_PRIM, 0), 1, 1, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(topology_and_groups_follow_in_order),
        TEST(point_and_prim_colours_meet_on_vertices),
        TEST(loose_points_keep_their_colour),
        TEST(a_detail_value_is_the_first_unless_it_is_a_look_that_differs),
        TEST(missing_normals_are_the_ones_it_was_drawn_with),
        TEST(numbers_widen_and_other_clashes_are_errors),
        TEST(paint_takes_the_domain_of_its_group_and_always_shows),
        TEST(setting_part_of_an_attribute_keeps_the_rest),
        TEST(missing_normals_do_not_depend_on_earlier_edits),
        TEST(an_emptied_input_does_not_colour_the_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
