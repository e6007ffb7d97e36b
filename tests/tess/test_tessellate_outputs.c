/* Neighbours, Delaunay triangles, convex polygons and boundaries. */
#include "support/support.h"

enum { MOST_POINTS = 6000, MOST_CONTOURS = 1200 };

typedef struct drawing {
    float points[MOST_POINTS][2];
    int32_t offsets[MOST_CONTOURS + 1];
    int32_t count, point_count;
} drawing;

static drawing *blank(void)
{
    static drawing d;
    d.count = d.point_count = 0;
    return &d;
}

static void add_point(drawing *d, double x, double y)
{
    d->points[d->point_count][0] = (float)x;
    d->points[d->point_count++][1] = (float)y;
}

static void close_contour(drawing *d)
{
    d->offsets[++d->count] = d->point_count;
}

#define ADD_CONTOUR(d, ...) add_contour(d, (double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__})))
static void add_contour(drawing *d, const double *coords, int32_t count)
{
    for (int32_t i = 0; i < count; i += 2)
        add_point(d, coords[i], coords[i + 1]);
    close_contour(d);
}

static void add_box(drawing *d, double x, double y, double width, double height)
{
    ADD_CONTOUR(d, x, y, x + width, y, x + width, y + height, x, y + height);
}

/* Its Delaunay triangles are so many flips from the sweep's that all of a drawing with it is triangulated afresh. It is
 * left of x = -100, and inside by every rule if it is added twice in the right direction. */
static void add_slanted_strip(drawing *d, int32_t length, int32_t direction)
{
    for (int32_t i = 0; i < 2 * length; i++) {
        int32_t along = i < length ? i : 2 * length - 1 - i, across = i < length ? 0 : length / 2;
        add_point(d, along - across - length - 100, direction * (along + across));
    }
    close_contour(d);
}

static qn_status try_tessellate(qn_context *ctx, const drawing *d, qn_tess_def def, qn_tessellation **t)
{
    def.normal[2] = 1;
    return qn_tessellate(ctx, &(qn_contours){d->points[0], d->offsets, d->count, 2}, &def, t);
}

static qn_tessellation *tessellate(qn_context *ctx, const drawing *d, qn_tess_def def)
{
    qn_tessellation *t;
    assert_ok(ctx, try_tessellate(ctx, d, def, &t));
    return t;
}

static int32_t size_of(const qn_tessellation *t, int32_t polygon)
{
    return t->offsets[polygon + 1] - t->offsets[polygon];
}

static const float *corner_of(const qn_tessellation *t, int32_t polygon, int32_t i)
{
    return t->points + 2 * (size_t)t->corners[t->offsets[polygon] + i % size_of(t, polygon)];
}

static double turn(const float *a, const float *b, const float *c)
{
    return ((double)b[0] - a[0]) * ((double)c[1] - a[1]) - ((double)b[1] - a[1]) * ((double)c[0] - a[0]);
}

static double polygon_area(const qn_tessellation *t, int32_t p)
{
    double sum = 0;
    for (int32_t i = 2; i < size_of(t, p); i++)
        sum += turn(corner_of(t, p, 0), corner_of(t, p, i - 1), corner_of(t, p, i));
    return sum / 2;
}

/* Of the polygons in one contour, or of all for -1. */
static double area_in(const qn_tessellation *t, int32_t contour)
{
    double sum = 0;
    for (int32_t p = 0; p < t->polygon_count; p++)
        sum += contour < 0 || t->contours[p] == contour ? polygon_area(t, p) : 0;
    return sum;
}

/* The corner of a polygon where the edge from `a` to `b` starts, or -1. */
static int32_t find_edge(const qn_tessellation *t, int32_t p, const float *a, const float *b)
{
    for (int32_t i = 0; i < size_of(t, p); i++)
        if (corner_of(t, p, i) == a && corner_of(t, p, i + 1) == b)
            return i;
    return -1;
}

/* Returns the length of the edges that have no neighbour. */
static double check_neighbours(const qn_tessellation *t)
{
    double open = 0;
    for (int32_t p = 0; p < t->polygon_count; p++) {
        for (int32_t i = 0; i < size_of(t, p); i++) {
            const float *a = corner_of(t, p, i), *b = corner_of(t, p, i + 1);
            int32_t other = t->neighbours[t->offsets[p] + i];
            if (other < 0) {
                open += hypot((double)b[0] - a[0], (double)b[1] - a[1]);
                continue;
            }
            int32_t back = find_edge(t, other, b, a);
            assert_true(back >= 0);
            assert_int_equal(t->neighbours[t->offsets[other] + back], p);
        }
    }
    return open;
}

static void check_convex(const qn_tessellation *t, int32_t max_corners)
{
    for (int32_t p = 0; p < t->polygon_count; p++) {
        assert_in_range(size_of(t, p), 3, max_corners ? max_corners : INT32_MAX);
        assert_true(polygon_area(t, p) > 0);
        for (int32_t i = 0; i < size_of(t, p); i++) {
            assert_true(turn(corner_of(t, p, i), corner_of(t, p, i + 1), corner_of(t, p, i + 2)) >= 0);
            assert_ptr_not_equal(corner_of(t, p, i), corner_of(t, p, i + 2));
        }
    }
}

static bool is_on_segment(const float *a, const float *b, const float *p)
{
    return turn(a, b, p) == 0 && (p[0] - a[0]) * (p[0] - b[0]) + (p[1] - a[1]) * (p[1] - b[1]) <= 0;
}

static bool is_on_a_contour(const drawing *d, const float *a, const float *b)
{
    for (int32_t c = 0; c < d->count; c++)
        for (int32_t i = d->offsets[c], previous = d->offsets[c + 1] - 1; i < d->offsets[c + 1]; previous = i++)
            if (is_on_segment(d->points[previous], d->points[i], a) &&
                is_on_segment(d->points[previous], d->points[i], b))
                return true;
    return false;
}

/* Exact for integers below 2^28. */
static bool is_in_circle(const qn_tessellation *t, int32_t triangle, const float *point)
{
    __extension__ __int128 sum = 0, x[3], y[3];
    for (int32_t i = 0; i < 3; i++) {
        x[i] = (int64_t)corner_of(t, triangle, i)[0] - (int64_t)point[0];
        y[i] = (int64_t)corner_of(t, triangle, i)[1] - (int64_t)point[1];
    }
    for (int32_t i = 0; i < 3; i++)
        sum += (x[i] * x[i] + y[i] * y[i]) * (x[(i + 1) % 3] * y[(i + 2) % 3] - y[(i + 1) % 3] * x[(i + 2) % 3]);
    return sum > 0;
}

/* For drawings whose points and crossings are all integers. */
static void check_delaunay(const drawing *d, const qn_tessellation *t)
{
    for (int32_t corner = 0; corner < 3 * t->polygon_count; corner++) {
        int32_t p = corner / 3, other = t->neighbours[corner];
        const float *a = corner_of(t, p, corner), *b = corner_of(t, p, corner + 1);
        if (other > p && is_in_circle(t, p, corner_of(t, other, find_edge(t, other, b, a) + 2)))
            assert_true(is_on_a_contour(d, a, b));
    }
}

/* Returns the length of the loops. */
static double check_simple(const qn_tessellation *t)
{
    double length = 0;
    int32_t *seen_in = calloc((size_t)t->point_count + 1, sizeof *seen_in);
    for (int32_t p = 0; p < t->polygon_count; p++) {
        for (int32_t i = 0; i < size_of(t, p); i++) {
            const float *a = corner_of(t, p, i), *b = corner_of(t, p, i + 1);
            int32_t *seen = &seen_in[t->corners[t->offsets[p] + i]];
            assert_int_not_equal(*seen, p + 1);
            *seen = p + 1;
            length += hypot((double)b[0] - a[0], (double)b[1] - a[1]);
        }
    }
    free(seen_in);
    return length;
}

static double check_boundary(qn_context *ctx, const drawing *d, qn_winding_rule rule, double area)
{
    qn_tessellation *t = tessellate(ctx, d, (qn_tess_def){.rule = rule, .output = QN_TESS_BOUNDARY}), *again;
    assert_near(area_in(t, -1), area, 1e-9 * area);
    double length = check_simple(t);

    float(*points)[2] = calloc((size_t)t->offsets[t->polygon_count] + 1, sizeof *points);
    for (int32_t i = 0; i < t->offsets[t->polygon_count]; i++)
        memcpy(points[i], t->points + 2 * (size_t)t->corners[i], sizeof *points);
    const qn_contours loops = {points[0], t->offsets, t->polygon_count, 2};
    assert_ok(ctx, qn_tessellate(ctx, &loops, &(qn_tess_def){.rule = QN_WINDING_POSITIVE, .normal[2] = 1}, &again));
    assert_near(area_in(again, -1), area, 1e-9 * area);
    assert_int_equal(again->source_offsets[again->point_count], again->point_count);
    free(points);
    qn_tessellation_release(again);
    qn_tessellation_release(t);
    return length;
}

static void check_outputs(qn_context *ctx, const drawing *d, qn_winding_rule rule, bool is_whole)
{
    static const qn_tess_def defs[] = {
        {.max_corners = 3},
        {.max_corners = 3, .delaunay = 1},
        {.output = QN_TESS_CONVEX},
        {.output = QN_TESS_CONVEX, .max_corners = 5, .delaunay = 1},
    };
    qn_tessellation *plain = tessellate(ctx, d, (qn_tess_def){.rule = rule});
    double area = area_in(plain, -1), length = check_boundary(ctx, d, rule, area);
    for (int32_t i = 0; i < COUNT_OF(defs); i++) {
        qn_tess_def def = defs[i];
        def.rule = rule;
        def.neighbours = 1;
        qn_tessellation *t = tessellate(ctx, d, def);
        assert_int_equal(t->point_count, plain->point_count);
        assert_near(area_in(t, -1), area, 1e-9 * area);
        assert_near(check_neighbours(t), length, 1e-9 * length);
        check_convex(t, def.max_corners);
        if (is_whole && def.delaunay && def.output == QN_TESS_TRIANGLES)
            check_delaunay(d, t);
        qn_tessellation_release(t);
    }
    qn_tessellation_release(plain);
}

typedef void drawer(drawing *d, uint64_t *seed);

static void draw_anywhere(drawing *d, uint64_t *seed)
{
    for (int32_t c = random_below(seed, 5); c >= 0; c--) {
        for (int32_t i = random_below(seed, 12); i > 0; i--) {
            float x = random_between(seed, 1, 2);
            add_point(d, x, random_between(seed, 1, 2));
        }
        close_contour(d);
    }
}

/* 360360 is a multiple of every determinant on a grid of four by four, so the crossings are integers too. */
static void draw_on_a_coarse_grid(drawing *d, uint64_t *seed)
{
    for (int32_t c = random_below(seed, 6); c >= 0; c--) {
        for (int32_t i = random_below(seed, 8); i > 0; i--) {
            int32_t cell = random_below(seed, 16), row = cell / 4;
            add_point(d, 360360 * (cell % 4), 360360 * row);
        }
        close_contour(d);
    }
}

/* Long slits that do not cross, among loose points: few of the slits are Delaunay edges. */
static void draw_slits_among_points(drawing *d, uint64_t *seed)
{
    int32_t size = 8 << random_below(seed, 8), step = size / 4;
    add_box(d, 0, 0, size, size);
    for (int32_t left = 0, right = 0; left < size && right < size;) {
        int32_t inset = random_below(seed, 2) * (left == right) * random_below(seed, step);
        ADD_CONTOUR(d, inset, left, size - inset, right);
        left += random_below(seed, step);
        right += random_below(seed, step);
    }
    for (int32_t i = random_below(seed, 300); i > 0; i--) {
        int32_t x = random_below(seed, size);
        ADD_CONTOUR(d, x, random_below(seed, size));
    }
}

static void check_many(qn_context *ctx, drawer *draw, int32_t rounds)
{
    const char *more = getenv("QUOIN_TEST_ROUNDS");
    rounds *= more ? (int32_t)strtol(more, NULL, 10) : 1;
    for (int32_t round = 0; round < rounds; round++) {
        uint64_t seed = (uint64_t)round;
        qn_winding_rule rule = (qn_winding_rule)(round % (draw == draw_slits_among_points ? 3 : 5));
        drawing *d = blank();
        draw(d, &seed);
        if (round % 4 == 0)
            for (int32_t copy = 0; copy <= (rule == QN_WINDING_ABS_GEQ_TWO); copy++)
                add_slanted_strip(d, 200, rule == QN_WINDING_NEGATIVE ? -1 : 1);
        check_outputs(ctx, d, rule, draw != draw_anywhere);
    }
}

static void every_output_covers_random_contours(void **state)
{
    check_many(*state, draw_anywhere, 200);
}

static void every_output_covers_contours_on_a_coarse_grid(void **state)
{
    check_many(*state, draw_on_a_coarse_grid, 400);
}

static void every_output_keeps_slits_and_loose_points(void **state)
{
    check_many(*state, draw_slits_among_points, 160);
}

static void delaunay_takes_the_short_diagonal(void **state)
{
    drawing *d = blank();
    ADD_CONTOUR(d, -4, 0, -1, -1, 4, 0, 1, 1);
    ADD_CONTOUR(d, 20, -4, 21, 0, 20, 4, 19, 0);
    qn_tessellation *t = tessellate(*state, d, (qn_tess_def){.delaunay = 1});
    assert_int_equal(t->polygon_count, 4);
    int32_t uses[8] = {0};
    for (int32_t i = 0; i < 12; i++)
        uses[t->corners[i]]++;
    assert_memory_equal(uses, ((int32_t[]){1, 2, 1, 2, 1, 2, 1, 2}), sizeof uses);
    qn_tessellation_release(t);
}

static void delaunay_ends_on_a_lattice(void **state)
{
    drawing *d = blank();
    add_box(d, 0, 0, 29, 29);
    for (int32_t y = 0; y < 30; y++)
        for (int32_t x = 0; x < 30; x++)
            ADD_CONTOUR(d, x, y);
    check_outputs(*state, d, QN_WINDING_ODD, true);
}

/* Rounding to integers leaves each point within one part in 2^24 of the circle, and each has seven mirror images. */
static void delaunay_is_exact_on_a_circle(void **state)
{
    drawing *d = blank();
    for (int32_t i = 0; i < 4000; i++) {
        double angle = atan(1) * i / 500;
        add_point(d, round(16777215 * cos(angle)), round(16777215 * sin(angle)));
    }
    close_contour(d);
    check_outputs(*state, d, QN_WINDING_ODD, true);
}

static void nested_contours_keep_their_polygons(void **state)
{
    for (int32_t variant = 0; variant < 4; variant++) {
        drawing *d = blank();
        add_box(d, 0, 0, 100, 10);
        add_box(d, 1, 4, 98, 1);
        if (variant & 1)
            add_slanted_strip(d, 200, 1);
        qn_tess_output output = variant & 2 ? QN_TESS_CONVEX : QN_TESS_TRIANGLES;
        qn_tessellation *t =
            tessellate(*state, d, (qn_tess_def){.rule = QN_WINDING_NONZERO, .output = output, .delaunay = 1});
        assert_near(area_in(t, 0), 902, 0);
        assert_near(area_in(t, 1), 98, 0);
        qn_tessellation_release(t);
    }
}

static int32_t count_polygons(qn_context *ctx, const drawing *d, qn_tess_def def)
{
    qn_tessellation *t = tessellate(ctx, d, def);
    int32_t count = t->polygon_count;
    qn_tessellation_release(t);
    return count;
}

static void an_l_shape_is_two_or_three_convex_polygons(void **state)
{
    drawing *d = blank();
    ADD_CONTOUR(d, 0, 0, 4, 0, 4, 2, 2, 2, 2, 4, 0, 4);
    assert_in_range(count_polygons(*state, d, (qn_tess_def){.output = QN_TESS_CONVEX}), 2, 3);
    assert_int_equal(count_polygons(*state, d, (qn_tess_def){.output = QN_TESS_CONVEX, .max_corners = 3}), 4);
}

static void a_convex_contour_stays_whole(void **state)
{
    drawing *d = blank();
    for (int32_t x = -2000; x <= 2000; x++)
        add_point(d, x, x * x);
    close_contour(d);
    assert_int_equal(count_polygons(*state, d, (qn_tess_def){.output = QN_TESS_CONVEX}), 1);
    assert_int_equal(count_polygons(*state, d, (qn_tess_def){.output = QN_TESS_CONVEX, .max_corners = 4001}), 1);
    assert_int_equal(count_polygons(*state, d, (qn_tess_def){.output = QN_TESS_CONVEX, .max_corners = 4000}), 2);
}

static void squares_that_share_part_of_an_edge_have_one_boundary(void **state)
{
    drawing *d = blank();
    add_box(d, 0, 0, 2, 2);
    add_box(d, 2, 1, 2, 2);
    assert_int_equal(count_polygons(*state, d, (qn_tess_def){.output = QN_TESS_BOUNDARY}), 1);
}

static void squares_that_share_a_corner_have_two_boundaries(void **state)
{
    drawing *d = blank();
    ADD_CONTOUR(d, 0, 0, 1, 0, 1, 1, 2, 1, 2, 2, 1, 2, 1, 1, 0, 1);
    assert_int_equal(count_polygons(*state, d, (qn_tess_def){.output = QN_TESS_BOUNDARY}), 2);
}

static void a_hole_that_touches_its_outline_is_a_clockwise_loop(void **state)
{
    drawing *d = blank();
    add_box(d, 0, 0, 4, 4);
    ADD_CONTOUR(d, 0, 0, 2, 1, 1, 2);
    qn_tessellation *t = tessellate(*state, d, (qn_tess_def){.output = QN_TESS_BOUNDARY});
    assert_int_equal(t->polygon_count, 2);
    assert_near(fmax(polygon_area(t, 0), polygon_area(t, 1)), 16, 0);
    assert_near(fmin(polygon_area(t, 0), polygon_area(t, 1)), -1.5, 0);
    qn_tessellation_release(t);
}

static void boundaries_refuse_neighbours(void **state)
{
    qn_tessellation *t;
    const qn_tess_def def = {.output = QN_TESS_BOUNDARY, .neighbours = 1};
    assert_fails(*state, try_tessellate(*state, blank(), def, &t), QN_ERROR_ARGUMENT, "no neighbours");
}

static qn_status make_every_output(qn_context *ctx, void *user)
{
    (void)user;
    drawing *d = blank();
    add_slanted_strip(d, 2000, 1);
    qn_status status = QN_OK;
    for (qn_tess_output output = 0; output <= QN_TESS_BOUNDARY && status == QN_OK; output++) {
        qn_tessellation *t = NULL;
        qn_tess_def def = {.output = output, .max_corners = 6, .delaunay = 1, .neighbours = output != QN_TESS_BOUNDARY};
        status = try_tessellate(ctx, d, def, &t);
        qn_tessellation_release(t);
    }
    return status;
}

static void a_warm_context_allocates_nothing(void **state)
{
    assert_ok(*state, make_every_output(*state, NULL));
    int64_t before = test_counter()->allocations;
    assert_ok(*state, make_every_output(*state, NULL));
    assert_int_equal(test_counter()->allocations, before);
}

static void running_out_of_memory_is_survived(void **state)
{
    (void)state;
    fail_each_allocation(make_every_output, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_output_covers_random_contours),
        TEST(every_output_covers_contours_on_a_coarse_grid),
        TEST(every_output_keeps_slits_and_loose_points),
        TEST(delaunay_takes_the_short_diagonal),
        TEST(delaunay_ends_on_a_lattice),
        TEST(delaunay_is_exact_on_a_circle),
        TEST(nested_contours_keep_their_polygons),
        TEST(an_l_shape_is_two_or_three_convex_polygons),
        TEST(a_convex_contour_stays_whole),
        TEST(squares_that_share_part_of_an_edge_have_one_boundary),
        TEST(squares_that_share_a_corner_have_two_boundaries),
        TEST(a_hole_that_touches_its_outline_is_a_clockwise_loop),
        TEST(boundaries_refuse_neighbours),
        TEST(a_warm_context_allocates_nothing),
        TEST(running_out_of_memory_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
