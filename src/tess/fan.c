/* One contour that its first point sees all of, as in any convex one, needs neither sorting nor a sweep. */
#include "base/numbering.h"
#include "tess/job.h"
#include "tess/outline.h"

int32_t qn_turn_of_fan(const qn_point2 *ring, int32_t count)
{
    if (count < 3)
        return 0;
    int32_t turn = qn_orient2d(ring[0], ring[1], ring[2]);
    for (int32_t i = 3; i < count; i++)
        if (qn_orient2d(ring[0], ring[i - 1], ring[i]) != turn || qn_orient2d(ring[0], ring[1], ring[i]) != turn)
            return 0;
    return turn;
}

qn_status qn_try_fan(qn_tess_job *job, bool *made)
{
    const qn_tess_def *def = &job->def;
    int32_t count = job->input_count;
    bool is_plain = def->output == QN_TESS_TRIANGLES && !def->delaunay && !def->neighbours;
    int32_t turn = is_plain && job->contours->count == 1 ? qn_turn_of_fan(job->flat, count) : 0;
    *made = qn_rule_fills(def->rule, qn_winding_of_turn(def, turn));
    if (!*made)
        return QN_OK;

    qn_polygons *fan = &job->polygons;
    fan->count = count - 2;
    QN_SCRATCH(job->ctx, fan->corners, 3 * fan->count);
    QN_SCRATCH(job->ctx, fan->owners, fan->count);
    QN_SCRATCH(job->ctx, job->numbers, count);
    for (int32_t i = 0; i < fan->count; i++) {
        fan->corners[3 * i] = 0;
        fan->corners[3 * i + 1] = i + 1 + (turn < 0);
        fan->corners[3 * i + 2] = i + 1 + (turn > 0);
        fan->owners[i] = 0;
    }
    qn_count_up(job->numbers, 0, count);
    job->graph = (qn_plane_graph){.points = job->flat, .point_count = count};
    return QN_OK;
}
