/* Forcing edges into a Delaunay triangulation. After Shewchuk and Brown, "Fast Segment Insertion and Incremental
 * Construction of Constrained Delaunay Triangulations", 2015: a wall takes time in proportion to the edges that it
 * crosses, and in random order all walls together are expected to cross O(n log^2 n).
 *
 * Every edge is marked as a wall here, but for the diagonals of the cavity that is being filled. */
#include "base/random.h"
#include "tess/delaunay.h"

typedef struct inserter {
    qn_plane_mesh *mesh;
    qn_suspects *suspects;
    int32_t *leaving; /* per point, a half-edge */
    int32_t *corners; /* of a cavity, by the half-edges that leave them; then the diagonals that cut them off */
    int32_t *places;  /* per half-edge, where it is in `corners` */
    int32_t *facing;  /* a stack of half-edges whose apex is the corner that is being put back */
    uint64_t random;
} inserter;

static int32_t random_below(inserter *in, int32_t bound)
{
    return (int32_t)((qn_next_random(&in->random) >> 32) * (uint64_t)bound >> 32);
}

static bool is_nearer(const qn_plane_mesh *mesh, int32_t wall, qn_point2 point, qn_point2 other)
{
    return qn_ring_orientation((qn_point2[]){qn_mesh_tail(mesh, wall), point, qn_mesh_head(mesh, wall), other}, 4) > 0;
}

static void put_corner(inserter *in, int32_t place, int32_t half)
{
    in->corners[place] = half;
    in->places[half] = place;
}

/* Cuts off the corners of the cavity left of a wall in random order, whatever triangles that makes, but never one that
 * is nearer to the wall than both of its neighbours. Leaves the diagonals, last first, in corners[1] to [count - 1]. */
static qn_status cut_corners(inserter *in, int32_t wall, int32_t count)
{
    qn_plane_mesh *mesh = in->mesh;
    while (count > 1) {
        int32_t place = random_below(in, count), out = in->corners[place], before = qn_mesh_previous(mesh, out);
        qn_point2 point = qn_mesh_tail(mesh, out);
        if (is_nearer(mesh, wall, point, qn_mesh_tail(mesh, before)) &&
            is_nearer(mesh, wall, point, qn_mesh_head(mesh, out)))
            continue;
        int32_t diagonal = qn_mesh_connect(mesh, before, qn_mesh_next(mesh, out));
        if (qn_mesh_previous(mesh, diagonal) != wall)
            put_corner(in, in->places[before], diagonal);
        put_corner(in, place, in->corners[--count]);
        in->corners[count] = diagonal;
        QN_TRY(qn_mesh_step(mesh));
    }
    return QN_OK;
}

/* Joins the corner that a diagonal cut off to the triangles beyond it. Flips that only turn a triangle the right way
 * round may leave the new edges short of Delaunay, so those are suspects. */
static qn_status put_back(inserter *in, int32_t diagonal)
{
    qn_plane_mesh *mesh = in->mesh;
    int32_t count = 0;
    mesh->walls[diagonal >> 1] = false;
    in->facing[count++] = diagonal ^ 1;
    while (count > 0) {
        int32_t half = in->facing[--count];
        if (mesh->walls[half >> 1] ||
            (qn_mesh_side(mesh, half, qn_mesh_apex(mesh, half)) > 0 && !qn_wants_flip(mesh, half)))
            continue;
        in->facing[count++] = qn_mesh_next(mesh, half ^ 1);
        in->facing[count++] = qn_mesh_previous(mesh, half ^ 1);
        qn_mesh_flip(mesh, half);
        qn_suspect(mesh, in->suspects, half);
    }
    return qn_flip_suspects(mesh, in->suspects, INT64_MAX);
}

static qn_status fill_cavity(inserter *in, int32_t wall)
{
    qn_plane_mesh *mesh = in->mesh;
    int32_t count = 0, first = qn_mesh_next(mesh, qn_mesh_next(mesh, wall));
    for (int32_t half = first; half != wall; half = qn_mesh_next(mesh, half))
        put_corner(in, count++, half);
    QN_TRY(cut_corners(in, wall, count));
    for (int32_t i = 1; i < count; i++)
        QN_TRY(put_back(in, in->corners[i]));
    for (int32_t i = 1; i < count; i++)
        mesh->walls[in->corners[i] >> 1] = true;
    return QN_OK;
}

/* Removes the edges between the tail of `start` and a point, of which the first is in the triangle of `start`. Returns
 * the half-edge that leaves the point in the face that this makes. */
static int32_t dig_cavity(inserter *in, int32_t start, int32_t point)
{
    qn_plane_mesh *mesh = in->mesh;
    for (int32_t crossed = qn_mesh_next(mesh, start);;) {
        int32_t right = qn_mesh_next(mesh, crossed ^ 1), left = qn_mesh_previous(mesh, crossed ^ 1);
        in->leaving[mesh->halves[crossed].from] = right;
        in->leaving[mesh->halves[crossed ^ 1].from] = qn_mesh_next(mesh, crossed);
        qn_mesh_remove(mesh, crossed);
        if (mesh->halves[left].from == point)
            return left;
        bool passes_right = qn_orient2d(qn_mesh_tail(mesh, start), mesh->points[point], qn_mesh_tail(mesh, left)) > 0;
        crossed = passes_right ? right : left;
    }
}

static bool ends_at(const qn_plane_mesh *mesh, int32_t half, int32_t point)
{
    return mesh->halves[half ^ 1].from == point;
}

/* Whether the way from the tail of a half-edge to a point is along it, or through its triangle. */
static bool leads_to(const qn_plane_mesh *mesh, int32_t half, int32_t point)
{
    int32_t beside = qn_mesh_turn_left(mesh, half);
    return ends_at(mesh, half, point) ||
           (!ends_at(mesh, beside, point) && qn_mesh_side(mesh, half, mesh->points[point]) > 0 &&
            qn_mesh_side(mesh, beside, mesh->points[point]) < 0);
}

static qn_status insert_wall(inserter *in, const qn_wall *wall)
{
    /* Looking round both ends by turns costs only as much as the one with fewer edges. */
    qn_plane_mesh *mesh = in->mesh;
    int32_t around[2] = {in->leaving[wall->ends[0]], in->leaving[wall->ends[1]]}, end = 0;
    for (; !leads_to(mesh, around[end], wall->ends[!end]); end = !end)
        around[end] = qn_mesh_turn_left(mesh, around[end]);

    int32_t half = around[end];
    if (!ends_at(mesh, half, wall->ends[!end])) {
        half = qn_mesh_connect(mesh, half, dig_cavity(in, half, wall->ends[!end]));
        QN_TRY(fill_cavity(in, half));
        QN_TRY(fill_cavity(in, half ^ 1));
    }
    mesh->halves[half].owner = wall->owners[end];
    mesh->halves[half ^ 1].owner = wall->owners[!end];
    return qn_mesh_step(mesh);
}

qn_status qn_insert_walls(qn_plane_mesh *mesh, qn_wall *walls, int32_t count, qn_suspects *suspects)
{
    QN_SCRATCH_SCOPE(mesh->ctx);
    inserter in = {.mesh = mesh, .suspects = suspects};
    QN_SCRATCH(mesh->ctx, in.leaving, mesh->point_count);
    QN_SCRATCH(mesh->ctx, in.corners, qn_mesh_room(mesh));
    QN_SCRATCH(mesh->ctx, in.facing, qn_mesh_room(mesh));
    QN_SCRATCH(mesh->ctx, in.places, 2 * qn_mesh_room(mesh));

    /* Merging hulls leaves no edge removed: a triangulation has as many as the points allow. */
    for (int32_t half = 0; half < mesh->half_count; half++)
        in.leaving[mesh->halves[half].from] = half;
    while (count > 0) {
        qn_wall *wall = &walls[random_below(&in, count)];
        QN_TRY(insert_wall(&in, wall));
        *wall = walls[--count];
    }
    return QN_OK;
}
