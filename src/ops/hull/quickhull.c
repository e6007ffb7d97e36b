/* Barber, Dobkin and Huhdanpaa, "The Quickhull Algorithm for Convex Hulls", 1996, with exact tests of side. */
#include "base/sort.h"
#include "ops/hull/hull.h"

enum { STEPS_PER_CHECK = 4096, SLOTS_AHEAD = 8 };

typedef struct builder {
    qn_context *ctx;
    qn_hull *hull;
    int32_t *next;    /* per point, in its list */
    int32_t *fanned;  /* per point on the horizon, the new triangle whose base starts there */
    int32_t *visible; /* blocks: the triangles that the point being added sees, and those that replace them */
    int32_t *fan;
    uint64_t *queue; /* a block: for each triangle of the next round, its furthest point and its slot */
    int32_t visible_count, fan_count, queue_count;
    int32_t free_slot; /* the first of a list through `outside`, or -1 */
    uint32_t steps;
} builder;

static void clear_builder(const builder *b)
{
    qn_release(b->visible);
    qn_release(b->fan);
    qn_release(b->queue);
}

/* The furthest from the point, line or plane through the first `known` of `span`, and the square of its distance. */
static int32_t furthest_from(const qn_vec3 *points, int32_t count, const int32_t *span, int32_t known, double *square)
{
    qn_dvec3 axis = known > 1 ? qn_dvec3_between(points[span[0]], points[span[1]]) : (qn_dvec3){1, 0, 0};
    if (known > 2)
        axis = qn_dvec3_cross(axis, qn_dvec3_between(points[span[0]], points[span[2]]));
    int32_t furthest = 0;
    double most = 0;
    for (int32_t i = 0; i < count; i++) {
        qn_dvec3 gap = qn_dvec3_between(points[span[0]], points[i]);
        gap = known == 1 ? gap : known == 2 ? qn_dvec3_cross(gap, axis) : (qn_dvec3){qn_dvec3_dot(gap, axis), 0, 0};
        double measure = qn_dvec3_dot(gap, gap);
        furthest = measure > most ? i : furthest;
        most = QN_MAX(most, measure);
    }
    *square = most / qn_dvec3_dot(axis, axis);
    return furthest;
}

int32_t qn_hull_span(const qn_vec3 *points, int32_t count, double noise, int32_t span[4])
{
    double square;
    span[0] = 0;
    span[0] = furthest_from(points, count, span, 1, &square);
    for (int32_t known = 1; known < 4; known++) {
        span[known] = furthest_from(points, count, span, known, &square);
        if (!(square > noise * noise))
            return known;
    }
    return 4;
}

static qn_status add_triangle(builder *b, int32_t first, int32_t second, int32_t third)
{
    qn_hull *h = b->hull;
    int32_t slot = b->free_slot;
    if (slot >= 0) {
        b->free_slot = h->triangles[slot].outside;
    } else {
        QN_RESERVE(b->ctx, h->triangles, h->triangle_count + 1);
        slot = h->triangle_count++;
    }
    qn_dvec3 u = qn_dvec3_between(h->points[first], h->points[second]),
             v = qn_dvec3_between(h->points[first], h->points[third]);
    double magnitude = (fabs(u.x) + fabs(u.y) + fabs(u.z)) * (fabs(v.x) + fabs(v.y) + fabs(v.z)) * h->size;
    h->triangles[slot] = (qn_hull_triangle){
        {first, second, third}, .outside = -1, .normal = qn_dvec3_cross(u, v), .doubt = 0x1p-48 * magnitude};
    h->triangles[slot].offset =
        qn_dvec3_dot(h->triangles[slot].normal, qn_dvec3_between(h->points[0], h->points[first]));
    QN_RESERVE(b->ctx, b->fan, b->fan_count + 1);
    b->fan[b->fan_count++] = slot;
    return QN_OK;
}

/* Positive if and only if the point is in front. `place` is the way to it from point 0. */
QN_INLINE double height_over(const qn_vec3 *points, const qn_hull_triangle *t, int32_t point, qn_dvec3 place)
{
    double height = qn_dvec3_dot(t->normal, place) - t->offset;
    if (fabs(height) > t->doubt)
        return height;
    return 1e-300 * qn_orient3d(points[t->corners[0]], points[t->corners[1]], points[t->corners[2]], points[point]);
}

/* To the first new triangle that it is in front of, if any. */
static qn_status assign(builder *b, int32_t point)
{
    const qn_hull hull = *b->hull;
    const qn_dvec3 place = qn_dvec3_between(hull.points[0], hull.points[point]);
    for (const int32_t *slot = b->fan, *end = slot + b->fan_count; slot < end; slot++) {
        qn_hull_triangle *t = &hull.triangles[*slot];
        double height = height_over(hull.points, t, point, place);
        if (height > 0) {
            int32_t *link = height > t->reach ? &t->outside : &b->next[t->outside];
            t->reach = QN_MAX(t->reach, height);
            b->next[point] = *link;
            *link = point;
            break;
        }
    }
    return ++b->steps % STEPS_PER_CHECK ? QN_OK : qn_check_budget(b->ctx);
}

static qn_status start(builder *b, const int32_t span[4])
{
    static const int32_t corners[4][3] = {{0, 1, 2}, {1, 0, 3}, {2, 1, 3}, {0, 2, 3}};
    static const int32_t neighbours[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};
    const qn_vec3 *p = b->hull->points;
    int32_t swap = qn_orient3d(p[span[0]], p[span[1]], p[span[2]], p[span[3]]) > 0;
    const int32_t tips[4] = {span[swap], span[1 - swap], span[2], span[3]};
    for (int32_t i = 0; i < 4; i++) {
        QN_TRY(add_triangle(b, tips[corners[i][0]], tips[corners[i][1]], tips[corners[i][2]]));
        memcpy(b->hull->triangles[i].neighbours, neighbours[i], sizeof neighbours[i]);
    }
    for (int32_t point = 0; point < b->hull->point_count; point++)
        QN_TRY(assign(b, point));
    return QN_OK;
}

static qn_status note_visible(builder *b, int32_t triangle)
{
    QN_RESERVE(b->ctx, b->visible, b->visible_count + 1);
    b->visible[b->visible_count++] = triangle;
    b->hull->triangles[triangle].seen = true;
    return QN_OK;
}

/* Looks over one edge of a visible triangle. If that is on the horizon, joins it to the apex. */
static qn_status cross_edge(builder *b, int32_t triangle, int32_t edge, int32_t apex)
{
    qn_hull *h = b->hull;
    const qn_hull_triangle *t = &h->triangles[triangle];
    int32_t beyond = t->neighbours[edge], from = t->corners[edge], to = t->corners[(edge + 1) % 3];
    if (h->triangles[beyond].seen)
        return QN_OK;
    if (height_over(h->points, &h->triangles[beyond], apex, qn_dvec3_between(h->points[0], h->points[apex])) > 0)
        return note_visible(b, beyond);
    QN_TRY(add_triangle(b, from, to, apex));
    int32_t added = b->fanned[from] = b->fan[b->fan_count - 1];
    qn_hull_triangle *other = &h->triangles[beyond];
    other->neighbours[other->corners[0] == to ? 0 : other->corners[1] == to ? 1 : 2] = added;
    h->triangles[added].neighbours[0] = beyond;
    return QN_OK;
}

static qn_status add_furthest(builder *b, int32_t triangle)
{
    int32_t apex = b->hull->triangles[triangle].outside;
    b->visible_count = b->fan_count = 0;
    QN_TRY(note_visible(b, triangle));
    for (int32_t i = 0; i < 3 * b->visible_count; i++)
        QN_TRY(cross_edge(b, b->visible[i / 3], i % 3, apex));
    qn_hull_triangle *triangles = b->hull->triangles;
    for (int32_t i = 0; i < b->fan_count; i++) {
        qn_hull_triangle *t = &triangles[b->fan[i]];
        t->neighbours[1] = b->fanned[t->corners[1]];
        triangles[t->neighbours[1]].neighbours[2] = b->fan[i];
    }
    for (int32_t i = 0; i < b->visible_count; i++) {
        qn_hull_triangle *t = &triangles[b->visible[i]];
        for (int32_t point = t->outside, next; point >= 0; point = next) {
            next = b->next[point];
            if (point != apex)
                QN_TRY(assign(b, point));
        }
        t->corners[0] = -1;
        t->outside = b->free_slot;
        b->free_slot = b->visible[i];
    }
    return QN_OK;
}

static bool has_outside(const qn_hull_triangle *t)
{
    return t->corners[0] >= 0 && t->outside >= 0;
}

static qn_status grow_greedily(builder *b, int32_t limit)
{
    for (;;) {
        int32_t best = -1, count = 0;
        double most = -1;
        for (int32_t i = 0; i < b->hull->triangle_count; i++) {
            const qn_hull_triangle *t = &b->hull->triangles[i];
            double distance = has_outside(t) ? t->reach / qn_dvec3_length(t->normal) : -1;
            best = distance > most ? i : best;
            most = QN_MAX(most, distance);
            count += t->corners[0] >= 0;
        }
        if (best < 0 || count / 2 + 2 >= limit) /* by Euler's formula */
            return QN_OK;
        QN_TRY(qn_check_budget(b->ctx));
        QN_TRY(add_furthest(b, best));
    }
}

static qn_status queue_fan(builder *b)
{
    QN_RESERVE(b->ctx, b->queue, b->queue_count + b->fan_count);
    for (int32_t i = 0; i < b->fan_count; i++) {
        int32_t furthest = b->hull->triangles[b->fan[i]].outside;
        b->queue[b->queue_count] = qn_pack_key(furthest, b->fan[i]);
        b->queue_count += furthest >= 0;
    }
    return QN_OK;
}

/* New triangles wait for the next round, so the hull grows evenly and no corner's fan gets wide. A round goes in the
 * order of the points: if neighbours come together there, so they do among the slots. */
static qn_status grow_round(builder *b)
{
    QN_SCRATCH_SCOPE(b->ctx);
    int32_t count = b->queue_count;
    uint64_t *round;
    QN_SCRATCH(b->ctx, round, count);
    memcpy(round, b->queue, (size_t)count * sizeof *round);
    qn_sort_keys(round, b->queue, count);
    b->queue_count = 0;
    for (int32_t i = 0; i < count; i++) {
        int32_t slot = (int32_t)round[i];
        __builtin_prefetch(&b->hull->triangles[(int32_t)round[QN_MIN(i + SLOTS_AHEAD, count - 1)]].outside);
        const qn_hull_triangle *t = &b->hull->triangles[slot];
        if (has_outside(t) && t->outside == (int32_t)(round[i] >> 32)) {
            QN_TRY(add_furthest(b, slot));
            QN_TRY(queue_fan(b));
        }
    }
    return QN_OK;
}

static qn_status grow_fully(builder *b)
{
    QN_TRY(queue_fan(b));
    while (b->queue_count > 0)
        QN_TRY(grow_round(b));
    return QN_OK;
}

qn_status qn_grow_hull(qn_context *ctx, qn_hull *hull, const int32_t span[4], int32_t limit)
{
    QN_SCRATCH_SCOPE(ctx);
    __attribute__((cleanup(clear_builder))) builder b = {.ctx = ctx, .hull = hull, .free_slot = -1};
    QN_SCRATCH(ctx, b.next, hull->point_count);
    QN_SCRATCH(ctx, b.fanned, hull->point_count);
    QN_TRY(start(&b, span));
    return limit > 0 ? grow_greedily(&b, limit) : grow_fully(&b);
}
