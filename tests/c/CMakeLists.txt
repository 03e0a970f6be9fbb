cmake_minimum_required(VERSION 3.21)
project(sphincs_tests LANGUAGES C)
add_compile_options(-Wall -Wextra -Wpedantic -Werror)

if(NOT CMAKE_CROSSCOMPILING)
  enable_language(CXX)
  add_executable(header header.cpp)
  add_subdirectory(../../crates/sphincs-c sphincs)
  target_link_libraries(header PRIVATE sphincs::verify)
  return()
endif()

set(SPHINCS_RUST_TARGET thumbv7m-none-eabi)
add_subdirectory(../../crates/sphincs-c sphincs)

# It calls every function, so it links only if none can panic. Picolibc reads files through the emulator.
add_executable(check check.c sha256.c)
target_include_directories(check PRIVATE ${CMAKE_BINARY_DIR}/..)
target_compile_options(check PRIVATE --specs=picolibc.specs -O2)
target_link_options(check PRIVATE --specs=picolibc.specs --oslib=semihost
  "SHELL:-Wl,--defsym=__flash=0,--defsym=__flash_size=0x400000"
  "SHELL:-Wl,--defsym=__ram_size=0x400000,--defsym=__stack_size=0x4000")
target_link_libraries(check PRIVATE sphincs::verify m)

# A program of measure.c. Its name is an algorithm, and after a `+` how it is verified.
function(measure name c_library)
  add_executable(${name} measure.c)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY verifiers)
  target_compile_definitions(${name} PRIVATE ${ARGN})
  target_compile_options(${name} PRIVATE --specs=${c_library}.specs)
  target_link_options(${name} PRIVATE --specs=${c_library}.specs -nostartfiles
    -T${sphincs_SOURCE_DIR}/examples/boot_loader/board.ld LINKER:--defsym=program_start=0)
  target_link_libraries(${name} PRIVATE sphincs::verify)
endfunction()

measure(nothing picolibc)
measure(slh-dsa-sha2-128s+c picolibc VERIFY=sphincs_verify_slh_dsa_sha2_128s)
measure(slh-dsa-sha2-128s+c-newlib nano VERIFY=sphincs_verify_slh_dsa_sha2_128s)
measure(slh-dsa-sha2-128s+c-request picolibc VERIFY=sphincs_verify_slh_dsa_sha2_128s_request REQUEST)
measure(slh-dsa-sha2-128s+c-engine picolibc VERIFY=sphincs_verify_slh_dsa_sha2_128s_engine ENGINE)
measure(slh-dsa-sha2-192s+c picolibc VERIFY=sphincs_verify_slh_dsa_sha2_192s)
measure(slh-dsa-shake-128s+c picolibc VERIFY=sphincs_verify_slh_dsa_shake_128s)
measure(lms-sha256-n32-h10-w4+c picolibc VERIFY=sphincs_verify_hss_sha256_n32)
measure(lms-sha256-n32-h10-w4+c-newlib nano VERIFY=sphincs_verify_hss_sha256_n32)
measure(lms-sha256-n32-h10-w4+c-engine picolibc VERIFY=sphincs_verify_hss_sha256_n32_engine ENGINE)
measure(hss-sha256-n32-h10-w4-h10-w4+c picolibc VERIFY=sphincs_verify_hss_sha256_n32)
measure(lms-sha256-n24-h15-w4+c picolibc VERIFY=sphincs_verify_lms_sha256_n24)
measure(xmss-sha2-10-256+c picolibc VERIFY=sphincs_verify_xmss_sha2_256)
