/* The bodies of one input, sorted into layers within which none touch or overlap. A body is a shell with its cavities.
 * A cavity that breaks out of its shell or into another cavity is a void: a body of its own, to be subtracted. */
#pragma once

#include "geo/snapshot.h"

/* The layer of polylines, loose points, and faces of under three corners. */
enum { QN_REST = -1 };

/* A block, as are its arrays. */
typedef struct qn_solid_layers {
    int32_t count, void_count;       /* of layers; those of voids come last, and are not in `count` */
    int32_t body_count, clash_count; /* the last body is the rest, and some have no faces */
    int32_t *bodies;                 /* per primitive; null with one layer and no rest */
    int32_t *of_body;
    qn_box *boxes;     /* per body, if there are several */
    uint64_t *clashes; /* keys of the pairs of bodies that touch or overlap, but for voids */
    bool has_rest;
    bool are_stars;     /* each shell is seen whole from its middle, so none passes through itself */
    bool is_inside_out; /* some shell is, and is no cavity */
    qn_vec3 inside_out_at;
} qn_solid_layers;

/* Cached. `geo` must be closed. Fails if a position is not finite. */
qn_status qn_solid_layers_of(qn_context *ctx, const qn_snapshot *geo, const qn_solid_layers **layers);

/* Gives each of `count` things the lowest colour that no earlier one in its way has. A clash of two counts for their
 * owners. */
qn_status qn_colour_clashes(qn_context *ctx, const uint64_t *clashes, int32_t clash_count, const int32_t *owners,
                            int32_t count, int32_t *colours);
