#include "io/read_back.h"

#include <stdio.h>

/* JSON is written here with single quotes. */
static size_t requote(char *to, const char *json)
{
    size_t size = strlen(json);
    for (size_t i = 0; i <= size; i++)
        to[i] = (char)(json[i] == '\'' ? '"' : json[i]);
    return size;
}

static qn_status try_text(qn_context *ctx, const char *json, qn_snapshot **geo)
{
    static char text[1 << 14];
    return qn_read_memory(ctx, "a.gltf", text, requote(text, json), geo);
}

#define assert_bad_text(ctx, json, status, words) \
    assert_fails(ctx, try_text(ctx, json, &(qn_snapshot *){NULL}), status, words)

static const struct binary {
    float strip[5][3];
    uint8_t bytes[8];
    int16_t shorts[12];
    float floats[16];
} binary = {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}, {0, 2, 0}},
            {0, 1, 3, 2, 2, 4, 255, 128},
            {0, 0, 0, 9, 32767, 0, 0, 9, 0, -32768, 0, 9},
            {2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, NAN, 1}};

/* A GLB file over `binary`, with a view of each of its arrays, and then one of `shorts` with a stride. Accessor 0 is
 * the strip, 1 the first six bytes, and `accessors` follow. */
static qn_status try_glb(qn_context *ctx, const char *accessors, const char *rest, qn_snapshot **geo)
{
    static char json[1 << 12], file[1 << 13];
    (void)snprintf(json, sizeof json,
                   "{'asset':{'version':'2.0'},'buffers':[{'byteLength':156}],'bufferViews':["
                   "{'buffer':0,'byteLength':60},{'buffer':0,'byteOffset':60,'byteLength':8},"
                   "{'buffer':0,'byteOffset':68,'byteLength':24},{'buffer':0,'byteOffset':92,'byteLength':64},"
                   "{'buffer':0,'byteOffset':68.0,'byteLength':2.4e1,'byteStride':8}],'accessors':["
                   "{'bufferView':0,'componentType':5126,'type':'VEC3','count':5},"
                   "{'bufferView':1,'componentType':5121,'type':'SCALAR','count':6}%s%s],%s}",
                   accessors[0] ? "," : "", accessors, rest);
    uint32_t text_size = (uint32_t)requote(file + 20, json), size = 28 + text_size + sizeof binary;
    memcpy(file, (uint32_t[]){0x46546c67, 2, size, text_size, 0x4e4f534a}, 20);
    memcpy(file + 20 + text_size, (uint32_t[]){sizeof binary, 0x004e4942}, 8);
    memcpy(file + 28 + text_size, &binary, sizeof binary);
    return qn_read_memory(ctx, "a.glb", file, size, geo);
}

static qn_snapshot *read_glb(qn_context *ctx, const char *accessors, const char *rest)
{
    qn_snapshot *geo = NULL;
    assert_ok(ctx, try_glb(ctx, accessors, rest, &geo));
    assert_ok(ctx, qn_snapshot_validate(ctx, geo));
    return keep(geo);
}

#define assert_bad_glb(ctx, accessors, rest, status, words) \
    assert_fails(ctx, try_glb(ctx, accessors, rest, &(qn_snapshot *){NULL}), status, words)

#define MESH(primitive) "'meshes':[{'primitives':[{" primitive "}]}]"
#define OF_STRIP "'attributes':{'POSITION':0}"
#define THREE(view, storage, type) "{'bufferView':" #view ",'componentType':" #storage ",'type':'" #type "','count':3"
#define FIRST_THREE THREE(0, 5126, VEC3) "}"
#define TRIANGLE MESH("'attributes':{'POSITION':2}")

static const qn_snapshot *expanded(qn_context *ctx, const qn_snapshot *geo)
{
    assert_ok(ctx, qn_snapshot_expanded(ctx, geo, &geo));
    return geo;
}

static void strips_and_fans_become_triangles_that_face_one_way(void **state)
{
    qn_mesh strip = mesh_in(read_glb(*state, "", MESH(OF_STRIP ",'mode':5")));
    assert_int_equal(strip.prim_count, 3);
    assert_packed(strip.vertex_points, int32_t, 0, 1, 2, 1, 3, 2, 2, 3, 4);
    qn_mesh fan = mesh_in(read_glb(*state, "", MESH(OF_STRIP ",'mode':6,'indices':1")));
    assert_int_equal(fan.prim_count, 4);
    assert_packed(fan.vertex_points, int32_t, 1, 3, 0, 3, 2, 0, 2, 2, 0, 2, 4, 0);
}

static void lines_become_polylines_and_points_stay_loose(void **state)
{
    qn_mesh lines = mesh_in(read_glb(*state, "", MESH(OF_STRIP ",'mode':1,'indices':1")));
    assert_true(lines.prim_count == 2 && lines.open[0] && lines.open[1]);
    assert_packed(lines.offsets, int32_t, 0, 2, 5);
    assert_packed(lines.vertex_points, int32_t, 0, 1, 3, 2, 4);
    qn_mesh loop = mesh_in(read_glb(*state, "", MESH(OF_STRIP ",'mode':2")));
    assert_true(loop.prim_count == 1 && loop.open[0] && loop.offsets[1] == 6);
    assert_packed(loop.vertex_points, int32_t, 0, 1, 2, 3, 4, 0);
    assert_packed(mesh_in(read_glb(*state, "", MESH(OF_STRIP ",'mode':3"))).offsets, int32_t, 0, 5);
    qn_mesh points = mesh_in(read_glb(*state, "", MESH(OF_STRIP ",'mode':0,'indices':1")));
    assert_true(points.point_count == 6 && points.prim_count == 0);
}

static void vertices_that_nothing_draws_are_left_out(void **state)
{
    qn_mesh scattered = mesh_in(read_glb(*state, THREE(1, 5121, SCALAR) "}", MESH(OF_STRIP ",'indices':2")));
    assert_int_equal(scattered.point_count, 3);
    assert_packed(scattered.positions, float, 0, 0, 0, 1, 0, 0, 1, 1, 0);
    qn_mesh late = mesh_in(read_glb(*state, THREE(1, 5121, SCALAR) ",'byteOffset':1}", MESH(OF_STRIP ",'indices':2")));
    assert_packed(late.positions, float, 1, 0, 0, 0, 1, 0, 1, 1, 0);
    assert_packed(late.vertex_points, int32_t, 0, 2, 1);
    assert_int_equal(mesh_in(read_glb(*state, "", MESH(OF_STRIP))).point_count, 3);
    assert_true(warned_of(*state, "no whole triangle"));
}

static void integers_are_positions_as_they_are_or_normalised(void **state)
{
    assert_packed(mesh_in(read_glb(*state, THREE(4, 5122, VEC3) "}", TRIANGLE)).positions, float, 0, 0, 0, 32767, 0, 0,
                  0, -32768, 0);
    assert_packed(mesh_in(read_glb(*state, THREE(4, 5122, VEC3) ",'normalized':true}", TRIANGLE)).positions, float, 0,
                  0, 0, 1, 0, 0, 0, -1, 0);
}

static void a_sparse_accessor_with_no_view_starts_from_zeros(void **state)
{
    qn_snapshot *geo = read_glb(*state,
                                "{'componentType':5126,'type':'VEC3','count':3,'sparse':{'count':2,'indices':"
                                "{'bufferView':1,'componentType':5121},'values':{'bufferView':0,'byteOffset':36}}}",
                                TRIANGLE);
    assert_packed(mesh_in(geo).positions, float, 1, 1, 0, 0, 2, 0, 0, 0, 0);
}

static void a_child_moves_first_and_then_its_parent(void **state)
{
    qn_snapshot *geo = read_glb(*state, FIRST_THREE,
                                TRIANGLE ",'scene':1,'scenes':[{'nodes':[2]},{'nodes':[1]}],'nodes':["
                                         "{'mesh':0,'translation':[1,0,0],'rotation':[0,0,1,1],'scale':[2,1,1]},"
                                         "{'name':'a\\n\\ud83d\\ude00','children':[0],"
                                         "'matrix':[1,0,0,0, 0,0,1,0, 0,-1,0,0, 0,5,0,1]},{'mesh':0}]");
    assert_int_equal(mesh_in(geo).point_count, 3);
    assert_packed(mesh_in(geo).positions, float, 1, 5, 0, 1, 5, 2, 0, 5, 0);
    assert_string_equal(value_in(geo, QN_PRIM, "name", 0).data, "a\n\xf0\x9f\x98\x80");
    assert_true(warned_of(*state, "other scenes"));
}

static void a_mirrored_half_faces_the_same_way_and_joins_the_other(void **state)
{
    qn_mesh mesh = mesh_in(read_glb(*state, FIRST_THREE, TRIANGLE ",'nodes':[{'mesh':0},{'mesh':0,'scale':[-1,1,1]}]"));
    assert_int_equal(mesh.point_count, 4);
    assert_packed(mesh.vertex_points, int32_t, 0, 1, 2, 0, 2, 3);
    assert_vector(mesh.positions + 9, -1, 0, 0);
}

static void a_mesh_of_many_nodes_stays_instances_with_their_names(void **state)
{
    qn_snapshot *geo = read_glb(*state, FIRST_THREE,
                                TRIANGLE ",'nodes':[{'mesh':0},{'mesh':0,'name':'b','scale':[-2,1,1]},"
                                         "{'mesh':0,'translation':[0,0,3]}]");
    assert_int_equal(mesh_in(geo).point_count, 0);
    const qn_snapshot *real = expanded(*state, geo);
    assert_near(area_of(real), 2, 0);
    assert_packed(mesh_in(real).vertex_points, int32_t, 0, 1, 2, 3, 5, 4, 6, 7, 8);
    assert_string_equal(value_in(real, QN_PRIM, "name", 0).data, "");
    assert_string_equal(value_in(real, QN_PRIM, "name", 1).data, "b");
}

static void a_skin_places_its_mesh_unless_it_is_posed(void **state)
{
#define SKINNED(second)                                                                        \
    TRIANGLE ",'skins':[{'joints':[1,2]}],'nodes':[{'mesh':0,'skin':0,'translation':[7,0,0]}," \
             "{'translation':[0,3,0]},{'translation':" second "}]"
    assert_vector(mesh_in(read_glb(*state, FIRST_THREE, SKINNED("[0,3,0]"))).positions, 0, 3, 0);
    assert_vector(mesh_in(read_glb(*state, FIRST_THREE, SKINNED("[0,4,0]"))).positions, 7, 0, 0);
    assert_true(warned_of(*state, "skins"));
}

static void further_sets_and_custom_attributes_get_our_names(void **state)
{
    qn_snapshot *geo = read_glb(
        *state,
        FIRST_THREE "," THREE(0, 5126, VEC2) "}," THREE(2, 5123, VEC4) ",'normalized':true}," THREE(2, 5121, MAT2) "}",
        MESH("'attributes':{'POSITION':2,'TEXCOORD_1':3,'COLOR_1':4,'_BATCH_ID':1,'_P':3,'_windDir':0,"
             "'_M':5,'OTHER':0},'targets':[{'POSITION':0}]"));
    assert_packed(values_of(geo, QN_VERTEX, "uv2", QN_FLOAT2), float, 0, 1, 0, 0, 0, 1);
    assert_near(((const float *)values_of(geo, QN_POINT, "Cd2", QN_FLOAT3))[7], 32768 / 65535.0, 1e-7);
    assert_near(*(const float *)values_of(geo, QN_POINT, "Alpha2", QN_FLOAT), 9 / 65535.0, 1e-9);
    assert_packed(values_of(geo, QN_POINT, "batch_id", QN_INT), int32_t, 0, 1, 3);
    assert_packed(values_of(geo, QN_POINT, "m", QN_MATRIX2), float, 0, 0, 0, 0, 255, 127, 0, 0);
    assert_true(has_attrib(geo, QN_POINT, "windDir") && has_attrib(geo, QN_POINT, "p"));
    assert_true(warned_of(*state, "'OTHER'") && warned_of(*state, "morph targets"));
}

static void a_material_gives_its_name_and_its_colour(void **state)
{
    qn_snapshot *geo =
        read_glb(*state, FIRST_THREE,
                 "'meshes':[{'primitives':[{'attributes':{'POSITION':2},'material':0},"
                 "{'attributes':{'POSITION':2},'material':1},{'attributes':{'POSITION':2},'material':9}]}],"
                 "'materials':[{'name':'default','pbrMetallicRoughness':{'baseColorFactor':[1,0,0,0.5]}},"
                 "{'alphaMode':'BLEND','pbrMetallicRoughness':{'baseColorFactor':[0,1,0,0.25]}}]");
    assert_packed(values_of(geo, QN_PRIM, "Cd", QN_FLOAT3), float, 1, 0, 0, 0, 1, 0, 1, 1, 1);
    assert_packed(values_of(geo, QN_PRIM, "Alpha", QN_FLOAT), float, 1, 0.25F, 1);
    assert_string_equal(value_in(geo, QN_PRIM, "material", 0).data, "default");
    assert_string_equal(value_in(geo, QN_PRIM, "material", 1).data, "material_1");
    assert_string_equal(value_in(geo, QN_PRIM, "material", 2).data, "");
    assert_true(warned_of(*state, "a material that is not in the file"));
}

static void the_kite_has_a_data_uri_a_sparse_corner_and_tinted_colours(void **state)
{
    qn_snapshot *geo = read_test_file(*state, "io/samples/kite.gltf");
    assert_near(area_of(geo), 3, 0);
    assert_vector(value_in(geo, QN_VERTEX, "Cd", 0).data, 0.5F, 0, 0);
    assert_near(*(const float *)value_in(geo, QN_VERTEX, "Alpha", 4).data, 0.1, 1e-7);
    assert_near(*(const float *)value_in(geo, QN_VERTEX, "heat", 4).data, 4, 0);
    assert_string_equal(value_in(geo, QN_PRIM, "name", 0).data, "kite");
}

static void the_quantised_sample_has_scaled_uvs_and_listed_copies(void **state)
{
    const qn_snapshot *geo = expanded(*state, read_test_file(*state, "io/samples/quantised.glb"));
    assert_near(area_of(geo), 4 * 5000 + 0.5, 1e-3);
    assert_packed(values_of(geo, QN_VERTEX, "uv", QN_FLOAT2), float, 1, 1, 0, 0, 0, 1);
    assert_packed(values_of(geo, QN_PRIM, "id", QN_INT), int32_t, 7, 8, 0, 0, 0);
    int32_t corner = mesh_in(geo).vertex_points[3];
    assert_vector(mesh_in(geo).positions + 3 * corner, -100, 0, 2);
    assert_vector(value_in(geo, QN_POINT, "N", corner).data, 0, 0, -1);
}

#define WITH_URI(uri)                                                                                \
    "{'asset':{'version':'2.0'},'buffers':[{'byteLength':3,'uri':'" uri "'}],"                       \
    "'bufferViews':[{'buffer':0,'byteLength':3}],'accessors':[{'bufferView':0,'componentType':5121," \
    "'type':'VEC3','count':1}]," MESH(OF_STRIP ",'mode':0") "}"

static const char *open_only_bin(void *user, const char *path, qn_file *file)
{
    (void)user;
    *file = (qn_file){.data = "\xff\xef\xfe", .size = 3};
    return strcmp(path, "my parts/100%.bin") == 0 ? NULL : "no such file";
}

static void a_buffer_is_a_data_uri_or_a_file_in_the_folder(void **state)
{
    (void)state;
    static const char *const alike[] = {
        WITH_URI("data:;base64,/+/+"),    WITH_URI("DATA:application\\/gltf-buffer;BASE64,\\/%2B/+AA=="),
        WITH_URI("data:,%ff%EF%fe"),      WITH_URI("my%20parts/100%25.bin"),
        WITH_URI("my parts\\\\100%.bin"), "\xef\xbb\xbf\r\n" WITH_URI("data:;base64,/+/+AAA") "\r\n"};
    qn_context *ctx = counted_context(&(counter){0}, (qn_context_def){.files = {.open = open_only_bin}});
    for (int32_t i = 0; i < COUNT_OF(alike); i++) {
        qn_snapshot *geo = NULL;
        assert_ok(ctx, try_text(ctx, alike[i], &geo));
        assert_vector(mesh_in(geo).positions, 255, 239, 254);
        qn_snapshot_release(geo);
    }
    assert_bad_text(ctx, WITH_URI("gone.bin"), QN_ERROR_FILE, "gone.bin");
    assert_bad_text(ctx, WITH_URI("%2e%2e/up.bin"), QN_ERROR_FILE, "outside the folder");
    assert_bad_text(ctx, WITH_URI("a%00.bin"), QN_ERROR_SYNTAX, "zero byte");
    assert_bad_text(ctx, WITH_URI("data:;base64,/+*+"), QN_ERROR_SYNTAX, "not valid base64");
    assert_bad_text(ctx, WITH_URI("data:;base64,/+8="), QN_ERROR_SYNTAX, "2 of its 3 bytes");
    qn_context_destroy(ctx);
}

static void bad_json_is_an_error_at_its_place(void **state)
{
    assert_bad_text(*state, "solid", QN_ERROR_SYNTAX, "not glTF");
    assert_bad_text(*state, "{}", QN_ERROR_SYNTAX, "no 'asset'");
    assert_bad_text(*state, "{'asset':{'version':'1.0'}}", QN_ERROR_SYNTAX, "version 1.0");
    assert_bad_text(*state, "{'a':[1]\n'b':2}", QN_ERROR_SYNTAX, "a.gltf:2:1");
    assert_bad_text(*state, "{'a' 'b'}", QN_ERROR_SYNTAX, "expected ':'");
    assert_bad_text(*state, "{'a'}", QN_ERROR_SYNTAX, "a.gltf:1:5");
    assert_bad_text(*state, "{'a':[1 2]}", QN_ERROR_SYNTAX, "expected ',' or ']'");
    assert_bad_text(*state, "{'a':[1,,2]}", QN_ERROR_SYNTAX, "expected a value");
    assert_bad_text(*state, "{'a':1,}", QN_ERROR_SYNTAX, "expected a key");
    assert_bad_text(*state, "{'a':'\\'\\x'}", QN_ERROR_SYNTAX, "a.gltf:1:9");
    assert_bad_text(*state, "{'a':'b\\'}", QN_ERROR_SYNTAX, "cut short in this string");
    assert_bad_text(*state, "{'a':[1,", QN_ERROR_SYNTAX, "cut short");
    assert_bad_text(*state, "{'a':1}{}", QN_ERROR_SYNTAX, "more after");
    char deep[8192] = "{'a':";
    memset(deep + 5, '[', sizeof deep - 6);
    assert_bad_text(*state, deep, QN_ERROR_LIMIT, "nested");
}

static void what_would_give_wrong_geometry_is_an_error(void **state)
{
    qn_context *ctx = *state;
    assert_bad_glb(ctx, "", "'extensionsRequired':['KHR_draco_mesh_compression']", QN_ERROR_SYNTAX, "Draco");
    assert_bad_glb(ctx, "", "'extensionsRequired':['EXT_meshopt_compression']", QN_ERROR_SYNTAX, "meshopt");
    assert_bad_glb(ctx, "", "'extensionsRequired':['ACME_bend']", QN_ERROR_SYNTAX, "'ACME_bend'");
    read_glb(ctx, "", "'extensionsRequired':['KHR_texture_basisu'],'extensionsUsed':['KHR_texture_basisu']");
    assert_true(warned_of(ctx, "KHR_texture_basisu"));
    assert_bad_glb(ctx, "", TRIANGLE, QN_ERROR_SYNTAX, "no accessor 2");
    assert_bad_glb(ctx, "", MESH("'attributes':{'POSITION':1}"), QN_ERROR_SYNTAX, "has 1 components");
    assert_bad_glb(ctx, "", MESH(OF_STRIP ",'mode':-1"), QN_ERROR_SYNTAX, "whole number");
    assert_bad_glb(ctx, "", "'nodes':[{'children':[0]}],'scenes':[{'nodes':[0]}]", QN_ERROR_SYNTAX, "own ancestor");
    assert_bad_glb(ctx, FIRST_THREE, MESH("'attributes':{'POSITION':2},'indices':1"), QN_ERROR_SYNTAX, "index 4");
    assert_bad_glb(ctx, FIRST_THREE, MESH("'attributes':{'POSITION':0,'NORMAL':2}"), QN_ERROR_SYNTAX, "needs 5");
    assert_bad_glb(ctx, THREE(0, 5126, VEC3) ",'byteOffset':28}", TRIANGLE, QN_ERROR_SYNTAX, "past the end");
    assert_bad_glb(ctx, THREE(3, 5126, VEC3) ",'byteOffset':28}", TRIANGLE, QN_ERROR_GEOMETRY, "not finite");
    assert_bad_glb(ctx, "{'componentType':5126,'type':'VEC3','count':99999999}", TRIANGLE, QN_ERROR_SYNTAX, "too many");
    assert_bad_glb(ctx, FIRST_THREE, TRIANGLE ",'nodes':[{'mesh':0,'scale':[3e38,1,1],'translation':[3e38,0,0]}]",
                   QN_ERROR_GEOMETRY, "finite");
}

static written file;

static void a_solid_comes_back_closed_with_its_seams_on_vertices(void **state)
{
    qn_snapshot *box = cook(*state, "box() | normals() | tangents() | attrib_create(name: \"HP\", value: 0.5)");
    for (int32_t i = 0; i < 2; i++) {
        qn_snapshot *geo = through_file(*state, box, i ? "a.gltf" : "a.glb", &file);
        assert_true(is_closed(geo) && mesh_in(geo).point_count == 8);
        assert_near(volume_of(geo), 1, 1e-6);
        assert_true(has_attrib(geo, QN_VERTEX, "N") && has_attrib(geo, QN_VERTEX, "tangent"));
        assert_true(has_attrib(geo, QN_POINT, "HP") && !has_attrib(geo, QN_PRIM, "material"));
    }
}

static void faces_polylines_and_points_come_back(void **state)
{
    qn_mesh mesh = mesh_in(through_file(*state, keep(made(*state, one_of_each())), "a.glb", &file));
    assert_true(mesh.point_count == 7 && mesh.prim_count == 2 && mesh.open[1]);
    assert_memory_equal(mesh.positions, one_of_each().positions, 21 * sizeof(float));
    assert_packed(mesh.offsets, int32_t, 0, 3, 6);
}

static uint64_t read_rough_sheet(qn_context *ctx)
{
    qn_snapshot *source = sheet(ctx, 150, 0.001F), *geo = NULL;
    assert_ok(ctx, try_writing(ctx, source, "a.gltf", &file));
    assert_ok(ctx, qn_read_memory(ctx, "a.gltf", file.bytes, file.size, &geo));
    assert_true(mesh_in(geo).point_count == 151 * 151 && mesh_in(geo).prim_count == 2 * 150 * 150);
    assert_near(area_of(geo), area_of(source), 0.01);
    uint64_t hash = hash_of(ctx, geo);
    qn_snapshot_release(geo);
    qn_snapshot_release(source);
    return hash;
}

static void a_large_file_reads_the_same_on_any_threads(void **state)
{
    (void)state;
    assert_same_bits(read_rough_sheet);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(strips_and_fans_become_triangles_that_face_one_way),
        TEST(lines_become_polylines_and_points_stay_loose),
        TEST(vertices_that_nothing_draws_are_left_out),
        TEST(integers_are_positions_as_they_are_or_normalised),
        TEST(a_sparse_accessor_with_no_view_starts_from_zeros),
        TEST(a_child_moves_first_and_then_its_parent),
        TEST(a_mirrored_half_faces_the_same_way_and_joins_the_other),
        TEST(a_mesh_of_many_nodes_stays_instances_with_their_names),
        TEST(a_skin_places_its_mesh_unless_it_is_posed),
        TEST(further_sets_and_custom_attributes_get_our_names),
        TEST(a_material_gives_its_name_and_its_colour),
        TEST(the_kite_has_a_data_uri_a_sparse_corner_and_tinted_colours),
        TEST(the_quantised_sample_has_scaled_uvs_and_listed_copies),
        TEST(a_buffer_is_a_data_uri_or_a_file_in_the_folder),
        TEST(bad_json_is_an_error_at_its_place),
        TEST(what_would_give_wrong_geometry_is_an_error),
        TEST(a_solid_comes_back_closed_with_its_seams_on_vertices),
        TEST(faces_polylines_and_points_come_back),
        TEST(a_large_file_reads_the_same_on_any_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
