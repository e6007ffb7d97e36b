/* What the batches of every tree share: how they use threads, and what they refuse. */
#include "support/support.h"

enum { POINTS = 6000 };

/* Point i is at (i, 0, 0). */
static qn_kd_tree *points_in_a_row(qn_context *ctx)
{
    static float positions[POINTS][3];
    for (int32_t i = 0; i < POINTS; i++)
        positions[i][0] = (float)i;
    qn_kd_tree *tree;
    assert_ok(ctx, qn_kd_tree_create(ctx, *positions, POINTS, &tree));
    return tree;
}

static void count_loops(void *user, void (*task)(void *data, int32_t index), void *data, int32_t count)
{
    ++*(int32_t *)user;
    for (int32_t i = count - 1; i >= 0; i--)
        task(data, i);
}

/* Sphere q holds the points from q to q + 2 * radius. Returns how often the batch asked for threads. */
static int32_t loops_of_batch(int32_t count, int32_t radius)
{
    int32_t loops = 0;
    qn_context *ctx;
    assert_int_equal(qn_context_create(&(qn_context_def){.threads = 2, .scheduler = {count_loops, &loops}}, &ctx),
                     QN_OK);
    qn_kd_tree *tree = points_in_a_row(ctx);
    qn_sphere spheres[100];
    for (int32_t q = 0; q < count; q++)
        spheres[q] = (qn_sphere){{(float)(q + radius), 0, 0}, (float)radius};
    qn_lists *lists;
    loops = 0;
    assert_ok(ctx, qn_kd_tree_overlap_sphere_many(ctx, tree, spheres, count, &lists));
    for (int32_t q = 0; q < count; q++) {
        assert_int_equal(lists->offsets[q + 1] - lists->offsets[q], 2 * radius + 1);
        for (int32_t i = 0; i <= 2 * radius; i++)
            assert_int_equal(((const int32_t *)lists->items)[lists->offsets[q] + i], q + i);
    }
    qn_lists_release(lists);
    qn_kd_tree_release(tree);
    qn_context_destroy(ctx);
    return loops;
}

static void a_few_queries_use_threads_only_if_they_are_heavy(void **state)
{
    (void)state;
    assert_int_equal(loops_of_batch(100, 2), 0);
    assert_int_equal(loops_of_batch(100, 100), 1);
    assert_int_equal(loops_of_batch(4, 2500), 1);
}

static void crowds_among_far_places_each_get_their_own_answer(void **state)
{
    enum { PLACES = 60000 };
    static float places[PLACES][3];
    static qn_neighbour nearest[PLACES];
    uint64_t seed = 1;
    for (int32_t i = 0; i < PLACES; i++) {
        places[i][0] = i % 3 ? (float)random_below(&seed, POINTS) : 77;
        places[i][1] = i % 3 == 1 ? 1e6F : 0;
        nearest[i].point = -1;
    }
    places[9][0] = -1e30F;
    places[10][0] = -1e12F;
    qn_kd_tree *tree = points_in_a_row(*state);
    assert_ok(*state, qn_kd_tree_nearest_many(*state, tree, *places, PLACES, 0, nearest));
    for (int32_t i = 0; i < PLACES; i++)
        assert_int_equal(nearest[i].point, (int32_t)fmaxf(places[i][0], 0));
    qn_kd_tree_release(tree);
}

static void every_tree_refuses_a_missing_array(void **state)
{
    const qn_box box = {{0, 0, 0}, {1, 1, 1}};
    const qn_ray ray = {.direction = {1, 1, 1}};
    qn_kd_tree *kd = points_in_a_row(*state);
    qn_bvh *bvh;
    qn_octree *octree;
    assert_ok(*state, qn_bvh_create_boxes(*state, &box, 1, &bvh));
    assert_ok(*state, qn_octree_create(*state, &octree));
    assert_ok(*state, qn_octree_insert_many(*state, octree, &box, 1, NULL));
    assert_fails(*state, qn_kd_tree_nearest_many(*state, kd, box.min, 1, 0, NULL), QN_ERROR_ARGUMENT, "no array");
    assert_fails(*state, qn_bvh_closest_many(*state, bvh, box.min, 1, 0, NULL), QN_ERROR_ARGUMENT, "no array");
    assert_fails(*state, qn_bvh_contains_many(*state, bvh, box.min, 1, NULL), QN_ERROR_ARGUMENT, "no array");
    qn_found found = {.capacity = 4};
    assert_int_equal(qn_bvh_overlap_box(bvh, &box, &found), QN_ERROR_ARGUMENT);
    assert_int_equal(qn_bvh_ray_candidates(bvh, &ray, &found), QN_ERROR_ARGUMENT);
    assert_int_equal(qn_bvh_pairs(bvh, bvh, NULL, 4, &found.count), QN_ERROR_ARGUMENT);
    assert_int_equal(qn_octree_overlap_box(octree, &box, &found), QN_ERROR_ARGUMENT);
    qn_octree_release(octree);
    qn_bvh_release(bvh);
    qn_kd_tree_release(kd);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_few_queries_use_threads_only_if_they_are_heavy),
        TEST(crowds_among_far_places_each_get_their_own_answer),
        TEST(every_tree_refuses_a_missing_array),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
