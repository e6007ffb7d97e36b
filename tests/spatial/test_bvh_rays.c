/* Any hit, all hits, candidates and inside or outside, on scenes that can be worked out by hand. */
#include "support/support.h"

enum { MOST_CUBES = 4 };

typedef struct cubes {
    float points[8 * MOST_CUBES][3];
    int32_t vertex_points[36 * MOST_CUBES], prims[12 * MOST_CUBES];
    int32_t count;
} cubes;

/* Its faces are -x, +x, -y, +y, -z and +z, in that order. */
static void add_cube(cubes *c, float low, float high, bool inside_out)
{
    static const int32_t faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                        {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    static const int32_t corners[2][6] = {{0, 1, 2, 0, 2, 3}, {0, 2, 1, 0, 3, 2}};
    for (int32_t i = 0; i < 24; i++)
        c->points[8 * c->count + i / 3][i % 3] = i / 3 >> i % 3 & 1 ? high : low;
    for (int32_t i = 0; i < 36; i++) {
        c->vertex_points[36 * c->count + i] = 8 * c->count + faces[i / 6][corners[inside_out][i % 6]];
        c->prims[12 * c->count + i / 3] = 6 * c->count + i / 6;
    }
    c->count++;
}

static qn_bvh *tree_without(qn_context *ctx, const cubes *c, int32_t last_triangles)
{
    qn_triangle_mesh mesh = {c->points[0], c->vertex_points, 8 * c->count, 12 * c->count - last_triangles, c->prims};
    qn_bvh *bvh;
    assert_ok(ctx, qn_bvh_create(ctx, &mesh, &bvh));
    return bvh;
}

static qn_bvh *cube_tree(qn_context *ctx, float low, float high)
{
    cubes c = {0};
    add_cube(&c, low, high, false);
    return tree_without(ctx, &c, 0);
}

static bool contains(const qn_bvh *bvh, float x, float y, float z)
{
    int32_t inside = -1;
    assert_int_equal(qn_bvh_contains(bvh, (float[]){x, y, z}, &inside), QN_OK);
    return inside;
}

static void any_hit_reaches_exactly_max_distance(void **state)
{
    qn_bvh *bvh = cube_tree(*state, 0, 2);
    const qn_ray rays[] = {{{-3, 1, 1}, {5, 0, 0}, 3}, {{-3, 1, 1}, {5, 0, 0}, 2.999F}, {{-3, 1, 1}, {-1, 0, 0}, 0}};
    for (int32_t i = 0; i < COUNT_OF(rays); i++) {
        int32_t hit = -1;
        assert_int_equal(qn_bvh_raycast_any(bvh, &rays[i], &hit), QN_OK);
        assert_int_equal(hit, i == 0);
    }
    qn_bvh_release(bvh);
}

static void a_face_hit_on_its_diagonal_is_one_hit(void **state)
{
    qn_bvh *bvh = cube_tree(*state, 0, 2);
    const qn_ray ray = {{5, 1, 1}, {-1, 0, 0}, 0};
    qn_hit hits[2];
    int32_t count;
    assert_int_equal(qn_bvh_raycast_all(bvh, &ray, hits, 2, &count), QN_OK);
    assert_int_equal(count, 2);
    assert_int_equal(hits[0].prim, 1);
    assert_int_equal(hits[1].prim, 0);
    assert_near(hits[1].distance, 5, 0);
    assert_vector(hits[0].position, 2, 1, 1);

    assert_int_equal(qn_bvh_raycast_all(bvh, &ray, hits, 1, &count), QN_ERROR_TOO_SMALL);
    assert_in_range(count, 2, 4);
    assert_int_equal(qn_bvh_raycast_all(bvh, &ray, NULL, 0, &count), QN_ERROR_TOO_SMALL);
    qn_bvh_release(bvh);
}

static void a_corner_is_a_hit_on_each_of_its_faces(void **state)
{
    qn_bvh *bvh = cube_tree(*state, 0, 2);
    qn_hit hits[6];
    int32_t count;
    assert_int_equal(qn_bvh_raycast_all(bvh, &(qn_ray){{3, 3, 3}, {-1, -1, -1}, 0}, hits, 6, &count), QN_OK);
    assert_int_equal(count, 6);
    for (int32_t i = 0; i < 6; i++)
        assert_int_equal(hits[i].prim, ((int32_t[]){1, 3, 5, 0, 2, 4})[i]);
    qn_bvh_release(bvh);
}

static void candidates_include_what_only_the_bounds_touch(void **state)
{
    const qn_triangle_mesh mesh = {(float[]){0, 0, 0, 2, 0, 0, 0, 2, 0}, (int32_t[]){0, 1, 2}, 3, 1, NULL};
    qn_bvh *bvh;
    assert_ok(*state, qn_bvh_create(*state, &mesh, &bvh));
    const qn_ray rays[] = {
        {{2, 2, 1}, {0, 0, -1}, 1}, {{2, 2.0000002F, 1}, {0, 0, -1}, 0}, {{2, 2, 1}, {0, 0, -1}, 0.9F}};
    for (int32_t i = 0; i < COUNT_OF(rays); i++) {
        qn_found found = {(int32_t[1]){0}, 1, 0};
        assert_int_equal(qn_bvh_ray_candidates(bvh, &rays[i], &found), QN_OK);
        assert_int_equal(found.count, i == 0);
    }
    qn_bvh_release(bvh);
}

static void boxes_are_solid(void **state)
{
    const qn_box boxes[] = {{{1, 1, 1}, {0, 0, 0}}, {{4, 0, 0}, {6, 1, 1}}, {{0, 0, 0}, {2, 1, 1}}};
    qn_bvh *bvh;
    assert_ok(*state, qn_bvh_create_boxes(*state, boxes, 3, &bvh));
    qn_hit hits[2];
    int32_t count;
    assert_int_equal(qn_bvh_raycast_all(bvh, &(qn_ray){{1, 1, 0.5F}, {7, -0.0F, 0}, 0}, hits, 2, &count), QN_OK);
    const qn_hit wanted[] = {{2, 0, {1, 1, 0.5F}, {-1, -1, -1}, {0}}, {1, 3, {4, 1, 0.5F}, {-1, -1, -1}, {0}}};
    assert_memory_equal(hits, wanted, sizeof wanted);
    assert_true(contains(bvh, 5, 0.5F, 0.5F) && contains(bvh, 2, 1, 1));
    assert_false(contains(bvh, 3, 0.5F, 0.5F));
    qn_bvh_release(bvh);
}

static bool is_between(const int32_t p[3], int32_t low, int32_t high)
{
    return p[0] >= low && p[0] <= high && p[1] >= low && p[1] <= high && p[2] >= low && p[2] <= high;
}

/* The lattice lines up with every face, edge, diagonal and corner. */
static void shells_join_and_a_cavity_is_outside(void **state)
{
    for (int32_t flipped = 0; flipped < 2; flipped++) {
        cubes c = {0};
        add_cube(&c, 0, 8, flipped);
        add_cube(&c, 1, 5, !flipped);
        add_cube(&c, 6, 10, flipped);
        qn_bvh *bvh = tree_without(*state, &c, 0);
        for (int32_t i = 0; i < 13 * 13 * 13; i++) {
            const int32_t p[3] = {i % 13 - 1, i / 13 % 13 - 1, i / 169 - 1};
            bool solid = (is_between(p, 0, 8) && !is_between(p, 2, 4)) || is_between(p, 6, 10);
            assert_int_equal(contains(bvh, (float)p[0], (float)p[1], (float)p[2]), solid);
        }
        qn_bvh_release(bvh);
    }
}

static void an_octahedron_holds_exactly_its_lattice_points_at_any_scale(void **state)
{
    const int32_t faces[] = {0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4, 2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5};
    const float units[] = {1, -1, 0x1p-140F, 0x1p125F};
    for (int32_t k = 0; k < COUNT_OF(units); k++) {
        float unit = units[k], points[6][3] = {{0}};
        for (int32_t i = 0; i < 6; i++)
            points[i][i / 2] = (i % 2 ? -5.0F : 5.0F) * unit;
        qn_bvh *bvh;
        assert_ok(*state, qn_bvh_create(*state, &(qn_triangle_mesh){points[0], faces, 6, 8, NULL}, &bvh));
        for (int32_t i = 0; i < 13 * 13 * 13; i++) {
            int32_t x = i % 13 - 6, y = i / 13 % 13 - 6, z = i / 169 - 6;
            assert_int_equal(contains(bvh, (float)x * unit, (float)y * unit, (float)z * unit),
                             abs(x) + abs(y) + abs(z) <= 5);
        }
        qn_bvh_release(bvh);
    }
}

static void a_hole_lets_nothing_in_or_out(void **state)
{
    for (int32_t turn = 0; turn < 3; turn++) {
        cubes c = {0};
        add_cube(&c, 0, 4, false);
        for (int32_t i = 0; i < 24; i++)
            c.points[i / 3][(i + turn) % 3] = (float)(4 * (i / 3 >> i % 3 & 1));
        qn_bvh *bvh = tree_without(*state, &c, 1);
        for (int32_t i = 0; i < 6 * 6 * 6; i++) {
            const int32_t p[3] = {i % 6 - 1, i / 6 % 6 - 1, i / 36 - 1};
            assert_int_equal(contains(bvh, (float)p[0] + 0.5F, (float)p[1] + 0.5F, (float)p[2] + 0.5F),
                             is_between(p, 0, 3));
        }
        qn_bvh_release(bvh);
    }
}

static void a_batch_names_its_first_bad_query(void **state)
{
    qn_context *ctx = *state;
    qn_bvh *bvh = cube_tree(ctx, 0, 2);
    const qn_ray good = {{1, 1, 5}, {0, 0, -1}, 0};
    const qn_ray bad[] = {{{1, NAN, 5}, {0, 0, -1}, 0},
                          {{1, 1, 5}, {0, 0, -INFINITY}, 0},
                          {{1, 1, 5}, {0, 0, -0.0F}, 0},
                          {{1, 1, 5}, {0, 0, -1}, -1},
                          {{1, 1, 5}, {0, 0, -1}, NAN}};
    qn_ray rays[96];
    qn_hit hits[96];
    qn_lists *lists;
    for (int32_t k = 0; k < COUNT_OF(bad); k++) {
        for (int32_t i = 0; i < 96; i++)
            rays[i] = i == 40 || i == 70 ? bad[k] : good;
        assert_fails(ctx, qn_bvh_raycast_many(ctx, bvh, rays, 96, hits), QN_ERROR_ARGUMENT, "ray 40: ");
        assert_fails(ctx, qn_bvh_raycast_all_many(ctx, bvh, rays, 96, &lists), QN_ERROR_ARGUMENT, "ray 40: ");
    }
    assert_fails(ctx, qn_bvh_raycast_many(ctx, bvh, rays, -1, hits), QN_ERROR_ARGUMENT, "negative");
    assert_fails(ctx, qn_bvh_contains_many(ctx, bvh, (float[]){0, 0, 0, 0, NAN, 0}, 2, (uint8_t[2]){0}),
                 QN_ERROR_ARGUMENT, "point 1");
    qn_bvh_release(bvh);
}

static void empty_trees_and_batches_find_nothing(void **state)
{
    qn_context *ctx = *state;
    qn_bvh *bvh = tree_without(ctx, &(cubes){0}, 0);
    qn_ray rays[40];
    qn_hit hits[40];
    qn_lists *lists;
    for (int32_t i = 0; i < 40; i++)
        rays[i] = (qn_ray){.direction = {1, 0, 0}};
    assert_ok(ctx, qn_bvh_raycast_many(ctx, bvh, rays, 40, hits));
    for (int32_t i = 0; i < 40; i++)
        assert_int_equal(hits[i].prim, -1);
    assert_false(contains(bvh, 0, 0, 0));
    assert_ok(ctx, qn_bvh_raycast_many(ctx, bvh, NULL, 0, NULL));
    assert_ok(ctx, qn_bvh_contains_many(ctx, bvh, NULL, 0, NULL));
    assert_ok(ctx, qn_bvh_raycast_all_many(ctx, bvh, NULL, 0, &lists));
    assert_int_equal(lists->offsets[0], 0);
    qn_lists_release(lists);
    qn_bvh_release(bvh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(any_hit_reaches_exactly_max_distance),
        TEST(a_face_hit_on_its_diagonal_is_one_hit),
        TEST(a_corner_is_a_hit_on_each_of_its_faces),
        TEST(candidates_include_what_only_the_bounds_touch),
        TEST(boxes_are_solid),
        TEST(shells_join_and_a_cavity_is_outside),
        TEST(an_octahedron_holds_exactly_its_lattice_points_at_any_scale),
        TEST(a_hole_lets_nothing_in_or_out),
        TEST(a_batch_names_its_first_bad_query),
        TEST(empty_trees_and_batches_find_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
