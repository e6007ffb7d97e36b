#include "support/cook.h"
#include "support/support.h"

#include <stdio.h>

#define TRIANGLE "polygon(points: {{0,0,0}, {1,0,0}, {0,1,0}})"
#define SEGMENT "polygon(points: {{0,0,0}, {1,0,0}}, closed: false)"
#define DENSITY(points, value) "| attrib_create(name: \"density\", group: \"" points "\", value: " value ")"

static const float *positions_of(const qn_snapshot *geo)
{
    return values_of(geo, QN_POINT, "P", QN_FLOAT3);
}

static int32_t count_of(qn_context *ctx, const char *graph)
{
    return qn_snapshot_count(cook(ctx, graph), QN_POINT);
}

/* The share of points with x below `limit` must be `wanted`, within four standard deviations. */
static void assert_share_below(const qn_snapshot *geo, float limit, double wanted)
{
    int32_t count = qn_snapshot_count(geo, QN_POINT), below = 0;
    const float *positions = positions_of(geo);
    for (int32_t i = 0; i < count; i++)
        below += positions[3 * i] < limit;
    assert_true(count > 0);
    assert_near(below, wanted * count, 4 * sqrt(count * wanted * (1 - wanted)));
}

static void points_follow_area(void **state)
{
    const qn_snapshot *geo = cook(*state, "merge(grid(size: {3, 1}, rows: 1, columns: 1, center: {-2, 0, 0}),"
                                          "grid(rows: 70, columns: 70, center: {2, 0, 0})) | scatter(count: 40001)");
    assert_int_equal(qn_snapshot_count(geo, QN_POINT), 40001);
    assert_int_equal(qn_snapshot_count(geo, QN_PRIM), 0);
    assert_share_below(geo, 0, 0.75);
    assert_share_below(geo, -2.5F, 0.25);
    assert_share_below(geo, 2, 0.875);
}

/* Chi-squared over 1,024 cells has a mean of 1,023 and a deviation of 45. Stripes raise it and a lattice lowers it. */
static void points_are_neither_clumped_nor_regular(void **state)
{
    static const int32_t sides[] = {1, 7, 32, 200};
    for (int32_t round = 0; round < 12; round++) {
        char graph[128];
        int32_t cells[32 * 32] = {0}, side = sides[round % 4];
        (void)snprintf(graph, sizeof graph, "grid(rows: %d, columns: %d) | scatter(count: 20480, seed: %d)", side, side,
                       round);
        const float *p = positions_of(cook(*state, graph));
        for (int32_t i = 0; i < 20480; i++)
            cells[(int32_t)((p[3 * i] + 0.5) * 31.99999) * 32 + (int32_t)((p[3 * i + 2] + 0.5) * 31.99999)]++;
        double chi_squared = 0;
        for (int32_t i = 0; i < 1024; i++)
            chi_squared += (cells[i] - 20) * (cells[i] - 20) / 20.0;
        assert_near(chi_squared, 1023, 4 * 45);
    }
}

static void points_stay_inside_a_concave_face(void **state)
{
    const float *p = positions_of(
        cook(*state,
             "polygon(points: {{0,0,0}, {3,0,0}, {3,3,0}, {2,3,0}, {2,1,0}, {1,1,0}, {1,3,0}, {0,3,0}}) | scatter()"));
    for (int32_t i = 0; i < 1000; i++)
        assert_false(p[3 * i] > 1.001F && p[3 * i] < 1.999F && p[3 * i + 1] > 1.001F);
}

static void density_is_interpolated_within_a_face(void **state)
{
    /* With a density of x, the share below t is 3t² - 2t³. */
    const qn_snapshot *geo = cook(*state, TRIANGLE DENSITY("1", "1.0") "| scatter(count: 20000)");
    assert_share_below(geo, 0.25F, 0.15625);
    assert_share_below(geo, 0.5F, 0.5);
}

static void negative_density_counts_as_zero(void **state)
{
    const qn_snapshot *geo = cook(*state, TRIANGLE DENSITY("*", "-1.0") DENSITY("1", "1.0") "| scatter(count: 20000)");
    assert_share_below(geo, 0.4999F, 0);
    assert_share_below(geo, 0.75F, 0.5);
    /* The integral of (1 - 2x)(1 - x) is 16/96 up to a quarter, and 20/96 up to a half. */
    geo = cook(*state, TRIANGLE DENSITY("*", "1.0") DENSITY("1", "-1.0") "| scatter(count: 20000)");
    assert_share_below(geo, 0.25F, 0.8);
    assert_share_below(geo, 0.5001F, 1);
    assert_int_equal(count_of(*state, TRIANGLE DENSITY("*", "-1.0") "| scatter()"), 0);
}

static void density_may_be_on_any_domain(void **state)
{
    assert_share_below(cook(*state, "grid() | attrib_create(name: \"w\", domain: \"prim\", value: 1)"
                                    "| attrib_create(name: \"w\", domain: \"prim\", value: 3, group: \"@P.x<0\")"
                                    "| scatter(count: 9000, density: \"w\")"),
                       0, 0.75);
    assert_share_below(
        cook(*state, "grid() | attrib_create(name: \"density\", domain: \"detail\", value: 1e38) | scatter()"), 0, 0.5);
    assert_share_below(cook(*state, TRIANGLE DENSITY("1", "1.0") "| scatter(density: \"\")"), 0.5F, 0.75);
}

static void a_density_that_cannot_be_used_is_named(void **state)
{
    assert_cook_fails(*state, "grid() | scatter(density: \"moss\")", QN_ERROR_NOT_FOUND, "'moss'");
    assert_cook_fails(*state, "grid() | scatter(density: \"uv\")", QN_ERROR_ARGUMENT, "'uv' is float2");
}

static void polylines_are_used_only_when_there_is_no_area(void **state)
{
    assert_share_below(
        cook(*state, "polygon(points: {{0,0,0}, {1,0,0}, {4,0,0}}, closed: false) | scatter(count: 9000)"), 2, 0.5);
    assert_share_below(cook(*state, SEGMENT DENSITY("0", "-1.0") DENSITY("1", "1.0") "| scatter(count: 9000)"), 0.75F,
                       0.25);
    assert_share_below(cook(*state, SEGMENT DENSITY("0", "1.0") "| scatter(count: 9000)"), 0.5F, 0.75);
    assert_share_below(cook(*state, "merge(" SEGMENT ", grid(center: {5, 0, 0})) | scatter()"), 2, 0);
    assert_share_below(cook(*state, "merge(" SEGMENT ", grid(center: {5, 0, 0})) | scatter(group: \"0\")"), 2, 1);
}

static void only_the_group_gets_points(void **state)
{
    assert_share_below(cook(*state, "grid(rows: 50, columns: 50) | scatter(group: \"@P.x>0\")"), 0, 0);
}

static void tiny_and_huge_surfaces_are_like_any_other(void **state)
{
    assert_share_below(cook(*state, TRIANGLE "| transform(scale: 1e-30) | scatter()"), 0.5e-30F, 0.75);
    assert_share_below(cook(*state, "polygon(points: {{-3e38,0,0}, {3e38,0,0}, {-3e38,3e38,0}}) | scatter()"), 0, 0.75);
    assert_share_below(cook(*state, "grid(center: {50000, 0, 0}) | scatter()"), 50000, 0.5);
}

static void nothing_to_scatter_on_gives_nothing(void **state)
{
    assert_int_equal(count_of(*state, "box() | delete() | scatter(density: \"moss\", min_distance: 1)"), 0);
    assert_int_equal(count_of(*state, "box() | delete(keep_points: true) | scatter()"), 0);
    assert_int_equal(count_of(*state, "box() | transform(scale: 0) | scatter()"), 0);
    assert_int_equal(count_of(*state, "box() | scatter(count: 0)"), 0);
    assert_cook_fails(*state, "box() | scatter(count: 2000000000)", QN_ERROR_LIMIT, "points");
}

static void points_keep_the_minimum_distance(void **state)
{
    const qn_snapshot *geo = cook(*state, "sphere() | scatter(count: 30000, min_distance: 0.1)");
    int32_t count = qn_snapshot_count(geo, QN_POINT);
    const float *p = positions_of(geo);
    assert_in_range(count, 700, 900);
    for (int32_t i = 0; i < 3 * count; i += 3)
        for (int32_t j = 0; j < i; j += 3)
            assert_true(hypotf(hypotf(p[i] - p[j], p[i + 1] - p[j + 1]), p[i + 2] - p[j + 2]) > 0.099999F);
}

static void thinning_favours_no_face(void **state)
{
    assert_share_below(cook(*state, "sheet = grid(rows: 40, columns: 40) | transform(rotate: {0, 0, 90})\n"
                                    "merge(sheet, sheet | transform(translate: {0.001, 0, 0}))"
                                    "| scatter(count: 30000, min_distance: 0.03)"),
                       0.0005F, 0.5);
}

static void attributes_of_every_domain_land_on_the_points(void **state)
{
    const qn_snapshot *geo =
        cook(*state, "merge(" TRIANGLE " | transform(translate: {0, 0, 1}), " TRIANGLE ")"
                     "| attrib_create(name: \"heat\", value: 8.0, group: \"1 4\")"
                     "| attrib_create(name: \"bone\", domain: \"vertex\", value: 8, group: \"1 4\")"
                     "| attrib_create(name: \"floor\", domain: \"prim\", value: 1.0, group: \"0\")"
                     "| attrib_create(name: \"age\", domain: \"detail\", value: 3)"
                     "| group(name: \"upper\", pattern: \"0\") | scatter(min_distance: 0.02)");
    const float *heat = values_of(geo, QN_POINT, "heat", QN_FLOAT),
                *floors = values_of(geo, QN_POINT, "floor", QN_FLOAT);
    const int32_t *bones = values_of(geo, QN_POINT, "bone", QN_INT), *ages = values_of(geo, QN_POINT, "age", QN_INT);
    const int32_t *prims = values_of(geo, QN_POINT, "hit_prim", QN_INT);
    int32_t upper = 0;
    for (int32_t i = 0; i < qn_snapshot_count(geo, QN_POINT); i++) {
        const float *p = positions_of(geo) + 3 * i;
        assert_near(heat[i], 8 * p[0], 1e-5);
        assert_int_equal(bones[i], p[0] > fmaxf(p[1], 1 - p[0] - p[1]) ? 8 : 0);
        assert_near(floors[i], p[2], 0);
        assert_int_equal(ages[i], 3);
        assert_int_equal(prims[i], p[2] == 0);
        upper += p[2] == 1;
    }
    assert_int_equal(members_of(geo, QN_POINT, "upper"), upper);
}

static void assert_normals(const qn_snapshot *geo, float x, float y, float z)
{
    const float *normals = values_of(geo, QN_POINT, "N", QN_FLOAT3);
    for (int32_t i = 0; i < qn_snapshot_count(geo, QN_POINT); i++)
        assert_vector(normals + 3 * i, x, y, z);
}

static void normals_are_the_surfaces_own_or_as_it_is_drawn(void **state)
{
    assert_normals(cook(*state, TRIANGLE "| attrib_create(name: \"N\", value: {5, 0, 0}) | scatter()"), 1, 0, 0);
    assert_normals(cook(*state, TRIANGLE "| attrib_create(name: \"N\", value: {0, 0, 0}) | scatter()"), 0, 0, 1);
    assert_normals(cook(*state, "box() | scatter(group: \"@N.x<-0.5\")"), -1, 0, 0);
    assert_normals(cook(*state, SEGMENT "| scatter()"), 0, 1, 0);

    const qn_snapshot *geo = cook(*state, "sphere() | scatter()");
    const float *normals = values_of(geo, QN_POINT, "N", QN_FLOAT3);
    for (int32_t i = 0; i < 3000; i++)
        assert_near(normals[i], positions_of(geo)[i], 0.02);
}

static void leaving_out_attributes_moves_no_point(void **state)
{
    const qn_snapshot *bare = cook(*state, "sphere() | scatter(attribs: false)");
    assert_false(qn_snapshot_attrib_at(bare, 1, &(qn_attrib){0}));
    assert_memory_equal(positions_of(bare), positions_of(cook(*state, "sphere() | scatter()")),
                        1000 * sizeof(float[3]));
    assert_share_below(cook(*state, "merge(" SEGMENT ", box() | transform(scale: 0)) | scatter(attribs: false)"), 0.25F,
                       0.25);
    assert_share_below(cook(*state, "merge(" SEGMENT ", grid()) | scatter(attribs: false, group: \"@P.x<0\")"), 0, 1);
    assert_memory_not_equal(positions_of(bare), positions_of(cook(*state, "sphere() | scatter(seed: 1)")),
                            sizeof(float[3]));
}

static uint64_t hash_of_large_scatter(qn_context *ctx)
{
    qn_snapshot *geo;
    assert_ok(ctx, try_cook(ctx,
                            "s = sphere(rows: 150, columns: 150)\n"
                            "merge(s | scatter(count: 40000), s" DENSITY(
                                "@P.x>0", "2.0") "| scatter(count: 20000, min_distance: 0.01))",
                            &geo));
    uint64_t hash = hash_of(ctx, geo);
    qn_snapshot_release(geo);
    return hash;
}

static void scatter_gives_the_same_bits_everywhere(void **state)
{
    (void)state;
    assert_same_bits(hash_of_large_scatter);
}

static qn_status scatter_with_everything(qn_context *ctx, void *user)
{
    (void)user;
    qn_snapshot *geo = NULL;
    qn_status status = try_cook(ctx,
                                "sphere() | group(name: \"g\", pattern: \"@P.y>0\")" DENSITY(
                                    "*", "1.0") "| scatter(group: \"g\", min_distance: 0.1)",
                                &geo);
    qn_snapshot_release(geo);
    return status;
}

static void scatter_survives_running_out_of_memory(void **state)
{
    (void)state;
    fail_each_allocation(scatter_with_everything, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(points_follow_area),
        TEST(points_are_neither_clumped_nor_regular),
        TEST(points_stay_inside_a_concave_face),
        TEST(density_is_interpolated_within_a_face),
        TEST(negative_density_counts_as_zero),
        TEST(density_may_be_on_any_domain),
        TEST(a_density_that_cannot_be_used_is_named),
        TEST(polylines_are_used_only_when_there_is_no_area),
        TEST(only_the_group_gets_points),
        TEST(tiny_and_huge_surfaces_are_like_any_other),
        TEST(nothing_to_scatter_on_gives_nothing),
        TEST(points_keep_the_minimum_distance),
        TEST(thinning_favours_no_face),
        TEST(attributes_of_every_domain_land_on_the_points),
        TEST(normals_are_the_surfaces_own_or_as_it_is_drawn),
        TEST(leaving_out_attributes_moves_no_point),
        TEST(scatter_gives_the_same_bits_everywhere),
        TEST(scatter_survives_running_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
