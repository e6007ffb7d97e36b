/* What the steps of a bevel share.
 *
 * A corner is a vertex of the source, and a half-edge has the number of the corner that it leaves. Where bevelled edges
 * reach a point, the corners round it draw back to *rails*. The rails of such a *fan* form a counter-clockwise ring,
 * and from each to the next runs a *side* of `segments` pieces. A ring of three sides or more is filled by a patch. In
 * a ring of two, both sides are one line of points, and there is nothing to fill. */
#pragma once

#include "base/isa.h"
#include "base/parallel.h"
#include "ops/bevel/contacts.h"
#include "ops/topology/links.h"

#define QN_BEVEL_EDGE_GROUP "bevel_edge"
#define QN_BEVEL_CORNER_GROUP "bevel_corner"

/* Cosines of the turn between two faces. */
#define QN_BEVEL_FLAT 0.99999F /* a quarter of a degree */
#define QN_BEVEL_SOFT 0.94F    /* twenty degrees */

/* The sine of a turn between faces that counts as convex or concave. */
#define QN_BEVEL_LEAST_BEND 1e-4F

typedef enum qn_side_kind {
    QN_SIDE_ARC, /* the end of the strip that replaces the half-edge `owner` */
    QN_SIDE_CUT, /* takes the place of the corner `owner` in its face */
    QN_SIDE_GAP, /* crosses the open border that the corner `owner` starts from */
} qn_side_kind;

/* A side gives up its usual shape, step by step, if the faces round it cross. */
typedef enum qn_side_shape {
    QN_SIDE_USUAL,
    QN_SIDE_SET_BACK, /* ends the same round strip, further from the point */
    QN_SIDE_STRAIGHT,
} qn_side_shape;

typedef struct qn_rail {
    qn_vec3 slide;  /* from the source's point, per unit of width */
    int32_t corner; /* of the face that it lies on */
    int32_t owner;  /* of the side that starts here */
    int32_t next;   /* rail */
    int32_t point;  /* in the result */
    int32_t inner;  /* the first point of the side after this one; negated if its points count down from there */
    uint8_t kind;   /* qn_side_kind */
    uint8_t shape;  /* qn_side_shape */
    bool is_pivot;  /* it is the source's point itself */
    bool is_free;   /* it may shift along its two bevelled edges, which are nearly in line */
} qn_rail;

typedef struct qn_bevel_fan {
    int32_t first, count; /* rails */
    int32_t patch;        /* the first point inside it, in the result */
    bool is_one_face;     /* its patch is too lopsided for quads */
    bool is_spoked;       /* that face is cut into triangles from the pivot, since it crossed others */
    bool strains_faces;   /* a rail bends a face, draws it out, or misses the width */
} qn_bevel_fan;

typedef struct qn_bevel_line {
    qn_vec3 direction; /* of unit length, or zero */
    float length;
} qn_bevel_line;

/* The arrays are scratch, but for `lines` and `crossed`. */
typedef struct qn_bevel {
    qn_context *ctx;
    const qn_snapshot *source;
    const qn_topology *topology;
    const qn_vec3 *positions;
    int32_t segments;
    qn_adjacency adjacency;
    qn_links links; /* twins that are wound against each other count as unpaired */

    qn_vec3 *face_normals;
    uint8_t *is_flat; /* per primitive, whether all its corners are known to have its normal */
    uint8_t *crossed; /* per primitive, whether its bridges must be laid anew */

    /* Per point */
    float *widths;
    uint8_t *kept;       /* whether the result still has it */
    uint8_t *crowded;    /* whether faces may cross round it */
    uint8_t *is_settled; /* whether it is as it was when the result was last checked */

    /* Per corner */
    qn_bevel_line *lines; /* a block that only saves time, and may be null */
    uint8_t *is_bevelled;
    int32_t *first_rail; /* on its own edge; -1 if the corner stays */

    int32_t *strip_edges; /* the lower of the two half-edges */
    int32_t strip_count;

    qn_rail *rails; /* with gaps */
    float
        *arcs; /* per rail that ends a strip, sin(j h / segments) / sin(h) for j from 1, where its faces turn by 2 h */
    int32_t rail_count;
    qn_bevel_fan *fans;
    int32_t fan_count;
    bool has_free_rails, has_cuts; /* if not, rails need not be read to know it */
} qn_bevel;

/* The steps, in order. Each takes scratch in the caller's scope. */

/* Sets `adjacency`, `links` and `face_normals`. */
qn_status qn_bevel_measure(qn_bevel *b);

/* Welds seams and specks. If there are any, it replaces *source, which is a reference to b->source, and the block
 * *chosen unless that is null. */
qn_status qn_bevel_mend(const qn_bevel *b, uint8_t **chosen, const qn_snapshot **source);

/* Replaces the block *chosen by a mask of the half-edges of `geo` that run along the members of an edge group. */
qn_status qn_bevel_mask_edges(qn_context *ctx, const qn_snapshot *geo, const qn_column *members, uint8_t **chosen);

/* Numbers the strips: the half-edges in the mask, or if that is null, those whose faces turn by over `angle` degrees.
 */
qn_status qn_bevel_choose(qn_bevel *b, const uint8_t *edges, float angle);

/* Sets `is_flat`, and `lines` if enough edges are bevelled to pay for their memory. */
qn_status qn_bevel_measure_corners(qn_bevel *b);

qn_status qn_bevel_lay_rails(qn_bevel *b);

/* Sets `arcs`, or fails if the result would be too large. */
qn_status qn_bevel_shape_arcs(qn_bevel *b);

/* Shifts free rails that are in the way of others. */
qn_status qn_bevel_ease_rails(qn_bevel *b);

/* Sets `is_one_face`, and `crowded` where a fan is odd enough to cross itself. */
qn_status qn_bevel_judge_patches(qn_bevel *b);

/* Narrows `widths` until no face folds or crosses itself and no wall is broken, and sets `crossed`. Given `cramped`, a
 * cleared mask of primitives, it stops as soon as it has marked any whose only trouble may be edges or points that
 * could go. */
qn_status qn_bevel_limit(qn_bevel *b, uint8_t *cramped);

/* Part of that. Sets `crowded` where a strip or patch is near an edge that it could run into. */
qn_status qn_bevel_find_crowds(const qn_bevel *b);

/* Another. Lowers `stops`, per point and as qn_float_order() has them, to the shares of their widths at which the bevel
 * would break through a wall. */
qn_status qn_bevel_check_walls(const qn_bevel *b, atomic_int *stops);

/* What is to go from the source. It outlives the plan, whose memory is then free for making the new one. */
typedef struct qn_bevel_clutter {
    uint8_t *edges, *points; /* masks; these and the next are blocks */
    qn_edge *strips;
    int32_t strip_count;
} qn_bevel_clutter;

/* Chooses what can go of the cramped faces, and of those up to `reach` faces further. */
qn_status qn_bevel_find_clutter(const qn_bevel *b, uint8_t *cramped, int32_t reach, qn_bevel_clutter *clutter);

/* Replaces *source by one without it, and the block *chosen by the mask of its half-edges to bevel. */
qn_status qn_bevel_make_room(qn_context *ctx, const qn_bevel_clutter *clutter, const qn_snapshot **source,
                             uint8_t **chosen);

/* The source's primitives come first, and keep their numbers. `values` is the source, or the same with fewer
 * attributes. */
qn_status qn_bevel_build(const qn_bevel *b, const qn_snapshot *values, qn_snapshot **geo);

/* Where the faces of the result cross, it reshapes fans or narrows them to `share`, and clears their `is_settled`. */
qn_status qn_bevel_part_crossings(qn_bevel *b, const qn_snapshot *geo, float share, bool *has_changed);

/* Keeps the faces round those fans from folding. */
qn_status qn_bevel_limit_again(qn_bevel *b);

/* May replace *geo. `crossed` has `count` entries. */
qn_status qn_bevel_rebridge(qn_context *ctx, const uint8_t *crossed, int32_t count, qn_snapshot **geo);

/* Whether an edge, or a corner's point, could go with no change to the shape or to the values on either side. */
bool qn_bevel_can_dissolve(const qn_bevel *b, int32_t edge);
bool qn_bevel_can_clear(const qn_bevel *b, int32_t corner);

QN_DECLARE_KERNEL(void, qn_bevel_divide_arcs, (void *bevel, qn_chunk strips));

QN_INLINE qn_vec3 qn_bevel_mix(qn_vec3 a, float of_a, qn_vec3 b, float of_b)
{
    return qn_vec3_add(qn_vec3_scale(a, of_a), qn_vec3_scale(b, of_b));
}

/* For sums of a few unit vectors. Zero if they cancel. */
QN_INLINE float qn_bevel_unit_scale(float square)
{
    return square > 1e-12F ? 1 / sqrtf(square) : 0;
}

QN_INLINE qn_vec3 qn_bevel_unit(qn_vec3 a)
{
    return qn_vec3_scale(a, qn_bevel_unit_scale(qn_vec3_dot(a, a)));
}

QN_INLINE int32_t qn_bevel_previous(const qn_bevel *b, int32_t corner)
{
    const int32_t *ends = b->topology->offsets + b->links.prims[corner];
    return (corner > ends[0] ? corner : ends[1]) - 1;
}

__attribute__((pure)) qn_bevel_line qn_bevel_measure_line(const qn_bevel *b, int32_t edge);
__attribute__((pure)) qn_vec3 qn_bevel_measure_normal(const qn_bevel *b, int32_t corner);

QN_INLINE qn_vec3 qn_bevel_direction(const qn_bevel *b, int32_t edge)
{
    return __builtin_expect(b->lines != NULL, true) ? b->lines[edge].direction
                                                    : qn_bevel_measure_line(b, edge).direction;
}

QN_INLINE float qn_bevel_length(const qn_bevel *b, int32_t edge)
{
    return __builtin_expect(b->lines != NULL, true) ? b->lines[edge].length : qn_bevel_measure_line(b, edge).length;
}

/* The corner's own where a warped face clearly gives it one, and otherwise the face's. Zero if that has no area. */
QN_INLINE qn_vec3 qn_bevel_normal(const qn_bevel *b, int32_t corner)
{
    int32_t prim = b->links.prims[corner];
    return __builtin_expect(b->is_flat[prim], true) ? b->face_normals[prim] : qn_bevel_measure_normal(b, corner);
}

/* A corner's rail on the edge that arrives at it, or -1. */
QN_INLINE int32_t qn_last_rail(const qn_bevel *b, int32_t corner)
{
    int32_t rail = b->first_rail[corner];
    return rail + (b->has_cuts && rail >= 0 && b->rails[rail].kind == QN_SIDE_CUT && b->rails[rail].owner == corner);
}

/* The cosine of the turn between the faces of a half-edge that has a twin. */
static inline float qn_bevel_flatness(const qn_bevel *b, int32_t edge)
{
    return qn_vec3_dot(b->face_normals[b->links.prims[edge]], b->face_normals[b->links.prims[b->links.twins[edge]]]);
}

/* Its sine, which is positive where they are convex. */
static inline float qn_bevel_bend(const qn_bevel *b, int32_t edge)
{
    const int32_t *prims = b->links.prims;
    qn_vec3 axis = qn_vec3_cross(b->face_normals[prims[edge]], b->face_normals[prims[b->links.twins[edge]]]);
    return qn_vec3_is_zero(axis) ? 0 : qn_vec3_dot(axis, qn_bevel_direction(b, edge));
}

static inline bool qn_bevel_is_hub(const qn_bevel *b, int32_t point)
{
    return b->adjacency.point_offsets[point + 1] - b->adjacency.point_offsets[point] > QN_MOST_SPOKES;
}

static inline int32_t qn_fan_point(const qn_bevel *b, const qn_bevel_fan *fan)
{
    return b->links.points[b->rails[fan->first].corner];
}

/* Whether the same face is on both sides, as on the way to a hole. */
static inline bool qn_bevel_is_bridge(const qn_bevel *b, int32_t edge)
{
    return b->links.twins[edge] >= 0 && b->links.prims[b->links.twins[edge]] == b->links.prims[edge];
}

/* The rail whose side ends the strip of a bevelled half-edge, at the point that it leaves. */
static inline int32_t qn_strip_rail(const qn_bevel *b, int32_t edge)
{
    return qn_last_rail(b, b->links.next[b->links.twins[edge]]);
}

static inline float *qn_rail_arc(const qn_bevel *b, int32_t rail)
{
    return b->arcs + (size_t)rail * (size_t)(b->segments - 1);
}

/* How far a corner of `point` has moved, if `rail` is its rail or -1. */
QN_INLINE qn_vec3 qn_rail_offset(const qn_bevel *b, int32_t rail, int32_t point)
{
    return rail < 0 ? (qn_vec3){0} : qn_vec3_scale(b->rails[rail].slide, b->widths[point]);
}

/* How much of its length a half-edge loses to the rails at its two ends. */
QN_INLINE float qn_bevel_loss(const qn_bevel *b, int32_t edge)
{
    int32_t end = b->links.next[edge];
    qn_vec3 from = qn_rail_offset(b, b->first_rail[edge], b->links.points[edge]);
    return qn_vec3_dot(qn_vec3_sub(from, qn_rail_offset(b, qn_last_rail(b, end), b->links.points[end])),
                       qn_bevel_direction(b, edge));
}
