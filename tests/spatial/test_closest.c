#include "support/cook.h"
#include "support/shorthand.h"

static qn_hit closest(const qn_bvh *bvh, float x, float y, float z, float reach)
{
    qn_hit hit;
    if (qn_bvh_closest(bvh, (float[]){x, y, z}, reach, &hit) != QN_OK)
        fail();
    return hit;
}

static const qn_bvh *cooked_tree(qn_context *ctx, const char *graph)
{
    const qn_bvh *bvh;
    assert_ok(ctx, qn_snapshot_bvh(ctx, cook(ctx, graph), &bvh));
    return bvh;
}

static void the_place_may_be_on_a_face_an_edge_or_a_corner(void **state)
{
    const qn_bvh *bvh = cooked_tree(*state, "polygon(points: {{0,0,0}, {4,0,0}, {0,4,0}})");
    qn_hit face = closest(bvh, 1, 2, -3, 0), edge = closest(bvh, 1, -3, 4, 0), corner = closest(bvh, 7, -4, 0, 0);
    assert_vector(face.position, 1, 2, 0);
    assert_vector(face.weights, 0.25F, 0.25F, 0.5F);
    assert_near(face.distance, 3, 0);
    assert_vector(edge.weights, 0.75F, 0.25F, 0);
    assert_near(edge.distance, 5, 0);
    assert_vector(corner.weights, 0, 1, 0);
    assert_near(corner.distance, 5, 0);
}

static void a_place_at_exactly_the_limit_counts(void **state)
{
    const qn_bvh *bvh = cooked_tree(*state, "box()");
    qn_hit far = closest(bvh, 1, 2, 3, 0), miss = closest(bvh, 1, 2, 3, nextafterf(far.distance, 0));
    assert_int_equal(closest(bvh, 1, 2, 3, far.distance).prim, far.prim);
    assert_memory_equal(&miss, (&(qn_hit){.prim = -1, .vertices = {-1, -1, -1}}), sizeof miss);
    assert_int_equal(closest(cooked_tree(*state, "box() | delete()"), 0, 0, 0, 0).prim, -1);
}

static void faces_in_one_plane_tie_and_the_lower_wins(void **state)
{
    const qn_bvh *bvh = cooked_tree(*state, "merge(grid(size: 3.3, rows: 7), grid(size: 4.1, columns: 13))");
    uint64_t seed = 1;
    for (int32_t i = 0; i < 1000; i++) {
        float x = random_between(&seed, -1, 1), y = random_between(&seed, -1, 1), z = random_between(&seed, -1, 1);
        assert_in_range(closest(bvh, x, y, z, 0).prim, 0, 69);
    }
}

static const char *const mixed = "merge(polygon(points: {{0,5,0}, {4,5,0}, {4,9,0}}, closed: false), "
                                 "grid(rows: 1, columns: 1), polygon(points: {{0,-5,0}, {4,-5,0}}, closed: false))";

static void a_snapshots_polylines_are_near_things(void **state)
{
    const qn_bvh *bvh = cooked_tree(*state, mixed);
    qn_hit hit = closest(bvh, 1, 7.5F, 0, 0); /* where a closing edge would be nearer */
    assert_int_equal(hit.prim, 0);
    assert_vector(hit.position, 1, 5, 0);
    hit = closest(bvh, 5, 6, 0, 0);
    assert_memory_equal(hit.vertices, ((int32_t[]){1, 2, 2}), sizeof hit.vertices);
    assert_vector(hit.weights, 0.75F, 0.25F, 0);
    assert_int_equal(closest(bvh, 0, 1, 0, 0).prim, 1);
    assert_int_equal(closest(bvh, 0, -4, 0, 0).vertices[0], 7);
}

static void short_faces_are_segments_and_follow_their_points(void **state)
{
    qn_context *ctx = *state;
    qn_snapshot *geo;
    const float points[] = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 9, 0, 0, 9, 4, 0, 20, 0, 0};
    qn_mesh mesh = {points, (int32_t[]){0, 2, 6, 7}, (int32_t[]){4, 5, 0, 1, 2, 3, 6}, NULL, 7, 3};
    assert_ok(ctx, qn_snapshot_create(ctx, &mesh, &geo));
    for (int32_t round = 0; round < 3; round++) {
        const qn_bvh *bvh;
        assert_ok(ctx, qn_snapshot_bvh(ctx, geo, &bvh));
        assert_vector(closest(bvh, 10, 3, 0, 0).position, 9, 3, 0);
        assert_int_equal(closest(bvh, 19, 3, 0, 0).prim, 2);
        /* The second move dents the quad, which must then be cut along its other diagonal. */
        assert_int_equal(closest(bvh, 0.5F, 0.55F, 0, 0).distance > 0, round == 2);
        qn_transform_params move = {.group = "1", .translate = {-0.4F, 0.4F, 0}, .scale = {1, 1, 1}};
        assert_ok(ctx, qn_run_transform(ctx, &geo, &move));
    }
    keep(geo);
}

static void boxes_are_solid(void **state)
{
    const qn_box boxes[] = {{{1, 1, 1}, {0, 0, 0}}, {{0, 0, 0}, {2, 2, 2}}, {{1, 1, 1}, {5, 2, 2}}};
    qn_bvh *bvh;
    assert_ok(*state, qn_bvh_create_boxes(*state, boxes, 3, &bvh));
    qn_hit inside = closest(bvh, 1.5F, 1.5F, 1.5F, 0), outside = closest(bvh, 8, 6, 1.5F, 0);
    assert_memory_equal(&inside, (&(qn_hit){1, 0, {1.5F, 1.5F, 1.5F}, {-1, -1, -1}, {0}}), sizeof inside);
    assert_memory_equal(&outside, (&(qn_hit){2, 5, {5, 2, 1.5F}, {-1, -1, -1}, {0}}), sizeof outside);
    qn_bvh_release(bvh);
}

static void bad_questions_are_refused(void **state)
{
    const qn_bvh *bvh = cooked_tree(*state, "box()");
    const float points[] = {0, 0, 0, 0, NAN, 0};
    qn_hit hits[2];
    assert_int_equal(qn_bvh_closest(bvh, points + 3, 0, hits), QN_ERROR_ARGUMENT);
    assert_int_equal(qn_bvh_closest(bvh, points, -1, hits), QN_ERROR_ARGUMENT);
    assert_fails(*state, qn_bvh_closest_many(*state, bvh, points, 2, 0, hits), QN_ERROR_ARGUMENT, "point 1 is not");
    assert_fails(*state, qn_bvh_closest_many(*state, bvh, points, 1, NAN, hits), QN_ERROR_ARGUMENT, "max_distance");
    assert_ok(*state, qn_bvh_closest_many(*state, bvh, NULL, 0, 0, NULL));
}

/* Seeded properties */

enum { TRIANGLES = 700, QUERIES = 200, MANY = 9000 };
typedef enum shape {
    SCATTERED,
    CLUSTERS,
    ALL_SCALES,
    LATTICE,
    SLIVERS,
    SEGMENTS,
    PILES,
    FAR,
    TINY,
    VAST,
    SHAPES
} shape;

static float soup[3 * TRIANGLES][3], places[MANY][3];
static int32_t counting[3 * TRIANGLES];
static qn_hit answers[MANY];

static float coordinate(shape kind, int32_t triangle, int32_t corner, float centre, float offset)
{
    switch (kind) {
    case CLUSTERS:
        return (centre + offset) * (triangle % 64 == 1 ? 1e6F : 1e-2F);
    case ALL_SCALES:
        return ldexpf(centre + offset, triangle % 260 - 140);
    case LATTICE:
        return roundf(centre * 4) + roundf(offset * 10);
    case SLIVERS:
        return (corner == 2 ? 0.3F : (float)corner) * centre + 1;
    case SEGMENTS:
        return corner == 0 ? centre + offset : centre;
    case PILES:
        return (float)(triangle % 3 * (corner + 1));
    case FAR:
        return 3e5F + centre + offset;
    default:
        return (centre + offset) * (kind == TINY ? 1e-30F : kind == VAST ? 5e37F : 1);
    }
}

/* Places are at corners, on edges, and well off the triangles. */
static qn_triangle_mesh make_soup(shape kind, int32_t place_count)
{
    uint64_t seed = kind + 1;
    for (int32_t i = 0; i < 3 * TRIANGLES; i++) {
        float centre = random_between(&seed, -1, 1);
        counting[i] = i;
        for (int32_t corner = 0; corner < 3; corner++)
            soup[i / 3 * 3 + corner][i % 3] =
                coordinate(kind, i / 3, corner, centre, random_between(&seed, -0.1F, 0.1F));
    }
    for (int32_t i = 0; i < place_count; i++) {
        int32_t first = 3 * random_below(&seed, TRIANGLES), other = random_below(&seed, 3 * TRIANGLES);
        for (int32_t axis = 0; axis < 3; axis++) {
            float a = soup[first][axis], b = soup[first + 1][axis], c = soup[(other + axis) % (3 * TRIANGLES)][axis];
            const float choices[] = {a, (a + b) / 2, a + (a - c), a + (c - a) / 1000};
            places[i][axis] = choices[i % 4];
        }
    }
    return (qn_triangle_mesh){soup[0], counting, 3 * TRIANGLES, TRIANGLES, NULL};
}

static double distance_to(const float *place, const float *a, const float *b, double share)
{
    double sum = 0;
    for (int32_t axis = 0; axis < 3; axis++) {
        double gap = (1 - share) * ((double)a[axis] - place[axis]) + share * ((double)b[axis] - place[axis]);
        sum += gap * gap;
    }
    return sqrt(sum);
}

/* A tree of one triangle has nothing to rule out. Two may differ by less than a float can show, and then either will
 * do. Places along the edges check the distance without the library. */
static void assert_equals_brute_force(qn_context *ctx, shape kind)
{
    qn_triangle_mesh mesh = make_soup(kind, QUERIES);
    qn_bvh *bvh = bvh_of(ctx, &mesh);
    assert_ok(ctx, qn_bvh_closest_many(ctx, bvh, places[0], QUERIES, 0, answers));
    qn_bvh_release(bvh);
    for (int32_t triangle = 0; triangle < TRIANGLES; triangle++) {
        float(*corners)[3] = soup + 3 * (size_t)triangle;
        bvh = bvh_of(ctx, &(qn_triangle_mesh){corners[0], counting, 3, 1, NULL});
        for (int32_t i = 0; i < QUERIES; i++) {
            qn_hit alone = closest(bvh, places[i][0], places[i][1], places[i][2], 0);
            double on_edge = distance_to(places[i], corners[i % 3], corners[(i + 1) % 3], i % 5 / 4.0);
            bool ties_exactly = kind == LATTICE || kind == PILES;
            if (answers[i].prim < 0 || alone.distance < answers[i].distance ||
                alone.distance >
                    on_edge * (1 + 1e-6) + 1e-14 * distance_to(corners[0], corners[1], corners[2], 0.5) + 1e-45 ||
                (ties_exactly && alone.distance == answers[i].distance && triangle < answers[i].prim))
                fail_msg("shape %d, place %d, triangle %d", kind, i, triangle);
            if (triangle == answers[i].prim) {
                assert_near(answers[i].distance, alone.distance, 0);
                assert_memory_equal(answers[i].position, alone.position, sizeof alone.position);
            }
        }
        qn_bvh_release(bvh);
    }
}

static void the_tree_equals_brute_force(void **state)
{
    for (shape kind = 0; kind < SHAPES; kind++)
        assert_equals_brute_force(*state, kind);
}

static void a_batch_equals_single_queries_on_a_tree_of_another_shape(void **state)
{
    const shape kinds[] = {SCATTERED, CLUSTERS, ALL_SCALES, LATTICE, PILES, FAR};
    for (int32_t k = 0; k < COUNT_OF(kinds); k++) {
        qn_triangle_mesh mesh = make_soup(TINY, 0);
        qn_bvh *refitted = bvh_of(*state, &mesh);
        mesh = make_soup(kinds[k], MANY);
        qn_bvh *bvh = bvh_of(*state, &mesh);
        assert_ok(*state, qn_bvh_refit(*state, &refitted, &mesh));
        float reach = k % 2 ? 0.5F : 0;
        assert_ok(*state, qn_bvh_closest_many(*state, bvh, places[0], MANY, reach, answers));
        for (int32_t i = 0; i < MANY; i++) {
            qn_hit single = closest(refitted, places[i][0], places[i][1], places[i][2], reach);
            assert_memory_equal(&answers[i], &single, sizeof single);
        }
        qn_bvh_release(refitted);
        qn_bvh_release(bvh);
    }
}

/* Batches that are far from a curved or slanting surface get bounds of their own, which single queries do not. */
static void a_batch_from_afar_equals_single_queries(void **state)
{
    enum { COUNT = 2500 };
    static const struct {
        const char *graph;
        float middle, size;
    } cases[] = {
        {"sphere(rows: 50, columns: 100)", 0, 0.05F},
        {"sphere(rows: 50, columns: 100) | reverse(group: \"@P.x>0\") | transform(scale: 1e12)", 0, 1e11F},
        {"sphere(rows: 50, columns: 100) | transform(scale: 1e-14)", 0, 1e-15F},
        {"sphere(rows: 50, columns: 100) | transform(scale: 1e-22)", 0, 1e-23F},
        {"sphere(rows: 50, columns: 100) | transform(translate: 3000)", 3000, 0.1F},
        {"torus(rows: 60, columns: 90) | transform(rotate: {20, 30, 40})", 0, 0.2F},
        {"tube(rows: 60, columns: 90) | transform(rotate: {45, 0, 0})", 0, 0.01F},
        {"grid(size: 1, rows: 70, columns: 70) | transform(rotate: {35, 0, 45})", 0, 1},
        {"circle(segments: 6000, closed: false) | transform(rotate: {35, 0, 45})", 0, 0.01F},
    };
    uint64_t seed = 1;
    for (int32_t k = 0; k < COUNT_OF(cases); k++) {
        const qn_bvh *bvh = cooked_tree(*state, cases[k].graph);
        for (int32_t i = 0; i < 3 * COUNT; i++)
            places[i / 3][i % 3] = cases[k].middle + cases[k].size * random_between(&seed, -1, 1);
        places[7][0] = 1e30F, places[14][1] = 1e19F, places[21][2] = 1e6F * cases[k].size;
        assert_ok(*state, qn_bvh_closest_many(*state, bvh, places[0], COUNT, 0, answers));
        for (int32_t i = 0; i < COUNT; i += 7) {
            qn_hit single = closest(bvh, places[i][0], places[i][1], places[i][2], 0);
            assert_memory_equal(&answers[i], &single, sizeof single);
        }
    }
}

static void a_wrangle_from_afar_finds_what_a_batch_does(void **state)
{
    enum { COUNT = 40 * 40 };
    const qn_snapshot *geo = cook(*state, "grid(size: 0.5, rows: 39, columns: 39) | transform(rotate: 20) | wrangle("
                                          "sphere(rows: 50, columns: 100), code: \"f@gap = xyzdist(1, @P);\")");
    const qn_bvh *bvh = cooked_tree(*state, "sphere(rows: 50, columns: 100)");
    assert_ok(*state, qn_bvh_closest_many(*state, bvh, values_of(geo, QN_POINT, "P", QN_FLOAT3), COUNT, 0, answers));
    const float *gaps = values_of(geo, QN_POINT, "gap", QN_FLOAT);
    for (int32_t i = 0; i < COUNT; i++)
        assert_near(gaps[i], answers[i].distance, 0);
}

static void a_pile_of_faces_in_one_place_is_one_face(void **state)
{
    const qn_bvh *bvh =
        cooked_tree(*state, "merge(box(center: 9), grid(rows: 300, columns: 300) | transform(scale: 0))");
    make_soup(SCATTERED, MANY);
    assert_ok(*state, qn_bvh_closest_many(*state, bvh, places[0], MANY, 2, answers));
    for (int32_t i = 0; i < MANY; i += 4)
        assert_int_equal(answers[i].prim, 6);
}

static uint64_t hash_of_answers(qn_context *ctx)
{
    qn_triangle_mesh mesh = make_soup(CLUSTERS, MANY);
    qn_bvh *bvh = bvh_of(ctx, &mesh);
    assert_ok(ctx, qn_bvh_closest_many(ctx, bvh, places[0], MANY, 0, answers));
    qn_bvh_release(bvh);
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof answers; i++)
        hash = hash * 31 + ((const uint8_t *)answers)[i];
    return hash;
}

static void answers_have_the_same_bits_everywhere(void **state)
{
    (void)state;
    assert_same_bits(hash_of_answers);
}

static void a_warm_batch_allocates_nothing(void **state)
{
    uint64_t first = hash_of_answers(*state);
    int64_t warm = test_counter()->allocations;
    assert_int_equal(hash_of_answers(*state), first);
    assert_int_equal(test_counter()->allocations, warm);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_place_may_be_on_a_face_an_edge_or_a_corner),
        TEST(a_place_at_exactly_the_limit_counts),
        TEST(faces_in_one_plane_tie_and_the_lower_wins),
        TEST(a_snapshots_polylines_are_near_things),
        TEST(short_faces_are_segments_and_follow_their_points),
        TEST(boxes_are_solid),
        TEST(bad_questions_are_refused),
        TEST(the_tree_equals_brute_force),
        TEST(a_batch_equals_single_queries_on_a_tree_of_another_shape),
        TEST(a_batch_from_afar_equals_single_queries),
        TEST(a_wrangle_from_afar_finds_what_a_batch_does),
        TEST(a_pile_of_faces_in_one_place_is_one_face),
        TEST(answers_have_the_same_bits_everywhere),
        TEST(a_warm_batch_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
