/* Hertel and Mehlhorn, "Fast Triangulation of Simple Polygons", 1983: remove every edge that leaves both of its corners
 * convex. Corners only widen and polygons only grow, so an edge that must stay once must stay for good. */
#include "tess/mesh.h"

/* A straight corner will do, but not the full turn round a point that would be left with one edge. */
static bool is_spare_at_tail(const qn_plane_mesh *mesh, int32_t half)
{
    int32_t left = qn_mesh_turn_left(mesh, half), right = qn_mesh_turn_right(mesh, half);
    return left != right && qn_mesh_side(mesh, right, qn_mesh_head(mesh, left)) >= 0;
}

/* Each triangle links to one that it was merged with, or holds minus the corner count of its polygon. */
static int32_t polygon_of(int32_t *links, int32_t triangle)
{
    while (links[triangle] >= 0) {
        int32_t parent = links[triangle];
        if (links[parent] >= 0)
            links[triangle] = links[parent];
        triangle = parent;
    }
    return triangle;
}

static bool merge_if_small(int32_t *links, const int32_t triangles[2], int32_t max_corners)
{
    int32_t a = polygon_of(links, triangles[0]), b = polygon_of(links, triangles[1]);
    int32_t corners = -links[a] - links[b] - 2, larger = links[a] < links[b] ? a : b;
    if (corners > max_corners)
        return false;
    links[a] = links[b] = larger;
    links[larger] = -corners;
    return true;
}

static qn_status start_counting(qn_plane_mesh *mesh, int32_t **triangles, int32_t **links)
{
    int32_t count;
    QN_SCRATCH(mesh->ctx, *triangles, mesh->half_count);
    QN_TRY(qn_mesh_number_faces(mesh, *triangles, &count));
    QN_SCRATCH(mesh->ctx, *links, count);
    for (int32_t i = 0; i < count; i++)
        (*links)[i] = -3;
    return QN_OK;
}

qn_status qn_merge_convex(qn_plane_mesh *mesh, int32_t max_corners)
{
    QN_SCRATCH_SCOPE(mesh->ctx);
    int32_t *triangles = NULL, *links = NULL;
    if (max_corners)
        QN_TRY(start_counting(mesh, &triangles, &links));
    for (int32_t half = 0; half < mesh->half_count; half += 2) {
        if (!mesh->walls[half >> 1] && is_spare_at_tail(mesh, half) && is_spare_at_tail(mesh, half ^ 1) &&
            (!max_corners || merge_if_small(links, triangles + half, max_corners)))
            qn_mesh_remove(mesh, half);
        QN_TRY(qn_mesh_step(mesh));
    }
    return QN_OK;
}
