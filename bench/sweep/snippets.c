/* A snippet or more for each topic of built-ins, per point. The time includes the trees and adjacency that it needs. */
#include "sweep.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct snippet {
    const char *topic, *variant;
    const char *code; /* null if the topic does no work per element */
} snippet;

static const snippet snippets[] = {
    {"arrays", "", "float a[] = array(@P.x, @P.y, @P.z, 0.5); a = sort(a); f@r = a[1] + find(a, 0.5) + sum(a);"},
    {"arrays", "attribute", "i[]@r = array(@ptnum, 1, 2);"},
    {"attribute_queries", "", "i@r = findattribval(1, 'point', 'id', @ptnum) + nuniqueval(1, 'point', 'id');"},
    {"attributes", "", "v@r = point(1, 'P', (@ptnum + 1) % @numpt);"},
    {"channels", "", "f@r = ramp_lookup(@P.y, {'linear', 'linear', 'linear'}, {0, 0.3, 1}, {0.0, 1.0, 0.0});"},
    {"colours", "", "@Cd = hsvtorgb(rgbtohsv(abs(@P)) * 0.9) * luminance(@P);"},
    {"compatibility", "", "f@r = vop_fbmNoiseFV(@P, 0.5, 3, 'noise');"},
    {"constants", "", NULL},
    {"core", "", "v@r = select(@P.x > 0, set(@P.z, @P.x, 1), @P) * getcomp(@P, @ptnum % 3);"},
    {"dictionaries", "", "dict d; d['a'] = @ptnum; d['b'] = @P; int a = d['a']; i@r = a + len(d);"},
    {"dictionaries", "attribute", "d@r['a'] = @ptnum;"},
    {"editing_attributes", "", "setpointattrib(0, 'r', (@ptnum + 1) % @numpt, @P.x, 'add');"},
    {"editing_geometry", "add", "addprim(0, 'polyline', @ptnum, addpoint(0, @P * 2));"},
    {"editing_geometry", "remove", "if (@P.x > 0) removepoint(0, @ptnum);"},
    {"groups", "", "i@r = inpointgroup(1, 'upper', @ptnum) + npointsgroup(1, 'upper');"},
    {"half_edges", "", "int h = pointhedge(0, @ptnum); i@r = hedge_dstpoint(0, hedge_nextequiv(0, hedge_next(0, h)));"},
    {"interpolation", "", "f@r = smooth(0, 1, fit(@P.y, -1, 1, 0, 1)) + spline('catrom', @P.x, 0.0, 1.0, 3.0, 2.0);"},
    {"matrices", "", "matrix3 m = outerproduct(@P, @P) + matrix3(ident()); v@r = @P * invert(m) * determinant(m);"},
    {"matrices", "polar", "3@r = polardecomp(outerproduct(@P, @P.zxy) + 2 * matrix3(ident()));"},
    {"measures", "", "v@r = relbbox(0, @P); f@s = primintrinsic(0, 'measuredarea', @ptnum);"},
    {"messages", "", "s@r = sprintf('%d at %g', @ptnum, @P.x);"},
    {"noise", "", "f@r = noise(@P * 5);"},
    {"noise", "curl", "v@r = curlnoise(@P * 5);"},
    {"numbers", "", "f@r = pow(abs(@P.x), 2.5) + exp(@P.y) + log(2 + @P.z) + floor(@P.x * 9);"},
    {"places_on_primitives", "", "v@r = primuv(0, 'P', @ptnum, {0.3, 0.4, 0}) + prim_normal(0, @ptnum, 0.3, 0.4);"},
    {"point_clouds", "", "v@r = pcfilter(pcopen(1, 'P', @P, 1, 8), 'P');"},
    {"proximity", "one", "i@r = nearpoint(1, @P * 1.001);"},
    {"proximity", "eight", "i@r = len(nearpoints(1, @P, 1, 8));"},
    {"quaternions", "", "v@r = qrotate(slerp(quaternion(@P.x, {0, 1, 0}), dihedral({0, 0, 1}, @P), 0.3), @P);"},
    {"random", "", "v@r = rand(@P); f@s = rand(@ptnum);"},
    {"regular_expressions", "", "i@r = len(re_find('[1-4]+5', itoa(@ptnum)));"},
    {"sampling", "", "v@r = sample_direction_cone(@P, 0.3, rand(@ptnum)) * sample_normal(rand(@P.x));"},
    {"strings", "", "i@r = atoi(split(toupper('piece_' + itoa(@ptnum)), '_')[1]);"},
    {"strings", "attribute", "s@r = 'piece' + itoa(@ptnum % 100);"},
    {"surfaces", "xyzdist", "f@r = xyzdist(1, @P * 1.001);"},
    {"surfaces", "intersect", "vector p, uv; i@r = intersect(1, @P * 1.1, -@P, p, uv);"},
    {"topology", "neighbours", "foreach (int n; neighbours(0, @ptnum)) v@r += point(0, 'P', n);"},
    {"topology", "prims", "i@r = len(pointprims(0, @ptnum)) + len(primpoints(0, @ptnum));"},
    {"transforms", "", "matrix m = maketransform(0, 0, @P, @P * 90); rotate(m, @P.x, {0, 1, 0}); v@r = @P * m;"},
    {"trigonometry", "", "f@r = sin(@P.x * 9) + atan2(@P.y, @P.z) + acos(@P.y);"},
    {"turbulence_and_cells", "onoise", "f@r = onoise(@P * 5, 3, 0.5, 1);"},
    {"turbulence_and_cells", "wnoise", "int seed; wnoise(@P * 5, seed, f@r, f@s);"},
    {"unavailable", "", NULL},
    {"variables", "", "i@r = @ptnum + @primnum + @vtxnum;"},
    {"vectors", "", "v@r = reflect(normalize(cross(@P, {0, 1, 0})), @P) * distance(@P, {1, 2, 3});"},
};
enum { SNIPPET_COUNT = sizeof snippets / sizeof *snippets };

static void require_every_topic(qn_context *ctx)
{
    qn_builtin_list *list;
    must(ctx, qn_builtin_list_create(ctx, &list));
    for (const qn_builtin *item = list->items; item < list->items + list->count; item++) {
        bool is_covered = false;
        for (int32_t i = 0; i < SNIPPET_COUNT; i++)
            is_covered |= strcmp(snippets[i].topic, item->topic) == 0;
        if (!is_covered) {
            (void)fprintf(stderr, "%s has no snippet for the topic %s\n", __FILE__, item->topic);
            exit(1);
        }
    }
    qn_builtin_list_destroy(list);
}

void list_snippets(qn_context *ctx)
{
    require_every_topic(ctx);
    for (const snippet *s = snippets; s < snippets + SNIPPET_COUNT; s++) {
        if (!s->code)
            continue;
        char variant[48], graph[512];
        (void)snprintf(variant, sizeof variant, "%s%s%s", s->topic, *s->variant ? " " : "", s->variant);
        (void)snprintf(graph, sizeof graph,
                       "other = solid | wrangle(code: \"i@id = @ptnum; i@group_upper = @P.y > 0;\")\n"
                       "solid | wrangle(other, code: \"%s\")",
                       s->code);
        list_cook(ctx, "wrangle", variant, graph, false);
    }
}
