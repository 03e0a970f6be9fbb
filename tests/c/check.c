// Runs every function of the header on the cases that `make-cases` wrote in the working directory.
// It is built for the host and for the Cortex-M3.
#include <sphincs.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sha256.h"

typedef struct {
    const char *name;
    int (*in_memory)(const uint8_t *, size_t, const uint8_t *, size_t, const uint8_t *, size_t);
    int (*request)(const sphincs_request *);
    int (*engine)(const sphincs_request *, const sphincs_sha256 *);
} Functions;

// `run` makes these rows from the header.
static const Functions ALL[] = {
#include "functions.inc"
};

static char case_name[80];

#define EXPECT(condition)                                                                                    \
    do {                                                                                                     \
        if (!(condition)) {                                                                                  \
            printf("%s, line %d: %s\n", case_name, __LINE__, #condition);                                    \
            exit(1);                                                                                         \
        }                                                                                                    \
    } while (0)

// An input behind `read`, which fails when it is asked for the byte `bad_offset`.
typedef struct {
    sphincs_input whole;
    size_t bad_offset;
    size_t bytes_read;
} Flash;

static int read_flash(void *state, size_t offset, uint8_t *buffer, size_t len) {
    Flash *flash = state;
    EXPECT(len > 0 && len <= SPHINCS_MAX_PIECE_BYTES && offset + len <= flash->whole.len);
    memcpy(buffer, flash->whole.bytes + offset, len);
    flash->bytes_read += len;
    return offset <= flash->bad_offset && flash->bad_offset < offset + len;
}

static int in_pieces(const Functions *functions, sphincs_request request, size_t bad_in_message,
                     size_t bad_in_signature) {
    Flash message = {request.message, bad_in_message, 0};
    Flash signature = {request.signature, bad_in_signature, 0};
    request.message = (sphincs_input){.len = message.whole.len, .read = read_flash, .state = &message};
    request.signature = (sphincs_input){.len = signature.whole.len, .read = read_flash, .state = &signature};
    int result = functions->request(&request);
    if (result == SPHINCS_VALID) {
        EXPECT(message.bytes_read == message.whole.len && signature.bytes_read == signature.whole.len);
    }
    return result;
}

// An engine whose call number `bad_call` does its work, and reports a failure.
typedef struct {
    Sha256 hash;
    bool is_started;
    long calls;
    long bad_call;
} Chip;

static int end_call(Chip *chip) {
    EXPECT(chip->bad_call == 0 || chip->calls < chip->bad_call);
    return ++chip->calls == chip->bad_call;
}

static int start(void *state) {
    Chip *chip = state;
    sha256_start(&chip->hash);
    chip->is_started = true;
    return end_call(chip);
}

static int update(void *state, const uint8_t *bytes, size_t len) {
    Chip *chip = state;
    EXPECT(chip->is_started && len > 0);
    for (size_t i = 0; i < len; i++) {
        sha256_put(&chip->hash, bytes[i]);
    }
    return end_call(chip);
}

static int finish(void *state, uint8_t *digest) {
    Chip *chip = state;
    EXPECT(chip->is_started);
    sha256_finish(&chip->hash, digest);
    chip->is_started = false;
    return end_call(chip);
}

static int over_chip(const Functions *functions, const sphincs_request *request, Chip *chip) {
    return functions->engine(request, &(sphincs_sha256){start, update, finish, chip});
}

// The result of the functions that take inputs in memory, which must agree.
static int verdict(const Functions *functions, sphincs_request request) {
    int result = functions->request(&request);
    if (request.context_len == 0) {
        EXPECT(result == functions->in_memory(request.public_key, request.public_key_len,
                                              request.message.bytes, request.message.len,
                                              request.signature.bytes, request.signature.len));
    }
    if (functions->engine) {
        EXPECT(result == over_chip(functions, &request, &(Chip){0}));
    }
    return result;
}

// The verdict on `good`, once a field has another value.
#define EXPECT_WITH(field, value, result)                                                                    \
    do {                                                                                                     \
        sphincs_request changed = good;                                                                      \
        changed.field = value;                                                                               \
        EXPECT(verdict(functions, changed) == result);                                                       \
    } while (0)

static void check_flipped(const Functions *functions, sphincs_request good, const uint8_t *byte) {
    *(uint8_t *)byte ^= 1;
    EXPECT(verdict(functions, good) == SPHINCS_INVALID_SIGNATURE);
    *(uint8_t *)byte ^= 1;
}

static void check_altered(const Functions *functions, sphincs_request good) {
    check_flipped(functions, good, good.public_key + good.public_key_len - 1);
    check_flipped(functions, good, good.signature.bytes);
    check_flipped(functions, good, good.signature.bytes + good.signature.len - 1);
    if (good.message.len > 0) {
        check_flipped(functions, good, good.message.bytes + good.message.len - 1);
    }
    if (good.context_len > 0) {
        check_flipped(functions, good, good.context + good.context_len - 1);
    }
}

// A copy of `len` bytes with exactly `new_len`, so that the sanitizer sees a read beyond them.
static uint8_t *resized(const uint8_t *bytes, size_t len, size_t new_len) {
    uint8_t *copy = calloc(new_len, 1);
    EXPECT(copy);
    return memcpy(copy, bytes, len < new_len ? len : new_len);
}

static void check_lengths(const Functions *functions, sphincs_request good) {
    for (size_t len = 1; len <= good.public_key_len + 8; len++) {
        sphincs_request changed = good;
        changed.public_key = resized(good.public_key, good.public_key_len, len);
        changed.public_key_len = len;
        EXPECT(len == good.public_key_len || verdict(functions, changed) == SPHINCS_BAD_KEY);
        free((void *)changed.public_key);
    }
    EXPECT_WITH(public_key_len, 0, SPHINCS_BAD_KEY);
    EXPECT_WITH(signature, (sphincs_input){0}, SPHINCS_INVALID_SIGNATURE);
    EXPECT_WITH(signature.len, good.signature.len - 1, SPHINCS_INVALID_SIGNATURE);
    EXPECT_WITH(signature.len, good.signature.len + 1, SPHINCS_INVALID_SIGNATURE);
    // What erased flash holds in the place of a length.
    EXPECT_WITH(public_key_len, SIZE_MAX, SPHINCS_BAD_ARGUMENT);
    EXPECT_WITH(signature.len, SIZE_MAX, SPHINCS_BAD_ARGUMENT);
    EXPECT_WITH(message.len, SIZE_MAX, SPHINCS_BAD_ARGUMENT);

    static const uint8_t context[256];
    good.context = context;
    EXPECT_WITH(context_len, strstr(functions->name, "slh_dsa") ? 256 : 1, SPHINCS_BAD_ARGUMENT);
}

static void check_null_pointers(const Functions *functions, sphincs_request good) {
    EXPECT(functions->request(NULL) == SPHINCS_BAD_ARGUMENT);
    EXPECT_WITH(public_key, NULL, SPHINCS_BAD_ARGUMENT);
    EXPECT_WITH(signature.bytes, NULL, SPHINCS_BAD_ARGUMENT);
    EXPECT_WITH(message, (sphincs_input){.len = 1}, SPHINCS_BAD_ARGUMENT);
    good.context = NULL;
    EXPECT_WITH(context_len, 1, SPHINCS_BAD_ARGUMENT);
}

static void check_pieces(const Functions *functions, sphincs_request good) {
    EXPECT(in_pieces(functions, good, SIZE_MAX, SIZE_MAX) == SPHINCS_VALID);
    EXPECT(in_pieces(functions, good, SIZE_MAX, good.signature.len - 1) == SPHINCS_READ_FAILED);
    if (good.message.len > 0) {
        EXPECT(in_pieces(functions, good, good.message.len - 1, SIZE_MAX) == SPHINCS_READ_FAILED);
    }
    good.signature.len--;
    EXPECT(in_pieces(functions, good, SIZE_MAX, SIZE_MAX) == SPHINCS_INVALID_SIGNATURE);
}

static void check_engine(const Functions *functions, sphincs_request good) {
    Chip sound = {0};
    EXPECT(over_chip(functions, &good, &sound) == SPHINCS_VALID);
    // The first call is `start`, the second is `update`, and the last is `finish`.
    const long bad_calls[] = {1, 2, sound.calls};
    for (int i = 0; i < 3; i++) {
        EXPECT(over_chip(functions, &good, &(Chip){.bad_call = bad_calls[i]}) == SPHINCS_ENGINE_FAILED);
    }
    const sphincs_sha256 incomplete[] = {
        {NULL, update, finish, &sound}, {start, NULL, finish, &sound}, {start, update, NULL, &sound}};
    for (int i = 0; i < 3; i++) {
        EXPECT(functions->engine(&good, &incomplete[i]) == SPHINCS_BAD_ARGUMENT);
    }
    EXPECT(functions->engine(&good, NULL) == SPHINCS_BAD_ARGUMENT);
    EXPECT(over_chip(functions, NULL, &sound) == SPHINCS_BAD_ARGUMENT);
}

// A file of the present case, followed by so many `spare` zeros. An empty file gives a null pointer.
static sphincs_input load(const char *name, size_t spare) {
    char path[100];
    snprintf(path, sizeof path, "%s/%s", case_name, name);
    FILE *file = fopen(path, "rb");
    EXPECT(file && fseek(file, 0, SEEK_END) == 0);
    size_t len = ftell(file);
    uint8_t *bytes = len > 0 ? calloc(len + spare, 1) : NULL;
    EXPECT(len == 0 || (bytes && fseek(file, 0, SEEK_SET) == 0 && fread(bytes, 1, len, file) == len));
    fclose(file);
    return (sphincs_input){.bytes = bytes, .len = len};
}

static void check_case(const Functions *functions) {
    sphincs_input key = load("key", 0);
    sphincs_input context = load("context", 0);
    sphincs_request good = {key.bytes,           key.len, context.bytes, context.len, load("message", 0),
                            load("signature", 1)};
    EXPECT(verdict(functions, good) == SPHINCS_VALID);
    check_altered(functions, good);
    check_lengths(functions, good);
    check_null_pointers(functions, good);
    check_pieces(functions, good);
    if (functions->engine) {
        check_engine(functions, good);
    }
    free((void *)key.bytes);
    free((void *)context.bytes);
    free((void *)good.message.bytes);
    free((void *)good.signature.bytes);
}

// Names case `number` of `functions`, and says whether there is one.
static bool find_case(const Functions *functions, int number) {
    char path[100];
    snprintf(case_name, sizeof case_name, "%s/%d", functions->name, number);
    snprintf(path, sizeof path, "%s/key", case_name);
    FILE *file = fopen(path, "rb");
    return file && fclose(file) == 0;
}

int main(void) {
    int cases = 0;
    for (const Functions *functions = ALL; functions < ALL + sizeof ALL / sizeof *ALL; functions++) {
        EXPECT(find_case(functions, 0));
        for (int number = 0; find_case(functions, number); number++, cases++) {
            check_case(functions);
        }
    }
    printf("%d cases passed\n", cases);
    exit(0);
}
