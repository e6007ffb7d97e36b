/* Where the triangles of one shaken solid cross each other. Its lines are their sides, three for each, and then the
 * seams in which two cross. A line has a stop wherever it passes through another triangle.
 *
 * Nodes are the solid's points, and then the junctions. */
#pragma once

#include "ops/boolean/boolean.h"
#include "ops/boolean/shaken.h"

/* Along it, the first triangle has what is behind the second on its left. For the second it runs the other way. */
typedef struct qn_seam {
    int32_t triangles[2]; /* ascending */
    qn_place places[2];   /* of its ends */
    int32_t ends[2];      /* nodes */
} qn_seam;

typedef struct qn_stop {
    int32_t line, node;
    int32_t step;  /* of the winding number; 0 where a side only passes a node */
    int32_t seam;  /* on a side, the one that ends here */
    qn_wide ratio; /* of the line before it to the line after it */
} qn_stop;

/* All is scratch of the caller's scope, but for what says that it is a block. */
typedef struct qn_arrangement {
    qn_shaken shaken;
    qn_bvh *tree; /* a block, of boxes that hold the shaken triangles */
    int32_t triangle_count, seam_count, stop_count, junction_count;
    int32_t *weights; /* per triangle: the first of those with the same points counts for all, and the rest are 0 */
    int32_t *twins;   /* per side, the one that runs back along it if there is no third; or negative */
    qn_seam *seams;   /* ascending */
    int32_t *seam_offsets, *seams_by_triangle;
    qn_stop *stops; /* a block, in order along each line */
    int32_t *stop_offsets;
    qn_junction *junctions; /* a block, as is the next; on[0] is the edge, or the first of three triangles */
    qn_vec3 *junction_positions;
} qn_arrangement;

qn_status qn_arrange(qn_context *ctx, const qn_operand *solid, int32_t seed, qn_arrangement *a);
void qn_arrangement_clear(qn_arrangement *a);

static inline int32_t qn_line_of_seam(const qn_arrangement *a, int32_t seam)
{
    return 3 * a->triangle_count + seam;
}

static inline int32_t qn_across_seam(const qn_seam *seam, int32_t triangle)
{
    return seam->triangles[seam->triangles[0] == triangle];
}

static inline qn_edge qn_ends_of_line(const qn_arrangement *a, int32_t line)
{
    int32_t seam = line - qn_line_of_seam(a, 0);
    if (seam >= 0)
        return (qn_edge){a->seams[seam].ends[0], a->seams[seam].ends[1]};
    const qn_triangle t = qn_triangle_of(a->shaken.solid, line / 3);
    return (qn_edge){t.points[line % 3], t.points[(line + 1) % 3]};
}

static inline qn_vec3 qn_arranged_position(const qn_arrangement *a, int32_t node)
{
    int32_t junction = node - a->shaken.solid->topology->point_count;
    return junction < 0 ? a->shaken.solid->positions[node] : a->junction_positions[junction];
}

static inline bool qn_has_stops(const qn_arrangement *a, int32_t line)
{
    return a->stop_offsets[line] < a->stop_offsets[line + 1];
}
