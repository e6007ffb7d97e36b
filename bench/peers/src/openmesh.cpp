// edit_churn
#include "common.h"
#include <OpenMesh/Core/Mesh/PolyMesh_ArrayKernelT.hh>
#include <memory>

using Poly = OpenMesh::PolyMesh_ArrayKernelT<>;

int main(int, char **argv)
{
    const int n = 500;
    std::unique_ptr<Poly> m;
    std::vector<Poly::FaceHandle> faces(n * n);
    auto add = [&](int cell) {
        int p = cell / n * (n + 1) + cell % n;
        Poly::VertexHandle v[] = {Poly::VertexHandle(p), Poly::VertexHandle(p + 1), Poly::VertexHandle(p + n + 2),
                                  Poly::VertexHandle(p + n + 1)};
        faces[cell] = m->add_face(v, 4);
        if (!faces[cell].is_valid())
            abort();
    };
    auto make_grid = [&] {
        m = std::make_unique<Poly>();
        m->request_vertex_status();
        m->request_edge_status();
        m->request_face_status();
        for (int j = 0; j <= n; j++)
            for (int i = 0; i <= n; i++)
                m->add_vertex({2.0f * i / n - 1, 0, 1 - 2.0f * j / n});
        for (int cell = 0; cell < n * n; cell++)
            add(cell);
    };
    double ms = best_ms(5, make_grid, [&] {
        for (uint32_t k = 0; k < 1000000; k++) {
            int cell = hash(k) % (n * n);
            if (faces[cell].is_valid())
                m->delete_face(faces[cell], false), faces[cell].invalidate();
            else
                add(cell);
        }
        m->garbage_collection();
    });
    report(argv[1], "openmesh-" VERSION, 1, ms, "points=%zu faces=%zu", m->n_vertices(), m->n_faces());
}
