/* The Delaunay triangulation of sorted points in O(n log n), by divide and conquer. After Guibas and Stolfi,
 * "Primitives for the Manipulation of General Subdivisions and the Computation of Voronoi Diagrams", 1985. */
#include "tess/delaunay.h"

/* A triangulated run of points, by two half-edges along its hull. */
typedef struct hull {
    int32_t first; /* leaves the first point, counter-clockwise */
    int32_t last;  /* leaves the last point, clockwise */
} hull;

static hull start_hull(qn_plane_mesh *mesh, int32_t point, bool has_three)
{
    int32_t a = qn_mesh_add(mesh, point, point + 1);
    if (!has_three)
        return (hull){a, a ^ 1};
    int32_t b = qn_mesh_add(mesh, point + 1, point + 2), turn = qn_mesh_side(mesh, a, mesh->points[point + 2]);
    qn_mesh_chain(mesh, a, b);
    qn_mesh_chain(mesh, b ^ 1, a ^ 1);
    if (turn == 0)
        return (hull){a, b ^ 1};
    int32_t c = qn_mesh_connect(mesh, b ^ 1, a);
    return turn > 0 ? (hull){a, b ^ 1} : (hull){c ^ 1, c};
}

/* Joins two hulls by their lower tangent, and returns its half that runs from right to left. */
static int32_t add_tangent(qn_plane_mesh *mesh, hull *left, hull *right)
{
    int32_t l = left->last, r = right->first;
    for (;;) {
        if (qn_mesh_side(mesh, l, qn_mesh_tail(mesh, r)) > 0)
            l = qn_mesh_next(mesh, l);
        else if (qn_mesh_side(mesh, r, qn_mesh_tail(mesh, l)) < 0)
            r = qn_mesh_turn_left(mesh, r ^ 1);
        else
            break;
    }
    int32_t base = qn_mesh_connect(mesh, qn_mesh_turn_right(mesh, r), l);
    if (mesh->halves[l].from == mesh->halves[left->first].from)
        left->first = base ^ 1;
    if (mesh->halves[r].from == mesh->halves[right->last].from)
        right->last = base;
    return base;
}

QN_INLINE bool is_in_circle_over(const qn_plane_mesh *mesh, int32_t base, int32_t through, int32_t other)
{
    return qn_in_circle(qn_mesh_head(mesh, base), qn_mesh_tail(mesh, base), qn_mesh_head(mesh, through),
                        qn_mesh_head(mesh, other)) > 0;
}

/* The edge from one end of the base that the next triangle could have, or -1. Removes those that it would cross. */
QN_INLINE int32_t find_candidate(qn_plane_mesh *mesh, int32_t base, bool on_left)
{
    int32_t start = base ^ on_left;
    int32_t half = on_left ? qn_mesh_turn_left(mesh, start) : qn_mesh_turn_right(mesh, start);
    if (qn_mesh_side(mesh, base, qn_mesh_head(mesh, half)) >= 0)
        return -1;
    for (;;) {
        int32_t next = on_left ? qn_mesh_turn_left(mesh, half) : qn_mesh_turn_right(mesh, half);
        if (next == start || !is_in_circle_over(mesh, base, half, next))
            return half;
        qn_mesh_remove(mesh, half);
        half = next;
    }
}

static qn_status merge_hulls(qn_plane_mesh *mesh, hull *left, hull right)
{
    int32_t base = add_tangent(mesh, left, &right);
    left->last = right.last;
    for (;;) {
        int32_t l = find_candidate(mesh, base, true), r = find_candidate(mesh, base, false);
        if (l < 0 && r < 0)
            return QN_OK;
        if (l < 0 || (r >= 0 && is_in_circle_over(mesh, base, l, r)))
            base = qn_mesh_connect(mesh, qn_mesh_next(mesh, r), base ^ 1);
        else
            base = qn_mesh_connect(mesh, qn_mesh_next(mesh, base ^ 1), l ^ 1);
        QN_TRY(qn_mesh_step(mesh));
    }
}

/* Hulls of equal size merge as the digits of a binary counter carry, and at the end all do. */
qn_status qn_triangulate_points(qn_plane_mesh *mesh)
{
    hull hulls[32];
    int32_t count = 0, pairs = mesh->point_count / 2;
    for (int32_t pair = 0; pair < pairs; pair++) {
        bool is_last = pair == pairs - 1;
        hulls[count++] = start_hull(mesh, 2 * pair, is_last && mesh->point_count % 2);
        for (int32_t carries = pair; count > 1 && (carries & 1 || is_last); carries >>= 1, count--)
            QN_TRY(merge_hulls(mesh, &hulls[count - 2], hulls[count - 1]));
        QN_TRY(qn_mesh_step(mesh));
    }
    return QN_OK;
}
