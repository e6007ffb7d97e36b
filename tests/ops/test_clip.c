/* `clip` and `fracture`, on shapes whose results can be worked out by hand. */
#include "support/cook.h"

#include <stdio.h>

static int32_t count_of(const qn_snapshot *geo, qn_domain domain)
{
    return qn_snapshot_count(geo, domain);
}

static const qn_snapshot *cook_then(qn_context *ctx, const char *graph, const char *more)
{
    char text[1024];
    snprintf(text, sizeof text, "%s | %s", graph, more);
    return cook(ctx, text);
}

/* The area of the triangles tells whether faces overlap themselves. */
static void assert_solid(qn_context *ctx, const char *graph, double volume, int32_t caps)
{
    const qn_snapshot *geo = cook(ctx, graph);
    assert_true(is_closed(geo));
    assert_near(volume_of(geo), volume, 1e-5 * (1 + fabs(volume)));
    assert_near(area_of(cook_then(ctx, graph, "triangulate()")), area_of(geo), 1e-5 * area_of(geo));
    if (caps >= 0)
        assert_int_equal(members_of(geo, QN_PRIM, "cap"), caps);
}

#define RING "boolean(box(size: {4, 2, 4}), box(size: {2, 3, 2}), op: \"subtract\")"

static void clip_keeps_either_side_or_both(void **state)
{
    assert_solid(*state, "box() | clip(origin: {0, 0.25, 0})", 0.25, 1);
    assert_solid(*state, "box() | clip(normal: {0, 5, 0}, distance: 0.25, keep: \"below\")", 0.75, 1);
    const qn_snapshot *both = cook(*state, "box() | clip(keep: \"both\")");
    assert_int_equal(count_of(both, QN_POINT), 16);
    assert_int_equal(members_of(both, QN_PRIM, "above"), 6);
    assert_int_equal(members_of(both, QN_PRIM, "below"), 6);
    assert_near(area_of(cook(*state, "box() | clip(cap: false)")), 3, 1e-6);
    assert_cook_fails(*state, "box() | clip(normal: 0)", QN_ERROR_ARGUMENT, "'normal' must not be zero");
}

static void clip_adds_no_points_where_the_plane_meets_old_ones(void **state)
{
    assert_int_equal(count_of(cook(*state, "box() | clip(normal: {1, 1, 0})"), QN_POINT), 6);
    assert_solid(*state, "box() | clip(origin: {0.5, 0.5, -0.5}, normal: 1)", 1.0 / 6, 1);
    assert_solid(*state, "box() | clip(origin: 0.5, keep: \"below\")", 1, 0);
    assert_int_equal(count_of(cook(*state, "box() | clip(origin: 0.5)"), QN_POINT), 0);
    assert_int_equal(count_of(cook(*state, "box() | clip(origin: 0.5, normal: 1)"), QN_POINT), 0);
    const char *once = "sphere() | clip(origin: 0.1, normal: {1, 2, 3})";
    assert_int_equal(hash_of(*state, cook_then(*state, once, "clip(origin: 0.1, normal: {1, 2, 3})")),
                     hash_of(*state, cook(*state, once)));
}

static void caps_have_holes_and_islands(void **state)
{
    assert_solid(*state, RING " | clip()", 12, 1);
    assert_solid(*state, "merge(box(size: 4), box(size: 3) | reverse(), box(size: 2), box() | reverse()) | clip()", 22,
                 2);
    assert_solid(
        *state, "merge(box(size: 4), box(center: {-1, 0, 0}) | reverse(), box(center: {1, 0, 1}) | reverse()) | clip()",
        31, 1);
    assert_solid(*state, "box() | reverse() | clip()", -0.5, 1);
    assert_solid(*state, "box() | reverse() | clip(origin: 0.5, keep: \"below\")", -1, 1);
}

static void keyhole_faces_split_through_and_along_their_bridges(void **state)
{
    assert_solid(*state, RING " | clip() | clip(normal: {1, 0, 0})", 6, -1);
    assert_solid(*state, RING " | clip() | clip(normal: {1, 0, 1})", 6, -1);
    assert_solid(*state, RING " | clip() | clip(normal: {1, 0, -1})", 6, -1);
    assert_solid(*state, RING " | clip() | clip(origin: 1, normal: {1, 0, 0}, keep: \"both\")", 12, -1);
    assert_solid(*state, RING " | clip() | clip(origin: 1.5, normal: {1, 0, 0}, keep: \"below\")", 10, -1);
}

static void a_concave_face_falls_into_several(void **state)
{
    const char *letter = "polygon(points: {{0, 0, 0}, {4, 0, 0}, {4, 3, 0}, {2, 1, 0}, {0, 3, 0}})";
    const qn_snapshot *tips = cook_then(*state, letter, "clip(origin: 2)");
    assert_int_equal(count_of(tips, QN_PRIM), 2);
    assert_near(area_of(tips), 1, 1e-6);
    assert_int_equal(count_of(cook_then(*state, letter, "clip(origin: 1)"), QN_PRIM), 2);
    assert_int_equal(count_of(cook_then(*state, letter, "clip(origin: 2, keep: \"below\")"), QN_PRIM), 1);
}

static void bent_faces_keep_their_shape(void **state)
{
    const char *lump = "box(divisions: 3) | wrangle(code: \"@P += (vector(rand(@ptnum)) - 0.5) * 0.15;\")";
    double volume = volume_of(cook_then(*state, lump, "triangulate()"));
    assert_near(volume_of(cook_then(*state, lump, "clip(normal: {1, 2, 3}, keep: \"both\") | triangulate()")), volume,
                1e-6);
}

static void a_hole_stays_with_its_own_piece(void **state)
{
    static const char *const others[] = {"box(size: 2)", "box(size: {3, 1, 3})"}; /* a plug, and one that overlaps */
    for (int32_t i = 0; i < COUNT_OF(others); i++) {
        char text[256];
        snprintf(text, sizeof text, "merge(%s, " RING ") | clip() | connectivity() | delete(group: \"@class==0\")",
                 others[i]);
        assert_solid(*state, text, 12, 1);
    }
}

static void seams_are_welded_and_keep_their_values(void **state)
{
    const char *painted =
        "box() | split_points() | wrangle(code: \"f@side = @ptnum / 4;\") | clip(normal: {0.2, 1, 0.1})";
    assert_solid(*state, painted, 0.5, 1);
    assert_true(has_attrib(cook(*state, painted), QN_VERTEX, "side"));
    assert_solid(*state, "box() | split_points() | clip(origin: 0.5, keep: \"below\")", 1, 0);
    assert_solid(*state, "box() | split_points() | fracture(box() | scatter(count: 9))", 1, -1);
}

static void open_surfaces_get_caps_only_on_loops(void **state)
{
    assert_int_equal(members_of(cook(*state, "tube(caps: false) | clip()"), QN_PRIM, "cap"), 1);
    assert_int_equal(members_of(cook(*state, "tube(caps: false) | clip(normal: {1, 0, 0})"), QN_PRIM, "cap"), 0);
    assert_near(area_of(cook(*state, "grid(size: 2) | clip(normal: {1, 0, 2})")), 2, 1e-6);
    assert_near(area_of(cook(*state, "grid(size: 2) | clip(keep: \"both\")")), 4, 1e-6);
}

static void a_sheet_in_the_plane_stays(void **state)
{
    static const char *const cuts[] = {"clip()", "clip(keep: \"below\")", "clip(keep: \"both\")", "clip(cap: false)"};
    for (int32_t i = 0; i < COUNT_OF(cuts); i++) {
        assert_int_equal(count_of(cook_then(*state, "grid()", cuts[i]), QN_PRIM), 100);
        assert_int_equal(count_of(cook_then(*state, "grid() | reverse()", cuts[i]), QN_PRIM), 100);
    }
    /* The lid of a box is no sheet, even where seams part it from the sides. */
#define SUNK_BOX "box(center: {0, -0.5, 0})"
    assert_int_equal(count_of(cook(*state, "merge(grid(size: 3), " SUNK_BOX ") | clip()"), QN_PRIM), 100);
    assert_int_equal(count_of(cook(*state, SUNK_BOX " | split_points() | clip()"), QN_PRIM), 0);
    assert_int_equal(count_of(cook(*state, SUNK_BOX " | split_points() | clip(cap: false)"), QN_PRIM), 0);
}

static void curves_and_points_are_cut_too(void **state)
{
    const char *zigzag = "polygon(points: {{0, 1, 0}, {2, -1, 0}, {4, 1, 0}, {5, 0, 0}, {6, 0, 0}}, closed: false)";
    const qn_snapshot *above = cook_then(*state, zigzag, "clip()");
    assert_int_equal(count_of(above, QN_PRIM), 2);
    assert_int_equal(count_of(above, QN_POINT), 6);
    assert_int_equal(count_of(cook_then(*state, zigzag, "clip(keep: \"both\")"), QN_POINT), 9);
    const char *three = "points(points: {{0, 1, 0}, {0, 0, 0}, {0, -1, 0}})";
    assert_int_equal(count_of(cook_then(*state, three, "clip()"), QN_POINT), 2);
    assert_int_equal(count_of(cook_then(*state, three, "clip(keep: \"below\")"), QN_POINT), 2);
    assert_int_equal(count_of(cook_then(*state, three, "clip(keep: \"both\")"), QN_POINT), 3);
}

/* Both are linear in `P`, so they must still equal it. */
static void assert_places_blend(const qn_snapshot *geo)
{
    qn_mesh mesh;
    qn_snapshot_mesh(geo, &mesh);
    const float *on_points = values_of(geo, QN_POINT, "a", QN_FLOAT3),
                *on_vertices = values_of(geo, QN_VERTEX, "b", QN_FLOAT3);
    for (int32_t i = 0; i < 3 * mesh.offsets[mesh.prim_count]; i++) {
        int32_t at = 3 * mesh.vertex_points[i / 3] + i % 3;
        assert_near(on_points[at], mesh.positions[at], 1e-5);
        assert_near(on_vertices[i], mesh.positions[at], 1e-5);
    }
}

static void attributes_blend_along_the_cut(void **state)
{
    const char *marked = "torus() | wrangle(code: \"v@a = @P;\") | wrangle(code: \"v@b = @P;\", over: \"vertex\")";
    assert_places_blend(cook_then(*state, marked, "clip(normal: {0.1, 1, 0}, keep: \"both\")"));
    assert_places_blend(cook_then(*state, marked, "fracture(torus() | scatter(count: 30))"));
}

static void caps_get_uvs_flat_normals_and_a_material(void **state)
{
    const qn_snapshot *cap = cook(*state, "box(uv: false) | normals(domain: \"point\") | material(name: \"skin\")"
                                          "| clip(keep: \"below\", cap_material: \"core\", cap_uv_scale: 4)"
                                          "| delete(group: \"@material==skin\")");
    assert_int_equal(count_of(cap, QN_PRIM), 1);
    const float *normals = values_of(cap, QN_VERTEX, "N", QN_FLOAT3), *uvs = values_of(cap, QN_VERTEX, "uv", QN_FLOAT2);
    for (size_t v = 0; v < 4; v++) {
        assert_vector(normals + 3 * v, 0, 1, 0);
        assert_near(fabsf(uvs[2 * v]) * fabsf(uvs[2 * v + 1]), 4, 1e-6);
    }
    assert_int_equal(members_of(cook(*state, "box() | clip() | clip(normal: {1, 0, 0})"), QN_PRIM, "cap"), 2);
}

#define TWO_SEEDS "points(points: {{-0.2, 0, 0}, {9, 0, 0}, {0.4, 0, 0}, {-0.2, 0, 0}})"

static void fracture_numbers_pieces_by_their_points(void **state)
{
    assert_solid(*state, "box() | fracture(" TWO_SEEDS ") | delete(group: \"@piece==2\")", 0.6, 1);
    assert_solid(*state, "box() | fracture(" TWO_SEEDS ", gap: 0.1)", 0.9, 2);
    assert_solid(*state, "box() | fracture(box() | delete())", 1, 0);
    const qn_snapshot *geo = cook(*state, "box() | fracture(" TWO_SEEDS ", name: \"n\", neighbour: \"other\")");
    const int32_t *pieces = values_of(geo, QN_PRIM, "n", QN_INT), *others = values_of(geo, QN_PRIM, "other", QN_INT);
    for (int32_t prim = 0; prim < 12; prim++) {
        assert_int_equal(pieces[prim], prim < 6 ? 0 : 2);
        assert_int_equal(others[prim], prim % 6 == 5 ? 2 - pieces[prim] : -1);
    }
    assert_cook_fails(*state, "grid() | fracture(" TWO_SEEDS ")", QN_ERROR_GEOMETRY, "not closed");
}

static void fracture_copies_attributes_of_its_points(void **state)
{
    const qn_snapshot *geo =
        cook(*state, "box() | fracture(" TWO_SEEDS " | wrangle(code: \"f@x = @P.x;\"), attribs: \"*\")");
    const float *x = values_of(geo, QN_PRIM, "x", QN_FLOAT);
    assert_near(x[0], -0.2, 1e-6);
    assert_near(x[11], 0.4, 1e-6);
    geo = cook(*state, "box() | fracture(box() | color() | scatter(count: 3), attribs: \"*\")");
    assert_true(has_attrib(geo, QN_PRIM, "Cd") && !has_attrib(geo, QN_PRIM, "N") && !has_attrib(geo, QN_PRIM, "uv"));
    assert_cook_fails(*state, "box() | fracture(" TWO_SEEDS ", attribs: \"x\")", QN_ERROR_NOT_FOUND, "'x' names no");
}

static void fracture_by_a_lattice_gives_plain_boxes(void **state)
{
    const char *bricks = "box(size: 4) | fracture(wrangle(over: \"numbers\", count: 64, code: \"addpoint(0, "
                         "set(@elemnum % 4, @elemnum / 4 % 4, @elemnum / 16) - 1.5);\"))";
    assert_solid(*state, bricks, 64, 6 * 64 - 6 * 16);
    assert_int_equal(count_of(cook(*state, bricks), QN_POINT), 8 * 64);
}

static void seeds_on_a_sphere_break_a_box_as_if_searched_plainly(void **state)
{
#define ON_SPHERE "grid(rows: 24, columns: 24) | wrangle(code: \"@P = normalize(vector(rand(@ptnum)) - 0.5);\")"
    const qn_snapshot *geo = cook(*state, "box(size: 3) | fracture(" ON_SPHERE ")");
    assert_near(volume_of(geo), 27, 1e-4);
    /* A far seed gets no piece, but they no longer all lie on a sphere. */
    assert_int_equal(hash_of(*state, geo), hash_of(*state, cook(*state, "box(size: 3) | fracture(merge(" ON_SPHERE
                                                                        ", points(points: {{99, 0, 0}})))")));
}

static uint64_t hash_of_large_cuts(qn_context *ctx)
{
    qn_snapshot *geo = NULL;
    assert_ok(ctx, try_cook(ctx,
                            "torus(rows: 150, columns: 150) | clip(normal: {0.1, 1, 0}, keep: \"both\")"
                            "| fracture(torus() | scatter(count: 12))",
                            &geo));
    assert_true(is_closed(geo));
    uint64_t hash = hash_of(ctx, geo);
    qn_snapshot_release(geo);
    return hash;
}

static void cuts_give_the_same_bits_everywhere(void **state)
{
    (void)state;
    assert_same_bits(hash_of_large_cuts);
}

static qn_status clip_near_the_top(qn_context *ctx, qn_snapshot **geo)
{
    qn_clip_params params = qn_clip_defaults();
    params.distance = 0.48F;
    return qn_run_clip(ctx, geo, &params);
}

static void memory_stays_in_proportion(void **state)
{
    (void)state;
    assert_true(peak_over_sizes("box() | copy(count: 2000, translate: {2, 0, 0})", clip_near_the_top) < 3);
    assert_true(
        peak_over_sizes("grid(rows: 150, columns: 150) | attrib_delete(names: \"*\") | transform(rotate: {90, 0, 0})",
                        clip_near_the_top) < 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(clip_keeps_either_side_or_both),
        TEST(clip_adds_no_points_where_the_plane_meets_old_ones),
        TEST(caps_have_holes_and_islands),
        TEST(keyhole_faces_split_through_and_along_their_bridges),
        TEST(a_concave_face_falls_into_several),
        TEST(bent_faces_keep_their_shape),
        TEST(a_hole_stays_with_its_own_piece),
        TEST(seams_are_welded_and_keep_their_values),
        TEST(open_surfaces_get_caps_only_on_loops),
        TEST(a_sheet_in_the_plane_stays),
        TEST(curves_and_points_are_cut_too),
        TEST(attributes_blend_along_the_cut),
        TEST(caps_get_uvs_flat_normals_and_a_material),
        TEST(fracture_numbers_pieces_by_their_points),
        TEST(fracture_copies_attributes_of_its_points),
        TEST(fracture_by_a_lattice_gives_plain_boxes),
        TEST(seeds_on_a_sphere_break_a_box_as_if_searched_plainly),
        TEST(cuts_give_the_same_bits_everywhere),
        TEST(memory_stays_in_proportion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
