/* A job or more for each operator. One that is not listed runs as in its example. */
#include "sweep.h"

#include <string.h>

#define PICTURE GALLERY_FOLDER "/../../docs/images/demo.png"

static const struct {
    const char *op, *variant;
    const char *graph; /* null if other jobs cover it */
} cases[] = {
    {"box", "", "box(divisions: 1 + n * 2 / 5)"},
    {"sphere", "", "sphere(rows: n, columns: n)"},
    {"grid", "", "grid(rows: n, columns: n)"},
    {"circle", "", "circle(segments: n * n)"},
    {"line", "", "line(segments: n * n)"},
    {"tube", "", "tube(rows: n, columns: n)"},
    {"torus", "", "torus(rows: n, columns: n)"},
    {"icosphere", "", "icosphere(level: int(log(n) / log(2) - 1.5))"},
    {"spline", "", "spline(points: {{0, 0, 0}, {2, 1, 0}, {3, 0, 2}}, segments: n * n / 2)"},
    {"merge", "", "merge(solid, sheet)"},
    {"group", "", "solid | group(name: \"top\", pattern: \"@N.y>0.5\")"},
    {"group", "edges", "solid | group(name: \"sharp\", domain: \"edge\", min_angle: 0.5)"},
    {"ray", "", "sheet | ray(solid, both_ways: true)"},
    {"attrib_transfer", "", "sheet | attrib_transfer(solid | color(), names: \"Cd\")"},
    {"tessellate", "plots", "plots | tessellate()"},
    {"tessellate", "coast", "coast | tessellate()"},
    {"fuse", "", "solid | split_points() | mixed() | fuse(distance: 1e-6)"},
    {"scatter", "", "solid | scatter(count: n * n, min_distance: 1.0 / n)"},
    {"resample", "curves", "curves | resample(segments: 8)"},
    {"resample", "coil", "coil | resample(length: 1, type: \"catmull_rom\", orient: true)"},
    {"carve", "", "curves | carve(start: 0.2, end: 0.7)"},
    {"fillet", "", "curves | fillet(radius: 0.02, segments: 2)"},
    {"sweep", "curves", "curves | sweep(radius: 0.01, columns: 4)"},
    {"sweep", "coil", "coil | sweep(radius: 0.01, columns: 4)"},
    {"revolve", "", "curves | revolve(columns: 3)"},
    {"loft", "", "circle(segments: n) | copy(count: n, translate: {0, 1, 0}) | loft()"},
    {"offset", "plots", "plots | offset(distance: 0.2)"},
    {"offset", "coast", "coast | offset(distance: 0.02)"},
    {"roof", "plots", "plots | roof()"},
    {"roof", "coast", "coast | roof()"},
    {"convex_hull", "", "solid | convex_hull()"},
    {"convex_hull", "pieces", "boxes | connectivity() | convex_hull(piece: \"class\")"},
    {"extrude", "faces", "solid | extrude(distance: 0.01, individual: true)"},
    {"extrude", "region", "solid | extrude(group: \"@P.y>0\", distance: 0.01)"},
    {"inset", "faces", "solid | inset(amount: 0.1 / n)"},
    {"inset", "region", "sheet | inset(amount: 0.1 / n, individual: false)"},
    {"inset", "deep", "sheet | inset(amount: 0.3, individual: false)"},
    {"divide", "", "solid | divide(columns: 2, rows: 1)"},
    {"subdivide", "", "solid | subdivide()"},
    {"copy_to_points", "", "polygon(points: {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}) | copy_to_points(cloud)"},
    {"copy", "", "box() | copy(count: n * n / 6, translate: {0, 2, 0}, rotate: {0, 20, 0})"},
    {"mirror", "", "solid | delete(group: \"@P.x<0\") | mirror()"},
    {"connectivity", "", "solid | connectivity()"},
    {"connectivity", "pieces", "boxes | connectivity()"},
    {"sample_image", "", "solid | sample_image(image(path: \"" PICTURE "\"))"},
    {"fill_holes", "", "boxes | delete(group: \"@N.y>0.9\") | fill_holes()"},
    {"fill_holes", "coast", "coast | extrude(distance: 1) | delete(group: \"extrude_front\") | fill_holes()"},
    {"dissolve", "curved", "solid | triangulate() | dissolve()"},
    {"dissolve", "flat", "sheet | dissolve()"},
    {"bevel", "all", "solid | bevel(group: \"*\", width: 0.1 / n)"},
    {"bevel", "boxes", "boxes | bevel()"},
    {"uv_unwrap", "", "solid | uv_unwrap()"},
    {"uv_unwrap", "boxes", "boxes | uv_unwrap()"},
    {"fracture", "", "solid | fracture(solid | scatter(count: 20))"},
    {"fracture", "seeds",
     "box() | fracture(grid(rows: n / 5, columns: n / 5) | wrangle(code: \"@P = rand(@ptnum) - 0.5;\"))"},
    {"fracture", "shell",
     "box(size: 3) | fracture(grid(rows: n / 10, columns: n / 10)\n"
     "    | wrangle(code: \"@P = normalize(vector(rand(@ptnum)) - 0.5);\"))"},
    {"boolean", "", "solid | boolean(ball, op: \"subtract\")"},
    {"image", "", "image(path: \"" PICTURE "\")"},
    {"read", "", NULL},
    {"text", "", "text(text: sprintf(\"%0*d\", n * n / 50, 8))"},
    {"foreach", "",
     "def lift(piece) { out piece | peak(distance: 0.1) }\nboxes | connectivity() | foreach(body: lift, by: "
     "\"class\")"},
};

void list_operators(qn_context *ctx)
{
    const qn_op *op;
    for (int32_t index = 0; (op = qn_graph_op_at(ctx, index)); index++) {
        bool is_listed = false;
        for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
            if (strcmp(cases[i].op, op->name) != 0)
                continue;
            is_listed = true;
            if (cases[i].graph)
                list_cook(ctx, op->name, cases[i].variant, cases[i].graph, false);
        }
        if (!is_listed)
            list_cook(ctx, op->name, "", op->example, op->max_inputs > 0);
    }
}
