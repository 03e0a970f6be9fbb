#include "sha256.h"

#include <math.h>
#include <string.h>

static uint32_t initial[8];
static uint32_t constants[64];

static uint32_t fraction(double root) {
    return (uint32_t)ldexp(root - floor(root), 32);
}

// FIPS 180-4 takes them from the square and cube roots of the first primes.
static void make_constants(void) {
    for (unsigned number = 2, found = 0; found < 64; number++) {
        unsigned divisor = 2;
        while (number % divisor != 0) {
            divisor++;
        }
        if (divisor == number) {
            if (found < 8) {
                initial[found] = fraction(sqrt(number));
            }
            constants[found++] = fraction(cbrt(number));
        }
    }
}

static uint32_t rotr(uint32_t word, int bits) {
    return word >> bits | word << (32 - bits);
}

static void compress(Sha256 *hash) {
    uint32_t w[64] = {0};
    for (int i = 0; i < 64; i++) {
        w[i / 4] = w[i / 4] << 8 | hash->block[i];
    }
    for (int i = 16; i < 64; i++) {
        uint32_t x = w[i - 15], y = w[i - 2];
        w[i] = w[i - 16] + (rotr(x, 7) ^ rotr(x, 18) ^ x >> 3) + w[i - 7] +
               (rotr(y, 17) ^ rotr(y, 19) ^ y >> 10);
    }
    uint32_t *s = hash->words;
    uint32_t a = s[0], b = s[1], c = s[2], d = s[3], e = s[4], f = s[5], g = s[6], h = s[7];
    for (int i = 0; i < 64; i++) {
        uint32_t t1 =
            h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + ((e & f) ^ (~e & g)) + constants[i] + w[i];
        uint32_t t2 = (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
        h = g, g = f, f = e, e = d + t1, d = c, c = b, b = a, a = t1 + t2;
    }
    s[0] += a, s[1] += b, s[2] += c, s[3] += d, s[4] += e, s[5] += f, s[6] += g, s[7] += h;
}

void sha256_start(Sha256 *hash) {
    if (constants[0] == 0) {
        make_constants();
    }
    memcpy(hash->words, initial, sizeof initial);
    hash->len = 0;
}

void sha256_put(Sha256 *hash, uint8_t byte) {
    hash->block[hash->len++ % 64] = byte;
    if (hash->len % 64 == 0) {
        compress(hash);
    }
}

void sha256_finish(Sha256 *hash, uint8_t *digest) {
    uint64_t bits = 8 * hash->len;
    sha256_put(hash, 0x80);
    while (hash->len % 64 != 56) {
        sha256_put(hash, 0);
    }
    for (int shift = 56; shift >= 0; shift -= 8) {
        sha256_put(hash, (uint8_t)(bits >> shift));
    }
    for (int i = 0; i < 32; i++) {
        digest[i] = (uint8_t)(hash->words[i / 4] >> (24 - i % 4 * 8));
    }
}
