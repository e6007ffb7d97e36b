/* The octree against a plain list of boxes. */
#include "support/support.h"

#include <float.h>

enum { MOST = 3000, BATCH = 2500 };
typedef enum layout { EVEN, CLUSTERED, ONE_PLACE, LATTICE, FLAT, MIXED_SIZES, ALL_SCALES, LAYOUT_COUNT } layout;

typedef struct model {
    qn_context *ctx;
    qn_octree *tree;
    layout layout;
    uint64_t seed;
    qn_box boxes[MOST];           /* by number */
    qn_octree_handle items[MOST]; /* zero if there is none */
} model;

static float random_coordinate(model *m, int32_t axis)
{
    float x = random_between(&m->seed, -1, 1);
    switch (m->layout) {
    case CLUSTERED:
        return (float)random_below(&m->seed, 2) * 1000 + x * 1e-3F;
    case ONE_PLACE:
        return random_below(&m->seed, 50) ? 0.3F : x;
    case LATTICE:
        return truncf(x * 5);
    case FLAT:
        return axis == 1 ? 0 * x : x;
    case ALL_SCALES:
        return ldexpf(x, random_below(&m->seed, 270) - 145);
    default:
        return x;
    }
}

static qn_box random_box(model *m)
{
    static const float sizes[LAYOUT_COUNT] = {[EVEN] = 0.1F, [CLUSTERED] = 1e-4F, [LATTICE] = 1, [MIXED_SIZES] = 0.05F};
    qn_box box;
    for (int32_t axis = 0; axis < 3; axis++) {
        float size = sizes[m->layout] * (float)random_below(&m->seed, 3);
        box.min[axis] = random_coordinate(m, axis);
        box.max[axis] = box.min[axis] + (m->layout == MIXED_SIZES && !random_below(&m->seed, 9) ? 1e6F : size);
    }
    return box;
}

static qn_box box_round(qn_box a, qn_box b)
{
    for (int32_t axis = 0; axis < 3; axis++) {
        a.min[axis] = fminf(a.min[axis], b.min[axis]);
        a.max[axis] = fmaxf(a.max[axis], b.max[axis]);
    }
    return a;
}

static qn_ray random_ray(model *m)
{
    qn_box from = random_box(m), to = random_box(m);
    qn_ray ray = {.max_distance = (float)random_below(&m->seed, 3)};
    for (int32_t axis = 0; axis < 3; axis++) {
        ray.origin[axis] = from.min[axis];
        ray.direction[axis] = (to.max[axis] - from.min[axis]) * (float)(random_below(&m->seed, 4) > 0);
    }
    if (ray.direction[0] == 0 && ray.direction[1] == 0 && ray.direction[2] == 0)
        ray.direction[0] = -1;
    return ray;
}

/* Edits */

static qn_status insert_some(model *m, int32_t count)
{
    static qn_box boxes[MOST];
    static qn_octree_handle items[MOST];
    count = count < MOST - qn_octree_count(m->tree) ? count : MOST - qn_octree_count(m->tree);
    for (int32_t i = 0; i < count; i++)
        boxes[i] = random_box(m);
    qn_status status = qn_octree_insert_many(m->ctx, m->tree, boxes, count, items);
    for (int32_t i = 0; i < count && status == QN_OK; i++) {
        int32_t number = qn_octree_number(m->tree, items[i]);
        assert_in_range(number, 0, MOST - 1);
        assert_true(m->items[number] == 0);
        m->items[number] = items[i];
        m->boxes[number] = boxes[i];
    }
    return status;
}

static int32_t pick_items(model *m, int32_t most, qn_octree_handle *items)
{
    int32_t count = 0;
    for (int32_t i = 0, start = random_below(&m->seed, MOST); i < MOST && count < most; i++)
        if (m->items[(start + 7 * i) % MOST])
            items[count++] = m->items[(start + 7 * i) % MOST];
    return count;
}

static qn_status move_some(model *m, int32_t most)
{
    static qn_box boxes[MOST];
    static qn_octree_handle items[MOST];
    int32_t count = pick_items(m, most, items), far = random_below(&m->seed, 2);
    for (int32_t i = 0; i < count; i++) {
        boxes[i] = far ? random_box(m) : m->boxes[qn_octree_number(m->tree, items[i])];
        float step = m->layout == EVEN ? random_between(&m->seed, -0.05F, 0.05F) : 0;
        boxes[i].min[i % 3] += step;
        boxes[i].max[i % 3] += step;
    }
    qn_status status = qn_octree_move_many(m->ctx, m->tree, items, boxes, count);
    for (int32_t i = 0; i < count && status == QN_OK; i++)
        m->boxes[qn_octree_number(m->tree, items[i])] = boxes[i];
    return status;
}

static qn_status remove_some(model *m, int32_t most)
{
    static qn_octree_handle items[MOST];
    int32_t count = pick_items(m, most, items);
    for (int32_t i = 0; i < count; i++)
        m->items[qn_octree_number(m->tree, items[i])] = 0;
    return qn_octree_remove_many(m->ctx, m->tree, items, count);
}

static qn_status start(model *m, qn_context *ctx, layout kind)
{
    memset(m, 0, sizeof *m);
    m->ctx = ctx;
    m->layout = kind;
    m->seed = 1 + (uint64_t)kind;
    return qn_octree_create(ctx, &m->tree);
}

/* Brute force */

static bool boxes_touch(const qn_box *a, const qn_box *b)
{
    for (int32_t axis = 0; axis < 3; axis++)
        if (a->min[axis] > b->max[axis] || b->min[axis] > a->max[axis])
            return false;
    return true;
}

static double squared_distance_to(const qn_box *box, const float point[3])
{
    double squared = 0;
    for (int32_t axis = 0; axis < 3; axis++) {
        double gap = fmax(0, fmax((double)box->min[axis] - point[axis], (double)point[axis] - box->max[axis]));
        squared += gap * gap;
    }
    return squared;
}

/* Negative for a miss. */
static float distance_along(const qn_box *box, const qn_ray *ray)
{
    double entry = 0, leaving = INFINITY, squared = 0;
    for (int32_t axis = 0; axis < 3; axis++) {
        double step = ray->direction[axis], origin = ray->origin[axis];
        double low = box->min[axis] - origin, high = box->max[axis] - origin;
        squared += step * step;
        if (step == 0 && (low > 0 || high < 0))
            return -1;
        if (step != 0) {
            entry = fmax(entry, fmin(low / step, high / step));
            leaving = fmin(leaving, fmax(low / step, high / step));
        }
    }
    float distance = (float)(entry * sqrt(squared));
    return entry <= leaving && distance <= (ray->max_distance > 0 ? ray->max_distance : FLT_MAX) ? distance : -1;
}

static void check_items(const model *m)
{
    qn_box wanted = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}}, box;
    int32_t count = 0;
    for (int32_t i = 0; i < MOST; i++) {
        assert_true(qn_octree_at(m->tree, i) == m->items[i]);
        if (!m->items[i])
            continue;
        qn_octree_item_box(m->tree, i, &box);
        assert_memory_equal(&box, &m->boxes[i], sizeof box);
        wanted = box_round(wanted, box);
        count++;
    }
    assert_int_equal(qn_octree_count(m->tree), count);
    qn_octree_bounds(m->tree, &box);
    for (int32_t axis = 0; axis < 3; axis++)
        assert_true(box.min[axis] == wanted.min[axis] && box.max[axis] == wanted.max[axis]);
}

static void check_overlaps_and_nearest(model *m)
{
    static int32_t numbers[2][MOST];
    qn_found in_box = {numbers[0], MOST, 0}, in_sphere = {numbers[1], MOST, 0};
    const qn_box box = box_round(random_box(m), random_box(m));
    const qn_sphere sphere = {{box.min[0], box.max[1], box.min[2]}, box.max[0] - box.min[0]};
    qn_hit hit;
    assert_int_equal(qn_octree_overlap_box(m->tree, &box, &in_box), QN_OK);
    assert_int_equal(qn_octree_overlap_sphere(m->tree, &sphere, &in_sphere), QN_OK);
    assert_int_equal(qn_octree_nearest(m->tree, sphere.center, 0, &hit), QN_OK);
    int32_t boxed = 0, sphered = 0, nearest = -1;
    float least = INFINITY;
    for (int32_t i = 0; i < MOST; i++) {
        double squared = m->items[i] ? squared_distance_to(&m->boxes[i], sphere.center) : INFINITY;
        float distance = (float)sqrt(squared);
        if (m->items[i] && boxes_touch(&box, &m->boxes[i]))
            assert_int_equal(in_box.items[boxed++], i);
        if (squared <= (double)sphere.radius * sphere.radius)
            assert_int_equal(in_sphere.items[sphered++], i);
        nearest = distance < least ? i : nearest;
        least = fminf(least, distance);
    }
    assert_int_equal(in_box.count, boxed);
    assert_int_equal(in_sphere.count, sphered);
    assert_int_equal(hit.prim, nearest);
    assert_true(nearest < 0 || hit.distance == least);
}

static void check_ray(model *m)
{
    static qn_hit hits[MOST];
    const qn_ray ray = random_ray(m);
    int32_t count, wanted = 0;
    qn_hit first;
    assert_int_equal(qn_octree_raycast_all(m->tree, &ray, hits, MOST, &count), QN_OK);
    assert_int_equal(qn_octree_raycast(m->tree, &ray, &first), QN_OK);
    for (int32_t i = 0; i < MOST; i++)
        wanted += m->items[i] && distance_along(&m->boxes[i], &ray) >= 0;
    assert_int_equal(count, wanted);
    assert_true(count ? first.prim == hits[0].prim && first.distance == hits[0].distance : first.prim == -1);
    for (const qn_hit *hit = hits; hit < hits + count; hit++) {
        assert_true(hit->distance == distance_along(&m->boxes[hit->prim], &ray));
        assert_true(hit == hits || hit[-1].distance < hit->distance ||
                    (hit[-1].distance == hit->distance && hit[-1].prim < hit->prim));
    }
}

static void check(model *m)
{
    check_items(m);
    for (int32_t i = 0; i < 2; i++) {
        check_overlaps_and_nearest(m);
        check_ray(m);
    }
}

static void the_tree_agrees_with_a_list_through_random_edits(void **state)
{
    static qn_status (*const edits[])(model *, int32_t) = {insert_some, insert_some, move_some, move_some, remove_some};
    static model m;
    for (layout kind = 0; kind < LAYOUT_COUNT; kind++) {
        assert_ok(*state, start(&m, *state, kind));
        for (int32_t round = 0; round < 80; round++) {
            int32_t edit = random_below(&m.seed, COUNT_OF(edits)), total = 1 + random_below(&m.seed, MOST);
            int32_t at_once = random_below(&m.seed, 2) ? total : 1 + random_below(&m.seed, 9);
            for (int32_t done = 0; done < total; done += at_once)
                assert_ok(*state, edits[edit](&m, at_once));
            check(&m);
            m.layout = round == 60 ? (kind + 1) % ALL_SCALES : m.layout;
        }
        qn_octree_release(m.tree);
    }
}

/* Batches */

static uint64_t mix_in(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3U;
    return hash;
}

static void assert_list(const qn_lists *lists, int32_t query, const void *items, int32_t count, size_t size)
{
    assert_int_equal(lists->offsets[query + 1] - lists->offsets[query], count);
    assert_true(
        memcmp((const char *)lists->items + (size_t)lists->offsets[query] * size, items, (size_t)count * size) == 0);
}

static uint64_t compare_batches(model *m)
{
    static qn_box boxes[BATCH];
    static qn_sphere spheres[BATCH];
    static qn_ray rays[BATCH];
    static float points[BATCH][3];
    static qn_hit firsts[BATCH], nearests[BATCH], hits[MOST];
    static int32_t numbers[MOST];
    for (int32_t i = 0; i < BATCH; i++) {
        boxes[i] = i % 97 ? random_box(m) : box_round(random_box(m), random_box(m));
        boxes[i].min[0] += i % 31 ? 0 : 0.11F; /* some are empty */
        rays[i] = random_ray(m);
        memcpy(points[i], rays[i].origin, sizeof *points);
        spheres[i] = (qn_sphere){{points[i][0], points[i][1], points[i][2]}, 0.1F};
    }
    qn_lists *boxed, *sphered, *crossed;
    assert_ok(m->ctx, qn_octree_overlap_box_many(m->ctx, m->tree, boxes, BATCH, &boxed));
    assert_ok(m->ctx, qn_octree_overlap_sphere_many(m->ctx, m->tree, spheres, BATCH, &sphered));
    assert_ok(m->ctx, qn_octree_raycast_all_many(m->ctx, m->tree, rays, BATCH, &crossed));
    assert_ok(m->ctx, qn_octree_raycast_many(m->ctx, m->tree, rays, BATCH, firsts));
    assert_ok(m->ctx, qn_octree_nearest_many(m->ctx, m->tree, *points, BATCH, 0.1F, nearests));
    for (int32_t i = 0; i < BATCH; i++) {
        qn_found found = {numbers, MOST, 0};
        assert_int_equal(qn_octree_overlap_box(m->tree, &boxes[i], &found), QN_OK);
        assert_list(boxed, i, numbers, found.count, sizeof *numbers);
        assert_int_equal(qn_octree_overlap_sphere(m->tree, &spheres[i], &found), QN_OK);
        assert_list(sphered, i, numbers, found.count, sizeof *numbers);
        assert_int_equal(qn_octree_raycast_all(m->tree, &rays[i], hits, MOST, &found.count), QN_OK);
        assert_list(crossed, i, hits, found.count, sizeof *hits);
        assert_int_equal(qn_octree_raycast(m->tree, &rays[i], hits), QN_OK);
        assert_memory_equal(hits, &firsts[i], sizeof *hits);
        assert_int_equal(qn_octree_nearest(m->tree, points[i], 0.1F, hits), QN_OK);
        assert_memory_equal(hits, &nearests[i], sizeof *hits);
    }
    uint64_t hash = mix_in(mix_in(0, firsts, sizeof firsts), nearests, sizeof nearests);
    hash = mix_in(hash, boxed->items, (size_t)boxed->item_count * sizeof *numbers);
    qn_lists_release(boxed);
    qn_lists_release(sphered);
    qn_lists_release(crossed);
    return hash;
}

static uint64_t compare_batches_on_layouts(qn_context *ctx)
{
    static const layout kinds[] = {EVEN, LATTICE, MIXED_SIZES};
    static model m;
    uint64_t hash = 0;
    for (int32_t i = 0; i < COUNT_OF(kinds); i++) {
        assert_ok(ctx, start(&m, ctx, kinds[i]));
        assert_ok(ctx, insert_some(&m, MOST));
        assert_ok(ctx, move_some(&m, MOST));
        hash = 31 * hash + compare_batches(&m);
        qn_octree_release(m.tree);
    }
    return hash;
}

static void batches_equal_single_queries_on_any_threads(void **state)
{
    (void)state;
    assert_same_bits(compare_batches_on_layouts);
}

/* Memory */

static qn_status query_round_each(model *m)
{
    qn_lists *lists = NULL;
    qn_status status = qn_octree_overlap_box_many(m->ctx, m->tree, m->boxes, MOST, &lists);
    qn_lists_release(lists);
    return status;
}

static void moving_allocates_nothing_once_warm(void **state)
{
    static model m;
    assert_ok(*state, start(&m, *state, EVEN));
    assert_ok(*state, insert_some(&m, MOST));
    int64_t warm = 0;
    for (int32_t frame = 0; frame < 60; frame++) {
        warm = frame <= 20 ? test_counter()->allocations : warm;
        assert_ok(*state, move_some(&m, MOST));
        assert_ok(*state, move_some(&m, 9));
        assert_ok(*state, remove_some(&m, 9));
        assert_ok(*state, insert_some(&m, 9));
        assert_ok(*state, query_round_each(&m));
    }
    assert_int_equal(test_counter()->allocations, warm);
    qn_octree_release(m.tree);
}

/* Items in one place pack tightly, so spreading them needs more nodes halfway through the move. */
static qn_status fill_and_spread(qn_context *ctx, void *user)
{
    model *m = user;
    qn_status status = start(m, ctx, ONE_PLACE);
    if (status != QN_OK)
        return status;
    status = insert_some(m, 1);
    status = status ? status : insert_some(m, 500);
    status = status ? status : remove_some(m, 100);
    status = status ? status : insert_some(m, MOST);
    m->layout = EVEN;
    for (int32_t i = 0; i < 4; i++)
        status = status ? status : move_some(m, MOST);
    status = status ? status : query_round_each(m);
    check(m);
    qn_octree_release(m->tree);
    return status;
}

typedef struct cancelling {
    qn_context *ctx;
    int32_t loops_left;
} cancelling;

static void run_then_cancel(void *user, void (*task)(void *data, int32_t index), void *data, int32_t count)
{
    for (int32_t i = 0; i < count; i++)
        task(data, i);
    cancelling *c = user;
    qn_context_set_cancelled(c->ctx, --c->loops_left == 0);
}

static void a_move_that_is_cancelled_halfway_changes_nothing(void **state)
{
    (void)state;
    enum { POINTS = 20000 };
    static float points[2][POINTS][3];
    static qn_octree_handle items[POINTS];
    uint64_t seed = 5;
    for (int32_t i = 0; i < 2 * POINTS * 3; i++)
        points[i / (3 * POINTS)][i / 3 % POINTS][i % 3] = random_between(&seed, 0, 1);
    cancelling c = {0};
    assert_int_equal(qn_context_create(&(qn_context_def){.threads = 2, .scheduler = {run_then_cancel, &c}}, &c.ctx),
                     QN_OK);
    qn_octree *tree;
    assert_ok(c.ctx, qn_octree_create(c.ctx, &tree));
    assert_ok(c.ctx, qn_octree_insert_points(c.ctx, tree, **points, POINTS, items));
    int32_t moved = 0, tries = 0;
    while (!moved) {
        c.loops_left = ++tries;
        moved = qn_octree_move_points(c.ctx, tree, items, *points[1], POINTS) == QN_OK;
        qn_context_set_cancelled(c.ctx, 0);
        for (int32_t i = 0; i < POINTS; i += 7) {
            qn_hit hit;
            assert_int_equal(qn_octree_nearest(tree, points[moved][i], 0, &hit), QN_OK);
            assert_true(hit.prim == i && hit.distance == 0);
        }
    }
    assert_true(tries > 1);
    qn_octree_release(tree);
    qn_context_destroy(c.ctx);
}

static void running_out_of_memory_changes_nothing(void **state)
{
    (void)state;
    static model m;
    fail_each_allocation(fill_and_spread, &m);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_tree_agrees_with_a_list_through_random_edits),
        TEST(batches_equal_single_queries_on_any_threads),
        TEST(moving_allocates_nothing_once_warm),
        TEST(a_move_that_is_cancelled_halfway_changes_nothing),
        TEST(running_out_of_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
