// boolean_spheres, boolean_holes, clip
#include "common.h"
#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/Polygon_mesh_processing/clip.h>
#include <CGAL/Polygon_mesh_processing/corefinement.h>
#include <CGAL/Polygon_mesh_processing/measure.h>
#include <CGAL/Surface_mesh.h>

namespace PMP = CGAL::Polygon_mesh_processing;
using Surface = CGAL::Surface_mesh<CGAL::Epick::Point_3>;

static Surface convert(const Mesh &m)
{
    Surface s;
    using I = Surface::Vertex_index;
    for (V3 p : m.points)
        s.add_vertex({p.x, p.y, p.z});
    std::vector<unsigned> t = m.triangles();
    for (size_t i = 0; i < t.size(); i += 3)
        s.add_face(I(t[i]), I(t[i + 1]), I(t[i + 2]));
    return s;
}

int main(int, char **argv)
{
    const std::string name = argv[1];
    Mesh a, b;
    if (name == "clip") {
        a = sphere(1000, 1000);
    } else if (name == "boolean_spheres") {
        a = sphere(250, 250);
        b = sphere(250, 250, {0.4f, 0.24f, 0.18f});
    } else {
        for (int i = 0; i < 8; i++)
            a.points.push_back({i & 1 ? 1.f : -1.f, i & 2 ? 1.f : -1.f, i & 4 ? 1.f : -1.f});
        a.face({0, 4, 6, 2});
        a.face({1, 3, 7, 5});
        a.face({0, 1, 5, 4});
        a.face({2, 6, 7, 3});
        a.face({0, 2, 3, 1});
        a.face({4, 5, 7, 6});
        for (int k = 0; k < 1000; k++)
            add_sphere(b, 16, 8, 0.02f,
                       V3{0.05f * (k % 40 - 19.5f), 1.003f, 0.08f * (k / 40 - 12)} +
                           (rnd3(3 * k) - V3{0.5, 0.5, 0.5}) * 0.004f);
    }
    Surface sa, sb;
    double ms = best_ms(
        4,
        [&] {
            sa = convert(a);
            sb = convert(b);
        },
        [&] {
            bool ok = name == "clip" ? PMP::clip(sa, CGAL::Epick::Plane_3(0.8, 0.48, 0.36, -0.1),
                                                 CGAL::parameters::clip_volume(true))
                                     : PMP::corefine_and_compute_difference(sa, sb, sa);
            if (!ok)
                abort();
        });
    report(name, "cgal-" CGAL_VERSION_STR, 1, ms, "points=%u tris=%u volume=%.5f", sa.number_of_vertices(),
           sa.number_of_faces(), PMP::volume(sa));
}
