/* The surface that a profile leaves along some paths. */
#pragma once

#include "ops/curves/frames.h"
#include "ops/curves/profile.h"

enum { QN_FROM_PATH, QN_FROM_PROFILE };

typedef struct qn_skinning {
    const qn_curves *paths;
    const qn_section *sections;
    const qn_profile *profile;
    qn_vec3 upright; /* from qn_cook_upright() */
    bool loops_meet; /* the last section of a loop is its first */
    bool makes_uvs;
    bool traces[2][3]; /* by input and domain: whether the origins are wanted */
} qn_skinning;

static inline bool qn_is_joined(const qn_skinning *how, qn_curve path)
{
    return path.loops && how->loops_meet;
}

typedef struct qn_path_start {
    int32_t ring, band, cap; /* how many of each the paths before it have; a band joins two rings */
} qn_path_start;

typedef struct qn_skin {
    qn_snapshot *geo;         /* a reference, with `P` and `uv` */
    qn_uv *uvs;               /* the values of that, or null */
    qn_origins origins[2][3]; /* in scratch of the caller's scope */
    int32_t *ring_knots;      /* per ring of points, in the same scratch */
    qn_path_start *starts;    /* per primitive, likewise */
    int32_t first_cap;        /* the caps come after all other faces */
} qn_skin;

/* skin->geo is the caller's to release even if this fails. */
qn_status qn_make_skin(qn_context *ctx, const qn_skinning *skinning, qn_skin *skin);
