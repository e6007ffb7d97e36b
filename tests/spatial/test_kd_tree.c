#include "support/support.h"

#include <float.h>

/* Clouds of points, and the answers of brute force */

typedef enum shape {
    EVEN,
    CLUSTERS,
    LATTICE,
    EQUAL,
    LINE,
    PLANE,
    TINY,
    DENORMAL,
    VAST,
    FAR_OFF,
    ANY_SCALE,
    SHAPE_COUNT
} shape;

static float coordinate(shape kind, uint64_t *seed)
{
    float x = random_between(seed, -1, 1);
    switch (kind) {
    case CLUSTERS:
        return random_below(seed, 200) == 0 ? x * 1e12F : (float)random_below(seed, 2) + x * 1e-4F;
    case LATTICE:
        return (float)random_below(seed, 9) / 2;
    case EQUAL:
        return 0.3F;
    case TINY:
        return x * 1e-25F;
    case DENORMAL:
        return x * 1e-42F;
    case VAST:
        return x * FLT_MAX;
    case FAR_OFF:
        return 1e7F + 8 * x;
    case ANY_SCALE:
        return ldexpf(x, random_below(seed, 250) - 125);
    default:
        return x;
    }
}

static float *make_cloud(shape kind, int32_t count, uint64_t seed)
{
    float *cloud = malloc(sizeof(float[3]) * (size_t)count + 1);
    for (float *p = cloud; p < cloud + 3 * (size_t)count; p += 3) {
        p[0] = coordinate(kind, &seed);
        p[1] = kind == LINE ? p[0] : coordinate(kind, &seed);
        p[2] = kind == LINE || kind == PLANE ? 2 : coordinate(kind, &seed);
    }
    return cloud;
}

typedef struct ranked {
    double square;
    int32_t point;
} ranked;

static int by_distance(const void *left, const void *right)
{
    const ranked *a = left, *b = right;
    return a->square != b->square ? (a->square > b->square) - (a->square < b->square) : a->point - b->point;
}

static double square_between(const float *a, const float *b)
{
    double x = (double)a[0] - b[0], y = (double)a[1] - b[1], z = (double)a[2] - b[2];
    return x * x + y * y + z * z;
}

enum { MOST_POINTS = 1500, PLACE_COUNT = 43 };

typedef struct scene {
    qn_context *ctx;
    float *cloud, *places;
    int32_t count, place_count;
    qn_kd_tree *tree;
} scene;

static const float *xyz(const float *points, int32_t i)
{
    return points + 3 * (size_t)i;
}

/* Some places are points of the cloud, and some are nowhere near it. */
static scene open_scene(qn_context *ctx, shape kind, int32_t count, int32_t place_count)
{
    scene s = {ctx, make_cloud(kind, count, 1 + kind), make_cloud(kind, place_count, 99), count, place_count, NULL};
    memcpy(s.places, s.cloud, sizeof(float[3]) * (size_t)(count < place_count / 4 ? count : place_count / 4));
    memcpy(s.places + 3 * (size_t)(place_count - 3), (float[]){0, 0, 0, 1e30F, -3, 1, 0.25F, 0.25F, 5},
           sizeof(float[9]));
    assert_ok(ctx, qn_kd_tree_create(ctx, s.cloud, count, &s.tree));
    return s;
}

static void close_scene(scene *s)
{
    qn_kd_tree_release(s->tree);
    free(s->cloud);
    free(s->places);
}

static void for_small_scenes(void (*check)(const scene *s))
{
    const int32_t counts[] = {0, 1, 8, 9, 70, MOST_POINTS};
    for (int32_t baseline = 0; baseline < 2; baseline++) {
        counter count = {0};
        qn_context *ctx = counted_context(&count, (qn_context_def){.simd = baseline ? QN_SIMD_BASELINE : QN_SIMD_BEST});
        for (shape kind = 0; kind < SHAPE_COUNT; kind++) {
            for (int32_t i = 0; i < COUNT_OF(counts); i++) {
                scene s = open_scene(ctx, kind, counts[i], PLACE_COUNT);
                check(&s);
                close_scene(&s);
            }
        }
        qn_context_destroy(ctx);
    }
}

/* A distance of the scene's own scale, which some point may lie at exactly. */
static float some_distance(const scene *s, int32_t place, int32_t rank)
{
    qn_neighbour nearest[64] = {0};
    int32_t found;
    assert_int_equal(qn_kd_tree_k_nearest(s->tree, xyz(s->places, place), rank, 0, nearest, &found), QN_OK);
    return found > 0 ? fminf(nearest[found - 1].distance, FLT_MAX) : 1;
}

static void check_row(const scene *s, int32_t place, const ranked *all, int32_t k, float max_distance)
{
    qn_neighbour nearest[MOST_POINTS];
    int32_t found, wanted = 0;
    while (wanted < k && wanted < s->count &&
           (max_distance == 0 || all[wanted].square <= (double)max_distance * max_distance))
        wanted++;
    assert_int_equal(qn_kd_tree_k_nearest(s->tree, xyz(s->places, place), k, max_distance, nearest, &found), QN_OK);
    assert_int_equal(found, wanted);
    for (int32_t i = 0; i < found; i++) {
        assert_int_equal(nearest[i].point, all[i].point);
        assert_true(nearest[i].distance == (float)sqrt(all[i].square));
    }
}

static void check_nearest(const scene *s)
{
    const int32_t ks[] = {0, 1, 2, 8, 48, 49, 300};
    ranked all[MOST_POINTS];
    for (int32_t place = 0; place < s->place_count; place++) {
        for (int32_t i = 0; i < s->count; i++)
            all[i] = (ranked){square_between(xyz(s->cloud, i), xyz(s->places, place)), i};
        qsort(all, (size_t)s->count, sizeof *all, by_distance);
        for (int32_t i = 0; i < COUNT_OF(ks); i++) {
            check_row(s, place, all, ks[i], 0);
            check_row(s, place, all, ks[i], some_distance(s, place, 1 + place));
        }
    }
}

static void the_k_nearest_equal_brute_force(void **state)
{
    (void)state;
    for_small_scenes(check_nearest);
}

static qn_sphere sphere_at(const scene *s, int32_t place)
{
    const float *p = xyz(s->places, place);
    return (qn_sphere){{p[0], p[1], p[2]}, place % 7 ? some_distance(s, place, 1 + place % 60) : 0};
}

/* From one place to the next; a few are left inside out. */
static qn_box box_at(const scene *s, int32_t place)
{
    const float *a = xyz(s->places, place), *b = xyz(s->places, (place + 1) % s->place_count);
    qn_box box;
    for (int32_t axis = 0; axis < 3; axis++) {
        box.min[axis] = place % 5 ? fminf(a[axis], b[axis]) : a[axis];
        box.max[axis] = place % 5 ? fmaxf(a[axis], b[axis]) : b[axis];
    }
    return box;
}

static bool box_holds(const qn_box *box, const float *p)
{
    bool inside = true;
    for (int32_t axis = 0; axis < 3; axis++)
        inside &= box->min[axis] <= p[axis] && p[axis] <= box->max[axis];
    return inside;
}

static void check_regions(const scene *s)
{
    int32_t items[2][MOST_POINTS];
    for (int32_t place = 0; place < s->place_count; place++) {
        qn_sphere sphere = sphere_at(s, place);
        qn_box box = box_at(s, place);
        qn_found in_sphere = {items[0], s->count, 0}, in_box = {items[1], s->count, 0};
        assert_int_equal(qn_kd_tree_overlap_sphere(s->tree, &sphere, &in_sphere), QN_OK);
        assert_int_equal(qn_kd_tree_overlap_box(s->tree, &box, &in_box), QN_OK);
        int32_t round = 0, square = 0;
        for (int32_t i = 0; i < s->count; i++) {
            if (square_between(xyz(s->cloud, i), sphere.center) <= (double)sphere.radius * sphere.radius)
                assert_int_equal(in_sphere.items[round++], i);
            if (box_holds(&box, xyz(s->cloud, i)))
                assert_int_equal(in_box.items[square++], i);
        }
        assert_int_equal(in_sphere.count, round);
        assert_int_equal(in_box.count, square);
    }
}

static void spheres_and_boxes_equal_brute_force(void **state)
{
    (void)state;
    for_small_scenes(check_regions);
}

/* Batches */

static void check_rows(const scene *s, int32_t k, float max_distance)
{
    qn_neighbour *rows = malloc(sizeof *rows * (size_t)k * (size_t)s->place_count), single[64];
    assert_ok(s->ctx, qn_kd_tree_k_nearest_many(s->ctx, s->tree, s->places, s->place_count, k, max_distance, rows));
    for (int32_t place = 0, found; place < s->place_count; place++) {
        assert_int_equal(qn_kd_tree_k_nearest(s->tree, xyz(s->places, place), k, max_distance, single, &found), QN_OK);
        while (found < k)
            single[found++] = (qn_neighbour){-1, 0};
        assert_memory_equal(rows + (size_t)place * (size_t)k, single, sizeof *rows * (size_t)k);
    }
    free(rows);
}

static void assert_list(const qn_lists *lists, int32_t query, const qn_found *found)
{
    assert_int_equal(lists->offsets[query + 1] - lists->offsets[query], found->count);
    assert_true(memcmp((const int32_t *)lists->items + lists->offsets[query], found->items, 4 * (size_t)found->count) ==
                0);
}

static void check_lists(const scene *s, int32_t box_count)
{
    qn_sphere *spheres = malloc(sizeof *spheres * (size_t)s->place_count);
    qn_box *boxes = malloc(sizeof *boxes * (size_t)s->place_count);
    for (int32_t place = 0; place < s->place_count; place++) {
        spheres[place] = sphere_at(s, place);
        boxes[place] = box_at(s, place);
    }
    qn_lists *round, *square;
    qn_found found = {malloc(4 * (size_t)s->count + 1), s->count, 0};
    assert_ok(s->ctx, qn_kd_tree_overlap_sphere_many(s->ctx, s->tree, spheres, s->place_count, &round));
    assert_ok(s->ctx, qn_kd_tree_overlap_box_many(s->ctx, s->tree, boxes, box_count, &square));
    for (int32_t place = 0; place < s->place_count; place++) {
        assert_int_equal(qn_kd_tree_overlap_sphere(s->tree, &spheres[place], &found), QN_OK);
        assert_list(round, place, &found);
    }
    for (int32_t place = 0; place < box_count; place++) {
        assert_int_equal(qn_kd_tree_overlap_box(s->tree, &boxes[place], &found), QN_OK);
        assert_list(square, place, &found);
    }
    qn_lists_release(round);
    qn_lists_release(square);
    free(found.items);
    free(spheres);
    free(boxes);
}

static void check_batches(const scene *s)
{
    const int32_t ks[] = {1, 2, 5, 8, 9, 17, 33, 34};
    for (int32_t i = 0; i < COUNT_OF(ks); i++) {
        check_rows(s, ks[i], 0);
        check_rows(s, ks[i], some_distance(s, i, 6));
    }
    check_lists(s, s->place_count);
}

static void small_batches_equal_single_queries(void **state)
{
    (void)state;
    for_small_scenes(check_batches);
}

static void reordered_batches_equal_single_queries(void **state)
{
    const shape kinds[] = {EVEN, CLUSTERS, LATTICE, PLANE};
    for (int32_t i = 0; i < COUNT_OF(kinds); i++) {
        scene s = open_scene(*state, kinds[i], 20000, 5003);
        check_rows(&s, 8, 0);
        check_lists(&s, 20);
        close_scene(&s);
    }
}

static uint64_t mix(uint64_t sum, const void *data, size_t size)
{
    for (const uint8_t *byte = data; byte < (const uint8_t *)data + size; byte++)
        sum = (sum ^ *byte) * 0x100000001b3U;
    return sum;
}

enum { WORK_POINTS = 17000, WORK_PLACES = 2100 };

/* Builds a tree and runs both kinds of batch. `user` gets a hash of the answers. */
static qn_status build_and_query(qn_context *ctx, void *user)
{
    static qn_neighbour rows[WORK_PLACES][3];
    static qn_sphere spheres[WORK_PLACES];
    float *cloud = make_cloud(EVEN, WORK_POINTS, 5);
    for (int32_t i = 0; i < WORK_PLACES; i++)
        spheres[i] = (qn_sphere){{cloud[i], cloud[i + 1], cloud[i + 2]}, 0.1F};
    qn_kd_tree *tree = NULL;
    qn_lists *lists = NULL, *boxes = NULL;
    qn_status status = qn_kd_tree_create(ctx, cloud, WORK_POINTS, &tree);
    status = status ? status : qn_kd_tree_k_nearest_many(ctx, tree, cloud + 1, WORK_PLACES, 3, 0, rows[0]);
    status = status ? status : qn_kd_tree_overlap_sphere_many(ctx, tree, spheres, WORK_PLACES, &lists);
    status = status ? status : qn_kd_tree_boxes(ctx, tree, 2, &boxes);
    if (status == QN_OK)
        *(uint64_t *)user = mix(mix(mix(0, rows, sizeof rows), lists->items, 4 * (size_t)lists->item_count),
                                boxes->items, sizeof(qn_box) * (size_t)boxes->item_count);
    qn_lists_release(lists);
    qn_lists_release(boxes);
    qn_kd_tree_release(tree);
    free(cloud);
    return status;
}

static uint64_t hash_of_answers(qn_context *ctx)
{
    uint64_t sum = 0;
    assert_ok(ctx, build_and_query(ctx, &sum));
    return sum;
}

static void answers_have_the_same_bits_everywhere(void **state)
{
    (void)state;
    assert_same_bits(hash_of_answers);
}

static void warm_work_allocates_nothing(void **state)
{
    hash_of_answers(*state);
    hash_of_answers(*state);
    int64_t before = test_counter()->allocations;
    hash_of_answers(*state);
    assert_int_equal(test_counter()->allocations, before);
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    fail_each_allocation(build_and_query, &(uint64_t){0});
}

/* By hand */

static const float corners[] = {0, 0, 0, 3, 0, 0, 0, 4, 0, 3, 4, 0};

static void the_nearest_point_at_exactly_max_distance_counts(void **state)
{
    qn_kd_tree *tree;
    qn_neighbour nearest;
    assert_ok(*state, qn_kd_tree_create(*state, corners, 4, &tree));
    assert_int_equal(qn_kd_tree_nearest(tree, (float[]){1.5F, 6, 0}, 2.5F, &nearest), QN_OK);
    assert_int_equal(nearest.point, 2);
    assert_true(nearest.distance == 2.5F);
    assert_ok(*state, qn_kd_tree_nearest_many(*state, tree, (float[]){1.5F, 6, 0}, 1, 2.4F, &nearest));
    assert_int_equal(nearest.point, -1);
    qn_kd_tree_release(tree);
}

static void too_little_room_is_told_how_much_will_do(void **state)
{
    qn_kd_tree *tree;
    assert_ok(*state, qn_kd_tree_create(*state, corners, 4, &tree));
    const qn_sphere sphere = {{0, 0, 0}, 4};
    int32_t items[3];
    for (int32_t capacity = 0; capacity <= 3; capacity++) {
        qn_found found = {capacity ? items : NULL, capacity, 0};
        assert_int_equal(qn_kd_tree_overlap_sphere(tree, &sphere, &found), capacity < 3 ? QN_ERROR_TOO_SMALL : QN_OK);
        assert_int_equal(found.count, 3);
    }
    assert_memory_equal(items, ((int32_t[]){0, 1, 2}), sizeof items);
    qn_kd_tree_release(tree);
}

static void bad_input_is_refused_by_name(void **state)
{
    qn_context *ctx = *state;
    const float bad[] = {0, 0, 0, 1, NAN, 1, INFINITY, 0, 0};
    const qn_sphere spheres[] = {{{0, 0, 0}, 1}, {{0, 0, 0}, -1}};
    qn_kd_tree *tree;
    qn_neighbour rows[3];
    qn_lists *lists;
    assert_fails(ctx, qn_kd_tree_create(ctx, bad, 3, &tree), QN_ERROR_GEOMETRY, "point 1 is not finite");
    assert_fails(ctx, qn_kd_tree_create(ctx, bad, -1, &tree), QN_ERROR_ARGUMENT, "negative");
    assert_ok(ctx, qn_kd_tree_create(ctx, corners, 4, &tree));
    assert_fails(ctx, qn_kd_tree_nearest_many(ctx, tree, bad, 3, 0, rows), QN_ERROR_ARGUMENT, "point 1 is not finite");
    assert_fails(ctx, qn_kd_tree_nearest_many(ctx, tree, bad, 1, NAN, rows), QN_ERROR_ARGUMENT, "max_distance");
    assert_fails(ctx, qn_kd_tree_k_nearest_many(ctx, tree, bad, 1, -1, 0, rows), QN_ERROR_ARGUMENT, "k must");
    assert_fails(ctx, qn_kd_tree_overlap_sphere_many(ctx, tree, spheres, 2, &lists), QN_ERROR_ARGUMENT, "sphere 1");
    assert_fails(ctx, qn_kd_tree_boxes(ctx, tree, -1, &lists), QN_ERROR_ARGUMENT, "max_depth");
    assert_int_equal(qn_kd_tree_nearest(tree, bad + 6, 0, rows), QN_ERROR_ARGUMENT);
    assert_int_equal(qn_kd_tree_nearest(tree, bad, -1, rows), QN_ERROR_ARGUMENT);
    assert_int_equal(qn_kd_tree_overlap_sphere(tree, &spheres[1], &(qn_found){0}), QN_ERROR_ARGUMENT);
    assert_int_equal(qn_kd_tree_overlap_box(tree, &(qn_box){{NAN}, {1}}, &(qn_found){0}), QN_ERROR_ARGUMENT);
    qn_kd_tree_release(tree);
}

static void check_boxes(const scene *s)
{
    qn_lists *lists;
    assert_ok(s->ctx, qn_kd_tree_boxes(s->ctx, s->tree, 1, &lists));
    assert_int_equal(lists->query_count, s->count > 0 ? 2 : 0);
    const qn_box *boxes = lists->items;
    for (int32_t i = 0; i < s->count; i++) {
        int32_t holder = lists->offsets[1];
        while (holder < lists->offsets[2] && !box_holds(&boxes[holder], xyz(s->cloud, i)))
            holder++;
        assert_true(box_holds(&boxes[0], xyz(s->cloud, i)) && holder < lists->offsets[2]);
    }
    qn_lists_release(lists);

    assert_ok(s->ctx, qn_kd_tree_boxes(s->ctx, s->tree, INT32_MAX, &lists));
    assert_true(lists->item_count >= s->count / 8);
    for (int32_t depth = 0; depth < lists->query_count; depth++)
        assert_true(lists->offsets[depth] < lists->offsets[depth + 1]);
    qn_lists_release(lists);
}

static void the_boxes_cover_the_points(void **state)
{
    (void)state;
    for_small_scenes(check_boxes);
}

/* Boxes that overlap would give right answers, but slowly. */
static void points_of_many_scales_lie_in_one_box_per_depth(void **state)
{
    scene s = open_scene(*state, ANY_SCALE, 20000, PLACE_COUNT);
    qn_lists *lists;
    assert_ok(s.ctx, qn_kd_tree_boxes(s.ctx, s.tree, INT32_MAX, &lists));
    for (int32_t i = 0; i < 200; i++) {
        int32_t holders = 0;
        for (int32_t box = 0; box < lists->item_count; box++)
            holders += box_holds((const qn_box *)lists->items + box, xyz(s.cloud, i));
        assert_in_range(holders, 2, lists->query_count);
    }
    qn_lists_release(lists);
    close_scene(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_k_nearest_equal_brute_force),
        TEST(spheres_and_boxes_equal_brute_force),
        TEST(small_batches_equal_single_queries),
        TEST(reordered_batches_equal_single_queries),
        TEST(answers_have_the_same_bits_everywhere),
        TEST(warm_work_allocates_nothing),
        TEST(any_allocation_may_fail),
        TEST(the_nearest_point_at_exactly_max_distance_counts),
        TEST(too_little_room_is_told_how_much_will_do),
        TEST(bad_input_is_refused_by_name),
        TEST(the_boxes_cover_the_points),
        TEST(points_of_many_scales_lie_in_one_box_per_depth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
