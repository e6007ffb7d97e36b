/* Overlapping pairs between two trees, and within one. */
#include "lattice.h"

#include <float.h>

enum { CUBES = 20000 };

/* The list that threads give. The single form must match it in just enough room, and refuse less. */
static qn_lists *find_pairs(qn_context *ctx, const qn_bvh *a, const qn_bvh *b)
{
    qn_lists *lists;
    assert_ok(ctx, qn_bvh_pairs_threaded(ctx, a, b, &lists));
    assert_int_equal(lists->query_count, 1);
    int32_t wanted = lists->item_count, count;
    qn_pair *pairs = malloc((size_t)wanted * sizeof *pairs + 1);
    assert_int_equal(qn_bvh_pairs(a, b, pairs, wanted, &count), QN_OK);
    assert_int_equal(count, wanted);
    assert_memory_equal(pairs, lists->items, (size_t)wanted * sizeof *pairs);
    if (wanted > 0) {
        assert_int_equal(qn_bvh_pairs(a, b, pairs + 1, wanted - 1, &count), QN_ERROR_TOO_SMALL);
        assert_true(count >= wanted);
        assert_int_equal(qn_bvh_pairs(a, b, NULL, 0, &count), QN_ERROR_TOO_SMALL);
    }
    free(pairs);
    return lists;
}

static void check_scenes(qn_context *ctx, const scene *a, const scene *b)
{
    bool(*wanted)[MOST_SHAPES] = calloc(MOST_SHAPES, sizeof *wanted);
    for (int32_t i = 0; i < a->count; i++)
        for (int32_t j = 0; j < b->count; j++)
            if (a != b || a->prims[i] < b->prims[j])
                wanted[a->prims[i]][b->prims[j]] |= within(&a->shapes[i], &b->shapes[j], 0);

    qn_lists *lists = find_pairs(ctx, a->bvh, a == b ? NULL : b->bvh);
    const qn_pair *pair = lists->items, *end = pair + lists->item_count;
    for (int32_t i = 0; i < a->count; i++) {
        for (int32_t j = 0; j < b->count; j++) {
            bool found = pair < end && pair->first == i && pair->second == j;
            assert_int_equal(found, wanted[i][j]);
            pair += found;
        }
    }
    assert_ptr_equal(pair, end);
    qn_lists_release(lists);
    free(wanted);
}

static void pairs_are_those_of_brute_force(void **state)
{
    uint64_t seed = 5;
    for (const layout *l = layouts; l < layouts + COUNT_OF(layouts); l++) {
        layout fewer = *l;
        fewer.count = l->count == 0 ? 9 : l->count / 4;
        scene *triangles = new_scene(*state, &seed, l, false), *boxes = new_scene(*state, &seed, &fewer, true);
        scene *others = new_scene(*state, &seed, &fewer, false), *other_boxes = new_scene(*state, &seed, &fewer, true);
        check_scenes(*state, triangles, triangles);
        check_scenes(*state, triangles, others);
        check_scenes(*state, triangles, boxes);
        check_scenes(*state, boxes, others);
        check_scenes(*state, boxes, other_boxes);
        check_scenes(*state, boxes, boxes);
        free_scene(triangles);
        free_scene(boxes);
        free_scene(others);
        free_scene(other_boxes);
    }
}

/* Whether a needle that points down at (x, y, z) touches a vast triangle in the plane x + y + z = 0. */
static bool needle_touches(qn_context *ctx, float x, float y, float z)
{
    const float far = 0x1.234568p100F;
    const float positions[] = {far, -far, 0, 0, far, -far, -far, 0, far, x, y, z, 1, 1, 1, 1, 2, 1};
    qn_bvh *bvh;
    int32_t count;
    assert_ok(ctx, qn_bvh_create(ctx, &(qn_triangle_mesh){positions, (int32_t[]){0, 1, 2, 3, 4, 5}, 6, 2, NULL}, &bvh));
    assert_int_equal(qn_bvh_pairs(bvh, NULL, &(qn_pair){0}, 1, &count), QN_OK);
    qn_bvh_release(bvh);
    return count == 1;
}

static void the_smallest_gap_beside_a_vast_triangle_is_seen(void **state)
{
    assert_true(needle_touches(*state, 0.3F, -0.3F, 0));
    assert_true(needle_touches(*state, 0.3F, -0.3F, -FLT_TRUE_MIN));
    assert_false(needle_touches(*state, 0.3F, -0.3F, FLT_TRUE_MIN));
}

static qn_bvh *tree_of_cubes(qn_context *ctx, int32_t count, float size)
{
    qn_box *cubes = random_cubes(4, count, size);
    qn_bvh *bvh;
    assert_ok(ctx, qn_bvh_create_boxes(ctx, cubes, count, &bvh));
    free(cubes);
    return bvh;
}

/* A tree that is named twice gives each pair both ways, and each box with itself. */
static uint64_t pair_up_a_large_tree(qn_context *ctx)
{
    qn_bvh *bvh = tree_of_cubes(ctx, CUBES, 2);
    qn_lists *once = find_pairs(ctx, bvh, NULL), *twice = find_pairs(ctx, bvh, bvh);
    assert_true(once->item_count > CUBES / 4);
    assert_int_equal(twice->item_count, 2 * once->item_count + CUBES);
    uint64_t hash = hash_of_lists(once, 2) + hash_of_lists(twice, 2);
    qn_lists_release(once);
    qn_lists_release(twice);
    qn_bvh_release(bvh);
    return hash;
}

static void pairs_are_the_same_on_any_threads(void **state)
{
    (void)state;
    assert_same_bits(pair_up_a_large_tree);
}

static void a_long_list_has_each_pair_once_and_in_order(void **state)
{
    /* Every face is the same triangle twice, so each pair is found four times. */
    enum { FACES = 300 };
    int32_t vertex_points[6 * FACES], prims[2 * FACES];
    for (int32_t i = 0; i < 6 * FACES; i++) {
        vertex_points[i] = i % 3;
        prims[i / 3] = i / 6;
    }
    const qn_triangle_mesh mesh = {.positions = (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0},
                                   .vertex_points = vertex_points,
                                   .prims = prims,
                                   .point_count = 3,
                                   .triangle_count = 2 * FACES};
    qn_bvh *bvh;
    qn_lists *lists;
    assert_ok(*state, qn_bvh_create(*state, &mesh, &bvh));
    assert_ok(*state, qn_bvh_pairs_threaded(*state, bvh, bvh, &lists));
    assert_int_equal(lists->query_count, 1);
    assert_int_equal(lists->offsets[1], FACES * FACES);
    const qn_pair *pairs = lists->items;
    for (int32_t i = 0; i < FACES * FACES; i++)
        assert_true(pairs[i].first == i / FACES && pairs[i].second == i % FACES);
    qn_lists_release(lists);
    qn_bvh_release(bvh);
}

static qn_status pair_up(qn_context *ctx, void *bvh)
{
    qn_lists *lists = NULL;
    qn_status status = qn_bvh_pairs_threaded(ctx, bvh, NULL, &lists);
    qn_lists_release(lists);
    return status;
}

static void warm_pairs_allocate_nothing_and_any_allocation_may_fail(void **state)
{
    qn_bvh *bvh = tree_of_cubes(*state, CUBES, 2);
    assert_ok(*state, pair_up(*state, bvh));
    int64_t before = test_counter()->allocations;
    assert_ok(*state, pair_up(*state, bvh));
    assert_int_equal(test_counter()->allocations, before);
    fail_each_allocation(pair_up, bvh);
    qn_bvh_release(bvh);
}

static void billions_of_pairs_stop_at_the_limit_or_the_deadline(void **state)
{
    qn_bvh *bvh = tree_of_cubes(*state, 100000, 200);
    counter count = {0};
    qn_context *small = counted_context(&count, (qn_context_def){.max_elements = 1000});
    assert_fails(small, pair_up(small, bvh), QN_ERROR_LIMIT, "limit of 1000");
    qn_context_destroy(small);
    qn_context_set_deadline(*state, 0.002);
    assert_fails(*state, pair_up(*state, bvh), QN_ERROR_DEADLINE, "");
    qn_bvh_release(bvh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(pairs_are_those_of_brute_force),
        TEST(the_smallest_gap_beside_a_vast_triangle_is_seen),
        TEST(pairs_are_the_same_on_any_threads),
        TEST(a_long_list_has_each_pair_once_and_in_order),
        TEST(warm_pairs_allocate_nothing_and_any_allocation_may_fail),
        TEST(billions_of_pairs_stop_at_the_limit_or_the_deadline),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
