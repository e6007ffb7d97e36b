/* Cutting geometry by a plane. Each point's side is decided once; which edges are crossed, and what the caps must
 * close, follow from that alone. Arithmetic only chooses among results that are all closed. */
#pragma once

#include "base/parallel.h"
#include "geo/snapshot.h"
#include "ops/clip/plane.h"

typedef struct qn_section_def {
    qn_plane plane;
    uint8_t keep;      /* QN_ABOVE, QN_BELOW or both */
    uint8_t flat_side; /* where the sheets, curves and loose points go that lie in the plane */
    bool caps;
    bool is_closed; /* is known to be: then even the outline of faces that lie in the plane needs a cap */
} qn_section_def;

/* A new point, where an edge passes through the plane. They are numbered on from the source's points. */
typedef struct qn_crossed_edge {
    qn_vec3 position;
    int32_t above, below;
    float t; /* from above */
} qn_crossed_edge;

/* A new vertex, between two of the source. */
typedef struct qn_section_corner {
    int32_t point, from, to;
    float t;
} qn_section_corner;

/* New primitives, in room that was set aside. */
typedef struct qn_section_prims {
    qn_section_corner *corners;
    int32_t *ends, *sources;
    int32_t count, corner_count;
} qn_section_prims;

/* An edge of a cap, before they are linked into loops. */
typedef struct qn_rim_edge {
    qn_section_corner start;
    int32_t end;  /* a point */
    int32_t prim; /* of the source, beside it */
    bool is_flat; /* that face lies in the plane */
} qn_rim_edge;

typedef struct qn_half {
    qn_section_prims fragments, caps;
    qn_rim_edge *rim;
    int32_t rim_count;
} qn_half;

/* Per chunk of points or primitives, by half: how much stays as it is. */
typedef struct qn_section_tally {
    int32_t elements[2], vertices[2];
} qn_section_tally;

enum { QN_SECTION_GRAIN = 2 * QN_GRAIN };

/* The plan of a cut. Its arrays are scratch. */
typedef struct qn_section {
    qn_section_def def;
    const qn_snapshot *source;
    uint8_t *point_sides; /* a point in the plane also gets the bits of the halves that use it */
    uint8_t *prim_sides;  /* QN_ABOVE or QN_BELOW for one that stays whole, or else 0 */
    qn_section_tally *point_tallies, *prim_tallies;
    qn_crossed_edge *crossings;
    int32_t crossing_count;
    qn_half halves[2];
    bool in_doubt; /* some rim may be that of an open surface, or of a solid that is split at its seams */
} qn_section;

/* Takes scratch in the caller's scope. */
qn_status qn_plan_section(qn_context *ctx, const qn_snapshot *source, const qn_section_def *def, qn_section *section);

/* The primitives of one half in the result: those that stayed whole, then fragments, and last the caps. */
typedef struct qn_half_ranges {
    qn_range prims, caps;
} qn_half_ranges;

/* A cap has the attributes of the faces round it. The result shares the source's columns if nothing changed. */
qn_status qn_build_section(qn_context *ctx, const qn_section *section, qn_half_ranges ranges[2], qn_snapshot **geo);

/* The steps of planning. `prims` are those that meet the plane, and the first step takes out the ones it settles. */
qn_status qn_settle_sheets(qn_context *ctx, qn_section *section, int32_t *prims, int32_t *count);
qn_status qn_split_prims(qn_context *ctx, qn_section *section, const int32_t *prims, int32_t count);
qn_status qn_cap_half(qn_context *ctx, qn_section *section, int32_t half);

static inline bool qn_keeps_half(const qn_section *section, int32_t half)
{
    return section->def.keep >> half & 1;
}

static inline void qn_keep_whole(const qn_section *section, int32_t prim, int32_t half)
{
    qn_range vertices = qn_prim_vertices(section->source->topology, prim);
    qn_section_tally *tally = &section->prim_tallies[prim / QN_SECTION_GRAIN];
    tally->elements[half]++;
    tally->vertices[half] += vertices.end - vertices.begin;
    section->prim_sides[prim] = (uint8_t)(1 << half);
}

static inline qn_vec3 qn_section_position(const qn_section *section, int32_t point)
{
    int32_t old = section->source->topology->point_count;
    return point < old ? qn_positions(section->source)[point] : section->crossings[point - old].position;
}

static inline qn_status qn_reserve_section_prims(qn_context *ctx, qn_section_prims *prims, int64_t count,
                                                 int64_t corners)
{
    QN_SCRATCH(ctx, prims->corners, corners);
    QN_SCRATCH(ctx, prims->ends, count);
    QN_SCRATCH(ctx, prims->sources, count);
    return QN_OK;
}

/* It has the corners since the last. */
static inline void qn_end_section_prim(qn_section_prims *prims, int32_t source)
{
    prims->ends[prims->count] = prims->corner_count;
    prims->sources[prims->count++] = source;
}
