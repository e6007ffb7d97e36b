#include "support/support.h"

#include <pthread.h>

/* A polyline, a U whose notch is x from 1 to 2 and y above 1, and a quad one unit behind the U. */
static const float points[] = {0, 0, 0, 3, 0, 0, 3, 3, 0,  2, 3, 0,  2, 1, 0,  1, 1, 0,
                               1, 3, 0, 0, 3, 0, 0, 0, -1, 3, 0, -1, 3, 3, -1, 0, 3, -1};
static const int32_t vertex_points[] = {0, 1, 2, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};

static qn_snapshot *sample(qn_context *ctx)
{
    qn_snapshot *geo;
    qn_mesh mesh = {points, (int32_t[]){0, 3, 11, 15}, vertex_points, (uint8_t[]){1, 0, 0}, 12, 3};
    assert_ok(ctx, qn_snapshot_create(ctx, &mesh, &geo));
    return geo;
}

static qn_hit cast_down(qn_context *ctx, const qn_snapshot *geo, float x, float y)
{
    qn_hit hit;
    assert_ok(ctx, qn_snapshot_raycast(ctx, geo, &(qn_ray){{x, y, 5}, {0, 0, -2}, 0}, &hit));
    return hit;
}

static void a_ray_passes_through_the_notch_of_a_concave_face(void **state)
{
    const qn_snapshot *geo = keep(sample(*state));
    assert_int_equal(cast_down(*state, geo, 2.5F, 2).prim, 1);
    assert_int_equal(cast_down(*state, geo, 1.5F, 1.2F).prim, 2);
    assert_near(cast_down(*state, geo, 1.5F, 1.2F).distance, 6, 0);
    assert_int_equal(cast_down(*state, geo, 4, 2).prim, -1);
}

static void vertices_and_weights_interpolate_the_position(void **state)
{
    const qn_snapshot *geo = keep(sample(*state));
    uint64_t seed = 1;
    for (int32_t i = 0; i < 100; i++) {
        float x = random_between(&seed, 0, 3), y = random_between(&seed, 0, 3), sum[3] = {0};
        qn_hit hit = cast_down(*state, geo, x, y);
        for (int32_t corner = 0; corner < 3; corner++)
            for (int32_t axis = 0; axis < 3; axis++)
                sum[axis] += hit.weights[corner] * points[3 * vertex_points[hit.vertices[corner]] + axis];
        assert_vector(sum, x, y, hit.prim == 1 ? 0 : -1);
    }
}

static void instances_are_hit_and_numbered_after_the_snapshots_own(void **state)
{
    qn_context *ctx = *state;
    qn_snapshot *geo = sample(ctx), *copies;
    qn_mesh places = {.positions = (float[]){10, 0, 0, 20, 0, 1}, .point_count = 2};
    assert_ok(ctx, qn_snapshot_create(ctx, &places, &copies));
    assert_ok(ctx, qn_snapshot_add_instances(ctx, &geo, &(qn_instances){keep(sample(ctx)), keep(copies)}));
    qn_hit hit = cast_down(ctx, keep(geo), 20.5F, 0.5F);
    assert_int_equal(hit.prim, 7);
    assert_near(hit.distance, 4, 0);
}

static qn_status move(qn_context *ctx, qn_snapshot **geo, const char *group, float x, float y, float z)
{
    return qn_run_transform(ctx, geo,
                            &(qn_transform_params){.group = group, .translate = {x, y, z}, .scale = {1, 1, 1}});
}

static const qn_bvh *tree_of(qn_context *ctx, const qn_snapshot *geo)
{
    const qn_bvh *bvh;
    assert_ok(ctx, qn_snapshot_bvh(ctx, geo, &bvh));
    return bvh;
}

static void painting_keeps_the_tree(void **state)
{
    const qn_snapshot *plain = keep(sample(*state));
    const qn_bvh *tree = tree_of(*state, plain);
    qn_snapshot *painted = qn_snapshot_retain(plain);
    assert_ok(*state, qn_run_color(*state, &painted, NULL));
    assert_ptr_equal(tree_of(*state, keep(painted)), tree);
}

static void moving_a_copy_leaves_the_original_where_it_was(void **state)
{
    const qn_snapshot *original = keep(sample(*state));
    assert_near(cast_down(*state, original, 0.5F, 0.5F).distance, 5, 0);
    qn_snapshot *moved = qn_snapshot_retain(original);
    assert_ok(*state, move(*state, &moved, NULL, 0, 0, 2));
    assert_near(cast_down(*state, keep(moved), 0.5F, 0.5F).distance, 3, 0);
    assert_near(cast_down(*state, original, 0.5F, 0.5F).distance, 5, 0);
}

static void hits_follow_points_that_move_and_faces_that_are_cut_anew(void **state)
{
    qn_context *ctx = *state;
    qn_snapshot *geo;
    assert_ok(ctx, qn_run_sphere(ctx, &geo, NULL));
    uint64_t seed = 2;
    for (int32_t round = 0; round < 20; round++) {
        float x = random_between(&seed, -0.2F, 0.2F), y = random_between(&seed, -0.2F, 0.2F);
        assert_ok(ctx, move(ctx, &geo, round % 2 ? "@P.x>0.3" : "0-400:7", x, y, 0));
        qn_mesh mesh;
        qn_snapshot *fresh;
        qn_snapshot_mesh(geo, &mesh);
        assert_ok(ctx, qn_snapshot_create(ctx, &mesh, &fresh));
        for (int32_t i = 0; i < 200; i++) {
            x = random_between(&seed, -1, 1), y = random_between(&seed, -1, 1);
            qn_hit got = cast_down(ctx, geo, x, y), wanted = cast_down(ctx, fresh, x, y);
            assert_memory_equal(&got, &wanted, sizeof got);
        }
        qn_snapshot_release(fresh);
    }
    keep(geo);
}

static void warm_moves_and_casts_allocate_nothing(void **state)
{
    qn_snapshot *geo = sample(*state);
    int64_t warm = 0;
    for (int32_t frame = 0; frame < 100; frame++) {
        warm = frame == 4 ? test_counter()->allocations : warm;
        assert_near(cast_down(*state, geo, 0.5F, 0.5F).distance, 5 + frame, 0);
        assert_ok(*state, move(*state, &geo, NULL, 0, 0, -1));
    }
    assert_int_equal(test_counter()->allocations, warm);
    keep(geo);
}

typedef struct caster {
    const qn_bvh *bvh;
    pthread_t thread;
    int32_t in_notch;
} caster;

static void *cast_a_row(void *user)
{
    caster *c = user;
    for (int32_t i = 0; i < 3000; i++) {
        qn_hit hit;
        qn_ray ray = {{((float)i + 0.5F) / 1000, 2, 5}, {0, 0, -1}, 0};
        c->in_notch += qn_bvh_raycast(c->bvh, &ray, &hit) == QN_OK && hit.prim == 2;
    }
    return NULL;
}

static void threads_share_a_tree_without_a_context(void **state)
{
    const qn_bvh *bvh;
    assert_ok(*state, qn_snapshot_bvh(*state, keep(sample(*state)), &bvh));
    caster casters[4];
    for (caster *c = casters; c < casters + COUNT_OF(casters); c++) {
        *c = (caster){.bvh = bvh};
        assert_int_equal(pthread_create(&c->thread, NULL, cast_a_row, c), 0);
    }
    for (caster *c = casters; c < casters + COUNT_OF(casters); c++) {
        assert_int_equal(pthread_join(c->thread, NULL), 0);
        assert_int_equal(c->in_notch, 1000);
    }
}

static void errors_name_what_is_wrong(void **state)
{
    qn_context *ctx = *state;
    qn_snapshot *geo = keep(sample(ctx));
    qn_hit hit;
    assert_fails(ctx, qn_run_pick(ctx, &geo, NULL), QN_ERROR_ARGUMENT, "direction is zero");
    assert_fails(ctx, qn_snapshot_raycast(ctx, geo, &(qn_ray){{0, NAN, 0}, {1, 0, 0}, 0}, &hit), QN_ERROR_ARGUMENT,
                 "origin is not finite");
    assert_fails(ctx, qn_snapshot_raycast(ctx, geo, &(qn_ray){{0}, {1, 0, 0}, -1}, &hit), QN_ERROR_ARGUMENT,
                 "max_distance");

    qn_detail *detail;
    qn_handle point;
    assert_ok(ctx, qn_snapshot_thaw(ctx, geo, &detail));
    assert_ok(ctx, qn_detail_add_point(detail, (float[]){0, INFINITY, 0}, &point));
    assert_ok(ctx, qn_detail_compile(detail, &geo, NULL));
    qn_detail_destroy(detail);
    assert_fails(ctx, qn_snapshot_raycast(ctx, keep(geo), &(qn_ray){{0}, {1, 0, 0}, 0}, &hit), QN_ERROR_GEOMETRY,
                 "point 12 is not finite");
}

static void pick_groups_the_face_and_a_miss_empties_the_group(void **state)
{
    qn_context *ctx = *state;
    qn_snapshot *geo = sample(ctx);
    assert_ok(ctx, qn_run_pick(ctx, &geo, &(qn_pick_params){{1.5F, 2, 5}, {0, 0, -3}, "front"}));
    qn_group group;
    assert_true(qn_snapshot_group(geo, QN_PRIM, "front", &group));
    assert_int_equal(group.members, 1);
    assert_int_equal(group.runs[0].begin, 2);
    assert_int_equal(*(const int32_t *)values_of(geo, QN_DETAIL, "hit_prim", QN_INT), 2);
    assert_near(*(const float *)values_of(geo, QN_DETAIL, "hit_distance", QN_FLOAT), 6, 0);

    assert_ok(ctx, qn_run_pick(ctx, &geo, &(qn_pick_params){{1.5F, 2, 5}, {0, 0, 3}, "front"}));
    assert_int_equal(members_of(geo, QN_PRIM, "front"), 0);
    assert_int_equal(*(const int32_t *)values_of(geo, QN_DETAIL, "hit_prim", QN_INT), -1);
    assert_ok(ctx, qn_snapshot_validate(ctx, keep(geo)));
}

static void pick_passes_empty_geometry_through(void **state)
{
    qn_snapshot *geo;
    assert_ok(*state, qn_snapshot_create(*state, &(qn_mesh){0}, &geo));
    assert_ok(*state, qn_run_pick(*state, &geo, &(qn_pick_params){.direction = {0, 0, 1}}));
    assert_int_equal(members_of(keep(geo), QN_PRIM, "hit"), 0);
}

static qn_status pick_move_and_pick(qn_context *ctx, void *user)
{
    (void)user;
    qn_snapshot *geo = NULL;
    const qn_pick_params ray = {.direction = {1, 2, 3}};
    qn_status status = qn_run_sphere(ctx, &geo, NULL);
    status = status ? status : qn_run_pick(ctx, &geo, &ray);
    status = status ? status : move(ctx, &geo, NULL, 0.1F, 0, 0);
    status = status ? status : qn_run_pick(ctx, &geo, &ray);
    qn_snapshot_release(geo);
    return status;
}

static void picking_survives_running_out_of_memory(void **state)
{
    (void)state;
    fail_each_allocation(pick_move_and_pick, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_ray_passes_through_the_notch_of_a_concave_face),
        TEST(vertices_and_weights_interpolate_the_position),
        TEST(instances_are_hit_and_numbered_after_the_snapshots_own),
        TEST(painting_keeps_the_tree),
        TEST(moving_a_copy_leaves_the_original_where_it_was),
        TEST(hits_follow_points_that_move_and_faces_that_are_cut_anew),
        TEST(warm_moves_and_casts_allocate_nothing),
        TEST(threads_share_a_tree_without_a_context),
        TEST(errors_name_what_is_wrong),
        TEST(pick_groups_the_face_and_a_miss_empties_the_group),
        TEST(pick_passes_empty_geometry_through),
        TEST(picking_survives_running_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
