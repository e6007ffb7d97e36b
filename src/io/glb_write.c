/* Binary glTF 2.0: one mesh, with a primitive per submesh over shared vertices. */
#include "base/parallel.h"
#include "io/format.h"
#include "io/glb_rules.h"
#include "io/json_write.h"
#include "io/shadable.h"
#include "quoin/bake.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "GLB is little-endian, and so is what the baker writes");

enum { GL_UNSIGNED_SHORT = 5123, GL_UNSIGNED_INT = 5125, GL_FLOAT = 5126 };
enum { GL_ARRAY_BUFFER = 34962, GL_ELEMENT_ARRAY_BUFFER = 34963 };
enum { GLB_MAGIC = 0x46546c67, GLB_JSON = 0x4e4f534a, GLB_BINARY = 0x004e4942, FILE_HEAD = 12, CHUNK_HEAD = 8 };
enum { MAX_ATTRIBUTES = 5 };

/* Attribute i is channel i, accessor i and, as far as there are streams, stream and buffer view i. The indices have
 * the view after those, and an accessor per submesh. */
typedef struct glb {
    qn_channel channels[MAX_ATTRIBUTES];
    const char *semantics[MAX_ATTRIBUTES];
    qn_glb_rule *rules[MAX_ATTRIBUTES]; /* null where the baker's values need none */
    atomic_uint met[MAX_ATTRIBUTES];
    int32_t attribute_count, stream_count;
    bool is_translucent;

    qn_bake_size size;
    qn_bake_target target; /* lies within `binary` */
    qn_bake_result result;
    char *binary;
    size_t binary_size;
} glb;

static void add_attribute(glb *file, const char *semantic, qn_channel channel, qn_glb_rule *rule)
{
    int32_t index = file->attribute_count++;
    channel.stream = QN_MIN(index, QN_MAX_STREAMS - 1);
    if (channel.stream < index)
        channel.offset = file->channels[index - 1].offset + 4 * file->channels[index - 1].components;
    file->stream_count = channel.stream + 1;
    file->channels[index] = channel;
    file->semantics[index] = semantic;
    file->rules[index] = rule;
}

static void choose_attributes(const qn_snapshot *geo, glb *file)
{
    add_attribute(file, "POSITION", (qn_channel){.attrib = "P", .components = 3}, NULL);
    add_attribute(file, "NORMAL", (qn_channel){.attrib = "N", .components = 3},
                  qn_lookup_attrib(geo, "N") ? qn_glb_unit_normal : NULL);
    if (qn_lookup_attrib(geo, "uv"))
        add_attribute(file, "TEXCOORD_0", (qn_channel){.attrib = "uv", .components = 2, .flip_v = 1}, qn_glb_finite_uv);
    const qn_field *colors = qn_lookup_attrib(geo, "Cd");
    bool has_alpha = qn_lookup_attrib(geo, "Alpha") || (colors && colors->type == QN_FLOAT4);
    if (has_alpha || colors)
        add_attribute(file, "COLOR_0", (qn_channel){.attrib = "Cd", .components = 3 + has_alpha}, qn_glb_clamped_color);
    if (qn_lookup_attrib(geo, "tangent"))
        add_attribute(file, "TANGENT", (qn_channel){.attrib = "tangent", .components = 4}, qn_glb_unit_tangent);
}

static qn_status check_file_size(qn_context *ctx, uint64_t size)
{
    if (size > UINT32_MAX)
        return qn_fail(ctx, QN_ERROR_LIMIT, "the file would be %.1f GB, which is past GLB's limit of 4 GB",
                       (double)size / (1 << 30));
    return QN_OK;
}

static qn_status lay_out_binary(qn_context *ctx, glb *file)
{
    uint64_t index_bytes = (uint64_t)file->size.index_count * (uint64_t)file->size.index_size;
    uint64_t total = (index_bytes + 3) / 4 * 4;
    for (int32_t stream = 0; stream < file->stream_count; stream++)
        total += (uint64_t)file->size.vertex_count * (uint64_t)file->size.strides[stream];
    QN_TRY(check_file_size(ctx, total));
    file->binary_size = (size_t)total;
    QN_SCRATCH(ctx, file->binary, total);
    memset(file->binary + total - 4, 0, 4); /* 16-bit indices may leave padding */

    char *next = file->binary;
    for (int32_t stream = 0; stream < file->stream_count; stream++) {
        file->target.streams[stream] =
            (qn_buffer){next, (size_t)file->size.vertex_count * (size_t)file->size.strides[stream]};
        next += file->target.streams[stream].size;
    }
    file->target.indices = (qn_buffer){next, (size_t)index_bytes};
    return QN_OK;
}

static void apply_rules(void *job, qn_chunk vertices)
{
    glb *file = job;
    for (int32_t i = 0; i < file->attribute_count; i++) {
        if (!file->rules[i])
            continue;
        const qn_channel *channel = &file->channels[i];
        float *values = (float *)file->target.streams[channel->stream].data + channel->offset / 4;
        size_t step = (size_t)file->size.strides[channel->stream] / 4;
        uint32_t met = 0;
        for (int32_t vertex = vertices.begin; vertex < vertices.end; vertex++)
            met |= file->rules[i](values + (size_t)vertex * step, channel->components);
        atomic_fetch_or(&file->met[i], met);
    }
}

static qn_status mend_values(qn_context *ctx, glb *file)
{
    QN_TRY(qn_parallel_for(ctx, file->size.vertex_count, QN_GRAIN, apply_rules, file));
    for (int32_t i = 0; i < file->attribute_count; i++) {
        const char *name = file->channels[i].attrib;
        uint32_t met = file->met[i];
        if (met & QN_GLB_NOT_FINITE)
            qn_warn(ctx, "some values of '%s' are not finite, which glTF forbids, so they were written as 0", name);
        if (met & QN_GLB_OUT_OF_RANGE)
            qn_warn(ctx, "some values of '%s' or 'Alpha' were clamped to glTF's range of 0 to 1", name);
        file->is_translucent |= (met & QN_GLB_TRANSLUCENT) != 0;
    }
    return QN_OK;
}

static qn_status bake(qn_context *ctx, qn_baker *baker, const qn_snapshot *geo, glb *file)
{
    QN_TRY(qn_baker_measure(baker, geo, &file->size));
    if (file->size.index_count == 0)
        return QN_OK;
    QN_TRY(lay_out_binary(ctx, file));
    QN_TRY(qn_baker_write(baker, geo, &file->target, &file->result));
    return mend_values(ctx, file);
}

static const char *comma(int32_t index)
{
    return index > 0 ? "," : "";
}

/* Numbers the distinct materials in `materials`. */
static qn_status describe_mesh(qn_json *json, const glb *file, qn_blobs **materials)
{
    static const int32_t gl_modes[] = {[QN_DRAW_POINTS] = 0, [QN_DRAW_LINES] = 1, [QN_DRAW_TRIANGLES] = 4};
    qn_json_print(json, ",\"meshes\":[{\"primitives\":[");
    for (int32_t part = 0; part < file->result.submesh_count; part++) {
        const qn_submesh *submesh = &file->result.submeshes[part];
        int32_t material;
        QN_TRY(qn_blobs_intern(json->ctx, materials, submesh->material, strlen(submesh->material) + 1, &material));
        qn_json_print(json, "%s{\"attributes\":{", comma(part));
        for (int32_t i = 0; i < file->attribute_count; i++)
            qn_json_print(json, "%s\"%s\":%d", comma(i), file->semantics[i], i);
        qn_json_print(json, "},\"indices\":%d,\"material\":%d,\"mode\":%d}", file->attribute_count + part, material,
                      gl_modes[submesh->mode]);
    }
    qn_json_print(json, "]}]");
    return QN_OK;
}

/* glTF's default material is a rough metal, which viewers with no environment show nearly black. */
static void describe_materials(qn_json *json, const glb *file, const qn_blobs *materials)
{
    qn_json_print(json, ",\"materials\":[");
    for (int32_t i = 0; i < materials->count; i++) {
        const char *name = qn_blob_data(materials, i);
        qn_json_print(json, "%s{\"name\":", comma(i));
        qn_json_string(json, *name ? name : "default");
        qn_json_print(json, ",\"pbrMetallicRoughness\":{\"metallicFactor\":0,\"roughnessFactor\":0.6}%s}",
                      file->is_translucent ? ",\"alphaMode\":\"BLEND\"" : "");
    }
    qn_json_print(json, "]");
}

static void describe_accessors(qn_json *json, const glb *file)
{
    qn_json_print(json, ",\"accessors\":[");
    for (int32_t i = 0; i < file->attribute_count; i++) {
        const qn_channel *channel = &file->channels[i];
        qn_json_print(
            json, "%s{\"bufferView\":%d,\"byteOffset\":%d,\"componentType\":%d,\"count\":%d,\"type\":\"VEC%d\"",
            comma(i), channel->stream, channel->offset, GL_FLOAT, file->size.vertex_count, channel->components);
        if (i == 0) {
            qn_json_print(json, ",\"min\":");
            qn_json_floats(json, file->result.bounds.min, 3);
            qn_json_print(json, ",\"max\":");
            qn_json_floats(json, file->result.bounds.max, 3);
        }
        qn_json_print(json, "}");
    }
    for (int32_t part = 0; part < file->result.submesh_count; part++) {
        qn_range indices = file->result.submeshes[part].indices;
        qn_json_print(json,
                      ",{\"bufferView\":%d,\"byteOffset\":%zu,\"componentType\":%d,\"count\":%d,\"type\":\"SCALAR\"}",
                      file->stream_count, (size_t)indices.begin * (size_t)file->size.index_size,
                      file->size.index_size == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT, indices.end - indices.begin);
    }
    qn_json_print(json, "]");
}

/* Leaves the object open. */
static void describe_view(qn_json *json, const glb *file, qn_buffer view, int32_t target)
{
    qn_json_print(json, "{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu,\"target\":%d",
                  (size_t)((char *)view.data - file->binary), view.size, target);
}

static void describe_buffer(qn_json *json, const glb *file)
{
    qn_json_print(json, ",\"bufferViews\":[");
    for (int32_t stream = 0; stream < file->stream_count; stream++) {
        describe_view(json, file, file->target.streams[stream], GL_ARRAY_BUFFER);
        qn_json_print(json, ",\"byteStride\":%d},", file->size.strides[stream]);
    }
    describe_view(json, file, file->target.indices, GL_ELEMENT_ARRAY_BUFFER);
    qn_json_print(json, "}],\"buffers\":[{\"byteLength\":%zu}]", file->binary_size);
}

static qn_status describe(qn_json *json, const glb *file)
{
    qn_json_print(json, "{\"asset\":{\"version\":\"2.0\",\"generator\":\"Quoin " QN_VERSION "\"},\"scene\":0,");
    /* glTF allows no empty array, mesh or buffer, so with nothing to draw there is only a bare node. */
    qn_json_print(json, "\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{%s}]", file->binary ? "\"mesh\":0" : "");
    if (file->binary) {
        QN_OWNED qn_blobs *materials = NULL;
        QN_TRY(qn_blobs_create(json->ctx, &materials));
        QN_TRY(describe_mesh(json, file, &materials));
        describe_materials(json, file, materials);
        describe_accessors(json, file);
        describe_buffer(json, file);
    }
    qn_json_print(json, "}%*s", (int)(3 - json->size % 4), ""); /* a chunk is whole words */
    return json->status;
}

static qn_status send_chunk(qn_context *ctx, const qn_sink *sink, uint32_t type, const void *data, size_t size)
{
    QN_TRY(qn_sink_write(ctx, sink, (uint32_t[]){(uint32_t)size, type}, CHUNK_HEAD));
    return qn_sink_write(ctx, sink, data, size);
}

static qn_status send_file(qn_context *ctx, const qn_sink *sink, const qn_json *json, const glb *file)
{
    uint64_t size = (uint64_t)json->size + FILE_HEAD + CHUNK_HEAD + file->binary_size + (file->binary ? CHUNK_HEAD : 0);
    QN_TRY(check_file_size(ctx, size));
    QN_TRY(qn_sink_write(ctx, sink, (uint32_t[]){GLB_MAGIC, 2, (uint32_t)size}, FILE_HEAD));
    QN_TRY(send_chunk(ctx, sink, GLB_JSON, json->text, json->size));
    return file->binary ? send_chunk(ctx, sink, GLB_BINARY, file->binary, file->binary_size) : QN_OK;
}

qn_status qn_write_glb(qn_context *ctx, const qn_snapshot *geo, const char *name, const qn_sink *sink)
{
    (void)name;
    double start = qn_seconds();
    QN_OWNED qn_snapshot *shadable = NULL;
    QN_TRY(qn_make_shadable(ctx, geo, &shadable));
    glb file = {0};
    choose_attributes(shadable, &file);
    qn_baker_def def = {.channels = file.channels, .channel_count = file.attribute_count, .loose_points = 1};
    qn_baker *baker;
    QN_TRY(qn_baker_create(ctx, &def, &baker));
    qn_status status = bake(ctx, baker, shadable, &file);
    ctx->last_bake_seconds = qn_seconds() - start;

    qn_json json = {.ctx = ctx};
    if (status == QN_OK)
        status = describe(&json, &file);
    if (status == QN_OK)
        status = send_file(ctx, sink, &json, &file);
    qn_release(json.text);
    qn_baker_destroy(baker);
    return status;
}
