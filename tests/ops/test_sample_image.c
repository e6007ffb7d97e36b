#include "ops/image_files.h"
#include "support/cook.h"
#include "support/cooking.h"

#include <stdio.h>

static qn_file served;

static const char *serve(void *user, const char *path, qn_file *file)
{
    (void)user, (void)path;
    *file = served;
    return NULL;
}

static int open_context(void **state)
{
    return qn_context_create(&(qn_context_def){.files = {.open = serve}}, (qn_context **)state) != QN_OK;
}

static int close_context(void **state)
{
    qn_context_destroy(*state);
    return 0;
}

#define FILE_OF(bytes) ((qn_file){bytes, sizeof(bytes) - 1, NULL})
#define SERVE(bytes) (served = FILE_OF(bytes))

/* The result holds until the next call. */
static const float *sample(qn_context *ctx, const char *uv, const char *arguments, const char *name, qn_type type)
{
    static float values[4];
    char graph[256];
    (void)snprintf(graph, sizeof graph,
                   "box(uv: false) | attrib_create(name: \"uv\", value: {%s})"
                   "| sample_image(image(path: \"a\"), name: \"%s\"%s)",
                   uv, name, arguments);
    qn_snapshot *geo = NULL;
    assert_ok(ctx, try_cook(ctx, graph, &geo));
    memcpy(values, values_of(geo, QN_POINT, name, type), sizeof(float) * (type & QN_COMPONENT_BITS));
    qn_snapshot_release(geo);
    return values;
}

static float height_at(qn_context *ctx, const char *uv, const char *arguments)
{
    return *sample(ctx, uv, arguments, "height", QN_FLOAT);
}

static void heights_keep_sixteen_bits_and_v_points_up(void **state)
{
    SERVE(ramp_png);
    assert_near(height_at(*state, "0.75, 0.75", ""), 1.0F / 65535, 0);
    assert_near(height_at(*state, "0.25, 0.25", ""), 1.0 / 3, 1e-7);
    assert_near(height_at(*state, "0.5, 0.25", ""), 2.0 / 3, 1e-7);
    assert_near(height_at(*state, "0.25, 0.5", ""), 1.0 / 6, 1e-7);
    assert_near(height_at(*state, "0.51, 0.49", ", filter: \"nearest\""), 1, 0);
    assert_near(height_at(*state, "1.0, 0.0", ", filter: \"nearest\""), 1, 0);
}

static void edges_clamp_repeat_or_mirror(void **state)
{
    SERVE(ramp_png);
    assert_near(height_at(*state, "1e30, -1e30", ""), 1, 0);
    assert_near(height_at(*state, "-1.75, 3.25", ", wrap: \"repeat\""), 1.0 / 3, 1e-7);
    assert_near(height_at(*state, "0, 0.25", ", wrap: \"repeat\""), 2.0 / 3, 1e-7);
    assert_near(height_at(*state, "0.875, 0.25", ", wrap: \"repeat\""), 5.0 / 6, 1e-7);
    assert_near(height_at(*state, "1.25, -0.25", ", wrap: \"mirror\""), 1, 0);
    assert_near(height_at(*state, "1.75, 2.25", ", wrap: \"mirror\""), 1.0 / 3, 1e-7);
}

static void colours_are_made_linear_and_alpha_is_not(void **state)
{
    SERVE(keyed_png);
    assert_near(sample(*state, "0.0, 0.0", "", "Cd", QN_FLOAT3)[1], 0.2158605, 1e-6);
    assert_near(sample(*state, "0.0, 0.0", ", color_space: \"raw\"", "Cd", QN_FLOAT3)[1], 128.0 / 255, 1e-6);
    const float *middle = sample(*state, "0.5, 0", ", channels: \"rgba\"", "Cd", QN_FLOAT4);
    assert_true(middle[0] == 0.5F && middle[2] == 0.5F && middle[3] == 0.5F);
    assert_near(*sample(*state, "1.0, 0.0", "", "Alpha", QN_FLOAT), 0, 0);
    assert_near(height_at(*state, "1.0, 0.0", ""), 0.0722, 1e-6);
    SERVE(orange_jpeg);
    assert_near(height_at(*state, "0.5, 0.5", ", channels: \"g\""), 100.0 / 255, 0.01);
    assert_near(*sample(*state, "0.5, 0.5", "", "Alpha", QN_FLOAT), 1, 0);
}

static qn_status try_image(qn_context *ctx, void *user)
{
    (void)user;
    qn_snapshot *geo = NULL;
    qn_status status = try_cook(ctx, "image(path: \"a\")", &geo);
    qn_snapshot_release(geo);
    return status;
}

static void a_jpeg_is_read_on_a_small_stack(void **state)
{
    SERVE(orange_jpeg);
    run_on_small_stack(*state, try_image, NULL);
}

static void damaged_files_are_errors_or_images(void **state)
{
    const qn_file files[] = {FILE_OF(ramp_png), FILE_OF(keyed_png), FILE_OF(orange_jpeg)};
    uint64_t seed = 1;
    for (const qn_file *file = files; file < files + COUNT_OF(files); file++) {
        for (served = *file, served.size = 0; served.size + 12 < file->size; served.size++)
            assert_int_equal(try_image(*state, NULL), QN_ERROR_SYNTAX);
        for (int32_t i = 0; i < 500; i++) {
            uint8_t copy[sizeof orange_jpeg];
            served = (qn_file){memcpy(copy, file->data, file->size), file->size, NULL};
            copy[random_below(&seed, (int32_t)file->size)] = (uint8_t)random_bits(&seed);
            qn_status status = try_image(*state, NULL);
            assert_true(status == QN_OK || status == QN_ERROR_SYNTAX || status == QN_ERROR_LIMIT);
        }
    }
}

static void a_huffman_table_with_too_many_codes_is_refused(void **state)
{
    enum { CODES = 16 * 255, LENGTH = 2 + 17 + CODES };
    uint8_t file[4 + LENGTH + sizeof orange_jpeg] = {0xff, 0xd8, 0xff, 0xc4, LENGTH >> 8, LENGTH & 0xff, 0x13};
    memset(file + 7, 255, 16);
    memcpy(file + 4 + LENGTH, &orange_jpeg[2], sizeof orange_jpeg - 2);
    served = (qn_file){file, sizeof file, NULL};
    assert_int_equal(try_image(*state, NULL), QN_ERROR_SYNTAX);
}

static void mistakes_are_explained(void **state)
{
    SERVE(ramp_png);
    assert_cook_fails(*state, "grid() | sample_image(box())", QN_ERROR_ARGUMENT, "holds no image");
    assert_cook_fails(*state, "grid(uv: false) | sample_image(image(path: \"a\"))", QN_ERROR_NOT_FOUND, "'uv'");
    char huge[sizeof ramp_png];
    memcpy(huge, ramp_png, sizeof huge);
    huge[18] = huge[22] = 0x20;
    SERVE(huge);
    assert_cook_fails(*state, "image(path: \"a\")", QN_ERROR_SYNTAX, "too short for an image of 8194 by 8194");
}

static void running_out_of_memory_leaks_nothing(void **state)
{
    (void)state;
    SERVE(orange_jpeg);
    qn_status status = QN_ERROR_MEMORY;
    for (int64_t allowed = 0; status == QN_ERROR_MEMORY; allowed++) {
        counter count = {0};
        qn_context *ctx = counted_context(&count, (qn_context_def){.files = {.open = serve}});
        count.refuse_from = count.allocations + allowed;
        qn_snapshot *geo = NULL;
        status = try_cook(ctx, "grid() | sample_image(image(path: \"a\"))", &geo);
        qn_snapshot_release(geo);
        qn_context_destroy(ctx);
        assert_int_equal(count.live_bytes, 0);
    }
    assert_int_equal(status, QN_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heights_keep_sixteen_bits_and_v_points_up),
        cmocka_unit_test(edges_clamp_repeat_or_mirror),
        cmocka_unit_test(colours_are_made_linear_and_alpha_is_not),
        cmocka_unit_test(a_jpeg_is_read_on_a_small_stack),
        cmocka_unit_test(damaged_files_are_errors_or_images),
        cmocka_unit_test(a_huffman_table_with_too_many_codes_is_refused),
        cmocka_unit_test(mistakes_are_explained),
        cmocka_unit_test(running_out_of_memory_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
