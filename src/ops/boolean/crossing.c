/* Most of a surface need not be searched. Seen from one side, a region of a wrong winding number has an outline, where
 * either a front face crosses a back face or the surface turns away, along a rim. So two fronts or two backs are
 * compared only at a rim, and one ray tells whether a rim that crosses nothing is buried. */
#include "ops/boolean/crossing.h"

#include "geo/connected.h"
#include "geo/members.h"
#include "spatial/pairs.h"
#include "spatial/touch.h"

static const qn_dvec3 view = {0.5410, 0.6931, 0.4765}; /* along nothing that people build */

enum { FREE_TRIES = 1 << 20, TRIES_PER_TRIANGLE = 64 };

/* The kind of a triangle. Away from a rim it is plain, and two that are plain alike are not compared. */
enum { BACK = 1, PLAIN_FRONT = 2, PLAIN_BACK = 4, PLAIN = PLAIN_FRONT | PLAIN_BACK };

typedef struct search {
    qn_context *ctx;
    const qn_operand *solid;
    int32_t *of_prim; /* its shell */
    qn_box *boxes;    /* per shell */
    double *volumes;
    uint8_t *kinds, *probed; /* per triangle */
    uint8_t *branch_kinds;   /* what all the triangles under each have */
    int32_t *rims;           /* sets of triangles */
    qn_meeting *meetings;
    int64_t most_tries; /* of pairs; 0 for no limit */
    _Atomic int64_t tries;
    atomic_bool crosses;
    _Atomic qn_status stopped;
} search;

/* Tells fronts from backs, and measures each shell. */
static qn_status survey(search *s)
{
    qn_context *ctx = s->ctx;
    const qn_operand solid = *s->solid;
    int32_t *numbers, count = 0, points = solid.topology->point_count;
    QN_SCRATCH(ctx, numbers, points);
    QN_TRY(qn_join_points(ctx, solid.topology, NULL, numbers));
    for (int32_t point = 0; point < points; point++) /* a parent is lower than its child */
        numbers[point] = numbers[point] == point ? count++ : numbers[numbers[point]];
    QN_SCRATCH(ctx, s->boxes, count);
    QN_SCRATCH_ZEROS(ctx, s->volumes, count);
    QN_SCRATCH(ctx, s->of_prim, solid.topology->prim_count);
    QN_SCRATCH(ctx, s->kinds, solid.tree.hierarchy->item_count);
    for (int32_t i = 0; i < count; i++)
        s->boxes[i] = qn_box_empty();
    for (int32_t point = 0; point < points; point++)
        qn_box_include(&s->boxes[numbers[point]], solid.positions[point]);
    for (int32_t i = 0; i < solid.tree.hierarchy->item_count; i++) {
        if (i % QN_GRAIN == 0)
            QN_TRY(qn_check_budget(ctx));
        const qn_triangle t = qn_triangle_of(&solid, i);
        const qn_dvec3 normal = qn_triangle_normal(&t);
        int32_t shell = s->of_prim[solid.prims[i]] = numbers[t.points[0]];
        s->kinds[i] = qn_dvec3_dot(normal, view) > 0 ? BACK : 0;
        s->volumes[shell] += qn_dvec3_dot(normal, qn_dvec3_between(qn_vec3_at(s->boxes[shell].min), t.at[0]));
    }
    return QN_OK;
}

/* Rims */

static qn_link link_of(const search *s, int32_t branch)
{
    return s->solid->tree.hierarchy->links[branch / QN_BRANCHES].to[branch % QN_BRANCHES];
}

/* `around` has, for each point, the plain kinds that its triangles would have. Returns the kind of them all. */
static uint8_t settle_leaf(const search *s, const uint8_t *around, qn_range slots)
{
    const qn_bvh *tree = &s->solid->tree;
    uint8_t common = PLAIN;
    for (int32_t slot = slots.begin; slot < slots.end; slot++) {
        const int32_t *points = tree->slot_points + 3 * (size_t)slot;
        uint8_t plain = (around[points[0]] | around[points[1]] | around[points[2]]) % PLAIN;
        s->kinds[tree->hierarchy->items[slot]] |= plain;
        common &= plain;
    }
    return common;
}

static qn_status find_rims(search *s)
{
    const qn_bvh *tree = &s->solid->tree;
    const qn_hierarchy *h = tree->hierarchy;
    uint8_t *around;
    QN_SCRATCH(s->ctx, s->branch_kinds, h->node_count * QN_BRANCHES);
    QN_SCRATCH_ZEROS(s->ctx, around, s->solid->topology->point_count);
    for (int32_t slot = 0; slot < h->item_count; slot++) {
        uint8_t plain = s->kinds[h->items[slot]] ? PLAIN_BACK : PLAIN_FRONT;
        for (int32_t i = 0; i < 3; i++)
            around[tree->slot_points[3 * (size_t)slot + (size_t)i]] |= plain;
    }
    for (int32_t branch = h->node_count * QN_BRANCHES; branch-- > 0;) {
        qn_link link = link_of(s, branch);
        uint8_t common = link < 0 ? settle_leaf(s, around, qn_leaf_slots(link)) : PLAIN;
        for (int32_t lane = 0; link > 0 && lane < QN_BRANCHES; lane++)
            common &= s->branch_kinds[link * QN_BRANCHES + lane];
        s->branch_kinds[branch] = common;
    }
    return qn_check_budget(s->ctx);
}

/* Pairs */

/* What the tests of pairs need of a triangle. */
typedef struct facet {
    qn_triangle t;
    int32_t number;
    qn_dvec3 normal;
    double thin; /* a height that is just rounding, times the normal's length */
} facet;

static double thinness_at(const qn_triangle *t)
{
    const qn_box box = qn_box_of_corners(t->at);
    return QN_SOLID_THIN * qn_largest_coordinate(&box);
}

/* Bits of the corners that are well above and well below a plane. */
typedef struct sides {
    uint32_t above, below;
} sides;

QN_INLINE sides sides_of(const qn_triangle *t, const facet *plane)
{
    sides found = {0};
#pragma GCC unroll 3
    for (int32_t i = 0; i < 3; i++) {
        double height = qn_dvec3_dot(plane->normal, qn_dvec3_between(plane->t.at[0], t->at[i]));
        found.above |= (uint32_t)(height > plane->thin) << i;
        found.below |= (uint32_t)(height < -plane->thin) << i;
    }
    return found;
}

static bool passes_through(qn_vec3 above, qn_vec3 below, const qn_triangle *t)
{
    for (int32_t i = 0; i < 3; i++)
        if (qn_orient3d(above, below, t->at[i], t->at[(i + 1) % 3]) > 0)
            return false;
    return true;
}

static bool has_piercing_edge(const qn_triangle *t, sides of, const qn_triangle *other)
{
    for (uint32_t above = of.above; above; above &= above - 1)
        for (uint32_t below = of.below; below; below &= below - 1)
            if (passes_through(t->at[__builtin_ctz(above)], t->at[__builtin_ctz(below)], other))
                return true;
    return false;
}

/* Faces that only touch may still be where the surface passes through, along their edges: rays decide that. */
static void try_pair(search *s, const facet *a, const facet *b)
{
    uint8_t one = s->kinds[a->number], other = s->kinds[b->number], shared = qn_shared_corners(&a->t, &b->t);
    if (one & other & PLAIN)
        return;
    if (shared & (shared - 1)) {
        if (!((one | other) & PLAIN))
            qn_join_sets(s->rims, a->number, b->number);
        return;
    }
    bool may_touch = !shared && (one ^ other) & BACK;
    const sides of_a = sides_of(&a->t, b);
    if (!(of_a.above && of_a.below) && (!may_touch || (of_a.above | of_a.below) == 7))
        return;
    const sides of_b = sides_of(&b->t, a);
    if (of_a.above && of_a.below && of_b.above && of_b.below) {
        if (has_piercing_edge(&a->t, of_a, &b->t) || has_piercing_edge(&b->t, of_b, &a->t))
            s->crosses = true;
    } else if (may_touch && of_b.above != 7 && of_b.below != 7 && qn_triangles_touch(a->t.at, b->t.at)) {
        qn_mark(s->probed, a->number, 1);
        qn_mark(s->probed, b->number, 1);
    }
}

typedef struct leaf {
    int32_t branch;
    qn_leaf items;
    facet facets[QN_LEAF_ITEMS];
} leaf;

/* The walk stays near one place, so most leaves are still there from an earlier meeting. */
enum { KEPT_LEAVES = QN_BRANCHES };

static const leaf *load_leaf(const search *s, int32_t branch, leaf kept[KEPT_LEAVES])
{
    const qn_bvh *tree = &s->solid->tree;
    leaf *l = &kept[branch % KEPT_LEAVES];
    if (l->branch == branch)
        return l;
    l->branch = branch;
    qn_leaf_load(tree, link_of(s, branch), &l->items);
    for (int32_t lane = 0, slot = l->items.first_slot; l->items.used >> lane; lane++, slot++) {
        facet *f = &l->facets[lane];
        f->number = tree->hierarchy->items[slot];
        memcpy(f->t.points, tree->slot_points + 3 * (size_t)slot, sizeof f->t.points);
        qn_slot_corners(tree, slot, f->t.at);
        f->normal = qn_triangle_normal(&f->t);
        f->thin = thinness_at(&f->t) * qn_dvec3_length(f->normal);
    }
    return l;
}

static void try_leaves(search *s, const leaf *a, const leaf *b)
{
    int32_t tries = QN_LEAF_ITEMS; /* for the boxes */
    for (uint32_t left = a->items.used; left; left &= left - 1) {
        int32_t lane = __builtin_ctz(left);
        const qn_box box = qn_box8_lane(&a->items.boxes, lane);
        uint32_t partners = a->branch == b->branch ? left & (left - 1) : b->items.used;
        for (partners &= qn_box8_touching(&b->items.boxes, &box); partners; partners &= partners - 1, tries++)
            try_pair(s, &a->facets[lane], &b->facets[__builtin_ctz(partners)]);
    }
    s->tries += tries;
}

static bool has_given_up(const search *s)
{
    return s->most_tries > 0 && s->tries > s->most_tries;
}

/* Whether it gives up must not depend on which thread is first. */
static bool is_over(const search *s)
{
    return s->most_tries > 0 ? has_given_up(s) : s->crosses;
}

static void walk(void *user, qn_chunk chunk)
{
    search *s = user;
    const qn_bvh *tree = &s->solid->tree;
    const qn_tree_pair trees = {tree, tree, true, NULL};
    qn_meeting stack[QN_MEETING_PARTS * QN_TREE_DEPTH];
    leaf kept[2][KEPT_LEAVES];
    for (int32_t i = 0; i < KEPT_LEAVES; i++)
        kept[0][i].branch = kept[1][i].branch = -1;
    stack[0] = s->meetings[chunk.begin];
    for (uint32_t waiting = 1, done = 0; waiting > 0 && !is_over(s); done++) {
        qn_meeting m = stack[--waiting];
        qn_status status = done % 1024 == 0 ? qn_stop_reason(s->ctx) : QN_OK;
        if (status != QN_OK) {
            s->stopped = status;
            return;
        }
        if (s->branch_kinds[m.a] & s->branch_kinds[m.b])
            continue;
        if (link_of(s, m.a) < 0 && link_of(s, m.b) < 0)
            try_leaves(s, load_leaf(s, m.a, kept[0]), load_leaf(s, m.b, kept[1]));
        else
            waiting += (uint32_t)QN_PICK(tree->simd, qn_split_meetings)(&trees, &m, 1, stack + waiting);
    }
}

static qn_status try_pairs(search *s)
{
    qn_context *ctx = s->ctx;
    const qn_bvh *tree = &s->solid->tree;
    QN_SCRATCH(ctx, s->meetings, QN_ROOT_MEETINGS);
    QN_SCRATCH_ZEROS(ctx, s->probed, tree->hierarchy->item_count);
    QN_SCRATCH(ctx, s->rims, tree->hierarchy->item_count);
    QN_TRY(qn_start_sets(ctx, s->rims, tree->hierarchy->item_count));
    int32_t count = QN_PICK(tree->simd, qn_meet_roots)(&(qn_tree_pair){tree, tree, true, NULL}, s->meetings);
    QN_TRY(qn_parallel_for(ctx, count, 1, walk, s));
    return s->stopped == QN_OK ? QN_OK : qn_fail_stopped(ctx, s->stopped);
}

/* Rays */

/* Just before and just behind its middle. Returns how many it wrote. */
static int32_t aim_probes(const search *s, int32_t triangle, qn_sounding *probes)
{
    const qn_triangle t = qn_triangle_of(s->solid, triangle);
    qn_dvec3 normal = qn_dvec3_of(qn_dvec3_unit(qn_triangle_normal(&t)));
    qn_dvec3 base = qn_dvec3_lerp(qn_dvec3_of(t.at[0]), qn_dvec3_of(t.at[1]), 0.5);
    qn_dvec3 middle = qn_dvec3_lerp(base, qn_dvec3_of(t.at[2]), 0.3);
    int32_t count = 0;
    for (int32_t way = -1; way <= 1 && qn_dvec3_length(normal) > 0; way += 2) {
        probes[count] = (qn_sounding){qn_vec3_of(qn_dvec3_add_scaled(middle, normal, way * thinness_at(&t))),
                                      .shell = s->of_prim[s->solid->prims[triangle]]};
        count += qn_vec3_is_finite(probes[count].place);
    }
    return count;
}

static qn_status probe(search *s)
{
    qn_context *ctx = s->ctx;
    int32_t triangles = s->solid->tree.hierarchy->item_count, count = 0;
    for (int32_t i = 0; i < triangles; i++)
        count += s->probed[i] |= !(s->kinds[i] & PLAIN) && s->rims[i] == i;
    qn_sounding *probes;
    QN_SCRATCH(ctx, probes, 2 * count);
    count = 0;
    for (qn_range run = {0}; qn_next_run(s->probed, 1, triangles, &run);)
        for (int32_t i = run.begin; i < run.end; i++)
            count += aim_probes(s, i, probes + count);
    QN_TRY(qn_sound_shells(ctx, s->solid, s->of_prim, s->boxes, probes, count));
    for (const qn_sounding *p = probes; p < probes + count; p++)
        if (p->winding != 0 && p->winding != (s->volumes[p->shell] < 0 ? -1 : 1))
            s->crosses = true;
    return QN_OK;
}

static qn_status run_search(search *s)
{
    QN_SCRATCH_SCOPE(s->ctx);
    QN_TRY(survey(s));
    QN_TRY(find_rims(s));
    QN_TRY(try_pairs(s));
    return s->crosses || has_given_up(s) ? QN_OK : probe(s);
}

qn_status qn_is_tangled(qn_context *ctx, const qn_operand *solid, bool *is_tangled)
{
    search s = {.ctx = ctx, .solid = solid};
    QN_TRY(run_search(&s));
    *is_tangled = s.crosses;
    return QN_OK;
}

static qn_status make_guess(qn_context *ctx, const qn_snapshot *geo, void *stale, uint64_t version, void **data)
{
    (void)stale, (void)version;
    qn_operand solid;
    QN_TRY(qn_open_operand(ctx, geo, &solid));
    int64_t triangles = solid.tree.hierarchy->item_count;
    search s = {.ctx = ctx, .solid = &solid, .most_tries = FREE_TRIES + TRIES_PER_TRIANGLE * triangles};
    QN_TRY(run_search(&s));
    qn_tangle_guess guess = has_given_up(&s) ? QN_MAYBE_TANGLED : s.crosses ? QN_TANGLED : QN_NOT_TANGLED;
    QN_TRY_ALLOC(*data, qn_alloc_copy(ctx, &guess, sizeof guess));
    return QN_OK;
}

qn_status qn_guess_tangle(qn_context *ctx, const qn_snapshot *geo, qn_tangle_guess *guess)
{
    const qn_tangle_guess *cached;
    QN_TRY(qn_derive(ctx, geo, QN_DERIVED_TANGLE_GUESS, make_guess, &cached));
    *guess = *cached;
    return QN_OK;
}
