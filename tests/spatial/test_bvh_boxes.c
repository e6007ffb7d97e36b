/* The boxes of a BVH, and what they show of refitting. */
#include "lattice.h"

#include <float.h>

enum { COUNT = 3000 };

static qn_lists *boxes_of(qn_context *ctx, const qn_bvh *bvh, int32_t max_depth)
{
    qn_lists *lists;
    assert_ok(ctx, qn_bvh_boxes(ctx, bvh, max_depth, &lists));
    return lists;
}

static bool lies_in_one_of(const qn_box *box, const qn_lists *lists, int32_t depth)
{
    for (int32_t i = lists->offsets[depth]; i < lists->offsets[depth + 1]; i++) {
        const qn_box *outer = (const qn_box *)lists->items + i;
        int32_t axis = 0;
        while (axis < 3 && outer->min[axis] <= box->min[axis] && box->max[axis] <= outer->max[axis])
            axis++;
        if (axis == 3)
            return true;
    }
    return false;
}

static void each_box_lies_in_one_of_the_depth_above(void **state)
{
    qn_box *cubes = random_cubes(1, COUNT, 1), bounds;
    cubes[0].max[0] = FLT_MAX;
    qn_bvh *bvh;
    assert_ok(*state, qn_bvh_create_boxes(*state, cubes, COUNT, &bvh));
    qn_bvh_bounds(bvh, &bounds);
    qn_lists *all = boxes_of(*state, bvh, INT32_MAX), *top = boxes_of(*state, bvh, 1);
    assert_int_equal(all->offsets[1], 1);
    assert_memory_equal(all->items, &bounds, sizeof bounds);
    assert_int_equal(top->query_count, 2);
    assert_memory_equal(top->items, all->items, (size_t)all->offsets[2] * sizeof bounds);
    assert_true(all->item_count > COUNT / 8);
    for (int32_t depth = 1; depth < all->query_count; depth++) {
        assert_true(all->offsets[depth] < all->offsets[depth + 1]);
        for (int32_t i = all->offsets[depth]; i < all->offsets[depth + 1]; i++)
            assert_true(lies_in_one_of((const qn_box *)all->items + i, all, depth - 1));
    }
    for (int32_t i = 0; i < COUNT; i++)
        assert_true(lies_in_one_of(&cubes[i], top, 1));
    qn_lists_release(all);
    qn_lists_release(top);
    qn_bvh_release(bvh);
    free(cubes);
}

static void an_empty_tree_has_no_boxes(void **state)
{
    qn_bvh *bvh;
    assert_ok(*state, qn_bvh_create_boxes(*state, NULL, 0, &bvh));
    qn_lists *lists = boxes_of(*state, bvh, 3);
    assert_int_equal(lists->query_count, 0);
    qn_lists_release(lists);
    assert_fails(*state, qn_bvh_boxes(*state, bvh, -1, &lists), QN_ERROR_ARGUMENT, "max_depth");
    qn_bvh_release(bvh);
}

/* Makes or refits a tree of the cubes, or of their diagonals, and returns a hash of its boxes. */
static uint64_t fit(qn_context *ctx, const qn_box *cubes, bool as_boxes, qn_bvh **bvh)
{
    int32_t points[3 * COUNT];
    for (int32_t i = 0; i < 3 * COUNT; i++)
        points[i] = i / 3 * 2 + (i % 3 > 0);
    const qn_triangle_mesh mesh = {(const float *)cubes, points, 2 * COUNT, COUNT, NULL};
    if (as_boxes)
        assert_ok(ctx, *bvh ? qn_bvh_refit_boxes(ctx, bvh, cubes, COUNT) : qn_bvh_create_boxes(ctx, cubes, COUNT, bvh));
    else
        assert_ok(ctx, *bvh ? qn_bvh_refit(ctx, bvh, &mesh) : qn_bvh_create(ctx, &mesh, bvh));
    qn_lists *lists = boxes_of(ctx, *bvh, INT32_MAX);
    uint64_t hash = hash_of_lists(lists, 6);
    qn_lists_release(lists);
    return hash;
}

static bool refit_builds_anew(qn_context *ctx, const qn_box *before, const qn_box *after, bool as_boxes)
{
    qn_bvh *old = NULL, *fresh = NULL;
    fit(ctx, before, as_boxes, &old);
    bool same = fit(ctx, after, as_boxes, &old) == fit(ctx, after, as_boxes, &fresh);
    qn_bvh_release(old);
    qn_bvh_release(fresh);
    return same;
}

static void only_a_refit_that_wears_the_tree_out_builds_anew(void **state)
{
    qn_box *cubes = random_cubes(1, COUNT, 1), *nudged = random_cubes(1, COUNT, 1),
           *shuffled = random_cubes(2, COUNT, 1);
    for (int32_t i = 0; i < COUNT; i += 2) {
        nudged[i].min[0] += 1;
        nudged[i].max[0] += 1;
    }
    for (int32_t as_boxes = 0; as_boxes < 2; as_boxes++) {
        assert_false(refit_builds_anew(*state, cubes, nudged, as_boxes));
        assert_true(refit_builds_anew(*state, cubes, shuffled, as_boxes));
    }
    free(cubes);
    free(nudged);
    free(shuffled);
}

static void a_drawn_box_has_each_of_its_twelve_edges_once(void **state)
{
    const qn_box boxes[] = {{{0, 0, 0}, {1, 10, 100}}, {{0, 0, 0}, {1000, 0, 0}}};
    qn_snapshot *geo;
    assert_ok(*state, qn_snapshot_from_boxes(*state, &(qn_lists){(int32_t[]){0, 1, 1, 2}, boxes, 3, 2}, &geo));
    qn_mesh mesh;
    qn_snapshot_mesh(keep(geo), &mesh);
    assert_int_equal(mesh.point_count, 16);
    assert_int_equal(mesh.prim_count, 8);
    assert_memory_equal(values_of(geo, QN_PRIM, "depth", QN_INT), ((int32_t[]){0, 0, 0, 0, 2, 2, 2, 2}), 32);
    int32_t edges_at[16] = {0};
    float length = 0;
    for (int32_t prim = 0; prim < mesh.prim_count; prim++) {
        for (int32_t vertex = mesh.offsets[prim] + 1; vertex < mesh.offsets[prim + 1]; vertex++) {
            int32_t from = mesh.vertex_points[vertex - 1], to = mesh.vertex_points[vertex];
            edges_at[from]++;
            edges_at[to]++;
            for (int32_t axis = 0; axis < 3; axis++)
                length += fabsf(mesh.positions[3 * from + axis] - mesh.positions[3 * to + axis]);
        }
    }
    assert_near(length, 4444, 0);
    assert_near(area_of(geo), 0, 0);
    for (int32_t point = 0; point < 16; point++)
        assert_int_equal(edges_at[point], 3);
}

static void bad_lists_are_not_drawn(void **state)
{
    qn_context *ctx = *state;
    const qn_box box = {{0, 0, 0}, {1, NAN, 1}};
    qn_snapshot *geo;
    assert_fails(ctx, qn_snapshot_from_boxes(ctx, &(qn_lists){(int32_t[]){0, 2}, &box, 1, 1}, &geo), QN_ERROR_ARGUMENT,
                 "offsets");
    assert_fails(ctx, qn_snapshot_from_boxes(ctx, &(qn_lists){(int32_t[]){0, 1}, &box, 1, 1}, &geo), QN_ERROR_ARGUMENT,
                 "box 0 is not finite");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_box_lies_in_one_of_the_depth_above),
        TEST(an_empty_tree_has_no_boxes),
        TEST(only_a_refit_that_wears_the_tree_out_builds_anew),
        TEST(a_drawn_box_has_each_of_its_twelve_edges_once),
        TEST(bad_lists_are_not_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
