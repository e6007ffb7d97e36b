#include "support/cook.h"

#define BALL "sphere(rows: 40, columns: 40)" /* 3120 triangles */

static qn_mesh mesh_of(const qn_snapshot *geo)
{
    qn_mesh mesh;
    qn_snapshot_mesh(geo, &mesh);
    return mesh;
}

static const float *position_at(const qn_snapshot *geo, int32_t vertex)
{
    return (const float *)values_of(geo, QN_POINT, "P", QN_FLOAT3) + 3 * mesh_of(geo).vertex_points[vertex];
}

static void assert_triangles(const qn_snapshot *geo, int32_t target)
{
    assert_in_range(mesh_of(geo).prim_count, target - target / 20 - 1, target);
    assert_int_equal(qn_snapshot_count(geo, QN_VERTEX), 3 * mesh_of(geo).prim_count);
}

static bool has_two_faces_per_edge(qn_context *ctx, const qn_snapshot *geo)
{
    const qn_edge *edges;
    int32_t count;
    assert_ok(ctx, qn_snapshot_edges(ctx, geo, &edges, &count));
    return is_closed(geo) && 2 * count == qn_snapshot_count(geo, QN_VERTEX);
}

static void the_ratio_counts_triangles_and_the_shape_stays(void **state)
{
    const qn_snapshot *geo = cook(*state, BALL "| reduce(ratio: 0.25)");
    assert_triangles(geo, 780);
    assert_true(has_two_faces_per_edge(*state, geo));
    assert_near(volume_of(geo), 4.12, 0.06);
}

static void a_divided_box_comes_back_to_its_corners(void **state)
{
    const qn_snapshot *geo = cook(*state, "box(divisions: {6, 6, 6}) | normals() | reduce(count: 12)");
    assert_int_equal(mesh_of(geo).point_count, 8);
    assert_near(volume_of(geo), 1, 1e-6);
    const float *normals = values_of(geo, QN_VERTEX, "N", QN_FLOAT3);
    for (int32_t i = 0; i < 3 * 36; i++)
        assert_near(fabsf(normals[i]), roundf(fabsf(normals[i])), 1e-6);
}

static void nothing_to_take_away_changes_nothing(void **state)
{
    assert_int_equal(hash_of(*state, cook(*state, "box() | reduce(ratio: 1)")), hash_of(*state, cook(*state, "box()")));
}

static void something_is_always_left(void **state)
{
    const qn_snapshot *geo = cook(*state, BALL "| reduce(ratio: 0)");
    assert_in_range(mesh_of(geo).prim_count, 4, 12);
    assert_true(is_closed(geo));
}

static void a_border_keeps_its_outline(void **state)
{
    const qn_snapshot *geo = cook(*state, "grid(size: 2, rows: 20, columns: 20) | reduce(count: 10)");
    assert_triangles(geo, 10);
    assert_near(area_of(geo), 4, 1e-5);
}

static void flat_shading_reaches_the_ratio_and_stays_flat(void **state)
{
    const qn_snapshot *geo = cook(*state, BALL "| normals(cusp: 0) | reduce(ratio: 0.1)");
    assert_triangles(geo, 312);
    assert_near(volume_of(geo), 4.03, 0.12);
    const float *normals = values_of(geo, QN_VERTEX, "N", QN_FLOAT3);
    for (int32_t v = 0; v < qn_snapshot_count(geo, QN_VERTEX); v++) {
        const float *n = normals + 3 * v, *a = position_at(geo, v), *b = position_at(geo, v / 3 * 3 + (v + 1) % 3);
        assert_near(n[0] * (b[0] - a[0]) + n[1] * (b[1] - a[1]) + n[2] * (b[2] - a[2]), 0, 1e-4);
    }
}

static void loose_faces_reduce_as_one_surface(void **state)
{
    const qn_snapshot *geo = cook(*state, BALL "| split_points() | reduce(ratio: 0.1) | fuse(distance: 0)");
    assert_triangles(geo, 312);
    assert_true(is_closed(geo));
}

static void solids_in_one_place_stay_apart(void **state)
{
    const qn_snapshot *geo = cook(*state, "merge(" BALL ", " BALL ") | reduce(ratio: 0.1)");
    assert_triangles(geo, 624);
    assert_true(has_two_faces_per_edge(*state, geo));
}

static void assert_no_triangle_spans_a_uv_seam(const qn_snapshot *geo)
{
    const float *uvs = values_of(geo, QN_VERTEX, "uv", QN_FLOAT2);
    for (int32_t i = 0; i < 2 * qn_snapshot_count(geo, QN_VERTEX); i++)
        assert_near(uvs[i], uvs[i / 6 * 6 + (i + 2) % 6], 0.5);
}

static void no_triangle_spans_a_uv_seam(void **state)
{
    assert_no_triangle_spans_a_uv_seam(cook(*state, "torus(rows: 40, columns: 40) | reduce(ratio: 0.1)"));
}

/* With as many wedges as corners, the specks make the mesh look as if it were all seams. */
static void loose_triangles_do_not_cost_the_rest_its_seams(void **state)
{
    const qn_snapshot *geo =
        cook(*state, "specks = circle(radius: 0.001, segments: 3, uv: false) | copy(count: 1500, translate: 0.002)\n"
                     "merge(torus(), specks) | reduce(count: 300)");
    assert_no_triangle_spans_a_uv_seam(geo);
    const float *uvs = values_of(geo, QN_VERTEX, "uv", QN_FLOAT2);
    for (int32_t i = 0; i < 2 * qn_snapshot_count(geo, QN_VERTEX); i++)
        assert_near(uvs[i], 0.5, 0.5);
}

/* The second material is scattered, so that its boundaries cannot be kept, and nor can any seam. */
static void a_chart_that_meets_itself_is_not_smeared_when_its_seam_must_go(void **state)
{
    assert_no_triangle_spans_a_uv_seam(cook(
        *state, "torus(rows: 40, columns: 40) | wrangle(over: \"prim\", code: \"s@material = rand(@primnum) < 0.5 ? "
                "'a' : 'b';\") | reduce(ratio: 0.1)"));
}

/* Each face has a chart of its own, moved by its number, in which u is x. */
static void a_texture_is_not_stretched_when_its_seams_must_go(void **state)
{
    const qn_snapshot *geo = cook(*state, "grid(size: 2, rows: 16, columns: 16) | wrangle(over: \"vertex\", code: "
                                          "\"u@uv = set(@P.x + 4 * @primnum, @P.z);\") | reduce(count: 20)");
    assert_triangles(geo, 20);
    const float *uvs = values_of(geo, QN_VERTEX, "uv", QN_FLOAT2);
    for (int32_t v = 0; v < qn_snapshot_count(geo, QN_VERTEX); v++)
        assert_near(uvs[2 * v] - position_at(geo, v)[0], uvs[2 * (v / 3 * 3)] - position_at(geo, v / 3 * 3)[0], 0.02);
}

static void materials_keep_their_boundary_when_hard_edges_go(void **state)
{
    const qn_snapshot *geo =
        cook(*state, BALL "| normals(cusp: 0) | wrangle(over: \"prim\", code: \"s@material = @P.y > 0 ? 'a' : 'b'; "
                          "i@side = @P.y > 0 ? 1 : -1;\") | reduce(ratio: 0.05)");
    assert_triangles(geo, 156);
    const int32_t *sides = values_of(geo, QN_PRIM, "side", QN_INT);
    for (int32_t v = 0; v < qn_snapshot_count(geo, QN_VERTEX); v++)
        assert_true(sides[v / 3] > 0 ? position_at(geo, v)[1] >= 0 : position_at(geo, v)[1] <= 0);
}

static void faces_outside_the_group_stay_and_stay_joined(void **state)
{
    const qn_snapshot *geo = cook(*state, BALL "| wrangle(over: \"prim\", code: \"@group_top = @P.y > 0; "
                                               "@group_rest = @P.y < 0;\") | reduce(group: \"top\", count: 100)");
    assert_int_equal(members_of(geo, QN_PRIM, "rest"), 800);
    assert_in_range(members_of(geo, QN_PRIM, "top"), 94, 100);
    assert_true(is_closed(geo));
}

static void pinched_surfaces_come_apart(void **state)
{
    for (int32_t count = 16; count <= 40; count += 4) {
        qn_snapshot *geo = qn_snapshot_retain(cook(*state, "torus()"));
        assert_ok(*state, qn_op_run(*state, qn_op_find(*state, "reduce"), &geo, NULL, 0,
                                    (qn_value[]){{0}, {0}, {QN_INT, 1, &count}}));
        assert_true(has_two_faces_per_edge(*state, keep(geo)));
    }
}

static uint64_t reduce_in_patches(qn_context *ctx)
{
    qn_snapshot *geo;
    assert_ok(ctx, try_cook(ctx, "sphere(rows: 190, columns: 190) | reduce(count: 3000)", &geo));
    assert_triangles(geo, 3000);
    assert_true(has_two_faces_per_edge(ctx, geo));
    assert_near(volume_of(geo), 4.17, 0.02);
    uint64_t hash = hash_of(ctx, geo);
    qn_snapshot_release(geo);
    return hash;
}

static void patches_join_up_on_any_thread_count(void **state)
{
    (void)state;
    assert_same_bits(reduce_in_patches);
}

static double uv_area_of(const float uv[6])
{
    return ((double)(uv[2] - uv[0]) * (uv[5] - uv[1]) - (double)(uv[3] - uv[1]) * (uv[4] - uv[0])) / 2;
}

static void no_triangle_turns_over_in_the_texture(void **state)
{
    const qn_snapshot *geo = cook(*state, "grid(rows: 60, columns: 60) | noise(frequency: 4) | reduce()");
    const float *uv = values_of(geo, QN_VERTEX, "uv", QN_FLOAT2);
    double area = 0;
    for (int32_t t = 0; t < qn_snapshot_count(geo, QN_PRIM); t++, uv += 6)
        area += fabs(uv_area_of(uv));
    assert_near(area, 1, 1e-5); /* a fold would cover some of the square three times */
}

static void no_triangle_of_a_flat_sheet_turns_over(void **state)
{
    assert_near(area_of(cook(*state, "grid(size: 2, rows: 16, columns: 16, uv: false) | reduce(count: 20)")), 4, 1e-5);
}

static void folds_that_no_diagonal_mends_are_undone_in_the_texture(void **state)
{
    static const char *const graphs[] = {
        "torus(rows: 30, columns: 30) | noise(amplitude: 0.2, frequency: 5, vector: true) | reduce(ratio: 0.25)",
        "grid(rows: 40, columns: 40) | noise(amplitude: 0.2, frequency: 6, vector: true) | reduce(ratio: 0.1)",
        "icosphere(level: 4) | noise(amplitude: 0.3, frequency: 4) | uv_unwrap() | reduce(ratio: 0.15)",
    };
    for (int32_t i = 0; i < COUNT_OF(graphs); i++) {
        const qn_snapshot *geo = cook(*state, graphs[i]);
        const float *uv = values_of(geo, QN_VERTEX, "uv", QN_FLOAT2);
        for (int32_t t = 0; t < qn_snapshot_count(geo, QN_PRIM); t++, uv += 6)
            assert_true(uv_area_of(uv) > -1e-8);
    }
}

static void uvs_that_leap_are_not_dragged_across_the_texture(void **state)
{
    const qn_snapshot *geo =
        cook(*state, "sphere(rows: 60, columns: 60, uv: false) | noise(amplitude: 0.4) | wrangle(code: \"u@uv = "
                     "u@given = set(atan2(@P.z, @P.x) / 6.2832, @P.y);\") | reduce(ratio: 0.3)");
    const float *uv = values_of(geo, QN_POINT, "uv", QN_FLOAT2), *given = values_of(geo, QN_POINT, "given", QN_FLOAT2);
    for (int32_t i = 0; i < 2 * qn_snapshot_count(geo, QN_POINT); i++)
        assert_near(uv[i], given[i], 0.12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_ratio_counts_triangles_and_the_shape_stays),
        TEST(a_divided_box_comes_back_to_its_corners),
        TEST(nothing_to_take_away_changes_nothing),
        TEST(something_is_always_left),
        TEST(a_border_keeps_its_outline),
        TEST(flat_shading_reaches_the_ratio_and_stays_flat),
        TEST(loose_faces_reduce_as_one_surface),
        TEST(solids_in_one_place_stay_apart),
        TEST(no_triangle_spans_a_uv_seam),
        TEST(loose_triangles_do_not_cost_the_rest_its_seams),
        TEST(a_chart_that_meets_itself_is_not_smeared_when_its_seam_must_go),
        TEST(a_texture_is_not_stretched_when_its_seams_must_go),
        TEST(materials_keep_their_boundary_when_hard_edges_go),
        TEST(faces_outside_the_group_stay_and_stay_joined),
        TEST(pinched_surfaces_come_apart),
        TEST(patches_join_up_on_any_thread_count),
        TEST(no_triangle_turns_over_in_the_texture),
        TEST(no_triangle_of_a_flat_sheet_turns_over),
        TEST(folds_that_no_diagonal_mends_are_undone_in_the_texture),
        TEST(uvs_that_leap_are_not_dragged_across_the_texture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
