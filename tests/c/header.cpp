// The header is C++ too, and its functions link from there.
#include <sphincs.h>

int main() {
    const uint8_t key[SPHINCS_SLH_DSA_SHA2_128S_PUBLIC_KEY_BYTES] = {};
    sphincs_request request{};
    request.public_key = key;
    request.public_key_len = sizeof key;
    return sphincs_verify_slh_dsa_sha2_128s_request(&request) != SPHINCS_INVALID_SIGNATURE;
}
