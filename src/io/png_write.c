/* The preview as a PNG (ISO/IEC 15948). stb_image_write would not do: its allocator takes no context, and it cannot
 * survive running out of memory. */
#include "base/parallel.h"
#include "io/deflate.h"
#include "io/format.h"
#include "io/preview/preview.h"

#include <stdlib.h>

enum {
    ROW_SIZE = 3 * QN_PREVIEW_WIDTH,
    FILTERED_SIZE = (1 + ROW_SIZE) * QN_PREVIEW_HEIGHT,
    FILTER_PAETH = 4,
    CHUNK_HEAD = 8,
    FRAMING_SIZE = 128, /* the signature, and all chunks but for the pixels */
};

typedef struct picture {
    uint8_t *rgb; /* follows a row of zeros */
    uint8_t *filtered;
} picture;

/* Whichever neighbour is nearest to left + above - corner. */
static int32_t paeth_guess(int32_t left, int32_t above, int32_t corner)
{
    int32_t from_left = abs(above - corner), from_above = abs(left - corner);
    int32_t from_corner = abs(left + above - 2 * corner);
    int32_t other = from_above <= from_corner ? above : corner;
    return from_left <= QN_MIN(from_above, from_corner) ? left : other;
}

static void filter_rows(void *job, qn_chunk rows)
{
    const picture *image = job;
    for (int32_t row = rows.begin; row < rows.end; row++) {
        const uint8_t *bytes = image->rgb + row * ROW_SIZE, *above = bytes - ROW_SIZE;
        uint8_t *filtered = image->filtered + row * (1 + ROW_SIZE);
        *filtered++ = FILTER_PAETH;
        for (int32_t i = 0; i < 3; i++)
            filtered[i] = (uint8_t)(bytes[i] - above[i]);
        for (int32_t i = 3; i < ROW_SIZE; i++)
            filtered[i] = (uint8_t)(bytes[i] - paeth_guess(bytes[i - 3], above[i], above[i - 3]));
    }
}

static uint32_t crc32(const uint8_t *data, size_t size)
{
    uint32_t table[256], crc = UINT32_MAX;
    for (uint32_t byte = 0; byte < 256; byte++) {
        table[byte] = byte;
        for (int32_t bit = 0; bit < 8; bit++)
            table[byte] = table[byte] >> 1 ^ (table[byte] & 1 ? 0xedb88320 : 0);
    }
    for (size_t i = 0; i < size; i++)
        crc = table[(crc ^ data[i]) & 0xff] ^ crc >> 8;
    return ~crc;
}

static void put_big_endian(uint8_t *to, uint32_t value)
{
    for (int32_t i = 0; i < 4; i++)
        to[i] = (uint8_t)(value >> (24 - 8 * i));
}

/* Frames the `size` bytes that are already at chunk + CHUNK_HEAD, and returns where the next chunk goes. */
static uint8_t *close_chunk(uint8_t *chunk, const char type[4], size_t size)
{
    put_big_endian(chunk, (uint32_t)size);
    memcpy(chunk + 4, type, 4);
    put_big_endian(chunk + CHUNK_HEAD + size, crc32(chunk + 4, 4 + size));
    return chunk + CHUNK_HEAD + size + 4;
}

static uint8_t *put_header(uint8_t *file)
{
    static const uint8_t signature[] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};
    static const uint8_t eight_bit_rgb[] = {8, 2, 0, 0, 0};
    memcpy(file, signature, sizeof signature);
    uint8_t *chunk = file + sizeof signature;
    put_big_endian(chunk + CHUNK_HEAD, QN_PREVIEW_WIDTH);
    put_big_endian(chunk + CHUNK_HEAD + 4, QN_PREVIEW_HEIGHT);
    memcpy(chunk + CHUNK_HEAD + 8, eight_bit_rgb, sizeof eight_bit_rgb);
    chunk = close_chunk(chunk, "IHDR", 8 + sizeof eight_bit_rgb);
    chunk[CHUNK_HEAD] = 0; /* perceptual intent */
    return close_chunk(chunk, "sRGB", 1);
}

qn_status qn_write_png(qn_context *ctx, const qn_snapshot *geo, const char *name, const qn_sink *sink)
{
    (void)name;
    picture image;
    QN_SCRATCH(ctx, image.rgb, ROW_SIZE * (1 + QN_PREVIEW_HEIGHT));
    memset(image.rgb, 0, ROW_SIZE);
    image.rgb += ROW_SIZE;
    QN_TRY(qn_render_preview(ctx, geo, image.rgb));
    QN_SCRATCH(ctx, image.filtered, FILTERED_SIZE);
    QN_TRY(qn_parallel_for(ctx, QN_PREVIEW_HEIGHT, 64, filter_rows, &image));

    uint8_t *file;
    QN_SCRATCH(ctx, file, FRAMING_SIZE + qn_deflate_bound(FILTERED_SIZE));
    uint8_t *next = put_header(file);
    next = close_chunk(next, "IDAT", qn_deflate(image.filtered, FILTERED_SIZE, next + CHUNK_HEAD));
    next = close_chunk(next, "IEND", 0);
    return qn_sink_write(ctx, sink, file, (size_t)(next - file));
}
