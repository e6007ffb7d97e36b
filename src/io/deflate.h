/* A small zlib compressor for filtered pictures, whose bytes are mostly small numbers and runs. */
#pragma once

#include "base/common.h"

/* The room that compressing `size` bytes needs. */
static inline size_t qn_deflate_bound(size_t size)
{
    return 2 * size + 256;
}

/* Returns how many bytes it wrote. `size` is from 1 to INT32_MAX. */
size_t qn_deflate(const uint8_t *data, size_t size, uint8_t *packed);
