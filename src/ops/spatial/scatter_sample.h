/* Drawing independent random places from a list of triangles or line segments. */
#pragma once

#include "base/isa.h"
#include "base/parallel.h"
#include "geo/snapshot.h"

/* Pieces are weighed, and dealt their samples, in blocks of this many. */
enum { QN_SAMPLE_BLOCK = 512 };

typedef struct qn_sampler {
    const qn_vec3 *positions;
    const int32_t *vertex_points; /* null if `corners` holds point numbers */
    const int32_t *corners;       /* three vertices per piece; a segment repeats its second */
    const float *shares;          /* per piece, a factor from 0 to 1 on its size; null for 1 */
    const float *density;         /* per vertex; null if it is even within each piece */
    int32_t piece_count;
    bool segments;
    float scale; /* a power of two that keeps squared areas within the range of a float */
    int32_t seed;

    float *weights;        /* per piece, and zeros to the end of the last block */
    double *block_totals;  /* of those */
    int32_t *block_starts; /* the first sample of each block, and their count */

    /* Per sample. The last two are both null if only positions are wanted. */
    qn_vec3 *points;
    int32_t *pieces;
    qn_vec3 *blends; /* the weights of the piece's corners */
} qn_sampler;

/* The independent uses of one seed. */
enum { QN_STREAM_BLOCK, QN_STREAM_PIECE, QN_STREAM_U, QN_STREAM_V, QN_STREAM_DENSITY, QN_STREAM_ORDER };

/* Over blocks, and over samples. The job is a qn_sampler. */
QN_DECLARE_KERNEL(void, qn_weigh_blocks, (void *user, qn_chunk chunk));
QN_DECLARE_KERNEL(void, qn_draw_samples, (void *user, qn_chunk chunk));

/* How many of `trials` succeed, if each does with that chance. */
QN_DECLARE_KERNEL(int32_t, qn_draw_binomial, (int32_t trials, double chance, uint64_t *state));

/* Sets `weights` and `block_totals`, in scratch of the caller's scope, and tells whether any weight is above zero. */
qn_status qn_weigh_pieces(qn_context *ctx, qn_sampler *sampler, bool *any);

/* Fills in `count` samples, in the order of their blocks. */
qn_status qn_sample_pieces(qn_context *ctx, qn_sampler *sampler, int32_t count);

static inline qn_vec3 qn_corner_densities(const qn_sampler *sampler, int32_t piece)
{
    const int32_t *vertices = sampler->corners + 3 * (size_t)piece;
    return (qn_vec3){sampler->density[vertices[0]], sampler->density[vertices[1]], sampler->density[vertices[2]]};
}

/* The density runs linearly between a piece's corners, and counts as zero where it is below that. */
double qn_mean_density(const qn_sampler *sampler, int32_t piece);
qn_vec3 qn_blend_by_density(const qn_sampler *sampler, int32_t piece, uint64_t key, int32_t sample);
