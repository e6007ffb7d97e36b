/* Mending a bake: turns the writes that columns have logged into changes of the layout and notes of what is stale. */
#include "bake/baker.h"

enum { UNCLAIMED = INT32_MIN };

typedef struct patch {
    qn_baker *baker;
    qn_adjacency adjacency;
    uint32_t changed_streams; /* those whose keys were written */
    bool needs_packing;
} patch;

static void note(qn_baker *baker, qn_notes *notes, int32_t subject, uint32_t stale)
{
    if ((stale & ~baker->stale) == 0)
        return;
    if (notes->count < baker->room)
        notes->keys[notes->count++] = qn_pack_key(subject, (int32_t)stale);
    else
        baker->stale |= stale;
}

static void note_item(qn_baker *baker, int32_t item, uint32_t stale)
{
    note(baker, &baker->stale_places, baker->submeshes.in_order ? item : baker->submeshes.item_places[item], stale);
}

static qn_range uses_of(const patch *job, qn_range points)
{
    return (qn_range){job->adjacency.point_offsets[points.begin], job->adjacency.point_offsets[points.end]};
}

static qn_range loose_vertices_of(const patch *job, qn_range points)
{
    const qn_layout *layout = &job->baker->layout;
    return (qn_range){qn_layout_loose_from(layout, points.begin), qn_layout_loose_from(layout, points.end)};
}

/* Each of these hears of one write to a column, and of what that makes stale. */
typedef void write_handler(patch *job, qn_range written, uint32_t stale);

static void points_written(patch *job, qn_range points, uint32_t stale)
{
    qn_baker *baker = job->baker;
    qn_range uses = uses_of(job, points);
    for (int32_t use = uses.begin; use < uses.end; use++) {
        int32_t corner = job->adjacency.point_vertices[use], vertex = baker->layout.corner_vertices[corner];
        if (baker->layout.vertex_corners[vertex] == corner)
            note(baker, &baker->stale_vertices, vertex, stale);
    }
}

static void loose_points_written(patch *job, qn_range points, uint32_t stale)
{
    qn_range vertices = loose_vertices_of(job, points);
    for (int32_t vertex = vertices.begin; vertex < vertices.end; vertex++)
        note(job->baker, &job->baker->stale_vertices, vertex, stale);
}

static void corners_written(patch *job, qn_range corners, uint32_t stale)
{
    qn_baker *baker = job->baker;
    qn_notes *changed = &baker->changed_corners;
    job->changed_streams |= stale;
    job->needs_packing |= corners.end - corners.begin > baker->room - changed->count;
    for (int32_t corner = corners.begin; corner < corners.end && !job->needs_packing; corner++)
        changed->keys[changed->count++] = qn_pack_key(baker->sources.topology->vertex_points[corner], corner);
}

static void prims_written(patch *job, qn_range prims, uint32_t stale)
{
    const int32_t *offsets = job->baker->sources.topology->offsets;
    corners_written(job, (qn_range){offsets[prims.begin], offsets[prims.end]}, stale);
}

static void positions_written(patch *job, qn_range points, uint32_t stale)
{
    qn_range uses = uses_of(job, points), loose = loose_vertices_of(job, points);
    for (int32_t use = uses.begin; use < uses.end; use++)
        note_item(job->baker, job->adjacency.vertex_prims[job->adjacency.point_vertices[use]], stale);
    for (int32_t vertex = loose.begin; vertex < loose.end; vertex++)
        note_item(job->baker, job->baker->sources.topology->prim_count + vertex, stale);
}

static void triangles_written(patch *job, qn_range triangles, uint32_t stale)
{
    const int32_t *corners = job->baker->sources.triangles->corners->data;
    for (int32_t triangle = triangles.begin; triangle < triangles.end; triangle++)
        note_item(job->baker, job->adjacency.vertex_prims[corners[3 * triangle]], stale);
}

/* How many writes there were since `version`, or -1 if they are unknown or cover too much to follow. */
static int32_t few_writes_since(const qn_baker *baker, const qn_column *column, uint64_t version)
{
    int32_t writes = qn_column_writes_since(column, version);
    int64_t elements = 0;
    for (int32_t age = 0; age < writes; age++)
        elements += qn_column_write(column, age).end - qn_column_write(column, age).begin;
    return elements <= baker->room ? writes : -1;
}

static qn_status follow_log(patch *job, const qn_column *column, uint64_t version, write_handler *handle,
                            uint32_t stale)
{
    qn_baker *baker = job->baker;
    if (column->version == version)
        return QN_OK;
    int32_t writes = few_writes_since(baker, column, version);
    if (writes < 0) {
        baker->stale |= stale;
        job->needs_packing |= handle == corners_written || handle == prims_written;
        return QN_OK;
    }
    QN_TRY(qn_snapshot_adjacency(baker->ctx, baker->sources.geo, &job->adjacency));
    for (int32_t age = 0; age < writes; age++)
        handle(job, qn_column_write(column, age), stale);
    return QN_OK;
}

static qn_status follow_part(patch *job, int32_t index)
{
    qn_baker *baker = job->baker;
    const qn_part *part = &baker->sources.parts[index];
    uint64_t version = baker->measured.parts[index].version;
    uint32_t stream = 1U << part->stream;
    bool loose = index >= baker->sources.corner_part_count;
    if (version == part->stamp.version || (loose && baker->layout.loose_count == 0))
        return QN_OK;
    switch (part->stamp.domain) {
    case QN_POINT:
        return follow_log(job, part->column, version, loose ? loose_points_written : points_written, stream);
    case QN_VERTEX:
        return follow_log(job, part->column, version, corners_written, stream);
    case QN_PRIM:
        return follow_log(job, part->column, version, prims_written, stream);
    default:
        baker->stale |= stream;
        return QN_OK;
    }
}

/* Sharing out one point's vertices again */

/* The corners at a point, sorted into classes that agree. A class goes by the place of its leader. */
typedef struct classes {
    const int32_t *corners, *leaders;
    int32_t *vertices; /* per class; -1 until it has one */
    int32_t count;
} classes;

/* Gives the vertex of corner i to its class, unless either is spoken for. */
static bool claim(qn_layout *layout, const classes *at, int32_t i)
{
    int32_t vertex = layout->corner_vertices[at->corners[i]];
    if (at->vertices[at->leaders[i]] >= 0 || layout->vertex_corners[vertex] != UNCLAIMED)
        return false;
    at->vertices[at->leaders[i]] = vertex;
    layout->vertex_corners[vertex] = at->corners[i];
    return true;
}

/* A corner that was not written has a vertex with the right values, so those go first. `changed` is ascending. */
static void keep_vertices(const patch *job, const classes *at, const uint64_t *changed, const uint64_t *changed_end)
{
    qn_baker *baker = job->baker;
    qn_layout *layout = &baker->layout;
    for (int32_t i = 0; i < at->count; i++) {
        layout->vertex_corners[layout->corner_vertices[at->corners[i]]] = UNCLAIMED;
        at->vertices[i] = -1;
    }
    for (int32_t i = 0; i < at->count; i++) {
        if (changed < changed_end && (int32_t)*changed == at->corners[i])
            changed++;
        else
            claim(layout, at, i);
    }
    for (int32_t i = 0; i < at->count; i++)
        if (claim(layout, at, i))
            note(baker, &baker->stale_vertices, at->vertices[at->leaders[i]], job->changed_streams);
    for (int32_t i = 0; i < at->count; i++)
        if (layout->vertex_corners[layout->corner_vertices[at->corners[i]]] == UNCLAIMED)
            qn_layout_spare_vertex(layout, layout->corner_vertices[at->corners[i]]);
}

/* Fails if the layout is full. */
static bool move_corners(const patch *job, const classes *at)
{
    qn_baker *baker = job->baker;
    qn_layout *layout = &baker->layout;
    for (int32_t i = 0; i < at->count; i++) {
        int32_t corner = at->corners[i], *vertex = &at->vertices[at->leaders[i]];
        if (*vertex < 0) {
            *vertex = qn_layout_take_vertex(layout);
            if (*vertex < 0)
                return false;
            layout->vertex_corners[*vertex] = corner;
            note(baker, &baker->stale_vertices, *vertex, QN_STALE_STREAMS);
        }
        if (layout->corner_vertices[corner] != *vertex) {
            layout->corner_vertices[corner] = *vertex;
            note_item(baker, job->adjacency.vertex_prims[corner], QN_STALE_INDICES | QN_STALE_EXTENTS);
        }
    }
    return true;
}

/* `changed` holds the notes of one point. Fails if the layout is full, or there is no room to compare its corners. */
static bool mend_point(const patch *job, const uint64_t *changed, const uint64_t *changed_end)
{
    qn_baker *baker = job->baker;
    int32_t point = qn_note_subject(*changed);
    qn_range uses = uses_of(job, (qn_range){point, point + 1});
    classes at = {job->adjacency.point_vertices + uses.begin, baker->layout.matcher.leaders, baker->chosen_vertices,
                  uses.end - uses.begin};
    if (at.count > baker->room)
        return false;
    qn_match_at_point(&baker->sources, at.corners, at.count, &baker->layout.matcher);
    keep_vertices(job, &at, changed, changed_end);
    return move_corners(job, &at);
}

static bool mend_points(const patch *job)
{
    qn_notes *changed = &job->baker->changed_corners;
    if (job->changed_streams == 0)
        return true;
    qn_notes_sort(job->baker, changed);
    for (int32_t first = 0, end = 0; first < changed->count; first = end) {
        while (end < changed->count && qn_note_subject(changed->keys[end]) == qn_note_subject(changed->keys[first]))
            end++;
        if (!mend_point(job, changed->keys + first, changed->keys + end))
            return false;
    }
    return !qn_layout_is_wasteful(&job->baker->layout);
}

qn_status qn_baker_patch(qn_baker *baker, bool *needs_packing, bool *is_intact)
{
    const qn_sources *sources = &baker->sources;
    patch job = {.baker = baker};
    baker->changed_corners.count = 0;
    QN_TRY(follow_log(&job, qn_position_column(sources->geo), baker->measured.positions, positions_written,
                      QN_STALE_EXTENTS));
    QN_TRY(
        follow_log(&job, sources->triangles->corners, baker->measured.triangles, triangles_written, QN_STALE_INDICES));
    for (int32_t i = 0; i < sources->part_count; i++)
        QN_TRY(follow_part(&job, i));

    if (job.needs_packing)
        baker->stale |= job.changed_streams;
    *is_intact = job.needs_packing;
    *needs_packing = job.needs_packing || !mend_points(&job);
    return QN_OK;
}
