#include "io/read_back.h"

#include <stdio.h>

#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define TEXT "ply\nformat ascii 1.0\n"
#define TRIANGLE TEXT "element vertex 3\n" XYZ "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
#define CORNERS "0 0 0\n1 0 0\n0 1 0\n"

static written file;

static void faces_strips_and_edges_follow_each_other(void **state)
{
    const qn_snapshot *geo = read_test_file(*state, "io/samples/roof.ply");
    qn_mesh mesh = mesh_in(geo);
    assert_int_equal(mesh.prim_count, 5);
    assert_packed(mesh.offsets, int32_t, 0, 3, 6, 9, 12, 14);
    assert_packed(mesh.vertex_points, int32_t, 0, 1, 2, 0, 2, 3, 0, 1, 3, 3, 1, 2, 0, 2);
    assert_packed(mesh.open, uint8_t, 0, 0, 0, 0, 1);
    assert_packed(values_of(geo, QN_PRIM, "crease", QN_FLOAT), float, 0, 0, 0, 0, 0.5F);
    assert_true(warned_of(*state, "skipped the element 'camera'"));
}

static void properties_become_attributes(void **state)
{
    const qn_snapshot *geo = read_test_file(*state, "io/samples/roof.ply");
    const float *colors = values_of(geo, QN_POINT, "Cd", QN_FLOAT3);
    assert_packed(colors, float, 1, 0, 0);
    assert_near(colors[4], 0.2158605, 1e-7);
    assert_packed(values_of(geo, QN_POINT, "Alpha", QN_FLOAT), float, 1, 0);
    assert_packed(values_of(geo, QN_VERTEX, "uv", QN_FLOAT2), float, 0, 0, 1, 0, 1, 1, 0, 0);
    assert_packed(value_in(geo, QN_POINT, "tags", 1).data, int32_t, -7, 8);
    assert_string_equal(value_in(geo, QN_PRIM, "wall paint", 0).data, "red");
    assert_string_equal(value_in(geo, QN_PRIM, "wall paint", 1).data, "");
    assert_packed(value_in(geo, QN_DETAIL, "ids", 0).data, int32_t, 4, 5);
}

static void both_byte_orders_hold_every_type(void **state)
{
    const qn_snapshot *geo = read_test_file(*state, "io/samples/big_endian.ply");
    assert_int_equal(hash_of(*state, geo), hash_of(*state, read_test_file(*state, "io/samples/little_endian.ply")));
    assert_packed(mesh_in(geo).offsets, int32_t, 0, 3, 7, 12);
    assert_packed(values_of(geo, QN_POINT, "N", QN_FLOAT3), float, 0, 0, 1);
    assert_packed(values_of(geo, QN_POINT, "uv", QN_FLOAT2), float, 0, 0, 1, 0, 1, 1);
    assert_packed(values_of(geo, QN_POINT, "a", QN_INT), int32_t, 0, -1);
    assert_packed(values_of(geo, QN_POINT, "b", QN_INT), int32_t, 0, -300);
    assert_packed(values_of(geo, QN_POINT, "c", QN_INT), int32_t, 0, 70000);
    assert_packed(values_of(geo, QN_POINT, "d", QN_FLOAT), float, 0, -0x1p40F);
    assert_packed(values_of(geo, QN_POINT, "e", QN_FLOAT), float, 0, 0.25F);
}

static void binary_data_may_start_with_a_line_break(void **state)
{
    static const char *const breaks[] = {"\n", "\r\n", "\r"};
    for (int32_t i = 0; i < COUNT_OF(breaks); i++) {
        const char *b = breaks[i];
        char text[256];
        (void)snprintf(text, sizeof text,
                       "ply%sformat binary_little_endian 1.0%selement vertex 1%sproperty uchar x%s"
                       "property uchar y%send_header%s\n\r",
                       b, b, b, b, b, b);
        assert_vector(mesh_in(read_string(*state, "a.ply", text)).positions, '\n', '\r', 0);
    }
}

static void text_is_read_as_people_save_it(void **state)
{
    const char *untidy =
        "\xef\xbb\xbfPLY\r\nFormat ASCII 1.0\rMade by hand\n\n ELEMENT\tVertex 3 \nproperty FLOAT32 X\n"
        "property float Y\nproperty float Z\nelement face 1\nproperty list uint8 int32 vertex_index\n"
        "End_Header\n\n0 0 0 +1. 0 0\r\n0 1e0 0\n3 0 1 2.0\x1a";
    assert_int_equal(hash_of(*state, read_string(*state, "a.ply", untidy)),
                     hash_of(*state, read_string(*state, "a.ply", TRIANGLE CORNERS "3 0 1 2")));
}

static void no_property_is_lost_to_another_of_its_name(void **state)
{
    const qn_snapshot *geo = read_string(*state, "a.ply",
                                         TEXT "comment quoin point gone float3 plain gone\nelement vertex 1\n" XYZ
                                              "property int P\nproperty int a\nproperty int a\nproperty float u\n"
                                              "end_header\n0 0 0 16777217 2 3 4");
    assert_packed(values_of(geo, QN_POINT, "P_3", QN_INT), int32_t, 16777217);
    assert_packed(values_of(geo, QN_POINT, "a", QN_INT), int32_t, 2);
    assert_packed(values_of(geo, QN_POINT, "a_5", QN_INT), int32_t, 3);
    assert_packed(values_of(geo, QN_POINT, "u", QN_FLOAT), float, 4);
}

static void faults_are_named_with_their_place(void **state)
{
    qn_context *ctx = *state;
    assert_unreadable(ctx, "a.ply", "solid", QN_ERROR_SYNTAX, "expected 'ply'");
    assert_unreadable(ctx, "a.ply", TRIANGLE CORNERS "3 0 1", QN_ERROR_SYNTAX, "cut short");
    assert_unreadable(ctx, "a.ply", TRIANGLE CORNERS "3 0 1 3", QN_ERROR_SYNTAX, "has 3, but there are 3");
    assert_unreadable(ctx, "a.ply", TRIANGLE CORNERS "3 0 1 1.5", QN_ERROR_SYNTAX, "a.ply:13:7");
    assert_unreadable(ctx, "a.ply", TRIANGLE CORNERS "-1", QN_ERROR_SYNTAX, "negative");
    assert_unreadable(ctx, "a.ply", TRIANGLE CORNERS "3 0 1 2 9", QN_ERROR_SYNTAX, "more numbers");
    assert_unreadable(ctx, "a.ply", TRIANGLE "0 0,5 0", QN_ERROR_SYNTAX, "found '0,5'");
    assert_unreadable(ctx, "a.ply", TRIANGLE "0 0 0 1 nan 0 0 1 0 0", QN_ERROR_GEOMETRY, "'y' is not a finite");
    assert_unreadable(ctx, "a.ply", TEXT "element vertex 9999999\n" XYZ "end_header\n", QN_ERROR_SYNTAX, "cut short");
    assert_unreadable(ctx, "a.ply", TEXT "element vertex 99999999999\nend_header\n", QN_ERROR_LIMIT, "records");

    assert_ok(ctx, try_writing(ctx, keep(square(ctx)), "a.ply", &file));
    file.bytes[file.size - 4] = 4;
    char words[64];
    (void)snprintf(words, sizeof words, "at byte %d: 'vertex_indices' has 4", (int32_t)file.size - 4);
    assert_fails(ctx, qn_read_memory(ctx, "a.ply", file.bytes, file.size, &(qn_snapshot *){NULL}), QN_ERROR_SYNTAX,
                 words);
}

static void assert_comes_back(qn_context *ctx, const qn_snapshot *geo)
{
    assert_int_equal(hash_of(ctx, through_file(ctx, geo, "a.ply", &file)), hash_of(ctx, geo));
    assert_int_equal(hash_of(ctx, through_file(ctx, geo, "a.ascii.ply", &file)), hash_of(ctx, geo));
    assert_memory_equal(file.bytes, TEXT, strlen(TEXT));
}

static void every_kind_of_attribute_comes_back(void **state)
{
    static const char *const domains[] = {"point", "vertex", "prim", "detail"};
    for (int32_t i = 0; i < COUNT_OF(domains); i++) {
        char graph[1024];
        (void)snprintf(graph, sizeof graph,
                       "sphere(rows: 30, columns: 50) | wrangle(over: \"%s\", code: \"\"\"int n = @elemnum;"
                       "@Cd = rand(n); @Alpha = rand(n + 1); v@v = rand(n); f@x = -n; i@id = 16777217 + n; f@v_0 = 1;"
                       "@N = {0, 1, 0}; 3@transform = ident(); s@tag = n %% 3 ? \"é \" + itoa(n %% 7) : \"\";"
                       "i[]@list = array(n %% 5, 2); s[]@words = array(\"\", \"a\"); v[]@none;\"\"\")",
                       domains[i]);
        assert_comes_back(*state, cook(*state, graph));
    }
    assert_null(qn_context_warning(*state, 0));
}

static void clouds_large_faces_and_nothing_come_back(void **state)
{
    assert_comes_back(*state, cook(*state, "points(points: {{1, 2, 3}, {-0.1, 1e30, 1e-30}})"));
    assert_comes_back(*state, cook(*state, "circle(segments: 300)"));
    assert_comes_back(*state, keep(made(*state, (qn_mesh){0})));
}

static void a_name_cannot_add_to_the_header(void **state)
{
    const qn_snapshot *geo = keep(with(*state, square(*state), QN_PRIM, "%20\nend_header\n", QN_INT, (int32_t[]){7}));
    assert_comes_back(*state, geo);
    file.bytes[file.size] = '\0';
    assert_null(strstr(strstr((const char *)file.bytes, "end_header") + 1, "end_header"));
}

static void colours_are_srgb_bytes_with_floats_only_if_needed(void **state)
{
    const qn_snapshot *point = cook(*state, "points(points: {{0, 0, 0}}) | color(color: {2, 0.5, 0})");
    through_file(*state, point, "a.ascii.ply", &file);
    file.bytes[file.size] = '\0';
    assert_non_null(strstr((const char *)file.bytes, "end_header\n0 0 0 255 188 0 2 0.5 0\n"));

    through_file(*state, read_test_file(*state, "io/samples/roof.ply"), "a.ascii.ply", &file);
    file.bytes[file.size] = '\0';
    assert_null(strstr((const char *)file.bytes, "Cd"));
}

static void polylines_come_back_whole(void **state)
{
    const qn_snapshot *geo =
        cook(*state, "merge(box(), line(segments: 300) | material(name: 'long'), line() | color(domain: 'vertex'),"
                     "polygon(points: {{1, 2, 3}}, closed: false))");
    assert_int_equal(hash_of(*state, through_file(*state, geo, "a.ply", &file)), hash_of(*state, geo));
    assert_int_equal(hash_of(*state, through_file(*state, geo, "a.ascii.ply", &file)), hash_of(*state, geo));
    assert_null(qn_context_warning(*state, 0));

    geo = through_file(*state, cook(*state, "merge(line(segments: 2), circle(segments: 3))"), "a.ply", &file);
    assert_packed(mesh_in(geo).vertex_points, int32_t, 3, 4, 5, 0, 1, 2);
    assert_true(warned_of(*state, "polylines were moved"));
}

static void other_programs_find_edges_with_their_attributes(void **state)
{
    const qn_snapshot *geo =
        cook(*state, "line(segments: 2, uv: false) | attrib_create(name: 'w', domain: 'prim', value: 7)");
    through_file(*state, geo, "a.ascii.ply", &file);
    file.bytes[file.size] = '\0';
    assert_non_null(strstr((const char *)file.bytes, "element edge 2\nproperty int vertex1\nproperty int vertex2\n"));
    assert_non_null(strstr((const char *)file.bytes, "\n0 1 7\n1 2 7\n"));
}

static uint64_t write_and_read_a_sheet(qn_context *ctx)
{
    qn_snapshot *geo = sheet(ctx, 120, 1), *back = NULL;
    assert_ok(ctx, try_writing(ctx, geo, "a.ascii.ply", &file));
    assert_ok(ctx, qn_read_memory(ctx, "a.ply", file.bytes, file.size, &back));
    assert_int_equal(hash_of(ctx, back), hash_of(ctx, geo));
    qn_snapshot_release(geo);
    qn_snapshot_release(back);
    return hash_of_written(&file);
}

static void threads_and_memory_change_nothing(void **state)
{
    (void)state;
    assert_same_bits(write_and_read_a_sheet);
    fail_each_allocation(write_one_of_each, "a.ply");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(faces_strips_and_edges_follow_each_other),
        TEST(properties_become_attributes),
        TEST(both_byte_orders_hold_every_type),
        TEST(binary_data_may_start_with_a_line_break),
        TEST(text_is_read_as_people_save_it),
        TEST(no_property_is_lost_to_another_of_its_name),
        TEST(faults_are_named_with_their_place),
        TEST(every_kind_of_attribute_comes_back),
        TEST(clouds_large_faces_and_nothing_come_back),
        TEST(a_name_cannot_add_to_the_header),
        TEST(colours_are_srgb_bytes_with_floats_only_if_needed),
        TEST(polylines_come_back_whole),
        TEST(other_programs_find_edges_with_their_attributes),
        TEST(threads_and_memory_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
