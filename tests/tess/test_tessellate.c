/* The tessellator over plain arrays, by values that can be worked out by hand. */
#include "support/support.h"

#define FLAT(points, ...) \
    (&(qn_contours){points, (const int32_t[]){0, __VA_ARGS__}, COUNT_OF(((const int32_t[]){__VA_ARGS__})), 2})

/* Two counter-clockwise squares of area 4 that share 1, and a clockwise one of area 2 on its own. */
static const float squares[] = {0, 0, 2, 0, 2, 2, 0, 2, 1, 1, 3, 1, 3, 3, 1, 3, 5, 0, 5, 2, 6, 2, 6, 0};

static qn_tessellation *tessellate(qn_context *ctx, const qn_contours *contours, qn_tess_def def)
{
    qn_tessellation *made;
    assert_ok(ctx, qn_tessellate(ctx, contours, &def, &made));
    return made;
}

static double coordinate(const qn_tessellation *made, int32_t corner, int32_t axis)
{
    return axis < made->dimensions ? made->points[made->dimensions * made->corners[corner] + axis] : 0;
}

/* Of a triangle, about the normal. */
static double area_at(const qn_tessellation *made, int32_t triangle)
{
    double sides[2][3], area = 0;
    for (int32_t i = 0; i < 6; i++)
        sides[i / 3][i % 3] = coordinate(made, 3 * triangle + 1 + i / 3, i % 3) - coordinate(made, 3 * triangle, i % 3);
    for (int32_t i = 0; i < 3; i++)
        area += made->normal[i] *
                (sides[0][(i + 1) % 3] * sides[1][(i + 2) % 3] - sides[0][(i + 2) % 3] * sides[1][(i + 1) % 3]);
    return area / 2;
}

/* Of the triangles in one contour, or in all for -1. None may be empty or face backwards. */
static double area_in(qn_context *ctx, const qn_contours *contours, qn_tess_def def, int32_t contour)
{
    qn_tessellation *made = tessellate(ctx, contours, def);
    double sum = 0;
    for (int32_t i = 0; i < made->polygon_count; i++) {
        assert_true(area_at(made, i) > 0);
        sum += contour < 0 || made->contours[i] == contour ? area_at(made, i) : 0;
    }
    qn_tessellation_release(made);
    return sum;
}

static void assert_normal(qn_context *ctx, const qn_contours *contours, qn_tess_def def, const float *wanted)
{
    qn_tessellation *made = tessellate(ctx, contours, def);
    assert_vector(made->normal, wanted[0], wanted[1], wanted[2]);
    qn_tessellation_release(made);
}

static void each_rule_keeps_its_winding_numbers(void **state)
{
    const double areas[] = {8, 9, 7, 2, 1};
    for (qn_winding_rule rule = QN_WINDING_ODD; rule <= QN_WINDING_ABS_GEQ_TWO; rule++)
        assert_near(area_in(*state, FLAT(squares, 4, 8, 12), (qn_tess_def){.rule = rule}, -1), areas[rule], 0);
}

static void a_forced_orientation_turns_every_contour(void **state)
{
    qn_tess_def def = {.rule = QN_WINDING_POSITIVE, .orientation = QN_COUNTER_CLOCKWISE};
    assert_near(area_in(*state, FLAT(squares, 4, 8, 12), def, -1), 9, 0);
    def.orientation = QN_CLOCKWISE;
    assert_near(area_in(*state, FLAT(squares, 4, 8, 12), def, -1), 0, 0);
    def.rule = QN_WINDING_NEGATIVE;
    assert_near(area_in(*state, FLAT(squares, 4, 8, 12), def, -1), 9, 0);
}

static void a_given_normal_says_which_way_is_positive(void **state)
{
    const qn_tess_def def = {.rule = QN_WINDING_POSITIVE, .normal = {0, 0, -5}};
    assert_near(area_in(*state, FLAT(squares, 4, 8, 12), def, -1), 2, 0);
    assert_normal(*state, FLAT(squares, 4, 8, 12), def, (float[]){0, 0, -1});
}

static void a_found_normal_makes_the_total_area_positive(void **state)
{
    assert_normal(*state, FLAT(squares, 4, 8, 12), (qn_tess_def){0}, (float[]){0, 0, 1});
    assert_normal(*state, FLAT(squares + 16, 4), (qn_tess_def){0}, (float[]){0, 0, -1});
}

static void contours_may_lie_in_any_plane(void **state)
{
    for (int32_t axis = 0; axis < 3; axis++) {
        float points[12][3], normal[3] = {0};
        for (int32_t i = 0; i < 12; i++) {
            points[i][axis] = 5 * squares[2 * i];
            points[i][(axis + 1) % 3] = 4 * squares[2 * i + 1];
            points[i][(axis + 2) % 3] = 3 * squares[2 * i + 1] + 100;
        }
        normal[(axis + 1) % 3] = -0.6F;
        normal[(axis + 2) % 3] = 0.8F;
        const qn_contours contours = {points[0], (const int32_t[]){0, 4, 8, 12}, 3, 3};
        assert_near(area_in(*state, &contours, (qn_tess_def){.rule = QN_WINDING_POSITIVE}, -1), 7 * 25, 1e-4);
        assert_normal(*state, &contours, (qn_tess_def){0}, normal);
    }
}

static void a_crossing_comes_from_every_edge_that_meets_there(void **state)
{
    /* Edges 0-1, 2-3 and 4-5 pass the origin after a quarter, a half and three quarters of their length. */
    const float fan[] = {-1, 0, 3, 0, 2, 2, -2, -2, 0, -3, 0, 1};
    const float weights[] = {3, 1, 2, 2, 1, 3};
    qn_tessellation *made = tessellate(*state, FLAT(fan, 6), (qn_tess_def){0});
    assert_int_equal(made->point_count, 7);
    assert_memory_equal(made->points, fan, sizeof fan);
    assert_true(made->points[12] == 0 && made->points[13] == 0);
    assert_int_equal(made->source_offsets[7], 12);
    for (int32_t i = 0; i < 6; i++) {
        assert_true(made->source_offsets[i + 1] == i + 1 && made->sources[i] == i && made->weights[i] == 1);
        assert_near(made->weights[6 + i], weights[made->sources[6 + i]] / 12, 1e-7);
    }
    qn_tessellation_release(made);
}

static void points_that_coincide_come_from_the_first(void **state)
{
    const float halves[] = {0, 0, 1, 0, 1, 1, 1, 1, 0, 1, 0, 0};
    qn_tessellation *made = tessellate(*state, FLAT(halves, 3, 6), (qn_tess_def){0});
    assert_int_equal(made->point_count, 4);
    assert_memory_equal(made->sources, ((int32_t[]){0, 1, 2, 4}), sizeof(int32_t[4]));
    qn_tessellation_release(made);
}

static void a_polygon_names_the_innermost_contour_round_it(void **state)
{
    const float nested[] = {2, 2, 4, 2, 4, 4, 2, 4, 0, 0, 6, 0, 6, 6, 0, 6, 1, 1, 5, 1, 5, 5, 1, 5};
    const double areas[] = {4, 20, 12};
    for (int32_t contour = 0; contour < 3; contour++)
        assert_near(area_in(*state, FLAT(nested, 4, 8, 12), (qn_tess_def){.rule = QN_WINDING_NONZERO}, contour),
                    areas[contour], 0);
}

static void a_lone_point_is_used_only_if_it_is_inside(void **state)
{
    const float points[] = {0, 0, 4, 0, 4, 4, 0, 4, 9, 9, 1, 2, 4, 1};
    qn_tessellation *made = tessellate(*state, FLAT(points, 4, 5, 6, 7), (qn_tess_def){0});
    assert_int_equal(made->point_count, 6);
    assert_int_equal(made->polygon_count, 5);
    assert_true(made->sources[4] == 5 && made->sources[5] == 6);
    qn_tessellation_release(made);
}

static void contours_with_no_area_give_nothing(void **state)
{
    const qn_contours *const empty[] = {&(qn_contours){.dimensions = 2}, FLAT(squares, 0, 0), FLAT(squares, 1, 3)};
    for (int32_t i = 0; i < COUNT_OF(empty); i++) {
        qn_tessellation *made;
        assert_ok(*state, qn_tessellate(*state, empty[i], NULL, &made));
        assert_int_equal(made->point_count + made->polygon_count + made->offsets[0], 0);
        qn_tessellation_release(made);
    }
}

static void assert_refused(qn_context *ctx, const qn_contours *contours, qn_tess_def def, const char *words)
{
    assert_fails(ctx, qn_tessellate(ctx, contours, &def, &(qn_tessellation *){NULL}), QN_ERROR_ARGUMENT, words);
}

static void bad_input_is_named(void **state)
{
    assert_refused(*state, &(qn_contours){.dimensions = 4}, (qn_tess_def){0}, "dimensions");
    assert_refused(*state, FLAT(squares, 4, 3), (qn_tess_def){0}, "offsets[2]");
    assert_refused(*state, FLAT(NULL, 4), (qn_tess_def){0}, "no points");
    assert_refused(*state, FLAT(squares, 4), (qn_tess_def){.rule = 5}, "rule");
    assert_refused(*state, FLAT(squares, 4), (qn_tess_def){.max_corners = 2}, "max_corners");
    assert_refused(*state, FLAT(squares, 4), (qn_tess_def){.normal = {NAN}}, "normal");
    const float far[] = {0, 0, 1, 0, 1, INFINITY};
    assert_fails(*state, qn_tessellate(*state, FLAT(far, 3), NULL, &(qn_tessellation *){NULL}), QN_ERROR_GEOMETRY,
                 "point 2");
}

static qn_status fill_scribble(qn_context *ctx, void *user)
{
    (void)user;
    float points[400];
    uint64_t seed = 1;
    for (int32_t i = 0; i < COUNT_OF(points); i++)
        points[i] = random_between(&seed, 0, 1);
    qn_tessellation *made = NULL;
    qn_status status = qn_tessellate(ctx, FLAT(points, 150, 200), NULL, &made);
    qn_tessellation_release(made);
    return status;
}

static void a_warm_context_allocates_nothing(void **state)
{
    int64_t warm = 0;
    for (int32_t round = 0; round < 6; round++) {
        assert_ok(*state, fill_scribble(*state, NULL));
        warm = round < 3 ? test_counter()->allocations : warm;
    }
    assert_int_equal(test_counter()->allocations, warm);
}

static void running_out_of_memory_is_survived(void **state)
{
    (void)state;
    fail_each_allocation(fill_scribble, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_rule_keeps_its_winding_numbers),
        TEST(a_forced_orientation_turns_every_contour),
        TEST(a_given_normal_says_which_way_is_positive),
        TEST(a_found_normal_makes_the_total_area_positive),
        TEST(contours_may_lie_in_any_plane),
        TEST(a_crossing_comes_from_every_edge_that_meets_there),
        TEST(points_that_coincide_come_from_the_first),
        TEST(a_polygon_names_the_innermost_contour_round_it),
        TEST(a_lone_point_is_used_only_if_it_is_inside),
        TEST(contours_with_no_area_give_nothing),
        TEST(bad_input_is_named),
        TEST(a_warm_context_allocates_nothing),
        TEST(running_out_of_memory_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
