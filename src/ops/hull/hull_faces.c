/* Joins the triangles of a hull into faces. */
#include "base/sort.h"
#include "ops/hull/hull.h"

enum { LEAD = 4 }; /* turns from asking for memory to using it */

typedef struct joiner {
    const qn_hull *hull;
    uint64_t *order; /* of the triangles, the largest first, since their planes are the surest */
    int32_t count;
    int32_t *faces; /* per slot, the triangle that its face grew from, or -1 */
    int32_t *stack;
    int32_t *meetings; /* per point, how many faces meet there */
    int32_t *visits;   /* per point, the last face whose rim passed it */
} joiner;

static bool lies_in(const qn_hull *hull, const qn_hull_triangle *plane, const qn_hull_triangle *t, double noise)
{
    const qn_vec3 *p = hull->points, origin = p[plane->corners[0]];
    double allowed = noise * qn_dvec3_length(plane->normal) + plane->doubt;
    for (int32_t i = 0; i < 3; i++) {
        qn_vec3 corner = p[t->corners[i]];
        if (fabs(qn_dvec3_dot(plane->normal, qn_dvec3_between(origin, corner))) > allowed ||
            (noise == 0 && qn_orient3d(origin, p[plane->corners[1]], p[plane->corners[2]], corner) != 0))
            return false;
    }
    return true;
}

static void flood(const joiner *j, int32_t seed, double noise)
{
    const qn_hull_triangle *triangles = j->hull->triangles;
    j->stack[0] = j->faces[seed] = seed;
    for (int32_t depth = 1; depth > 0;) {
        const qn_hull_triangle *t = &triangles[j->stack[--depth]];
        for (int32_t edge = 0; edge < 3; edge++) {
            int32_t next = t->neighbours[edge];
            if (j->faces[next] < 0 && lies_in(j->hull, &triangles[seed], &triangles[next], noise)) {
                j->faces[next] = seed;
                j->stack[depth++] = next;
            }
        }
    }
}

QN_INLINE void fetch_triangle(const joiner *j, int32_t slot)
{
    __builtin_prefetch(&j->faces[slot]);
    __builtin_prefetch(&j->hull->triangles[slot]);
    __builtin_prefetch(&j->hull->triangles[slot].doubt);
}

/* The order of size leaps all over the hull. So this asks for a seed, later for its neighbours, and then for theirs. */
QN_INLINE void fetch_ahead(const joiner *j, int32_t turn)
{
    if (turn + 4 * LEAD >= j->count)
        return;
    const qn_hull_triangle *triangles = j->hull->triangles;
    int32_t later = (int32_t)j->order[turn + 2 * LEAD], soon = (int32_t)j->order[turn + LEAD];
    fetch_triangle(j, (int32_t)j->order[turn + 4 * LEAD]);
    for (int32_t i = 0; i < 3 && j->faces[later] < 0; i++)
        fetch_triangle(j, triangles[later].neighbours[i]);
    for (int32_t i = 0; i < 3 && j->faces[soon] < 0; i++) {
        const qn_hull_triangle *next = &triangles[triangles[soon].neighbours[i]];
        QN_UNROLLED(int32_t k = 0; k < 3; k++) {
            __builtin_prefetch(j->hull->points + next->corners[k]);
            __builtin_prefetch(j->faces + next->neighbours[k]);
            __builtin_prefetch(triangles + next->neighbours[k]);
        }
    }
}

/* An edge is three times its triangle, plus the corner that it leaves. */
static bool is_rim(const joiner *j, int32_t edge)
{
    return j->faces[j->hull->triangles[edge / 3].neighbours[edge % 3]] != j->faces[edge / 3];
}

static int32_t start_of(const joiner *j, int32_t edge)
{
    return j->hull->triangles[edge / 3].corners[edge % 3];
}

static int32_t next_on_rim(const joiner *j, int32_t edge)
{
    edge += edge % 3 == 2 ? -2 : 1;
    for (int32_t pivot = start_of(j, edge); !is_rim(j, edge);) {
        edge = 3 * j->hull->triangles[edge / 3].neighbours[edge % 3];
        while (start_of(j, edge) != pivot)
            edge++;
    }
    return edge;
}

/* Returns the length of the rim, or 0 if it is not that of a proper face. */
static int32_t trace(const joiner *j, int32_t first, qn_hull_faces *faces)
{
    int32_t end = faces->offsets[faces->count], length = 0, edge = first;
    do {
        int32_t point = start_of(j, edge);
        if (j->visits[point] == faces->count)
            return 0;
        j->visits[point] = faces->count;
        if (j->meetings[point] > 2)
            faces->corners[end++] = point;
        length++;
    } while ((edge = next_on_rim(j, edge)) != first);
    faces->offsets[++faces->count] = end;
    return end - faces->offsets[faces->count - 1] < 3 ? 0 : length;
}

/* Returns false if a face is not a disc with three corners or more, which cannot happen with no noise. */
static bool join(const joiner *j, double noise, qn_hull_faces *faces)
{
    const qn_hull *hull = j->hull;
    memset(j->faces, -1, (size_t)hull->triangle_count * sizeof *j->faces);
    memset(j->meetings, 0, (size_t)hull->point_count * sizeof *j->meetings);
    memset(j->visits, -1, (size_t)hull->point_count * sizeof *j->visits);
    for (int32_t i = 0; i < j->count; i++) {
        fetch_ahead(j, i);
        if (j->faces[(uint32_t)j->order[i]] < 0)
            flood(j, (int32_t)(uint32_t)j->order[i], noise);
    }

    int32_t *first_edges = memset(j->stack, -1, (size_t)hull->triangle_count * sizeof *j->stack), untraced = 0;
    for (int32_t edge = 0; edge < 3 * hull->triangle_count; edge++) {
        if (j->faces[edge / 3] >= 0 && is_rim(j, edge)) {
            first_edges[j->faces[edge / 3]] = edge;
            j->meetings[start_of(j, edge)]++;
            untraced++;
        }
    }
    faces->offsets[0] = faces->count = 0;
    for (int32_t seed = 0; seed < hull->triangle_count; seed++) {
        int32_t soon = first_edges[QN_MIN(seed + 4 * LEAD, hull->triangle_count - 1)];
        __builtin_prefetch(hull->triangles + QN_MAX(soon, 0) / 3);
        if (first_edges[seed] < 0)
            continue;
        int32_t length = trace(j, first_edges[seed], faces);
        if (length == 0)
            return false;
        untraced -= length;
    }
    return untraced == 0 && faces->count > 0;
}

qn_status qn_hull_faces_of(qn_context *ctx, const qn_hull *hull, double noise, qn_hull_faces *faces)
{
    int32_t slots = hull->triangle_count;
    QN_TRY(qn_check_count(ctx, 3.0 * slots, "vertices"));
    QN_SCRATCH(ctx, faces->corners, 3 * slots);
    QN_SCRATCH(ctx, faces->offsets, slots + 1);
    QN_SCRATCH_SCOPE(ctx);
    joiner j = {.hull = hull};
    uint64_t *spare;
    QN_SCRATCH(ctx, j.order, slots);
    QN_SCRATCH(ctx, spare, slots);
    QN_SCRATCH(ctx, j.faces, slots);
    QN_SCRATCH(ctx, j.stack, slots);
    QN_SCRATCH(ctx, j.meetings, hull->point_count);
    QN_SCRATCH(ctx, j.visits, hull->point_count);
    for (int32_t i = 0; i < slots; i++) {
        const qn_hull_triangle *t = &hull->triangles[i];
        float area = (float)(qn_dvec3_length(t->normal) / (hull->size * hull->size));
        if (t->corners[0] >= 0)
            j.order[j.count++] = qn_pack_key(INT32_MAX - qn_float_order(area), i);
    }
    QN_TRY(qn_sort_many_keys(ctx, &j.order, &spare, j.count));
    if (!join(&j, noise, faces))
        join(&j, 0, faces);
    return QN_OK;
}
