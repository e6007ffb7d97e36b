#include "support/cook.h"

#include <stdio.h>

static const char *const trees[] = {"bvh", "kd_tree", "octree"};

static qn_snapshot *boxes_of(qn_context *ctx, const char *input, const char *tree, int32_t depth)
{
    char graph[200];
    assert_true(snprintf(graph, sizeof graph, "%s | tree_boxes(tree: \"%s\", depth: %d)", input, tree, depth) > 0);
    return cook(ctx, graph);
}

static void depth_zero_is_the_box_round_everything(void **state)
{
    for (int32_t i = 0; i < COUNT_OF(trees); i++) {
        qn_mesh mesh;
        qn_snapshot_mesh(boxes_of(*state, "box(size: {2, 4, 6}, divisions: 9)", trees[i], 0), &mesh);
        assert_int_equal(mesh.point_count, 8);
        assert_vector(mesh.positions, -1, -2, -3);
        assert_vector(mesh.positions + 21, 1, 2, 3);
    }
}

static void boxes_go_down_to_the_depth_that_is_asked(void **state)
{
    for (int32_t i = 0; i < COUNT_OF(trees); i++) {
        const qn_snapshot *geo = boxes_of(*state, "box(divisions: 30)", trees[i], 2);
        const int32_t *depths = values_of(geo, QN_PRIM, "depth", QN_INT);
        qn_mesh mesh;
        qn_snapshot_mesh(geo, &mesh);
        assert_int_equal(depths[3], 0);
        assert_int_equal(depths[4], 1);
        assert_int_equal(depths[mesh.prim_count - 1], 2);
    }
}

static void empty_geometry_has_no_boxes(void **state)
{
    for (int32_t i = 0; i < COUNT_OF(trees); i++) {
        qn_mesh mesh;
        qn_snapshot_mesh(boxes_of(*state, "box() | delete(group: \"*\")", trees[i], 5), &mesh);
        assert_int_equal(mesh.point_count, 0);
    }
}

static qn_status draw_every_tree(qn_context *ctx, void *user)
{
    (void)user;
    qn_snapshot *geo = NULL;
    qn_status status =
        try_cook(ctx, "sphere() | tree_boxes(tree: \"kd_tree\") | tree_boxes(tree: \"octree\") | tree_boxes()", &geo);
    qn_snapshot_release(geo);
    return status;
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    fail_each_allocation(draw_every_tree, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(depth_zero_is_the_box_round_everything),
        TEST(boxes_go_down_to_the_depth_that_is_asked),
        TEST(empty_geometry_has_no_boxes),
        TEST(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
