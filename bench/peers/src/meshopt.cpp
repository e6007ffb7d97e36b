// bake, bake_flat
#include "common.h"
#include <meshoptimizer.h>

struct Vertex {
    V3 position, normal;
    float u, v;
    V3 colour;
};

int main(int, char **argv)
{
    const std::string name = argv[1];
    const int n = 1000, patch = name == "bake" ? 10 : 1;
    Mesh m = sphere(n, n);
    std::vector<Vertex> corners;
    for (int f = 0; f < n * n; f++) {
        int j = f / n, i = f % n;
        auto add = [&](float di, float dj) {
            V3 p = m.points[m.corners[corners.size()]];
            corners.push_back({p, p, (i + di) / n, 1 - (j + dj) / n, rnd3(3 * (j / patch * n + i / patch))});
        };
        if (j == 0)
            add(0.5, 0), add(0, 1), add(1, 1);
        else if (j == n - 1)
            add(0, 0), add(0.5, 1), add(1, 0);
        else
            add(0, 0), add(0, 1), add(1, 1), add(1, 0);
    }
    std::vector<unsigned> tris = m.triangles(true);
    // Output buffers are reused, so their page faults are not in the best time.
    std::vector<unsigned> remap(corners.size()), indices(tris.size());
    std::vector<Vertex> vertices(corners.size());
    size_t unique = 0;
    double ms = best_ms(5, [&] {
        unique = meshopt_generateVertexRemap(remap.data(), tris.data(), tris.size(), corners.data(), corners.size(),
                                             sizeof(Vertex));
        meshopt_remapVertexBuffer(vertices.data(), corners.data(), corners.size(), sizeof(Vertex), remap.data());
        meshopt_remapIndexBuffer(indices.data(), tris.data(), tris.size(), remap.data());
    });
    report(name, "meshoptimizer-" VERSION, 1, ms, "corners=%zu vertices=%zu indices=%zu", corners.size(), unique,
           indices.size());
}
