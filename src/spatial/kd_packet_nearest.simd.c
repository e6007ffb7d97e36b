/* The k nearest points to eight places at once, one per lane. They share one best-first walk, as in Hjaltason and
 * Samet, "Distance Browsing in Spatial Databases" (1999), and each lane keeps its best in a row of minima and maxima
 * that has no branch. All that is done in floats, on keys: squared distances whose last bits name a candidate. A lane
 * whose keys are too close to be sure of their order asks the exact search, so the answers are the same. */
#include "spatial/kd_packet.h"

enum {
    TAGS = 1 << 10,    /* a packet that needs more candidates gives up */
    MARGIN = 2 * TAGS, /* keys that are this many floats apart are in the true order */
    MOST_OPENED = TAGS / QN_BRANCHES,
};

typedef struct packet {
    qn_v8 places;
    qn_f8 reach; /* per lane, no key above this matters */
    qn_f8 keys[QN_KD_MOST_SHARED + 1];
    qn_f8 waiting[MOST_OPENED]; /* per opened node, the keys of the branches that are still to be opened */
    qn_link waiting_links[TAGS];
    int32_t slots[TAGS + QN_LANES]; /* per candidate */
    int32_t opened, candidates;
} packet;

QN_INLINE qn_f8 tagged(qn_f8 squares, qn_i8 tags)
{
    return (qn_f8)(((qn_i8)squares & -TAGS) | tags);
}

QN_INLINE qn_f8 with_margin(qn_f8 keys)
{
    return (qn_f8)((qn_i8)keys + MARGIN);
}

QN_INLINE qn_f8 least_lane(qn_f8 v)
{
    v = qn_f8_min(v, qn_f8_join(qn_f8_high(v), qn_f8_low(v)));
    v = qn_f8_min(v, QN_SHUFFLE(v, v, 2, 3, 0, 1));
    return qn_f8_min(v, QN_SHUFFLE(v, v, 1, 0, 3, 2));
}

/* Lists the points of a node's leaves as candidates, and lets its other branches wait. */
QN_INLINE void open_node(packet *p, const qn_kd_node *node)
{
    const qn_i8 lanes = {0, 1, 2, 3, 4, 5, 6, 7};
    qn_f8 squares = qn_kd_rate_branches(node, &p->places, &p->reach), none = qn_f8_splat(QN_KD_NONE);
    qn_i8 near = qn_f8_less(squares, none), inner = near & qn_i8_less(qn_i8_splat(0), node->links);
    qn_i8_store(p->waiting_links + QN_BRANCHES * (size_t)p->opened, node->links);
    p->waiting[p->opened] = qn_f8_select(inner, tagged(squares, lanes + QN_BRANCHES * p->opened), none);
    p->opened += qn_i8_bits(inner) != 0;

    p->candidates += qn_kd_list_slots(node, qn_i8_bits(near), p->slots + p->candidates);
}

/* Merges the candidates from `first` on into each lane's `depth` least keys. */
QN_INLINE void rank_candidates(packet *p, const qn_kd_tree *tree, int32_t first, int32_t depth)
{
    qn_f8 keys[QN_KD_MOST_SHARED + 1];
#pragma GCC unroll 34
    for (int32_t i = 0; i < depth; i++)
        keys[i] = p->keys[i];
    qn_i8 tag = qn_i8_splat(first);
    for (int32_t candidate = first; candidate < p->candidates; candidate++, tag += 1) {
        int32_t slot = p->slots[candidate];
        qn_v8 point = qn_v8_splat((qn_vec3){tree->x[slot], tree->y[slot], tree->z[slot]});
        qn_f8 key = tagged(qn_kd_rough_squares(point, p->places), tag);
#pragma GCC unroll 34
        for (int32_t i = depth - 1; i > 0; i--)
            keys[i] = qn_f8_min_positive(keys[i], qn_f8_max_positive(keys[i - 1], key));
        keys[0] = qn_f8_min_positive(keys[0], key);
    }
#pragma GCC unroll 34
    for (int32_t i = 0; i < depth; i++)
        p->keys[i] = keys[i];
    p->reach = qn_f8_min(p->reach, with_margin(keys[depth - 2]));
}

/* Strikes out `taken`, and returns the least key that still waits. */
QN_INLINE qn_f8 next_waiting(packet *p, qn_f8 taken)
{
    qn_f8 none = qn_f8_splat(QN_KD_NONE), least = none;
    for (int32_t i = 0; i < p->opened; i++) {
        p->waiting[i] = qn_f8_select(qn_f8_equal(p->waiting[i], taken), none, p->waiting[i]);
        least = qn_f8_min(least, p->waiting[i]);
    }
    return least_lane(least);
}

/* Leaves the k nearest, and one more, at the end of `depth` keys. Returns false if it gave up. */
QN_INLINE bool walk(packet *p, const qn_kd_wish *wish, int32_t depth)
{
    for (int32_t i = 0; i < depth; i++)
        p->keys[i] = qn_f8_splat(i < depth - 1 - wish->k ? 0 : QN_KD_NONE);
    p->opened = p->candidates = 0;
    qn_f8 next = qn_f8_splat(0);
    for (qn_link node = 0; p->opened < MOST_OPENED && p->candidates <= TAGS - QN_BRANCHES * QN_LEAF_ITEMS;) {
        int32_t first = p->candidates;
        open_node(p, &wish->tree->nodes[node]);
        next = next_waiting(p, next);
        if (p->candidates > first)
            rank_candidates(p, wish->tree, first, depth);
        if (!qn_i8_bits(qn_f8_less_equal(tagged(next, qn_i8_splat(0)), p->reach)))
            return true;
        node = p->waiting_links[((qn_i8)next)[0] & (TAGS - 1)];
    }
    return false;
}

/* A row whose length is a constant stays in registers. Returns the first of the k keys, or null. */
static const qn_f8 *find_keys(packet *p, const qn_kd_wish *wish)
{
#define WALK_IF_UP_TO(most) \
    if (wish->k <= (most))  \
    return walk(p, wish, (most) + 1) ? p->keys + (most)-wish->k : NULL
    WALK_IF_UP_TO(1);
    WALK_IF_UP_TO(5);
    WALK_IF_UP_TO(9);
    WALK_IF_UP_TO(17);
    WALK_IF_UP_TO(QN_KD_MOST_SHARED);
    return NULL;
}

/* The lanes in which a key that matters is too close to the next. */
QN_INLINE uint32_t unsure_lanes(const packet *p, const qn_f8 *keys, int32_t k)
{
    qn_i8 unsure = {0};
    for (int32_t i = 0; i < k; i++)
        unsure |= qn_f8_less_equal(keys[i], p->reach) & qn_f8_less(keys[i + 1], with_margin(keys[i]));
    return qn_i8_bits(unsure);
}

QN_INLINE int32_t read_lane(const packet *p, const qn_kd_wish *wish, const qn_f8 *keys, int32_t lane, qn_neighbour *row)
{
    const qn_kd_tree tree = *wish->tree;
    qn_dvec3 place = {p->places.x[lane], p->places.y[lane], p->places.z[lane]};
    float reach = p->reach[lane];
    int32_t count = 0;
    for (; count < wish->k && keys[count][lane] <= reach; count++) {
        int32_t slot = p->slots[((const qn_i8 *)keys)[count][lane] & (TAGS - 1)];
        double square = qn_kd_square(&tree, slot, place);
        if (square > wish->limit)
            break;
        row[count] = (qn_neighbour){tree.numbers[slot], (float)sqrt(square)};
    }
    return count;
}

QN_INLINE int32_t query_at(const qn_kd_nearest_job *job, int32_t i)
{
    return job->order ? job->order[i] : i;
}

static void answer_packet(const qn_kd_nearest_job *job, int32_t first, int32_t count)
{
    packet p;
    qn_vec3 places[QN_LANES];
    for (int32_t lane = 0; lane < QN_LANES; lane++)
        places[lane] = job->places[query_at(job, first + QN_MIN(lane, count - 1))];
    p.places = qn_v8_load(places);
    p.reach = with_margin(qn_f8_splat((float)QN_MIN(job->wish.limit + QN_KD_LEAST, QN_KD_GREATEST)));

    int32_t k = job->wish.k;
    const qn_f8 *keys = find_keys(&p, &job->wish);
    uint32_t unsure = keys ? unsure_lanes(&p, keys, k) : 0xff;
    for (int32_t lane = 0; lane < count; lane++) {
        qn_neighbour *row = job->rows + (size_t)query_at(job, first + lane) * (size_t)k;
        qn_kd_wish narrowed = job->wish;
        if (p.reach[lane] < QN_KD_GREATEST)
            narrowed.limit = QN_MIN(narrowed.limit, p.reach[lane]);
        int32_t found = unsure >> lane & 1 ? QN_KERNEL(qn_kd_nearest)(narrowed, places[lane], row)
                                           : read_lane(&p, &job->wish, keys, lane, row);
        for (; found < k; found++)
            row[found] = (qn_neighbour){-1, 0};
    }
}

void QN_KERNEL(qn_kd_nearest_chunk)(void *user, qn_chunk chunk)
{
    const qn_kd_nearest_job *job = user;
    size_t k = (size_t)job->wish.k;
    for (int32_t first = chunk.begin; first < chunk.end; first += QN_LANES) {
        for (int32_t i = first + QN_LANES; i < QN_MIN(first + 2 * QN_LANES, chunk.end); i++) {
            size_t query = (size_t)query_at(job, i);
            __builtin_prefetch(job->places + query);
            __builtin_prefetch(job->rows + query * k, 1);
            __builtin_prefetch(job->rows + query * k + k - 1, 1);
        }
        answer_packet(job, first, QN_MIN(QN_LANES, chunk.end - first));
    }
}
