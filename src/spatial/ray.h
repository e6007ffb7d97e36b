/* The kernels behind the ray queries. They take rays in which qn_ray_fault() finds nothing, unless they say so. */
#pragma once

#include "spatial/bvh.h"
#include "spatial/found.h"

/* Where the answers of a cast go. Exactly one is not null: with `flags`, any hit will do. */
typedef struct qn_ray_answers {
    qn_hit *hits;
    uint8_t *flags;
} qn_ray_answers;

typedef struct qn_ray_batch {
    const qn_bvh *bvh;
    const qn_ray *rays;
    qn_ray_answers answers; /* per ray */
} qn_ray_batch;

QN_DECLARE_KERNEL(void, qn_cast_one, (const qn_bvh *bvh, const qn_ray *ray, qn_ray_answers answer));

/* Returns the number of hits, or a larger capacity that will do. */
QN_DECLARE_KERNEL(int32_t, qn_cast_through, (const qn_bvh *bvh, const qn_ray *ray, qn_hit *hits, int32_t capacity));

QN_DECLARE_KERNEL(void, qn_gather_along, (const qn_bvh *bvh, const qn_ray *ray, qn_gatherer *gatherer));

QN_DECLARE_KERNEL(bool, qn_is_inside, (const qn_bvh *bvh, const float point[3]));

enum { QN_PACKET_RAYS = 32 };

/* Answers QN_PACKET_RAYS rays from `first` on, in a tree of triangles, if they run close together. Returns false if
 * they do not, or if one has a fault. */
QN_DECLARE_KERNEL(bool, qn_cast_packet, (const qn_ray_batch *batch, int32_t first));

enum { QN_FLIGHTS = 32 };

/* The branches that a ray has still to visit, with room to store a whole node's on top. */
typedef struct qn_ray_stack {
    float entries[QN_TREE_STACK + QN_BRANCHES + 1];
    qn_link links[QN_TREE_STACK + QN_BRANCHES + 1];
} qn_ray_stack;

/* Answers the rays that `numbers` lists, in a tree of triangles. `stacks` is room for QN_FLIGHTS. */
QN_DECLARE_KERNEL(void, qn_cast_in_turns,
                  (const qn_ray_batch *batch, const int32_t *numbers, int32_t count, qn_ray_stack *stacks));
