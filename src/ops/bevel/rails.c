/* Where the corners round each point draw back to. The bevelled edges part a fan into sectors, and each sector gets
 * its rails by what lies in it: nothing but flat faces, one crease, several, or a border. */
#include "ops/bevel/surface.h"

#include "base/simd_maths.h"
#include "geo/adjacency.h"
#include "geo/members.h"

enum { GRAIN = QN_GRAIN / 8 };

/* A rail slides along a crease only if the sine of its angle to the bevelled edge is at least this. */
#define LEAST_SINE 0.15F

/* Corners in counter-clockwise order. Spoke i is the edge that corner i starts from, and spoke `count` the edge that
 * the last one ends at; only those two are bevelled. */
typedef struct sector {
    const int32_t *corners;
    int32_t count;
    int32_t gap;  /* the spoke at which the faces break off, or 0 */
    bool is_lone; /* both ends are the same edge */
} sector;

typedef struct planner {
    const qn_bevel *b;
    int32_t rail_count; /* the end of those laid so far */
    bool cuts_creases;  /* whether the fan has a rail on each of several creases */
    bool is_wary;       /* and whether it may not */
    bool has_pivot;     /* a second would pinch the patch */
    bool strains_faces;
} planner;

QN_INLINE qn_vec3 starting_way(const qn_bevel *b, int32_t corner)
{
    return qn_bevel_direction(b, corner);
}

QN_INLINE qn_vec3 ending_way(const qn_bevel *b, int32_t corner)
{
    return qn_vec3_scale(qn_bevel_direction(b, qn_bevel_previous(b, corner)), -1);
}

/* Across the first and last spokes, into the sector. */
QN_INLINE qn_vec3 first_inward(const qn_bevel *b, const sector *s)
{
    return qn_vec3_cross(qn_bevel_normal(b, s->corners[0]), starting_way(b, s->corners[0]));
}

QN_INLINE qn_vec3 last_inward(const qn_bevel *b, const sector *s)
{
    int32_t corner = s->corners[s->count - 1];
    return qn_vec3_cross(ending_way(b, corner), qn_bevel_normal(b, corner));
}

static float angle_of(const qn_bevel *b, int32_t corner)
{
    qn_vec3 from = starting_way(b, corner), to = ending_way(b, corner);
    float sine = qn_vec3_dot(qn_vec3_cross(from, to), qn_bevel_normal(b, corner));
    float angle = qn_f8_atan2(qn_f8_splat(sine), qn_f8_splat(qn_vec3_dot(from, to)))[0];
    return angle < -1e-4F ? angle + (float)(2 * QN_PI) : fabsf(angle);
}

static float angle_between(const qn_bevel *b, const sector *s, int32_t first, int32_t last)
{
    float sum = 0;
    for (int32_t i = first; i < last; i++)
        sum += angle_of(b, s->corners[i]);
    return sum;
}

/* A way out of the point, on one of its faces. */
typedef struct heading {
    int32_t corner;
    qn_vec3 way;
} heading;

/* At `angle` over the faces, from spoke `first` on. */
static heading turn_from(const qn_bevel *b, const sector *s, int32_t first, int32_t last, float angle)
{
    for (float own; first + 1 < last && (own = angle_of(b, s->corners[first])) < angle; first++)
        angle -= own;
    int32_t corner = s->corners[first];
    qn_sincos turn = qn_sincos_degrees(angle * (180 / QN_PI));
    qn_vec3 way = starting_way(b, corner);
    return (heading){
        corner, qn_bevel_mix(way, (float)turn.cos, qn_vec3_cross(qn_bevel_normal(b, corner), way), (float)turn.sin)};
}

static float sine_of(float angle)
{
    return (float)qn_sincos_degrees(angle * (180 / QN_PI)).sin;
}

QN_INLINE qn_rail *add_rail(planner *p, qn_vec3 slide, int32_t corner)
{
    qn_rail *rail = &p->b->rails[p->rail_count++];
    *rail = (qn_rail){.slide = slide, .corner = corner, .next = p->rail_count};
    return rail;
}

QN_INLINE void start_side(planner *p, qn_side_kind kind, int32_t owner)
{
    p->b->rails[p->rail_count - 1].kind = (uint8_t)kind;
    p->b->rails[p->rail_count - 1].owner = owner;
}

/* Where the lines that run beside both bevelled edges meet, if the sector is flat. */
static void add_mitre(planner *p, const sector *s, int32_t corner)
{
    qn_vec3 first = first_inward(p->b, s), last = last_inward(p->b, s), sum = qn_vec3_add(first, last);
    float square = qn_vec3_dot(sum, sum);
    qn_vec3 slide = qn_vec3_scale(sum, 2 / QN_MAX(square, 1e-6F));
    qn_vec3 way = starting_way(p->b, s->corners[0]);
    if (square < 1e-6F)
        slide = qn_vec3_scale(way, s->count == 1 && angle_of(p->b, corner) < 1 ? 2000 : -1);
    else if (square < 0.25F && qn_vec3_dot(slide, way) < 0) /* the tip of a notch would shoot far into the face */
        slide = qn_vec3_scale(qn_bevel_unit(sum), 4);
    add_rail(p, slide, corner)->is_free = square > 3.4F;
}

/* The same, with the sector's faces unrolled. */
static void add_bent_mitre(planner *p, const sector *s, bool is_flat)
{
    float half = angle_between(p->b, s, 0, s->count) / 2;
    heading middle = turn_from(p->b, s, 0, s->count, half);
    if (is_flat) {
        add_mitre(p, s, middle.corner);
        return;
    }
    p->strains_faces = true;
    float sine = QN_MAX(sine_of(half), half < 1 ? 1e-3F : 0.5F);
    add_rail(p, qn_vec3_scale(middle.way, 1 / sine), middle.corner)->is_free = sine > 0.92F;
}

/* The spokes whose faces turn by more than some amount. */
typedef struct creases {
    int32_t first, last, count;
} creases;

static creases find_creases(const qn_bevel *b, const sector *s, float flatness)
{
    creases found = {0};
    for (int32_t i = 1; i < s->count; i++) {
        if (i == s->gap || qn_bevel_flatness(b, s->corners[i]) < flatness) {
            found.first = found.count++ ? found.first : i;
            found.last = i;
        }
    }
    return found;
}

/* The point stays, with the faces in the middle of the sector, and each strip tapers towards it. */
static void add_pivot(planner *p, const sector *s)
{
    const qn_bevel *b = p->b;
    p->strains_faces = true;
    creases c = find_creases(b, s, QN_BEVEL_SOFT);
    if (c.count == 0) {
        float half = angle_between(b, s, 0, s->count) / 2, sum = angle_of(b, s->corners[0]);
        for (c.first = 1; c.first + 1 < s->count && sum + angle_of(b, s->corners[c.first]) / 2 < half; c.first++)
            sum += angle_of(b, s->corners[c.first]);
        c.last = c.first;
    }
    float before = angle_between(b, s, 0, c.first), after = angle_between(b, s, c.last, s->count);
    float opening = QN_MIN(before * 0.7F, (float)QN_PI / 4), closing = QN_MIN(after * 0.7F, (float)QN_PI / 4);
    if (s->is_lone)
        opening = closing = QN_MIN(opening, closing);
    heading first = turn_from(b, s, 0, c.first, opening), last = turn_from(b, s, c.last, s->count, after - closing);
    add_rail(p, qn_vec3_scale(first.way, 1 / QN_MAX(sine_of(opening), LEAST_SINE)), first.corner);
    start_side(p, QN_SIDE_CUT, first.corner);
    add_rail(p, (qn_vec3){0}, first.corner)->is_pivot = true;
    start_side(p, QN_SIDE_CUT, last.corner);
    add_rail(p, qn_vec3_scale(last.way, 1 / QN_MAX(sine_of(closing), LEAST_SINE)), last.corner);
}

/* Of the angles from the first bevelled edge to the first crease, and from the last crease to the last edge. */
typedef struct sines {
    float first, last;
} sines;

static sines sines_at(const qn_bevel *b, const sector *s, creases c)
{
    return (sines){qn_vec3_dot(first_inward(b, s), ending_way(b, s->corners[c.first - 1])),
                   qn_vec3_dot(last_inward(b, s), starting_way(b, s->corners[c.last]))};
}

/* A rail on the crease keeps the faces on both sides of it in their planes. */
static bool try_one_crease(planner *p, const sector *s, creases c, bool is_soft)
{
    sines sine = sines_at(p->b, s, c);
    float low = QN_MIN(fabsf(sine.first), fabsf(sine.last)), high = QN_MAX(fabsf(sine.first), fabsf(sine.last));
    qn_vec3 way = starting_way(p->b, s->corners[c.first]);
    bool is_narrow = qn_vec3_dot(way, starting_way(p->b, s->corners[0])) > 0 &&
                     qn_vec3_dot(way, ending_way(p->b, s->corners[s->count - 1])) > 0 && sine.first > 0;
    float least = is_narrow ? 1e-3F : is_soft ? 0.6F : LEAST_SINE;
    if (sine.first * sine.last <= 0 || low < least || high > low * (is_soft ? 1.3F : 4))
        return false;
    p->strains_faces |= sine.first < 0 || high > low * 1.3F;
    qn_rail *rail = add_rail(p, qn_vec3_scale(way, 2 / (sine.first + sine.last)), s->corners[c.first]);
    rail->is_free = is_soft && qn_vec3_dot(first_inward(p->b, s), last_inward(p->b, s)) > 0.7F;
    return true;
}

/* A rail on each crease, and a cut across the faces between every two. */
static bool try_many_creases(planner *p, const sector *s, creases c, float flatness)
{
    const qn_bevel *b = p->b;
    sines sine = sines_at(b, s, c);
    bool runs_through =
        s->is_lone && c.count == 2; /* the strip ends in the plane of a face, which may grow or shrink */
    if (runs_through ? QN_MIN(fabsf(sine.first), fabsf(sine.last)) < LEAST_SINE
                     : QN_MIN(sine.first, sine.last) < LEAST_SINE)
        return false;
    if (p->is_wary)
        return false;
    p->cuts_creases = true;
    p->strains_faces |= QN_MIN(sine.first, sine.last) < 0;
    int32_t start = p->rail_count;
    add_rail(p, qn_vec3_scale(starting_way(b, s->corners[c.first]), 1 / sine.first), s->corners[c.first - 1]);
    for (int32_t from = c.first, to = from + 1; to <= c.last; to++) {
        if (qn_bevel_flatness(b, s->corners[to]) >= flatness)
            continue;
        float angle = angle_between(b, s, from, to);
        if (!runs_through && angle > 0.9F * (float)QN_PI) {
            p->rail_count = start;
            return false;
        }
        start_side(p, QN_SIDE_CUT, turn_from(b, s, from, to, angle / 2).corner);
        float distance = to == c.last ? 1 / sine.last : (1 / sine.first + 1 / sine.last) / 2;
        add_rail(p, qn_vec3_scale(starting_way(b, s->corners[to]), distance), s->corners[to]);
        from = to;
    }
    return true;
}

static qn_vec3 slide_to_border(qn_vec3 way, float sine, qn_vec3 inward)
{
    return fabsf(sine) < LEAST_SINE ? inward : qn_vec3_scale(way, 1 / sine);
}

static void add_border_rails(planner *p, const sector *s)
{
    const qn_bevel *b = p->b;
    creases c = find_creases(b, s, QN_BEVEL_SOFT);
    sines sine = sines_at(b, s, c);
    int32_t first = s->corners[c.first - 1], last = s->corners[c.last];
    add_rail(p, slide_to_border(ending_way(b, first), sine.first, first_inward(b, s)), first);
    start_side(p, QN_SIDE_GAP, s->corners[s->gap]);
    add_rail(p, slide_to_border(starting_way(b, last), sine.last, last_inward(b, s)), last);
}

static void add_sector_rails(planner *p, const sector *s)
{
    const qn_bevel *b = p->b;
    if (s->count == 1) {
        add_mitre(p, s, s->corners[0]);
        return;
    }
    if (s->gap) {
        /* Other faces hang on an edge that is unpaired, so it must not move. */
        bool is_border = b->links.twins[s->corners[s->gap]] == QN_ON_BORDER &&
                         b->links.twins[qn_bevel_previous(b, s->corners[s->gap - 1])] == QN_ON_BORDER;
        is_border ? add_border_rails(p, s) : add_pivot(p, s);
        return;
    }
    creases all = find_creases(b, s, QN_BEVEL_FLAT), hard = find_creases(b, s, QN_BEVEL_SOFT);
    if (s->is_lone) {
        if (!(all.count == 2 && try_many_creases(p, s, all, QN_BEVEL_FLAT)) &&
            !(hard.count >= 2 && try_many_creases(p, s, hard, QN_BEVEL_SOFT)))
            add_pivot(p, s);
    } else if (hard.count == 0) {
        if (all.count != 1 || !try_one_crease(p, s, all, true))
            add_bent_mitre(p, s, all.count == 0);
    } else if (hard.count == 1 ? !try_one_crease(p, s, hard, false) : !try_many_creases(p, s, hard, QN_BEVEL_SOFT)) {
        p->has_pivot ? add_bent_mitre(p, s, false) : add_pivot(p, s);
        p->has_pivot = true;
    }
}

/* Hands the rails from `rail` on to the sector's corners. */
static void assign_rails(const planner *p, const sector *s, int32_t rail)
{
    const qn_bevel *b = p->b;
    for (int32_t i = 0; i < s->count; i++) {
        int32_t corner = s->corners[i];
        rail += b->rails[rail].kind == QN_SIDE_GAP && b->rails[rail].owner == corner;
        b->first_rail[corner] = rail;
        rail = qn_last_rail(b, corner);
    }
}

/* Lists a fan from its bevelled edge `start` on, jumping the gap if there is one. Returns the count of corners. */
static int32_t list_corners(const qn_bevel *b, int32_t start, int32_t *corners)
{
    int32_t count = 0, corner = start;
    do {
        corners[count++] = corner;
        corner = b->links.twins[qn_bevel_previous(b, corner)];
        if (corner < 0)
            for (corner = start; b->links.twins[corner] >= 0;)
                corner = b->links.next[b->links.twins[corner]];
    } while (corner != start);
    return count;
}

static qn_bevel_fan lay_fan(planner *p, const int32_t *corners, int32_t count)
{
    const qn_bevel *b = p->b;
    int32_t first = p->rail_count;
    p->has_pivot = p->strains_faces = false;
    for (int32_t i = 0; i < count; i++)
        p->has_pivot |= b->links.twins[corners[i]] < 0;
    for (int32_t begin = 0, end = 1; begin < count; begin = end++) {
        sector s = {.corners = corners + begin};
        for (; end < count && !b->is_bevelled[corners[end]]; end++)
            if (b->links.twins[corners[end]] < 0)
                s.gap = end - begin;
        s.count = end - begin;
        s.is_lone = s.count == count;
        int32_t rail = p->rail_count;
        add_sector_rails(p, &s);
        start_side(p, QN_SIDE_ARC, corners[end < count ? end : 0]);
        assign_rails(p, &s, rail);
    }
    b->rails[p->rail_count - 1].next = first;
    return (qn_bevel_fan){.first = first, .count = p->rail_count - first, .strains_faces = p->strains_faces};
}

/* Whether the patch would open out, and not fold under, from each rail where a cut meets an arc. */
static bool can_be_patched(const qn_bevel *b, qn_bevel_fan fan)
{
    for (int32_t rail = fan.first; rail < fan.first + fan.count; rail++) {
        const qn_rail *from = &b->rails[rail], *to = &b->rails[from->next];
        if (from->kind == to->kind || to->is_pivot)
            continue;
        qn_vec3 back = qn_bevel_unit(qn_vec3_sub(qn_vec3_of_lanes(qn_side_control(b, rail)), to->slide));
        qn_vec3 onward = qn_bevel_unit(qn_vec3_sub(qn_vec3_of_lanes(qn_side_control(b, from->next)), to->slide));
        qn_vec3 outward = qn_bevel_normal(b, from->kind == QN_SIDE_CUT ? from->owner : to->owner);
        if (qn_vec3_dot(qn_vec3_cross(onward, back), outward) < -0.02F && qn_vec3_dot(onward, back) > 0)
            return false;
    }
    return true;
}

static qn_bevel_fan plan_fan(planner *p, const int32_t *corners, int32_t count)
{
    p->cuts_creases = p->is_wary = false;
    qn_bevel_fan fan = lay_fan(p, corners, count);
    if (!p->cuts_creases || fan.count == 2 || can_be_patched(p->b, fan))
        return fan;
    p->rail_count = fan.first;
    p->is_wary = true;
    return lay_fan(p, corners, count);
}

/* Each chunk packs its fans and rails from places of its own. */
typedef struct plan_job {
    const qn_bevel *b;
    int32_t *corners; /* room for those of a point, per worker */
    size_t most_corners;
    qn_bevel_fan *fans;
    uint8_t has_free_rails, has_cuts;
    int32_t *first_rails, *first_fans, *fan_counts; /* per chunk */
} plan_job;

/* A fan takes a bevelled edge. A sector takes a rail for each corner, and perhaps one more if it has several. */
static void count_room(void *user, qn_chunk chunk)
{
    const plan_job *job = user;
    const qn_bevel b = *job->b;
    const int32_t *offsets = job->b->adjacency.point_offsets, *vertices = job->b->adjacency.point_vertices;
    int32_t rails = 0, fans = 0;
    for (int32_t point = chunk.begin; point < chunk.end; point++) {
        int32_t count = offsets[point + 1] - offsets[point], sectors = 0;
        for (int32_t i = offsets[point]; i < offsets[point + 1]; i++)
            sectors += b.is_bevelled[vertices[i]];
        rails += sectors > 0 ? count + QN_MIN(sectors, count - sectors) : 0;
        fans += sectors;
    }
    job->first_rails[chunk.index] = rails;
    job->first_fans[chunk.index] = fans;
}

static void plan_points(void *user, qn_chunk chunk)
{
    plan_job *job = user;
    const qn_bevel *b = job->b;
    const int32_t *offsets = job->b->adjacency.point_offsets, *vertices = job->b->adjacency.point_vertices;
    int32_t count = 0, *corners = job->corners + job->most_corners * (size_t)chunk.worker;
    qn_bevel_fan *fans = job->fans + job->first_fans[chunk.index];
    planner p = {.b = b, .rail_count = job->first_rails[chunk.index]};
    for (int32_t point = chunk.begin; point < chunk.end; point++) {
        for (int32_t i = offsets[point]; i < offsets[point + 1]; i++)
            if (b->is_bevelled[vertices[i]] && b->first_rail[vertices[i]] < 0)
                fans[count++] = plan_fan(&p, corners, list_corners(b, vertices[i], corners));
        bool kept = offsets[point] == offsets[point + 1];
        for (int32_t i = offsets[point]; i < offsets[point + 1] && !kept; i++) {
            int32_t rail = b->first_rail[vertices[i]];
            kept = rail < 0 || b->rails[rail].is_pivot;
        }
        b->kept[point] = kept;
    }
    job->fan_counts[chunk.index] = count;
    bool has_free_rails = false, has_cuts = false;
    for (const qn_rail *rail = b->rails + job->first_rails[chunk.index]; rail < b->rails + p.rail_count; rail++) {
        has_free_rails |= rail->is_free;
        has_cuts |= rail->kind == QN_SIDE_CUT;
    }
    if (has_free_rails)
        qn_mark(&job->has_free_rails, 0, 1);
    if (has_cuts)
        qn_mark(&job->has_cuts, 0, 1);
}

static void gather_fans(void *user, qn_chunk chunk)
{
    const plan_job *job = user;
    const int32_t *places = job->fan_counts + chunk.index;
    memcpy(job->b->fans + places[0], job->fans + job->first_fans[chunk.index],
           (size_t)(places[1] - places[0]) * sizeof *job->fans);
}

qn_status qn_bevel_lay_rails(qn_bevel *b)
{
    qn_context *ctx = b->ctx;
    int32_t points = b->topology->point_count, corners = b->topology->vertex_count;
    int32_t chunks = qn_chunk_count(points, GRAIN);
    plan_job job = {.b = b};
    job.most_corners = (size_t)qn_most_uses(&b->adjacency, points) + QN_BLOCK_ALIGNMENT; /* apart in cache */
    QN_SCRATCH(ctx, job.corners, job.most_corners * (size_t)qn_worker_count(ctx, points, GRAIN));
    QN_SCRATCH(ctx, job.first_rails, chunks + 1);
    QN_SCRATCH(ctx, job.first_fans, chunks + 1);
    QN_SCRATCH(ctx, job.fan_counts, chunks + 1);
    QN_TRY(qn_parallel_for(ctx, points, GRAIN, count_room, &job));

    QN_OWNED qn_bevel_fan *fans = NULL;
    QN_NEW(ctx, fans, qn_prefix_sum(job.first_fans, chunks));
    job.fans = fans;
    b->rail_count = (int32_t)qn_prefix_sum(job.first_rails, chunks);
    QN_SCRATCH(ctx, b->rails, b->rail_count);
    QN_SCRATCH(ctx, b->kept, points);
    QN_SCRATCH(ctx, b->first_rail, corners);
    qn_parallel_fill(ctx, b->first_rail, &(int32_t){-1}, sizeof(int32_t), corners);
    b->has_cuts = true; /* until it is known */
    QN_TRY(qn_parallel_for(ctx, points, GRAIN, plan_points, &job));

    b->has_free_rails = job.has_free_rails;
    b->has_cuts = job.has_cuts;
    b->fan_count = (int32_t)qn_prefix_sum(job.fan_counts, chunks);
    QN_SCRATCH(ctx, b->fans, b->fan_count);
    return qn_parallel_for(ctx, points, GRAIN, gather_fans, &job);
}
