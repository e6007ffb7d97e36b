// Inputs and timing shared by the C++ peers. README.md defines every formula.
#pragma once
#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <thread>
#include <vector>

struct V3 {
    float x, y, z;
};
inline V3 operator+(V3 a, V3 b)
{
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}
inline V3 operator-(V3 a, V3 b)
{
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}
inline V3 operator*(V3 a, float s)
{
    return {a.x * s, a.y * s, a.z * s};
}
inline float dot(V3 a, V3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

inline uint32_t hash(uint32_t i)
{
    uint32_t x = i + 1;
    x ^= x >> 16;
    x *= 0x7feb352dU;
    x ^= x >> 15;
    x *= 0x846ca68bU;
    x ^= x >> 16;
    return x;
}
inline float rnd(uint32_t i)
{
    return (hash(i) >> 8) / 16777216.0f;
}
inline V3 rnd3(uint32_t i)
{
    return {rnd(i), rnd(i + 1), rnd(i + 2)};
}
inline V3 rnd_dir(uint32_t i)
{
    double y = 2.0 * rnd(i) - 1, a = 2 * M_PI * rnd(i + 1), s = sqrt(1 - y * y);
    return {float(s * cos(a)), float(y), float(s * sin(a))};
}

struct Mesh {
    std::vector<V3> points;
    std::vector<int> sizes, corners;
    void face(std::initializer_list<int> c)
    {
        sizes.push_back(c.size());
        corners.insert(corners.end(), c);
    }
    // Fan triangulation: three point numbers (or corner numbers) per triangle.
    std::vector<unsigned> triangles(bool as_corners = false) const
    {
        std::vector<unsigned> t;
        int first = 0;
        for (int n : sizes) {
            for (int k = 1; k + 1 < n; k++)
                for (int c : {first, first + k, first + k + 1})
                    t.push_back(as_corners ? c : corners[c]);
            first += n;
        }
        return t;
    }
};

inline void add_sphere(Mesh &m, int segs, int rings, float r = 1, V3 c = {0, 0, 0})
{
    int top = m.points.size(), bottom = top + 1 + segs * (rings - 1);
    m.points.push_back(c + V3{0, r, 0});
    for (int j = 1; j < rings; j++)
        for (int i = 0; i < segs; i++) {
            double t = M_PI * j / rings, p = 2 * M_PI * i / segs;
            m.points.push_back(c + V3{float(sin(t) * cos(p)), float(cos(t)), float(-sin(t) * sin(p))} * r);
        }
    m.points.push_back(c - V3{0, r, 0});
    auto at = [&](int j, int i) { return top + 1 + (j - 1) * segs + i % segs; };
    for (int j = 0; j < rings; j++)
        for (int i = 0; i < segs; i++) {
            if (j == 0)
                m.face({top, at(1, i), at(1, i + 1)});
            else if (j == rings - 1)
                m.face({at(j, i), bottom, at(j, i + 1)});
            else
                m.face({at(j, i), at(j + 1, i), at(j + 1, i + 1), at(j, i + 1)});
        }
}
inline Mesh sphere(int segs, int rings, V3 c = {0, 0, 0})
{
    Mesh m;
    add_sphere(m, segs, rings, 1, c);
    return m;
}

inline double now_ms()
{
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
}
// Minimum over up to 30 runs, or as many as fit in the budget. `prepare` is not timed.
template <class P, class F> double best_ms(double budget_s, P prepare, F work)
{
    double best = 1e300, start = now_ms();
    for (int n = 0; n < 30 && (n == 0 || now_ms() - start < budget_s * 1e3); n++) {
        prepare();
        double t = now_ms();
        work();
        best = std::min(best, now_ms() - t);
    }
    return best;
}
template <class F> double best_ms(double budget_s, F work)
{
    return best_ms(
        budget_s, [] {}, work);
}

// Calls work(begin, end) on chunks of [0, n), handed out dynamically.
template <class F> void parallel(int threads, size_t n, size_t chunk, F work)
{
    std::atomic<size_t> next{0};
    auto loop = [&] {
        for (size_t b; (b = next.fetch_add(chunk)) < n;)
            work(b, std::min(n, b + chunk));
    };
    std::vector<std::thread> pool;
    for (int t = 1; t < threads; t++)
        pool.emplace_back(loop);
    loop();
    for (auto &t : pool)
        t.join();
}

__attribute__((format(printf, 5, 6))) inline void report(const std::string &name, const std::string &peer, int threads,
                                                         double ms, const char *counts, ...)
{
    printf("%s\t%s\t%d\t%.3f\t", name.c_str(), peer.c_str(), threads, ms);
    va_list ap;
    va_start(ap, counts);
    vprintf(counts, ap);
    va_end(ap);
    puts("");
    fflush(stdout);
}
