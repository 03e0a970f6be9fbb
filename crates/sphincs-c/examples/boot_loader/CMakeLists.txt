cmake_minimum_required(VERSION 3.21)
project(boot_loader LANGUAGES C)

set(SPHINCS_SOURCE "" CACHE PATH "A checkout of sphincs")
set(VERIFY sphincs_verify_slh_dsa_sha2_128s CACHE STRING "The function for the key's algorithm")
set(SIGNATURE_BYTES SPHINCS_SLH_DSA_SHA2_128S_SIGNATURE_BYTES CACHE STRING "The length of its signatures")

add_compile_options(-Wall -Wextra -Werror --specs=picolibc.specs)
add_link_options(--specs=picolibc.specs -nostartfiles -T${CMAKE_CURRENT_SOURCE_DIR}/board.ld)

add_executable(boot boot.c)
target_compile_definitions(boot PRIVATE VERIFY=${VERIFY} SIGNATURE_BYTES=${SIGNATURE_BYTES})
target_link_options(boot PRIVATE LINKER:--defsym=program_start=0)

set(SPHINCS_RUST_TARGET thumbv7m-none-eabi)
add_subdirectory(${SPHINCS_SOURCE}/crates/sphincs-c sphincs)
target_link_libraries(boot PRIVATE sphincs::verify)

add_executable(app app.c)
target_link_options(app PRIVATE LINKER:--defsym=program_start=0x20000)
