/* What geometry takes from a material: its name, its base colour, and how to unpack quantised texture coordinates. */
#include "io/gltf/reader.h"

#include <stdio.h>

static const qn_gltf_material plain = {.name = "", .color = {1, 1, 1, 1}};

/* Extensions keep textures in many places, so this looks through all of the material. */
static qn_status find_transforms(const qn_gltf_reader *r, const qn_json_value *object, qn_gltf_material *material)
{
    for (const qn_json_value *texture = object; texture < object + object->span; texture++) {
        const qn_json_value *transform = qn_gltf_extension(texture, "KHR_texture_transform");
        if (!transform)
            continue;
        int64_t set = 0;
        QN_TRY(qn_gltf_whole(r->json, qn_gltf_get(texture, "texCoord"), &set));
        QN_TRY(qn_gltf_whole(r->json, qn_gltf_get(transform, "texCoord"), &set));
        if (set < QN_GLTF_MAPPED_SETS && !material->transforms[set])
            material->transforms[set] = transform;
    }
    return QN_OK;
}

static qn_status parse_name(qn_gltf_reader *r, const qn_gltf_entry *entry, const char **name)
{
    enum { ROOM = 24 };
    char *text;
    QN_TRY(qn_gltf_text(r->json, qn_gltf_get(entry->object, "name"), &r->arena, &text));
    if (!text[0]) {
        QN_GLTF_NEW(r, text, ROOM);
        (void)snprintf(text, ROOM, "material_%d", qn_gltf_number_of(r, QN_GLTF_MATERIALS, entry));
    }
    *name = r->is_ours && strcmp(text, "default") == 0 ? "" : text; /* what we write for faces that have none */
    return QN_OK;
}

static qn_status parse_material(qn_gltf_reader *r, qn_gltf_entry *entry)
{
    const qn_json_value *object = entry->object, *alpha_mode = qn_gltf_get(object, "alphaMode");
    const qn_json_value *color = qn_gltf_get(qn_gltf_get(object, "pbrMetallicRoughness"), "baseColorFactor");
    if (!color)
        color = qn_gltf_get(qn_gltf_extension(object, "KHR_materials_pbrSpecularGlossiness"), "diffuseFactor");
    qn_gltf_material *material;
    QN_GLTF_NEW(r, material, 1);
    *material = plain;
    QN_TRY(parse_name(r, entry, &material->name));
    QN_TRY(qn_gltf_floats(r->json, color, 4, material->color));
    if (!alpha_mode || qn_json_is(alpha_mode, "OPAQUE"))
        material->color[3] = 1;
    if (r->is_quantized)
        QN_TRY(find_transforms(r, object, material));
    entry->parsed = material;
    return QN_OK;
}

qn_status qn_gltf_read_material(qn_gltf_reader *r, const qn_json_value *reference, const qn_gltf_material **material)
{
    int64_t number = -1;
    QN_TRY(qn_gltf_whole(r->json, reference, &number));
    *material = &plain;
    r->has_missing_materials |= number >= r->lists[QN_GLTF_MATERIALS].count;
    if (number < 0 || number >= r->lists[QN_GLTF_MATERIALS].count)
        return QN_OK;
    qn_gltf_entry *entry = &r->lists[QN_GLTF_MATERIALS].items[number];
    if (!entry->parsed)
        QN_TRY(parse_material(r, entry));
    *material = entry->parsed;
    return QN_OK;
}

qn_status qn_gltf_read_uv_map(const qn_gltf_reader *r, const qn_json_value *transform, qn_gltf_uv_map *map)
{
    float offset[2] = {0, 0}, scale[2] = {1, 1}, radians = 0;
    QN_TRY(qn_gltf_floats(r->json, qn_gltf_get(transform, "offset"), 2, offset));
    QN_TRY(qn_gltf_floats(r->json, qn_gltf_get(transform, "scale"), 2, scale));
    QN_TRY(qn_gltf_floats(r->json, qn_gltf_get(transform, "rotation"), 1, &radians));
    /* Every V is turned over, since glTF counts from the top. */
    const qn_sincos turn = qn_sincos_degrees(radians * (180 / QN_PI));
    *map = (qn_gltf_uv_map){{{(float)(turn.cos * scale[0]), (float)(turn.sin * scale[0])},
                             {(float)(turn.sin * scale[1]), (float)(-turn.cos * scale[1])}},
                            {offset[0], 1 - offset[1]}};
    return QN_OK;
}
