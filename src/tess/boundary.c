/* The loops between inside and outside. A walk keeps to one piece of the inside, so it crosses no other. Where it comes
 * back to a point, what it has circled since is cut off as a loop. */
#include "tess/mesh.h"

typedef struct tracer {
    qn_plane_mesh *mesh;
    qn_polygons *loops;
    bool *walked;    /* per edge */
    int32_t *path;   /* half-edges that are in no loop yet */
    int32_t *places; /* per point, where the path leaves it, or -1 */
} tracer;

static bool is_on_boundary(const qn_plane_mesh *mesh, int32_t half)
{
    return mesh->halves[half].owner != QN_OUTSIDE && mesh->halves[half ^ 1].owner == QN_OUTSIDE;
}

static int32_t next_on_boundary(const qn_plane_mesh *mesh, int32_t half)
{
    half = qn_mesh_next(mesh, half);
    while (!is_on_boundary(mesh, half))
        half = qn_mesh_turn_right(mesh, half);
    return half;
}

static void add_loop(tracer *t, int32_t begin, int32_t end)
{
    qn_polygons *loops = t->loops;
    int32_t corner = loops->offsets[loops->count];
    for (int32_t i = begin; i < end; i++) {
        int32_t point = t->mesh->halves[t->path[i]].from;
        loops->corners[corner++] = point;
        t->places[point] = -1;
    }
    loops->owners[loops->count++] = t->mesh->halves[t->path[begin]].owner;
    loops->offsets[loops->count] = corner;
}

static qn_status walk(tracer *t, int32_t half)
{
    for (int32_t length = 0; !t->walked[half >> 1]; half = next_on_boundary(t->mesh, half)) {
        t->walked[half >> 1] = true;
        t->places[t->mesh->halves[half].from] = length;
        t->path[length++] = half;
        int32_t begin = t->places[t->mesh->halves[half ^ 1].from];
        if (begin >= 0) {
            add_loop(t, begin, length);
            length = begin;
        }
        QN_TRY(qn_mesh_step(t->mesh));
    }
    return QN_OK;
}

static qn_status make_room(qn_context *ctx, int32_t edges, qn_polygons *loops)
{
    QN_SCRATCH(ctx, loops->corners, edges);
    QN_SCRATCH(ctx, loops->owners, edges / 3);
    QN_SCRATCH(ctx, loops->offsets, edges / 3 + 1);
    loops->offsets[0] = loops->count = 0;
    return QN_OK;
}

qn_status qn_trace_boundary(qn_plane_mesh *mesh, qn_polygons *loops)
{
    qn_context *ctx = mesh->ctx;
    int32_t edges = mesh->half_count / 2;
    QN_TRY(make_room(ctx, edges, loops));

    QN_SCRATCH_SCOPE(ctx);
    tracer t = {.mesh = mesh, .loops = loops};
    QN_SCRATCH(ctx, t.walked, edges);
    QN_SCRATCH(ctx, t.path, mesh->point_count);
    QN_SCRATCH(ctx, t.places, mesh->point_count);
    memset(t.walked, 0, (size_t)edges * sizeof *t.walked);
    memset(t.places, -1, (size_t)mesh->point_count * sizeof *t.places);
    for (int32_t half = 0; half < mesh->half_count; half++)
        if (is_on_boundary(mesh, half))
            QN_TRY(walk(&t, half));
    return QN_OK;
}
