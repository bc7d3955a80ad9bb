# 64-bit ARM Linux, with the sysroot that scripts/install-toolchain unpacks. CTest runs the programs under qemu.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_SYSROOT $ENV{CLEF_ARM64_SYSROOT})
set(CMAKE_CXX_COMPILER clang++)
set(CMAKE_CXX_COMPILER_TARGET aarch64-linux-gnu)
set(CMAKE_EXE_LINKER_FLAGS_INIT -fuse-ld=lld)

# PoCL looks for its files beside itself, with calls that -L doesn't redirect, so it must be loaded by its real path.
set(CMAKE_CROSSCOMPILING_EMULATOR
    qemu-aarch64 -L ${CMAKE_SYSROOT} -E LD_LIBRARY_PATH=${CMAKE_SYSROOT}/usr/lib/aarch64-linux-gnu)
