/* Chooses the elements and properties that stand for a snapshot in PLY. */
#include "base/map.h"
#include "base/parallel.h"
#include "io/losses.h"
#include "io/ply/writer.h"
#include "io/srgb.h"

enum { POINTS, FACES, EDGES, POLYLINES, DETAIL, FIRST_TABLE };
enum { LONGEST_STEM = 32, MOST_COLUMNS_OF_ONE = QN_MAX_COMPONENTS + 3 };

typedef struct planner {
    qn_context *ctx;
    const qn_snapshot *geo;
    qn_ply_layout *layout;
    const int32_t *rows[FIRST_TABLE]; /* the primitive of each face, edge and polyline */
    qn_map taken;                     /* names of properties, in the scope of a block */
} planner;

static void release_planner(planner *p)
{
    qn_release(p->taken.entries);
}

static int32_t block_of(qn_domain domain)
{
    return domain == QN_POINT ? POINTS : domain == QN_DETAIL ? DETAIL : FACES;
}

static qn_ply_name name_of(const char *text)
{
    return qn_ply_part_name(text, 0, 1);
}

static void append(planner *p, int32_t block, qn_ply_column column)
{
    qn_ply_block *to = &p->layout->blocks[block];
    column.rows = block < FIRST_TABLE && !column.rows ? p->rows[block] : column.rows;
    for (int32_t i = 0; column.offsets && i < to->count; i++) {
        int32_t row = column.rows ? column.rows[i] : i;
        column.longest = QN_MAX(column.longest, (column.offsets[row + 1] - column.offsets[row]) * column.width);
    }
    to->columns[to->column_count++] = column;
}

static void add_column(planner *p, qn_domain domain, qn_ply_column column)
{
    append(p, block_of(domain), column);
    if (domain == QN_PRIM)
        append(p, EDGES, column);
    if (block_of(domain) == FACES)
        append(p, POLYLINES, column);
}

/* Polylines are written whole, and again as the edges that other programs know. */
static qn_status split_polylines(planner *p)
{
    const qn_topology *t = p->geo->topology;
    qn_ply_block *faces = &p->layout->blocks[FACES], *edges = &p->layout->blocks[EDGES];
    qn_ply_block *polylines = &p->layout->blocks[POLYLINES];
    int32_t *face_rows, *polyline_rows, *edge_rows, *firsts;
    QN_SCRATCH(p->ctx, polyline_rows, t->prim_count);
    QN_SCRATCH(p->ctx, face_rows, t->prim_count);
    QN_SCRATCH(p->ctx, edge_rows, t->vertex_count);
    QN_SCRATCH(p->ctx, firsts, t->vertex_count);
    faces->count = 0;
    for (int32_t prim = 0; prim < t->prim_count; prim++) {
        if (t->open[prim])
            polyline_rows[polylines->count++] = prim;
        else
            face_rows[faces->count++] = prim;
        for (int32_t vertex = t->offsets[prim]; t->open[prim] && vertex + 1 < t->offsets[prim + 1]; vertex++) {
            firsts[edges->count] = vertex;
            edge_rows[edges->count++] = prim;
        }
    }
    p->rows[FACES] = face_rows;
    p->rows[POLYLINES] = polyline_rows;
    p->rows[EDGES] = edge_rows;
    for (int32_t end = 0; end < 2; end++)
        append(p, EDGES,
               (qn_ply_column){name_of(end ? "vertex2" : "vertex1"), QN_PLY_INTS, 1, t->vertex_points + end,
                               .rows = firsts});
    return QN_OK;
}

static qn_status reserve_names(planner *p)
{
    static const char *const structural[] = {"vertex_indices", "vertex_index", "vertex_indexes", "vertices",
                                             "vertex1",        "vertex2",      "texcoord"};
    int32_t most = FIRST_TABLE * (3 * QN_PLY_CUSTOM_COUNT + QN_COUNT_OF(structural));
    QN_TRY(qn_map_reserve(p->ctx, &p->taken, most + p->geo->attribs.count * (QN_MAX_COMPONENTS + 1)));
    for (int32_t block = 0; block < FIRST_TABLE; block++) {
        for (const qn_ply_custom *custom = qn_ply_customs; custom < qn_ply_customs + QN_PLY_CUSTOM_COUNT; custom++)
            for (int32_t i = 0; i < custom->count; i++)
                qn_map_put(&p->taken, qn_ply_key(block, qn_word_of(custom->properties[i])));
        for (int32_t i = 0; i < QN_COUNT_OF(structural); i++)
            qn_map_put(&p->taken, qn_ply_key(block, qn_word_of(structural[i])));
    }
    return QN_OK;
}

/* Takes the names of all its parts, if none is taken yet. */
static bool claim(planner *p, const qn_field *attrib, const char *property)
{
    uint64_t keys[QN_MAX_COMPONENTS];
    int32_t count = qn_ply_part_count(attrib->domain, attrib->type);
    for (int32_t i = 0; i < count; i++) {
        keys[i] = qn_ply_key(block_of(attrib->domain), qn_word_of(qn_ply_part_name(property, i, count).text));
        if (qn_map_find(&p->taken, keys[i]))
            return false;
    }
    for (int32_t i = 0; i < count; i++)
        qn_map_put(&p->taken, keys[i]);
    return true;
}

/* A short name of letters, digits and `_`, which any reader takes. */
static qn_ply_name choose_property(planner *p, const qn_field *attrib)
{
    qn_ply_name stem = {0};
    for (int32_t i = 0; i < LONGEST_STEM && attrib->name[i]; i++) {
        char c = (char)(qn_ply_spells_end(attrib->name + i) ? '_' : attrib->name[i]);
        stem.text[i] = (char)(qn_is_digit(c) || qn_is_letter(c) ? c : '_');
    }
    qn_ply_name name = stem;
    for (int32_t number = 1; !claim(p, attrib, name.text); number++)
        name = qn_ply_part_name(stem.text, number, 2);
    return name;
}

/* Lists the strings or arrays that are in use, in that order, and lends each element's row. */
static qn_status add_table(planner *p, const qn_field *attrib, const char *property, const void **values)
{
    const qn_blobs *blobs = attrib->blobs;
    const int32_t *numbers = attrib->values->data;
    size_t item_size = attrib->type & QN_TEXT ? 1 : 4, most = blobs->offsets[blobs->count] / item_size;
    QN_TRY(qn_check_count(p->ctx, (double)most, "items of strings or arrays"));
    int32_t *rows, *blob_rows, *offsets, count = 0;
    char *items;
    QN_SCRATCH(p->ctx, rows, attrib->values->count);
    QN_SCRATCH_ZEROS(p->ctx, blob_rows, blobs->count);
    QN_SCRATCH_ZEROS(p->ctx, offsets, (size_t)blobs->count + 1);
    QN_SCRATCH(p->ctx, items, most * item_size);
    for (int32_t i = 0; i < attrib->values->count; i++) {
        size_t size = qn_blob_size(blobs, numbers[i]) - (attrib->type == QN_STRING);
        if (size > 0 && blob_rows[numbers[i]] == 0) {
            memcpy(items + (size_t)offsets[count] * item_size, qn_blob_data(blobs, numbers[i]), size);
            offsets[count + 1] = offsets[count] + (int32_t)(size / item_size);
            blob_rows[numbers[i]] = ++count;
        }
        rows[i] = blob_rows[numbers[i]];
    }
    *values = rows;

    qn_ply_block *table = &p->layout->blocks[p->layout->block_count];
    *table = (qn_ply_block){.name = qn_ply_table_name(attrib->domain, property), .count = count};
    QN_SCRATCH(p->ctx, table->columns, 1);
    qn_ply_storage storage = item_size == 1 ? QN_PLY_BYTES : attrib->type & QN_FLOATS ? QN_PLY_FLOATS : QN_PLY_INTS;
    append(p, p->layout->block_count++, (qn_ply_column){name_of("items"), storage, 1, items, .offsets = offsets});
    return QN_OK;
}

static qn_status add_exactly(planner *p, const qn_field *attrib)
{
    qn_ply_name property = choose_property(p, attrib);
    bool is_number = attrib->type == QN_FLOAT || attrib->type == QN_INT;
    if (!is_number || attrib->domain == QN_VERTEX || strcmp(property.text, attrib->name) != 0)
        p->layout->notes[p->layout->note_count++] = (qn_ply_note){attrib, property};

    qn_ply_column column = {.storage = attrib->type & QN_FLOATS && !attrib->blobs ? QN_PLY_FLOATS : QN_PLY_INTS,
                            .width = qn_type_stride(attrib->type) / 4,
                            .offsets = attrib->domain == QN_VERTEX ? p->geo->topology->offsets : NULL};
    const void *values = attrib->values->data;
    if (attrib->blobs)
        QN_TRY(add_table(p, attrib, property.text, &values));
    for (int32_t i = 0, count = qn_ply_part_count(attrib->domain, attrib->type); i < count; i++) {
        column.name = qn_ply_part_name(property.text, i, count);
        column.values = (const int32_t *)values + i;
        add_column(p, attrib->domain, column);
    }
    return QN_OK;
}

typedef struct rounding_job {
    const float *values;
    uint8_t *bytes;
    size_t width;
    float levels[256], halfways[256]; /* what each byte reads as, and the least value that becomes it */
    atomic_bool any_lost;
} rounding_job;

static void round_to_bytes(void *user, qn_chunk chunk)
{
    rounding_job *job = user;
    bool lost = false;
    for (size_t i = (size_t)chunk.begin * job->width; i < (size_t)chunk.end * job->width; i++) {
        float value = job->values[i];
        int32_t byte = qn_nearest_byte(job->halfways, value);
        job->bytes[i] = (uint8_t)byte;
        lost |= value != job->levels[byte] || signbit(value);
    }
    if (lost)
        job->any_lost = true;
}

/* Other programs expect colours as bytes. If those lose anything, the floats follow. */
static qn_status add_color(planner *p, const qn_field *attrib, const qn_ply_custom *custom)
{
    rounding_job job = {.values = attrib->values->data, .width = (size_t)custom->count};
    bool is_srgb = custom == &qn_ply_customs[QN_PLY_COLOR];
    for (int32_t i = 0; i < 256; i++) {
        job.levels[i] = (float)(is_srgb ? qn_linear_of_srgb(i / 255.0) : i / 255.0);
        job.halfways[i] = (float)(is_srgb ? qn_linear_of_srgb((i - 0.5) / 255) : (i - 0.5) / 255);
    }
    QN_SCRATCH(p->ctx, job.bytes, (size_t)attrib->values->count * job.width);
    QN_TRY(qn_parallel_for(p->ctx, attrib->values->count, QN_GRAIN, round_to_bytes, &job));
    for (int32_t i = 0; i < custom->count; i++)
        add_column(
            p, attrib->domain,
            (qn_ply_column){name_of(custom->properties[i]), QN_PLY_BYTES, custom->count, .values = job.bytes + i});
    return job.any_lost ? add_exactly(p, attrib) : QN_OK;
}

static bool fits_custom(const qn_field *attrib, int32_t kind)
{
    static const qn_meaning meanings[] = {QN_MEANING_POSITION, QN_MEANING_NORMAL, QN_MEANING_NONE, QN_MEANING_COLOR,
                                          QN_MEANING_NONE};
    const qn_ply_custom *custom = &qn_ply_customs[kind];
    return strcmp(attrib->name, custom->attrib) == 0 && attrib->type == (QN_FLOATS | (qn_type)custom->count) &&
           attrib->meaning == meanings[kind];
}

static qn_status add_attrib(planner *p, const qn_field *attrib)
{
    if (attrib->domain == QN_VERTEX && fits_custom(attrib, QN_PLY_UV)) {
        add_column(p, QN_VERTEX,
                   (qn_ply_column){name_of("texcoord"), QN_PLY_FLOATS, 2, attrib->values->data,
                                   .offsets = p->geo->topology->offsets});
        return QN_OK;
    }
    for (int32_t kind = 0; kind <= QN_PLY_ALPHA && attrib->domain != QN_VERTEX; kind++) {
        const qn_ply_custom *custom = &qn_ply_customs[kind];
        bool is_position = kind == QN_PLY_POSITION && attrib == p->geo->attribs.fields;
        if (!is_position && (!fits_custom(attrib, kind) || (custom->on_points_only && attrib->domain != QN_POINT)))
            continue;
        if (kind >= QN_PLY_COLOR)
            return add_color(p, attrib, custom);
        for (int32_t i = 0; i < custom->count; i++)
            add_column(p, attrib->domain,
                       (qn_ply_column){name_of(custom->properties[i]), QN_PLY_FLOATS, custom->count,
                                       .values = (const float *)attrib->values->data + i});
        return QN_OK;
    }
    return add_exactly(p, attrib);
}

static void warn_of_losses(const planner *p, const char *name)
{
    const qn_snapshot *geo = p->geo;
    qn_losses lost = {0};
    for (int32_t i = 0; i < geo->groups.count; i++)
        qn_note_loss(&lost, &geo->groups.fields[i], "group");
    qn_warn_of_losses(p->ctx, name, "PLY", &lost);
    if (p->layout->blocks[POLYLINES].count > 0 && p->rows[POLYLINES][0] < p->layout->blocks[FACES].count)
        qn_warn(p->ctx, "%s: polylines were moved to after the faces", name);
}

qn_status qn_ply_lay_out(qn_context *ctx, const qn_snapshot *geo, const char *name, qn_ply_layout *layout)
{
    static const char *const names[FIRST_TABLE] = {"vertex", "face", "edge", "polyline", "detail"};
    __attribute__((cleanup(release_planner))) planner p = {.ctx = ctx, .geo = geo, .layout = layout};
    const qn_topology *t = geo->topology;
    const int32_t counts[FIRST_TABLE] = {t->point_count, t->prim_count, 0, 0, 1};
    *layout = (qn_ply_layout){.block_count = FIRST_TABLE};
    QN_SCRATCH(ctx, layout->blocks, FIRST_TABLE + geo->attribs.count);
    QN_SCRATCH(ctx, layout->notes, geo->attribs.count);
    for (int32_t i = 0; i < FIRST_TABLE; i++) {
        layout->blocks[i] = (qn_ply_block){.name = name_of(names[i]), .count = counts[i]};
        QN_SCRATCH(ctx, layout->blocks[i].columns, geo->attribs.count * MOST_COLUMNS_OF_ONE);
    }
    QN_TRY(reserve_names(&p));
    if (t->open)
        QN_TRY(split_polylines(&p));
    add_column(&p, QN_VERTEX,
               (qn_ply_column){name_of("vertex_indices"), QN_PLY_INTS, 1, t->vertex_points, .offsets = t->offsets});
    for (int32_t i = 0; i < geo->attribs.count; i++) {
        QN_TRY(qn_check_budget(ctx));
        QN_TRY(add_attrib(&p, &geo->attribs.fields[i]));
    }
    warn_of_losses(&p, name);

    /* Some readers stumble over an element with nothing in it. */
    int32_t kept = 0;
    for (int32_t i = 0; i < layout->block_count; i++)
        if (i == POINTS || i >= FIRST_TABLE || (layout->blocks[i].count > 0 && layout->blocks[i].column_count > 0))
            layout->blocks[kept++] = layout->blocks[i];
    layout->block_count = kept;
    return QN_OK;
}
