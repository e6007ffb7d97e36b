#include "io/obj_text.h"

#include <float.h>

#define assert_refused(ctx, obj, status, words) \
    assert_fails(ctx, read_bytes(ctx, obj, sizeof(obj) - 1, &(qn_snapshot *){NULL}), status, words)

#define assert_items(got, type, ...) assert_memory_equal(got, ((type[]){__VA_ARGS__}), sizeof((type[]){__VA_ARGS__}))

static qn_mesh mesh_of(const qn_snapshot *geo)
{
    qn_mesh mesh;
    qn_snapshot_mesh(geo, &mesh);
    return mesh;
}

static const char *prim_string(const qn_snapshot *geo, const char *name, int32_t prim)
{
    qn_value value;
    assert_true(qn_snapshot_value(geo, qn_attrib_id_of(QN_PRIM, name), prim, &value));
    return value.data;
}

static void every_face_and_line_is_kept_in_order(void **state)
{
    qn_mesh mesh = mesh_of(read_obj(*state, TRIANGLE_POINTS "v 5 6 7\nf 3 2 1\nl 1 2\nf 1 1 2 2\np 4\nf 2 3\nf"));
    assert_int_equal(mesh.point_count, 4);
    assert_int_equal(mesh.prim_count, 5);
    assert_vector(mesh.positions + 9, 5, 6, 7);
    assert_items(mesh.offsets, int32_t, 0, 3, 5, 9, 11, 11);
    assert_items(mesh.vertex_points, int32_t, 2, 1, 0, 0, 1, 0, 0, 1, 1, 1, 2);
    assert_items(mesh.open, uint8_t, 0, 1, 0, 0);
}

static void indices_count_back_from_their_line_or_reach_forward(void **state)
{
    qn_mesh mesh = mesh_of(read_obj(*state, TRIANGLE_POINTS "f -1 -2 4\nv 1 1 1\nf -1 -4 000000002\n"));
    assert_items(mesh.vertex_points, int32_t, 2, 1, 3, 3, 0, 1);
}

static void points_without_a_colour_are_white(void **state)
{
    const qn_snapshot *geo = read_obj(*state, "v 1 2 3 0.5\nv 0 0 0 1 0.5 0\nv 0 0 0 0 0 1 0.25\n");
    assert_vector(mesh_of(geo).positions, 1, 2, 3);
    assert_items(values_of(geo, QN_POINT, "Cd", QN_FLOAT3), float, 1, 1, 1, 1, 0.5F, 0, 0, 0, 1);
    assert_items(values_of(geo, QN_POINT, "Alpha", QN_FLOAT), float, 1, 1, 0.25F);
    assert_false(has_attrib(read_obj(*state, "v 1 2 3 0.5\n"), QN_POINT, "Cd"));
}

static void colours_may_run_to_255(void **state)
{
    const qn_snapshot *geo = read_obj(*state, "v 0 0 0 255 51 0 255\nv 1 0 0 0 0 255 51\n");
    assert_items(values_of(geo, QN_POINT, "Cd", QN_FLOAT3), float, 1, 0.2F, 0, 0, 0, 1);
    assert_items(values_of(geo, QN_POINT, "Alpha", QN_FLOAT), float, 1, 0.2F);
    assert_items(values_of(read_obj(*state, "v 0 0 0 1 0 1\n"), QN_POINT, "Cd", QN_FLOAT3), float, 1, 0, 1);
    assert_items(values_of(read_obj(*state, "v 0 0 0 4 0.5 0\n"), QN_POINT, "Cd", QN_FLOAT3), float, 4, 0.5F, 0);
    geo = read_obj(*state, "# Made with Quoin\nv 0 0 0 4 0 0\n");
    assert_items(values_of(geo, QN_POINT, "Cd", QN_FLOAT3), float, 4, 0, 0);
}

static void corners_without_a_normal_get_a_computed_one(void **state)
{
    const qn_snapshot *geo =
        read_obj(*state, TRIANGLE_POINTS "vt 0.5\nvt 1 2 3\nvn 1 0 0\nf 1/1/1 2/2/1 3//1\nf 1/2 2/ 3\n");
    assert_items(values_of(geo, QN_VERTEX, "uv", QN_FLOAT2), float, 0.5F, 0, 1, 2, 0, 0, 1, 2, 0, 0, 0, 0);
    const float *normals = values_of(geo, QN_VERTEX, "N", QN_FLOAT3);
    assert_vector(normals + 6, 1, 0, 0);
    assert_vector(normals + 9, 0, 0, 1);
}

static void unused_lists_make_no_attribute_except_in_a_point_cloud(void **state)
{
    assert_false(has_attrib(read_obj(*state, TRIANGLE_POINTS "vn 1 0 0\nf 1 2 3\n"), QN_VERTEX, "N"));
    const qn_snapshot *cloud = read_obj(*state, "vn 1 0 0\nv 0 0 0\nvn 0 0 1\nv 1 1 1\n");
    assert_items(values_of(cloud, QN_POINT, "N", QN_FLOAT3), float, 1, 0, 0, 0, 0, 1);
}

static void indices_into_a_list_that_is_absent_are_ignored(void **state)
{
    const qn_snapshot *geo = read_obj(*state, TRIANGLE_POINTS "vt 0 1\nf 1/1/1 2/1/2 3/1/3\n");
    assert_true(has_attrib(geo, QN_VERTEX, "uv"));
    assert_false(has_attrib(geo, QN_VERTEX, "N"));
    assert_true(warned_of(*state, "indices of normals"));
}

static void groups_overlap_resume_and_may_be_empty(void **state)
{
    const qn_snapshot *geo = read_obj(*state, TRIANGLE_POINTS "g a b a\nf 1 2 3\ng a # b\nf 1 2 3\ng none\ng\n"
                                                              "f 1 2 3\ng b\no thing\nf 1 2 3\n");
    qn_group group;
    assert_true(qn_snapshot_group(geo, QN_PRIM, "a", &group));
    assert_int_equal(group.count, 1);
    assert_items(group.runs, int32_t, 0, 2);
    assert_true(qn_snapshot_group(geo, QN_PRIM, "b", &group));
    assert_items(group.runs, int32_t, 0, 1, 3, 4);
    assert_int_equal(members_of(geo, QN_PRIM, "none"), 0);
}

static void names_keep_their_spaces_and_number_signs(void **state)
{
    const qn_snapshot *geo = read_obj(*state, TRIANGLE_POINTS "f 1 2 3\no Left  arm#2 \nusemtl Material #25 # old\n"
                                                              "f 1 2 3\no caf\xe9 \\\n caf\xc3\xa9\nusemtl\nf 1 2 3");
    assert_string_equal(prim_string(geo, "name", 0), "");
    assert_string_equal(prim_string(geo, "name", 1), "Left  arm#2");
    assert_string_equal(prim_string(geo, "name", 2), "caf\xc3\xa9 caf\xc3\xa9");
    assert_string_equal(prim_string(geo, "material", 1), "Material #25");
    assert_string_equal(prim_string(geo, "material", 2), "");
}

static void untidy_text_reads_like_clean_text(void **state)
{
    static const char *const spellings[] = {
        "\xef\xbb\xbfv 0 0 0\r\nv 1 0 0\r\nv 0 1 0\r\ng a\r\nf 1 2 3\r\n",
        "v 0 0 0\rv 1 0 0\rv 0 1 0\rg a\rf 1 \\\r2 3",
        "\n  V\t0. .0 0e5\n\n\tv +1  0 0 \nv 0 10E-1 0\nG a \nF +1 2 3\t\n\x1a",
        "# in C:\\models\\\nv 0 0 0# first\nv 1 0 0 # 1 2 3\nv 0 1 0\ng a #b\nf 1 2 3#4\n#",
        "v 0 0\\\n0\nv \\ \r\n 1 0 0\nv 0 1 \\\r\r\n0\ng\\\na\nf 1\\\n\\\n2 3 \\",
    };
    uint64_t clean = hash_of(*state, read_obj(*state, TRIANGLE_POINTS "g a\nf 1 2 3\n"));
    for (int32_t i = 0; i < COUNT_OF(spellings); i++)
        assert_int_equal(hash_of(*state, read_obj(*state, spellings[i])), clean);
    assert_null(qn_context_warning(*state, 0));
}

static void numbers_round_as_strtof_does(void **state)
{
    enum { COUNT = 20000 };
    uint64_t seed = 7;
    text obj = {0};
    append(&obj, "v 16777217 1.00000005960464478 7.1e-46\n");
    for (int32_t i = 1; i < COUNT; i++) {
        /* Near halfway between two floats, where rounding twice goes wrong. */
        float below = ldexpf(random_between(&seed, 1, 2), random_below(&seed, 270) - 149);
        double halfway = ((double)below + nextafterf(below, FLT_MAX)) / 2;
        append(&obj, "v %.*e %.*f %.17g\n", random_below(&seed, 30), halfway, random_below(&seed, 20), -halfway,
               nextafter(halfway, i % 2 ? 0 : DBL_MAX));
    }
    const float *got = mesh_of(read_obj(*state, obj.data)).positions;
    char *at = obj.data;
    for (int32_t i = 0; i < 3 * COUNT; i++) {
        float wanted = strtof(at + strspn(at, "\nv"), &at);
        assert_memory_equal(&got[i], &wanted, sizeof wanted);
    }
    free(obj.data);
}

static void faults_name_their_cause_and_place(void **state)
{
    qn_context *ctx = *state;
    assert_refused(ctx, TRIANGLE_POINTS "f 1 2 9\n", QN_ERROR_SYNTAX, "test.obj:4:7: error: there is no point 9");
    assert_refused(ctx, TRIANGLE_POINTS "f 0 1 2\n", QN_ERROR_SYNTAX, "numbered from 1");
    assert_refused(ctx, TRIANGLE_POINTS "f 1 2 -4\nv 0 0 0", QN_ERROR_SYNTAX, "no point -4");
    assert_refused(ctx, TRIANGLE_POINTS "f 1 2 4294967297\n", QN_ERROR_SYNTAX, "no point 4294967297");
    assert_refused(ctx, TRIANGLE_POINTS "f 1//2 2 3\nvn 0 0 1", QN_ERROR_SYNTAX, "4:6: error: there is no normal 2");
    assert_refused(ctx, TRIANGLE_POINTS "f 1 2.5 3\n", QN_ERROR_SYNTAX, "4:5: error: expected indices");
    assert_refused(ctx, TRIANGLE_POINTS "v1 2 3\n", QN_ERROR_SYNTAX, "4:1: error: expected an OBJ statement");
    assert_refused(ctx, TRIANGLE_POINTS "\0\0f 1 2 3\n", QN_ERROR_SYNTAX, "4:1: error: found a zero byte");
    assert_refused(ctx, "v 1 2\n", QN_ERROR_SYNTAX, "three numbers");
    assert_refused(ctx, "v 1 2 3 4 5 6 7 8\n", QN_ERROR_SYNTAX, "1:17");
    assert_refused(ctx, "v 1 2 3x\n", QN_ERROR_SYNTAX, "found '3x'");
    assert_refused(ctx, "v 1,5 2,0 0\n", QN_ERROR_SYNTAX, "'1,5' has a comma");
    assert_refused(ctx, "\xff\xfev\0 \0", QN_ERROR_SYNTAX, "UTF-16");
    assert_refused(ctx, "\0v\0 ", QN_ERROR_SYNTAX, "UTF-16");
}

static void numbers_must_be_finite(void **state)
{
    assert_refused(*state, "v NaN 0 0\n", QN_ERROR_GEOMETRY, "finite");
    assert_refused(*state, "v 0 0 -infinity\n", QN_ERROR_GEOMETRY, "finite");
    assert_refused(*state, "v 0 1e39 0\n", QN_ERROR_GEOMETRY, "finite");
    assert_refused(*state, "v 0 0 -1.#IND00\n", QN_ERROR_GEOMETRY, "finite");
}

static void normals_and_uvs_that_are_not_finite_become_zero(void **state)
{
    const qn_snapshot *geo = read_obj(*state, TRIANGLE_POINTS "vn 1 -nan(ind) 0\nvn -1.#IND00 1.#QNAN0 0\nvn 0 0 1\n"
                                                              "vt 1 inf\nf 1/1/1 2/1/2 3/1/3\n");
    const float normals[] = {0, 0, 0, 0, 0, 0, 0, 0, 1}, uvs[6] = {0};
    assert_memory_equal(values_of(geo, QN_VERTEX, "N", QN_FLOAT3), normals, sizeof normals);
    assert_memory_equal(values_of(geo, QN_VERTEX, "uv", QN_FLOAT2), uvs, sizeof uvs);
    assert_true(warned_of(*state, "normals that are not finite"));
}

static void polypaint_colours_the_points_if_it_covers_them(void **state)
{
    const qn_snapshot *geo = read_obj(*state, TRIANGLE_POINTS "#MRGB ffff00000000FF00\r\n#MRGB ff333333");
    const float colors[] = {1, 0, 0, 0, 1, 0, 0.2F, 0.2F, 0.2F};
    assert_memory_equal(values_of(geo, QN_POINT, "Cd", QN_FLOAT3), colors, sizeof colors);
    assert_false(has_attrib(read_obj(*state, TRIANGLE_POINTS "#MRGB ffff0000ff00"), QN_POINT, "Cd"));
    assert_true(warned_of(*state, "1 colours for 3 points"));
}

static void another_format_is_not_empty_geometry(void **state)
{
    assert_refused(*state, "solid cube\nfacet normal 0 0 1\n", QN_ERROR_SYNTAX, "not an OBJ file");
    assert_refused(*state, "<!DOCTYPE html>\n", QN_ERROR_SYNTAX, "expected an OBJ statement");
    assert_int_equal(qn_snapshot_count(read_obj(*state, "# nothing\n"), QN_POINT), 0);
}

static void skipped_statements_are_named(void **state)
{
    read_obj(*state, TRIANGLE_POINTS "mtllib a.mtl\ns 1\ncurv 0 1 1 \\\n 2 3\ncurv2 1 2\ncurv 0 1 1 2\n");
    assert_true(warned_of(*state, "'curv'") && warned_of(*state, "'curv2'"));
    assert_null(qn_context_warning(*state, 2));
}

static uint64_t read_long_strip(qn_context *ctx)
{
    static const char *const newlines[] = {"\n", "\r\n", "\r"};
    uint64_t hashes[COUNT_OF(newlines)];
    for (int32_t i = 0; i < COUNT_OF(newlines); i++) {
        text obj = strip_of_everything(8000, newlines[i]);
        qn_snapshot *geo = NULL;
        assert_ok(ctx, read_bytes(ctx, obj.data, obj.size, &geo));
        assert_int_equal(members_of(geo, QN_PRIM, "all"), 8000);
        assert_items(mesh_of(geo).vertex_points + 4 * 7999, int32_t, 15998, 16000, 16001, 15999);
        hashes[i] = hash_of(ctx, geo);
        assert_int_equal(hashes[i], hashes[0]);
        qn_snapshot_release(geo);
        free(obj.data);
    }
    return hashes[0];
}

static void a_long_file_reads_the_same_everywhere(void **state)
{
    (void)state;
    assert_same_bits(read_long_strip);
}

static uint64_t line_of_first_fault(qn_context *ctx)
{
    text obj = {0};
    for (int32_t line = 1; line <= 100000; line++)
        append(&obj, line >= 30000 && line % 10000 == 0 ? "v 1 2 three\n" : "v 1 2 3.00000\n");
    assert_fails(ctx, read_bytes(ctx, obj.data, obj.size, &(qn_snapshot *){NULL}), QN_ERROR_SYNTAX, ":30000:7:");
    free(obj.data);
    return (uint64_t)qn_context_error(ctx)->line;
}

static void the_first_fault_is_reported_on_any_thread_count(void **state)
{
    (void)state;
    assert_same_bits(line_of_first_fault);
}

static void groups_are_read_up_to_the_limit(void **state)
{
    text obj = {0};
    append(&obj, TRIANGLE_POINTS);
    for (int32_t i = 0; i < QN_MAX_GROUPS; i++)
        append(&obj, "g n%d\nf 1 2 3\n", i);
    qn_snapshot *geo = NULL;
    assert_ok(*state, read_bytes(*state, obj.data, obj.size, &geo));
    assert_int_equal(members_of(keep(geo), QN_PRIM, "n65535"), 1);
    append(&obj, "g another\n");
    assert_fails(*state, read_bytes(*state, obj.data, obj.size, &geo), QN_ERROR_LIMIT, "limit of 65536 groups");
    free(obj.data);
}

static void damaged_text_is_refused_or_gives_valid_geometry(void **state)
{
    static const char alphabet[] = "\n\r\t \\#/-+.e019vftnglo\xff";
    text obj = strip_of_everything(3, "\n");
    char *damaged = malloc(obj.size);
    uint64_t seed = 3;
    int32_t accepted = 0;
    for (int32_t round = 0; round < 20000; round++) {
        memcpy(damaged, obj.data, obj.size);
        for (int32_t edits = 1 + round % 3; edits > 0; edits--)
            damaged[random_below(&seed, (int32_t)obj.size)] = alphabet[random_below(&seed, sizeof alphabet)];
        qn_snapshot *geo = NULL;
        if (read_bytes(*state, damaged, obj.size - (size_t)random_below(&seed, 100), &geo) != QN_OK)
            continue;
        assert_ok(*state, qn_snapshot_validate(*state, geo));
        qn_snapshot_release(geo);
        accepted++;
    }
    assert_in_range(accepted, 100, 19900);
    free(damaged);
    free(obj.data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_face_and_line_is_kept_in_order),
        TEST(indices_count_back_from_their_line_or_reach_forward),
        TEST(points_without_a_colour_are_white),
        TEST(colours_may_run_to_255),
        TEST(corners_without_a_normal_get_a_computed_one),
        TEST(unused_lists_make_no_attribute_except_in_a_point_cloud),
        TEST(indices_into_a_list_that_is_absent_are_ignored),
        TEST(groups_overlap_resume_and_may_be_empty),
        TEST(names_keep_their_spaces_and_number_signs),
        TEST(untidy_text_reads_like_clean_text),
        TEST(numbers_round_as_strtof_does),
        TEST(faults_name_their_cause_and_place),
        TEST(numbers_must_be_finite),
        TEST(normals_and_uvs_that_are_not_finite_become_zero),
        TEST(polypaint_colours_the_points_if_it_covers_them),
        TEST(another_format_is_not_empty_geometry),
        TEST(skipped_statements_are_named),
        TEST(a_long_file_reads_the_same_everywhere),
        TEST(the_first_fault_is_reported_on_any_thread_count),
        TEST(groups_are_read_up_to_the_limit),
        TEST(damaged_text_is_refused_or_gives_valid_geometry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
