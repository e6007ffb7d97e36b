/* The common case of qn_ray_crosses(), for four rays with the same axes and a triangle each. It takes the same steps in
 * the same order, so it gives the same bits. */
#pragma once

#include "spatial/ray_triangle.h"

typedef struct qn_four_vectors {
    qn_d4 x, y, z;
} qn_four_vectors;

typedef struct qn_four_crossings {
    qn_d4 weights[3];
    qn_f4 distance;
    uint32_t crossed; /* a bit for each lane that is plainly crossed, ahead of the origin */
} qn_four_crossings;

/* Reads four bytes past each. */
QN_INLINE void qn_load_four(const void *const from[4], qn_d4 on[3])
{
    qn_f4 a = qn_f4_load(from[0]), b = qn_f4_load(from[1]), c = qn_f4_load(from[2]), d = qn_f4_load(from[3]);
    qn_f4 front_ab = __builtin_shufflevector(a, b, 0, 4, 1, 5), front_cd = __builtin_shufflevector(c, d, 0, 4, 1, 5);
    qn_f4 back_ab = __builtin_shufflevector(a, b, 2, 6, 3, 7), back_cd = __builtin_shufflevector(c, d, 2, 6, 3, 7);
    on[0] = qn_f4_widen(__builtin_shufflevector(front_ab, front_cd, 0, 1, 4, 5));
    on[1] = qn_f4_widen(__builtin_shufflevector(front_ab, front_cd, 2, 3, 6, 7));
    on[2] = qn_f4_widen(__builtin_shufflevector(back_ab, back_cd, 0, 1, 4, 5));
}

/* Sets a bit of `plain` to zero where qn_edge_side() would need more than this. */
QN_INLINE qn_d4 qn_four_edge_sides(const qn_four_vectors *from, const qn_four_vectors *to, uint32_t *plain)
{
    qn_d4 left = from->x * to->y, side = left - from->y * to->x;
    *plain &= qn_d4_signs(0x1p-8 * qn_d4_abs(left) - qn_d4_abs(side));
    return side;
}

QN_INLINE qn_four_crossings qn_four_rays_cross(const qn_ray *const rays[4], const int32_t axes[3],
                                               const qn_vec3 *positions, const int32_t *const points[4])
{
    qn_d4 o[3], d[3], on[3];
    qn_load_four((const void *[]){rays[0]->origin, rays[1]->origin, rays[2]->origin, rays[3]->origin}, o);
    qn_load_four((const void *[]){rays[0]->direction, rays[1]->direction, rays[2]->direction, rays[3]->direction}, d);
    int32_t x = axes[0], y = axes[1], z = axes[2];
    qn_d4 distance_per_depth = qn_d4_sqrt(d[0] * d[0] + d[1] * d[1] + d[2] * d[2]) / d[z];
    qn_four_vectors t[3];
#pragma GCC unroll 3
    for (int32_t i = 0; i < 3; i++) {
        qn_load_four((const void *[]){positions + points[0][i], positions + points[1][i], positions + points[2][i],
                                      positions + points[3][i]},
                     on);
        qn_d4 depth = on[z] - o[z];
        t[i] = (qn_four_vectors){(on[x] - o[x]) * d[z] - depth * d[x], (on[y] - o[y]) * d[z] - depth * d[y], depth};
    }
    uint32_t plain = 0xf;
    qn_d4 u = qn_four_edge_sides(&t[1], &t[2], &plain), v = qn_four_edge_sides(&t[2], &t[0], &plain);
    qn_d4 w = qn_four_edge_sides(&t[0], &t[1], &plain), total = u + v + w;
    plain &= ~((qn_d4_signs(u) ^ qn_d4_signs(v)) | (qn_d4_signs(u) ^ qn_d4_signs(w)));

    u = qn_d4_abs(u / total), v = qn_d4_abs(v / total), w = qn_d4_abs(w / total);
    qn_d4 depth = u * t[0].z + v * t[1].z + w * t[2].z, distance = depth * distance_per_depth;
    qn_d4 noise = 0x1p-42 * (u * qn_d4_abs(t[0].z) + v * qn_d4_abs(t[1].z) + w * qn_d4_abs(t[2].z));
    plain &= qn_d4_signs(noise - qn_d4_abs(depth)) & ~qn_d4_signs(distance);
    return (qn_four_crossings){{u, v, w}, __builtin_convertvector(distance, qn_f4), plain};
}
