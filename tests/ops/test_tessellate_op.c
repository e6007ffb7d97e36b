/* The tessellate operator, and triangulate's sweep mode. */
#include "support/cook.h"

#define SQUARE "a = polygon(points: {{0,0,0}, {2,0,0}, {2,2,0}, {0,2,0}})\n"
#define BOW "polygon(points: {{0,0,0}, {4,4,0}, {4,0,0}, {0,4,0}})"

static qn_mesh mesh_of(const qn_snapshot *geo)
{
    qn_mesh mesh;
    qn_snapshot_mesh(geo, &mesh);
    return mesh;
}

static const float *position_of(const qn_mesh *mesh, int32_t vertex)
{
    return mesh->positions + 3 * mesh->vertex_points[vertex];
}

static double length_of_group(const qn_snapshot *geo, const char *name)
{
    qn_group group;
    assert_true(qn_snapshot_group(geo, QN_EDGE, name, &group));
    double sum = 0;
    for (int32_t i = 0; i < group.count; i++) {
        const float *a = mesh_of(geo).positions + 3 * group.edges[i].a,
                    *b = mesh_of(geo).positions + 3 * group.edges[i].b;
        sum += hypotf(a[0] - b[0], a[1] - b[1]);
    }
    return sum;
}

static void values_are_blended_at_a_crossing(void **state)
{
    const qn_snapshot *geo =
        cook(*state, BOW "| attrib_create(name: \"p\", value: 4.0, group: \"1 2\")"
                         "| attrib_create(name: \"v\", domain: \"vertex\", value: 4.0, group: \"1 2\")"
                         "| group(name: \"right\", domain: \"point\", pattern: \"1 2\") | tessellate()");
    qn_mesh mesh = mesh_of(geo);
    assert_int_equal(mesh.point_count, 5);
    assert_int_equal(mesh.prim_count, 2);
    const float *p = values_of(geo, QN_POINT, "p", QN_FLOAT), *v = values_of(geo, QN_VERTEX, "v", QN_FLOAT);
    for (int32_t vertex = 0; vertex < 6; vertex++) {
        assert_near(p[mesh.vertex_points[vertex]], position_of(&mesh, vertex)[0], 0);
        assert_near(v[vertex], position_of(&mesh, vertex)[0], 0);
    }
    assert_int_equal(members_of(geo, QN_POINT, "right"), 2);
}

static void faces_that_touch_keep_their_own_values(void **state)
{
    const qn_snapshot *geo =
        cook(*state, SQUARE "b = a | transform(translate: {2, 0, 0}) | group(name: \"b\")"
                            "| attrib_create(name: \"v\", domain: \"vertex\", value: 7)"
                            "| attrib_create(name: \"f\", domain: \"prim\", value: 7)\n merge(a, b) | tessellate()");
    qn_mesh mesh = mesh_of(geo);
    assert_int_equal(mesh.point_count, 6);
    assert_int_equal(members_of(geo, QN_PRIM, "b"), 2);
    const int32_t *v = values_of(geo, QN_VERTEX, "v", QN_INT), *f = values_of(geo, QN_PRIM, "f", QN_INT);
    for (int32_t vertex = 0; vertex < 12; vertex++) {
        assert_int_equal(v[vertex], f[vertex / 3]);
        assert_true(f[vertex / 3] ? position_of(&mesh, vertex)[0] >= 2 : position_of(&mesh, vertex)[0] <= 2);
    }
}

static void edge_groups_follow_through_crossings(void **state)
{
    const qn_snapshot *geo =
        cook(*state, BOW "| group(name: \"e\", domain: \"edge\", pattern: \"p0-1\") | tessellate()");
    assert_int_equal(members_of(geo, QN_EDGE, "e"), 2);
    assert_near(length_of_group(geo, "e"), sqrt(32), 1e-6);
}

static void edge_groups_follow_between_notches(void **state)
{
    /* Two holes of width 1 lie on the bottom edge, which is 9 long. */
    const qn_snapshot *geo = cook(
        *state, SQUARE "hole = a | transform(scale: 0.5, translate: {2, 0, 0})\n"
                       "wall = a | transform(scale: 4.5) | group(name: \"e\", domain: \"edge\", pattern: \"p0-1\")\n"
                       "merge(hole, hole | transform(translate: {3, 0, 0}), wall) | tessellate()");
    assert_int_equal(members_of(geo, QN_EDGE, "e"), 3);
    assert_near(length_of_group(geo, "e"), 7, 0);
}

static void loose_points_are_used_inside_and_kept_outside(void **state)
{
    const qn_snapshot *geo = cook(*state, SQUARE "merge(points(points: {{1,0.5,3}, {7,7,0}}), a) | tessellate()");
    assert_int_equal(qn_snapshot_count(geo, QN_POINT), 6);
    assert_int_equal(qn_snapshot_count(geo, QN_PRIM), 4);
    assert_vector(mesh_of(geo).positions, 1, 0.5F, 3);
}

static void polylines_and_other_faces_pass_through_in_order(void **state)
{
    qn_mesh mesh = mesh_of(cook(*state, SQUARE "path = polygon(points: {{0,0,0}, {1,1,0}, {0,1,0}}, closed: false)\n"
                                               "merge(path, " BOW ", a) | tessellate(group: \"0 1\")"));
    assert_int_equal(mesh.prim_count, 4);
    assert_memory_equal(mesh.offsets, ((int32_t[]){0, 3, 6, 9, 13}), sizeof(int32_t[5]));
    assert_memory_equal(mesh.open, ((uint8_t[]){1, 0, 0, 0}), 4);
    assert_memory_equal(mesh.vertex_points + 9, ((int32_t[]){7, 8, 9, 10}), sizeof(int32_t[4]));
}

static void normals_turn_with_the_output(void **state)
{
    const char *const graphs[] = {SQUARE "a | normals(domain: \"point\") | tessellate(normal: {0, 0, -1})",
                                  SQUARE "a | normals(domain: \"vertex\") | tessellate(normal: {0, 0, -1})",
                                  SQUARE "a | normals(domain: \"prim\") | tessellate(normal: {0, 0, -1})"};
    for (qn_domain domain = QN_POINT; domain <= QN_PRIM; domain++) {
        const qn_snapshot *geo = cook(*state, graphs[domain]);
        const float *normals = values_of(geo, domain, "N", QN_FLOAT3);
        for (int32_t i = 0; i < qn_snapshot_count(geo, domain); i++)
            assert_vector(normals + 3 * i, 0, 0, -1);
    }
}

static void orientation_and_the_corner_limit_reach_the_tessellator(void **state)
{
    assert_near(area_of(cook(*state, SQUARE "a | tessellate(rule: \"negative\", orientation: \"clockwise\")")), 4, 0);
    assert_int_equal(mesh_of(cook(*state, SQUARE "a | tessellate(output: \"convex\")")).prim_count, 1);
    assert_int_equal(mesh_of(cook(*state, SQUARE "a | tessellate(output: \"convex\", max_corners: 3)")).prim_count, 2);
    assert_cook_fails(*state, SQUARE "a | tessellate(max_corners: 2)", QN_ERROR_ARGUMENT, "max_corners");
}

static void nothing_inside_gives_empty_geometry(void **state)
{
    assert_int_equal(mesh_of(cook(*state, "box() | delete() | tessellate()")).point_count, 0);
    assert_int_equal(
        mesh_of(
            cook(*state, "grid() | normals() | group(name: \"e\", domain: \"edge\") | tessellate(rule: \"negative\")"))
            .point_count,
        0);
}

static void a_position_that_is_not_finite_is_named(void **state)
{
    const float positions[] = {0, 0, 0, 1, 0, 0, NAN, 1, 0};
    qn_snapshot *geo;
    assert_ok(*state, qn_snapshot_create(
                          *state, &(qn_mesh){positions, (int32_t[]){0, 3}, (int32_t[]){2, 0, 1}, NULL, 3, 1}, &geo));
    keep(geo);
    assert_fails(*state, qn_run_tessellate(*state, &geo, &(qn_tessellate_params){0}), QN_ERROR_GEOMETRY, "point 2");
}

static void sweep_mode_cuts_simple_faces_as_auto_does(void **state)
{
#define SIMPLE \
    "merge(sphere(), polygon(points: {{0,0,0}, {0,0,0}, {2,0,0}, {5,0,0}, {2,0,0}, {1,1,0}, {2,2,0}, {0,2,0}}))"
    assert_int_equal(hash_of(*state, cook(*state, SIMPLE "| triangulate(mode: \"sweep\")")),
                     hash_of(*state, cook(*state, SIMPLE "| triangulate()")));
    assert_true(is_closed(cook(*state, "box(divisions: {3, 4, 5}) | triangulate(mode: \"sweep\")")));
}

static void sweep_mode_resolves_each_selected_face_alone(void **state)
{
    const qn_snapshot *geo =
        cook(*state, SQUARE "bow = " BOW "\nmerge(bow, a, bow, bow, a) | triangulate(group: \"0-2\", mode: \"sweep\")");
    qn_mesh mesh = mesh_of(geo);
    assert_int_equal(mesh.point_count, 22);
    assert_int_equal(mesh.prim_count, 8);
    assert_int_equal(mesh.offsets[6], 18);
    assert_near(area_of(geo), 8 + 4 + 8 + 0 + 4, 0);
}

static void sweep_mode_sees_crossings_at_corners(void **state)
{
    assert_near(
        area_of(cook(
            *state,
            "polygon(points: {{0,0,0}, {1,1,0}, {3,3,0}, {3,-1,0}, {1,1,0}, {0,2,0}}) | triangulate(mode: \"sweep\")")),
        5, 0);
    assert_near(
        area_of(cook(
            *state,
            "polygon(points: {{0,0,0}, {4,0,0}, {0,4,0}, {0,0,0}, {2,1,0}, {1,2,0}}) | triangulate(mode: \"sweep\")")),
        8, 0);
}

/* Three faces of six corners on a coarse grid, where most things coincide, and two loose points. */
static qn_snapshot *random_faces(qn_context *ctx, uint64_t *seed)
{
    float positions[20][3] = {0};
    int32_t points[18];
    for (int32_t i = 0; i < 40; i++)
        positions[i / 2][i % 2] = (float)random_below(seed, 5);
    for (int32_t i = 0; i < 18; i++)
        points[i] = i;
    qn_snapshot *geo;
    assert_ok(ctx,
              qn_snapshot_create(ctx, &(qn_mesh){positions[0], (int32_t[]){0, 6, 12, 18}, points, NULL, 20, 3}, &geo));
    assert_ok(ctx, qn_run_group(ctx, &geo, &(qn_group_params){.name = "e", .domain = "edge"}));
    return geo;
}

static void a_group_of_all_edges_takes_in_the_whole_boundary(void **state)
{
    uint64_t seed = 1;
    const char *const rules[] = {"odd", "nonzero", "positive", "negative", "abs_geq_two"};
    for (int32_t round = 0; round < 2000; round++) {
        qn_snapshot *geo = random_faces(*state, &seed);
        assert_ok(*state, qn_run_tessellate(*state, &geo,
                                            &(qn_tessellate_params){.rule = rules[round % 5], .output = "boundary"}));
        assert_int_equal(members_of(geo, QN_EDGE, "e"), qn_snapshot_count(geo, QN_VERTEX));
        qn_snapshot_release(geo);
    }
}

static const char busy[] =
    "g = grid(rows: 9, columns: 9) | normals() | group(name: \"e\", domain: \"edge\", pattern: \"@P.x>0\")\n"
    "a = merge(g, g | transform(rotate: {0, 20, 0})) | tessellate()\n"
    "merge(a, " BOW ") | triangulate(mode: \"sweep\")";

static qn_status cook_busy(qn_context *ctx, void *user)
{
    (void)user;
    qn_snapshot *geo = NULL;
    qn_status status = try_cook(ctx, busy, &geo);
    qn_snapshot_release(geo);
    return status;
}

static uint64_t hash_busy(qn_context *ctx)
{
    qn_snapshot *geo;
    assert_ok(ctx, try_cook(ctx, busy, &geo));
    uint64_t hash = hash_of(ctx, geo);
    qn_snapshot_release(geo);
    return hash;
}

static void results_have_the_same_bits_everywhere(void **state)
{
    cook(*state, busy);
    assert_same_bits(hash_busy);
}

static void running_out_of_memory_is_survived(void **state)
{
    (void)state;
    fail_each_allocation(cook_busy, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(values_are_blended_at_a_crossing),
        TEST(faces_that_touch_keep_their_own_values),
        TEST(edge_groups_follow_through_crossings),
        TEST(edge_groups_follow_between_notches),
        TEST(loose_points_are_used_inside_and_kept_outside),
        TEST(polylines_and_other_faces_pass_through_in_order),
        TEST(normals_turn_with_the_output),
        TEST(orientation_and_the_corner_limit_reach_the_tessellator),
        TEST(nothing_inside_gives_empty_geometry),
        TEST(a_position_that_is_not_finite_is_named),
        TEST(sweep_mode_cuts_simple_faces_as_auto_does),
        TEST(sweep_mode_resolves_each_selected_face_alone),
        TEST(sweep_mode_sees_crossings_at_corners),
        TEST(a_group_of_all_edges_takes_in_the_whole_boundary),
        TEST(results_have_the_same_bits_everywhere),
        TEST(running_out_of_memory_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
