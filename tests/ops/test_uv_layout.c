/* uv_project and uv_unwrap. */
#include "support/cook.h"

#include <stdio.h>

#define AS_LAYOUT                                                                                           \
    " | triangulate() | split_points() | wrangle(over: \"vertex\", code: \"setpointattrib(0, 'P', @ptnum, " \
    "set(u@uv.x, u@uv.y, 0));\")"
#define ROCK "icosphere(level: 4) | wrangle(code: \"@P *= 0.5 + noise(@P * 2) + 0.06 * rand(@ptnum);\")"

static const float *uvs_of(const qn_snapshot *geo)
{
    return values_of(geo, QN_VERTEX, "uv", QN_FLOAT2);
}

static void assert_same_uvs(qn_context *ctx, const char *graph, const char *wanted_graph, int32_t vertices)
{
    const float *got = uvs_of(cook(ctx, graph)), *wanted = uvs_of(cook(ctx, wanted_graph));
    for (int32_t i = 0; i < 2 * vertices; i++)
        assert_near(got[i], wanted[i], 1e-5);
}

static void fitted_projections_match_the_generators_at_seams_and_poles(void **state)
{
    assert_same_uvs(*state, "grid(size: {3, 7}, center: 5, uv: false) | uv_project()", "grid()", 400);
    assert_same_uvs(*state,
                    "sphere(radius: 3, center: 1, rows: 4, columns: 8, uv: false) | uv_project(type: \"spherical\")",
                    "sphere(rows: 4, columns: 8)", 112);
    assert_same_uvs(*state, "tube(height: 5, caps: false, uv: false) | uv_project(type: \"cylindrical\")",
                    "tube(caps: false)", 128);
}

static void a_pole_is_found_far_from_the_origin(void **state)
{
    const qn_snapshot *geo =
        cook(*state, "sphere(radius: 0.37, rows: 2, columns: 4) | transform(rotate: {0, 0, -45}, "
                     "translate: {100.3, 7.7, 33.3}) | uv_project(type: \"spherical\", axis: {1, 1, 0})");
    const float *uvs = uvs_of(geo);
    for (int32_t v = 0; v < 24; v++)
        assert_near(uvs[2 * v], uvs[2 * (v / 3 * 3 + (v + 1) % 3)], 0.251);
}

static void a_projection_can_be_placed_and_named(void **state)
{
    const qn_snapshot *geo =
        cook(*state, "polygon(points: {{1, 2, 0}, {5, 2, 0}, {1, 4, 0}}) | uv_project(origin: {1, 2, 0}, size: {4, 2, "
                     "1}, scale: {2, 4}, angle: 90, offset: {10, 0}, name: \"uv2\")");
    const float *uv = values_of(geo, QN_VERTEX, "uv2", QN_FLOAT2), wanted[] = {8, 1, 8, 3, 4, 1};
    assert_memory_equal(uv, wanted, sizeof wanted);
    assert_false(has_attrib(geo, QN_VERTEX, "uv"));
    assert_cook_fails(*state, "box() | uv_project(name: \"P\")", QN_ERROR_ARGUMENT, "'P' cannot hold");
}

typedef struct layout {
    double area;    /* in the UV plane */
    double stretch; /* the mean share by which an edge is longer or shorter than it should be */
    double scale;
    int32_t flips;
} layout;

static layout measure_layout(qn_context *ctx, const char *graph)
{
    char text[600];
    (void)snprintf(text, sizeof text, "%s | triangulate()", graph);
    const qn_snapshot *geo = cook(ctx, text);
    qn_mesh mesh;
    qn_snapshot_mesh(geo, &mesh);
    layout found = {0};
    for (const float *uv = uvs_of(geo), *end = uv + 6 * mesh.prim_count; uv < end; uv += 6) {
        double area =
            ((double)uv[2] - uv[0]) * ((double)uv[5] - uv[1]) - ((double)uv[3] - uv[1]) * ((double)uv[4] - uv[0]);
        found.area += area / 2;
        found.flips += !(area > 0);
    }
    found.scale = sqrt(found.area / area_of(geo));
    for (int32_t v = 0; v < 3 * mesh.prim_count; v++) {
        int32_t next = v % 3 == 2 ? v - 2 : v + 1;
        const float *a = mesh.positions + 3 * mesh.vertex_points[v], *b = mesh.positions + 3 * mesh.vertex_points[next],
                    *uv = uvs_of(geo);
        double flat = hypotf(uv[2 * v] - uv[2 * next], uv[2 * v + 1] - uv[2 * next + 1]);
        found.stretch += fabs(flat / found.scale / hypotf(hypotf(a[0] - b[0], a[1] - b[1]), a[2] - b[2]) - 1) /
                         (3 * mesh.prim_count);
    }
    return found;
}

static void tiles_are_in_world_units_and_never_mirrored(void **state)
{
    static const char *const graphs[] = {"box(size: {6, 3, 4}, center: 7) | uv_project(type: \"box\", size: 2)",
                                         "icosphere(level: 1) | uv_project(type: \"face\", size: 2)"};
    for (int32_t i = 0; i < COUNT_OF(graphs); i++) {
        layout found = measure_layout(*state, graphs[i]);
        assert_int_equal(found.flips, 0);
        assert_near(found.scale, 0.5, 1e-5);
        assert_near(found.stretch, 0, 1e-5);
    }
    assert_int_equal(measure_layout(*state, "tube() | uv_project(type: \"cylindrical\")").flips, 0);
}

static void assert_sound(qn_context *ctx, const char *shape, double least_area, double most_stretch)
{
    char text[600];
    (void)snprintf(text, sizeof text, "%s | uv_unwrap()", shape);
    layout found = measure_layout(ctx, text);
    if (found.flips > 0 || found.area < least_area || found.stretch > most_stretch)
        fail_msg("%s: %d flips, area %g, stretch %g", shape, found.flips, found.area, found.stretch);
    (void)snprintf(text, sizeof text, "%s | uv_unwrap()" AS_LAYOUT, shape);
    qn_box bounds;
    assert_ok(ctx, qn_snapshot_bounds(ctx, cook(ctx, text), &bounds));
    assert_true(bounds.min[0] >= 0 && bounds.min[1] >= 0 && bounds.max[0] <= 1 && bounds.max[1] <= 1);
    (void)snprintf(text, sizeof text, "%s | uv_unwrap()" AS_LAYOUT " | tessellate(rule: \"abs_geq_two\")", shape);
    assert_near(area_of(cook(ctx, text)), 0, 1e-7);
}

static void what_can_be_unrolled_is_not_stretched(void **state)
{
    assert_sound(*state, "grid()", 0.98, 1e-4);
    assert_sound(*state, "box()", 0.6, 1e-4);
    assert_sound(*state, "box(size: 1e-12)", 0.6, 1e-4);
    assert_sound(*state, "tube(rows: 5, height: 3)", 0.55, 2e-3);
    assert_sound(*state, "grid(size: {200, 1}, rows: 1, columns: 200)", 0.5, 1e-3);
    assert_sound(*state, "icosphere(level: 3) | split_points()", 0.35, 1e-3);
}

static void curved_and_rough_surfaces_fill_half_the_square(void **state)
{
    assert_sound(*state, "sphere()", 0.5, 0.05);
    assert_sound(*state, "torus()", 0.5, 0.05);
    assert_sound(*state, ROCK, 0.45, 0.1);
}

static void ramps_and_tangles_are_cut_until_nothing_overlaps(void **state)
{
    assert_sound(*state,
                 "grid(rows: 2, columns: 90) | wrangle(code: \"@P = set((2 + @P.z) * cos(@P.x * 20), @P.x, (2 + @P.z) "
                 "* sin(@P.x * 20));\")",
                 0.4, 0.02);
    assert_sound(*state, "sphere(rows: 9, columns: 9) | wrangle(code: \"@P = rand(@ptnum);\")", 0.3, 0.5);
    assert_sound(*state, "merge(box(), box(center: {1, 1, 0}), box()) | fuse()", 0.5, 1e-4);
    assert_sound(*state, "polygon(points: {{0, 0, 0}, {1, 0, 1}, {1, 0, 0}, {0, 0, 1}})", 0.9, 0.5);
}

static void seams_are_cut_and_padded(void **state)
{
    const float *uv = uvs_of(cook(*state, "grid(rows: 1, columns: 2) | uv_unwrap(seams: \"@P.x==0\", padding: 0.1)"));
    double gap = INFINITY;
    for (int32_t a = 0; a < 8; a += 2)
        for (int32_t b = 8; b < 16; b += 2)
            gap = fmin(gap, hypotf(uv[a] - uv[b], uv[a + 1] - uv[b + 1]));
    assert_true(gap >= 0.1 && gap < 0.12);
    assert_cook_fails(*state, "grid() | split_points() | uv_unwrap(padding: 0.2)", QN_ERROR_ARGUMENT,
                      "no room for 100 charts");
}

static void no_two_charts_come_closer_than_the_padding(void **state)
{
    const qn_snapshot *geo =
        cook(*state, "sphere(rows: 12, columns: 25) | wrangle(code: \"@P += 0.2 * rand(@ptnum);\") | triangulate() | "
                     "split_points() | uv_unwrap(padding: 0.005)");
    const float *uv = uvs_of(geo);
    double gap = INFINITY;
    for (int32_t a = 0, count = qn_snapshot_count(geo, QN_VERTEX); a < count; a++) {
        const float *from = uv + 2 * a, *to = uv + 2 * (a % 3 == 2 ? a - 2 : a + 1);
        double du = to[0] - from[0], dv = to[1] - from[1];
        for (int32_t b = 0; b < count; b++) {
            double u = uv[2 * b] - from[0], v = uv[2 * b + 1] - from[1];
            double t = fmin(fmax((u * du + v * dv) / (du * du + dv * dv), 0), 1);
            if (a / 3 != b / 3)
                gap = fmin(gap, hypot(u - t * du, v - t * dv));
        }
    }
    assert_near(gap, 0.0055, 0.0005);
}

/* The loose points put the corners of each face far apart in memory, as in a large mesh in random order. */
#define JUMBLED(shape)                                                                                       \
    "merge(" shape ", line(), line(segments: 400000) | delete(keep_points: true)) | sort(by: \"random\") | " \
    "sort(domain: \"prim\", by: \"random\")"

static void a_jumbled_mesh_keeps_its_seams_and_its_group(void **state)
{
    const qn_snapshot *geo = cook(
        *state,
        JUMBLED(
            "grid(size: 8, rows: 64, columns: 64)") " | wrangle(over: \"vertex\", code: \"u@uv = 7;\") | "
                                                    "uv_unwrap(group: \"@P.z>-2\", seams: \"@P.x==0\", padding: 0.1)");
    qn_mesh mesh;
    qn_snapshot_mesh(geo, &mesh);
    const float *uvs = uvs_of(geo);
    int32_t first[2] = {-1, -1}; /* a vertex on each side of the seam */
    for (int32_t prim = 0; prim < mesh.prim_count; prim++) {
        int32_t begin = mesh.offsets[prim], end = mesh.offsets[prim + 1];
        float x = 0, z = 0;
        for (int32_t v = begin; v < end; v++)
            x += mesh.positions[3 * mesh.vertex_points[v]], z += mesh.positions[3 * mesh.vertex_points[v] + 2];
        for (int32_t v = begin, side = x > 0; v < end; v++) {
            const float *p = mesh.positions + 3 * mesh.vertex_points[v], *uv = uvs + 2 * v;
            if (end - begin != 4 || z < -8) {
                assert_true(uv[0] == 7 && uv[1] == 7);
                continue;
            }
            first[side] = first[side] < 0 ? v : first[side];
            const float *other = mesh.positions + 3 * mesh.vertex_points[first[side]],
                        *other_uv = uvs + 2 * first[side];
            /* Two halves of 4 by 6, side by side, fill a width of 1 less the padding of both. */
            assert_near(hypotf(uv[0] - other_uv[0], uv[1] - other_uv[1]),
                        0.1 * hypotf(p[0] - other[0], p[2] - other[2]), 0.02);
        }
    }
}

static void new_uvs_renew_the_tangents(void **state)
{
    const qn_snapshot *geo = cook(*state, "grid() | normals() | tangents() | uv_project(angle: 180)");
    assert_vector(values_of(geo, QN_VERTEX, "tangent", QN_FLOAT4), -1, 0, 0);
}

static void faces_outside_the_group_keep_their_uvs(void **state)
{
    assert_same_uvs(*state, "box() | uv_unwrap(group: \"2-5\")", "box()", 8);
    assert_same_uvs(*state, "box() | uv_project(group: \"2-5\", type: \"spherical\")", "box()", 8);
}

static uint64_t hash_rock(qn_context *ctx)
{
    qn_snapshot *geo;
    assert_ok(ctx, try_cook(ctx, ROCK " | uv_unwrap() | uv_project(type: \"spherical\", name: \"uv2\")", &geo));
    uint64_t hash = hash_of(ctx, geo);
    qn_snapshot_release(geo);
    return hash;
}

static void layouts_have_the_same_bits_everywhere(void **state)
{
    (void)state;
    assert_same_bits(hash_rock);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(fitted_projections_match_the_generators_at_seams_and_poles),
        TEST(a_pole_is_found_far_from_the_origin),
        TEST(a_projection_can_be_placed_and_named),
        TEST(tiles_are_in_world_units_and_never_mirrored),
        TEST(what_can_be_unrolled_is_not_stretched),
        TEST(curved_and_rough_surfaces_fill_half_the_square),
        TEST(ramps_and_tangles_are_cut_until_nothing_overlaps),
        TEST(seams_are_cut_and_padded),
        TEST(no_two_charts_come_closer_than_the_padding),
        TEST(a_jumbled_mesh_keeps_its_seams_and_its_group),
        TEST(new_uvs_renew_the_tangents),
        TEST(faces_outside_the_group_keep_their_uvs),
        TEST(layouts_have_the_same_bits_everywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
