# A toolchain file for a Cortex-M3 without an operating system.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_C_FLAGS_INIT "-mcpu=cortex-m3 -mthumb -Os")
# Debian's C libraries lack a note about the stack, which only an operating system would read.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-Wl,-z,noexecstack")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
