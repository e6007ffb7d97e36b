/* One boolean of two solids, which hold only faces and whose shells do not overlap. docs/solids/boolean.md has the
 * method.
 *
 * Nodes are numbered: the first solid's points, the second's, and then the junctions, where the surfaces meet. All
 * memory is scratch of the scope that calls the stages, but for the map, the runs and the arenas. */
#pragma once

#include "base/map.h"
#include "ops/boolean/contact.h"
#include "tess/outline.h"

typedef enum qn_set_op { QN_UNION, QN_INTERSECT, QN_SUBTRACT } qn_set_op;

/* How to combine two solids. */
typedef struct qn_combining {
    qn_set_op op;
    bool makes_groups;
    bool may_be_tangled[2];
} qn_combining;

/* Part of a solid: the point {p, p}, the edge {low, high}, or the triangle {t, -1}. */
typedef qn_edge qn_simplex;

/* With the last repeated up to three. */
static inline qn_triangle qn_simplex_corners(const qn_operand *solid, qn_simplex on)
{
    if (on.b < 0)
        return qn_triangle_of(solid, on.a);
    return (qn_triangle){{solid->positions[on.a], solid->positions[on.b], solid->positions[on.b]}, {on.a, on.b, on.b}};
}

typedef struct qn_junction {
    qn_simplex on[2];
    int32_t step; /* of the winding number, along an edge from low to high that pierces a triangle here */
    int32_t same; /* the junction that has this one's place under its true name */
} qn_junction;

/* A piece of outline that a pair of triangles adds to their faces. */
typedef struct qn_segment {
    int32_t ends[2]; /* nodes */
    qn_place places[2];
    int32_t triangles[2];
    int32_t weights[2]; /* how many times each face has it; negative is backwards */
} qn_segment;

/* Where a corner takes its values from: up to three vertices, and -1 after the last. */
typedef struct qn_footing {
    int32_t vertices[3];
} qn_footing;

/* The outline of what is left of a flat face, or of one triangle of another. */
typedef struct qn_patch {
    struct qn_patch *next; /* of the same face */
    qn_edge *edges;        /* between nodes, ascending by the first */
    qn_footing *footings;  /* per edge, of its start */
    int32_t count;
    qn_projection view;
    qn_traced polygons;
} qn_patch;

typedef struct qn_touched_face {
    int32_t side, prim;
    qn_range segments; /* in qn_boolean.segments_by_face */
    qn_patch *patches;
    bool is_bent_and_whole; /* its one patch is good only if that gains no corner */
    bool overlaps_itself;   /* what is left goes twice or backwards round some place */
} qn_touched_face;

typedef struct qn_boolean {
    qn_set_op op;
    qn_operand solids[2];
    bool may_be_tangled[2];
    int32_t first_node[3]; /* of each solid's points, and of the junctions */

    const qn_pair *pairs; /* of triangles that touch */
    int32_t pair_count;
    qn_junction *junctions;
    qn_vec3 *junction_positions;
    int32_t junction_count;
    qn_segment *segments;
    int32_t segment_count;
    bool has_whole_outlines; /* in the segments, so that the faces' own edges add nothing */
    int32_t *roots;          /* per node, the one that stands for all that share its place */

    qn_map edge_numbers;           /* from the mixed key of an edge's nodes, if it has junctions */
    int32_t *stop_offsets, *stops; /* per such edge, its junctions from low to high */

    int32_t *face_numbers[2]; /* per primitive, its place in `faces`, or -1 if nothing touches it */
    qn_touched_face *faces;
    int32_t face_count;
    int32_t *segments_by_face;
    int32_t *windings[2];            /* per point, of the other solid */
    qn_column *near_points[2];       /* runs of those in the other's bounds; the rest have a winding number of 0 */
    qn_column *near_prims[2];        /* runs of the untouched ones that start at such a point */
    qn_arena arenas[QN_MAX_THREADS]; /* for patches */
} qn_boolean;

/* The stages, in order. */
qn_status qn_find_junctions(qn_context *ctx, qn_boolean *b);
qn_status qn_order_stops(qn_context *ctx, qn_boolean *b);
qn_status qn_find_windings(qn_context *ctx, qn_boolean *b, int32_t side);
qn_status qn_outline_patches(qn_context *ctx, qn_boolean *b);
qn_status qn_finish_patches(qn_context *ctx, qn_boolean *b);
qn_status qn_emit_boolean(qn_context *ctx, const qn_boolean *b, bool makes_groups, qn_snapshot **geo);

/* All of the stages. Either solid is untangled if the other reaches where it passes through itself. */
qn_status qn_combine_solids(qn_context *ctx, const qn_snapshot *first, const qn_snapshot *second, qn_combining how,
                            qn_snapshot **geo);

/* If a solid passes through itself, replaces it by the surface of where its winding number is positive. */
qn_status qn_untangle_solid(qn_context *ctx, qn_snapshot **geo);

/* Finds a junction by its name, or adds it. The map and the array must have room. */
int32_t qn_junction_on(const qn_simplex on[2], qn_map *known, qn_junction *junctions, int32_t *count);

/* Runs a task for each touched face, on all threads. `arena` is for what must outlive it. */
typedef qn_status qn_face_task(qn_context *ctx, const void *job, qn_touched_face *face, qn_arena *arena);
qn_status qn_for_touched_faces(qn_context *ctx, qn_boolean *b, qn_face_task *task, const void *job);

/* To within rounding. `normal` is its area vector. */
bool qn_face_is_flat(const qn_snapshot *geo, int32_t prim, qn_dvec3 normal);

/* Gives a face a patch for each triangle. One that is bent needs this, because any other cut of it is another shape. */
qn_status qn_outline_triangles(qn_context *ctx, const qn_boolean *b, qn_touched_face *face, qn_arena *arena);

/* Drops edges of no length and pairs that run opposite ways, and sorts the rest. */
qn_status qn_cancel_edges(qn_context *ctx, qn_patch *patch);

/* A subtraction turns what it keeps of the second solid over. Its weights are counted after that. */
static inline bool qn_is_turned(const qn_boolean *b, int32_t side)
{
    return side == 1 && b->op == QN_SUBTRACT;
}

/* How many times the result has a piece of surface, round which the other solid winds so often. This is linear, which
 * keeps the result closed even where rounding has left a winding number of 2 or -1 (Smith and Dodgson 2007). */
static inline int32_t qn_weight_at(const qn_boolean *b, int32_t side, int32_t winding)
{
    return b->op == QN_INTERSECT || qn_is_turned(b, side) ? winding : 1 - winding;
}

static inline qn_vec3 qn_node_position(const qn_boolean *b, int32_t node)
{
    if (node >= b->first_node[2])
        return b->junction_positions[node - b->first_node[2]];
    int32_t side = node >= b->first_node[1];
    return b->solids[side].positions[node - b->first_node[side]];
}

static inline int32_t qn_node_count(const qn_boolean *b)
{
    return b->first_node[2] + b->junction_count;
}

/* Gives two nodes one root, the lower. A point of a solid must lie on the other, so that all its faces are touched. */
void qn_unite_nodes(qn_boolean *b, int32_t one, int32_t other);

/* The same for any nodes, unless both are points of the solids. */
void qn_join_nodes(qn_boolean *b, int32_t one, int32_t other);

/* Zeroes the marks of the junctions, and of the points of one solid that lie on the other. */
void qn_clear_meeting_nodes(const qn_boolean *b, uint8_t *marks);

/* The junctions on the edge between two nodes, as places in `stops`. */
qn_range qn_stops_between(const qn_boolean *b, int32_t one, int32_t other);
