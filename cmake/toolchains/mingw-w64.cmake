# 64-bit Windows from Linux. CTest runs the programs under Wine.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
# The POSIX flavour is the one that has std::thread.
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)

# A unity build has more sections than a plain COFF object can hold.
set(CMAKE_CXX_FLAGS_INIT -Wa,-mbig-obj)

# Binutils 2.40 takes minutes to read such an object, so LLVM's tools archive and link.
find_program(CLEF_LLD ld.lld REQUIRED)
file(REAL_PATH ${CLEF_LLD} lld)
cmake_path(GET lld PARENT_PATH llvm_tools)
set(CMAKE_AR ${llvm_tools}/llvm-ar CACHE FILEPATH "The archiver")
set(CMAKE_RANLIB ${llvm_tools}/llvm-ranlib CACHE FILEPATH "The archive's indexer")
# Static programs need none of MinGW's own DLLs.
foreach(kind EXE SHARED MODULE)
    set(CMAKE_${kind}_LINKER_FLAGS_INIT "-static -fuse-ld=lld -B${llvm_tools}")
endforeach()
