// QEMU's LM3S6965 board.
#pragma once

#include <stdint.h>

#define UART_DATA (*(volatile uint32_t *)0x4000c000)
#define VECTOR_TABLE (*(volatile uintptr_t *)0xe000ed08)
#define RESET_CONTROL (*(volatile uint32_t *)0xe000ed0c)

static inline void print(const char *text) {
    while (*text) {
        UART_DATA = *text++;
    }
}

_Noreturn static inline void reset(void) {
    RESET_CONTROL = 0x05fa0004;
    for (;;) {
    }
}

// Hands the CPU to the program whose vector table is at `vectors`.
_Noreturn static inline void run(const uint32_t *vectors) {
    VECTOR_TABLE = (uintptr_t)vectors;
    __asm__ volatile("dsb; isb; msr msp, %0; bx %1" : : "r"(vectors[0]), "r"(vectors[1]) : "memory");
    __builtin_unreachable();
}
