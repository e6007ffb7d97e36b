/* sweep, revolve and loft. */
#include "support/cook.h"
#include "support/shorthand.h"

#include <stdio.h>

#define PARTS                                                                                      \
    "square = polygon(points: {{-0.5, -0.5, 0}, {0.5, -0.5, 0}, {0.5, 0.5, 0}, {-0.5, 0.5, 0}})\n" \
    "ribbon = polygon(points: {{-1, 0, 0}, {1, 0, 0}}, closed: false)\n"                           \
    "elbow = polygon(points: {{0, 0, 0}, {4, 0, 0}, {4, 0, 4}}, closed: false)\n"                  \
    "rod = polygon(points: {{0, 0, 0}, {0, 0, 3}}, closed: false)\n"                               \
    "tile = grid(rows: 1, columns: 1)\nout "

static const qn_snapshot *on_each_face(qn_context *ctx, const char *graph, const char *code)
{
    char text[2048];
    (void)snprintf(text, sizeof text, "%s | wrangle(over: \"prim\", code: \"%s\")", graph, code);
    return cook(ctx, text);
}

/* The signed area that the faces cover in the texture. */
static double uv_area_of(qn_context *ctx, const char *graph)
{
    const qn_snapshot *geo =
        on_each_face(ctx, graph,
                     "int vs[] = primvertices(0, @primnum); for (int i = 0; i < "
                     "len(vs); i++) {"
                     "vector a = vertex(0, 'uv', vs[i]), b = vertex(0, 'uv', vs[(i + 1) % len(vs)]); f@covered += "
                     "cross(a, b).z / 2; }");
    const float *covered = values_of(geo, QN_PRIM, "covered", QN_FLOAT);
    double sum = 0;
    for (int32_t prim = 0; prim < qn_snapshot_count(geo, QN_PRIM); prim++)
        sum += covered[prim];
    return sum;
}

static void a_sweep_faces_out_however_its_profile_lies(void **state)
{
    assert_solid_of_volume(cook(*state, PARTS "elbow | sweep(square)"), 8);
    assert_solid_of_volume(cook(*state, PARTS "elbow | sweep(tile)"), 8);
    assert_solid_of_volume(cook(*state, PARTS "elbow | sweep(square | transform(rotate: {0, 180, 0}))"), 8);
    assert_solid_of_volume(cook(*state, PARTS "elbow | sweep(square | transform(rotate: {0, 90, 0}))"), 8);
    assert_solid_of_volume(cook(*state, PARTS "elbow | sweep(radius: 1, columns: 4)"), 16);
}

static void a_ribbon_faces_up_and_stays_level(void **state)
{
#define CLIMB "polygon(points: {{0, 0, 0}, {5, 0, 0}, {5, 3, 5}}, closed: false)"
    const char *const graphs[] = {PARTS CLIMB "| sweep(ribbon) | normals(domain: \"prim\")", PARTS CLIMB
                                  "| sweep(ribbon | transform(rotate: {0, 180, 0})) | normals(domain: \"prim\")"};
    for (int32_t i = 0; i < COUNT_OF(graphs); i++) {
        const qn_snapshot *geo = cook(*state, graphs[i]);
        assert_vector(values_of(geo, QN_PRIM, "N", QN_FLOAT3), 0, 1, 0);
        assert_near(position_of(geo, 2)[1], 0, 1e-6);
    }
}

static void mitres_keep_the_thickness_along_any_path(void **state)
{
    uint64_t seed = 5;
    for (int32_t round = 0; round < 30; round++) {
        char text[2048], *end = stpcpy(text, PARTS "polygon(closed: false, points: {{0, 0, 0}");
        double p[3] = {0}, length = 0;
        for (int32_t i = 0; i < 8; i++) {
            int32_t step[3] = {1 + random_below(&seed, 3), random_below(&seed, 9) - 4, random_below(&seed, 9) - 4};
            for (int32_t axis = 0; axis < 3; axis++)
                p[axis] += step[axis];
            length += sqrt(step[0] * step[0] + step[1] * step[1] + step[2] * step[2]);
            end += sprintf(end, ", {%g, %g, %g}", p[0], p[1], p[2]);
        }
        stpcpy(end, "}) | sweep(square, frame: \"minimal\", miter_limit: 100)");
        assert_solid_of_volume(cook(*state, text), length);
    }
}

static void a_knotted_loop_meets_itself_without_a_twist(void **state)
{
    const qn_snapshot *geo = cook(
        *state, "circle(segments: 300) | wrangle(code: \"float t = @ptnum * 2 * $PI / 300;"
                "@P = set(sin(t) + 2 * sin(2 * t), cos(t) - 2 * cos(2 * t), -sin(3 * t));\") | sweep(radius: 0.3)");
    assert_true(is_closed(geo));
    assert_int_equal(members_of(geo, QN_PRIM, "sweep_cap"), 0);
    for (int32_t ring = 0; ring < 300; ring++)
        for (int32_t axis = 0; axis < 3; axis++)
            assert_near(position_of(geo, 8 * ring)[axis], position_of(geo, 8 * ((ring + 1) % 300))[axis], 0.14);
}

static void a_duct_that_rises_then_runs_level_lies_flat(void **state)
{
    const qn_snapshot *geo =
        cook(*state, PARTS "polygon(points: {{0, 0, 0}, {0, 5, 0}, {3, 5, 4}}, closed: false) | sweep(ribbon)");
    assert_near(position_of(geo, 4)[1], 5, 1e-5);
    assert_near(area_of(geo), 20, 1e-4);
}

static void repeats_and_reversals_are_survived(void **state)
{
    assert_solid_of_volume(
        cook(*state,
             PARTS "polygon(points: {{0, 0, 0}, {0, 0, 0}, {2, 0, 0}, {2, 0, 0}}, closed: false) | sweep(square)"),
        2);
    const qn_snapshot *geo =
        cook(*state, PARTS "polygon(points: {{0, 0, 0}, {9, 0, 0}, {0, 0, 0}}, closed: false) | sweep(square)");
    qn_box box;
    assert_ok(*state, qn_snapshot_bounds(*state, geo, &box));
    assert_near(box.max[0], 9 + 4 * 0.5, 1e-5);
    assert_true(is_closed(geo) && volume_of(geo) > 0);
}

/* Seen from above, and in the texture. A quad may be concave, but one of its diagonals must cut it well. */
static int32_t turned_faces_of(qn_context *ctx, const char *graph)
{
    const qn_snapshot *geo = on_each_face(
        ctx, graph,
        "int vs[] = primvertices(0, @primnum); vector p[], t[];"
        "for (int i = 0; i < 5; i++) { int v = vs[i % len(vs)];"
        "push(p, vector(point(0, 'P', vertexpoint(0, v)))); push(t, vector(vertex(0, 'uv', v))); }"
        "int cuts = 0; for (int i = 0; i < 2; i++) cuts += cross(p[i + 1] - p[i], p[i + 2] - p[i]).y > -1e-5"
        "&& cross(p[i + 2] - p[i], p[i + 3] - p[i]).y > -1e-5;"
        "@group_turned = !cuts || cross(t[2] - t[0], t[3] - t[1]).z < -1e-5;");
    return members_of(geo, QN_PRIM, "turned");
}

static void a_tight_turn_is_gathered_where_its_inner_side_crosses_itself(void **state)
{
#define TIGHT PARTS "elbow | fillet(radius: 0.25, segments: 8)"
    /* The mitred corner, less what rounding takes from its outside. */
    double area = 16 - 1.25 * 1.25 * (1 - 3.14159 / 4);
    const qn_snapshot *geo = cook(*state, TIGHT "| sweep(ribbon)");
    assert_points_and_prims(geo, 11 + 3, 10);
    assert_near(area_of(geo), area, 0.01);
    int32_t at_crossing = 0;
    for (int32_t point = 0; point < 14; point++)
        at_crossing += fabsf(position_of(geo, point)[0] - 3) + fabsf(position_of(geo, point)[2] - 1) < 0.01F;
    assert_int_equal(at_crossing, 1);
    assert_int_equal(turned_faces_of(*state, TIGHT "| sweep(ribbon)"), 0);

    geo = cook(*state, TIGHT "| group(name: \"seam\", domain: \"edge\", pattern: \"*\")"
                             "| sweep(square | resample(segments: 16), scale: {2, 3})");
    assert_true(is_closed(geo));
    assert_near(volume_of(geo), 3 * area, 0.03);
}

static void a_turn_with_no_crossing_is_gathered_at_its_middle(void **state)
{
    assert_solid_of_volume(cook(*state, PARTS "tile | sweep(square, scale: {3, 2})"), 4 * 4 * 2);
    assert_near(area_of(cook(*state, PARTS "circle(radius: 0.5, segments: 200) | sweep(ribbon)")), 3.14159 * 2.25,
                0.01);
    const char *const graphs[] = {
        PARTS "circle(radius: 0.3, closed: false, angle: 270) | sweep(ribbon | resample(segments: 8))",
        PARTS "polygon(points: {{0, 0, 0}, {4, 0, 0}, {4, 0, 0.2}}, closed: false) | sweep(ribbon)",
        PARTS "polygon(points: {{0, 0, 0}, {4, 0, 0}, {4, 0, 1}, {0, 0, 1}}, closed: false) | fillet(radius: 0.5)"
              "| resample(segments: 50) | sweep(ribbon)",
        PARTS "elbow | fillet(radius: 0.25) | wrangle(code: \"@P.y = @ptnum * 0.1;\")"
              "| sweep(ribbon, frame: \"upright\")"};
    for (int32_t i = 0; i < COUNT_OF(graphs); i++)
        assert_int_equal(turned_faces_of(*state, graphs[i]), 0);
}

static void winding_roads_never_turn_over_and_pipes_stay_closed(void **state)
{
    uint64_t seed = 11;
    for (int32_t round = 0; round < 20; round++) {
        char text[1024], *end = stpcpy(text, PARTS "spline(points: {{0, 0, 0}");
        for (int32_t i = 1; i < 8; i++)
            end += sprintf(end, ", {%g, 0, %g}", 0.7 * i, random_between(&seed, -0.8F, 0.8F));
        stpcpy(end, "}) | sweep(ribbon | resample(segments: 4))");
        assert_int_equal(turned_faces_of(*state, text), 0);
        stpcpy(end, "}, closed: true) | noise(vector: true, amplitude: 1) | sweep(radius: 0.8)");
        assert_true(is_closed(cook(*state, text)));
    }
}

static void caps_have_the_holes_of_the_profile(void **state)
{
    const qn_snapshot *geo =
        cook(*state, PARTS "rod | sweep(merge(square, square | transform(scale: 2), square | transform(scale: 0.5)))");
    assert_solid_of_volume(geo, 3 * (4 - 1 + 0.25));
    assert_int_equal(members_of(geo, QN_PRIM, "sweep_cap"), 2 * (8 + 1));
}

static void sizes_and_angles_come_from_parameters_and_attributes(void **state)
{
    assert_solid_of_volume(cook(*state, PARTS "rod | wrangle(code: \"@pscale = 1 + @ptnum;\") | sweep(square)"), 7);
    assert_solid_of_volume(cook(*state, PARTS "rod | sweep(square, scale_ramp: ramp({0, 1}, {1, 2}))"), 7);
    assert_solid_of_volume(
        cook(*state, PARTS "rod | wrangle(code: \"@w = 2;\") | sweep(square, width_scale: \"w\", scale: {1, 5})"), 30);
    const qn_snapshot *geo = cook(*state, PARTS "rod | sweep(ribbon, roll: 90, twist: 90)");
    assert_vector(position_of(geo, 1), 0, 1, 0);
    assert_vector(position_of(geo, 3), -1, 0, 3);
    geo = cook(*state, PARTS "rod | wrangle(code: \"@N = {1, 0, 0};\") | sweep(ribbon, frame: \"attributes\")");
    assert_vector(position_of(geo, 1), 0, -1, 0);
    assert_false(has_attrib(geo, QN_POINT, "N"));
}

static void both_inputs_give_their_attributes_and_the_rest_stays(void **state)
{
    const qn_snapshot *geo =
        cook(*state, PARTS "merge(elbow, box()) | wrangle(code: \"@along = @P.z;\") | sweep(merge(ribbon, square)"
                           "| wrangle(over: \"prim\", code: \"i@part = 1 + @primnum;\") | group(name: \"kerb\", "
                           "pattern: \"1\"), group: \"0\")");
    assert_int_equal(qn_snapshot_count(geo, QN_PRIM), 6 + 2 * 5 + 2);
    assert_int_equal(members_of(geo, QN_PRIM, "kerb"), 2 * 4 + 2);
    assert_memory_equal((const int32_t *)values_of(geo, QN_PRIM, "part", QN_INT) + 5, ((int32_t[]){0, 1, 2}), 12);
    assert_near(((const float *)values_of(geo, QN_POINT, "along", QN_FLOAT))[8 + 2 * 6], 4, 0);
}

static void textures_are_neither_stretched_nor_mirrored(void **state)
{
    assert_near(uv_area_of(*state, PARTS "elbow | sweep(square, scale: 2)"), 8 * 8 + 2 * 4, 1e-3);
    assert_near(uv_area_of(*state, PARTS "elbow | sweep(ribbon | transform(translate: {1, 0, 0}))"), 2 * 8 + 4, 1e-3);
    assert_near(uv_area_of(*state, PARTS "square | transform(translate: {2, 0, 0}) | revolve(angle: -90, columns: 90)"),
                2 + 4 * 3.14159, 1e-2);
    assert_near(uv_area_of(*state, PARTS "merge(tile, tile | transform(translate: {0, -2, 0})) | loft()"), 10, 1e-4);
}

static void a_revolved_solid_faces_out_either_way(void **state)
{
    assert_solid_of_volume(
        cook(*state,
             "polygon(points: {{0, 1, 0}, {1, 1, 0}, {1, 0, 0}, {0, 0, 0}}, closed: false) | revolve(columns: 4)"),
        2);
    assert_solid_of_volume(cook(*state, PARTS "square | transform(translate: {-2, 0, 0}) | revolve(columns: 4)"), 8);
    assert_solid_of_volume(cook(*state, PARTS "square | revolve(columns: 4, origin: {0, 2, 0}, axis: {1, 0, 0})"), 8);
    assert_solid_of_volume(
        cook(*state, PARTS "square | transform(translate: {2, 0, 0}) | revolve(columns: 2, angle: -180)"), 4);
    assert_solid_of_volume(
        cook(*state,
             "polygon(points: {{0, 0, 0}, {1, 0, 0}, {0, 3, 0}}, closed: false) | revolve(columns: 1, angle: 90)"),
        0.5);
    assert_solid_of_volume(
        cook(*state, "polygon(points: {{0, 0, 0}, {0, 3, 0}, {1, 0, 0}}) | revolve(columns: 1, angle: 90)"), 0.5);
}

static void a_loop_inside_another_revolves_into_a_cavity(void **state)
{
#define NESTED                                                                                                         \
    PARTS "merge(square | transform(scale: 0.5), square | transform(scale: 2), square) | transform(translate: {2, 0, " \
          "0})"
    assert_solid_of_volume(cook(*state, NESTED "| revolve(columns: 4)"), 8 * 3.25);
    assert_solid_of_volume(cook(*state, NESTED "| revolve(columns: 1, angle: 90)"), 2 * 3.25);
    assert_solid_of_volume(cook(*state, NESTED "| reverse() | revolve(columns: 2, angle: -180)"), 4 * 3.25);
#define SHELL \
    "arc = polygon(points: {{0, 1, 0}, {1, 0, 0}, {0, -1, 0}}, closed: false)\nmerge(arc, arc | transform(scale: 2))"
    assert_solid_of_volume(cook(*state, SHELL "| revolve(columns: 4)"), 7 * 4 / 3.0);
    assert_solid_of_volume(cook(*state, SHELL "| revolve(columns: 1, angle: 90)"), 7 / 3.0);
    assert_solid_of_volume(cook(*state,
                                PARTS "merge(square | transform(translate: {-2, 0, 0}), square | transform(scale: 2, "
                                      "translate: {2, 0, 0})) | revolve(columns: 1, angle: 90)"),
                           2 * 5);
}

static void a_loop_in_the_notch_of_another_is_no_hole(void **state)
{
    assert_solid_of_volume(cook(*state,
                                PARTS "rod | sweep(merge(square, polygon(points: {{-2, -2, 0}, {2, -2, 0}, {2, 2, 0}, "
                                      "{1, 2, 0}, {1, -1, 0}, {-2, -1, 0}})))"),
                           3 * (1 + 7));
}

static void a_profile_may_have_many_holes(void **state)
{
    assert_solid_of_volume(cook(*state, PARTS
                                "rod | sweep(merge(grid(size: 50, rows: 1, columns: 1), tile | transform(scale: 0.5) "
                                "| copy_to_points(grid(size: 39, rows: 39, columns: 39), align: false)))"),
                           3 * (2500 - 400));
}

static void faces_that_share_edges_make_one_solid(void **state)
{
    const qn_snapshot *geo = cook(*state, PARTS "rod | resample(segments: 2) | sweep(grid(rows: 2, columns: 2))");
    assert_solid_of_volume(geo, 3);
    assert_int_equal(qn_snapshot_count(geo, QN_POINT), 9 + 8 + 9);
    assert_int_equal(qn_snapshot_count(geo, QN_PRIM), 2 * 8 + 2 * 4);
    geo = cook(*state, "merge(points(points: {{0, 0, 0}}), grid(rows: 2, columns: 2, center: {2, 0, 0})) | "
                       "revolve(columns: 4, axis: {0, 0, 1})");
    assert_solid_of_volume(geo, 8);
    assert_int_equal(qn_snapshot_count(geo, QN_POINT), 1 + 4 * 8);
    for (int32_t seed = 0; seed < 10; seed++) {
        char text[1024], *end = stpcpy(text, PARTS "rod | sweep(");
        (void)sprintf(end,
                      "grid(rows: 6, columns: 6) | triangulate() | wrangle(code: \"if (max(abs(@P)) < 0.4) "
                      "@P.x += 0.16 * rand(@ptnum + %d) - 0.08; @P.x += @P.z;\"))",
                      100 * seed);
        assert_solid_of_volume(cook(*state, text), 3);
    }
}

static void a_loft_of_upright_arcs_faces_out_in_either_order(void **state)
{
#define RING "circle(closed: false, segments: 4)"
    assert_solid_of_volume(cook(*state, RING "| copy(translate: {0, -1, 0}) | loft() | fuse() | fill_holes()"), 2);
    assert_solid_of_volume(
        cook(*state, "merge(" RING ", " RING
                     "| transform(rotate: {180, 0, 0}, translate: {0, 1, 0})) | loft() | fuse() | fill_holes()"),
        2);
    const qn_snapshot *geo = cook(*state, "circle(closed: false, segments: 3, angle: 180) | copy(translate: {0, -1, "
                                          "0}) | loft() | normals(domain: \"prim\")");
    assert_vector((const float *)values_of(geo, QN_PRIM, "N", QN_FLOAT3) + 3, 0, 0, -1);
}

static void directions_turn_with_the_profile(void **state)
{
    const qn_snapshot *geo =
        cook(*state,
             PARTS "elbow | wrangle(code: \"@up = {0, 0, 1};\") | sweep(ribbon | wrangle(code: \"@v = {1, 2, 3};\"))");
    assert_vector(values_of(geo, QN_POINT, "v", QN_FLOAT3), 3, 2, -1);
    assert_vector((const float *)values_of(geo, QN_POINT, "v", QN_FLOAT3) + 3 * 5, 1, 2, 3);
    assert_vector(values_of(geo, QN_POINT, "up", QN_FLOAT3), 0, 0, 1);
    geo = cook(*state, PARTS "rod | sweep(tile | wrangle(over: \"prim\", code: \"@v = {1, 2, 3};\"))");
    assert_vector(values_of(geo, QN_PRIM, "v", QN_FLOAT3), 1, -3, 2);

    geo = cook(*state, PARTS "merge(square | transform(translate: {2, 0, 0}), box()) | wrangle(code: \"@v = @P;\") "
                             "| revolve(group: \"0\", columns: 5, axis: {1, 2, 0})");
    for (int32_t i = 0; i < 3 * qn_snapshot_count(geo, QN_POINT); i++)
        assert_near(((const float *)values_of(geo, QN_POINT, "v", QN_FLOAT3))[i], position_of(geo, 0)[i], 1e-5);
}

static void faces_outside_the_group_keep_their_tangents(void **state)
{
#define MIXED                                                                                                         \
    PARTS "merge(box(), tile | transform(translate: {2, 1, 0}), tile | transform(translate: {2, 3, 0})) | normals() " \
          "| tangents()"
    const char *const graphs[] = {MIXED "| revolve(group: \"6\", axis: {0, 0, 1})", MIXED "| loft(group: \"6 7\")",
                                  MIXED "| sweep(group: \"6\")"};
    for (int32_t i = 0; i < COUNT_OF(graphs); i++) {
        const qn_snapshot *geo = cook(*state, graphs[i]);
        const float *t = values_of(geo, QN_VERTEX, "tangent", QN_FLOAT4),
                    *n = values_of(geo, QN_VERTEX, "N", QN_FLOAT3);
        assert_vector(t, 0, 0, -1);
        for (int32_t v = 0; v < qn_snapshot_count(geo, QN_VERTEX); v++, t += 4, n += 3) {
            assert_near(t[0] * t[0] + t[1] * t[1] + t[2] * t[2], 1, 1e-4);
            assert_near(t[0] * n[0] + t[1] * n[1] + t[2] * n[2], 0, 1e-4);
        }
    }
}

static void a_loft_matches_direction_and_count(void **state)
{
    assert_solid_of_volume(cook(*state, PARTS "merge(tile, tile | transform(translate: {0, -2, 0})) | loft()"), 2);
    assert_solid_of_volume(
        cook(*state, PARTS "merge(tile, tile | transform(rotate: {180, 0, 0}, translate: {0, 2, 0})) | loft()"), 2);
    assert_solid_of_volume(
        cook(*state,
             PARTS "merge(tile, tile | transform(rotate: {0, 90, 0}, translate: {0, 2, 0})) | loft(align: true)"),
        2);
    assert_solid_of_volume(cook(*state,
                                PARTS "merge(tile, tile | resample(segments: 12) | transform(rotate: {0, 180, 0}, "
                                      "translate: {0, 2, 0})) | loft()"),
                           2);
    assert_solid_of_volume(cook(*state, PARTS "merge(tile, tile | transform(scale: 0, translate: {0, 3, 0})) | loft()"),
                           1);
}

static void a_loft_closes_into_a_ring(void **state)
{
    assert_solid_of_volume(cook(*state,
                                PARTS "merge(square | transform(translate: {2, 0, 0}), square | transform(rotate: {0, "
                                      "90, 0}, translate: {0, 0, -2}),"
                                      "square | transform(rotate: {0, 180, 0}, translate: {-2, 0, 0}), square | "
                                      "transform(rotate: {0, 270, 0}, translate: {0, 0, 2})) | loft(closed: true)"),
                           8);
}

static void a_loft_of_open_curves_faces_up(void **state)
{
    const qn_snapshot *geo = cook(*state, PARTS "merge(ribbon, ribbon | resample(segments: 3) | transform(rotate: {0, "
                                                "180, 0}, translate: {0, 0, 2})) | loft() | normals(domain: \"prim\")");
    assert_near(area_of(geo), 4, 1e-5);
    for (int32_t prim = 0; prim < 3; prim++)
        assert_vector((const float *)values_of(geo, QN_PRIM, "N", QN_FLOAT3) + 3 * prim, 0, 1, 0);
}

static qn_status sweep_and_revolve_a_busy_profile(qn_context *ctx, void *user)
{
    (void)user;
    qn_snapshot *geo = NULL;
    qn_status status = try_cook(
        ctx,
        "shape = merge(grid(size: {8, 4}, rows: 1, columns: 2), grid(rows: 1, columns: 1, center: {2, 0, 0}))\n"
        "| attrib_random(name: \"v\", type: \"direction\")\n"
        "merge(circle(segments: 4) | sweep(shape), shape | revolve(angle: 90, columns: 2, axis: {0, 0, 1}, origin: "
        "{-5, 0, 0}),"
        "shape | transform(rotate: {0, 30, 0}) | revolve(columns: 3, axis: {0, 0, 1}))",
        &geo);
    qn_snapshot_release(geo);
    return status;
}

static void holes_and_inner_edges_survive_failed_allocations(void **state)
{
    (void)state;
    fail_each_allocation(sweep_and_revolve_a_busy_profile, NULL);
}

static void a_curve_is_cut_where_it_crosses_the_axis(void **state)
{
#define ACROSS(left) "polygon(points: {{" left ", 0, 0}, {1, 0, 0}, {1, 3, 0}, {" left ", 3, 0}})"
    assert_solid_of_volume(cook(*state, ACROSS("-1") "| revolve(columns: 4)"), 2 * 3);
    assert_solid_of_volume(cook(*state, ACROSS("-2") "| reverse() | revolve(columns: 4)"), 8 * 3);
    assert_solid_of_volume(cook(*state, ACROSS("-1") "| revolve(columns: 3, angle: 270)"), 1.5 * 3);
    assert_near(volume_of(cook(*state, ACROSS("-2") "| revolve(columns: 1, angle: 90)")), (0.5 + 2) * 3, 1e-5);
    assert_int_equal(qn_snapshot_count(cook(*state, ACROSS("-1") "| revolve(columns: 4)"), QN_POINT), 10);
    assert_solid_of_volume(cook(*state, "grid(rows: 3, columns: 1, size: 2) | revolve(columns: 4, axis: {0, 0, 1})"),
                           2 * 2);

    /* A slanted line makes two cones that share their tip, and a level one makes one disc. */
    const qn_snapshot *cones =
        cook(*state, "polygon(points: {{-1, -1, 0}, {1, 1, 0}}, closed: false) | revolve(columns: 4)");
    assert_int_equal(qn_snapshot_count(cones, QN_POINT), 9);
    assert_near(
        volume_of(cook(
            *state, "polygon(points: {{-1, -1, 0}, {1, 1, 0}}, closed: false) | revolve(columns: 4) | fill_holes()")),
        4 / 3.0, 1e-5);
    assert_near(
        area_of(cook(*state, "polygon(points: {{-0.5, 0, 0}, {1, 0, 0}}, closed: false) | revolve(columns: 4)")), 2,
        1e-5);
}

static void the_halves_of_a_solid_are_united(void **state)
{
    /* With four columns, a cylinder has the volume 2 r r h. */
#define BOOT "polygon(points: {{-2, 0, 0}, {1, 0, 0}, {1, 3, 0}, {0, 3, 0}, {0, 1, 0}, {-2, 1, 0}})"
    const qn_snapshot *geo = cook(*state, BOOT "| wrangle(code: \"@v = @P;\") | revolve(columns: 4)");
    assert_solid_of_volume(geo, 8 + 4);
    assert_points_and_prims(geo, 2 + 4 * 5, 4 * 6);
    for (int32_t i = 0; i < 3 * qn_snapshot_count(geo, QN_POINT); i++)
        assert_near(((const float *)values_of(geo, QN_POINT, "v", QN_FLOAT3))[i], position_of(geo, 0)[i], 1e-5);
    assert_solid_of_volume(cook(*state, BOOT "| revolve(columns: 3, angle: -270)"), 9);

    /* The far half is within the bounds of the near one, but not within it. */
    assert_solid_of_volume(
        cook(*state, "polygon(points: {{0, 0, 0}, {2, 0, 0}, {2, 1, 0}, {0.5, 1, 0}, {0.5, 3, 0}, {-1, 3, 0}, "
                     "{-1, 2, 0}, {0, 2, 0}}) | revolve(columns: 4)"),
        8 + 0.5 + 2);

    /* A cavity is what neither side fills. */
#define HOLED(hole) \
    PARTS "merge(square | transform(scale: {6, 3, 1}), square | transform(" hole ")) | revolve(columns: 4)"
    assert_solid_of_volume(cook(*state, HOLED("scale: {3, 1, 1}, translate: {0.5, 0, 0}")), 54 - 2);
    assert_solid_of_volume(cook(*state, HOLED("translate: {1.5, 0, 0}")), 54);

    geo = cook(*state, "circle(segments: 31) | revolve(columns: 4, axis: {1, 0, 1})");
    assert_true(is_closed(geo) && qn_snapshot_count(geo, QN_PRIM) <= 4 * 17);
}

static void solids_on_opposite_sides_are_united(void **state)
{
    /* The near square lies between the radii 1.5 and 2.5. */
#define FACING(far, turn) \
    PARTS "merge(square | transform(translate: {2, 0, 0}), square | transform(" far ")) | revolve(" turn ")"
    assert_solid_of_volume(cook(*state, FACING("translate: {-2, 0, 0}", "columns: 4")), 8);
    assert_solid_of_volume(cook(*state, FACING("translate: {-2, 0, 0}, scale: 0.5", "columns: 4")), 8);
    assert_solid_of_volume(cook(*state, FACING("translate: {-2.5, 0, 0}", "columns: 4")), 2 * (9 - 2.25));
    assert_solid_of_volume(cook(*state, FACING("translate: {-2.5, 0, 0}", "columns: 3, angle: 270")), 1.5 * (9 - 2.25));

    /* One that misses the other still starts where it was drawn. */
    const qn_snapshot *geo = cook(*state, FACING("translate: {-4, 0, 0}", "columns: 3, angle: 270"));
    assert_solid_of_volume(geo, 1.5 * (4 + 8));
    assert_true(position_of(geo, 4 * 4)[0] < -3);
}

static void an_open_half_goes_only_if_it_repeats_the_other(void **state)
{
#define CUP(left) \
    "polygon(points: {{-1, 1, 0}, " left "{0, 0, 0}, {1, 0, 0}, {1, 1, 0}}, closed: false) | revolve(columns: 4)"
    assert_int_equal(qn_snapshot_count(cook(*state, CUP("{-1, 0, 0}, ")), QN_PRIM), 4 * 2);
    assert_int_equal(qn_snapshot_count(cook(*state, CUP("")), QN_PRIM), 4 * 3);
}

/* The two sides of a comb have teeth of their own lengths, and the longer of each pair counts. */
static void a_revolved_comb_has_the_volume_of_its_longer_teeth(void **state)
{
    uint64_t seed = 3;
    for (int32_t round = 0; round < 20; round++) {
        int32_t longest[6] = {0}, volume = 0;
        char text[2048], *end = stpcpy(text, "polygon(points: {");
        for (int32_t i = 0; i < 12; i++) {
            int32_t side = i / 6, tooth = side ? 11 - i : i, length = 1 + random_below(&seed, 4);
            int32_t x = side ? -length : length;
            end += sprintf(end, "%s{%d, %d, 0}, {%d, %d, 0}", i ? ", " : "", x, tooth + side, x, tooth + 1 - side);
            longest[tooth] = length > longest[tooth] ? length : longest[tooth];
            volume += side * 2 * longest[tooth] * longest[tooth];
        }
        stpcpy(end, round % 2 ? "}) | revolve(columns: 4)"
                              : "}) | transform(rotate: {0, 20, 45}, translate: {5, 0, 0})"
                                "| revolve(columns: 4, origin: {5, 0, 0}, axis: {-1, 1, 0})");
        assert_solid_of_volume(cook(*state, text), volume);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_sweep_faces_out_however_its_profile_lies),
        TEST(a_ribbon_faces_up_and_stays_level),
        TEST(mitres_keep_the_thickness_along_any_path),
        TEST(a_knotted_loop_meets_itself_without_a_twist),
        TEST(a_duct_that_rises_then_runs_level_lies_flat),
        TEST(repeats_and_reversals_are_survived),
        TEST(a_tight_turn_is_gathered_where_its_inner_side_crosses_itself),
        TEST(a_turn_with_no_crossing_is_gathered_at_its_middle),
        TEST(winding_roads_never_turn_over_and_pipes_stay_closed),
        TEST(caps_have_the_holes_of_the_profile),
        TEST(sizes_and_angles_come_from_parameters_and_attributes),
        TEST(both_inputs_give_their_attributes_and_the_rest_stays),
        TEST(textures_are_neither_stretched_nor_mirrored),
        TEST(a_revolved_solid_faces_out_either_way),
        TEST(a_loop_inside_another_revolves_into_a_cavity),
        TEST(a_loop_in_the_notch_of_another_is_no_hole),
        TEST(a_profile_may_have_many_holes),
        TEST(faces_that_share_edges_make_one_solid),
        TEST(a_loft_of_upright_arcs_faces_out_in_either_order),
        TEST(directions_turn_with_the_profile),
        TEST(faces_outside_the_group_keep_their_tangents),
        TEST(a_loft_matches_direction_and_count),
        TEST(a_loft_closes_into_a_ring),
        TEST(a_loft_of_open_curves_faces_up),
        TEST(holes_and_inner_edges_survive_failed_allocations),
        TEST(a_curve_is_cut_where_it_crosses_the_axis),
        TEST(the_halves_of_a_solid_are_united),
        TEST(solids_on_opposite_sides_are_united),
        TEST(an_open_half_goes_only_if_it_repeats_the_other),
        TEST(a_revolved_comb_has_the_volume_of_its_longer_teeth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
