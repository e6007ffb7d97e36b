/* Seeded properties of the ray queries and their batches. */
#include "support/support.h"

enum { MOST = 68000, RAYS = 6000, RUN = 32, FEW = 150 };

static struct {
    float points[3 * MOST][3];
    int32_t vertex_points[3 * MOST], prims[MOST];
    qn_box boxes[MOST];
    int32_t point_count, count;
    qn_ray rays[RAYS];
    qn_hit hits[RAYS];
    uint8_t flags[RAYS];
} the;

typedef enum shape { SCATTERED, CLUSTERED, LATTICE, ALL_SCALES, FAR, TINY, HUGE_ONES, SHAPE_COUNT } shape;

static float coordinate(shape kind, int32_t triangle, float centre, float offset)
{
    switch (kind) {
    case CLUSTERED:
        return (centre + offset) * (triangle % 64 == 1 ? 1e3F : 1e-2F);
    case LATTICE: /* full of repeated, touching, coplanar and zero-area triangles */
        return roundf(centre * 3) + roundf(offset * 10);
    case ALL_SCALES:
        return ldexpf(centre + offset, triangle % 130 * 2 - 140);
    case FAR:
        return 3e5F + centre + offset;
    case TINY:
        return (centre + offset) * 1e-36F;
    case HUGE_ONES:
        return (centre + offset) * 1e36F;
    default:
        return centre + offset;
    }
}

/* Three triangles to a primitive, and a box round each triangle. */
static void make_soup(shape kind, int32_t count, uint64_t *seed)
{
    the.count = count;
    the.point_count = 3 * count;
    for (int32_t i = 0; i < 3 * count; i++) {
        int32_t triangle = i / 3, axis = i % 3;
        float centre = random_between(seed, -1, 1), size = count > 10000 ? 0.02F : 0.1F, at[3];
        for (int32_t corner = 0; corner < 3; corner++)
            the.points[3 * triangle + corner][axis] = at[corner] =
                coordinate(kind, triangle, centre, random_between(seed, -size, size));
        the.boxes[triangle].min[axis] = fminf(fminf(at[0], at[1]), at[2]);
        the.boxes[triangle].max[axis] = fmaxf(fmaxf(at[0], at[1]), at[2]);
        the.vertex_points[i] = i;
        the.prims[triangle] = triangle / 3;
    }
}

/* At a corner, the middle of an edge or the inside of a triangle; or along an axis. */
static qn_ray aimed_ray(uint64_t *seed)
{
    qn_ray ray = {0};
    int32_t kind = random_below(seed, 4), to = 3 * random_below(seed, the.count), along = random_below(seed, 3);
    const float *from = the.points[random_below(seed, the.point_count)];
    for (int32_t axis = 0; axis < 3; axis++) {
        float a = the.points[to][axis], b = the.points[to + 1][axis], c = the.points[to + 2][axis];
        float target = kind == 0 ? a : kind == 1 ? (a + b) / 2 : (a + b + c) / 3;
        ray.origin[axis] = kind == 3 && axis != along ? a : 2 * from[axis] - target;
        ray.direction[axis] = kind == 3 && axis != along ? -0.0F : target - ray.origin[axis];
    }
    ray.direction[along] = ray.direction[along] == 0 ? 1e-35F : ray.direction[along];
    return ray;
}

/* Two runs in three keep together, from one origin or in one direction. */
static void make_rays(int32_t count, uint64_t *seed)
{
    for (int32_t i = 0; i < count; i++) {
        int32_t kind = i / RUN % 3, exponent;
        qn_ray ray = kind == 0 || i % RUN == 0 ? aimed_ray(seed) : the.rays[i - i % RUN];
        float *d = ray.direction, *shaken = kind == 1 ? d : ray.origin;
        (void)frexpf(fabsf(d[0]) + fabsf(d[1]) + fabsf(d[2]), &exponent);
        for (int32_t axis = 0; axis < 3; axis++) {
            d[axis] = kind == 0 ? d[axis] : ldexpf(d[axis], -exponent);
            shaken[axis] *= kind != 0 && i % RUN != 0 ? random_between(seed, 0.99F, 1.01F) : 1;
        }
        ray.max_distance = i % 7 == 6 ? 2 * fabsf(ray.origin[0]) : 0;
        the.rays[i] = ray;
    }
}

static qn_bvh *tree_of(qn_context *ctx, bool boxes)
{
    qn_bvh *bvh;
    qn_triangle_mesh mesh = {the.points[0], the.vertex_points, the.point_count, the.count, the.prims};
    assert_ok(ctx, boxes ? qn_bvh_create_boxes(ctx, the.boxes, the.count, &bvh) : qn_bvh_create(ctx, &mesh, &bvh));
    return bvh;
}

static qn_hit cast(const qn_bvh *bvh, const qn_ray *ray)
{
    qn_hit hit;
    assert_int_equal(qn_bvh_raycast(bvh, ray, &hit), QN_OK);
    return hit;
}

/* The hit of each ray on each triangle or box alone. */
static qn_hit alone[2][FEW][FEW];

static void cast_at_each(qn_context *ctx, bool boxes)
{
    for (int32_t item = 0; item < FEW; item++) {
        qn_bvh *bvh;
        qn_triangle_mesh mesh = {the.points[3 * item], the.vertex_points, 3, 1, NULL};
        assert_ok(ctx, boxes ? qn_bvh_create_boxes(ctx, &the.boxes[item], 1, &bvh) : qn_bvh_create(ctx, &mesh, &bvh));
        for (int32_t ray = 0; ray < FEW; ray++) {
            qn_hit hit = cast(bvh, &the.rays[ray]);
            hit.prim = hit.prim < 0 ? -1 : boxes ? item : the.prims[item];
            for (int32_t corner = 0; corner < 3 && !boxes; corner++)
                hit.vertices[corner] += 3 * item;
            alone[boxes][ray][item] = hit;
        }
        qn_bvh_release(bvh);
    }
}

static int32_t sort_hits(const qn_hit *hits, qn_hit *sorted)
{
    int32_t count = 0;
    for (const qn_hit *hit = hits; hit < hits + FEW; hit++) {
        int32_t at = 0;
        while (at < count && sorted[at].distance <= hit->distance)
            at++;
        if (hit->prim < 0 || (at > 0 && sorted[at - 1].prim == hit->prim && sorted[at - 1].distance == hit->distance))
            continue;
        memmove(sorted + at + 1, sorted + at, (size_t)(count++ - at) * sizeof *sorted);
        sorted[at] = *hit;
    }
    return count;
}

/* Each query gets exactly the room that it needs. */
static int32_t assert_ray_equals_brute_force(const qn_bvh *bvh, bool boxes, int32_t ray)
{
    qn_hit wanted[FEW], got[FEW], nearest = cast(bvh, &the.rays[ray]);
    int32_t hits = sort_hits(alone[boxes][ray], wanted), count, any;
    assert_int_equal(qn_bvh_raycast_all(bvh, &the.rays[ray], got, hits, &count), QN_OK);
    assert_int_equal(count, hits);
    assert_memory_equal(got, wanted, (size_t)hits * sizeof *got);
    assert_memory_equal(&nearest, wanted, hits > 0 ? sizeof nearest : 0);
    assert_int_equal(qn_bvh_raycast_any(bvh, &the.rays[ray], &any), QN_OK);
    assert_int_equal(any, hits > 0);

    int32_t prims[FEW], touched = 0;
    for (int32_t item = 0; item < FEW; item++) {
        int32_t prim = boxes ? item : the.prims[item];
        if (alone[true][ray][item].prim >= 0 && (touched == 0 || prims[touched - 1] != prim))
            prims[touched++] = prim;
    }
    qn_found found = {(int32_t[FEW]){0}, touched, 0};
    assert_int_equal(qn_bvh_ray_candidates(bvh, &the.rays[ray], &found), QN_OK);
    assert_int_equal(found.count, touched);
    assert_memory_equal(found.items, prims, (size_t)touched * sizeof *prims);
    return hits;
}

static void single_queries_equal_brute_force(void **state)
{
    uint64_t seed = 1;
    for (shape kind = 0; kind < SHAPE_COUNT; kind++) {
        make_soup(kind, FEW, &seed);
        make_rays(FEW, &seed);
        for (int32_t boxes = 1; boxes >= 0; boxes--) {
            cast_at_each(*state, boxes);
            qn_bvh *bvh = tree_of(*state, boxes);
            int32_t hits = 0;
            for (int32_t ray = 0; ray < FEW; ray++)
                hits += assert_ray_equals_brute_force(bvh, boxes, ray);
            assert_true(hits > FEW / 8);
            qn_bvh_release(bvh);
        }
    }
}

static void assert_casts_equal_single(qn_context *ctx, const qn_bvh *bvh, int32_t count)
{
    assert_ok(ctx, qn_bvh_raycast_many(ctx, bvh, the.rays, count, the.hits));
    assert_ok(ctx, qn_bvh_raycast_any_many(ctx, bvh, the.rays, count, the.flags));
    for (int32_t i = 0; i < count; i++) {
        qn_hit hit = cast(bvh, &the.rays[i]);
        assert_memory_equal(&the.hits[i], &hit, sizeof hit);
        assert_int_equal(the.flags[i], hit.prim >= 0);
    }
}

static void assert_list(const qn_lists *lists, int32_t query, const void *items, int32_t count, size_t size)
{
    assert_int_equal(lists->offsets[query + 1] - lists->offsets[query], count);
    assert_memory_equal((const char *)lists->items + (size_t)lists->offsets[query] * size, items, (size_t)count * size);
}

static void assert_lists_equal_single(qn_context *ctx, const qn_bvh *bvh, int32_t count)
{
    static int32_t prims[MOST];
    qn_lists *hits, *candidates;
    assert_ok(ctx, qn_bvh_raycast_all_many(ctx, bvh, the.rays, count, &hits));
    assert_ok(ctx, qn_bvh_ray_candidates_many(ctx, bvh, the.rays, count, &candidates));
    assert_ok(ctx, qn_bvh_contains_many(ctx, bvh, the.points[0], count, the.flags));
    for (int32_t i = 0; i < count; i += 5) {
        int32_t length, inside;
        qn_found found = {prims, MOST, 0};
        assert_int_equal(qn_bvh_raycast_all(bvh, &the.rays[i], the.hits, RAYS, &length), QN_OK);
        assert_int_equal(qn_bvh_ray_candidates(bvh, &the.rays[i], &found), QN_OK);
        assert_int_equal(qn_bvh_contains(bvh, the.points[i], &inside), QN_OK);
        assert_list(hits, i, the.hits, length, sizeof(qn_hit));
        assert_list(candidates, i, prims, found.count, sizeof *prims);
        assert_int_equal(the.flags[i], inside);
    }
    qn_lists_release(hits);
    qn_lists_release(candidates);
}

static void batches_equal_single_queries(void **state)
{
    uint64_t seed = 2;
    for (int32_t round = 0; round <= SHAPE_COUNT; round++) {
        bool large = round == SHAPE_COUNT; /* enough to be sorted */
        make_soup(round % SHAPE_COUNT, large ? MOST : 1000, &seed);
        make_rays(RAYS, &seed);
        for (int32_t boxes = 0; boxes < 2; boxes++) {
            qn_bvh *bvh = tree_of(*state, boxes);
            assert_casts_equal_single(*state, bvh, large ? RAYS : 2500);
            assert_lists_equal_single(*state, bvh, large ? 2100 : 600);
            qn_bvh_release(bvh);
        }
    }
}

enum { SIDE = 30 };

/* A rough ball. Its poles are rows of equal points, so the triangles there have no area or are slivers. */
static void make_ball(float radius, float centre, uint64_t *seed)
{
    the.point_count = SIDE * (SIDE + 1);
    the.count = 2 * SIDE * SIDE;
    for (int32_t point = 0; point < the.point_count; point++) {
        int32_t row = point / SIDE, next = row * SIDE + (point + 1) % SIDE;
        bool pole = row == 0 || row == SIDE;
        float down = 3.1415927F * (float)row / SIDE, round = 6.2831853F * (float)(point % SIDE) / SIDE;
        float r = radius * (pole ? 1 : random_between(seed, 0.95F, 1)), ring = pole ? 0 : r * sinf(down);
        memcpy(the.points[point],
               (float[]){centre + ring * cosf(round), centre + r * cosf(down), centre + ring * sinf(round)}, 12);
        memcpy(&the.vertex_points[6 * point], (int32_t[]){point, next, next + SIDE, point, next + SIDE, point + SIDE},
               24);
    }
    for (int32_t i = 0; i < the.count; i++)
        the.prims[i] = i / 2;
}

static const float balls[][2] = {{1, 0}, {1e-10F, 0}, {1e-39F, 0}, {1e30F, 0}, {1, 1e4F}};

/* Each run closes in on one corner, or on the middle of one edge. */
static void no_ray_of_a_batch_escapes_a_closed_mesh(void **state)
{
    uint64_t seed = 3;
    for (int32_t ball = 0; ball < COUNT_OF(balls); ball++) {
        float radius = balls[ball][0], centre = balls[ball][1];
        make_ball(radius, centre, &seed);
        for (int32_t i = 0; i < RAYS; i++) {
            int32_t run = i / RUN, *edge = &the.vertex_points[27 * run];
            float spread = run % 3 ? 0.02F * radius : 0.5F * radius;
            the.rays[i].max_distance = 0;
            for (int32_t axis = 0; axis < 3; axis++) {
                float origin = the.rays[i].origin[axis] = centre + random_between(&seed, -spread, spread);
                the.rays[i].direction[axis] =
                    (the.points[edge[0]][axis] + the.points[edge[run % 2]][axis]) / 2 - origin;
            }
        }
        qn_bvh *bvh = tree_of(*state, false);
        assert_casts_equal_single(*state, bvh, RAYS);
        assert_null(memchr(the.flags, 0, RAYS));
        qn_bvh_release(bvh);
    }
}

static void points_in_line_with_corners_are_on_the_right_side(void **state)
{
    uint64_t seed = 4;
    for (int32_t ball = 0; ball < COUNT_OF(balls); ball++) {
        float radius = balls[ball][0], centre = balls[ball][1];
        make_ball(radius, centre, &seed);
        qn_bvh *bvh = tree_of(*state, false);
        for (int32_t i = 0; i < 3 * the.point_count; i++) {
            float p[3];
            memcpy(p, the.points[i / 3], sizeof p);
            p[i % 3] = centre + radius * random_between(&seed, -1.5F, 1.5F);
            double out = hypotf(hypotf(p[0] - centre, p[1] - centre), p[2] - centre) / radius;
            int32_t inside;
            assert_int_equal(qn_bvh_contains(bvh, p, &inside), QN_OK);
            assert_true(inside ? out < 1.01 : out > 0.92);
        }
        qn_bvh_release(bvh);
    }
}

static qn_status run_every_batch(qn_context *ctx, void *bvh)
{
    qn_lists *lists = NULL;
    qn_status status = qn_bvh_raycast_many(ctx, bvh, the.rays, RAYS, the.hits);
    status = status ? status : qn_bvh_contains_many(ctx, bvh, the.points[0], 2100, the.flags);
    status = status ? status : qn_bvh_raycast_all_many(ctx, bvh, the.rays, 600, &lists);
    qn_lists_release(lists);
    return status;
}

static uint64_t hash_of_batch(qn_context *ctx)
{
    qn_bvh *bvh = tree_of(ctx, false);
    assert_ok(ctx, qn_bvh_raycast_many(ctx, bvh, the.rays, RAYS, the.hits));
    qn_bvh_release(bvh);
    uint64_t hash = 0;
    for (size_t byte = 0; byte < sizeof the.hits; byte++)
        hash = hash * 1099511628211U + ((const uint8_t *)the.hits)[byte];
    return hash;
}

static void make_large_scene(uint64_t seed)
{
    make_soup(SCATTERED, MOST, &seed);
    make_rays(RAYS, &seed);
}

static void batches_have_the_same_bits_everywhere(void **state)
{
    (void)state;
    make_large_scene(5);
    assert_same_bits(hash_of_batch);
}

static void running_out_of_memory_leaks_nothing(void **state)
{
    make_large_scene(6);
    qn_bvh *bvh = tree_of(*state, false);
    fail_each_allocation(run_every_batch, bvh);
    qn_bvh_release(bvh);
}

static void warm_batches_allocate_nothing(void **state)
{
    make_large_scene(7);
    qn_bvh *bvh = tree_of(*state, false);
    for (int32_t round = 0; round < 2; round++)
        assert_ok(*state, run_every_batch(*state, bvh));
    int64_t before = test_counter()->allocations;
    for (int32_t round = 0; round < 3; round++)
        assert_ok(*state, run_every_batch(*state, bvh));
    assert_int_equal(test_counter()->allocations, before);
    qn_bvh_release(bvh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(single_queries_equal_brute_force),        TEST(batches_equal_single_queries),
        TEST(no_ray_of_a_batch_escapes_a_closed_mesh), TEST(points_in_line_with_corners_are_on_the_right_side),
        TEST(batches_have_the_same_bits_everywhere),   TEST(running_out_of_memory_leaks_nothing),
        TEST(warm_batches_allocate_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
