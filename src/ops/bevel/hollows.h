/* The concave places of a bevelled surface, as segments in a tree. */
#pragma once

#include "ops/bevel/bevel.h"
#include "quoin/bvh.h"

/* The sine of a turn between faces that counts as convex or concave. */
#define QN_BEVEL_LEAST_BEND 1e-4F

typedef struct qn_hollow {
    qn_vec3 ends[2];
    int32_t points[2]; /* of the source, that the ends drew back from */
} qn_hollow;

typedef struct qn_hollows {
    qn_hollow *list; /* a block, as is the next */
    qn_bvh *tree;
    int32_t count;
    qn_vec3 frame[3]; /* of the tree */
} qn_hollows;

/* There is no tree if there are none. */
qn_status qn_find_hollows(const qn_bevel *b, qn_hollows *hollows);
void qn_hollows_clear(qn_hollows *hollows);

static inline qn_vec3 qn_in_hollows_frame(const qn_hollows *hollows, qn_vec3 v)
{
    const qn_vec3 *frame = hollows->frame;
    return (qn_vec3){qn_vec3_dot(v, frame[0]), qn_vec3_dot(v, frame[1]), qn_vec3_dot(v, frame[2])};
}

/* Positive where the faces of a half-edge with a twin are convex. */
static inline float qn_bevel_bend(const qn_bevel *b, int32_t edge)
{
    const int32_t *prims = b->links.prims;
    return qn_vec3_dot(qn_vec3_cross(b->face_normals[prims[edge]], b->face_normals[prims[b->links.twins[edge]]]),
                       qn_bevel_direction(b, edge));
}
