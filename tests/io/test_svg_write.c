#include "io/read_back.h"

static written file;

static const char *text_of(qn_context *ctx, const qn_snapshot *geo)
{
    assert_ok(ctx, try_writing(ctx, geo, "a.svg", &file));
    file.bytes[file.size] = '\0';
    return (const char *)file.bytes;
}

static void a_square_is_one_path_with_y_down(void **state)
{
    assert_string_equal(text_of(*state, keep(square(*state))),
                        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 -1 1 1\">\n"
                        "<path fill=\"currentColor\" d=\"M0 0L1 0L1 -1L0 -1Z\"/>\n</svg>\n");
    assert_null(qn_context_warning(*state, 0));
    assert_int_equal(mesh_in(through_file(*state, keep(made(*state, (qn_mesh){0})), "a.svg", &file)).prim_count, 0);
}

static void flat_geometry_is_seen_squarely(void **state)
{
    assert_non_null(strstr(text_of(*state, cook(*state, "grid(size: {4, 2}, center: {0, 0, 5})")), "\"-2 4 4 2\""));
    assert_non_null(
        strstr(text_of(*state, cook(*state, "polygon(points: {{0,0,0}, {0,0,3}, {0,1,0}})")), "\"-3 -1 3 1\""));
    assert_false(warned_of(*state, "depth"));
    assert_near(area_of(through_file(*state, cook(*state, "box(size: {1, 2, 3})"), "a.svg", &file)), 2, 0);
    assert_true(warned_of(*state, "depth"));
}

static void holes_stay_holes_and_lose_their_bridges(void **state)
{
    const char *frame = "<svg><path d='M0 0h4v4H0zM1 1v2h2V1z'/></svg>";
    assert_near(area_of(through_file(*state, read_string(*state, "a.svg", frame), "a.svg", &file)), 12, 0);
    int32_t lines = 0;
    for (size_t i = 0; i < file.size; i++)
        lines += file.bytes[i] == 'L';
    assert_int_equal(lines, 6);

    const qn_snapshot *contours = cook(*state, "merge(grid(size: 2), grid()) | tessellate(output: \"boundary\")");
    assert_near(area_of(through_file(*state, contours, "a.svg", &file)), 3, 1e-6);

    /* The hole comes first, has another colour, and is parted from its outline by an island. */
    contours = cook(*state, "merge(grid(size: 2, rows: 1, columns: 1) | reverse() | color(color: {1, 0, 0}),"
                            "grid(), grid(size: 3, rows: 1, columns: 1))");
    assert_near(area_of(through_file(*state, contours, "a.svg", &file)), 9 - 4 + 1, 1e-5);
}

static void colours_names_and_strokes_come_back(void **state)
{
    qn_snapshot *geo =
        with(*state, made(*state, one_of_each()), QN_PRIM, "Cd", QN_FLOAT3, (float[]){1, 0.2158605F, 0, 0, 0, 9});
    geo = with(*state, geo, QN_PRIM, "Alpha", QN_FLOAT, (float[]){0.25F, 1});
    geo = with(*state, geo, QN_PRIM, "stroke_width", QN_FLOAT, (float[]){0, 0.5F});
    static const char *names[] = {"\"/><g a='&lt;\n\xc3\xa9", "\x01"};
    geo = with(*state, geo, QN_PRIM, "name", QN_STRING, names);
    const qn_snapshot *back = through_file(*state, keep(geo), "a.svg", &file);
    assert_true(warned_of(*state, "loose points"));
    assert_packed(mesh_in(back).open, uint8_t, 0, 1);
    assert_packed(mesh_in(back).positions + 9, float, 2, 0, 0, 2, 1, 0, 3, 1, 0);
    assert_vector(value_in(back, QN_PRIM, "Cd", 0).data, 1, 0.2158605F, 0);
    assert_vector(value_in(back, QN_PRIM, "Cd", 1).data, 0, 0, 1);
    assert_packed(values_of(back, QN_PRIM, "Alpha", QN_FLOAT), float, 0.25F, 1);
    assert_packed(values_of(back, QN_PRIM, "stroke_width", QN_FLOAT), float, 0, 0.5F);
    assert_string_equal(value_in(back, QN_PRIM, "name", 0).data, value_in(geo, QN_PRIM, "name", 0).data);
    assert_string_equal(value_in(back, QN_PRIM, "name", 1).data, "\xef\xbf\xbd");
}

static uint64_t write_sheet(qn_context *ctx)
{
    qn_snapshot *geo = sheet(ctx, 60, 0);
    assert_ok(ctx, try_writing(ctx, geo, "a.svg", &file));
    qn_snapshot_release(geo);
    return hash_of_written(&file);
}

static void threads_and_memory_change_nothing(void **state)
{
    assert_same_bits(write_sheet);
    assert_near(area_of(read_valid(*state, "a.svg", file.bytes, file.size)), 1, 1e-6);
    fail_each_allocation(write_one_of_each, "a.svg");
}

static void no_face_hides_a_polyline(void **state)
{
    const qn_snapshot *geo = cook(*state, "merge(line(length: 1, direction: {1, 0, 0}), grid())");
    assert_int_equal(mesh_in(geo).open[0], 1);
    qn_mesh back = mesh_in(through_file(*state, geo, "a.svg", &file));
    assert_true(back.open && back.open[back.prim_count - 1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_square_is_one_path_with_y_down),
        TEST(flat_geometry_is_seen_squarely),
        TEST(holes_stay_holes_and_lose_their_bridges),
        TEST(colours_names_and_strokes_come_back),
        TEST(no_face_hides_a_polyline),
        TEST(threads_and_memory_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
