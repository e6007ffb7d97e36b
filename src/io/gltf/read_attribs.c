/* The attributes of a primitive's vertices, and what its material adds to them. */
#include "base/parallel.h"
#include "io/gltf/reader.h"

#include <stdio.h>

typedef struct vertices {
    qn_gltf_reader *r;
    const qn_gltf_material *material;
    int32_t count; /* in the file */
    qn_gltf_picks picks;
    qn_snapshot *geo;
} vertices;

typedef struct adjust_job {
    qn_column *values;
    const void *by;
} adjust_job;

static void map_uvs(void *user, qn_chunk chunk)
{
    const adjust_job *job = user;
    const qn_gltf_uv_map map = *(const qn_gltf_uv_map *)job->by;
    float *uv = qn_column_at(job->values, chunk.begin);
    for (int32_t i = chunk.begin; i < chunk.end; i++, uv += 2) {
        float u = uv[0], v = uv[1];
        for (int32_t k = 0; k < 2; k++)
            uv[k] = u * map.axes[0][k] + v * map.axes[1][k] + map.origin[k];
    }
}

static void multiply(void *user, qn_chunk chunk)
{
    const adjust_job *job = user;
    const float *factors = job->by;
    float *value = qn_column_at(job->values, chunk.begin);
    for (int32_t i = chunk.begin, width = job->values->stride / 4; i < chunk.end; i++)
        for (int32_t k = 0; k < width; k++)
            *value++ *= factors[k];
}

static void make_unit(void *values, qn_chunk chunk)
{
    for (int32_t i = chunk.begin; i < chunk.end; i++) {
        qn_vec3 *vector = qn_column_at(values, i);
        *vector = qn_dvec3_unit(qn_dvec3_of(*vector));
    }
}

static bool are_ones(const float *values, int32_t count)
{
    while (count > 0 && *values == 1)
        count--, values++;
    return count == 0;
}

static qn_status add_points(const vertices *v, qn_attrib_def def, const qn_gltf_accessor *from, int32_t first,
                            qn_column **values)
{
    qn_field *attrib;
    QN_TRY(qn_add_attrib(v->r->ctx, v->geo, &def, &attrib));
    *values = attrib->values;
    return qn_gltf_gather(v->r->ctx, from, v->picks, first, def.type, attrib->values->data);
}

static qn_status read_key(const vertices *v, const qn_json_value *key, int32_t components,
                          const qn_gltf_accessor **accessor)
{
    return qn_gltf_read_shaped(v->r, key + 1, qn_quote_word(qn_gltf_word(key)).text, components, v->count, accessor);
}

static qn_status read_directions(const vertices *v, const qn_json_value *key, const char *name, qn_type type)
{
    const qn_gltf_accessor *from;
    qn_column *values;
    QN_TRY(read_key(v, key, qn_type_components(type), &from));
    QN_TRY(add_points(v, (qn_attrib_def){.name = name, .type = type}, from, 0, &values));
    if (from->storage == QN_GLTF_FLOAT32)
        return QN_OK;
    return qn_parallel_for(v->r->ctx, values->count, QN_GRAIN, make_unit, values);
}

/* The number after `stem`, or -1 if the key is not of that form. */
static int32_t set_of(const qn_json_value *key, const char *stem)
{
    int32_t set = 0, digits = key->size - (int32_t)strlen(stem);
    if (!qn_gltf_starts(key, stem) || digits < 1 || digits > 4)
        return -1;
    for (const char *c = key->text + strlen(stem); digits > 0; c++, digits--) {
        if (!qn_is_digit(*c))
            return -1;
        set = 10 * set + (*c - '0');
    }
    return set;
}

typedef struct set_name {
    char text[24];
} set_name;

/* As in Houdini: uv, uv2, uv3. */
static set_name name_of_set(const char *stem, int32_t set)
{
    set_name name;
    (void)snprintf(name.text, sizeof name.text, "%s%.0d", stem, set > 0 ? set + 1 : 0);
    return name;
}

/* A texture's transform belongs to the material, but where coordinates are quantised it is also their scale. */
static qn_status read_uvs(const vertices *v, const qn_json_value *key, int32_t set)
{
    const qn_gltf_accessor *from;
    qn_column *values;
    qn_gltf_uv_map map;
    QN_TRY(read_key(v, key, 2, &from));
    bool is_quantized = from->storage != QN_GLTF_FLOAT32 && set < QN_GLTF_MAPPED_SETS;
    QN_TRY(qn_gltf_read_uv_map(v->r, is_quantized ? v->material->transforms[set] : NULL, &map));
    QN_TRY(add_points(v, (qn_attrib_def){.name = name_of_set("uv", set).text, .type = QN_FLOAT2}, from, 0, &values));
    return qn_parallel_for(v->r->ctx, values->count, 4 * QN_GRAIN, map_uvs, &(adjust_job){values, &map});
}

static qn_status read_colors(const vertices *v, const qn_json_value *key, int32_t set)
{
    static const float opaque = 1;
    const set_name color = name_of_set("Cd", set), alpha = name_of_set("Alpha", set);
    const qn_gltf_accessor *from;
    qn_column *values;
    QN_TRY(read_key(v, key, 0, &from));
    QN_TRY(read_key(v, key, from->rows == 4 ? 4 : 3, &from));
    QN_TRY(add_points(v, (qn_attrib_def){.name = color.text, .type = QN_FLOAT3, .meaning = QN_MEANING_COLOR}, from, 0,
                      &values));
    if (from->rows == 3)
        return QN_OK;
    const qn_attrib_def def = {.name = alpha.text, .type = QN_FLOAT, .initial = {.type = QN_FLOAT, .data = &opaque}};
    QN_TRY(add_points(v, def, from, 3, &values));
    if (are_ones(values->data, values->count))
        qn_remove_attribs_named(v->geo, alpha.text);
    return QN_OK;
}

/* Without its underscore, and in lower case if it has only capitals, as other programs write them. It stays as it is
 * where that would give a name that is taken. */
static qn_status name_custom(const vertices *v, const qn_json_value *key, const char **name)
{
    static const char *const taken[] = {"", "N", "uv", "Cd", "Alpha", "tangent", "name", "material", "transform"};
    char *whole, *bare;
    QN_TRY(qn_gltf_text(v->r->json, key, &v->r->ctx->scratch, &whole));
    QN_TRY(qn_gltf_text(v->r->json, key, &v->r->ctx->scratch, &bare));
    bare++;
    if (!v->r->is_ours && !strpbrk(bare, "abcdefghijklmnopqrstuvwxyz"))
        for (char *c = bare; *c; c++)
            *c = qn_lower(*c);
    *name = qn_lookup_attrib(v->geo, bare) ? whole : bare;
    for (int32_t i = 0; i < QN_COUNT_OF(taken); i++)
        *name = strcmp(taken[i], bare) == 0 ? whole : *name;
    return QN_OK;
}

qn_status qn_gltf_read_custom(qn_gltf_reader *r, const qn_json_value *key, int32_t count, qn_gltf_picks picks,
                              qn_snapshot *geo)
{
    QN_SCRATCH_SCOPE(r->ctx);
    const vertices v = {.r = r, .count = count, .picks = picks, .geo = geo};
    const qn_gltf_accessor *from;
    qn_attrib_def def = {0};
    if (!qn_gltf_starts(key, "_"))
        return QN_OK;
    QN_TRY(read_key(&v, key, 0, &from));
    QN_TRY(name_custom(&v, key, &def.name));
    bool is_whole = from->storage != QN_GLTF_FLOAT32 && !from->is_normalized;
    def.type = from->columns > 1 ? QN_FLOATS | QN_SQUARE : is_whole ? QN_INTS : QN_FLOATS;
    def.type |= (qn_type)(from->rows * from->columns);
    return add_points(&v, def, from, 0, &(qn_column *){NULL});
}

static qn_status read_standard(const vertices *v, const qn_json_value *key)
{
    int32_t uv_set = set_of(key, "TEXCOORD_"), color_set = set_of(key, "COLOR_");
    if (qn_json_is(key, "NORMAL"))
        return read_directions(v, key, "N", QN_FLOAT3);
    if (qn_json_is(key, "TANGENT"))
        return read_directions(v, key, "tangent", QN_FLOAT4);
    if (uv_set >= 0)
        return read_uvs(v, key, uv_set);
    if (color_set >= 0)
        return read_colors(v, key, color_set);
    bool is_of_skin = qn_gltf_starts(key, "JOINTS_") || qn_gltf_starts(key, "WEIGHTS_");
    if (!qn_gltf_starts(key, "_") && !qn_json_is(key, "POSITION") && !(is_of_skin && v->r->lists[QN_GLTF_SKINS].count))
        v->r->unknown_attrib = key;
    return QN_OK;
}

static qn_status add_constant(qn_context *ctx, qn_snapshot *geo, qn_domain domain, const char *name, qn_value value)
{
    qn_field *attrib;
    int32_t element[QN_MAX_COMPONENTS];
    QN_TRY(qn_add_attrib(ctx, geo, &(qn_attrib_def){.name = name, .domain = domain, .type = value.type}, &attrib));
    QN_TRY(qn_attrib_encode(ctx, attrib, &value, element));
    qn_parallel_fill(ctx, attrib->values->data, element, (size_t)attrib->values->stride, attrib->values->count);
    return QN_OK;
}

qn_status qn_gltf_add_label(qn_context *ctx, qn_snapshot *geo, qn_domain domain, const char *name, const char *label)
{
    return label[0] ? add_constant(ctx, geo, domain, name, (qn_value){.type = QN_STRING, .data = label}) : QN_OK;
}

/* glTF draws the product of a material's colour and a vertex's. */
static qn_status tint(const vertices *v, const char *name, qn_type type, const float *factors)
{
    const qn_field *own = qn_lookup_attrib(v->geo, name);
    if (are_ones(factors, qn_type_components(type)))
        return QN_OK;
    if (own)
        return qn_parallel_for(v->r->ctx, own->values->count, QN_GRAIN, multiply, &(adjust_job){own->values, factors});
    return add_constant(v->r->ctx, v->geo, v->geo->topology->prim_count > 0 ? QN_PRIM : QN_POINT, name,
                        (qn_value){.type = type, .data = factors});
}

qn_status qn_gltf_read_attribs(qn_gltf_reader *r, const qn_json_value *primitive, int32_t count, qn_gltf_picks picks,
                               qn_snapshot *geo)
{
    vertices v = {.r = r, .count = count, .picks = picks, .geo = geo};
    QN_TRY(qn_gltf_read_material(r, qn_gltf_get(primitive, "material"), &v.material));
    const qn_json_value *attributes = qn_gltf_get(primitive, "attributes");
    QN_GLTF_KEYS(key, attributes)
        QN_TRY(read_standard(&v, key));
    QN_GLTF_KEYS(key, attributes)
        QN_TRY(qn_gltf_read_custom(r, key, count, picks, geo));
    QN_TRY(tint(&v, "Cd", QN_FLOAT3, v.material->color));
    QN_TRY(tint(&v, "Alpha", QN_FLOAT, v.material->color + 3));
    return qn_gltf_add_label(r->ctx, geo, geo->topology->prim_count > 0 ? QN_PRIM : QN_DETAIL, "material",
                             v.material->name);
}
