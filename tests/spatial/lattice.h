/* Random shapes with small whole coordinates, which touch, coincide and lie flat all the time, and an exact judge of
 * whether two overlap. It tries every direction that could run between their nearest places. */
#pragma once

#include "support/support.h"

typedef struct spot {
    int64_t at[3];
} spot;

/* The convex hull of some corners. Every edge runs along one of `edges`. */
typedef struct shape {
    int32_t count; /* 3 for a triangle, 8 for a box, 1 for a point and 0 for nothing */
    spot corners[8], edges[3];
} shape;

static inline spot plus(spot a, int64_t times, spot b)
{
    return (spot){{a.at[0] + times * b.at[0], a.at[1] + times * b.at[1], a.at[2] + times * b.at[2]}};
}

static inline int64_t dot(spot a, spot b)
{
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static inline spot cross(spot a, spot b)
{
    return (spot){{a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
                   a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

static inline bool parts(spot direction, const shape *a, const shape *b, int64_t radius)
{
    int64_t low = INT64_MAX, high = INT64_MIN;
    for (int32_t i = 0; i < a->count; i++) {
        for (int32_t j = 0; j < b->count; j++) {
            int64_t along = dot(direction, plus(a->corners[i], -1, b->corners[j]));
            low = along < low ? along : low;
            high = along > high ? along : high;
        }
    }
    int64_t gap = low > -high ? low : -high;
    return gap > 0 && gap * gap > radius * radius * dot(direction, direction);
}

static inline bool within(const shape *a, const shape *b, int64_t radius)
{
    const spot edges[6] = {a->edges[0], a->edges[1], a->edges[2], b->edges[0], b->edges[1], b->edges[2]};
    if (a->count == 0 || b->count == 0 || parts(plus(a->corners[0], -1, b->corners[0]), a, b, radius))
        return false;
    for (int32_t i = 0; i < 6; i++)
        for (int32_t j = 0; j < i; j++)
            if (parts(cross(edges[i], edges[j]), a, b, radius))
                return false;
    for (int32_t i = 0; i < a->count * b->count; i++) {
        spot between = plus(a->corners[i / b->count], -1, b->corners[i % b->count]);
        for (int32_t j = 0; j <= 6; j++)
            if (parts(j < 6 ? cross(edges[j], cross(edges[j], between)) : between, a, b, radius))
                return false;
    }
    return true;
}

/* How the shapes are strewn, and where a lattice point is in floats: (point + shift) * scale, which is exact. */
typedef struct layout {
    int32_t count, spread[3], size[3];
    float shift, scale[3];
} layout;

static const layout layouts[] = {
    {0, {4, 4, 4}, {2, 2, 2}, 0, {1, 1, 1}},
    {1, {1, 1, 1}, {3, 3, 3}, 0, {1, 1, 1}},
    {70, {0, 0, 0}, {0, 0, 0}, 0, {1, 1, 1}},
    {90, {2, 2, 2}, {2, 2, 2}, 0, {1, 1, 1}},
    {150, {9, 9, 0}, {3, 3, 0}, 0, {1, 1, 1}},
    {60, {30, 0, 0}, {2, 0, 0}, 0, {1, 1, 1}},
    {500, {8, 8, 8}, {1, 1, 1}, 0, {1, 1, 1}},
    {150, {8, 8, 8}, {4, 4, 4}, 65536, {1, 1, 1}},
    {150, {5, 5, 5}, {2, 2, 2}, 0, {0x1p-140F, 0x1p-140F, 0x1p-140F}},
    {150, {5, 5, 5}, {2, 2, 2}, 0, {0x1p115F, 0x1p115F, 0x1p115F}},
    /* Long mantissas, whose products round. These distort spheres and planes. */
    {120, {2, 2, 2}, {2, 2, 2}, 3, {700001, 612347 * 0x1p-90F, 555557 * 0x1p60F}},
};

static inline spot random_spot(uint64_t *seed, const int32_t reach[3])
{
    spot s;
    for (int32_t axis = 0; axis < 3; axis++)
        s.at[axis] = random_below(seed, 2 * reach[axis] + 1) - reach[axis];
    return s;
}

static inline shape spanned(spot origin, const spot edges[3])
{
    shape s = {8, .edges = {edges[0], edges[1], edges[2]}};
    for (int32_t i = 0; i < 8; i++)
        s.corners[i] = plus(plus(plus(origin, i & 1, edges[0]), i >> 1 & 1, edges[1]), i >> 2, edges[2]);
    return s;
}

static inline shape random_box(uint64_t *seed, const int32_t spread[3], const int32_t size[3])
{
    spot edges[3] = {0};
    for (int32_t axis = 0; axis < 3; axis++)
        edges[axis].at[axis] = random_below(seed, size[axis] + 1);
    return spanned(random_spot(seed, spread), edges);
}

/* One in five is a segment. */
static inline shape random_triangle(uint64_t *seed, const layout *l)
{
    spot a = random_spot(seed, l->spread), ab = random_spot(seed, l->size), ac = random_spot(seed, l->size);
    if (random_below(seed, 5) == 0)
        ac = plus((spot){0}, random_below(seed, 3) - 1, ab);
    return (shape){3, {a, plus(a, 1, ab), plus(a, 1, ac)}, {ab, ac, plus(ab, -1, ac)}};
}

static inline void place(const layout *l, spot s, float position[3])
{
    for (int32_t axis = 0; axis < 3; axis++)
        position[axis] = ((float)s.at[axis] + l->shift) * l->scale[axis];
}

static inline qn_box placed_box(const layout *l, const shape *s)
{
    qn_box box = {{1, 1, 1}, {0, 0, 0}};
    if (s->count > 0) {
        place(l, s->corners[0], box.min);
        place(l, s->corners[7], box.max);
    }
    return box;
}

enum { MOST_SHAPES = 500 };

typedef struct scene {
    int32_t count;
    shape shapes[MOST_SHAPES];
    int32_t prims[MOST_SHAPES];
    qn_bvh *bvh;
} scene;

/* Strews new shapes, and makes the tree or refits it. Some triangles share a primitive, and some boxes are empty. */
static inline void strew(qn_context *ctx, uint64_t *seed, const layout *l, bool as_boxes, scene *s)
{
    float positions[3 * MOST_SHAPES][3];
    int32_t points[3 * MOST_SHAPES];
    qn_box boxes[MOST_SHAPES];
    s->count = l->count;
    for (int32_t i = 0; i < s->count; i++) {
        s->shapes[i] = as_boxes ? random_box(seed, l->spread, l->size) : random_triangle(seed, l);
        s->prims[i] = as_boxes ? i : 2 * i / 3;
        for (int32_t corner = 0; corner < 3; corner++) {
            points[3 * i + corner] = 3 * i + corner;
            place(l, s->shapes[i].corners[corner], positions[3 * i + corner]);
        }
        if (as_boxes && i % 11 == 5)
            s->shapes[i].count = 0;
        boxes[i] = placed_box(l, &s->shapes[i]);
    }
    const qn_triangle_mesh mesh = {positions[0], points, 3 * s->count, s->count, s->prims};
    if (as_boxes)
        assert_ok(ctx, s->bvh ? qn_bvh_refit_boxes(ctx, &s->bvh, boxes, s->count)
                              : qn_bvh_create_boxes(ctx, boxes, s->count, &s->bvh));
    else
        assert_ok(ctx, s->bvh ? qn_bvh_refit(ctx, &s->bvh, &mesh) : qn_bvh_create(ctx, &mesh, &s->bvh));
}

static inline scene *new_scene(qn_context *ctx, uint64_t *seed, const layout *l, bool as_boxes)
{
    scene *s = calloc(1, sizeof *s);
    assert_non_null(s);
    strew(ctx, seed, l, as_boxes, s);
    return s;
}

static inline void free_scene(scene *s)
{
    qn_bvh_release(s->bvh);
    free(s);
}

/* Cubes of side `size` at random places in a cube of side 100. The caller frees them. */
static inline qn_box *random_cubes(uint64_t seed, int32_t count, float size)
{
    qn_box *boxes = malloc((size_t)count * sizeof *boxes);
    assert_non_null(boxes);
    for (int32_t i = 0; i < count; i++) {
        for (int32_t axis = 0; axis < 3; axis++) {
            boxes[i].min[axis] = random_between(&seed, 0, 100);
            boxes[i].max[axis] = boxes[i].min[axis] + size;
        }
    }
    return boxes;
}

static inline uint64_t hash_of_lists(const qn_lists *lists, int32_t numbers_per_item)
{
    uint64_t hash = 0;
    for (int32_t i = 0; i <= lists->query_count; i++)
        hash = hash * 1000003 + (uint32_t)lists->offsets[i];
    for (int32_t i = 0; i < numbers_per_item * lists->item_count; i++)
        hash = hash * 1000003 + ((const uint32_t *)lists->items)[i];
    return hash;
}
