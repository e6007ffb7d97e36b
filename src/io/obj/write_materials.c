/* The MTL file beside an OBJ file. Its first line holds a checksum of the rest, which tells a file that may be replaced
 * from one that someone has put work into. */
#include "base/path.h"
#include "base/random.h"
#include "io/disk.h"
#include "io/obj/writer.h"

#include <stdio.h>

#define BANNER QN_OBJ_BANNER ", checksum "
enum { HEAD_SIZE = sizeof BANNER + 16, ENTRY_SIZE = 32 + 4 * QN_NUMBER_ROOM, PRIMS_PER_CHECK = 1 << 16 };

typedef struct material {
    float rgba[4];
    bool is_used, varies;
} material;

static void print_head(char head[HEAD_SIZE + 1], const char *body, size_t size)
{
    (void)snprintf(head, HEAD_SIZE + 1, BANNER "%016llx\n", (unsigned long long)qn_hash_bytes(body, size, 0));
}

static qn_status compare_checksum(qn_context *ctx, qn_disk_file file, uint64_t size, bool *matches)
{
    QN_SCRATCH_SCOPE(ctx);
    char head[HEAD_SIZE + 1], expected[HEAD_SIZE + 1], *body;
    if (size < HEAD_SIZE || size > INT32_MAX || !qn_disk_read_at(file, 0, head, HEAD_SIZE) ||
        !qn_starts_with(head, HEAD_SIZE, BANNER))
        return QN_OK;
    size_t body_size = (size_t)size - HEAD_SIZE;
    QN_SCRATCH(ctx, body, body_size);
    if (!qn_disk_read_at(file, HEAD_SIZE, body, body_size))
        return QN_OK;
    print_head(expected, body, body_size);
    *matches = memcmp(head, expected, HEAD_SIZE) == 0;
    return QN_OK;
}

static qn_status check_replaceable(qn_context *ctx, const char *path, bool *replaceable)
{
    qn_disk_file file;
    uint64_t size;
    *replaceable = qn_disk_stamp(path) == 0;
    if (*replaceable || qn_disk_is_special(path) || qn_disk_open(path, &file, &size))
        return QN_OK;
    qn_status status = compare_checksum(ctx, file, size, replaceable);
    qn_disk_close(file);
    return status;
}

/* Overwrites `to` with a primitive's value. Returns false if the attribute is of a kind that has none. */
static bool read_value(const qn_field *attrib, qn_type type, int32_t prim, float *to)
{
    if (!attrib || attrib->type != type || (attrib->domain != QN_PRIM && attrib->domain != QN_DETAIL))
        return !attrib;
    memcpy(to, qn_column_at(attrib->values, attrib->domain == QN_PRIM ? prim : 0), (size_t)qn_type_stride(type));
    return true;
}

/* Gives each material the colour that all of its primitives have, or else white. */
static qn_status find_colors(qn_context *ctx, const qn_snapshot *geo, const qn_field *names, material *materials,
                             bool *holds_all)
{
    static const float white[4] = {1, 1, 1, 1};
    const qn_field *color = qn_lookup_attrib(geo, "Cd"), *alpha = qn_lookup_attrib(geo, "Alpha");
    const int32_t *numbers = names->values->data;
    *holds_all = true;
    for (int32_t prim = 0; prim < geo->topology->prim_count; prim++) {
        if (prim % PRIMS_PER_CHECK == 0)
            QN_TRY(qn_check_budget(ctx));
        int32_t number = numbers[names->domain == QN_PRIM ? prim : 0];
        material *m = &materials[number];
        float rgba[4] = {1, 1, 1, 1};
        *holds_all &= read_value(color, QN_FLOAT3, prim, rgba);
        *holds_all &= read_value(alpha, QN_FLOAT, prim, rgba + 3);
        bool has_name = qn_blob_size(names->blobs, number) > 1;
        if (m->is_used || !has_name)
            m->varies |= memcmp((const char *)rgba, (const char *)(has_name ? m->rgba : white), sizeof rgba) != 0;
        memcpy(m->rgba, m->varies ? white : rgba, sizeof rgba);
        m->is_used = has_name;
        *holds_all &= !m->varies;
    }
    return QN_OK;
}

static char *print_line(char *to, const char *keyword, const float *numbers, int32_t count)
{
    while (*keyword)
        *to++ = *keyword++;
    for (int32_t i = 0; i < count; i++) {
        *to++ = ' ';
        to = qn_print_float(to, numbers[i]);
    }
    return to;
}

static qn_status print_materials(qn_context *ctx, const qn_blobs *names, const material *materials, qn_obj_library *out)
{
    QN_SCRATCH(ctx, out->text, HEAD_SIZE + names->offsets[names->count] + (size_t)names->count * ENTRY_SIZE);
    char *body = out->text + HEAD_SIZE, *to = body, head[HEAD_SIZE + 1];
    for (int32_t i = 0; i < names->count; i++) {
        if (!materials[i].is_used)
            continue;
        to = print_line(to, "\nnewmtl ", NULL, 0);
        to = qn_obj_print_name(to, qn_blob_data(names, i), true, &(bool){false});
        to = print_line(to, "\nKd", materials[i].rgba, 3);
        to = print_line(to, "\nd", materials[i].rgba + 3, 1);
        *to++ = '\n';
    }
    print_head(head, body, (size_t)(to - body));
    memcpy(out->text, head, HEAD_SIZE);
    out->size = to > body ? (size_t)(to - out->text) : 0;
    return QN_OK;
}

/* The file gets the name that the `mtllib` line can hold. */
static qn_status name_library(qn_context *ctx, const char *obj_path, qn_obj_library *library)
{
    size_t folder = qn_folder_size(obj_path), size = strlen(obj_path) + 1;
    char *wanted;
    QN_SCRATCH(ctx, wanted, size);
    QN_SCRATCH(ctx, library->path, size);
    memcpy(wanted, obj_path, size);
    memcpy(wanted + size - sizeof "mtl", "mtl", sizeof "mtl");
    for (char *odd = wanted + folder; (odd = strpbrk(odd, "\\:"));)
        *odd = '_';
    memcpy(library->path, obj_path, folder);
    *qn_obj_print_name(library->path + folder, wanted + folder, true, &(bool){false}) = '\0';
    library->name = library->path + folder;
    return QN_OK;
}

qn_status qn_obj_make_library(qn_context *ctx, const qn_snapshot *geo, const char *obj_path, qn_obj_library *library)
{
    const qn_field *names = qn_obj_find_strings(geo, "material");
    if (!names)
        return QN_OK;
    material *materials;
    bool holds_colors, replaceable;
    QN_SCRATCH_ZEROS(ctx, materials, names->blobs->count);
    QN_TRY(find_colors(ctx, geo, names, materials, &holds_colors));
    QN_TRY(print_materials(ctx, names->blobs, materials, library));
    if (library->size == 0)
        return QN_OK;
    QN_TRY(name_library(ctx, obj_path, library));
    QN_TRY(check_replaceable(ctx, library->path, &replaceable));
    library->holds_colors = holds_colors && replaceable;
    if (!replaceable) {
        library->size = 0;
        qn_warn(ctx, "%s: kept '%s' as it is, since it was made or changed by something else", obj_path, library->name);
    }
    return QN_OK;
}
