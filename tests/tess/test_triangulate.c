/* The operator on whole meshes, and the triangles that are kept between edits. */
#include "cutting.h"

enum { SOUP_PRIMS = 20000, SOUP_POINTS = 30000 };

/* Runs of triangles, quads and mixed primitives, on random points: so faces are twisted, concave and crossed. */
static qn_snapshot *soup(qn_context *ctx, int32_t prims, bool only_faces)
{
    static float positions[3 * SOUP_POINTS];
    static int32_t offsets[SOUP_PRIMS + 1], points[9 * SOUP_PRIMS];
    static uint8_t open[SOUP_PRIMS];
    uint64_t seed = 5;
    int32_t point_count = prims * 3 / 2;
    for (int32_t i = 0; i < 3 * point_count; i++)
        positions[i] = random_between(&seed, -1, 1);
    for (int32_t prim = 0; prim < prims; prim++) {
        int32_t run = prim / 50 % 3, size = run < 2 ? 3 + run : 2 + only_faces + random_below(&seed, 6);
        open[prim] = !only_faces && (size == 2 || prim % 37 == 0);
        offsets[prim + 1] = offsets[prim] + size;
        for (int32_t i = offsets[prim]; i < offsets[prim + 1]; i++)
            points[i] = random_below(&seed, point_count);
    }
    qn_snapshot *geo;
    const qn_mesh mesh = {positions, offsets, points, only_faces ? NULL : open, point_count, prims};
    assert_ok(ctx, qn_snapshot_create(ctx, &mesh, &geo));
    return geo;
}

/* Gives each vertex and primitive its own number as "id", and releases `geo`. */
static qn_detail *thaw_numbered(qn_context *ctx, qn_snapshot *geo)
{
    qn_detail *detail;
    assert_ok(ctx, qn_snapshot_thaw(ctx, geo, &detail));
    for (qn_domain domain = QN_VERTEX; domain <= QN_PRIM; domain++) {
        qn_attrib_id id;
        void *ids;
        int32_t count = qn_snapshot_count(geo, domain);
        assert_ok(ctx,
                  qn_detail_add_attrib(detail, &(qn_attrib_def){.name = "id", .domain = domain, .type = QN_INT}, &id));
        assert_ok(ctx, qn_detail_write_span(detail, id, QN_INT, 0, count, &ids));
        for (int32_t i = 0; i < count; i++)
            ((int32_t *)ids)[i] = i;
    }
    qn_snapshot_release(geo);
    return detail;
}

static qn_snapshot *numbered(qn_context *ctx, qn_snapshot *geo)
{
    qn_detail *detail = thaw_numbered(ctx, geo);
    assert_ok(ctx, qn_detail_compile(detail, &geo, NULL));
    qn_detail_destroy(detail);
    return geo;
}

static void assert_same_points(const qn_snapshot *a, const qn_snapshot *b)
{
    assert_int_equal(qn_snapshot_count(a, QN_VERTEX), qn_snapshot_count(b, QN_VERTEX));
    assert_memory_equal(mesh_of(a).vertex_points, mesh_of(b).vertex_points,
                        4 * (size_t)qn_snapshot_count(a, QN_VERTEX));
}

static const float square[] = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0};

static void polylines_and_other_faces_pass_through_in_order(void **state)
{
    const int32_t offsets[] = {0, 4, 8, 12, 15}, points[] = {0, 1, 2, 3, 1, 2, 3, 0, 2, 3, 0, 1, 0, 1, 2};
    qn_snapshot *geo;
    assert_ok(*state,
              qn_snapshot_create(*state, &(qn_mesh){square, offsets, points, (uint8_t[]){1, 0, 0, 0}, 4, 4}, &geo));
    geo = keep(triangulated(*state, keep(numbered(*state, geo)), "0-1 3", "auto"));

    const int32_t new_offsets[] = {0, 4, 7, 10, 14, 17}, prim_ids[] = {0, 1, 1, 2, 3};
    const int32_t vertex_ids[] = {0, 1, 2, 3, 4, 5, 6, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14};
    assert_int_equal(mesh_of(geo).prim_count, 5);
    assert_memory_equal(mesh_of(geo).offsets, new_offsets, sizeof new_offsets);
    assert_memory_equal(mesh_of(geo).open, ((uint8_t[]){1, 0, 0, 0, 0}), 5);
    assert_memory_equal(values_of(geo, QN_PRIM, "id", QN_INT), prim_ids, sizeof prim_ids);
    assert_memory_equal(values_of(geo, QN_VERTEX, "id", QN_INT), vertex_ids, sizeof vertex_ids);
}

static void triangles_are_returned_as_they_are(void **state)
{
    qn_snapshot *geo = keep(face_of(*state, (const corner *)square, 3));
    assert_ptr_equal(mesh_of(keep(triangulated(*state, geo, "", "auto"))).vertex_points, mesh_of(geo).vertex_points);
    assert_ptr_equal(mesh_of(keep(triangulated(*state, geo, "0", "ear"))).vertex_points, mesh_of(geo).vertex_points);
}

static void a_fan_ignores_the_shape(void **state)
{
    const corner dart[] = {{0, 0, 0}, {1, 1, 0}, {2, 0, 0}, {1, 3, 0}};
    qn_snapshot *geo = keep(triangulated(*state, keep(face_of(*state, dart, 4)), "", "fan"));
    assert_memory_equal(mesh_of(geo).vertex_points, ((int32_t[]){0, 1, 2, 0, 2, 3}), 6 * sizeof(int32_t));
}

static void attributes_follow_their_corners_and_change_no_cut(void **state)
{
    const char *const modes[] = {"auto", "fan", "ear"};
    for (int32_t round = 0; round < 6; round++) {
        qn_snapshot *plain = keep(soup(*state, SOUP_PRIMS, round % 2));
        qn_snapshot *geo =
            keep(triangulated(*state, keep(numbered(*state, qn_snapshot_retain(plain))), "", modes[round / 2]));
        assert_ok(*state, qn_snapshot_validate(*state, geo));
        assert_same_points(geo, keep(triangulated(*state, plain, "", modes[round / 2])));

        const qn_mesh from = mesh_of(plain), to = mesh_of(geo);
        const int32_t *vertex_ids = values_of(geo, QN_VERTEX, "id", QN_INT),
                      *prim_ids = values_of(geo, QN_PRIM, "id", QN_INT);
        for (int32_t prim = 0; prim < to.prim_count; prim++) {
            for (int32_t vertex = to.offsets[prim]; vertex < to.offsets[prim + 1]; vertex++) {
                assert_in_range(vertex_ids[vertex], from.offsets[prim_ids[prim]], from.offsets[prim_ids[prim] + 1] - 1);
                assert_int_equal(to.vertex_points[vertex], from.vertex_points[vertex_ids[vertex]]);
            }
        }
    }
}

/* Moves a few points, or in every fifth frame a third of them. */
static void move_points(qn_context *ctx, qn_detail *detail, uint64_t *seed, int32_t frame)
{
    int32_t points = qn_detail_count(detail, QN_POINT), count = frame % 5 == 4 ? points / 3 : 2;
    for (int32_t write = 0; write < 3; write++) {
        void *positions;
        assert_ok(ctx, qn_detail_write_span(detail, qn_attrib_id_of(QN_POINT, "P"), QN_FLOAT3,
                                            random_below(seed, points - count), count, &positions));
        for (int32_t i = 0; i < 3 * count; i++)
            ((float *)positions)[i] = random_between(seed, -1, 1);
    }
}

/* Checks against a copy that has never been cut. */
static void assert_cut_is_fresh(qn_context *ctx, const qn_snapshot *geo)
{
    qn_mesh mesh = mesh_of(geo);
    qn_snapshot *fresh, *mended = triangulated(ctx, geo, "", "auto");
    assert_ok(ctx, qn_snapshot_create(ctx, &mesh, &fresh));
    assert_ok(ctx, run_triangulate(ctx, &fresh, "", "auto"));
    assert_same_points(mended, fresh);
    qn_snapshot_release(mended);
    qn_snapshot_release(fresh);
}

static void a_cut_after_moving_points_equals_a_cut_from_nothing(void **state)
{
    uint64_t seed = 6;
    for (int32_t only_faces = 0; only_faces < 2; only_faces++) {
        qn_detail *detail = thaw_numbered(*state, soup(*state, 600, only_faces));
        qn_snapshot *older = NULL;
        for (int32_t frame = 0; frame < 200; frame++) {
            qn_snapshot *geo;
            move_points(*state, detail, &seed, frame);
            assert_ok(*state, qn_detail_compile(detail, &geo, NULL));
            assert_cut_is_fresh(*state, geo);
            if (older)
                assert_cut_is_fresh(*state, older);
            qn_snapshot_release(older);
            older = frame % 7 == 0 ? qn_snapshot_retain(geo) : NULL;
            qn_snapshot_release(geo);
        }
        qn_snapshot_release(older);
        qn_detail_destroy(detail);
    }
}

static void warm_cuts_allocate_nothing(void **state)
{
    qn_detail *detail = thaw_numbered(*state, soup(*state, 3000, true));
    uint64_t seed = 7;
    int64_t warm = 0;
    for (int32_t frame = 0; frame < 100; frame++) {
        if (frame == 50)
            warm = test_counter()->allocations;
        qn_snapshot *geo;
        move_points(*state, detail, &seed, frame);
        assert_ok(*state, qn_detail_compile(detail, &geo, NULL));
        assert_ok(*state, run_triangulate(*state, &geo, "", "auto"));
        qn_snapshot_release(geo);
    }
    assert_int_equal(test_counter()->allocations, warm);
    qn_detail_destroy(detail);
}

static uint64_t hash_of_cut_soups(qn_context *ctx)
{
    uint64_t hash = 0;
    for (int32_t only_faces = 0; only_faces < 2; only_faces++) {
        qn_snapshot *geo = soup(ctx, SOUP_PRIMS, only_faces);
        assert_ok(ctx, run_triangulate(ctx, &geo, "", "auto"));
        hash = 31 * hash + hash_of(ctx, geo);
        qn_snapshot_release(geo);
    }
    return hash;
}

static void cuts_have_the_same_bits_everywhere(void **state)
{
    (void)state;
    assert_same_bits(hash_of_cut_soups);
}

static qn_status cut_borrowed(qn_context *ctx, void *geo)
{
    qn_snapshot *cut = qn_snapshot_retain(geo);
    qn_status status = run_triangulate(ctx, &cut, "", "ear");
    qn_snapshot_release(cut);
    return status;
}

static void running_out_of_memory_is_survived(void **state)
{
    for (int32_t only_faces = 0; only_faces < 2; only_faces++)
        fail_each_allocation(cut_borrowed, keep(numbered(*state, soup(*state, 3000, only_faces))));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(polylines_and_other_faces_pass_through_in_order),
        TEST(triangles_are_returned_as_they_are),
        TEST(a_fan_ignores_the_shape),
        TEST(attributes_follow_their_corners_and_change_no_cut),
        TEST(a_cut_after_moving_points_equals_a_cut_from_nothing),
        TEST(warm_cuts_allocate_nothing),
        TEST(cuts_have_the_same_bits_everywhere),
        TEST(running_out_of_memory_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
