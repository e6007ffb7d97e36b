/* Attributes of any domain, in the shapes that OBJ has for them. */
#include "base/parallel.h"
#include "io/obj/writer.h"

enum { STEPS_PER_CHECK = 1 << 14 };

typedef struct finite_job {
    const qn_obj_list *list;
    int32_t width;
    atomic_int first_bad;
} finite_job;

static void find_not_finite(void *user, qn_chunk chunk)
{
    finite_job *job = user;
    const float *values = job->list->values + (size_t)chunk.begin * job->list->stride;
    for (int32_t i = chunk.begin; i < chunk.end; i++, values += job->list->stride) {
        if (!isfinite(values[0]) || !isfinite(values[1]) || !isfinite(values[job->width - 1])) {
            qn_note_lowest(&job->first_bad, i);
            return;
        }
    }
}

/* A line for each element of the attribute. */
static qn_status plain_list(qn_context *ctx, const qn_snapshot *geo, const char *attrib_name, int32_t width,
                            qn_obj_list *list)
{
    *list = (qn_obj_list){0};
    const qn_field *attrib = qn_lookup_attrib(geo, attrib_name);
    if (!attrib || (attrib->type & ~QN_COMPONENT_BITS) != QN_FLOATS || qn_type_components(attrib->type) < width)
        return QN_OK;
    *list = (qn_obj_list){.attrib = attrib,
                          .values = attrib->values->data,
                          .count = qn_topology_count(geo->topology, attrib->domain),
                          .stride = qn_type_components(attrib->type)};
    finite_job job = {.list = list, .width = width, .first_bad = INT32_MAX};
    QN_TRY(qn_parallel_for(ctx, list->count, 4 * QN_GRAIN, find_not_finite, &job));
    if (job.first_bad == INT32_MAX)
        return QN_OK;
    return qn_fail(ctx, QN_ERROR_GEOMETRY, "'%s' is not finite at %s %d", attrib_name, qn_domain_name(attrib->domain),
                   (int32_t)job.first_bad);
}

/* The bits of two or three floats. */
typedef struct tuple {
    uint64_t front;
    uint32_t back;
} tuple;

QN_INLINE tuple tuple_at(const qn_obj_list *list, int32_t width, int32_t element)
{
    const float *values = list->values + (size_t)element * list->stride;
    tuple bits;
    memcpy(&bits.front, values, sizeof bits.front);
    memcpy(&bits.back, values + width - 1, sizeof bits.back);
    return bits;
}

QN_INLINE bool tuples_equal(tuple a, tuple b)
{
    return a.front == b.front && a.back == b.back;
}

/* Open addressing by value. */
typedef struct line_table {
    int32_t *slots; /* a line, or -1 */
    int32_t *sources;
    int32_t count, bits;
} line_table;

QN_INLINE int32_t find_or_add_line(line_table *table, const qn_obj_list *list, int32_t width, int32_t vertex)
{
    const uint64_t golden = 0x9e3779b97f4a7c15U;
    tuple value = tuple_at(list, width, vertex);
    uint64_t hash = value.front * golden + value.back;
    uint32_t slot = (uint32_t)((hash ^ hash >> 32) * golden >> (64 - table->bits));
    for (; table->slots[slot] >= 0; slot = (slot + 1) & ((1U << table->bits) - 1))
        if (tuples_equal(tuple_at(list, width, table->sources[table->slots[slot]]), value))
            return table->slots[slot];
    table->sources[table->count] = vertex;
    table->slots[slot] = table->count;
    return table->count++;
}

static qn_status share_equal_lines(qn_context *ctx, const qn_topology *topology, int32_t width, qn_obj_list *list)
{
    line_table table = {.bits = 1};
    while ((1 << table.bits) <= list->count + list->count / 2)
        table.bits++;
    int32_t *corners, *latest; /* each point's latest vertex */
    QN_SCRATCH(ctx, corners, list->count);
    QN_SCRATCH(ctx, table.sources, list->count);
    QN_SCRATCH_SCOPE(ctx);
    QN_SCRATCH(ctx, table.slots, 1 << table.bits);
    QN_SCRATCH(ctx, latest, topology->point_count);
    qn_parallel_fill(ctx, table.slots, &(int32_t){-1}, sizeof(int32_t), 1 << table.bits);
    qn_parallel_fill(ctx, latest, &(int32_t){-1}, sizeof(int32_t), topology->point_count);

    for (int32_t vertex = 0; vertex < list->count; vertex++) {
        if (vertex % STEPS_PER_CHECK == 0)
            QN_TRY(qn_check_budget(ctx));
        /* Most vertices repeat one at the same point, which is nearer in memory than a slot is. */
        int32_t point = topology->vertex_points[vertex], earlier = latest[point];
        bool repeats = earlier >= 0 && tuples_equal(tuple_at(list, width, earlier), tuple_at(list, width, vertex));
        corners[vertex] = repeats ? corners[earlier] : find_or_add_line(&table, list, width, vertex);
        latest[point] = vertex;
    }
    list->corners = corners;
    list->sources = table.sources;
    list->count = table.count;
    return QN_OK;
}

qn_status qn_obj_indexed_list(qn_context *ctx, const qn_snapshot *geo, const char *attrib_name, int32_t width,
                              qn_obj_list *list)
{
    QN_TRY(plain_list(ctx, geo, attrib_name, width, list));
    if (list->attrib && list->attrib->domain == QN_POINT)
        list->corners = geo->topology->vertex_points;
    if (list->attrib && list->attrib->domain == QN_VERTEX)
        return share_equal_lines(ctx, geo->topology, width, list);
    return QN_OK;
}

/* A running mean, which stays exact while all its colours are equal. */
typedef struct mean_color {
    float rgb[3];
    int32_t count;
} mean_color;

/* Returns whether the colour differs from those before it. */
static bool add_to_mean(mean_color *mean, const float *color)
{
    if (mean->count++ == 0)
        memcpy(mean->rgb, color, sizeof mean->rgb);
    if (mean->rgb[0] == color[0] && mean->rgb[1] == color[1] && mean->rgb[2] == color[2])
        return false;
    for (int32_t i = 0; i < 3; i++)
        mean->rgb[i] = (float)(mean->rgb[i] + ((double)color[i] - mean->rgb[i]) / mean->count);
    return true;
}

static qn_status average_on_points(qn_context *ctx, const qn_topology *topology, const char *name, qn_obj_list *list)
{
    mean_color *means;
    QN_SCRATCH(ctx, means, topology->point_count);
    qn_parallel_fill(ctx, means, &(mean_color){.rgb = {1, 1, 1}}, sizeof *means, topology->point_count);
    bool blended = false, per_prim = list->attrib->domain == QN_PRIM;
    for (int32_t prim = 0; prim < topology->prim_count; prim++) {
        if (prim % STEPS_PER_CHECK == 0)
            QN_TRY(qn_check_budget(ctx));
        for (int32_t vertex = topology->offsets[prim]; vertex < topology->offsets[prim + 1]; vertex++)
            blended |= add_to_mean(&means[topology->vertex_points[vertex]],
                                   list->values + (size_t)(per_prim ? prim : vertex) * list->stride);
    }
    if (blended)
        qn_warn(ctx, "%s: OBJ has one colour per point, so the %s attribute 'Cd' was averaged there; .glb keeps it",
                name, qn_domain_name(list->attrib->domain));
    list->values = (const float *)means;
    list->stride = sizeof *means / sizeof(float);
    return QN_OK;
}

qn_status qn_obj_color_list(qn_context *ctx, const qn_snapshot *geo, const char *name, qn_obj_list *list)
{
    QN_TRY(plain_list(ctx, geo, "Cd", 3, list));
    if (list->stride > 3)
        qn_warn(ctx, "%s: left out the alpha of 'Cd'", name);
    if (!list->attrib || list->attrib->domain == QN_POINT)
        return QN_OK;
    list->count = geo->topology->point_count;
    if (list->attrib->domain != QN_DETAIL)
        return average_on_points(ctx, geo->topology, name, list);
    list->stride = 0;
    return QN_OK;
}
