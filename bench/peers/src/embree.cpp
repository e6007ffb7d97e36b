// bvh_build, bvh_refit, rays_coherent, rays_random, closest_point, closest_point_near
#include "common.h"
#include <embree4/rtcore.h>

static const std::string PEER = "embree-" RTC_VERSION_STRING;
static std::vector<V3> points;
static std::vector<unsigned> tris;

static std::vector<V3> bumpy(std::vector<V3> p, double phase)
{
    for (V3 &v : p) {
        double r = 1;
        for (int o = 0; o < 4; o++) {
            double f = 5 << o;
            r += 0.1 / (1 << o) * sin(f * v.x + o + phase) * sin(f * v.y + 2 * o) * sin(f * v.z + 3 * o);
        }
        v = v * r;
    }
    p.push_back({}); // Embree reads 16 bytes at the last vertex
    return p;
}

struct Quality {
    const char *name;
    RTCBuildQuality scene, geometry;
};
static const Quality LOW{" low", RTC_BUILD_QUALITY_LOW, RTC_BUILD_QUALITY_LOW},
    MEDIUM{" medium", RTC_BUILD_QUALITY_MEDIUM, RTC_BUILD_QUALITY_MEDIUM},
    HIGH{" high", RTC_BUILD_QUALITY_HIGH, RTC_BUILD_QUALITY_HIGH},
    REFIT{" refit", RTC_BUILD_QUALITY_LOW, RTC_BUILD_QUALITY_REFIT};

struct Scene {
    RTCDevice device;
    RTCScene scene = nullptr;
    RTCGeometry geometry;
    explicit Scene(int threads) : device(rtcNewDevice(("threads=" + std::to_string(threads)).c_str()))
    {
    }
    ~Scene()
    {
        clear();
        rtcReleaseDevice(device);
    }
    void clear()
    {
        if (scene)
            rtcReleaseScene(scene);
        scene = nullptr;
    }
    void build(Quality q)
    {
        scene = rtcNewScene(device);
        rtcSetSceneBuildQuality(scene, q.scene);
        if (q.geometry == RTC_BUILD_QUALITY_REFIT)
            rtcSetSceneFlags(scene, RTC_SCENE_FLAG_DYNAMIC);
        geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
        rtcSetGeometryBuildQuality(geometry, q.geometry);
        rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, points.data(), 0, 12,
                                   points.size() - 1);
        rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, tris.data(), 0, 12,
                                   tris.size() / 3);
        rtcCommitGeometry(geometry);
        rtcAttachGeometry(scene, geometry);
        rtcReleaseGeometry(geometry);
        rtcCommitScene(scene);
        if (rtcGetDeviceError(device) != RTC_ERROR_NONE)
            abort();
    }
    float max_x()
    {
        RTCBounds b;
        rtcGetSceneBounds(scene, &b);
        return b.upper_x;
    }
};

struct Ray {
    V3 origin, dir;
};
static std::vector<Ray> make_rays(bool coherent)
{
    std::vector<Ray> rays(1000000);
    for (int k = 0; k < 1000000; k++) {
        int x = k / 16 % 250 * 4 + k % 4, y = k / 16 / 250 * 4 + k % 16 / 4;
        V3 o = coherent ? V3{0, 0, 3} : rnd_dir(5 * k) * 3;
        V3 d = coherent ? V3{0.8f * (x + 0.5f) / 1000 - 0.4f, 0.8f * (y + 0.5f) / 1000 - 0.4f, -1}
                        : rnd3(5 * k + 2) * 2 - V3{1, 1, 1} - o;
        rays[k] = {o, d * (1 / sqrtf(dot(d, d)))};
    }
    return rays;
}
static void trace1(RTCScene s, const Ray *r, float *t, RTCIntersectArguments *args)
{
    RTCRayHit h;
    h.ray = {r->origin.x, r->origin.y, r->origin.z, 0, r->dir.x, r->dir.y, r->dir.z, 0, INFINITY, ~0u, 0, 0};
    h.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    rtcIntersect1(s, &h, args);
    *t = h.ray.tfar;
}
static void trace16(RTCScene s, const Ray *r, float *t, RTCIntersectArguments *args)
{
    RTCRayHit16 h;
    alignas(64) int valid[16];
    for (int i = 0; i < 16; i++) {
        valid[i] = -1;
        h.ray.org_x[i] = r[i].origin.x;
        h.ray.org_y[i] = r[i].origin.y;
        h.ray.org_z[i] = r[i].origin.z;
        h.ray.dir_x[i] = r[i].dir.x;
        h.ray.dir_y[i] = r[i].dir.y;
        h.ray.dir_z[i] = r[i].dir.z;
        h.ray.tnear[i] = h.ray.time[i] = 0;
        h.ray.tfar[i] = INFINITY;
        h.ray.mask[i] = ~0u;
        h.ray.flags[i] = 0;
        h.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
    }
    rtcIntersect16(valid, s, &h, args);
    memcpy(t, h.ray.tfar, sizeof h.ray.tfar);
}

static float segment_dist2(V3 p, V3 e)
{
    V3 d = p - e * std::clamp(dot(p, e) / dot(e, e), 0.0f, 1.0f);
    return dot(d, d);
}
static V3 cross(V3 a, V3 b)
{
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
// Embree only walks the tree for point queries; the point-triangle distance is ours.
static bool visit_triangle(RTCPointQueryFunctionArguments *args)
{
    RTCPointQuery *q = args->query;
    const unsigned *t = &tris[3 * args->primID];
    V3 p{q->x, q->y, q->z}, a = points[t[0]], b = points[t[1]], c = points[t[2]];
    V3 n = cross(b - a, c - a);
    float h = dot(p - a, n), nn = dot(n, n), r2 = q->radius * q->radius;
    if (h * h >= r2 * nn)
        return false;
    bool inside =
        dot(cross(b - a, p - a), n) >= 0 && dot(cross(c - b, p - b), n) >= 0 && dot(cross(a - c, p - c), n) >= 0;
    float d2 = inside
                   ? h * h / nn
                   : std::min({segment_dist2(p - a, b - a), segment_dist2(p - b, c - b), segment_dist2(p - c, a - c)});
    if (d2 >= r2)
        return false;
    q->radius = sqrtf(d2);
    return true;
}

static void report_distances(const std::string &name, const std::string &peer, int threads, double ms,
                             const std::vector<float> &t)
{
    size_t hits = 0;
    double sum = 0;
    for (float d : t)
        if (d < INFINITY)
            hits++, sum += d;
    report(name, peer, threads, ms, "queries=%zu hits=%zu mean_dist=%.5f", t.size(), hits, sum / hits);
}

int main(int, char **argv)
{
    std::string name = argv[1];
    Mesh m = sphere(1000, 1000);
    points = bumpy(m.points, 0);
    tris = m.triangles();
    if (name == "bvh_build") {
        for (int threads : {1, 2})
            for (Quality q : {LOW, MEDIUM, HIGH}) {
                Scene s(threads);
                double ms = best_ms(
                    2.5, [&] { s.clear(); }, [&] { s.build(q); });
                report(name, PEER + q.name, threads, ms, "tris=%zu max_x=%.5f", tris.size() / 3, s.max_x());
            }
    } else if (name == "bvh_refit") {
        std::vector<V3> pose[2] = {points, bumpy(m.points, 0.5)};
        for (int threads : {1, 2}) {
            Scene s(threads);
            s.build(REFIT);
            auto set_pose = [&](int i) { std::copy(pose[i].begin(), pose[i].end(), points.begin()); };
            auto refit = [&] {
                rtcUpdateGeometryBuffer(s.geometry, RTC_BUFFER_TYPE_VERTEX, 0);
                rtcCommitGeometry(s.geometry);
                rtcCommitScene(s.scene);
            };
            double ms = best_ms(
                3,
                [&] {
                    set_pose(0);
                    refit();
                    set_pose(1);
                },
                refit);
            report(name, PEER + REFIT.name, threads, ms, "tris=%zu max_x=%.5f", tris.size() / 3, s.max_x());
            set_pose(0);
        }
    } else if (name == "rays_coherent" || name == "rays_random") {
        std::vector<Ray> rays = make_rays(name == "rays_coherent");
        std::vector<float> t(rays.size());
        RTCIntersectArguments args;
        rtcInitIntersectArguments(&args);
        if (name == "rays_coherent")
            args.flags = RTC_RAY_QUERY_FLAG_COHERENT;
        for (Quality q : {LOW, MEDIUM, HIGH}) {
            Scene s(2);
            s.build(q);
            for (int width : {1, 16})
                for (int threads : {1, 2}) {
                    double ms = best_ms(1.5, [&] {
                        parallel(threads, rays.size(), 4000, [&](size_t b, size_t e) {
                            for (; b < e; b += width)
                                (width == 1 ? trace1 : trace16)(s.scene, &rays[b], &t[b], &args);
                        });
                    });
                    report_distances(name, PEER + q.name + " intersect" + std::to_string(width), threads, ms, t);
                }
        }
    } else {
        std::vector<V3> queries(100000);
        std::vector<float> t(queries.size());
        for (uint32_t k = 0; k < queries.size(); k++)
            queries[k] = name == "closest_point"
                             ? rnd3(3 * k) * 3 - V3{1.5, 1.5, 1.5}
                             : points[hash(2 * k) % m.points.size()] * (0.99f + 0.02f * rnd(2 * k + 1));
        Scene s(2);
        s.build(MEDIUM);
        for (int threads : {1, 2}) {
            double ms = best_ms(3, [&] {
                parallel(threads, queries.size(), 500, [&](size_t b, size_t e) {
                    for (; b < e; b++) {
                        RTCPointQuery query{queries[b].x, queries[b].y, queries[b].z, 0, INFINITY};
                        RTCPointQueryContext context;
                        rtcInitPointQueryContext(&context);
                        rtcPointQuery(s.scene, &query, &context, visit_triangle, nullptr);
                        t[b] = query.radius;
                    }
                });
            });
            report_distances(name, PEER + MEDIUM.name, threads, ms, t);
        }
    }
}
