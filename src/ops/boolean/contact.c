#include "ops/boolean/contact.h"

#include "ops/boolean/nudge.h"

enum { UNKNOWN = 2 };

static const int32_t next[3] = {1, 2, 0};

static uint8_t edge_bits(int32_t edge)
{
    return (uint8_t)(1 << edge | 1 << next[edge]);
}

/* The part of an edge that has a value of zero, if it is linear and has these signs at the ends. */
static uint8_t zero_along(int32_t edge, int32_t at_start, int32_t at_end)
{
    return at_start == 0 ? 1 << edge : at_end == 0 ? 1 << next[edge] : edge_bits(edge);
}

/* Triangles that cross */

typedef struct crossing {
    const qn_triangle *pair;
    int32_t heights[2][3], nudged_heights[2][3];   /* of each one's corners, over the other */
    int32_t passings[3][3], nudged_passings[3][3]; /* per edge of the first and edge of the second */
} crossing;

static void find_passing(crossing *c, int32_t i, int32_t j)
{
    if (c->passings[i][j] != UNKNOWN)
        return;
    qn_vec3 a0 = c->pair[0].at[i], a1 = c->pair[0].at[next[i]], b0 = c->pair[1].at[j], b1 = c->pair[1].at[next[j]];
    int32_t sign = c->passings[i][j] = qn_orient3d(a0, a1, b0, b1);
    c->nudged_passings[i][j] = sign ? sign : qn_nudged_passing(a0, a1, b0, b1);
}

static void try_edge(crossing *c, int32_t side, int32_t edge, qn_contact *contact)
{
    int32_t end_height = c->nudged_heights[side][next[edge]], within = QN_INSIDE;
    if (c->nudged_heights[side][edge] == end_height)
        return;
    for (int32_t other = 0; other < 3; other++) {
        int32_t i = side ? other : edge, j = side ? edge : other;
        find_passing(c, i, j);
        if (c->nudged_passings[i][j] != end_height)
            return;
        within &= c->passings[i][j] == 0 ? edge_bits(other) : QN_INSIDE;
    }
    uint8_t along = zero_along(edge, c->heights[side][edge], c->heights[side][next[edge]]);
    bool ends_seam = (end_height < 0) == (side == 0);
    contact->piercings[ends_seam] =
        (qn_piercing){(uint8_t)side, (uint8_t)edge, (int8_t)-end_height, qn_place_at(side, along, within)};
    contact->piercing_count++;
}

/* Triangles of one plane */

/* sides[s][i][j] is where corner j of the other lies, for edge i of triangle s: 1 is inwards. */
typedef struct overlap {
    int32_t sides[2][3][3];
} overlap;

/* Where an edge enters the other triangle, on the way from corner `from` to corner `to`. False if it never does. */
static bool find_entry(const overlap *o, int32_t side, int32_t edge, int32_t from, int32_t to, qn_place *entry)
{
    const int32_t(*walls)[3] = o->sides[1 - side], *across = o->sides[side][edge];
    int32_t within = QN_INSIDE;
    bool is_outside = false;
    for (int32_t wall = 0; wall < 3; wall++) {
        within &= walls[wall][from] == 0 ? edge_bits(wall) : QN_INSIDE;
        if (walls[wall][from] >= 0)
            continue;
        is_outside = true;
        if (walls[wall][to] >= 0 && across[wall] * across[next[wall]] <= 0) {
            *entry = qn_place_at(side, walls[wall][to] == 0 ? 1 << to : edge_bits(edge),
                                 zero_along(wall, across[wall], across[next[wall]]));
            return true;
        }
    }
    *entry = qn_place_at(side, 1 << from, within);
    return !is_outside;
}

static bool runs_along_first(const overlap *o, int32_t edge)
{
    for (int32_t wall = 0; wall < 3; wall++)
        if (o->sides[0][wall][edge] == 0 && o->sides[0][wall][next[edge]] == 0)
            return true;
    return false;
}

/* Returns false if the overlap has no area. */
static bool measure_overlap(const qn_triangle pair[2], const int32_t turns[2], int32_t axis, overlap *o)
{
    for (int32_t side = 0; side < 2; side++) {
        const qn_vec3 *own = pair[side].at, *other = pair[1 - side].at;
        for (int32_t edge = 0; edge < 3; edge++) {
            int32_t *sides = o->sides[side][edge];
            for (int32_t j = 0; j < 3; j++)
                sides[j] = turns[side] * qn_turn_along(own[edge], own[next[edge]], other[j], axis);
            if (sides[0] <= 0 && sides[1] <= 0 && sides[2] <= 0)
                return false;
        }
    }
    return true;
}

static void find_overlap(const qn_triangle pair[2], qn_contact *contact)
{
    qn_facing first = qn_facing_of(pair[0].at), second = qn_facing_of(pair[1].at);
    overlap o;
    if (first.sign == 0 || second.sign == 0 ||
        !measure_overlap(pair, (int32_t[]){first.sign, second.sign}, first.axis, &o))
        return;
    contact->face_alike = first.sign == second.sign;
    contact->second_is_inside = first.sign < 0;
    for (int32_t side = 0; side < 2; side++) {
        for (int32_t edge = 0; edge < 3; edge++) {
            qn_place in, out;
            if ((side == 1 && runs_along_first(&o, edge)) || !find_entry(&o, side, edge, edge, next[edge], &in) ||
                !find_entry(&o, side, edge, next[edge], edge, &out) || memcmp(&in, &out, sizeof in) == 0)
                continue;
            bool is_backwards = side == 1 && !contact->face_alike;
            contact->stretches[contact->stretch_count++] = is_backwards ? (qn_stretch){out, in} : (qn_stretch){in, out};
        }
    }
}

/* Returns whether all three corners are in the other's plane. */
static bool find_heights(crossing *c, int32_t side)
{
    const qn_vec3 *other = c->pair[1 - side].at;
    int32_t *heights = c->heights[side];
    for (int32_t i = 0; i < 3; i++) {
        qn_vec3 p = c->pair[side].at[i];
        bool is_shared = qn_vec3_equal(p, other[0]) || qn_vec3_equal(p, other[1]) || qn_vec3_equal(p, other[2]);
        heights[i] = is_shared ? 0 : qn_orient3d(other[0], other[1], other[2], p);
    }
    int32_t tie = heights[0] && heights[1] && heights[2] ? 0 : (side ? 1 : -1) * qn_facing_of(other).sign;
    for (int32_t i = 0; i < 3; i++)
        c->nudged_heights[side][i] = heights[i] ? heights[i] : tie;
    return !(heights[0] | heights[1] | heights[2]);
}

qn_contact qn_find_contact(const qn_triangle pair[2])
{
    qn_contact contact = {0};
    crossing c = {.pair = pair};
    bool first_is_flat = find_heights(&c, 0), second_is_flat = find_heights(&c, 1);
    if (first_is_flat && second_is_flat) {
        find_overlap(pair, &contact);
        return contact;
    }
    for (int32_t i = 0; i < 9; i++)
        c.passings[i / 3][i % 3] = UNKNOWN;
    for (int32_t i = 0; i < 6; i++)
        try_edge(&c, i / 3, i % 3, &contact);
    return contact;
}
