/* The `f` and `l` lines. Indices become digits a batch of vertices at a time, in a loop that vectorises. */
#include "base/digits.h"
#include "io/obj/writer.h"

enum { BATCH = 256, LARGEST_SHORT_INDEX = 99999998 };

/* The numbers that a batch of vertices have in one list. */
typedef struct indices {
    int32_t values[BATCH];
    uint64_t digits[BATCH];
} indices;

typedef struct batch {
    qn_range vertices;
    indices points, uvs, normals;
} batch;

static void spell_indices(indices *list)
{
    for (int32_t i = 0; i < BATCH; i++)
        list->digits[i] = qn_eight_digits((uint32_t)list->values[i] + 1);
}

static void load_indices(const qn_topology *topology, const qn_obj_list *from, int32_t prim, qn_range vertices,
                         indices *list)
{
    int32_t count = vertices.end - vertices.begin;
    memset(list->values, 0, sizeof list->values);
    if (from->corners) {
        memcpy(list->values, from->corners + vertices.begin, (size_t)count * sizeof(int32_t));
    } else if (from->attrib && from->attrib->domain == QN_PRIM) {
        for (int32_t i = 0; i < count; i++) {
            while (topology->offsets[prim + 1] <= vertices.begin + i)
                prim++;
            list->values[i] = prim;
        }
    }
    spell_indices(list);
}

/* Starts at `vertex`, which is in `prim`. */
static void load_batch(const qn_obj_prims *job, int32_t prim, int32_t vertex, batch *b)
{
    const qn_topology *topology = job->topology;
    b->vertices = (qn_range){vertex, QN_MIN(vertex + BATCH, topology->vertex_count)};
    load_indices(topology, &(qn_obj_list){.corners = topology->vertex_points}, prim, b->vertices, &b->points);
    if (job->uvs.attrib)
        load_indices(topology, &job->uvs, prim, b->vertices, &b->uvs);
    if (job->normals.attrib)
        load_indices(topology, &job->normals, prim, b->vertices, &b->normals);
}

QN_INLINE char *print_index(char *to, char separator, const indices *list, int32_t i)
{
    *to++ = separator;
    if (__builtin_expect(list->values[i] > LARGEST_SHORT_INDEX, false))
        return qn_print_int(to, list->values[i] + 1);
    return qn_print_digits(to, list->digits[i]);
}

QN_INLINE char *print_prim(const qn_obj_prims *job, int32_t prim, batch *b, char *to)
{
    bool open = qn_prim_is_open(job->topology, prim), has_uvs = job->uvs.attrib;
    bool has_normals = job->normals.attrib && !open; /* OBJ allows none on a line */
    qn_range vertices = qn_prim_vertices(job->topology, prim);
    *to++ = open ? 'l' : 'f';
    for (int32_t vertex = vertices.begin; vertex < vertices.end; vertex++) {
        if (vertex >= b->vertices.end)
            load_batch(job, prim, vertex, b);
        int32_t i = vertex - b->vertices.begin;
        to = print_index(to, ' ', &b->points, i);
        if (has_uvs)
            to = print_index(to, '/', &b->uvs, i);
        else if (has_normals)
            *to++ = '/';
        if (has_normals)
            to = print_index(to, '/', &b->normals, i);
    }
    *to++ = '\n';
    return to;
}

char *QN_KERNEL(qn_obj_print_prims)(const void *prims, qn_range range, char *to)
{
    const qn_obj_prims *job = prims;
    const qn_obj_heading *heading = qn_obj_heading_from(job->headings, range.begin);
    batch b;
    load_batch(job, range.begin, job->topology->offsets[range.begin], &b);
    for (int32_t prim = range.begin; prim < range.end; prim++) {
        if (heading->prim == prim) {
            size_t size = heading[1].offset - heading->offset;
            memcpy(to, job->headings->text + heading->offset, size);
            to += size;
            heading++;
        }
        to = print_prim(job, prim, &b, to);
    }
    return to;
}
