# Builds the library with Cargo, as the target `sphincs::verify`. See docs/firmware.md.
cmake_minimum_required(VERSION 3.21)
project(sphincs LANGUAGES C)

find_program(SPHINCS_CARGO cargo REQUIRED)
if(CMAKE_CROSSCOMPILING AND NOT SPHINCS_RUST_TARGET)
  message(FATAL_ERROR "Set SPHINCS_RUST_TARGET to Rust's name of the target, such as thumbv7m-none-eabi")
endif()

set(folder ${CMAKE_CURRENT_BINARY_DIR}/cargo)
set(cargo ${SPHINCS_CARGO} rustc --locked --target-dir ${folder})
if(SPHINCS_RUST_TARGET)
  list(APPEND cargo --target ${SPHINCS_RUST_TARGET})
endif()

add_library(sphincs INTERFACE)
add_library(sphincs::verify ALIAS sphincs)

if(SPHINCS_RUST_TARGET MATCHES "-none")
  # Cargo's archive also has Rust's own memcpy and memset, which would take the place of the C
  # library's in the whole program. This object file has only the verifiers.
  set(library ${folder}/sphincs.o)
  list(APPEND cargo --profile small -- --emit=obj=${library})
else()
  cmake_path(APPEND folder "${SPHINCS_RUST_TARGET}" release libsphincs_c.a OUTPUT_VARIABLE library)
  list(APPEND cargo --release)
  find_package(Threads REQUIRED)
  set(system_libraries Threads::Threads ${CMAKE_DL_LIBS})
endif()

# Cargo runs in every build, since it knows best whether anything has changed.
add_custom_target(sphincs_cargo
  COMMAND ${cargo}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  BYPRODUCTS ${library}
  VERBATIM)
set_target_properties(sphincs_cargo PROPERTIES ADDITIONAL_CLEAN_FILES ${folder})

add_dependencies(sphincs sphincs_cargo)
target_include_directories(sphincs INTERFACE include)
target_link_libraries(sphincs INTERFACE ${library} ${system_libraries})
# Without this, a program would hold every verifier.
target_link_options(sphincs INTERFACE LINKER:$<IF:$<PLATFORM_ID:Darwin>,-dead_strip,--gc-sections>)
