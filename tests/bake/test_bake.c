#include "bake/baked.h"

static qn_detail *one_point(qn_context *ctx)
{
    return detail_of(ctx, (qn_mesh){.positions = (float[]){1, 2, 3}, .point_count = 1});
}

static void assert_indices(const baked *b, const int32_t *wanted, int32_t count)
{
    assert_int_equal(b->size.index_count, count);
    for (int32_t i = 0; i < count; i++)
        assert_int_equal(index_at(b, i), wanted[i]);
}

static void assert_submesh(const baked *b, int32_t index, const char *material, qn_draw_mode mode, int32_t indices)
{
    const qn_submesh *submesh = &b->result.submeshes[index];
    assert_string_equal(submesh->material, material);
    assert_int_equal(submesh->mode, mode);
    assert_int_equal(submesh->indices.end - submesh->indices.begin, indices);
}

static void assert_vertex_count(qn_context *ctx, qn_detail *detail, qn_channel channel, int32_t wanted)
{
    baked b = open_baked(ctx, (qn_baker_def){CHANNELS(channel)});
    bake_detail(&b, detail);
    assert_int_equal(b.size.vertex_count, wanted);
    close_baked(&b);
}

/* Bakes one point with the attribute `name`, and compares its vertex. */
static void assert_encodes(qn_context *ctx, const char *name, qn_type type, const void *value, qn_format format,
                           qn_handedness handedness, const void *wanted)
{
    qn_detail *detail = one_point(ctx);
    put(ctx, detail, QN_POINT, name, type, 0, value);
    baked b = open_baked(ctx, (qn_baker_def){CHANNELS(CHANNEL(name, format, 4, 0)), .handedness = handedness});
    bake_detail(&b, detail);
    assert_memory_equal(vertex_at(&b, 0, 0), wanted, b.size.strides[0]);
    close_baked(&b);
    qn_detail_destroy(detail);
}

static void a_cube_has_8_vertices_or_24_with_normals(void **state)
{
    const float positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 0, 1, 1, 0, 1, 0, 1, 1, 1, 1, 1};
    const int32_t offsets[] = {0, 4, 8, 12, 16, 20, 24};
    const int32_t corners[] = {0, 2, 3, 1, 4, 5, 7, 6, 0, 1, 5, 4, 2, 6, 7, 3, 0, 4, 6, 2, 1, 3, 7, 5};
    qn_detail *cube = detail_of(*state, (qn_mesh){positions, offsets, corners, NULL, 8, 6});
    assert_vertex_count(*state, cube, (qn_channel)POSITION, 8);
    assert_vertex_count(*state, cube, (qn_channel)CHANNEL("N", QN_SNORM8, 4, 0), 24);
    qn_detail_destroy(cube);
}

static void corners_merge_when_their_output_is_equal(void **state)
{
    qn_detail *grid = grid_of(*state, 2, 1);
    put(*state, grid, QN_PRIM, "x", QN_FLOAT4, 0, (float[]){0.0F, NAN, 0.5F, 1});
    put(*state, grid, QN_PRIM, "x", QN_FLOAT4, 1, (float[]){-0.0F, -NAN, 0.5001F, 2});
    assert_vertex_count(*state, grid, (qn_channel)CHANNEL("x", QN_FLOAT32, 2, 0), 6);
    assert_vertex_count(*state, grid, (qn_channel)CHANNEL("x", QN_FLOAT32, 3, 0), 8);
    assert_vertex_count(*state, grid, (qn_channel)CHANNEL("x", QN_FLOAT16, 3, 0), 6);
    assert_vertex_count(*state, grid, (qn_channel)CHANNEL("x", QN_FLOAT16, 4, 0), 8);
    assert_vertex_count(*state, grid, (qn_channel)CHANNEL("x", QN_UNORM8, 4, 0), 6);

    put(*state, grid, QN_PRIM, "uv", QN_FLOAT2, 1, (float[]){0, 1e-20F});
    assert_vertex_count(*state, grid, (qn_channel){.attrib = "uv", .components = 2}, 8);
    assert_vertex_count(*state, grid, (qn_channel){.attrib = "uv", .components = 2, .flip_v = 1}, 6);
    qn_detail_destroy(grid);
}

static void floats_round_and_clamp_into_every_format(void **state)
{
    const float unit[] = {0.5F, -2, 2, NAN}, whole[] = {2.5F, -3e9F, 5e9F, NAN};
    assert_encodes(*state, "x", QN_FLOAT4, unit, QN_FLOAT16, 0, (uint16_t[]){0x3800, 0xc000, 0x4000, 0x7e00});
    assert_encodes(*state, "x", QN_FLOAT4, unit, QN_UNORM8, 0, (uint8_t[]){128, 0, 255, 0});
    assert_encodes(*state, "x", QN_FLOAT4, unit, QN_SNORM8, 0, (int8_t[]){64, -127, 127, 0});
    assert_encodes(*state, "x", QN_FLOAT4, unit, QN_UNORM16, 0, (uint16_t[]){32768, 0, 65535, 0});
    assert_encodes(*state, "x", QN_FLOAT4, unit, QN_SNORM16, 0, (int16_t[]){16384, -32767, 32767, 0});
    assert_encodes(*state, "x", QN_FLOAT4, whole, QN_UINT8, 0, (uint8_t[]){2, 0, 255, 0});
    assert_encodes(*state, "x", QN_FLOAT4, whole, QN_SINT8, 0, (int8_t[]){2, -128, 127, 0});
    assert_encodes(*state, "x", QN_FLOAT4, whole, QN_UINT16, 0, (uint16_t[]){2, 0, 65535, 0});
    assert_encodes(*state, "x", QN_FLOAT4, whole, QN_SINT16, 0, (int16_t[]){2, -32768, 32767, 0});
    assert_encodes(*state, "x", QN_FLOAT4, whole, QN_UINT32, 0, (uint32_t[]){2, 0, UINT32_MAX, 0});
    assert_encodes(*state, "x", QN_FLOAT4, whole, QN_SINT32, 0, (int32_t[]){2, INT32_MIN, INT32_MAX, 0});
}

static void halves_round_to_even_from_the_least_to_infinity(void **state)
{
    assert_encodes(*state, "x", QN_FLOAT4, (float[]){0x1p-24F, -0x1p-25F, 0x3p-25F, 0x1.ffep-15F}, QN_FLOAT16, 0,
                   (uint16_t[]){1, 0, 2, 0x400});
    assert_encodes(*state, "x", QN_FLOAT4, (float[]){0x1.002p0F, 0x1.006p0F, 0x1.fffp0F, -0.0F}, QN_FLOAT16, 0,
                   (uint16_t[]){0x3c00, 0x3c02, 0x4000, 0});
    assert_encodes(*state, "x", QN_FLOAT4, (float[]){65519, 65520, -1e30F, INFINITY}, QN_FLOAT16, 0,
                   (uint16_t[]){0x7bff, 0x7c00, 0xfc00, 0x7c00});
}

static void ints_keep_every_digit_that_fits(void **state)
{
    const int32_t ints[] = {16777217, -7, 200};
    assert_encodes(*state, "x", QN_INT3, ints, QN_SINT32, 0, (int32_t[]){16777217, -7, 200, 0});
    assert_encodes(*state, "x", QN_INT3, ints, QN_UINT32, 0, (uint32_t[]){16777217, 0, 200, 0});
    assert_encodes(*state, "x", QN_INT3, ints, QN_UINT8, 0, (uint8_t[]){255, 0, 200, 0});
    assert_encodes(*state, "x", QN_INT3, ints, QN_FLOAT32, 0, (float[]){16777216, -7, 200, 0});
}

static void mirroring_follows_the_meaning(void **state)
{
    const float value[] = {1, 2, 3, 4};
    const qn_handedness x = QN_LEFT_HANDED_FLIP_X, z = QN_LEFT_HANDED_FLIP_Z;
    assert_encodes(*state, "P", QN_FLOAT3, value, QN_FLOAT32, x, (float[]){-1, 2, 3, 0});
    assert_encodes(*state, "N", QN_FLOAT3, value, QN_FLOAT32, z, (float[]){1, 2, -3, 0});
    assert_encodes(*state, "v", QN_FLOAT3, (float[]){0, 2, 3}, QN_FLOAT32, x, (float[]){0, 2, 3, 0});
    assert_encodes(*state, "tangent", QN_FLOAT4, value, QN_FLOAT32, x, (float[]){-1, 2, 3, -4});
    assert_encodes(*state, "orient", QN_FLOAT4, value, QN_FLOAT32, x, (float[]){1, -2, -3, 4});
    assert_encodes(*state, "orient", QN_FLOAT4, value, QN_FLOAT32, z, (float[]){-1, -2, 3, 4});
    assert_encodes(*state, "Cd", QN_FLOAT3, value, QN_FLOAT32, x, (float[]){1, 2, 3, 1});
}

static void mirroring_reverses_triangles_and_bounds(void **state)
{
    qn_detail *triangle = fan_of(*state, 1);
    baked b = open_baked(*state, (qn_baker_def){CHANNELS(POSITION), .handedness = QN_LEFT_HANDED_FLIP_X});
    bake_detail(&b, triangle);
    assert_indices(&b, (int32_t[]){0, 2, 1}, 3);
    assert_vector(b.result.bounds.min, -1, 0, 0);
    assert_vector(b.result.submeshes[0].bounds.max, 0, 1, 0);
    close_baked(&b);
    qn_detail_destroy(triangle);
}

static void channels_land_at_their_offsets_with_zeros_between(void **state)
{
    qn_detail *triangle = fan_of(*state, 1);
    put(*state, triangle, QN_VERTEX, "uv", QN_FLOAT2, 1, (float[]){0.2F, 0.2F});
    put(*state, triangle, QN_POINT, "uv", QN_FLOAT2, 1, (float[]){1, 1});
    put(*state, triangle, QN_PRIM, "Alpha", QN_FLOAT, 0, (float[]){0.4F});
    const qn_channel channels[] = {{.attrib = "uv", .format = QN_UNORM8, .components = 2, .stream = 2, .flip_v = 1},
                                   {.attrib = "Cd", .format = QN_UNORM8, .components = 4, .stream = 2, .offset = 3},
                                   CHANNEL("N", QN_SNORM8, 3, 2),
                                   CHANNEL("absent", QN_UINT8, 1, 2)};
    baked b = open_baked(*state, (qn_baker_def){channels, COUNT_OF(channels), .strides[2] = 12});
    bake_detail(&b, triangle);
    assert_memory_equal(b.size.strides, ((int32_t[]){0, 0, 12, 0}), sizeof b.size.strides);
    assert_memory_equal(vertex_at(&b, 2, 1), ((uint8_t[]){51, 204, 0, 255, 255, 255, 102, 0, 0, 127, 0, 0}), 12);
    close_baked(&b);
    qn_detail_destroy(triangle);
}

static void submeshes_come_in_order_of_first_appearance(void **state)
{
    qn_detail *grid = grid_of(*state, 4, 1);
    put(*state, grid, QN_DETAIL, "material", QN_STRING, 0, "all");
    baked b = open_baked(*state, (qn_baker_def){CHANNELS(POSITION)});
    bake_detail(&b, grid);
    assert_submesh(&b, 0, "all", QN_DRAW_TRIANGLES, 24);

    put(*state, grid, QN_PRIM, "material", QN_STRING, 1, "glass");
    put(*state, grid, QN_PRIM, "material", QN_STRING, 0, "wood");
    put(*state, grid, QN_PRIM, "material", QN_STRING, 2, "wood");
    bake_detail(&b, grid);
    assert_int_equal(b.result.submesh_count, 3);
    assert_submesh(&b, 0, "wood", QN_DRAW_TRIANGLES, 12);
    assert_submesh(&b, 1, "glass", QN_DRAW_TRIANGLES, 6);
    assert_submesh(&b, 2, "", QN_DRAW_TRIANGLES, 6);
    assert_vector(b.result.submeshes[0].bounds.max, 3, 1, 0);
    assert_vector(b.result.submeshes[1].bounds.min, 1, 0, 0);
    assert_int_equal(written_count(&b, 0), 0);
    close_baked(&b);
    qn_detail_destroy(grid);
}

static void polylines_are_lines_and_loose_points_are_optional(void **state)
{
    const float positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 2, 2, 0, 9, 9, 9};
    qn_detail *detail = detail_of(
        *state, (qn_mesh){positions, (int32_t[]){0, 3, 6}, (int32_t[]){1, 2, 3, 0, 1, 2}, (uint8_t[]){1, 0}, 5, 2});
    put(*state, detail, QN_PRIM, "x", QN_FLOAT, 0, (float[]){0});
    put(*state, detail, QN_DETAIL, "x", QN_FLOAT, 0, (float[]){7});
    assert_vertex_count(*state, detail, (qn_channel)POSITION, 4);

    baked b = open_baked(*state, (qn_baker_def){CHANNELS(POSITION, CHANNEL("x", QN_FLOAT32, 1, 0)), .loose_points = 1});
    bake_detail(&b, detail);
    assert_submesh(&b, 0, "", QN_DRAW_LINES, 4);
    assert_submesh(&b, 1, "", QN_DRAW_TRIANGLES, 3);
    assert_submesh(&b, 2, "", QN_DRAW_POINTS, 1);
    assert_indices(&b, (int32_t[]){1, 2, 2, 3, 4, 1, 2, 0}, 8);
    assert_memory_equal(vertex_at(&b, 0, 0), ((float[]){9, 9, 9, 7}), 16);
    assert_vector(b.result.bounds.max, 9, 9, 9);
    close_baked(&b);
    qn_detail_destroy(detail);
}

static void empty_geometry_needs_no_buffers(void **state)
{
    qn_detail *empty = detail_of(*state, (qn_mesh){0});
    qn_snapshot *geo = keep(compiled(*state, empty));
    baked b = open_baked(*state, (qn_baker_def){CHANNELS(POSITION, CHANNEL("N", QN_FLOAT32, 3, 0))});
    assert_ok(*state, qn_baker_measure(b.baker, geo, &b.size));
    assert_ok(*state, qn_baker_write(b.baker, geo, &(qn_bake_target){0}, &b.result));
    assert_int_equal(b.size.vertex_count + b.size.index_count + b.result.submesh_count + written(&b, 0).count, 0);
    assert_true(b.result.bounds.min[0] > b.result.bounds.max[0]);
    close_baked(&b);
    qn_detail_destroy(empty);
}

static void instances_are_baked_as_what_they_stand_for(void **state)
{
    qn_detail *square = grid_of(*state, 1, 1), *point = one_point(*state);
    qn_snapshot *geo = compiled(*state, square);
    qn_instances instances = {keep(compiled(*state, square)), keep(compiled(*state, point))};
    assert_ok(*state, qn_snapshot_add_instances(*state, &geo, &instances));
    baked b = open_baked(*state, (qn_baker_def){CHANNELS(POSITION)});
    bake(&b, keep(geo));
    assert_int_equal(b.size.index_count, 12);
    assert_vector(b.result.bounds.max, 2, 3, 3);
    close_baked(&b);
    qn_detail_destroy(square);
    qn_detail_destroy(point);
}

static void a_point_of_100000_faces_gets_a_vertex_per_value(void **state)
{
    qn_detail *fan = fan_of(*state, 100000);
    for (int32_t i = 0; i < 100000; i++)
        put(*state, fan, QN_PRIM, "x", QN_INT, i, (int32_t[]){i % 40000});
    assert_vertex_count(*state, fan, (qn_channel)CHANNEL("x", QN_SINT32, 1, 0), 40000 + 2 * 100000);
    qn_detail_destroy(fan);
}

static void bad_channels_are_refused_by_name(void **state)
{
    const struct {
        qn_baker_def def;
        const char *words;
    } cases[] = {
        {{0}, "from 1 to 16 channels"},
        {{CHANNELS(CHANNEL(NULL, QN_FLOAT32, 3, 0))}, "channel 0 names no attribute"},
        {{CHANNELS(CHANNEL("N", 12, 3, 0))}, "channel 'N': there is no format 12"},
        {{CHANNELS(CHANNEL("N", QN_FLOAT32, 5, 0))}, "components"},
        {{CHANNELS(CHANNEL("N", QN_FLOAT32, 3, 4))}, "stream"},
        {{CHANNELS({.attrib = "N", .components = 3, .offset = INT32_MAX})}, "offset"},
        {{CHANNELS(POSITION, {.attrib = "N", .components = 3, .offset = 8})}, "overlaps channel 'P'"},
        {{CHANNELS(POSITION), .strides = {8}}, "stride of 8 bytes"},
        {{CHANNELS(POSITION), .index_size = 16}, "index_size"},
        {{CHANNELS(POSITION), .handedness = 3}, "handedness"},
    };
    qn_baker *baker;
    for (int32_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(*state, qn_baker_create(*state, &cases[i].def, &baker), QN_ERROR_ARGUMENT, cases[i].words);
}

static void assert_refused(qn_context *ctx, qn_detail *detail, qn_baker_def def, qn_status status, const char *words)
{
    baked b = open_baked(ctx, def);
    qn_snapshot *geo = keep(compiled(ctx, detail));
    assert_fails(ctx, qn_baker_measure(b.baker, geo, &b.size), status, words);
    assert_fails(ctx, qn_baker_write(b.baker, geo, &(qn_bake_target){0}, &b.result), QN_ERROR_ARGUMENT, "measure");
    close_baked(&b);
}

static void what_cannot_be_baked_is_refused(void **state)
{
    qn_detail *grid = grid_of(*state, 255, 255);
    put(*state, grid, QN_PRIM, "name", QN_STRING, 0, "door");
    assert_refused(*state, grid, (qn_baker_def){CHANNELS(CHANNEL("name", QN_UINT8, 1, 0))}, QN_ERROR_ARGUMENT,
                   "prim attribute 'name': it is a string");
    assert_refused(*state, grid, (qn_baker_def){CHANNELS(POSITION), .index_size = 2}, QN_ERROR_LIMIT, "65536 vertices");
    qn_detail_destroy(grid);
}

static void a_short_buffer_fails_before_anything_is_written(void **state)
{
    qn_detail *square = grid_of(*state, 1, 1);
    qn_snapshot *geo = keep(compiled(*state, square));
    baked b = open_baked(*state, (qn_baker_def){CHANNELS(POSITION)});
    assert_ok(*state, qn_baker_measure(b.baker, geo, &b.size));
    qn_bake_target target = fit_buffers(&b);
    target.indices.size--;
    assert_fails(*state, qn_baker_write(b.baker, geo, &target, &b.result), QN_ERROR_TOO_SMALL,
                 "indices: the buffer has 11 bytes, but the bake needs 12");
    assert_int_equal(*(const uint8_t *)vertex_at(&b, 0, 0), UNWRITTEN);
    target.streams[0].size--;
    assert_fails(*state, qn_baker_write(b.baker, geo, &target, &b.result), QN_ERROR_TOO_SMALL, "stream 0");
    close_baked(&b);
    qn_detail_destroy(square);
}

/* Large enough for threads, and for stores that go past the cache. */
static uint64_t hash_of_large_bake(qn_context *ctx)
{
    qn_detail *grid = grid_of(ctx, 250, 250);
    uint64_t seed = 1, hash = 0;
    for (int32_t i = 0; i < 250 * 250; i++) {
        put(ctx, grid, QN_PRIM, "Cd", QN_FLOAT3, i, (float[]){(float)random_below(&seed, 3) / 3, 0, 0});
        put(ctx, grid, QN_PRIM, "material", QN_STRING, i, random_below(&seed, 9) ? "a" : "b");
    }
    baked b = open_baked(
        ctx, (qn_baker_def){CHANNELS(POSITION, CHANNEL("N", QN_SNORM16, 3, 0), CHANNEL("Cd", QN_FLOAT16, 4, 1)),
                            .strides = {61}});
    bake_detail(&b, grid);
    for (int32_t vertex = 0; vertex < b.size.vertex_count; vertex++)
        assert_true(memcmp((const char *)vertex_at(&b, 0, vertex) + 12, (int16_t[]){0, 0, 32767, 0}, 8) == 0);
    for (int32_t i = 0; i <= INDICES; i++)
        for (size_t at = 0; at < b.buffers[i].size; at++)
            hash = hash * 1099511628211U + ((const uint8_t *)b.buffers[i].data)[at];
    close_baked(&b);
    qn_detail_destroy(grid);
    return hash;
}

static void every_machine_bakes_the_same_bits(void **state)
{
    (void)state;
    assert_same_bits(hash_of_large_bake);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_cube_has_8_vertices_or_24_with_normals),
        TEST(corners_merge_when_their_output_is_equal),
        TEST(floats_round_and_clamp_into_every_format),
        TEST(halves_round_to_even_from_the_least_to_infinity),
        TEST(ints_keep_every_digit_that_fits),
        TEST(mirroring_follows_the_meaning),
        TEST(mirroring_reverses_triangles_and_bounds),
        TEST(channels_land_at_their_offsets_with_zeros_between),
        TEST(submeshes_come_in_order_of_first_appearance),
        TEST(polylines_are_lines_and_loose_points_are_optional),
        TEST(empty_geometry_needs_no_buffers),
        TEST(instances_are_baked_as_what_they_stand_for),
        TEST(a_point_of_100000_faces_gets_a_vertex_per_value),
        TEST(bad_channels_are_refused_by_name),
        TEST(what_cannot_be_baked_is_refused),
        TEST(a_short_buffer_fails_before_anything_is_written),
        TEST(every_machine_bakes_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
