// The image that the boot loader starts.
#include "board.h"

void start(void) {
    print("app: running\n");
    reset();
}
