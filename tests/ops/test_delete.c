#include "support/cook.h"
#include "support/support.h"

static void assert_leaves(qn_context *ctx, const char *graph, int32_t points, int32_t vertices, int32_t prims)
{
    const qn_snapshot *geo = cook(ctx, graph);
    assert_int_equal(qn_snapshot_count(geo, QN_POINT), points);
    assert_int_equal(qn_snapshot_count(geo, QN_VERTEX), vertices);
    assert_int_equal(qn_snapshot_count(geo, QN_PRIM), prims);
}

static void only_the_points_that_it_leaves_unused_go(void **state)
{
    assert_leaves(*state, "merge(grid(rows: 2, columns: 2), points(points: {{0,0,0}})) | delete(group: \"0\")", 9, 12,
                  3);
    assert_leaves(*state, "grid(rows: 2, columns: 2) | delete(group: \"0\", invert: true)", 4, 4, 1);
    assert_leaves(*state, "grid(rows: 2, columns: 2) | delete(keep_points: true)", 9, 0, 0);
    assert_leaves(*state, "box() | delete(group: \"99\")", 8, 24, 6);
}

static void a_face_goes_with_its_point_and_a_polyline_closes_up(void **state)
{
    assert_leaves(*state, "grid(rows: 2, columns: 2) | delete(group: \"1\", domain: \"point\")", 6, 8, 2);
    assert_leaves(*state, "grid(rows: 2, columns: 2) | delete(group: \"1\", domain: \"point\", keep_points: true)", 8,
                  8, 2);
    assert_leaves(
        *state, "polygon(points: {{0,0,0}, {1,0,0}, {2,0,0}}, closed: false) | delete(group: \"1\", domain: \"point\")",
        2, 2, 1);
    assert_leaves(*state,
                  "polygon(points: {{0,0,0}, {1,0,0}}, closed: false) | delete(group: \"1\", domain: \"point\")", 0, 0,
                  0);
}

static void a_face_that_loses_vertices_closes_up_while_it_can(void **state)
{
    assert_leaves(*state, "grid(rows: 1, columns: 2) | delete(group: \"0\", domain: \"vertex\")", 5, 7, 2);
    assert_leaves(*state, "grid(rows: 1, columns: 2) | delete(group: \"0 1\", domain: \"vertex\")", 4, 4, 1);
}

static void groups_lose_only_what_was_removed(void **state)
{
    const qn_snapshot *geo =
        cook(*state,
             "grid(rows: 1, columns: 4) | group(name: \"e\", domain: \"edge\") | group(name: \"f\", pattern: \"0-2\")\n"
             "| group(name: \"v\", domain: \"vertex\", pattern: \"3-8\") | group(name: \"p\", domain: \"point\", "
             "pattern: \"0 4\") | delete(group: \"0 2\")");
    assert_int_equal(members_of(geo, QN_EDGE, "e"), 8);
    assert_int_equal(members_of(geo, QN_PRIM, "f"), 1);
    assert_int_equal(members_of(geo, QN_VERTEX, "v"), 4);
    assert_int_equal(members_of(geo, QN_POINT, "p"), 1);
}

static void what_stays_and_what_goes_add_up_with_values_in_step(void **state)
{
    const qn_snapshot *whole = cook(
        *state,
        "grid(rows: 170, columns: 130, size: 1) | group(name: \"g\", pattern: \"0-9000:3,7 12000-19000 @P.x>0.4\")");
    double area = 0;
    for (int32_t invert = 0; invert < 2; invert++) {
        qn_snapshot *geo = qn_snapshot_retain(whole);
        assert_ok(*state, qn_run_delete(*state, &geo, &(qn_delete_params){.group = "g", .invert = invert}));
        assert_ok(*state, qn_snapshot_validate(*state, keep(geo)));
        assert_int_equal(members_of(geo, QN_PRIM, "g"), invert ? qn_snapshot_count(geo, QN_PRIM) : 0);
        area += area_of(geo);
        qn_mesh mesh;
        qn_snapshot_mesh(geo, &mesh);
        const float *uv = values_of(geo, QN_VERTEX, "uv", QN_FLOAT2);
        for (int32_t v = 0; v < mesh.offsets[mesh.prim_count]; v++) {
            assert_near(uv[2 * v], 0.5 + mesh.positions[3 * mesh.vertex_points[v]], 1e-6);
            assert_near(uv[2 * v + 1], 0.5 - mesh.positions[3 * mesh.vertex_points[v] + 2], 1e-6);
        }
    }
    assert_near(area, 1, 1e-5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(only_the_points_that_it_leaves_unused_go),
        TEST(a_face_goes_with_its_point_and_a_polyline_closes_up),
        TEST(a_face_that_loses_vertices_closes_up_while_it_can),
        TEST(groups_lose_only_what_was_removed),
        TEST(what_stays_and_what_goes_add_up_with_values_in_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
