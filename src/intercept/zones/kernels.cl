// The kernels that clguard runs beside the application's. `arm` and `inspect` run as one work-group.
//
// `whole` has a zone, the application's `size` bytes, padding up to a multiple of 16, and a zone.
// Outside the application's bytes, each word holds `pattern`.

#define ZONE 4096
#define BLOCK 16

// A slot has four words for each of four allocations, eight digests, and a ticket. All are 0 while
// nothing is wrong, except the ticket.
#define DIGESTS 16
#define TICKET 24

static uchar byte_of(uint pattern, ulong offset) {
#ifdef __ENDIAN_LITTLE__
    return pattern >> 8 * (offset % 4);
#else
    return pattern >> 8 * (3 - offset % 4);
#endif
}

static ulong padded(ulong size) {
    return (size + BLOCK - 1) / BLOCK * BLOCK;
}

kernel void arm(global uchar *whole, ulong size, uint pattern) {
    global uint4 *before = (global uint4 *)whole;
    global uint4 *after = (global uint4 *)(whole + ZONE + padded(size));
    for (uint block = get_local_id(0); block < ZONE / BLOCK; block += get_local_size(0)) {
        before[block] = (uint4)(pattern);
        after[block] = (uint4)(pattern);
    }
    for (ulong offset = size + get_local_id(0); offset < padded(size); offset += get_local_size(0)) {
        whole[ZONE + offset] = byte_of(pattern, offset);
    }
}

// Restores one byte. `found` gets the complement of the first damaged offset, and one more than the last.
static void repair(global uchar *zone, uint offset, uchar expected, global uint *found) {
    if (zone[offset] != expected) {
        zone[offset] = expected;
        atomic_max(found, ~offset);
        atomic_max(found + 1, offset + 1);
    }
}

// The zone's whole blocks begin at `start`.
static void scan(global uchar *zone, uint start, uint pattern, global uint *found) {
    global uint4 *blocks = (global uint4 *)(zone + start);
    for (uint block = get_local_id(0); block < ZONE / BLOCK; block += get_local_size(0)) {
        if (any(blocks[block] != (uint4)(pattern))) {
            for (uint byte = 0; byte < BLOCK; byte++) {
                repair(zone, start + block * BLOCK + byte, byte_of(pattern, byte), found);
            }
        }
    }
}

static void inspect_one(global uchar *whole, ulong size, uint pattern, global uint *found) {
    global uchar *after = whole + ZONE + size;
    uint padding = padded(size) - size;
    scan(whole, 0, pattern, found);
    scan(after, padding, pattern, found + 2);
    for (uint offset = get_local_id(0); offset < padding; offset += get_local_size(0)) {
        repair(after, offset, byte_of(pattern, size + offset), found + 2);
    }
}

// Looks at the first `count` allocations. With the ticket 0, there is no page. Each argument costs
// PoCL two allocations, so the small ones come packed.
kernel void inspect(global uchar *a, global uchar *b, global uchar *c, global uchar *d, ulong4 sizes,
                    uint8 packed, global uint *page) {
    global uchar *wholes[] = {a, b, c, d};
    ulong size_of[] = {sizes.s0, sizes.s1, sizes.s2, sizes.s3};
    uint pattern_of[] = {packed.s0, packed.s1, packed.s2, packed.s3};
    uint count = packed.s4;
    uint first_word = packed.s5;
    uint ticket = packed.s6;
    global uint *slot = page + first_word;
    // Unrolled, this takes rusticl most of a minute to compile.
    for (uint index = 0; index < count; index++) {
        inspect_one(wholes[index], size_of[index], pattern_of[index], slot + 4 * index);
    }
    if (ticket != 0 && get_local_id(0) == 0) {
        slot[TICKET] = ticket;
    }
}

// For each position, no two values give the same result.
static uint mixed(uint value, uint position) {
    uint product = (value ^ position * 0x9E3779B9u) * 0x85EBCA6Bu;
    return (product ^ product >> 15) * 0xC2B2AE35u;
}

// Adds `sign` times a digest of `data` to a word. With 1 before a launch and -1 after it, the word stays
// 0 unless the data has changed.
kernel void digest(global const uchar *data, ulong size, global uint *page, uint first_word, uint index,
                   uint sign) {
    ulong words = size / 4;
    ulong share = words / get_num_groups(0) + 1;
    ulong start = get_group_id(0) * share;
    ulong end = min(start + share, words);
    // Mesa warns if the global id is first used inside a loop.
    uint odd_bytes = get_global_id(0) == 0 ? size % 4 : 0;
    global const uchar *rest = data + words * 4;
    uint sum = 0;
    for (ulong word = start + get_local_id(0); word < end; word += get_local_size(0)) {
        sum += mixed(as_uint(vload4(word, data)), (uint)word);
    }
    for (uint offset = 0; offset < odd_bytes; offset++) {
        sum += mixed(rest[offset], ~offset);
    }
    atomic_add(page + first_word + DIGESTS + index, sum * sign);
}
