/* After Aichholzer and others, "A Novel Type of Skeleton for Polygons", 1995, but with one kind of event. Whatever
 * meets at a place is cut there, and the pieces that arrive are joined to those that leave in the order of their
 * directions. So any number of corners and edges may meet at once, as they do in every rectilinear outline. */
#include "ops/contours/wavefront.h"

#define PARALLEL 1e-12 /* the slowest approach that counts */

enum { FEW = 64 }; /* pieces, which are quick to try against each other */

static double distance_ahead(const qn_front *f, qn_xy place, double time)
{
    return qn_xy_cross(f->direction, place) - f->offset - time;
}

static double length_now(const qn_wavefront *w, const qn_front *f)
{
    return qn_xy_dot(f->direction, qn_xy_sub(qn_corner_at(&w->fronts[f->after], w->now), qn_corner_at(f, w->now)));
}

static int32_t add_node(qn_wavefront *w, qn_xy at, int32_t like)
{
    qn_skeleton *s = w->skeleton;
    if (s->node_count == w->capacity) {
        w->failed = true;
        return 0;
    }
    s->nodes[s->node_count] = (qn_skeleton_node){at, w->now, s->nodes[like].spot};
    return s->node_count++;
}

static int32_t add_link(qn_wavefront *w, const qn_front *f, int32_t node, int32_t next)
{
    qn_skeleton *s = w->skeleton;
    w->failed |= !(fabs(distance_ahead(f, s->nodes[node].at, s->nodes[node].time)) <= w->slack);
    w->failed |= s->link_count == QN_LINKS_PER_NODE * w->capacity;
    if (w->failed)
        return 0;
    s->links[s->link_count] = (qn_skeleton_link){node, next};
    return s->link_count++;
}

/* Draws the corner's path, up to `node`, into the faces on both sides of it. */
static void end_corner(qn_wavefront *w, qn_front *f, int32_t node)
{
    qn_front *before = &w->fronts[f->before];
    int32_t link = add_link(w, before, node, -1);
    w->skeleton->links[before->tail].next = link;
    before->tail = link;
    f->head = add_link(w, f, node, f->head);
}

static void end_front(const qn_wavefront *w, qn_front *f)
{
    w->skeleton->links[f->tail].next = f->head;
    f->alive = false;
    qn_file_front(w, (int32_t)(f - w->fronts));
}

static void predict_collapse(const qn_wavefront *w, qn_front *f)
{
    const qn_front *after = &w->fronts[f->after];
    double length = length_now(w, f), rate = qn_xy_dot(f->direction, qn_xy_sub(f->velocity, after->velocity));
    f->collapses = rate > PARALLEL ? w->now + QN_MAX(0, length) / rate : INFINITY;
}

/* When the corner of `f` runs into `target`, if that is before `latest`, and otherwise infinity. */
static double hit_time(const qn_wavefront *w, const qn_front *f, const qn_front *target, double latest)
{
    double rate = 1 - qn_xy_cross(target->direction, f->velocity);
    double gap = distance_ahead(target, qn_corner_at(f, w->now), w->now);
    if (!target->alive || rate < PARALLEL || gap < -w->near || gap > (latest - w->now) * rate)
        return INFINITY;
    /* A corner cannot come back to a line that it started on. */
    const qn_front *end = &w->fronts[target->after];
    if (target->node == f->node || end->node == f->node)
        return INFINITY;
    double time = w->now + QN_MAX(0, gap) / rate;
    qn_xy place = qn_corner_at(f, time);
    bool within = qn_xy_dot(target->direction, qn_xy_sub(place, qn_corner_at(target, time))) >= -w->near &&
                  qn_xy_dot(target->direction, qn_xy_sub(place, qn_corner_at(end, time))) <= w->near;
    return within ? time : INFINITY;
}

static bool consider_hit(const qn_wavefront *w, qn_front *f, int32_t target)
{
    double time = hit_time(w, f, &w->fronts[target], f->hits);
    if (time >= f->hits)
        return false;
    f->hits = time;
    f->target = target;
    return true;
}

static void predict_hit(const qn_wavefront *w, qn_front *f)
{
    f->hits = INFINITY;
    for (int32_t i = 0, count = f->reflex ? qn_find_fronts(w, qn_corner_box(w, f)) : 0; i < count; i++)
        consider_hit(w, f, w->found[i]);
}

/* Whether two pieces that meet at a corner lie on each other. */
static bool are_folded(const qn_wavefront *w, const qn_front *in, const qn_front *out, qn_xy place)
{
    if (qn_xy_dot(in->direction, out->direction) >= 0)
        return false;
    double behind = qn_xy_length(qn_xy_sub(qn_corner_at(in, w->now), place));
    double ahead = qn_xy_length(qn_xy_sub(qn_corner_at(&w->fronts[out->after], w->now), place));
    return fabs(qn_xy_cross(in->direction, out->direction)) * QN_MIN(behind, ahead) <= 2 * w->near;
}

static void start_corner(const qn_wavefront *w, qn_front *f, bool closed)
{
    qn_xy in = w->fronts[f->before].direction;
    f->closed = closed;
    f->reflex = !closed && qn_xy_cross(in, f->direction) < 0;
    f->velocity = closed ? (qn_xy){0} : qn_corner_velocity(in, f->direction);
}

static void gather(qn_wavefront *w, int32_t front)
{
    if (!w->fronts[front].gathered)
        w->gathered[w->gathered_count++] = front;
    w->fronts[front].gathered = true;
}

/* Gives a piece that passes through the node a corner there. */
static void cut(qn_wavefront *w, int32_t front, int32_t node)
{
    qn_front *f = &w->fronts[front];
    qn_xy place = w->skeleton->nodes[node].at;
    if (f->gathered || w->fronts[f->after].gathered)
        return;
    if (qn_xy_dot(f->direction, qn_xy_sub(place, qn_corner_at(f, w->now))) <= 0) {
        gather(w, front);
    } else if (qn_xy_dot(f->direction, qn_xy_sub(place, qn_corner_at(&w->fronts[f->after], w->now))) >= 0) {
        gather(w, f->after);
    } else {
        int32_t rest = (front + 1) % w->slot_count;
        while (w->fronts[rest].alive && rest != front)
            rest = (rest + 1) % w->slot_count;
        w->failed |= rest == front;
        if (w->failed)
            return;
        w->fronts[rest] = *f;
        w->fronts[rest].before = front;
        w->fronts[rest].head = f->tail = add_link(w, f, node, -1);
        f->after = w->fronts[f->after].before = rest;
        gather(w, rest);
    }
}

static bool passes(const qn_wavefront *w, const qn_front *f, qn_xy place)
{
    return fabs(distance_ahead(f, place, w->now)) <= w->near &&
           qn_xy_dot(f->direction, qn_xy_sub(place, qn_corner_at(f, w->now))) > 0 &&
           qn_xy_dot(f->direction, qn_xy_sub(place, qn_corner_at(&w->fronts[f->after], w->now))) < 0;
}

static bool is_near(const qn_wavefront *w, qn_xy a, qn_xy b)
{
    qn_xy gap = qn_xy_sub(a, b);
    return qn_xy_dot(gap, gap) <= 4 * w->near * w->near;
}

/* Gathers all that meets at a place, and `target` in any case, unless it is -1. Returns the node there. */
static int32_t gather_at(qn_wavefront *w, qn_xy place, int32_t target)
{
    int32_t count = qn_find_fronts(w, qn_box_around(w, place, place));
    for (int32_t i = 0; i < count; i++)
        if (is_near(w, qn_corner_at(&w->fronts[w->found[i]], w->now), place))
            gather(w, w->found[i]);
    int32_t node = -1;
    for (int32_t i = 0; i < w->gathered_count && node < 0; i++)
        if (is_near(w, w->fronts[w->gathered[i]].at, place))
            node = w->fronts[w->gathered[i]].node;
    if (node < 0)
        node = add_node(w, place, w->fronts[w->gathered[0]].node);
    if (target >= 0)
        cut(w, target, node);
    for (int32_t i = 0; i < count; i++)
        if (passes(w, &w->fronts[w->found[i]], place))
            cut(w, w->found[i], node);
    return node;
}

/* A number from 0 to 4 that grows with the angle inside the corner that two pieces would make. */
static double opening(const qn_wavefront *w, const qn_front *in, const qn_front *out, qn_xy place)
{
    double sine = qn_xy_cross(in->direction, out->direction), cosine = -qn_xy_dot(in->direction, out->direction);
    if (are_folded(w, in, out, place))
        return 0;
    double slope = sine / (fabs(sine) + fabs(cosine));
    return cosine < 0 ? 2 - slope : sine < 0 ? 4 + slope : slope;
}

/* Joins each leaving piece to the first that arrives on its left. */
static void rejoin(qn_wavefront *w, int32_t count, int32_t node, qn_xy place)
{
    for (int32_t i = 0; i < count; i++) {
        qn_front *out = &w->fronts[w->leaving[i]];
        int32_t best = i;
        double least = INFINITY;
        for (int32_t k = i; k < count; k++) {
            double angle = opening(w, &w->fronts[w->arriving[k]], out, place);
            best = angle < least ? k : best;
            least = QN_MIN(least, angle);
        }
        out->before = w->arriving[best];
        w->arriving[best] = w->arriving[i];
        w->arriving[i] = out->before;
        w->fronts[out->before].after = w->leaving[i];
        out->at = place;
        out->born = w->now;
        out->node = node;
        start_corner(w, out, least == 0);
    }
}

/* A piece that has changed may now be in the way of other corners. */
static void warn_corners(const qn_wavefront *w, int32_t front)
{
    for (int32_t i = 0, count = qn_find_fronts(w, w->tree[w->slot_count + front]); i < count; i++)
        if (w->fronts[w->found[i]].reflex && consider_hit(w, &w->fronts[w->found[i]], front))
            qn_file_front(w, w->found[i]);
}

static void predict_around(qn_wavefront *w, int32_t count)
{
    for (int32_t i = 0; i < 2 * count; i++) {
        int32_t front = i < count ? w->arriving[i] : w->leaving[i - count];
        predict_collapse(w, &w->fronts[front]);
        if (i >= count)
            predict_hit(w, &w->fronts[front]);
        qn_file_front(w, front);
        warn_corners(w, front);
    }
}

/* The caller has gathered the corners that caused it. */
static void meet(qn_wavefront *w, qn_xy place, int32_t target)
{
    int32_t node = gather_at(w, place, target), arrivals = 0, departures = 0;
    for (int32_t i = 0; i < w->gathered_count; i++)
        end_corner(w, &w->fronts[w->gathered[i]], node);
    for (int32_t i = 0; i < w->gathered_count; i++) {
        qn_front *f = &w->fronts[w->gathered[i]];
        if (!w->fronts[f->before].gathered)
            w->arriving[arrivals++] = f->before;
        if (w->fronts[f->after].gathered)
            end_front(w, f);
        else
            w->leaving[departures++] = w->gathered[i];
    }
    while (w->gathered_count > 0)
        w->fronts[w->gathered[--w->gathered_count]].gathered = false;
    rejoin(w, departures, node, place);
    predict_around(w, departures);
}

/* Returns false if the prediction was out of date. */
static bool handle_event(qn_wavefront *w, int32_t front)
{
    qn_front *f = &w->fronts[front];
    if (f->closed) {
        int32_t nearer = length_now(w, &w->fronts[f->before]) < length_now(w, f) ? f->before : f->after;
        gather(w, nearer);
        gather(w, front);
        meet(w, qn_corner_at(&w->fronts[nearer], w->now), -1);
    } else if (f->collapses <= f->hits) {
        const qn_front *after = &w->fronts[f->after];
        bool is_slower = qn_xy_dot(f->velocity, f->velocity) < qn_xy_dot(after->velocity, after->velocity);
        w->now = QN_MAX(w->now, f->collapses);
        gather(w, front);
        gather(w, f->after);
        meet(w, qn_corner_at(is_slower ? f : after, w->now), -1);
    } else if (hit_time(w, f, &w->fronts[f->target], INFINITY) <= f->hits + w->near) {
        w->now = QN_MAX(w->now, f->hits);
        gather(w, front);
        meet(w, qn_corner_at(f, w->now), f->target);
    } else {
        predict_hit(w, f);
        qn_file_front(w, front);
        return false;
    }
    return true;
}

static void start(qn_wavefront *w)
{
    qn_skeleton *s = w->skeleton;
    s->node_count = s->side_count;
    s->link_count = s->rim_count = s->rim_offsets[0] = 0;
    w->now = w->horizon = 0;
    w->failed = false;
    for (int32_t slot = 0; slot < w->slot_count; slot++)
        w->fronts[slot].alive = false;
    for (int32_t i = 0, first = 0, slot = 0; i < s->side_count; i++, slot += 2) {
        first = s->sides[i].loop == s->sides[first].loop ? first : i;
        int32_t after = i + 1 < s->side_count && s->sides[i + 1].loop == s->sides[i].loop ? i + 1 : first;
        qn_xy at = s->nodes[i].at, direction = qn_xy_unit(qn_xy_sub(s->nodes[after].at, at));
        qn_front *f = &w->fronts[slot];
        *f = (qn_front){direction, qn_xy_cross(direction, at), at, .after = 2 * after, .node = i, .alive = true};
        f->head = add_link(w, f, i, -1);
        f->tail = s->sides[i].link = add_link(w, f, after, -1);
    }
    for (int32_t slot = 0; slot < 2 * s->side_count; slot += 2) {
        qn_front *before = &w->fronts[slot], *f = &w->fronts[before->after];
        f->before = slot;
        start_corner(w, f, qn_xy_cross(before->direction, f->direction) >= 0 && are_folded(w, before, f, f->at));
    }
}

static int32_t count_collapses(const qn_wavefront *w, double until)
{
    int32_t count = 0;
    for (const qn_front *f = w->fronts; f < w->fronts + w->slot_count; f++)
        count += f->alive && f->collapses < until;
    return count;
}

/* Goes to the horizon, and sets a new one as far ahead as the pieces are long. */
static qn_status look_further(qn_context *ctx, qn_wavefront *w)
{
    double length = 0, count = 0;
    w->now = w->horizon;
    for (qn_front *f = w->fronts; f < w->fronts + w->slot_count; f++) {
        if (!f->alive)
            continue;
        predict_collapse(w, f);
        f->hits = INFINITY;
        length += fabs(length_now(w, f));
        count++;
    }
    double step = QN_MAX(QN_MAX(w->now / 8, w->slack), length / QN_MAX(count, 1));
    /* Past the place where a round outline closes, all its boxes would have crossed each other. */
    while (count > FEW && step > w->slack && count_collapses(w, w->now + step) > FEW + count / 8)
        step /= 2;
    w->horizon += step;
    qn_file_all_fronts(w);
    for (qn_front *f = w->fronts; f < w->fronts + w->slot_count; f++) {
        if (f->alive && f->reflex) {
            QN_TRY(qn_check_budget(ctx));
            predict_hit(w, f);
        }
    }
    qn_file_all_fronts(w);
    return QN_OK;
}

/* Ends every corner where it is at the limit. */
static void stop(qn_wavefront *w, double limit)
{
    qn_skeleton *s = w->skeleton;
    int32_t end = 0;
    w->now = limit;
    for (qn_front *first = w->fronts; first < w->fronts + w->slot_count; first++) {
        if (!first->alive || first->gathered)
            continue;
        for (qn_front *f = first; !f->gathered; f = &w->fronts[f->after]) {
            qn_xy place = qn_corner_at(f, limit);
            bool has_moved = f->node < s->side_count || !is_near(w, place, f->at);
            s->rims[end] = has_moved ? add_node(w, place, f->node) : f->node;
            end_corner(w, f, s->rims[end++]);
            f->gathered = true;
        }
        s->rim_offsets[++s->rim_count] = end;
    }
    for (qn_front *f = w->fronts; f < w->fronts + w->slot_count; f++)
        if (f->alive)
            end_front(w, f);
}

qn_status qn_run_wavefront(qn_context *ctx, qn_wavefront *w, double limit)
{
    start(w);
    QN_TRY(look_further(ctx, w));
    const qn_front_branch *all = &w->tree[1];
    for (int32_t events = 0; !w->failed && all->low.x <= all->high.x;) {
        QN_TRY(qn_check_budget(ctx));
        if (QN_MIN(all->soonest, w->horizon) >= limit + w->near)
            stop(w, limit);
        else if (all->soonest > w->horizon)
            QN_TRY(look_further(ctx, w));
        else
            events += handle_event(w, qn_soonest_front(w));
        w->failed |= events > w->capacity || w->now > w->size;
    }
    return QN_OK;
}
