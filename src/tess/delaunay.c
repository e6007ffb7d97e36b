/* The constrained Delaunay triangulation. Flipping edges (Lawson, "Software for C1 Surface Interpolation", 1977) is the
 * quickest way there for most shapes, but some are a quadratic number of flips away. Those are triangulated afresh. */
#include "tess/delaunay.h"

/* About what starting afresh costs. */
enum { FLIPS_PER_EDGE = 4, FREE_FLIPS = 256 };

qn_status qn_flip_suspects(qn_plane_mesh *mesh, qn_suspects *suspects, int64_t most_flips)
{
    while (suspects->count > 0 && most_flips > 0) {
        int32_t half = suspects->stack[--suspects->count];
        suspects->listed[half >> 1] = false;
        if (qn_wants_flip(mesh, half)) {
            qn_mesh_flip(mesh, half);
            most_flips--;
            for (int32_t side = 0; side < 2; side++) {
                qn_suspect(mesh, suspects, qn_mesh_next(mesh, half ^ side));
                qn_suspect(mesh, suspects, qn_mesh_previous(mesh, half ^ side));
            }
        }
        QN_TRY(qn_mesh_step(mesh));
    }
    return QN_OK;
}

static void clear_suspects(const qn_plane_mesh *mesh, qn_suspects *suspects)
{
    memset(suspects->listed, 0, qn_mesh_room(mesh) * sizeof *suspects->listed);
    suspects->count = 0;
}

static int32_t list_walls(const qn_plane_mesh *mesh, qn_wall *walls)
{
    int32_t count = 0;
    for (int32_t half = 0; half < mesh->half_count; half += 2) {
        const qn_half_edge *pair = mesh->halves + half;
        if (mesh->walls[half >> 1])
            walls[count++] = (qn_wall){{pair[0].from, pair[1].from}, {pair[0].owner, pair[1].owner}};
    }
    return count;
}

static bool has_owner(const qn_plane_mesh *mesh, int32_t half)
{
    return mesh->halves[half].owner != QN_OUTSIDE;
}

/* Gives the owner of a wall's half to all that can be reached from it. Only the real walls have owners to begin with,
 * and the other edges cease to be walls as they get theirs. */
static qn_status spread_owner(qn_plane_mesh *mesh, int32_t start, int32_t *stack)
{
    int32_t owner = mesh->halves[start].owner, count = 0;
    stack[count++] = start;
    while (count > 0) {
        int32_t entry = stack[--count];
        for (int32_t half = qn_mesh_next(mesh, entry); half != entry; half = qn_mesh_next(mesh, half)) {
            if (!has_owner(mesh, half)) {
                mesh->halves[half].owner = mesh->halves[half ^ 1].owner = owner;
                mesh->walls[half >> 1] = false;
                stack[count++] = half ^ 1;
            }
        }
        QN_TRY(qn_mesh_step(mesh));
    }
    return QN_OK;
}

static qn_status start_afresh(qn_plane_mesh *mesh, qn_suspects *suspects)
{
    qn_wall *walls;
    QN_SCRATCH(mesh->ctx, walls, mesh->half_count / 2);
    int32_t wall_count = list_walls(mesh, walls);
    qn_mesh_clear(mesh);
    clear_suspects(mesh, suspects);
    QN_TRY(qn_triangulate_points(mesh));
    QN_TRY(qn_insert_walls(mesh, walls, wall_count, suspects));
    for (int32_t half = 0; half < mesh->half_count; half++)
        if (mesh->walls[half >> 1] && has_owner(mesh, half))
            QN_TRY(spread_owner(mesh, half, suspects->stack));
    return QN_OK;
}

qn_status qn_make_delaunay(qn_plane_mesh *mesh)
{
    QN_SCRATCH_SCOPE(mesh->ctx);
    qn_suspects suspects;
    QN_SCRATCH(mesh->ctx, suspects.stack, qn_mesh_room(mesh));
    QN_SCRATCH(mesh->ctx, suspects.listed, qn_mesh_room(mesh));
    clear_suspects(mesh, &suspects);
    for (int32_t half = 0; half < mesh->half_count; half += 2)
        qn_suspect(mesh, &suspects, half);
    QN_TRY(qn_flip_suspects(mesh, &suspects, FREE_FLIPS + (int64_t)FLIPS_PER_EDGE * (mesh->half_count / 2)));
    return suspects.count > 0 ? start_afresh(mesh, &suspects) : QN_OK;
}
