/* Bevel: replaces edges by flat or round strips, and the points where they meet by patches. */
#include "ops/bevel/bevel.h"

#include "geo/members.h"
#include "geo/numbers.h"
#include "ops/op.h"

enum { GROUP, WIDTH, SEGMENTS, ANGLE, WIDTH_SCALE, PARAM_COUNT };
static const qn_param params[PARAM_COUNT] = {
    [GROUP] = {.name = "group",
               .kind = QN_PARAM_PATTERN,
               .help = "Pattern of the edges to bevel; empty for those sharper than `angle`."},
    [WIDTH] = QN_SIZE_PARAM("width", 0.1, "How far each face draws back from the edge; less where it would overlap."),
    [SEGMENTS] = QN_COUNT_PARAM("segments", 1, 1, "Faces across each edge: one for a chamfer, more to round it."),
    [ANGLE] = {.name = "angle",
               .kind = QN_PARAM_FLOAT,
               .initial = {30},
               .max = 180,
               .help = "With no `group`, the degrees by which an edge's faces must turn."},
    [WIDTH_SCALE] = QN_SCALE_PARAM("width"),
};

enum { LONGEST_REACH = 128, MOST_TRIES = 20 };

static qn_status set_widths(const qn_cook *cook, qn_bevel *b)
{
    const float *scales;
    QN_TRY(qn_numbers_on(b->ctx, b->source, qn_cook_string(cook, WIDTH_SCALE), QN_POINT, &scales));
    QN_SCRATCH(b->ctx, b->widths, b->topology->point_count);
    double width = qn_cook_float(cook, WIDTH);
    for (int32_t point = 0; point < b->topology->point_count; point++) {
        double scaled = scales ? width * QN_MAX(scales[point], 0) : width;
        b->widths[point] = (float)QN_MIN(scaled, 1e30);
    }
    return QN_OK;
}

/* A strip that tapers to nothing keeps a sliver of its width, so that no face is left without area. */
static void blunt_tips(const qn_bevel *b)
{
    for (int32_t strip = 0; strip < b->strip_count; strip++) {
        int32_t edge = b->strip_edges[strip];
        float *from = &b->widths[b->links.points[edge]], *to = &b->widths[b->links.points[b->links.next[edge]]];
        if (*from == 0 || *to == 0)
            *(*from == 0 ? from : to) = QN_MIN(*from + *to, qn_bevel_length(b, edge)) / 1000;
    }
}

static qn_status plan(const qn_cook *cook, qn_bevel *b, const uint8_t *chosen, uint8_t *cramped)
{
    QN_TRY(set_widths(cook, b));
    QN_TRY(qn_bevel_choose(b, chosen, qn_cook_float(cook, ANGLE)));
    QN_TRY(qn_bevel_measure_corners(b));
    if (*qn_cook_string(cook, WIDTH_SCALE))
        blunt_tips(b);
    QN_TRY(qn_bevel_lay_rails(b));
    QN_TRY(qn_bevel_shape_arcs(b));
    if (b->has_free_rails)
        QN_TRY(qn_bevel_ease_rails(b));
    QN_TRY(qn_bevel_judge_patches(b));
    return qn_bevel_limit(b, cramped);
}

static qn_status rebuild(const qn_bevel *b, const qn_snapshot *values, qn_snapshot **geo)
{
    qn_release_at(geo);
    QN_TRY(qn_bevel_build(b, values, geo));
    return qn_require_finite(b->ctx, *geo);
}

/* Builds until no faces cross. Each try narrows by more than the last, so that even a hair's gap is soon cleared. The
 * first is nearly always right, and later ones leave out the attributes. */
static qn_status build(qn_bevel *b, qn_snapshot **geo)
{
    QN_OWNED qn_snapshot *bare = NULL;
    QN_TRY(rebuild(b, b->source, geo));
    for (int32_t tries = 1; tries < MOST_TRIES; tries++) {
        bool has_changed;
        QN_TRY(qn_bevel_part_crossings(b, *geo, 8 / (8 + (float)tries), &has_changed));
        if (!has_changed)
            break;
        if (!bare) {
            QN_OWNED_FIELD positions = qn_field_share(&b->source->attribs.fields[0]);
            QN_TRY(qn_snapshot_over(b->ctx, b->topology, &bare));
            QN_TRY(qn_put_attrib(b->ctx, bare, &positions));
        }
        QN_TRY(qn_bevel_limit_again(b));
        QN_TRY(rebuild(b, bare, geo));
    }
    return bare ? rebuild(b, b->source, geo) : QN_OK;
}

static qn_status keep_input(qn_cook *cook)
{
    QN_OWNED qn_column *nothing = NULL;
    QN_TRY(qn_members_create(cook->ctx, 0, &nothing));
    QN_TRY(qn_cook_copy_input(cook));
    QN_TRY(qn_put_group(cook->ctx, cook->output, QN_PRIM, QN_BEVEL_EDGE_GROUP, nothing));
    return qn_put_group(cook->ctx, cook->output, QN_PRIM, QN_BEVEL_CORNER_GROUP, nothing);
}

/* What one attempt leaves to the next. The pointers are references. */
typedef struct subject {
    const qn_snapshot *source;
    uint8_t *chosen;  /* a mask of half-edges, or null to go by angle */
    uint8_t *crossed; /* of the last plan */
    bool is_mended;
    int32_t reach; /* of the next clearing */
} subject;

static void subject_clear(subject *s)
{
    qn_release_at(&s->source);
    qn_release_at(&s->chosen);
    qn_release_at(&s->crossed);
}

static void clutter_clear(qn_bevel_clutter *clutter)
{
    qn_release(clutter->edges);
    qn_release(clutter->points);
    qn_release(clutter->strips);
}

static void plan_clear(qn_bevel *b)
{
    qn_release_at(&b->lines);
}

/* Makes the output, or mends the source, or finds what is in the way: twice as far round the cramped faces as the last
 * time. */
static qn_status attempt(qn_cook *cook, subject *s, qn_bevel_clutter *clutter)
{
    QN_SCRATCH_SCOPE(cook->ctx);
    __attribute__((cleanup(plan_clear)))
    qn_bevel b = {.ctx = cook->ctx, .source = s->source, .segments = qn_cook_int(cook, SEGMENTS)};
    QN_TRY(qn_bevel_measure(&b));
    if (!s->is_mended) {
        s->is_mended = true;
        QN_TRY(qn_bevel_mend(&b, &s->chosen, &s->source));
        if (s->source != b.source)
            return QN_OK;
    }
    qn_release_at(&s->crossed);
    QN_TRY_ALLOC(s->crossed, qn_alloc_object(b.ctx, (size_t)b.topology->prim_count, NULL));
    b.crossed = s->crossed;
    uint8_t *cramped;
    QN_SCRATCH_ZEROS(b.ctx, cramped, b.topology->prim_count);
    QN_TRY(plan(cook, &b, s->chosen, s->reach <= LONGEST_REACH ? cramped : NULL));
    if (b.strip_count == 0)
        return keep_input(cook);
    if (memchr(cramped, 1, (size_t)b.topology->prim_count)) {
        QN_TRY(qn_bevel_find_clutter(&b, cramped, s->reach, clutter));
        s->reach *= 2;
        return QN_OK;
    }
    if (b.segments == 1) /* a chamfer has little more use for them, and is small beside them */
        qn_release_at(&b.lines);
    return build(&b, &cook->output);
}

static qn_status select_edges(qn_context *ctx, const char *pattern, subject *s)
{
    QN_SCRATCH_SCOPE(ctx);
    uint8_t *mask;
    QN_TRY(qn_select_mask(ctx, s->source, QN_EDGE, pattern, &mask));
    QN_TRY(qn_convert_mask(ctx, s->source, QN_EDGE, QN_VERTEX, &mask));
    QN_TRY_ALLOC(s->chosen, qn_alloc_copy(ctx, mask, (size_t)s->source->topology->vertex_count));
    return QN_OK;
}

static qn_status cook_bevel(qn_cook *cook)
{
    qn_context *ctx = cook->ctx;
    __attribute__((cleanup(subject_clear))) subject s = {.source = qn_retain(cook->inputs[0]), .reach = 1};
    QN_TRY(qn_require_finite(ctx, s.source));
    if (*qn_cook_string(cook, GROUP))
        QN_TRY(select_edges(ctx, qn_cook_string(cook, GROUP), &s));
    while (!cook->output) {
        __attribute__((cleanup(clutter_clear))) qn_bevel_clutter clutter = {0};
        QN_TRY(attempt(cook, &s, &clutter));
        if (clutter.edges)
            QN_TRY(qn_bevel_make_room(ctx, &clutter, &s.source, &s.chosen));
    }
    int32_t old_faces = s.source->topology->prim_count;
    qn_release_at(&s.source);
    return qn_bevel_rebridge(ctx, s.crossed, old_faces, &cook->output);
}

const qn_op qn_op_bevel = {
    .name = "bevel",
    .help = "Chamfers or rounds edges. Makes the primitive groups `bevel_edge` and `bevel_corner`.",
    .params = params,
    .param_count = PARAM_COUNT,
    .min_inputs = 1,
    .max_inputs = 1,
    .cook = cook_bevel,
    .example = "box() | bevel(width: 0.15, segments: 4)",
};
