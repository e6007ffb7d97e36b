/* Edges have no origins of their own. A new edge lies along an old one if its two ends, between them, came from
 * exactly the two ends of that one. So copies and the halves of a split stay in a group, and new diagonals stay out. */
#include "geo/transfer.h"

#include "base/parallel.h"
#include "base/sort.h"
#include "geo/members.h"

/* The distinct source points that some elements came from, if there are at most two. */
typedef struct ends {
    int32_t points[2];
    int32_t count; /* 3 for more, or if an element is new */
} ends;

typedef struct trace_job {
    const qn_topology *source, *topology;
    const qn_origins *origins;
    const uint8_t *in_some_group; /* per source point; null where making it would cost more than it saves */
    uint64_t *old_edges;          /* per vertex, the key of the old edge that its outgoing one lies along, or 0 */
} trace_job;

static void add_source(const trace_job *job, qn_domain domain, int32_t source, ends *found)
{
    if (source < 0 || source >= qn_topology_count(job->source, domain)) {
        found->count = 3;
        return;
    }
    int32_t point = domain == QN_POINT ? source : job->source->vertex_points[source];
    if (found->count == 3 || point == found->points[0] || point == found->points[1])
        return;
    if (found->count < 2)
        found->points[found->count] = point;
    found->count++;
}

static void add_sources(const trace_job *job, qn_domain domain, int32_t element, ends *found)
{
    const qn_origins *origins = &job->origins[domain];
    if (!origins->sources || !origins->offsets) {
        add_source(job, domain, origins->sources ? origins->sources[element] : origins->first + element, found);
        return;
    }
    if (origins->offsets[element] == origins->offsets[element + 1])
        found->count = 3;
    for (int32_t k = origins->offsets[element]; k < origins->offsets[element + 1]; k++)
        if (origins->weights[k] != 0)
            add_source(job, domain, origins->sources[k], found);
}

static ends trace(const trace_job *job, qn_domain domain, int32_t a, int32_t b)
{
    ends found = {{-1, -1}, 0};
    add_sources(job, domain, a, &found);
    add_sources(job, domain, b, &found);
    return found;
}

static void trace_chunk(void *user, qn_chunk chunk)
{
    const trace_job *job = user;
    const qn_topology *t = job->topology;
    for (int32_t prim = chunk.begin; prim < chunk.end; prim++) {
        for (int32_t v = t->offsets[prim]; v < t->offsets[prim + 1]; v++) {
            int32_t next = qn_next_vertex(t, prim, v);
            job->old_edges[v] = 0;
            if (next < 0 || t->vertex_points[v] == t->vertex_points[next])
                continue;
            /* Vertices know better where points were merged. A plain range of them says nothing about edges. */
            ends found = {0};
            if (job->origins[QN_VERTEX].sources)
                found = trace(job, QN_VERTEX, v, next);
            if (found.count != 2)
                found = trace(job, QN_POINT, t->vertex_points[v], t->vertex_points[next]);
            const uint8_t *marked = job->in_some_group;
            if (found.count == 2 && (!marked || (marked[found.points[0]] && marked[found.points[1]])))
                job->old_edges[v] = qn_edge_key(found.points[0], found.points[1]);
        }
    }
}

static qn_status mark_group_points(qn_context *ctx, const qn_snapshot *source, const uint8_t **marked)
{
    uint8_t *mask;
    QN_SCRATCH(ctx, mask, source->topology->point_count);
    memset(mask, 0, (size_t)source->topology->point_count);
    for (int32_t g = 0; g < source->groups.count; g++) {
        const qn_field *group = &source->groups.fields[g];
        const qn_edge *edges = group->values->data;
        for (int32_t i = 0; group->domain == QN_EDGE && i < group->values->count; i++)
            mask[edges[i].a] = mask[edges[i].b] = 1;
    }
    *marked = mask;
    return QN_OK;
}

/* Packs the old edges that were found to the front, and lists the new edge of each. */
static void pair_edges(const qn_topology *t, uint64_t *old_edges, uint64_t *new_edges)
{
    int32_t count = 0;
    for (int32_t prim = 0; prim < t->prim_count; prim++) {
        for (int32_t v = t->offsets[prim]; v < t->offsets[prim + 1]; v++) {
            if (old_edges[v]) {
                new_edges[count] = qn_edge_key(t->vertex_points[v], t->vertex_points[qn_next_vertex(t, prim, v)]);
                old_edges[count++] = old_edges[v];
            }
        }
    }
}

/* The traced edges that lie along each old one, so that a group costs its own size however many there are. */
typedef struct heirs {
    qn_edge *old_edges; /* distinct and sorted */
    int32_t count;
    int32_t *first; /* per old edge */
    int32_t *next;  /* per traced edge, or -1 */
} heirs;

/* `keys` is room for twice the traced edges. */
static qn_status list_heirs(qn_context *ctx, const uint64_t *old_edges, int32_t traced, uint64_t *keys, heirs *h)
{
    memcpy(keys, old_edges, (size_t)traced * sizeof *keys);
    qn_sort_keys(keys, keys + traced, traced);
    h->count = qn_unique_keys(keys, traced);
    QN_SCRATCH(ctx, h->old_edges, h->count);
    QN_SCRATCH(ctx, h->first, h->count);
    QN_SCRATCH(ctx, h->next, traced);
    for (int32_t i = 0; i < h->count; i++) {
        h->old_edges[i] = (qn_edge){(int32_t)(keys[i] >> 32), (int32_t)keys[i]};
        h->first[i] = -1;
    }
    for (int32_t i = 0; i < traced; i++) {
        int32_t old = qn_find_edge(h->old_edges, h->count, (int32_t)(old_edges[i] >> 32), (int32_t)old_edges[i]);
        h->next[i] = h->first[old];
        h->first[old] = i;
    }
    return QN_OK;
}

/* Returns how many keys it wrote. */
static int32_t collect_heirs(const heirs *h, const qn_column *members, const uint64_t *new_edges, uint64_t *keys)
{
    const qn_edge *edges = members->data;
    int32_t count = 0;
    bool few_members = members->count <= h->count; /* the shorter list is looked up in the longer */
    for (int32_t i = 0; i < QN_MIN(members->count, h->count); i++) {
        int32_t found = few_members ? qn_find_edge(h->old_edges, h->count, edges[i].a, edges[i].b)
                                    : qn_find_edge(edges, members->count, h->old_edges[i].a, h->old_edges[i].b);
        for (int32_t heir = found < 0 ? -1 : h->first[few_members ? found : i]; heir >= 0; heir = h->next[heir])
            keys[count++] = new_edges[heir];
    }
    return count;
}

qn_status qn_transfer_edge_groups(qn_context *ctx, const qn_snapshot *source, const qn_origins origins[3],
                                  qn_snapshot *geo)
{
    QN_SCRATCH_SCOPE(ctx);
    const qn_topology *t = geo->topology;
    trace_job job = {.source = source->topology, .topology = t, .origins = origins};
    uint64_t *new_edges, *keys;
    if (t->vertex_count > source->topology->point_count / 16)
        QN_TRY(mark_group_points(ctx, source, &job.in_some_group));
    QN_SCRATCH(ctx, job.old_edges, t->vertex_count);
    QN_TRY(qn_parallel_for(ctx, t->prim_count, QN_GRAIN / 4, trace_chunk, &job));
    int32_t traced = 0;
    for (int32_t v = 0; v < t->vertex_count; v++)
        traced += job.old_edges[v] != 0;
    QN_SCRATCH(ctx, new_edges, traced);
    pair_edges(t, job.old_edges, new_edges);
    heirs h;
    QN_SCRATCH(ctx, keys, 2 * (size_t)traced);
    QN_TRY(list_heirs(ctx, job.old_edges, traced, keys, &h));

    for (qn_field *group = geo->groups.fields; group < geo->groups.fields + geo->groups.count; group++) {
        if (group->domain != QN_EDGE)
            continue;
        int32_t count = collect_heirs(&h, group->values, new_edges, keys);
        qn_column *members;
        QN_TRY(qn_check_budget(ctx));
        QN_TRY(qn_members_from_keys(ctx, QN_EDGE, keys, count, &members));
        QN_REPLACE(group->values, members);
    }
    return QN_OK;
}
