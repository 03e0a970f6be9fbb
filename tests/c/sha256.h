// SHA-256 in plain C, in the place of a chip's engine.
#pragma once

#include <stdint.h>

typedef struct {
    uint32_t words[8];
    uint8_t block[64];
    uint64_t len;
} Sha256;

void sha256_start(Sha256 *hash);
void sha256_put(Sha256 *hash, uint8_t byte);
void sha256_finish(Sha256 *hash, uint8_t *digest);
