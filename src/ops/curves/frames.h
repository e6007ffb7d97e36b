/* Frames along curves: Z runs along the curve, Y is its up, and X is Y × Z. */
#pragma once

#include "ops/curves/curves.h"

/* An operator's parameters hold these in a row, from some place `at`. */
enum { QN_FRAME_RULE, QN_FRAME_UP, QN_FRAME_ROLL, QN_FRAME_ROLL_SCALE, QN_FRAME_TWIST, QN_FRAME_PARAM_COUNT };
extern const char *const qn_frame_rules[];

/* clang-format off */
#define QN_FRAME_PARAMS(at) \
    [(at) + QN_FRAME_RULE] = {.name = "frame", .kind = QN_PARAM_MENU, .menu = qn_frame_rules, .initial_text = "level", \
        .help = "Y leans to `up`, is exactly `up`, twists least, or follows the path's `orient`, `up` or `N`."}, \
    [(at) + QN_FRAME_UP] = {.name = "up", .kind = QN_PARAM_VECTOR, .role = QN_ROLE_DIRECTION, .initial = {0, 1, 0}, \
        .help = "Which way is up."}, \
    [(at) + QN_FRAME_ROLL] = {.name = "roll", .kind = QN_PARAM_FLOAT, .help = "Degrees to turn about the path."}, \
    [(at) + QN_FRAME_ROLL_SCALE] = QN_SCALE_PARAM("roll"), \
    [(at) + QN_FRAME_TWIST] = {.name = "twist", .kind = QN_PARAM_FLOAT, \
        .help = "Further degrees that build up from the start of each path to its end."}
/* clang-format on */

typedef struct qn_frame {
    qn_vec3 x, y, z; /* of unit length; Z halves the turn at a corner */
    qn_vec3 inward;  /* across the path, the way that it turns; zero if it does not */
    float cosine;    /* of half the turn */
} qn_frame;

/* The unit `up` if frames are upright, and so see only a path's plan; or else zero. */
qn_vec3 qn_cook_upright(const qn_cook *cook, int32_t at);

/* The way that frames take an edge to run. Zero if it runs along `upright`. */
qn_vec3 qn_heading(const qn_curves *curves, int32_t edge, qn_vec3 upright);

/* One per knot, in scratch of the caller's scope. Those of curves with no length are left unset. */
qn_status qn_cook_frames(const qn_cook *cook, int32_t at, const qn_curves *curves, qn_frame **frames);

/* The same for operators that give the path a thickness. */
enum {
    QN_SECTION_SCALE = QN_FRAME_PARAM_COUNT,
    QN_SECTION_WIDTH_SCALE,
    QN_SECTION_HEIGHT_SCALE,
    QN_SECTION_RAMP,
    QN_SECTION_MITER_LIMIT,
    QN_SECTION_PARAM_COUNT
};

/* clang-format off */
#define QN_SECTION_PARAMS(at) QN_FRAME_PARAMS(at), \
    [(at) + QN_SECTION_SCALE] = {.name = "scale", .kind = QN_PARAM_VECTOR2, .initial = {1, 1}, .max = FLT_MAX, \
        .help = "Multiplies the width and the height, as the path's `pscale` does."}, \
    [(at) + QN_SECTION_WIDTH_SCALE] = {.name = "width_scale", .kind = QN_PARAM_STRING, \
        .help = "An attribute of the path that multiplies the width."}, \
    [(at) + QN_SECTION_HEIGHT_SCALE] = {.name = "height_scale", .kind = QN_PARAM_STRING, \
        .help = "An attribute of the path that multiplies the height."}, \
    [(at) + QN_SECTION_RAMP] = {.name = "scale_ramp", .kind = QN_PARAM_RAMP, .presence = QN_OPTIONAL, \
        .help = "Multiplies both, from 0 at the start of each path to 1 at its end."}, \
    [(at) + QN_SECTION_MITER_LIMIT] = {.name = "miter_limit", .kind = QN_PARAM_FLOAT, .initial = {4}, .min = 1, \
        .max = 1000, .help = "The most that a corner is widened, as a factor."}
/* clang-format on */

/* A plane across the path: (x, y) lies at the knot's position + x * axes[0] + y * axes[1]. */
typedef struct qn_section {
    qn_vec3 axes[2]; /* scaled, and stretched into the mitre */
    qn_vec3 forward; /* the frame's Z */
    float scales[2];
    float cosine; /* the frame's */
} qn_section;

/* For each axis that may be laid along a path, the directions that become a section's X, Y and forward. */
extern const qn_vec3 qn_section_bases[3][3];

qn_status qn_cook_sections(const qn_cook *cook, int32_t at, const qn_curves *curves, qn_section **sections);
