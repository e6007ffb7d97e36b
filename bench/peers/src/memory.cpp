// memory
#include "common.h"
#include <sys/mman.h>

int main(int, char **argv)
{
    for (size_t mb : {12, 200})
        for (int threads : {1, 2}) {
            size_t n = mb * 1000000, passes = 400 / mb; // several passes hide the thread start
            std::vector<char> from(n, 1), to(n, 2);
            auto show = [&](const char *kind, double ms) {
                report(argv[1] + (":" + std::to_string(mb)) + "MB" + kind, "memcpy", threads, ms, "GB/s=%.1f", mb / ms);
            };
            show("", best_ms(1, [&] {
                         parallel(threads, n, n / threads, [&](size_t b, size_t e) {
                             for (size_t p = 0; p < passes; p++) {
                                 memcpy(&to[b], &from[b], e - b);
                                 asm volatile("" ::: "memory");
                             }
                         });
                     }) / passes);
            // Into pages the process has never touched, as a new large allocation is.
            char *fresh = nullptr;
            auto release = [&] {
                if (fresh)
                    munmap(fresh, n);
            };
            show("_fresh", best_ms(
                               1,
                               [&] {
                                   release();
                                   fresh = (char *)mmap(nullptr, n, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
                                                        -1, 0);
                               },
                               [&] {
                                   parallel(threads, n, n / threads,
                                            [&](size_t b, size_t e) { memcpy(fresh + b, &from[b], e - b); });
                               }));
            release();
        }
}
