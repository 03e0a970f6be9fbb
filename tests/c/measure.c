// Verifies one signature with the function VERIFY, and says what that took. It has the inputs, the method
// and the report of tests/cortex-m3/verifiers, and uses nothing of the C library itself.
#include <sphincs.h>

#define SYSTICK_CONTROL (*(volatile uint32_t *)0xe000e010)
#define SYSTICK_RELOAD (*(volatile uint32_t *)0xe000e014)
#define SYSTICK_NOW (*(volatile uint32_t *)0xe000e018)
#define RAM ((volatile uint32_t *)0x20000000)
#define PAINT 0xcccccccc
#define CALIBRATION_INSTRUCTIONS 20000000

// The host puts each input in flash, after a word with its length.
#define PART(address) (const uint8_t *)(address + 4), *(const size_t *)address
#define KEY PART(0x20000)
#define MESSAGE PART(0x21000)
#define SIGNATURE PART(0x22000)

// The linker script's symbol, whose address is the length.
extern const char program_len[];

enum { OPEN = 1, WRITE = 5, READ = 6, EXIT = 0x18 };
enum { FOR_READING = 0, FOR_WRITING = 5 };

// A request to the emulator.
static uintptr_t call(uintptr_t operation, uintptr_t argument) {
    register uintptr_t r0 __asm__("r0") = operation;
    register uintptr_t r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
    return r0;
}

static uintptr_t call_with(uintptr_t operation, uintptr_t a, uintptr_t b, uintptr_t c) {
    uintptr_t arguments[] = {a, b, c};
    return call(operation, (uintptr_t)arguments);
}

#ifdef ENGINE
// The host is the engine, on the console. Each request is a word: one of these, or a number of bytes.
#define START UINT32_MAX
#define FINISH (UINT32_MAX - 1)

typedef struct {
    uintptr_t input, output;
} Console;

static int send(const Console *console, uint32_t word) {
    return call_with(WRITE, console->output, (uintptr_t)&word, sizeof word);
}

static int start_hash(void *state) {
    return send(state, START);
}

static int update(void *state, const uint8_t *bytes, size_t len) {
    return send(state, len) || call_with(WRITE, ((Console *)state)->output, (uintptr_t)bytes, len);
}

static int finish(void *state, uint8_t *digest) {
    return send(state, FINISH) || call_with(READ, ((Console *)state)->input, (uintptr_t)digest, 32);
}
#endif

__attribute__((noipa)) static int verify(void) {
#if defined ENGINE
    Console console = {call_with(OPEN, (uintptr_t) ":tt", FOR_READING, 3),
                       call_with(OPEN, (uintptr_t) ":tt", FOR_WRITING, 3)};
    return VERIFY(&(sphincs_request){KEY, NULL, 0, {MESSAGE, NULL, NULL}, {SIGNATURE, NULL, NULL}},
                  &(sphincs_sha256){start_hash, update, finish, &console});
#elif defined REQUEST
    return VERIFY(&(sphincs_request){KEY, NULL, 0, {MESSAGE, NULL, NULL}, {SIGNATURE, NULL, NULL}});
#elif defined VERIFY
    return VERIFY(KEY, MESSAGE, SIGNATURE);
#else
    return SPHINCS_INVALID_SIGNATURE;
#endif
}

void start(void) {
    volatile uint32_t *stack;
    __asm__ volatile("mov %0, sp" : "=r"(stack));
    for (volatile uint32_t *word = RAM; word < stack; word++) {
        *word = PAINT;
    }

    SYSTICK_RELOAD = 0xffffff;
    SYSTICK_CONTROL = 5;
    uint32_t turns = CALIBRATION_INSTRUCTIONS / 2;
    __asm__ volatile("1: subs %0, #1; bne 1b" : "+r"(turns) : : "cc");
    uint32_t before = SYSTICK_NOW;
    int result = verify();
    uint32_t ticks = before - SYSTICK_NOW;

    volatile uint32_t *deepest = RAM;
    while (*deepest == PAINT) {
        deepest++;
    }
    uint32_t report[] = {result == SPHINCS_VALID, (uintptr_t)program_len,  4 * (stack - deepest), ticks,
                         0xffffff - before,       CALIBRATION_INSTRUCTIONS};
    call_with(WRITE, call_with(OPEN, (uintptr_t) "report", FOR_WRITING, 6), (uintptr_t)report, sizeof report);
    // The reason "the application has exited".
    call(EXIT, 0x20026);
}
