#include "geo/triangles.h"

#include "base/sort.h"
#include "geo/faces.h"

/* Past one moved point in this many, checking every face is quicker than finding those around them. */
enum { LOCAL_SHARE = 32 };

static void finalize_triangles(void *block)
{
    qn_triangles *triangles = block;
    qn_release(triangles->firsts);
    qn_release(triangles->corners);
}

static qn_status cut_from_nothing(qn_context *ctx, const qn_snapshot *geo, qn_triangles *triangles)
{
    QN_TRY(qn_count_triangles(ctx, geo->topology, triangles));
    QN_TRY(qn_column_create(ctx, triangles->count, 3 * sizeof(int32_t), &triangles->corners));
    return qn_cut_all_faces(ctx, &(qn_cutting){.geo = geo, .layout = triangles, .corners = triangles->corners->data});
}

/* The sum, over the latest writes, of how many points they wrote; or with `offsets`, how many vertices use those. */
static int64_t count_written(const qn_column *positions, int32_t writes, const int32_t *offsets)
{
    int64_t count = 0;
    for (int32_t age = 0; age < writes; age++) {
        qn_range points = qn_column_write(positions, age);
        count += offsets ? offsets[points.end] - offsets[points.begin] : points.end - points.begin;
    }
    return count;
}

/* The faces, other than triangles, that use a point of the latest writes. They have `uses` such vertices. */
static qn_status list_faces_around(qn_context *ctx, const qn_snapshot *geo, const qn_adjacency *adjacency,
                                   int32_t writes, int64_t uses, qn_face_list *faces)
{
    uint64_t *keys;
    QN_SCRATCH(ctx, keys, 2 * uses);
    int32_t count = 0;
    for (int32_t age = 0; age < writes; age++) {
        qn_range points = qn_column_write(qn_position_column(geo), age);
        for (int32_t i = adjacency->point_offsets[points.begin]; i < adjacency->point_offsets[points.end]; i++) {
            int32_t prim = adjacency->vertex_prims[adjacency->point_vertices[i]];
            if (qn_prim_triangle_count(geo->topology, prim) > 1)
                keys[count++] = (uint64_t)prim;
        }
    }
    qn_sort_keys(keys, keys + count, count);
    faces->count = qn_unique_keys(keys, count);
    QN_SCRATCH(ctx, faces->prims, faces->count);
    for (int32_t i = 0; i < faces->count; i++)
        faces->prims[i] = (int32_t)keys[i];
    return QN_OK;
}

static qn_status list_faces_to_recut(qn_context *ctx, const qn_cutting *old, uint64_t since, qn_face_list *faces)
{
    const qn_snapshot *geo = old->geo;
    const qn_column *positions = qn_position_column(geo);
    int32_t writes = qn_column_writes_since(positions, since);
    if (writes >= 0 && count_written(positions, writes, NULL) <= positions->count / LOCAL_SHARE) {
        qn_adjacency adjacency;
        QN_TRY(qn_snapshot_adjacency(ctx, geo, &adjacency));
        int64_t uses = count_written(positions, writes, adjacency.point_offsets);
        if (uses <= geo->topology->prim_count)
            return list_faces_around(ctx, geo, &adjacency, writes, uses, faces);
    }
    return qn_list_doubtful_faces(ctx, old, faces);
}

/* Copies in the faces whose cut differs. It fails before the first change or not at all. */
static qn_status take_changes(qn_context *ctx, const qn_topology *topology, qn_face_list faces, const int32_t *cut,
                              qn_triangles *triangles)
{
    qn_range run = {0};
    for (int32_t i = 0; i < faces.count; i++) {
        int32_t first = qn_first_triangle(triangles, topology, faces.prims[i]);
        int32_t count = qn_prim_triangle_count(topology, faces.prims[i]);
        size_t size = 3 * sizeof *cut * (size_t)count;
        if (memcmp(qn_column_at(triangles->corners, first), cut, size) != 0) {
            if (run.end == 0) {
                QN_TRY(qn_column_own(ctx, &triangles->corners, triangles->count));
                run.begin = first;
            } else if (run.end != first) {
                qn_column_touch(ctx, triangles->corners, run);
                run.begin = first;
            }
            run.end = first + count;
            memcpy(qn_column_at(triangles->corners, first), cut, size);
        }
        cut += 3 * (size_t)count;
    }
    if (run.end > 0)
        qn_column_touch(ctx, triangles->corners, run);
    return QN_OK;
}

/* Cuts into scratch first, so that a failure leaves the triangles right for the positions that they came from. */
static qn_status recut(qn_context *ctx, const qn_snapshot *geo, uint64_t since, qn_triangles *triangles)
{
    QN_SCRATCH_SCOPE(ctx);
    if (!triangles->firsts && triangles->count == geo->topology->prim_count)
        return QN_OK; /* all faces are triangles */
    qn_cutting cutting = {.geo = geo, .layout = triangles, .corners = triangles->corners->data};
    qn_face_list faces;
    QN_TRY(list_faces_to_recut(ctx, &cutting, since, &faces));

    int32_t *places;
    QN_SCRATCH(ctx, places, faces.count + 1);
    for (int32_t i = 0; i < faces.count; i++)
        places[i] = qn_prim_triangle_count(geo->topology, faces.prims[i]);
    QN_SCRATCH(ctx, cutting.corners, 3 * qn_prefix_sum(places, faces.count));
    QN_TRY(qn_cut_listed_faces(ctx, &cutting, faces, places));
    return take_changes(ctx, geo->topology, faces, cutting.corners, triangles);
}

static qn_status derive_triangles(qn_context *ctx, const qn_snapshot *geo, void *stale, uint64_t stale_positions,
                                  void **data)
{
    const qn_triangles *old = stale;
    QN_OWNED qn_triangles *triangles = NULL;
    if (old && !qn_is_shared(old)) {
        triangles = qn_retain(old);
    } else {
        QN_TRY_ALLOC(triangles, qn_alloc_object(ctx, sizeof *triangles, finalize_triangles));
        if (old)
            *triangles = (qn_triangles){old->count, qn_retain(old->firsts), qn_retain(old->corners)};
    }
    QN_TRY(old ? recut(ctx, geo, stale_positions, triangles) : cut_from_nothing(ctx, geo, triangles));
    *data = QN_TAKE(triangles);
    return QN_OK;
}

qn_status qn_snapshot_triangles(qn_context *ctx, const qn_snapshot *geo, const qn_triangles **triangles)
{
    return qn_derive(ctx, geo, QN_DERIVED_TRIANGLES, derive_triangles, triangles);
}
