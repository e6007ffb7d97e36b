/* What must hold for any two solids, on seeded cases. With the argument `long` it runs 110,000 of them and chains of
 * 1,000 cuts; with a number, the case of that seed. A failure prints its seed, and a graph that repeats it. */
#include "support/cook.h"

#include <stdio.h>

enum { SIDE = 6, CELLS = SIDE * SIDE * SIDE, MOST_FAILURES = 10 };

static struct {
    int32_t first_seed, cases_of_each_kind, cuts, grid_cuts;
} plan = {.first_seed = 0, .cases_of_each_kind = 100, .cuts = 40, .grid_cuts = 300};

typedef struct trial {
    qn_context *ctx;
    uint64_t random;
    int32_t seed;
    bool has_failed;
} trial;

typedef struct solid {
    char *graph;
    qn_snapshot *geo;      /* may be null once the trial has failed */
    bool cells[CELLS];     /* which it fills, if it lies on the grid */
    uint8_t pieces[CELLS]; /* cells that differ in this have faces between them */
    int32_t height;        /* of a prism */
} solid;

typedef enum operation { UNION, INTERSECT, SUBTRACT, SHATTER, OPERATIONS } operation;
static const char *const operation_names[OPERATIONS] = {"union", "intersect", "subtract", "shatter"};

/* The caller frees it. */
__attribute__((format(printf, 1, 2))) static char *text_of(const char *format, ...)
{
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    char *text = malloc(size);
    vsnprintf(text, size, format, again);
    va_end(again);
    va_end(arguments);
    return text;
}

static void discard(solid *s)
{
    free(s->graph);
    qn_snapshot_release(s->geo);
}

static void replace(solid *s, solid next)
{
    discard(s);
    *s = next;
}

static void expect(trial *t, const solid *s, bool holds, const char *complaint)
{
    if (!holds && !t->has_failed)
        fprintf(stderr, "seed %d: %s\n%s\n\n", t->seed, complaint, s->graph);
    t->has_failed |= !holds;
}

static void expect_near(trial *t, const solid *s, const char *what, double got, double wanted, double tolerance)
{
    char complaint[200];
    snprintf(complaint, sizeof complaint, "%s is %.9g, not %.9g", what, got, wanted);
    expect(t, s, fabs(got - wanted) <= tolerance, complaint);
}

static double volume(const solid *s)
{
    return s->geo ? volume_of(s->geo) : 0;
}

static double area(const solid *s)
{
    return s->geo ? area_of(s->geo) : 0;
}

/* Takes over `graph`. */
static solid solid_of(trial *t, char *graph)
{
    solid s = {.graph = graph};
    assert_ok(t->ctx, try_cook(t->ctx, graph, &s.geo));
    return s;
}

static bool keeps(operation op, bool in_a, bool in_b)
{
    return (bool[]){in_a || in_b, in_a && in_b, in_a && !in_b, in_a}[op];
}

/* The result must be valid and closed. */
static solid combine(trial *t, const solid *a, const solid *b, operation op)
{
    const char *name = operation_names[op];
    solid s = {.graph = text_of("%s\n| boolean(%s, op: \"%s\")", a->graph, b->graph, name)};
    for (int32_t i = 0; i < CELLS; i++)
        s.cells[i] = keeps(op, a->cells[i], b->cells[i]);
    if (t->has_failed)
        return s;

    const qn_op *boolean;
    assert_ok(t->ctx, qn_op_require(t->ctx, "boolean", &boolean));
    qn_value args[QN_MAX_PARAMS] = {{0}};
    for (int32_t i = 0; i < boolean->param_count; i++)
        if (strcmp(boolean->params[i].name, "op") == 0)
            args[i] = (qn_value){.type = QN_STRING, .data = name};
    s.geo = qn_snapshot_retain(a->geo);
    bool has_cooked = qn_op_run(t->ctx, boolean, &s.geo, (const qn_snapshot *[]){b->geo}, 1, args) == QN_OK &&
                      qn_snapshot_validate(t->ctx, s.geo) == QN_OK;
    expect(t, &s, has_cooked, qn_context_error(t->ctx)->report);
    expect(t, &s, qn_snapshot_count(s.geo, QN_PRIM) == 0 || is_closed(s.geo), "the result is not closed");
    return s;
}

/* Turned solids */

static char *random_shape(trial *t, float size)
{
    float x = size * random_between(&t->random, 0.4F, 1), y = size * random_between(&t->random, 0.4F, 1);
    float z = size * random_between(&t->random, 0.4F, 1);
    int32_t rows = 3 + random_below(&t->random, 5), columns = 3 + random_below(&t->random, 9);
    switch (random_below(&t->random, 4)) {
    case 0:
        return text_of("box(size: {%.3f, %.3f, %.3f}, divisions: %d)", 2 * x, 2 * y, 2 * z, 1 + rows % 2);
    case 1:
        return text_of("sphere(radius: %.3f, rows: %d, columns: %d)", x, rows, columns);
    case 2:
        return text_of("tube(radius: %.3f, top_radius: %.3f, height: %.3f, columns: %d)", x, rows == 3 ? 0 : y, 2 * z,
                       columns);
    default:
        return text_of("torus(radius: %.3f, thickness: %.3f, rows: %d, columns: %d)", x, x * y / size * 0.6, rows,
                       columns);
    }
}

static solid turned_solid(trial *t, float size, float reach)
{
    char *shape = random_shape(t, size);
    float turn[3], move[3];
    for (int32_t axis = 0; axis < 3; axis++) {
        turn[axis] = random_between(&t->random, 0, 360);
        move[axis] = random_between(&t->random, -reach, reach);
    }
    solid s = solid_of(t, text_of("%s | transform(rotate: {%.2f, %.2f, %.2f}, translate: {%.3f, %.3f, %.3f})", shape,
                                  turn[0], turn[1], turn[2], move[0], move[1], move[2]));
    free(shape);
    return s;
}

/* Rounding moves a surface by about this share of its coordinates. */
static const double rounding = 1e-6;

static void check_volumes(trial *t, const solid *a, const solid *b)
{
    solid results[OPERATIONS];
    for (operation op = UNION; op < OPERATIONS; op++)
        results[op] = combine(t, a, b, op);
    double tolerance = rounding * (area(a) + area(b)), shared = volume(&results[INTERSECT]);
    double most = fmin(volume(a), volume(b));
    expect_near(t, &results[INTERSECT], "the volume", shared, fmin(fmax(shared, 0), most), tolerance);
    expect_near(t, &results[UNION], "the volume", volume(&results[UNION]), volume(a) + volume(b) - shared, tolerance);
    expect_near(t, &results[SUBTRACT], "the volume", volume(&results[SUBTRACT]), volume(a) - shared, tolerance);
    expect_near(t, &results[SHATTER], "the volume", volume(&results[SHATTER]), volume(a), tolerance);
    for (operation op = UNION; op < OPERATIONS; op++)
        discard(&results[op]);
}

static void two_turned_solids(trial *t)
{
    solid a = turned_solid(t, 1, 0.4F), b = turned_solid(t, 1, 0.4F);
    check_volumes(t, &a, &b);
    discard(&a);
    discard(&b);
}

/* The faces of a result lie within rounding of those that it was cut by. */
static void a_result_and_its_own_cutter(trial *t)
{
    solid a = turned_solid(t, 1, 0.4F), b = turned_solid(t, 1, 0.4F);
    replace(&a, combine(t, &a, &b, (operation)random_below(&t->random, SHATTER)));
    check_volumes(t, &a, &b);
    discard(&a);
    discard(&b);
}

/* Solids on the grid */

static solid grid_box(trial *t, int32_t longest)
{
    int32_t low[3], size[3];
    for (int32_t axis = 0; axis < 3; axis++) {
        size[axis] = 1 + random_below(&t->random, longest);
        low[axis] = random_below(&t->random, SIDE - size[axis] + 1);
    }
    char divisions[40] = "";
    if (random_below(&t->random, 4) == 0 && size[0] != 3 && size[0] != 5) /* thirds and fifths would round */
        snprintf(divisions, sizeof divisions, ", divisions: {%d, 1, 1}", size[0]);
    solid s = solid_of(t, text_of("box(size: {%d, %d, %d}, center: {%g, %g, %g}%s)", size[0], size[1], size[2],
                                  low[0] + size[0] / 2.0, low[1] + size[1] / 2.0, low[2] + size[2] / 2.0, divisions));
    for (int32_t x = low[0]; x < low[0] + size[0]; x++)
        for (int32_t y = low[1]; y < low[1] + size[1]; y++)
            for (int32_t z = low[2]; z < low[2] + size[2]; z++)
                s.cells[(x * SIDE + y) * SIDE + z] = true;
    return s;
}

static int32_t count_cells(const bool *cells)
{
    int32_t count = 0;
    for (int32_t i = 0; i < CELLS; i++)
        count += cells[i];
    return count;
}

static int32_t count_exposed_sides(const bool *cells, const uint8_t *pieces)
{
    int32_t count = 6 * count_cells(cells);
    for (int32_t step = 1; step < CELLS; step *= SIDE)
        for (int32_t i = 0; i < CELLS; i++)
            count -= 2 * (cells[i] && i / step % SIDE > 0 && cells[i - step] && pieces[i] == pieces[i - step]);
    return count;
}

static solid combine_on_grid(trial *t, const solid *a, const solid *b, operation op)
{
    solid s = combine(t, a, b, op);
    if (op != UNION)
        memcpy(s.pieces, a->pieces, sizeof s.pieces);
    for (int32_t i = 0; i < CELLS && op == SHATTER; i++)
        s.pieces[i] = (uint8_t)(2 * s.pieces[i] + b->cells[i]);
    expect_near(t, &s, "the volume", volume(&s), count_cells(s.cells), 1e-9);
    expect_near(t, &s, "the area", area(&s), count_exposed_sides(s.cells, s.pieces), 1e-9);
    return s;
}

static void change_on_grid(trial *t, solid *s, int32_t longest, operation op)
{
    solid box = grid_box(t, longest);
    replace(s, combine_on_grid(t, s, &box, op));
    discard(&box);
}

static solid carved_boxes(trial *t)
{
    solid s = grid_box(t, SIDE);
    for (int32_t more = random_below(&t->random, 4); more > 0; more--)
        change_on_grid(t, &s, 4, random_below(&t->random, 3) ? UNION : SUBTRACT);
    return s;
}

static solid overlapping_boxes(trial *t)
{
    solid s = grid_box(t, 4);
    for (int32_t more = 1 + random_below(&t->random, 3); more > 0; more--) {
        solid box = grid_box(t, 4), both = solid_of(t, text_of("%s | merge(%s)", s.graph, box.graph));
        uint32_t overlapped = 0; /* a bit per piece, which the box makes one with itself */
        for (int32_t i = 0; i < CELLS; i++)
            overlapped |= (uint32_t)(s.cells[i] && box.cells[i]) << s.pieces[i];
        for (int32_t i = 0; i < CELLS; i++) {
            both.cells[i] = s.cells[i] || box.cells[i];
            both.pieces[i] = box.cells[i] || overlapped >> s.pieces[i] & 1 ? (uint8_t)more : s.pieces[i];
        }
        replace(&s, both);
        discard(&box);
    }
    return s;
}

static void check_against_cells(trial *t, solid (*make)(trial *t))
{
    solid a = make(t), b = make(t);
    for (operation op = UNION; op < OPERATIONS; op++) {
        solid result = combine_on_grid(t, &a, &b, op);
        discard(&result);
    }
    discard(&a);
    discard(&b);
}

static void two_carved_solids(trial *t)
{
    check_against_cells(t, carved_boxes);
}

static void two_heaps_of_shells(trial *t)
{
    check_against_cells(t, overlapping_boxes);
}

/* Once turned, faces that shared a plane cross each other within rounding. */
static void two_grid_solids_turned_alike(trial *t)
{
    solid sides[2];
    sides[0] = carved_boxes(t);
    sides[1] = random_below(&t->random, 2) ? carved_boxes(t) : overlapping_boxes(t);
    int32_t pitch = random_below(&t->random, 90), yaw = random_below(&t->random, 90);
    for (int32_t i = 0; i < 2 && !t->has_failed; i++) {
        solid turned = solid_of(t, text_of("%s | transform(rotate: {%d, %d, 0})", sides[i].graph, pitch, yaw));
        memcpy(turned.cells, sides[i].cells, sizeof turned.cells);
        replace(&sides[i], turned);
    }
    double tolerance = rounding * SIDE * (area(&sides[0]) + area(&sides[1]));
    for (operation op = UNION; op < OPERATIONS; op++) {
        solid result = combine(t, &sides[0], &sides[1], op);
        expect_near(t, &result, "the volume", volume(&result), count_cells(result.cells), tolerance);
        discard(&result);
    }
    discard(&sides[0]);
    discard(&sides[1]);
}

/* Shells that pass through themselves */

enum { TURNS = 5 };

/* Different lines of the grid, and then the first again. */
static void draw_lines(trial *t, int32_t lines[TURNS + 1])
{
    for (int32_t count = 0, taken = 0; count < TURNS;) {
        int32_t line = lines[count] = random_below(&t->random, SIDE + 1);
        count += !(taken >> line & 1);
        taken |= 1 << line;
    }
    lines[TURNS] = lines[0];
}

/* A random walk along the grid, drawn out into a prism. Its walls cross, and its ends lie on themselves. */
static solid tangled_prism(trial *t, int32_t windings[SIDE * SIDE])
{
    int32_t x[TURNS + 1], y[TURNS + 1], sum = 0;
    while (sum <= 0) {
        draw_lines(t, x);
        draw_lines(t, y);
        sum = 0;
        for (int32_t cell = 0; cell < SIDE * SIDE; sum += windings[cell++]) {
            windings[cell] = 0;
            for (int32_t i = 0; i < TURNS; i++)
                windings[cell] += (x[i + 1] > cell / SIDE) * ((y[i + 1] > cell % SIDE) - (y[i] > cell % SIDE));
        }
    }
    char points[200], *end = points;
    for (int32_t i = 0; i < 2 * TURNS; i++)
        end += snprintf(end, 20, "%s{%d, %d, 0}", i ? ", " : "", x[(i + 1) / 2], y[i / 2]);
    int32_t height = 1 + random_below(&t->random, SIDE);
    solid s = solid_of(t, text_of("polygon(points: {%s}) | extrude(distance: %d, back: true)", points, height));
    s.height = height;
    for (int32_t i = 0; i < CELLS; i++)
        s.cells[i] = windings[i / SIDE] > 0 && i % SIDE < height;
    return s;
}

static bool is_wrong(int32_t winding)
{
    return winding < 0 || winding > 1;
}

/* Whether the prism has no tangle, or the surface of `other` passes through one. */
static bool gets_untangled(const solid *prism, const int32_t *windings, const solid *other)
{
    bool has_tangle = false;
    for (int32_t i = 0; i < CELLS; i++) {
        has_tangle |= is_wrong(windings[i / SIDE]);
        for (int32_t step = 1; step < CELLS; step *= SIDE)
            if (i / step % SIDE > 0 && i % SIDE < prism->height && other->cells[i] != other->cells[i - step] &&
                is_wrong(windings[i / SIDE]) && is_wrong(windings[(i - step) / SIDE]))
                return true;
    }
    return !has_tangle;
}

static void two_tangled_prisms(trial *t)
{
    int32_t windings[2][SIDE * SIDE];
    solid a = tangled_prism(t, windings[0]), b = tangled_prism(t, windings[1]), box = grid_box(t, SIDE);
    for (operation op = UNION; op < OPERATIONS; op++) {
        solid results[2] = {combine(t, &a, op == UNION ? &box : &b, op), combine(t, &box, &a, op)};
        const bool is_exact[2] = {gets_untangled(&a, windings[0], op == UNION ? &box : &b),
                                  op != UNION || gets_untangled(&a, windings[0], &box)};
        for (int32_t i = 0; i < 2; i++) {
            if (is_exact[i])
                expect_near(t, &results[i], "the volume", volume(&results[i]), count_cells(results[i].cells), 1e-4);
            discard(&results[i]);
        }
    }
    discard(&a);
    discard(&b);
    discard(&box);
}

/* Half of them have their points on a coarse grid, where many coincide or lie in one plane. */
static solid crumpled_solid(trial *t)
{
    for (;;) {
        char *shape = random_shape(t, 1);
        float amount = random_between(&t->random, 0.1F, 1);
        int32_t seed = random_below(&t->random, 9999), steps = random_below(&t->random, 2) ? 4 : 1 << 20;
        solid s = solid_of(t, text_of("%s | triangulate() | wrangle(code: \"vector r = rand(@ptnum + %d);"
                                      "@P = rint((@P + %.2f * (r - 0.5)) * %d) / %d;\")",
                                      shape, seed, amount, steps, steps));
        free(shape);
        if (volume(&s) > 0.01)
            return s;
        discard(&s);
    }
}

/* By the solid angles of its faces (Van Oosterom and Strackee 1983), which shares nothing with the boolean. */
static int32_t winding_at(const qn_snapshot *geo, const float place[3])
{
    qn_mesh mesh;
    qn_snapshot_mesh(geo, &mesh);
    double angle = 0;
    for (int32_t prim = 0; prim < mesh.prim_count; prim++) {
        for (int32_t v = mesh.offsets[prim] + 2; v < mesh.offsets[prim + 1]; v++) {
            const int32_t corners[3] = {mesh.offsets[prim], v - 1, v};
            double to[3][3], lengths[3] = {0}, above = 0, below = 0;
            for (int32_t i = 0; i < 9; i++) {
                to[i / 3][i % 3] =
                    (double)mesh.positions[3 * mesh.vertex_points[corners[i / 3]] + i % 3] - place[i % 3];
                lengths[i / 3] += to[i / 3][i % 3] * to[i / 3][i % 3];
            }
            for (int32_t i = 0; i < 3; i++) {
                int32_t j = (i + 1) % 3, k = (i + 2) % 3;
                above += to[0][i] * (to[1][j] * to[2][k] - to[1][k] * to[2][j]);
                below += sqrt(lengths[i]) * (to[j][0] * to[k][0] + to[j][1] * to[k][1] + to[j][2] * to[k][2]);
            }
            angle += atan2(above, below + sqrt(lengths[0] * lengths[1] * lengths[2]));
        }
    }
    return (int32_t)lround(angle / (2 * M_PI));
}

static void two_crumpled_solids(trial *t)
{
    solid a = crumpled_solid(t), b = crumpled_solid(t);
    operation op = (operation)random_below(&t->random, OPERATIONS);
    solid result = combine(t, &a, &b, op);
    int32_t wrong = 0;
    for (int32_t i = 0; i < 100 && !t->has_failed; i++) {
        float place[3];
        for (int32_t axis = 0; axis < 3; axis++)
            place[axis] = random_between(&t->random, -1, 1);
        int32_t of_a = winding_at(a.geo, place), of_b = winding_at(b.geo, place), got = winding_at(result.geo, place);
        /* A tangle that is not reached may stay as it came. */
        bool wanted = keeps(op, of_a > 0, of_b > 0),
             has_stayed = is_wrong(got) && (got == of_a || (op == UNION && got == of_b));
        wrong += has_stayed ? (got > 0) != wanted : got != wanted;
    }
    expect_near(t, &result, "the count of places with a wrong winding number", wrong, 0, 0);
    discard(&result);
    discard(&a);
    discard(&b);
}

/* Chains */

static void a_chain_of_turned_cuts(trial *t)
{
    solid block = solid_of(t, text_of("box(size: 2)"));
    for (int32_t cut = 0; cut < plan.cuts && !t->has_failed; cut++) {
        solid cutter = turned_solid(t, 0.25F, 1), shared = combine(t, &block, &cutter, INTERSECT);
        bool adds = cut % 4 == 3;
        double wanted = volume(&block) - volume(&shared) + (adds ? volume(&cutter) : 0);
        replace(&block, combine(t, &block, &cutter, adds ? UNION : SUBTRACT));
        expect_near(t, &block, "the volume", volume(&block), wanted, rounding * area(&block));
        discard(&cutter);
        discard(&shared);
    }
    discard(&block);
}

/* It takes some hundreds of cuts for the block to touch itself in awkward ways. */
static void a_chain_of_cuts_on_the_grid(trial *t)
{
    solid block = grid_box(t, SIDE);
    for (int32_t cut = 0; cut < plan.grid_cuts && !t->has_failed; cut++)
        change_on_grid(t, &block, 3, cut % 2 ? SUBTRACT : UNION);
    discard(&block);
}

static void run_trials(qn_context *ctx, void (*run)(trial *t), int32_t count)
{
    int32_t failures = 0;
    for (int32_t seed = plan.first_seed; seed < plan.first_seed + count && failures < MOST_FAILURES; seed++) {
        trial t = {.ctx = ctx, .random = (uint64_t)seed * 0x9e3779b97f4a7c15U, .seed = seed};
        run(&t);
        failures += t.has_failed;
    }
    assert_int_equal(failures, 0);
}

static void volumes_of_turned_solids_add_up(void **state)
{
    run_trials(*state, two_turned_solids, plan.cases_of_each_kind);
}

static void a_result_can_meet_its_cutter_again(void **state)
{
    run_trials(*state, a_result_and_its_own_cutter, plan.cases_of_each_kind);
}

static void solids_on_a_grid_equal_their_voxels(void **state)
{
    run_trials(*state, two_carved_solids, plan.cases_of_each_kind);
}

static void overlapping_shells_equal_their_voxels(void **state)
{
    run_trials(*state, two_heaps_of_shells, plan.cases_of_each_kind);
}

static void a_turned_grid_keeps_its_volumes(void **state)
{
    run_trials(*state, two_grid_solids_turned_alike, plan.cases_of_each_kind);
}

static void tangled_prisms_equal_their_voxels(void **state)
{
    run_trials(*state, two_tangled_prisms, plan.cases_of_each_kind / 4 + 1);
}

static void crumpled_solids_count_where_they_wind_positively(void **state)
{
    run_trials(*state, two_crumpled_solids, plan.cases_of_each_kind / 4 + 1);
}

static void each_cut_of_a_chain_takes_what_it_overlaps(void **state)
{
    run_trials(*state, a_chain_of_turned_cuts, 1);
}

static void a_chain_on_a_grid_equals_its_voxels(void **state)
{
    run_trials(*state, a_chain_of_cuts_on_the_grid, 1);
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        bool is_long = strcmp(argv[1], "long") == 0;
        plan.first_seed = (int32_t)strtol(argv[1], NULL, 10);
        plan.cases_of_each_kind = is_long ? 20000 : 1;
        plan.cuts = is_long ? 1000 : plan.cuts;
        plan.grid_cuts = is_long ? 1000 : plan.grid_cuts;
    }
    const struct CMUnitTest tests[] = {
        TEST(volumes_of_turned_solids_add_up),     TEST(a_result_can_meet_its_cutter_again),
        TEST(solids_on_a_grid_equal_their_voxels), TEST(overlapping_shells_equal_their_voxels),
        TEST(a_turned_grid_keeps_its_volumes),     TEST(each_cut_of_a_chain_takes_what_it_overlaps),
        TEST(tangled_prisms_equal_their_voxels),   TEST(crumpled_solids_count_where_they_wind_positively),
        TEST(a_chain_on_a_grid_equals_its_voxels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
