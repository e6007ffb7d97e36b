/* RFC 1950 and RFC 1951: one block with its own Huffman code, in which the only matches are runs of one byte. */
#include "io/deflate.h"

#include "base/sort.h"

enum { END_OF_BLOCK = 256, SYMBOL_COUNT = 286, MAX_CODE_LENGTH = 15, MIN_RUN = 6, MAX_RUN = 257 };

typedef struct bit_writer {
    uint8_t *next;
    uint64_t waiting;
    int32_t count;
} bit_writer;

typedef struct huffman_code {
    uint8_t lengths[SYMBOL_COUNT];
    uint16_t bits[SYMBOL_COUNT]; /* reversed, ready to write */
} huffman_code;

/* A literal byte, or a run that repeats the byte before it. */
typedef struct token {
    int32_t symbol, size;
    uint32_t extra;
    int32_t extra_bits; /* a run's include the one zero bit that says "at distance 1" */
} token;

static void put_bits(bit_writer *out, uint32_t bits, int32_t count)
{
    out->waiting |= (uint64_t)bits << out->count;
    for (out->count += count; out->count >= 8; out->count -= 8, out->waiting >>= 8)
        *out->next++ = (uint8_t)out->waiting;
}

QN_INLINE token token_at(const uint8_t *data, size_t size, size_t at)
{
    int32_t run = 0;
    while (at > 0 && run < MAX_RUN && at + (size_t)run < size && data[at + (size_t)run] == data[at - 1])
        run++;
    if (run < MIN_RUN)
        return (token){.symbol = data[at], .size = 1};
    uint32_t excess = (uint32_t)run - 3;
    int32_t extra_bits = excess < 8 ? 0 : 29 - __builtin_clz(excess);
    return (token){257 + 4 * extra_bits + (int32_t)(excess >> extra_bits), run, excess & ((1U << extra_bits) - 1),
                   extra_bits + 1};
}

static uint16_t reverse_bits(uint32_t bits, int32_t count)
{
    uint32_t reversed = 0;
    for (int32_t i = 0; i < count; i++)
        reversed |= (bits >> i & 1) << (count - 1 - i);
    return (uint16_t)reversed;
}

/* Huffman's method with two queues: the sorted leaves, and the joined nodes in the order they are made. Every symbol
 * gets a code, as if it had come up at least `least` times. Returns the longest length. */
static int32_t find_lengths(const int32_t *counts, int32_t least, uint8_t *lengths)
{
    enum { NODE_COUNT = 2 * SYMBOL_COUNT - 1 };
    uint64_t keys[SYMBOL_COUNT], spare[SYMBOL_COUNT], weights[NODE_COUNT] = {0};
    int32_t parents[NODE_COUNT] = {0}, depths[NODE_COUNT] = {0};
    for (int32_t symbol = 0; symbol < SYMBOL_COUNT; symbol++)
        keys[symbol] = qn_pack_key(QN_MAX(counts[symbol], least), symbol);
    qn_sort_keys(keys, spare, SYMBOL_COUNT);
    for (int32_t leaf = 0; leaf < SYMBOL_COUNT; leaf++)
        weights[leaf] = keys[leaf] >> 32;

    for (int32_t node = SYMBOL_COUNT, leaf = 0, joined = SYMBOL_COUNT; node < NODE_COUNT; node++)
        for (int32_t side = 0; side < 2; side++) {
            bool takes_leaf = leaf < SYMBOL_COUNT && (joined == node || weights[leaf] <= weights[joined]);
            int32_t child = takes_leaf ? leaf++ : joined++;
            parents[child] = node;
            weights[node] += weights[child];
        }
    for (int32_t node = NODE_COUNT - 2; node >= 0; node--)
        depths[node] = depths[parents[node]] + 1;
    for (int32_t leaf = 0; leaf < SYMBOL_COUNT; leaf++)
        lengths[(uint32_t)keys[leaf]] = (uint8_t)depths[leaf];
    return depths[0];
}

static void make_code(const int32_t *counts, huffman_code *code)
{
    for (int32_t least = 1; find_lengths(counts, least, code->lengths) > MAX_CODE_LENGTH;)
        least *= 2;
    uint32_t next = 0;
    for (int32_t length = 1; length <= MAX_CODE_LENGTH; length++, next *= 2)
        for (int32_t symbol = 0; symbol < SYMBOL_COUNT; symbol++)
            if (code->lengths[symbol] == length)
                code->bits[symbol] = reverse_bits(next++, length);
}

static void put_block_header(bit_writer *out, const huffman_code *code)
{
    put_bits(out, 1, 1);                  /* the last block */
    put_bits(out, 2, 2);                  /* with its own code */
    put_bits(out, SYMBOL_COUNT - 257, 5); /* for every symbol */
    put_bits(out, 0, 5);                  /* and one distance */
    /* The lengths are themselves coded: the three repeat codes go unused, and 0 to 15 take four bits each. */
    put_bits(out, 19 - 4, 4);
    for (int32_t i = 0; i < 19; i++)
        put_bits(out, i < 3 ? 0 : 4, 3);
    for (int32_t symbol = 0; symbol < SYMBOL_COUNT; symbol++)
        put_bits(out, reverse_bits(code->lengths[symbol], 4), 4);
    put_bits(out, reverse_bits(1, 4), 4);
}

static uint32_t adler32(const uint8_t *data, size_t size)
{
    const size_t modulus = 65521, block = 1 << 20;
    uint64_t low = 1, high = 0;
    for (size_t begin = 0; begin < size; begin += block, low %= modulus, high %= modulus)
        for (size_t i = begin; i < QN_MIN(size, begin + block); i++) {
            low += data[i];
            high += low;
        }
    return (uint32_t)(high << 16 | low);
}

size_t qn_deflate(const uint8_t *data, size_t size, uint8_t *packed)
{
    int32_t counts[SYMBOL_COUNT] = {0};
    for (size_t at = 0; at < size;) {
        token next = token_at(data, size, at);
        counts[next.symbol]++;
        at += (size_t)next.size;
    }
    huffman_code code;
    make_code(counts, &code);

    bit_writer out = {.next = packed};
    put_bits(&out, 0x0178, 16); /* zlib's header: deflate, with a 32 KB window */
    put_block_header(&out, &code);
    for (size_t at = 0; at < size;) {
        token next = token_at(data, size, at);
        int32_t length = code.lengths[next.symbol];
        put_bits(&out, code.bits[next.symbol] | next.extra << length, length + next.extra_bits);
        at += (size_t)next.size;
    }
    put_bits(&out, code.bits[END_OF_BLOCK], code.lengths[END_OF_BLOCK]);
    put_bits(&out, 0, -out.count & 7);
    put_bits(&out, __builtin_bswap32(adler32(data, size)), 32);
    return (size_t)(out.next - packed);
}
