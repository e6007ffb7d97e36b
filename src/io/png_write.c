/* The preview as a PNG (ISO/IEC 15948). stb_image_write would not do: its allocator takes no context, and it cannot
 * survive running out of memory. */
#include "base/parallel.h"
#include "io/deflate.h"
#include "io/format.h"
#include "io/preview/preview.h"

enum {
    ROW_SIZE = 3 * QN_PREVIEW_WIDTH,
    FILTERED_SIZE = (1 + ROW_SIZE) * QN_PREVIEW_HEIGHT,
    FILTER_LEFT = 1,
    FILTER_UP = 2,
    CHUNK_HEAD = 8,
    FRAMING_SIZE = 128, /* the signature, and all chunks but for the pixels */
};

/* Each byte becomes its difference from the one above, or in the top row from the one to its left. */
static void filter_rows(const uint8_t *restrict rgb, uint8_t *restrict filtered)
{
    *filtered++ = FILTER_LEFT;
    for (int32_t i = 0; i < ROW_SIZE; i++)
        *filtered++ = (uint8_t)(rgb[i] - (i < 3 ? 0 : rgb[i - 3]));
    for (int32_t row = 1; row < QN_PREVIEW_HEIGHT; row++, rgb += ROW_SIZE) {
        *filtered++ = FILTER_UP;
        for (int32_t i = 0; i < ROW_SIZE; i++)
            *filtered++ = (uint8_t)(rgb[ROW_SIZE + i] - rgb[i]);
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
    uint8_t *rgb, *filtered, *file;
    QN_SCRATCH(ctx, rgb, ROW_SIZE * QN_PREVIEW_HEIGHT);
    QN_TRY(qn_render_preview(ctx, geo, rgb));
    QN_SCRATCH(ctx, filtered, FILTERED_SIZE);
    QN_SCRATCH(ctx, file, FRAMING_SIZE + qn_deflate_bound(FILTERED_SIZE));
    filter_rows(rgb, filtered);

    uint8_t *next = put_header(file);
    next = close_chunk(next, "IDAT", qn_deflate(filtered, FILTERED_SIZE, next + CHUNK_HEAD));
    next = close_chunk(next, "IEND", 0);
    return qn_sink_write(ctx, sink, file, (size_t)(next - file));
}
