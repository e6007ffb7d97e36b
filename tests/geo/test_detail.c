/* Editing by handle. */
#include "support/support.h"

static const float red[3] = {1, 0, 0};

static qn_detail *thawed_grid(qn_context *ctx, int32_t side)
{
    qn_snapshot *geo;
    qn_detail *detail;
    assert_ok(ctx, qn_run_grid(ctx, &geo, &(qn_grid_params){.size = {1, 1}, .rows = side, .columns = side, .uv = 1}));
    assert_ok(ctx, qn_snapshot_thaw(ctx, geo, &detail));
    qn_snapshot_release(geo);
    return detail;
}

static qn_snapshot *compiled(qn_context *ctx, qn_detail *detail)
{
    qn_snapshot *geo;
    assert_ok(ctx, qn_detail_compile(detail, &geo, NULL));
    assert_ok(ctx, qn_snapshot_validate(ctx, geo));
    return keep(geo);
}

static qn_attrib_id add(qn_context *ctx, qn_detail *detail, qn_domain domain, const char *name, qn_type type)
{
    qn_attrib_id id;
    assert_ok(ctx, qn_detail_add_attrib(detail, &(qn_attrib_def){.name = name, .domain = domain, .type = type}, &id));
    return id;
}

static void a_removed_elements_handle_is_stale_even_when_its_slot_is_reused(void **state)
{
    qn_detail *detail = thawed_grid(*state, 1), *other = thawed_grid(*state, 1);
    qn_handle first, second;
    assert_ok(*state, qn_detail_add_point(detail, red, &first));
    assert_ok(*state, qn_detail_remove(detail, first, QN_FAIL_IF_USED));
    assert_ok(*state, qn_detail_add_point(detail, red, &second));
    assert_int_equal(qn_handle_slot(second), qn_handle_slot(first));
    assert_fails(*state, qn_detail_remove(detail, first, QN_MEND_PRIMS), QN_ERROR_STALE, "point 4 is stale");
    assert_fails(*state, qn_detail_remove(detail, 0, QN_MEND_PRIMS), QN_ERROR_STALE, "zero");
    assert_fails(*state, qn_detail_remove(detail, qn_detail_at(other, QN_PRIM, 0), QN_MEND_PRIMS), QN_ERROR_STALE,
                 "another");
    assert_fails(*state, qn_detail_rewire(detail, second, second), QN_ERROR_ARGUMENT, "where a vertex is needed");
    qn_detail_destroy(detail);
    qn_detail_destroy(other);
}

static void each_policy_treats_a_used_point_in_its_own_way(void **state)
{
    const int32_t prims_left[] = {[QN_MEND_PRIMS] = 4, [QN_REMOVE_PRIMS] = 0, [QN_FAIL_IF_USED] = 4};
    const int32_t vertices_left[] = {[QN_MEND_PRIMS] = 12, [QN_REMOVE_PRIMS] = 0, [QN_FAIL_IF_USED] = 16};
    for (qn_removal policy = QN_MEND_PRIMS; policy <= QN_FAIL_IF_USED; policy++) {
        qn_detail *detail = thawed_grid(*state, 2);
        qn_status status = qn_detail_remove(detail, qn_detail_at(detail, QN_POINT, 4), policy);
        assert_int_equal(status, policy == QN_FAIL_IF_USED ? QN_ERROR_IN_USE : QN_OK);
        const qn_snapshot *geo = compiled(*state, detail);
        assert_int_equal(qn_snapshot_count(geo, QN_PRIM), prims_left[policy]);
        assert_int_equal(qn_snapshot_count(geo, QN_VERTEX), vertices_left[policy]);
        qn_detail_destroy(detail);
    }
}

static void a_bulk_removal_is_all_or_nothing(void **state)
{
    qn_detail *detail = thawed_grid(*state, 2);
    const qn_handle elements[] = {qn_detail_at(detail, QN_POINT, 0), qn_detail_at(detail, QN_PRIM, 0),
                                  qn_detail_at(detail, QN_POINT, 1)};
    assert_fails(*state, qn_detail_remove_many(detail, elements, 3, QN_FAIL_IF_USED), QN_ERROR_IN_USE,
                 "point 1 is used by prim 1");
    assert_int_equal(qn_detail_count(detail, QN_PRIM), 4);
    assert_ok(*state, qn_detail_remove_many(detail, elements, 2, QN_FAIL_IF_USED));
    assert_int_equal(qn_detail_count(detail, QN_PRIM), 3);
    assert_int_equal(qn_detail_count(detail, QN_POINT), 8);
    qn_detail_destroy(detail);
}

static void every_type_of_value_comes_back(void **state)
{
    const float matrix[16] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};
    const int32_t ints[] = {16777217, -1, 3};
    const qn_value values[] = {{QN_FLOAT, 1, matrix},        {QN_FLOATS | 7, 1, matrix},
                               {QN_MATRIX4, 1, matrix},      {QN_INT3, 1, ints},
                               {QN_STRING, 1, "стена"},      {QN_FLOAT2 | QN_ARRAY, 5, matrix},
                               {QN_INT | QN_ARRAY, 0, NULL}, {QN_STRING | QN_ARRAY, 3, "a\0\0bc"}};
    const size_t sizes[] = {4, 28, 64, 12, 11, 40, 0, 6};
    qn_detail *detail = thawed_grid(*state, 2);
    assert_ok(*state, qn_detail_remove(detail, qn_detail_at(detail, QN_POINT, 0), QN_REMOVE_PRIMS));
    for (qn_domain domain = QN_POINT; domain <= QN_DETAIL; domain++) {
        for (int32_t i = 0; i < COUNT_OF(values); i++) {
            qn_attrib_id id = add(*state, detail, domain, (char[]){(char)('a' + i), ' ', '?', 0}, values[i].type);
            assert_ok(*state, qn_detail_set(detail, id, qn_detail_next(detail, domain, 0), &values[i]));
            qn_value got;
            assert_true(qn_snapshot_value(compiled(*state, detail), id, 0, &got));
            assert_int_equal(got.type, values[i].type);
            assert_int_equal(got.count, values[i].count);
            assert_true(sizes[i] == 0 || memcmp(got.data, values[i].data, sizes[i]) == 0);
        }
    }
    qn_detail_destroy(detail);
}

static void new_elements_get_defaults_not_what_the_slot_held(void **state)
{
    qn_detail *detail = thawed_grid(*state, 1);
    qn_attrib_id color = add(*state, detail, QN_POINT, "Cd", QN_FLOAT3), tag;
    qn_attrib_def def = {.name = "tag", .type = QN_STRING, .initial = {QN_STRING, 1, "none"}};
    assert_ok(*state, qn_detail_add_attrib(detail, &def, &tag));
    qn_handle point = qn_detail_at(detail, QN_POINT, 0);
    assert_ok(*state, qn_detail_set(detail, color, point, &(qn_value){QN_FLOAT3, 1, red}));
    assert_ok(*state, qn_detail_set(detail, tag, point, &(qn_value){QN_STRING, 1, "old"}));
    assert_ok(*state, qn_detail_set_group(detail, QN_POINT, "g", &point, 1, 1));
    assert_ok(*state, qn_detail_remove(detail, point, QN_MEND_PRIMS));
    assert_ok(*state, qn_detail_add_point(detail, red, &point));

    qn_value got;
    assert_ok(*state, qn_detail_get(detail, color, point, &got));
    assert_vector(got.data, 1, 1, 1);
    assert_ok(*state, qn_detail_get(detail, tag, point, &got));
    assert_string_equal(got.data, "none");
    assert_false(qn_detail_in_group(detail, QN_POINT, "g", &point));
    qn_detail_destroy(detail);
}

static void misuse_of_attributes_is_named(void **state)
{
    qn_detail *detail = thawed_grid(*state, 1);
    qn_attrib_id position = qn_attrib_id_of(QN_POINT, "P");
    void *span;
    assert_fails(*state,
                 qn_detail_set(detail, position, qn_detail_at(detail, QN_POINT, 0), &(qn_value){QN_FLOAT, 1, red}),
                 QN_ERROR_ARGUMENT, "'P' is float3, not float");
    assert_fails(*state, qn_detail_remove_attrib(detail, position), QN_ERROR_ARGUMENT, "'P'");
    assert_fails(*state, qn_detail_remove_attrib(detail, 7), QN_ERROR_NOT_FOUND, "no attribute");
    assert_fails(*state, qn_detail_write_span(detail, position, QN_FLOAT3, 3, 2, &span), QN_ERROR_ARGUMENT, "outside");
    assert_fails(
        *state, qn_detail_add_attrib(detail, &(qn_attrib_def){.name = "uv", .domain = QN_VERTEX, .type = QN_INT}, NULL),
        QN_ERROR_ARGUMENT, "float2");
    assert_fails(*state, qn_detail_add_attrib(detail, &(qn_attrib_def){.name = "a", .type = QN_FLOATS | 17}, NULL),
                 QN_ERROR_ARGUMENT, "type");
    assert_fails(
        *state,
        qn_detail_add_attrib(detail, &(qn_attrib_def){.name = "a", .type = QN_INT, .meaning = QN_MEANING_NORMAL}, NULL),
        QN_ERROR_ARGUMENT, "meaning");
    qn_detail_destroy(detail);
}

static void snapshots_share_columns_and_never_see_later_edits(void **state)
{
    qn_detail *detail = thawed_grid(*state, 3);
    const qn_snapshot *before = compiled(*state, detail);
    uint64_t hash = hash_of(*state, before);
    void *span;
    assert_ok(*state, qn_detail_write_span(detail, qn_attrib_id_of(QN_POINT, "P"), QN_FLOAT3, 2, 1, &span));
    memcpy(span, red, sizeof red);
    const qn_snapshot *after = compiled(*state, detail);
    assert_vector((const float *)values_of(after, QN_POINT, "P", QN_FLOAT3) + 6, 1, 0, 0);
    assert_ptr_equal(values_of(after, QN_VERTEX, "uv", QN_FLOAT2), values_of(before, QN_VERTEX, "uv", QN_FLOAT2));
    assert_ok(*state, qn_detail_remove(detail, qn_detail_at(detail, QN_POINT, 5), QN_MEND_PRIMS));
    assert_ok(*state, qn_detail_add_point(detail, red, NULL));
    assert_int_equal(hash_of(*state, before), hash);
    qn_detail_destroy(detail);
}

static void painting_a_detail_with_holes_keeps_its_topology_and_adjacency(void **state)
{
    qn_detail *detail = thawed_grid(*state, 3);
    qn_attrib_id color = add(*state, detail, QN_PRIM, "Cd", QN_FLOAT3);
    assert_ok(*state, qn_detail_remove(detail, qn_detail_at(detail, QN_PRIM, 1), QN_REMOVE_PRIMS));
    qn_adjacency before, after;
    assert_ok(*state, qn_snapshot_adjacency(*state, compiled(*state, detail), &before));
    assert_ok(*state, qn_detail_set(detail, color, qn_detail_at(detail, QN_PRIM, 5), &(qn_value){QN_FLOAT3, 1, red}));
    const qn_snapshot *painted = compiled(*state, detail);
    assert_ok(*state, qn_snapshot_adjacency(*state, painted, &after));
    assert_ptr_equal(after.point_vertices, before.point_vertices);
    assert_vector((const float *)values_of(painted, QN_PRIM, "Cd", QN_FLOAT3) + 3 * 4, 1, 0, 0);
    qn_detail_destroy(detail);
}

static void a_split_edge_keeps_both_halves_in_its_group(void **state)
{
    qn_detail *detail = thawed_grid(*state, 1);
    qn_handle ends[] = {qn_detail_at(detail, QN_POINT, 1), qn_detail_at(detail, QN_POINT, 0)}, middle;
    assert_ok(*state, qn_detail_set_group(detail, QN_EDGE, "seam", ends, 1, 1));
    assert_ok(*state, qn_detail_add_point(detail, (float[]){0, 0, 0.5F}, &middle));
    assert_ok(*state, qn_detail_insert_vertex(detail, qn_detail_at(detail, QN_PRIM, 0),
                                              qn_detail_at(detail, QN_VERTEX, 1), middle, NULL));
    qn_group seam;
    assert_true(qn_snapshot_group(compiled(*state, detail), QN_EDGE, "seam", &seam));
    assert_int_equal(seam.count, 2);
    assert_memory_equal(seam.edges, ((qn_edge[]){{0, 4}, {1, 4}}), 2 * sizeof(qn_edge));
    qn_detail_destroy(detail);
}

static void resources_ride_through_compile_and_operators(void **state)
{
    qn_detail *detail = thawed_grid(*state, 2);
    qn_resource got;
    assert_ok(*state, qn_detail_set_resource(detail, &(qn_resource){"lightmap", "old", 3, 1}));
    assert_ok(*state, qn_detail_set_resource(detail, &(qn_resource){"lightmap", "bytes", 5, 42}));
    qn_snapshot *geo = qn_snapshot_retain(compiled(*state, detail));
    assert_ok(*state, qn_detail_remove_resource(detail, "lightmap"));
    assert_false(qn_detail_resource(detail, "lightmap", &got));
    assert_ok(*state, qn_run_delete(*state, &geo, &(qn_delete_params){.group = "0"}));
    assert_ok(*state, qn_run_merge(*state, &geo, (const qn_snapshot *[]){geo}, 1));
    assert_true(qn_snapshot_resource(keep(geo), "lightmap", &got));
    assert_true(got.type == 42 && got.size == 5 && memcmp(got.data, "bytes", 5) == 0);
    assert_false(qn_snapshot_resource_at(geo, 1, &got));
    qn_detail_destroy(detail);
}

static void a_detail_can_copy_its_own_points(void **state)
{
    qn_detail *detail = thawed_grid(*state, 4);
    const void *positions;
    for (int32_t round = 0; round < 4; round++) {
        assert_ok(*state, qn_detail_read_span(detail, qn_attrib_id_of(QN_POINT, "P"), QN_FLOAT3, &positions));
        assert_ok(*state, qn_detail_add_points(detail, positions, qn_detail_count(detail, QN_POINT), NULL));
    }
    assert_vector((const float *)values_of(compiled(*state, detail), QN_POINT, "P", QN_FLOAT3) + 3 * 399, 0.5F, 0,
                  -0.5F);
    qn_detail_destroy(detail);
}

static void rewriting_an_array_for_ever_keeps_memory_flat(void **state)
{
    qn_detail *detail = thawed_grid(*state, 2);
    qn_attrib_id id = add(*state, detail, QN_PRIM, "history", QN_INT | QN_ARRAY);
    for (int32_t i = 0; i < 200000; i++)
        assert_ok(*state, qn_detail_set(detail, id, qn_detail_at(detail, QN_PRIM, i % 3),
                                        &(qn_value){QN_INT | QN_ARRAY, 2, (int32_t[]){i, -i}}));
    qn_value got;
    assert_ok(*state, qn_detail_get(detail, id, qn_detail_at(detail, QN_PRIM, 0), &got));
    assert_int_equal(((const int32_t *)got.data)[0], 199998);
    assert_ok(*state, qn_detail_get(detail, id, qn_detail_at(detail, QN_PRIM, 3), &got));
    assert_int_equal(got.count, 0);
    assert_true(test_counter()->live_bytes < 1 << 20);
    qn_detail_destroy(detail);
}

static void a_thousand_warm_rounds_of_add_remove_and_compile_allocate_nothing(void **state)
{
    qn_detail *detail = thawed_grid(*state, 20);
    qn_attrib_id color = add(*state, detail, QN_PRIM, "Cd", QN_FLOAT3);
    qn_handle held[4] = {0};
    int64_t warm = 0;
    for (int32_t round = 0; round < 1050; round++) {
        warm = round == 50 ? test_counter()->allocations : warm;
        qn_handle made[4];
        assert_ok(*state, qn_detail_add_points(detail, (float[9]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 3, made));
        assert_ok(*state, qn_detail_add_prim(detail, QN_FACE, made, 3, &made[3]));
        assert_ok(*state, qn_detail_set(detail, color, made[3], &(qn_value){QN_FLOAT3, 1, red}));
        assert_ok(*state, qn_detail_set_group(detail, QN_PRIM, "new", &made[3], 1, 1));
        assert_ok(*state, qn_detail_remove_many(detail, held, round > 0 ? 4 : 0, QN_FAIL_IF_USED));
        memcpy(held, made, sizeof held);

        qn_snapshot *geo;
        qn_remap *remap;
        assert_ok(*state, qn_detail_compile(detail, &geo, &remap));
        assert_int_equal(qn_snapshot_count(geo, QN_PRIM), 401);
        qn_snapshot_release(geo);
        qn_remap_release(remap);
    }
    assert_int_equal(test_counter()->allocations, warm);
    qn_detail_destroy(detail);
}

static qn_status edit_and_compile(qn_context *ctx, void *source)
{
    qn_detail *detail = NULL;
    qn_snapshot *geo = NULL;
    qn_remap *remap = NULL;
    qn_handle points[3], prim;
    qn_attrib_id id = 0;
    qn_status status = qn_snapshot_thaw(ctx, source, &detail);
    status =
        status ? status
               : qn_detail_add_attrib(detail, &(qn_attrib_def){.name = "s", .domain = QN_PRIM, .type = QN_STRING}, &id);
    status = status ? status : qn_detail_add_points(detail, (float[9]){0}, 3, points);
    status = status ? status : qn_detail_add_prim(detail, QN_POLYLINE, points, 2, &prim);
    status = status ? status : qn_detail_set(detail, id, prim, &(qn_value){QN_STRING, 1, "wire"});
    status = status ? status : qn_detail_set_group(detail, QN_EDGE, "e", points, 1, 1);
    status = status ? status : qn_detail_remove(detail, qn_detail_at(detail, QN_POINT, 0), QN_MEND_PRIMS);
    status = status ? status : qn_detail_compile(detail, &geo, &remap);
    qn_remap_release(remap);
    qn_snapshot_release(geo);
    qn_detail_destroy(detail);
    return status;
}

static void running_out_of_memory_anywhere_leaks_nothing(void **state)
{
    qn_detail *detail = thawed_grid(*state, 3);
    fail_each_allocation(edit_and_compile, compiled(*state, detail));
    qn_detail_destroy(detail);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_removed_elements_handle_is_stale_even_when_its_slot_is_reused),
        TEST(each_policy_treats_a_used_point_in_its_own_way),
        TEST(a_bulk_removal_is_all_or_nothing),
        TEST(every_type_of_value_comes_back),
        TEST(new_elements_get_defaults_not_what_the_slot_held),
        TEST(misuse_of_attributes_is_named),
        TEST(snapshots_share_columns_and_never_see_later_edits),
        TEST(painting_a_detail_with_holes_keeps_its_topology_and_adjacency),
        TEST(a_split_edge_keeps_both_halves_in_its_group),
        TEST(resources_ride_through_compile_and_operators),
        TEST(a_detail_can_copy_its_own_points),
        TEST(rewriting_an_array_for_ever_keeps_memory_flat),
        TEST(a_thousand_warm_rounds_of_add_remove_and_compile_allocate_nothing),
        TEST(running_out_of_memory_anywhere_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
