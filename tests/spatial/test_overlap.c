/* Trees of boxes, and what overlaps a box, a sphere or a frustum, on cases that can be worked out by hand. */
#include "support/support.h"

#include <float.h>

static const qn_box row[] = {
    {{0, 0, 0}, {1, 1, 1}}, {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}},
    {{2, 0, 0}, {3, 1, 1}}, {{0, 1, 0}, {9, 0, 1}},
    {{4, 0, 0}, {5, 1, 1}},
};

/* The slope x + y + z = 3 between the axes, and a segment along the diagonal of the floor far from it. */
static qn_bvh *slope_and_segment(qn_context *ctx)
{
    const float positions[] = {3, 0, 0, 0, 3, 0, 0, 0, 3, 10, 10, 0, 14, 14, 0};
    const int32_t points[] = {0, 1, 2, 3, 4, 4};
    qn_bvh *bvh;
    assert_ok(ctx, qn_bvh_create(ctx, &(qn_triangle_mesh){positions, points, 5, 2, NULL}, &bvh));
    return bvh;
}

/* A bit for each primitive that was found. */
static uint32_t bits_of(qn_status status, const qn_found *found)
{
    assert_int_equal(status, QN_OK);
    uint32_t bits = 0;
    for (int32_t i = 0; i < found->count; i++)
        bits |= 1U << found->items[i];
    return bits;
}

static uint32_t in_box(const qn_bvh *bvh, qn_box box)
{
    qn_found found = {(int32_t[8]){0}, 8, 0};
    return bits_of(qn_bvh_overlap_box(bvh, &box, &found), &found);
}

static uint32_t in_sphere(const qn_bvh *bvh, qn_sphere sphere)
{
    qn_found found = {(int32_t[8]){0}, 8, 0};
    return bits_of(qn_bvh_overlap_sphere(bvh, &sphere, &found), &found);
}

static uint32_t in_frustum(const qn_bvh *bvh, qn_frustum frustum)
{
    qn_found found = {(int32_t[8]){0}, 8, 0};
    return bits_of(qn_bvh_overlap_frustum(bvh, &frustum, &found), &found);
}

static const qn_box everywhere = {{-FLT_MAX, -FLT_MAX, -FLT_MAX}, {FLT_MAX, FLT_MAX, FLT_MAX}};

static void empty_boxes_are_never_found(void **state)
{
    qn_bvh *bvh;
    assert_ok(*state, qn_bvh_create_boxes(*state, row, COUNT_OF(row), &bvh));
    assert_int_equal(in_box(bvh, everywhere), 1 | 4 | 16);
    assert_int_equal(in_sphere(bvh, (qn_sphere){{0}, FLT_MAX}), 1 | 4 | 16);
    assert_int_equal(in_frustum(bvh, (qn_frustum){0}), 1 | 4 | 16);
    qn_box bounds;
    qn_bvh_bounds(bvh, &bounds);
    assert_vector(bounds.max, 5, 1, 1);
    qn_bvh_release(bvh);
}

static void a_refit_may_empty_one_box_and_fill_another(void **state)
{
    qn_bvh *bvh;
    assert_ok(*state, qn_bvh_create_boxes(*state, row, COUNT_OF(row), &bvh));
    const qn_box swapped[] = {row[1], row[0], row[2], row[3], row[4]},
                 none[] = {row[1], row[1], row[1], row[1], row[3]};
    assert_ok(*state, qn_bvh_refit_boxes(*state, &bvh, swapped, 5));
    assert_int_equal(in_box(bvh, everywhere), 2 | 4 | 16);
    assert_ok(*state, qn_bvh_refit_boxes(*state, &bvh, none, 5));
    assert_int_equal(in_box(bvh, everywhere), 0);
    assert_ok(*state, qn_bvh_refit_boxes(*state, &bvh, row, 5));
    assert_int_equal(in_box(bvh, row[0]), 1);
    qn_bvh_release(bvh);
}

static void bad_boxes_and_refits_are_refused(void **state)
{
    qn_context *ctx = *state;
    qn_bvh *bvh, *triangles = slope_and_segment(ctx);
    const qn_box bad[] = {row[0], {{0, 0, 0}, {1, 1, NAN}}, {{-INFINITY, 0, 0}, {1, 1, 1}}};
    assert_fails(ctx, qn_bvh_create_boxes(ctx, bad, 3, &bvh), QN_ERROR_GEOMETRY, "box 1 is not finite");
    assert_fails(ctx, qn_bvh_create_boxes(ctx, bad + 2, 1, &bvh), QN_ERROR_GEOMETRY, "box 0 is not finite");
    assert_fails(ctx, qn_bvh_create_boxes(ctx, NULL, 1, &bvh), QN_ERROR_ARGUMENT, "no array");
    assert_fails(ctx, qn_bvh_create_boxes(ctx, row, QN_MAX_BVH_ITEMS + 1, &bvh), QN_ERROR_LIMIT, "limit");
    assert_ok(ctx, qn_bvh_create_boxes(ctx, row, 3, &bvh));
    assert_fails(ctx, qn_bvh_refit_boxes(ctx, &bvh, bad, 3), QN_ERROR_GEOMETRY, "box 1");
    assert_fails(ctx, qn_bvh_refit_boxes(ctx, &bvh, row, 2), QN_ERROR_ARGUMENT, "has 3 boxes");
    assert_fails(ctx, qn_bvh_refit(ctx, &bvh, &(qn_triangle_mesh){0}), QN_ERROR_ARGUMENT, "holds boxes");
    assert_fails(ctx, qn_bvh_refit_boxes(ctx, &triangles, row, 2), QN_ERROR_ARGUMENT, "holds triangles");
    assert_int_equal(in_box(bvh, everywhere), 1 | 4);
    qn_bvh_release(bvh);
    qn_bvh_release(triangles);
}

static void touching_counts_and_the_least_gap_does_not(void **state)
{
    const float under_one = 1 - FLT_EPSILON / 2, over_one = 1 + FLT_EPSILON;
    qn_bvh *boxes, *triangles = slope_and_segment(*state);
    assert_ok(*state, qn_bvh_create_boxes(*state, row, COUNT_OF(row), &boxes));
    assert_int_equal(in_box(boxes, (qn_box){{1, 1, 1}, {2, 2, 2}}), 1 | 4);
    assert_int_equal(in_box(boxes, (qn_box){{over_one, 1, 1}, {2, 2, 2}}), 4);
    assert_int_equal(in_sphere(boxes, (qn_sphere){{-3, -4, 0}, 5}), 1);
    assert_int_equal(in_sphere(boxes, (qn_sphere){{-3, -4, 0}, nextafterf(5, 0)}), 0);
    assert_int_equal(in_frustum(boxes, (qn_frustum){{{-1, 0, 0, 2}}}), 1 | 4);
    assert_int_equal(in_frustum(boxes, (qn_frustum){{{-1, 0, 0, 2 * under_one}}}), 1);

    assert_int_equal(in_box(triangles, (qn_box){{0, 0, 0}, {1, 1, 1}}), 1);
    assert_int_equal(in_box(triangles, (qn_box){{0, 0, 0}, {1, 1, under_one}}), 0);
    assert_int_equal(in_box(triangles, (qn_box){{12, 10, 0}, {14, 12, 1}}), 2);
    assert_int_equal(in_box(triangles, (qn_box){{nextafterf(12, 13), 10, 0}, {14, 12, 1}}), 0);
    assert_int_equal(in_sphere(triangles, (qn_sphere){{1, 1, 1}, 0}), 1);
    assert_int_equal(in_sphere(triangles, (qn_sphere){{12, 12, 1}, 1}), 2);
    assert_int_equal(in_sphere(triangles, (qn_sphere){{12, 12, 1}, under_one}), 0);
    qn_bvh_release(boxes);
    qn_bvh_release(triangles);
}

static void a_shape_past_the_corner_of_a_frustum_is_outside(void **state)
{
    /* The slope reaches x = 2 and y = 2, but never both. */
    qn_bvh *boxes, *triangles = slope_and_segment(*state);
    assert_int_equal(in_frustum(triangles, (qn_frustum){{{1, 0, 0, -2}, {0, 1, 0, -2}}}), 2);
    assert_int_equal(in_frustum(triangles, (qn_frustum){{{1, 0, 0, -2}, {0, 1, 0, -1}}}), 1 | 2);

    /* Wedges that open towards -x, with their edge at x = -0.25 and at x = 0. */
    assert_ok(*state, qn_bvh_create_boxes(*state, row, COUNT_OF(row), &boxes));
    assert_int_equal(in_frustum(boxes, (qn_frustum){{{-1, 1, 0, -0.75F}, {-1, -1, 0, 0.25F}}}), 0);
    assert_int_equal(in_frustum(boxes, (qn_frustum){{{-1, 1, 0, -0.5F}, {-1, -1, 0, 0.5F}}}), 1);
    qn_bvh_release(boxes);
    qn_bvh_release(triangles);
}

static void an_empty_query_finds_nothing(void **state)
{
    qn_bvh *bvh;
    assert_ok(*state, qn_bvh_create_boxes(*state, row, COUNT_OF(row), &bvh));
    assert_int_equal(in_box(bvh, (qn_box){{0.75F, 0, 0}, {0.25F, 1, 1}}), 0);
    assert_int_equal(in_frustum(bvh, (qn_frustum){{{0, 0, 0, -1}}}), 0);
    assert_int_equal(in_frustum(bvh, (qn_frustum){{{1, 0, 0, -0.75F}, {-1, 0, 0, 0.25F}}}), 0);
    qn_bvh_release(bvh);
}

static void bad_queries_are_refused(void **state)
{
    qn_context *ctx = *state;
    qn_bvh *bvh = slope_and_segment(ctx);
    qn_found found = {0};
    qn_lists *lists;
    const qn_box boxes[] = {row[0], {{0, 0, 0}, {1, 1, INFINITY}}};
    const qn_sphere spheres[] = {{{0}, 1}, {{0}, -1}};
    const qn_frustum frustum = {.planes[5][3] = NAN};
    assert_int_equal(qn_bvh_overlap_box(bvh, boxes + 1, &found), QN_ERROR_ARGUMENT);
    assert_int_equal(qn_bvh_overlap_sphere(bvh, spheres + 1, &found), QN_ERROR_ARGUMENT);
    assert_int_equal(qn_bvh_overlap_frustum(bvh, &frustum, &found), QN_ERROR_ARGUMENT);
    assert_fails(ctx, qn_bvh_overlap_box_many(ctx, bvh, boxes, 2, &lists), QN_ERROR_ARGUMENT, "box 1 is not finite");
    assert_fails(ctx, qn_bvh_overlap_sphere_many(ctx, bvh, spheres, 2, &lists), QN_ERROR_ARGUMENT, "sphere 1");
    assert_fails(ctx, qn_bvh_overlap_frustum_many(ctx, bvh, &frustum, 1, &lists), QN_ERROR_ARGUMENT, "frustum 0");
    assert_fails(ctx, qn_bvh_overlap_box_many(ctx, bvh, boxes, -1, &lists), QN_ERROR_ARGUMENT, "negative");
    qn_bvh_release(bvh);
}

static void a_batch_may_be_empty(void **state)
{
    qn_bvh *bvh = slope_and_segment(*state);
    qn_lists *lists;
    assert_ok(*state, qn_bvh_overlap_box_many(*state, bvh, NULL, 0, &lists));
    assert_int_equal(lists->query_count, 0);
    assert_int_equal(lists->offsets[0], 0);
    qn_lists_release(lists);
    qn_bvh_release(bvh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(empty_boxes_are_never_found),
        TEST(a_refit_may_empty_one_box_and_fill_another),
        TEST(bad_boxes_and_refits_are_refused),
        TEST(touching_counts_and_the_least_gap_does_not),
        TEST(a_shape_past_the_corner_of_a_frustum_is_outside),
        TEST(an_empty_query_finds_nothing),
        TEST(bad_queries_are_refused),
        TEST(a_batch_may_be_empty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
