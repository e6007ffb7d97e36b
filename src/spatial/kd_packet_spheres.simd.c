/* The points in eight spheres at once. Those that are in any are sorted once, and each sphere picks its own from them.
 */
#include "spatial/batch.h"
#include "spatial/kd_packet.h"

/* A packet that needs more than these leaves its spheres to single queries. */
enum { MOST_NODES = 256, MOST_CANDIDATES = 2048, MOST_MEMBERS = 512 };

/* Rough squares that are this many floats apart are in the true order. */
enum { MARGIN = 16 };

typedef struct packet {
    qn_v8 centres;
    qn_f8 surely, reach; /* rough squares below the first are inside, and those above the second are outside */
    double limits[QN_LANES];
    int32_t slots[MOST_CANDIDATES + QN_BRANCHES * QN_LEAF_ITEMS]; /* per candidate */
    int32_t numbers[MOST_MEMBERS + QN_LANES];                     /* per member: a point in any sphere */
    int32_t lanes[MOST_MEMBERS + QN_LANES];                       /* per member, a bit for each sphere that it is in */
    int32_t candidates, members;
} packet;

/* What a worker keeps of its packet while the spheres take their turns: the members, in order. */
typedef struct roster {
    int32_t numbers[MOST_MEMBERS], lanes[MOST_MEMBERS + QN_LANES];
    int32_t count;    /* -1 if the packet gave up */
    qn_range spheres; /* places in the batch's order */
} roster;

typedef struct spheres_job {
    const qn_kd_tree *tree;
    const qn_sphere *spheres;
    const int32_t *order;
    roster *rosters; /* per worker */
} spheres_job;

/* Past the end, the last sphere stands in. */
QN_INLINE const qn_sphere *sphere_at(const spheres_job *job, qn_chunk rest, int32_t ahead)
{
    int32_t at = QN_MIN(rest.begin + ahead, rest.end - 1);
    return job->spheres + (job->order ? job->order[at] : at);
}

QN_INLINE void load_spheres(packet *p, const spheres_job *job, qn_chunk rest)
{
    qn_f8 v[4];
    for (int32_t i = 0; i < 4; i++)
        v[i] = qn_f8_join(qn_f4_load(sphere_at(job, rest, i)), qn_f4_load(sphere_at(job, rest, i + 4)));
    for (int32_t i = 0; i < QN_LANES; i++)
        __builtin_prefetch(sphere_at(job, rest, QN_LANES + i));
    qn_f8_transpose_halves(v);
    p->centres = (qn_v8){v[0], v[1], v[2]};
    qn_i8 limits = (qn_i8)qn_f8_min(v[3] * v[3] + QN_KD_LEAST, qn_f8_splat(QN_KD_GREATEST));
    p->surely = (qn_f8)(limits - MARGIN);
    p->reach = (qn_f8)(limits + MARGIN);
    for (int32_t lane = 0; lane < QN_LANES; lane++)
        p->limits[lane] = (double)v[3][lane] * v[3][lane];
}

/* Breadth first, so that one node's test need not wait for another's. */
QN_INLINE bool list_candidates(packet *p, const qn_kd_tree *tree)
{
    qn_link queue[MOST_NODES + QN_BRANCHES];
    int32_t queued = 1, candidates = 0;
    queue[0] = 0;
    for (int32_t i = 0; i < queued; i++) {
        const qn_kd_node *node = &tree->nodes[queue[i]];
        qn_f8 squares = qn_kd_rate_branches(node, &p->centres, &p->reach);
        uint32_t near = qn_i8_bits(qn_f8_less(squares, qn_f8_splat(QN_KD_NONE)));
        queued +=
            qn_i8_store_chosen(queue + queued, node->links, near & qn_i8_bits(qn_i8_less(qn_i8_splat(0), node->links)));
        candidates += qn_kd_list_slots(node, near, p->slots + candidates);
        if (queued > MOST_NODES || candidates > MOST_CANDIDATES)
            return false;
    }
    p->candidates = candidates;
    return true;
}

static uint32_t exact_lanes(const packet *p, const qn_kd_tree *tree, int32_t slot)
{
    qn_kd_squares squares = qn_kd_eight_squares(p->centres, (qn_dvec3){tree->x[slot], tree->y[slot], tree->z[slot]});
    uint32_t lanes = 0;
    for (int32_t lane = 0; lane < QN_LANES; lane++)
        lanes |= (uint32_t)(squares.lane[lane] <= p->limits[lane]) << lane;
    return lanes;
}

QN_INLINE bool list_members(packet *p, const qn_kd_tree *whole)
{
    const qn_kd_tree tree = *whole;
    const qn_v8 centres = p->centres;
    const qn_i8 surely = (qn_i8)p->surely, reach = (qn_i8)p->reach;
    int32_t members = 0;
    for (const int32_t *slot = p->slots, *end = slot + p->candidates; slot < end && members < MOST_MEMBERS; slot++) {
        qn_v8 point = qn_v8_splat((qn_vec3){tree.x[*slot], tree.y[*slot], tree.z[*slot]});
        qn_i8 squares = (qn_i8)qn_kd_rough_squares(point, centres);
        uint32_t lanes = qn_i8_bits(squares - surely);
        if (__builtin_expect(lanes != qn_i8_bits(squares - reach), 0))
            lanes = exact_lanes(p, whole, *slot);
        p->numbers[members] = tree.numbers[*slot];
        p->lanes[members] = (int32_t)lanes;
        members += lanes != 0;
    }
    p->members = members;
    return members < MOST_MEMBERS;
}

/* A member's place is the count of those with a lower number. */
QN_INLINE void sort_members(const packet *p, roster *sorted)
{
    int32_t places[MOST_MEMBERS + 2 * QN_LANES];
    for (int32_t first = 0; first < p->members; first += 2 * QN_LANES) {
        qn_i8 front = qn_i8_load(p->numbers + first), back = qn_i8_load(p->numbers + first + QN_LANES);
        qn_i8 front_places = {0}, back_places = {0};
        for (int32_t i = 0; i < p->members; i++) {
            front_places -= qn_i8_less(qn_i8_splat(p->numbers[i]), front);
            back_places -= qn_i8_less(qn_i8_splat(p->numbers[i]), back);
        }
        qn_i8_store(places + first, front_places);
        qn_i8_store(places + first + QN_LANES, back_places);
    }
    sorted->count = p->members;
    qn_i8_store(sorted->lanes + p->members, qn_i8_splat(0));
    for (int32_t i = 0; i < p->members; i++) {
        sorted->numbers[places[i]] = p->numbers[i];
        sorted->lanes[places[i]] = p->lanes[i];
    }
}

__attribute__((noinline)) static void start_packet(const spheres_job *job, qn_chunk rest, roster *r)
{
    packet p;
    load_spheres(&p, job, rest);
    r->count = -1;
    r->spheres = (qn_range){rest.begin, QN_MIN(rest.begin + QN_LANES, rest.end)};
    if (list_candidates(&p, job->tree) && list_members(&p, job->tree))
        sort_members(&p, r);
}

static int32_t take_turn(const void *user, qn_chunk rest, void *items, int32_t capacity)
{
    const spheres_job *job = user;
    roster *r = &job->rosters[rest.worker];
    if (rest.begin < r->spheres.begin || rest.begin >= r->spheres.end)
        start_packet(job, rest, r);
    qn_found found = {items, capacity, 0};
    if (r->count < 0) {
        QN_KERNEL(qn_kd_in_sphere)(job->tree, sphere_at(job, rest, 0), &found);
        return found.count;
    }
    int32_t lane = rest.begin - r->spheres.begin, members = r->count, length = 0;
    if (members + QN_LANES > capacity)
        return members + QN_LANES;
    for (int32_t i = 0; i < members; i += QN_LANES) {
        uint32_t inside = qn_i8_bits((qn_i8)((qn_u8)qn_i8_load(r->lanes + i) << (31 - lane)));
        length += qn_i8_store_chosen(found.items + length, qn_i8_load(r->numbers + i), inside);
    }
    return length;
}

qn_status QN_KERNEL(qn_kd_in_spheres)(qn_context *ctx, const qn_kd_tree *tree, const qn_sphere *spheres, int32_t count,
                                      const int32_t *order, qn_lists **lists)
{
    QN_SCRATCH_SCOPE(ctx);
    spheres_job job = {tree, spheres, order, NULL};
    QN_SCRATCH(ctx, job.rosters, ctx->def.threads);
    for (int32_t worker = 0; worker < ctx->def.threads; worker++)
        job.rosters[worker].spheres = (qn_range){0};
    return qn_batch_lists_in_turns(ctx, count, order, sizeof(int32_t), take_turn, &job, lists);
}
