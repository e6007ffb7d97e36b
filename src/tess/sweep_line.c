#include "tess/sweep_line.h"

#include "base/random.h"

size_t qn_sweep_line_size(int32_t points, int32_t edges)
{
    return (size_t)(edges + 1) * sizeof(qn_strand) + (size_t)edges * (sizeof(qn_graph_edge) + 3 * sizeof(int32_t)) +
           (size_t)points * 2 * sizeof(int32_t);
}

static void add_leaving(qn_sweep_line *line, int32_t edge)
{
    line->next_edges[edge] = line->leaving[line->edges[edge].from];
    line->leaving[line->edges[edge].from] = edge;
}

qn_sweep_line qn_sweep_line_start(const qn_plane_graph *graph, void *memory)
{
    qn_sweep_line line = {.points = graph->points, .edges = memory, .strand_count = 1};
    line.next_edges = (int32_t *)(line.edges + graph->edge_count);
    line.leaving = line.next_edges + graph->edge_count;
    line.arriving = line.leaving + graph->point_count;
    line.owned_until = (void *)(line.arriving + graph->point_count);
    line.strands = (qn_strand *)(line.owned_until + graph->edge_count);
    line.strands[0] = (qn_strand){.edge = -1, .to = -1, .owner = -1};

    memcpy(line.edges, graph->edges, (size_t)graph->edge_count * sizeof *line.edges);
    memset(line.leaving, -1, (size_t)graph->point_count * sizeof *line.leaving);
    memset(line.arriving, 0, (size_t)graph->point_count * sizeof *line.arriving);
    memset(line.owned_until, 0, (size_t)graph->edge_count * sizeof *line.owned_until);
    for (int32_t edge = 0; edge < graph->edge_count; edge++)
        add_leaving(&line, edge);
    return line;
}

/* The treap is from Seidel and Aragon, "Randomized Search Trees", 1996. A strand's priority is a hash of its number. */

enum { FEW_STRANDS = 8 }; /* the first so many are not worth balancing */

static int32_t *link_to(qn_sweep_line *line, int32_t strand)
{
    qn_strand *parent = &line->strands[line->strands[strand].parent];
    return parent == line->strands ? &line->root : &parent->children[parent->children[1] == strand];
}

static bool outranks(int32_t a, int32_t b)
{
    return qn_mix64((uint64_t)a) > qn_mix64((uint64_t)b);
}

static void rotate_up(qn_sweep_line *line, int32_t strand)
{
    qn_strand *s = line->strands;
    int32_t parent = s[strand].parent, side = s[parent].children[1] == strand, inner = s[strand].children[!side];
    *link_to(line, parent) = strand;
    s[strand].parent = s[parent].parent;
    s[strand].children[!side] = parent;
    s[parent].parent = strand;
    s[parent].children[side] = inner;
    if (inner)
        s[inner].parent = parent;
}

static int32_t insert_above(qn_sweep_line *line, int32_t below)
{
    qn_strand *s = line->strands;
    int32_t strand = line->first_unused ? line->first_unused : line->strand_count++, above = s[below].above;
    line->first_unused = line->first_unused ? s[strand].above : 0;

    /* Of two neighbours, one has no child on the side that faces the other. */
    bool under_below = below && !s[below].children[1];
    int32_t parent = under_below ? below : above;
    s[strand] = (qn_strand){.below = below, .above = above, .parent = parent};
    *(parent ? &s[parent].children[under_below] : &line->root) = strand;
    s[below].above = s[above].below = strand;
    while (strand > FEW_STRANDS && s[strand].parent && outranks(strand, s[strand].parent))
        rotate_up(line, strand);
    return strand;
}

static void remove_strand(qn_sweep_line *line, int32_t strand)
{
    qn_strand *s = &line->strands[strand];
    while (s->children[0] && s->children[1])
        rotate_up(line, s->children[outranks(s->children[1], s->children[0])]);
    int32_t child = s->children[0] | s->children[1];
    *link_to(line, strand) = child;
    if (child)
        line->strands[child].parent = s->parent;
    line->strands[s->below].above = s->above;
    line->strands[s->above].below = s->below;
    s->edge = s->to = -1;
    s->above = line->first_unused;
    line->first_unused = strand;
}

/* The highest strand that the point is above, or 0. */
static int32_t search(const qn_sweep_line *line, int32_t point)
{
    int32_t below = 0;
    for (int32_t strand = line->root; strand;) {
        bool is_above = qn_is_left_of(line->strands[strand].start, line->strands[strand].end, line->points[point]);
        below = is_above ? strand : below;
        strand = line->strands[strand].children[is_above];
    }
    return below;
}

bool qn_sweep_line_find(const qn_sweep_line *line, int32_t point, qn_stop *stop)
{
    const qn_strand *s = line->strands;
    int32_t below = line->arriving[point], side = 0;
    if (s[below].to == point) {
        do
            below = s[below].below;
        while (below && (side = qn_side_of(line, &s[below], point)) == 0 && s[below].to >= point);
        if (below && side <= 0)
            return false;
    } else {
        below = search(line, point);
    }
    int32_t above = s[below].above;
    while (above && (side = qn_side_of(line, &s[above], point)) == 0 && s[above].to >= point)
        above = s[above].above;
    *stop = (qn_stop){below, above};
    return !above || side < 0;
}

/* Of two edges that leave one point: 1 if `b` is above `a`. */
static int32_t turn(const qn_sweep_line *line, int32_t a, int32_t b)
{
    const qn_graph_edge *edges = line->edges;
    return qn_orient2d(line->points[edges[a].from], line->points[edges[a].to], line->points[edges[b].to]);
}

static int32_t end_of_owner(const qn_sweep_line *line, int32_t edge, int32_t side)
{
    if (line->edges[edge].owners[side] < 0)
        return INT32_MAX;
    return line->owned_until[edge][side] ? line->owned_until[edge][side] : line->edges[edge].to;
}

/* The owner that ends first is the inner one. It goes to the longer edge, and the other waits on the shorter. */
static void merge_owners(qn_sweep_line *line, int32_t longer, int32_t shorter, int32_t side)
{
    int32_t *kept = &line->edges[longer].owners[side], *other = &line->edges[shorter].owners[side];
    int32_t kept_end = end_of_owner(line, longer, side), other_end = end_of_owner(line, shorter, side);
    int32_t waiting = kept_end > line->edges[shorter].to ? *kept : -1;
    if (other_end < kept_end || (other_end == kept_end && *other > *kept)) {
        *kept = *other;
        line->owned_until[longer][side] = other_end;
    }
    *other = waiting;
    line->owned_until[shorter][side] = kept_end;
}

/* Makes one of two edges that leave a point in the same direction, and returns it. The longer carries both; the
 * shorter is used again from its own end, to take its share back. So no edge is cut more often than it must be. */
static int32_t merge_edges(qn_sweep_line *line, int32_t a, int32_t b)
{
    qn_graph_edge *edges = line->edges;
    int32_t longer = edges[b].to > edges[a].to ? b : a, shorter = a + b - longer;
    qn_graph_edge *kept = &edges[longer], *other = &edges[shorter];
    kept->winding += other->winding;
    merge_owners(line, longer, shorter, QN_BELOW);
    merge_owners(line, longer, shorter, QN_ABOVE);
    if (other->to < kept->to) {
        *other =
            (qn_graph_edge){other->to, kept->to, -other->winding, kept->origin, {other->owners[0], other->owners[1]}};
        add_leaving(line, shorter);
    }
    return longer;
}

/* Joins two lists that run from the bottom up. */
static int32_t join_lists(qn_sweep_line *line, int32_t a, int32_t b)
{
    int32_t first, *tail = &first, *next = line->next_edges;
    while (a >= 0 && b >= 0) {
        int32_t order = turn(line, a, b), after_a = order >= 0 ? next[a] : a, after_b = order <= 0 ? next[b] : b;
        *tail = order > 0 ? a : order < 0 ? b : merge_edges(line, a, b);
        tail = &next[*tail];
        a = after_a;
        b = after_b;
    }
    *tail = QN_MAX(a, b);
    return first;
}

/* A merge sort, in which run i holds up to 2^i edges or is empty. */
static int32_t sort_leaving(qn_sweep_line *line, int32_t edge)
{
    int32_t runs[32], used = 0, sorted = -1, second = edge < 0 ? -1 : line->next_edges[edge];
    if (second >= 0 && line->next_edges[second] < 0) {
        line->next_edges[edge] = -1;
        return join_lists(line, edge, second);
    }
    while (edge >= 0) {
        int32_t run = edge, i = 0;
        edge = line->next_edges[edge];
        line->next_edges[run] = -1;
        for (; i < used && runs[i] >= 0; runs[i++] = -1)
            run = join_lists(line, runs[i], run);
        runs[i] = run;
        used = QN_MAX(used, i + 1);
    }
    for (int32_t i = 0; i < used; i++)
        sorted = join_lists(line, runs[i], sorted);
    return sorted;
}

static void cut_edge(qn_sweep_line *line, int32_t edge, int32_t point)
{
    for (int32_t side = QN_BELOW; side <= QN_ABOVE; side++)
        if (end_of_owner(line, edge, side) <= point)
            line->edges[edge].owners[side] = -1;
    line->edges[edge].from = point;
    add_leaving(line, edge);
}

void qn_sweep_line_pass(qn_sweep_line *line, int32_t point, qn_stop stop)
{
    const qn_strand *s = line->strands;
    for (int32_t strand = s[stop.below].above; strand != stop.above; strand = s[strand].above) {
        if (s[strand].to != point)
            cut_edge(line, s[strand].edge, point);
    }
    int32_t last = stop.below;
    for (int32_t edge = sort_leaving(line, line->leaving[point]); edge >= 0; edge = line->next_edges[edge]) {
        last = s[last].above != stop.above ? s[last].above : insert_above(line, last);
        qn_strand_take(line, last, edge);
    }
    while (s[last].above != stop.above)
        remove_strand(line, s[last].above);
}
