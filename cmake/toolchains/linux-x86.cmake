# 32-bit x86 on a 64-bit Linux, where size_t and pointers are narrower than cl_ulong.
set(CMAKE_CXX_COMPILER g++)
set(CMAKE_CXX_FLAGS_INIT -m32)
