/* Random contours, against winding numbers that are counted by brute force. */
#include "support/support.h"

enum { MOST_POINTS = 400, MOST_CONTOURS = 12 };

typedef struct drawing {
    float points[MOST_POINTS][2];
    int32_t offsets[MOST_CONTOURS + 1];
    int32_t count;
} drawing;

typedef void point_maker(uint64_t *seed, int32_t index, float point[2]);

static void anywhere(uint64_t *seed, int32_t index, float point[2])
{
    (void)index;
    point[0] = random_between(seed, -1, 1);
    point[1] = random_between(seed, -1, 1);
}

static void on_a_coarse_grid(uint64_t *seed, int32_t index, float point[2])
{
    (void)index;
    point[0] = (float)random_below(seed, 6);
    point[1] = (float)random_below(seed, 6);
}

/* Each float is a cell here, so rounding moves every crossing a long way. */
static void among_few_floats(uint64_t *seed, int32_t index, float point[2])
{
    (void)index;
    point[0] = 0x1p24F - 12 + (float)random_below(seed, 24);
    point[1] = 0x1p23F + (float)random_below(seed, 16);
}

/* Every edge passes within rounding of one point. */
static void through_one_point(uint64_t *seed, int32_t index, float point[2])
{
    uint64_t shared = *seed + (uint64_t)(index / 2);
    double angle = random_between(&shared, 0, 3), reach = index % 2 ? -1 : 0.7;
    point[0] = (float)(0.3 + reach * cos(angle));
    point[1] = (float)(reach * sin(angle));
}

/* One triangle, traced again and again with errors of a unit in the last place. */
static void nearly_retraced(uint64_t *seed, int32_t index, float point[2])
{
    static const float corners[3][2] = {{-0.7F, -0.9F}, {0.9F, 0.1F}, {-0.3F, 0.8F}};
    for (int32_t axis = 0; axis < 2; axis++)
        point[axis] = corners[index % 3][axis] + 0x1p-24F * (float)random_below(seed, 5);
}

static void of_every_size(uint64_t *seed, int32_t index, float point[2])
{
    anywhere(seed, index, point);
    for (int32_t axis = 0; axis < 2; axis++)
        point[axis] = ldexpf(point[axis], random_below(seed, 277) - 149);
}

static drawing draw(uint64_t *seed, point_maker *make, int32_t longest)
{
    drawing d = {.count = 1 + random_below(seed, 5)};
    for (int32_t c = 0; c < d.count; c++)
        d.offsets[c + 1] = d.offsets[c] + random_below(seed, longest + 1);
    for (int32_t i = 0; i < d.offsets[d.count]; i++)
        make(seed, i, d.points[i]);
    return d;
}

static long double area(const float *a, const float *b, long double x, long double y)
{
    return ((long double)b[0] - a[0]) * (y - a[1]) - ((long double)b[1] - a[1]) * (x - a[0]);
}

static int32_t crossing(const float *a, const float *b, double x, double y)
{
    if ((a[1] <= y) == (b[1] <= y))
        return 0;
    return (area(a, b, x, y) > 0) == (b[1] > a[1]) ? (b[1] > a[1] ? 1 : -1) : 0;
}

/* Returns false if the place is so near an edge that rounding may have moved the edge past it. */
static bool winding_at(const drawing *d, double x, double y, double margin, int32_t *winding)
{
    *winding = 0;
    for (int32_t c = 0; c < d->count; c++) {
        for (int32_t i = d->offsets[c], previous = d->offsets[c + 1] - 1; i < d->offsets[c + 1]; previous = i++) {
            const float *a = d->points[previous], *b = d->points[i];
            if (fabsl(area(a, b, x, y)) < margin * hypot((double)b[0] - a[0], (double)b[1] - a[1]))
                return false;
            *winding += crossing(a, b, x, y);
        }
    }
    return true;
}

static int32_t cover_at(const qn_tessellation *t, double x, double y)
{
    int32_t cover = 0;
    for (int32_t p = 0; p < t->polygon_count; p++)
        for (int32_t i = t->offsets[p], previous = t->offsets[p + 1] - 1; i < t->offsets[p + 1]; previous = i++)
            cover += crossing(t->points + 2 * t->corners[previous], t->points + 2 * t->corners[i], x, y);
    return cover;
}

static void check_sources(const drawing *d, const qn_tessellation *t, double margin)
{
    for (int32_t i = 0; i < t->point_count; i++) {
        double sum[3] = {0};
        for (int32_t k = t->source_offsets[i]; k < t->source_offsets[i + 1]; k++) {
            sum[0] += (double)t->weights[k] * (d->points[t->sources[k]][0] - (double)t->points[2 * i]);
            sum[1] += (double)t->weights[k] * (d->points[t->sources[k]][1] - (double)t->points[2 * i + 1]);
            sum[2] += t->weights[k];
        }
        assert_near(hypot(sum[0], sum[1]), 0, margin);
        assert_near(sum[2], 1, 1e-5);
    }
}

static void check(qn_context *ctx, uint64_t *seed, const drawing *d, qn_winding_rule rule, bool has_range)
{
    qn_tessellation *t;
    const qn_contours contours = {d->points[0], d->offsets, d->count, 2};
    assert_ok(ctx, qn_tessellate(ctx, &contours, &(qn_tess_def){.rule = rule, .normal = {0, 0, 1}}, &t));
    double low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY}, largest = 0;
    for (int32_t i = 0; i < 2 * d->offsets[d->count]; i++) {
        low[i % 2] = fmin(low[i % 2], d->points[i / 2][i % 2]);
        high[i % 2] = fmax(high[i % 2], d->points[i / 2][i % 2]);
        largest = fmax(largest, fabsf(d->points[i / 2][i % 2]));
    }
    check_sources(d, t, 0x1p-21 * largest);
    for (const int32_t *c = t->corners; has_range && c < t->corners + 3 * t->polygon_count; c += 3)
        assert_true(area(t->points + 2 * c[0], t->points + 2 * c[1], t->points[2 * c[2]], t->points[2 * c[2] + 1]) > 0);
    for (int32_t p = 0; p < t->polygon_count; p++)
        assert_in_range(t->contours[p], 0, d->count - 1);

    for (int32_t sample = 0; sample < 40 && t->point_count + d->offsets[d->count] > 0; sample++) {
        double x = low[0] + (high[0] - low[0]) * random_between(seed, 0, 1),
               y = low[1] + (high[1] - low[1]) * random_between(seed, 0, 1);
        int32_t w, cover = cover_at(t, x, y);
        assert_in_range(cover, 0, 1);
        if (winding_at(d, x, y, 0x1p-22 * largest, &w))
            assert_int_equal(cover, ((bool[]){w % 2 != 0, w != 0, w > 0, w < 0, abs(w) >= 2}[rule]));
    }
    qn_tessellation_release(t);
}

static void check_many(qn_context *ctx, point_maker *make, int32_t rounds, int32_t longest)
{
    const char *more = getenv("QUOIN_TEST_ROUNDS");
    rounds *= more ? (int32_t)strtol(more, NULL, 10) : 1;
    for (int32_t round = 0; round < rounds; round++) {
        uint64_t seed = (uint64_t)round;
        drawing d = draw(&seed, make, longest);
        check(ctx, &seed, &d, (qn_winding_rule)(round % 5), make == on_a_coarse_grid || make == among_few_floats);
    }
}

static void random_contours_are_covered_as_their_rule_says(void **state)
{
    check_many(*state, anywhere, 500, 8);
    check_many(*state, anywhere, 20, 60);
}

static void on_a_coarse_grid_where_most_things_coincide(void **state)
{
    check_many(*state, on_a_coarse_grid, 2000, 6);
    check_many(*state, on_a_coarse_grid, 100, 50);
}

static void where_floats_are_as_coarse_as_the_drawing(void **state)
{
    check_many(*state, among_few_floats, 500, 8);
    check_many(*state, among_few_floats, 30, 50);
}

static void where_many_edges_nearly_meet(void **state)
{
    check_many(*state, through_one_point, 100, 16);
}

static void where_edges_nearly_overlap(void **state)
{
    check_many(*state, nearly_retraced, 100, 15);
}

static void with_coordinates_from_the_smallest_float_to_the_largest(void **state)
{
    check_many(*state, of_every_size, 100, 6);
}

static qn_tessellation *tessellate(qn_context *ctx, const float *points, const int32_t *offsets, int32_t count,
                                   qn_winding_rule rule)
{
    qn_tessellation *t;
    assert_ok(ctx, qn_tessellate(ctx, &(qn_contours){points, offsets, count, 2},
                                 &(qn_tess_def){.rule = rule, .normal = {0, 0, 1}}, &t));
    return t;
}

static double area_owned_by(const qn_tessellation *t, int32_t contour)
{
    long double sum = 0;
    for (int32_t p = 0; p < t->polygon_count; p++) {
        const int32_t *c = t->corners + 3 * p;
        if (t->contours[p] == contour)
            sum += area(t->points + 2 * c[0], t->points + 2 * c[1], t->points[2 * c[2]], t->points[2 * c[2] + 1]);
    }
    return (double)sum / 2;
}

static void what_lies_between_holes_that_touch_belongs_to_the_outline(void **state)
{
    const float points[] = {-9, -9, 9, -9, 9, 9, -9, 9, 0, 0, -2, 2, 2, 2, 0, 0, 2, -2, -2, -2};
    qn_tessellation *t = tessellate(*state, points, (int32_t[]){0, 4, 7, 10}, 3, QN_WINDING_ODD);
    assert_near(area_owned_by(t, 0), 18 * 18 - 8, 0);
    qn_tessellation_release(t);
}

static void each_brick_of_a_wall_owns_its_area(void **state)
{
    for (uint64_t round = 0; round < 300; round++) {
        uint64_t seed = round;
        drawing d = {0};
        int32_t widths[MOST_CONTOURS], first = random_below(&seed, MOST_CONTOURS), step = round % 2 ? 5 : 7;
        for (int32_t i = 0, x = 0; i < MOST_CONTOURS; i++) {
            int32_t brick = (first + step * i) % MOST_CONTOURS, row = i / 4;
            x = (i % 4 ? x : 0) + (random_below(&seed, 4) == 0);
            widths[brick] = 1 + random_below(&seed, 6);
            for (int32_t corner = 0; corner < 4; corner++) {
                d.points[4 * brick + corner][round / 2 % 2] = (float)(x + (corner == 1 || corner == 2) * widths[brick]);
                d.points[4 * brick + corner][1 - round / 2 % 2] = (float)(row + (corner >= 2));
            }
            x += widths[brick];
            d.offsets[i + 1] = 4 * (i + 1);
        }
        qn_tessellation *t = tessellate(*state, d.points[0], d.offsets, MOST_CONTOURS, QN_WINDING_ODD);
        for (int32_t brick = 0; brick < MOST_CONTOURS; brick++)
            assert_near(area_owned_by(t, brick), widths[brick], 0);
        qn_tessellation_release(t);
    }
}

enum { TANGLE_POINTS = 4000 };

/* Opposite sectors, which fill half of the unit disc. Each long edge crosses all the others near the middle. */
static void thousands_of_edges_through_one_place_make_one_crossing(void **state)
{
    static float points[TANGLE_POINTS][2];
    for (int32_t i = 0; i < TANGLE_POINTS; i++) {
        int32_t line = i / 2;
        double angle = 0.01 + 2 * M_PI * line / TANGLE_POINTS, reach = (i + line) % 2 ? -1 : 1;
        points[i][0] = (float)(0.3 + reach * cos(angle));
        points[i][1] = (float)(0.2 + reach * sin(angle));
    }
    static int32_t offsets[TANGLE_POINTS / 4 + 1];
    for (int32_t i = 0; i < COUNT_OF(offsets); i++)
        offsets[i] = 4 * i;
    qn_tessellation *t = tessellate(*state, points[0], offsets, TANGLE_POINTS / 4, QN_WINDING_ODD);
    assert_int_equal(t->point_count, TANGLE_POINTS + 1);
    assert_int_equal(t->polygon_count, TANGLE_POINTS / 2);
    qn_tessellation_release(t);
}

static void an_outline_traced_hundreds_of_times_with_noise_keeps_its_area(void **state)
{
    float points[4 * 250][2];
    uint64_t seed = 1;
    for (int32_t i = 0; i < COUNT_OF(points); i++) {
        static const float corners[4][2] = {{0.6F, 0.8F}, {-0.8F, 0.6F}, {-0.6F, -0.8F}, {0.8F, -0.6F}};
        for (int32_t axis = 0; axis < 2; axis++)
            points[i][axis] = corners[i % 4][axis] + 0x1p-24F * (float)random_below(&seed, 14);
    }
    qn_tessellation *t = tessellate(*state, points[0], (int32_t[]){0, COUNT_OF(points)}, 1, QN_WINDING_NONZERO);
    assert_near(area_owned_by(t, 0), 2, 1e-5);
    qn_tessellation_release(t);
}

static void far_too_many_crossings_are_refused_before_they_are_found(void **state)
{
    static float points[100000][2];
    uint64_t seed = 1;
    for (int32_t i = 0; i < COUNT_OF(points); i++)
        anywhere(&seed, i, points[i]);
    const qn_contours contours = {points[0], (int32_t[]){0, COUNT_OF(points)}, 1, 2};
    qn_tessellation *t;
    assert_fails(*state, qn_tessellate(*state, &contours, NULL, &t), QN_ERROR_LIMIT, "judging by a sample");
}

enum { SHAPES = 100 };

typedef struct shapes {
    drawing drawings[SHAPES];
    qn_contours contours[SHAPES];
    qn_tessellation *results[SHAPES];
} shapes;

static shapes *draw_shapes(void)
{
    static shapes s;
    uint64_t seed = 1;
    for (int32_t i = 0; i < SHAPES; i++) {
        s.drawings[i] = draw(&seed, anywhere, 6);
        s.contours[i] = (qn_contours){s.drawings[i].points[0], s.drawings[i].offsets, s.drawings[i].count, 2};
    }
    return &s;
}

static void a_batch_gives_what_single_calls_give(void **state)
{
    shapes *s = draw_shapes();
    assert_ok(*state, qn_tessellate_many(*state, s->contours, SHAPES, NULL, s->results));
    for (int32_t i = 0; i < SHAPES; i++) {
        qn_tessellation *single, *batched = s->results[i];
        assert_ok(*state, qn_tessellate(*state, &s->contours[i], NULL, &single));
        assert_int_equal(batched->point_count, single->point_count);
        assert_int_equal(batched->polygon_count, single->polygon_count);
        assert_memory_equal(batched->points, single->points, (size_t)single->point_count * sizeof(float[2]));
        assert_memory_equal(batched->corners, single->corners, (size_t)single->polygon_count * sizeof(int32_t[3]));
        qn_tessellation_release(single);
        qn_tessellation_release(batched);
    }
}

static void a_batch_that_fails_names_its_first_bad_shape_and_keeps_nothing(void **state)
{
    shapes *s = draw_shapes();
    s->contours[41].dimensions = s->contours[42].dimensions = s->contours[90].dimensions = 7;
    assert_fails(*state, qn_tessellate_many(*state, s->contours, SHAPES, NULL, s->results), QN_ERROR_ARGUMENT,
                 "shape 41: contours have");
    assert_null(s->results[0]);
    qn_context_set_cancelled(*state, 1);
    assert_fails(*state, qn_tessellate_many(*state, s->contours, 40, NULL, s->results), QN_ERROR_CANCELLED,
                 "cancelled");
}

static qn_status run_batch(qn_context *ctx, void *user)
{
    shapes *s = user;
    qn_status status = qn_tessellate_many(ctx, s->contours, 10, NULL, s->results);
    for (int32_t i = 0; i < 10; i++)
        qn_tessellation_release(s->results[i]);
    return status;
}

static void a_batch_survives_running_out_of_memory(void **state)
{
    (void)state;
    fail_each_allocation(run_batch, draw_shapes());
}

static void a_warm_batch_of_glyphs_allocates_nothing(void **state)
{
    shapes *s = draw_shapes();
    const float points[] = {0, 0, 9, 0, 9, 9, 0, 9, 3, 3, 4, 6, 6, 4};
    const int32_t offsets[] = {0, 4, 7};
    for (int32_t i = 0; i < 10; i++)
        s->contours[i] = (qn_contours){points, offsets, 2, 2};
    assert_ok(*state, run_batch(*state, s));
    int64_t allocations = test_counter()->allocations;
    assert_ok(*state, run_batch(*state, s));
    assert_int_equal(test_counter()->allocations, allocations);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(random_contours_are_covered_as_their_rule_says),
        TEST(on_a_coarse_grid_where_most_things_coincide),
        TEST(where_floats_are_as_coarse_as_the_drawing),
        TEST(where_many_edges_nearly_meet),
        TEST(where_edges_nearly_overlap),
        TEST(with_coordinates_from_the_smallest_float_to_the_largest),
        TEST(what_lies_between_holes_that_touch_belongs_to_the_outline),
        TEST(each_brick_of_a_wall_owns_its_area),
        TEST(thousands_of_edges_through_one_place_make_one_crossing),
        TEST(an_outline_traced_hundreds_of_times_with_noise_keeps_its_area),
        TEST(far_too_many_crossings_are_refused_before_they_are_found),
        TEST(a_batch_gives_what_single_calls_give),
        TEST(a_batch_that_fails_names_its_first_bad_shape_and_keeps_nothing),
        TEST(a_batch_survives_running_out_of_memory),
        TEST(a_warm_batch_of_glyphs_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
