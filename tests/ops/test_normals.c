#include "support/cook.h"
#include "support/support.h"

static const float *normals_of(const qn_snapshot *geo, qn_domain domain)
{
    return values_of(geo, domain, "N", QN_FLOAT3);
}

/* Distinct pairs of point and normal. */
static int32_t split_count(const qn_snapshot *geo)
{
    qn_mesh mesh;
    qn_snapshot_mesh(geo, &mesh);
    const uint32_t *bits = (const uint32_t *)normals_of(geo, QN_VERTEX);
    int32_t count = 0;
    for (int32_t v = 0; v < mesh.offsets[mesh.prim_count]; v++) {
        int32_t first = 0;
        while (mesh.vertex_points[first] != mesh.vertex_points[v] || memcmp(bits + 3 * first, bits + 3 * v, 12) != 0)
            first++;
        count += first == v;
    }
    return count;
}

static void the_cusp_decides_which_corners_share(void **state)
{
    assert_int_equal(split_count(cook(*state, "box() | normals()")), 24);
    assert_int_equal(split_count(cook(*state, "box() | normals(cusp: 89.9)")), 24);
    assert_int_equal(split_count(cook(*state, "box() | transform(rotate: {10, 20, 30}) | normals(cusp: 90)")), 8);
    assert_int_equal(
        split_count(cook(*state, "box(divisions: 2) | transform(rotate: {10, 20, 30}) | normals(cusp: 0)")), 54);
    assert_int_equal(split_count(cook(*state, "sphere() | normals()")), 482);
}

static void hard_edges_and_smoothing_groups_split_corners(void **state)
{
    assert_int_equal(split_count(cook(*state, "box() | normals(cusp: 180, hard: \"@P.y>0.4\")")), 12);
    assert_int_equal(split_count(cook(*state, "box() | normals(cusp: 180, hard: \"p0-1\")")), 8);
    assert_int_equal(split_count(cook(*state, "box() | normals(cusp: 180, hard: \"*\")")), 24);
    assert_int_equal(
        split_count(cook(*state, "box() | attrib_create(name: \"s\", domain: \"prim\", value: \"cap\", group: \"3\")"
                                 "| normals(cusp: 180, by: \"s\", hard: \"@P.y>0.4\")")),
        16);
    qn_snapshot *geo;
    assert_fails(*state, try_cook(*state, "box() | normals(by: \"shade\")", &geo), QN_ERROR_NOT_FOUND, "'shade'");
}

static void any_scale_gives_the_same_directions(void **state)
{
    const float sizes[] = {1e-30F, 1e-12F, 1e-8F, 1, 1e9F, 1e30F}, third = 1 / sqrtf(3);
    for (int32_t i = 0; i < COUNT_OF(sizes); i++) {
        qn_snapshot *geo;
        assert_ok(*state,
                  qn_run_box(*state, &geo,
                             &(qn_box_params){.size = {sizes[i], 2 * sizes[i], sizes[i]}, .divisions = {1, 1, 1}}));
        assert_ok(*state, qn_run_normals(*state, &geo, &(qn_normals_params){.domain = "point"}));
        assert_vector(normals_of(keep(geo), QN_POINT), -third, -third, -third);
    }
}

static void each_domain_replaces_the_others(void **state)
{
    const qn_snapshot *geo = cook(*state, "box() | normals() | normals(domain: \"point\") | normals(domain: \"prim\")");
    assert_false(has_attrib(geo, QN_VERTEX, "N") || has_attrib(geo, QN_POINT, "N"));
    assert_vector(normals_of(geo, QN_PRIM) + 3 * 5, 0, 0, -1);
    geo = cook(*state, "box(size: {3, 4, 1}) | delete(group: \"1 3-5\") | normals(domain: \"detail\")");
    assert_vector(normals_of(geo, QN_DETAIL), 0.8F, 0.6F, 0);
}

static void a_group_leaves_the_rest_as_it_looked(void **state)
{
    const float third = 1 / sqrtf(3);
    const qn_snapshot *geo = cook(*state, "box() | normals(group: \"0\", cusp: 180)");
    assert_vector(normals_of(geo, QN_VERTEX), third, -third, third);
    assert_vector(normals_of(geo, QN_VERTEX) + 3 * 4, -1, 0, 0);
    geo = cook(*state, "box() | normals(domain: \"point\") | normals(group: \"0\")");
    assert_vector(normals_of(geo, QN_VERTEX), 1, 0, 0);
    assert_vector(normals_of(geo, QN_VERTEX) + 3 * 4, -third, -third, -third);
}

static void faces_without_a_direction_do_not_disturb_their_neighbours(void **state)
{
    const float positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 5, 5, 5};
    const qn_mesh mesh = {
        positions, (int32_t[]){0, 4, 7, 10}, (int32_t[]){0, 1, 2, 2, 0, 1, 1, 0, 3, 1}, (uint8_t[]){0, 0, 1}, 4, 3};
    qn_snapshot *geo;
    assert_ok(*state, qn_snapshot_create(*state, &mesh, &geo));
    assert_ok(*state, qn_run_normals(*state, &geo, NULL));
    for (int32_t v = 0; v < 10; v++)
        assert_vector(normals_of(keep(qn_snapshot_retain(geo)), QN_VERTEX) + 3 * v, 0, v == 8, v != 8);
    keep(geo);
}

static void the_tip_of_a_cone_with_a_great_many_sides_follows_its_slope(void **state)
{
    const qn_snapshot *geo = cook(*state, "sphere(rows: 2, columns: 50000, uv: false) | normals(cusp: 20)");
    const float *n = normals_of(geo, QN_VERTEX);
    for (int32_t face = 0; face < 50000; face += 997) {
        double around = 2 * M_PI * face / 50000;
        const float *tip = n + 9 * face;
        assert_true((tip[0] * cos(around) + tip[1] - tip[2] * sin(around)) / sqrt(2) > cos(4 * M_PI / 180));
    }
}

typedef struct corner {
    double normal[3], angle;
} corner;

static void cross(const double *a, const double *b, double *out)
{
    for (int32_t k = 0; k < 3; k++)
        out[k] = a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
}

static double dot(const double *a, const double *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void measure_face(const qn_mesh *mesh, int32_t prim, corner *corners)
{
    int32_t first = mesh->offsets[prim], size = mesh->offsets[prim + 1] - first;
    double points[8][3] = {0}, normal[3] = {0}, part[3];
    for (int32_t i = 0; i < 3 * size; i++)
        points[i / 3][i % 3] = mesh->positions[3 * mesh->vertex_points[first + i / 3] + i % 3];
    for (int32_t i = 0; i < 3 * size; i++) {
        cross(points[i / 3], points[(i / 3 + 1) % size], part);
        normal[i % 3] += part[i % 3];
    }
    for (int32_t i = 0; i < size; i++) {
        double out[3], back[3];
        corner *c = &corners[first + i];
        for (int32_t k = 0; k < 3; k++) {
            c->normal[k] = normal[k] / sqrt(dot(normal, normal));
            out[k] = points[(i + 1) % size][k] - points[i][k];
            back[k] = points[(i + size - 1) % size][k] - points[i][k];
        }
        cross(out, back, part);
        c->angle = fmod(atan2(dot(part, c->normal), dot(out, back)) + 2 * M_PI, 2 * M_PI);
    }
}

static void random_polygons_agree_with_brute_force(void **state)
{
    enum { POINTS = 60, FACES = 120 };
    static corner corners[6 * FACES];
    float positions[3 * POINTS];
    int32_t offsets[FACES + 1] = {0}, points[6 * FACES];
    uint64_t seed = 5;
    for (int32_t i = 0; i < 3 * POINTS; i++)
        positions[i] = random_between(&seed, -1, 1);
    const qn_mesh mesh = {positions, offsets, points, NULL, POINTS, FACES};
    for (int32_t prim = 0; prim < FACES; prim++) {
        offsets[prim + 1] = offsets[prim] + (prim < 24 ? 4 : prim < 48 ? 3 : 3 + random_below(&seed, 4));
        for (int32_t v = offsets[prim], point = random_below(&seed, POINTS); v < offsets[prim + 1]; v++)
            points[v] = point = (point + 1 + random_below(&seed, 8)) % POINTS;
        measure_face(&mesh, prim, corners);
    }
    qn_snapshot *geo;
    assert_ok(*state, qn_snapshot_create(*state, &mesh, &geo));
    assert_ok(*state, qn_run_normals(*state, &geo, &(qn_normals_params){.cusp = 70}));
    const float *got = normals_of(keep(geo), QN_VERTEX);
    for (int32_t v = 0; v < offsets[FACES]; v++) {
        double sum[3] = {0};
        for (int32_t i = 0; i < 3 * offsets[FACES]; i++)
            if (points[i / 3] == points[v] && dot(corners[v].normal, corners[i / 3].normal) >= cos(70.02 * M_PI / 180))
                sum[i % 3] += corners[i / 3].normal[i % 3] * corners[i / 3].angle;
        for (int32_t k = 0; k < 3; k++)
            assert_near(got[3 * v + k], sum[k] / sqrt(dot(sum, sum)), 1e-4);
    }
}

static void a_group_leaves_the_normals_of_loose_points(void **state)
{
    const qn_snapshot *geo = cook(*state, "p = points(points: {{0,0,0}}) | attrib_create(name: \"N\", value: {1,0,0})\n"
                                          "merge(p, grid()) | normals(group: \"0\")");
    assert_vector(normals_of(geo, QN_POINT), 1, 0, 0);
    assert_vector(normals_of(geo, QN_VERTEX), 0, 1, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_cusp_decides_which_corners_share),
        TEST(hard_edges_and_smoothing_groups_split_corners),
        TEST(any_scale_gives_the_same_directions),
        TEST(each_domain_replaces_the_others),
        TEST(a_group_leaves_the_rest_as_it_looked),
        TEST(faces_without_a_direction_do_not_disturb_their_neighbours),
        TEST(the_tip_of_a_cone_with_a_great_many_sides_follows_its_slope),
        TEST(random_polygons_agree_with_brute_force),
        TEST(a_group_leaves_the_normals_of_loose_points),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
