/* From the pairs of triangles that touch, to the junctions and the segments between them. */
#include "base/random.h"
#include "base/sort.h"
#include "base/union_find.h"
#include "geo/connected.h"
#include "ops/boolean/boolean.h"

typedef struct contact_job {
    const qn_boolean *b;
    qn_contact *contacts;
} contact_job;

static void find_contacts(void *user, qn_chunk chunk)
{
    const contact_job *job = user;
    const qn_operand *solids = job->b->solids;
    for (int32_t i = chunk.begin; i < chunk.end; i++) {
        qn_pair pair = job->b->pairs[i];
        const qn_triangle both[2] = {qn_triangle_of(&solids[0], pair.first), qn_triangle_of(&solids[1], pair.second)};
        job->contacts[i] = qn_find_contact(both);
    }
}

/* Where faces coincide, the nudge has left a share to each. All of it goes to the first, so that opposite faces cancel
 * and leave no skin. This is how much of the overlap the first gains, in its own winding. */
static int32_t overlap_gain(const qn_boolean *b, const qn_contact *contact)
{
    int32_t weight = qn_weight_at(b, 1, contact->second_is_inside);
    return contact->face_alike != qn_is_turned(b, 1) ? weight : -weight;
}

/* Naming */

typedef struct naming {
    qn_boolean *b;
    qn_map *known;
    int32_t triangles[2];
    qn_triangle both[2];
} naming;

static qn_simplex simplex_of(const naming *n, int32_t side, int32_t corners)
{
    if (corners == QN_INSIDE)
        return (qn_simplex){n->triangles[side], -1};
    const int32_t *points = n->both[side].points;
    int32_t one = points[__builtin_ctz((uint32_t)corners)], other = points[corners >> 2 ? 2 : corners >> 1];
    return (qn_simplex){QN_MIN(one, other), QN_MAX(one, other)};
}

int32_t qn_junction_on(const qn_simplex on[2], qn_map *known, qn_junction *junctions, int32_t *count)
{
    uint64_t key = qn_mix64(qn_pack_key(on[0].a, on[0].b)) + qn_pack_key(on[1].a, on[1].b);
    for (;; key++) {
        qn_map_entry *entry = qn_map_put(known, qn_mix64(key) | 1ULL << 63);
        if (entry->number == 0) {
            junctions[*count] = (qn_junction){{on[0], on[1]}, .same = *count};
            entry->number = ++*count;
        }
        if (memcmp(junctions[entry->number - 1].on, on, 2 * sizeof *on) == 0)
            return (int32_t)entry->number - 1;
    }
}

static int32_t junction_at(const naming *n, qn_place place)
{
    const qn_simplex on[2] = {simplex_of(n, 0, place.corners[0]), simplex_of(n, 1, place.corners[1])};
    return qn_junction_on(on, n->known, n->b->junctions, &n->b->junction_count);
}

/* The step belongs to the edge and the triangle, whatever the place is called. */
static int32_t note_piercing(const naming *n, const qn_piercing *piercing)
{
    int32_t from = piercing->edge, to = (from + 1) % 3, found = junction_at(n, piercing->place);
    qn_place general = qn_place_at(piercing->side, 1 << from | 1 << to, QN_INSIDE);
    bool is_general = memcmp(&general, &piercing->place, sizeof general) == 0;
    qn_junction *junction = &n->b->junctions[is_general ? found : junction_at(n, general)];
    const int32_t *points = n->both[piercing->side].points;
    junction->step = points[from] < points[to] ? piercing->step : -piercing->step;
    junction->same = found;
    return found;
}

static void add_segment(const naming *n, qn_stretch stretch, const int32_t junctions[2], int32_t first, int32_t second)
{
    qn_boolean *b = n->b;
    b->segments[b->segment_count++] = (qn_segment){
        .ends = {b->first_node[2] + junctions[0], b->first_node[2] + junctions[1]},
        .places = {stretch.from, stretch.to},
        .triangles = {n->triangles[0], n->triangles[1]},
        .weights = {first, second},
    };
}

static void name_contact(qn_boolean *b, qn_map *known, qn_pair pair, const qn_contact *contact)
{
    const naming n = {b,
                      known,
                      {pair.first, pair.second},
                      {qn_triangle_of(&b->solids[0], pair.first), qn_triangle_of(&b->solids[1], pair.second)}};
    int32_t turn = qn_is_turned(b, 1) ? -1 : 1;
    if (contact->piercing_count > 0) {
        const qn_piercing *ends = contact->piercings;
        int32_t from = note_piercing(&n, &ends[0]), to = note_piercing(&n, &ends[1]);
        int32_t weight = b->op == QN_INTERSECT ? 1 : -1;
        add_segment(&n, (qn_stretch){ends[0].place, ends[1].place}, (int32_t[]){from, to}, weight, -weight * turn);
    }
    int32_t gain = overlap_gain(b, contact);
    for (int32_t i = 0; i < contact->stretch_count && gain != 0; i++) {
        qn_stretch stretch = contact->stretches[i];
        int32_t from = junction_at(&n, stretch.from), to = junction_at(&n, stretch.to);
        add_segment(&n, stretch, (int32_t[]){from, to}, gain, -gain * turn);
    }
}

static qn_status name_contacts(qn_context *ctx, qn_boolean *b, const qn_contact *contacts, qn_map *known)
{
    int64_t seams = 0, stretches = 0;
    for (int32_t i = 0; i < b->pair_count; i++) {
        seams += contacts[i].piercing_count > 0;
        stretches += contacts[i].stretch_count;
    }
    QN_TRY(qn_check_count(ctx, (double)(4 * seams + stretches), "crossings"));
    QN_SCRATCH(ctx, b->segments, seams + stretches);
    QN_SCRATCH(ctx, b->junctions, 4 * seams + stretches);
    QN_TRY(qn_map_reserve(ctx, known, (int32_t)seams));
    for (int32_t i = 0; i < b->pair_count; i++) {
        if (i % QN_GRAIN == 0)
            QN_TRY(qn_check_budget(ctx));
        QN_TRY(qn_map_reserve(ctx, known, QN_COUNT_OF(contacts->stretches)));
        if (contacts[i].piercing_count + contacts[i].stretch_count > 0)
            name_contact(b, known, b->pairs[i], &contacts[i]);
    }
    return QN_OK;
}

/* Placing */

/* Where an edge meets an edge or a triangle. */
static qn_vec3 meeting_point(const qn_vec3 edge[2], const qn_vec3 other[3], bool is_triangle)
{
    qn_dvec3 start = qn_dvec3_of(edge[0]), along = qn_dvec3_sub(qn_dvec3_of(edge[1]), start);
    qn_dvec3 base = qn_dvec3_of(other[0]), side = qn_dvec3_sub(qn_dvec3_of(other[1]), base);
    qn_dvec3 normal =
        qn_dvec3_cross(side, is_triangle ? qn_dvec3_sub(qn_dvec3_of(other[2]), base) : qn_dvec3_cross(side, along));
    double share = qn_dvec3_dot(normal, qn_dvec3_sub(base, start)) / qn_dvec3_dot(normal, along);
    return qn_clamp_to_corners(qn_vec3_of(qn_dvec3_add_scaled(start, along, share > 0 ? QN_MIN(share, 1) : 0)), other);
}

static void place_junctions(void *user, qn_chunk chunk)
{
    const qn_boolean *b = user;
    for (int32_t i = chunk.begin; i < chunk.end; i++) {
        const qn_simplex *on = b->junctions[b->junctions[i].same].on;
        int32_t side = on[0].b < 0 || on[1].a == on[1].b; /* the one with the fewest corners */
        qn_triangle own = qn_simplex_corners(&b->solids[side], on[side]),
                    other = qn_simplex_corners(&b->solids[1 - side], on[1 - side]);
        b->junction_positions[i] =
            on[side].a == on[side].b ? own.at[0] : meeting_point(own.at, other.at, on[1 - side].b < 0);
    }
}

/* Joining */

void qn_unite_nodes(qn_boolean *b, int32_t one, int32_t other)
{
    one = qn_root_of(b->roots, one);
    other = qn_root_of(b->roots, other);
    b->roots[QN_MAX(one, other)] = QN_MIN(one, other);
}

void qn_join_nodes(qn_boolean *b, int32_t one, int32_t other)
{
    if (qn_root_of(b->roots, one) >= b->first_node[2] || qn_root_of(b->roots, other) >= b->first_node[2])
        qn_unite_nodes(b, one, other);
}

void qn_clear_meeting_nodes(const qn_boolean *b, uint8_t *marks)
{
    memset(marks + b->first_node[2], 0, (size_t)b->junction_count);
    for (int32_t i = 0; i < 2 * b->junction_count; i++) {
        qn_simplex on = b->junctions[i / 2].on[i % 2];
        if (on.a == on.b)
            marks[b->first_node[i % 2] + on.a] = 0;
    }
}

static void join_equals(qn_boolean *b)
{
    for (int32_t i = 0; i < b->junction_count; i++) {
        const qn_junction *junction = &b->junctions[i];
        qn_unite_nodes(b, b->first_node[2] + i, b->first_node[2] + junction->same);
        for (int32_t side = 0; side < 2; side++)
            if (junction->on[side].a == junction->on[side].b)
                qn_unite_nodes(b, b->first_node[2] + i, b->first_node[side] + junction->on[side].a);
    }
    for (int32_t i = 0; i < b->segment_count; i++) {
        const int32_t *ends = b->segments[i].ends;
        if (qn_vec3_equal(qn_node_position(b, ends[0]), qn_node_position(b, ends[1])))
            qn_join_nodes(b, ends[0], ends[1]);
    }
}

qn_status qn_find_junctions(qn_context *ctx, qn_boolean *b)
{
    QN_OWNED qn_contact *contacts = NULL;
    QN_NEW(ctx, contacts, b->pair_count);
    QN_TRY(qn_parallel_for(ctx, b->pair_count, 256, find_contacts, &(contact_job){b, contacts}));
    qn_map known = {0};
    qn_status status = name_contacts(ctx, b, contacts, &known);
    qn_release(known.entries);
    QN_TRY(status);

    QN_SCRATCH(ctx, b->junction_positions, b->junction_count);
    QN_SCRATCH(ctx, b->roots, qn_node_count(b));
    QN_TRY(qn_parallel_for(ctx, b->junction_count, QN_GRAIN / 4, place_junctions, b));
    QN_TRY(qn_start_sets(ctx, b->roots, qn_node_count(b)));
    join_equals(b);
    return QN_OK;
}
