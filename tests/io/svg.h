/* What the tests of reading SVG share. */
#pragma once

#include "io/read_back.h"

#define SVG(body) "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 100 50' overflow='visible'>" body "</svg>"
#define SQUARE(attributes) "<rect width='10' height='10' " attributes "/>"
#define PI 3.14159265358979

#define assert_area(body, wanted) assert_near(area_of(read_string(*state, "a.svg", SVG(body))) / (wanted), 1, 0.002)
#define assert_blank(body) assert_int_equal(mesh_in(read_string(*state, "a.svg", SVG(body))).prim_count, 0)
#define assert_refused(text, status, words) assert_unreadable(*state, "a.svg", text, status, words)

/* In the file's coordinates, where Y points down. */
#define assert_spans(body, left, top, right, bottom)                                      \
    do {                                                                                  \
        qn_box box = bounds_of(*state, SVG(body));                                        \
        assert_near(fabsf(box.min[0] - (left)) + fabsf(box.max[1] + (top)), 0, 0.05);     \
        assert_near(fabsf(box.max[0] - (right)) + fabsf(box.min[1] + (bottom)), 0, 0.05); \
    } while (0)

#define assert_color(body, r, g, b) \
    assert_vector(value_in(read_string(*state, "a.svg", SVG(body)), QN_PRIM, "Cd", 0).data, r, g, b)

static inline qn_box bounds_of(qn_context *ctx, const char *file)
{
    qn_box box;
    assert_ok(ctx, qn_snapshot_bounds(ctx, read_string(ctx, "a.svg", file), &box));
    return box;
}
