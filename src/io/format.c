/* The table of formats, and the public calls that choose from it. */
#include "io/format.h"

#include "base/text.h"
#include "io/file.h"

#include <stdio.h>

static const qn_file_format formats[] = {
    {".obj", .read = qn_read_obj, .write = qn_write_obj, .write_files = qn_write_obj_files},
    {".glb", .read = qn_read_gltf, .write_scene = qn_write_glb},
    {".gltf", .read = qn_read_gltf, .write_scene = qn_write_gltf, .write_scene_files = qn_write_gltf_files},
    {".ascii.ply", .write = qn_write_text_ply},
    {".ply", .read = qn_read_ply, .write = qn_write_ply},
    {".stl", .read = qn_read_stl, .write = qn_write_stl},
    {".geo", .read = qn_read_houdini, .write = qn_write_geo},
    {".bgeo", .read = qn_read_houdini, .write = qn_write_bgeo},
    {".svg", .read = qn_read_svg, .write = qn_write_svg},
    {".png", .write = qn_write_png},
};

/* Null after the last. */
static const qn_file_format *format_at(const qn_context *ctx, int32_t index)
{
    const qn_file_format *row =
        index < QN_COUNT_OF(formats) ? &formats[index] : &ctx->extra_formats[index - QN_COUNT_OF(formats)];
    return row->extension ? row : NULL;
}

typedef enum direction { READ, WRITE } direction;

static bool supports(const qn_file_format *row, direction way)
{
    return way == READ ? row->read != NULL : row->write || row->write_scene;
}

static bool has_extension(const char *name, const char *extension)
{
    size_t name_length = strlen(name), length = strlen(extension);
    if (name_length < length)
        return false;
    for (size_t i = 0; i < length; i++)
        if (qn_lower(name[name_length - length + i]) != extension[i])
            return false;
    return true;
}

static void explain_unknown_format(qn_context *ctx, const char *name, direction way)
{
    char known[512] = "";
    for (int32_t i = 0; format_at(ctx, i); i++) {
        size_t used = strlen(known);
        if (supports(format_at(ctx, i), way))
            (void)snprintf(known + used, sizeof known - used, "%s%s", used ? ", " : "", format_at(ctx, i)->extension);
    }
    const char *verb = way == READ ? "read" : "write", *dot = strrchr(name, '.');
    if (dot && !strpbrk(dot, "/\\"))
        qn_set_error(ctx, QN_ERROR_NOT_FOUND, "cannot %s the format '%s'; the known formats are %s", verb, dot, known);
    else
        qn_set_error(ctx, QN_ERROR_NOT_FOUND, "no extension tells which format to %s; the known formats are %s", verb,
                     known);
    qn_error_in_file(ctx, name);
}

/* Null, with the error set, if there is none. */
static const qn_file_format *find_format(qn_context *ctx, const char *name, direction way)
{
    for (int32_t i = 0; format_at(ctx, i); i++)
        if (supports(format_at(ctx, i), way) && has_extension(name, format_at(ctx, i)->extension))
            return format_at(ctx, i);
    explain_unknown_format(ctx, name, way);
    return NULL;
}

qn_status qn_read_memory(qn_context *ctx, const char *name, const void *data, size_t size, qn_snapshot **geo)
{
    QN_ENTER(ctx);
    const qn_file_format *row = find_format(ctx, name, READ);
    if (!row)
        return QN_ERROR_NOT_FOUND;
    if (qn_starts_with(data, size, "version https://git-lfs.")) {
        qn_set_error(ctx, QN_ERROR_SYNTAX,
                     "this is a Git LFS pointer; 'git lfs pull' fetches the file that it stands for");
        return qn_error_in_file(ctx, name);
    }
    return row->read(ctx, name, size ? data : "", size, geo) == QN_OK ? QN_OK : qn_error_in_file(ctx, name);
}

qn_status qn_read_file(qn_context *ctx, const char *path, qn_snapshot **geo)
{
    if (!find_format(ctx, path, READ))
        return QN_ERROR_NOT_FOUND;
    qn_file file;
    QN_TRY(qn_file_open(ctx, path, &file));
    ctx->is_reading_a_file = true;
    qn_status status = qn_read_memory(ctx, path, file.data, file.size, geo);
    ctx->is_reading_a_file = false;
    qn_file_close(ctx, &file);
    return status;
}

static qn_status find_writer(qn_context *ctx, int32_t count, const char *name, const qn_file_format **row)
{
    *row = find_format(ctx, name, WRITE);
    if (!*row)
        return QN_ERROR_NOT_FOUND;
    if (count == 1 || (count > 1 && (*row)->write_scene))
        return QN_OK;
    if (count < 1)
        qn_set_error(ctx, QN_ERROR_ARGUMENT, "a file needs at least one snapshot, not %d", count);
    else
        qn_set_error(ctx, QN_ERROR_ARGUMENT, "the format '%s' holds one geometry; .glb and .gltf hold several",
                     (*row)->extension);
    qn_error_in_file(ctx, name);
    return QN_ERROR_ARGUMENT;
}

qn_status qn_can_write_scene(qn_context *ctx, int32_t count, const char *name)
{
    const qn_file_format *row;
    return find_writer(ctx, count, name, &row);
}

qn_status qn_can_write(qn_context *ctx, const char *name)
{
    return qn_can_write_scene(ctx, 1, name);
}

static qn_status prepare_to_write(qn_context *ctx, const qn_snapshot *given, const qn_snapshot **geo)
{
    ctx->last_bake_seconds = 0;
    return qn_snapshot_expanded(ctx, given, geo);
}

qn_status qn_write_scene_sink(qn_context *ctx, const qn_named_snapshot *items, int32_t count, const char *name,
                              const qn_sink *sink)
{
    QN_ENTER(ctx);
    const qn_file_format *row;
    QN_TRY(find_writer(ctx, count, name, &row));
    if (row->write_scene)
        return row->write_scene(ctx, (qn_named_list){items, count}, name, sink) == QN_OK ? QN_OK
                                                                                         : qn_error_in_file(ctx, name);
    const qn_snapshot *geo;
    QN_TRY(prepare_to_write(ctx, items->geo, &geo));
    return row->write(ctx, geo, name, sink) == QN_OK ? QN_OK : qn_error_in_file(ctx, name);
}

qn_status qn_write_scene_file(qn_context *ctx, const qn_named_snapshot *items, int32_t count, const char *path)
{
    QN_ENTER(ctx);
    const qn_file_format *row;
    QN_TRY(find_writer(ctx, count, path, &row));
    if (row->write_scene_files)
        return row->write_scene_files(ctx, (qn_named_list){items, count}, path) == QN_OK ? QN_OK
                                                                                         : qn_error_in_file(ctx, path);
    if (row->write_files) {
        const qn_snapshot *geo;
        QN_TRY(prepare_to_write(ctx, items->geo, &geo));
        return row->write_files(ctx, geo, path);
    }
    qn_output output;
    QN_TRY(qn_output_open(ctx, path, &output));
    return qn_output_close(ctx, &output, qn_write_scene_sink(ctx, items, count, path, &output.sink));
}

qn_status qn_write_sink(qn_context *ctx, const qn_snapshot *geo, const char *name, const qn_sink *sink)
{
    return qn_write_scene_sink(ctx, &(qn_named_snapshot){.geo = geo}, 1, name, sink);
}

qn_status qn_write_file(qn_context *ctx, const qn_snapshot *geo, const char *path)
{
    return qn_write_scene_file(ctx, &(qn_named_snapshot){.geo = geo}, 1, path);
}

qn_status qn_sink_write(qn_context *ctx, const qn_sink *sink, const void *data, size_t size)
{
    const char *reason = size ? sink->write(sink->user, data, size) : NULL;
    return reason ? qn_fail(ctx, QN_ERROR_FILE, "cannot write: %s", reason) : QN_OK;
}

double qn_last_bake_seconds(const qn_context *ctx)
{
    return ctx->last_bake_seconds;
}
