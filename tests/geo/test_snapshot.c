/* Making, checking and hashing snapshots; adjacency, instances and attribute transfer. */
#include "support/cook.h"
#include "support/support.h"

static const float square[] = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0};

static qn_snapshot *with_values(qn_context *ctx, const qn_snapshot *geo, qn_attrib_def def, const void *values)
{
    qn_detail *detail;
    qn_attrib_id id;
    void *span;
    qn_snapshot *result;
    int32_t count = qn_snapshot_count(geo, def.domain);
    assert_ok(ctx, qn_snapshot_thaw(ctx, geo, &detail));
    assert_ok(ctx, qn_detail_add_attrib(detail, &def, &id));
    assert_ok(ctx, qn_detail_write_span(detail, id, def.type, 0, count, &span));
    memcpy(span, values, 4 * (size_t)count * (def.type & QN_COMPONENT_BITS));
    assert_ok(ctx, qn_detail_compile(detail, &result, NULL));
    qn_detail_destroy(detail);
    return keep(result);
}

static void broken_arrays_are_refused_with_their_place(void **state)
{
    qn_snapshot *geo;
    qn_mesh mesh = {square, (int32_t[]){0, 3}, (int32_t[]){0, 1, 4}, NULL, 4, 1};
    assert_fails(*state, qn_snapshot_create(*state, &mesh, &geo), QN_ERROR_GEOMETRY, "vertex_points[2] is 4");
    mesh = (qn_mesh){square, (int32_t[]){0, 3, 2}, (int32_t[]){0, 1, 2}, NULL, 4, 2};
    assert_fails(*state, qn_snapshot_create(*state, &mesh, &geo), QN_ERROR_GEOMETRY, "offsets[2]");
    mesh = (qn_mesh){.point_count = 4};
    assert_fails(*state, qn_snapshot_create(*state, &mesh, &geo), QN_ERROR_ARGUMENT, "no positions");
}

static void the_checker_names_a_position_that_is_not_finite(void **state)
{
    for (int32_t bad = 0; bad < 19; bad++) {
        float positions[3 * 19] = {0};
        positions[3 * bad + bad % 3] = bad % 2 ? NAN : -INFINITY;
        qn_snapshot *geo;
        assert_ok(*state, qn_snapshot_create(*state, &(qn_mesh){.positions = positions, .point_count = 19}, &geo));
        assert_fails(*state, qn_snapshot_validate(*state, keep(geo)), QN_ERROR_GEOMETRY, "not finite");
        assert_int_equal(strtol(qn_context_error(*state)->cause + strlen("the position of point"), NULL, 10), bad);
    }
}

static void bounds_cover_every_point(void **state)
{
    qn_box box;
    assert_ok(*state, qn_snapshot_bounds(
                          *state, cook(*state, "box(size: {2, 4, 6}, divisions: 90, center: {1, 0, -1})"), &box));
    assert_vector(box.min, 0, -2, -4);
    assert_vector(box.max, 2, 2, 2);
}

static void adjacency_lists_each_points_vertices_in_order(void **state)
{
    const qn_snapshot *geo = cook(*state, "merge(sphere(rows: 150, columns: 150), points(points: {{0, 0, 0}}))");
    qn_mesh mesh;
    qn_adjacency adjacency;
    qn_snapshot_mesh(geo, &mesh);
    assert_ok(*state, qn_snapshot_adjacency(*state, geo, &adjacency));
    assert_int_equal(adjacency.point_offsets[mesh.point_count], qn_snapshot_count(geo, QN_VERTEX));
    for (int32_t point = 0; point < mesh.point_count; point++) {
        for (int32_t i = adjacency.point_offsets[point], previous = -1; i < adjacency.point_offsets[point + 1]; i++) {
            int32_t v = adjacency.point_vertices[i], prim = adjacency.vertex_prims[v];
            assert_true(v > previous && mesh.vertex_points[v] == point && mesh.offsets[prim] <= v &&
                        v < mesh.offsets[prim + 1]);
            previous = v;
        }
    }
}

static void a_polyline_has_no_closing_edge(void **state)
{
    const qn_edge *edges;
    int32_t count;
    assert_ok(*state,
              qn_snapshot_edges(*state, cook(*state, "polygon(points: {{0,0,0}, {1,0,0}, {1,1,0}}, closed: false)"),
                                &edges, &count));
    assert_int_equal(count, 2);
    assert_memory_equal(edges, ((qn_edge[]){{0, 1}, {1, 2}}), 2 * sizeof *edges);
}

static void the_hash_sees_content_and_not_history(void **state)
{
    const char *const same[] = {
        "box() | attrib_create(name: \"a\", value: \"x\") | color() | group(name: \"g\", pattern: \"1-2\")",
        "box() | group(name: \"g\", pattern: \"2 1\") | color() | attrib_create(name: \"a\", value: \"y\") | "
        "attrib_create(name: \"a\", value: \"x\")"};
    assert_int_equal(hash_of(*state, cook(*state, same[0])), hash_of(*state, cook(*state, same[1])));

    const char *const different[] = {"box()",
                                     "box(size: 2)",
                                     "box(uv: false)",
                                     "box() | color()",
                                     "box() | color(domain: \"prim\")",
                                     "box() | group(name: \"g\", pattern: \"0\")",
                                     "box() | group(name: \"h\", pattern: \"0\")",
                                     "box() | attrib_create(name: \"a\", value: 0)",
                                     "box() | attrib_create(name: \"a\", value: 0.0)",
                                     "polygon(points: {{0,0,0}, {1,0,0}})",
                                     "polygon(points: {{0,0,0}, {1,0,0}}, closed: false)"};
    for (int32_t i = 0; i < COUNT_OF(different); i++)
        for (int32_t j = 0; j < i; j++)
            assert_int_not_equal(hash_of(*state, cook(*state, different[i])),
                                 hash_of(*state, cook(*state, different[j])));
}

static qn_snapshot *instanced_boxes(qn_context *ctx)
{
    const float transforms[] = {2, 0, 0, 0, 1, 0, 0, 0, 1, /* a mirror */ 1, 0, 0, 0, -3, 0, 0, 0, 1};
    const qn_snapshot *copies =
        cook(ctx, "points(points: {{10,0,0}, {20,0,0}}) | color(group: \"1\", color: {1, 0, 0})");
    copies = with_values(ctx, copies, (qn_attrib_def){.name = "transform", .type = QN_MATRIX3}, transforms);
    qn_snapshot *geo = qn_snapshot_retain(cook(ctx, "box()"));
    assert_ok(ctx, qn_snapshot_add_instances(
                       ctx, &geo, &(qn_instances){cook(ctx, "box() | normals() | color(color: 0)"), copies}));
    return keep(geo);
}

static void instances_stand_for_transformed_copies(void **state)
{
    const qn_snapshot *geo = instanced_boxes(*state), *real;
    qn_instances instances;
    assert_int_equal(qn_snapshot_count(geo, QN_PRIM), 6);
    assert_true(qn_snapshot_instances_at(geo, 0, &instances) && !qn_snapshot_instances_at(geo, 1, &instances));
    assert_ok(*state, qn_snapshot_expanded(*state, geo, &real));
    assert_ok(*state, qn_snapshot_validate(*state, real));
    assert_true(is_closed(real));
    assert_near(volume_of(real), 1 + 2 + 3, 1e-5);
    assert_vector((const float *)values_of(real, QN_PRIM, "Cd", QN_FLOAT3) + 3 * 12, 1, 0, 0);
    assert_vector((const float *)values_of(real, QN_VERTEX, "N", QN_FLOAT3) + 3 * (48 + 8), 0, -1, 0);
    assert_int_equal(hash_of(*state, geo), hash_of(*state, real));
}

static void operators_see_instances_as_geometry(void **state)
{
    qn_snapshot *geo = qn_snapshot_retain(instanced_boxes(*state));
    assert_ok(*state, qn_run_delete(*state, &geo, &(qn_delete_params){.group = "@P.x<15"}));
    assert_near(volume_of(keep(geo)), 3, 1e-5);
}

/* Cuts the square's first edge a quarter of the way along, and adds a diagonal from there. */
static qn_status cut_square(qn_context *ctx, const qn_snapshot *source, qn_snapshot **geo)
{
    const qn_mesh mesh = {NULL, (int32_t[]){0, 3, 7}, (int32_t[]){0, 4, 3, 4, 1, 2, 3}, NULL, 6, 2};
    const qn_origins origins[3] = {{.sources = (int32_t[]){0, 1, 2, 3, 0, 1},
                                    .offsets = (int32_t[]){0, 1, 2, 3, 4, 6, 6},
                                    .weights = (float[]){1, 1, 1, 1, 0.75F, 0.25F}},
                                   {.sources = (int32_t[]){0, -1, 3, -1, 1, 2, 3}},
                                   {.sources = (int32_t[]){0, 0}}};
    return qn_snapshot_transfer(ctx, source, &mesh, origins, geo);
}

static const qn_snapshot *busy_square(qn_context *ctx)
{
    const qn_snapshot *geo = cook(
        ctx, "polygon(points: {{0,0,0}, {1,0,0}, {1,1,0}, {0,1,0}})\n"
             "| attrib_create(name: \"bone\", value: 8, group: \"0\") | attrib_create(name: \"tag\", value: \"a\", "
             "group: \"0\")\n"
             "| color(color: 0.1) | group(name: \"start\", domain: \"point\", pattern: \"0\") | group(name: \"all\")\n"
             "| group(name: \"rim\", domain: \"edge\", pattern: \"p0-1 p0-3\")");
    geo = with_values(ctx, geo, (qn_attrib_def){.name = "N", .type = QN_FLOAT3}, (float[12]){1, 0, 0, 0, 1, 0});
    return with_values(ctx, geo, (qn_attrib_def){.name = "orient", .type = QN_FLOAT4},
                       (float[16]){0, 0, 0, 1, 0, 0, 0, -1});
}

static void transfer_blends_floats_and_takes_the_heaviest_of_the_rest(void **state)
{
    qn_snapshot *geo;
    qn_value tag;
    assert_ok(*state, cut_square(*state, busy_square(*state), &geo));
    assert_ok(*state, qn_snapshot_validate(*state, keep(geo)));
    assert_vector((const float *)values_of(geo, QN_POINT, "P", QN_FLOAT3) + 12, 0.25F, 0, 0);
    assert_vector((const float *)values_of(geo, QN_POINT, "N", QN_FLOAT3) + 12, 3 / sqrtf(10), 1 / sqrtf(10), 0);
    assert_near(((const float *)values_of(geo, QN_POINT, "orient", QN_FLOAT4))[19], 1, 1e-6);
    assert_true(((const float *)values_of(geo, QN_POINT, "Cd", QN_FLOAT3))[12] == 0.1F);
    assert_vector((const float *)values_of(geo, QN_POINT, "Cd", QN_FLOAT3) + 15, 1, 1, 1);
    assert_memory_equal(values_of(geo, QN_POINT, "bone", QN_INT), ((int32_t[]){8, 0, 0, 0, 8, 0}), sizeof(int32_t[6]));
    assert_true(qn_snapshot_value(geo, qn_attrib_id_of(QN_POINT, "tag"), 4, &tag));
    assert_string_equal(tag.data, "a");
    assert_int_equal(members_of(geo, QN_POINT, "start"), 2);
    assert_int_equal(members_of(geo, QN_PRIM, "all"), 2);
}

static void transfer_keeps_the_halves_of_an_edge_and_no_diagonal(void **state)
{
    qn_snapshot *geo;
    qn_group rim;
    assert_ok(*state, cut_square(*state, busy_square(*state), &geo));
    assert_true(qn_snapshot_group(keep(geo), QN_EDGE, "rim", &rim));
    assert_int_equal(rim.count, 3);
    assert_memory_equal(rim.edges, ((qn_edge[]){{0, 3}, {0, 4}, {1, 4}}), 3 * sizeof(qn_edge));
}

static void transfer_of_a_range_gives_defaults_past_its_end(void **state)
{
    qn_snapshot *geo;
    const qn_mesh mesh = {.positions = square, .point_count = 4};
    const qn_snapshot *source = busy_square(*state);
    assert_ok(*state, qn_snapshot_transfer(*state, source, &mesh, (qn_origins[3]){{.first = 1}}, &geo));
    assert_ok(*state, qn_snapshot_validate(*state, keep(geo)));
    assert_memory_equal(values_of(geo, QN_POINT, "P", QN_FLOAT3), square, sizeof square);
    assert_vector((const float *)values_of(geo, QN_POINT, "N", QN_FLOAT3), 0, 1, 0);
    assert_vector((const float *)values_of(geo, QN_POINT, "Cd", QN_FLOAT3) + 9, 1, 1, 1);
    assert_int_equal(members_of(geo, QN_POINT, "start") + members_of(geo, QN_EDGE, "rim"), 0);
    assert_fails(
        *state,
        qn_snapshot_transfer(*state, source, &mesh, (qn_origins[3]){{.sources = (int32_t[]){0, 1, 4, 2}}}, &geo),
        QN_ERROR_GEOMETRY, "point origins: sources[2] is 4");
}

static qn_status transfer_and_expand(qn_context *ctx, void *source)
{
    qn_snapshot *geo = NULL;
    uint64_t hash;
    qn_status status = cut_square(ctx, source, &geo);
    status = status ? status : qn_snapshot_add_instances(ctx, &geo, &(qn_instances){source, source});
    status = status ? status : qn_snapshot_hash(ctx, geo, &hash);
    qn_snapshot_release(geo);
    return status;
}

static void running_out_of_memory_anywhere_leaks_nothing(void **state)
{
    fail_each_allocation(transfer_and_expand, (void *)busy_square(*state));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(broken_arrays_are_refused_with_their_place),
        TEST(the_checker_names_a_position_that_is_not_finite),
        TEST(bounds_cover_every_point),
        TEST(adjacency_lists_each_points_vertices_in_order),
        TEST(a_polyline_has_no_closing_edge),
        TEST(the_hash_sees_content_and_not_history),
        TEST(instances_stand_for_transformed_copies),
        TEST(operators_see_instances_as_geometry),
        TEST(transfer_blends_floats_and_takes_the_heaviest_of_the_rest),
        TEST(transfer_keeps_the_halves_of_an_edge_and_no_diagonal),
        TEST(transfer_of_a_range_gives_defaults_past_its_end),
        TEST(running_out_of_memory_anywhere_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
