#include "support/cook.h"

static qn_value neighbours_of(const qn_snapshot *geo, int32_t point)
{
    qn_value value;
    assert_true(qn_snapshot_value(geo, qn_attrib_id_of(QN_POINT, "neighbours"), point, &value));
    assert_int_equal(value.type, QN_INT | QN_ARRAY);
    return value;
}

#define assert_neighbours(geo, point, ...) \
    check_neighbours(neighbours_of(geo, point), (int32_t[]){__VA_ARGS__}, sizeof((int32_t[]){__VA_ARGS__}))
static void check_neighbours(qn_value value, const int32_t *wanted, size_t size)
{
    assert_int_equal(value.count, size / sizeof *wanted);
    assert_memory_equal(value.data, wanted, size);
}

#define ROW "points(points: {{0,0,0}, {1,0,0}, {2,0,0}, {5,0,0}, {1,0,0}})"

static void the_nearest_come_first_and_ties_by_number(void **state)
{
    const qn_snapshot *geo = cook(*state, ROW " | neighbours()");
    assert_neighbours(geo, 1, 4, 0, 2, 3);
    assert_neighbours(geo, 3, 2, 1, 4, 0);
    assert_neighbours(geo, 4, 1, 0, 2, 3);
}

static void a_radius_cuts_the_list_short(void **state)
{
    const qn_snapshot *geo = cook(*state, ROW " | neighbours(radius: 1)");
    assert_neighbours(geo, 0, 1, 4);
    assert_int_equal(neighbours_of(geo, 3).count, 0);
    geo = cook(*state, ROW " | neighbours(radius: 0)");
    assert_neighbours(geo, 4, 1);
    assert_int_equal(neighbours_of(geo, 0).count, 0);
}

static void a_crowd_in_one_place_lists_the_lowest(void **state)
{
    const qn_snapshot *geo = cook(*state, "grid(rows: 149, columns: 149) | transform(scale: 0) | neighbours(count: 3)");
    assert_neighbours(geo, 1, 0, 2, 3);
    assert_neighbours(geo, 22499, 0, 1, 2);
}

static void a_vast_count_lists_all_within_the_radius(void **state)
{
    const qn_snapshot *geo =
        cook(*state, "grid(size: {64, 64}, rows: 64, columns: 64) | neighbours(count: 2000000000, radius: 1)");
    assert_neighbours(geo, 0, 1, 65);
    assert_neighbours(geo, 66, 1, 65, 67, 131);
    geo = cook(*state, "grid(rows: 9, columns: 9) | neighbours(count: 1000)");
    for (int32_t point = 0; point < 100; point++)
        assert_int_equal(neighbours_of(geo, point).count, 99);
}

static void too_many_neighbours_are_refused(void **state)
{
    assert_cook_fails(*state, "grid(rows: 199, columns: 199) | neighbours(count: 40000)", QN_ERROR_LIMIT, "neighbours");
}

static void lone_points_and_no_points_have_no_neighbours(void **state)
{
    assert_int_equal(neighbours_of(cook(*state, "points(points: {{1,2,3}}) | neighbours()"), 0).count, 0);
    assert_int_equal(neighbours_of(cook(*state, "box() | neighbours(count: 0)"), 7).count, 0);
    assert_true(has_attrib(cook(*state, "box() | delete() | neighbours()"), QN_POINT, "neighbours"));
}

static void the_lists_survive_a_merge(void **state)
{
    const qn_snapshot *geo =
        cook(*state, "merge(" ROW " | neighbours(count: 1), " ROW " | neighbours(count: 2), box())");
    assert_neighbours(geo, 3, 2);
    assert_neighbours(geo, 8, 2, 1);
    assert_int_equal(neighbours_of(geo, 10).count, 0);
}

static void a_snapshot_keeps_its_tree_until_points_move(void **state)
{
    qn_context *ctx = *state;
    qn_snapshot *geo;
    const qn_kd_tree *before, *after;
    qn_neighbour nearest;
    assert_ok(ctx, try_cook(ctx, ROW, &geo));
    assert_ok(ctx, qn_snapshot_kd_tree(ctx, geo, &before));
    assert_ok(ctx, qn_op_run(ctx, qn_op_find(ctx, "neighbours"), &geo, NULL, 0, NULL));
    assert_ok(ctx, qn_snapshot_kd_tree(ctx, geo, &after));
    assert_ptr_equal(before, after);

    assert_ok(ctx, qn_run_transform(ctx, &geo, &(qn_transform_params){.translate = {-5, 0, 0}, .scale = {1, 1, 1}}));
    assert_ok(ctx, qn_snapshot_kd_tree(ctx, keep(geo), &after));
    assert_int_equal(qn_kd_tree_nearest(after, (float[]){0, 0, 0}, 0, &nearest), QN_OK);
    assert_int_equal(nearest.point, 3);
}

static qn_status cook_both_ways(qn_context *ctx, void *user)
{
    (void)user;
    qn_snapshot *geo = NULL;
    qn_status status = try_cook(ctx, "grid(rows: 9, columns: 9) | neighbours() | neighbours(count: 50)", &geo);
    qn_snapshot_release(geo);
    return status;
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    fail_each_allocation(cook_both_ways, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_nearest_come_first_and_ties_by_number),
        TEST(a_radius_cuts_the_list_short),
        TEST(a_crowd_in_one_place_lists_the_lowest),
        TEST(a_vast_count_lists_all_within_the_radius),
        TEST(too_many_neighbours_are_refused),
        TEST(lone_points_and_no_points_have_no_neighbours),
        TEST(the_lists_survive_a_merge),
        TEST(a_snapshot_keeps_its_tree_until_points_move),
        TEST(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
