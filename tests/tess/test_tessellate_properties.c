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

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(random_contours_are_covered_as_their_rule_says),
        TEST(on_a_coarse_grid_where_most_things_coincide),
        TEST(where_floats_are_as_coarse_as_the_drawing),
        TEST(where_many_edges_nearly_meet),
        TEST(where_edges_nearly_overlap),
        TEST(with_coordinates_from_the_smallest_float_to_the_largest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
