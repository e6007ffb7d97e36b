// subdivide
#include "common.h"
#include <memory>
#include <opensubdiv/far/primvarRefiner.h>
#include <opensubdiv/far/topologyDescriptor.h>

using namespace OpenSubdiv;
struct Point {
    V3 p;
    void Clear()
    {
        p = {0, 0, 0};
    }
    void AddWithWeight(const Point &o, float w)
    {
        p = p + o.p * w;
    }
};

int main(int, char **argv)
{
    Mesh m = sphere(250, 250);
    std::unique_ptr<Far::TopologyRefiner> refiner;
    std::vector<Point> points;
    auto refine = [&] {
        using Factory = Far::TopologyRefinerFactory<Far::TopologyDescriptor>;
        Far::TopologyDescriptor d;
        d.numVertices = m.points.size();
        d.numFaces = m.sizes.size();
        d.numVertsPerFace = m.sizes.data();
        d.vertIndicesPerFace = m.corners.data();
        refiner.reset(Factory::Create(d, Factory::Options(Sdc::SCHEME_CATMARK)));
        refiner->RefineUniform(Far::TopologyRefiner::UniformOptions(2));
        points.resize(refiner->GetNumVerticesTotal());
    };
    auto interpolate = [&] {
        Point *from = points.data();
        for (size_t i = 0; i < m.points.size(); i++)
            from[i].p = m.points[i];
        for (int level = 1; level <= 2; level++) {
            Point *to = from + refiner->GetLevel(level - 1).GetNumVertices();
            Far::PrimvarRefiner(*refiner).Interpolate(level, from, to);
            from = to;
        }
    };
    auto show = [&](const std::string &name, double ms) {
        const Far::TopologyLevel &last = refiner->GetLevel(2);
        report(name, "opensubdiv-" VERSION, 1, ms, "points=%d faces=%d last_y=%.6f", last.GetNumVertices(),
               last.GetNumFaces(), points.back().p.y);
    };
    show(argv[1], best_ms(
                      3,
                      [&] {
                          refiner.reset();
                          points = std::vector<Point>();
                      },
                      [&] {
                          refine();
                          interpolate();
                      }));
    show(argv[1] + std::string(":warm"), best_ms(1, interpolate));
}
