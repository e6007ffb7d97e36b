/* Overlaps with a box, a sphere and a frustum, against brute force. */
#include "lattice.h"

enum { QUERIES = 24, CUBES = 20000, BATCH = 5000 };

typedef enum kind { BOX, SPHERE, FRUSTUM } kind;

typedef struct queries {
    kind kind;
    shape shapes[QUERIES];
    int32_t radii[QUERIES];
    qn_box boxes[QUERIES];
    qn_sphere spheres[QUERIES];
    qn_frustum frusta[QUERIES];
} queries;

/* A slanting brick. */
static shape random_frustum(uint64_t *seed, const layout *l, int32_t size, qn_frustum *frustum)
{
    spot edges[3], origin = random_spot(seed, l->spread);
    do {
        for (int32_t i = 0; i < 3; i++)
            edges[i] = random_spot(seed, (int32_t[]){2, 2, 2});
    } while (dot(cross(edges[0], edges[1]), edges[2]) <= 0);
    for (int32_t i = 0; i < 6; i++) {
        spot normal = plus((spot){0}, i < 3 ? 1 : -1, cross(edges[(i + 1) % 3], edges[(i + 2) % 3]));
        spot on = plus(plus(origin, i < 3 ? -size / 2 : size, edges[i % 3]), (int64_t)l->shift, (spot){{1, 1, 1}});
        for (int32_t axis = 0; axis < 3; axis++)
            frustum->planes[i][axis] = (float)normal.at[axis];
        frustum->planes[i][3] = (float)-dot(normal, on) * l->scale[0];
    }
    for (int32_t i = 0; i < 3; i++) {
        origin = plus(origin, -size / 2, edges[i]);
        edges[i] = plus((spot){0}, size + size / 2, edges[i]);
    }
    return spanned(origin, edges);
}

static void make_queries(uint64_t *seed, const layout *l, queries *q)
{
    for (int32_t i = 0; i < QUERIES; i++) {
        int32_t size = i % 4 == 0 ? 12 : i % 4 - 1;
        if (q->kind == BOX) {
            q->shapes[i] = random_box(seed, l->spread, (int32_t[]){size, size, size});
            q->boxes[i] = placed_box(l, &q->shapes[i]);
        } else if (q->kind == SPHERE) {
            q->shapes[i] = (shape){1, .corners = {random_spot(seed, l->spread)}};
            q->radii[i] = size;
            q->spheres[i].radius = (float)size * l->scale[0];
            place(l, q->shapes[i].corners[0], q->spheres[i].center);
        } else {
            q->shapes[i] = random_frustum(seed, l, 1 + size / 2, &q->frusta[i]);
        }
    }
}

static qn_status ask(const qn_bvh *bvh, const queries *q, int32_t i, qn_found *found)
{
    if (q->kind == BOX)
        return qn_bvh_overlap_box(bvh, &q->boxes[i], found);
    return q->kind == SPHERE ? qn_bvh_overlap_sphere(bvh, &q->spheres[i], found)
                             : qn_bvh_overlap_frustum(bvh, &q->frusta[i], found);
}

static qn_status ask_all(qn_context *ctx, const qn_bvh *bvh, const queries *q, qn_lists **lists)
{
    if (q->kind == BOX)
        return qn_bvh_overlap_box_many(ctx, bvh, q->boxes, QUERIES, lists);
    return q->kind == SPHERE ? qn_bvh_overlap_sphere_many(ctx, bvh, q->spheres, QUERIES, lists)
                             : qn_bvh_overlap_frustum_many(ctx, bvh, q->frusta, QUERIES, lists);
}

static void check_query(const scene *s, const queries *q, int32_t i, const qn_lists *batch)
{
    int32_t wanted[MOST_SHAPES], items[MOST_SHAPES], count = 0;
    for (int32_t k = 0; k < s->count; k++)
        if ((count == 0 || wanted[count - 1] != s->prims[k]) && within(&s->shapes[k], &q->shapes[i], q->radii[i]))
            wanted[count++] = s->prims[k];
    size_t bytes = (size_t)count * sizeof *wanted;
    assert_int_equal(batch->offsets[i + 1] - batch->offsets[i], count);
    assert_memory_equal((const int32_t *)batch->items + batch->offsets[i], wanted, bytes);

    qn_found found = {items, count, -1};
    assert_int_equal(ask(s->bvh, q, i, &found), QN_OK);
    assert_int_equal(found.count, count);
    assert_memory_equal(items, wanted, bytes);
    if (count == 0)
        return;
    found.capacity = count - 1;
    items[count - 1] = -7;
    assert_int_equal(ask(s->bvh, q, i, &found), QN_ERROR_TOO_SMALL);
    assert_true(found.count >= count && items[count - 1] == -7);
    assert_int_equal(ask(s->bvh, q, i, &(qn_found){0}), QN_ERROR_TOO_SMALL);
}

static void check_layouts(qn_context *ctx, kind k)
{
    uint64_t seed = 1 + (uint64_t)k;
    for (int32_t i = 0; i < 2 * (COUNT_OF(layouts) - (k != BOX)); i++) {
        const layout *l = &layouts[i / 2];
        scene *s = new_scene(ctx, &seed, l, i % 2);
        for (int32_t refits = 0; refits < 2; refits++) {
            queries q = {.kind = k};
            qn_lists *batch;
            make_queries(&seed, l, &q);
            assert_ok(ctx, ask_all(ctx, s->bvh, &q, &batch));
            for (int32_t query = 0; query < QUERIES; query++)
                check_query(s, &q, query, batch);
            qn_lists_release(batch);
            strew(ctx, &seed, l, i % 2, s);
        }
        free_scene(s);
    }
}

static void boxes_find_what_brute_force_does(void **state)
{
    check_layouts(*state, BOX);
}

static void spheres_find_what_brute_force_does(void **state)
{
    check_layouts(*state, SPHERE);
}

static void frusta_find_what_brute_force_does(void **state)
{
    check_layouts(*state, FRUSTUM);
}

static bool boxes_touch(const qn_box *a, const qn_box *b)
{
    for (int32_t axis = 0; axis < 3; axis++)
        if (a->min[axis] > b->max[axis] || b->min[axis] > a->max[axis] || a->min[axis] > a->max[axis])
            return false;
    return true;
}

/* Large enough for a trunk and a sorted batch, with a dense cluster and some empty boxes. */
static uint64_t ask_a_large_tree(qn_context *ctx)
{
    qn_box *cubes = random_cubes(1, 2 * CUBES, 1), *asked = random_cubes(2, BATCH, 6);
    for (int32_t i = 0; i < 2 * CUBES; i += 3)
        cubes[i] = (qn_box){{cubes[i].min[0] * 1e-4F, 0, 0}, {cubes[i].max[0] * 1e-4F, 1, i % 2 ? 1.0F : -1.0F}};
    asked[0] = (qn_box){{0, 0, 0}, {90, 90, 90}};
    qn_bvh *bvh;
    qn_lists *lists;
    assert_ok(ctx, qn_bvh_create_boxes(ctx, cubes, 2 * CUBES, &bvh));
    assert_ok(ctx, qn_bvh_overlap_box_many(ctx, bvh, asked, BATCH, &lists));
    for (int32_t query = 0; query < BATCH; query += 250) {
        int32_t at = lists->offsets[query];
        for (int32_t i = 0; i < 2 * CUBES; i++)
            if (boxes_touch(&cubes[i], &asked[query]))
                assert_int_equal(((const int32_t *)lists->items)[at++], i);
        assert_int_equal(at, lists->offsets[query + 1]);
    }
    uint64_t hash = hash_of_lists(lists, 1);
    qn_lists_release(lists);
    qn_bvh_release(bvh);
    free(cubes);
    free(asked);
    return hash;
}

static void a_large_batch_is_right_on_any_threads(void **state)
{
    (void)state;
    assert_same_bits(ask_a_large_tree);
}

/* Builds, refits, wears out and asks. */
static qn_status play_a_frame(qn_context *ctx, void *user)
{
    const qn_box *cubes = user;
    qn_bvh *bvh = NULL;
    qn_lists *lists = NULL;
    qn_status status = qn_bvh_create_boxes(ctx, cubes, CUBES, &bvh);
    status = status ? status : qn_bvh_refit_boxes(ctx, &bvh, cubes, CUBES);
    status = status ? status : qn_bvh_refit_boxes(ctx, &bvh, cubes + 1, CUBES);
    status = status ? status : qn_bvh_overlap_box_many(ctx, bvh, cubes, BATCH, &lists);
    qn_lists_release(lists);
    qn_bvh_release(bvh);
    return status;
}

static void a_warm_frame_allocates_nothing(void **state)
{
    qn_box *cubes = random_cubes(3, CUBES + 1, 4);
    assert_ok(*state, play_a_frame(*state, cubes));
    int64_t before = test_counter()->allocations;
    for (int32_t i = 0; i < 3; i++)
        assert_ok(*state, play_a_frame(*state, cubes));
    assert_int_equal(test_counter()->allocations, before);
    free(cubes);
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    qn_box *cubes = random_cubes(3, CUBES + 1, 1);
    cubes[7].max[0] = -1;
    fail_each_allocation(play_a_frame, cubes);
    free(cubes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(boxes_find_what_brute_force_does),  TEST(spheres_find_what_brute_force_does),
        TEST(frusta_find_what_brute_force_does), TEST(a_large_batch_is_right_on_any_threads),
        TEST(a_warm_frame_allocates_nothing),    TEST(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
