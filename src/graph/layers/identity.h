/* How an edit finds its element again.
 *
 * The ground is the base, or the output of the last operator that made new topology. Every element above it was born
 * there or in a stroke, and births are numbered in that order. A lineage pairs births with today's numbers. */
#pragma once

#include "base/map.h"
#include "graph/layers/bytes.h"

/* As it is saved. Marks and tags are saved too, so the way they are made can never change. */
typedef struct qn_element {
    qn_stored_u64 origin; /* the stroke that added it, or the topology hash of its ground */
    qn_stored_u64 mark;   /* a hash of its position there, or of its corners' */
    qn_stored_u64 tag;    /* the same from `id` attributes; 0 without them */
    int32_t index;        /* in its origin */
    uint32_t added;       /* 1 if the origin is a stroke */
    int32_t number;       /* in the geometry that was edited */
    qn_vec3 position;     /* there, too */
} qn_element;

_Static_assert(sizeof(qn_element) == 48, "the size is part of the format");

/* A block. All but `given` and `serial` is made when first needed. */
typedef struct qn_ground {
    qn_snapshot *given;
    const qn_snapshot *geo; /* without instances */
    uint64_t serial;        /* which no other ground has */
    uint64_t hash;
    qn_map indexes[3][2]; /* per domain, by mark and by tag */
    int32_t *pieces;      /* per point: another of its piece, on the way to the piece's root; or -1 if it is alone */
} qn_ground;

typedef struct qn_origin {
    uint64_t stroke;
    qn_range births[3];
} qn_origin;

/* A block. */
typedef struct qn_lineage {
    qn_ground *ground;
    qn_origin *origins;
    int32_t origin_count;
    int32_t buried;      /* so many of the first origins lie under the ground, and their births mean nothing */
    int32_t *births[3];  /* per number; null if they are the same */
    int32_t *numbers[3]; /* per birth, or -1 */
} qn_lineage;

/* Makes `geo` a ground. `below` is the lineage that it covers, or null. */
qn_status qn_lineage_start(qn_context *ctx, const qn_snapshot *geo, const qn_lineage *below, qn_lineage **lineage);

/* Where one domain's elements came from in a change of topology: an old number, or ~i for the stroke's i-th. */
typedef struct qn_descent {
    int32_t *sources;
    int32_t count, added;
} qn_descent;

qn_status qn_lineage_extend(qn_context *ctx, const qn_lineage *from, uint64_t stroke, const qn_descent descents[3],
                            qn_lineage **lineage);

static inline int32_t qn_birth_of(const qn_lineage *lineage, qn_domain domain, int32_t number)
{
    return domain <= QN_PRIM && lineage->births[domain] ? lineage->births[domain][number] : number;
}

uint64_t qn_topology_hash(const qn_topology *topology);

/* Geometry at some height in a stack. */
typedef struct qn_stage {
    qn_snapshot *geo;
    qn_lineage *lineage;
} qn_stage;

static inline qn_stage qn_stage_share(qn_stage stage)
{
    return (qn_stage){qn_retain(stage.geo), qn_retain(stage.lineage)};
}

static inline void qn_stage_clear(qn_stage *stage)
{
    qn_release_at(&stage->geo);
    qn_release_at(&stage->lineage);
}

#define QN_OWNED_STAGE __attribute__((cleanup(qn_stage_clear))) qn_stage

/* For these two the stage holds no instances, and what they give is scratch. */

qn_status qn_describe_elements(qn_context *ctx, qn_stage stage, qn_domain domain, const int32_t *numbers, int32_t count,
                               qn_element **elements);

/* Gives a number each, or ~reason with a qn_skip_reason. */
qn_status qn_find_elements(qn_context *ctx, qn_stage stage, qn_domain domain, const qn_element *elements, int32_t count,
                           int32_t **numbers);
