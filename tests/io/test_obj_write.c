#include "io/obj_text.h"

#define TWO_TRIANGLES TRIANGLE_POINTS "v 1 1 0\nf 1 2 3\nf 3 2 4\n"

static void assert_ends_with(qn_context *ctx, const qn_snapshot *geo, const char *wanted)
{
    text obj = write_obj(ctx, geo);
    assert_true(obj.size >= strlen(wanted));
    assert_string_equal(obj.data + obj.size - strlen(wanted), wanted);
    free(obj.data);
}

static qn_snapshot *compile_and_destroy(qn_context *ctx, qn_detail *detail)
{
    qn_snapshot *geo = NULL;
    assert_ok(ctx, qn_detail_compile(detail, &geo, NULL));
    qn_detail_destroy(detail);
    return keep(geo);
}

static qn_snapshot *with_floats(qn_context *ctx, const qn_snapshot *geo, qn_domain domain, const char *name,
                                qn_type type, const float *values)
{
    qn_detail *detail;
    qn_attrib_id id;
    void *span;
    int32_t count = qn_snapshot_count(geo, domain);
    assert_ok(ctx, qn_snapshot_thaw(ctx, geo, &detail));
    assert_ok(ctx, qn_detail_add_attrib(detail, &(qn_attrib_def){.name = name, .domain = domain, .type = type}, &id));
    assert_ok(ctx, qn_detail_write_span(detail, id, type, 0, count, &span));
    memcpy(span, values, sizeof(float) * (size_t)count * (type & QN_COMPONENT_BITS));
    return compile_and_destroy(ctx, detail);
}

/* A triangle whose material and group are both called `name`. */
static qn_snapshot *labelled_triangle(qn_context *ctx, const char *name)
{
    qn_detail *detail;
    assert_ok(ctx, qn_snapshot_thaw(ctx, read_obj(ctx, TRIANGLE_POINTS "usemtl x\nf 1 2 3"), &detail));
    qn_handle prim = qn_detail_at(detail, QN_PRIM, 0);
    qn_value value = {.type = QN_STRING, .data = name};
    assert_ok(ctx, qn_detail_set(detail, qn_attrib_id_of(QN_PRIM, "material"), prim, &value));
    assert_ok(ctx, qn_detail_set_group(detail, QN_PRIM, name, &prim, 1, 1));
    return compile_and_destroy(ctx, detail);
}

static void tidy_text_is_written_back_as_it_was(void **state)
{
    static const char obj[] = "v 0.1 -0 100\nv 1e-7 0.00025 16777216\nv 3.4028235e38 1e-45 -1.5\nvt 0 0.5\nvt 1 1\n"
                              "g none\ng\nf 1/1 2/2 3/1\no Left arm\ng a b\nusemtl Material #25\nl 3/2 1/1\n"
                              "g b\nf 1/1 1/1\nf\ng\nusemtl\nf 3/2 2/2 1/2\n";
    assert_ends_with(*state, read_obj(*state, obj), obj);
    assert_null(qn_context_warning(*state, 0));
}

static void positions_keep_every_bit(void **state)
{
    enum { COUNT = 90000 };
    uint32_t *bits = malloc(COUNT * sizeof *bits);
    uint64_t seed = 5;
    for (uint32_t i = 0; i < COUNT; i++) {
        uint32_t fraction = i < 1000 ? 0 : random_bits(&seed) & 0x807fffff;
        bits[i] = (i % 255) << 23 | fraction;
    }
    qn_snapshot *geo = NULL;
    assert_ok(*state,
              qn_snapshot_create(*state, &(qn_mesh){.positions = (float *)bits, .point_count = COUNT / 3}, &geo));
    text obj = write_obj(*state, keep(geo));
    assert_memory_equal(values_of(read_obj(*state, obj.data), QN_POINT, "P", QN_FLOAT3), bits, COUNT * sizeof *bits);
    free(obj.data);
    free(bits);
}

static void normals_and_uvs_come_from_any_domain(void **state)
{
    qn_context *ctx = *state;
    const qn_snapshot *geo = read_obj(ctx, TWO_TRIANGLES);
    const qn_snapshot *flat = with_floats(ctx, geo, QN_PRIM, "N", QN_FLOAT3, (float[]){0, 0, 1, 1, 0, 0});
    assert_ends_with(ctx, flat, "vn 0 0 1\nvn 1 0 0\nf 1//1 2//1 3//1\nf 3//2 2//2 4//2\n");
    assert_ends_with(ctx, with_floats(ctx, flat, QN_POINT, "uv", QN_FLOAT2, (float[]){0, 0, 1, 0, 0, 1, 1, 1}),
                     "vt 1 1\nvn 0 0 1\nvn 1 0 0\nf 1/1/1 2/2/1 3/3/1\nf 3/3/2 2/2/2 4/4/2\n");
    assert_ends_with(ctx, with_floats(ctx, geo, QN_DETAIL, "uv", QN_FLOAT3, (float[]){2, 3, 0}),
                     "vt 2 3\nf 1/1 2/1 3/1\nf 3/1 2/1 4/1\n");
}

static void face_colours_are_averaged_on_shared_points_with_a_warning(void **state)
{
    qn_context *ctx = *state;
    const qn_snapshot *geo = read_obj(ctx, TWO_TRIANGLES);
    assert_ends_with(ctx, with_floats(ctx, geo, QN_PRIM, "Cd", QN_FLOAT3, (float[]){0.1F, 0, 0, 0.1F, 0, 0}),
                     "v 0 1 0 0.1 0 0\nv 1 1 0 0.1 0 0\nf 1 2 3\nf 3 2 4\n");
    assert_ends_with(ctx, with_floats(ctx, geo, QN_DETAIL, "Cd", QN_FLOAT3, (float[]){0, 1, 0}),
                     "v 1 1 0 0 1 0\nf 1 2 3\nf 3 2 4\n");
    assert_null(qn_context_warning(ctx, 0));
    assert_ends_with(ctx, with_floats(ctx, geo, QN_PRIM, "Cd", QN_FLOAT3, (float[]){1, 0, 0, 0, 0, 1}),
                     "v 0 0 0 1 0 0\nv 1 0 0 0.5 0 0.5\nv 0 1 0 0.5 0 0.5\nv 1 1 0 0 0 1\nf 1 2 3\nf 3 2 4\n");
    assert_true(warned_of(ctx, "averaged"));
}

static void alpha_follows_the_colour(void **state)
{
    qn_context *ctx = *state;
    static const char obj[] = "v 0 0 0 1 0 0 0.25\nv 1 0 0 0 1 0 1\n";
    assert_ends_with(ctx, read_obj(ctx, obj), obj);
    const qn_snapshot *geo = read_obj(ctx, TWO_TRIANGLES);
    assert_ends_with(ctx, with_floats(ctx, geo, QN_DETAIL, "Alpha", QN_FLOAT, (float[]){0.5F}),
                     "v 1 1 0 1 1 1 0.5\nf 1 2 3\nf 3 2 4\n");
    assert_null(qn_context_warning(ctx, 0));
    assert_ends_with(ctx, with_floats(ctx, geo, QN_PRIM, "Cd", QN_FLOAT4, (float[]){1, 0, 0, 0, 1, 0, 0, 1}),
                     "v 0 1 0 1 0 0 0.5\nv 1 1 0 1 0 0 1\nf 1 2 3\nf 3 2 4\n");
}

static void what_is_left_out_is_named(void **state)
{
    const qn_snapshot *geo = read_obj(*state, TWO_TRIANGLES);
    free(write_obj(*state, with_floats(*state, geo, QN_PRIM, "heat", QN_FLOAT, (float[]){1, 2})).data);
    assert_true(warned_of(*state, "prim attribute 'heat'"));
}

static void names_cannot_add_or_swallow_statements(void **state)
{
    qn_context *ctx = *state;
    assert_ends_with(ctx, labelled_triangle(ctx, "a\r\nv 9 9 9"), "g a__v_9_9_9\nusemtl a__v 9 9 9\nf 1 2 3\n");
    assert_ends_with(ctx, labelled_triangle(ctx, "c:\\dir\\"), "g c:\\dir_\nusemtl c:\\dir_\nf 1 2 3\n");
    assert_ends_with(ctx, labelled_triangle(ctx, "dir\\ "), "g dir\\_\nusemtl dir\\_\nf 1 2 3\n");
    assert_ends_with(ctx, labelled_triangle(ctx, "#a #b c#"), "g _a_#b_c#\nusemtl _a _b c#\nf 1 2 3\n");
    assert_true(warned_of(ctx, "wrote '_'"));
}

static void values_that_could_not_be_read_back_are_refused(void **state)
{
    qn_context *ctx = *state;
    const qn_snapshot *geo =
        with_floats(ctx, read_obj(ctx, TWO_TRIANGLES), QN_PRIM, "uv", QN_FLOAT2, (float[]){0, 0, 0, NAN});
    text obj = {0};
    assert_fails(ctx, qn_write_sink(ctx, geo, "a.obj", &(qn_sink){append_bytes, &obj}), QN_ERROR_GEOMETRY,
                 "'uv' is not finite at prim 1");
    assert_int_equal(obj.size, 0);
}

/* Reads `source`, writes it and reads that, which must give the same geometry. */
static qn_status round_trip(qn_context *ctx, const text *source, text *written)
{
    qn_snapshot *first = NULL, *second = NULL;
    uint64_t hashes[2] = {0};
    qn_status status = read_bytes(ctx, source->data, source->size, &first);
    status = status ? status : qn_write_sink(ctx, first, "a.obj", &(qn_sink){append_bytes, written});
    status = status ? status : read_bytes(ctx, written->data, written->size, &second);
    status = status ? status : qn_snapshot_hash(ctx, first, &hashes[0]);
    status = status ? status : qn_snapshot_hash(ctx, second, &hashes[1]);
    qn_snapshot_release(first);
    qn_snapshot_release(second);
    assert_true(status != QN_OK || hashes[0] == hashes[1]);
    return status;
}

static uint64_t rewrite_long_strip(qn_context *ctx)
{
    text source = strip_of_everything(60000, "\n"), written = {0};
    assert_ok(ctx, round_trip(ctx, &source, &written));
    uint64_t checksum = 0;
    for (size_t i = 0; i < written.size; i++)
        checksum = checksum * 31 + (unsigned char)written.data[i];
    free(source.data);
    free(written.data);
    return checksum;
}

static void a_long_file_round_trips_to_the_same_bytes_everywhere(void **state)
{
    (void)state;
    assert_same_bits(rewrite_long_strip);
}

static void a_face_may_be_longer_than_any_buffer(void **state)
{
    text source = {0}, written = {0};
    append(&source, TRIANGLE_POINTS "f 1 2 3\nf");
    for (int32_t i = 0; i < 200000; i++)
        append(&source, " %d", 1 + i % 3);
    assert_ok(*state, round_trip(*state, &source, &written));
    free(source.data);
    free(written.data);
}

static qn_status rewrite(qn_context *ctx, void *source)
{
    text written = {0};
    qn_status status = round_trip(ctx, source, &written);
    free(written.data);
    return status;
}

static void running_out_of_memory_is_an_error(void **state)
{
    (void)state;
    text source = strip_of_everything(20, "\n");
    append(&source, "f 1 2 3\n");
    fail_each_allocation(rewrite, &source);
    free(source.data);
}

static void warm_round_trips_allocate_nothing(void **state)
{
    text source = strip_of_everything(5000, "\n");
    for (int32_t i = 0; i < 5; i++)
        assert_ok(*state, rewrite(*state, &source));
    int64_t warm = test_counter()->allocations;
    assert_ok(*state, rewrite(*state, &source));
    assert_int_equal(test_counter()->allocations, warm);
    free(source.data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(tidy_text_is_written_back_as_it_was),
        TEST(positions_keep_every_bit),
        TEST(normals_and_uvs_come_from_any_domain),
        TEST(face_colours_are_averaged_on_shared_points_with_a_warning),
        TEST(alpha_follows_the_colour),
        TEST(what_is_left_out_is_named),
        TEST(names_cannot_add_or_swallow_statements),
        TEST(values_that_could_not_be_read_back_are_refused),
        TEST(a_long_file_round_trips_to_the_same_bytes_everywhere),
        TEST(a_face_may_be_longer_than_any_buffer),
        TEST(running_out_of_memory_is_an_error),
        TEST(warm_round_trips_allocate_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
