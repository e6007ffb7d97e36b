/* A short edge beside a corner would be overrun by the corner's mitre. If the rails beyond it are on a straight or
 * gentle run, they can step aside along it, and the bevel keeps its width. */
#include "ops/bevel/bevel.h"

enum { LONGEST_RUN = 256 };

#define KEPT_SHARE 0.2F /* of its length, for an edge that is pushed */
#define LONGEST_SHIFT 4 /* in widths */

/* The bevelled half-edge beyond the end, or before the start, of `edge`, if a free rail joins the two; else -1. */
static int32_t run_on(const qn_bevel *b, int32_t edge, bool forward)
{
    int32_t corner = forward ? b->links.next[edge] : edge;
    if (!b->rails[forward ? qn_last_rail(b, corner) : b->first_rail[corner]].is_free)
        return -1;
    if (forward) {
        while (!b->is_bevelled[corner])
            corner = b->links.next[b->links.twins[corner]];
        return corner;
    }
    while (!b->is_bevelled[qn_bevel_previous(b, corner)])
        corner = b->links.twins[qn_bevel_previous(b, corner)];
    return qn_bevel_previous(b, corner);
}

/* Pushes rail after rail until an edge has room to spare. If none has, it puts them all back. */
static bool push_run(const qn_bevel *b, int32_t edge, bool forward)
{
    struct {
        qn_rail *rail;
        qn_vec3 slide;
    } moved[LONGEST_RUN];
    int32_t count = 0;
    for (qn_vec3 first_way = qn_bevel_direction(b, edge); count < LONGEST_RUN; count++) {
        float lack = qn_bevel_loss(b, edge) - qn_bevel_length(b, edge) * (1 - KEPT_SHARE);
        if (lack <= 0)
            return true;
        int32_t beyond = run_on(b, edge, forward), corner = forward ? b->links.next[edge] : edge;
        float width = b->widths[b->links.points[corner]];
        if (beyond < 0 || lack > width * LONGEST_SHIFT || qn_vec3_dot(qn_bevel_direction(b, beyond), first_way) < 0.5F)
            break;
        qn_rail *rail = &b->rails[b->first_rail[corner]];
        moved[count].rail = rail;
        moved[count].slide = rail->slide;
        float shift = lack / (width * qn_vec3_dot(qn_bevel_direction(b, beyond), qn_bevel_direction(b, edge)));
        rail->slide = qn_bevel_mix(rail->slide, 1, qn_bevel_direction(b, beyond), forward ? shift : -shift);
        edge = beyond;
    }
    while (count-- > 0)
        moved[count].rail->slide = moved[count].slide;
    return false;
}

QN_INLINE bool is_overrun(const qn_bevel *b, int32_t edge)
{
    return b->is_bevelled[edge] && qn_bevel_loss(b, edge) > qn_bevel_length(b, edge) * (1 - KEPT_SHARE / 4);
}

typedef struct search {
    const qn_bevel *b;
    int32_t *firsts; /* per chunk, its first edge that is overrun, or its end */
} search;

static void find_overrun(void *user, qn_chunk chunk)
{
    const search *s = user;
    const qn_bevel b = *s->b;
    int32_t edge = chunk.begin;
    while (edge < chunk.end && !is_overrun(&b, edge))
        edge++;
    s->firsts[chunk.index] = edge;
}

/* Runs may meet, so only the search is shared among threads. */
qn_status qn_bevel_ease_rails(qn_bevel *b)
{
    QN_SCRATCH_SCOPE(b->ctx);
    int32_t corners = b->topology->vertex_count, chunks = qn_chunk_count(corners, QN_GRAIN);
    search s = {.b = b};
    QN_SCRATCH(b->ctx, s.firsts, chunks);
    QN_TRY(qn_parallel_for(b->ctx, corners, QN_GRAIN, find_overrun, &s));
    for (int32_t i = 0; i < chunks; i++) {
        for (int32_t edge = s.firsts[i]; edge < corners && edge / QN_GRAIN == i; edge++)
            if (is_overrun(b, edge) && !push_run(b, edge, true))
                push_run(b, edge, false);
        QN_TRY(qn_check_budget(b->ctx));
    }
    return QN_OK;
}
