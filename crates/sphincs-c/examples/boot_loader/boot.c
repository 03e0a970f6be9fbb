// Starts the image in flash only if it is signed. The build defines VERIFY and SIGNATURE_BYTES.
#include <sphincs.h>

#include "board.h"
#include "boot_key.h"

#define SIGNATURE ((const uint8_t *)0x10000)
#define IMAGE ((const uint32_t *)0x20000)
#define MAX_IMAGE_BYTES 0x20000
// The linker script puts an image's length in this word of the image.
#define LENGTH_WORD 7

void start(void) {
    size_t len = IMAGE[LENGTH_WORD];
    if (len > 4 * LENGTH_WORD && len <= MAX_IMAGE_BYTES &&
        VERIFY(boot_key, sizeof boot_key, (const uint8_t *)IMAGE, len, SIGNATURE, SIGNATURE_BYTES) ==
            SPHINCS_VALID) {
        run(IMAGE);
    }
    print("boot: refused\n");
    reset();
}
