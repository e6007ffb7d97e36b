#include "tess/mesh.h"

enum { MOST_POINTS = 1 << 27 }; /* so that all corners and walls together can be numbered */

/* A side of a triangle, or a wall, in the list of its lower point. Sides are numbered as corners, and walls follow. */
typedef struct mention {
    int32_t next;
    union {
        int32_t higher; /* point */
        int32_t half;   /* that leaves the lower point, once the list has been read */
    };
} mention;

typedef struct matcher {
    mention *mentions;
    int32_t *firsts;    /* per point, the start of its list */
    int32_t *latest_to; /* per point, the newest half-edge that leads up to it */
    int32_t side_count;
} matcher;

static void add_mention(matcher *m, int32_t index, int32_t a, int32_t b)
{
    int32_t *first = &m->firsts[QN_MIN(a, b)];
    m->mentions[index] = (mention){.next = *first, .higher = QN_MAX(a, b)};
    *first = index;
}

/* Walls go in first, so that each list has them last. */
static qn_status list_mentions(qn_plane_mesh *mesh, const qn_triangle_list *triangles, matcher *m)
{
    for (int32_t i = 0; i < triangles->wall_count; i++)
        add_mention(m, m->side_count + i, (int32_t)(triangles->walls[i] >> 32), (int32_t)triangles->walls[i]);
    for (int32_t first = 0; first < m->side_count; first += 3) {
        for (int32_t i = 0; i < 3; i++)
            add_mention(m, first + i, triangles->corners[first + i], triangles->corners[first + (i + 1) % 3]);
        QN_TRY(qn_mesh_step(mesh));
    }
    return QN_OK;
}

/* An edge is a wall until a second triangle has it, and again if it is mentioned as one. */
static void add_edges_from(qn_plane_mesh *mesh, matcher *m, int32_t point)
{
    int32_t first_half = mesh->half_count;
    for (int32_t i = m->firsts[point]; i >= 0; i = m->mentions[i].next) {
        int32_t higher = m->mentions[i].higher, *half = &m->latest_to[higher];
        if (*half >= first_half)
            mesh->walls[*half >> 1] = i >= m->side_count;
        else if (i < m->side_count)
            *half = qn_mesh_add(mesh, point, higher);
        m->mentions[i].half = *half;
    }
}

static void add_triangle(qn_plane_mesh *mesh, const int32_t corners[3], const mention sides[3], int32_t owner)
{
    int32_t halves[3];
    for (int32_t i = 0; i < 3; i++)
        halves[i] = sides[i].half + (corners[i] > corners[(i + 1) % 3]);
    for (int32_t i = 0; i < 3; i++)
        mesh->halves[halves[i]] = (qn_half_edge){corners[i], halves[(i + 1) % 3], halves[(i + 2) % 3], owner};
}

static qn_status add_triangles(qn_plane_mesh *mesh, const qn_triangle_list *triangles, matcher *m)
{
    QN_TRY(list_mentions(mesh, triangles, m));
    for (int32_t point = 0; point < mesh->point_count; point++) {
        add_edges_from(mesh, m, point);
        QN_TRY(qn_mesh_step(mesh));
    }
    for (int32_t first = 0; first < m->side_count; first += 3) {
        add_triangle(mesh, triangles->corners + first, m->mentions + first, triangles->owners[first / 3]);
        QN_TRY(qn_mesh_step(mesh));
    }
    return QN_OK;
}

qn_status qn_mesh_of_triangles(const qn_tess_job *job, qn_plane_mesh *mesh)
{
    qn_context *ctx = job->ctx;
    int32_t points = job->graph.point_count;
    if (points > MOST_POINTS)
        return qn_fail(ctx, QN_ERROR_LIMIT, "%d points are too many for anything but plain triangles; the limit is %d",
                       points, MOST_POINTS);
    *mesh = (qn_plane_mesh){.ctx = ctx, .points = job->graph.points, .point_count = points, .pace = {.ctx = ctx}};
    qn_mesh_clear(mesh);
    QN_SCRATCH(ctx, mesh->halves, 2 * qn_mesh_room(mesh));
    QN_SCRATCH(ctx, mesh->walls, qn_mesh_room(mesh));

    QN_SCRATCH_SCOPE(ctx);
    matcher m = {.side_count = 3 * job->triangles.count};
    QN_SCRATCH(ctx, m.mentions, m.side_count + job->triangles.wall_count);
    QN_SCRATCH(ctx, m.firsts, 2 * points);
    memset(m.firsts, -1, 2 * (size_t)points * sizeof *m.firsts);
    m.latest_to = m.firsts + points;
    return add_triangles(mesh, &job->triangles, &m);
}

qn_status qn_mesh_number_faces(qn_plane_mesh *mesh, int32_t *faces, int32_t *count)
{
    int32_t face = 0;
    memset(faces, -1, (size_t)mesh->half_count * sizeof *faces);
    for (int32_t first = 0; first < mesh->half_count; first++) {
        if (faces[first] >= 0 || mesh->halves[first].owner == QN_OUTSIDE)
            continue;
        for (int32_t half = first; faces[half] < 0; half = qn_mesh_next(mesh, half))
            faces[half] = face;
        face++;
        QN_TRY(qn_mesh_step(mesh));
    }
    *count = face;
    return QN_OK;
}
