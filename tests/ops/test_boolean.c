#include "support/cooking.h"
#include "support/wrangle.h"

#include <stdio.h>

#define SUBTRACT ", op: \"subtract\")"
#define CORNER "box(center: 0.5)"

static void assert_shape(const qn_snapshot *geo, int32_t points, int32_t prims, double volume)
{
    assert_true(prims == 0 || is_closed(geo));
    assert_int_equal(qn_snapshot_count(geo, QN_POINT), points);
    assert_int_equal(qn_snapshot_count(geo, QN_PRIM), prims);
    assert_near(volume_of(geo), volume, 1e-5);
}

static int32_t detail_int(const qn_snapshot *geo, const char *name)
{
    return *(const int32_t *)values_of(geo, QN_DETAIL, name, QN_INT);
}

static void each_op_leaves_whole_polygons_and_names_them(void **state)
{
    const qn_snapshot *geo = cook(*state, "boolean(box(), " CORNER ")");
    assert_shape(geo, 20, 12, 1.875);
    assert_int_equal(members_of(geo, QN_PRIM, "from_a"), 6);
    assert_int_equal(members_of(geo, QN_PRIM, "from_b"), 6);
    assert_int_equal(members_of(geo, QN_EDGE, "seam"), 6);
    assert_shape(cook(*state, "boolean(box(), " CORNER ", op: \"intersect\")"), 8, 6, 0.125);
    assert_shape(cook(*state, "boolean(box(), " CORNER SUBTRACT), 14, 9, 0.875);
    geo = cook(*state, "boolean(box(), " CORNER ", op: \"shatter\")");
    assert_shape(geo, 22, 15, 1);
    assert_int_equal(members_of(geo, QN_PRIM, "inside_b"), 6);
}

static void a_face_with_holes_is_one_polygon(void **state)
{
    const qn_snapshot *geo = cook(
        *state,
        "boolean(box(size: 4), box(size: 0.25, center: {-1, 2, 0}) | copy(count: 5, translate: {0.5, 0, 0})" SUBTRACT
        "| triangulate()");
    assert_shape(geo, 48, 2 * 48 - 4, 64 - 5 / 128.0);
    assert_near(area_of(geo), 96 + 5 * 4 / 32.0, 1e-5);
    assert_shape(cook(*state, "boolean(box(), box(size: {0.5, 1, 0.5})" SUBTRACT), 16, 10, 0.75);
}

static void an_island_in_a_hole_is_its_own_polygon(void **state)
{
    assert_shape(cook(*state, "moat = boolean(box(size: 2, center: {0, 2, 0}), box(size: {1, 9, 1})" SUBTRACT
                              "\nboolean(box(size: 4), moat" SUBTRACT),
                 24, 16, 61);
}

static void holes_that_touch_at_a_corner_stay_open(void **state)
{
    const qn_snapshot *geo =
        cook(*state, "boolean(box(size: 4), merge(box(center: {-0.5, 2, -0.5}), box(center: {0.5, 2, 0.5}))" SUBTRACT
                     "| triangulate()");
    assert_true(is_closed(geo));
    assert_near(area_of(geo), 96 + 4, 1e-5);
}

static void coinciding_faces_leave_nothing_spare(void **state)
{
    assert_shape(cook(*state, "boolean(box(), box(center: {1, 0, 0}))"), 12, 10, 2);
    assert_shape(cook(*state, "boolean(box(), box(center: {1, 0.25, 0.25})" SUBTRACT), 8, 6, 1);
    assert_shape(cook(*state, "boolean(box(), box(size: 0.5, center: {0.25, 0.25, 0}))"), 8, 6, 1);
    assert_shape(cook(*state, "boolean(box(), box(center: {1, 0, 0}), op: \"intersect\")"), 0, 0, 0);
    assert_shape(cook(*state, "boolean(sphere(), sphere()" SUBTRACT), 0, 0, 0);
}

static void a_bent_solid_united_with_itself_is_itself(void **state)
{
    const qn_snapshot *lump = cook(*state, "torus() | noise(frequency: 3)");
    const qn_snapshot *geo = cook(*state, "a = torus() | noise(frequency: 3)\nboolean(a, a)");
    assert_shape(geo, 512, 512, volume_of(lump));
    assert_int_equal(members_of(geo, QN_PRIM, "from_b"), 0);
}

static void bent_faces_keep_the_shape_that_they_are_drawn_with(void **state)
{
#define LUMP "a = box(divisions: 2) | noise(amplitude: 0.2, frequency: 3)\n"
    double whole = volume_of(cook(*state, LUMP "a | triangulate()"));
    assert_near(volume_of(cook(*state, LUMP "boolean(a, sphere(center: 0.5), op: \"shatter\") | triangulate()")), whole,
                1e-6);
}

static void a_bent_face_keeps_its_shape_when_its_edge_gains_a_point(void **state)
{
    /* One corner bends the top of `a`, and the post only leans on its side. */
#define POST "post = box(size: {0.2, 4, 1}, center: {0.2, 0, 1})\n"
#define RAISED POST "a = box()" THEN("point", "if (min(@P) > 0) @P.y += 1;") "\n"
    double alone = volume_of(cook(*state, RAISED "a | triangulate()"));
    const qn_snapshot *geo = cook(*state, RAISED "boolean(a, post) | triangulate()");
    assert_true(is_closed(geo));
    assert_near(volume_of(geo), alone + 0.8, 1e-6);
    assert_near(volume_of(cook(*state, RAISED "boolean(post, a) | triangulate()")), alone + 0.8, 1e-6);
}

static void a_cutter_with_bent_polygons_leaves_a_hollow_of_its_own_shape(void **state)
{
    for (int32_t columns = 4; columns < 12; columns++) {
        char text[512];
        char *end = text + sprintf(text, "a = tube(columns: %d) | noise(amplitude: 0.2, frequency: 2, vector: true)\n",
                                   columns);
        stpcpy(end, "a | triangulate()");
        double hollow = volume_of(cook(*state, text));
        stpcpy(end, "boolean(box(size: 3), a" SUBTRACT "| triangulate()");
        assert_near(volume_of(cook(*state, text)), 27 - hollow, 1e-5);
        stpcpy(end, "boolean(box(size: 3), a, op: \"shatter\") | triangulate()");
        assert_near(volume_of(cook(*state, text)), 27, 1e-5);
    }
}

static void values_are_interpolated_and_stay_on_their_side(void **state)
{
    const qn_snapshot *geo = cook(
        *state,
        "a = box() | normals(domain: \"point\") | color(color: {1, 0, 0})" THEN("vertex", "v@was = @P;") THEN(
            "point",
            "f@height = @P.y;") "\nb = sphere(radius: 0.6) | normals(domain: \"point\") | "
                                "color(color: {0, 0, 1})" THEN("vertex", "v@was = @P;") "\nboolean(a, b" SUBTRACT THEN(
                                    "vertex", "int b = inprimgroup(0, 'from_b', @primnum);"
                                              "i@wrong = distance(v@was, @P) > 1e-5 || distance(@Cd, "
                                              "b ? {0, 0, 1} : {1, 0, 0}) > 1e-5 || "
                                              "(b ? dot(@N, @P) > -0.55 : abs(f@height - @P.y) > "
                                              "1e-5);") "| promote(name: \"wrong\", from: \"vertex\", "
                                                        "to: \"detail\", method: \"sum\")");
    assert_true(members_of(geo, QN_PRIM, "from_b") > 100);
    assert_int_equal(detail_int(geo, "wrong"), 0);
}

static void a_cut_edge_stays_in_its_group(void **state)
{
    const qn_snapshot *geo = cook(*state, "a = box() | group(name: \"rim\", domain: \"edge\", pattern: \"@P.y>0.4\")\n"
                                          "boolean(a, box(size: 0.5, center: {0, 0.5, 0.5})" SUBTRACT);
    assert_int_equal(members_of(geo, QN_EDGE, "rim"), 5);
}

static void cavities_go_with_their_shell_when_others_overlap_it(void **state)
{
#define HOLLOW "merge(box(size: 3), box() | reverse()"
    assert_near(volume_of(cook(*state, "boolean(" HOLLOW ", box(center: {1.5, 0, 0})), box(center: 9))")), 27.5, 1e-5);
    assert_near(volume_of(cook(*state, "boolean(" HOLLOW ", box(size: 0.5)), box(center: 9)" SUBTRACT)), 26.125, 1e-5);
    assert_shape(cook(*state, "boolean(merge(box(size: 3), box()), box(center: 9)" SUBTRACT), 8, 6, 27);
    assert_near(volume_of(cook(*state, "boolean(box(size: 4), " HOLLOW ")" SUBTRACT)), 64 - 26, 1e-5);
}

static void touching_pieces_are_cut_apart_and_united_only_on_request(void **state)
{
#define BRICKS \
    "boolean(merge(box(center: {-0.5, 0, 0}), box(center: {0.5, 0, 0})), box(size: {1, 1, 2}, center: {0, 0.5, 0})"
    assert_shape(cook(*state, BRICKS SUBTRACT), 24, 16, 1.5);
    assert_near(area_of(cook(*state, BRICKS ")")), 16, 1e-5);
}

#define FAR "box(center: 9)" SUBTRACT

static void only_the_pieces_that_overlap_are_united(void **state)
{
    /* Two bars of 1.5, each of two boxes, lie end to end, and a box stands on them. */
#define BARS                                                                                         \
    "bars = box() | copy(count: 2, translate: {0.5, 0, 0}) | copy(count: 2, translate: {1.5, 0, 0})" \
    "| merge(box(center: {1, 1, 0}))\n"
    assert_near(area_of(cook(*state, BARS "boolean(bars, " FAR)), 8 + 8 + 6, 1e-5);
    assert_near(volume_of(cook(*state, BARS "boolean(bars | transform(rotate: {20, 30, 40}), " FAR)), 4, 1e-5);
    /* Of 16 crates on a fine floor, one is half sunk into it. */
    const qn_snapshot *geo =
        cook(*state, "crates = box(size: 0.25, center: {-3.75, 0.625, 0}) | copy(count: 15, translate: {0.5, 0, 0})\n"
                     "boolean(merge(box(size: {8, 1, 8}, divisions: 32), crates, box(size: 0.25, center: 0.5)), " FAR);
    assert_near(area_of(geo), 160 + 15 * 0.375 + 0.125, 1e-5);
}

static void turned_pieces_that_touch_stay_as_they_are(void **state)
{
#define RUBBLE "a = fracture(box(), box() | scatter(count: 12)) | transform(rotate: {20, 30, 40})\n"
    int32_t prims = qn_snapshot_count(cook(*state, RUBBLE "a"), QN_PRIM);
    assert_int_equal(qn_snapshot_count(cook(*state, RUBBLE "boolean(a, " FAR), QN_PRIM), prims);
}

static void the_faces_that_close_a_piece_take_its_number(void **state)
{
    /* The cutter notches all three boxes, and leaves a cavity in the last. */
    const qn_snapshot *geo =
        cook(*state,
             "cutter = merge(box(size: {9, 0.5, 0.5}, center: 0.5), box(size: 0.2, center: {2, 0, 0}))\n"
             "box() | copy(count: 3, translate: {1, 0, 0}) | connectivity(name: \"piece\") | boolean(cutter" SUBTRACT);
    const int32_t *pieces = values_of(geo, QN_PRIM, "piece", QN_INT);
    int32_t counts[3] = {0};
    for (int32_t prim = 0; prim < qn_snapshot_count(geo, QN_PRIM); prim++)
        counts[pieces[prim]]++;
    assert_memory_equal(counts, ((int32_t[]){8, 8, 14}), sizeof counts);
}

static void pieces_that_the_weld_of_seams_joins_are_still_told_apart(void **state)
{
    const qn_snapshot *geo =
        cook(*state, "boolean(merge(box(), box(size: {2, 1, 1}, center: {0.5, 0, 0})) | split_points(), " FAR);
    assert_near(volume_of(geo), 2, 1e-5);
    assert_near(area_of(cook(*state, "boolean(merge(box(), box(center: {1, 0, 0})) | split_points(), box())")), 10,
                1e-5);
}

static void a_piece_that_fills_a_cavity_can_be_cut_again(void **state)
{
    const qn_snapshot *geo = cook(*state, "boolean(box(size: 3), box(), op: \"shatter\")"
                                          "| boolean(box(size: 4, center: {0, 2, 0})" SUBTRACT);
    assert_near(volume_of(geo), 13.5, 1e-5);
    assert_near(area_of(geo), 36 + 2 + 4, 1e-5);
}

static void cavities_may_overlap_or_break_out(void **state)
{
    assert_near(volume_of(cook(*state, "boolean(" HOLLOW ", " CORNER " | reverse()), " FAR)), 27 - 1.875, 1e-5);
    assert_near(volume_of(cook(*state, "boolean(merge(box(size: 3), box(center: 1.5) | reverse()), " FAR)), 26.875,
                1e-5);
    /* The second cavity touches the first, and has an island. */
    assert_near(volume_of(cook(*state, "holes = merge(box(), box(center: 1)) | reverse()\n"
                                       "boolean(merge(box(size: 4), holes, box(size: 0.5, center: 1)), " FAR)),
                62.125, 1e-5);
}

/* A bar of section 1 and length 14, which crosses itself in a unit cube at the origin. */
#define LOOP                                                                                           \
    "loop = polygon(points: {{-3, 0, 0}, {2, 0, 0}, {2, 0, 2}, {0, 0, 2}, {0, 0, -3}}, closed: false)" \
    "| sweep(polygon(points: {{-0.5, -0.5, 0}, {0.5, -0.5, 0}, {0.5, 0.5, 0}, {-0.5, 0.5, 0}}))\n"

static void assert_measures(const qn_snapshot *geo, double volume, double area)
{
    assert_true(is_closed(geo));
    assert_near(volume_of(geo), volume, 1e-4);
    assert_near(area_of(geo), area, 1e-4);
}

static void a_shell_that_passes_through_itself_counts_once(void **state)
{
    /* No edge of the cutter comes near. */
    assert_measures(cook(*state, LOOP "boolean(loop, box(size: 20, center: {0, 10, 0})" SUBTRACT), 6.5, 26 + 13);
    assert_measures(cook(*state, LOOP "boolean(loop, box(size: 0.5)" SUBTRACT), 13 - 0.125, 52 + 1.5);
    assert_measures(cook(*state, LOOP "boolean(box(size: 0.5), loop)"), 13, 52);
    assert_measures(cook(*state, LOOP "boolean(box(size: 10), loop" SUBTRACT), 1000 - 13, 600 + 52);
    assert_measures(
        cook(*state, LOOP "boolean(box(size: 10), loop | transform(rotate: {20, 30, 40}), op: \"intersect\")"), 13, 52);
}

static void a_shell_that_goes_twice_round_its_middle_counts_once(void **state)
{
    const qn_snapshot *geo = cook(
        *state, "spiral = polygon(points: {{2, -1, 0}, {2, 2, 0}, {-1, 2, 0}, {-1, -2, 0}, {1, -2, 0}, {1, 1, 0},"
                "{-2, 1, 0}, {-2, -1, 0}}) | extrude(distance: 1, back: true)\nboolean(box(size: 10), spiral" SUBTRACT);
    assert_measures(geo, 1000 - 13, 600 + 26 + 16);
}

static void bent_faces_are_untangled_as_their_triangles_are(void **state)
{
#define BUCKLED(noise) "a = tube(columns: 12) | noise(frequency: 3.3, vector: true, " noise ")\n"
#define UNTANGLED(a) "boolean(box(size: 9), " a ", op: \"intersect\") | triangulate()"
#define CASE(a)                                                                   \
    {                                                                             \
        a "a | triangulate()", a UNTANGLED("a | triangulate()"), a UNTANGLED("a") \
    }
    static const char *const cases[][3] = {
        CASE(BUCKLED("amplitude: 0.89, seed: 234")), /* each face as a whole still looks away from the middle */
        CASE(BUCKLED("amplitude: 0.97, seed: 726")), /* a cap crosses only itself */
    };
    for (int32_t i = 0; i < 2; i++) {
        const qn_snapshot *tangled = cook(*state, cases[i][0]), *wanted = cook(*state, cases[i][1]);
        assert_true(area_of(wanted) < area_of(tangled) - 1e-3);
        assert_measures(cook(*state, cases[i][2]), volume_of(wanted), area_of(wanted));
    }
}

static void a_cavity_may_break_out_within_the_bounds_of_its_shell(void **state)
{
#define ELL "ell = boolean(box(size: 4), box(size: 4, center: 2)" SUBTRACT "| merge(box() | reverse())\n"
    assert_measures(cook(*state, ELL "boolean(box(size: 10), ell, op: \"intersect\")"), 56 - 0.875, 96 + 6 - 1.5);
}

/* Both must have the volume. */
static void assert_peaks_are_alike(qn_context *ctx, const char *along_z, const char *along_x, double volume)
{
    assert_true(peak_of(ctx, along_x) < 2 * peak_of(ctx, along_z));
    assert_near(volume_of(cook(ctx, along_z)), volume, 1e-3);
    assert_near(volume_of(cook(ctx, along_x)), volume, 1e-3);
}

static void a_row_of_shells_beside_a_tangle_costs_the_same_along_any_axis(void **state)
{
#define ROW(step)                                                            \
    LOOP "posts = box(center: 9) | copy(count: 2000, translate: " step ")\n" \
         "boolean(box(size: 9000), merge(loop, posts), op: \"intersect\")"
    assert_peaks_are_alike(*state, ROW("{0, 0, 2}"), ROW("{2, 0, 0}"), 2013);
}

static void a_row_of_touching_shells_costs_the_same_along_any_axis(void **state)
{
#define COURSE(step) "boolean(box() | copy(count: 2000, translate: " step "), box(size: 0.5)" SUBTRACT
    assert_peaks_are_alike(*state, COURSE("{0, 0, 1}"), COURSE("{1, 0, 0}"), 2000 - 0.125);
}

static void a_row_of_cutters_costs_the_same_along_any_axis(void **state)
{
#define NOTCHED(step)                                        \
    "row = box() | copy(count: 1000, translate: " step ")\n" \
    "boolean(row, row | transform(translate: {0.5, 0, 0.5})" SUBTRACT
    assert_peaks_are_alike(*state, NOTCHED("{0, 0, 2}"), NOTCHED("{2, 0, 0}"), 750);
}

/* A sheet of them is seen through along its normal, so rays run along each axis in turn, through edges and corners. */
static void solids_in_a_sheet_are_cut_as_one_is(void **state)
{
#define OCTAHEDRA "a = sphere(rows: 2, columns: 4) | transform(scale: {%d, %d, %d})\nb = sphere(rows: 2, columns: 4)\n"
#define SHEET "| copy(count: 6, translate: %s) | copy(count: 6, translate: %s)"
    static const char *const steps[] = {"{8, 0, 0}", "{0, 8, 0}", "{0, 0, 8}"};
    for (int32_t i = 0; i < 24; i++) {
        const char *across = steps[i / 8], *down = steps[(i / 8 + 1) % 3];
        char text[512], *end = text + sprintf(text, OCTAHEDRA, 1 + i % 2, 1 + i / 2 % 2, 1 + i / 4 % 2);
        stpcpy(end, "boolean(a, b" SUBTRACT);
        const qn_snapshot *one = cook(*state, text);
        (void)sprintf(end, "boolean(a" SHEET ", b" SHEET SUBTRACT, across, down, across, down);
        assert_shape(cook(*state, text), 36 * qn_snapshot_count(one, QN_POINT), 36 * qn_snapshot_count(one, QN_PRIM),
                     36 * volume_of(one));
    }
}

#define CRUMPLED "a = sphere(rows: 20, columns: 30) | noise(amplitude: 1, frequency: 3, direction: {1, 1, 0})"

static void an_untangled_shell_keeps_its_values(void **state)
{
    const qn_snapshot *geo =
        cook(*state, CRUMPLED
             "| triangulate()" THEN("vertex", "v@was = @P;") "\nboolean(box(size: 9), a, op: \"intersect\")" THEN(
                 "vertex", "i@wrong = distance(v@was, @P) > 1e-5;") "| promote(name: \"wrong\", from: \"vertex\", to: "
                                                                    "\"detail\", method: \"sum\")");
    assert_true(qn_snapshot_count(geo, QN_POINT) > qn_snapshot_count(cook(*state, CRUMPLED), QN_POINT));
    assert_int_equal(detail_int(geo, "wrong"), 0);
}

static void a_small_cutter_takes_the_same_from_a_fine_mesh_with_or_without_values(void **state)
{
#define DENT(uv) \
    "boolean(box(divisions: 64, uv: " uv "), box(size: 0.2, center: {0.1, 0.5, 0.2}, divisions: 3, uv: " uv ")" SUBTRACT
    const qn_snapshot *bare = cook(*state, DENT("false")), *mapped = cook(*state, DENT("true"));
    assert_measures(bare, 1 - 0.004, 6 + 0.08);
    qn_mesh one, other;
    qn_snapshot_mesh(bare, &one);
    qn_snapshot_mesh(mapped, &other);
    assert_shape(mapped, one.point_count, one.prim_count, 1 - 0.004);
    assert_memory_equal(one.positions, other.positions, (size_t)one.point_count * sizeof(float[3]));
    assert_memory_equal(one.vertex_points, other.vertex_points, (size_t)one.offsets[one.prim_count] * sizeof(int32_t));
    assert_int_equal(members_of(bare, QN_PRIM, "from_b"), members_of(mapped, QN_PRIM, "from_b"));
}

static void a_solid_split_at_its_seams_keeps_its_values(void **state)
{
    const qn_snapshot *geo = cook(
        *state,
        "boolean(box() | split_points() | normals(domain: \"point\"), " CORNER SUBTRACT THEN(
            "vertex", "i@wrong = dot(@N, prim_normal(0, @primnum, 0.5, 0.5)) < 0.999;") "| promote(name: \"wrong\", "
                                                                                        "from: \"vertex\", to: "
                                                                                        "\"detail\", method: \"sum\")");
    assert_shape(geo, 14, 9, 0.875);
    assert_int_equal(detail_int(geo, "wrong"), 0);
}

static void curves_and_points_of_the_first_pass_through(void **state)
{
    const qn_snapshot *geo =
        cook(*state, "boolean(merge(line(), box(), points(points: {{9, 9, 9}})), merge(" CORNER ", line())" SUBTRACT);
    assert_int_equal(qn_snapshot_count(geo, QN_POINT), 14 + 3);
    assert_int_equal(qn_snapshot_count(geo, QN_PRIM), 9 + 1);
}

static void bad_input_is_named_with_a_place(void **state)
{
    assert_cook_fails(*state, "boolean(box(), box() | delete(group: \"0\"))", QN_ERROR_GEOMETRY,
                      "the second input is not closed: the edge from point");
    assert_cook_fails(*state, "boolean(box() | reverse(group: \"0\"), box())", QN_ERROR_GEOMETRY, "disagree");
    assert_cook_fails(*state, "boolean(box() | reverse(), box())", QN_ERROR_GEOMETRY, "first input is inside out");
    assert_cook_fails(*state, "boolean(box(), merge(box(size: 2), box(center: {9.5, 0, 0}) | reverse()))",
                      QN_ERROR_GEOMETRY, "second input is inside out, in the shell with a point at {10, -0.5, 0.5}");
    assert_cook_fails(*state, "boolean(box()" THEN("point", "@P /= 0.0 * @P.x + 1e-45;") ", box())", QN_ERROR_GEOMETRY,
                      "finite");
}

static const char *const pocked =
    "balls = sphere(radius: 0.15, rows: 6, columns: 9) | copy_to_points(sphere() | scatter(count: 120))\n" CRUMPLED
    "\nboolean(sphere(rows: 60, columns: 60), balls" SUBTRACT "| boolean(a" SUBTRACT;

static uint64_t hash_pocked(qn_context *ctx)
{
    qn_snapshot *geo;
    assert_ok(ctx, try_cook(ctx, pocked, &geo));
    uint64_t hash = hash_of(ctx, geo);
    qn_snapshot_release(geo);
    return hash;
}

static void any_thread_count_gives_the_same_bits(void **state)
{
    (void)state;
    assert_same_bits(hash_pocked);
}

static qn_status cook_text(qn_context *ctx, void *text)
{
    qn_snapshot *geo = NULL;
    qn_status status = try_cook(ctx, text, &geo);
    qn_snapshot_release(geo);
    return status;
}

static void it_survives_a_small_stack_and_no_memory(void **state)
{
    run_on_small_stack(*state, cook_text, (void *)pocked);
    fail_each_allocation(cook_text,
                         "boolean(merge(box(), box(center: {1, 0, 0}), line()) | connectivity(), "
                         "merge(box(size: {0.2, 2, 0.2}) | split_points(), sphere(radius: 0.2)), op: \"shatter\")");
    fail_each_allocation(cook_text, LOOP "boolean(loop, box(size: 0.5)" SUBTRACT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_op_leaves_whole_polygons_and_names_them),
        TEST(a_face_with_holes_is_one_polygon),
        TEST(an_island_in_a_hole_is_its_own_polygon),
        TEST(holes_that_touch_at_a_corner_stay_open),
        TEST(coinciding_faces_leave_nothing_spare),
        TEST(a_bent_solid_united_with_itself_is_itself),
        TEST(bent_faces_keep_the_shape_that_they_are_drawn_with),
        TEST(a_bent_face_keeps_its_shape_when_its_edge_gains_a_point),
        TEST(a_cutter_with_bent_polygons_leaves_a_hollow_of_its_own_shape),
        TEST(values_are_interpolated_and_stay_on_their_side),
        TEST(a_cut_edge_stays_in_its_group),
        TEST(cavities_go_with_their_shell_when_others_overlap_it),
        TEST(touching_pieces_are_cut_apart_and_united_only_on_request),
        TEST(only_the_pieces_that_overlap_are_united),
        TEST(turned_pieces_that_touch_stay_as_they_are),
        TEST(the_faces_that_close_a_piece_take_its_number),
        TEST(pieces_that_the_weld_of_seams_joins_are_still_told_apart),
        TEST(a_piece_that_fills_a_cavity_can_be_cut_again),
        TEST(cavities_may_overlap_or_break_out),
        TEST(a_shell_that_passes_through_itself_counts_once),
        TEST(a_shell_that_goes_twice_round_its_middle_counts_once),
        TEST(bent_faces_are_untangled_as_their_triangles_are),
        TEST(a_cavity_may_break_out_within_the_bounds_of_its_shell),
        TEST(a_row_of_shells_beside_a_tangle_costs_the_same_along_any_axis),
        TEST(a_row_of_touching_shells_costs_the_same_along_any_axis),
        TEST(a_row_of_cutters_costs_the_same_along_any_axis),
        TEST(solids_in_a_sheet_are_cut_as_one_is),
        TEST(an_untangled_shell_keeps_its_values),
        TEST(a_small_cutter_takes_the_same_from_a_fine_mesh_with_or_without_values),
        TEST(a_solid_split_at_its_seams_keeps_its_values),
        TEST(curves_and_points_of_the_first_pass_through),
        TEST(bad_input_is_named_with_a_place),
        TEST(any_thread_count_gives_the_same_bits),
        TEST(it_survives_a_small_stack_and_no_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
