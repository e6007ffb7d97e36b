/* Finds the values for each channel, and works out what mirroring and flipping do to them. */
#include "bake/sources.h"

#include "base/random.h"
#include "geo/adjacency.h"
#include "geo/normals.h"

static qn_part column_part(const qn_column *column, qn_domain domain, qn_type type, qn_meaning meaning)
{
    return (qn_part){.data = column->data,
                     .column = column,
                     .stride = column->stride,
                     .stamp = {column->version, domain, type, meaning, true}};
}

static qn_part constant_part(const float value[4], qn_type type, qn_meaning meaning)
{
    return (qn_part){.data = (const char *)value,
                     .stamp = {qn_hash_bytes(value, 4 * sizeof *value, 0), QN_DETAIL, type, meaning, false}};
}

static qn_status missing_part(qn_context *ctx, const qn_snapshot *geo, const char *name, bool loose, qn_part *part)
{
    static const float zero[4] = {0}, one[4] = {1, 1, 1, 1}, up[4] = {0, 1, 0, 0};
    if (strcmp(name, "Cd") == 0) {
        *part = constant_part(one, QN_FLOAT3, QN_MEANING_COLOR);
    } else if (strcmp(name, "Alpha") == 0) {
        *part = constant_part(one, QN_FLOAT, QN_MEANING_NONE);
    } else if (strcmp(name, "N") != 0) {
        *part = constant_part(zero, QN_FLOAT, QN_MEANING_NONE);
    } else if (loose || geo->topology->prim_count == 0) {
        *part = constant_part(up, QN_FLOAT3, QN_MEANING_NORMAL);
    } else {
        const qn_shading_normals *normals;
        QN_TRY(qn_default_normals(ctx, geo, &normals));
        *part = column_part(normals->values, normals->domain, QN_FLOAT3, QN_MEANING_NORMAL);
    }
    return QN_OK;
}

static const qn_field *find_either(const qn_snapshot *geo, const char *name, qn_domain first, qn_domain second)
{
    const qn_field *attrib = qn_table_find(&geo->attribs, first, name);
    return attrib ? attrib : qn_table_find(&geo->attribs, second, name);
}

static qn_status find_part(qn_context *ctx, const qn_snapshot *geo, const char *name, bool loose, qn_part *part)
{
    const qn_field *reachable = loose ? find_either(geo, name, QN_POINT, QN_DETAIL) : qn_lookup_attrib(geo, name);
    const qn_field *attrib = loose && !reachable ? qn_lookup_attrib(geo, name) : reachable;
    if (!attrib)
        return missing_part(ctx, geo, name, loose, part);
    if (qn_type_uses_blobs(attrib->type))
        return qn_fail(ctx, QN_ERROR_ARGUMENT,
                       "cannot bake the %s attribute '%s': it is a %s, and a vertex holds only floats and ints",
                       qn_domain_name(attrib->domain), name, qn_type_text(attrib->type).text);
    *part = reachable ? column_part(attrib->values, attrib->domain, attrib->type, attrib->meaning)
                      : constant_part(attrib->initial.floats, attrib->type, attrib->meaning);
    return QN_OK;
}

static bool mirror_negates(const qn_stamp *source, int32_t axis, int32_t component)
{
    int32_t columns = source->type == QN_MATRIX3 ? 3 : 4;
    switch (source->meaning) {
    case QN_MEANING_POSITION:
    case QN_MEANING_DIRECTION:
    case QN_MEANING_NORMAL:
        return component == axis;
    case QN_MEANING_TANGENT:
        return component == axis || component == 3;
    case QN_MEANING_QUATERNION:
        return component != axis && component != 3;
    case QN_MEANING_TRANSFORM:
        return (component / columns == axis) != (component % columns == axis);
    default:
        return false;
    }
}

static void aim_part(qn_part *part, const qn_channel *channel, qn_handedness handedness)
{
    int32_t axis = qn_mirrored_axis(handedness);
    int32_t present = QN_MIN(channel->components, qn_type_components(part->stamp.type));
    for (int32_t i = 0; i < present; i++) {
        part->keep[i] = -1;
        part->scale[i] = axis >= 0 && mirror_negates(&part->stamp, axis, i) ? -1 : 1;
    }
    if (channel->flip_v && channel->components > 1) {
        part->scale[1] = -part->scale[1];
        part->bias[1] = 1;
    }
    part->format = channel->format;
    part->components = channel->components;
    part->stream = channel->stream;
    part->offset = channel->offset;
}

static qn_status bind_channel(qn_context *ctx, qn_channel channel, qn_handedness handedness, bool loose,
                              qn_sources *sources)
{
    qn_part *part = &sources->parts[sources->part_count++];
    QN_TRY(find_part(ctx, sources->geo, channel.attrib, loose, part));
    bool lacks_alpha =
        channel.components == 4 && part->stamp.meaning == QN_MEANING_COLOR && part->stamp.type == QN_FLOAT3;
    channel.components -= lacks_alpha;
    aim_part(part, &channel, handedness);
    if (!lacks_alpha)
        return QN_OK;

    qn_part *alpha = &sources->parts[sources->part_count++];
    QN_TRY(find_part(ctx, sources->geo, "Alpha", loose, alpha));
    channel.components = 1;
    channel.offset += 3 * qn_format_size(channel.format);
    aim_part(alpha, &channel, QN_RIGHT_HANDED);
    return QN_OK;
}

static qn_status bind_channels(qn_context *ctx, const qn_vertex_format *format, bool loose, qn_sources *sources)
{
    for (int32_t i = 0; i < format->channel_count; i++)
        QN_TRY(bind_channel(ctx, format->channels[i], format->handedness, loose, sources));
    return QN_OK;
}

static void add_keys(qn_sources *sources, qn_domain domain)
{
    for (int32_t i = 0; i < sources->corner_part_count; i++) {
        const qn_part *part = &sources->parts[i];
        if (part->stamp.domain != domain)
            continue;
        uint32_t lanes = qn_i4_bits(part->keep);
        bool copies = part->format == QN_FLOAT32 && (part->stamp.type & QN_FLOATS);
        sources->keys[sources->key_count++] =
            (qn_key){part->data, part, (size_t)part->stride, lanes, copies ? lanes & qn_i4_bits(part->bias == 0) : 0};
    }
}

static const qn_field *find_material(qn_context *ctx, const qn_snapshot *geo)
{
    const qn_field *material = find_either(geo, "material", QN_PRIM, QN_DETAIL);
    if (!material || material->type == QN_STRING)
        return material;
    qn_warn(ctx, "the attribute 'material' makes no submeshes: its type is %s, not string",
            qn_type_text(material->type).text);
    return NULL;
}

qn_status qn_sources_bind(qn_context *ctx, const qn_vertex_format *format, const qn_snapshot *geo, qn_sources *sources)
{
    sources->geo = geo;
    sources->topology = geo->topology;
    sources->material = find_material(ctx, geo);
    sources->vertex_prims = NULL;
    sources->part_count = sources->key_count = 0;

    QN_TRY(bind_channels(ctx, format, false, sources));
    sources->corner_part_count = sources->part_count;
    if (qn_bakes_loose_points(format, geo->topology))
        QN_TRY(bind_channels(ctx, format, true, sources));

    add_keys(sources, QN_PRIM);
    sources->prim_key_count = sources->key_count;
    add_keys(sources, QN_VERTEX);
    if (sources->prim_key_count > 0)
        QN_TRY(qn_vertex_prims(ctx, geo, &sources->vertex_prims));
    return qn_snapshot_triangles(ctx, geo, &sources->triangles);
}
