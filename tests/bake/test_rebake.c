#include "bake/baked.h"

enum { SHAPE, PAINT, TEXTURE }; /* streams */

static const qn_channel channels[] = {POSITION, CHANNEL("N", QN_SNORM16, 4, SHAPE), CHANNEL("Cd", QN_UNORM8, 4, PAINT),
                                      CHANNEL("uv", QN_FLOAT16, 2, TEXTURE)};
static const qn_baker_def usual = {.channels = channels, .channel_count = COUNT_OF(channels)};
static const float red[] = {1, 0, 0}, white[] = {1, 1, 1};

static void paint(qn_context *ctx, qn_detail *detail, int32_t prim, const float *color)
{
    put(ctx, detail, QN_PRIM, "Cd", QN_FLOAT3, prim, color);
}

static void assert_exact_bounds(const baked *b, const qn_submesh *submesh)
{
    qn_box box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (int32_t i = submesh->indices.begin; i < submesh->indices.end; i++) {
        const float *position = vertex_at(b, SHAPE, index_at(b, i));
        for (int32_t axis = 0; axis < 3; axis++) {
            box.min[axis] = fminf(box.min[axis], position[axis]);
            box.max[axis] = fmaxf(box.max[axis], position[axis]);
        }
    }
    assert_memory_equal(&submesh->bounds, &box, sizeof box);
}

/* The same triangles, in the same order even, from at most a quarter more vertices. The fresh bake is of a copy, so
 * it shares no triangles or normals that were mended. */
static void assert_equals_fresh_bake(const baked *b, qn_baker_def def, const qn_snapshot *geo)
{
    qn_mesh mesh;
    qn_snapshot *copy = NULL;
    qn_snapshot_mesh(geo, &mesh);
    assert_ok(b->ctx, qn_snapshot_transfer(b->ctx, geo, &mesh, (qn_origins[3]){0}, &copy));
    baked fresh = open_baked(b->ctx, def);
    bake(&fresh, copy);
    assert_int_equal(b->size.index_count, fresh.size.index_count);
    assert_in_range(b->size.vertex_count, fresh.size.vertex_count, fresh.size.vertex_count * 5 / 4);
    for (int32_t i = 0; i < b->size.index_count; i++)
        for (int32_t stream = 0; stream < QN_MAX_STREAMS; stream++)
            if (memcmp(vertex_at(b, stream, index_at(b, i)), vertex_at(&fresh, stream, index_at(&fresh, i)),
                       element_size(b, stream)) != 0)
                fail_msg("index %d differs in stream %d", i, stream);

    assert_memory_equal(&b->result.bounds, &fresh.result.bounds, sizeof(qn_box));
    assert_int_equal(b->result.submesh_count, fresh.result.submesh_count);
    for (int32_t i = 0; i < b->result.submesh_count; i++) {
        assert_string_equal(b->result.submeshes[i].material, fresh.result.submeshes[i].material);
        assert_int_equal(b->result.submeshes[i].indices.end, fresh.result.submeshes[i].indices.end);
        assert_exact_bounds(b, &b->result.submeshes[i]);
    }
    close_baked(&fresh);
    qn_snapshot_release(copy);
}

static void rebake_and_check(baked *b, qn_baker_def def, qn_detail *detail)
{
    qn_snapshot *geo = compiled(b->ctx, detail);
    bake(b, geo);
    assert_equals_fresh_bake(b, def, geo);
    qn_snapshot_release(geo);
}

static void assert_wrote(const baked *b, int32_t shape, int32_t colors, int32_t indices)
{
    assert_int_equal(written_count(b, SHAPE), shape);
    assert_int_equal(written_count(b, PAINT), colors);
    assert_int_equal(written_count(b, INDICES), indices);
}

static void painting_a_face_writes_only_that_face(void **state)
{
    qn_detail *grid = grid_of(*state, 10, 10);
    paint(*state, grid, 0, white);
    baked b = open_baked(*state, usual);
    bake_detail(&b, grid);
    assert_wrote(&b, 121, 121, 600);
    bake_detail(&b, grid);
    assert_wrote(&b, 0, 0, 0);

    paint(*state, grid, 55, red); /* splits four points */
    rebake_and_check(&b, usual, grid);
    assert_wrote(&b, 4, 4, 6);
    paint(*state, grid, 55, (float[]){0, 1, 0}); /* keeps those vertices */
    rebake_and_check(&b, usual, grid);
    assert_wrote(&b, 0, 4, 0);
    paint(*state, grid, 55, white); /* frees them */
    rebake_and_check(&b, usual, grid);
    assert_wrote(&b, 0, 0, 6);
    paint(*state, grid, 22, red); /* takes them again */
    rebake_and_check(&b, usual, grid);
    assert_int_equal(b.size.vertex_count, 125);

    b.holds_last_bake = 0;
    rebake_and_check(&b, usual, grid);
    assert_wrote(&b, 125, 125, 600);
    close_baked(&b);
    qn_detail_destroy(grid);
}

static void moving_a_point_writes_its_vertex_and_can_shrink_the_bounds(void **state)
{
    qn_detail *grid = grid_of(*state, 10, 10);
    const qn_baker_def def = {CHANNELS(POSITION)};
    baked b = open_baked(*state, def);
    bake_detail(&b, grid);
    for (int32_t height = 3; height >= 0; height--) {
        put(*state, grid, QN_POINT, "P", QN_FLOAT3, 60, (float[]){5, 5, (float)height / 8});
        rebake_and_check(&b, def, grid);
        assert_int_equal(written_count(&b, SHAPE), 1);
        assert_in_range(written_count(&b, INDICES), 0, 24);
        assert_vector(b.result.bounds.max, 10, 10, (float)height / 8);
    }
    close_baked(&b);
    qn_detail_destroy(grid);
}

static float *all_values(qn_context *ctx, qn_detail *detail, qn_domain domain, const char *name)
{
    void *values = NULL;
    assert_ok(ctx, qn_detail_write_span(detail, qn_attrib_id_of(domain, name), QN_FLOAT3, 0,
                                        qn_detail_slot_count(detail, domain), &values));
    return values;
}

static void changing_a_whole_column_writes_only_its_stream(void **state)
{
    qn_detail *grid = grid_of(*state, 30, 30);
    paint(*state, grid, 100, red);
    baked b = open_baked(*state, usual);
    bake_detail(&b, grid);

    float *positions = all_values(*state, grid, QN_POINT, "P");
    for (int32_t i = 0; i < 3 * 961; i++)
        positions[i] *= 2;
    rebake_and_check(&b, usual, grid);
    assert_wrote(&b, 965, 0, 0);

    float *colors = all_values(*state, grid, QN_PRIM, "Cd");
    for (int32_t i = 0; i < 3 * 900; i++)
        colors[i] /= 2;
    rebake_and_check(&b, usual, grid);
    assert_wrote(&b, 0, 965, 0);
    close_baked(&b);
    qn_detail_destroy(grid);
}

static void indices_widen_only_when_the_used_vertices_need_it(void **state)
{
    qn_detail *grid = grid_of(*state, 361, 180); /* 65522 points */
    paint(*state, grid, 0, white);
    baked b = open_baked(*state, usual);
    for (int32_t i = 1; i <= 4; i++) {
        paint(*state, grid, 1000 * i, red);
        bake_detail(&b, grid);
        assert_int_equal(b.size.vertex_count, 65522 + 4 * i);
        assert_int_equal(b.size.index_size, i < 4 ? 2 : 4);
    }
    assert_equals_fresh_bake(&b, usual, keep(compiled(*state, grid)));
    close_baked(&b);
    qn_detail_destroy(grid);
}

/* Random changes */

static int32_t any_slot(uint64_t *seed, const qn_detail *detail, qn_domain domain)
{
    int32_t slot = domain == QN_DETAIL ? 0 : random_below(seed, qn_detail_slot_count(detail, domain));
    return domain == QN_DETAIL || qn_detail_at(detail, domain, slot)
               ? slot
               : qn_handle_slot(qn_detail_next(detail, domain, 0));
}

/* Values come from a small set, so that corners merge as often as they split. */
static void scribble(qn_context *ctx, qn_detail *detail, uint64_t *seed, qn_domain domain, const char *name,
                     qn_type type, int32_t count)
{
    qn_attrib_id id = qn_attrib_id_of(domain, name);
    const void *values;
    qn_status found = qn_detail_read_span(detail, id, type, &values);
    if (found != QN_OK && found != QN_ERROR_NOT_FOUND)
        assert_ok(ctx, qn_detail_remove_attrib(detail, id));
    for (int32_t i = 0; i < count; i++) {
        float value[4] = {(float)random_below(seed, 2), 1 - (float)random_below(seed, 2) / 4096, 1, 1};
        put(ctx, detail, domain, name, type, any_slot(seed, detail, domain), value);
    }
}

static void nudge(qn_context *ctx, qn_detail *detail, uint64_t *seed, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        int32_t slot = any_slot(seed, detail, QN_POINT);
        const void *all = NULL;
        assert_ok(ctx, qn_detail_read_span(detail, qn_attrib_id_of(QN_POINT, "P"), QN_FLOAT3, &all));
        float position[3];
        for (int32_t axis = 0; axis < 3; axis++)
            position[axis] = ((const float *)all)[3 * slot + axis] + random_between(seed, -0.7F, 0.7F);
        put(ctx, detail, QN_POINT, "P", QN_FLOAT3, slot, position);
    }
}

static void change_topology(qn_context *ctx, qn_detail *detail, uint64_t *seed)
{
    qn_handle points[5];
    for (int32_t i = 0; i < COUNT_OF(points); i++)
        points[i] = qn_detail_at(detail, QN_POINT, any_slot(seed, detail, QN_POINT));
    qn_handle prim = qn_detail_at(detail, QN_PRIM, any_slot(seed, detail, QN_PRIM));
    assert_ok(ctx, qn_detail_remove(detail, prim, QN_MEND_PRIMS));
    assert_ok(ctx, qn_detail_add_prim(detail, random_below(seed, 2) ? QN_FACE : QN_POLYLINE, points, 5, NULL));
    assert_ok(ctx, qn_detail_add_point(detail, red, NULL));
}

static void change_something(qn_context *ctx, qn_detail *detail, uint64_t *seed)
{
    static const char *const names[] = {"Cd", "uv", "Alpha", "N"}, *const materials[] = {"", "wood", "glass"};
    static const qn_type types[] = {QN_FLOAT3, QN_FLOAT2, QN_FLOAT, QN_FLOAT3};
    int32_t count = random_below(seed, 20) ? 1 + random_below(seed, 3) : random_below(seed, 400);
    int32_t which = random_below(seed, 4), dice = random_below(seed, 100);
    qn_domain domain = (qn_domain)random_below(seed, 4);
    if (dice < 45)
        scribble(ctx, detail, seed, QN_PRIM, "Cd", QN_FLOAT3, count);
    else if (dice < 55)
        scribble(ctx, detail, seed, QN_VERTEX, "uv", QN_FLOAT2, count);
    else if (dice < 65)
        scribble(ctx, detail, seed, domain, names[which], types[which], count);
    else if (dice < 66)
        scribble(ctx, detail, seed, domain, "Cd", QN_FLOAT4, count);
    else if (dice < 78)
        (void)qn_detail_remove_attrib(detail, qn_attrib_id_of(domain, names[which]));
    else if (dice < 95)
        nudge(ctx, detail, seed, count);
    else if (dice < 98)
        put(ctx, detail, QN_PRIM, "material", QN_STRING, any_slot(seed, detail, QN_PRIM), materials[which % 3]);
    else
        change_topology(ctx, detail, seed);
}

static void a_rebake_after_any_changes_equals_a_bake_from_nothing(void **state)
{
    for (int32_t round = 0; round < 24; round++) {
        uint64_t seed = (uint64_t)round;
        qn_detail *detail = round % 4 == 3 ? fan_of(*state, 14 * round) : grid_of(*state, 3 + round, 9);
        qn_baker_def def = usual;
        def.handedness = (qn_handedness)(round % 3);
        def.loose_points = round % 5 < 3;
        baked b = open_baked(*state, def);
        for (int32_t step = 0; step < 200; step++) {
            for (int32_t i = random_below(&seed, 3); i >= 0; i--)
                change_something(*state, detail, &seed);
            b.holds_last_bake &= random_below(&seed, 30) > 0;
            if (random_below(&seed, 5) > 0) {
                rebake_and_check(&b, def, detail);
                continue;
            }
            qn_snapshot *unwritten = compiled(*state, detail);
            assert_ok(*state, qn_baker_measure(b.baker, unwritten, &b.size));
            qn_snapshot_release(unwritten);
        }
        close_baked(&b);
        qn_detail_destroy(detail);
    }
}

static int32_t count_distinct_corners(const qn_snapshot *geo)
{
    qn_mesh mesh;
    qn_snapshot_mesh(geo, &mesh);
    const int32_t *ids = values_of(geo, QN_VERTEX, "id", QN_INT), size = mesh.offsets[1];
    const float *colors = values_of(geo, QN_PRIM, "Cd", QN_FLOAT3);
    int32_t distinct = 0;
    for (int32_t a = 0; a < mesh.offsets[mesh.prim_count]; a++) {
        int32_t b = 0;
        while (mesh.vertex_points[a] != mesh.vertex_points[b] || ids[a] != ids[b] ||
               lrintf(255 * colors[3 * (a / size)]) != lrintf(255 * colors[3 * (b / size)]))
            b++;
        distinct += a == b;
    }
    return distinct;
}

static void the_vertex_count_is_the_count_of_distinct_corners(void **state)
{
    for (int32_t round = 0; round < 20; round++) {
        uint64_t seed = (uint64_t)round;
        qn_detail *detail = round % 2 ? fan_of(*state, 10 * round) : grid_of(*state, 12, 1 + round);
        for (int32_t i = 0; i < qn_detail_count(detail, QN_PRIM); i++)
            paint(*state, detail, i, (float[]){random_between(&seed, 0, 0.002F * (float)round), 0, 0});
        for (int32_t i = 0; i < qn_detail_count(detail, QN_VERTEX); i++)
            put(*state, detail, QN_VERTEX, "id", QN_INT, i, (int32_t[]){random_below(&seed, 1 + round % 5)});
        qn_snapshot *geo = keep(compiled(*state, detail));
        baked b = open_baked(*state, (qn_baker_def){CHANNELS(channels[2], CHANNEL("id", QN_UINT16, 1, 0))});
        bake(&b, geo);
        assert_int_equal(b.size.vertex_count, count_distinct_corners(geo));
        close_baked(&b);
        qn_detail_destroy(detail);
    }
}

static void painting_over_and_over_keeps_the_buffers_small(void **state)
{
    qn_detail *grid = grid_of(*state, 12, 12);
    baked b = open_baked(*state, usual);
    uint64_t seed = 5;
    for (int32_t coat = 0; coat < 8; coat++) {
        for (int32_t prim = 0; prim < 144; prim++) {
            paint(*state, grid, prim, coat % 2 ? white : (float[]){random_between(&seed, 0, 1), 0, 0});
            rebake_and_check(&b, usual, grid);
        }
        assert_in_range(b.size.vertex_count, 169, coat % 2 ? 169 * 5 / 4 : 4 * 144);
    }
    close_baked(&b);
    qn_detail_destroy(grid);
}

/* Failures */

static void only_the_measured_geometry_can_be_written(void **state)
{
    qn_detail *grid = grid_of(*state, 2, 2);
    paint(*state, grid, 0, red);
    qn_snapshot *measured = keep(compiled(*state, grid));
    paint(*state, grid, 1, red);
    baked b = open_baked(*state, usual);
    assert_ok(*state, qn_baker_measure(b.baker, measured, &b.size));
    qn_bake_target target = fit_buffers(&b);
    assert_fails(*state, qn_baker_write(b.baker, keep(compiled(*state, grid)), &target, &b.result), QN_ERROR_ARGUMENT,
                 "not the geometry that was last measured");
    assert_ok(*state, qn_baker_write(b.baker, measured, &target, &b.result));
    assert_equals_fresh_bake(&b, usual, measured);
    close_baked(&b);
    qn_detail_destroy(grid);
}

static void a_point_moved_to_infinity_is_refused_until_it_returns(void **state)
{
    qn_detail *grid = grid_of(*state, 2, 2);
    baked b = open_baked(*state, usual);
    bake_detail(&b, grid);
    all_values(*state, grid, QN_POINT, "P")[3 * 4] = INFINITY;
    qn_snapshot *geo = keep(compiled(*state, grid));
    for (int32_t attempt = 0; attempt < 2; attempt++)
        assert_fails(*state, qn_baker_measure(b.baker, geo, &b.size), QN_ERROR_GEOMETRY, "point 4");
    all_values(*state, grid, QN_POINT, "P")[3 * 4] = 1.5F;
    rebake_and_check(&b, usual, grid);
    close_baked(&b);
    qn_detail_destroy(grid);
}

static void the_bake_after_a_cancelled_write_makes_up_for_it(void **state)
{
    qn_detail *grid = grid_of(*state, 5, 5);
    baked b = open_baked(*state, usual);
    bake_detail(&b, grid);
    b.holds_last_bake = 0;
    qn_bake_target target = fit_buffers(&b);
    qn_snapshot *geo = keep(compiled(*state, grid));
    qn_context_set_cancelled(*state, 1);
    assert_int_equal(qn_baker_write(b.baker, geo, &target, &b.result), QN_ERROR_CANCELLED);
    qn_context_set_cancelled(*state, 0);
    b.holds_last_bake = 1;
    rebake_and_check(&b, usual, grid);
    close_baked(&b);
    qn_detail_destroy(grid);
}

static void the_bake_after_running_out_of_memory_is_right(void **state)
{
    qn_status status = QN_ERROR_MEMORY;
    int32_t allowed = 0;
    for (; status != QN_OK; allowed++) {
        qn_detail *fan = fan_of(*state, 40);
        baked b = open_baked(*state, usual);
        for (int32_t i = 0; i < 40; i++)
            paint(*state, fan, i, (float[]){(float)i / 40, 0, 0});
        bake_detail(&b, fan);
        paint(*state, fan, 3, red);
        put(*state, fan, QN_PRIM, "material", QN_STRING, 7, "wood");
        put(*state, fan, QN_POINT, "P", QN_FLOAT3, 9, (float[]){1, 8, 0.1F});
        qn_snapshot *geo = keep(compiled(*state, fan));

        qn_context_trim(*state);
        test_counter()->refuse_from = test_counter()->allocations + allowed;
        status = qn_baker_measure(b.baker, geo, &b.size);
        test_counter()->refuse_from = 0;
        assert_true(status == QN_OK || status == QN_ERROR_MEMORY);
        rebake_and_check(&b, usual, fan);
        close_baked(&b);
        qn_detail_destroy(fan);
    }
    assert_true(allowed > 1);
}

static qn_status measure_once(qn_context *ctx, void *mesh)
{
    qn_snapshot *geo = NULL;
    qn_baker *baker = NULL;
    qn_bake_size size;
    qn_status status = qn_snapshot_create(ctx, mesh, &geo);
    if (status == QN_OK)
        status = qn_baker_create(ctx, &usual, &baker);
    if (status == QN_OK)
        status = qn_baker_measure(baker, geo, &size);
    qn_baker_destroy(baker);
    qn_snapshot_release(geo);
    return status;
}

static void a_first_bake_that_runs_out_of_memory_leaks_nothing(void **state)
{
    qn_detail *grid = grid_of(*state, 20, 20);
    qn_mesh mesh;
    qn_snapshot_mesh(keep(compiled(*state, grid)), &mesh);
    fail_each_allocation(measure_once, &mesh);
    qn_detail_destroy(grid);
}

static void a_thousand_frames_of_cast_paint_and_bake_allocate_nothing(void **state)
{
    enum { SIDE = 40, WARMING_FRAMES = 3 };
    qn_detail *grid = grid_of(*state, SIDE, SIDE);
    paint(*state, grid, 0, white);
    baked b = open_baked(*state, usual);
    qn_snapshot *geo = compiled(*state, grid);
    uint64_t seed = 9;
    int64_t warm = 0;
    for (int32_t frame = -WARMING_FRAMES; frame < 1000; frame++) {
        warm = frame == 0 ? test_counter()->allocations : warm;
        qn_ray ray = {.origin = {random_between(&seed, 0, SIDE), random_between(&seed, 0, SIDE), 1},
                      .direction = {0, 0, -1}};
        qn_hit hit;
        assert_ok(*state, qn_snapshot_raycast(*state, geo, &ray, &hit));
        qn_snapshot_release(geo);
        paint(*state, grid, hit.prim, (float[]){random_between(&seed, 0, 1), 0, 0});
        geo = compiled(*state, grid);
        bake(&b, geo);
    }
    assert_int_equal(test_counter()->allocations, warm);
    assert_true(b.size.vertex_count > 2 * SIDE * SIDE); /* so it has been packed afresh on the way */
    assert_equals_fresh_bake(&b, usual, keep(geo));
    close_baked(&b);
    qn_detail_destroy(grid);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(painting_a_face_writes_only_that_face),
        TEST(moving_a_point_writes_its_vertex_and_can_shrink_the_bounds),
        TEST(changing_a_whole_column_writes_only_its_stream),
        TEST(indices_widen_only_when_the_used_vertices_need_it),
        TEST(a_rebake_after_any_changes_equals_a_bake_from_nothing),
        TEST(the_vertex_count_is_the_count_of_distinct_corners),
        TEST(painting_over_and_over_keeps_the_buffers_small),
        TEST(only_the_measured_geometry_can_be_written),
        TEST(a_point_moved_to_infinity_is_refused_until_it_returns),
        TEST(the_bake_after_a_cancelled_write_makes_up_for_it),
        TEST(the_bake_after_running_out_of_memory_is_right),
        TEST(a_first_bake_that_runs_out_of_memory_leaks_nothing),
        TEST(a_thousand_frames_of_cast_paint_and_bake_allocate_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
