// tess_glyphs, tess_large, tess_crossing
#include "common.h"
#include <GL/glu.h>
#include <array>
#include <deque>

using Point = std::array<double, 3>;
using Contour = std::vector<Point>;
static std::deque<Point> crossings;
static std::vector<const Point *> output;

// Negative n runs clockwise.
static Contour wavy(int n, double cx, double cy, double r, double amp, int waves, double phase)
{
    Contour c;
    for (int i = 0; i < abs(n); i++) {
        double a = 2 * M_PI * i / n, d = r * (1 + amp * sin(waves * a + phase));
        c.push_back({float(cx + d * cos(a)), float(cy + d * sin(a)), 0});
    }
    return c;
}
static void on_vertex(void *p)
{
    output.push_back((Point *)p);
}
static void on_edge_flag(GLboolean)
{
} // its presence asks for plain triangles
static void on_combine(double p[3], void *[4], float[4], void **out)
{
    *out = &crossings.emplace_back(Point{p[0], p[1], 0});
}
static void on_error(GLenum)
{
    abort();
}

int main(int, char **argv)
{
    const std::string name = argv[1];
    std::vector<std::vector<Contour>> polygons(name == "tess_glyphs" ? 10000 : 1);
    if (name == "tess_glyphs") {
        for (int k = 0; k < 10000; k++)
            polygons[k] = {wavy(36, 0, 0, 1, 0.25, 3 + k % 4, 2 * M_PI * rnd(k)),
                           wavy(-14, 0, 0, 0.4, 0.1, 2, 2 * M_PI * rnd(k))};
    } else if (name == "tess_large") {
        polygons[0] = {wavy(100000, 0, 0, 1, 0.1, 200, 0)};
        for (int k = 0; k < 100; k++)
            polygons[0].push_back(wavy(-32, 0.12 * (k % 10 - 4.5) + 0.02 * rnd(2 * k),
                                       0.12 * (k / 10 - 4.5) + 0.02 * rnd(2 * k + 1), 0.03, 0, 0, 0));
    } else {
        polygons[0].resize(1);
        for (int k = 0; k < 2000; k++) {
            double a = 2 * M_PI * k / 2000;
            polygons[0][0].push_back(
                {float(cos(a) + 0.2 * (rnd(2 * k) - 0.5)), float(sin(a) + 0.2 * (rnd(2 * k + 1) - 0.5)), 0});
        }
    }
    GLUtesselator *tess = gluNewTess();
    gluTessCallback(tess, GLU_TESS_VERTEX, (_GLUfuncptr)on_vertex);
    gluTessCallback(tess, GLU_TESS_EDGE_FLAG, (_GLUfuncptr)on_edge_flag);
    gluTessCallback(tess, GLU_TESS_COMBINE, (_GLUfuncptr)on_combine);
    gluTessCallback(tess, GLU_TESS_ERROR, (_GLUfuncptr)on_error);
    gluTessProperty(tess, GLU_TESS_WINDING_RULE, GLU_TESS_WINDING_ODD);
    gluTessNormal(tess, 0, 0, 1);
    double ms = best_ms(
        3,
        [] {
            output.clear();
            crossings.clear();
        },
        [&] {
            for (auto &polygon : polygons) {
                gluTessBeginPolygon(tess, nullptr);
                for (Contour &contour : polygon) {
                    gluTessBeginContour(tess);
                    for (Point &p : contour)
                        gluTessVertex(tess, p.data(), &p);
                    gluTessEndContour(tess);
                }
                gluTessEndPolygon(tess);
            }
        });
    double area = 0;
    for (size_t i = 0; i < output.size(); i += 3) {
        const Point &a = *output[i], &b = *output[i + 1], &c = *output[i + 2];
        area += fabs((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
    }
    report(name, "glu-" VERSION, 1, ms, "tris=%zu area=%.5f new_points=%zu", output.size() / 3, area, crossings.size());
    gluDeleteTess(tess);
}
