#include "support/cook.h"

#include <stdio.h>

#define PI 3.14159265358979323846

/* Three unit cubes in an L, with the inner corner at X = Z = 1. */
#define ELL "polygon(points: {{0,0,0}, {0,0,2}, {1,0,2}, {1,0,1}, {2,0,1}, {2,0,0}}) | extrude(distance: 1, back: true)"
/* A slab of 2 by 1 by 2, with a pocket of 1 by 0.5 by 1 in its top. */
#define POCKET                                                        \
    "box(size: {2, 1, 2}) | inset(group: \"@N.y>0.9\", amount: 0.5) " \
    "| extrude(group: \"inset_inner\", distance: -0.5)"
/* A square of side 6 and depth 2, with a hole of side 2. The bridge starts almost along a side of the hole. */
#define KEYHOLE                                                                                                       \
    "polygon(points: {{0,0,0}, {6,0,0}, {6,6,0}, {0,6,0}, {0,3.9,0}, {4,4,0}, {4,2,0}, {2,2,0}, {2,3.8,0}, {4,4,0}, " \
    "{0,3.9,0}}) | fuse() | extrude(distance: 2, back: true)"
#define CHAMFERED_CUBE(w) (1 - 6 * (w) * (w) + 16.0 / 3 * (w) * (w) * (w))

typedef struct vector {
    double x, y, z;
} vector;

static double dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static vector at(const float *values, int32_t i)
{
    const float *xyz = values + 3 * (size_t)i;
    return (vector){xyz[0], xyz[1], xyz[2]};
}

static qn_mesh mesh_of(const qn_snapshot *geo)
{
    qn_mesh mesh;
    qn_snapshot_mesh(geo, &mesh);
    return mesh;
}

static int32_t after(const qn_mesh *mesh, int32_t prim, int32_t vertex)
{
    return vertex + 1 < mesh->offsets[prim + 1] ? vertex + 1 : mesh->offsets[prim];
}

static vector normal_of(const qn_mesh *mesh, int32_t prim)
{
    vector sum = {0, 0, 0};
    for (int32_t v = mesh->offsets[prim]; v < mesh->offsets[prim + 1]; v++) {
        vector a = at(mesh->positions, mesh->vertex_points[v]);
        vector b = at(mesh->positions, mesh->vertex_points[after(mesh, prim, v)]);
        sum.x += (a.y - b.y) * (a.z + b.z);
        sum.y += (a.z - b.z) * (a.x + b.x);
        sum.z += (a.x - b.x) * (a.y + b.y);
    }
    double length = sqrt(dot(sum, sum));
    return (vector){sum.x / length, sum.y / length, sum.z / length};
}

/* Of the edges that have no second face, or more, or whose faces are folded back on each other. A face with no area
 * counts as folded. */
static int32_t count_flaws(qn_context *ctx, const qn_snapshot *geo)
{
    qn_mesh mesh = mesh_of(geo);
    qn_adjacency up;
    assert_ok(ctx, qn_snapshot_adjacency(ctx, geo, &up));
    vector *normals = malloc((size_t)mesh.prim_count * sizeof *normals);
    for (int32_t prim = 0; prim < mesh.prim_count; prim++)
        normals[prim] = normal_of(&mesh, prim);
    int32_t flaws = 0;
    for (int32_t v = 0; v < mesh.offsets[mesh.prim_count]; v++) {
        int32_t prim = up.vertex_prims[v], to = mesh.vertex_points[after(&mesh, prim, v)], twins = 0;
        for (int32_t i = up.point_offsets[to]; i < up.point_offsets[to + 1]; i++) {
            int32_t other = up.vertex_prims[up.point_vertices[i]];
            if (mesh.vertex_points[after(&mesh, other, up.point_vertices[i])] == mesh.vertex_points[v])
                twins += dot(normals[prim], normals[other]) > -0.9 ? 1 : 2;
        }
        flaws += twins != 1;
    }
    free(normals);
    return flaws;
}

static int32_t euler_of(qn_context *ctx, const qn_snapshot *geo)
{
    const qn_edge *edges;
    int32_t count;
    assert_ok(ctx, qn_snapshot_edges(ctx, geo, &edges, &count));
    return qn_snapshot_count(geo, QN_POINT) - count + qn_snapshot_count(geo, QN_PRIM);
}

/* Triangles cover a face that crosses itself more than once, so they have more area than it. */
static bool has_tangled_face(qn_context *ctx, const qn_snapshot *geo, double tolerance)
{
    qn_snapshot *triangles = qn_snapshot_retain(geo);
    assert_ok(ctx, qn_run_triangulate(ctx, &triangles, NULL));
    double area = area_of(triangles);
    qn_snapshot_release(triangles);
    return area > area_of(geo) * (1 + tolerance);
}

/* Of the pairs of triangles that meet, though they have no point in common. */
static int32_t count_crossings(qn_context *ctx, const qn_snapshot *geo)
{
    qn_snapshot *triangles = qn_snapshot_retain(geo);
    const qn_bvh *tree;
    qn_lists *pairs;
    assert_ok(ctx, qn_run_triangulate(ctx, &triangles, NULL));
    assert_ok(ctx, qn_snapshot_bvh(ctx, triangles, &tree));
    assert_ok(ctx, qn_bvh_pairs_threaded(ctx, tree, NULL, &pairs));
    const int32_t *points = mesh_of(triangles).vertex_points;
    int32_t count = 0;
    for (int32_t i = 0; i < pairs->item_count; i++) {
        qn_pair pair = ((const qn_pair *)pairs->items)[i];
        bool are_apart = true;
        for (int32_t k = 0; k < 9; k++)
            are_apart &= points[3 * pair.first + k / 3] != points[3 * pair.second + k % 3];
        count += are_apart;
    }
    qn_lists_release(pairs);
    qn_snapshot_release(triangles);
    return count;
}

#define assert_solid(ctx, text, volume)                         \
    do {                                                        \
        const qn_snapshot *solid = cook(ctx, text);             \
        assert_int_equal(count_flaws(ctx, solid), 0);           \
        assert_false(has_tangled_face(ctx, solid, 1e-5));       \
        assert_near(volume_of(solid), volume, 2e-5 * (volume)); \
    } while (0)

static void one_two_or_three_edges_meet_at_a_corner(void **state)
{
    assert_solid(*state, "box() | bevel(group: \"@P.y>0.4 ^@P.z<0.4\", width: 0.3)", 1 - 0.09 / 2);
    assert_solid(*state, "box() | bevel(group: \"@P.y>0.4 ^@P.z<0.4\", width: 0.3, segments: 3)", 1 - 0.09 / 4);
    assert_solid(*state, "box() | bevel(group: \"@P.y>0.4 ^@P.z<-0.4 ^@P.x<-0.4\", width: 0.3)", 1 - 0.09 + 0.027 / 3);
    assert_solid(*state, "box() | bevel(group: \"@P.y>0.4\", width: 0.3)", 1 - 4 * 0.09 / 2 + 4 * 0.027 / 3);
    assert_solid(*state, "box() | bevel(width: 0.3)", CHAMFERED_CUBE(0.3));
    assert_solid(*state, "box() | reverse() | bevel(width: 0.3) | reverse()", CHAMFERED_CUBE(0.3));
    assert_solid(*state, "box(divisions: 3) | triangulate() | bevel(width: 0.1)", CHAMFERED_CUBE(0.1));
}

static void a_rounded_cube_has_corners_on_spheres(void **state)
{
    for (int32_t segments = 2; segments < 8; segments++) {
        char text[64];
        snprintf(text, sizeof text, "box() | bevel(width: 0.25, segments: %d)", segments);
        const qn_snapshot *geo = cook(*state, text);
        qn_mesh mesh = mesh_of(geo);
        for (int32_t point = 0; point < mesh.point_count; point++) {
            vector p = at(mesh.positions, point), out = {fabs(p.x) - 0.25, fabs(p.y) - 0.25, fabs(p.z) - 0.25};
            assert_near(sqrt(dot(out, out)), 0.25, 2e-5);
        }
        assert_int_equal(members_of(geo, QN_PRIM, "bevel_edge"), 12 * segments);
        assert_int_equal(members_of(geo, QN_PRIM, "bevel_corner"), mesh.prim_count - 6 - 12 * segments);
    }
}

static void concave_edges_fill_and_mixed_corners_close(void **state)
{
    const double square = 0.04, cube = 0.008;
    assert_solid(*state, ELL "| bevel(group: \"@P.x==1 ^@P.z!=1\", width: 0.2)", 3 + square / 2);
    assert_solid(*state, ELL "| bevel(group: \"@P.y==1\", width: 0.2)", 3 - 8 * square / 2 + 4 * cube / 3);
    assert_solid(*state, ELL "| bevel(width: 0.2)", 3 - 20 * square / 2 + 16 * cube / 3);
    /* This edge runs into a wall, which grows to meet it. */
    assert_solid(*state, ELL "| bevel(group: \"@P.x==1.5 ^@P.z!=1 ^@P.y!=1\", width: 0.2)", 3 - square / 2);
    assert_solid(*state, POCKET "| bevel(group: \"extrude_front\", width: 0.2)", 3.5 + 4 * square / 2 - 4 * cube / 3);
    assert_solid(*state, POCKET "| bevel(width: 0.2)", 3.5 - 18 * square / 2 + 16 * cube / 3 - 16 * cube / 3);
}

static void many_edges_meet_at_an_apex(void **state)
{
    /* The rims of a prism of 32 sides, whose apothem is `a` and whose section is k a a. */
    double a = cos(PI / 32), k = 32 * tan(PI / 32), rim = k * (a * a * 0.1 - (pow(a, 3) - pow(a - 0.1, 3)) / 3);
    assert_solid(*state, "tube() | bevel()", k * a * a - 2 * rim);

    const qn_snapshot *cone = cook(*state, "tube(top_radius: 0, columns: 9) | bevel(group: \"*\", segments: 4)");
    assert_int_equal(count_flaws(*state, cone), 0);
    assert_int_equal(members_of(cone, QN_PRIM, "bevel_corner"), 9 * 4 + 9 * 3 * 4);
    qn_box bounds;
    assert_ok(*state, qn_snapshot_bounds(*state, cone, &bounds));
    assert_true(bounds.max[1] > 0.3 && bounds.max[1] < 0.45);
}

static void a_strip_that_ends_on_its_way_tapers(void **state)
{
    /* Half an edge: a prism of length 0.4, and a pyramid of length 0.1. */
    assert_solid(*state, "box(divisions: 2) | bevel(group: \"@P.y>0.4 ^@P.z<0.4 ^@P.x<0\")",
                 1 - 0.005 * (0.4 + 0.1 / 3));
    assert_solid(*state,
                 "box(divisions: 3) | bevel(group: \"@P.y>0.4 ^@P.z<0 ^@P.z>0.2 ^@P.x<-0.1 ^@P.x>0.1\", segments: 3)",
                 1);
}

static void borders_stay_open(void **state)
{
    const qn_snapshot *trough =
        cook(*state, "box() | delete(group: \"@N.z>0.9 @N.z<-0.9 @N.y>0.9\") | bevel(width: 0.2)");
    assert_near(area_of(trough), 3 - 2 * (0.4 - 0.2 * sqrt(2)), 1e-5);
    assert_int_equal(qn_snapshot_count(trough, QN_PRIM), 5);
    const qn_snapshot *sheet =
        cook(*state, "grid(rows: 3, columns: 3) | bevel(group: \"*\", width: 0.05, segments: 2)");
    assert_near(area_of(sheet), 1, 1e-5);
    assert_int_equal(euler_of(*state, sheet), 1);
}

static void seams_are_closed_first(void **state)
{
    assert_solid(*state, "box() | split_points() | bevel()", CHAMFERED_CUBE(0.1));
    assert_solid(*state, "box() | split_points() | bevel(group: \"0e0\")", 1 - 0.005);
    assert_int_equal(qn_snapshot_count(cook(*state, "box() | split_points() | bevel(width: 0)"), QN_POINT), 24);
}

static void edges_of_no_length_are_welded(void **state)
{
#define DOUBLED_CORNER \
    "polygon(points: {{0,0,0}, {1,0,0}, {1,1,0}, {1,1,0}, {0,1,0}}) | extrude(distance: 1, back: true)"
    assert_solid(*state, DOUBLED_CORNER "| bevel()", CHAMFERED_CUBE(0.1));
    assert_solid(*state, DOUBLED_CORNER "| bevel(group: \"@P.z==1\")", 1 - 4 * 0.01 / 2 + 4 * 0.001 / 3);
}

static void an_edge_of_four_faces_stays(void **state)
{
    const qn_snapshot *geo = cook(*state, "merge(box(), box(center: {1, 0, 1})) | fuse() | bevel(segments: 2)");
    assert_true(is_closed(geo));
    assert_int_equal(members_of(geo, QN_PRIM, "bevel_edge"), 2 * 22);
    assert_int_equal(count_flaws(*state, geo), 4);
}

static void curves_and_loose_points_are_kept(void **state)
{
    const qn_snapshot *geo = cook(*state, "merge(line(), box(), points(points: {{3, 0, 0}})) | bevel()");
    assert_int_equal(qn_snapshot_count(geo, QN_POINT), qn_snapshot_count(cook(*state, "line()"), QN_POINT) + 25);
    assert_int_equal(qn_snapshot_count(geo, QN_PRIM), 27);
}

static void what_gives_no_shape_does_not_narrow_it(void **state)
{
    assert_solid(*state, "box(divisions: 9) | bevel(width: 0.3)", CHAMFERED_CUBE(0.3));
    assert_solid(*state, "box(divisions: 7) | triangulate() | bevel(width: 0.3)", CHAMFERED_CUBE(0.3));
    assert_solid(*state, "box(divisions: 9) | dissolve(inline_points: false) | bevel(width: 0.3)", CHAMFERED_CUBE(0.3));
    double rims = volume_of(cook(*state, "tube() | bevel(width: 0.3)"));
    assert_solid(*state, "tube(rows: 20) | triangulate() | bevel(width: 0.3)", rims);
    double plate = volume_of(cook(*state, KEYHOLE "| triangulate() | dissolve(cross_seams: true) | bevel(width: 0.5)"));
    assert_solid(*state, KEYHOLE "| bevel(width: 0.5)", plate);
    assert_solid(*state, KEYHOLE "| triangulate() | bevel(width: 0.5)", plate);
}

static void it_stops_before_it_overlaps(void **state)
{
    assert_solid(*state, "box() | bevel(width: 5)", CHAMFERED_CUBE(0.495));
    assert_solid(*state, "box() | bevel(width: 1e30)", CHAMFERED_CUBE(0.495));
    assert_solid(*state, "merge(box(), box(size: 0.01, center: {2, 0, 0})) | bevel()", CHAMFERED_CUBE(0.1));

    /* One corner of the prism is cut off by a tiny face. The far one keeps its width. */
    const qn_snapshot *geo =
        cook(*state,
             "polygon(points: {{0,0,0}, {0,0,4}, {3.99,0,4}, {4,0,3.99}, {4,0,0}}) | extrude(distance: 4, back: true)"
             "| bevel(width: 0.5) | delete(group: \"@P.x>1 @P.z>1 @P.y>1\")");
    assert_int_equal(qn_snapshot_count(geo, QN_PRIM), 1);
    assert_near(area_of(geo), sqrt(3) / 8, 1e-6);
}

static void it_stops_before_it_breaks_through_a_wall(void **state)
{
    /* A wall of 0.02. A chamfer reaches the cavity's edges at twice that, and its corners at 1.5 times. */
#define HOLLOW_BOX "merge(box(), box(size: 0.96) | reverse())"
    const double cavity = 0.96 * 0.96 * 0.96;
    assert_solid(*state, HOLLOW_BOX "| bevel(group: \"@P.y==0.5 ^@P.z<0.4\")", 1 - 0.0396 * 0.0396 / 2 - cavity);
    assert_solid(*state, HOLLOW_BOX "| group(name: \"outer\", pattern: \"0-5\") | bevel(group: \"outer\")",
                 CHAMFERED_CUBE(0.0297) - cavity);
    /* There is room if the cavity draws back too. */
    assert_solid(*state, HOLLOW_BOX "| bevel()", CHAMFERED_CUBE(0.1) - cavity * CHAMFERED_CUBE(0.1 / 0.96));
    /* A hole from below ends behind the middle of the edge. */
    assert_solid(*state,
                 "boolean(box(), box(size: {0.1, 1, 0.1}, center: {0, -0.05, 0.4}), op: \"subtract\")"
                 "| bevel(group: \"@P.y==0.5 ^@P.z<0.49\", width: 0.3)",
                 1 - 0.0095 - 0.099 * 0.099 / 2);
    /* Another solid is not in the way. */
    assert_solid(*state, "merge(box(), " ELL "| transform(scale: 0.02, translate: 0.45)) | bevel(group: \"@P.y==0.5\")",
                 1 - 4 * 0.01 / 2 + 4 * 0.001 / 3 + 3 * 8e-6);
}

static void a_fillet_stops_short_of_what_hangs_above(void **state)
{
    /* A post beside the inner corner, which a chamfer reaches at a width of 0.2. */
#define POST "box(size: {0.2, 0.4, 0.2}, center: {1.2, 0.5, 1.2})"
#define INNER_EDGE "| bevel(group: \"@P.x==1 ^@P.z!=1\", width: 0.5)"
    static const char *const scenes[] = {
        "merge(" ELL ", " POST ")",
        "boolean(" ELL ", boolean(" POST ", box(size: {0.1, 0.1, 1}, center: {1.24, 0.5, 1.7}), op: \"union\") "
        "| boolean(box(size: {1, 0.2, 0.2}, center: {1, 0.5, 1.95}), op: \"union\"), op: \"union\")",
    };
    for (int32_t i = 0; i < COUNT_OF(scenes); i++) {
        char text[512];
        snprintf(text, sizeof text, "%s" INNER_EDGE, scenes[i]);
        const qn_snapshot *geo = cook(*state, text);
        assert_int_equal(count_crossings(*state, geo), 0);
        assert_near(sqrt(2 * (volume_of(geo) - volume_of(cook(*state, scenes[i])))), 0.17, 0.03);
    }
    /* What runs through the faces already is not in the way. */
    assert_near(volume_of(cook(*state, "merge(" ELL ", " POST "| transform(translate: {-0.15, 0, 0}))" INNER_EDGE)),
                3 + 0.016 + 0.125, 1e-5);
}

static void a_lopsided_corner_keeps_its_width(void **state)
{
#define NOTCHED_BOX                                                                                 \
    "boolean(box(), box(size: {1.297, 0.36, 1.187}) | transform(rotate: {77.228, 76.331, 18.764}, " \
    "translate: {0.126, 0.208, -0.295}), op: \"subtract\")"
#define OLD_FACES "| delete(group: \"bevel_edge bevel_corner\")"
    assert_int_equal(count_crossings(*state, cook(*state, NOTCHED_BOX "| bevel(width: 0.02, segments: 4)")), 0);
    assert_near(area_of(cook(*state, NOTCHED_BOX "| bevel(width: 0.02, segments: 4)" OLD_FACES)),
                area_of(cook(*state, NOTCHED_BOX "| bevel(width: 0.02)" OLD_FACES)), 1e-5);
}

static void a_patch_that_would_fold_is_cut_into_triangles(void **state)
{
#define BORED_BOX                                                                                                \
    "boolean(box(), tube(radius: 0.462, height: 1.296, columns: 5) | transform(rotate: {5.115, 1.303, 68.949}, " \
    "translate: {-0.315, -0.034, -0.049}), op: \"subtract\") | bevel(group: \"seam\", width: 0.069, segments: 2)"
    const qn_snapshot *geo = cook(*state, BORED_BOX);
    assert_int_equal(count_crossings(*state, geo), 0);
    assert_true(is_closed(geo));
    /* The strips have 0.54 if they may cross, and 0.49 if they taper to nothing there. */
    assert_true(area_of(cook(*state, BORED_BOX "| delete(group: \"* ^bevel_edge\")")) > 0.51);
}

static void no_faces_cross(void **state)
{
    static const char *const solids[] = {
        "boolean(box(), box(size: {1.3, 0.5, 0.9}) | place(), op: \"subtract\")",
        "boolean(box(), tube(radius: 0.4, height: 1.5, columns: 5) | place(), op: \"subtract\")",
        "boolean(sphere(rows: 6, columns: 8), tube(radius: 0.4, height: 2, columns: 6) | place(), op: \"union\")",
        "boolean(hull, merge(hull | transform(scale: 0.95), box(size: 2) | place()), op: \"subtract\")",
        "merge(hull, hull | transform(scale: 0.994) | reverse())",
    };
    uint64_t seed = 1;
    for (int32_t trial = 0; trial < 150; trial++) {
        float r[7];
        for (int32_t i = 0; i < 7; i++)
            r[i] = random_between(&seed, 0, 1);
        char text[640];
        snprintf(
            text, sizeof text,
            "def place(shape) { out shape | transform(rotate: {%f, %f, %f} * 90, translate: {%f, %f, %f} * 0.4) }\n"
            "hull = sphere(rows: 3, columns: 5) | noise(amplitude: 0.4, seed: %d) | convex_hull()\n"
            "out %s | bevel(width: %f, segments: %d)",
            r[0], r[1], r[2], r[3], r[4], r[5], trial, solids[trial % COUNT_OF(solids)], 0.02 + 0.25 * r[6],
            4 - trial % 4);
        assert_int_equal(count_crossings(*state, cook(*state, text)), 0);
    }
}

static void an_attribute_scales_the_width(void **state)
{
#define UPRIGHT_EDGE "| bevel(group: \"@P.x>0.4 ^@P.z<0.4\", width: 0.2, width_scale: \"s\")"
    assert_solid(*state, "box() | wrangle(code: \"f@s = @P.y + 1.5;\")" UPRIGHT_EDGE, 1 - (0.02 + 0.04 + 0.08) / 3);
    assert_solid(*state, "box() | wrangle(code: \"f@s = @P.y * 2;\")" UPRIGHT_EDGE, 1 - 0.02 / 3);
    assert_cook_fails(*state, "box()" UPRIGHT_EDGE, QN_ERROR_NOT_FOUND, "'s'");
}

static void values_stay_where_they_were(void **state)
{
    const qn_snapshot *geo =
        cook(*state, KEYHOLE "| wrangle(code: \"v@rest = @P;\") "
                             "| wrangle(over: \"vertex\", code: \"v@place = @P;\") | bevel(segments: 3)");
    qn_mesh mesh = mesh_of(geo);
    const float *rest = values_of(geo, QN_POINT, "rest", QN_FLOAT3),
                *place = values_of(geo, QN_VERTEX, "place", QN_FLOAT3);
    int32_t old_faces =
        mesh.prim_count - members_of(geo, QN_PRIM, "bevel_edge") - members_of(geo, QN_PRIM, "bevel_corner");
    for (int32_t v = 0; v < mesh.offsets[mesh.prim_count]; v++) {
        for (int32_t axis = 0; axis < 3; axis++) {
            int32_t i = 3 * mesh.vertex_points[v] + axis;
            double tolerance = v < mesh.offsets[old_faces] ? 1e-5 : 0.15;
            assert_near(rest[i], mesh.positions[i], tolerance);
            assert_near(place[3 * v + axis], mesh.positions[i], tolerance);
        }
    }
    geo = cook(*state,
               "box() | group(name: \"top\", pattern: \"@N.y>0.9\") "
               "| group(name: \"posts\", domain: \"edge\", pattern: \"@P.y==0\") | bevel(group: \"top\", segments: 4)");
    assert_int_equal(members_of(geo, QN_PRIM, "top"), 1 + 4 * 2);
    assert_int_equal(members_of(geo, QN_EDGE, "posts"), 4 + 4 * 2); /* with their halves of the mitres */
}

static void new_faces_share_out_the_texture(void **state)
{
    for (int32_t segments = 1; segments <= 4; segments++) {
        char text[160];
        snprintf(text, sizeof text,
                 "box() | bevel(segments: %d) | split_points() | wrangle(over: \"vertex\", code: \"v@t = set(@uv.x, "
                 "@uv.y, 0);\")",
                 segments);
        const qn_snapshot *geo = cook(*state, text);
        qn_mesh mesh = mesh_of(geo);
        const float *uv = values_of(geo, QN_VERTEX, "t", QN_FLOAT3);
        double total = 0;
        for (int32_t prim = 0; prim < mesh.prim_count; prim++) {
            double area = 0;
            for (int32_t v = mesh.offsets[prim]; v < mesh.offsets[prim + 1]; v++) {
                vector a = at(uv, v), b = at(uv, after(&mesh, prim, v));
                assert_true(fabs(a.x - 0.5) < 0.5001 && fabs(a.y - 0.5) < 0.5001);
                area += (a.x * b.y - a.y * b.x) / 2;
            }
            assert_true(area > 1e-5);
            total += area;
        }
        if (segments % 2 == 0)
            assert_near(total, 6, 1e-4);
    }
}

static void normals_follow_the_new_surface(void **state)
{
    const qn_snapshot *geo = cook(*state, "box() | normals() | bevel(width: 0.25, segments: 5)");
    qn_mesh mesh = mesh_of(geo);
    const float *normals = values_of(geo, QN_VERTEX, "N", QN_FLOAT3);
    for (int32_t v = 0; v < mesh.offsets[mesh.prim_count]; v++) {
        vector p = at(mesh.positions, mesh.vertex_points[v]);
        vector out = {4 * p.x - copysign(1, p.x), 4 * p.y - copysign(1, p.y), 4 * p.z - copysign(1, p.z)};
        assert_near(dot(at(normals, v), out), 1, 1e-3);
    }
    geo = cook(*state, "box() | normals() | bevel()");
    mesh = mesh_of(geo);
    normals = values_of(geo, QN_VERTEX, "N", QN_FLOAT3);
    for (int32_t prim = 0; prim < mesh.prim_count; prim++)
        for (int32_t v = mesh.offsets[prim]; v < mesh.offsets[prim + 1]; v++)
            assert_near(dot(at(normals, v), normal_of(&mesh, prim)), 1, 1e-5);
}

static qn_snapshot *bevel_at_random(qn_context *ctx, const qn_snapshot *solid, uint64_t seed)
{
    const qn_edge *edges;
    int32_t count, share = 1 + random_below(&seed, 8);
    assert_ok(ctx, qn_snapshot_edges(ctx, solid, &edges, &count));
    char *pattern = malloc(24 * (size_t)count), *end = pattern;
    for (int32_t i = 0; i < count; i++)
        if (i == 0 || random_below(&seed, 8) < share)
            end += snprintf(end, 24, "p%d-%d ", edges[i].a, edges[i].b);
    qn_bevel_params params = {.group = pattern, .segments = 1 + random_below(&seed, 5)};
    params.width = random_between(&seed, 0.01F, random_below(&seed, 3) ? 0.15F : 2);
    qn_snapshot *geo = qn_snapshot_retain(solid);
    assert_ok(ctx, qn_run_bevel(ctx, &geo, &params));
    free(pattern);
    return geo;
}

static void any_edges_of_a_solid_leave_it_sound(void **state)
{
    static const char *const solids[] = {
        "box()",
        "box() | triangulate()",
        "box(divisions: 2)",
        ELL,
        ELL "| triangulate()",
        POCKET,
        KEYHOLE,
        "tube(columns: 7, top_radius: 0, height: 2)",
        "tube(columns: 20)",
        "sphere(rows: 4, columns: 6)",
        "torus(rows: 5, columns: 6)",
        "sphere(rows: 5, columns: 6) | triangulate() | noise(amplitude: 0.2)",
        "box() | extrude(individual: true, distance: 0.6, inset: 0.2)",
    };
    for (int32_t i = 0; i < COUNT_OF(solids); i++) {
        const qn_snapshot *solid = cook(*state, solids[i]);
        for (uint64_t seed = 0; seed < 100; seed++) {
            qn_snapshot *geo = bevel_at_random(*state, solid, seed);
            assert_int_equal(count_flaws(*state, geo), 0);
            assert_int_equal(euler_of(*state, geo), euler_of(*state, solid));
            assert_true(volume_of(geo) > 0);
            qn_snapshot_release(geo);
        }
    }
}

static void crushed_and_torn_meshes_get_no_worse(void **state)
{
    for (int32_t seed = 0; seed < 60; seed++) {
        static const char *const harms[] = {"", "| delete(group: \"0-5\")", "| reverse(group: \"0-5\")"};
        char text[256];
        snprintf(text, sizeof text,
                 "box(divisions: 3) | wrangle(code: \"@P += (vector(rand(@ptnum + %d)) - 0.5) * 0.6;\") "
                 "| fuse(distance: 0.25) %s | normals()",
                 100 * seed, harms[seed % 3]);
        const qn_snapshot *mesh = cook(*state, text), *geo = keep(bevel_at_random(*state, mesh, (uint64_t)seed));
        assert_ok(*state, qn_snapshot_validate(*state, geo));
        assert_true(is_closed(geo) || !is_closed(mesh));
    }
}

static void no_bevel_touches_a_cavity(void **state)
{
    qn_context *ctx = *state;
    for (uint64_t trial = 0, seed = 5; trial < 60; trial++) {
        char text[512];
        snprintf(text, sizeof text,
                 "hull = sphere(rows: 3, columns: 5) | noise(amplitude: 0.4, seed: %d) | convex_hull()\n"
                 "cavity = hull | transform(scale: %f) | reverse()\n"
                 "out merge(hull | group(name: \"outer\"), cavity) | bevel(group: \"outer\", width: 0.3, segments: %d)",
                 (int32_t)trial, random_between(&seed, 0.9F, 0.995F), 1 + random_below(&seed, 4));
        qn_split *shells;
        const qn_bvh *trees[2];
        int32_t count;
        assert_ok(ctx, qn_snapshot_split(ctx, cook(ctx, text), QN_BY_GROUP, "outer", &shells));
        for (int32_t i = 0; i < 2; i++)
            assert_ok(ctx, qn_snapshot_bvh(ctx, shells->pieces[i].geo, &trees[i]));
        assert_ok(ctx, qn_bvh_pairs(trees[0], trees[1], NULL, 0, &count));
        assert_int_equal(count, 0);
        qn_split_release(shells);
    }
}

static void the_seams_of_booleans_round(void **state)
{
    /* A square hole in each of two faces, whose rims are mitred outward. */
    assert_solid(*state,
                 "boolean(box(size: 2), box(size: {1, 3, 1}), op: \"subtract\") | bevel(group: \"seam\", width: 0.3)",
                 6 - 2 * (4 * 0.09 / 2 + 4 * 0.027 / 3));
    uint64_t seed = 1;
    for (int32_t i = 0; i < 30; i++) {
        char text[256];
        double turn = random_between(&seed, 0, 90), shift = random_between(&seed, 0, 0.5F);
        snprintf(text, sizeof text,
                 "boolean(%s, tube(radius: 0.3, height: 3, columns: 12) | transform(rotate: {%f, 20, 10}, "
                 "translate: {%f, 0, 0}), op: \"union\") | bevel(group: \"seam\", width: 0.05, segments: 3)",
                 i % 2 ? "box(size: 1.9)" : "sphere(rows: 8, columns: 12)", turn, shift);
        const qn_snapshot *geo = cook(*state, text);
        assert_int_equal(count_flaws(*state, geo), 0);
        assert_int_equal(euler_of(*state, geo), 2);
    }
}

static void results_past_the_limit_are_refused(void **state)
{
    assert_cook_fails(*state, "box() | bevel(segments: 2000000000)", QN_ERROR_LIMIT, "vertices");
}

static qn_status round_finely(qn_context *ctx, qn_snapshot **geo)
{
    return qn_run_bevel(ctx, geo, &(qn_bevel_params){.width = 0.001F, .segments = 2, .angle = 30});
}

static void memory_stays_in_proportion(void **state)
{
    (void)state;
    assert_true(peak_over_sizes("box(divisions: 50)", round_finely) < 3);
    assert_true(peak_over_sizes(POCKET "| attrib_delete(names: \"*\") | copy(count: 300, translate: {3, 0, 0})",
                                round_finely) < 3);
}

#define HARD_WORK KEYHOLE "| triangulate() | normals() | split_points() "

static uint64_t hash_of_bevels(qn_context *ctx)
{
    qn_snapshot *geo;
    assert_ok(ctx, try_cook(ctx, HARD_WORK "| copy(count: 100, translate: {7, 0, 0}) | bevel(width: 1.2, segments: 3)",
                            &geo));
    uint64_t hash = hash_of(ctx, geo);
    qn_snapshot_release(geo);
    return hash;
}

static void bevels_give_the_same_bits_everywhere(void **state)
{
    (void)state;
    assert_same_bits(hash_of_bevels);
}

static qn_status cook_text(qn_context *ctx, void *text)
{
    qn_snapshot *geo = NULL;
    qn_status status = try_cook(ctx, text, &geo);
    qn_snapshot_release(geo);
    return status;
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    fail_each_allocation(cook_text, HARD_WORK "| bevel(width: 0.5, segments: 2)");
    fail_each_allocation(cook_text, KEYHOLE "| bevel(width: 0.5)");
    fail_each_allocation(cook_text, HOLLOW_BOX "| bevel(group: \"@P.y==0.5\")");
    fail_each_allocation(cook_text, "merge(" ELL ", " POST ")| bevel(group: \"@P.x==1 ^@P.z!=1\", width: 0.21)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(one_two_or_three_edges_meet_at_a_corner),
        TEST(a_rounded_cube_has_corners_on_spheres),
        TEST(concave_edges_fill_and_mixed_corners_close),
        TEST(many_edges_meet_at_an_apex),
        TEST(a_strip_that_ends_on_its_way_tapers),
        TEST(borders_stay_open),
        TEST(seams_are_closed_first),
        TEST(edges_of_no_length_are_welded),
        TEST(an_edge_of_four_faces_stays),
        TEST(curves_and_loose_points_are_kept),
        TEST(what_gives_no_shape_does_not_narrow_it),
        TEST(it_stops_before_it_overlaps),
        TEST(it_stops_before_it_breaks_through_a_wall),
        TEST(a_fillet_stops_short_of_what_hangs_above),
        TEST(a_lopsided_corner_keeps_its_width),
        TEST(a_patch_that_would_fold_is_cut_into_triangles),
        TEST(no_faces_cross),
        TEST(an_attribute_scales_the_width),
        TEST(values_stay_where_they_were),
        TEST(new_faces_share_out_the_texture),
        TEST(normals_follow_the_new_surface),
        TEST(any_edges_of_a_solid_leave_it_sound),
        TEST(crushed_and_torn_meshes_get_no_worse),
        TEST(no_bevel_touches_a_cavity),
        TEST(the_seams_of_booleans_round),
        TEST(results_past_the_limit_are_refused),
        TEST(memory_stays_in_proportion),
        TEST(bevels_give_the_same_bits_everywhere),
        TEST(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
