/* How one face is cut. */
#include "cutting.h"

#define RING(...) (corner[]){__VA_ARGS__}, COUNT_OF(((corner[]){__VA_ARGS__}))

/* Twice the area, seen from +Z. */
static double turn(corner a, corner b, corner c)
{
    return ((double)b.x - a.x) * ((double)c.y - a.y) - ((double)b.y - a.y) * ((double)c.x - a.x);
}

typedef struct tally {
    int32_t flipped, empty;
    double area, smallest;
} tally;

/* Cuts `placed`, and measures the triangles on `flat`, which is the same ring in the XY plane. The triangles must
 * close up with the reversed face; then, if none is flipped, they cover it exactly once. */
static tally cut_placed(qn_context *ctx, const corner *placed, const corner *flat, int32_t count, const char *mode)
{
    qn_snapshot *geo = face_of(ctx, placed, count), *sealed;
    assert_ok(ctx, run_triangulate(ctx, &geo, "", mode));
    qn_mesh mesh = mesh_of(geo);
    assert_int_equal(mesh.prim_count, count - 2);

    int32_t used = 3 * mesh.prim_count, *offsets = calloc(5 * (size_t)count, sizeof *offsets),
            *points = offsets + count;
    memcpy(offsets, mesh.offsets, (size_t)(count - 1) * sizeof *offsets);
    memcpy(points, mesh.vertex_points, (size_t)used * sizeof *points);
    offsets[count - 1] = used + count;
    for (int32_t i = 0; i < count; i++)
        points[used + i] = count - 1 - i;
    assert_ok(ctx,
              qn_snapshot_create(ctx, &(qn_mesh){mesh.positions, offsets, points, NULL, count, count - 1}, &sealed));
    assert_true(is_closed(sealed));

    tally sum = {.smallest = INFINITY};
    for (int32_t i = 0; i < used; i += 3) {
        double area = turn(flat[points[i]], flat[points[i + 1]], flat[points[i + 2]]) / 2;
        sum = (tally){sum.flipped + (area < 0), sum.empty + (area == 0), sum.area + area, fmin(sum.smallest, area)};
    }
    free(offsets);
    qn_snapshot_release(sealed);
    qn_snapshot_release(geo);
    return sum;
}

/* From every first corner, in both modes. */
static void assert_cut(qn_context *ctx, const corner *ring, int32_t count, double area, int32_t most_empty)
{
    for (int32_t first = 0; first < 2 * count; first++) {
        corner turned[32];
        for (int32_t i = 0; i < count; i++)
            turned[i] = ring[(first + i) % count];
        tally sum = cut_placed(ctx, turned, turned, count, first < count ? "auto" : "ear");
        assert_int_equal(sum.flipped, 0);
        assert_in_range(sum.empty, 0, most_empty);
        assert_near(sum.area, area, 0);
    }
}

static int32_t first_point_of_cut(qn_context *ctx, const corner *ring, int32_t count)
{
    return mesh_of(keep(triangulated(ctx, keep(face_of(ctx, ring, count)), "", "auto"))).vertex_points[0];
}

static void a_convex_quad_is_cut_from_its_first_corner(void **state)
{
    assert_int_equal(first_point_of_cut(*state, RING({-9, 0, 0}, {0, -1, 0}, {9, 0, 0}, {0, 1, 0})), 0);
    assert_int_equal(first_point_of_cut(*state, RING({0, 0, 0}, {1, 0, 5}, {1, 1, 0}, {0, 1, 5})), 0);
    assert_int_equal(first_point_of_cut(*state, RING({0, 0, 0}, {1e30F, 0, 0}, {1e30F, 1e-30F, 0}, {0, 1e-30F, 0})), 0);
}

static void a_quad_is_cut_from_a_concave_or_straight_corner(void **state)
{
    assert_cut(*state, RING({0, 0, 0}, {1, 1, 0}, {2, 0, 0}, {1, 3, 0}), 2, 0);
    assert_cut(*state, RING({0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {1, 3, 0}), 3, 0);
    assert_cut(*state, RING({0, 0, 0}, {2, 0, 0}, {2, 0, 0}, {1, 3, 0}), 3, 1);
}

static void a_dent_of_one_bit_is_seen(void **state)
{
    const float far = 1 << 23;
    assert_cut(*state, RING({0, 0, 0}, {far, far - 1, 0}, {2 * far - 1, 2 * far - 3, 0}, {far, far, 0}), far - 0.5, 0);
    assert_cut(*state, RING({0, 0, 0}, {far - 1, far - 2, 0}, {far, far - 1, 0}, {far - 1, far, 0}), far, 0);
}

static void straight_runs_give_no_empty_triangles(void **state)
{
    assert_cut(*state, RING({0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}, {4, 0, 0}, {2, 2, 0}, {1, 1, 0}), 4, 0);
}

static void straight_runs_bent_by_rounding_give_no_slivers(void **state)
{
    const corner flat[] = {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}, {2, 1, 0}, {1, 2, 0}, {0, 3, 0}, {0, 1, 0}};
    for (int32_t angle = 0; angle < 200; angle++) {
        corner placed[COUNT_OF(flat)];
        for (int32_t i = 0; i < COUNT_OF(flat); i++) {
            double x = flat[i].x * cos(angle) - flat[i].y * sin(angle),
                   y = flat[i].x * sin(angle) + flat[i].y * cos(angle);
            placed[i] = (corner){(float)(x + 7), (float)(0.6 * y), (float)(0.8 * y - 3)};
        }
        assert_true(cut_placed(*state, placed, flat, COUNT_OF(flat), "auto").smallest >= 0.5);
    }
}

static void a_keyhole_leaves_its_hole_open(void **state)
{
    assert_cut(*state,
               RING({0, 0, 0}, {4, 0, 0}, {4, 4, 0}, {0, 4, 0}, {0, 0, 0}, {1, 1, 0}, {1, 3, 0}, {3, 3, 0}, {3, 1, 0},
                    {1, 1, 0}),
               12, 0);
}

static void a_bent_spike_covers_nothing(void **state)
{
    assert_cut(*state, RING({0, 0, 0}, {2, 0, 0}, {5, 0, 0}, {5, 2, 0}, {5, 0, 0}, {2, 0, 0}, {0, 2, 0}), 2, 4);
    assert_cut(*state, RING({0, 0, 0}, {3, 0, 0}, {3, 3, 0}, {3, 0, 0}, {0, 0, 0}), 0, 3);
}

static void a_face_that_crosses_itself_still_gets_its_triangles(void **state)
{
    const corner star[] = {{0, 10, 0}, {-6, -8, 0}, {10, 3, 0}, {-10, 3, 0}, {6, -8, 0}};
    assert_near(cut_placed(*state, star, star, 5, "auto").area, 152, 0);
    const corner bow[] = {{0, 0, 0}, {2, 2, 0}, {2, 0, 0}, {0, 2, 0}};
    assert_near(cut_placed(*state, bow, bow, 4, "ear").area, 0, 0);
}

static void a_ring_that_turns_twice_is_not_taken_for_convex(void **state)
{
    /* A fan from the first corner would flip triangles of the inner loop. */
    const corner loops[] = {{-9, 9, 0},  {-9, -9, 0}, {0, -9, 0}, {2, -2, 0},
                            {-2, -2, 0}, {0, -9, 0},  {9, -9, 0}, {9, 9, 0}};
    assert_true(cut_placed(*state, loops, loops, 8, "fan").flipped > 0);
    assert_int_not_equal(hash_of(*state, keep(triangulated(*state, keep(face_of(*state, loops, 8)), "", "auto"))),
                         hash_of(*state, keep(triangulated(*state, keep(face_of(*state, loops, 8)), "", "fan"))));
}

enum { MOST_CORNERS = 400 };

static void insert_corner(corner *ring, int32_t *count, int32_t at, corner added)
{
    memmove(ring + at + 1, ring + at, (size_t)((*count)++ - at) * sizeof *ring);
    ring[at] = added;
}

static bool has_edge_that_parts(const corner *a, const corner *b)
{
    for (int32_t i = 0; i < 3; i++) {
        corner from = a[i], to = a[(i + 1) % 3];
        if (turn(from, to, b[0]) <= 0 && turn(from, to, b[1]) <= 0 && turn(from, to, b[2]) <= 0)
            return true;
    }
    return false;
}

/* Glues triangles to the outline wherever they overlap no other. On a coarse grid, that makes bridges, slits, pinches
 * and straight runs, and a cut with no empty triangle is known to exist. */
static int32_t grow_ring(uint64_t *seed, int32_t grid, corner *ring)
{
    corner glued[MOST_CORNERS / 4][3];
    int32_t count = 2;
    ring[0] = (corner){1, 1, 0};
    ring[1] = (corner){2, 1, 0};
    for (int32_t tries = random_below(seed, 40 * grid); count < 4 || (tries > 0 && count < COUNT_OF(glued)); tries--) {
        int32_t at = random_below(seed, count);
        corner *added = glued[count - 2];
        added[0] = ring[at];
        added[1].x = (float)random_below(seed, grid);
        added[1].y = (float)random_below(seed, grid);
        added[1].z = 0;
        added[2] = ring[(at + 1) % count];
        bool fits = turn(added[0], added[1], added[2]) > 0;
        for (int32_t i = 0; fits && i < count - 2; i++)
            fits = has_edge_that_parts(added, glued[i]) || has_edge_that_parts(glued[i], added);
        if (fits)
            insert_corner(ring, &count, at + 1, added[1]);
    }
    return count;
}

/* In a random plane, either way round, at any scale and far from the origin, with nothing rounded. */
static tally cut_anywhere(qn_context *ctx, uint64_t *seed, const corner *flat, int32_t count)
{
    int32_t axis = random_below(seed, 3), slope = random_below(seed, 5) - 2, mirror = 1 - 2 * random_below(seed, 2);
    float scale = ldexpf(1, random_below(seed, 245) - 145), offset = (float)(random_below(seed, 2) << 23);
    float placed[MOST_CORNERS][3];
    for (int32_t i = 0; i < count; i++) {
        placed[i][axis] = (flat[i].x * (float)mirror + offset) * scale;
        placed[i][(axis + 1) % 3] = (flat[i].y - offset) * scale;
        placed[i][(axis + 2) % 3] = (flat[i].x + flat[i].y) * (float)slope * scale;
    }
    return cut_placed(ctx, (const corner *)placed, flat, count, random_below(seed, 4) ? "auto" : "ear");
}

static void rings_that_touch_themselves_are_covered_once(void **state)
{
    uint64_t seed = 1;
    for (int32_t round = 0; round < 3000; round++) {
        corner ring[MOST_CORNERS];
        tally sum = cut_anywhere(*state, &seed, ring, grow_ring(&seed, 3 + round % 20, ring));
        assert_int_equal(sum.flipped + sum.empty, 0);
    }
}

static void repeats_and_folded_spikes_flip_no_triangle(void **state)
{
    uint64_t seed = 2;
    for (int32_t round = 0; round < 5000; round++) {
        corner ring[MOST_CORNERS];
        int32_t count = grow_ring(&seed, 3 + round % 6, ring);
        for (int32_t folds = random_below(&seed, 30); folds > 0; folds--) {
            /* Walks back over up to three edges and forth again; over none, it repeats a corner. */
            int32_t length = random_below(&seed, 4), at = length + random_below(&seed, count - length);
            insert_corner(ring, &count, at + 1, ring[at]);
            for (int32_t step = 1; step < 2 * length; step++)
                insert_corner(ring, &count, at + step, ring[at - length + abs(length - step)]);
        }
        assert_int_equal(cut_anywhere(*state, &seed, ring, count).flipped, 0);
    }
}

static void a_comb_of_many_teeth_is_covered_once(void **state)
{
    enum { TEETH = 25000 };
    static corner comb[4 * TEETH + 2];
    for (int32_t i = 0; i < 4 * TEETH; i++) {
        int32_t x = i / 2;
        comb[i] = (corner){(float)x, (i + 1) % 4 < 2 ? 0 : -9, 0};
    }
    comb[4 * TEETH] = (corner){2 * TEETH - 1, 1, 0};
    comb[4 * TEETH + 1] = (corner){0, 1, 0};
    tally sum = cut_placed(*state, comb, comb, COUNT_OF(comb), "auto");
    assert_int_equal(sum.flipped + sum.empty, 0);
    assert_near(sum.area, 11 * TEETH - 1, 0);
}

/* Swaps the last edge of a ring for a saw of enough corners for the sweep. That edge must run from (0, 4) to (0, 0). */
static void assert_swept(qn_context *ctx, const corner *ring, int32_t count, double area, int32_t empty)
{
    enum { TEETH = 256 };
    corner large[2 * TEETH + 32];
    memcpy(large, ring, (size_t)count * sizeof *ring);
    for (int32_t i = 1; i < 2 * TEETH; i++)
        large[count++] = (corner){(float)-(i % 2), 4 - 2.0F * (float)i / TEETH, 0};
    tally sum = cut_placed(ctx, large, large, count, "auto");
    assert_int_equal(sum.flipped, 0);
    assert_int_equal(sum.empty, empty);
    assert_near(sum.area, area + 2, 0);

    /* Had the sweep given up, ears would have made the cut. */
    const qn_snapshot *face = keep(face_of(ctx, large, count));
    assert_int_not_equal(hash_of(ctx, keep(triangulated(ctx, face, "", "auto"))),
                         hash_of(ctx, keep(triangulated(ctx, face, "", "ear"))));
}

static void a_large_face_gives_corners_that_coincide_their_own_triangles(void **state)
{
    /* A keyhole, a slit, a pinch, and a corner on the far edge. */
    assert_swept(*state,
                 RING({0, 0, 0}, {4, 0, 0}, {3, 1, 0}, {1, 1, 0}, {1, 3, 0}, {3, 3, 0}, {3, 1, 0}, {4, 0, 0}, {4, 4, 0},
                      {0, 4, 0}),
                 12, 0);
    assert_swept(*state, RING({0, 0, 0}, {4, 0, 0}, {2, 2, 0}, {4, 0, 0}, {4, 4, 0}, {0, 4, 0}), 16, 0);
    assert_swept(*state, RING({0, 0, 0}, {2, 2, 0}, {4, 0, 0}, {4, 4, 0}, {2, 2, 0}, {0, 4, 0}), 8, 2);
    assert_swept(*state, RING({0, 0, 0}, {4, 0, 0}, {4, 4, 0}, {2, 0, 0}, {0, 4, 0}), 8, 1);
}

static void a_large_face_keeps_an_edge_whole_that_a_corner_touches_from_outside(void **state)
{
    assert_swept(*state,
                 RING({0, 0, 0}, {6, 0, 0}, {6, 1, 0}, {2, 1, 0}, {2, 3, 0}, {3, 3, 0}, {4, 1, 0}, {5, 3, 0}, {5, 4, 0},
                      {0, 4, 0}),
                 17, 0);
}

static void a_large_face_gives_repeats_and_spikes_empty_triangles(void **state)
{
    assert_swept(*state, RING({0, 0, 0}, {0, 0, 0}, {4, 0, 0}, {4, 0, 0}, {4, 0, 0}, {4, 4, 0}, {0, 4, 0}), 16, 3);
    assert_swept(*state, RING({0, 0, 0}, {4, 0, 0}, {6, 1, 0}, {6, 3, 0}, {6, 1, 0}, {4, 0, 0}, {4, 4, 0}, {0, 4, 0}),
                 16, 4);
}

static void large_rings_that_touch_themselves_are_covered_once(void **state)
{
    uint64_t seed = 4;
    for (int32_t round = 0; round < 1000; round++) {
        corner ring[MOST_CORNERS];
        int32_t count = grow_ring(&seed, 3 + round % 20, ring), repeats = MOST_CORNERS - count;
        while (count < MOST_CORNERS) {
            int32_t at = random_below(&seed, count);
            insert_corner(ring, &count, at, ring[at]);
        }
        tally sum = cut_anywhere(*state, &seed, ring, count);
        assert_int_equal(sum.flipped, 0);
        assert_true(sum.empty >= repeats);
    }
}

static void a_jagged_star_is_covered_once_and_stays_closed_when_it_crosses_itself(void **state)
{
    static corner star[20000];
    uint64_t seed = 5;
    for (int32_t i = 0; i < COUNT_OF(star); i++) {
        double radius = random_between(&seed, 1, 5), angle = 6.28 * i / COUNT_OF(star);
        star[i] = (corner){(float)(radius * cos(angle)), (float)(radius * sin(angle)), 0};
    }
    assert_true(cut_placed(*state, star, star, COUNT_OF(star), "auto").smallest > 0);
    star[5] = (corner){1, -9, 0};
    star[6] = (corner){-9, 1, 0};
    assert_true(cut_placed(*state, star, star, COUNT_OF(star), "auto").flipped > 0);
}

static void a_deadline_stops_the_work_inside_a_face(void **state)
{
    static corner scribble[200000];
    uint64_t seed = 3;
    for (int32_t i = 0; i < COUNT_OF(scribble); i++) {
        scribble[i].x = random_between(&seed, 0, 1);
        scribble[i].y = random_between(&seed, 0, 1);
    }
    qn_snapshot *geo = keep(face_of(*state, scribble, COUNT_OF(scribble)));
    qn_context_set_deadline(*state, 0.002);
    assert_fails(*state, run_triangulate(*state, &geo, "", "auto"), QN_ERROR_DEADLINE, "time");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_convex_quad_is_cut_from_its_first_corner),
        TEST(a_quad_is_cut_from_a_concave_or_straight_corner),
        TEST(a_dent_of_one_bit_is_seen),
        TEST(straight_runs_give_no_empty_triangles),
        TEST(straight_runs_bent_by_rounding_give_no_slivers),
        TEST(a_keyhole_leaves_its_hole_open),
        TEST(a_bent_spike_covers_nothing),
        TEST(a_face_that_crosses_itself_still_gets_its_triangles),
        TEST(a_ring_that_turns_twice_is_not_taken_for_convex),
        TEST(rings_that_touch_themselves_are_covered_once),
        TEST(repeats_and_folded_spikes_flip_no_triangle),
        TEST(a_comb_of_many_teeth_is_covered_once),
        TEST(a_large_face_gives_corners_that_coincide_their_own_triangles),
        TEST(a_large_face_keeps_an_edge_whole_that_a_corner_touches_from_outside),
        TEST(a_large_face_gives_repeats_and_spikes_empty_triangles),
        TEST(large_rings_that_touch_themselves_are_covered_once),
        TEST(a_jagged_star_is_covered_once_and_stays_closed_when_it_crosses_itself),
        TEST(a_deadline_stops_the_work_inside_a_face),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
