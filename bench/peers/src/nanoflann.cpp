// kd_build, kd_knn, kd_radius
#include "common.h"
#include <memory>
#include <nanoflann.hpp>

struct Cloud {
    std::vector<float> xyz;
    size_t kdtree_get_point_count() const
    {
        return xyz.size() / 3;
    }
    float kdtree_get_pt(size_t i, size_t d) const
    {
        return xyz[3 * i + d];
    }
    template <class B> bool kdtree_get_bbox(B &) const
    {
        return false;
    }
};
using Tree = nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, Cloud>, Cloud, 3>;

int main(int, char **argv)
{
    const std::string name = argv[1];
    const size_t n = 1000000;
    Cloud cloud, queries;
    for (uint32_t i = 0; i < 3 * n; i++)
        cloud.xyz.push_back(rnd(i)), queries.xyz.push_back(rnd(3 * n + i));
    const size_t leaf = 32; // faster here than the default of 10
    for (bool reordered : {false, true})
        for (int threads : {1, 2}) {
            if (reordered && name == "kd_build")
                return 0;
            std::string peer = reordered ? "nanoflann-" VERSION " reordered" : "nanoflann-" VERSION;
            std::unique_ptr<Tree> tree;
            auto build = [&] {
                tree = std::make_unique<Tree>(3, cloud,
                                              nanoflann::KDTreeSingleIndexAdaptorParams(
                                                  leaf, nanoflann::KDTreeSingleIndexAdaptorFlags::None, threads));
            };
            if (name == "kd_build") {
                double ms = best_ms(
                    2, [&] { tree.reset(); }, build);
                report(name, peer, threads, ms, "points=%zu", size_t(tree->size_));
                continue;
            }
            build();
            if (reordered) { // nanoflann reads the caller's array through an index, so tree order saves cache misses
                std::vector<float> xyz;
                for (size_t i : tree->vAcc_)
                    xyz.insert(xyz.end(), &cloud.xyz[3 * i], &cloud.xyz[3 * i] + 3);
                cloud.xyz = xyz;
                build();
            }
            std::vector<float> out(n);
            bool knn = name == "kd_knn";
            double ms = best_ms(4, [&] {
                parallel(threads, n, 4000, [&](size_t b, size_t e) {
                    uint32_t index[8];
                    float dist2[8];
                    std::vector<nanoflann::ResultItem<uint32_t, float>> found;
                    for (; b < e; b++) {
                        const float *q = &queries.xyz[3 * b];
                        if (knn)
                            tree->knnSearch(q, 8, index, dist2), out[b] = sqrtf(dist2[7]);
                        else
                            out[b] = tree->radiusSearch(q, 0.015f * 0.015f, found, {0, false});
                    }
                });
            });
            double sum = 0;
            for (float v : out)
                sum += v;
            report(name, peer, threads, ms, "queries=%zu %s=%.6f", n, knn ? "mean_8th_dist" : "mean_found", sum / n);
        }
}
