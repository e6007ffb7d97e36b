#include "io/obj_text.h"
#include "support/cooking.h"

#ifdef SANITIZED
#include <sanitizer/lsan_interface.h>
#define MAY_LEAK(statement) \
    __lsan_disable();       \
    statement;              \
    __lsan_enable()
#else
#define MAY_LEAK(statement) statement
#endif

#define SOURCE(id, count, stride, numbers, params)                                                                \
    "<source id='" id "'><float_array id='" id "-a' count='12'>" numbers "</float_array><technique_common>"       \
    "<accessor source='#" id "-a' count='" count "' stride='" stride "'>" params "</accessor></technique_common>" \
    "</source>"
#define PARAM(name) "<param name='" name "' type='float'/>"
#define SQUARE_NODE(name, transform)                                                                       \
    "<node id='" name "-id' name='" name "'>" transform "<instance_geometry url='#g'><bind_material>"      \
    "<technique_common><instance_material symbol='m' target='#paint'/></technique_common></bind_material>" \
    "</instance_geometry></node>"

/* clang-format off */
/* Two squares that face +Z, the second mirrored, under a node that lifts them. A unit is half a metre. */
static const char collada[] =
    "<?xml version='1.0'?><COLLADA xmlns='http://www.collada.org/2005/11/COLLADASchema' version='1.4.1'>"
    "<asset><unit meter='0.5'/><up_axis>Z_UP</up_axis></asset>"
    "<library_effects><effect id='e'><profile_COMMON><technique sid='t'><lambert><diffuse><color>1 0 0 1</color>"
    "</diffuse></lambert></technique></profile_COMMON></effect></library_effects>"
    "<library_materials><material id='paint' name='Red paint'><instance_effect url='#e'/></material>"
    "</library_materials><library_geometries><geometry id='g'><mesh>"
    SOURCE("p", "4", "3", "2 0 0 4 0 0 4 2 0 2 2 0", PARAM("X") PARAM("Y") PARAM("Z"))
    SOURCE("t", "4", "2", "0 0 1 0 1 .25 0 1 0 0 0 0", PARAM("S") PARAM("T"))
    "<vertices id='v'><input semantic='POSITION' source='#p'/></vertices>"
    "<polylist count='1' material='m'><input semantic='VERTEX' source='#v' offset='0'/>"
    "<input semantic='TEXCOORD' source='#t' offset='0'/><vcount>4</vcount><p>0 1 2 3</p></polylist>"
    "</mesh></geometry></library_geometries><library_visual_scenes><visual_scene id='s'>"
    "<node id='lift'><translate>0 0 6</translate>"
    SQUARE_NODE("right", "") SQUARE_NODE("left", "<scale>-1 1 1</scale>")
    "</node></visual_scene></library_visual_scenes><scene><instance_visual_scene url='#s'/></scene></COLLADA>";

/* A square and a triangle of two materials that share an edge, in centimetres with Z up, as 3ds Max has it. */
static const char fbx[] =
    "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXHeaderVersion: 1003\nFBXVersion: 7400\n}\n"
    "GlobalSettings: {\nProperties70: {\n"
    "P: \"UpAxis\",\"int\",\"\",\"\",2\nP: \"UpAxisSign\",\"int\",\"\",\"\",1\n"
    "P: \"FrontAxis\",\"int\",\"\",\"\",1\nP: \"FrontAxisSign\",\"int\",\"\",\"\",-1\n"
    "P: \"CoordAxis\",\"int\",\"\",\"\",0\nP: \"CoordAxisSign\",\"int\",\"\",\"\",1\n"
    "P: \"UnitScaleFactor\",\"double\",\"\",\"\",1\n}\n}\n"
    "Objects: {\nGeometry: 1, \"Geometry::\", \"Mesh\" {\n"
    "Vertices: *15 {\na: 0,0,0,100,0,0,100,100,0,0,100,0,200,0,0\n}\n"
    "PolygonVertexIndex: *7 {\na: 0,1,2,-4,1,4,-3\n}\n"
    "LayerElementNormal: 0 {\nMappingInformationType: \"ByVertice\"\nReferenceInformationType: \"Direct\"\n"
    "Normals: *15 {\na: 0,0,1,0,0,1,0,0,1,0,0,1,0,0,1\n}\n}\n"
    "LayerElementMaterial: 0 {\nMappingInformationType: \"ByPolygon\"\nReferenceInformationType: \"IndexToDirect\"\n"
    "Materials: *2 {\na: 0,1\n}\n}\n"
    "Layer: 0 {\nLayerElement: {\nType: \"LayerElementNormal\"\nTypedIndex: 0\n}\n"
    "LayerElement: {\nType: \"LayerElementMaterial\"\nTypedIndex: 0\n}\n}\n}\n"
    "Model: 2, \"Model::Slab\", \"Mesh\" {\nVersion: 232\nProperties70: {\n"
    "P: \"Lcl Translation\",\"Lcl Translation\",\"\",\"A\",0,0,300\n}\n}\n"
    "Material: 3, \"Material::stone\", \"\" {\nShadingModel: \"phong\"\n}\n"
    "Material: 4, \"Material::moss\", \"\" {\nShadingModel: \"phong\"\n}\n}\n"
    "Connections: {\nC: \"OO\",2,0\nC: \"OO\",1,2\nC: \"OO\",3,2\nC: \"OO\",4,2\n}\n";
/* clang-format on */

static const qn_snapshot *read_scene(qn_context *ctx, const char *name, const char *content)
{
    qn_snapshot *geo = NULL;
    qn_status status = qn_read_memory(ctx, name, content, strlen(content), &geo);
    if (status == QN_ERROR_NOT_FOUND && strstr(qn_context_error(ctx)->report, "assimp"))
        skip();
    assert_ok(ctx, status);
    assert_ok(ctx, qn_snapshot_validate(ctx, geo));
    return keep(geo);
}

static void assert_obj_has(qn_context *ctx, const qn_snapshot *geo, const char *words)
{
    text out = write_obj(ctx, geo);
    if (!strstr(out.data, words))
        fail_msg("no '%s' in:\n%s", words, out.data);
    free(out.data);
}

static void collada_keeps_quads_and_follows_its_nodes(void **state)
{
    const qn_snapshot *geo = read_scene(*state, "folder/squares.DAE", collada);
    assert_int_equal(qn_snapshot_count(geo, QN_PRIM), 2);
    const float *positions = values_of(geo, QN_POINT, "P", QN_FLOAT3);
    assert_vector(positions + 6, 2, 3, -1);
    assert_vector(positions + 12, -1, 3, 0);
    assert_near(volume_of(geo), 2, 1e-5); /* both face up, 3 above the origin */
    assert_near(((const float *)values_of(geo, QN_VERTEX, "uv", QN_FLOAT2))[5], 0.25, 0);
    assert_vector(values_of(geo, QN_PRIM, "Cd", QN_FLOAT3), 1, 0, 0);
    assert_obj_has(*state, geo, "o left\nusemtl Red paint\n");
}

static void fbx_comes_in_metres_with_y_up_and_in_one_piece(void **state)
{
    const qn_snapshot *geo = read_scene(*state, "slab.fbx", fbx);
    assert_int_equal(qn_snapshot_count(geo, QN_POINT), 5);
    assert_int_equal(qn_snapshot_count(geo, QN_VERTEX), 7);
    assert_vector((const float *)values_of(geo, QN_POINT, "P", QN_FLOAT3) + 6, 1, 3, -1);
    assert_vector(values_of(geo, QN_VERTEX, "N", QN_FLOAT3), 0, 1, 0);
    assert_obj_has(*state, geo, "o Slab\nusemtl stone\n");
    assert_obj_has(*state, geo, "usemtl moss\n");
}

static void colours_of_corners_are_kept(void **state)
{
    const qn_snapshot *geo =
        read_scene(*state, "a.off", "COFF\n3 1 0\n0 0 0 1 0 0 1\n1 0 0 0 1 0 1\n0 1 0 0 0 1 1\n3 0 1 2\n");
    assert_vector((const float *)values_of(geo, QN_VERTEX, "Cd", QN_FLOAT3) + 3, 0, 1, 0);
    assert_false(has_attrib(geo, QN_PRIM, "material") || has_attrib(geo, QN_VERTEX, "Alpha"));
}

static qn_status read_fbx(qn_context *ctx, void *user)
{
    (void)user;
    qn_snapshot *geo = NULL;
    qn_status status = qn_read_memory(ctx, "a.fbx", fbx, strlen(fbx), &geo);
    qn_snapshot_release(geo);
    return status;
}

static qn_status read_collada(qn_context *ctx, void *user)
{
    (void)user;
    qn_snapshot *geo = NULL;
    qn_status status = qn_read_memory(ctx, "a.dae", collada, strlen(collada), &geo);
    qn_snapshot_release(geo);
    return status;
}

static void scenes_are_read_on_a_small_stack(void **state)
{
    run_on_small_stack(*state, read_fbx, NULL);
    run_on_small_stack(*state, read_collada, NULL);
}

static void failures_are_errors_and_leak_nothing(void **state)
{
    read_scene(*state, "slab.fbx", fbx);
    qn_snapshot *geo;
    /* assimp 5.2 loses what it has parsed of this one. Our own memory is counted all the same. */
    MAY_LEAK(assert_fails(*state, qn_read_memory(*state, "cut.fbx", fbx, 700, &geo), QN_ERROR_SYNTAX, "cut.fbx"));
    assert_fails(*state, qn_read_memory(*state, "none.dae", "", 0, &geo), QN_ERROR_SYNTAX, "none.dae");
    fail_each_allocation(read_collada, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(collada_keeps_quads_and_follows_its_nodes),
        TEST(fbx_comes_in_metres_with_y_up_and_in_one_piece),
        TEST(colours_of_corners_are_kept),
        TEST(scenes_are_read_on_a_small_stack),
        TEST(failures_are_errors_and_leak_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
