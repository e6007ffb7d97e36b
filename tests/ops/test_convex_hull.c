#include "support/cook.h"

#include <stdio.h>

#ifndef ROUNDS
#define ROUNDS 200
#endif

#define TILT "transform(rotate: {20, 30, 40}, translate: {1, 2, 3})"

static const qn_snapshot *assert_hull(qn_context *ctx, const char *graph, int32_t points, int32_t prims)
{
    const qn_snapshot *geo = cook(ctx, graph);
    assert_int_equal(qn_snapshot_count(geo, QN_POINT), points);
    assert_int_equal(qn_snapshot_count(geo, QN_PRIM), prims);
    return geo;
}

static void only_corners_and_whole_faces_are_left(void **state)
{
    assert_near(volume_of(assert_hull(*state, "box(divisions: 5) | split_points() | convex_hull()", 8, 6)), 1, 1e-6);
    assert_near(volume_of(assert_hull(*state, "box(divisions: 9) |" TILT "| convex_hull()", 8, 6)), 1, 1e-5);
    assert_true(is_closed(assert_hull(*state, "tube(rows: 4, columns: 20) |" TILT "| convex_hull()", 40, 22)));
    assert_hull(*state, "box(size: 1e-30, divisions: 2) | convex_hull()", 8, 6);
    assert_hull(*state, "box(size: 1e38, divisions: 2) | convex_hull()", 8, 6);
}

static void points_with_no_volume_give_a_face_a_line_or_a_point(void **state)
{
    assert_near(area_of(assert_hull(*state, "grid(size: 2) |" TILT "| convex_hull()", 4, 1)), 4, 1e-5);
    assert_near(volume_of(assert_hull(*state, "grid(center: {0,3,0}) | convex_hull()", 4, 1)), 1, 1e-6); /* faces up */
    assert_hull(*state, "line(segments: 9) |" TILT "| convex_hull()", 2, 1);
    assert_hull(*state, "points(points: {{1,2,3}, {1,2,3}}) | convex_hull()", 1, 0);
    assert_hull(*state, "circle() | convex_hull(max_points: 4)", 4, 1);
}

static void a_limit_keeps_the_furthest_points(void **state)
{
    const qn_snapshot *geo = cook(*state, "icosphere(level: 4) | convex_hull(max_points: 129) | triangulate()");
    assert_int_equal(qn_snapshot_count(geo, QN_PRIM), 254);
    assert_true(is_closed(geo));
    assert_near(volume_of(geo), 4.08, 0.11);
    assert_cook_fails(*state, "box() | convex_hull(max_points: 3)", QN_ERROR_ARGUMENT, "4 or more");
}

static void groups_and_pieces_choose_what_is_wrapped(void **state)
{
#define PAIR                                                                                                   \
    "a = box(divisions: 2)\nmerge(a, a | transform(translate: {3,0,0}) | attrib_create(name: \"id\", domain: " \
    "\"prim\", value: 7))"
    assert_near(volume_of(assert_hull(*state, PAIR "| convex_hull()", 8, 6)), 4, 1e-6);
    assert_near(volume_of(assert_hull(*state, PAIR "| convex_hull(group: \"@P.x>2.9\")", 8, 6)), 0.5, 1e-6);
    const qn_snapshot *both = assert_hull(*state, PAIR "| convex_hull(piece: \"id\")", 16, 12);
    assert_int_equal(((const int32_t *)values_of(both, QN_PRIM, "id", QN_INT))[11], 7);
}

static void assert_holds(const qn_snapshot *hull, const qn_snapshot *cloud)
{
    qn_mesh h, c;
    qn_snapshot_mesh(hull, &h);
    qn_snapshot_mesh(cloud, &c);
    assert_true(is_closed(hull));
    for (int32_t prim = 0; prim < h.prim_count; prim++) {
        const int32_t *corners = h.vertex_points + h.offsets[prim];
        const float *a = h.positions + 3 * corners[0], *b = h.positions + 3 * corners[1],
                    *d = h.positions + 3 * corners[2];
        double n[3], highest = 0;
        for (int32_t x = 0, y = 1, z = 2; x < 3; x++, y = (y + 1) % 3, z = (z + 1) % 3)
            n[x] = ((double)b[y] - a[y]) * ((double)d[z] - a[z]) - ((double)b[z] - a[z]) * ((double)d[y] - a[y]);
        for (const float *p = c.positions; p < c.positions + 3 * c.point_count; p += 3)
            highest = fmax(highest, n[0] * (p[0] - a[0]) + n[1] * (p[1] - a[1]) + n[2] * (p[2] - a[2]));
        double length = sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
        assert_true(length > 0 && highest < 1e-4 * length);
    }
}

static void a_hull_holds_every_point(void **state)
{
    uint64_t seed = 1;
    for (int32_t round = 0; round < ROUNDS; round++) {
        char text[2048], *end = text;
        end += sprintf(end, "points(points: {{0,0,0}, {1,0,0}, {0,1,0}, {0,0,1}");
        for (int32_t left = 3 * random_below(&seed, 60); left > 0; left--)
            end += sprintf(end, left % 3 == 0 ? ", {%d" : left % 3 == 1 ? ",%d}" : ",%d", random_below(&seed, 4));
        end += sprintf(end, "}) | transform(rotate: %d)", round % 2 * round);
        qn_snapshot *cloud = NULL, *hull = NULL;
        assert_ok(*state, try_cook(*state, text, &cloud));
        (void)sprintf(end, "| convex_hull()");
        assert_ok(*state, try_cook(*state, text, &hull));
        assert_holds(hull, cloud);
        qn_snapshot_release(cloud);
        qn_snapshot_release(hull);
    }
}

#define CLOUD "grid(rows: 200, columns: 200) | wrangle(code: \"vector p = rand(@ptnum); @P = p;\")"

static uint64_t hash_a_large_hull(qn_context *ctx)
{
    qn_snapshot *hull = NULL;
    assert_ok(ctx, try_cook(ctx, CLOUD "| convex_hull()", &hull));
    uint64_t hash = hash_of(ctx, hull);
    qn_snapshot_release(hull);
    return hash;
}

static void sifting_a_large_cloud_loses_no_corner(void **state)
{
    const qn_snapshot *hull = cook(*state, CLOUD "| convex_hull()");
    assert_near(volume_of(hull), 0.995, 0.005);
    assert_holds(hull, cook(*state, CLOUD));
    assert_same_bits(hash_a_large_hull);
}

static uint64_t hash_a_round_hull(qn_context *ctx)
{
    qn_snapshot *hull = NULL;
    assert_ok(ctx, try_cook(ctx, "icosphere(level: 6) | sort(by: \"random\") | convex_hull()", &hull));
    assert_int_equal(qn_snapshot_count(hull, QN_POINT), 40962);
    assert_true(is_closed(hull));
    assert_near(volume_of(hull), 4.1881, 0.0005);
    uint64_t hash = hash_of(ctx, hull);
    qn_snapshot_release(hull);
    return hash;
}

static void a_large_round_shape_keeps_every_corner(void **state)
{
    (void)state;
    assert_same_bits(hash_a_round_hull);
}

static void a_needle_keeps_its_volume(void **state)
{
    double round = volume_of(cook(*state, "icosphere() | convex_hull()"));
    const qn_snapshot *needle = cook(*state, "icosphere() | transform(scale: {1e6, 1, 1}) | convex_hull()");
    assert_near(volume_of(needle) / (1e6 * round), 1, 0.002);
    const qn_snapshot *plate = cook(*state, "icosphere() | transform(scale: {1, 1e-6, 1}) | convex_hull()");
    assert_near(volume_of(plate) / (1e-6 * round), 1, 0.002);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(only_corners_and_whole_faces_are_left),
        TEST(points_with_no_volume_give_a_face_a_line_or_a_point),
        TEST(a_limit_keeps_the_furthest_points),
        TEST(groups_and_pieces_choose_what_is_wrapped),
        TEST(a_hull_holds_every_point),
        TEST(sifting_a_large_cloud_loses_no_corner),
        TEST(a_large_round_shape_keeps_every_corner),
        TEST(a_needle_keeps_its_volume),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
