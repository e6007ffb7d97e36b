/* For loops that follow indices, on meshes whose elements come in no useful order. There nearly every step is a cache
 * miss, and asking ahead lets the misses overlap. On other meshes asking only costs time, so a loop takes a sample.
 *
 * What only prefetches is inlined, since GCC drops a call to such a function. */
#pragma once

#include "base/parallel.h"
#include "geo/adjacency.h"

enum { QN_FETCH_LEAD = 64 };

/* Whether most of a sample of the indices in `range` are far from those just before them. */
static inline bool qn_is_scattered(const int32_t *indices, qn_range range)
{
    enum { SAMPLES = 5, STEP = 12 /* the same corner, among triangles and among quads */, NEARBY = 1 << 15 };
    if (range.end - range.begin <= SAMPLES * STEP)
        return false;
    int32_t far = 0;
    for (int32_t i = range.begin; i < range.begin + SAMPLES * STEP; i += STEP)
        far += (uint32_t)(indices[i + STEP] - indices[i] + NEARBY) > 2 * NEARBY;
    return far > SAMPLES / 2;
}

static inline bool qn_has_scattered_points(const qn_topology *t, qn_range prims)
{
    return qn_is_scattered(t->vertex_points, (qn_range){t->offsets[prims.begin], t->offsets[prims.end]});
}

/* Asks for a value, and for the next line if a load of four floats reaches that. */
QN_INLINE void qn_fetch_value(const void *values, size_t stride, int32_t index)
{
    const char *value = (const char *)values + (size_t)index * stride;
    __builtin_prefetch(value);
    if (stride > sizeof(float))
        __builtin_prefetch(value + sizeof(float[4]) - 1);
}

/* Asks for the values at the points of the vertices a little after those of `prims`. */
QN_INLINE void qn_fetch_points_ahead(const qn_topology *t, qn_range prims, const qn_vec3 *values)
{
    int32_t end = QN_MIN(t->offsets[prims.end] + QN_FETCH_LEAD, t->vertex_count);
    for (int32_t v = t->offsets[prims.begin] + QN_FETCH_LEAD; v < end; v++)
        qn_fetch_value(values, sizeof *values, t->vertex_points[v]);
}

static inline bool qn_has_scattered_uses(const qn_adjacency *a, qn_chunk points)
{
    return qn_is_scattered(a->point_vertices, (qn_range){a->point_offsets[points.begin], a->point_offsets[points.end]});
}

/* In a loop over `points`: the places in `point_vertices` of the point that comes `lead` after this one, if any. */
QN_INLINE qn_range qn_later_uses(const qn_adjacency *a, qn_chunk points, int32_t point, int32_t lead)
{
    return points.end - point > lead ? (qn_range){a->point_offsets[point + lead], a->point_offsets[point + lead + 1]}
                                     : (qn_range){0};
}

/* In such a loop, asks for the values at the vertices of a later point. */
QN_INLINE void qn_fetch_uses_ahead(const qn_adjacency *a, qn_chunk points, int32_t point, const void *values,
                                   size_t stride)
{
    for (qn_range uses = qn_later_uses(a, points, point, QN_FETCH_LEAD / 4); uses.begin < uses.end; uses.begin++)
        qn_fetch_value(values, stride, a->point_vertices[uses.begin]);
}

/* For a kernel of qn_scatter_to_points() that appends to each point's list, at `cursors[point]` items into `lists`. */
QN_INLINE void qn_fetch_list_ends(const qn_topology *t, qn_range prims, qn_range points, const int32_t *cursors,
                                  const void *lists, size_t item_size)
{
    if (!qn_has_scattered_points(t, prims))
        return;
    for (int32_t v = t->offsets[prims.begin], end = t->offsets[prims.end]; v < end; v++) {
        int32_t point = qn_range_has(points, t->vertex_points[v]) ? t->vertex_points[v] : points.begin;
        __builtin_prefetch((const char *)lists + item_size * (size_t)cursors[point], 1);
    }
}

/* Masks of zeros and ones. A loop over their runs guesses wrong at each end, so for short runs a list is quicker. */

enum { QN_MOST_LISTED = 256 };

static inline bool qn_has_short_runs(const uint8_t *mask, qn_range range)
{
    enum { SAMPLES = 64 };
    int32_t changes = 0;
    for (int32_t i = range.begin + 1; i < QN_MIN(range.begin + SAMPLES, range.end); i++)
        changes += mask[i] != mask[i - 1];
    return changes > SAMPLES / 4;
}

/* Takes up to QN_MOST_LISTED elements from the front of `range`, lists those that have `value`, and counts them. */
static inline int32_t qn_list_marked(const uint8_t *mask, uint8_t value, qn_range *range, int32_t *list)
{
    int32_t count = 0, end = QN_MIN(range->begin + QN_MOST_LISTED, range->end);
    for (int32_t i = range->begin; i < end; i++) {
        list[count] = i;
        count += mask[i] == value;
    }
    range->begin = end;
    return count;
}
