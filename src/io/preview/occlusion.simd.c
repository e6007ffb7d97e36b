/* Ambient occlusion from depth alone, by pairs of opposite samples (Loos and Sloan, "Volumetric Obscurance", 2010).
 * On any plane one of a pair rises as far as the other falls, so only hollows darken. */
#include "io/preview/shade.h"

enum { PAIR_COUNT = 128 };

static const float strength = 1.5F;
static const float depth_reach = 4 * QN_OCCLUSION_REACH; /* what is further in front than this casts nothing */

typedef struct pair {
    int32_t offset;
    float squared_distance;
} pair;

/* A spiral that turns by the golden angle, and is densest at its middle. */
static void place_pairs(pair pairs[PAIR_COUNT])
{
    for (int32_t i = 0; i < PAIR_COUNT; i++) {
        qn_sincos turn = qn_sincos_degrees(68.754 * i);
        double distance = 2 + (QN_OCCLUSION_REACH - 2.0) * i / PAIR_COUNT;
        int32_t x = (int32_t)(distance * turn.cos), y = (int32_t)(distance * turn.sin);
        pairs[i] = (pair){y * QN_DEPTH_PITCH + x, (float)(x * x + y * y)};
    }
}

QN_INLINE qn_f8 sine_of_slope(qn_f8 rise, float squared_run)
{
    return rise / qn_f8_sqrt(rise * rise + squared_run);
}

QN_INLINE qn_f8 occlusion_at(const float *depths, const pair pairs[PAIR_COUNT])
{
    const qn_f8 zero = {0}, depth = qn_f8_load(depths);
    qn_f8 sum = zero;
    for (const pair *p = pairs; p < pairs + PAIR_COUNT; p++) {
        qn_f8 ahead = qn_f8_load(depths + p->offset) - depth, behind = qn_f8_load(depths - p->offset) - depth;
        if (!qn_i8_bits(qn_f8_less(zero, ahead + behind)))
            continue;
        qn_f8 hollow = sine_of_slope(ahead, p->squared_distance) + sine_of_slope(behind, p->squared_distance);
        qn_f8 nearness = 1 - qn_f8_max(ahead, behind) * (1 / depth_reach);
        sum += qn_f8_max(hollow - 0.03F, zero) * qn_f8_max(nearness, zero);
    }
    return sum / (float)PAIR_COUNT;
}

void QN_KERNEL(qn_occlude_rows)(void *layer, qn_chunk rows)
{
    pair pairs[PAIR_COUNT];
    place_pairs(pairs);
    for (int32_t row = rows.begin; row < rows.end; row++) {
        const float *depths = ((qn_layer *)layer)->depths + row * QN_DEPTH_PITCH;
        qn_f4 *colors = ((qn_layer *)layer)->colors + row * QN_PREVIEW_WIDTH;
        for (int32_t column = 0; column < QN_PREVIEW_WIDTH; column += QN_LANES) {
            if (!qn_i8_bits(qn_f8_less(qn_f8_splat(QN_FAR_AWAY), qn_f8_load(depths + column))))
                continue;
            qn_f8 open = 1 / (1 + strength * occlusion_at(depths + column, pairs));
            for (int32_t lane = 0; lane < QN_LANES; lane++)
                colors[column + lane] *= (qn_f4){open[lane], open[lane], open[lane], 1};
        }
    }
}
