/* The lists of the vertices that use each point. Their entries are far apart in memory, so following them edit by edit
 * means one cache miss after another. Changes queue up instead, and a batch has all its misses at once. */
#include "geo/detail/detail.h"

void qn_link_use(qn_detail *d, int32_t vertex, int32_t point)
{
    int32_t next = d->first_uses[point];
    if (next >= 0)
        d->vertices[next].previous_use = vertex;
    d->vertices[vertex].previous_use = ~point;
    d->vertices[vertex].next_use = next;
    d->first_uses[point] = vertex;
}

static int32_t *link_to(const qn_detail *d, int32_t previous_use)
{
    return previous_use >= 0 ? &d->vertices[previous_use].next_use : &d->first_uses[~previous_use];
}

static void unlink_use(qn_detail *d, int32_t vertex)
{
    int32_t previous = d->vertices[vertex].previous_use, next = d->vertices[vertex].next_use;
    if (next >= 0)
        d->vertices[next].previous_use = previous;
    *link_to(d, previous) = next;
}

void qn_settle_uses(qn_detail *d)
{
    const struct qn_use_change *first = d->use_changes, *end = first + d->use_change_count;
    for (const struct qn_use_change *change = first; change < end; change++) {
        /* An earlier change of the batch may make these the wrong places, which only wastes the hint. */
        const qn_vertex_links *links = &d->vertices[change->vertex];
        int32_t next = change->point >= 0 ? d->first_uses[change->point] : links->next_use;
        __builtin_prefetch(&d->vertices[QN_MAX(next, 0)].previous_use, 1);
        if (change->point < 0)
            __builtin_prefetch(link_to(d, links->previous_use), 1);
    }
    for (const struct qn_use_change *change = first; change < end; change++) {
        if (change->point >= 0)
            qn_link_use(d, change->vertex, change->point);
        else
            unlink_use(d, change->vertex);
    }
    d->use_change_count = 0;
}
