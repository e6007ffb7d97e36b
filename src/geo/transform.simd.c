#include "geo/transform.h"

#include "base/simd.h"

QN_INLINE void move(const qn_motion *motion, qn_meaning meaning, const qn_vec3 *from, qn_vec3 *to, int32_t count)
{
    const qn_vec3 *axes = meaning == QN_MEANING_NORMAL ? motion->normal_axes : motion->axes;
    const qn_v8 x = qn_v8_splat(axes[0]), y = qn_v8_splat(axes[1]), z = qn_v8_splat(axes[2]);
    const qn_v8 origin = qn_v8_splat(meaning == QN_MEANING_POSITION ? motion->origin : (qn_vec3){0});
    for (int32_t i = 0; i < count; i += QN_LANES) {
        qn_v8 v = qn_v8_load_some(from + i, count - i);
        qn_v8 moved =
            qn_v8_add(qn_v8_add(qn_v8_add(qn_v8_scale(x, v.x), qn_v8_scale(y, v.y)), qn_v8_scale(z, v.z)), origin);
        if (meaning == QN_MEANING_NORMAL) {
            qn_f8 square = qn_v8_dot(moved, moved);
            qn_v8 restored = qn_v8_scale(moved, qn_f8_sqrt(qn_v8_dot(v, v) / square));
            moved = qn_v8_select(qn_f8_less(qn_f8_splat(1e-36F), square), restored, v);
        }
        qn_v8_store_some(to + i, moved, count - i);
    }
}

void QN_KERNEL(qn_move_vectors)(const qn_motion *motion, qn_meaning meaning, const qn_vec3 *from, qn_vec3 *to,
                                int32_t count)
{
    if (meaning == QN_MEANING_NORMAL)
        move(motion, QN_MEANING_NORMAL, from, to, count);
    else
        move(motion, meaning == QN_MEANING_POSITION ? QN_MEANING_POSITION : QN_MEANING_DIRECTION, from, to, count);
}
