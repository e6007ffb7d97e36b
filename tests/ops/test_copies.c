/* Copying, mirroring, and instances on their way through a graph and into a file. */
#include "support/cooking.h"
#include "support/wrangle.h"

#include <stdio.h>

#define AT_ORIGIN "points(points: {{0,0,0}})"
#define TREE "merge(box(), box(size: 0.1) | group(name: \"leaf\") | copy(count: 3, translate: {1,2,0}, instance: true))"
#define FOREST TREE "| copy(count: 4, translate: {0,0,5}, rotate: {0,30,0}, scale: {-1,1,1}, instance: true)"

static const qn_snapshot *real(qn_context *ctx, const qn_snapshot *geo)
{
    assert_ok(ctx, qn_snapshot_expanded(ctx, geo, &geo));
    return geo;
}

static int32_t copies_in(const qn_snapshot *geo)
{
    int32_t count = 0;
    qn_instances set;
    for (int32_t i = 0; qn_snapshot_instances_at(geo, i, &set); i++)
        count += qn_snapshot_count(set.copies, QN_POINT);
    return count;
}

static const float *landing_of(qn_context *ctx, const char *snippet, const char *arguments)
{
    char text[512];
    (void)snprintf(text, sizeof text,
                   "points(points: {{1,2,3}}) | copy_to_points(" AT_ORIGIN "| wrangle(code: \"%s\")%s)", snippet,
                   arguments);
    return values_of(cook(ctx, text), QN_POINT, "P", QN_FLOAT3);
}

static void copies_follow_the_instancing_attributes(void **state)
{
    assert_vector(landing_of(*state, "@pscale = 2; v@scale = {1,2,3}; v@trans = {1,0,0};", ""), 3, 8, 18);
    assert_vector(landing_of(*state, "v@pivot = {1,1,1}; @pscale = 2;", ""), 0, 2, 4);
    assert_vector(landing_of(*state, "@N = {5,0,0};", ""), 3, 2, -1);
    assert_vector(landing_of(*state, "@v = {5,0,0};", ""), 3, 2, -1);
    assert_vector(landing_of(*state, "@N = {0,0,-1};", ""), -1, 2, -3);
    assert_vector(landing_of(*state, "@N = {1,0,0}; @up = {1,0,1};", ""), 3, 1, 2);
    assert_vector(landing_of(*state, "@N = {1,0,0}; @up = {2,0,0};", ""), 3, 2, -1);
    assert_vector(landing_of(*state, "@N = {0,1,0};", ", axis: \"y\""), 1, 2, 3);
    assert_vector(landing_of(*state, "@N = {0,1,0};", ", axis: \"-x\""), 2, -1, 3);
    assert_vector(landing_of(*state, "@N = {1,0,0};", ", align: false"), 1, 2, 3);
    assert_vector(landing_of(*state, "@N = {1,0,0}; p@orient = {0,0,1,0};", ""), -1, -2, 3);
    assert_vector(landing_of(*state, "@N = {1,0,0}; p@rot = {0,0,1,0};", ""), -3, -2, -1);
    assert_vector(landing_of(*state, "3@transform = {{2,0,0},{0,2,0},{0,0,2}}; @pscale = 9; @P.x = 1;", ""), 3, 4, 6);
}

static void copies_on_faces_lie_along_their_normal(void **state)
{
    qn_snapshot *geo =
        cook(*state, "points(points: {{0,0,1}}) | copy_to_points(merge(grid(), " AT_ORIGIN "), group: \"0 121\")");
    const float *places = values_of(geo, QN_POINT, "P", QN_FLOAT3);
    assert_near(places[1], 1, 1e-6);
    assert_vector(places + 3, 0, 0, 1);
}

static void the_ground_does_not_spoil_a_copy(void **state)
{
    qn_snapshot *geo =
        cook(*state, "box() | normals() | material(name: \"bark\") | copy_to_points(grid() | "
                     "material(name: \"grass\") | color(color: 0) | scatter(count: 1), attribs: \"* ^hit*\")");
    assert_true(has_attrib(geo, QN_VERTEX, "uv") && has_attrib(geo, QN_VERTEX, "N") && has_attrib(geo, QN_PRIM, "Cd"));
    assert_false(has_attrib(geo, QN_PRIM, "hit_prim"));
    assert_values(geo, QN_PRIM, "material", "string: bark bark bark bark bark bark");
}

static void alpha_multiplies_and_velocity_adds(void **state)
{
    qn_snapshot *geo =
        cook(*state, "a = " AT_ORIGIN THEN("point", "@Alpha = 0.5; @v = {0,0,2};") "\na | copy_to_points(a)");
    assert_values(geo, QN_POINT, "Alpha", "float: 0.25");
    assert_values(geo, QN_POINT, "v", "float3: 0,0,4");
}

static void each_point_gets_its_piece(void **state)
{
    const char *parts = "merge(box(), box(size: 2))" THEN("prim", "i@kind = @primnum / 6;");
    const char *spots = "grid(rows: 1, columns: 1)" THEN("point", "f@kind = (@ptnum + 1) / 2;");
    char graph[256];
    snprintf(graph, sizeof graph, "%s | copy_to_points(%s, piece: \"kind\")", parts, spots);
    qn_snapshot *geo = cook(*state, graph);
    assert_near(volume_of(geo), 1 + 8 + 8, 1e-4);
    assert_cook_fails(*state, "box() | copy_to_points(grid(), piece: \"kind\")", QN_ERROR_NOT_FOUND, "'kind'");
}

static void copy_steps_from_the_original(void **state)
{
    qn_snapshot *geo = cook(*state, "points(points: {{1,0,0}}) | copy(count: 3, translate: {0,1,0}, rotate: {0,90,0}, "
                                    "scale: 2, number: \"n\")");
    const float *places = values_of(geo, QN_POINT, "P", QN_FLOAT3);
    assert_vector(places + 3, 0, 1, -2);
    assert_vector(places + 6, -4, 2, 0);
    assert_values(geo, QN_POINT, "n", "int: 0 1 2");
    assert_int_equal(qn_snapshot_count(cook(*state, "box() | copy(group: \"0\", count: 3)"), QN_POINT), 16);
    assert_cook_fails(*state, "box() | copy(count: 2000000000)", QN_ERROR_LIMIT, "limit");
    assert_cook_fails(*state, "box() | copy(count: 200, scale: 2)", QN_ERROR_GEOMETRY, "finite");
}

static void copies_equal_a_merge_of_transforms(void **state)
{
#define BALL                                                                                                          \
    "a = sphere(rows: 101, columns: 99) | normals() | group(name: \"v\", domain: \"vertex\", pattern: \"0-99:3\") | " \
    "group(name: \"e\", domain: \"edge\", pattern: \"@P.y>0.5\")\n"
    assert_same_result(
        *state, BALL "a | copy(count: 3, translate: 1, scale: {-1,1,1})",
        BALL "merge(a | transform(), a | transform(translate: 1, scale: {-1,1,1}), a | transform(translate: 2))");
}

static void mirror_makes_one_solid(void **state)
{
    qn_snapshot *geo = cook(*state, "box(center: {0.50001, 0, 0}, divisions: 2) | mirror()");
    assert_true(is_closed(geo));
    assert_int_equal(qn_snapshot_count(geo, QN_PRIM), 40);
    assert_int_equal(qn_snapshot_count(geo, QN_POINT), 42);
    assert_near(volume_of(geo), 2, 1e-4);
    assert_near(volume_of(cook(*state, "box() | mirror(origin: 3, normal: {1,2,3})")), 2, 1e-4);
    assert_int_equal(qn_snapshot_count(cook(*state, "box(center: {0.5,0,0}) | mirror(weld: false)"), QN_POINT), 16);
    assert_near(area_of(cook(*state, "grid() | mirror(normal: {0,1,0})")), 1, 1e-5);
    assert_near(area_of(cook(*state, "box(center: 2) | mirror(group: \"0\")")), 7, 1e-5);
}

static void mirror_leaves_no_crease_in_a_smooth_seam(void **state)
{
    qn_snapshot *geo = cook(*state, "sphere() | delete(group: \"@P.y<0\") | normals() | mirror(normal: {0,1,0})" THEN(
                                        "vertex", "i@group_creased = abs(@P.y) < 1e-5 && abs(@N.y) > 1e-5;"));
    assert_true(is_closed(geo));
    assert_int_equal(members_of(geo, QN_VERTEX, "creased"), 0);
}

static void instances_last_through_a_graph(void **state)
{
    qn_snapshot *geo = cook(*state, "def lift(g) { out g | transform(translate: {40,1,0}, scale: {1,-2,1}) }\n" FOREST
                                    "| repeat(body: lift, count: 3) | color(color: 0) | material(name: \"a\")"
                                    "| material(name: \"b\", group: \"leaf\") | mirror()");
    assert_int_equal(qn_snapshot_count(geo, QN_POINT), 0);
    assert_int_equal(copies_in(geo), 2 * 4 * (1 + 3));
    assert_near(volume_of(real(*state, geo)), 2 * 8 * 4 * 1.003, 1e-2);
    uint8_t chosen[32 * 6];
    int32_t count = 0;
    assert_ok(*state, qn_snapshot_select(*state, real(*state, geo), QN_PRIM, "@material=b", chosen));
    for (int32_t i = 0; i < COUNT_OF(chosen); i++)
        count += chosen[i];
    assert_int_equal(count, 24 * 6);
}

static void a_loop_shares_equal_sources(void **state)
{
    qn_snapshot *geo = cook(*state, "def dot(face) { out box() | copy_to_points(face, instance: true) }\n"
                                    "grid() | foreach(body: dot)");
    qn_instances set;
    assert_int_equal(copies_in(geo), 400);
    assert_false(qn_snapshot_instances_at(geo, 1, &set));
}

static void the_first_detail_wins_a_merge_of_instances(void **state)
{
    qn_snapshot *geo =
        cook(*state,
             "merge(box()" THEN("detail", "i@a = 1;") "| copy(instance: true), box()" THEN("detail", "i@a = 2;") ")");
    assert_values(real(*state, geo), QN_DETAIL, "a", "int: 1");
}

static void bounds_and_samples_need_no_real_copies(void **state)
{
    qn_box kept, made;
    qn_snapshot *geo = cook(*state, FOREST), *sample;
    assert_ok(*state, qn_snapshot_bounds(*state, geo, &kept));
    assert_ok(*state, qn_snapshot_bounds(*state, real(*state, geo), &made));
    assert_memory_equal(&kept, &made, sizeof kept);
    assert_ok(*state, qn_snapshot_sample(*state, geo, &sample));
    assert_int_equal(members_of(keep(sample), QN_PRIM, "leaf"), 6);
}

static const char *count_bytes(void *total, const void *data, size_t size)
{
    (void)data;
    *(size_t *)total += size;
    return NULL;
}

static void deleting_attributes_keeps_instances(void **state)
{
#define PAINTED "box() | group(name: \"a\") | copy(count: 3, translate: 2, rotate: 20, number: \"n\", instance: true)"
    qn_snapshot *geo = cook(*state, PAINTED "| attrib_delete(names: \"* n uv\", groups: \"a\")");
    assert_false(has_warned(*state, "to delete"));
    assert_int_equal(copies_in(geo), 3);
    assert_same_result(*state, PAINTED "| attrib_delete(names: \"*\", groups: \"a\")",
                       "box(uv: false) | copy(count: 3, translate: 2, rotate: 20)");
    assert_false(has_attrib(real(*state, cook(*state, PAINTED "| attrib_delete(names: \"n\", domain: \"prim\")")),
                            QN_PRIM, "n"));
    cook(*state, PAINTED "| attrib_delete(names: \"transform\")");
    assert_true(has_warned(*state, "'transform'"));
}

static void creating_and_renaming_attributes_keeps_instances(void **state)
{
    static const struct {
        const char *edit;
        int32_t copies;
    } cases[] = {
        {"attrib_create(name: \"mass\", domain: \"prim\", value: 2.5)", 3},
        {"attrib_create(name: \"level\", domain: \"detail\", value: 2)", 3},
        {"attrib_create(name: \"mass\", value: 2.5, group: \"0-9\")", 0},
        {"attrib_create(name: \"up\", value: {0, 1, 0})", 0},
        {"attrib_create(name: \"n\", value: 7)", 0},
        {"attrib_rename(name: \"uv\", to: \"uv2\")", 3},
        {"attrib_rename(name: \"uv\", to: \"n\")", 0},
        {"attrib_rename(name: \"n\", to: \"m\")", 0},
        {"attrib_rename(name: \"P\", to: \"rest\", keep: true)", 0},
    };
    for (int32_t i = 0; i < COUNT_OF(cases); i++) {
        char instanced[256], copied[256];
        (void)snprintf(instanced, sizeof instanced, "%s | %s", PAINTED, cases[i].edit);
        (void)snprintf(copied, sizeof copied, "%s | sort(by: \"number\") | %s", PAINTED, cases[i].edit);
        assert_int_equal(copies_in(cook(*state, instanced)), cases[i].copies);
        assert_same_result(*state, instanced, copied);
    }
}

static void normals_keep_instances_where_that_gives_the_same(void **state)
{
#define STEPS "| copy(count: 3, translate: 2, rotate: 20, instance: true, scale: "
    static const struct {
        const char *geo, *arguments;
        qn_domain domain;
        int32_t copies;
    } cases[] = {
        {"sphere(rows: 4, columns: 5)" STEPS "{-0.7, 0.7, 0.7})", "cusp: 70", QN_VERTEX, 3},
        {"merge(box(), torus(rows: 4, columns: 5)" STEPS "2))", "domain: \"point\"", QN_POINT, 3},
        {"sphere(rows: 4, columns: 5)" STEPS "{1, 3, 1})", "cusp: 70", QN_VERTEX, 0},
        {"merge(box(), points(points: {{0, 2, 0}}))" STEPS "1)", "domain: \"point\"", QN_POINT, 0},
        {"line()" STEPS "1)", "", QN_VERTEX, 0},
        {"box()" STEPS "1)", "group: \"0-7\", cusp: 180", QN_VERTEX, 0},
    };
    for (int32_t i = 0; i < COUNT_OF(cases); i++) {
        const qn_snapshot *results[2];
        for (int32_t is_real = 0; is_real < 2; is_real++) {
            char text[256];
            (void)snprintf(text, sizeof text, "%s %s | normals(%s)", cases[i].geo,
                           is_real ? "| sort(by: \"number\")" : "", cases[i].arguments);
            results[is_real] = cook(*state, text);
        }
        assert_int_equal(copies_in(results[0]), cases[i].copies);
        const float *got = values_of(real(*state, results[0]), cases[i].domain, "N", QN_FLOAT3),
                    *wanted = values_of(results[1], cases[i].domain, "N", QN_FLOAT3);
        for (int32_t k = 0; k < 3 * qn_snapshot_count(results[1], cases[i].domain); k++)
            assert_near(got[k], wanted[k], 1e-5);
    }
}

static void mirror_welds_far_from_the_origin(void **state)
{
    qn_snapshot *geo =
        cook(*state, "box(center: {0.5, 0, 0}) | transform(rotate: {0, 30, 0}, translate: {5000, 0, 12000})"
                     "| mirror(origin: {5000, 0, 12000}, normal: {sqrt(3.0), 0, -1})");
    assert_int_equal(qn_snapshot_count(geo, QN_POINT), 12);
    assert_int_equal(qn_snapshot_count(geo, QN_PRIM), 10);
}

static qn_status write_forest(qn_context *ctx, void *size)
{
    qn_snapshot *geo = NULL;
    qn_status status = try_cook(ctx,
                                FOREST "| transform(scale: {2,1,1}) | material(name: \"a\") | mirror(origin: 50)"
                                       "| match_size(size: 1) | attrib_delete(groups: \"leaf\")",
                                &geo);
    status = status ? status : qn_write_sink(ctx, geo, "a.glb", &(qn_sink){.write = count_bytes, .user = size});
    qn_snapshot_release(geo);
    return status;
}

static void instances_survive_running_out_of_memory(void **state)
{
    (void)state;
    fail_each_allocation(write_forest, &(size_t){0});
}

static uint64_t hash_of_crowd(qn_context *ctx)
{
    return hash_of_text(ctx, "tube(columns: 5) | normals() | copy_to_points(sphere() | scatter(count: 5000) | "
                             "attrib_random(name: \"scale\", min: {-1,-1,-1}) | attrib_random(name: \"rot\", type: "
                             "\"orientation\")) | sort(domain: \"prim\", by: \"random\")");
}

static void copies_have_the_same_bits_everywhere(void **state)
{
    (void)state;
    assert_same_bits(hash_of_crowd);
}

static void copies_read_their_stance_from_any_domain(void **state)
{
#define NEEDLE "line(direction: {0, 0, 1}) | copy_to_points("
    qn_box box;
    assert_ok(
        *state,
        qn_snapshot_bounds(
            *state,
            cook(*state, NEEDLE
                 "points(points: {{0, 0, 0}}) | attrib_create(name: \"pscale\", domain: \"detail\", value: 3.0))"),
            &box));
    assert_vector(box.max, 0, 0, 3);
    assert_ok(*state,
              qn_snapshot_bounds(
                  *state,
                  cook(*state, NEEDLE "grid() | attrib_create(name: \"N\", domain: \"vertex\", value: {1, 0, 0}))"),
                  &box));
    assert_vector(box.max, 1.5F, 0, 0.5F);
    assert_ok(*state, qn_snapshot_bounds(*state, cook(*state, NEEDLE "box() | triangulate() | normals())"), &box));
    assert_vector(box.max, 1.0773503F, 1.0773503F, 1.0773503F); /* along the diagonals */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(copies_follow_the_instancing_attributes),
        TEST(copies_on_faces_lie_along_their_normal),
        TEST(the_ground_does_not_spoil_a_copy),
        TEST(alpha_multiplies_and_velocity_adds),
        TEST(each_point_gets_its_piece),
        TEST(copy_steps_from_the_original),
        TEST(copies_equal_a_merge_of_transforms),
        TEST(mirror_makes_one_solid),
        TEST(mirror_leaves_no_crease_in_a_smooth_seam),
        TEST(instances_last_through_a_graph),
        TEST(a_loop_shares_equal_sources),
        TEST(the_first_detail_wins_a_merge_of_instances),
        TEST(bounds_and_samples_need_no_real_copies),
        TEST(deleting_attributes_keeps_instances),
        TEST(creating_and_renaming_attributes_keeps_instances),
        TEST(mirror_welds_far_from_the_origin),
        TEST(normals_keep_instances_where_that_gives_the_same),
        TEST(instances_survive_running_out_of_memory),
        TEST(copies_have_the_same_bits_everywhere),
        TEST(copies_read_their_stance_from_any_domain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
