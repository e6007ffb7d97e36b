/* Measures geometry with none of the library's own geometry code. */
#include "support/support.h"

static const float *corner(const qn_mesh *mesh, int32_t vertex)
{
    return mesh->positions + 3 * (size_t)mesh->vertex_points[vertex];
}

static bool is_face(const qn_mesh *mesh, int32_t prim)
{
    return !(mesh->open && mesh->open[prim]) && mesh->offsets[prim + 1] - mesh->offsets[prim] >= 3;
}

static void area_vector(const qn_mesh *mesh, int32_t prim, double vector[3])
{
    const float *origin = corner(mesh, mesh->offsets[prim]);
    vector[0] = vector[1] = vector[2] = 0;
    for (int32_t v = mesh->offsets[prim] + 1; v + 1 < mesh->offsets[prim + 1]; v++) {
        const float *a = corner(mesh, v), *b = corner(mesh, v + 1);
        for (int32_t axis = 0; axis < 3; axis++) {
            int32_t i = (axis + 1) % 3, j = (axis + 2) % 3;
            vector[axis] += (((double)a[i] - origin[i]) * ((double)b[j] - origin[j]) -
                             ((double)a[j] - origin[j]) * ((double)b[i] - origin[i])) /
                            2;
        }
    }
}

static void measure(const qn_snapshot *geo, double *area, double *volume)
{
    qn_mesh mesh;
    qn_snapshot_mesh(geo, &mesh);
    *area = *volume = 0;
    for (int32_t prim = 0; prim < mesh.prim_count; prim++) {
        if (!is_face(&mesh, prim))
            continue;
        double n[3];
        area_vector(&mesh, prim, n);
        const float *p = corner(&mesh, mesh.offsets[prim]);
        *area += sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
        *volume += (n[0] * p[0] + n[1] * p[1] + n[2] * p[2]) / 3;
    }
}

double area_of(const qn_snapshot *geo)
{
    double area, volume;
    measure(geo, &area, &volume);
    return area;
}

double volume_of(const qn_snapshot *geo)
{
    double area, volume;
    measure(geo, &area, &volume);
    return volume;
}

static int compare_keys(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(uint64_t));
}

bool is_closed(const qn_snapshot *geo)
{
    qn_mesh mesh;
    qn_snapshot_mesh(geo, &mesh);
    size_t count = (size_t)qn_snapshot_count(geo, QN_VERTEX);
    uint64_t *forward = calloc(2 * count + 1, sizeof *forward), *backward = forward + count;
    for (int32_t prim = 0; prim < mesh.prim_count; prim++) {
        for (int32_t v = mesh.offsets[prim]; v < mesh.offsets[prim + 1] && is_face(&mesh, prim); v++) {
            uint64_t from = (uint64_t)mesh.vertex_points[v];
            uint64_t to = (uint64_t)mesh.vertex_points[v + 1 < mesh.offsets[prim + 1] ? v + 1 : mesh.offsets[prim]];
            forward[v] = from << 32 | to;
            backward[v] = to << 32 | from;
        }
    }
    qsort(forward, count, sizeof *forward, compare_keys);
    qsort(backward, count, sizeof *backward, compare_keys);
    bool closed = count > 0 && memcmp(forward, backward, count * sizeof *forward) == 0;
    free(forward);
    return closed;
}

uint64_t hash_of(qn_context *ctx, const qn_snapshot *geo)
{
    uint64_t hash = 0;
    assert_ok(ctx, qn_snapshot_hash(ctx, geo, &hash));
    return hash;
}

const void *values_of(const qn_snapshot *geo, qn_domain domain, const char *name, qn_type type)
{
    qn_attrib attrib = {0};
    if (!qn_snapshot_attrib(geo, qn_attrib_id_of(domain, name), &attrib))
        fail_msg("no %s attribute '%s'", qn_domain_name(domain), name);
    assert_int_equal(attrib.def.type, type);
    return attrib.data;
}

bool has_attrib(const qn_snapshot *geo, qn_domain domain, const char *name)
{
    qn_attrib attrib;
    return qn_snapshot_attrib(geo, qn_attrib_id_of(domain, name), &attrib);
}

int32_t members_of(const qn_snapshot *geo, qn_domain domain, const char *name)
{
    qn_group group = {0};
    if (!qn_snapshot_group(geo, domain, name, &group))
        fail_msg("no %s group '%s'", qn_domain_name(domain), name);
    return group.members;
}
