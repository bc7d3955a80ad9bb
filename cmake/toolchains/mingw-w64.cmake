# 64-bit Windows from Linux. CTest runs the programs under Wine.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
# The POSIX flavour is the one that has std::thread.
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)

# A unity build has more sections than a plain COFF object can hold.
set(CMAKE_CXX_FLAGS_INIT -Wa,-mbig-obj)

# Binutils 2.40 takes minutes to read such an object, so LLVM's tools archive it, and unity_fake_suite.cmake links it.
find_program(CMAKE_AR llvm-ar REQUIRED)
find_program(CMAKE_RANLIB llvm-ranlib REQUIRED)
# Static programs need none of MinGW's own DLLs.
foreach(kind EXE SHARED MODULE)
    set(CMAKE_${kind}_LINKER_FLAGS_INIT -static)
endforeach()
