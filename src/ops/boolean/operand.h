/* A closed surface as a boolean sees it: the triangles of its cached tree. */
#pragma once

#include "base/parallel.h"
#include "geo/faces.h"
#include "spatial/bvh.h"

/* How far rounding may have moved a surface, as a share of its distance from the origin. */
#define QN_SOLID_ROUNDING 0x1p-21

/* A solid may pass through itself by this much. */
#define QN_SOLID_THIN (4 * QN_SOLID_ROUNDING)

typedef struct qn_operand {
    const qn_snapshot *geo;
    const qn_topology *topology;
    const qn_vec3 *positions;
    qn_bvh tree;          /* a view whose queries find triangles, not primitives */
    const int32_t *prims; /* per triangle, ascending */
} qn_operand;

typedef struct qn_triangle {
    qn_vec3 at[3];
    int32_t points[3];
} qn_triangle;

qn_status qn_open_operand(qn_context *ctx, const qn_snapshot *geo, qn_operand *operand);

static inline qn_triangle qn_triangle_of(const qn_operand *operand, int32_t triangle)
{
    qn_triangle made;
    for (int32_t i = 0; i < 3; i++) {
        made.points[i] = operand->topology->vertex_points[qn_bvh_vertex(&operand->tree, triangle, i)];
        made.at[i] = operand->positions[made.points[i]];
    }
    return made;
}

/* As long as twice its area. */
static inline qn_dvec3 qn_triangle_normal(const qn_triangle *t)
{
    return qn_dvec3_cross(qn_dvec3_between(t->at[0], t->at[1]), qn_dvec3_between(t->at[0], t->at[2]));
}

/* A bit for each corner whose point the other has too. */
static inline uint8_t qn_shared_corners(const qn_triangle *t, const qn_triangle *other)
{
    const int32_t *p = other->points;
    int32_t bits = 0;
    for (int32_t i = 0; i < 3; i++)
        bits |= ((t->points[i] == p[0]) | (t->points[i] == p[1]) | (t->points[i] == p[2])) << i;
    return (uint8_t)bits;
}

static inline qn_box qn_box_of_corners(const qn_vec3 at[3])
{
    qn_vec3 a = at[0], b = at[1], c = at[2];
    return (qn_box){{QN_MIN(a.x, QN_MIN(b.x, c.x)), QN_MIN(a.y, QN_MIN(b.y, c.y)), QN_MIN(a.z, QN_MIN(b.z, c.z))},
                    {QN_MAX(a.x, QN_MAX(b.x, c.x)), QN_MAX(a.y, QN_MAX(b.y, c.y)), QN_MAX(a.z, QN_MAX(b.z, c.z))}};
}

/* A crossing is kept within the bounds of what it crosses, so that a level face stays level. */
qn_vec3 qn_clamp_to_corners(qn_vec3 p, const qn_vec3 at[3]);

static inline double qn_largest_coordinate(const qn_box *box)
{
    float reach = 0;
    for (int32_t axis = 0; axis < 3; axis++)
        reach = QN_MAX(reach, QN_MAX(-box->min[axis], box->max[axis]));
    return reach;
}

/* Along +X, for a little more than `length`, which may be 0 or infinite. */
qn_ray qn_ray_ahead(qn_vec3 place, float length);

/* What a triangle adds to the winding number at a place, by a ray along `axis`. The place is first nudged forwards (1)
 * or backwards (-1). The sum over a closed surface is the same on every axis. */
int32_t qn_winding_share(const qn_operand *operand, int32_t triangle, qn_vec3 place, int32_t axis, int32_t nudge);

typedef struct qn_sounding {
    qn_vec3 place;
    int32_t shell;
    int32_t winding; /* of that shell alone; start at 0 */
} qn_sounding;

/* Finds the winding numbers. `of_prim` has the shell of each face, and `boxes` the bounds of each shell. */
qn_status qn_sound_shells(qn_context *ctx, const qn_operand *operand, const int32_t *of_prim, const qn_box *boxes,
                          qn_sounding *soundings, int32_t count);
